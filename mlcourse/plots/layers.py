"""The parts of pictures that plots and explorers have in common."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import geometry
from .look import BLUE, GREY, INK, ORANGE, colour_of, shape_of
from .picture import Dots, Frame, Layer, Lines, Size


def radius_for(n: int) -> float:
    """Smaller dots for more points."""
    return float(np.clip(11 / max(n, 1) ** 0.2, 1.5, 6.5))


def clustered(xy: np.ndarray, labels: np.ndarray | None, radius: float | None = None) -> Dots:
    """Each point in the colour and shape of its cluster, or grey if it has none."""
    clusters = [-1] * len(xy) if labels is None else labels.tolist()
    return Dots(xy, [*map(colour_of, clusters)], [*map(shape_of, clusters)], radius or radius_for(len(xy)))


def colours(k: int) -> list[str]:
    return [colour_of(cluster) for cluster in range(k)]


def crosses(xy: np.ndarray) -> list[Layer]:
    """Centroids that cannot be dragged."""
    return [Dots(xy, colours(len(xy)), "✚", 8, opacity=1), rings(xy, INK, 8, "✚")]


def rings(xy: ArrayLike, colour: str = INK, radius: float = 9, shape: str = "○") -> Dots:
    return Dots(np.reshape(xy, (-1, 2)), colour, shape, radius, opacity=1, hollow=True)


def sides(w: np.ndarray, frame: Frame) -> list[Layer]:
    """A perceptron's boundary, with the −1 side blue and the +1 side orange."""
    positive, line = geometry.cut(frame.corners, w)
    negative = geometry.cut(frame.corners, -w)[0] if w.any() else frame.corners
    return [Lines([negative, positive], [BLUE, ORANGE], width=0, fill=0.14), Lines([line], width=2)]


def weight_arrow(w: np.ndarray, frame: Frame) -> np.ndarray:
    """An arrow along (w₁, w₂), from the middle of the boundary."""
    line = geometry.cut(frame.corners, w)[1]
    if not len(line):
        return line
    tail = line.mean(axis=0)
    return geometry.arrow(tail, tail + 55 * w[1:] / np.hypot(*w[1:] / frame.pixel), frame)


def grid_frame(shape: Sequence[int], most: Size) -> Frame:
    """Square cells, with (col, −row) at the middle of each."""
    rows, cols = shape[:2]
    side = min(most[0] / cols, most[1] / rows)
    return Frame(
        (-0.5, cols - 0.5), (0.5 - rows, 0.5), (max(1, round(cols * side)), max(1, round(rows * side)))
    )


def cell_centres(chosen: np.ndarray) -> np.ndarray:
    """Where the true cells of a grid lie in its `grid_frame`."""
    return np.argwhere(chosen)[:, ::-1] * [1.0, -1.0]


def grid_lines(shape: Sequence[int]) -> Lines:
    xs, ys = np.arange(shape[1] + 1) - 0.5, 0.5 - np.arange(shape[0] + 1)
    across = geometry.strokes(np.stack(np.meshgrid(xs[[0, -1]], ys), axis=-1))
    down = geometry.strokes(np.stack(np.meshgrid(xs, ys[[0, -1]], indexing="ij"), axis=-1))
    return Lines([across, down], GREY, width=1, opacity=0.25)


def curve_frame(
    xs: ArrayLike, ys: ArrayLike, size: Size, x_label: str, y_label: str, *, whole: bool = False
) -> Frame:
    """Room for a quantity that is never negative, against a count. The quantity may be `whole` too."""
    first, last, top = float(np.min(xs)), float(np.max(xs)), float(np.max(ys)) or 1.0
    gap = 0.04 * max(last - first, 1)
    x = first - gap, max(last, first + 1) + gap
    return Frame(x, (-0.03 * top, 1.08 * top), size, x_label, y_label, whole_x=True, whole_y=whole)


def curve(xs: ArrayLike, ys: ArrayLike, now: int) -> list[Layer]:
    """A quantity over time: bold up to entry `now`, and not yet drawn beyond it."""
    xy = np.column_stack([xs, ys]).astype(float)[: now + 1]
    return [Lines([xy], BLUE, width=2), Dots(xy if np.size(xs) <= 40 else xy[-1:], BLUE, opacity=1)]
