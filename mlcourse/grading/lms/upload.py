"""Filling in the sheet that the LMS handed out, so that uploading it changes one column of marks and no more."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.intake.enrol import students_in
from mlcourse.grading.lms.gradesheet import (
    BLACKBOARD_COLUMN,
    BRIGHTSPACE_COLUMN,
    CANVAS_COLUMN,
    END_OF_LINE,
    NUMBER,
    GradeSheet,
)
from mlcourse.grading.roster.class_list import columns_in
from mlcourse.grading.roster.names import match_key
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.students import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, load_origins
from mlcourse.text import counted, is_formula, listed, number

MARK_COLUMNS = {CANVAS: CANVAS_COLUMN, BLACKBOARD: BLACKBOARD_COLUMN, BRIGHTSPACE: BRIGHTSPACE_COLUMN}

Test = Callable[[int], bool]  # of a column, by its index


@dataclass
class Target:
    """The column that the marks go in."""

    sheet: GradeSheet
    column: int
    maximum: float | None
    decimal_mark: str
    kept: list[int]  # the columns of the sheet to upload
    preamble: list[int]  # its rows above the students
    owners: dict[int, str] = field(default_factory=dict)  # whose mark belongs in each row

    @property
    def has_no_row(self) -> str:
        return f"has no row in {self.sheet.file_name}, so their mark is not in the upload"


@dataclass
class Upload:
    path: Path
    system: str
    heading: str
    filled: int = 0
    remarks: list[str] = field(default_factory=list)
    flags: dict[str, str] = field(default_factory=dict)  # by student, why their mark did not go in as it is


def send_back(
    course: Course,
    sheet: GradeSheet,
    marks: Mapping[str, float],
    out_of: float,
    folder: Path,
    *,
    title: str,
    column: str | None = None,
) -> Upload:
    """Fill in final marks that are no one lab's. They go in `column`, or else in the one called `title`."""
    titles = _titles(sheet)
    tests: list[Test] = [lambda i: match_key(titles[i]) == match_key(title)]
    target = _target(sheet, title, _named(sheet, column) if column else tests)
    target.owners = students_in(course, sheet)
    return fill_in(target, marks, out_of, folder)


def find_target(course: Course, lab: str, sheet: GradeSheet, column: str | None = None) -> Target:
    return _target(sheet, lab, _named(sheet, column) if column else _suited_to(course, lab, _titles(sheet)))


def _file_name(sheet: GradeSheet) -> str:
    tabbed = {BLACKBOARD: "xls", BRIGHTSPACE: "tsv"} if sheet.sheet.delimiter == "\t" else {}
    return f"marks-for-{sheet.system.lower()}.{tabbed.get(sheet.system, 'csv')}"


def _mark_columns(sheet: GradeSheet) -> dict[int, re.Match[str]]:
    pattern = MARK_COLUMNS.get(sheet.system)
    return {
        i: match for i, text in enumerate(sheet.headings) if pattern and (match := pattern.fullmatch(text))
    }


def _titles(sheet: GradeSheet) -> dict[int, str]:
    worked_out = ("total", "weightedtotal") if sheet.system == BLACKBOARD else ()
    return {i: m["title"] for i, m in _mark_columns(sheet).items() if match_key(m["title"]) not in worked_out}


