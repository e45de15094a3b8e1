"""The sheet of marks that an LMS hands out: which system's it is, and who is in each row."""

import re
from dataclasses import dataclass, field, replace

from mlcourse.grading.roster.class_list import cell_at, columns_in, is_a_remark, person_in
from mlcourse.grading.roster.names import Person, match_key, split_name
from mlcourse.grading.store.students import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from mlcourse.tables import Sheet

CANVAS_COLUMN = re.compile(r"(?P<title>.*) \(\d+\)")
BLACKBOARD_COLUMN = re.compile(r"(?P<title>.*?) *(?:\[(?P<points>[^\[\]]*)\])? *\|\d+")
BRIGHTSPACE_COLUMN = re.compile(
    r"(?i)(?P<title>.+) Points Grade(?: *<(?:.*?Max ?Points: ?(?P<points>[\d.,]+))?.*>)?"
)
END_OF_LINE = "endoflineindicator"  # Brightspace's last column
DATE = re.compile(r"\d{4}.*\d[:.]\d\d")
PARTICIPANT = re.compile(r"(?P<label>\D+)(?P<number>\d+)")
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")


@dataclass
class GradeSheet:
    system: str
    file_name: str
    sheet: Sheet
    header: int
    people: dict[int, Person]  # by row
    # Moodle's columns, by the names in _by_heading. It translates the headings.
    columns: dict[str, int] = field(default_factory=dict)

    @property
    def headings(self) -> list[str]:
        return [" ".join(cell.split()) for cell in self.sheet.rows[self.header]]

    def cell(self, row: int, column: int | None) -> str:
        return cell_at(self.sheet.rows[row], column)


def as_gradesheet(sheet: Sheet, file_name: str) -> GradeSheet | None:
    readers = {CANVAS: _canvas, BLACKBOARD: _blackboard, BRIGHTSPACE: _brightspace, MOODLE: _moodle}
    for header in range(min(len(sheet.rows), 30)):
        for system, read in readers.items():
            found = GradeSheet(system, file_name, sheet, header, {})
            read(found)
            if found.people:
                return found
    return None


def _canvas(found: GradeSheet) -> None:
    headings = [match_key(heading) for heading in found.headings]
    has_marks = any(map(CANVAS_COLUMN.fullmatch, found.headings))
    if "id" not in headings or not ("sisloginid" in headings or "section" in headings and has_marks):
        return
    columns = columns_in(found.headings)
    for index, row in enumerate(found.sheet.rows):
        key, person = cell_at(row, headings.index("id")).removesuffix(".0"), person_in(row, columns)
        if index > found.header and key.isdecimal() and person.name != "Test Student":
            found.people[index] = replace(person, system=CANVAS, key=key)


def _blackboard(found: GradeSheet) -> None:
    columns = columns_in(found.headings)
    if "username" not in columns or not any(map(BLACKBOARD_COLUMN.fullmatch, found.headings)):
        return
    for index, row in enumerate(found.sheet.rows):
        key, person = cell_at(row, columns["username"]), person_in(row, columns)
        if (
            index > found.header
            and key
            and not key.endswith("_previewuser")
            and row != found.sheet.rows[found.header]
        ):
            ids = tuple(dict.fromkeys([key, *person.ids]))
            found.people[index] = replace(person, ids=ids, system=BLACKBOARD, key=key)


def _brightspace(found: GradeSheet) -> None:
    headings = [match_key(heading) for heading in found.headings]
    keys = [headings.index(key) for key in ("orgdefinedid", "username") if key in headings]
    if not keys or not (END_OF_LINE in headings or any(map(BRIGHTSPACE_COLUMN.fullmatch, found.headings))):
        return
    columns = columns_in(found.headings)
    for index in range(found.header + 1, len(found.sheet.rows)):
        row = found.sheet.rows[index]
        person = person_in(row, columns)
        if person.ids and row != found.sheet.rows[found.header] and not is_a_remark(row, columns):
            found.people[index] = person  # with no key: nothing ties these ids to the numbers in its download


def _moodle(found: GradeSheet) -> None:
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
        column for column in range(found.columns["grade"]) if any("@" in value for value in values[column])
    ]
    for index, match in rows.items():
        person = person_in(found.sheet.rows[index], columns)
        if emails and "identifier" not in headings:
            names, email = split_name(found.cell(index, first + 1)), found.cell(index, emails[0])
            person = Person(person.ids, *names, email)
        found.people[index] = replace(person, system=MOODLE, key=match["number"], label=match["label"])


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
