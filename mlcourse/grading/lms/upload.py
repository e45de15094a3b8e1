"""Filling in the sheet that the LMS handed out, so that uploading it changes one column of marks and no more."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.lms.system import NUMBER, GradeSheet, Target
from mlcourse.grading.roster import Roster
from mlcourse.grading.roster.class_list import columns_in
from mlcourse.grading.roster.names import match_key
from mlcourse.grading.store import grants
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.students import load_origins
from mlcourse.text import counted, is_formula, listed, number

Test = Callable[[int], bool]  # of a column, by its index
EXCUSED = re.compile(r"ex(cused|empt)?", re.I)


@dataclass
class Upload:
    path: Path
    system: str
    heading: str
    filled: int = 0
    remarks: list[str] = field(default_factory=list)
    flags: dict[str, str] = field(default_factory=dict)  # by student, why their mark did not go in as it is


def files_in_words(folder: Path, files: dict[str, str], upload: Upload | None, noun: str) -> list[str]:
    """Return a list of what is in the folder, with any sheets to upload."""
    for earlier in folder.glob("marks-for-*"):
        files[earlier.name] = "from an earlier run: give --gradebook again before you upload it"
    if upload:
        filled = f"to upload: {counted(upload.filled, noun)} in {upload.heading!r}"
        files[upload.path.name] = ", ".join([filled, *upload.remarks])
    return [
        "",
        f"In {folder}:",
        *(f"  {name:<{max(map(len, files))}}  {what}" for name, what in files.items()),
    ]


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
    matched = Roster(course).match(list(sheet.people.values()))
    target.owners = {row: student for row, student in zip(sheet.people, matched, strict=True) if student}
    if not target.owners:
        raise UserError(f"Nobody in {sheet.file_name} is a student of this course. Is it from another?")
    return fill_in(target, marks, out_of, folder)


def find_target(course: Course, lab: str, sheet: GradeSheet, column: str | None = None) -> Target:
    return _target(sheet, lab, _named(sheet, column) if column else _suited_to(course, lab, _titles(sheet)))


def take_excusals(course: Course, lab: str, sheet: GradeSheet, column: int | None = None) -> list[str]:
    """Excuse whoever the LMS has excused, in that column or the one that surely names the lab, and say so."""
    titles = _titles(sheet)
    columns = [column] if column is not None else _passing(titles, _suited_to(course, lab, titles)[:-1])
    if len(columns) != 1:
        return []
    people = [one for row, one in sheet.people.items() if EXCUSED.fullmatch(sheet.cell(row, columns[0]))]
    decided = grants.latest(grants.load(course), lab, "excused", "no longer excused")
    new = [who for who in Roster(course, lab).match(people) if who and who not in decided]
    grants.add(course, [grants.Grant(who, "excused", f"from {sheet.file_name}", lab) for who in new])
    return [f"{who} is excused from {lab}, as {sheet.file_name} says.\n" for who in new]


def _passing(titles: dict[int, str], tests: Sequence[Test]) -> list[int]:
    return next(filter(None, ([index for index in titles if test(index)] for test in tests)), [])


def _titles(sheet: GradeSheet) -> dict[int, str]:
    titles = {index: match["title"] for index, match in sheet.mark_columns.items()}
    return {index: title for index, title in titles.items() if match_key(title) not in sheet.lms.worked_out}


def _target(sheet: GradeSheet, what: str, tests: Sequence[Test]) -> Target:
    """A column of marks for anything else is left out of the upload, where it could undo later changes."""
    return sheet.lms.target(sheet, lambda: _choose(sheet, what, tests))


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
        advice = sheet.lms.column_advice
        raise UserError(
            f"{sheet.file_name} has no column of marks: make the assignment first, and download it again{advice}."
        )
    if len(matching := _passing(titles, tests)) == 1:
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
    """Write the sheet to upload. Where an empty cell could wipe a mark, other students' rows are left out."""
    sheet, lms, width = target.sheet, target.sheet.lms, len(target.sheet.headings)
    suffix = lms.tabbed_suffix if sheet.sheet.delimiter == "\t" else "csv"
    path = folder / f"marks-for-{lms.name.lower()}.{suffix}"
    upload = Upload(path, lms.name, sheet.headings[target.column])
    upload.flags = dict.fromkeys(marks.keys() - set(target.owners.values()), target.has_no_row)
    if lms.marks_whole_teams and team_of:
        pairs = {(team, marks.get(student)) for student, team in team_of.items()}
        split = {team for team, count in Counter(team for team, _ in pairs).items() if count > 1}
        flag = f"their team's marks differ, and {lms.name} would give all one: enter it there, grading individually"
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
            mark, flag = lms.as_taken(target, index, marks[student] * scale)
            upload.flags |= {student: flag} if flag else {}
        if mark is not None:
            old, new = sheet.cell(index, target.column), f"{mark:.2f}"
            replaced += bool(NUMBER.fullmatch(old)) and float(old.replace(",", ".")) != float(new)
            row[target.column] = new.replace(".", "," if commas else target.decimal_mark)
            upload.filled += 1
        if mark is not None or lms.skips_empty_cells:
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
    quoted = sheet.sheet.quote_all or lms.quotes_every_cell
    write_atomic(path, replace(sheet.sheet, rows=narrowed, quote_all=quoted).to_bytes())
    return upload


def _padded(row: list[str], width: int) -> list[str]:
    return row + [""] * (width - len(row))
