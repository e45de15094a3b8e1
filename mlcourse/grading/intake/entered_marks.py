"""Taking marks that were given elsewhere, on paper or in an LMS's quiz, from a sheet: by question, or as a total."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.files import save_json
from mlcourse.grading.intake.enrol import add_to
from mlcourse.grading.lms import as_gradesheet
from mlcourse.grading.lms.upload import EXCUSED, find_target
from mlcourse.grading.roster import Roster
from mlcourse.grading.roster.class_list import cell_at, columns_in, header_of, open_sheet, rows_of_people
from mlcourse.grading.roster.names import Person, match_key
from mlcourse.grading.store import grants
from mlcourse.grading.store.course import OUTSIDE, Course
from mlcourse.grading.store.database import Database
from mlcourse.grading.store.grades import read_number
from mlcourse.grading.store.grants import TOTAL, Grant
from mlcourse.grading.store.students import CANVAS
from mlcourse.marking.lab import Item
from mlcourse.marking.record import Record
from mlcourse.tables import read_sheet
from mlcourse.text import counted, listed, number, one_line, some

SUFFIXES = (".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods")
TOTALS = (
    "total(marks?|score)?",
    "(final|exam)?(marks?|grade|score|points|result)|bewertung|note|percent(age)?",
)
ABSENT = re.compile(r"abs(ent)?|dns", re.I)
WAITING = re.compile(rf"{EXCUSED.pattern}|not yet graded|(requires|needs) grading", re.I)  # never a 0
NO_MARK = re.compile(rf"[-–—]*|n/?a|{ABSENT.pattern}|{WAITING.pattern}", re.I)
_MAXIMUM = re.compile(
    r"(?i)\s*(?:[(\[]?\s*(?:/|out of|max\w*:?)|[(\[])\s*(\d+(?:[.,]\d+)?)\s*(?:marks?|pts)?[)\]]?$"
)

Marks = dict[str, float | None]
# A row's index, whose it is, its marks as typed, and the maximum of its total.
SheetLine = tuple[int, Person, dict[str, str], float | None]


def exam_called(course: Course, typed: str) -> str:
    """Return the lab or exam that is meant, or else a name for a new one that was set elsewhere."""
    try:
        return course.lab(typed)
    except UserError:
        if re.fullmatch(r"[A-Za-z][\w-]{0,39}", typed) and typed.lower() not in ("term", "labs"):
            return typed
        raise


def enter(course: Course, lab: str, path: Path, column: str | None, out_of: float | None) -> str:
    """Enter all of the sheet's marks or none, and say what was done. A total is scaled from `out_of`."""
    items, roster = list(course.read_lab(lab).items.values()), Roster(course, lab)
    full = sum(item.out_of for item in items) or course.outside_maximum(lab) or out_of
    if not full or (out_of is not None and not 0 < out_of < 1e6):
        raise UserError(f"{lab} must be out of more than 0 marks.")
    given, scales, absent = dict[Person, Marks](), set[float](), []
    for index, person, cells, maximum in _rows(course, lab, path, items, column):
        if out_of and maximum and maximum != out_of:
            raise UserError(f"{path.name} is out of {maximum:g} by its headings, and not {out_of:g}.")
        try:
            marks = _marks(cells, items, out_of or maximum or full, full)
            if marks is not None and given.setdefault(person, marks) != marks:
                raise UserError("an earlier row gives this student another mark, so keep the one that counts")
        except UserError as why:
            raise UserError(f"Row {index + 1} of {path.name}: {why}. Nothing was changed.") from None
        if marks and TOTAL in marks:
            scales.add(out_of or maximum or full)
        elif marks is None and any(map(ABSENT.fullmatch, cells.values())):
            absent.append(person)
    if not given:
        raise UserError(f"{path.name} has no marks in it.")
    earlier, maxima = grants.latest(grants.load(course), lab, "marks entered"), [one.out_of for one in items]
    before = {who: one.marks for who, one in earlier.items()}
    for person, who in zip(absent, roster.match(absent), strict=True):
        if given.get(person) or before.get(who or ""):
            remedy = "Write none to remove the mark, or leave the cell empty to keep it."
            raise UserError(f"{who or _called(person)} is absent in {path.name}, but has a mark. {remedy}")
    students = _students(roster, list(given), path.name)
    lines = [f"Totals were scaled from {number(one)} to {number(full)}." for one in sorted(scales - {full})]
    if lab not in course.assessments():
        lines.append(f"{lab} is a new exam, out of {number(full)}. If that is a slip, delete exams/{lab}.")
        save_json(course.exam(lab) / OUTSIDE, {"out_of": full})
    new = {
        who: marks
        for who, marks in zip(students, given.values(), strict=True)
        if marks != before.get(who, {}) or (marks and earlier[who].out_of != (maxima or [full]))
    }
    with Database(course) as db:
        db.add_lab(lab)
    handed_in = new.keys() & set(course.students(lab))
    left = sorted(
        who for who in handed_in if new[who] and not (course.record(lab, who) or Record()).unreadable
    )
    entry = Grant("", "marks entered", f"from {path.name}", lab, out_of=maxima or [full])
    grants.add(course, [replace(entry, student=who, marks=new[who]) for who in new if who not in left])
    took = counted(len(new) - len(left), "student")
    lines.append(f"Took marks for {took}; {len(given) - len(new)} were already here.")
    lines += [
        f"  {who}: {_total(before[who])} → {_total(new[who])}"
        for who in new
        if before.get(who) and who not in left
    ]
    if left:
        lines.append(
            f"Left out {some(left)}, who handed in a notebook: change those marks with mlcourse mark {lab}."
        )
    return "\n".join(lines)


