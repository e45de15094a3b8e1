"""Telling a sheet's rows apart: the header and the data, from titles, units, totals and footnotes."""

import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, takewhile

from mlcourse.datasets.spreadsheet.numerals import Numeral, is_missing, published_numeral, without_flag
from mlcourse.tables import MAX_CELLS, Sheet

TOTAL = re.compile(r"((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|suma|gesamt|合计|合計)\W*", re.I)
AVERAGE = re.compile(r"(mean|average|avg|median|mittelwert|moyenne|promedio)\W*", re.I)
STATISTIC = re.compile(r"(min|max|minimum|maximum|count|n|sd|std|st\.? ?dev|standard deviation)\W*", re.I)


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
            is_heading = _numbers_the_columns([cell for cell in cells if cell])
            numerals = [published_numeral(cell) if cell and not is_heading else None for cell in cells]
            rows.append(SheetRow(i + 1, cells, numerals, len(row), i > 0 and not any(tidy[i - 1])))
    return rows


def _numbers_the_columns(cells: list[str]) -> bool:
    return len(cells) > 1 and all(cell == f"({i})" for i, cell in enumerate(cells, start=1))


def realigned(raw: list[list[str]], delimiter: str) -> list[list[str]] | None:
    """The cells of a table that was lined up by eye, with runs of tabs or spaces. None if it was not."""
    rows = [row for row in raw if any(cell.strip() for cell in row)]
    if delimiter == "\t" and len({len(row) for row in rows if len(row) > 1}) > 1:
        cells = [[cell for cell in row if cell.strip()] for row in raw]
        # A cell that is truly empty would leave its row with fewer than the others.
        widths = {len(row) for row in cells if len(row) > 1}
        moved = {tuple(i for i, cell in enumerate(row) if cell.strip()) for row in rows if len(row) > 1}
        return cells if len(widths) == 1 and len(moved) > 1 else None
    is_one_column = all(len(row) == 1 for row in rows)
    if is_one_column and 2 * sum(bool(published_numeral(row[0].strip())) for row in rows) < len(rows):
        cells = ["".join(row).split() for row in raw]
        widths = {len(row) for row in cells if sum(bool(published_numeral(cell)) for cell in row) > 1}
        return cells if len(widths) == 1 else None
    return None


def numeric_columns(rows: list[SheetRow]) -> list[int]:
    """The columns that hold at least as many numbers as words."""
    columns = []
    for column in range(len(rows[0].cells)):
        numbers = sum(row.numerals[column] is not None for row in rows)
        if numbers and numbers >= sum(row.is_word(column) for row in rows):
            columns.append(column)
    return columns


def split_heading(rows: list[SheetRow]) -> tuple[SheetRow | None, list[SheetRow]]:
    """The row of column names, if there is one, and the rows from the first of the data on."""
    top = rows[:200]
    numeric = _usual_numeric_columns(top)
    complete = [i for i, row in enumerate(top) if all(row.numerals[column] for column in numeric)]
    # Export details such as "Rows, 40" can pass for a row or two of data, if an empty row follows them.
    first, third = (complete[min(n, len(complete) - 1)] if complete else len(top) for n in (0, 2))
    named = [i for i in range(third) if _names_columns(top[i], numeric) and (i < first or top[i].after_gap)]
    if named:
        start = max(
            (i for i in named if top[i].after_gap and not _is_units(top[i], i - 1 in named)), default=named[0]
        )
        below = takewhile(lambda row: not any(row.numerals[c] for c in numeric), top[start + 1 :])
        # Group names above the header, and units below it, say less than the header does.
        heading = [top[start], *below]
        header = max(heading, key=lambda row: (not _is_units(row, row is not heading[0]), _variety(row)))
        return header, rows[rows.index(header) + 1 :]
    start = next(i for i, row in enumerate(top) if i == first or _is_data(row, numeric))
    if start + 1 < len(rows) and _is_numbered_header(rows[start], rows[start + 1], numeric):
        return rows[start], rows[start + 1 :]
    return None, rows[start:]


