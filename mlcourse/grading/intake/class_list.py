"""A class list, as a registry, an LMS or an instructor saves it."""

import re
from pathlib import Path

from mlcourse.datasets.spreadsheet.tables import Sheet, read_sheet
from mlcourse.errors import Problem
from mlcourse.grading.intake.names import Person, split_name, squashed

MOST_STUDENTS = 20_000

# Ids come in order of preference.
HEADINGS = {
    "student_id": "studentid|studentnumber|studentno|studentnum|idnumber|(registration|matriculation|candidate|roll)"
    "(number|no)|matrikelnummer",
    "id": "id|sid|userid",
    "username": "username|login|loginid|sisloginid|netid|lmsuserid|canvasid",
    "first": "firstnames?|givennames?|forenames?|first|vorname|prenom",
    "last": "lastname|surname|familyname|last|nachname",
    "name": "name|fullname|student|studentname|nom",
    "email": "(student|university)?e?mail(address|adresse)?",
}


def open_sheet(path: Path) -> Sheet:
    try:
        sheet = read_sheet(path)
    except ValueError as error:
        raise Problem(str(error)) from error
    if sum(1 for row in sheet.rows if any(row)) > MOST_STUDENTS:
        raise Problem(f"{path.name} has too many rows: the limit is {MOST_STUDENTS:,}.")
    return sheet


def columns_in(header: list[str]) -> dict[str, int]:
    headings = [squashed(cell) for cell in header]
    return {
        field: index
        for field, pattern in HEADINGS.items()
        for index in reversed(range(len(headings)))
        if re.fullmatch(pattern, headings[index])
    }


def cell_at(row: list[str], index: int | None) -> str:
    return " ".join(row[index].split()) if index is not None and index < len(row) else ""


def person_in(row: list[str], columns: dict[str, int]) -> Person:
    value = {field: cell_at(row, columns.get(field)) for field in HEADINGS}
    # A spreadsheet makes 1234 into 1234.0, and people write '0123 or ="0123" to stop it.
    ids = [
        re.sub(r"""^'|^="|"$|(?<=\d)\.0$""", "", value[field]) for field in ("student_id", "id", "username")
    ]
    first, last = value["first"], value["last"]
    if not (first and last) and value["name"]:
        first, last = (
            (first or value["name"], last or value["name"]) if first or last else split_name(value["name"])
        )
    email = value["email"] if "@" in value["email"] else ""
    return Person(tuple(dict.fromkeys(filter(None, ids))), first, last, email)


def listed_in(sheet: Sheet, file_name: str) -> list[Person]:
    start = max(range(min(len(sheet.rows), 30)), key=lambda index: len(columns_in(sheet.rows[index])))
    columns = columns_in(sheet.rows[start])
    if not columns:
        raise Problem(
            f"{file_name} needs a row of headings, with at least one of Student ID, Name and Email."
        )
    id_columns = [columns[field] for field in ("student_id", "id", "username") if field in columns]
    people: dict[Person, int] = {}
    row_of: dict[str, int] = {}
    for number, row in enumerate(sheet.rows[start + 1 :], start + 2):
        person = person_in(row, columns)
        if person == Person() or person in people or columns_in(row) == columns or _is_a_remark(row, columns):
            continue
        for own in (cell_at(row, column) for column in id_columns):
            if re.fullmatch(r"\d[.,]\d+E\+\d+", own, re.IGNORECASE):
                raise Problem(
                    f"Row {number} of {file_name} has the id {own}: format the ids as text, and save again."
                )
        if person.ids and (other := row_of.setdefault(person.ids[0].casefold(), number)) != number:
            raise Problem(
                f"Rows {other} and {number} of {file_name} give the id {person.ids[0]} to different people."
            )
        people[person] = number
    if not people:
        raise Problem(f"{file_name} has headings but no students.")
    return list(people)


def _is_a_remark(row: list[str], columns: dict[str, int]) -> bool:
    """A total or a footnote under the table, or a section's title within it."""
    filled = [cell.strip() for cell in row if cell.strip()]
    if re.match(r"(?i)((grand |sub)?totals?|count|sum|average|mean)\b(:| \d|$)|#", filled[0]):
        return True
    if len(filled) > 1 or not row[0].strip() or len(columns) == 1:
        return False
    return " " in filled[0] or ":" in filled[0]
