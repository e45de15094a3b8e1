"""Matching wrong results with an exercise's known mistakes: alone, together, or beside something else."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from mlcourse.checking.cases import RAISES
from mlcourse.checking.exercise import Exercise, Mistake
from mlcourse.checking.plain import as_numbers, parts_of
from mlcourse.checking.trial import Outcome

EVIDENCE = 6  # wrong results that a mistake must explain, if there are others that it does not
INTEGERS = {
    "an array holds integers": lambda *arguments: any(
        isinstance(argument, np.ndarray) and argument.dtype.kind in "iu" for argument in arguments
    )
}
SWAPPED = Mistake("swapped", None, "Your two results are the other way round.")
TRANSPOSED = Mistake("transposed", None, "Your result has its rows and columns swapped.")


@dataclass(frozen=True)
class Recognised:
    mistakes: Sequence[Mistake] = ()
    explained: Sequence[Outcome] = ()  # the outcomes that they account for
    either: bool = False  # whether they are alternatives that cannot be told apart, rather than all present
    more: bool = False  # whether some outcomes are left over
    situations: Sequence[str] = ()  # in which those are


def recognise(exercise: Exercise, outcomes: Sequence[Outcome]) -> Recognised:
    if known := known_mistakes(exercise, outcomes):
        return Recognised(known, outcomes, either=len(known) > 1)
    if not exercise.mistakes or not _wrong(outcomes):
        return Recognised()
    ways = (_together, _rearranged, _outside_a_situation, _each_where_it_shows)
    return next(filter(None, (way(exercise, outcomes) for way in ways)), Recognised())


def known_mistakes(exercise: Exercise, outcomes: Sequence[Outcome]) -> list[Mistake]:
    """The mistakes that give the student's result on every case, wrong results among them."""
    by_name = {mistake.name: mistake for mistake in _fitting(exercise.mistakes, outcomes)}
    return list(by_name.values())  # One mistake may have several forms.


def behaves_like(mistake: Mistake, outcome: Outcome) -> bool:
    theirs = outcome.case.result_of(mistake)
    if outcome.result is RAISES or theirs is RAISES:
        return outcome.result is theirs
    return outcome.case.agree(outcome.result, theirs)


