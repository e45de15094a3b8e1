"""Searching for a small change to the student's code that makes it pass.

The likeliest edits are tried first, each on one failing case, and those that mend it on a panel of ten. An edit that
gets only part of the way is a place to start from in its turn, which is how two or three slips are found.
"""

import heapq
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import count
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
REQUEST_WORK, RESULT_WORK = 300, 12  # what the judge spends, in the runner's units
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
        self.studied: Sequence[Case] = ()  # the cases from which the runner learns what edits would suit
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
            self.steps[case] = min(3 * int(reply.get("steps", 0)) + 400 + 50 * case.bulk, MAX_STEPS)
        return [read_outcome(reply, case) for case, reply in zip(cases, replies, strict=True)]

    def run(self, paths: Sequence[Path], cases: Sequence[Case], overruns: int = 2) -> list[Tried]:
        """The first few of them, if they are costly. Each is given up on once it has overrun so many times."""
        if not paths:
            return []
        request = {"versions": [*map(list, paths)], "cases": self._sent(cases), "overruns": overruns}
        reply = self._send(request)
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


# The rounds of edits for one version: how long each waits its turn, its family, and its range of costs.
ROUNDS = (
    (0.0, "likely", (-9.0, 2.45)),
    (1.0, "likely", (2.45, 3.25)),
    (3.0, "likely", (3.25, 9.0)),
    (5.5, "long", (0.0, 9.0)),
)
MAX_EDITS = 3
CASES_FOR_EDITS = (3, 8, 20)  # With fewer than these, one, two or three edits might pass by luck.
SMALL = 40  # items in a case
MAX_MENDERS, MAX_NEARER, MAX_UNPROMISING = 40, 8, 25  # followed up from one round
MAX_SCATTERED = 8  # in cost, plus 1 an edit. Unlikely edits on several lines are only a detour.
ALIKE = 0.45  # in cost, for two edits to be as likely as each other


@dataclass(order=True)
class _Turn:
    wait: float
    order: int
    path: Path = field(compare=False)
    round: int = field(compare=False, default=0)
    start: int = field(compare=False, default=0)


def by_ease(outcome: Outcome) -> float:
    """Say how hard its case is to work by hand. An author's examples teach more, so they get a head start."""
    case = outcome.case
    return max(case.effort / 2, 5) if case.example else case.effort + 5


