"""Numbers, sums and tables for drawn questions, in Markdown and the simplest LaTeX."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mlcourse.text import listed

LETTERS = "ABCDEFGHIJKL"  # the names of points


def num(value: Any, places: int = 4) -> str:
    """Write a number without trailing zeros, or a point such as (1, -2.5)."""
    if np.ndim(value):
        return f"({', '.join(num(item, places) for item in value)})"
    return f"{round(float(value), places) + 0:.{places}f}".rstrip("0").rstrip(".") or "0"


def term(value: Any) -> str:
    """Write a number inside a sum, in brackets if it is negative."""
    return f"({num(value)})" if value < 0 else num(value)


def added(values: Iterable) -> str:
    """Write a sum such as 1 - 2 + 3."""
    return " + ".join(map(num, values)).replace("+ -", "- ")


def squares(values: Iterable) -> str:
    """Write a sum such as 1^2 + (-2)^2."""
    return " + ".join(f"{term(value)}^2" for value in values)


def each(values: Iterable) -> str:
    """Write numbers or points in a sentence."""
    return listed([f"${num(value)}$" for value in values])


def named(symbol: str, values: Iterable) -> str:
    """Write m_0 = ... and m_1 = ..., in a sentence."""
    return listed([f"${symbol}_{i} = {num(value)}$" for i, value in enumerate(values)])


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    """Write a table that stands as its own paragraph."""

    def line(cells: Sequence[Any]) -> str:
        texts = (cell if isinstance(cell, str) else num(cell).replace("-", "−") for cell in cells)
        return f"| {' | '.join(texts)} |"

    return "\n\n" + "\n".join([line(header), "|" + ":-:|" * len(header), *map(line, rows)]) + "\n\n"


def by_point(*rows: tuple[str, Any]) -> str:
    """Write a table with a column for each of the points A, B, C..., and these titled rows."""
    return table(["Point", *LETTERS[: len(rows[0][1])]], [[title, *values] for title, values in rows])


def points_table(X: np.ndarray, *more: tuple[str, Any]) -> str:
    """Write a table of points in the plane, with any further titled rows."""
    return by_point(("$x_1$", X[:, 0]), ("$x_2$", X[:, 1]), *more)
