"""What a class list or an LMS's sheet adds to the gradebook: names, who to expect, and Moodle's times."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING

from mlcourse.errors import Problem
from mlcourse.grading.intake.class_list import TEACHING, columns_in, listed_in, open_sheet, with_teaching
from mlcourse.grading.intake.filing import stamp
from mlcourse.grading.intake.gradesheet import DATE, GradeSheet, as_gradesheet
from mlcourse.grading.intake.names import MOODLE, Person, safe_id, squashed
from mlcourse.grading.intake.roll import Roll
from mlcourse.grading.intake.times import course_zone, read_time
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.record import TIMESTAMP, write_whole

if TYPE_CHECKING:
    from nbgrader.api import Gradebook


def read_class_list(path: Path) -> list[Person]:
    sheet = open_sheet(path)
    if marks := as_gradesheet(sheet, path.name):
        # Moodle's numbers and groups are for one assignment, and this list is for the whole course.
        teaching = columns_in(marks.headings, TEACHING)
        people = [
            Person(p.ids, p.first_name, p.last_name, p.email)
            if p.system == MOODLE
            else with_teaching(p, sheet.rows[row], teaching)
            for row, p in marks.people.items()
        ]
        return [person for person in people if person != Person()]
    return listed_in(sheet, path.name)


def read_gradesheet(path: Path) -> GradeSheet:
    if marks := as_gradesheet(open_sheet(path), path.name):
        return marks
    raise Problem(
        f"{path.name} is not a Canvas gradebook, a Moodle grading worksheet, a Blackboard Grade Center file or "
        "a Brightspace export of grades. If it is a class list, give it with --class-list."
    )


def enrol(course: Course, lab: str, people: Sequence[Person]) -> None:
    """Add names to the students we know, and add those we do not. Nobody is removed."""
    with course.lock(), course.gradebook() as gradebook:
        roll = Roll(course, lab, gradebook)
        add_to(roll, people, roll.match(people))
        roll.save()


def take_in_sheet(course: Course, lab: str, sheet: GradeSheet) -> dict[int, str]:
    """Enrol the sheet's students and note when they handed in. Returns whose mark belongs in each row."""
    with course.lock(), course.gradebook() as gradebook:
        roll = Roll(course, lab, gradebook)
        matched = dict(zip(sheet.people, roll.match(list(sheet.people.values())), strict=True))
        groups = _groups(sheet, roll, matched)
        handed_in = set(course.students(lab))
        if handed_in and handed_in.isdisjoint([*matched.values(), *groups.values()]):
            raise Problem(
                f"Nobody in {sheet.file_name} matches a submission of {lab}. Is it from another assignment, or "
                "anonymous? If the submissions' ids are your own, a --class-list can give them names."
            )
        alone = [
            row for row, person in sheet.people.items() if row not in groups and (person.name or person.ids)
        ]
        students = add_to(roll, [sheet.people[row] for row in alone], [matched[row] for row in alone])
        owners = {row: student for row, student in matched.items() if student}
        owners |= dict(zip(alone, students, strict=True)) | groups
        for group in groups.values():
            roll.origins[group].one_off = True
        if sheet.system == MOODLE:
            _note_times(course, lab, gradebook, roll, sheet, owners)
        roll.save()
    return owners


def students_in(course: Course, sheet: GradeSheet) -> dict[int, str]:
    """The student in each row of a sheet that belongs to no one lab. Nobody is enrolled."""
    with course.gradebook() as gradebook:
        matched = Roll(course, None, gradebook).match(list(sheet.people.values()))
    if not any(matched):
        raise Problem(f"Nobody in {sheet.file_name} is a student of this course. Is it from another?")
    return {row: student for row, student in zip(sheet.people, matched, strict=True) if student}


def add_to(roll: Roll, people: Sequence[Person], matched: list[str | None]) -> list[str]:
    names = Counter(squashed(person.name) for person in people)
    students = {}
    for index, person in in_order_of_claim(people):
        students[index] = matched[index] or roll.add(person, namesake=names[squashed(person.name)] > 1)
        roll.describe(students[index], person, trusted=True)
    return [students[index] for index in range(len(people))]


def in_order_of_claim(people: Sequence[Person]) -> list[tuple[int, Person]]:
    """With their places. The id o-neil goes to whoever is called that, before it can go to o'neil."""
    return sorted(enumerate(people), key=lambda pair: any(own != safe_id(own) for own in pair[1].ids[:1]))


def _groups(sheet: GradeSheet, roll: Roll, matched: dict[int, str | None]) -> dict[int, str]:
    """Moodle downloads a group's work once, under its name, and gives that name in each member's row."""
    if sheet.system != MOODLE:
        return {}
    named = {
        squashed(origin.name): student for student, origin in roll.origins.items() if origin.system == MOODLE
    }
    groups = {}
    for row, person in sheet.people.items():
        if matched[row] not in roll.origins or not person.name:
            cells = {squashed(sheet.cell(row, column)) for column in range(sheet.columns["grade"])}
            for name in (cells - {squashed(person.name), ""}) & named.keys():
                groups[row] = named[name]
    return groups


def _note_times(
    course: Course, lab: str, gradebook: "Gradebook", roll: Roll, sheet: GradeSheet, owners: dict[int, str]
) -> None:
    from nbgrader.api import Assignment, SubmittedAssignment

    zone = course_zone(course)
    graded = gradebook.db.query(SubmittedAssignment).join(Assignment).filter(Assignment.name == lab)
    submissions = {submission.student_id: submission for submission in graded}
    rows = defaultdict(list)
    for row, student in owners.items():
        rows[student].append(row)
    for student, theirs in rows.items():
        origin = roll.origins.get(student)
        if origin is None or origin.system != MOODLE or not course.submitted(lab, student).is_dir():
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
            Problem
        ) as problem:  # without the date that it was due, a time could only bring a wrong penalty
            origin.sheet_note = str(problem)
            continue
        if stamp(time) != origin.time:
            origin.time = stamp(time)
            write_whole(course.submitted(lab, student) / TIMESTAMP, origin.time)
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
    except Problem:
        raise Problem(f"the worksheet's time, {written!r}, could not be read with certainty") from None
