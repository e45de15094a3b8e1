"""nbgrader's gradebook, read and written in plain SQL: its own models take seconds to load, and total every row."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import msgspec

from mlcourse.errors import UserError
from mlcourse.grading.store import history
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.grades import UNKNOWN, Grade, ManualMark, Mark, MarkProvenance, Working
from mlcourse.marking.lab import Key

PATIENCE = 30  # seconds to wait for another writer
EPOCH = datetime(1970, 1, 1)  # SQLAlchemy stores a length of time as that long after this

_OUR_TABLES = """
CREATE TABLE IF NOT EXISTS mlcourse_ties (grade_id VARCHAR(32) PRIMARY KEY,
    shown TEXT, commented_in TEXT, mark TEXT, mark_for TEXT, comments TEXT, comments_for TEXT, asked BOOLEAN);
CREATE TABLE IF NOT EXISTS mlcourse_workings (grade_id TEXT PRIMARY KEY, working TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS mlcourse_seats (seat TEXT PRIMARY KEY, marker TEXT, grade_id TEXT, until REAL);
CREATE TABLE IF NOT EXISTS mlcourse_dealt (code TEXT PRIMARY KEY, grade_id TEXT, basis TEXT, marker TEXT, file TEXT,
    score REAL, comment TEXT, disputed BOOLEAN DEFAULT 0, against REAL);
CREATE INDEX IF NOT EXISTS mlcourse_dealt_of ON mlcourse_dealt (grade_id);
CREATE INDEX IF NOT EXISTS mlcourse_grades ON grade (notebook_id);
CREATE INDEX IF NOT EXISTS mlcourse_comments ON comment (notebook_id);
CREATE INDEX IF NOT EXISTS mlcourse_notebooks ON submitted_notebook (assignment_id);
"""
_WORK = "assignment JOIN submitted_assignment AS work ON work.assignment_id = assignment.id AND assignment.name = :lab"
# A copy is one notebook of one student's work.
_COPIES = f"""{_WORK} JOIN submitted_notebook AS copy ON copy.assignment_id = work.id
    JOIN notebook ON notebook.id = copy.notebook_id"""
_GRADES = f"""SELECT grade.id, work.student_id, notebook.name, cell.name, auto_score,
        manual_score, extra_credit, needs_manual_grade, working,
        EXISTS (SELECT 1 FROM mlcourse_dealt AS dealt WHERE dealt.grade_id = grade.id AND disputed
                AND against IS manual_score AND basis = shown),
        shown, commented_in, mark, mark_for, comments, comments_for, asked
    FROM {_COPIES} JOIN grade ON grade.notebook_id = copy.id JOIN base_cell AS cell ON cell.id = grade.cell_id
    LEFT JOIN mlcourse_ties AS tie ON tie.grade_id = grade.id
    LEFT JOIN mlcourse_workings AS workings ON workings.grade_id = grade.id WHERE 1"""


@dataclass
class Student:
    id: str
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None


class GradedCell(NamedTuple):
    notebook: str
    name: str
    out_of: float
    by_hand: bool


@dataclass
class SubmissionGrades:
    """What the gradebook holds of one student's work on one lab."""

    id: str
    time: datetime | None
    penalties: dict[str, float] = field(default_factory=dict)  # for lateness, by notebook
    marks: dict[GradedCell, Mark] = field(default_factory=dict)
    comments: dict[Key, str] = field(default_factory=dict)  # the markers', where they still hold


class Database:
    """A connection to the gradebook, for a `with` block. Each statement commits, unless it is in a transaction."""

    def __init__(self, course: Course) -> None:
        self.course = course
        url = course.config.CourseDirectory.get("db_url") or f"sqlite:///{course.root / 'gradebook.db'}"
        if not url.startswith("sqlite:///"):
            raise UserError("mlcourse needs the gradebook to be SQLite, as it is by default.")
        path = course.root / url.removeprefix("sqlite:///")
        path.parent.mkdir(parents=True, exist_ok=True)
        self.sql = sqlite3.connect(path, timeout=PATIENCE, isolation_level=None, check_same_thread=False)
        try:
            if not self.rows("SELECT 1 FROM sqlite_master WHERE name = 'comment'"):
                self._create()
            if not course.read_only:
                self.sql.executescript(_OUR_TABLES)
                history.keep(self.sql)
        except sqlite3.DatabaseError as error:
            self.__exit__(None, error)

    def _create(self) -> None:
        """Have nbgrader make its tables. Left to find their version itself, it would take seconds to run alembic."""
        import nbgrader

        steps = "".join(path.read_text() for path in Path(nbgrader.__path__[0]).glob("alembic/versions/*.py"))
        [latest] = {*re.findall(r"\nrevision = .(\w+)", steps)} - {
            *re.findall(r"down_revision = .(\w+)", steps)
        }
        self.sql.executescript(f"""BEGIN; DROP TABLE IF EXISTS alembic_version;
            CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL);
            INSERT INTO alembic_version VALUES ('{latest}'); COMMIT""")
        self.course.gradebook().close()

    def __enter__(self) -> "Database":
        return self

    def __exit__(self, _: object, error: BaseException | None = None, *__: object) -> None:
        self.sql.close()
        if isinstance(error, sqlite3.DatabaseError):
            raise UserError(f"The gradebook of {self.course.root} cannot be used: {error}.") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """What is read in this block is still true when it ends, and all of it is written or none."""
        try:
            self.sql.execute("BEGIN IMMEDIATE")
            yield
            self.sql.commit()
        except sqlite3.OperationalError as error:
            raise UserError(
                f"Nothing was saved, because the gradebook cannot be written: {error}."
            ) from error
        finally:
            self.sql.rollback()

    def rows(self, query: str, **values: object) -> list[Any]:
        return self.sql.execute(query, values).fetchall()

    def find_or_add(self, table: str, key: dict[str, str], **values: object) -> str:
        """Return the id of the row with this key, adding it if need be, and set the other values in it."""
        found = self.rows(
            f"SELECT id FROM {table} WHERE {' AND '.join(f'{one} = :{one}' for one in key)}", **key
        )
        row = {"id": found[0][0] if found else uuid4().hex} | key | values
        if not found:
            self.rows(f"INSERT INTO {table} ({', '.join(row)}) VALUES (:{', :'.join(row)})", **row)
        elif values:
            self.rows(
                f"UPDATE {table} SET {', '.join(f'{one} = :{one}' for one in values)} WHERE id = :id", **row
            )
        return str(row["id"])

    def students(self) -> dict[str, Student]:
        return {
            row[0]: Student(*row)
            for row in self.rows("SELECT id, first_name, last_name, email, lms_user_id FROM student")
        }

    def save_students(self, students: Iterable[Student]) -> None:
        query = "REPLACE INTO student (id, first_name, last_name, email, lms_user_id) VALUES (?, ?, ?, ?, ?)"
        with self.transaction():
            self.sql.executemany(query, map(astuple, students))

    def labs(self) -> list[str]:
        return [name for (name,) in self.rows("SELECT name FROM assignment ORDER BY name")]

    def add_lab(self, lab: str) -> str:
        """Return the lab's id."""
        course = self.course.config.CourseDirectory.get("course_id") or "default_course"
        self.rows("INSERT OR IGNORE INTO course VALUES (:course)", course=course)
        query = "INSERT OR IGNORE INTO assignment (id, name, course_id) VALUES (:id, :lab, :course)"
        self.rows(query, id=uuid4().hex, lab=lab, course=course)
        return self.find_or_add("assignment", {"name": lab})

    def due(self, lab: str) -> datetime | None:
        found = self.rows("SELECT duedate FROM assignment WHERE name = :lab", lab=lab)
        return _time(found[0][0]) if found else None

    def set_due(self, lab: str, due: datetime | None) -> None:
        self.rows("UPDATE assignment SET duedate = :due WHERE id = :id", id=self.add_lab(lab), due=_text(due))

    def end_extensions(self, lab: str, students: Iterable[str]) -> None:
        """Remove any that were granted through nbgrader itself."""
        query = "UPDATE submitted_assignment SET extension = NULL WHERE assignment_id = ? AND student_id = ?"
        with self.transaction():
            self.sql.executemany(query, product([self.add_lab(lab)], students))

    def submitters(self, lab: str) -> set[str]:
        return {student for (student,) in self.rows(f"SELECT student_id FROM {_WORK}", lab=lab)}

    def extensions(self, lab: str) -> dict[str, timedelta]:
        """Return those that were granted through nbgrader itself."""
        rows = self.rows(f"SELECT student_id, extension FROM {_WORK}", lab=lab)
        return {student: datetime.fromisoformat(until) - EPOCH for student, until in rows if until}

    def cells(self, lab: str) -> list[GradedCell]:
        query = """SELECT notebook.name, cell.name, coalesce(grade_cells.max_score, task_cells.max_score),
                cell.type = 'TaskCell' OR EXISTS (SELECT 1 FROM base_cell AS answer WHERE answer.type = 'SolutionCell'
                    AND answer.name = cell.name AND answer.notebook_id = cell.notebook_id)
            FROM assignment JOIN notebook ON notebook.assignment_id = assignment.id AND assignment.name = :lab
            JOIN base_cell AS cell ON cell.notebook_id = notebook.id AND cell.type != 'SolutionCell'
            LEFT JOIN grade_cells ON grade_cells.id = cell.id
            LEFT JOIN task_cells ON task_cells.id = cell.id ORDER BY cell.rowid"""
        return [
            GradedCell(book, name, most, bool(by_hand))
            for book, name, most, by_hand in self.rows(query, lab=lab)
        ]

    def grades(self, lab: str, cell: Key | None = None, student: str | None = None) -> Iterator[Grade]:
        """Yield the lab's grades, or only those of one cell or one student."""
        theirs = " AND work.student_id = :student" if student else ""
        comments = self._comments(lab, student)
        query = _GRADES + theirs + (" AND notebook.name = :notebook AND cell.name = :cell" if cell else "")
        notebook, name = cell or ("", "")
        for row in self.rows(query, lab=lab, student=student, notebook=notebook, cell=name):
            yield _grade(row, comments.get(row[1:3], {}))

    def submissions(self, lab: str) -> dict[str, SubmissionGrades]:
        """Return each student's marks, read in a handful of queries however large the class."""
        rows = self.rows(f"SELECT student_id, work.id, timestamp FROM {_WORK}", lab=lab)
        found = {student: SubmissionGrades(id, _time(time)) for student, id, time in rows}
        query = f"SELECT student_id, notebook.name, late_submission_penalty FROM {_COPIES}"
        for student, notebook, penalty in self.rows(query, lab=lab):
            found[student].penalties[notebook] = penalty or 0
        for (student, notebook), comments in self._comments(lab).items():
            found[student].comments |= {(notebook, cell): text for cell, text in comments.items()}
        cells = {cell[:2]: cell for cell in self.cells(lab)}
        for grade in self.grades(lab):
            found[grade.student].marks[cells[grade.cell]] = grade.mark
            for name in grade.provenance.commented_in if grade.provenance.comments_are_outdated else ():
                found[grade.student].comments.pop((grade.cell[0], name), None)
        return found

    def set_lateness(self, work: SubmissionGrades) -> None:
        """Store when it came in and what that cost, for formgrader to show. Call this in a transaction."""
        self.find_or_add("submitted_assignment", {"id": work.id}, timestamp=_text(work.time))
        query = """UPDATE submitted_notebook SET late_submission_penalty = ?
            WHERE assignment_id = ? AND (SELECT name FROM notebook WHERE notebook.id = notebook_id) = ?"""
        self.sql.executemany(query, [(cost or None, work.id, name) for name, cost in work.penalties.items()])

    def _comments(self, lab: str, student: str | None = None) -> dict[tuple[str, str], dict[str, str]]:
        """Return the markers' comments by student and notebook, and then by cell."""
        query = f"""SELECT student_id, notebook.name, cell.name, manual_comment FROM {_COPIES}
            JOIN comment ON comment.notebook_id = copy.id JOIN base_cell AS cell ON cell.id = comment.cell_id
            WHERE manual_comment != '' {"AND student_id = :student" if student else ""}"""
        found: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for who, notebook, cell, text in self.rows(query, lab=lab, student=student):
            found[who, notebook][cell] = text
        return found


def _grade(row: tuple[Any, ...], comments: dict[str, str]) -> Grade:
    id, student, notebook, name, automatic, score, extra, waits, working, disputed, *stored = row
    provenance = MarkProvenance.from_row(*stored) if stored[0] else MarkProvenance(UNKNOWN)
    manual = ManualMark(
        score,
        extra,
        bool(waits),
        comments.get(provenance.commented_in[-1], "") if provenance.commented_in else "",
        msgspec.convert(json.loads(working), Working) if working else None,
    )
    provenance = provenance.noticing(score, extra, bool(waits), comments)
    return Grade(
        id, student, (notebook, name), automatic, manual, provenance, stored[0] or "", bool(disputed)
    )


def _time(stored: str | None) -> datetime | None:
    return datetime.fromisoformat(stored) if stored else None


def _text(time: datetime | None) -> str | None:
    return time.isoformat(" ", "microseconds") if time else None
