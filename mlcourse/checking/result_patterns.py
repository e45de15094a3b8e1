"""What can be seen in wrong results that no known mistake fits: the right one in disguise, or right but for a part.

Each reading must hold for every wrong result, and on enough of them not to be luck.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from mlcourse.checking.plain import Opaque, as_numbers, close, parts_of, same
from mlcourse.checking.recognising import INTEGERS, SWAPPED
from mlcourse.checking.trial import Outcome
from mlcourse.text import counted

Finding = tuple[str | None, str]  # the name of a mistake, if it has one, and what to say
Pair = tuple[np.ndarray, np.ndarray, Outcome]  # a result and the expected one, of the same shape

ENOUGH = 4
EDGES: dict[str, Callable[..., Any]] = {  # from the index arrays and the shape
    "its first {item}": lambda at, shape: at[0] == 0,
    "its last {item}": lambda at, shape: at[0] == shape[0] - 1,
    "its first column": lambda at, shape: at[1] == 0,
    "its last column": lambda at, shape: at[1] == shape[1] - 1,
    "its diagonal": lambda at, shape: at[0] == at[1],
    "its first and last {item}s": lambda at, shape: at[0] % max(shape[0] - 1, 1) == 0,
    "its first row and column": lambda at, shape: (at[0] == 0) | (at[1] == 0),
    "its last row and column": lambda at, shape: (at[0] == shape[0] - 1) | (at[1] == shape[1] - 1),
    "its border": lambda at, shape: (at[0] % max(shape[0] - 1, 1) == 0) | (at[1] % max(shape[1] - 1, 1) == 0),
    "the {item}s after the first": lambda at, shape: at[0] > 0,
    "the {item}s before the last": lambda at, shape: at[0] < shape[0] - 1,
}
HALVES: dict[str, Callable[..., Any]] = {
    "above": lambda at, shape: at[0] >= at[1],
    "below": lambda at, shape: at[0] <= at[1],
}


def in_another_form(outcomes: Sequence[Outcome]) -> Finding | None:
    """The right content, held in the wrong way."""
    wrong = [outcome for outcome in outcomes if not outcome.right and not outcome.error]
    for name, words, holds in FORMS:
        if len(wrong) >= ENOUGH and all(_safely(holds, outcome) for outcome in wrong):
            return name, words
    return None


def _safely(holds: Callable[..., bool], outcome: Outcome) -> bool:
    try:
        return bool(holds(outcome.result, outcome.case.expected, outcome.case))
    except (ValueError, TypeError, LookupError, AttributeError):  # A wrong result may be anything at all.
        return False


def _is_grouped(got: Any, expected: Any, case: Any) -> bool:
    """Whether it holds, for each label, the things that should have it."""
    groups = got.values() if isinstance(got, dict) else got
    sizes = [len(group) for group in groups]
    is_labels = np.ndim(expected) == 1 and np.asarray(expected).dtype.kind in "iu"
    counts = sorted(np.unique(expected, return_counts=True)[1].tolist())
    has_ties = case.exercise.canonical is not None  # and so the groups may rightly differ
    return is_labels and sum(sizes) == len(expected) and (has_ties or sorted(filter(None, sizes)) == counts)


def _is_flattened(got: Any, expected: Any, case: Any) -> bool:
    return np.shape(got) != np.shape(expected) and same(np.ravel(got), np.ravel(expected), case.slack)


def _is_shuffled(got: Any, expected: Any, case: Any) -> bool:
    ours, theirs = (sorted(np.asarray(part).tolist() for part in value) for value in (got, expected))
    return not isinstance(expected, dict | tuple) and same(ours, theirs, case.slack)


def _part(where: slice, of_theirs: bool) -> Callable[..., bool]:
    def holds(got: Any, expected: Any, case: Any) -> bool:
        pair = (got[where], expected) if of_theirs else (got, expected[where])
        return not isinstance(expected, tuple) and (
            same(*pair, case.slack) or not len(pair[0]) + len(pair[1])
        )

    return holds


def _gives_back(got: Any, expected: Any, case: Any) -> bool:
    return any(parts_of(argument) is not None and same(got, argument) for argument in case.arguments)


FORMS: list[tuple[str | None, str, Callable[..., bool]]] = [
    (
        "groups_not_labels",
        "You return the members of each group. The result should be a label for each item, in the items' own "
        "order, that says which group it is in.",
        _is_grouped,
    ),
    (
        "wrong_type",
        "You return a dict. Its values belong in a list or array, each at the place that its key gives.",
        lambda got, expected, case: (
            not isinstance(expected, dict)
            and all(
                same(got[key], expected[key], case.slack)
                for key in got.keys()  # noqa: SIM118 - only a dict has them
            )
        ),
    ),
    (
        "wrong_type",
        "You return text that reads like the right result. Return the value itself.",
        lambda got, expected, case: (
            got.strip().lower() == str(expected).lower() and not isinstance(expected, str)
        ),
    ),
    (
        None,
        "Your text differs from the expected text only in its capital letters or its spaces.",
        lambda got, expected, case: "".join(got.lower().split()) == "".join(expected.lower().split()),
    ),
    (
        "returns_argument",
        "Whenever it is wrong, your function gives back an argument as it came.",
        _gives_back,
    ),
    (
        "transposed",
        "Your result has the right numbers, but its rows and columns are swapped.",
        lambda got, expected, case: np.ndim(got) == 2 and same(np.transpose(got), expected, case.slack),
    ),
    (
        "wrong_shape",
        "Your result has the right numbers in the right order, but not in the right shape.",
        _is_flattened,
    ),
    (
        "wrong_shape",
        "Your result is right as far as it goes, but stops one item short.",
        _part(slice(-1), False),
    ),
    (
        "wrong_shape",
        "Your result is right, except that its first item is missing.",
        _part(slice(1, None), False),
    ),
    ("wrong_shape", "Your result is right, except for an extra item at the end.", _part(slice(-1), True)),
    (
        "wrong_shape",
        "Your result is right, except for an extra item at the start.",
        _part(slice(1, None), True),
    ),
    (
        "wrong_order",
        "Your result has the right items, but in reverse order.",
        lambda got, expected, case: not isinstance(expected, tuple) and same(got[::-1], expected, case.slack),
    ),
    ("wrong_order", "Your result has the right items, but not in the right order.", _is_shuffled),
]


def nearly_right(outcomes: Sequence[Outcome]) -> Finding | None:
    """For results of the right shape: rounded, rescaled, or wrong in only one region."""
    pairs = []
    for outcome in (outcome for outcome in outcomes if not outcome.right and not outcome.error):
        values, target = as_numbers(outcome.result), as_numbers(outcome.case.expected)
        if values is None or target is None or values.shape != target.shape:
            return None
        pairs.append((values, target, outcome))
    if len(pairs) < ENOUGH:
        return None
    return next(
        (found for reading in (_rounded, _rescaled, _region, _filler) for found in reading(pairs)), None
    )


def _rounded(pairs: list[Pair]) -> Iterator[Finding]:
    """Perhaps term by term, so that the errors add up."""
    for places in range(1, 7):
        is_round = all(
            np.allclose(values, values.round(places), rtol=1e-13, atol=0) for values, _, _ in pairs
        )
        is_near = all(np.all(np.abs(v - t) <= max(o.case.bulk, 1) * 10.0**-places) for v, t, o in pairs)
        if is_round and is_near and any(np.any(values != values.round(places - 1)) for values, _, _ in pairs):
            yield (
                "rounded",
                f"Your results are close, but are rounded to {places} decimal place{'s' * (places > 1)}. Keep every "
                "digit, and round only what you print.",
            )


def _rescaled(pairs: list[Pair]) -> Iterator[Finding]:
    for index, name in enumerate(pairs[0][2].case.exercise._parameters):
        amounts: dict[str, Callable] = {f"`{name}`": float, f"the length of `{name}`": len}
        amounts[f"the number of columns in `{name}`"] = lambda table: len(table[0])
        for words, amount in amounts.items():
            for verb, power in (("multiplied", 1), ("divided", -1)):

                def holds(
                    got: Any, expected: Any, case: Any, i: int = index, f: Any = amount, p: int = power
                ) -> bool:
                    return same(got, np.multiply(expected, np.float64(f(case.arguments[i])) ** p), case.slack)

                if all(_safely(holds, outcome) for _, _, outcome in pairs):
                    yield (
                        "rescaled",
                        f"Whenever it is wrong, your result is the expected one {verb} by {words}.",
                    )
    varied = [
        (values, target) for values, target, _ in pairs if len(np.unique(np.abs(target[target != 0]))) > 1
    ]
    factors = [np.vdot(values, target) / np.vdot(target, target) for values, target in varied]
    if len(varied) >= ENOUGH and all(f and same(v, t * f) for (v, t), f in zip(varied, factors, strict=True)):
        yield (
            "rescaled",
            "Your numbers are in the right proportions, but all too large or all too small, by a factor that "
            "depends on the input. Look at what you multiply or divide them all by.",
        )


def _wrong_places(pairs: list[Pair]) -> list[np.ndarray]:
    if pairs[0][2].case.exercise.canonical:  # A part may differ and still be right.
        return []
    return [~close(values, outcome.case.expected, outcome.case.slack) for values, _, outcome in pairs]


def _region(pairs: list[Pair]) -> Iterator[Finding]:
    places = _wrong_places(pairs)

    def holds_them_all(region: Callable[..., Any]) -> bool:
        try:
            outside = [~region(np.indices(wrong.shape), wrong.shape) for wrong in places]
        except IndexError:
            return False
        telling = sum(bool(target[rest].any()) for rest, (_, target, _) in zip(outside, pairs, strict=False))
        if telling < ENOUGH or any(w[rest].any() for w, rest in zip(places, outside, strict=True)):
            return False
        # A few stray errors may all miss the first row, say, by luck.
        return sum(wrong.sum() for wrong in places) > 0.6 * sum((~rest).sum() for rest in outside)

    for words, region in EDGES.items():
        if holds_them_all(region) and len(pairs) >= 2 * ENOUGH:
            where = words.format(item="row" if places[0].ndim > 1 else "item")
            yield "partly_right", f"On every input that we tried, your result is right except for {where}."
    for side, region in HALVES.items():
        if holds_them_all(region):
            yield "half_filled", f"Only the half {side} the diagonal is right. The rest needs filling in too."


def _filler(pairs: list[Pair]) -> Iterator[Finding]:
    """Entries that were never worked out."""
    both = list(zip(pairs, _wrong_places(pairs), strict=False))
    mixed = [(target[wrong], target[~wrong]) for (_, target, _), wrong in both if np.any(target[~wrong] != 0)]
    if (
        len(mixed) >= ENOUGH
        and len(np.unique(np.concatenate([target.ravel() for _, target, _ in pairs]))) > 3
    ):
        fillers = np.unique(np.concatenate([values[wrong] for (values, _, _), wrong in both]))
        if len(fillers) == 1 and not np.isnan(fillers[0]):
            small = all(
                missed.max() < kept.max() and missed.max() <= kept[kept != fillers[0]].min(initial=np.inf)
                for missed, kept in mixed
            )
            where = ", and those are the places where the right value is smallest" * bool(small)
            yield (
                "partly_right",
                f"Part of your result is right. Wherever it is not, it holds {fillers[0]:g}{where}.",
            )


NOT_EXPECTED = "For this input, your result is not the expected one."
ORDINALS = ("first", "second", "third", "fourth")
FACTORS = {2: "twice", 0.5: "half", -1: "the negative of"}
RELATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "the square of the expected value": np.square,
    "the square root of the expected value": np.sqrt,
    "the expected value without its sign": np.abs,
    "the expected value with its fraction cut off": np.trunc,
    "the expected value rounded to a whole number": np.round,
    "the expected one in reverse order": np.flip,
    "one over the expected value": np.reciprocal,
}


def observe(outcomes: Sequence[Outcome], shown: Outcome) -> list[Finding]:
    """What is wrong with the outcome that is shown, and what the failures have in common."""
    if shown.error:
        findings: list[Finding] = [
            (shown.error["kind"] if shown.error["kind"] == "stub_left_in" else None, _error(shown))
        ]
    else:
        findings = _about_the_result(outcomes, shown)
    if pattern := _pattern(outcomes):
        findings.append((None, pattern))
    return findings


def _about_the_result(outcomes: Sequence[Outcome], shown: Outcome) -> list[Finding]:
    form = _form(shown.result, shown.case.expected, "Your result")
    if other := in_another_form(outcomes):
        return [other, form] if form and form[0] == other[0] == "wrong_shape" else [other]
    if form and form[0]:
        return [form]
    wrong = [outcome for outcome in outcomes if not outcome.right]
    if relation := _relation(outcomes, "On every input that we tried") or _relation(
        wrong, "Whenever it is wrong"
    ):
        return [(None, relation)]
    return [nearly_right(outcomes) or form or (None, _refusal(shown) or _difference(shown))]


def _refusal(shown: Outcome) -> str:
    """Why the exercise's `canonical` would not take the result: its own sentence, not an error of NumPy's."""
    refused = shown.case.canonical(shown.result)
    return refused.description if isinstance(refused, Opaque) and refused.description.endswith(".") else ""


def _error(shown: Outcome) -> str:
    error, exercise = shown.error, shown.case.exercise
    said = (
        f"`{error['type']}: {error['text'].replace('`', chr(39))}`" if error["text"] else f"`{error['type']}`"
    )
    if not error["line"]:
        return f"We could not call it as `{exercise.name}({', '.join(exercise._parameters)})`: {said}"
    if error["kind"] == "stub_left_in":
        return "The `raise NotImplementedError` is still there, so Python never reaches your answer. Delete that line."
    return f"Your code raised {said}. {meaning_of(error['type'], error['text'])}".strip()


def _form(got: Any, expected: Any, subject: str) -> Finding | None:
    """What is wrong with the kind or shape of a result, if anything is."""
    if got is None and expected is not None:
        return "no_return", f"{subject} is `None`. Does every way through the function end in a `return`?"
    if isinstance(expected, tuple):
        parts = parts_of(got)
        if parts is None or len(parts) != len(expected):
            return "wrong_shape", f"{subject} should have {len(expected)} parts, as in `return a, b`."
        if len(parts) == 2 and same(parts[::-1], expected):
            return SWAPPED.name, SWAPPED.advice
        named = zip(parts, expected, ORDINALS, strict=False)
        forms = (_form(part, want, f"The {nth} part of your result") for part, want, nth in named)
        return next(filter(None, forms), None)
    values, target = as_numbers(got), as_numbers(expected)
    if target is None:
        return None
    if values is None and all(isinstance(part, str) for part in parts_of(got) or [got]):
        return None, f"{subject} is text, but it should be {_shape(target)}. Numbers have no quotes."
    if values is None:
        return None, f"{subject} should be {_shape(target)}, but it holds something else, or uneven rows."
    if values.shape != target.shape:
        if same(values.T, expected):
            return "transposed", f"{subject} has the right numbers, but its rows and columns are swapped."
        just_one = " `[0]` takes the number out." if values.shape == (1,) and not target.ndim else ""
        return "wrong_shape", f"{subject} is {_shape(values)}, but it should be {_shape(target)}.{just_one}"
    if np.isfinite(target).all() and not np.isfinite(values).all():
        if not np.isnan(values).any():
            return None, f"{subject} contains `inf`, infinity."
        sources = "0 / 0, the mean of nothing, or the root of a negative number"
        return "nan", f"{subject} contains `nan`, 'not a number', which comes from sums such as {sources}."
    return None


def _shape(array: np.ndarray) -> str:
    return f"an array of shape {array.shape}" if array.ndim else "a single number"


def _relation(outcomes: Sequence[Outcome], when: str) -> str | None:
    """A simple rule that turns the expected result into the student's, on every case."""
    pairs = []
    for outcome in outcomes:
        values, target = as_numbers(outcome.result), as_numbers(outcome.case.expected)
        if values is None or target is None or values.shape != target.shape:
            return None
        pairs.append((values, target, outcome.case.slack))
    if len(pairs) < 4:
        return None
    everywhere = f"{when}, your result is"
    got = np.concatenate([values.ravel() for values, _, _ in pairs])
    wanted = np.concatenate([target.ravel() for _, target, _ in pairs])
    if np.all(got == got[0]) and isinstance(outcomes[0].result, bool):
        return f"{everywhere} `{outcomes[0].result}`."
    if np.all(got == got[0]):
        return f"{everywhere} {'nothing but ' if len(got) > len(pairs) else ''}{got[0]:g}."
    relations = dict(RELATIONS)
    telling = np.argmin(np.abs(np.log(np.abs(wanted))))  # Near 1, neither rule is lost in rounding.
    factor, gap = float(got[telling] / wanted[telling]), float(got[telling] - wanted[telling])
    times = FACTORS.get(round(factor, 6), f"{factor:.6g} times")
    relations[f"{times} the expected value"] = lambda target: target * factor
    relations[f"{abs(gap):.6g} {'more' if gap > 0 else 'less'} than expected"] = lambda target: target + gap
    for words, rule in relations.items():
        if all(close(values, rule(target), slack).all() for values, target, slack in pairs):
            return f"{everywhere} {words}."
    return None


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


