"""Reading wrong results: as an exercise's known mistakes, or else as the right result in disguise.

A reading must hold on enough results not to be luck, and a mistake must fit them better than its rivals do.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from mlcourse.checking.cases import RAISES, Case
from mlcourse.checking.exercise import Exercise, Mistake
from mlcourse.checking.plain import Opaque, as_numbers, close, parts_of, same
from mlcourse.checking.trial import Outcome
from mlcourse.text import counted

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
    if best := max(fits, key=lambda one: len(fits[one]), default=None):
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
            others = [repr(one.case.expected) for one in outcomes if not applies(*one.case.arguments)]
            count = len(outcomes) - len(others)
            # Being right elsewhere tells nothing where there is only one possible result.
            if (count / len(outcomes)) ** len(some) < 0.01 and len(some) >= count / 3 and len({*others}) > 1:
                shared.append((count, words))
    return min(shared)[1] if shared else ""


def _has_many_digits(result: Any) -> bool:
    """Two ways of working seldom agree by chance on a number such as 0.7361."""
    if isinstance(result, tuple):
        return any(map(_has_many_digits, result))
    values = as_numbers(result)
    return values is not None and bool(np.any(np.abs(values - values.round(2)) > 1e-4))


Finding = tuple[str | None, str]  # the name of a mistake, if it has one, and what to say

ENOUGH = 4
NOT_EXPECTED = "For this input, your result is not the expected one."
ORDINALS = ("first", "second", "third", "fourth")
FACTORS = {2: "twice", 0.5: "half", -1: "the negative of"}
RELATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "the square of the expected value": np.square,
    "the square root of the expected value": np.sqrt,
    "the expected value without its sign": np.abs,
    "the expected value with its fraction cut off": np.trunc,
    "the expected value rounded to a whole number": np.round,
    "one over the expected value": np.reciprocal,
}


def in_another_form(outcomes: Sequence[Outcome]) -> Finding | None:
    """Describe results that have the right content, held in the wrong way."""
    wrong = [outcome for outcome in outcomes if not outcome.right]
    for holds, finding in FORMS.items():
        with suppress(ValueError, TypeError, LookupError, AttributeError):  # A wrong result may be anything.
            if len(wrong) >= ENOUGH and all(holds(one.result, one.case) for one in wrong):
                return finding
    return None


def _is_flattened(got: Any, case: Case) -> bool:
    is_reshaped = np.shape(got) != np.shape(case.expected)
    return is_reshaped and case.accepts(np.reshape(got, np.shape(case.expected)))


def _is_an_argument(got: Any, case: Case) -> bool:
    return any(parts_of(argument) is not None and same(got, argument) for argument in case.arguments)


def _is_swapped(got: Any, case: Case) -> bool:
    return isinstance(case.expected, tuple) and len(got) == 2 and case.accepts(got[::-1])


def _is_transposed(got: Any, case: Case) -> bool:
    return np.ndim(got) == 2 and case.accepts(np.transpose(got))


def _is_shuffled(got: Any, case: Case) -> bool:
    ours, theirs = (sorted(np.asarray(part).tolist() for part in value) for value in (got, case.expected))
    return not isinstance(case.expected, dict | tuple) and same(ours, theirs, case.slack)


FORMS: dict[Callable[[Any, Case], bool], Finding] = {
    _is_an_argument: ("returns_argument", "Whenever it is wrong, your function gives back an argument as it came."),
    _is_swapped: ("swapped", "Your two results are the other way round."),
    _is_transposed: ("transposed", "Your result has the right numbers, but its rows and columns are swapped."),
    _is_flattened: ("wrong_shape", "Your result has the right numbers, but not in the right shape."),
    _is_shuffled: ("wrong_order", "Your result has the right items, but not in the right order."),
}  # fmt: skip


def _in_the_numbers(outcomes: Sequence[Outcome]) -> Finding | None:
    """Describe results of the right shape that follow from the expected ones by a simple rule."""
    pairs = []
    for outcome in (outcome for outcome in outcomes if not outcome.right):
        values, target = as_numbers(outcome.result), as_numbers(outcome.case.expected)
        if values is None or target is None or values.shape != target.shape or not values.size:
            return None
        pairs.append((values, target, outcome))

    if len(pairs) < ENOUGH:
        return None
    always = "Whenever it is wrong, your result is"
    got = np.concatenate([values.ravel() for values, _, _ in pairs])
    wanted = np.concatenate([target.ravel() for _, target, _ in pairs])
    if np.all(got == got[0]):
        value = f"`{bool(got[0])}`" if isinstance(pairs[0][2].result, bool) else f"{got[0]:g}"
        return None, f"{always} nothing but {value}." if len(got) > len(pairs) else f"{always} {value}."
    relations = dict(RELATIONS)
    telling = np.argmin(np.abs(np.log(np.abs(wanted))))  # Near 1, neither rule is lost in rounding.
    factor, gap = float(got[telling] / wanted[telling]), float(got[telling] - wanted[telling])
    times = FACTORS.get(round(factor, 6), f"{factor:.6g} times")
    relations[f"{times} the expected value"] = lambda target: target * factor
    relations[f"{abs(gap):.6g} {'more' if gap > 0 else 'less'} than expected"] = lambda target: target + gap
    for words, rule in relations.items():
        if all(close(values, rule(target), one.case.slack).all() for values, target, one in pairs):
            return None, f"{always} {words}."
    return None


def observe(outcomes: Sequence[Outcome], shown: Outcome) -> list[Finding]:
    """Say what is wrong with the outcome that is shown, and what the failures have in common."""
    if shown.error:
        return [_error(shown), *_pattern(outcomes)]
    other, form = in_another_form(outcomes), _form(shown.result, shown.case.expected, "Your result")
    if other and form and other[0] == form[0] == "wrong_shape":
        return [other, form]
    finding = other or form or _in_the_numbers(outcomes) or (None, _refusal(shown) or _difference(shown))
    return [finding, *_pattern(outcomes)]


def _refusal(shown: Outcome) -> str:
    """Why the exercise's `canonical` would not take the result: its own sentence, not an error of NumPy's."""
    refused = shown.case.canonical(shown.result)
    return refused.description if isinstance(refused, Opaque) and refused.description.endswith(".") else ""


def _error(shown: Outcome) -> Finding:
    error, exercise = shown.error, shown.case.exercise
    if error["kind"].startswith("stub"):
        return "stub_left_in", "Python stops at a `raise NotImplementedError`. Delete that line."
    said = f"{error['type']}: {error['text']}".removesuffix(": ").replace("`", "'")
    if not error["line"]:
        return None, f"We could not call it as `{exercise.name}({', '.join(exercise._parameters)})`: `{said}`"
    return None, f"Your code raised `{said}`. {meaning_of(error)}".strip()


def _form(got: Any, expected: Any, subject: str) -> Finding | None:
    """What is wrong with the kind or shape of a result, if anything is."""
    if got is None and expected is not None:
        return "wrong_type", f"{subject} is `None`."
    if isinstance(expected, tuple):
        parts = parts_of(got)
        if parts is None or len(parts) != len(expected):
            return "wrong_shape", f"{subject} should have {len(expected)} parts, as in `return a, b`."
        named = zip(parts, expected, ORDINALS, strict=False)
        forms = (_form(part, want, f"The {nth} part of your result") for part, want, nth in named)
        return next(filter(None, forms), None)
    values, target = as_numbers(got), as_numbers(expected)
    if target is None:
        return None
    if values is None and all(isinstance(part, str) for part in parts_of(got) or [got]):
        return (
            "wrong_type",
            f"{subject} is text, but it should be {_shape(expected)}, without quotes.",
        )
    if values is None:
        return (
            "wrong_type",
            f"{subject} should be {_shape(expected)}, but holds something else, or uneven rows.",
        )
    if values.shape != target.shape:
        just_one = " `[0]` takes the number out." if values.shape == (1,) and not target.ndim else ""
        return "wrong_shape", f"{subject} is {_shape(got)}, but it should be {_shape(expected)}.{just_one}"
    if np.isfinite(target).all() and np.isnan(values).any():
        sources = "0 / 0, the mean of nothing, or the root of a negative number"
        return "nan", f"{subject} contains `nan`, 'not a number', which comes from sums such as {sources}."
    return None


def _shape(value: Any) -> str:
    if isinstance(value, bool):
        return "`True` or `False`"
    if isinstance(value, list) and np.ndim(value) == 1:
        return f"a list of {counted(len(value), 'number')}"
    return f"of shape {np.shape(value)}" if np.ndim(value) else "a single number"


def _difference(shown: Outcome) -> str:
    got, expected, slack = shown.result, shown.case.expected, shown.case.slack
    if shown.case.exercise.canonical is None:  # Otherwise a part may differ and still be right.
        if isinstance(expected, tuple):
            parts = zip(ORDINALS, got, expected, strict=False)
            wrong = [nth for nth, part, want in parts if not same(part, want, slack)]
            if len(wrong) == 1 < len(expected):
                return f"For this input, only the {wrong[0]} part of your result is wrong."
        elif (values := as_numbers(got)) is not None and as_numbers(expected) is not None and values.size > 1:
            places = np.argwhere(~close(values, expected, slack)).tolist()
            if len(places) == 1:
                return f"For this input, your result is right except at index `{places[0]}`."
            if len(places) < values.size:
                return f"For this input, {len(places)} of your {values.size} numbers are wrong, first at `{places[0]}`."
    return NOT_EXPECTED


def _pattern(outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    """Give the situation that all the failures share, or else how many there are."""
    outcomes = list({id(outcome.case): outcome for outcome in reversed(outcomes)}.values())
    wrong = [outcome for outcome in outcomes if not outcome.right]
    if not 0 < len(wrong) < len(outcomes):
        return
    if situation := shared_situation(wrong, outcomes):
        yield None, f"It is right on every input that we tried, except where {situation}."
    else:
        yield (
            None,
            f"It is right on {len(outcomes) - len(wrong)} of the {len(outcomes)} inputs that we tried.",
        )


# A pattern to look for in "ErrorType: message", and what such an error means.
MEANINGS = {
    r"^ModuleNotFoundError": "This Python has no library of that name. Check the spelling, or use NumPy alone.",
    r"^NameError: name '(sqrt|exp|log|mean|median|std|dot|array|zeros|ones|arg\w+|where|sign|inf|pi)'": "If you "
    "mean NumPy's, it needs `np.` in front. Otherwise, check that a line above sets it.",
    r"^UnboundLocalError|free variable": "That variable is read before it has a value. Is it set only inside an `if` "
    "or a loop? Or does it have the name of a function or module, as in `f = f(x)`? Then it hides that one.",
    r"^NameError": "Nothing of that name has been given a value. Check the spelling, that a line above sets it, "
    "and that its cell has been run. A function from a module needs the module's name in front.",
    r"'NoneType'": "Something here is `None`. That is what a function without a `return` gives, and so do methods "
    "such as `.sort()` and `.append()`, which work in place.",
    r"Cannot interpret .* as a data type": "NumPy takes a shape as one argument, in brackets of its own, as in "
    "`np.zeros((rows, columns))`. The same goes for `np.array([a, b])`.",
    r"ndarray' object has no attribute '(append|insert|extend|pop|remove|index)'": "That is a method of lists, and "
    "this is an array, whose size is fixed. `np.append(a, b)` makes a new one, and `list(a)` makes a list.",
    r"^AttributeError: module": "That name is a module here. If you mean a variable of your own, give it another name "
    "and a value. If you mean the module, check what comes after the dot.",
    r"^AttributeError": "Check the spelling after the dot, and the value before it. A variable with the name of a "
    "module hides that module.",
    r"cannot be interpreted as an integer": "A whole number was needed here, as a size, a range or an axis. The "
    "second argument of `np.max` or `np.sum` is an axis; for the larger of two numbers, use `max(a, b)`.",
    r"cannot reshape array": "A new shape must hold just as many numbers as the old one. Print `.shape` first.",
    r"invalid index to scalar|object is not (subscriptable|iterable)|has no len": "This treats something as a list "
    "or array when it is not one. Is it a single number, or a function that has not been called?",
    r"bitwise_xor|for \^": "In Python `^` is not a power. A power is `**`.",
    r"matmul: Input operand|shapes .* not aligned": "A dot product needs two things of the same length, and these "
    "differ. Print each one's `.shape`.",
    r"could not (be )?broadcast": "Two arrays need shapes that fit together here. Print each one's `.shape`.",
    r"truth value of an array": "`if`, `while`, `and`, `or`, `in`, `min` and `max` need one True or False, "
    "and were given a whole array. To decide for each number, use a loop, or `np.where` with `&` and `|`, and "
    "brackets round each comparison, as in `(a > 0) & (b > 0)`. To ask about them all at once, use `np.all`, "
    "`np.any` or `np.array_equal`.",
    r"object is not callable": "Brackets straight after a value try to call it. Is a `*` missing, or does a "
    "variable have the name of a function?",
    r"unsupported operand .*'list'|can't multiply sequence": "Arithmetic does not work on the numbers in a plain "
    "list. `np.array(...)` turns one into an array.",
    r"converted to Python scalars": "A single number was needed, and this is an array. If it holds just one, "
    "`[0]` takes it out.",
    r"Cannot cast ufunc|convert float (infinity|NaN) to int": "An array of integers has no room for fractions or "
    "`np.inf`. `.astype(float)` makes a copy that has.",
    r"used as indices must be of integer|only integers, slices": "An index must be an integer, and even 2.0 is "
    "not one. Use `int(...)`, or `.astype(int)` for an array.",
    r"pop index out of range|list assignment index": "That index is past the end of the list as it now stands.",
    r"is out of bounds for axis|index out of range": "Compare that index with the length of what it indexes.",
    r"^KeyError": "The dict has no such key, or not yet.",
}


def meaning_of(error: dict[str, str]) -> str:
    """Return what such an error means, or "" if we have nothing to add."""
    said = f"{error['type']}: {error['text']}"
    return next((words for pattern, words in MEANINGS.items() if re.search(pattern, said)), "")
