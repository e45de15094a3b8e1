"""A student's history in words: every change to their marks and their team's, and every decision about them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC
from itertools import groupby

from mlcourse.errors import UserError
from mlcourse.grading.roster import Roster
from mlcourse.grading.roster.teams import Teams
from mlcourse.grading.store import grants, history
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.database import Database
from mlcourse.grading.store.grades import paragraphs
from mlcourse.grading.store.grants import Grant
from mlcourse.grading.store.history import HistoryEntry
from mlcourse.grading.store.students import load_teams
from mlcourse.grading.times import shown
from mlcourse.text import number

EVERY_LAB = "Every lab"


def histories(
    course: Course, students: Sequence[str], *, in_brief: bool = False
) -> dict[str, list[HistoryEntry]]:
    """Return each student's history, by lab and then in order of time."""
    holders = {
        lab: Teams(course, lab, Roster(course, lab)).holders
        for lab in course.labs()
        if load_teams(course, lab)
    }
    others = {some[student] for some in holders.values() for student in students if student in some}
    with Database(course) as db:
        changes = history.changes(db.sql, {*students, *others}, in_brief=in_brief)
    decided, roster = defaultdict(list), Roster(course)
    for grant in grants.load(course):
        what, time = _in_words(grant), grant.at.astimezone(UTC)
        entry = HistoryEntry(
            time, grant.lab or EVERY_LAB, "", "", history.DECIDED, None, what, grant.who, grant.why
        )
        decided[grant.student and (roster.find(grant.student) or grant.student)].append(entry)
    found = {}
    for student in students:
        theirs = [*decided[student], *changes.get(student, [])]
        for lab, some in holders.items():
            if some.get(student, student) != student:
                theirs += [one for one in changes.get(some[student], []) if one.lab == lab]
        labs = {one.lab for one in theirs}
        theirs = [one for one in decided[""] if one.lab in labs] + theirs
        found[student] = sorted(theirs, key=lambda one: (one.lab, one.time))
    return found


def history_in_words(course: Course, who: str, lab: str | None = None) -> str:
    """Return what `mlcourse history` prints. One who has left the gradebook can still be found by their id."""
    roster, lab = Roster(course), lab and course.lab(lab)
    student = roster.find(who, must_be_clear=True) or who
    changes = histories(course, [student])[student]
    if not changes and student not in roster.students:
        raise UserError(f"No student has the id, name or email address {who!r}.")
    changes = [one for one in changes if not lab or one.lab in (lab, EVERY_LAB)]
    zone, lines = course.zone, [roster.label(student)]
    for title, in_lab in groupby(changes, lambda one: one.lab):
        lines += ["", title]
        for (time, by, why), together in groupby(
            in_lab, lambda one: (shown(one.time, zone), one.who, one.why)
        ):
            lines.append(f"  {time}, {by}: {why}")
            lines += [f"      {movement(one, named=True)}" for one in together]
    lines += [] if changes else ["No marks have been recorded."]
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def _in_words(grant: Grant) -> str:
    if grant.what == "marks entered":
        marks = (f"{name or 'total'} {_value(mark)}" for name, mark in grant.marks.items())
        return f"marks from elsewhere: {', '.join(marks) or 'none'}"
    if grant.until or grant.hours:
        return f"{grant.what}: {grant.until}" if grant.until else f"{grant.what} of {grant.hours:g} hours"
    has_a_date = grant.what in ("due date", "date in the LMS", "extension", "standing extension")
    return f"{grant.what} ended" if has_a_date else grant.what


def movement(change: HistoryEntry, *, named: bool = False) -> str:
    if named and change.cell:
        return f"{change.cell}, {movement(change)}"
    if change.what == history.DECIDED:
        return str(change.became)
    if change.what == history.COMMENT:
        was, became = (paragraphs(str(text or "")) for text in (change.was, change.became))
        parts = [f"took out {_value(part)}" for part in was if part and part not in became]
        parts += [f"added {_value(part)}" for part in became if part and part not in was]
        return f"comment: {'; '.join(parts) or 'rearranged'}"
    if change.was == change.became and change.what != history.BY_HAND:
        return f"{change.what}: it stays at {_value(change.was)}"
    return f"{change.what}: from {_value(change.was)} to {_value(change.became)}"


def _value(value: float | str | None) -> str:
    if value is None or value == "":
        return "none"
    return f"“{' '.join(value.split())}”" if isinstance(value, str) else number(value)
