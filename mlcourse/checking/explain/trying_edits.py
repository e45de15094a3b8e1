"""The judge's side of `call.editing`: asking for edits to be tried, and counting what that costs."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from uuid import uuid4

from mlcourse.checking.call.editing.workbench import UNFINISHED
from mlcourse.checking.explain.closeness import closeness
from mlcourse.checking.trials.cases import Case
from mlcourse.checking.trials.trial import Outcome, read_outcome
from mlcourse.checking.values.plain import encode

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