def panel_of(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """A few small cases: the easiest that fail, a spread of the others that do, and some that pass."""
    easiest = sorted(outcomes, key=lambda outcome: (outcome.case.bulk > SMALL, by_ease(outcome)))
    failing = [outcome for outcome in easiest if not outcome.passed]
    others = [outcome for outcome in failing[3:] if outcome.case.bulk <= SMALL]
    passing = [outcome for outcome in easiest if outcome.passed and outcome.case.bulk <= SMALL]
    first = [outcome for outcome in failing[:3] if outcome.case.bulk <= SMALL] or failing[:1]
    return [*first, *_spread(others, 4), *_spread(passing, 3)]


def _spread(outcomes: list[Outcome], most: int) -> list[Outcome]:
    return outcomes[:: max(len(outcomes) // most, 1)][:most]


def passes(tried: Tried, panel: Sequence[Case]) -> bool:
    """Say whether it passes every case, but for a few large ones that would take too many steps to finish."""
    failures = [outcome for outcome in tried.outcomes if not outcome.passed]
    excused = all(one.error.get("kind") == "time" and one.case not in panel for one in failures)
    return excused and len(failures) < overruns(tried.outcomes)


def overruns(cases: Sequence) -> int:
    return 1 + len(cases) // 7


class Search:
    def __init__(self, edits: Edits, unedited: Tried, known: Sequence[Outcome], cases: Sequence[Case]):
        """Start from how the answer does on the panel, and all else that is `known` of it."""
        self.edits, self.known, self.cases = edits, known, cases
        self.panel = [outcome.case for outcome in unedited.outcomes]
        self.versions: dict[Path, Tried] = {(): unedited}
        self.checked: dict[Path, Tried] = {}  # on all the cases
        self._costs: dict[Path, float] = {(): 0.0}
        self._turns: list[_Turn] = []
        self._order = count()
        self._seen: set[str] = set()  # how versions have behaved, so that no two alike are followed up
        self._last_resorts: list[Path] = []
        self._follow((), 0)

    def run(self, work: int) -> tuple[Path, ...]:
        """Return the best version that passes, and perhaps another. They suit any code of the same structure."""
        found: tuple[Path, ...] = ()
        while self._turns and self.edits.work < work and not self.edits.out_of_time:
            turn = heapq.heappop(self._turns)
            if not found or (not turn.path and ROUNDS[turn.round][1] == "likely"):  # One edit beats several.
                found = self._take(turn) or found
            if found and len(found[0]) == 1:
                break
        if found or self.edits.out_of_time:
            return found
        # Taking out a faulty step that is needed also mends the cases that can do without it.
        singles = [one for path, one in self.versions.items() if len(path) == 1 and self._costs[path] < 4.3]
        singles = [one for one in singles if one.spots[0].look not in ("spare", "needless")]
        better = [
            one for one in singles if one.path in self.checked or one.passing > self.versions[()].passing
        ]
        better.sort(key=lambda one: (one.path not in self.checked, 0.03 * self._costs[one.path] - one.score))
        paths = (*self._last_resorts[:1], *(one.path for one in better[:3]))
        return next(((path,) for path in paths if self.improves(self.check(path))), ())

    def improves(self, tried: Tried) -> bool:
        """Say whether it passes, or at least breaks nothing and mends most of the failures."""
        failing = [outcome.case for outcome in self.known if not outcome.passed]
        mended = [case for case in failing if case in tried.passing]
        broken = {one.case for one in tried.outcomes if not one.passed and one.error.get("kind") != "time"}
        is_telling = len({repr(case.expected) for case in mended}) >= 4 and len(mended) >= len(failing) / 2
        is_sound = not any(outcome.passed and outcome.case in broken for outcome in self.known)
        return passes(tried, self.panel) or (is_telling and is_sound)

    def check(self, path: Path) -> Tried:
        if path not in self.checked:
            self.checked[path] = self.edits.run([path], self.cases, overruns(self.cases))[0]
        return self.checked[path]

    def _follow(self, path: Path, wait: float) -> None:
        if len(path) < MAX_EDITS and len(self.cases) >= CASES_FOR_EDITS[len(path)]:
            for number, (delay, _, _) in enumerate(ROUNDS):
                turn = _Turn(wait + delay * (1.4 if path else 1), next(self._order), path, number)
                heapq.heappush(self._turns, turn)

    def _take(self, turn: _Turn) -> tuple[Path, ...]:
        """Try one round of edits to one version, and give those that pass."""
        if turn.path not in self.versions:
            self.versions[turn.path] = self.edits.run([turn.path], self.panel)[0]
        version = self.versions[turn.path]
        if len(version.passing) == len(version.outcomes):
            return ()
        sifted, start = self.edits.sift(version, *ROUNDS[turn.round][1:], turn.start)
        if start is not None:
            heapq.heappush(self._turns, replace(turn, wait=turn.wait + 0.6, start=start))
        self._costs |= {one.path: self._costs[turn.path] + one.cost for one in sifted}
        cases = [outcome.case for outcome in version.outcomes]
        screened = self._screened(version, [one for one in sifted if one.outcome.passed])
        menders = self._on_panel(screened, cases)
        if mending := self._passing([one for one in menders if len(one.passing) == len(cases)], turn.wait):
            return mending
        nearer, unpromising = self._nearer(version, [one for one in sifted if not one.outcome.passed])
        for child in [*menders, *self._on_panel(nearer, cases)]:
            if len(child.passing) < len(cases) and self._is_new(child):
                self._follow(child.path, self._wait(child, version))
        if not turn.path and turn.round == 0:
            for path in unpromising:
                self._follow(path, 7 + self._costs[path])
        return ()

    def _screened(self, version: Tried, menders: list[Sifted]) -> list[Path]:
        """Many edits mend one small case by luck. Two more cases, of those most likely to tell, weed them out."""
        paths = [one.path for one in menders]
        if len(paths) <= 6:
            return paths
        failing = [outcome.case for outcome in version.outcomes if not outcome.passed]
        passing = [outcome.case for outcome in version.outcomes if outcome.passed]
        tried = self.edits.run(paths, [failing[-1], (passing or failing[:-1] or failing)[-1]], 1)
        kept = [one for one in tried if one.outcomes[1].passed or not passing]
        sure = [one.path for one in kept if len(one.passing) == len({o.case for o in one.outcomes})]
        rest = sorted((one for one in kept if one.path not in sure), key=lambda one: -round(one.score, 2))
        return sure[:MAX_MENDERS] + [one.path for one in rest[:MAX_NEARER]]

    def _on_panel(self, paths: list[Path], cases: list[Case]) -> list[Tried]:
        tried = self.edits.run(paths, cases)
        self.versions |= {one.path: one for one in tried}
        return tried

    def _passing(self, candidates: list[Tried], wait: float) -> tuple[Path, ...]:
        """The likeliest that passes every case, and one as likely on another line, if there is one."""
        found: list[Tried] = []
        lines = [one.spots[-1].line for one in candidates]

        def doubt(one: Tried) -> float:
            """A line with several ways to mend it is the likelier home of the slip."""
            return self._costs[one.path] - 0.05 * min(lines.count(one.spots[-1].line), 4)

        failed_on: list[Case] = []
        for one in sorted(candidates, key=doubt):
            if found and (doubt(one) > doubt(found[0]) + ALIKE or one.path[1:]) or len(found) > 1:
                break
            if found and one.spots[-1].line == found[0].spots[-1].line or self.edits.out_of_time:
                continue
            is_scattered = len({spot.line for spot in one.spots}) > 1
            if is_scattered and self._costs[one.path] + len(one.path) > MAX_SCATTERED:
                continue
            if failed_on and not self.edits.run([one.path], failed_on)[0].passing:
                continue  # It does no better than one that is being followed up.
            if self._no_longer_stops_early(one.path):
                self._last_resorts.append(one.path)
            elif passes(checked := self.check(one.path), self.panel):
                found.append(one)
            elif len(failed_on) < 8:
                panel = panel_of(checked.outcomes)
                failed_on.append(panel[0].case)
                self.versions[one.path] = Tried(one.path, one.spots, tuple(panel))
                self._follow(one.path, wait + 1.5 + len(failed_on) / 2)
        return tuple(one.path for one in found)

    def _no_longer_stops_early(self, path: Path) -> bool:
        """Doing away with a faulty test for convergence passes, and may hide a slip elsewhere."""
        quick = self.cases[0].exercise.stops_early_on
        return bool(quick and self.edits.carries_on(path, quick) and not self.edits.carries_on((), quick))

    def _nearer(self, version: Tried, sifted: list[Sifted]) -> tuple[list[Path], list[Path]]:
        """An edit for each new result: those that come nearest to the right one, and the likeliest of the rest."""
        before = {outcome.case: closeness(outcome) for outcome in version.outcomes}
        distinct = list({id(one.outcome): one for one in reversed(sifted)}.values())[::-1]
        gains = {one.path: closeness(one.outcome) - before[one.outcome.case] for one in distinct}
        best = sorted(gains, key=lambda path: 0.04 * self._costs[path] - gains[path])
        nearer = [path for path in best if gains[path] > 0][: MAX_NEARER if not version.path else 3]
        rest = [path for path in gains if path not in nearer and gains[path] > -0.2]
        return nearer, sorted(rest, key=self._costs.__getitem__)[:MAX_UNPROMISING]

    def _is_new(self, version: Tried) -> bool:
        behaviour = repr([(outcome.result, outcome.changed) for outcome in version.outcomes[:5]])
        is_new = behaviour not in self._seen
        self._seen.add(behaviour)
        return is_new

    def _wait(self, version: Tried, parent: Tried) -> float:
        """How long a version waits for its turn: less, the more it looks like the mending of one slip."""
        gain = max((version.score - parent.score) / (1 - parent.score), -0.5)
        is_sound = version.passing >= parent.passing
        is_mistake = all(outcome.right or is_known(outcome) for outcome in version.outcomes)
        mends = len(version.passing) > len(parent.passing) + 1
        wait = 1.5 + 2 * (1 - gain) if is_sound and gain > 0 and (mends or is_mistake) else 3 + 4 * (1 - gain)
        return wait + 0.3 * self._costs[version.path] + (not is_sound)
