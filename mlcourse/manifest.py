"""How a released lab differs from the installed one. A line in its first cell carries this to the checks."""

import base64
import json
import re
import zlib
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from string import ascii_uppercase
from typing import Any, Literal, NamedTuple

from mlcourse.checking import Exercise, Question, plain
from mlcourse.content import find
from mlcourse.errors import InputError
from mlcourse.exam_form import Form

MAX_BYTES = 200_000
_OPENING = "\n\nfrom mlcourse import set_lab  # tells the checks what your instructor has set\n"
LINES = re.compile(rf'(?:{re.escape(_OPENING)})?\bset_lab\("([\w=-]+)"\)')


class Part(NamedTuple):
    """A graded cell. What is `private` is judged only when the work is handed in."""

    name: str
    kind: Literal["check", "test", "private", "written"]
    marks: float
    exercise: str = ""  # the name on a check's card


@dataclass(frozen=True)
class Adaptation:
    lab: str = ""
    parts: list[Part] = field(default_factory=list)
    keys: dict[str, Any] = field(
        default_factory=dict
    )  # encoded, for the questions whose answers have changed
    forms: dict[str, Any] = field(default_factory=dict)  # an exam has these, and no keys
    version: str = ""  # the code of an exam's version

    def task(self, name: str) -> Exercise | Question | Form:
        """The exercise or question of this name, as this lab sets it."""
        if isinstance(name, str) and name in self.forms:
            return Form(**self.forms[name])
        task = find(name)
        if isinstance(task, Question) and name in self.keys:
            return _with_encoded_key(task, json.dumps(self.keys[name]))
        return task

    @property
    def checks(self) -> list[str]:
        return [part.exercise for part in self.parts if part.kind == "check"]

    @property
    def lines(self) -> str:
        """Packed, so that a glance at the notebook does not give the answers away."""
        packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(asdict(self)).encode()))
        return f'{_OPENING}set_lab("{packed.decode()}")'

    @classmethod
    def unpack(cls, packed: str) -> "Adaptation":
        try:
            fields = json.loads(zlib.decompressobj().decompress(base64.urlsafe_b64decode(packed), MAX_BYTES))
            parts = [
                Part(str(name), kind, float(marks), str(card)) for name, kind, marks, card in fields["parts"]
            ]
            adaptation = cls(
                str(fields["lab"]), parts, dict(fields["keys"]), dict(fields["forms"]), str(fields["version"])
            )
            for name in (*adaptation.keys, *adaptation.forms):
                adaptation.task(name)
        except (ValueError, TypeError, KeyError, RecursionError, zlib.error):
            raise InputError(
                "The set_lab line has been changed. Copy it again from a fresh notebook."
            ) from None
        return adaptation


def with_key(question: Question, key: Any) -> Question:
    """The question with this answer. Its mistakes, hints and explanation hold only for the answer it had."""
    if question._matches(key, question.answer):
        return question
    as_given = Question(question.name, 0, decimals=question.decimals, any_order=question.any_order)
    if as_given._read(key) is not None:
        return replace(as_given, answer=key)
    last = max(Question(question.name, key, options=ascii_uppercase)._read(key) + (question.options or "D"))
    return Question(question.name, key, options=ascii_uppercase[: ascii_uppercase.index(last) + 1])


@lru_cache(maxsize=256)
def _with_encoded_key(question: Question, key: str) -> Question:
    return with_key(question, plain.decode(json.loads(key)))
