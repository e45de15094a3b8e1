"""Finding the line to look at, and keeping what was found for the next student who makes the same slip."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from mlcourse.checking.cases import Case, cases_of
from mlcourse.checking.exercise import Exercise, Mistake
from mlcourse.checking.leads.search import Find, Search, flips_mend, improves, panel_of, passes
from mlcourse.checking.leads.trying_edits import MAX_STEPS, Edits, Path, Spot, Tried
from mlcourse.checking.recognising import known_mistakes
from mlcourse.checking.trial import GARBLED, Outcome, Trial

WORK = 260_000  # for one search: about a second and a half
WORK_IF_NAMED = 80_000  # where there is a named mistake to go on already
CASES_IF_CUT_SHORT = 14

_turn = threading.Lock()


@dataclass(frozen=True)
class Lead:
    evidence: str  # "passes", "improves" or "flips"
    spots: tuple[Spot, ...]  # all of these were changed
    alternative: Spot | None = None  # where one change would do as well
    mistakes: tuple[Mistake, ...] = ()  # what is left when only some are mended


@dataclass
class _Shared:
    find: Find | None = None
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
        if shared.is_done and not shared.find:
            return None
        edits.studied = [outcome.case for outcome in (*panel[:2], *panel[2:][-5::2])]
        copy = edits.measure([outcome.case for outcome in panel], MAX_STEPS) if not edits.steps else panel
        if not all(map(_behaves_alike, copy, panel)):
            return None  # What was read is not what was run, or it depends on chance.
        search = Search(edits, Tried((), (), tuple(copy)), outcomes, cases)
        if not shared.is_done:
            shared.find = search.run(work)
            shared.is_done = not (edits.late or edits.out_of_time)
        find = shared.find
    return _confirmed(exercise, find, search) if find else None


def _evidence(exercise: Exercise, trial: Trial, edits: Edits) -> tuple[Sequence[Case], Sequence[Outcome]]:
    """Return the cases to pass, and how the answer does on them."""
    public = cases_of(exercise, None)
    if trial.hung or len(trial.outcomes) < len(public) or trial.outcomes[-1].error.get("kind") == "memory":
        return public, edits.measure(
            sorted(public, key=lambda case: case.bulk)[::2][:CASES_IF_CUT_SHORT], 1200
        )
    outcomes = trial.outcomes[: len(public)]
    if all(outcome.passed for outcome in outcomes):
        outcomes += trial.outcomes[len(public) + 1 :]
    return [outcome.case for outcome in outcomes], outcomes


def _behaves_alike(ours: Outcome, theirs: Outcome) -> bool:
    if ours.error or theirs.error:
        return bool(ours.error and theirs.error)
    # What `np.empty` leaves in an array differs from call to call, so two wrong results need not agree.
    return ours.changed == theirs.changed and (ours.right == theirs.right or not ours.right)


def _confirmed(exercise: Exercise, find: Find, search: Search) -> Lead | None:
    if find.evidence == "flips":
        failing = [outcome.case for outcome in search.versions[()].outcomes if not outcome.passed]
        flips = search.edits.run(find.paths, failing, len(failing))
        return Lead("flips", flips[0].spots) if flips_mend(flips, failing) else None
    best, *others = map(search.check, find.paths)
    if find.evidence == "improves":
        lead = Lead("improves", best.spots, mistakes=_left_by(exercise, best))
        return lead if improves(best, search.outcomes) else None
    if not passes(best, search.panel):
        return None
    alternatives = [other.spots[0] for other in others if passes(other, search.panel)]
    lead = Lead("passes", best.spots, alternatives[0] if alternatives else None)
    return _each_alone(exercise, lead, best.path, search) if len(best.path) > 1 else lead


def _each_alone(exercise: Exercise, lead: Lead, path: Path, search: Search) -> Lead:
    """With one of two slips mended, the other may be a mistake that has a name."""
    last_alone = search.check((*path, "alone"))
    if passes(last_alone, search.panel):
        return replace(lead, spots=lead.spots[-1:])
    # Where edits build on each other, the first may have brought in the mistake that the next took out.
    if len(path) > 2 or last_alone.outcomes[0].error.get("kind") == "unmade":
        return lead
    return replace(lead, mistakes=_left_by(exercise, last_alone) + _left_by(exercise, search.check(path[:1])))


def _left_by(exercise: Exercise, tried: Tried) -> tuple[Mistake, ...]:
    finished = [outcome for outcome in tried.outcomes if outcome.error.get("kind") != "time"]
    known = known_mistakes(exercise, finished) if len(finished) > len(tried.outcomes) / 2 else []
    return tuple(known) if len(known) == 1 else ()
