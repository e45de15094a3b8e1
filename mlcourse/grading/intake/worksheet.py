"""What only Moodle's worksheet says: when work came in, when each student's was due, and who is in a group."""

import re
from collections import defaultdict
from datetime import tzinfo

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.lms.gradesheet import DATE, GradeSheet
from mlcourse.grading.roster.names import match_key
from mlcourse.grading.roster.roster import Roster
from mlcourse.grading.store import grants
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.grants import Grant
from mlcourse.grading.store.students import MOODLE
from mlcourse.grading.times import as_written
from mlcourse.marking.record import TIMESTAMP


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


def note_times(course: Course, lab: str, roster: Roster, sheet: GradeSheet, holders: dict[int, str]) -> None:
    """Store when each piece of work came in, and any date of their own that a student was shown."""
    zone, rows, new = course.zone, defaultdict(list), []
    before = grants.latest(grants.load(course), lab, "date in the LMS")
    for row, student in holders.items():
        rows[student].append(row)
    for student, theirs in rows.items():
        origin = roster.origins.get(student)
        if origin is None or origin.system != MOODLE or not course.submitted(lab, student).is_dir():
            origin = None
        status, written = (sheet.cell(theirs[0], sheet.columns.get(name)) for name in ("status", "submitted"))
        unsettled = re.search("(?i)draft", status) or "xtension" in status and not DATE.search(status)
        note = f"Moodle says: {status}" if unsettled else ""
        try:
            due = max((due for row in theirs for due in _own_dates(sheet, row, zone)), default="")
            if due != (before[student].until if student in before else ""):
                new.append(Grant(student, "date in the LMS", f"from {sheet.file_name}", lab, until=due))
            if origin and written not in ("", "-") and (time := _certain_time(written, zone)) != origin.time:
                origin.time = time
                write_atomic(course.submitted(lab, student) / TIMESTAMP, time)
        except (
            UserError
        ) as problem:  # without the date that it was due, a time could only bring a wrong penalty
            note = str(problem)
        if origin:
            origin.late, origin.sheet_note = bool(re.search(r"\blate\b", status)), note
    grants.add(course, new)


def _own_dates(sheet: GradeSheet, row: int, zone: tzinfo) -> list[str]:
    """An override has a column. An extension is in the status, after a colon in every language."""
    phrases = [part for at in range(sheet.columns["grade"]) for part in sheet.cell(row, at).split(" - ")]
    extensions = [date for phrase in phrases if DATE.search(date := phrase.partition(": ")[2])]
    dates = [sheet.cell(row, sheet.columns.get("due")), *extensions]
    return [_certain_time(date, zone) for date in dates if date not in ("", "-")]


def _certain_time(written: str, zone: tzinfo) -> str:
    try:
        return as_written(written, zone)
    except UserError:
        raise UserError(f"the worksheet's time, {written!r}, could not be read with certainty") from None
