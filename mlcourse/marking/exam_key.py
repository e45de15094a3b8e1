"""A version of an exam with its key, as plain data. Once stored it owes nothing to the bank or to NumPy's dice."""

import base64
import inspect
import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from mlcourse.checking import Drawn, Exercise, Mistake, Question, plain
from mlcourse.checking.cases import cases_of
from mlcourse.content.twist import DrawnTwist, function_from
from mlcourse.errors import UserError
from mlcourse.exam_form import Form
from mlcourse.files import load_json


@dataclass(frozen=True, eq=False)
class ExamQuestion:
    """One drawn question or twist."""

    name: str
    wording: str  # Markdown, with its picture
    blank: str  # the answer cell as students get it
    solution: str  # and as it should end up
    working: str
    mistakes: list[list[Any]]  # each one's name, wrong answer or source, and advice
    form: dict[str, Any]
    key: dict[str, Any] = field(default_factory=dict)  # a question's
    cases: list[list[Any]] = field(default_factory=list)  # a twist's encoded arguments and results
    forbidden: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)  # of a multiple choice
    scheme: dict[str, Any] = field(default_factory=dict)  # for part marks; without it, all or nothing

    @classmethod
    def of_a_question(cls, drawn: Drawn, scheme: dict[str, Any]) -> "ExamQuestion":
        question = drawn.question
        slips = [[one.name, np.asarray(one.wrong).tolist(), one.advice] for one in drawn.slips]
        return cls(
            drawn.name,
            "\n\n".join(filter(None, [drawn.wording.strip(), _as_markdown(drawn.picture), drawn.form])),
            f"{drawn.name} = ...  # your answer goes in place of the dots",
            f"{drawn.name} = {drawn.key}",
            "\n\n".join(drawn.working),
            [[mistake.name, mistake.wrong, mistake.advice] for mistake in question.mistakes],
            asdict(Form(drawn.name, [list(np.shape(question.answer))], drawn.form)),
            key={"answer": question.answer, "decimals": question.decimals, "any_order": question.any_order},
            options=list(drawn.options),
            scheme=scheme and scheme | {"slips": slips},
        )

    @classmethod
    def of_a_twist(cls, twist: DrawnTwist, secret: int, scheme: dict[str, Any]) -> "ExamQuestion":
        cases = cases_of(twist.exercise, secret)
        example = cases[0].expected
        has_parts = isinstance(example, tuple) and plain.as_numbers(example) is None
        shapes = [list(np.shape(part)) for part in (example if has_parts else [example])]
        wanted = (
            "On the question's example it must return something of the same shape as the result shown there."
        )
        return cls(
            twist.name,
            twist.wording,
            twist.stub.rstrip(),
            twist.solution.rstrip(),
            f"One way to write it:\n\n```python\n{twist.solution.rstrip()}\n```",
            [[mistake.name, mistake.wrong, mistake.advice] for mistake in twist.mistakes],
            asdict(Form(twist.name, shapes, wanted, cases[0].encoded)),
            cases=[[case.encoded, case.encoded_expected] for case in cases],
            forbidden=list(twist.forbidden),
            scheme=scheme,
        )

    @property
    def answer(self) -> str:
        """This is a question's answer as it would be typed."""
        return self.solution.partition(" = ")[2]

    @cached_property
    def task(self) -> Exercise | Question:
        if not self.cases:
            return Question(self.name, **self.key, mistakes=[Mistake(*one) for one in self.mistakes])
        results = {json.dumps(arguments): result for arguments, result in self.cases}
        solution = function_from(self.solution, self.name)

        def stored_result(*arguments: Any) -> Any:
            given = json.dumps([plain.encode(argument) for argument in arguments])
            return plain.decode(results[given]) if given in results else solution(*arguments)

        stored_result.__signature__ = inspect.signature(solution)  # type: ignore[attr-defined]
        return Exercise(
            self.name,
            stored_result,
            examples=[tuple(plain.decode(arguments)) for arguments, _ in self.cases],
            mistakes=[
                Mistake(name, function_from(wrong, self.name), advice)
                for name, wrong, advice in self.mistakes
            ],
            forbidden=self.forbidden,
            # The question's example is rounded to four places, so an answer may be.
            slack=(lambda *_: 0.0000501) if self.scheme else None,
        )


@dataclass(frozen=True)
class ExamVersion:
    number: int
    code: str  # printed on it, and hard to guess
    items: list[ExamQuestion]

    def as_json(self) -> str:
        return json.dumps(msgspec.to_builtins(self))

    @classmethod
    def load(cls, path: Path) -> "ExamVersion":
        if not (version := load_json(path, cls, "restore it")):
            raise UserError(f"The key {path} is missing, so please restore it.")
        return version


def key_path(folder: Path, number: int) -> Path:
    return folder / "keys" / f"{number:03}.json"


def title_line(version: ExamVersion) -> str:
    return f"\n\nVersion {version.number} · code {version.code}"


def working_cell(item: ExamQuestion) -> str:
    return f"**Working**\n\n{item.working}"


def _as_markdown(svg: str) -> str:
    """Jupyter shows no SVG attachment. As an image it cannot take the page's colours, so it gets white paper."""
    on_white = svg.replace(">", '><rect width="100%" height="100%" fill="white"/>', 1)
    return (
        svg
        and f"![The question's picture](data:image/svg+xml;base64,{base64.b64encode(on_white.encode()).decode()})"
    )
