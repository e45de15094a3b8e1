"""Filling in the sheet that the LMS handed out, so that uploading it changes this lab's marks and no more."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from mlcourse.errors import Problem
from mlcourse.grading.intake.class_list import columns_in
from mlcourse.grading.intake.gradesheet import BLACKBOARD_COLUMN, CANVAS_COLUMN, NUMBER, GradeSheet
from mlcourse.grading.intake.names import BLACKBOARD, CANVAS, MOODLE, squashed
from mlcourse.grading.intake.submission import load_origins
from mlcourse.grading.results.marks import Result, is_formula, number
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.record import write_whole
from mlcourse.words import counted, listed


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


@dataclass
class Upload:
    path: Path
    system: str
    heading: str
    filled: int = 0
    remarks: list[str] = field(default_factory=list)


def upload_path(course: Course, lab: str, sheet: GradeSheet) -> Path:
    tabbed = sheet.system == BLACKBOARD and sheet.sheet.delimiter == "\t"
    return course.results(lab) / f"marks-for-{sheet.system.lower()}.{'xls' if tabbed else 'csv'}"


def find_target(course: Course, lab: str, sheet: GradeSheet, column: str | None = None) -> Target:
    """A column of marks for anything else is left out of the upload, where it could undo later changes."""
    headings = sheet.headings
    if sheet.system == MOODLE:
        if "maximum" not in sheet.columns:
            raise Problem(
                f"{sheet.file_name} has no maximum grade: set the assignment to points, not a scale."
            )
        points = sheet.cell(min(sheet.people), sheet.columns["maximum"])
        return Target(
            sheet, sheet.columns["grade"], *_points(points), [*range(len(headings))], [sheet.header]
        )
    pattern = CANVAS_COLUMN if sheet.system == CANVAS else BLACKBOARD_COLUMN
    columns = {
        index: match for index, heading in enumerate(headings) if (match := pattern.fullmatch(heading))
    }
    titles = {
        i: m["title"] for i, m in columns.items() if squashed(m["title"]) not in ("total", "weightedtotal")
    }
    chosen = _choose(course, lab, sheet, titles, column)
    if sheet.system == BLACKBOARD:
        points = columns[chosen]["points"] or ""
        if re.search(r"Percentage|Letter|Text|Complete", points):
            raise Problem(
                f"Set the column {titles[chosen]!r} to show a score in Blackboard, and download it again."
            )
        kept = [index for index in range(len(headings)) if index not in columns or index == chosen]
        return Target(sheet, chosen, *_points(points), kept, [sheet.header])
    above = range(sheet.header + 1, min(sheet.people))
    possible = [row for row in above if NUMBER.fullmatch(sheet.cell(row, chosen))]
    points = sheet.cell(possible[0], chosen) if possible else ""
    return Target(sheet, chosen, *_points(points), [*range(min(columns)), chosen], [sheet.header, *possible])


def _points(text: str) -> tuple[float | None, str]:
    """A maximum, and the decimal mark that it is written with: `10`, `10,00`, `1,000.00` or `1,000`."""
    found = re.search(r"(\d+(?:[., ]\d{3}(?!\d))*)(?:([.,])(\d+))?", text)
    if not found:
        return None, "."
    whole = re.sub(r"\D", "", found[1])
    return float(f"{whole}.{found[3] or 0}") or None, found[2] or "."


def _choose(course: Course, lab: str, sheet: GradeSheet, titles: dict[int, str], column: str | None) -> int:
    if column:
        exact = {squashed(column)}
        tests = [lambda i: bool(exact & {squashed(titles[i]), squashed(sheet.headings[i])})]
        tests += [lambda i: squashed(column) in squashed(sheet.headings[i])]
    else:
        exact = {squashed(origin.title) for origin in load_origins(course, lab).values()} | {squashed(lab)}
        others = [other for other in course.labs() if other != lab]
        free = {i for i in titles if not any(_numbered(titles[i], o) or _about(titles[i], o) for o in others)}
        tests = [
            lambda i: squashed(titles[i]) in exact - {""},
            lambda i: _numbered(titles[i], lab) and _about(titles[i], lab),
            lambda i: i in free and (_numbered(titles[i], lab) or _about(titles[i], lab)),
            lambda i: len(titles) == 1 and i in free,
        ]
    for test in tests:
        if len(matching := [index for index in titles if test(index)]) == 1:
            return matching[0]
        if matching:
            break
    if not titles:
        raise Problem(
            f"{sheet.file_name} has no column of marks: make the assignment first, and download it again."
        )
    choices = listed([repr(sheet.headings[index]) for index in matching or titles], "or")
    raise Problem(f"Which column of {sheet.file_name} is for {lab}? Name it with --column: {choices}.")


def _numbered(title: str, lab: str) -> bool:
    found = re.search(r"(?i)\b(?:lab|practical|notebook)[ _#-]*(\d+)", title)
    return found is not None and bool(re.match(rf"0*{int(found[1])}_", lab))


def _about(title: str, lab: str) -> bool:
    topic = "[ _-]?".join(squashed(re.sub(r"^\d+_", "", lab)))
    return bool(re.search(rf"(?i)(?<![^\W_]){topic}(?![^\W_])", title))


def fill(target: Target, results: list[Result], out_of: float, path: Path) -> Upload:
    """Only a finished mark goes in. An empty cell would wipe Canvas's, so other rows are left out there."""
    sheet, by_student = target.sheet, {result.student: result for result in results}
    owners = target.owners
    upload = Upload(path, sheet.system, sheet.headings[target.column])
    if not out_of:
        raise Problem("This lab carries no marks, so there is nothing to fill in.")
    scale = (target.maximum or out_of) / out_of
    # No LMS takes these from an upload, so making them safe for a spreadsheet changes nothing there.
    typed = {i for name, i in columns_in(sheet.headings).items() if name in ("name", "first", "last")}
    typed |= {i for i, heading in enumerate(sheet.headings) if squashed(heading) == "onlinetext"}
    rows, replaced = [sheet.sheet.rows[index] for index in target.preamble], 0
    for index in sheet.people:
        row, result = (
            _padded(sheet.sheet.rows[index], len(sheet.headings)),
            by_student.get(owners.get(index, "")),
        )
        mark = result and _mark(target, index, result, scale)
        if mark is not None:
            old, new = sheet.cell(index, target.column), f"{mark:.2f}"
            replaced += bool(NUMBER.fullmatch(old)) and float(old.replace(",", ".")) != float(new)
            row[target.column] = new.replace(".", target.decimal_mark)
            upload.filled += 1
        if mark is not None or sheet.system == MOODLE:
            rows.append(
                [f"'{cell}" if i in typed and is_formula(cell) else cell for i, cell in enumerate(row)]
            )
    for student in by_student.keys() - set(owners.values()):
        if by_student[student].status != "missing":
            by_student[student].flag(f"has no row in {sheet.file_name}, so their mark is not in the upload")
    if scale != 1:
        upload.remarks.append(f"scaled from {number(out_of)} to {number(target.maximum)}")
    if replaced:
        upload.remarks.append(f"changing {counted(replaced, 'mark')} already there")
    narrowed = [[_padded(row, len(sheet.headings))[index] for index in target.kept] for row in rows]
    quoted = sheet.sheet.quote_all or sheet.system == BLACKBOARD
    write_whole(path, replace(sheet.sheet, rows=narrowed, quote_all=quoted).to_bytes())
    return upload


def _mark(target: Target, row: int, result: Result, scale: float) -> float | None:
    sheet = target.sheet
    if result.status != "graded" or result.total is None:
        return None
    if sheet.system == CANVAS and (old := sheet.cell(row, target.column).upper()) in ("EX", "N/A"):
        result.flag(f"Canvas has {old} for them, so their mark is not in the upload")
        return None
    if sheet.cell(row, sheet.columns.get("open")).lower() == "no":
        result.flag("their grade is locked in Moodle, so their mark is not in the upload")
        return None
    if sheet.system == MOODLE and target.maximum and round(result.total * scale, 2) > target.maximum:
        result.flag("Moodle takes nothing above its maximum, so they were given that")
        return target.maximum
    return result.total * scale


def _padded(row: list[str], width: int) -> list[str]:
    return row + [""] * (width - len(row))
