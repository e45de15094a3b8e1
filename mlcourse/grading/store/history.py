"""The record for appeals: every change to a mark, with who, when, from what, to what and why.

Triggers in the gradebook write it, in the same transaction as the change, so no route can pass it by.
They cannot know who or why: whoever makes a change adds those, with `signed`.
"""

import getpass
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from itertools import groupby
from typing import Any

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

# A trigger that named nbgrader's other tables would stop nbgrader from migrating them, so it looks here instead.
_NAMES = "CREATE TABLE IF NOT EXISTS mlcourse_names (id TEXT PRIMARY KEY, name TEXT, student TEXT, lab TEXT)"
_UNNAMED = """SELECT id, name, NULL, NULL FROM base_cell WHERE id NOT IN (SELECT id FROM mlcourse_names)
    UNION ALL SELECT copy.id, notebook.name, student_id, assignment.name FROM submitted_notebook AS copy
    JOIN submitted_assignment AS work ON work.id = copy.assignment_id JOIN notebook ON notebook.id = copy.notebook_id
    JOIN assignment ON assignment.id = work.assignment_id WHERE copy.id NOT IN (SELECT id FROM mlcourse_names)"""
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


def changes(
    db: sqlite3.Connection, students: Iterable[str], *, in_brief: bool = False
) -> dict[str, list[HistoryEntry]]:
    """Return each student's changes, oldest first. In brief, a submission's first automatic marks are added up."""
    first = f"what = '{AUTOMATIC}' AND was IS NULL AND :in_brief"
    theirs = "mlcourse_history WHERE student IN (SELECT value FROM json_each(:students))"
    query = f"""SELECT student, id, at, lab, notebook, cell, what, was, became, {_SIGNATURE}
        FROM {theirs} AND NOT ({first})
        UNION ALL SELECT student, min(id), at, lab, '', '', 'automatic marks', NULL, sum(became), {_SIGNATURE}
        FROM {theirs} AND {first} GROUP BY student, lab, why ORDER BY 1, 2"""
    rows = db.execute(query, {"students": json.dumps(list(students)), "in_brief": in_brief})
    return {
        student: _as_changes(row[2:] for row in own) for student, own in groupby(rows, lambda row: row[0])
    }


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


def keep(db: sqlite3.Connection) -> None:
    """Start the record in this gradebook unless it has one, and let it know the names of any new rows."""
    present = dict(db.execute("SELECT name, sql FROM sqlite_master"))
    if present.items() >= _triggers().items() and not db.execute(f"{_UNNAMED} LIMIT 1").fetchone():
        return
    if alone := not db.in_transaction:
        db.execute("BEGIN IMMEDIATE")
    is_new = not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'mlcourse_history'").fetchone()
    for statement in (_TABLE, _INDEX, _NAMES, f"INSERT INTO mlcourse_names {_UNNAMED}"):
        db.execute(statement)
    for name, trigger in _triggers().items():
        db.execute(f"DROP TRIGGER IF EXISTS {name}")
        db.execute(trigger)
    with signed(db, "as it stood when this record began", "not recorded"):
        for table, what, column, value in _WATCHED if is_new else ():
            db.execute(
                _entry(table, what, "old", "NULL", value.format("old"), f"old.{column} IS NOT NULL", True)
            )
    if alone:
        db.commit()


def name_copy(db: sqlite3.Connection, copy_id: str, student: str, lab: str, notebook: str) -> None:
    """Let the record know whose notebook a new row is, before any mark is written in it."""
    db.execute("REPLACE INTO mlcourse_names VALUES (?, ?, ?, ?)", (copy_id, notebook, student, lab))


@contextmanager
def signed(db: sqlite3.Connection, why: str, who: str | None = None) -> Iterator[None]:
    """Say who makes the changes in this block, and why. Use it inside a transaction."""
    (last,) = db.execute("SELECT coalesce(max(id), 0) FROM mlcourse_history").fetchone()
    yield
    db.execute("UPDATE mlcourse_history SET who = ?, why = ? WHERE id > ?", (who or account(), why, last))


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
            db: Any = session.connection().connection.driver_connection
            if not isinstance(db, sqlite3.Connection):
                return
            if not db.in_transaction:
                db.execute("BEGIN IMMEDIATE")  # so that nobody else's change can fall in between
            keep(db)
            session.info["signature"] = signed(db, THROUGH_NBGRADER)
            session.info["signature"].__enter__()

    @event.listens_for(Session, "after_flush")
    def after(session: Session, *_: object) -> None:
        if signature := session.info.pop("signature", None):
            signature.__exit__(None, None, None)


def account() -> str:
    """Return the name of whoever is logged in."""
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):  # a container may run as a user with no name
        return "not recorded"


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
        (name := f"mlcourse_history_{table}_{event.lower()}"): f"CREATE TRIGGER {name} "
        f"{'BEFORE' if event == 'DELETE' else 'AFTER'} {event} ON {table} BEGIN {'; '.join(entries)}; END"
        for (table, event), entries in bodies.items()
    }


def _entry(table: str, what: str, row: str, was: str, became: str, when: str, every_row: bool = False) -> str:
    """The statement that records one change. Names are stored, not ids, so the record outlives what it is about."""
    in_a_cell = table != "submitted_notebook"
    cell = f"(SELECT name FROM mlcourse_names WHERE id = {row}.cell_id)" if in_a_cell else "''"
    return f"""INSERT INTO mlcourse_history (student, lab, notebook, cell, what, was, became)
        SELECT copy.student, copy.lab, copy.name, {cell}, '{what}', {was}, {became}
        FROM {f"{table} AS {row}," if every_row else ""} mlcourse_names AS copy
        WHERE copy.id = {row}.{"notebook_id" if in_a_cell else "id"} AND ({when})"""