def _pattern(outcomes: Sequence[Outcome]) -> str | None:
    """The situation that all the failures share, or else how many there are."""
    outcomes = list({id(outcome.case): outcome for outcome in reversed(outcomes)}.values())
    wrong = [outcome for outcome in outcomes if not outcome.right]
    if not 0 < len(wrong) < len(outcomes):
        return None
    situations = {**wrong[0].case.exercise.situations, **INTEGERS}
    shared = []
    for words, applies in situations.items():
        if all(applies(*outcome.case.arguments) for outcome in wrong):
            count = sum(bool(applies(*outcome.case.arguments)) for outcome in outcomes)
            # The chance that the failures would all fall there by luck.
            if (count / len(outcomes)) ** len(wrong) < 0.01 and len(wrong) >= count / 3:
                shared.append((count, words))
    if shared:
        return f"It is right on every input that we tried, except where {min(shared)[1]}."
    return (
        f"It is right on {len(outcomes) - len(wrong)} of the {counted(len(outcomes), 'input')} that we tried."
    )


# A pattern to look for in "ErrorType: message", and what such an error means.
MEANINGS = {
    r"^NameError: name '(sqrt|exp|log|mean|median|std|dot|array|zeros|ones|arg\w+|where|sign|inf|pi)'": "That "
    "name is NumPy's, so it needs `np.` in front.",
    r"^ModuleNotFoundError": "This Python has no library of that name. Check the spelling, or use NumPy alone.",
    r"^NameError": "Nothing of that name has been given a value. Check the spelling, that a line above sets it, "
    "and that its cell has been run. A function from a module needs the module's name in front.",
    r"^UnboundLocalError": "That variable is read before it has a value. If it is set only inside an `if` or a loop, "
    "that part did not run for this input. If it has the name of a function, as in `f = f(x)`, it hides that function.",
    r"'NoneType'": "Something here is `None`. That is what a function without a `return` gives, and so do methods "
    "such as `.sort()` and `.append()`, which work in place.",
    r"Cannot interpret .* as a data type": "NumPy takes a shape as one argument, in brackets of its own, as in "
    "`np.zeros((rows, columns))`. The same goes for `np.array([a, b])`.",
    r"ndarray' object has no attribute '(append|insert|extend|pop|remove|index)'": "That is a method of lists, and "
    "this is an array, whose size is fixed. `np.append(a, b)` makes a new one, and `list(a)` makes a list.",
    r"cannot be interpreted as an integer": "A whole number was needed here, as a size, a range or an axis. The "
    "second argument of `np.max` or `np.sum` is an axis; for the larger of two numbers, use `max(a, b)`.",
    r"cannot reshape array": "A new shape must hold just as many numbers as the old one. Print `.shape` first.",
    r"invalid index to scalar|object is not (subscriptable|iterable)|has no len": "This treats something as a list "
    "or array when it is not one. Is it a single number, or a function that has not been called?",
    r"bitwise_xor|for \^": "In Python `^` is not a power. A power is `**`.",
    r"matmul: Input operand|shapes .* not aligned": "A dot product needs two things of the same length, and these "
    "differ. Print each one's `.shape`.",
    r"could not (be )?broadcast": "Arithmetic on two arrays needs shapes that fit together, and "
    "these do not. Print each one's `.shape`.",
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
    r"pop index out of range|list assignment index": "That index is past the end of the list as it now stands. "
    "Taking an item out moves all the later ones down, and only `append` makes a list longer.",
    r"is out of bounds|index out of range": "That index is past the end. Compare it with the length of what it "
    "indexes, at that moment.",
    r"^KeyError": "The dict has no such key, or not yet.",
}


def meaning_of(kind: str, text: str) -> str:
    """Empty if we have nothing to add."""
    return next((words for pattern, words in MEANINGS.items() if re.search(pattern, f"{kind}: {text}")), "")
