"""Telling a sheet's rows apart: the header and the data, from titles, units, totals and footnotes."""

import math
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from statistics import mode

import numpy as np

from mlcourse.tables import MAX_CELLS, Sheet
from mlcourse.text import some

from .numerals import Numeral, as_floats, is_missing, published_numeral, without_flag

# Such a name never makes a row a summary. It only makes it less likely that the numbers agree by chance.
SUMMARY = re.compile(
    r"total|totaal|gesamt|合[计計]|\b(sum|summe|suma|mean|average|avg|median|mittelwert|moyenne|promedio|"
    r"min|max|minimum|maximum|count|n|sd|std|st\.? ?dev|deviation)\b",
    re.I,
)
STATISTICS: list[Callable] = [np.nanmedian, np.nanmin, np.nanmax, np.nanstd, partial(np.nanstd, ddof=1)]
STATISTICS.append(lambda parts, axis: np.isfinite(parts).sum(axis))
MAX_GROUP = 500  # the rows that a subtotal may cover
CLOSING_ROWS = 8  # the last rows, which may cover them all


@dataclass(frozen=True)
class SheetRow:
    number: int  # as a spreadsheet shows it
    cells: list[str]
    numerals: list[Numeral | None]
    length: int  # how many cells it had in the file
    after_gap: bool

    def is_word(self, column: int) -> bool:
        return self.numerals[column] is None and not is_missing(self.cells[column])

    @property
    def first_cell(self) -> str:
        return next(cell for cell in self.cells if cell)


def filled_rows(raw: list[list[str]]) -> list[SheetRow]:
    """The rows that hold anything, tidied and padded to one width."""
    tidy = [[unicodedata.normalize("NFC", cell).strip() for cell in row] for row in raw]
    width = max(max((i + 1 for i, cell in enumerate(row) if cell), default=0) for row in tidy)
    rows = []
    for i, row in enumerate(tidy):
        if any(row):
            cells = (row + [""] * width)[:width]
            used = [cell for cell in cells if cell]
            is_heading = len(used) > 1 and all(cell == f"({n})" for n, cell in enumerate(used, start=1))
            numerals = [published_numeral(cell) if cell and not is_heading else None for cell in cells]
            rows.append(SheetRow(i + 1, cells, numerals, len(row), i > 0 and not any(tidy[i - 1])))
    return rows


def realigned(raw: list[list[str]], delimiter: str) -> list[list[str]] | None:
    """The cells of a table that was lined up by eye, with runs of tabs or spaces. None if it was not."""
    rows = [row for row in raw if any(cell.strip() for cell in row)]
    if delimiter == "\t" and len({len(row) for row in rows if len(row) > 1}) > 1:
        cells = [[cell for cell in row if cell.strip()] for row in raw]
        # A cell that is truly empty would leave its row with fewer than the others.
        widths = {len(row) for row in cells if len(row) > 1}
        moved = {tuple(i for i, cell in enumerate(row) if cell.strip()) for row in rows if len(row) > 1}
        return cells if len(widths) == 1 and len(moved) > 1 else None
    # A title may hold a comma, and a tab may stand before a last column of names.
    firsts = [row[0].strip() for row in rows if len(row) == 1 or delimiter == "\t"]
    spaced = sum(_numbers_in(first.split()) > 1 and not published_numeral(first) for first in firsts)
    if 2 * spaced < max(len(rows) - 3, 1):
        return None
    cells = [[word.strip('"') for word in re.findall(r'"[^"]*"|[^\t ]+', delimiter.join(row))] for row in raw]
    ends = [max((i + 1 for i, cell in enumerate(row) if published_numeral(cell)), default=0) for row in cells]
    lengths = [end for row, end in zip(cells, ends, strict=True) if _numbers_in(row) > 1]
    if not lengths or len(set(lengths[lengths.index(width := mode(lengths)) :])) > 1:
        return None  # A row with a cell missing would put its numbers in the wrong columns.
    # The words after a row's last number are one name or remark, and a longer line above the table is its title.
    top = ends.index(width)
    longest = max(len(row) for row, end in zip(cells, ends, strict=True) if end == width)
    ends[:top] = [0 if len(row) > longest else len(row) for row in cells[:top]]
    return [[*row[:end], " ".join(row[end:])] for row, end in zip(cells, ends, strict=True)]


def _numbers_in(cells: list[str]) -> int:
    return sum(bool(published_numeral(cell)) for cell in cells)


