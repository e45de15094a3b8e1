"""Writing a lab's cells and its automatic marks into the gradebook. What people gave by hand is never touched."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mlcourse.errors import UserError
from mlcourse.grading.store import history
from mlcourse.grading.store.database import Database
from mlcourse.grading.store.grades import UNKNOWN, MarkProvenance, Shown
from mlcourse.marking.lab import Key
from mlcourse.marking.notebook.cells import Cell
from mlcourse.marking.record import Answer, Record

ROLES = {"GradeCell": "grade", "SolutionCell": "solution", "TaskCell": "task"}
_BY_HAND = """SELECT 1 FROM grade WHERE cell_id = :id AND coalesce(manual_score, extra_credit) IS NOT NULL
    UNION ALL SELECT 1 FROM comment WHERE cell_id = :id AND manual_comment != ''"""


def describe(db: Database, lab: str, notebooks: Mapping[str, tuple[Sequence[Cell], dict[str, Any]]]) -> None:
    """Store each blank notebook's cells and metadata. Unlike nbgrader, let cells come and go after marking."""
    with db.transaction(), history.signed(db.sql, "the lab no longer has this cell"):
        assignment = db.add_lab(lab)
        for id, name in db.rows("SELECT id, name FROM notebook WHERE assignment_id = :id", id=assignment):
            _remove_cells(db, lab, id, notebooks[name][0] if name in notebooks else [])
            if name not in notebooks:
                db.rows("DELETE FROM submitted_notebook WHERE notebook_id = :id", id=id)
                db.rows("DELETE FROM notebook WHERE id = :id", id=id)
        for name, (cells, metadata) in notebooks.items():
            kernel = json.dumps(metadata.get("kernelspec", {}))
            notebook = db.find_or_add(
                "notebook", {"name": name, "assignment_id": assignment}, kernelspec=kernel
            )
            for cell in cells:
                if cell.grade_id:
                    _add_cell(db, {"name": cell.grade_id, "notebook_id": notebook}, cell)
        history.keep(db.sql)


def _remove_cells(db: Database, lab: str, notebook: str, cells: Sequence[Cell]) -> None:
    """Remove those that the notebook no longer has, with their automatic marks."""
    kept = {
        (cell.grade_id, kind) for cell in cells for kind, role in ROLES.items() if cell.nbgrader.get(role)
    }
    db.rows("DELETE FROM source_cell WHERE notebook_id = :id", id=notebook)
    for id, name, kind in db.rows(
        "SELECT id, name, type FROM base_cell WHERE notebook_id = :id", id=notebook
    ):
        if (name, kind) in kept:
            continue
        if db.rows(_BY_HAND, id=id):
            raise UserError(
                f"{name} has been marked by hand but is no longer in {lab}, so please put it back."
            )
        for table in ("grade", "comment"):
            db.rows(f"DELETE FROM {table} WHERE cell_id = :id", id=id)
        for table in (f"{ROLES[kind]}_cells", "base_cell"):
            db.rows(f"DELETE FROM {table} WHERE id = :id", id=id)


def _add_cell(db: Database, key: dict[str, str], cell: Cell) -> None:
    for kind, role in ROLES.items():
        if cell.nbgrader.get(role):
            marks = {} if role == "solution" else {"max_score": cell.points, "cell_type": cell.kind}
            db.find_or_add(
                f"{role}_cells", {"id": db.find_or_add("base_cell", key | {"type": kind})}, **marks
            )
    checksum = cell.nbgrader.get("checksum")
    db.find_or_add(
        "source_cell", key, cell_type=cell.kind, locked=cell.is_fixed, source=cell.source, checksum=checksum
    )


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
                        provenance = before[key].provenance if key in before else MarkProvenance(UNKNOWN)
                        self._write_grade(where, answers.get(name), provenance, shown.get(key))
                    if kind != "GradeCell":
                        answer = answers.get(name) or answers.get(name.removesuffix("_answer"))
                        is_blank = answer and answer.status == "not_attempted"
                        db.find_or_add("comment", where, auto_comment="No response." if is_blank else None)

    def adopt(self, student: str, shown: Mapping[Key, Shown]) -> None:
        """Take it that the hand marks of which nothing is known were given for these answers."""
        with self.db.transaction():
            for grade in self.db.grades(self.lab, student=student):
                if not grade.basis and grade.cell in shown:
                    provenance = MarkProvenance(*shown[grade.cell])
                    if grade.manual.score is not None and grade.manual.waits:  # it had been sent back
                        mark = grade.manual.score, grade.manual.extra or None
                        provenance = replace(provenance, mark=mark, mark_for=UNKNOWN, asked=True)
                    self._save(grade.id, provenance)

    def _write_grade(
        self, where: dict[str, str], answer: Answer | None, old: MarkProvenance, shown: Shown | None
    ) -> None:
        provenance = replace(old.showing(shown.basis), commented_in=shown.commented_in) if shown else old
        provenance = replace(provenance, asked=bool(provenance.change))
        score = answer.score if answer else None
        waits = provenance.asked or (score is None and provenance.mark[0] is None)
        self._save(
            self.db.find_or_add("grade", where, auto_score=score, needs_manual_grade=waits), provenance
        )
        if provenance.asked and not old.change:
            self.db.find_or_add("submitted_notebook", {"id": where["notebook_id"]}, flagged=True)

    def _save(self, grade_id: str, provenance: MarkProvenance) -> None:
        self.db.sql.execute(
            "REPLACE INTO mlcourse_ties VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [grade_id, *provenance.as_row()]
        )
