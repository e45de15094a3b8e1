"""Marking one check: finding the definition that counts, and judging it from outside the student's process."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from mlcourse.checking import Exercise, Report
from mlcourse.checking.judging import Stopped, judge
from mlcourse.grading.notebook.cells import Cell
from mlcourse.grading.notebook.program import Program
from mlcourse.grading.notebook.repair import Repaired
from mlcourse.grading.notebook.template import Check, names_in
from mlcourse.grading.runner.process import StudentProcess

MAX_VERSIONS = 8  # of one answer, however many times the notebook defines it
MAX_STOPPED_STATEMENTS = 8

_MISSING_MODULE = re.compile(r"No module named '([\w.]+)'")


@dataclass(frozen=True)
class Version:
    """An answer as it stands at one point in the notebook."""

    expression: str
    names: frozenset[str]
    steps: tuple[int, ...]
    position: int
    note: str = ""


class CheckMarker:
    def __init__(self, repaired: Repaired, process: StudentProcess, secret: int | None) -> None:
        self.repaired, self.process, self.secret = repaired, process, secret
        self.program = Program(repaired.cells, repaired.template.provided)
        self.notes: list[str] = []
        self.attention: list[str] = []
        self._stopped: dict[int, str] = {}  # statements that broke a limit, and are not run again
        self._errors: dict[int, str] = {}
        self._loaded: Version | None = None

    def mark(self, cell: Cell) -> tuple[Report, str]:
        """The report, and the code that it is about."""
        check = self.repaired.template.checks[cell]
        found = [(version, self._judge(check, version)) for version in self._at_the_check(cell, check)]
        attempts = [(version, report) for version, report in found if _is_an_attempt(report)]
        if not attempts:
            for version in self._elsewhere(cell, check, {version.steps for version, _ in found}):
                if _is_an_attempt(report := self._judge(check, version)):
                    attempts = [(version, report)]
                    break
        if not attempts:
            return self._without_an_answer(cell, check, [report for _, report in found if report])
        version, report = max(reversed(attempts), key=lambda pair: _passed(pair[1]))
        if not _passed(report) and (tidied := self._without_reused_names(version)):
            again = self._judge(check, tidied)
            version, report = (tidied, again) if _passed(again) else (version, report)
        assert report
        self._take_note(cell.grade_id, version, report)
        return report, self._code(version)

    def _version(self, check: Check, position: int, note: str = "", typed: ast.expr | None = None) -> Version:
        expression, names = (
            (ast.unparse(typed), names_in(typed)) if typed else (check.expression, check.names)
        )
        return Version(expression, names, tuple(self.program.needed(names, position)), position, note)

    def _at_the_check(self, cell: Cell, check: Check) -> list[Version]:
        places = {self.repaired.stands_for[cell], *(place for place, _ in self.repaired.checked_at[cell])}
        positions = sorted(self.program.position(place) for place in places if place in self.repaired.cells)
        versions = {(version := self._version(check, position)).steps: version for position in positions}
        # Several goes at a function are all tried. Several at a question would be several guesses.
        return list(versions.values())[-(MAX_VERSIONS if isinstance(check.exercise, Exercise) else 1) :]

    def _elsewhere(self, cell: Cell, check: Check, tried: set[tuple[int, ...]]) -> Iterator[Version]:
        """The notebook's definitions from last to first, then whatever name the student checked in its place."""
        indices = sorted({index for name in check.names for index in self.program.definitions(name)})
        for index in indices[::-1][:MAX_VERSIONS]:
            version = self._version(check, index + 1, "marked the last definition in the notebook")
            if version.steps not in tried:
                yield version
        for place, typed in self.repaired.checked_at[cell][-MAX_VERSIONS:]:
            if typed and ast.unparse(typed) != check.expression and place in self.repaired.cells:
                note = f"marked {ast.unparse(typed)[:60]}, which the student checked in its place"
                yield self._version(check, self.program.position(place), note, typed)

    def _without_reused_names(self, version: Version) -> Version | None:
        own = {index for name in version.names for index in self.program.definitions(name)}
        if not (reuses := self.program.reuses().intersection(version.steps) - own):
            return None
        steps = tuple(self.program.needed(version.names, version.position, skip=frozenset(reuses)))
        note = "ignored a variable that took the name of something that the answer uses"
        return Version(version.expression, version.names, steps, version.position, note)

    def _judge(self, check: Check, version: Version) -> Report | None:
        """None where there is nothing of the right kind under that name."""
        wanted = ("function",) if isinstance(check.exercise, Exercise) else ("function", "value")
        try:
            if not version.steps and version.names or self._load(version) not in wanted:
                return None
        except Stopped:
            return None

        def caller(request: dict[str, Any], stand_ins: Mapping[str, Callable[..., Any]]) -> Any:
            if not self.process.running or self._loaded != version:
                self._load(version)
            order = {
                "do": "perform",
                "request": request,
                "stand_ins": {n: _place(f) for n, f in stand_ins.items()},
            }
            try:
                return self.process.ask(order, self.process.limits.seconds, stand_ins)
            except Stopped as stopped:
                self._last_stop = stopped.args[-1]
                raise

        self._last_stop = ""
        report = judge(check.exercise, caller, secret=self.secret)
        if not _passed(report):
            if self._last_stop in report.findings:  # A helper that was stopped is not why this failed.
                self.attention.append(f"{check.exercise.name} was stopped: {self._last_stop}")
            self.process.close_if_bloated()
        return report

    def _load(self, version: Version) -> Any:
        """Run what the answer depends on in a new namespace, and say what kind of thing the answer is."""
        seconds = self.process.limits.seconds
        self._loaded = None
        self.process.ask({"do": "forget"}, seconds)
        for index in version.steps:
            step = self.program.steps[index]
            statement, is_value = step.statement, step.statement.kind == "value"
            if statement.kind == "broken" or index in self._stopped:
                continue
            if is_value and len(self._stopped) >= MAX_STOPPED_STATEMENTS:
                continue
            order = {
                "do": "run",
                "source": statement.source,
                "file": self._file(step.cell),
                "line": statement.line,
            }
            try:
                # A module of the student's own may run its demonstrations as it loads.
                self._errors[index] = str(
                    self.process.ask(order, seconds * (6 if statement.kind == "import" else 1))
                )
            except Stopped as stopped:
                self._stopped[index] = self._errors[index] = stopped.args[-1]
                self.notes.append(
                    f"skipped line {statement.line} of {self._file(step.cell)[1:-1]}: {stopped.args[-1]}"
                )
                return self._load(version)
        self._loaded = version
        return self.process.ask({"do": "select", "expression": version.expression}, seconds)

    def _file(self, cell: Cell) -> str:
        return f"<cell {self.repaired.cells.index(cell) + 1}>" if cell in self.repaired.cells else "<the lab>"

    def _without_an_answer(self, cell: Cell, check: Check, blank: list[Report]) -> tuple[Report, str]:
        name = check.exercise.name
        for index in sorted(
            (index for name in check.names for index in self.program.definitions(name)), reverse=True
        ):
            step = self.program.steps[index]
            if error := step.statement.error or self._errors.get(index):
                self.notes.append(f"{cell.grade_id} could not be run: {error}")
                sentences = (f"Python could not run the code that defines `{check.expression}`.", error)
                return Report(name, "failed", sentences), step.cell.source
        answers = [one for one in self.repaired.template.cells if one.is_answer and one.names & check.names]
        source = "\n\n".join(self.repaired.stands_for[answer].source for answer in answers)
        if blank:
            return blank[-1], source
        self.notes.append(f"found no definition of {check.expression}")
        sentence = f"The notebook does not define `{check.expression}`. Has it been deleted or renamed?"
        return Report(name, "not_attempted", (sentence,)), source

    def _take_note(self, name: str, version: Version, report: Report) -> None:
        if version.note:
            self.notes.append(f"{name}: {version.note}")
        if report.carried:
            self.notes.append(f"{name}: judged with the reference {' and '.join(report.carried)}")
        if not _passed(report):
            errors = [report.message, *(self._errors.get(index, "") for index in version.steps)]
            for module in _MISSING_MODULE.findall("\n".join(errors))[:1]:
                self.attention.append(
                    f"{name} imports {module}, which is not installed here and was not handed in"
                )
        if report.borrowed:
            self.attention.append(f"{name} calls the reference or a library's version")

    def _code(self, version: Version) -> str:
        """The cell that defines the answer, after any helpers of the student's own."""
        steps = [self.program.steps[index] for index in version.steps if index >= self.program.start]
        others = {name for check in self.repaired.template.checks.values() for name in check.names}
        helpers = [
            step.cell
            for step in steps
            if step.statement.kind != "import" and not step.statement.binds & others
        ]
        own = [step.cell for step in steps if step.statement.binds & version.names][-1:]
        return "\n\n".join(cell.source for cell in dict.fromkeys([*helpers, *own]))


def _is_an_attempt(report: Report | None) -> bool:
    return report is not None and report.status != "not_attempted"


def _passed(report: Report | None) -> bool:
    return report is not None and report.status == "passed"


def _place(reference: Callable[..., Any]) -> list[str] | None:
    """Where the student's process can import a built-in reference. Any other is called from out here."""
    module = getattr(reference, "__module__", "") or ""
    return [module, reference.__name__] if module.startswith("mlcourse.algorithms.") else None