def _total(marks: Marks) -> str:
    return number(sum(mark or 0 for mark in marks.values())) if {*marks.values()} - {None} else "no mark"


def _called(person: Person) -> str:
    return one_line((*person.ids, person.name)[0] or person.email)


def _students(roster: Roster, people: list[Person], file_name: str) -> list[str]:
    """Return who they are. Once there is a class list, someone who is not in it is more likely a slip than new."""
    matched = roster.match(people)
    unknown = [one for one, who in zip(people, matched, strict=True) if not who]
    for one, who in zip(people, matched, strict=True):
        if who and roster.name(who) and (named := roster.called(one)) and who not in named:
            raise UserError(f"{file_name} gives the id of {roster.label(who)} to {one_line(one.name)}.")
    if unknown and any(map(roster.is_listed, roster.students)):
        raise UserError(
            f"{some([*map(_called, unknown)])} in {file_name} cannot be matched to a student of their own, so "
            "nothing was changed. Correct the sheet, or give a --class-list that has them."
        )
    new = iter(add_to(roster, unknown, [None] * len(unknown)))
    roster.save()
    return [who or next(new) for who in matched]


def _rows(course: Course, lab: str, path: Path, items: list[Item], column: str | None) -> Iterator[SheetLine]:
    sheet = open_sheet(path)
    for tab in sheet.tabs[1:]:
        if any(map(columns_in, read_sheet(path, tab).rows[:30])):
            raise UserError(f"Do the marks on {sheet.tabs[0]!r} or {tab!r} count? Save that sheet as a CSV.")
    if gradebook := as_gradesheet(sheet, path.name):
        target = find_target(course, lab, gradebook, column)
        for index, person in gradebook.people.items():
            yield index, person, {TOTAL: gradebook.cell(index, target.column)}, target.maximum
        return
    headings = [" ".join(cell.split()) for cell in sheet.rows[header_of(sheet, path.name)]]
    total, questions = (
        _total_column(headings, lab, column),
        {} if column else _question_columns(headings, items),
    )
    if total is None and not questions:
        names = f", or one for each question: {listed([item.name for item in items])}" if items else ""
        raise UserError(f"{path.name} needs a column headed mark or total{names}. Or name one with --column.")
    columns, maximum = {TOTAL: total} | questions, None if total is None else _maximum(headings[total])
    is_moodles = total is not None and re.search(r"/\d+[.,]\d\d$", headings[total])
    for index, person in rows_of_people(sheet, path.name):
        row = sheet.rows[index]
        if cell_at(row, max(at for at, one in enumerate(headings) if one) + 1).isdecimal():
            raise UserError(f"Row {index + 1} of {path.name} is too long. Does it have a decimal comma?")
        # In Canvas's analysis, a number heads the mark for each question drawn, and the id is Canvas's own.
        if "n correct" in headings:
            maximum = sum(read_number(one) or 0 for at, one in enumerate(headings) if cell_at(row, at))
            key, own = (
                dict(zip(headings, row, strict=False)).get(name, "").strip() for name in ("id", "sis_id")
            )
            person = replace(person, ids=(own, key) if own else (), system=CANVAS, key=key)
        # Moodle's report ends with averages, which in any language have only a last name.
        is_average = is_moodles and not (person.first_name or person.ids or person.email)
        if not (is_average or person.name.lower().endswith(" average")):
            yield index, person, {name: cell_at(row, at) for name, at in columns.items()}, maximum


