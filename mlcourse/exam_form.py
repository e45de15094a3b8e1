"""An exam's check, which knows what an answer looks like and nothing of what it is."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from mlcourse.checking import Exercise, Question, Report, plain
from mlcourse.checking.cases import cases_of
from mlcourse.checking.plain import as_numbers, parts_of
from mlcourse.checking.question import has_the_form
from mlcourse.checking.report import LOOKS, card, paragraphs
from mlcourse.checking.trial import Caller, ask, try_cases

WORDS = {
    "passed": "has the right form",
    "failed": "does not have the right form",
    "not_attempted": "not answered yet",
}


class FormReport(Report):
    """Its `status` is about the form alone, so it must not read as a pass."""

    @property
    def message(self) -> str:
        return "\n\n".join([f"{self.name}: {WORDS[self.status]}", *self.findings])

    @property
    def html(self) -> str:
        sign, colour = ("●", "#3b82d6") if self.status == "passed" else LOOKS[self.status][::2]
        return card(sign, f"`{self.name}`: {WORDS[self.status]}", paragraphs(self.findings), colour)


@dataclass(frozen=True, eq=False)
class Form:
    name: str
    shapes: list[list[int]]  # of the answer, or of each part of a function's result
    wanted: str  # the same in words
    arguments: list[Any] | None = None  # encoded; those of the example in a function's question
    hints: ClassVar[tuple[str, ...]] = ()

    def judge(self, caller: Caller) -> Report:
        fault = (
            self._fault_in_a_value(caller) if self.arguments is None else self._fault_in_a_function(caller)
        )
        if fault is None:
            return FormReport(
                self.name, "not_attempted", ("Write your answer, run its cell, and check again.",)
            )
        if fault:
            return FormReport(self.name, "failed", (fault,))
        return FormReport(self.name, "passed", ("This does not say whether it is right.",))

    def _fault_in_a_value(self, caller: Caller) -> str | None:
        reply = ask(caller, {"ask": "value"})
        if reply.get("blank") or reply.get("value") in (None, ""):
            return None
        zeros = Question(self.name, np.zeros(self.shapes[0]))
        return "" if has_the_form(zeros, plain.decode(reply["value"])) else self.wanted

    def _fault_in_a_function(self, caller: Caller) -> str | None:
        example = Exercise(self.name, lambda *_: 0, examples=[tuple(plain.decode(self.arguments))])
        trial = try_cases(example, cases_of(example, None), caller, {})
        if trial.stopped or not trial.outcomes:
            return trial.stopped.sentence if trial.stopped else None
        outcome = trial.outcomes[0]
        if outcome.error.get("kind") == "stub":
            return None
        if outcome.error:
            error = (
                f"{outcome.error['type']}: {outcome.error['text']}"
                if outcome.error["type"]
                else "no result in time"
            )
            return f"On the question's example it gave {error}."
        parts = parts_of(outcome.result) if len(self.shapes) > 1 else [outcome.result]
        return "" if list(map(shape_of, parts or ())) == self.shapes else self.wanted


def shape_of(value: Any) -> list[int] | None:
    numbers = as_numbers(value)
    return None if numbers is None else list(numbers.shape)
