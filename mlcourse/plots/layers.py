"""The parts that pictures are made from. An outline is an (m, 2) path, in which a row of NaN lifts the pen."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .picture import NOWHERE, Dots, Frame, Layer, Lines, Size
from .style import BLUE, GREY, INK, ORANGE, colour_of, shape_of


def strokes(pieces: np.ndarray) -> np.ndarray:
    """One path from (n, m, 2) separate pieces."""
    gaps = np.full((len(pieces), 1, 2), np.nan)
    return np.concatenate([pieces, gaps], axis=1).reshape(-1, 2)


def segments(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return strokes(np.stack(np.broadcast_arrays(starts, ends), axis=1))


def squares(centres: np.ndarray, side: float = 1) -> np.ndarray:
    return strokes(centres[:, None] + side / 2 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]))


def circle(centre: np.ndarray, radius: float) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, 121)
    return centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])


def cut(polygon: np.ndarray, w: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The part of a convex polygon where w₀ + w₁x + w₂y > 0, and the ends of the line that cuts it off."""
    sums = w[0] + polygon @ w[1:]
    kept, ends = [], []
    for i, j in enumerate(np.roll(np.arange(len(polygon)), -1)):
        if sums[i] > 0:
            kept.append(polygon[i])
        if (sums[i] > 0) != (sums[j] > 0):
            ends.append(polygon[i] + sums[i] / (sums[i] - sums[j]) * (polygon[j] - polygon[i]))
            kept.append(ends[-1])
    return np.reshape(kept, (-1, 2)), np.reshape(ends, (-1, 2))


def regions(centroids: np.ndarray, frame: Frame) -> list[np.ndarray]:
    """For each centroid, the part of the frame that is nearest to it. The lowest index wins a tie."""
    found = []
    for i, m in enumerate(centroids):
        polygon = frame.corners
        for j, other in enumerate(centroids):
            if (m != other).any():
                polygon, _ = cut(polygon, np.append((other - m) @ (other + m) / 2, m - other))
            elif j < i:
                polygon = NOWHERE
        found.append(np.vstack([polygon, polygon[:1]]))
    return found


def net(units: np.ndarray) -> np.ndarray:
    """The rows and the columns of a (rows, cols, 2) grid."""
    return np.vstack([strokes(units), strokes(units.swapaxes(0, 1))])


def branches(merges: np.ndarray, n: int) -> tuple[list[int], np.ndarray]:
    """A dendrogram: its n leaves from left to right, and the (4, 2) arch of each merge so far."""
    pairs = merges[:, :2].astype(int).tolist()
    leaves, waiting = [], sorted({*range(n + len(pairs))}.difference(*pairs))
    while waiting:
        if (cluster := waiting.pop()) < n:
            leaves.append(cluster)
        else:
            waiting += reversed(pairs[cluster - n])
    tops = np.zeros((2 * n - 1, 2))
    tops[leaves, 0] = np.arange(n)
    arches = np.empty((len(pairs), 4, 2))
    for t, ((a, b), height) in enumerate(zip(pairs, merges[:, 2], strict=True)):
        arches[t] = tops[a], (tops[a, 0], height), (tops[b, 0], height), tops[b]
        tops[n + t] = (tops[a, 0] + tops[b, 0]) / 2, height
    return leaves, arches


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
    middle, reach, slope = frame.corners.mean(axis=0), np.hypot(*frame.size), w[1:] * frame.pixel
    level, steepness = w[0] + w[1:] @ middle, np.hypot(*slope)
    normal = slope / steepness if steepness else np.array([1.0, 0])
    away = np.clip(-level / steepness, -reach, reach) if steepness else -reach if level > 0 else reach
    # Each side is a rectangle far larger than the frame. It always has four corners, so that it can glide.
    line = away * normal + np.outer([3, -3], [-normal[1], normal[0]]) * reach
    halves = [middle + frame.pixel * np.vstack([line, line[::-1] + way * reach * normal]) for way in (-3, 3)]
    return [
        Lines(halves, [BLUE, ORANGE], width=0, fill=0.14, glides=True),
        Lines([halves[0][:2]], width=2, glides=True),
    ]


def weight_arrow(w: np.ndarray, frame: Frame) -> np.ndarray:
    """An arrow along (w₁, w₂), from the middle of the boundary."""
    line = cut(frame.corners, w)[1]
    if not len(line):
        return line
    tail = line.mean(axis=0)
    along = w[1:] / frame.pixel / np.hypot(*w[1:] / frame.pixel)
    barbs = 45 * along + np.outer([4.5, -4.5], [-along[1], along[0]])
    return segments(np.vstack([tail, tail + barbs * frame.pixel]), tail + 55 * along * frame.pixel)


def grid_frame(shape: Sequence[int], most: Size) -> Frame:
    """Square cells, with (col, −row) at the middle of each."""
    rows, cols = shape[:2]
    side = min(most[0] / cols, most[1] / rows)
    size = max(1, round(cols * side)), max(1, round(rows * side))
    return Frame((-0.5, cols - 0.5), (0.5 - rows, 0.5), size, whole_x=True, whole_y=True)


def cell_centres(chosen: np.ndarray) -> np.ndarray:
    """Where the true cells of a grid lie in its `grid_frame`."""
    return np.argwhere(chosen)[:, ::-1] * [1.0, -1.0]


def grid_lines(shape: Sequence[int]) -> Lines:
    xs, ys = np.arange(shape[1] + 1) - 0.5, 0.5 - np.arange(shape[0] + 1)
    across = strokes(np.stack(np.meshgrid(xs[[0, -1]], ys), axis=-1))
    down = strokes(np.stack(np.meshgrid(xs, ys[[0, -1]], indexing="ij"), axis=-1))
    return Lines([across, down], GREY, width=1, opacity=0.25)


def curve(xs: ArrayLike, ys: ArrayLike, now: int, size: Size, *labels: str) -> tuple[Frame, list[Layer]]:
    """The frame and layers for a quantity that is never negative, against a count, as far as entry `now`."""
    xy = np.column_stack([xs, ys]).astype(float)
    first, (last, top) = xy[:, 0].min(), xy.max(axis=0)
    gap, top, whole = 0.04 * max(last - first, 1), top or 1, np.asarray(ys).dtype.kind == "i"
    x, y = (first - gap, max(last, first + 1) + gap), (-0.03 * top, 1.08 * top)
    line = Lines([xy[: now + 1]], BLUE, width=2, glides=True)
    past = Dots(xy[: max(now, 0)] if len(xy) <= 40 else NOWHERE, BLUE, opacity=1)
    tip = Dots(xy[: now + 1][-1:], BLUE, opacity=1, glides=True)
    return Frame(x, y, size, labels[0], labels[1], whole_x=True, whole_y=whole), [line, past, tip]