def _maximum(heading: str) -> float | None:
    found = _MAXIMUM.search(heading)
    return read_number(found[1]) if found else 100 if re.search("(?i)%|percent", heading) else None


def _total_column(headings: list[str], lab: str, column: str | None) -> int | None:
    bare = [match_key(_MAXIMUM.sub("", heading)) for heading in headings]
    for pattern in [match_key(_MAXIMUM.sub("", column))] if column else [*TOTALS, match_key(lab)]:
        found = [at for at, heading in enumerate(bare) if re.fullmatch(pattern, heading)]
        if len(found) > 1:
            choices = listed([repr(headings[at]) for at in found], "or")
            raise UserError(f"Which column has the marks, {choices}? Name it with --column.")
        if found:
            return found[0]
    return None


def _question_columns(headings: list[str], items: list[Item]) -> dict[str, int]:
    """Return each question's column, going by its name, title or number; or nothing, unless they are just ours."""
    bare = [match_key(_MAXIMUM.sub("", heading)) for heading in headings]
    numbers = [
        int(found[1]) if (found := re.fullmatch(r"(?:q|question)?(\d\d?)", one)) else 0 for one in bare
    ]
    if "n correct" in headings:
        return {}
    if not items:  # The questions of an exam that was set elsewhere only add up to its total.
        return {headings[at]: at for at, place in enumerate(numbers) if place}
    columns = {}
    for place, item in enumerate(items, 1):
        names = match_key(item.name), match_key(item.title)
        found_at = [at for at in range(len(bare)) if bare[at] in names or numbers[at] == place]
        if len(found_at) == 1 and _maximum(headings[found_at[0]]) in (None, item.out_of):
            columns[item.name] = found_at[0]
    return columns if len(columns) == len(items) >= max(numbers) else {}


def _marks(cells: dict[str, str], items: list[Item], maximum: float, full: float) -> Marks | None:
    """Return one row's marks: None if it has none, and an empty dictionary if it says "none" to remove them."""
    if any(text.lower() == "none" for text in cells.values()):
        return {}
    if WAITING.fullmatch(cells[TOTAL]):
        return {TOTAL: None}
    maxima = {item.name: item.out_of for item in items}
    marks = {
        name: _mark(text, maxima.get(name, maximum), name or "the total") for name, text in cells.items()
    }
    total, added = marks.pop(TOTAL), sum(mark or 0 for mark in marks.values())
    if all(mark is None for mark in marks.values()):
        if not total and any(map(WAITING.fullmatch, cells.values())):
            return {TOTAL: None}
        # A spreadsheet's sum of an absent student's empty cells is 0.
        return None if total is None or (marks and not total) else {TOTAL: round(total * full / maximum, 4)}
    if total is not None and abs(total / maximum - added / (full if items else maximum)) > 0.005:
        raise UserError(
            f"the questions add up to {number(added)}, but the total is {number(total)}: "
            "correct it, or name the column that counts with --column"
        )
    if not items and total is None and None in marks.values():
        return {TOTAL: None}
    if not items:
        return _marks({TOTAL: str(added if total is None else total)}, [], maximum, full)
    # Beside a total, a dash is a question that was not attempted, as in Moodle. A blank still waits for its mark.
    return marks | {name: 0 for name in marks if total is not None and cells[name] == "-"}


def _mark(text: str, out_of: float, name: str) -> float | None:
    if NO_MARK.fullmatch(text):
        return None
    typed, slash, maximum = text.replace("%", "/100").partition("/")
    mark, scale = read_number(typed), read_number(maximum) if slash else out_of
    if mark is None or not scale or (scale != out_of and name != "the total"):
        raise UserError(f"{text[:40]!r} is not a mark for {name}")
    if not 0 <= mark <= scale:
        raise UserError(
            f"{name} is {number(mark)}, but it is out of {number(scale)}: correct it, or give --out-of"
        )
    return mark * out_of / scale if slash else mark
