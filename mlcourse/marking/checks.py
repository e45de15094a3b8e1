"""Marking a notebook's checks. It is run in order; before a mark is withheld, it may get two more chances."""

import ast
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from mlcourse.checking import Question, Report
from mlcourse.checking.judging import Stopped
from mlcourse.checking.parsing import parse
from mlcourse.content import BY_NAME
from mlcourse.marking.full_run import FullRun, Sighting
from mlcourse.marking.notebook.cells import Cell
from mlcourse.marking.notebook.program import Program, Statement, statements_of
from mlcourse.marking.notebook.repair import Repaired
from mlcourse.marking.notebook.template import Check, Unloaded, check_call, checks_in, is_private, names_in
from mlcourse.marking.remote_judge import Verdict, examine, suits
from mlcourse.marking.runner.process import StudentProcess
from mlcourse.saved_notebook import cards_in

_MISSING_MODULE = re.compile(r"No module named '([\w.]+)'")
_NOT_HERE = re.compile(r"No module named|No such file|FileNotFoundError|PermissionError|URLError")
MAX_VERSIONS = 8  # of one answer, however many times the notebook defines it
MAX_STOPPED_STATEMENTS = 8


@dataclass(frozen=True)
class Judged:
    verdict: Verdict
    code: str  # that the report is about
    doubt: str = ""  # why a person must give the mark


@dataclass(frozen=True)
class Slice:
    """An answer as it stands at one point in the notebook."""

    expression: str
    names: frozenset[str]
    steps: tuple[int, ...]
    position: int
    note: str = ""


