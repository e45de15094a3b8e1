"""A picture as plain data: a frame and its layers. `svg` draws it for explorers, and matplotlib for plots.

Places are in the data's own units. Sizes, widths and radii are in pixels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .style import GREY, INK

Size = tuple[int, int]
NOWHERE = np.empty((0, 2))
MAX_SQUASHED = 4.5  # Data that is this many times longer than it is wide is not drawn to scale.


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
