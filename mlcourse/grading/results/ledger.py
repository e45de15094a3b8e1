"""One lab's part of the gradebook, read in a handful of queries however large the class."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache
from typing import Any, NamedTuple

from nbgrader.api import Gradebook, MissingEntry, Notebook, TaskCell
from sqlalchemy import or_, select

from mlcourse.errors import UserError
from mlcourse.grading.store.mark_writer import COMMENTS, GRADES, NOTEBOOKS, SUBMISSIONS, TIES
from mlcourse.grading.store.provenance import MarkProvenance
from mlcourse.grading.times import seconds_late


class Cell(NamedTuple):
    notebook: str
    name: str
    out_of: float
    by_hand: bool


class Mark(NamedTuple):
    score: float | None  # None where nobody has given one
    given_by_hand: bool
    outdated: (
        str  # "answer" or "maximum", if it changed after a person marked or commented; their mark is left out
    )
    extra: float = 0  # the part of the score that is extra credit
    automatic: float | None = None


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
            raise UserError(f"{lab} is not in the gradebook yet: run mlcourse grade {lab} first.") from None
        TIES.create(gradebook.db.connection(), checkfirst=True)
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
        commented = chosen & (COMMENTS.c.manual_comment != "")
        for row in run(select(student, COMMENTS).select_from(notebooks.join(COMMENTS)).where(commented)):
            if row.cell_id in answers:
                ledger.sittings[row.student_id].comments[answers[row.cell_id]] = row.manual_comment
        graded = notebooks.join(GRADES).outerjoin(TIES, TIES.c.grade_id == GRADES.c.id)
        automatic = select(student, GRADES.c.cell_id, GRADES.c.auto_score).select_from(notebooks.join(GRADES))
        for who, cell_id, score in run(automatic.where(chosen)).all():
            if cell_id in cells:
                ledger.sittings[who].marks[cells[cell_id]] = _untouched(score)
        with_comments = {name for sitting in ledger.sittings.values() for _, name in sitting.comments}
        touched = or_(
            GRADES.c.manual_score.is_not(None),
            GRADES.c.extra_credit.is_not(None),
            *(TIES.c.commented_in.contains(json.dumps(name), autoescape=True) for name in with_comments),
        )
        for row in run(select(student, GRADES, TIES).select_from(graded).where(chosen & touched)):
            if row.cell_id in cells:
                _add_mark(ledger.sittings[row.student_id], cells[row.cell_id], row)
        return ledger


@lru_cache
def _untouched(automatic: float | None) -> Mark:
    return Mark(automatic, False, "", 0, automatic)


def _add_mark(sitting: Sitting, cell: Cell, row: Any) -> None:
    """Whatever a person gave for another answer or maximum stays in the gradebook, but is left out here."""
    by_hand, extra, change = row.manual_score, row.extra_credit or 0, ""
    if row.shown and (by_hand is not None or extra or sitting.comments):
        said = {
            name: text for (notebook, name), text in sitting.comments.items() if notebook == cell.notebook
        }
        tie = MarkProvenance.from_row(row).noticing(row, said)
        change = tie.change
        if tie.mark_is_outdated:
            by_hand, extra = None, 0
        for name in tie.commented_in if tie.comments_are_outdated else ():
            sitting.comments.pop((cell.notebook, name), None)
    score = row.auto_score if by_hand is None else by_hand
    sitting.marks[cell] = Mark(
        None if score is None else score + extra, by_hand is not None, change, extra, row.auto_score
    )


def _graded(notebook: Notebook) -> dict[str, Cell]:
    answers = {cell.name for cell in notebook.solution_cells}
    return {
        cell.id: Cell(
            notebook.name, cell.name, cell.max_score, isinstance(cell, TaskCell) or cell.name in answers
        )
        for cell in (*notebook.grade_cells, *notebook.task_cells)
    }
