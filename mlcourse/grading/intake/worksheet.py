"""What only Moodle's worksheet says: when work came in, when each student's was due, and who is in a group."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.intake.filing import stamp
from mlcourse.grading.lms.gradesheet import DATE, GradeSheet
from mlcourse.grading.roster.names import MOODLE, match_key
from mlcourse.grading.roster.roster import Roster
from mlcourse.grading.store.course import Course
from mlcourse.grading.times import course_zone, read_time
from mlcourse.marking.record import TIMESTAMP

if TYPE_CHECKING:
    from nbgrader.api import Gradebook


def teams_in(sheet: GradeSheet, roster: Roster) -> dict[int, str]:
    """By row. Where the headings are translated, it is the column that has the names on the download."""
    if sheet.system != MOODLE:
        return {}
    people = {match_key(name) for person in sheet.people.values() for name in (person.name, person.label)}
    downloaded = (
        {match_key(one.name) for one in roster.origins.values() if one.system == MOODLE} - people - {""}
    )
    naming = (
        column
        for column in reversed(range(sheet.columns["grade"]))
        if any(match_key(sheet.cell(row, column)) in downloaded for row in sheet.people)
    )
    column = sheet.columns.get("team", next(naming, None) if downloaded else None)
    return {row: team for row in sheet.people if (team := sheet.cell(row, column))}


def note_shared_numbers(roster: Roster, sheet: GradeSheet, holders: dict[int, str]) -> None:
    """`holders` says under whose id each row's work is."""
    numbered = {person.key: row for row, person in sheet.people.items()}
    for student, origin in roster.origins.items():
        if origin.system == MOODLE:
            origin.number_is_shared = origin.key in numbered and holders.get(numbered[origin.key]) != student


def note_times(
    course: Course,
    lab: str,
    gradebook: "Gradebook",
    roster: Roster,
    sheet: GradeSheet,
    holders: dict[int, str],
) -> None:
    from nbgrader.api import Assignment, SubmittedAssignment

    zone = course_zone(course)
    graded = gradebook.db.query(SubmittedAssignment).join(Assignment).filter(Assignment.name == lab)
    submissions = {submission.student_id: submission for submission in graded}
    rows = defaultdict(list)
    for row, student in holders.items():
        rows[student].append(row)
    for student, theirs in rows.items():
        origin = roster.origins.get(student)
        if origin is None or origin.system != MOODLE or not course.submitted(lab, student).is_dir():
            with suppress(UserError):  # Their work is not missing before the date that they were shown.
                if dates := [due for row in theirs for due in _own_dates(sheet, row, zone)]:
                    roster.details[student].due[lab] = stamp(max(dates))
            continue
        status, written = (sheet.cell(theirs[0], sheet.columns.get(name)) for name in ("status", "submitted"))
        origin.late = bool(re.search(r"\blate\b", status))
        unsettled = re.search("(?i)draft", status) or "xtension" in status and not DATE.search(status)
        origin.sheet_note = f"Moodle says: {status}" if unsettled else ""
        try:
            origin.due = stamp(
                max((due for row in theirs for due in _own_dates(sheet, row, zone)), default=None)
            )
            if written in ("", "-"):
                continue
            time = _certain_time(written, zone)
        except (
            UserError
        ) as problem:  # without the date that it was due, a time could only bring a wrong penalty
            origin.sheet_note = str(problem)
            continue
        if stamp(time) != origin.time:
            origin.time = stamp(time)
            write_atomic(course.submitted(lab, student) / TIMESTAMP, origin.time)
            if student in submissions:
                submissions[student].timestamp = time


def _own_dates(sheet: GradeSheet, row: int, zone: tzinfo) -> list[datetime]:
    """An override has a column. An extension is in the status, after a colon in every language."""
    phrases = [part for at in range(sheet.columns["grade"]) for part in sheet.cell(row, at).split(" - ")]
    extensions = [date for phrase in phrases if DATE.search(date := phrase.partition(": ")[2])]
    dates = [sheet.cell(row, sheet.columns.get("due")), *extensions]
    return [_certain_time(date, zone) for date in dates if date not in ("", "-")]


def _certain_time(written: str, zone: tzinfo) -> datetime:
    try:
        return read_time(written, zone)
    except UserError:
        raise UserError(f"the worksheet's time, {written!r}, could not be read with certainty") from None