def numeric_columns(rows: list[SheetRow]) -> list[int]:
    """The columns that hold at least as many numbers as words."""
    counts = _numbers_by_column(rows)
    return sorted(c for c, numbers in counts.items() if numbers >= sum(row.is_word(c) for row in rows))


def _numbers_by_column(rows: list[SheetRow]) -> Counter[int]:
    return Counter(column for row in rows for column, number in enumerate(row.numerals) if number)


def split_heading(rows: list[SheetRow]) -> tuple[SheetRow | None, list[SheetRow]]:
    """The row of column names, if there is one, and the rows from the first of the data on."""
    top = rows[:200]
    counts = _numbers_by_column(top)
    numeric = sorted(column for column, count in counts.items() if 2 * count > max(counts.values()))
    complete = [i for i, row in enumerate(top) if all(row.numerals[column] for column in numeric)]
    # Export details such as "Rows, 40" can pass for a row or two of data, if an empty row follows them.
    first, third = (complete[min(n, len(complete) - 1)] if complete else len(top) for n in (0, 2))
    named = [i for i in range(third) if _names_columns(top[i], numeric) and (i < first or top[i].after_gap)]
    if named:
        apart = [i for i in named if top[i].after_gap and not _is_units(top[i], i - 1 in named)]
        start = max(apart, default=named[0])
        below = takewhile(lambda row: not any(row.numerals[c] for c in numeric), top[start + 1 :])
        # Group names above the header, and units below it, say less than the header does.
        heading = [top[start], *below]
        header = max(heading, key=lambda row: (not _is_units(row, row is not heading[0]), _variety(row)))
        return header, rows[rows.index(header) + 1 :]
    start = next(i for i, row in enumerate(top) if i == first or _is_data(row, numeric))
    if start + 1 < len(rows) and _is_numbered_header(rows[start], rows[start + 1], numeric):
        return rows[start], rows[start + 1 :]
    return None, rows[start:]


def _is_data(row: SheetRow, numeric: list[int]) -> bool:
    return any(row.numerals[column] for column in numeric) and row.length > numeric[-1]


def _names_columns(row: SheetRow, numeric: list[int]) -> bool:
    # pandas and R leave the first column, of row numbers, unnamed.
    columns = [column for column in numeric if column > 0 or row.cells[0]]
    words = sum(row.is_word(column) for column in columns)
    years = sum(_is_year(row.cells[column]) for column in columns)
    numbers = sum(row.numerals[column] is not None for column in columns)
    filled = sum(bool(row.cells[column]) for column in columns)
    return words > 0 and words >= numbers - years and 2 * filled > len(columns)


def _is_units(row: SheetRow, below_names: bool) -> bool:
    cells = [cell for cell in row.cells if cell]
    return below_names and all(re.fullmatch(r"[(\[].*[)\]]|[mck]?[mgls]|%|-|°.", cell) for cell in cells)


def _variety(row: SheetRow) -> int:
    return len({cell for column, cell in enumerate(row.cells) if row.is_word(column)})


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", without_flag(cell)))


def _is_numbered_header(row: SheetRow, below: SheetRow, numeric: list[int]) -> bool:
    """Whether the columns are named by years, or 0, 1, 2, ... as pandas names them."""
    named = [column for column in numeric if row.cells[column]]
    names, values = ([without_flag(r.cells[column]) for column in named] for r in (row, below))
    if len(names) < 2:
        return False
    if all(map(_is_year, names)):
        gaps = np.diff([int(name) for name in names])
        in_order = np.all((gaps * np.sign(gaps[0]) > 0) & (np.abs(gaps) <= 10))
        return bool(in_order) and not all(map(_is_year, values))
    counting = names == [str(i) for i in range(len(names))]
    return counting and (not row.cells[0] or all("." in value for value in values))


def second_table(body: list[SheetRow], numeric: list[int]) -> int:
    """Where a new header begins another table after an empty row, or else len(body)."""
    starts = (i for i, row in enumerate(body) if i and row.after_gap and _variety(row) > 1)
    return next((i for i in starts if all(body[i].is_word(column) for column in numeric)), len(body))


