"""Finding the line to look at, and keeping what was found for the next student who makes the same slip."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from mlcourse.checking.cases import Case, cases_of
from mlcourse.checking.exercise import Exercise
from mlcourse.checking.leads.search import MAX_STEPS, Edits, Path, Search, Spot, Tried, panel_of, passes
from mlcourse.checking.trial import GARBLED, Outcome, Trial

WORK = 260_000  # for one search: about a second and a half
WORK_IF_NAMED = 80_000  # where there is a named mistake to go on already
CASES_IF_CUT_SHORT = 14

_turn = threading.Lock()


@dataclass(frozen=True)
class Lead:
    passes: bool  # or else the edits mend only most of the failures
    spots: tuple[Spot, ...]  # all of these were changed
    alternative: Spot | None = None  # where one change would do as well


@dataclass
class _Shared:
    paths: tuple[Path, ...] = ()
    is_done: bool = False
    turn: threading.Lock = field(default_factory=threading.Lock)


@lru_cache(maxsize=5000)
def _shared(*_: object) -> _Shared:
    return _Shared()


def forget() -> None:
    """Make the next search start afresh."""
    _shared.cache_clear()


def find_lead(
    exercise: Exercise, trial: Trial, ask: Callable[[dict], dict], structure: str, named: bool
) -> Lead | None:
    """Code of the same `structure` shares one search, but what that found is always tried on this code."""
    try:
        return _find(exercise, trial, Edits(ask), structure, WORK_IF_NAMED if named else WORK)
    except GARBLED:
        return None


def _find(exercise: Exercise, trial: Trial, edits: Edits, structure: str, work: int) -> Lead | None:
    cases, outcomes = _evidence(exercise, trial, edits)
    if all(outcome.passed for outcome in outcomes):
        return None
    panel = panel_of(outcomes)
    results = repr([outcome.result for outcome in panel])
    with _turn:
        shared = _shared(exercise, structure, work, results, *(outcome.passed for outcome in outcomes))
    with shared.turn:  # A student who is marked at the same time waits for this search.
        if shared.is_done and not shared.paths:
            return None
        edits.studied = [outcome.case for outcome in (*panel[:2], *panel[2:][-5::2])]
        copy = edits.measure([outcome.case for outcome in panel], MAX_STEPS) if not edits.steps else panel
        if not all(map(_behaves_alike, copy, panel)):
            return None  # What was read is not what was run, or it depends on chance.
        search = Search(edits, Tried((), (), tuple(copy)), outcomes, cases)
        if not shared.is_done:
            shared.paths = search.run(work)
            shared.is_done = not (edits.late or edits.out_of_time)
        paths = shared.paths
    confirmed = [tried for tried in map(search.check, paths) if search.improves(tried)]
    alternative = confirmed[1].spots[0] if confirmed[1:] else None
    return Lead(passes(confirmed[0], search.panel), confirmed[0].spots, alternative) if confirmed else None


def _evidence(exercise: Exercise, trial: Trial, edits: Edits) -> tuple[Sequence[Case], Sequence[Outcome]]:
    """Return the cases to pass, and how the answer does on them."""
    public = cases_of(exercise, None)
    if trial.hung or len(trial.outcomes) < len(public) or trial.outcomes[-1].error.get("kind") == "memory":
        smallest = sorted(public, key=lambda case: case.bulk)[::2][:CASES_IF_CUT_SHORT]
        return public, edits.measure(smallest, 1200)
    outcomes = trial.outcomes[: len(public)]
    if all(outcome.passed for outcome in outcomes):
        outcomes += trial.outcomes[len(public) + 1 :]
    return [outcome.case for outcome in outcomes], outcomes


def _behaves_alike(ours: Outcome, theirs: Outcome) -> bool:
    if ours.error or theirs.error:
        return bool(ours.error and theirs.error)
    # What `np.empty` leaves in an array differs from call to call, so two wrong results need not agree.
    return ours.changed == theirs.changed and (theirs.right or not ours.right)
