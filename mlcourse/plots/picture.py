"""A picture as plain data: a frame and its layers. `svg` draws it for explorers, and `still` for plots.

Places are in the data's own units. Sizes, widths and radii are in pixels. Each cluster has a colour and a
shape, so that colour is never the only clue.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

Size = tuple[int, int]
NOWHERE = np.empty((0, 2))
MAX_SQUASHED = 4.5  # Data that is this many times longer than it is wide is not drawn to scale.

# The first six are Okabe and Ito's, which stay apart under colour blindness. All read on white and on black.
COLOURS = ("#1f83c9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#9a8f1f", "#8b6fd6")
BLUE, ORANGE, GREEN, PINK, RED = COLOURS[:5]
PURPLE = COLOURS[7]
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


@dataclass(frozen=True)
class Frame:
    """The part of the plane that is shown. An axis whose label is None is hidden."""

    x: tuple[float, float]
    y: tuple[float, float]
    size: Size = (460, 340)
    x_label: str | None = None
    y_label: str | None = None
    whole_x: bool = False  # whether ticks belong only at whole numbers
    whole_y: bool = False

    def __post_init__(self) -> None:
        for name in "x", "y", "size":  # Drawings are cached by their frame, and a list cannot be a key.
            object.__setattr__(self, name, tuple(getattr(self, name)))

    @classmethod
    def around(cls, xy: np.ndarray, size: Size, names: Sequence[str | None], *, margin: float = 0.08) -> Self:
        """Room for these points, with a unit as long across as it is up unless that would squash them flat."""
        middle, span = (xy.max(axis=0) + xy.min(axis=0)) / 2, np.ptp(xy, axis=0)
        span = np.where(span > 1e-12 * np.abs(middle), span, 0)
        if not span.all() or span.max() < MAX_SQUASHED * span.min():
            span = ((span / size).max() or max(1, np.abs(middle).max()) / min(size)) * np.array(size)
        low, high = (middle - (0.5 + margin) * span).tolist(), (middle + (0.5 + margin) * span).tolist()
        return cls((low[0], high[0]), (low[1], high[1]), size, names[0], names[1])

    @property
    def corners(self) -> np.ndarray:
        (left, right), (bottom, top) = self.x, self.y
        return np.array([[left, bottom], [right, bottom], [right, top], [left, top]], dtype=float)

    @cached_property
    def pixel(self) -> np.ndarray:
        """How far one pixel goes, across and up."""
        return (self.corners[2] - self.corners[0]) / self.size

    def holds(self, xy: np.ndarray) -> np.ndarray:
        """For each point, whether it is inside, give or take a pixel."""
        low, _, high, _ = self.corners
        return np.all((low - self.pixel <= xy) & (xy <= high + self.pixel), axis=-1)

    @property
    def to_scale(self) -> bool:
        across, up = np.abs(self.pixel)
        return bool(np.isclose(across, up, rtol=1e-3, atol=0))


@dataclass(frozen=True, eq=False)
class Dots:
    """Markers. The colour, shape and radius are each one for all, or one per point."""

    xy: np.ndarray
    colour: str | Sequence[str] = GREY
    shape: str | Sequence[str] = "●"
    radius: ArrayLike = 3.5
    opacity: float = 0.85
    hollow: bool = False
    glides: bool = False  # whether these are the same things at every step, which should be seen to move

    def groups(self) -> dict[tuple[str, str], list[int]]:
        """The rows that have each colour and shape."""
        looks = (np.broadcast_to(look, np.size(self.xy) // 2).tolist() for look in (self.colour, self.shape))
        groups: dict[tuple[str, str], list[int]] = {}
        for row, look in enumerate(zip(*looks, strict=True)):
            groups.setdefault(look, []).append(row)
        return groups


@dataclass(frozen=True, eq=False)
class Lines:
    """Paths of (m, 2) points, in one colour or one each. A row of NaN lifts the pen."""

    paths: Sequence[np.ndarray]
    colour: str | Sequence[str] = INK
    width: float = 1.5
    opacity: float = 1.0
    dashed: bool = False
    fill: float = 0.0  # the opacity of the inside
    glides: bool = False


@dataclass(frozen=True, eq=False)
class Words:
    xy: np.ndarray
    texts: Sequence[str]
    colour: str = INK
    size: float = 11
    align: str = "middle"  # or "start" or "end"


@dataclass(frozen=True, eq=False)
class Pixels:
    """An (h, w, 3 or 4) image that fills the frame, top row first."""

    colours: np.ndarray
    smooth: bool = False


@dataclass(frozen=True, eq=False)
class Handles:
    """Markers that can be dragged in an explorer, which knows them by `name`."""

    name: str
    xy: np.ndarray
    colour: str | Sequence[str] = INK
    shape: str = "✚"
    radius: float = 9
    vertical: bool = False  # whether they only slide up and down


Layer = Dots | Lines | Words | Pixels | Handles


@dataclass(frozen=True, eq=False)
class Picture:
    frame: Frame
    layers: Sequence[Layer]  # from the back to the front
    title: str = ""
    key: Sequence[tuple[str, str, str]] = ()  # the shape, colour and meaning of each kind of mark
    footer: str = ""  # up to three short lines
    points: np.ndarray | None = None  # where the data's points are drawn, if they can be edited here
    clicks: str = ""  # what a click does, if anything, to follow the word "Enter": such as "moves the probe"
