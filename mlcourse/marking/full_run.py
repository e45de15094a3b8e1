"""Running a notebook from top to bottom, going on past errors, and judging each check as it is reached.

This is what the student's kernel does, so a card that passed there passes here. Only the lab's own demonstrations
are left out, and only where nothing else uses what they make.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from mlcourse.checking import Question, Report
from mlcourse.checking.judging import Stopped
from mlcourse.errors import InputError
from mlcourse.manifest import Adaptation
from mlcourse.marking.notebook.cells import Cell
from mlcourse.marking.notebook.program import Program, statements_of
from mlcourse.marking.notebook.repair import Repaired
from mlcourse.marking.notebook.template import Unloaded, check_call, is_private
from mlcourse.marking.remote_judge import Task, Verdict, examine, suits
from mlcourse.marking.runner.process import StudentProcess

MAX_CHECKS = 500  # calls of `check` in one notebook
MAX_STOPS = 8  # cells and answers that break a limit
MAX_EXPLAINED = 4  # failures of one answer

# Code that uses these can see what any cell did.
_SEES_EVERYTHING = re.compile(r"_{1,3}|_i{1,3}|_i?\d+|_[iod]h|In|Out|globals|locals|vars")
_DRIVES_IPYTHON = re.compile(r"\b(get_ipython|import +__main__)\b|%(run +-i|store|recall|rerun|macro)\b")


@dataclass(frozen=True)
class Sighting:
    """One judgement of a graded answer."""

    verdict: Verdict
    cell: Cell  # where it was checked
    defined_in: Cell | None
    by_the_student: bool  # or by us, at a check cell that did not run its check
    on_the_card: str  # the status that the student saw


@dataclass(frozen=True)
class _Halt:
    """The process is holding an answer, and waiting to hear how it did."""

    cell: Cell
    number: int
    name: str
    ours: bool = False


class FullRun:
    def __init__(
        self, repaired: Repaired, process: StudentProcess, secret: int | None, again: Collection[Cell] = ()
    ) -> None:
        """To look `again` at some checks, nothing is left out and each cell has longer."""
        self.repaired, self.process, self.secret, self.again = repaired, process, secret, again
        self.sightings: dict[Cell, list[Sighting]] = defaultdict(list)  # by the instructor's check cell
        self.errors: dict[Cell, str] = {}
        self.stopped: dict[Cell, Stopped] = {}
        self.gave_up = False
        checks = repaired.template.checks
        self._checks = {cell: checks[cell] for cell in again or checks}
        self._by_name = {check.exercise.name: cell for cell, check in self._checks.items()}
        self._files = {cell: f"<cell {number}>" for number, cell in enumerate(repaired.cells, 1)}
        self._sources, whole = self._what_to_run()
        self._how = "ipython" if whole else "cell"
        self._told: dict[_Halt, Report] = {}
        self._stops = 0
        self._walk: Iterator[tuple[_Halt, Any]] = iter(())
        self._cell: Cell | None = None

    def run(self) -> "FullRun":
        while found := self._next_halt():
            self._told[found[0]] = self._judge(*found)
        return self

    def _what_to_run(self) -> tuple[dict[Cell, str], bool]:
        typed = {
            cell: original for cell, original in self.repaired.handed_in.items() if original.kind == "code"
        }
        demonstrations = self.repaired.template.demonstrations
        shown = {cell for cell in typed.values() if cell.source.strip() in demonstrations}
        theirs = [cell for cell in typed.values() if cell not in shown]
        reads = {
            name for cell in theirs for one in statements_of(cell.source) for name in one.reads - one.binds
        }
        whole = (
            bool(self.again)
            or any(map(_SEES_EVERYTHING.fullmatch, reads))
            or any(_DRIVES_IPYTHON.search(cell.source) for cell in theirs)
        )
        unused = set() if whole else shown - Program(list(typed.values())).cells_used(theirs, shown)
        return {
            cell: one.source for cell, one in typed.items() if one not in unused and one.source.strip()
        }, whole

    def _next_halt(self) -> tuple[_Halt, Any] | None:
        """Run as far as a check that has not been judged. A new process starts again from the top."""
        while self._stops < MAX_STOPS and len(self._told) < MAX_CHECKS:
            if not self.process.running:
                self._walk = self._from_the_top()
            try:
                return next((found for found in self._walk if found[0] not in self._told), None)
            except Stopped as stopped:
                self._stops += 1
                if self._cell:
                    self.stopped[self._cell] = stopped
        self.gave_up = True
        return None

    def _from_the_top(self) -> Iterator[tuple[_Halt, Any]]:
        limits, self._cell = self.process.limits, None
        seconds = max(limits.seconds, limits.cell_seconds) if self.again else limits.seconds
        self.process.ask({"do": "reset", "with_ipython": True}, limits.cell_seconds)
        checked_at = {self.repaired.stands_for[ours]: check for ours, check in self._checks.items()}
        for cell in self.repaired.cells:
            if cell in self.stopped:
                continue
            self._cell = cell
            names = set()
            for halt, about in self._run(cell, seconds) if cell in self._sources else ():
                names.add(halt.name)
                yield halt, about
            if (check := checked_at.get(cell)) and check.exercise.name not in names:
                about = self.process.execute(check.expression, "answer", seconds)
                yield _Halt(cell, 0, check.exercise.name, ours=True), about

    def _run(self, cell: Cell, seconds: float) -> Iterator[tuple[_Halt, Any]]:
        source = self._sources[cell]
        reply, number = self.process.execute(source, self._how, seconds, file=self._files[cell]), count()
        while isinstance(reply, dict) and "name" in reply:
            halt = _Halt(cell, next(number), str(reply["name"]))
            yield halt, reply
            told = self._told[halt]
            verdict = {"status": told.status, "mistake": told.mistake, "carried": told.carried}
            reply = self.process.ask({"do": "resume", **verdict}, seconds)
        error = reply[:300] if isinstance(reply, str) else ""
        if error and not (error.startswith(AssertionError.__name__) and check_call(source)):
            self.errors[cell] = error

    def _judge(self, halt: _Halt, about: Any) -> Report:
        """Note how a graded answer did, and return what its card would say. That gives away no unseen case."""

        def restore() -> None:
            found = self._next_halt()
            if not found or found[0] != halt:
                self.process.close()  # It may be holding another answer.
                raise Stopped("crash", "The notebook did not reach this check when it was run again.")

        def verdict_on(task: Task, secret: int | None, leads: bool) -> Verdict:
            verdict = examine(task, self.process, restore, secret, leads=leads)
            self._stops += bool(verdict.stopped)
            return verdict

        ours = self._by_name.get(halt.name)
        graded, on_the_card = ours and self._checks[ours].exercise, self._task_on_the_card(halt.name)
        if not suits(graded or on_the_card or Unloaded("", ""), about):
            return Report(halt.name, "failed")
        verdict = None
        if ours and graded and (halt.ours or about.get("card")) and not self._is_settled(ours):
            earlier = sum(one.verdict.attempted for one in self.sightings[ours])
            # An exam's feedback gives no lead, and the search for one would take most of the time.
            leads = not (self.again or self.repaired.template.sealed) and earlier < MAX_EXPLAINED
            verdict = verdict_on(graded, self.secret, leads)
        card = verdict.report if verdict and on_the_card else Report(halt.name, "passed")
        # A check alone in its cell changes nothing by failing, so its card need not be worked out.
        matters = not (halt.ours or check_call(self._sources[halt.cell]))
        is_known = verdict and (verdict.passed or verdict.stopped)
        is_another = graded and not is_known and graded is not on_the_card  # as before the lab was varied
        if on_the_card and (isinstance(on_the_card, Question) or is_another or (matters and not is_known)):
            card = verdict_on(on_the_card, None, False).report
        if ours and verdict:
            defined_in = next((cell for cell, file in self._files.items() if file == about.get("file")), None)
            self.sightings[ours].append(Sighting(verdict, halt.cell, defined_in, not halt.ours, card.status))
        return card

    def _task_on_the_card(self, name: str) -> Task | None:
        """Return None where a card could not have told right from wrong, lest the notebook learn it from us."""
        if self.repaired.template.sealed:
            return None
        with suppress(InputError):
            return (self.repaired.adaptation or Adaptation()).task(name)
        shown = (
            check.exercise for cell, check in self.repaired.template.checks.items() if not is_private(cell)
        )
        return next((task for task in shown if task.name == name), None)

    def _is_settled(self, ours: Cell) -> bool:
        """A function that has passed keeps its marks. Several goes at a question would be several guesses."""
        passed = any(one.verdict.passed for one in self.sightings[ours])
        return passed and not isinstance(self._checks[ours].exercise, Question)

    def counted(self, ours: Cell) -> Sighting | None:
        """Return the judgement that the mark rests on."""
        seen = self.sightings[ours]
        attempts = [one for one in seen if one.verdict.attempted]
        last_card = [one for one in attempts if one.by_the_student][-1:]
        if last_card and last_card[0].verdict.passed:
            return last_card[0]
        return (attempts or seen)[-1] if seen else None
