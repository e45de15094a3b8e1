"""The judge's side of `call.editing`: asking for edits to be tried, and counting what that costs."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import Any
from uuid import uuid4

import numpy as np

from mlcourse.checking.cases import RAISES, Case
from mlcourse.checking.leads.mutant_runner import UNFINISHED
from mlcourse.checking.plain import as_numbers, encode, parts_of
from mlcourse.checking.trial import Outcome, read_outcome

Path = tuple[str, ...]  # the edits that make a version of the student's code

# The search is bounded by counted work, so that it finds the same on any machine. These are only backstops.
SECONDS = 2.2  # of work, by the judge and beside the student's code
LAST_SECONDS = 0.15  # for each request after that, to confirm what has been found
WAITING_SECONDS = 40
REQUEST_WORK, RESULT_WORK = 300, 12  # what the judge spends, in the workbench's coin
CHUNK = 20_000  # of work in one request
MAX_STEPS = 8000  # in one call

_own_time = getattr(time, "thread_time", time.process_time)  # A browser has only the one thread.


@dataclass(frozen=True)
class Spot:
    """Where an edit was made."""

    listing: int  # which of the student's functions
    line: int
    look: str


@dataclass(frozen=True)
class Tried:
    """A version, and how it did."""

    path: Path
    spots: tuple[Spot, ...]
    outcomes: tuple[Outcome, ...]

    @cached_property
    def passing(self) -> frozenset[Case]:
        return frozenset(outcome.case for outcome in self.outcomes if outcome.passed)

    @cached_property
    def score(self) -> float:
        return sum(map(closeness, self.outcomes)) / len(self.outcomes)


@dataclass(frozen=True)
class Sifted:
    """An edit that altered the result of one failing case."""

    path: Path
    cost: float
    outcome: Outcome


class Edits:
    """Tries versions of one answer. A garbled reply raises one of `trial.GARBLED`."""

    def __init__(self, ask: Callable[[dict], dict]) -> None:
        self._ask, self._search = ask, uuid4().hex
        self.studied: Sequence[Case] = ()  # the cases from which the workbench learns what edits would suit
        self.steps: dict[Case, int] = {}  # allowed on each small case
        self.work, self.late = 0, False
        self._seconds, self._began, self._replied = 0.0, time.monotonic(), _own_time()

    @property
    def out_of_time(self) -> bool:
        return self._seconds > SECONDS or time.monotonic() - self._began > WAITING_SECONDS

    def measure(self, cases: Sequence[Case], most_steps: int) -> list[Outcome]:
        """Run the copy as it is, and allow its edits a few times as many steps."""
        request = {"versions": [[]], "cases": [[case.encoded, most_steps] for case in cases]}
        replies = self._send(request | {"count": True, "overruns": len(cases)})["tried"][0]["outcomes"]
        for case, reply in zip(cases, replies, strict=True):
            self.steps[case] = min(3 * int(reply.get("steps", 0)) + 200 + 40 * case.bulk, MAX_STEPS)
        return [read_outcome(reply, case) for case, reply in zip(cases, replies, strict=True)]

    def run(self, paths: Sequence[Path], cases: Sequence[Case], overruns: int = 2) -> list[Tried]:
        """The first few of them, if they are costly. Each is given up on once it has overrun so many times."""
        if not paths:
            return []
        reply = self._send(
            {"versions": [*map(list, paths)], "cases": self._sent(cases), "overruns": overruns}
        )
        tried = []
        for path, one in zip(paths, reply["tried"], strict=False):
            spots = (Spot(int(s["listing"]), int(s["line"]), str(s["look"])) for s in one["spots"])
            outcomes = (read_outcome(*pair) for pair in zip(one["outcomes"], cases, strict=True))
            tried.append(Tried(path, tuple(spots), tuple(outcomes)))
        self.work += RESULT_WORK * len(tried) * len(cases)
        return tried

    def carries_on(self, path: Path, arguments: tuple) -> bool:
        """Whether this version is still going long after it could have stopped."""
        request = {"versions": [[*path]], "cases": [[[*map(encode, arguments)], 1000]], "overruns": 1}
        return any(one["outcomes"] == [UNFINISHED] for one in self._send(request)["tried"])

    def allow_more_steps(self) -> None:
        self.steps = {case: min(5 * steps, MAX_STEPS) for case, steps in self.steps.items()}

    def sift(
        self, version: Tried, family: str, costs: tuple[float, float], start: int
    ) -> tuple[list[Sifted], int | None]:
        """Try each further edit on one case. Also gives where to start next time, if it did not finish."""
        failing = [outcome.case for outcome in version.outcomes if not outcome.passed][:4]
        passing = [outcome.case for outcome in version.outcomes if outcome.passed][:3]
        request = {"version": list(version.path), "family": family, "costs": list(costs), "start": start}
        reply = self._send(request | {"cases": self._sent(failing), "passing": self._sent(passing)})
        sifted, read = [], {}
        for one in reply["tried"]:
            if (key := (one["case"], repr(one["outcome"]))) not in read:
                read[key] = read_outcome(one["outcome"], failing[one["case"]])
            sifted.append(Sifted((*version.path, one["edit"][:20] + ""), float(one["cost"]), read[key]))
        self.work += RESULT_WORK * len(read)
        return sifted, None if reply["next"] is None else int(reply["next"])

    def _sent(self, cases: Sequence[Case]) -> list[list]:
        return [[case.encoded, self.steps.get(case, MAX_STEPS)] for case in cases]

    def _send(self, request: dict) -> dict:
        self._seconds += _own_time() - self._replied
        limits = {"work": CHUNK, "seconds": max(SECONDS - self._seconds, LAST_SECONDS)}
        studied = [[case.encoded, 1000] for case in self.studied]
        reply = self._ask({"ask": "edits", "search": self._search, "studied": studied, **limits, **request})
        self._replied = _own_time()
        self.work += REQUEST_WORK + max(int(reply["work"]), 0)
        self._seconds += float(reply["seconds"])
        self.late |= bool(reply["late"])
        return reply


KNOWN = 0.75  # for the result of a known mistake, which is likely to be one slip from right


def closeness(outcome: Outcome) -> float:
    """From 0, for an error, to 1, for a pass."""
    if outcome.right:
        return 1.0 if outcome.passed else 0.9
    if outcome.error:
        return 0.0
    near = nearness(outcome.result, outcome.case.expected)
    return KNOWN + near / 10 if is_known(outcome) else 0.1 + 0.65 * near


def is_known(outcome: Outcome) -> bool:
    return _rounded(outcome.result) in _known_results(outcome.case)


@lru_cache(maxsize=4096)
def _known_results(case: Case) -> frozenset:
    results = (case.result_of(mistake) for mistake in case.exercise.mistakes)
    return frozenset(_rounded(result) for result in results if result is not RAISES)


def _rounded(result: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(map(_rounded, result))
    values = as_numbers(result)
    return repr(result) if values is None else (values.shape, (values.astype(np.float32) + 0).tobytes())


def nearness(got: Any, expected: Any) -> float:
    if got is None:
        return 0.0
    if isinstance(expected, tuple) and (parts := parts_of(got)) and len(parts) == len(expected):
        return sum(map(nearness, parts, expected)) / len(parts)
    values, target = as_numbers(got), as_numbers(expected)
    if values is None or target is None:
        likeness = SequenceMatcher(None, repr(got)[:80], repr(expected)[:80]).ratio()
        return likeness * (0.9 if type(got) is type(expected) else 0.3)
    if values.shape != target.shape:
        shared = len(set(values.round(6).ravel().tolist()) & set(target.round(6).ravel().tolist()))
        return 0.1 * (values.ndim == target.ndim) + 0.6 * shared / max(values.size, target.size, 1)
    values, target = values.ravel(), target.ravel()
    gaps = np.abs(values - target) / (np.abs(values) + np.abs(target) + 1e-300)
    gaps = np.where(gaps <= 1, gaps, 1.2)  # nan is worse than any number
    lengths = float(np.sqrt((values @ values) * (target @ target)))
    if target.size > 1 and lengths > 0 and abs(abs(values @ target) / lengths - 1) < 1e-9:
        return 0.85  # right but for a factor
    return 0.3 + 0.35 * float(np.count_nonzero(gaps < 1e-6) + (1 - gaps).sum()) / max(target.size, 1)
