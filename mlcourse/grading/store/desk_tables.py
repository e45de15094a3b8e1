"""The desk's reading and writing of the gradebook. Its own tables are there too, so that a change is all or nothing."""

import json
import time
from typing import Any, NamedTuple

from mlcourse.grading.store import history
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.database import Database
from mlcourse.grading.store.grades import Grade, ManualMark

HOLD = 90  # seconds for which an answer stays a marker's, after their browser was last heard from


class DealtRow(NamedTuple):
    """One row of a marker's sheet."""

    code: str
    grade_id: str
    basis: str
    marker: str
    file: str  # within the course
    score: float | None = None  # as last taken back
    comment: str = ""


class DeskTables(Database):
    def __init__(self, course: Course, lab: str) -> None:
        super().__init__(course)
        self.lab = lab

    def edition(self) -> int:
        """Return a number that changes whenever another program has written to the gradebook."""
        return int(self.rows("PRAGMA data_version")[0][0])

    def calling_for_a_person(self) -> list[tuple[str, str, str]]:
        """Return the notebook, cell and student of each grade that nbgrader has down as waiting."""
        query = """SELECT copy.name, cell.name, copy.student FROM grade
            JOIN mlcourse_names AS copy ON copy.id = notebook_id JOIN mlcourse_names AS cell ON cell.id = cell_id
            WHERE needs_manual_grade AND copy.lab = :lab"""
        return self.rows(query, lab=self.lab)

    def changes(self, row: Grade) -> list[history.HistoryEntry]:
        """Return the history of this mark and of the comments on it, oldest first."""
        cells = {(self.lab, row.cell[0], name) for name in (row.cell[1], *row.provenance.commented_in)}
        theirs = history.changes(self.sql, [row.student]).get(row.student, [])
        return [one for one in theirs if (one.lab, one.notebook, one.cell) in cells]

    def write(self, row: Grade, manual: ManualMark) -> None:
        self.sql.execute(
            "UPDATE grade SET manual_score = ?, extra_credit = ?, needs_manual_grade = ? WHERE id = ?",
            (manual.score, manual.extra, manual.waits, row.id),
        )
        if manual.comment != row.manual.comment:
            text = manual.comment.encode(errors="replace").decode() or None
            query = """UPDATE comment SET manual_comment = ?
                WHERE notebook_id = (SELECT notebook_id FROM grade WHERE id = ?)
                AND (SELECT name FROM base_cell WHERE id = cell_id) = ?"""
            self.sql.execute(query, (text, row.id, row.provenance.commented_in[-1]))
        self.sql.execute("DELETE FROM mlcourse_workings WHERE grade_id = ?", (row.id,))
        if manual.working:
            working = json.dumps(vars(manual.working))
            self.sql.execute("INSERT INTO mlcourse_workings VALUES (?, ?)", (row.id, working))

    def surroundings(self, row: Grade) -> dict[str, list[tuple[Any, ...]]]:
        """What an undo must put back besides the mark: whether it was outdated, and whether disputed."""
        return {
            "UPDATE mlcourse_ties SET (mark, mark_for, comments, comments_for, asked) = (?, ?, ?, ?, ?) "
            "WHERE grade_id = ?": self._tuples(
                "SELECT mark, mark_for, comments, comments_for, asked, grade_id FROM mlcourse_ties", row
            ),
            "UPDATE mlcourse_dealt SET disputed = ? WHERE code = ?": self._tuples(
                "SELECT disputed, code FROM mlcourse_dealt", row
            ),
        }

    def restore(self, surroundings: dict[str, list[tuple[Any, ...]]]) -> None:
        for statement, values in surroundings.items():
            self.sql.executemany(statement, values)

    def settle(self, row: Grade) -> None:
        self.sql.execute("UPDATE mlcourse_dealt SET disputed = 0 WHERE grade_id = ?", (row.id,))

    def dealt(self, row: Grade | None = None) -> list[DealtRow]:
        """The rows of the markers' sheets, in the order dealt: for one answer as it is now, or all of them."""
        where = "WHERE grade_id = :id AND basis = :basis" if row else ""
        query = f"SELECT {', '.join(DealtRow._fields)} FROM mlcourse_dealt {where} ORDER BY rowid"
        return [DealtRow(*one) for one in self.rows(query, id=row and row.id, basis=row and row.basis)]

    def deal(self, dealt: DealtRow) -> None:
        """Add a row, or take in its mark."""
        self.sql.execute(
            f"INSERT INTO mlcourse_dealt ({', '.join(DealtRow._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (code) DO UPDATE SET score = excluded.score, comment = excluded.comment",
            dealt,
        )

    def withdraw(self, file: str) -> None:
        """A new sheet has this name. The old one's rows are no longer out, though they can still be taken."""
        self.sql.execute("UPDATE mlcourse_dealt SET file = file || ' (replaced)' WHERE file = ?", (file,))

    def dispute(self, row: Grade, against: float | None) -> None:
        """It lasts until the desk settles it, or the mark is no longer `against`."""
        query = "UPDATE mlcourse_dealt SET disputed = 1, against = ? WHERE grade_id = ? AND basis = ?"
        self.sql.execute(query, (against, row.id, row.basis))

    def sit(self, seat: str, marker: str, grade_id: str | None) -> None:
        self.sql.execute("DELETE FROM mlcourse_seats WHERE seat = ? OR until < ?", (seat, time.time()))
        self.sql.execute(
            "INSERT INTO mlcourse_seats VALUES (?, ?, ?, ?)", (seat, marker, grade_id, time.time() + HOLD)
        )

    def leave(self, seat: str) -> None:
        self.sql.execute("DELETE FROM mlcourse_seats WHERE seat = ?", (seat,))

    def others(self, seat: str = "") -> list[tuple[str | None, str]]:
        """The answer that each other marker has open, and their name."""
        query = "SELECT grade_id, marker FROM mlcourse_seats WHERE seat != :seat AND until >= :now"
        return self.rows(query, seat=seat, now=time.time())

    def _tuples(self, query: str, row: Grade) -> list[tuple[Any, ...]]:
        return self.rows(f"{query} WHERE grade_id = :id", id=row.id)
