"""Writing automatic marks into the gradebook. Marks and comments given by hand are never touched."""

from collections.abc import Mapping
from dataclasses import replace

from mlcourse.grading.store import history
from mlcourse.grading.store.database import Database
from mlcourse.grading.store.provenance import UNKNOWN, MarkProvenance, Shown
from mlcourse.marking.lab import Key
from mlcourse.marking.record import Answer, Record


class MarkWriter:
    """Writes one lab's marks, a student at a time."""

    def __init__(self, db: Database, lab: str) -> None:
        self.db, self.lab, self.assignment = db, lab, db.add_lab(lab)
        self.notebooks = db.rows(
            "SELECT id, name FROM notebook WHERE assignment_id = :id", id=self.assignment
        )
        query = "SELECT id, name, type FROM base_cell WHERE notebook_id = :id"
        self.cells = {name: db.rows(query, id=id) for id, name in self.notebooks}

    def write(self, student: str, record: Record, shown: Mapping[Key, Shown], why: str) -> None:
        """Write all of one student's marks or none. `shown` stands for each answer in their marked copy."""
        db = self.db
        with db.transaction(), history.signed(db.sql, why):
            db.find_or_add("student", {"id": student})
            before = {grade.cell: grade for grade in db.grades(self.lab, student=student)}
            if record.unreadable and not before:
                return  # nbgrader would take a row here for a 0
            work = db.find_or_add(
                "submitted_assignment", {"assignment_id": self.assignment, "student_id": student}
            )
            for notebook_id, notebook in self.notebooks:
                copy = db.find_or_add(
                    "submitted_notebook", {"assignment_id": work, "notebook_id": notebook_id}
                )
                db.rows(
                    "UPDATE submitted_notebook SET flagged = 0 WHERE id = :id AND flagged IS NULL", id=copy
                )
                history.name_copy(db.sql, copy, student, self.lab, notebook)
                answers = {one.name: one for one in record.answers if one.notebook == notebook}
                for cell_id, name, kind in self.cells[notebook]:
                    key, where = (notebook, name), {"notebook_id": copy, "cell_id": cell_id}
                    if kind != "SolutionCell":
                        tie = before[key].tie if key in before else MarkProvenance(UNKNOWN)
                        self._write_grade(where, answers.get(name), tie, shown.get(key))
                    if kind != "GradeCell":
                        answer = answers.get(name) or answers.get(name.removesuffix("_answer"))
                        is_blank = answer and answer.status == "not_attempted"
                        db.find_or_add("comment", where, auto_comment="No response." if is_blank else None)

    def adopt(self, student: str, shown: Mapping[Key, Shown]) -> None:
        """Take it that the hand marks of which nothing is known were given for these answers."""
        with self.db.transaction():
            for grade in self.db.grades(self.lab, student=student):
                if not grade.basis and grade.cell in shown:
                    tie = MarkProvenance(*shown[grade.cell])
                    if grade.manual.score is not None and grade.manual.waits:  # it had been sent back
                        mark = grade.manual.score, grade.manual.extra or None
                        tie = replace(tie, mark=mark, mark_for=UNKNOWN, asked=True)
                    self._save(grade.id, tie)

    def _write_grade(
        self, where: dict[str, str], answer: Answer | None, old: MarkProvenance, shown: Shown | None
    ) -> None:
        tie = replace(old.showing(shown.basis), commented_in=shown.commented_in) if shown else old
        tie, score = replace(tie, asked=bool(tie.change)), answer.score if answer else None
        waits = tie.asked or (score is None and tie.mark[0] is None)
        self._save(self.db.find_or_add("grade", where, auto_score=score, needs_manual_grade=waits), tie)
        if tie.asked and not old.change:
            self.db.find_or_add("submitted_notebook", {"id": where["notebook_id"]}, flagged=True)

    def _save(self, grade_id: str, tie: MarkProvenance) -> None:
        self.db.sql.execute(
            "REPLACE INTO mlcourse_ties VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [grade_id, *tie.as_row()]
        )
