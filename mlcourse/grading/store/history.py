"""The record for appeals: every change to a mark, with who, when, from what, to what and why.

Triggers in the gradebook write it, in the same transaction as the change, so no route can pass it by.
They cannot know who or why: whoever makes a change adds those, with `signed`.
"""

import getpass
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any

from mlcourse.errors import UserError

if TYPE_CHECKING:
    from mlcourse.grading.store.course import Course

PATIENCE = 30  # seconds to wait for another writer
AUTOMATIC, BY_HAND, EXTRA, SENT_BACK = (
    "automatic mark",
    "mark by hand",
    "extra credit",
    "sent back to a person",
)
COMMENT, PENALTY, DECIDED = "comment", "late penalty", "decided"
THROUGH_NBGRADER = "changed in formgrader, or through nbgrader's API"

_TABLE = """CREATE TABLE IF NOT EXISTS mlcourse_history (
    id INTEGER PRIMARY KEY, at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    student TEXT, lab TEXT, notebook TEXT, cell TEXT, what TEXT, was, became, who TEXT, why TEXT)"""
_INDEX = "CREATE INDEX IF NOT EXISTS mlcourse_history_of ON mlcourse_history (student, lab, cell)"

_SIGNATURE = "coalesce(who, 'not recorded'), coalesce(why, 'changed in the gradebook by another program')"
_SCORE = "coalesce({0}.manual_score, {0}.auto_score)"
_WAITS = "({0}.manual_score IS NOT NULL AND {0}.needs_manual_grade)"
# The table, what the change is called, the column that holds it, and the value to record.
_WATCHED = [
    ("grade", AUTOMATIC, "auto_score", "{0}.auto_score"),
    ("grade", BY_HAND, "manual_score", _SCORE),
    ("grade", EXTRA, "extra_credit", "{0}.extra_credit"),
    ("comment", COMMENT, "manual_comment", "{0}.manual_comment"),
    ("submitted_notebook", PENALTY, "late_submission_penalty", "{0}.late_submission_penalty"),
]


@dataclass(frozen=True)
class HistoryEntry:
    time: datetime  # in UTC
    lab: str
    notebook: str
    cell: str  # empty for a late penalty
    what: str
    was: float | str | None
    became: float | str | None
    who: str
    why: str


def history_of(course: "Course", student: str, lab: str | None = None) -> list[HistoryEntry]:
    """One student's changes, oldest first, in one lab or in all."""
    with closing(connect(course)) as db:
        return changes(db, student, lab)


def changes(
    db: sqlite3.Connection, student: str, lab: str | None, cell: str | None = None
) -> list[HistoryEntry]:
    chosen = "student = ? AND lab = coalesce(?, lab) AND cell = coalesce(?, cell)"
    query = f"SELECT at, lab, notebook, cell, what, was, became, {_SIGNATURE} FROM mlcourse_history WHERE {chosen}"
    return _as_changes(db.execute(f"{query} ORDER BY id", (student, lab, cell)))


def histories_of(course: "Course", students: Iterable[str]) -> dict[str, list[HistoryEntry]]:
    """By student. The automatic marks that a submission was first given are added up into one change."""
    first = f"what = '{AUTOMATIC}' AND was IS NULL"
    theirs = "mlcourse_history WHERE student IN (SELECT value FROM json_each(:students))"
    query = f"""SELECT student, id, at, lab, notebook, cell, what, was, became, {_SIGNATURE}
        FROM {theirs} AND NOT ({first})
        UNION ALL SELECT student, min(id), at, lab, '', '', 'automatic marks', NULL, sum(became), {_SIGNATURE}
        FROM {theirs} AND {first} GROUP BY student, lab, why ORDER BY 1, 2"""
    with closing(connect(course)) as db:
        rows = groupby(db.execute(query, {"students": json.dumps(list(students))}), key=lambda row: row[0])
        return {student: _as_changes(row[2:] for row in own) for student, own in rows}


def _as_changes(rows: Iterable[tuple[Any, ...]]) -> list[HistoryEntry]:
    found: list[HistoryEntry] = []
    for at, *fields in rows:
        change = HistoryEntry(datetime.fromisoformat(f"{at}Z"), *fields)
        if found and change.what == found[-1].what == COMMENT and _is_still_typing(found[-1], change):
            change = replace(change, was=found.pop().was)
        found.append(change)
    return found


def _is_still_typing(last: HistoryEntry, change: HistoryEntry) -> bool:
    """A comment is saved as it is typed, and its drafts would bury everything else."""
    same = replace(last, time=change.time, was=change.was, became=change.became) == change
    return same and (change.time - last.time).total_seconds() < 60


def connect(course: "Course") -> sqlite3.Connection:
    """The gradebook without nbgrader, which is slow to load. Each statement commits, unless after a BEGIN."""
    url = course.config.CourseDirectory.get("db_url") or f"sqlite:///{course.root / 'gradebook.db'}"
    if not url.startswith("sqlite:///"):
        raise UserError(
            "The marking desk and the history need the gradebook to be SQLite, as it is by default."
        )
    path = course.root / url.removeprefix("sqlite:///")
    if not path.is_file():
        raise UserError(f"{course.root} has no gradebook yet: run mlcourse grade first.")
    db = sqlite3.connect(path, timeout=PATIENCE, isolation_level=None, check_same_thread=False)
    try:
        keep(db)
    except sqlite3.DatabaseError as error:
        db.close()
        raise UserError(f"The gradebook of {course.root} cannot be used: {error}.") from error
    return db


