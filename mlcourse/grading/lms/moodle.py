"""Moodle's download of submissions, and its grading worksheet, which alone says when work came in."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import tzinfo

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.lms.download import Submission
from mlcourse.grading.lms.system import NUMBER, Found, GradeSheet, Lms, Target, ungrouped_points
from mlcourse.grading.roster import Roster
from mlcourse.grading.roster.class_list import columns_in, person_in
from mlcourse.grading.roster.names import NO_TEAM, Person, match_key, split_name
from mlcourse.grading.store import grants
from mlcourse.grading.store.grants import Grant
from mlcourse.grading.store.students import MOODLE, Origin
from mlcourse.grading.times import as_written, read_time
from mlcourse.marking.record import TIMESTAMP

DATE = re.compile(r"\d{4}.*\d[:.]\d\d")
PARTICIPANT = re.compile(r"(?P<label>\D+)(?P<number>\d+)")


class Moodle(Lms):
    name = MOODLE
    # name_participant_assignsubmission_file, as a folder or starting a file's name; the default group has no number
    file_name = re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
    skips_empty_cells = gives_only_names = True

    def submissions(self, found: Found, zone: tzinfo) -> list[Submission]:
        submissions: dict[str, Submission] = {}
        for match, entry in found:
            name, number = match["name"], match["number"]
            person = Person((), *split_name(name), system=MOODLE, key=number or NO_TEAM)
            address = f"{name}_{number}_assignsubmission_file_" if number else ""
            submission = Submission(person, address=address, anonymous=name == "Participant" or not number)
            submissions.setdefault(address or name, submission).files.append(entry)
        return list(submissions.values())

    def read_people(self, found: GradeSheet) -> None:
        headings = [match_key(heading) for heading in found.headings]
        first = next((column for column, heading in enumerate(headings) if heading), None)
        first = headings.index("identifier") if "identifier" in headings else first
        if first is None or sum(map(bool, headings)) < 3:
            return
        below = range(found.header + 1, len(found.sheet.rows))
        rows = {index: match for index in below if (match := PARTICIPANT.fullmatch(found.cell(index, first)))}
        if not rows or PARTICIPANT.fullmatch(found.headings[first]):
            return
        values = [{found.cell(index, column) for index in rows} for column in range(len(headings))]
        found.columns = _by_heading(headings) or _by_content(values)
        if not found.columns:
            return
        # In German the participant's number is headed ID, but it is another's in the next assignment.
        columns = {name: column for name, column in columns_in(found.headings).items() if column != first}
        emails = [
            column
            for column in range(found.columns["grade"])
            if any("@" in value for value in values[column])
        ]
        for index, match in rows.items():
            person = person_in(found.sheet.rows[index], columns)
            if emails and "identifier" not in headings:
                names, email = split_name(found.cell(index, first + 1)), found.cell(index, emails[0])
                person = Person(person.ids, *names, email)
            found.people[index] = replace(person, system=MOODLE, key=match["number"], label=match["label"])

    def is_their_row(self, row: Person, person: Person) -> bool:
        """The number can be a group's too, and older releases put the group's name first."""
        return bool(row.name) and match_key(person.name).endswith(match_key(row.name))

    def teams_in(self, sheet: GradeSheet, roster: Roster) -> dict[int, str]:
        """Where the headings are translated, the team is in the column that has the names on the download."""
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

    def learn_from(self, sheet: GradeSheet, roster: Roster, holders: dict[int, str]) -> None:
        _note_times(sheet, roster, holders)
        numbered = {person.key: row for row, person in sheet.people.items()}
        for student, origin in roster.origins.items():
            if origin.system == MOODLE:
                origin.number_is_shared = (
                    origin.key in numbered and holders.get(numbered[origin.key]) != student
                )

    def target(self, sheet: GradeSheet, choose: Callable[[], int]) -> Target:
        if "maximum" not in sheet.columns:
            raise UserError(
                f"{sheet.file_name} has no maximum grade: set the assignment to points, not a scale."
            )
        points, every = sheet.cell(min(sheet.people), sheet.columns["maximum"]), range(len(sheet.headings))
        if not re.fullmatch(r"\d[\d., ]*", points):
            raise UserError(
                f"The maximum grade in {sheet.file_name} is {points!r}: please download it again."
            )
        return Target(sheet, sheet.columns["grade"], *ungrouped_points(points), [*every], [sheet.header])

    def as_taken(self, target: Target, row: int, mark: float) -> tuple[float | None, str]:
        if target.sheet.cell(row, target.sheet.columns.get("open")).lower() == "no":
            return None, "their grade is locked in Moodle, so their mark is not in the upload"
        if target.maximum and round(mark, 2) > target.maximum:
            return target.maximum, "Moodle takes nothing above its maximum, so they were given that"
        return mark, ""

    def why_no_time(self, origin: Origin) -> str:
        return "lateness is unknown until you give Moodle's grading worksheet with --gradebook"


def _by_heading(headings: list[str]) -> dict[str, int]:
    if not {"identifier", "grade"} <= set(headings):
        return {}
    english = {
        "grade": "grade",
        "maximum": "maximumgrade",
        "scale": "scale",
        "status": "status",
        "due": "duedate",
        "team": "group",
        "open": "gradecanbechanged",
        "submitted": "lastmodifiedsubmission",
    }
    return {name: headings.index(heading) for name, heading in english.items() if heading in headings}


def _by_content(values: list[set[str]]) -> dict[str, int]:
    """In any language the grade comes just before a maximum that is the same for all, and then two dates."""

    def are_dates(cells: set[str]) -> bool:
        return all(cell == "-" or DATE.search(cell) and ": " not in cell for cell in cells)

    for column in reversed(range(2, len(values))):
        if len(values[column]) == 1 and NUMBER.fullmatch(min(values[column])):
            dates = [later for later in range(column, len(values)) if are_dates(values[later])]
            if len(dates) == 2:
                found = {"grade": column - 1, "maximum": column, "submitted": dates[0]}
                # Once anyone has an override, the status is followed by the dates to open, fall due and close.
                dated = [are_dates(cells - {""}) for cells in values[: column - 1]]
                for first in range(1, column - 3):
                    if all(dated[first : first + 3]) and values[first + 1] - {"", "-"}:
                        return found | {"due": first + 1}
                return found
    return {}


def _note_times(sheet: GradeSheet, roster: Roster, holders: dict[int, str]) -> None:
    """Store when each piece of work came in, and any date of their own that a student was shown."""
    course, lab = roster.course, roster.lab or ""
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
                # The worksheet does not say which version of the work its time is for.
                known = origin.time or origin.time_replaced
                if known and read_time(time, zone) <= read_time(known, zone):
                    raise UserError("the worksheet is out of date: get a new one, or edit timestamp.txt")
                origin.time = time
                write_atomic(course.submitted(lab, student) / TIMESTAMP, time)
        except UserError as problem:  # Without the date that it was due, a time could bring a wrong penalty.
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