def summary_rows(body: list[SheetRow], numeric: list[int], decimal: str) -> list[SheetRow]:
    """Return the rows whose numbers sum up others: those since the last such row, or all the rest."""
    values = np.column_stack([as_floats([row.numerals[c] for row in body], decimal) for c in numeric])
    leaps = (np.abs(values) > 1.5 * np.abs(np.roll(values, 1, axis=0))).mean(axis=1) >= 0.5
    is_data, start = np.isfinite(values).any(axis=1), 0
    for i in [*np.flatnonzero(is_data[1:]) + 1, 0]:
        row, is_closing = body[i], i >= len(body) - CLOSING_ROWS
        is_named = any(SUMMARY.search(cell) for cell in row.cells[:2])
        lacks_a_word = any(not cell and body[i - 1].is_word(c) for c, cell in enumerate(row.cells))
        is_apart = row.after_gap or lacks_a_word
        # How unlikely an agreement must be: the more ordinary the row looks, the more rows there are like it.
        limit = 0.1 if is_named else 0.02 if is_apart else 1e-3 if i == len(body) - 1 else 1e-4 / len(body)
        runs = [slice(1, None)] if i == 0 else [slice(i)] if is_closing else []
        if 0 < i - start <= MAX_GROUP and (is_named or is_apart or leaps[i]):
            runs.append(slice(start, i))
        if any(_chance(values[i], values[run][is_data[run]], is_named, is_apart) < limit for run in runs):
            is_data[i], start = False, i + 1
    return [body[i] for i in np.flatnonzero(~is_data & np.isfinite(values).any(axis=1))]


def _chance(row: np.ndarray, parts: np.ndarray, is_named: bool, is_apart: bool) -> float:
    """Return roughly how likely an ordinary row is to agree so well with the totals or averages of `parts`."""
    if len(parts) < 2 or np.isnan(row).all():
        return 1
    row, parts = row[np.isfinite(row)], parts[:, np.isfinite(row)]
    step = 10.0 ** -np.array([len(f"{x:.9f}".rstrip("0").split(".")[1]) for x in row])  # of the last digit
    with warnings.catch_warnings(action="ignore"):  # A column may be empty in all these rows.
        total, mean = np.nansum(parts, axis=0), np.nanmean(parts, axis=0)
        is_total = np.abs(row - total) <= step * len(parts) ** 0.5 / 2  # The parts may have been rounded.
        is_mean = np.abs(row - mean) <= step * 0.501
        others = [np.abs(row - one(parts, axis=0)) <= step * 0.501 for one in STATISTICS if is_named]
        if is_named and max(one.mean() for one in [is_total | is_mean, *others]) > 0.5:
            return 0
        if not (is_named or is_apart):  # 10, 20, 30 only counts upwards.
            is_total &= np.abs(row) >= 1.9 * np.nanmax(np.abs(parts), axis=0)
        chances = np.fmin(step / np.where(is_total, np.abs(row) * len(parts), 2 * np.nanstd(parts, 0)), 1)
    agrees = is_total | is_mean
    return math.comb(len(row), int(agrees.sum())) * chances[agrees].prod() if agrees.mean() >= 0.5 else 1


class Notes:
    """Remarks in the order made. One that holds for several columns is made once, naming them together."""

    def __init__(self) -> None:
        self._columns: dict[tuple[str, str], list[str]] = {}

    def add(self, remark: str) -> None:
        self._columns.setdefault((remark, ""), [])

    def about(self, before: str, column: str, after: str) -> None:
        """The remark `before`, the column's name, and `after`."""
        self._columns.setdefault((before, after), []).append(repr(column))

    @property
    def lines(self) -> list[str]:
        return [before + some(columns, most=4) + after for (before, after), columns in self._columns.items()]


def row_numbers(rows: list[SheetRow]) -> str:
    return f"{'rows' if len(rows) > 1 else 'row'} {some([str(row.number) for row in rows], most=10)}"


