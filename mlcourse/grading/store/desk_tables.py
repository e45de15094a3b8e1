"""The desk's reading and writing of the gradebook. Its own tables are there too, so that a change is all or nothing."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, NamedTuple

from mlcourse.errors import UserError
from mlcourse.grading.desk.questions import Question
from mlcourse.grading.store import history
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.grades import Grade, ManualMark, Working
from mlcourse.grading.store.provenance import MarkProvenance

HOLD = 90  # seconds for which an answer stays a marker's, after their browser was last heard from

_TABLES = """
CREATE TABLE IF NOT EXISTS mlcourse_workings (grade_id TEXT PRIMARY KEY, working TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS mlcourse_seats (seat TEXT PRIMARY KEY, marker TEXT, grade_id TEXT, until REAL);
CREATE TABLE IF NOT EXISTS mlcourse_dealt (
    code TEXT PRIMARY KEY, grade_id TEXT, basis TEXT, marker TEXT, file TEXT,
    score REAL, comment TEXT, disputed BOOLEAN DEFAULT 0, against REAL);
CREATE INDEX IF NOT EXISTS mlcourse_dealt_of ON mlcourse_dealt (grade_id);
"""
_GRADES = """FROM assignment JOIN notebook ON notebook.assignment_id = assignment.id AND assignment.name = :lab
    JOIN base_cell AS cell ON cell.notebook_id = notebook.id JOIN grade ON grade.cell_id = cell.id
    JOIN submitted_notebook AS copy ON copy.id = grade.notebook_id
    JOIN submitted_assignment AS work ON work.id = copy.assignment_id"""
_ROWS = f"""SELECT grade.id, work.student_id, auto_score, manual_score, extra_credit, needs_manual_grade,
        comment.id AS comment_id, coalesce(manual_comment, '') AS comment, working, tie.*,
        EXISTS (SELECT 1 FROM mlcourse_dealt AS dealt WHERE dealt.grade_id = grade.id AND disputed
                AND against IS manual_score AND basis = tie.shown) AS disputed
    {_GRADES} JOIN mlcourse_ties AS tie ON tie.grade_id = grade.id
    LEFT JOIN mlcourse_workings AS workings ON workings.grade_id = grade.id
    LEFT JOIN base_cell AS home ON home.notebook_id = notebook.id AND home.type != 'GradeCell'
        AND home.name = json_extract(tie.commented_in, '$[#-1]')
    LEFT JOIN comment ON comment.cell_id = home.id AND comment.notebook_id = copy.id
    WHERE notebook.name = :notebook AND cell.name = :cell"""


class SheetRow(NamedTuple):
    """One row of a marker's sheet."""

    code: str
    grade_id: str
    basis: str
    marker: str
    file: str  # within the course
    score: float | None = None  # as last taken back
    comment: str = ""


class DeskTables:
    def __init__(self, course: Course, lab: str) -> None:
        self.lab = lab
        self.db = history.connect(course)
        self.db.row_factory = sqlite3.Row
        self.db.executescript(_TABLES)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """What is read in this block is still true when it ends. The course's lock is not needed."""
        try:
            self.db.execute("BEGIN IMMEDIATE")
            yield
            self.db.commit()
        except sqlite3.OperationalError as error:
            raise UserError(
                f"Nothing was saved, because the gradebook cannot be written: {error}."
            ) from error
        finally:
            self.db.rollback()

    def edition(self) -> int:
        """Changes whenever another program has written to the gradebook."""
        return int(self.db.execute("PRAGMA data_version").fetchone()[0])

    def untied_students(self) -> list[str]:
        """Those last graded by format 1, or by nbgrader alone."""
        has_ties = self.db.execute("SELECT 1 FROM sqlite_master WHERE name = 'mlcourse_ties'").fetchone()
        untied = "WHERE grade.id NOT IN (SELECT grade_id FROM mlcourse_ties)" if has_ties else ""
        return [row[0] for row in self._ask(f"SELECT DISTINCT work.student_id {_GRADES} {untied}")]

    def has_work(self) -> bool:
        return bool(self._ask(f"SELECT 1 {_GRADES} LIMIT 1"))

    def calling_for_a_person(self) -> list[tuple[str, str, str]]:
        """The notebook, cell and student of each grade that nbgrader has down as waiting."""
        query = f"SELECT notebook.name, cell.name, work.student_id {_GRADES} WHERE needs_manual_grade"
        return [tuple(row) for row in self._ask(query)]

    def rows(self, question: Question, grade_id: str | None = None) -> list[Grade]:
        query = _ROWS + (" AND grade.id = :id" if grade_id else "")
        return [
            _row(one) for one in self._ask(query, notebook=question.notebook, cell=question.name, id=grade_id)
        ]

    def write(self, row: Grade, hand: ManualMark) -> None:
        self.db.execute(
            "UPDATE grade SET manual_score = ?, extra_credit = ?, needs_manual_grade = ? WHERE id = ?",
            (hand.score, hand.extra, hand.waits, row.id),
        )
        if hand.comment != row.hand.comment:
            text = hand.comment.encode(errors="replace").decode() or None
            self.db.execute("UPDATE comment SET manual_comment = ? WHERE id = ?", (text, row.comment_id))
        self.db.execute("DELETE FROM mlcourse_workings WHERE grade_id = ?", (row.id,))
        if hand.working:
            working = json.dumps(vars(hand.working))
            self.db.execute("INSERT INTO mlcourse_workings VALUES (?, ?)", (row.id, working))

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

    def settle(self, row: Grade) -> None:
        self.db.execute("UPDATE mlcourse_dealt SET disputed = 0 WHERE grade_id = ?", (row.id,))

    def dealt(self, row: Grade | None = None) -> list[SheetRow]:
        """The rows of the markers' sheets, in the order dealt: for one answer as it is now, or all of them."""
        where = "WHERE grade_id = :id AND basis = :basis" if row else ""
        query = f"SELECT {', '.join(SheetRow._fields)} FROM mlcourse_dealt {where} ORDER BY rowid"
        return [SheetRow(*one) for one in self._ask(query, id=row and row.id, basis=row and row.basis)]

    def deal(self, dealt: SheetRow) -> None:
        """Add a row, or take in its mark."""
        self.db.execute(
            f"INSERT INTO mlcourse_dealt ({', '.join(SheetRow._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (code) DO UPDATE SET score = excluded.score, comment = excluded.comment",
            dealt,
        )

    def withdraw(self, file: str) -> None:
        """A new sheet has this name. The old one's rows are no longer out, though they can still be taken."""
        self.db.execute("UPDATE mlcourse_dealt SET file = file || ' (replaced)' WHERE file = ?", (file,))

    def dispute(self, row: Grade, against: float | None) -> None:
        """It lasts until the desk settles it, or the mark is no longer `against`."""
        query = "UPDATE mlcourse_dealt SET disputed = 1, against = ? WHERE grade_id = ? AND basis = ?"
        self.db.execute(query, (against, row.id, row.basis))

    def sit(self, seat: str, marker: str, grade_id: str | None) -> None:
        self.db.execute("DELETE FROM mlcourse_seats WHERE seat = ? OR until < ?", (seat, time.time()))
        self.db.execute(
            "INSERT INTO mlcourse_seats VALUES (?, ?, ?, ?)", (seat, marker, grade_id, time.time() + HOLD)
        )

    def leave(self, seat: str) -> None:
        self.db.execute("DELETE FROM mlcourse_seats WHERE seat = ?", (seat,))

    def others(self, seat: str = "") -> list[tuple[str | None, str]]:
        """The answer that each other marker has open, and their name."""
        query = "SELECT grade_id, marker FROM mlcourse_seats WHERE seat != :seat AND until >= :now"
        return [tuple(row) for row in self._ask(query, seat=seat, now=time.time())]

    def names(self) -> dict[str, str]:
        rows = self._ask("SELECT id, first_name, last_name FROM student")
        return {
            id: f"{first or ''} {last or ''} ({id})".strip() if first or last else id
            for id, first, last in rows
        }

    def _ask(self, query: str, **values: object) -> list[sqlite3.Row]:
        return self.db.execute(query, {"lab": self.lab, **values}).fetchall()

    def _tuples(self, query: str, row: Grade) -> list[tuple[Any, ...]]:
        return [tuple(found) for found in self._ask(f"{query} WHERE grade_id = :id", id=row.id)]


def _row(stored: sqlite3.Row) -> Grade:
    grade_id, student, automatic, score, extra, waits, comment_id, comment, working = stored[:9]
    if working:
        fields = json.loads(working)
        working = Working(**fields | {"said": tuple(fields["said"])})
    hand = ManualMark(score, extra, bool(waits), comment, working)
    shown = stored["shown"]
    may_be_outdated = not {stored["mark_for"], stored["comments_for"]} <= {"null", shown}
    outdated = _what_changed(SimpleNamespace(**dict(stored))) if may_be_outdated else ""
    return Grade(grade_id, student, automatic, comment_id, shown, outdated, hand, bool(stored["disputed"]))


def _what_changed(stored: SimpleNamespace) -> str:
    tie = MarkProvenance.from_row(stored)
    # The desk reads one of a cell's comments. Any before it are taken to be as they were.
    comments = dict(zip(tie.commented_in[:-1], tie.comments, strict=False))
    return tie.noticing(stored, comments | dict.fromkeys(tie.commented_in[-1:], stored.comment)).change