def _target(sheet: GradeSheet, what: str, tests: Sequence[Test]) -> Target:
    """A column of marks for anything else is left out of the upload, where it could undo later changes."""
    every = range(len(sheet.headings))
    if sheet.system == MOODLE:
        if "maximum" not in sheet.columns:
            raise UserError(
                f"{sheet.file_name} has no maximum grade: set the assignment to points, not a scale."
            )
        points = sheet.cell(min(sheet.people), sheet.columns["maximum"])
        if not re.fullmatch(r"\d[\d., ]*", points):
            raise UserError(
                f"The maximum grade in {sheet.file_name} is {points!r}: please download it again."
            )
        return Target(sheet, sheet.columns["grade"], *_ungrouped_points(points), [*every], [sheet.header])
    columns, chosen = _mark_columns(sheet), _choose(sheet, what, tests)
    if sheet.system == BRIGHTSPACE:
        headings = [match_key(heading) for heading in sheet.headings]
        kept = [i for i in every if i == chosen or headings[i] in ("orgdefinedid", "username", END_OF_LINE)]
        return Target(
            sheet, chosen, *_ungrouped_points(columns[chosen]["points"] or ""), kept, [sheet.header]
        )
    if sheet.system == BLACKBOARD:
        points = columns[chosen]["points"] or ""
        if re.search(r"Percentage|Letter|Text|Complete", points):
            raise UserError(
                f"Set the column {columns[chosen]['title']!r} to show a score in Blackboard, and download it again."
            )
        kept = [index for index in every if index not in columns or index == chosen]
        return Target(sheet, chosen, *_points(points), kept, [sheet.header])
    if "id" not in map(match_key, sheet.headings[: min(columns)]):
        raise UserError(
            f"Canvas needs the columns of {sheet.file_name} in its own order: please export it again."
        )
    shown = {sheet.cell(row, chosen).lower() for row in sheet.people}
    if words := sorted(
        one for one in shown - {"ex", "n/a"} if re.fullmatch(r"(in)?complete|pass|fail|[a-f][+-]?", one)
    ):
        raise UserError(
            f"The column {columns[chosen]['title']!r} holds grades such as {words[0]!r}, and takes no marks: "
            "set it to display points in Canvas, and export it again."
        )
    above = range(sheet.header + 1, min(sheet.people))
    possible = [row for row in above if NUMBER.fullmatch(sheet.cell(row, chosen))]
    points = sheet.cell(possible[0], chosen) if possible else ""
    return Target(sheet, chosen, *_points(points), [*range(min(columns)), chosen], [sheet.header, *possible])


def _ungrouped_points(text: str) -> tuple[float | None, str]:
    """From a system that does not part the thousands, so that `100,000` is a hundred."""
    if not NUMBER.fullmatch(text):
        return _points(text)
    return float(text.replace(",", ".")) or None, "," if "," in text else "."


def _points(text: str) -> tuple[float | None, str]:
    """A maximum, and the decimal mark that it is written with: `10`, `10,00`, `1,000.00` or `1,000`."""
    found = re.search(r"(\d+(?:[., ]\d{3}(?!\d))*)(?:([.,])(\d+))?", text)
    if not found:
        return None, "."
    whole = re.sub(r"\D", "", found[1])
    return float(f"{whole}.{found[3] or 0}") or None, found[2] or "."


def _named(sheet: GradeSheet, column: str) -> list[Test]:
    titles, headings = _titles(sheet), sheet.headings
    return [
        lambda i: match_key(column) in (match_key(titles[i]), match_key(headings[i])),
        lambda i: match_key(column) in match_key(headings[i]),
    ]


def _suited_to(course: Course, lab: str, titles: dict[int, str]) -> list[Test]:
    exact = {match_key(origin.title) for origin in load_origins(course, lab).values()} | {match_key(lab)}
    others = [other for other in course.labs() if other != lab]
    free = {i for i in titles if not any(_numbered(titles[i], o) or _about(titles[i], o) for o in others)}
    free -= {i for i in titles if match_key(titles[i]).endswith("total")}
    return [
        lambda i: match_key(titles[i]) in exact - {""},
        lambda i: _numbered(titles[i], lab) and _about(titles[i], lab),
        lambda i: i in free and (_numbered(titles[i], lab) or _about(titles[i], lab)),
        lambda i: len(titles) == 1 and i in free,
    ]


def _choose(sheet: GradeSheet, what: str, tests: Sequence[Test]) -> int:
    """The one column that passes the first test that any does."""
    if not (titles := _titles(sheet)):
        advice = ", as a points grade" if sheet.system == BRIGHTSPACE else ""
        raise UserError(
            f"{sheet.file_name} has no column of marks: make the assignment first, and download it again{advice}."
        )
    matching = next(filter(None, ([index for index in titles if test(index)] for test in tests)), [])
    if len(matching) == 1:
        return matching[0]
    choices = listed([repr(sheet.headings[index]) for index in matching or titles], "or")
    raise UserError(f"Which column of {sheet.file_name} is for {what}? Name it with --column: {choices}.")


def _numbered(title: str, lab: str) -> bool:
    found = re.search(r"(?i)\b(?:lab|practical|notebook)[ _#-]*(\d+)", title)
    return found is not None and bool(re.match(rf"0*{int(found[1])}_", lab))


