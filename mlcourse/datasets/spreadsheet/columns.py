"""What each column of a table is for, and the numbers in it."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlcourse.text import some

from .layout import Notes, SheetRow, row_numbers
from .numerals import Numeral, is_missing

IDENTIFIER = re.compile(r"(.* )?(id|identifier|zip|zip code|postcode|phone|matrikelnummer)|id .*|unnamed \d+")
SERIAL = re.compile(r"(.* )?(no|nr|number|code)|index|row|student|(student|customer|user|patient)id|")
DATE_NAME = re.compile(r"(.* )?(date|datum|fecha|dob|timestamp)( .*)?")
DATE = re.compile(
    r"\d{1,4}[-/. ](\d\d?|[^\W\d]{3,9})[-/. ]\d{1,4}([ T].*)?|\d\d?:\d\d.*|\w{3,9} \d\d?, \d{4}"
)
DURATION = re.compile(r"\d\d?:\d\d(:\d\d)?")
WITH_UNIT = re.compile(r"-?[\d.,]+ ?([^\W\d][^\d\s]{0,5})")
PACKED_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d")
USUAL_CODES = (-9999, -999, -99, 999, 9999)
TOO_MANY_GAPS = "too many gaps"
LABEL_NAME = re.compile(r"labels?|class|target|species|cluster|category|group")


@dataclass(frozen=True)
class SheetColumn:
    name: str
    heading: str  # the header's own cell, which may be empty or repeated
    cells: list[str]
    numerals: list[Numeral | None]

    @property
    def words(self) -> str:
        """The heading in plain lower-case words: StudentID and student_id are both "student id"."""
        return " ".join(re.findall(r"[^\W_]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", self.heading).lower()))

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that its cells prove to be in use."""
        return {number.mark for number in self.numerals if number} - {""}

    @cached_property
    def flags(self) -> set[str]:
        """What follows its numbers, with "" for nothing."""
        return {number.flag for number in self.numerals if number}


def objection(column: SheetColumn, *, has_header: bool, has_flags: bool = False) -> str:
    """Why a column is no measurement, or "" if it is one."""
    cells = zip(column.cells, column.numerals, strict=True)
    filled = [cell for cell, number in cells if number or not is_missing(cell)]
    numbers = [number for number in column.numerals if number]
    if not filled:
        return "empty"
    # Letters after every number make a unit (12 s) or a name (7b), unless other columns show flags to be in use.
    is_lettered = not has_flags and all(flag.isalpha() for flag in column.flags)
    if is_lettered or 2 * len(numbers) < len(filled):
        return _kind_of_text(filled[:20])
    if DATE_NAME.fullmatch(column.words) or all(map(PACKED_DATE.fullmatch, filled)):
        return "dates or times"
    whole = all(cell.isdecimal() for cell in filled)
    named_as_serial = SERIAL.fullmatch(column.words) or column.heading.endswith("#")
    # Variants of one thing may share its number, in a list that is in order.
    distinct = 0.75 if whole and filled == sorted(filled, key=lambda cell: cell.zfill(40)) else 1
    serial = whole and has_header and len(set(filled)) >= distinct * len(filled) and named_as_serial
    padded = whole and any(len(cell) > 2 and cell.startswith("0") for cell in filled)
    if serial or padded or IDENTIFIER.fullmatch(column.words):
        return "identifiers"
    if _counts_within_groups(np.array([number.value() for number in numbers])):
        return "a counter that starts again"
    if 2 * len(numbers) < len(column.cells):
        return TOO_MANY_GAPS
    units = {number.unit for number in numbers}
    # 5 beside £5 is surely pounds, but 0.5 beside 50% may or may not be the same thing.
    return "mixed units" if len(units if "%" in units else units - {""}) > 1 else ""


def _counts_within_groups(x: np.ndarray) -> bool:
    """Whether it goes 1, 2, 3, ... and then back to the start, with the odd number skipped."""
    steps = np.diff(x)
    ones, restarts = np.sum(steps == 1), np.sum((steps < 0) & (x[1:] <= 1))
    counts_up = ones >= 6 and 0 < 2 * restarts <= ones and ones + restarts >= 0.9 * len(steps)
    return bool(counts_up and np.all(x % 1 == 0))


def _kind_of_text(cells: list[str]) -> str:
    if all(map(DURATION.fullmatch, cells)):
        return "dates or times; to use a duration, give it in minutes"
    if all(map(DATE.fullmatch, cells)):
        return "dates or times"
    units = {match and match[1] for match in map(WITH_UNIT.fullmatch, cells)}
    return "has a unit; to use it, move the unit to the heading" if len(units) == 1 and all(units) else "text"


def choose_label(columns: list[SheetColumn], objections: dict[str, str]) -> SheetColumn | None:
    """A column named like a label; or the first text that repeats, as classes do; or else names or IDs."""
    named = [c for c in columns if LABEL_NAME.fullmatch(c.words) and objections[c.name] != "empty"]
    texts = [c for c in columns if objections[c.name] == "text" and 2 * c.cells.count("") < len(c.cells)]
    classes = [c for c in texts if all(c.cells) and 1 < len(set(c.cells)) < len(c.cells)]
    identifiers = [c for c in columns if objections[c.name] == "identifiers" and c.words]
    return next(iter(named + classes + [c for c in texts if len(set(c.cells)) > 1] + identifiers), None)


