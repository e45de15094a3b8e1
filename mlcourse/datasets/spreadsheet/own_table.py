"""A learner's own spreadsheet as a Dataset, with a note of everything that was left out or assumed."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from mlcourse.datasets.dataset import Dataset
from mlcourse.datasets.spreadsheet import layout
from mlcourse.datasets.spreadsheet.columns import Column, choose_label, objection, values
from mlcourse.datasets.spreadsheet.layout import Row
from mlcourse.datasets.spreadsheet.tables import MOST_CELLS, Sheet, read_sheet
from mlcourse.errors import plain_errors


@plain_errors
def read_table(
    path: str | PathLike[str],
    *,
    columns: Sequence[str] | None = None,
    label: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Read a CSV, TSV or xlsx file. What it leaves out or assumes is shown, and kept in `.notes`.

    It works these out unless you give them: the `columns` to put in X, the column that is the `label`,
    the `decimal` mark ("." or ","), the `header_row` (counting from 1, or 0 for none) and which `sheet`.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    source, name = read_sheet(path, sheet), Path(path).name
    notes = _notes_on_file(source) if sheet is None else []
    header, body = _find_table(source, name, decimal, header_row, notes)
    features, labels = _choose(_columns(header, body), columns, label, header is not None, notes)
    if not features:
        raise ValueError(" ".join([f"{name} has no column of measurements.", *notes]))
    for column in features:
        if not any(column.numerals):
            raise ValueError(
                f"The column {column.name!r} holds no numbers ({objection(column, has_header=True)})."
            )
    in_file = set().union(*(column.marks for column in features))
    marks = [decimal or _decimal_mark(column, in_file, source, body, notes) for column in features]
    X = np.column_stack([values(column, mark, notes) for column, mark in zip(features, marks, strict=True)])
    for column, gaps in zip(features, np.isnan(X).T, strict=True):
        if gaps.any():
            found = _some([f"{cell!r:.30}" for cell in dict.fromkeys(np.array(column.cells, object)[gaps])])
            rows = _numbers([body[i] for i in np.flatnonzero(gaps)])
            notes.append(f"Left out {rows}, with no number for {column.name!r} (found {found}).")
    keep = ~np.isnan(X).any(axis=1)
    if not keep.any():
        raise ValueError(
            " ".join([f"Every row of {name} has a gap. Choose fewer with columns=[...].", *notes])
        )
    for note in notes:
        print(note, file=sys.stderr)
    return Dataset(X[keep], [c.name for c in features], _labels(labels, keep), f"From {name}", notes)


def _notes_on_file(sheet: Sheet) -> list[str]:
    if len(sheet.tabs) > 1:
        return [f"Read the sheet {sheet.tabs[0]!r}, and left out {_some(list(map(repr, sheet.tabs[1:])))}."]
    if sheet.encoding == "cp1252":
        return ['Read the text as Western European. If any letters look wrong, save it as "CSV UTF-8".']
    return []


def _find_table(
    sheet: Sheet, name: str, decimal: str | None, header_row: int | None, notes: list[str]
) -> tuple[Row | None, list[Row]]:
    raw = sheet.rows
    if _is_one_column_of_decimal_commas(sheet, decimal):
        raw = [[",".join(row)] for row in raw]
        notes.append('Read one column with decimal commas. If these are two columns, give decimal=".".')
    if sum(map(any, raw)) * max(map(len, raw)) > 2 * MOST_CELLS:
        raise ValueError(f"{name} is too large: the limit is {MOST_CELLS:,} cells.")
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
        notes.append(f"Found no header, so row {top} is data. If it holds names, give header_row={top}.")
    elif header_row is None and header and any(header.numerals):
        notes.append(f"Took row {top} for the names of the columns. If it is data, give header_row=0.")
    numeric = layout.numeric_columns(body)
    if numeric:
        end = layout.second_table(body, numeric)
        _leave_out(body[end:], "below the table", notes)
        body = body[:end]
        body = _without(body, layout.summary_rows(body, numeric), "summing up the others", notes)
        wordy = [row for row in body if not any(row.numerals[column] for column in numeric)]
        body = _without(body, wordy, "with no numbers", notes)
    if not body:
        raise ValueError(" ".join([f"{name} has no rows of data.", *notes]))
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


def _columns(header: Row | None, body: list[Row]) -> list[Column]:
    columns: dict[str, Column] = {}
    for i in range(len(body[0].cells)):
        heading = " ".join(header.cells[i].split()) if header else ""
        cells = [row.cells[i] for row in body]
        if heading or any(cells):
            name = heading or f"column {i + 1}"
            while name in columns:
                name += f" (column {i + 1})"
            columns[name] = Column(name, heading, cells, [row.numerals[i] for row in body])
    return list(columns.values())


def _choose(
    table: list[Column], wanted: Sequence[str] | None, label: str | None, has_header: bool, notes: list[str]
) -> tuple[list[Column], Column | None]:
    """The columns for X, and the column of labels."""
    objections = {column.name: objection(column, has_header=has_header) for column in table}
    chosen = [_named(name, table) for name in ([wanted] if isinstance(wanted, str) else wanted or [])]
    others = [column for column in table if column not in chosen]
    labels = choose_label(others, objections) if label is None else _named(label, table)
    if labels and label is None:
        notes.append(f"Took the labels from {labels.name!r}, so it is not in X.")
    if wanted is not None:
        return chosen, labels
    others = [column for column in table if column is not labels]
    if unfit := [
        f"{column.name!r} ({objections[column.name]})" for column in others if objections[column.name]
    ]:
        notes.append(f"Left out the column{'s' * (len(unfit) > 1)} {_some(unfit, most=50)}.")
    return [column for column in others if not objections[column.name]], labels


def _named(name: str, table: list[Column]) -> Column:
    exact = [column for column in table if column.name == name]
    for column in exact or [c for c in table if c.name.casefold() == str(name).strip().casefold()]:
        return column
    raise ValueError(f"There is no column {name!r}. Choose from: {_some([c.name for c in table], most=50)}.")


def _decimal_mark(column: Column, in_file: set[str], sheet: Sheet, body: list[Row], notes: list[str]) -> str:
    """Settle whether 1,234 and 1.234 are a little over one, or over a thousand."""
    i = next((i for i, number in enumerate(column.numerals) if number and number.ambiguous), None)
    if i is None:
        return "."
    cell, proven = column.cells[i], column.marks or in_file
    if len(column.marks) == 1 or (proven == {"."} and "." in cell):
        return min(proven)
    # Semicolons between the cells go with decimal commas; anything else goes with decimal points.
    usual = "," if sheet.delimiter == ";" else "."
    if len(proven) > 1 or (not proven and usual not in cell):
        raise ValueError(
            f"Row {body[i].number} has {cell} for {column.name!r}, and I cannot tell whether that mark is "
            'for decimals or thousands. Say which is the decimal mark: decimal="." or decimal=",".'
        )
    mark = min(proven, default=usual)
    if (sheet.delimiter != "," or "," in cell + mark) and (number := column.numerals[i]):
        other = "," if mark == "." else "."
        notes.append(
            f'Read {cell} in {column.name!r} as {number.value(mark):g}. If not, give decimal="{other}".'
        )
    return mark


def _labels(column: Column | None, keep: np.ndarray) -> np.ndarray | None:
    if column is None:
        return None
    # Objects, because NumPy would pad every string to the length of the longest.
    cells = np.array(column.cells, dtype=object)[keep]
    if all(re.fullmatch(r"0|[+-]?[1-9][0-9]{0,17}", cell) for cell in cells):
        return cells.astype(np.int64)
    return cells if max(map(len, cells)) > 100 else cells.astype(str)


def _without(body: list[Row], unwanted: list[Row], why: str, notes: list[str]) -> list[Row]:
    _leave_out(unwanted, why, notes)
    numbers = {row.number for row in unwanted}
    return [row for row in body if row.number not in numbers]


def _leave_out(rows: list[Row], why: str, notes: list[str]) -> None:
    if rows:
        notes.append(f"Left out {_numbers(rows)}, {why} (starting {rows[0].first_cell[:40]!r}).")


def _numbers(rows: list[Row]) -> str:
    return f"row{'s' * (len(rows) > 1)} {_some([str(row.number) for row in rows])}"


def _some(items: list[str], most: int = 10) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")
