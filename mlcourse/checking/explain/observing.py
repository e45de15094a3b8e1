"""Saying what can be seen in a wrong result, where no known mistake fits it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mlcourse.checking.explain.error_messages import meaning_of
from mlcourse.checking.explain.likenesses import Finding, in_another_form, nearly_right
from mlcourse.checking.explain.recognising import INTEGERS, SWAPPED
from mlcourse.checking.trials.trial import Outcome
from mlcourse.checking.values.comparing import as_numbers, close, parts_of, same
from mlcourse.checking.values.plain import Opaque
from mlcourse.text import counted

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
