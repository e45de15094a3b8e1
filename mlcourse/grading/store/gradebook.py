"""Writing automatic marks into nbgrader's gradebook. Marks and comments given by hand are never touched."""

from datetime import datetime
from typing import Any

from nbgrader.api import Comment, Grade, Gradebook, Student, SubmittedAssignment, SubmittedNotebook, new_uuid
from sqlalchemy import Index, insert, select, update

from mlcourse.grading.store.record import Answer, Record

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


class MarkWriter:
    def __init__(self, gradebook: Gradebook, lab: str) -> None:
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

    def students(self) -> set[str]:
        """Those who have a submission in the gradebook."""
        query = select(SUBMISSIONS.c.student_id).where(SUBMISSIONS.c.assignment_id == self.assignment_id)
        return set(self.db.execute(query).scalars())

    def write(
        self, student: str, timestamp: datetime | None, record: Record, before: Record | None
    ) -> list[str]:
        """All of one student's marks or none. Returns the cells marked by hand whose answers have changed."""
        try:
            changed = self._write(student, timestamp, record, before)
            self.db.commit()
        except BaseException:
            self.db.rollback()
            raise
        return changed

    def _write(
        self, student: str, timestamp: datetime | None, record: Record, before: Record | None
    ) -> list[str]:
        key = {"assignment_id": self.assignment_id, "student_id": student}
        if self._find(STUDENTS, id=student) is None:
            self.db.execute(insert(STUDENTS), {"id": student})
        if record.unreadable and self._find(SUBMISSIONS, **key) is None:
            return []  # a row here would be exported as 0
        submission = self._find_or_add(SUBMISSIONS, **key)
        self._set(SUBMISSIONS, submission, timestamp=timestamp)
        earlier = {(one.notebook, one.name): one for one in before.answers} if before else {}
        changed = []
        for name, (notebook_id, _, _) in self.notebooks.items():
            row = self._find_or_add(NOTEBOOKS, assignment_id=submission, notebook_id=notebook_id)
            answers = (
                {} if record.unreadable else {one.name: one for one in record.answers if one.notebook == name}
            )
            edited = {
                cell
                for cell, answer in answers.items()
                if (old := earlier.get((name, cell))) and old.source.split() != answer.source.split()
            }
            flagged = self._write_grades(name, row, answers, edited) + self._write_comments(
                name, row, answers, edited
            )
            if flagged:
                self._set(NOTEBOOKS, row, flagged=True)
            changed += flagged
        return list(dict.fromkeys(changed))

    def _write_grades(
        self, notebook: str, row: str, answers: dict[str, Answer], edited: set[str]
    ) -> list[str]:
        stored = {
            one.cell_id: one for one in self.db.execute(select(GRADES).where(GRADES.c.notebook_id == row))
        }
        new, flagged = [], []
        for name, cell_id in self.notebooks[notebook][1].items():
            score = answers[name].score if name in answers else None
            values = {"auto_score": score, "needs_manual_grade": score is None}
            if (old := stored.get(cell_id)) is None:
                new.append({"id": new_uuid(), "notebook_id": row, "cell_id": cell_id, **values})
                continue
            if old.manual_score is not None:
                values["needs_manual_grade"] = old.needs_manual_grade or name in edited
                flagged += [name] if name in edited else []
            self._set(GRADES, old.id, **values)
        if new:
            self.db.execute(insert(GRADES), new)
        return flagged

    def _write_comments(
        self, notebook: str, row: str, answers: dict[str, Answer], edited: set[str]
    ) -> list[str]:
        stored = {
            one.cell_id: one for one in self.db.execute(select(COMMENTS).where(COMMENTS.c.notebook_id == row))
        }
        new, flagged = [], []
        for name, cell_id in self.notebooks[notebook][2].items():
            graded_as = name if name in answers else name.removesuffix("_answer")
            blank = graded_as in answers and answers[graded_as].status == "not_attempted"
            comment = "No response." if blank else None
            if (old := stored.get(cell_id)) is None:
                new.append(
                    {"id": new_uuid(), "notebook_id": row, "cell_id": cell_id, "auto_comment": comment}
                )
                continue
            flagged += [graded_as] if old.manual_comment and graded_as in edited else []
            self._set(COMMENTS, old.id, auto_comment=comment)
        if new:
            self.db.execute(insert(COMMENTS), new)
        return flagged

    def _find(self, table: Any, **key: str) -> str | None:
        return self.db.execute(select(table.c.id).filter_by(**key)).scalar()  # type: ignore[no-any-return]

    def _find_or_add(self, table: Any, **key: str) -> str:
        if (found := self._find(table, **key)) is None:
            self.db.execute(insert(table), {"id": (found := new_uuid()), **key})
        return found

    def _set(self, table: Any, row: str, **values: object) -> None:
        self.db.execute(update(table).where(table.c.id == row).values(**values))
