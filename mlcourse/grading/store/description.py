"""Keeping the gradebook's description of a lab's cells in step with the lab."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from mlcourse.errors import UserError
from mlcourse.grading.store import history
from mlcourse.grading.store.database import Database
from mlcourse.marking.notebook.cells import Cell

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
