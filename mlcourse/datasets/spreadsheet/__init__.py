"""A learner's own spreadsheet as a Dataset, with a note of everything that was left out or assumed."""

import re
import sys
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from mlcourse.datasets.dataset import Dataset
from mlcourse.errors import plain_errors
from mlcourse.tables import Sheet, read_sheet
from mlcourse.text import some

from . import columns as column_rules
from .columns import TOO_MANY_GAPS, SheetColumn
from .layout import Notes, SheetRow, find_table
from .numerals import as_floats


@plain_errors
def read_table(
    path: str | PathLike[str],
    *,
    columns: Sequence[str] | None = None,
    leave_out: Sequence[str] = (),
    keep_rows: Sequence[int | str] = (),
    drop_rows: Sequence[int | str] = (),
    label: str | None = None,
    missing: Sequence[float] | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Read a CSV, TSV or xlsx file. What it leaves out or assumes is shown, and kept in `.notes`.

    It works these out unless you give them: the `columns` to put in X (or some to `leave_out`), the column
    that is the `label`, the numbers that stand for a `missing` value, the `decimal` mark ("." or ","), the
    `header_row` (counting from 1, or 0 for none) and which `sheet`. `keep_rows` and `drop_rows` take rows' numbers
    in the file, or their first cells.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    codes, notes = _codes(missing), Notes()
    source, name = read_sheet(path, sheet), Path(path).name
    if sheet is None and len(tabs := list(map(repr, source.tabs))) > 1:
        notes.add(f"Read the sheet {tabs[0]}, and left out {some(tabs[1:])}.")
    if source.encoding == "cp1252":
        notes.add('Read the text as Western European. If any letters look wrong, save it as "CSV UTF-8".')
    kept, dropped = (np.array(rows, dtype=object).ravel().tolist() for rows in (keep_rows, drop_rows))
    header, body = find_table(source, name, decimal, header_row, kept, dropped, notes)
    table = _columns(header, body)
    unwanted = _all_named(leave_out, table)
    features, labels, unfit = _choose(table, columns, unwanted, label, header is not None, notes)

    def refusal(why: str) -> ValueError:
        return ValueError(" ".join([why, *notes.lines]))

    if not features:
        _say_why_left_out(unfit, notes)
        raise refusal(f"{name} has no column of measurements.")
    marks = _decimal_marks(features, source, body, notes) if decimal is None else [decimal] * len(features)
    X = np.column_stack([as_floats(c.numerals, mark) for c, mark in zip(features, marks, strict=True)])
    for column, x in zip(features, X.T, strict=True):
        column_rules.blank_codes(x, column.name, codes, notes)
    if columns is None and (sparse := column_rules.sparse_columns(np.isnan(X))):
        unfit |= {features[i].name: TOO_MANY_GAPS for i in sparse}
        X = np.delete(X, sparse, axis=1)
        features = [column for column in features if column.name not in unfit]
    _say_why_left_out(unfit, notes)
    for column, x in zip(features, X.T, strict=True):
        column_rules.remark_on(column, x, notes)
    keep = ~np.isnan(X).any(axis=1)
    if not keep.all():
        notes.add(column_rules.describe_gaps(np.isnan(X), features, body))
    if not keep.any():
        raise refusal(f"Every row of {name} has a gap. Choose fewer with columns=[...].")
    for line in notes.lines:
        print(line, file=sys.stderr)
    return Dataset(X[keep], [c.name for c in features], _labels(labels, keep), f"From {name}", notes.lines)


def _codes(missing: Sequence[float] | None) -> list[float] | None:
    try:
        return None if missing is None else [float(code) for code in np.ravel(missing)]
    except (TypeError, ValueError):
        raise ValueError(
            f"missing must list numbers, as in missing=[-200], not {missing!r:.60}. Text is a gap already."
        ) from None


def _columns(header: SheetRow | None, body: list[SheetRow]) -> list[SheetColumn]:
    columns: dict[str, SheetColumn] = {}
    for i in range(len(body[0].cells)):
        heading = " ".join(header.cells[i].split()) if header else ""
        cells = [row.cells[i] for row in body]
        if heading or any(cells):
            name = heading or f"column {i + 1}"
            while name in columns:
                name += f" (column {i + 1})"
            columns[name] = SheetColumn(name, heading, cells, [row.numerals[i] for row in body])
    return list(columns.values())


def _choose(
    table: list[SheetColumn],
    wanted: Sequence[str] | None,
    unwanted: list[SheetColumn],
    label: str | None,
    has_header: bool,
    notes: Notes,
) -> tuple[list[SheetColumn], SheetColumn | None, dict[str, str]]:
    """The columns for X, the column of labels, and why each of the others is unfit, by name."""
    has_flags = any(column.flags > {""} for column in table)
    objections = {
        c.name: column_rules.objection(c, has_header=has_header, has_flags=has_flags) for c in table
    }
    chosen = [column for column in _all_named(wanted, table) if column not in unwanted]
    for column in chosen:
        if not any(column.numerals):
            raise ValueError(f"The column {column.name!r} holds no numbers ({objections[column.name]}).")
    others = [column for column in table if column not in chosen + unwanted]
    labels = column_rules.choose_label(others, objections) if label is None else _named(label, table)
    if labels and label is None:
        notes.add(f'Took the labels from {labels.name!r}, so it is not in X. For others, give label="...".')
    if wanted is not None:
        return chosen, labels, {}
    others = [column for column in others if column is not labels]
    unfit = {column.name: objections[column.name] for column in others if objections[column.name]}
    return [column for column in others if column.name not in unfit], labels, unfit


def _say_why_left_out(unfit: dict[str, str], notes: Notes) -> None:
    reasons = [
        f"{some([repr(name) for name in unfit if unfit[name] == why], most=6)} ({why})"
        for why in dict.fromkeys(unfit.values())
    ]
    count = "the column" if len(unfit) == 1 else f"{len(unfit):,} columns:"
    if unfit:
        notes.add(f"Left out {count} {'; '.join(reasons)}. To choose for yourself, give columns=[...].")


def _all_named(names: Sequence[str] | None, table: list[SheetColumn]) -> list[SheetColumn]:
    return [_named(name, table) for name in ([] if names is None else np.ravel(names).tolist())]


def _named(name: str, table: list[SheetColumn]) -> SheetColumn:
    exact = [column for column in table if column.name == name]
    for column in exact or [c for c in table if c.name.casefold() == str(name).strip().casefold()]:
        return column
    raise ValueError(f"There is no column {name!r}. Choose from: {some([c.name for c in table], most=50)}.")


def _decimal_marks(columns: list[SheetColumn], sheet: Sheet, body: list[SheetRow], notes: Notes) -> list[str]:
    """Settle for each column whether 1,234 and 1.234 are a little over one, or over a thousand."""
    in_file = set().union(*(column.marks for column in columns))
    # Semicolons between the cells go with decimal commas; anything else goes with decimal points.
    usual = "," if sheet.delimiter == ";" else "."
    examples: dict[str, str] = {}

    def mark_of(column: SheetColumn) -> str:
        i = next((i for i, number in enumerate(column.numerals) if number and number.ambiguous), None)
        if i is None:
            return "."
        cell, proven = column.cells[i], column.marks or in_file
        if len(column.marks) == 1 or (proven == {"."} and "." in cell):
            return min(proven)
        if len(proven) > 1 or (not proven and usual not in cell):
            raise ValueError(
                f"Row {body[i].number} has {cell} for {column.name!r}, and I cannot tell whether that mark is "
                'for decimals or thousands. Say which is the decimal mark: decimal="." or decimal=",".'
            )
        mark = min(proven, default=usual)
        if (sheet.delimiter != "," or "," in cell + mark) and (number := column.numerals[i]):
            examples.setdefault(mark, f"Read {cell} in {column.name!r} as {number.value(mark):g}.")
        return mark

    marks = [mark_of(column) for column in columns]
    for mark, example in examples.items():
        other = "," if mark == "." else "."
        notes.add(f'{example} If not, give decimal="{other}".')
    return marks


def _labels(column: SheetColumn | None, keep: np.ndarray) -> np.ndarray | None:
    if column is None:
        return None
    # Objects, because NumPy would pad every string to the length of the longest.
    cells = np.array(column.cells, dtype=object)[keep]
    if all(re.fullmatch(r"0|[+-]?[1-9][0-9]{0,17}", cell) for cell in cells):
        return cells.astype(np.int64)
    return cells if max(map(len, cells)) > 100 else cells.astype(str)
