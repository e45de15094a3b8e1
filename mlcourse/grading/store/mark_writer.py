"""Writing automatic marks into nbgrader's gradebook. Marks and comments given by hand are never touched."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from typing import Any

from nbgrader.api import (
    Assignment,
    Comment,
    Grade,
    Gradebook,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
    new_uuid,
)
from sqlalchemy import Boolean, Column, Index, MetaData, String, Table, Text, delete, insert, select, update

from mlcourse.grading.store import history
from mlcourse.grading.store.provenance import UNKNOWN, Key, MarkProvenance, Shown
from mlcourse.marking.record import Answer, Record

# nbgrader's models total their marks on every load, which is slow, so rows are read and written directly.
STUDENTS, SUBMISSIONS, NOTEBOOKS, GRADES, COMMENTS = (
    model.__table__ for model in (Student, SubmittedAssignment, SubmittedNotebook, Grade, Comment)
)
# Without these, finding one student's marks reads everybody's.
INDEXES = [
    Index("mlcourse_grades", GRADES.c.notebook_id),
    Index("mlcourse_comments", COMMENTS.c.notebook_id),
    Index("mlcourse_notebooks", NOTEBOOKS.c.assignment_id),
]
TIES = Table(
    "mlcourse_ties",
    MetaData(),
    Column("grade_id", String(32), primary_key=True),
    *(
        Column(name, Text)
        for name in ("shown", "commented_in", "mark", "mark_for", "comments", "comments_for")
    ),
    Column("asked", Boolean),
)


@dataclass
class StoredSubmission:
    """What marking last wrote for one student, as the gradebook now has it."""

    timestamp: datetime | None
    scores: dict[Key, float | None] = field(default_factory=dict)


def students_in(gradebook: Gradebook, lab: str) -> set[str]:
    """Those who have a submission of it in the gradebook."""
    labs = Assignment.__table__
    query = select(SUBMISSIONS.c.student_id).select_from(SUBMISSIONS.join(labs)).where(labs.c.name == lab)
    return set(gradebook.db.execute(query).scalars())


class MarkWriter:
    def __init__(self, gradebook: Gradebook, lab: str) -> None:
        TIES.create(gradebook.engine, checkfirst=True)
        for index in INDEXES:
            index.create(gradebook.engine, checkfirst=True)
        self.db = gradebook.db
        assignment = gradebook.find_assignment(lab)
        self.assignment_id = assignment.id
        self.notebooks = {
            notebook.name: (
                notebook.id,
                {cell.name: cell.id for cell in (*notebook.grade_cells, *notebook.task_cells)},
                {cell.name: cell.id for cell in (*notebook.solution_cells, *notebook.task_cells)},
            )
            for notebook in assignment.notebooks
        }

    def in_gradebook(self) -> dict[str, StoredSubmission]:
        """Everyone who has a submission there."""
        chosen = SUBMISSIONS.c.assignment_id == self.assignment_id
        entries = {
            row.student_id: StoredSubmission(row.timestamp)
            for row in self.db.execute(select(SUBMISSIONS).where(chosen))
        }
        keys = {
            cell: (name, graded)
            for name, (_, cells, _) in self.notebooks.items()
            for graded, cell in cells.items()
        }
        tied = SUBMISSIONS.join(NOTEBOOKS).join(GRADES).join(TIES, TIES.c.grade_id == GRADES.c.id)
        query = select(SUBMISSIONS.c.student_id, GRADES.c.cell_id, GRADES.c.auto_score).select_from(tied)
        for student, cell, score in self.db.execute(query.where(chosen)).all():
            if cell in keys:
                entries[student].scores[keys[cell]] = score
        return entries

    def adopt(self, student: str, earlier: Callable[[], Mapping[Key, Shown]]) -> None:
        """Tie the hand marks that have no tie yet, as in format 1, to the `earlier` copy before it is replaced."""
        submission = self._find(SUBMISSIONS, assignment_id=self.assignment_id, student_id=student)
        if submission is None:
            return
        earlier = cache(earlier)
        with self._transaction(""):
            for notebook, (notebook_id, cells, _) in self.notebooks.items():
                row = self._find(NOTEBOOKS, assignment_id=submission, notebook_id=notebook_id)
                grades, ties, comments = self._read(notebook, row)
                for name, cell_id in cells.items():
                    if (grade := grades.get(cell_id)) is None or grade.id in ties:
                        continue
                    unknown = Shown(UNKNOWN, (name, f"{name}_answer"))
                    tie = MarkProvenance(*earlier().get((notebook, name), unknown)).noticing(grade, comments)
                    if grade.manual_score is not None and grade.needs_manual_grade:  # already sent back
                        tie = replace(tie, mark_for=UNKNOWN, asked=True)
                    self.db.execute(insert(TIES), {"grade_id": grade.id, **tie.as_row()})

    def write(
        self, student: str, timestamp: datetime | None, record: Record, shown: Mapping[Key, Shown], why: str
    ) -> list[str]:
        """All of one student's marks or none. Returns the cells that a person must look at again."""
        key = {"assignment_id": self.assignment_id, "student_id": student}
        sent_back: list[str] = []
        with self._transaction(why):
            if self._find(STUDENTS, id=student) is None:
                self.db.execute(insert(STUDENTS), {"id": student})
            if record.unreadable and self._find(SUBMISSIONS, **key) is None:
                return []  # a row here would be exported as 0
            submission = self._find_or_add(SUBMISSIONS, **key)
            self._set(SUBMISSIONS, submission, timestamp=timestamp)
            for name, (notebook_id, _, _) in self.notebooks.items():
                row = self._find_or_add(NOTEBOOKS, assignment_id=submission, notebook_id=notebook_id)
                answers = {
                    one.name: one for one in record.answers if one.notebook == name and not record.unreadable
                }
                sent_back += self._write_grades(name, row, answers, shown)
                self._write_comments(name, row, answers)
        return sent_back

    @contextmanager
    def _transaction(self, why: str) -> Iterator[None]:
        """It locks before it reads, so a mark saved meanwhile in formgrader comes wholly before it or after."""
        try:
            with history.signed(self.db, why):
                yield
            self.db.commit()
        except BaseException:
            self.db.rollback()
            raise

    def _read(
        self, notebook: str, row: str | None
    ) -> tuple[dict[str, Any], dict[str, MarkProvenance], dict[str, str]]:
        """Grades by cell id, their ties by grade id, and the marker's comments by cell name."""
        run, theirs = self.db.execute, GRADES.c.notebook_id == row
        names = {cell_id: name for name, cell_id in self.notebooks[notebook][2].items()}
        ties = select(TIES).join(GRADES, TIES.c.grade_id == GRADES.c.id).where(theirs)
        comments = select(COMMENTS).where(COMMENTS.c.notebook_id == row, COMMENTS.c.manual_comment != "")
        return (
            {grade.cell_id: grade for grade in run(select(GRADES).where(theirs))},
            {tie.grade_id: MarkProvenance.from_row(tie) for tie in run(ties)},
            {names.get(comment.cell_id, ""): comment.manual_comment for comment in run(comments)},
        )

    def _write_grades(
        self, notebook: str, row: str, answers: dict[str, Answer], shown: Mapping[Key, Shown]
    ) -> list[str]:
        grades, ties, comments = self._read(notebook, row)
        new_grades, new_ties, sent_back = [], [], []
        for name, cell_id in self.notebooks[notebook][1].items():
            score, grade = answers[name].score if name in answers else None, grades.get(cell_id)
            grade_id = grade.id if grade else new_uuid()
            tie = ties.get(grade_id, MarkProvenance(UNKNOWN))
            tie = tie.noticing(grade, comments) if grade else tie
            was_waiting = bool(tie.change)
            if now := shown.get((notebook, name)):
                tie = replace(tie.showing(now.basis), commented_in=now.commented_in)
            tie = replace(tie, asked=bool(tie.change))
            new_ties.append({"grade_id": grade_id, **tie.as_row()})
            waits = tie.asked or (score is None and tie.mark[0] is None)
            values = {"auto_score": score, "needs_manual_grade": waits}
            if grade is None:
                new_grades.append({"id": grade_id, "notebook_id": row, "cell_id": cell_id, **values})
            elif (grade.auto_score, grade.needs_manual_grade) != (score, waits):
                self._set(GRADES, grade_id, **values)
            sent_back += [name] if tie.asked else []
            if tie.asked and not was_waiting:
                self._set(NOTEBOOKS, row, flagged=True)
        if ties:
            self.db.execute(delete(TIES).where(TIES.c.grade_id.in_([tie["grade_id"] for tie in new_ties])))
        for table, rows in ((GRADES, new_grades), (TIES, new_ties)):
            if rows:
                self.db.execute(insert(table), rows)
        return sent_back

    def _write_comments(self, notebook: str, row: str, answers: dict[str, Answer]) -> None:
        stored = {
            one.cell_id: one for one in self.db.execute(select(COMMENTS).where(COMMENTS.c.notebook_id == row))
        }
        new = []
        for name, cell_id in self.notebooks[notebook][2].items():
            graded_as = name if name in answers else name.removesuffix("_answer")
            blank = graded_as in answers and answers[graded_as].status == "not_attempted"
            comment = "No response." if blank else None
            if (old := stored.get(cell_id)) is None:
                new.append(
                    {"id": new_uuid(), "notebook_id": row, "cell_id": cell_id, "auto_comment": comment}
                )
            elif old.auto_comment != comment:
                self._set(COMMENTS, old.id, auto_comment=comment)
        if new:
            self.db.execute(insert(COMMENTS), new)

    def _find(self, table: Any, **key: str) -> str | None:
        return self.db.execute(select(table.c.id).filter_by(**key)).scalar()  # type: ignore[no-any-return]

    def _find_or_add(self, table: Any, **key: str) -> str:
        if (found := self._find(table, **key)) is None:
            self.db.execute(insert(table), {"id": (found := new_uuid()), **key})
        return found

    def _set(self, table: Any, row: str, **values: object) -> None:
        self.db.execute(update(table).where(table.c.id == row).values(**values))