def remark_on(column: SheetColumn, x: np.ndarray, notes: Notes) -> None:
    """Say what was assumed in reading the column as x, and what is doubtful about it."""
    name, numbers, known = column.name, [number for number in column.numerals if number], x[~np.isnan(x)]
    if column.flags - {""}:
        notes.about("Read the numbers in ", name, " without the flags or footnote marks after them.")
    if any(number.in_brackets for number in numbers):
        notes.about("Read numbers in brackets as negative in ", name, ".")
    if any(number.unit == "%" for number in numbers):
        notes.about("Read ", name, " in per cent, so 50% is 50.")
    doubt, kinds = "", len(set(known))
    in_blocks = 1 < kinds == np.count_nonzero(np.diff(known)) + 1 <= len(known) / 10
    if len(x) >= 10 and np.array_equal(x, np.arange(1, len(x) + 1)):
        doubt = "it only counts the rows"
    elif len(known) and np.all((known > 40_000) & (known < 50_000) & (known % 1 == 0)):
        doubt = "a spreadsheet stores dates as numbers like these"
    elif in_blocks and np.all(known % 1 == 0):
        doubt = "a few whole numbers in blocks may be classes, and if so, label= takes its name"
    if doubt:
        notes.about("Kept ", name, f", but check it: {doubt}.")


def blank_codes(x: np.ndarray, name: str, codes: list[float] | None, notes: Notes) -> None:
    """Turn the numbers that stand for "missing" into NaN: these codes, or with None, any that plainly do."""
    for code in USUAL_CODES if codes is None else codes:
        others = x[(x != code) & ~np.isnan(x)]
        if code in x and (codes is not None or _is_plainly_a_code(code, others)):
            overrule = " If not, give missing=[]." if codes is None else ""
            notes.about(f"Took {code:.15g} in ", name, f" to mean a missing value.{overrule}")
            x[x == code] = np.nan
    if codes is None:
        for code in _possible_codes(x[~np.isnan(x)]):
            remedy = f"It may mean a missing value: if so, give missing=[{code:.15g}]."
            notes.about(f"Kept {code:.15g} in ", name, f", where it repeats far from the rest. {remedy}")


def _is_plainly_a_code(code: float, others: np.ndarray) -> bool:
    return len(others) > 2 and bool(abs(code) > 4 * abs(others).max() or code < -99 < 0 <= others.min())


def _possible_codes(x: np.ndarray) -> list[float]:
    """The least value if it is negative, and the greatest, if it repeats and nothing else comes near it."""
    values, counts = np.unique(x, return_counts=True)
    if len(values) < 5:
        return []
    lowest = counts[0] > 2 and values[0] < 3 * min(values[1], 0)
    highest = counts[-1] > 2 and values[-1] > 5 * values[-2] > 0
    return values[[0, -1]][[lowest, highest]].tolist()


def sparse_columns(gaps: np.ndarray) -> list[int]:
    """The emptiest columns, as few as will let three quarters of the rows stay. None if two thirds would."""
    gaps = gaps[~gaps.all(axis=1)]
    if not len(gaps) or np.mean(gaps.any(axis=1)) <= 1 / 3:
        return []
    fullest_first = np.argsort(gaps.sum(axis=0), kind="stable")
    staying = 1 - np.logical_or.accumulate(gaps[:, fullest_first], axis=1).mean(axis=0)
    # Two columns always stay, as does any with few gaps.
    fewest = min(max(2, np.sum(gaps.mean(axis=0) <= 0.1)), gaps.shape[1])
    widths = range(fewest, gaps.shape[1] + 1)
    enough = [width for width in widths if staying[width - 1] >= 3 / 4]
    # If no choice will do that, strike a balance in which rows count for more than columns.
    width = max(enough) if enough else max(widths, key=lambda width: width * staying[width - 1] ** 2)
    return sorted(fullest_first[width:].tolist())


def describe_gaps(gaps: np.ndarray, columns: list[SheetColumn], body: list[SheetRow]) -> str:
    """One line on the rows that are left out: column by column, or if there are many, all together."""

    def cause(which: list[int]) -> str:
        rows = np.flatnonzero(gaps[:, which].any(axis=1))
        cells = dict.fromkeys(columns[j].cells[i] for j in which for i in np.flatnonzero(gaps[:, j]))
        names, found = some([repr(columns[j].name) for j in which], 4), some([f"{c!r:.30}" for c in cells], 4)
        where = names if len(which) == 1 else f"one or more of {names}"
        return f"{row_numbers([body[i] for i in rows])}, with no number for {where} (found {found})"

    gappy = np.flatnonzero(gaps.any(axis=0)).tolist()
    causes = [cause([j]) for j in gappy] if len(gappy) <= 3 else [cause(gappy)]
    return f"Kept {np.sum(~gaps.any(axis=1)):,} of {len(body):,} rows. Left out {'; '.join(causes)}."