def find_table(
    sheet: Sheet, name: str, decimal: str | None, header_row: int | None, keep: list, drop: list, notes: Notes
) -> tuple[SheetRow | None, list[SheetRow]]:
    raw = sheet.rows
    if lined_up := not sheet.tabs and realigned(raw, sheet.delimiter):
        raw = lined_up
        notes.add("Took each run of tabs or spaces for one break between columns.")
    if _is_one_column_of_decimal_commas(sheet, decimal):
        raw = [[",".join(row)] for row in raw]
        notes.add('Read one column with decimal commas. If these are two columns, give decimal=".".')
    if sum(map(any, raw)) * max(map(len, raw)) > 2 * MAX_CELLS:
        raise ValueError(f"{name} is too large: the limit is {MAX_CELLS:,} cells.")
    rows = filled_rows(raw)
    if not any(any(row.numerals) for row in rows):
        raise ValueError(
            f"{name} has no numbers in cells of their own. It ends with {' | '.join(rows[-1].cells)!r:.80}. "
            "It needs rows of data, with commas, semicolons or tabs between the columns."
        )
    header, body = split_heading(rows) if header_row is None else _split_at(rows, header_row)
    if not body:
        raise ValueError(f"{name} has no rows of data below its header.")
    top = (header or body[0]).number

    def leave_out(unwanted: list[SheetRow], why: str, remedy: str = "") -> None:
        if unwanted:
            start = unwanted[0].first_cell[:40]
            notes.add(f"Left out {row_numbers(unwanted)}, {why} (starting {start!r}).{remedy}")
            numbers = {row.number for row in unwanted}
            body[:] = [row for row in body if row.number not in numbers]

    leave_out([row for row in rows if row.number < top], "above the table")
    if header_row is None and header is None:
        notes.add(f"Found no header, so row {top} is data. If it holds names, give header_row={top}.")
    elif header_row is None and header and any(header.numerals):
        notes.add(f"Took row {top} for the names of the columns. If it is data, give header_row=0.")
    kept, dropped = _picked(body, keep), _picked(body, drop)
    decided = {row.number for row in kept + dropped}
    if numeric := numeric_columns(body):
        below = body[second_table(body, numeric) :]
        leave_out([row for row in below if row.number not in decided], "below the table")
        mark = decimal or ("," if sheet.delimiter == ";" else ".")
        summaries = [row for row in summary_rows(body, numeric, mark) if row.number not in decided]
        leave_out(summaries, "summing up the others", " To keep any, give keep_rows=[...].")
        leave_out([row for row in body if not any(row.numerals[c] for c in numeric)], "with no numbers")
        closing = [row for row in body[-CLOSING_ROWS:] if row.number not in decided]
        if named := [row for row in closing if SUMMARY.match(row.first_cell)]:
            doubt = f"{named[0].first_cell[:40]!r} does not sum up the others"
            notes.add(f"Kept {row_numbers(named)}: {doubt}. To drop any, give drop_rows=[...].")
    leave_out(dropped, "as you asked")
    if not body:
        raise ValueError(" ".join([f"{name} has no rows of data.", *notes.lines]))
    if not sheet.tabs and not lined_up:
        _refuse_overflowing_rows(header, body, sheet.delimiter)
    return header, body


def _is_one_column_of_decimal_commas(sheet: Sheet, decimal: str | None) -> bool:
    """A single column needs no separator, so a spreadsheet saves 1,5 bare, and it looks like two cells."""
    rows = [row for row in sheet.rows if any(row)]
    if sheet.tabs or sheet.delimiter != "," or decimal == "." or max(map(len, rows)) != 2:
        return False
    pairs = all(re.fullmatch(r"-?\d+,\d+", ",".join(row)) for row in rows if len(row) == 2)
    return pairs and (len(rows[0]) == 1 or decimal == ",")


def _split_at(rows: list[SheetRow], header_row: int) -> tuple[SheetRow | None, list[SheetRow]]:
    header = next((row for row in rows if row.number == header_row), None)
    if header is None and header_row != 0:
        raise ValueError(f"header_row must be the number of a row that is not empty, not {header_row!r}.")
    return header, [row for row in rows if row.number > header_row]


def _refuse_overflowing_rows(header: SheetRow | None, body: list[SheetRow], delimiter: str) -> None:
    """A stray separator shifts every later cell of its row into the wrong column."""
    width = header.length if header else Counter(row.length for row in body).most_common(1)[0][0]
    for row in body:
        if any(row.cells[width:]):
            raise ValueError(
                f"Row {row.number} has {row.length} cells, but the table has {width} columns. Give every "
                f"column a name, and put any cell that holds {delimiter!r} in quotation marks."
            )


def _picked(body: list[SheetRow], wanted: list) -> list[SheetRow]:
    """Return the rows with these numbers, or with these names in their first cells."""
    for one in set(wanted).difference(key for row in body for key in (row.number, row.first_cell)):
        raise ValueError(
            f"There is no row {one!r:.40} of data. Give its number in the file, or its first cell."
        )
    return [row for row in body if row.number in wanted or row.first_cell in wanted]