def keep(session: Any) -> None:
    """Start the record in this gradebook, unless it has one. Takes a sqlite3 connection or a SQLAlchemy session."""
    if (db := _sqlite(session)) is None:
        return
    triggers = _triggers()
    if _names(db) >= triggers.keys():
        return
    alone = not db.in_transaction
    if alone:
        db.execute("BEGIN IMMEDIATE")
    is_new = "mlcourse_history" not in _names(db)
    for statement in (_TABLE, _INDEX, *triggers.values()):
        db.execute(statement)
    if is_new:
        with signed(db, "as it stood when this record began", "not recorded"):
            for table, what, column, value in _WATCHED:
                db.execute(
                    _entry(table, what, "old", "NULL", value.format("old"), f"old.{column} IS NOT NULL", True)
                )
    if alone:
        db.commit()


@contextmanager
def signed(session: Any, why: str, who: str | None = None) -> Iterator[None]:
    """Say who makes the changes in this block, and why. Commit after the block, not inside it."""
    if (db := _sqlite(session)) is None:
        yield
        return
    if not db.in_transaction:
        db.execute("BEGIN IMMEDIATE")  # so that nobody else's change can fall in between
    keep(db)
    (last,) = db.execute("SELECT coalesce(max(id), 0) FROM mlcourse_history").fetchone()
    yield
    db.execute(
        "UPDATE mlcourse_history SET who = ?, why = ? WHERE id > ? AND (why IS NULL OR why = ?)",
        (who or account(), why, last, THROUGH_NBGRADER),
    )


def remark(db: sqlite3.Connection, grade_id: str, what: str) -> None:
    """Record a decision about a mark that leaves it as it is."""
    score = _SCORE.format("old")
    db.execute(_entry("grade", what, "old", score, score, "old.id = ?", every_row=True), (grade_id,))


@cache
def sign_for_nbgrader() -> None:
    """From here on, whatever this process changes through nbgrader's own models is put down to its account."""
    from nbgrader.api import Comment, Grade, SubmittedNotebook
    from sqlalchemy import event
    from sqlalchemy.orm import Session

    @event.listens_for(Session, "before_flush")
    def before(session: Session, *_: object) -> None:
        rows = (*session.dirty, *session.deleted)
        if any(isinstance(row, Grade | Comment | SubmittedNotebook) for row in rows):
            session.info["signature"] = signed(session, THROUGH_NBGRADER)
            session.info["signature"].__enter__()

    @event.listens_for(Session, "after_flush")
    def after(session: Session, *_: object) -> None:
        if signature := session.info.pop("signature", None):
            signature.__exit__(None, None, None)


def account() -> str:
    """Whoever is logged in."""
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):  # a container may run as a user with no name
        return "not recorded"


def _sqlite(session: Any) -> sqlite3.Connection | None:
    db = (
        session
        if isinstance(session, sqlite3.Connection)
        else session.connection().connection.driver_connection
    )
    return db if isinstance(db, sqlite3.Connection) else None


def _names(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master")}


@cache
def _triggers() -> dict[str, str]:
    bodies: dict[tuple[str, str], list[str]] = {}
    for table, what, column, value in _WATCHED:
        was, became = value.format("old"), value.format("new")
        changed = f"nullif(old.{column}, '') IS NOT nullif(new.{column}, '')"
        if what == BY_HAND:  # a mark that was sent back may be confirmed as it stands
            changed += f" OR {_WAITS.format('old')} AND NOT {_WAITS.format('new')}"
        for event, entry in {
            "INSERT": _entry(table, what, "new", "NULL", became, f"new.{column} IS NOT NULL"),
            "UPDATE": _entry(table, what, "new", was, became, changed),
            "DELETE": _entry(table, what, "old", was, "NULL", f"old.{column} IS NOT NULL"),
        }.items():
            bodies.setdefault((table, event), []).append(entry)
    sent_back = f"{_WAITS.format('new')} AND NOT old.needs_manual_grade"
    bodies["grade", "UPDATE"].append(_entry("grade", SENT_BACK, "new", "old.manual_score", "NULL", sent_back))
    return {
        (name := f"mlcourse_history_{table}_{event.lower()}"): f"CREATE TRIGGER IF NOT EXISTS {name} "
        f"{'BEFORE' if event == 'DELETE' else 'AFTER'} {event} ON {table} BEGIN {'; '.join(entries)}; END"
        for (table, event), entries in bodies.items()
    }


def _entry(table: str, what: str, row: str, was: str, became: str, when: str, every_row: bool = False) -> str:
    """The statement that records one change. Names are stored, not ids, so the record outlives what it is about."""
    in_a_cell = table != "submitted_notebook"
    cell = f"(SELECT name FROM base_cell WHERE id = {row}.cell_id)" if in_a_cell else "''"
    return f"""INSERT INTO mlcourse_history (student, lab, notebook, cell, what, was, became)
        SELECT work.student_id, assignment.name, notebook.name, {cell}, '{what}', {was}, {became}
        FROM {f"{table} AS {row}," if every_row else ""} submitted_notebook AS copy
        JOIN submitted_assignment AS work ON work.id = copy.assignment_id
        JOIN assignment ON assignment.id = work.assignment_id JOIN notebook ON notebook.id = copy.notebook_id
        WHERE copy.id = {row}.{"notebook_id" if in_a_cell else "id"} AND ({when})"""
