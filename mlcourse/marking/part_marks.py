"""What a wrong answer earns in an exam, and why. Nothing here depends on the clock. docs/exams.md gives the rule."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from mlcourse.checking import Mistake, Question
from mlcourse.checking.cases import cases_of
from mlcourse.checking.mutants import mutants
from mlcourse.checking.plain import as_numbers
from mlcourse.checking.trial import Outcome
from mlcourse.content import find
from mlcourse.content.twist import function_from
from mlcourse.marking.exam_key import ExamQuestion
from mlcourse.text import counted

# Shares of a question's marks.
NEARLY, CARRIED, MISTAKEN = 0.8, 0.65, 0.5
NEAR = 0.2  # A number that is out by no more than this share of itself is taken for a slip in the arithmetic.
MAX_LABELS = 9  # If a kind's answers use no more values than this, they are names, and none is near another.


class Award(NamedTuple):
    share: float | None  # None where a person must decide
    reason: str

    def marks(self, out_of: float) -> float:
        """Round to the nearest half mark, downwards in a tie. Only a right answer gets them all."""
        if self.share == 1:
            return out_of
        return max(0, min(math.ceil((self.share or 0) * out_of * 2 - 0.5001) / 2, out_of - 0.5))


def guessing(answers: Sequence[Any]) -> dict[str, Any]:
    """From a kind's answers in many draws, find how much of one is right by chance."""
    alike = [np.ravel(one) * 1.0 for one in answers if np.shape(one) == np.shape(answers[0])]
    labels = len(np.unique(alike)) <= MAX_LABELS and not np.any(np.mod(alike, 1))
    scores = [_parts(one, other, 0, labels=labels)[0] for one, other in permutations(alike, 2)]
    return {"labels": labels, "chance": round(min(float(np.mean(scores or 0)), 0.9), 2)}


def _parts(values: np.ndarray, target: np.ndarray, tolerance: float, *, labels: bool) -> tuple[float, str]:
    """Return the share of the numbers that are right, counting a slip as half of one, and the same in words."""
    errors = values - target
    wrong = ~(np.abs(errors) <= tolerance + 1e-9)
    slipped = wrong & (not labels) & ((np.abs(errors) <= NEAR * np.abs(target)) | (values == -target))
    right, near = int((~wrong).sum()), int(slipped.sum())
    words = f"Numbers right: {right} of {target.size}."
    if near:
        words += f" Close, or wrong only in sign, and so counted as half: {near}."
    return (right + near / 2) / target.size, words


def _beyond_chance(share: float, item: ExamQuestion) -> float:
    return max(0, (share - item.scheme["chance"]) / (1 - item.scheme["chance"]))


def for_a_value(item: ExamQuestion, given: Any, source: str = "") -> Award:
    """Return the most that a wrong answer to a question can be said to earn."""
    task = item.task
    assert isinstance(task, Question)
    values, target = task._read(given), task._read(task.answer)
    if values is None:
        return Award(None, "The answer could not be read as numbers.")
    if values.size != target.size:
        return Award(None, f"The question asks for {counted(target.size, 'number')}, not {values.size}.")
    with np.errstate(all="ignore"):
        awards = list(_explanations(item, task, values.reshape(target.shape), target))
    best = max(awards, key=lambda award: award.share or 0)
    shows_working = len(_numbers_in(source)) > target.size + 1
    if shows_working and len(awards) == 1 and (best.share or 0) < MISTAKEN and not item.options:
        return Award(None, "The answer is wrong, but there is working that may earn marks.")
    return best


def _explanations(
    item: ExamQuestion, task: Question, values: np.ndarray, target: np.ndarray
) -> Iterator[Award]:
    scheme, unit = item.scheme, 10.0 ** -(2 if task.decimals is None else task.decimals)
    given, asked = (f" {' '.join(map(str, one))} " for one in (abs(values).flat, _numbers_in(item.wording)))
    is_copied = target.size > 1 and given in asked  # The question's own numbers are no near miss.
    tolerance = 0 if task.decimals is None else unit / 2
    share, words = _parts(values, target, tolerance, labels=scheme["labels"] or is_copied)
    parts = _beyond_chance(share, item)
    named = [one for one in item.mistakes if task._matches(values, one[1])][:1]
    for name, _, advice in named:
        usual = 0 if item.options else NEARLY if _is_reordered(item, values, target) else MISTAKEN
        yield Award(scheme["credit"].get(name, max(usual, parts)), f"This is a known mistake. {advice}")
    if named:
        return
    yield Award(min(parts, 0.99), f"{words} What a guess would get right earns nothing.")
    for name, wrong, advice in scheme["slips"]:
        if task._matches(values, wrong):
            yield Award(scheme["credit"].get(name, CARRIED), f"{advice} The rest follows rightly from that.")
    too_rough = np.allclose(values, target.round(1)) and values.any()
    if task._matches(values, target):
        yield Award(1, "These are the right numbers, laid out in another way.")
    elif _is_reordered(item, values, target):
        yield Award(NEARLY, "These are the right numbers, in another order.")
    elif not scheme["labels"] and (np.all(np.abs(values - target) <= 1.5 * unit) or too_rough):
        yield Award(NEARLY, "This is right but for its rounding.")
    elif not scheme["labels"] and target.size > 2 and _is_one_slip(values.ravel(), target.ravel(), unit):
        yield Award(
            MISTAKEN, "Every number is out by the same amount or factor, as if by one slip carried through."
        )


