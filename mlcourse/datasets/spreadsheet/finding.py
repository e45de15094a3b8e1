"""From a sheet's rows to a header and a body, saying what lay around them."""

import re
from collections import Counter

from mlcourse.datasets.spreadsheet import layout
from mlcourse.datasets.spreadsheet.layout import Row
from mlcourse.datasets.spreadsheet.notes import Notes, row_numbers
from mlcourse.tables import MAX_CELLS, Sheet


def find_table(
    sheet: Sheet, name: str, decimal: str | None, header_row: int | None, notes: Notes
) -> tuple[Row | None, list[Row]]:
    raw = sheet.rows
    if not sheet.tabs and (cells := layout.realigned(raw, sheet.delimiter)):
        raw = cells
        notes.add("Took each run of tabs or spaces for one break between columns.")
    if _is_one_column_of_decimal_commas(sheet, decimal):
        raw = [[",".join(row)] for row in raw]
        notes.add('Read one column with decimal commas. If these are two columns, give decimal=".".')
    if sum(map(any, raw)) * max(map(len, raw)) > 2 * MAX_CELLS:
        raise ValueError(f"{name} is too large: the limit is {MAX_CELLS:,} cells.")
    rows = layout.filled_rows(raw)
    if not any(any(row.numerals) for row in rows):
        raise ValueError(
            f"{name} has no numbers in cells of their own. It ends with {' | '.join(rows[-1].cells)!r:.80}. "
            "It needs rows of data, with commas, semicolons or tabs between the columns."
        )
    header, body = layout.split_heading(rows) if header_row is None else _split_at(rows, header_row)
    if not body:
        raise ValueError(f"{name} has no rows of data below its header.")
    top = (header or body[0]).number
    _leave_out([row for row in rows if row.number < top], "above the table", notes)
    if header_row is None and header is None:
        notes.add(f"Found no header, so row {top} is data. If it holds names, give header_row={top}.")
    elif header_row is None and header and any(header.numerals):
        notes.add(f"Took row {top} for the names of the columns. If it is data, give header_row=0.")
    numeric = layout.numeric_columns(body)
    if numeric:
        end = layout.second_table(body, numeric)
        _leave_out(body[end:], "below the table", notes)
        body = body[:end]
        body = _without(body, layout.summary_rows(body, numeric), "summing up the others", notes)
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


def _split_at(rows: list[Row], header_row: int) -> tuple[Row | None, list[Row]]:
    header = next((row for row in rows if row.number == header_row), None)
    if header is None and header_row != 0:
        raise ValueError(f"header_row must be the number of a row that is not empty, not {header_row!r}.")
    return header, [row for row in rows if row.number > header_row]


def _refuse_overflowing_rows(header: Row | None, body: list[Row], delimiter: str) -> None:
    """A stray separator shifts every later cell of its row into the wrong column."""
    width = header.length if header else Counter(row.length for row in body).most_common(1)[0][0]
    for row in body:
        if any(row.cells[width:]):
            raise ValueError(
                f"Row {row.number} has {row.length} cells, but the table has {width} columns. Give every "
                f"column a name, and put any cell that holds {delimiter!r} in quotation marks."
            )


def _without(body: list[Row], unwanted: list[Row], why: str, notes: Notes) -> list[Row]:
    _leave_out(unwanted, why, notes)
    numbers = {row.number for row in unwanted}
    return [row for row in body if row.number not in numbers]


def _leave_out(rows: list[Row], why: str, notes: Notes) -> None:
    if rows:
        notes.add(f"Left out {row_numbers(rows)}, {why} (starting {rows[0].first_cell[:40]!r}).")
