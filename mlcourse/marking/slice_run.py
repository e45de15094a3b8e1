"""A second chance for an answer that did not pass in order: running only the statements that it needs."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mlcourse.checking import Question, Report
from mlcourse.checking.judging import Stopped
from mlcourse.checking.parsing import parse
from mlcourse.marking.notebook.cells import Cell
from mlcourse.marking.notebook.program import Program
from mlcourse.marking.notebook.repair import Repaired
from mlcourse.marking.notebook.statements import Statement, statements_of
from mlcourse.marking.notebook.template import Check, Unloaded, check_call, checks_in, names_in
from mlcourse.marking.remote_judge import Verdict, examine, suits
from mlcourse.marking.runner.process import StudentProcess

MAX_VERSIONS = 8  # of one answer, however many times the notebook defines it
MAX_STOPPED_STATEMENTS = 8


@dataclass(frozen=True)
class Slice:
    """An answer as it stands at one point in the notebook."""

    expression: str
    names: frozenset[str]
    steps: tuple[int, ...]
    position: int
    note: str = ""


class SliceRun:
    def __init__(self, repaired: Repaired, process: StudentProcess, secret: int | None) -> None:
        self.repaired, self.process, self.secret = repaired, process, secret
        self.program = Program(repaired.cells, repaired.template.provided)
        self.notes: list[str] = []
        self.errors: dict[int, str] = {}
        self._stopped: set[int] = set()  # statements that broke a limit, and are not run again

    def best(self, cell: Cell, *, leads: bool) -> tuple[Slice, Verdict] | None:
        """Return the attempt that does best for the student, if there is one."""
        check = self.repaired.template.checks[cell]
        at_the_check = self._at_the_check(cell, check)
        found = ((version, self._judge(check, version, leads)) for version in at_the_check)
        attempts = [(version, verdict) for version, verdict in found if verdict and verdict.attempted]
        for version in () if attempts else self._elsewhere(cell, check, at_the_check):
            if (verdict := self._judge(check, version, leads)) and verdict.attempted:
                attempts = [(version, verdict)]
                break
        if not attempts:
            return None
        version, verdict = max(reversed(attempts), key=lambda pair: pair[1].passed)
        if not verdict.passed and (tidied := self.without_reused_names(version)):
            again = self._judge(check, tidied, False)
            version, verdict = (tidied, again) if again and again.passed else (version, verdict)
        return version, verdict

    def version(self, check: Check, position: int, note: str = "", typed: ast.expr | None = None) -> Slice:
        expression, names = (
            (ast.unparse(typed), names_in(typed)) if typed else (check.expression, check.names)
        )
        wanted = names
        if isinstance(check.exercise, Unloaded):
            wanted |= names_in(parse(check.exercise.expression, "eval"))
        return Slice(expression, names, tuple(self.program.needed(wanted, position)), position, note)

    def as_checked(self, cell: Cell, place: Cell, as_typed: Cell | None) -> Slice:
        """Return what a check here seems to be about. It says which code to show, and decides no mark."""
        check = self.repaired.template.checks[cell]
        statements = statements_of(as_typed.source if as_typed else "")
        typed = [answer for one in statements for answer in _answers_checked(cell, one)][-1:]
        position = self.program.position(place) + len(statements_of(place.source))
        if typed and ast.unparse(typed[0]) != check.expression:
            return self._in_its_place(check, position, typed[0])
        return self.version(check, position)

    def _in_its_place(self, check: Check, position: int, typed: ast.expr) -> Slice:
        note = f"marked {ast.unparse(typed)[:60]}, which the student checked in its place"
        return self.version(check, position, note, typed)

    def _checked_at(self, cell: Cell) -> list[tuple[int, ast.expr]]:
        """Return each step that runs this check, and what it checks."""
        steps = enumerate(self.program.steps[self.program.start :], self.program.start)
        found = [
            (index, answer) for index, step in steps for answer in _answers_checked(cell, step.statement)
        ]
        return found[-MAX_VERSIONS:]

    def _at_the_check(self, cell: Cell, check: Check) -> list[Slice]:
        places = self._checked_at(cell)
        if isinstance(check.exercise, Question):  # Several goes at a question would be several guesses.
            return [self.version(check, position, typed=typed) for position, typed in places[-1:]]
        return list(
            {(version := self.version(check, position)).steps: version for position, _ in places}.values()
        )

    def _elsewhere(self, cell: Cell, check: Check, tried: list[Slice]) -> Iterator[Slice]:
        """Yield the notebook's definitions from last to first, then whatever the student checked in its place."""
        for index in self.definitions(check)[::-1][:MAX_VERSIONS]:
            version = self.version(check, index + 1, "marked the last definition in the notebook")
            if all(version.steps != other.steps for other in tried):
                yield version
        for position, typed in self._checked_at(cell):
            if ast.unparse(typed) != check.expression:
                yield self._in_its_place(check, position, typed)

    def definitions(self, answer: Check | Slice) -> list[int]:
        return sorted({index for name in answer.names for index in self.program.definitions(name)})

    def without_reused_names(self, version: Slice) -> Slice | None:
        if not (reuses := self.program.reuses().intersection(version.steps) - set(self.definitions(version))):
            return None
        steps = tuple(self.program.needed(version.names, version.position, skip=frozenset(reuses)))
        note = "ignored a variable that took the name of something that the answer uses"
        return Slice(version.expression, version.names, steps, version.position, note)

    def _judge(self, check: Check, version: Slice, leads: bool) -> Verdict | None:
        """Return None where there is nothing of the right kind under that name."""
        try:
            if (not version.steps and version.names) or not suits(check.exercise, self._load(version)):
                return None
        except Stopped:
            return None
        return examine(check.exercise, self.process, lambda: self._load(version), self.secret, leads=leads)

    def _load(self, version: Slice) -> Any:
        """Run what the answer depends on in a new namespace, and say what kind of thing the answer is."""
        seconds = self.process.limits.seconds
        self.process.ask({"do": "reset", "with_ipython": False}, seconds)
        for index in version.steps:
            step = self.program.steps[index]
            statement, is_value = step.statement, step.statement.kind == "value"
            if statement.kind == "broken" or index in self._stopped:
                continue
            if is_value and len(self._stopped) >= MAX_STOPPED_STATEMENTS:
                continue
            # A module of the student's own may run its demonstrations as it loads.
            allowed = 6 * seconds if statement.kind == "import" else seconds
            try:
                self.errors[index] = self.process.error_from(
                    statement.source, allowed, file=self._file(step.cell), line=statement.line
                )
            except Stopped as stopped:
                self._stopped.add(index)
                self.errors[index] = stopped.sentence
                self.notes.append(
                    f"skipped line {statement.line} of {self._file(step.cell)[1:-1]}: {stopped.sentence}"
                )
                return self._load(version)
        return self.process.execute(version.expression, "answer", seconds)

    def _file(self, cell: Cell) -> str:
        return f"<cell {self.repaired.cells.index(cell) + 1}>" if cell in self.repaired.cells else "<the lab>"

    def why_it_could_not_run(self, check: Check) -> tuple[Report, Cell] | None:
        for index in self.definitions(check)[::-1]:
            step = self.program.steps[index]
            if error := step.statement.error or self.errors.get(index):
                sentences = (f"Python could not run the code that defines `{check.expression}`.", error)
                return Report(check.exercise.name, "failed", sentences), step.cell
        return None


def _answers_checked(cell: Cell, statement: Statement) -> list[ast.expr]:
    """Return what the statement gives to the same check as the instructor's cell."""
    ours = check_call(cell.source)
    return [
        answer
        for exercise, answer in checks_in(statement)
        if ours and ast.dump(exercise) == ast.dump(ours[0])
    ]