def _about(title: str, lab: str) -> bool:
    topic = "[ _-]?".join(match_key(re.sub(r"^\d+_", "", lab)))
    return bool(re.search(rf"(?i)(?<![^\W_]){topic}(?![^\W_])", title))


def fill_in(
    target: Target,
    marks: Mapping[str, float],
    out_of: float,
    folder: Path,
    team_of: Mapping[str, str] | None = None,
) -> Upload:
    """An empty cell may wipe a mark, so other students' rows are left out, except in Moodle, which skips it."""
    sheet, width = target.sheet, len(target.sheet.headings)
    path = folder / _file_name(sheet)
    upload = Upload(path, sheet.system, sheet.headings[target.column])
    upload.flags = dict.fromkeys(marks.keys() - set(target.owners.values()), target.has_no_row)
    if sheet.system == CANVAS and team_of:  # which gives each row's mark to the whole group
        pairs = {(team, marks.get(student)) for student, team in team_of.items()}
        split = {team for team, count in Counter(team for team, _ in pairs).items() if count > 1}
        flag = "their team's marks differ, and Canvas would give them all one: enter it there, grading individually"
        upload.flags |= {student: flag for student in marks if team_of.get(student) in split}
        marks = {student: mark for student, mark in marks.items() if team_of.get(student) not in split}
    scale = (target.maximum or out_of) / out_of
    commas = any(re.fullmatch(r"\d+,\d\d?", sheet.cell(index, target.column)) for index in sheet.people)
    # No LMS takes these from an upload, so making them safe for a spreadsheet changes nothing there.
    typed = {i for name, i in columns_in(sheet.headings).items() if name in ("name", "first", "last")}
    typed |= {i for i, heading in enumerate(sheet.headings) if match_key(heading) == "onlinetext"}
    rows, replaced = [sheet.sheet.rows[index] for index in target.preamble], 0
    for index in sheet.people:
        row, student, mark = _padded(sheet.sheet.rows[index], width), target.owners.get(index, ""), None
        if student in marks:
            mark, flag = _as_taken(target, index, marks[student] * scale)
            upload.flags |= {student: flag} if flag else {}
        if mark is not None:
            old, new = sheet.cell(index, target.column), f"{mark:.2f}"
            replaced += bool(NUMBER.fullmatch(old)) and float(old.replace(",", ".")) != float(new)
            row[target.column] = new.replace(".", "," if commas else target.decimal_mark)
            upload.filled += 1
        if mark is not None or sheet.system == MOODLE:
            rows.append(
                [f"'{cell}" if i in typed and is_formula(cell) else cell for i, cell in enumerate(row)]
            )
    if scale != 1:
        upload.remarks.append(f"scaled from {number(out_of)} to {number(target.maximum)}")
    if not target.maximum:
        upload.remarks.append(f"out of {number(out_of)}, as the sheet gives no maximum")
    if replaced:
        upload.remarks.append(f"changing {counted(replaced, 'mark')} already there")
    narrowed = [[_padded(row, width)[index] for index in target.kept] for row in rows]
    quoted = sheet.sheet.quote_all or sheet.system == BLACKBOARD
    write_atomic(path, replace(sheet.sheet, rows=narrowed, quote_all=quoted).to_bytes())
    return upload


def _as_taken(target: Target, row: int, mark: float) -> tuple[float | None, str]:
    """What can go in that row, and the reason if the LMS will not simply take the mark."""
    sheet = target.sheet
    if sheet.system == CANVAS and (old := sheet.cell(row, target.column).upper()) in ("EX", "N/A"):
        return None, f"Canvas has {old} for them, so their mark is not in the upload"
    if sheet.cell(row, sheet.columns.get("open")).lower() == "no":
        return None, "their grade is locked in Moodle, so their mark is not in the upload"
    if target.maximum and round(mark, 2) > target.maximum:
        if sheet.system == MOODLE:
            return target.maximum, "Moodle takes nothing above its maximum, so they were given that"
        if sheet.system == BRIGHTSPACE:
            return (
                mark,
                "Brightspace will cut their mark to its maximum, unless the item is set to Can Exceed",
            )
    return mark, ""


def _padded(row: list[str], width: int) -> list[str]:
    return row + [""] * (width - len(row))
