"""An exam's check, which knows what an answer looks like and nothing of what it is.

The source of `form_of` is copied into each exam's notebook, so it may use nothing but NumPy.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from mlcourse.checking import Exercise, Report, plain
from mlcourse.checking.cases import cases_of
from mlcourse.checking.report import LOOKS, card, paragraphs
from mlcourse.checking.trial import Caller, ask, try_cases

# After this, importing mlcourse fails. The grader's own process has it already, and is left as it is.
NO_MLCOURSE = 'sys.modules.setdefault("mlcourse", None)'
WORDS = {
    "passed": "has the right form",
    "failed": "does not have the right form",
    "not_attempted": "not answered yet",
}


def form_of(answer: Any, shapes: list, wanted: str, example: list | None) -> tuple[str, str]:
    """Return a status and a sentence on the form of a value, or of a function's result on the example."""
    try:
        if example is not None and answer is not ...:
            answer = answer(*[np.array(one) if isinstance(one, list) else one for one in example])
    except NotImplementedError:
        answer = ...
    except Exception as error:
        return "failed", f"On the question's example it gave {type(error).__name__}: {error}."
    if answer is ...:
        return "not_attempted", "Write your answer, run its cell, and check again."
    try:
        parts = [np.array(part) * 1.0 for part in (answer if len(shapes) > 1 else [answer])]
    except (TypeError, ValueError):
        return "failed", wanted
    if [list(np.shape(part)) for part in parts] != shapes:
        return "failed", wanted
    return "passed", "This does not say whether it is right."


class FormReport(Report):
    """A report whose `status` is about the form alone, and so must not read as a pass."""

    @property
    def message(self) -> str:
        return "\n\n".join([f"{self.name}: {WORDS[self.status]}", *self.findings])

    @property
    def html(self) -> str:
        sign, colour = ("●", "#3b82d6") if self.status == "passed" else LOOKS[self.status][::2]
        return card(sign, f"`{self.name}`: {WORDS[self.status]}", paragraphs(self.findings), colour)


@dataclass(frozen=True, eq=False)
class Form:
    """The same check for `mlcourse check`, and for the notebooks of earlier releases, which import it."""

    name: str
    shapes: list[list[int]]  # of the answer, or of each part of a function's result
    wanted: str  # the same in words
    arguments: list[Any] | None = None  # encoded; those of the example in a function's question
    hints: ClassVar[tuple[str, ...]] = ()

    def judge(self, caller: Caller) -> Report:
        if self.arguments is None:
            answer = plain.decode(ask(caller, {"ask": "value"}).get("value"))
        else:
            example = Exercise(self.name, lambda *_: 0, examples=[tuple(plain.decode(self.arguments))])
            trial = try_cases(example, cases_of(example, None), caller, {})
            error = trial.outcomes[0].error if trial.outcomes else {}
            if trial.stopped or (error and error["kind"] != "stub"):
                gave = f"{error['type']}: {error['text']}" if error.get("type") else "no result"
                return FormReport(self.name, "failed", (f"On the question's example it gave {gave}.",))
            answer = trial.outcomes[0].result if trial.outcomes and not error else ...
        is_blank = answer is None and self.arguments is None
        status, sentence = form_of(... if is_blank else answer, self.shapes, self.wanted, None)
        return FormReport(self.name, status, (sentence,))
