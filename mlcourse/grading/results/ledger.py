"""One lab's part of the gradebook, read in a handful of queries however large the class."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from nbgrader.api import Gradebook, MissingEntry, Notebook, TaskCell
from sqlalchemy import select

from mlcourse.errors import Problem
from mlcourse.grading.intake.times import seconds_late
from mlcourse.grading.store.gradebook import COMMENTS, GRADES, NOTEBOOKS, SUBMISSIONS


class Cell(NamedTuple):
    notebook: str
    name: str
    out_of: float
    by_hand: bool


class Mark(NamedTuple):
    score: float | None  # None where nobody has given one
    given_by_hand: bool
    outdated: bool  # given by hand, for an answer that has since changed


@dataclass
class Sitting:
    """One student's submission."""

    time: datetime | None
    extension: timedelta | None
    seconds_late: float
    notebooks: dict[str, tuple[str, float | None]] = field(default_factory=dict)  # its row, and its penalty
    marks: dict[Cell, Mark] = field(default_factory=dict)
    comments: dict[tuple[str, str], str] = field(default_factory=dict)  # the marker's, by notebook and cell


@dataclass
class Ledger:
    due: datetime | None
    cells: list[Cell]
    sittings: dict[str, Sitting] = field(default_factory=dict)
    unmatched_extensions: list[str] = field(default_factory=list)

    @classmethod
    def read(
        cls, gradebook: Gradebook, lab: str, zone: tzinfo, students: Iterable[str] | None = None
    ) -> "Ledger":
        try:
            assignment = gradebook.find_assignment(lab)
        except MissingEntry:
            raise Problem(f"{lab} is not in the gradebook yet: run mlcourse grade {lab} first.") from None
        cells = {key: cell for notebook in assignment.notebooks for key, cell in _graded(notebook).items()}
        answers = {
            cell.id: (notebook.name, cell.name)
            for notebook in assignment.notebooks
            for cell in (*notebook.solution_cells, *notebook.task_cells)
        }
        names = {notebook.id: notebook.name for notebook in assignment.notebooks}
        ledger = cls(assignment.duedate, list(cells.values()))

        chosen = SUBMISSIONS.c.assignment_id == assignment.id
        if students is not None:
            chosen &= SUBMISSIONS.c.student_id.in_(list(students))
        run, student = gradebook.db.execute, SUBMISSIONS.c.student_id
        for row in run(select(SUBMISSIONS).where(chosen)):
            due = ledger.due and ledger.due + (row.extension or timedelta())
            seconds = seconds_late(row.timestamp, due, zone) if row.timestamp and due else 0.0
            ledger.sittings[row.student_id] = Sitting(row.timestamp, row.extension, seconds)
        notebooks = SUBMISSIONS.join(NOTEBOOKS)
        for row in run(select(student, NOTEBOOKS).select_from(notebooks).where(chosen)):
            sitting = ledger.sittings[row.student_id]
            sitting.notebooks[names.get(row.notebook_id, "")] = row.id, row.late_submission_penalty
        for row in run(select(student, GRADES).select_from(notebooks.join(GRADES)).where(chosen)):
            if row.cell_id in cells:
                by_hand = row.manual_score is not None
                score = row.manual_score if by_hand else row.auto_score
                score = None if score is None else score + (row.extra_credit or 0)
                mark = Mark(score, by_hand, by_hand and row.needs_manual_grade)
                ledger.sittings[row.student_id].marks[cells[row.cell_id]] = mark
        commented = chosen & (COMMENTS.c.manual_comment != "")
        for row in run(select(student, COMMENTS).select_from(notebooks.join(COMMENTS)).where(commented)):
            if row.cell_id in answers:
                ledger.sittings[row.student_id].comments[answers[row.cell_id]] = row.manual_comment
        return ledger


def _graded(notebook: Notebook) -> dict[str, Cell]:
    answers = {cell.name for cell in notebook.solution_cells}
    return {
        cell.id: Cell(
            notebook.name, cell.name, cell.max_score, isinstance(cell, TaskCell) or cell.name in answers
        )
        for cell in (*notebook.grade_cells, *notebook.task_cells)
    }
