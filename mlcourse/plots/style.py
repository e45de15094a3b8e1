"""How things look: colours, shapes and numbers. A cluster has a shape too, so colour is never the only clue."""

from collections.abc import Iterable

import numpy as np

# The first six are Okabe and Ito's, which stay apart under colour blindness. All read on white and on black.
COLOURS = ("#1f83c9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#9a8f1f", "#8b6fd6")
BLUE, ORANGE, GREEN, _, RED, _, _, PURPLE = COLOURS
GREY = "#8c929b"
INK = "#22262b"  # An explorer swaps this for the colour of the theme's own text.


def _polygon(corners: int, turn: float, *radii: float) -> np.ndarray:
    angles = 2 * np.pi * (np.arange(corners + 1) / corners + turn)
    return np.resize(radii, corners + 1)[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])


_ARM = np.array([[-0.4, 1.2], [0.4, 1.2], [0.4, 0.4]])
_PLUS = np.vstack([_ARM, _ARM[:, ::-1] * [1, -1], -_ARM, _ARM[:, ::-1] * [-1, 1], _ARM[:1]])

# Each shape's outline, of about the same area as a circle of radius 1, and the character that stands for it.
OUTLINES = {
    "●": _polygon(12, 0, 1),
    "▲": _polygon(3, 0, 1.4),
    "■": _polygon(4, 1 / 8, 1.2),
    "◆": _polygon(4, 0, 1.25),
    "▼": _polygon(3, 1 / 2, 1.4),
    "✚": _PLUS,
    "★": _polygon(10, 0, 1.5, 0.7),
    "✖": _PLUS @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2),
    "○": _polygon(28, 0, 1),
}
SHAPES = tuple(OUTLINES)[:7]  # Seven shapes against eight colours: no pair repeats before the 57th cluster.


def colour_of(cluster: int) -> str:
    """Grey stands for no cluster, which is -1."""
    return GREY if cluster < 0 else COLOURS[cluster % len(COLOURS)]


def rgb(colour: str) -> np.ndarray:
    """Return the red, green and blue of a colour such as "#1f83c9", each from 0 to 1."""
    return np.array([*bytes.fromhex(colour[1:])]) / 255


def shape_of(cluster: int) -> str:
    return SHAPES[max(cluster, 0) % len(SHAPES)]


def number(value: float, digits: int = 3) -> str:
    """A number as a person would write it: 1,234 and −0.25, not 1.23e+03."""
    text = f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e9 else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−")


def vector(values: Iterable[float], digits: int = 3) -> str:
    """Rounding dust, such as the 5e-17 left by 0.1 + 0.2 − 0.3, is written as 0."""
    values = list(values)
    dust = 1e-12 * max(map(abs, values))
    return f"({', '.join(number(value * (abs(value) > dust), digits) for value in values)})"


def in_thousands(low: float, high: float) -> bool:
    """Whether an axis reads better as 20k, 40k or 2M, 4M."""
    return high >= 1e4 and high - low > high / 100
