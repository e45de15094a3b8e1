"""Pictures for questions: SVG in the colour of the text around it, so that it suits a dark page or a printer."""

from collections.abc import Sequence
from html import escape

import numpy as np


def svg(width: float, height: float, description: str, parts: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
        f'viewBox="0 0 {width:g} {height:g}" role="img" aria-label="{escape(description)}" fill="currentColor" '
        f'font-family="sans-serif" font-size="12" text-anchor="middle" style="max-width:100%">{"".join(parts)}</svg>'
    )


def line(x1: float, y1: float, x2: float, y2: float, *, width: float = 1, faint: bool = False) -> str:
    return (
        f'<line x1="{x1:g}" y1="{y1:g}" x2="{x2:g}" y2="{y2:g}" stroke="currentColor" stroke-width="{width:g}" '
        f'stroke-linecap="square" opacity="{0.3 if faint else 1}"/>'
    )


def text(x: float, y: float, words: object, anchor: str = "middle") -> str:
    shown = escape(str(words).replace("-", "−"))
    return f'<text x="{x:g}" y="{y + 4:g}" text-anchor="{anchor}">{shown}</text>'


def dot(x: float, y: float, radius: float = 4) -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}"/>'


def board(cells: np.ndarray) -> str:
    """A Life board, with its rows and columns numbered and a disc in each live cell."""
    (rows, cols), side, left, top = cells.shape, 28, 48, 36
    right, bottom = left + side * cols, top + side * rows
    parts = [text((left + right) / 2, 8, "column"), text(14, (top + bottom) / 2, "row")]
    parts += [line(left, y, right, y) for y in range(top, bottom + 1, side)]
    parts += [line(x, top, x, bottom) for x in range(left, right + 1, side)]
    parts += [text(left - 10, top + side * (row + 0.5), row) for row in range(rows)]
    parts += [text(left + side * (col + 0.5), top - 10, col) for col in range(cols)]
    parts += [dot(left + side * (col + 0.5), top + side * (row + 0.5), 9) for row, col in np.argwhere(cells)]
    live = ", ".join(f"({row}, {col})" for row, col in np.argwhere(cells))
    description = f"A board of {rows} rows and {cols} columns. The live cells, as (row, column), are {live}."
    return svg(right + 4, bottom + 4, description, parts)