class CheckMarker:
    def __init__(self, repaired: Repaired, process: StudentProcess, secret: int | None) -> None:
        self.repaired, self.process, self.secret = repaired, process, secret
        self.checks = repaired.template.checks
        self.notes: list[str] = []
        self.attention: list[str] = []
        self.errors: list[str] = []  # all that the notebook's code raised
        saved = dict(card for cell in repaired.handed_in.values() for card in cards_in(cell.outputs))
        self._saved_as_passed = {name for name, status in saved.items() if status == "passed"}

    def mark(self) -> dict[Cell, Judged]:
        if not self.checks:
            return {}
        with closing(self.process) as process:
            self.run = FullRun(self.repaired, process, self.secret).run()
        with closing(self.process) as process:
            self.slices = SliceRun(self.repaired, process, self.secret)
            judged = {cell: self._mark(cell, check) for cell, check in self.checks.items()}
        if again := [cell for cell in judged if self._deserves_a_second_look(cell, judged[cell].verdict)]:
            with closing(self.process) as process:
                self.run = FullRun(self.repaired, process, self.secret, again).run()
            for cell in again:
                if (seen := self.run.counted(cell)) and seen.verdict.passed:
                    judged[cell] = self._as_seen(cell, seen)
        self.errors = [*self.run.errors.values(), *self.slices.errors.values()]
        self.notes += self.slices.notes
        self.notes += [
            f"skipped {self._named(cell)}: {why.sentence}" for cell, why in self.run.stopped.items()
        ]
        return {cell: self._with_remarks(cell, judged[cell]) for cell in judged}

    def _mark(self, cell: Cell, check: Check) -> Judged:
        seen = self.run.counted(cell)
        if seen and (seen.verdict.passed or not self._may_be_forgiven(cell, seen)):
            return self._as_seen(cell, seen)
        attempted = bool(seen and seen.verdict.attempted)
        best = self.slices.best(cell, leads=not (attempted or self.repaired.template.sealed))
        if best and (best[1].passed or not attempted):
            self.notes.append(f"{cell.grade_id}: {self._leniency(best[0])}")
            return Judged(best[1], self._code(best[0]))
        if not attempted and (broken := self.slices.why_it_could_not_run(check)):
            self.notes.append(f"{cell.grade_id} could not be run: {broken[0].findings[-1]}")
            return Judged(Verdict(broken[0], raised=True), broken[1].source)
        if seen:
            return self._as_seen(cell, seen)
        self.notes.append(f"found no definition of {check.expression}")
        sentence = f"The notebook does not define `{check.expression}`. Has it been deleted or renamed?"
        return Judged(
            Verdict(Report(check.exercise.name, "not_attempted", (sentence,))), self._answer_cells(check)
        )

    def _may_be_forgiven(self, cell: Cell, seen: Sighting) -> bool:
        """An answer that is simply wrong, in a notebook that ran smoothly, would only be wrong again."""
        run = self.run
        if run.errors or run.stopped or run.gave_up or self.repaired.notes or seen.verdict.raised:
            return True
        if not seen.verdict.attempted:
            return len(self.slices.definitions(self.checks[cell])) > 1
        return self.slices.without_reused_names(self.slices.as_checked(cell, seen.cell, None)) is not None

    def _deserves_a_second_look(self, cell: Cell, verdict: Verdict) -> bool:
        if verdict.passed or verdict.stopped:
            return False
        ran_out_of_time = any(why.kind == "time" for why in self.run.stopped.values())
        return ran_out_of_time or self.checks[cell].exercise.name in self._saved_as_passed

    def _as_seen(self, cell: Cell, seen: Sighting) -> Judged:
        check = self.checks[cell]
        if not seen.verdict.attempted:
            return Judged(seen.verdict, self._answer_cells(check))
        typed = self.repaired.handed_in.get(seen.cell) if seen.by_the_student else None
        version = self.slices.as_checked(cell, seen.cell, typed)
        if version.note:
            self.notes.append(f"{cell.grade_id}: {version.note}")
        had_no_card = is_private(cell) or self.repaired.template.sealed
        if seen.verdict.passed and not seen.by_the_student and not had_no_card:
            self.notes.append(f"{cell.grade_id}: ran the check, which the notebook did not")
        code = self._code(version, seen.defined_in) or (typed.source if typed else "")
        return Judged(seen.verdict, code, self._asked_something_else(cell, seen))

    def _asked_something_else(self, cell: Cell, seen: Sighting) -> str:
        """Their notebook may be from before the instructor changed the question."""
        check, ours, theirs = self.checks[cell], self.repaired.template.keys, self.repaired.adaptation
        name, may_be_right = check.exercise.name, seen.on_the_card == "passed"
        if theirs and name not in BY_NAME:  # The card of an instructor's own task cannot be worked out here.
            was, now = ((one.keys.get(name), one.solutions.get(name)) for one in (theirs, ours))
            may_be_right |= was != now or name in self._saved_as_passed
        can_change = isinstance(check.exercise, Question) or name in ours.solutions or name not in BY_NAME
        if seen.verdict.passed or is_private(cell) or not (may_be_right and can_change):
            return ""
        wording = self.repaired.template.wording(check)
        if self.repaired.template.sealed or any(
            wording in one.gist for one in self.repaired.cells if one.kind == "markdown"
        ):
            return ""
        return "their notebook asks another version of the question, which they may have answered rightly"

    def _leniency(self, version: Slice) -> str:
        program = self.slices.program
        steps = [program.steps[index] for index in version.steps]
        if version.note:
            return version.note
        if below := [program.steps[index] for index in version.steps if index >= version.position]:
            return f"used {self._named(below[0].cell)}, although it comes after the check"
        if version.steps and version.steps[0] < program.start:
            return "used lines of the lab that the notebook had lost"
        checked_in = [step.cell for step in program.steps[version.position :][:1]]
        for cell in [*(step.cell for step in steps), *checked_in]:
            if cell in self.run.errors or cell in self.run.stopped:
                why = self.run.errors.get(cell) or self.run.stopped[cell].sentence
                return f"went on past a line that fails in {self._named(cell)} ({why[:100]})"
        return "ran only the lines that the answer needs, since it does not pass when the notebook is run in order"

    def _with_remarks(self, cell: Cell, judged: Judged) -> Judged:
        name, verdict, report = cell.grade_id, judged.verdict, judged.verdict.report
        if report.carried:
            self.notes.append(f"{name}: judged with the reference {' and '.join(report.carried)}")
        if verdict.passed:
            return judged
        if report.borrowed:
            self.attention.append(f"{name} calls the reference or a library's version")
        if verdict.stopped:
            self.attention.append(f"{name} was stopped: {verdict.stopped}")
        errors = "\n".join([report.message, *(self.errors if verdict.raised else ())])
        for module in _MISSING_MODULE.findall(errors)[:1]:
            self.attention.append(
                f"{name} imports {module}, which is not installed here and was not handed in"
            )
        cut_short = bool(self.run.stopped or self.run.gave_up)
        if cut_short and verdict.attempted and not verdict.stopped:
            self.attention.append(
                f"{name} did not pass, and part of the notebook broke a limit and was not run"
            )
        if report.name in self._saved_as_passed and not judged.doubt:
            if verdict.stopped or cut_short or _NOT_HERE.search(errors):
                judged = replace(judged, doubt="its saved card says passed, but it could not be run here")
            else:
                self.attention.append(f"{name} does not pass, although its saved card says that it did")
        if "PermissionError" in report.message and not judged.doubt:
            judged = replace(judged, doubt="it tried something that is not allowed during marking")
        if judged.doubt:
            self.attention.append(f"{name} needs your mark: {judged.doubt}")
        return judged

    def _named(self, cell: Cell) -> str:
        return f"cell {self.repaired.cells.index(cell) + 1}"

    def _answer_cells(self, check: Check) -> str:
        answers = [one for one in self.repaired.template.cells if one.is_answer and one.names & check.names]
        return "\n\n".join(self.repaired.stands_for[answer].source for answer in answers)

    def _code(self, version: Slice, defined_in: Cell | None = None) -> str:
        """Return the cell that defines the answer, after any helpers of the student's own."""
        program = self.slices.program
        steps = [program.steps[index] for index in version.steps if index >= program.start]
        others = {name for check in self.checks.values() for name in check.names}
        helpers = [
            step.cell
            for step in steps
            if step.statement.kind != "import" and not step.statement.binds & others
        ]
        defining = [step.cell for step in steps if step.statement.binds & version.names]
        own = [defined_in] if defined_in else defining[-1:]
        typed = self.repaired.handed_in
        return "\n\n".join(dict.fromkeys(typed.get(cell, cell).source for cell in [*helpers, *own]))


class SliceRun:
    """A second chance for an answer that did not pass in order: running only the statements that it needs."""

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
        expression = ast.unparse(typed) if typed else check.expression
        wanted = names = names_in(typed) if typed else check.names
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
        versions = [self.version(check, position) for position, _ in places]
        return list({version.steps: version for version in versions}.values())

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
