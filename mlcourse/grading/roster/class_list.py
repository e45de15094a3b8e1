"""A class list, as a registry, an LMS or an instructor saves it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.grading.roster.names import Person, match_key, split_name
from mlcourse.tables import Sheet, read_sheet

MAX_STUDENTS = 20_000

# Ids come in order of preference.
HEADINGS = {
    "student_id": "studentid|studentnumber|studentno|studentnum|idnumber|(registration|matriculation|candidate|roll)"
    "(number|no)|matrikelnummer|sisuserid|orgdefinedid",
    "id": "id|sid|userid",
    "username": "username|login|loginid|sisloginid|netid|lmsuserid",
    "canvas_id": "canvas(user)?id",
    "first": "firstnames?|givennames?|forenames?|first|vorname|prenom",
    "last": "lastname|surname|familyname|last|nachname",
    "name": "name|fullname|student|studentname|nom",
    "email": "(student|university)?e?mail(address|adresse)?",
}
IDS = ("student_id", "id", "username", "canvas_id")
# Who is taught with whom. Those who hand in one piece of work together are a team: see teams.py.
TEACHING = {
    "group": "((tutorial|tutor|lab|seminar|teaching|practical|class)?groups?|(lab)?sections?|tutorial|seminar)"
    "(name|number|no)?|gruppe|groupe",
    "tutor": "((lab|personal)?tutor|ta|teachingassistant|demonstrator|marker)s?(name)?",
}


def open_sheet(path: Path) -> Sheet:
    try:
        sheet = read_sheet(path)
    except ValueError as error:
        raise UserError(str(error)) from error
    if sum(1 for row in sheet.rows if any(row)) > MAX_STUDENTS:
        raise UserError(f"{path.name} has too many rows: the limit is {MAX_STUDENTS:,}.")
    return sheet


def columns_in(header: list[str], wanted: dict[str, str] = HEADINGS) -> dict[str, int]:
    headings = [match_key(cell) for cell in header]
    return {
        field: index
        for field, pattern in wanted.items()
        for index in reversed(range(len(headings)))
        if re.fullmatch(pattern, headings[index])
    }


def cell_at(row: list[str], index: int | None) -> str:
    return " ".join(row[index].split()) if index is not None and index < len(row) else ""


def person_in(row: list[str], columns: dict[str, int]) -> Person:
    value = {field: cell_at(row, columns.get(field)) for field in HEADINGS}
    # A spreadsheet makes 1234 into 1234.0, and people write '0123 or ="0123" to stop it.
    ids = [re.sub(r"""^['#]|^="|"$|(?<=\d)\.0$""", "", value[field]) for field in IDS]
    first, last = value["first"], value["last"]
    if not (first and last) and value["name"]:
        first, last = (
            (first or value["name"], last or value["name"]) if first or last else split_name(value["name"])
        )
    email = value["email"] if "@" in value["email"] else ""
    return Person(tuple(dict.fromkeys(filter(None, ids))), first, last, email)


def with_teaching(person: Person, row: list[str], columns: dict[str, int]) -> Person:
    group, tutor = (cell_at(row, columns[field]) if field in columns else None for field in TEACHING)
    return replace(person, teaching_group=group, tutor=tutor)


def header_of(sheet: Sheet, file_name: str) -> int:
    start = max(range(min(len(sheet.rows), 30)), key=lambda index: len(columns_in(sheet.rows[index])))
    if not columns_in(sheet.rows[start]):
        raise UserError(
            f"{file_name} needs a row of headings, with at least one of Student ID, Name and Email."
        )
    return start


def rows_of_people(sheet: Sheet, file_name: str) -> Iterator[tuple[int, Person]]:
    """Each row that names somebody, by its index."""
    start = header_of(sheet, file_name)
    columns = columns_in(sheet.rows[start])
    row_of: dict[str, tuple[int, Person]] = {}
    for index, row in enumerate(sheet.rows[start + 1 :], start + 1):
        person = person_in(row, columns)
        if person == Person() or columns_in(row) == columns or is_a_remark(row, columns):
            continue
        for own in person.ids:
            if re.fullmatch(r"\d[.,]\d+E\+\d+", own, re.IGNORECASE):
                raise UserError(
                    f"Row {index + 1} of {file_name} has the id {own}: format the ids as text, and save again."
                )
        for own in person.ids[:1]:
            first, other = row_of.setdefault(own.casefold(), (index, person))
            if other != person:
                raise UserError(
                    f"Rows {first + 1} and {index + 1} of {file_name} give the id {own} to different people."
                )
        yield index, person


def listed_in(sheet: Sheet, file_name: str) -> list[Person]:
    teaching = columns_in(sheet.rows[header_of(sheet, file_name)], TEACHING)
    rows = rows_of_people(sheet, file_name)
    people = dict.fromkeys(with_teaching(person, sheet.rows[index], teaching) for index, person in rows)
    if not people:
        raise UserError(f"{file_name} has headings but no students.")
    return list(people)


def is_a_remark(row: list[str], columns: dict[str, int]) -> bool:
    """A total or a footnote under the table, or a section's title within it."""
    filled = [cell.strip() for cell in row if cell.strip()]
    if re.match(r"(?i)((grand |sub)?totals?|count|sum|average|mean)\b(:| \d|$)|#(?![\w.@-]*$)", filled[0]):
        return True
    if not match_key("".join(filled)):
        return True
    if len(filled) > 1 or not row[0].strip() or len(columns) == 1:
        return False
    return " " in filled[0] or ":" in filled[0]
