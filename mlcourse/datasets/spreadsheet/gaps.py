"""Cells with no number in them. Each costs the table either its row or its column."""

import numpy as np

from mlcourse.datasets.spreadsheet.columns import Column
from mlcourse.datasets.spreadsheet.layout import Row
from mlcourse.datasets.spreadsheet.notes import Notes, row_numbers, some

USUAL_CODES = (-9999, -999, -99, 999, 9999)


def blank_codes(x: np.ndarray, name: str, codes: list[float] | None, notes: Notes) -> None:
    """Turn the numbers that stand for "missing" into NaN: these codes, or with None, any that plainly do."""
    for code in USUAL_CODES if codes is None else codes:
        others = x[(x != code) & ~np.isnan(x)]
        if code in x and (codes is not None or _is_plainly_a_code(code, others)):
            overrule = " If not, give missing=[]." * (codes is None)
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
    return [values[0]] * bool(lowest) + [values[-1]] * bool(highest)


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


def describe(gaps: np.ndarray, columns: list[Column], body: list[Row]) -> str:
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