def _is_reordered(item: ExamQuestion, values: np.ndarray, target: np.ndarray) -> bool:
    ordered = Question(item.name, np.sort(target, axis=None), decimals=item.key["decimals"])
    return not item.scheme["labels"] and ordered._matches(np.sort(values, axis=None), ordered.answer)


def _is_one_slip(values: np.ndarray, target: np.ndarray, unit: float) -> bool:
    factor = values @ target / (target @ target)
    fits = np.ptp(values - target) <= unit or np.abs(values - factor * target).max() <= unit
    return bool(fits and np.ptp(values) > 2 * unit)


def for_a_function(item: ExamQuestion, outcomes: Sequence[Outcome], source: str) -> Award:
    """Return what a function earns that did not pass, going by its results on the key's inputs."""
    if not outcomes or all(one.error for one in outcomes) or any(one.borrowed for one in outcomes):
        return Award(None, "The code could not be run to the end.")
    if any(one.error.get("kind") in ("time", "memory") for one in outcomes):
        return Award(None, "The code was stopped before it finished.")
    if all(one.right for one in outcomes):
        return Award(NEARLY, "Every result is right, but the code changes its arguments.")

    def behaves_like(function: Callable) -> bool:
        mistake = Mistake("", function, "")
        return all(one.case.agree(one.result, one.case.result_of(mistake)) for one in outcomes)

    if not item.scheme["original"]:
        return Award(None, "The code is wrong, and may only be the answer to the lab's exercise.")
    lab = Mistake("", find(item.scheme["original"]).reference, "")  # type: ignore[union-attr]
    if behaves_like(lab.wrong):
        return Award(
            0, "This does what the lab's exercise does, without the change that the question asks for."
        )
    telling = [one for one in outcomes if not one.case.accepts(one.case.result_of(lab))]
    right = sum(one.right for one in telling)
    count = f"It is right on {right} of the {len(telling)} inputs that test the question's change."
    share = NEARLY if right >= len(telling) / 2 else CARRIED
    for _, wrong, advice in item.mistakes:
        if behaves_like(function_from(wrong, item.name)):
            return Award(share, f"This is a known mistake. {advice} {count}")
    ours = (set(_numbers_in(item.solution)) & set(_numbers_in(item.wording))) - {0, 1, 2}
    theirs = set(_numbers_in(re.sub(r'(?s)""".*?"""', "", source)))
    if (lost := ours - theirs) and len(lost) >= len(ours) / 2:
        if len(lost) > 1 and len(theirs - ours - {0, 1, 2}) > 1:
            return Award(0, "The code uses other numbers than those in this question.")
        return Award(None, "The code lacks numbers that the question gives.")
    if all(_holds_the_right_numbers(one) for one in outcomes):
        return Award(NEARLY, "The results hold the right numbers, but in another shape or too roughly.")
    if share == NEARLY:
        return Award(share, count)
    if any(behaves_like(function_from(source, item.name)) for source in mutants(item.solution)):
        return Award(CARRIED, f"It behaves as a right answer would with one operation changed. {count}")
    return Award(None, f"{count} What is wrong could not be told.")


def _holds_the_right_numbers(outcome: Outcome) -> bool:
    values, target = as_numbers(outcome.result), as_numbers(outcome.case.expected)
    if values is None or target is None or values.size != target.size:
        return False
    return any(np.allclose(one.ravel(), target.ravel(), rtol=0, atol=0.00501) for one in (values, values.T))


def _numbers_in(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)", text)]


def for_a_mistake(item: ExamQuestion, wrong: Any) -> Award:
    """Return what a mistake in the key earns, by marking it as if it had been handed in."""
    if isinstance(item.task, Question):
        return for_a_value(item, wrong)
    mistake, cases = Mistake("", function_from(wrong, item.name), ""), cases_of(item.task, None)
    outcomes = [Outcome(case, result := case.result_of(mistake), case.accepts(result)) for case in cases]
    return for_a_function(item, outcomes, wrong)


def split(item: ExamQuestion) -> list[Award]:
    """Return the rule as a printed mark scheme gives it, for answers other than the named mistakes."""
    if item.cases:
        return [
            Award(NEARLY, "Right but for an edge case, the result's shape, or changing an argument."),
            Award(CARRIED, "One operation wrong, or a known mistake."),
            Award(0, "The lab's exercise without the change, or another version's numbers."),
        ]
    size, labels = np.size(item.key["answer"]), item.scheme["labels"]
    counts = np.arange(size - 0.5, 0, -0.5)[labels :: 1 + labels]
    awards = [Award(_beyond_chance(n / size, item), f"{n:g} of {size} right.") for n in counts]
    if not labels:
        awards += [Award(None, f"A number within {NEAR:.0%}, or with the wrong sign, counts as half.")]
        awards += [
            Award(NEARLY, "Right but for order or rounding."),
            Award(MISTAKEN, "All out by one amount or factor."),
        ]
    return awards