def _wrong(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [one for one in outcomes if not (one.right or one.error or one.result is None)]


def _fitting(mistakes: Sequence[Mistake], outcomes: Sequence[Outcome]) -> list[Mistake]:
    if not _wrong(outcomes):
        return []
    wrong_first = sorted(outcomes, key=lambda outcome: outcome.right)  # Most mistakes are ruled out at once.
    return [one for one in mistakes if all(behaves_like(one, outcome) for outcome in wrong_first)]


def _together(exercise: Exercise, outcomes: Sequence[Outcome]) -> Recognised | None:
    for count in (2, 3):
        blends = _blends(exercise, count)
        if fitting := [blends[blend] for blend in _fitting(list(blends), outcomes)]:
            is_clear = len({tuple(one.name for one in parts) for parts in fitting}) == 1
            return Recognised(fitting[0], outcomes) if is_clear else None
    return None


@lru_cache(maxsize=256)
def _blends(exercise: Exercise, count: int) -> dict[Mistake, tuple[Mistake, ...]]:
    """Partials of one function, which set different keywords, can be made at once."""
    blends = {}
    partials = [one for one in exercise.mistakes if isinstance(one.wrong, partial) and not one.wrong.args]
    for parts in combinations(partials, count):
        functions, names = {one.wrong.func for one in parts}, {one.name for one in parts}
        keywords = [pair for one in parts for pair in one.wrong.keywords.items()]
        if len(functions) == 1 and len(names) == count and len(dict(keywords)) == len(keywords):
            blends[Mistake("", partial(functions.pop(), **dict(keywords)), "")] = parts
    return blends


def _rearranged(exercise: Exercise, outcomes: Sequence[Outcome]) -> Recognised | None:
    """A known mistake, in a result that is also the wrong way round."""
    for slip, undo in _rearrangements(outcomes[0].case.expected):
        undone = [one if one.error else replace(one, result=undo(one.result)) for one in outcomes]
        undone = [replace(one, right=not one.error and one.case.accepts(one.result)) for one in undone]
        gains = sum(one.right for one in undone) > sum(one.right for one in outcomes)
        if len(known := known_mistakes(exercise, undone)) == 1 and (gains or slip is SWAPPED):
            return Recognised((slip, *known), outcomes)
    return None


def _rearrangements(expected: Any) -> Iterator[tuple[Mistake, Callable]]:
    if isinstance(expected, tuple) and len(expected) == 2:
        yield SWAPPED, lambda result: tuple((parts_of(result) or [])[::-1])
    elif np.ndim(as_numbers(expected)) == 2:  # type: ignore[arg-type]
        yield TRANSPOSED, lambda result: result if (table := as_numbers(result)) is None else table.T


def _outside_a_situation(exercise: Exercise, outcomes: Sequence[Outcome]) -> Recognised | None:
    """A student who takes the median may also have forgotten the empty cluster, and should hear of both."""
    situations = {**exercise.situations, **INTEGERS}
    inside = {
        words: {id(o) for o in outcomes if holds(*o.case.arguments)} for words, holds in situations.items()
    }
    singly = sorted(inside, key=lambda words: len(inside[words]))
    for excepted in [*([words] for words in singly), *([words, *INTEGERS] for words in singly)]:
        rest = [o for o in outcomes if not any(id(o) in inside[words] for words in excepted)]
        evidence = {id(o.case) for o in rest if not o.right and not o.error}
        enough = len(evidence) >= EVIDENCE and len(rest) >= len(outcomes) / 3
        if enough and (known := known_mistakes(exercise, rest)):
            left = [outcome for outcome in outcomes if not behaves_like(known[0], outcome)]
            # A few odd results may all fall in some situation by luck, and that would be a false clue.
            is_telling = len(left) >= max((len(outcomes) - len(rest)) / 3, 3)
            return Recognised(known, rest, len(known) > 1, True, excepted if is_telling else ())
    return None


def _each_where_it_shows(exercise: Exercise, outcomes: Sequence[Outcome]) -> Recognised | None:
    """Where two slips show on different inputs, each gives its own results on those that the other leaves alone."""
    left, right = _wrong(outcomes), [outcome for outcome in outcomes if outcome.right]
    possible = [one for one in exercise.mistakes if all(behaves_like(one, outcome) for outcome in right)]
    found: list[Mistake] = []
    explained: list[Outcome] = []
    while left and possible and len(found) < 2:
        fits = {one: [outcome for outcome in left if behaves_like(one, outcome)] for one in possible}
        best, *others = sorted(fits, key=lambda one: -len(fits[one]))
        rival = max((len(fits[one]) for one in others if one.name != best.name), default=0)
        results = {repr(outcome.result): outcome.result for outcome in fits[best]}
        is_common = len(results) >= EVIDENCE - len(found) and len(fits[best]) >= len(left) / 2
        is_beyond_luck = sum(map(_has_many_digits, results.values())) >= EVIDENCE / 2
        if not (is_common or is_beyond_luck) or rival == len(fits[best]):
            break
        found.append(best)
        explained += fits[best]
        possible = [one for one in possible if one.name != best.name]
        left = [outcome for outcome in left if not behaves_like(best, outcome)]
    return Recognised(found, explained, more=bool(left) or len(found) < 2) if found else None


def _has_many_digits(result: Any) -> bool:
    """Two ways of working seldom agree by chance on a number such as 0.7361."""
    if isinstance(result, tuple):
        return any(map(_has_many_digits, result))
    values = as_numbers(result)
    return values is not None and bool(np.any(np.abs(values - values.round(2)) > 1e-4))
