"""How a released lab differs from the installed one. A line in its first cell carries this to the checks."""

import base64
import json
import re
import zlib
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from string import ascii_uppercase
from typing import Any, Literal, NamedTuple

from mlcourse.catalogue import importing_from, tasks_in, vary
from mlcourse.checking import Exercise, Question, plain
from mlcourse.checking.exercise import as_in_the_notebook
from mlcourse.content import BY_NAME, find
from mlcourse.errors import InputError, UnknownName
from mlcourse.exam_form import Form

MAX_BYTES = 200_000
SOLUTION = "_solution"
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
    """What a lab asks, and its answers. Only one that has been given its `folder` runs any code."""

    lab: str = ""
    parts: list[Part] = field(default_factory=list)
    keys: dict[str, Any] = field(default_factory=dict)  # encoded, for the questions answered in the notebook
    forms: dict[str, Any] = field(default_factory=dict)  # an exam has these, and no keys
    version: str = ""  # the code of an exam's version
    solutions: dict[str, str] = field(default_factory=dict)  # for exercises answered in the notebook
    places: dict[str, int] = field(default_factory=dict)  # of decimals, as a question's wording asks
    files: list[str] = field(default_factory=list)  # beside the notebook, defining what it asks
    folder: Path | None = None

    @property
    def own_tasks(self) -> dict[str, Exercise | Question]:
        return tasks_in(self.folder / name for name in self.files) if self.folder else {}

    def task_as_written(self, name: str) -> Exercise | Question:
        """Return the exercise or question of this name, without what the notebook's solution adds to it."""
        return find(name, BY_NAME | self.own_tasks)

    def task(self, name: str) -> Exercise | Question | Form:
        """Return the exercise or question of this name, as this lab sets it."""
        if isinstance(name, str) and name in self.forms:
            return Form(**self.forms[name])
        if (task := self.task_as_written(name)) not in self._tasks:
            self._tasks[task] = self._keyed(task) if isinstance(task, Question) else self._solved(task)
        return self._tasks[task]

    @cached_property
    def _tasks(self) -> dict[Exercise | Question, Exercise | Question]:
        return {}

    def _keyed(self, question: Question) -> Question:
        if question.name in self.keys:
            question = with_key(question, plain.decode(self.keys[question.name]))
        if question.name in self.places:
            rounded = replace(question, decimals=self.places[question.name], mistakes=())
            apart = [one for one in question.mistakes if not rounded._matches(one.wrong, rounded.answer)]
            return replace(rounded, mistakes=apart)
        return question

    def _solved(self, exercise: Exercise) -> Exercise:
        """Give it its reference, and let one of the lab's own build on those above it in the file."""
        name, own = exercise.name, self.own_tasks
        if name in self.solutions:
            if not self.folder:
                raise UnknownName(f"{name} is the instructor's own.")
            exercise = exercise if name in own else vary(exercise)
            exercise = replace(exercise, reference=value_of(self.solutions[name], self.folder))
        elif name not in own:
            return exercise
        above = [] if name in BY_NAME else list(takewhile(lambda one: one.name != name, own.values()))
        helpers = [
            self.task(one.name) if one.name in BY_NAME | own else one for one in exercise.builds_on or above
        ]
        solved = [one for one in helpers if isinstance(one, Exercise) and has_its_answer(one)]
        return replace(exercise, builds_on=solved)

    @property
    def checks(self) -> list[str]:
        return [part.exercise for part in self.parts if part.kind == "check"]

    @property
    def packed(self) -> str:
        """It is packed so that a glance at the notebook does not give the answers away."""
        return base64.urlsafe_b64encode(zlib.compress(json.dumps(asdict(self)).encode())).decode()

    @property
    def lines(self) -> str:
        return f'{_OPENING}set_lab("{self.packed}")'

    @classmethod
    def unpack(cls, packed: str) -> "Adaptation":
        try:
            fields = json.loads(zlib.decompressobj().decompress(base64.urlsafe_b64decode(packed), MAX_BYTES))
            adaptation = cls(
                str(fields["lab"]),
                [
                    Part(str(name), kind, float(marks), str(card))
                    for name, kind, marks, card in fields["parts"]
                ],
                dict(fields["keys"]),
                dict(fields["forms"]),
                str(fields["version"]),
                dict(fields.get("solutions", {})),
                {name: int(places) % 10 for name, places in dict(fields.get("places", {})).items()},
                [Path(name).name for name in fields.get("files", ())],
            )
            for name in (
                *adaptation.keys.keys() & BY_NAME,
                *adaptation.places.keys() & BY_NAME,
                *adaptation.forms,
            ):
                adaptation.task(name)
        except (ValueError, TypeError, KeyError, RecursionError, zlib.error):
            raise InputError(
                "The set_lab line has been changed. Copy it again from a fresh notebook."
            ) from None
        return adaptation


def here(packed: str) -> Adaptation:
    """Return the lab that is packed so, and whose files are in the current folder."""
    return replace(Adaptation.unpack(packed), folder=Path.cwd())


def value_of(program: str, folder: Path | None) -> Any:
    """Run some of the instructor's notebook in its folder, and return what it gives to the name SOLUTION."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    with importing_from(folder or Path.cwd()):
        exec(program, namespace)
    return namespace[SOLUTION]


def has_its_answer(task: Exercise | Question) -> bool:
    """Return whether it has an answer, or is still waiting for the notebook's."""
    return task.answer is not None if isinstance(task, Question) else task.reference is not as_in_the_notebook


def with_key(question: Question, key: Any) -> Question:
    """Return the question with this answer. Its mistakes, hints and explanation go with any other that it had."""
    if question.answer is None:
        return replace(question, answer=key)
    if question._matches(key, question.answer):
        return question
    as_given = Question(question.name, 0, decimals=question.decimals, any_order=question.any_order)
    if as_given._read(key) is not None:
        return replace(as_given, answer=key)
    last = max(Question(question.name, key, options=ascii_uppercase)._read(key) + (question.options or "D"))
    return Question(question.name, key, options=ascii_uppercase[: ascii_uppercase.index(last) + 1])
