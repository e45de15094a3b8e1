"""Matching wrong results with an exercise's known mistakes: alone, together, or beside something else."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from mlcourse.checking.cases import RAISES
from mlcourse.checking.exercise import Exercise, Mistake
from mlcourse.checking.plain import as_numbers, same
from mlcourse.checking.trial import Outcome

EVIDENCE = 6  # wrong results that a mistake must explain, if there are others that it does not
INTEGERS = {
    "an array holds integers": lambda *arguments: any(
        isinstance(argument, np.ndarray) and argument.dtype.kind in "iu" for argument in arguments
    )
}


@dataclass(frozen=True)
class Recognised:
    mistakes: Sequence[Mistake] = ()
    explained: Sequence[Outcome] = ()  # the outcomes that they account for
    either: bool = False  # whether they are alternatives that cannot be told apart, rather than all present
    more: bool = False  # whether some outcomes are left over
    situation: str = ""  # in which those are

    @property
    def is_complete(self) -> bool:
        return bool(self.mistakes) and not self.more


def recognise(exercise: Exercise, outcomes: Sequence[Outcome]) -> Recognised:
    if known := known_mistakes(exercise, outcomes):
        return Recognised(known, outcomes, either=len(known) > 1)
    return _together(exercise, outcomes) or _in_part(exercise, outcomes) or Recognised()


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


def _in_part(exercise: Exercise, outcomes: Sequence[Outcome]) -> Recognised | None:
    """Find a mistake that shows where another slip does not. Only results that no rival gives are evidence."""
    wrong, right = _wrong(outcomes), [outcome for outcome in outcomes if outcome.right]
    if not wrong or _has_an_idle_part(outcomes):
        return None
    possible = [one for one in exercise.mistakes if all(behaves_like(one, outcome) for outcome in right)]
    fits = {one: [outcome for outcome in wrong if behaves_like(one, outcome)] for one in possible}
    for best in sorted(fits, key=lambda one: -len(fits[one]))[:1]:
        shared = {outcome.case for rival in fits if rival.name != best.name for outcome in fits[rival]}
        telling = {repr(one.result): one.result for one in fits[best] if one.case not in shared}
        is_common = len(telling) >= EVIDENCE and len(fits[best]) >= len(wrong) / 2
        if is_common or sum(map(_has_many_digits, telling.values())) >= EVIDENCE / 2:
            left = [outcome for outcome in outcomes if not behaves_like(best, outcome)]
            return Recognised([best], fits[best], more=True, situation=shared_situation(left, outcomes))
    return None


def is_idle(outcomes: Sequence[Outcome], part: int | None = None) -> bool:
    """Say whether the result, or that part of it, is always the same, or is always an argument as it came.

    Any slip that keeps the work from being done, or from being kept, gives such results.
    """
    given = [one for one in outcomes if not one.error and one.result is not None]
    values = [one.result if part is None else one.result[part] for one in given]
    arguments = zip(*(one.case.arguments for one in given), strict=False)
    return any(all(map(same, values, others)) for others in (values[1:], *arguments))


def _has_an_idle_part(outcomes: Sequence[Outcome]) -> bool:
    results = [one.result for one in outcomes if not one.error and one.result is not None]
    parts = min(len(result) if isinstance(result, tuple) else 0 for result in results)
    return any(is_idle(outcomes, part) for part in (None, *range(parts)))


def shared_situation(some: Sequence[Outcome], outcomes: Sequence[Outcome]) -> str:
    """Return the narrowest situation that holds for all of these outcomes, if that is unlikely to be luck."""
    shared = []
    for words, applies in {**outcomes[0].case.exercise.situations, **INTEGERS}.items():
        if all(applies(*outcome.case.arguments) for outcome in some):
            count = sum(bool(applies(*outcome.case.arguments)) for outcome in outcomes)
            if (count / len(outcomes)) ** len(some) < 0.01 and len(some) >= count / 3:
                shared.append((count, words))
    return min(shared)[1] if shared else ""


def _has_many_digits(result: Any) -> bool:
    """Two ways of working seldom agree by chance on a number such as 0.7361."""
    if isinstance(result, tuple):
        return any(map(_has_many_digits, result))
    values = as_numbers(result)
    return values is not None and bool(np.any(np.abs(values - values.round(2)) > 1e-4))
