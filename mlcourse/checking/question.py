"""A question whose answer is a value: a number or array worked by hand, or a choice of letters."""

import ast
import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from mlcourse.checking.exercise import Mistake
from mlcourse.checking.parsing import parse
from mlcourse.checking.plain import as_numbers, decode, show
from mlcourse.checking.report import Report
from mlcourse.text import counted, listed

MIXED = re.compile(r"(?<![\d./])(-?)(\d+) +(\d+ */ *\d+)")
SIGNS = str.maketrans("−–—‐‑;÷⁄", "-----,//")


@dataclass(frozen=True, eq=False)
class Question:
    """A value to work out. docs/api/checking.md describes each field."""

    name: str
    answer: Any = None  # None where the solution in the notebook is the answer
    _: KW_ONLY
    options: str = ""  # the letters of a multiple choice, such as "ABCD"
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()
    explanation: str = ""  # shown only once the answer is right
    decimals: int | None = None  # how many places the question asks for
    any_order: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.hints, str):
            raise TypeError(f"`hints` of {self.name} must be a list of strings, not one string.")
        if self.answer is None:
            return
        for value in (self.answer, *(mistake.wrong for mistake in self.mistakes)):
            if self._read(value) is None:
                form = (
                    f"among the options {self.options}"
                    if self.options
                    else "numeric; give `options` for letters"
                )
                raise ValueError(f"In {self.name}, {value!r} is not {form}.")
        for mistake in self.mistakes:
            if self._matches(mistake.wrong, self.answer):
                raise ValueError(f"In {self.name}, the mistake {mistake.name} would be marked right.")

    def _read(self, value: Any) -> Any:
        """Sorted letters or an array of numbers, however they were typed; None if it is neither."""
        if self.options:
            letters = _letters(value)
            return letters if letters and set(letters) <= set(self.options.upper()) else None
        values = _typed_numbers(value) if isinstance(value, str) else as_numbers(value)
        if isinstance(value, str) and value is not self.answer:
            wanted = self._read(self.answer)
            if values is None or values.size != np.asarray(wanted).size:
                values = _typed_numbers(MIXED.sub(r"\1(\2+\3)", value[:1000]))  # as in "1 1/2"
        if values is None:
            return None
        values = values.squeeze()  # [3] for 3, or a column for a row
        if self.any_order and values.ndim:
            return np.array(sorted(values.tolist(), key=lambda item: np.round(item, 6).tolist()))
        return values

    def _matches(self, given: Any, target: Any) -> bool:
        given, target = self._read(given), self._read(target)
        if self.options or given is None:
            return given == target if self.options else False
        if given.shape != target.shape:
            return False
        if self.decimals is None:  # Six figures will do for a third, but a whole number must be exact.
            return bool(np.allclose(given, target, rtol=np.where(target % 1, 5e-6, 1e-12), atol=1e-9))
        # Either may have been rounded, and a half may have gone either way.
        return bool(np.all(np.abs(given - target) <= 0.500001 * 10.0**-self.decimals))


def judge_question(question: Question, reply: dict) -> Report:
    """The report on a reply to {"ask": "value"}. Unless it passes, it gives nothing of the answer away."""
    name = question.name
    if reply.get("blank") or reply.get("value", 0) in (None, ""):
        return Report(
            name, "not_attempted", ("Put your answer in place of `...`, run its cell, and check again.",)
        )
    try:
        given = decode(reply["value"])
    except (KeyError, ValueError):
        return Report(name, "failed", ("Your answer could not be read.",))
    with np.errstate(all="ignore"):
        if question._matches(given, question.answer):
            return Report(name, "passed", (question.explanation or "That is right.",))
        known = [mistake for mistake in question.mistakes if question._matches(given, mistake.wrong)]
        findings = tuple(mistake.advice for mistake in known) or (_what_is_wrong(question, given),)
    results = (("Your answer", show(given), ""),)
    return Report(name, "failed", findings, mistake=known[0].name if known else None, results=results)


def has_the_form(question: Question, given: Any) -> bool:
    """Whether `given` is among the options, or has as many numbers as the answer. It may still be wrong."""
    values = question._read(given)
    return values is not None and np.shape(values) == np.shape(question._read(question.answer))


def _what_is_wrong(question: Question, given: Any) -> str:
    values, target = question._read(given), question._read(question.answer)
    if question.options:
        if values is None:
            return f"Answer in quotes, choosing from {listed(list(question.options.upper()))}."
        return (
            "Choose just one option."
            if len(values) > len(target) == 1
            else "That is not it. Have another think."
        )
    if values is None and isinstance(given, str):
        return "We could not read that as numbers. Type only the result, with no words or units, as in -2.5 or 3/4."
    if values is None or values.shape != target.shape:
        if target.ndim == 0 and isinstance(given, tuple | str) and "," in str(given):
            return (
                "The answer is a single number. A comma ends a number, so write 12500 or 12.5, with no comma."
            )
        if target.ndim == 0:
            return "The answer is a single number."
        if target.ndim == 1:
            return f"The answer is a list of {counted(len(target), 'number')}."
        return f"The answer is a list of lists, of shape {target.shape}."
    if question.decimals is not None:
        return (
            "That is not it. Go through your working again, a step at a time, and round only at the end, to "
            f"{counted(question.decimals, 'decimal place')}."
        )
    return "That is not it. Go through your working again, a step at a time."


def _letters(value: Any) -> str | None:
    """'AC' from "a, c", "(A) and (C)", ["C", "A"] and the like."""
    if isinstance(value, list | tuple | set) and all(isinstance(item, str) for item in value):
        value = " ".join(value)
    if not isinstance(value, str):
        return None
    words = re.sub(r"\b(AND|OPTIONS?|ANSWERS?)\b", " ", value.upper())
    return "".join(sorted(set(re.findall(r"\w", words))))


def _typed_numbers(text: str) -> np.ndarray | None:
    """Return the numbers in text such as "3.5", "4/-2", "3 4", "η = 0.5" or "[[1, 2], [3, 4]]"."""
    text = re.sub(r"[^\W\d]\w* *[=≈]|^ *[=≈]", "", text[:1000].translate(SIGNS)).strip()
    text = re.sub(r"(?<=[\d.\])])\s+(?=[-+]?[\d.]|[-+]?[\[(])", ",", text)

    def value(node: ast.AST) -> Any:
        match node:
            case ast.BinOp(left, ast.Div(), right):
                return float(value(left)) / float(value(right))
            case ast.BinOp(ast.Constant(int(whole)), ast.Add(), ast.BinOp(op=ast.Div()) as part):
                return whole + value(part)
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.List(items) | ast.Tuple(items):
                return [value(item) for item in items]
        return ast.literal_eval(node)

    try:
        return as_numbers(value(parse(text, "eval").body))
    except (ValueError, TypeError, SyntaxError, ArithmeticError, MemoryError, RecursionError):
        return None