def _usual_numeric_columns(rows: list[SheetRow]) -> list[int]:
    counts = Counter(column for row in rows for column, number in enumerate(row.numerals) if number)
    return sorted(column for column, count in counts.items() if 2 * count > max(counts.values()))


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
        in_order = names in (sorted(names), sorted(names, reverse=True))
        return (
            in_order
            and all(0 < abs(int(b) - int(a)) <= 10 for a, b in pairwise(names))
            and not all(map(_is_year, values))
        )
    counting = names == [str(i) for i in range(len(names))]
    return counting and (not row.cells[0] or all("." in value for value in values))


def second_table(body: list[SheetRow], numeric: list[int]) -> int:
    """Where a new header begins another table after an empty row, or else len(body)."""
    for i, row in enumerate(body):
        if i and row.after_gap and _variety(row) > 1 and all(row.is_word(column) for column in numeric):
            return i
    return len(body)


def summary_rows(body: list[SheetRow], numeric: list[int]) -> list[SheetRow]:
    """Rows of totals or averages, known by their first cell or because they add up the rest."""
    uses = Counter(row.first_cell for row in body)
    found: list[SheetRow] = []
    for i, row in enumerate(body):
        name = row.first_cell
        # "Average" may be a rating and "Max" a name, so these count only once, and near the end.
        closing = uses[name] == 1 and i >= max(2, len(body) - 8)
        if TOTAL.fullmatch(name) or (
            closing and (AVERAGE.fullmatch(name) or (found and STATISTIC.fullmatch(name)))
        ):
            found.append(row)
    with_numbers = [row for row in body if any(row.numerals)]
    return found or [row for row in with_numbers[-1:] if _adds_up(row, with_numbers[:-1], numeric)]


def _adds_up(last: SheetRow, above: list[SheetRow], numeric: list[int]) -> bool:
    def is_sum(column: int, total: Numeral, decimal: str) -> bool:
        parts = [number.value(decimal) for row in above if (number := row.numerals[column])]
        value = total.value(decimal)
        return value not in parts and math.isclose(value, sum(parts), rel_tol=1e-4)

    totals = {column: total for column in numeric if (total := last.numerals[column])}
    # Among very few rows a sum can be chance, so the row must also stand apart from them.
    stands_apart = last.after_gap or not last.cells[0] or len(above) * len(totals) >= 6
    if len(above) < 2 or not totals or not (stands_apart or last.first_cell.lower().startswith("total")):
        return False
    # Other columns may hold an average, so two sums are enough in a long table.
    enough = min(len(totals), 2) if len(above) >= 6 else len(totals)
    return any(sum(is_sum(*total, decimal) for total in totals.items()) >= enough for decimal in ".,")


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
    return f"row{'s' * (len(rows) > 1)} {some([str(row.number) for row in rows])}"


def some(items: list[str], most: int = 10) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def find_table(
    sheet: Sheet, name: str, decimal: str | None, header_row: int | None, notes: Notes
) -> tuple[SheetRow | None, list[SheetRow]]:
    raw = sheet.rows
    if not sheet.tabs and (cells := realigned(raw, sheet.delimiter)):
        raw = cells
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
    _leave_out([row for row in rows if row.number < top], "above the table", notes)
    if header_row is None and header is None:
        notes.add(f"Found no header, so row {top} is data. If it holds names, give header_row={top}.")
    elif header_row is None and header and any(header.numerals):
        notes.add(f"Took row {top} for the names of the columns. If it is data, give header_row=0.")
    numeric = numeric_columns(body)
    if numeric:
        end = second_table(body, numeric)
        _leave_out(body[end:], "below the table", notes)
        body = body[:end]
        body = _without(body, summary_rows(body, numeric), "summing up the others", notes)
        wordy = [row for row in body if not any(row.numerals[column] for column in numeric)]
        body = _without(body, wordy, "with no numbers", notes)
    if not body:
        raise ValueError(" ".join([f"{name} has no rows of data.", *notes.lines]))
    if not sheet.tabs:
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


def _without(body: list[SheetRow], unwanted: list[SheetRow], why: str, notes: Notes) -> list[SheetRow]:
    _leave_out(unwanted, why, notes)
    numbers = {row.number for row in unwanted}
    return [row for row in body if row.number not in numbers]


def _leave_out(rows: list[SheetRow], why: str, notes: Notes) -> None:
    if rows:
        notes.add(f"Left out {row_numbers(rows)}, {why} (starting {rows[0].first_cell[:40]!r}).")
