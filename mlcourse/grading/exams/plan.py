"""What every version of an exam has in common: its kinds of question, their marks, and any written questions."""

import re
import runpy
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from mlcourse.bank import KINDS, TWISTS, choose, find_labs
from mlcourse.checking import Kind
from mlcourse.checking.dice import Seed, generator_for
from mlcourse.content.twist import Twist
from mlcourse.errors import InputError, UserError

CODING_SHARE = 0.3  # of the time
MINUTES_A_WRITTEN_MARK = 2
MAX_WRITTEN_BYTES = 1_000_000

_HEADING = re.compile(
    r"(?im)^[ \t]*#+[ \t]*(.*?)[ \t]*[(\[]\s*(\d+(?:[.,]\d+)?)\s*(?:marks?|points?)\s*[)\]][ \t]*$"
)
_ANSWER = re.compile(r"(?im)^[ \t#*_]*(?:(?:model )?answer|marking (?:guide|scheme))[ \t*_]*(?:[.:]|$)")


class WrittenQuestion(NamedTuple):
    name: str
    title: str
    marks: float
    wording: str
    model_answer: str


@dataclass(frozen=True)
class ExamPlan:
    name: str
    minutes: int
    drawn: list[Kind | Twist]
    written: list[WrittenQuestion]

    @property
    def marks(self) -> float:
        return sum(one.marks for one in self.drawn) + sum(one.marks for one in self.written)

    @property
    def minutes_needed(self) -> float:
        return sum(one.minutes for one in self.drawn) + _minutes_for(self.written)


def plan_for(
    name: str, labs: str | None, minutes: int, kinds: str | None, written: Path | None, seed: Seed
) -> ExamPlan:
    questions = read_written(written) if written else []
    try:
        stems = find_labs(labs) if labs or kinds else []
        if kinds:
            drawn = list(
                dict.fromkeys(
                    one for typed in kinds.split(",") if typed.strip() for one in _named(typed.strip())
                )
            )
        elif stems:
            drawn = _to_fill(minutes - _minutes_for(questions), stems, seed)
        else:
            raise UserError(
                "Say what the exam covers, as in --labs 1-5, or choose its questions with --kinds."
            )
    except InputError as refusal:
        raise UserError(str(refusal)) from None
    if not drawn:
        raise UserError(
            f"No drawn question fits in {minutes} minutes, so please allow longer with --minutes."
        )
    names = [*(one.name for one in drawn), *(one.name for one in questions), "check", "np", "set_lab"]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UserError(f"The name {twice[0]} is already in use in this exam, so please rename that kind.")
    return ExamPlan(name, minutes, drawn, questions)


def _named(typed: str) -> list[Kind | Twist]:
    if not typed.lower().endswith(".py"):
        bank: dict[str, Any] = {**KINDS, **TWISTS}
        return choose(bank, None, typed.lower())
    try:
        found: list[Kind | Twist] = [one for one in runpy.run_path(typed).values() if isinstance(one, Kind)]
    except Exception as error:
        raise UserError(f"{typed} cannot be loaded: {type(error).__name__}: {error}") from error
    if not found:
        raise UserError(f"{typed} defines no Kind.")
    return found


def _to_fill(minutes: float, labs: Sequence[str], seed: Seed) -> list[Kind | Twist]:
    """Take from each lab in turn, for as long as there is time."""
    rng = generator_for("plan", seed)

    def in_turn(offered: list) -> list:
        shuffled = [offered[index] for index in rng.permutation(len(offered))]
        by_lab = [
            [one for one in shuffled if one.lab == lab] for lab in dict.fromkeys(one.lab for one in shuffled)
        ]
        return [one for one in chain(*zip_longest(*by_lab)) if one]

    twists = in_turn(choose(TWISTS, labs))
    chosen: list[Kind | Twist] = twists[: round(max(minutes, 0) * CODING_SHARE / twists[0].minutes)]
    for kind in in_turn(choose(KINDS, labs)):
        if sum(one.minutes for one in chosen) + kind.minutes <= minutes:
            chosen.append(kind)
    order = [*KINDS.values(), *TWISTS.values()]
    return sorted(chosen, key=order.index)


def _minutes_for(written: Sequence[WrittenQuestion]) -> float:
    return MINUTES_A_WRITTEN_MARK * sum(one.marks for one in written)


def read_written(path: Path) -> list[WrittenQuestion]:
    if path.stat().st_size > MAX_WRITTEN_BYTES:
        raise UserError(f"{path} is over 1 MB, which is too long for written questions.")
    try:
        _, *parts = _HEADING.split(path.read_text(encoding="utf-8-sig"))
    except UnicodeError:
        raise UserError(f"{path} is not UTF-8 text, so please save it as that.") from None
    if not parts:
        raise UserError(f"{path} has no questions. Start each with a heading like: # Why it stops (3 marks)")
    questions = []
    for number, (title, marks, text) in enumerate(zip(*[iter(parts)] * 3, strict=True), 1):
        # Without this line, or with another heading below it, a model answer could end up on the paper.
        if not (answer := _ANSWER.search(text)):
            raise UserError(
                f"In {path}, {title!r} needs a line that says Model answer, with its answer below."
            )
        if len(re.findall(r"(?im)^[ \t#*_]*model answer", text)) > 1:
            raise UserError(
                f"In {path}, {title!r} has two model answers. Does the next heading lack its marks?"
            )
        wording, model = text[: answer.start()].strip(), text[answer.start() :].strip()
        questions.append(
            WrittenQuestion(f"written_{number}", title, float(marks.replace(",", ".")), wording, model)
        )
    return questions
