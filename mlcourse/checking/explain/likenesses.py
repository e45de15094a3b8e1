"""Ways in which a wrong result can be the right one in disguise, or right but for one part.

Each reading must hold for every wrong result, and on enough of them not to be luck.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from mlcourse.checking.trials.trial import Outcome
from mlcourse.checking.values.comparing import as_numbers, close, parts_of, same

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
