"""The outlines that pictures are made from. Each is an (m, 2) path, in which a row of NaN lifts the pen."""

import numpy as np

from .picture import NOWHERE, Frame


def strokes(pieces: np.ndarray) -> np.ndarray:
    """One path from (n, m, 2) separate pieces."""
    gaps = np.full((len(pieces), 1, 2), np.nan)
    return np.concatenate([pieces, gaps], axis=1).reshape(-1, 2)


def segments(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return strokes(np.stack(np.broadcast_arrays(starts, ends), axis=1))


def closed(polygon: np.ndarray) -> np.ndarray:
    return np.vstack([polygon, polygon[:1]])


def squares(centres: np.ndarray, side: float = 1) -> np.ndarray:
    return strokes(centres[:, None] + side / 2 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]))


def circle(centre: np.ndarray, radius: float) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, 121)
    return centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])


def arrow(tail: np.ndarray, tip: np.ndarray, frame: Frame) -> np.ndarray:
    along = (tip - tail) / frame.pixel
    if not (length := float(np.hypot(*along))):
        return NOWHERE
    along *= min(10, length) / length
    across = 0.45 * np.array([-along[1], along[0]])
    return segments(np.array([tail, *(tip - np.array([along + across, along - across]) * frame.pixel)]), tip)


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
        found.append(closed(polygon))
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
