"""The nearest prototype to each of many points: as fast as a matrix product, as right as the formula.

‖x − p‖² = ‖x‖² − 2 x·p + ‖p‖² turns the search into one matrix product, but subtracts large numbers to get a
small one. So the product only draws up a shortlist, allowing for the most that rounding could have done.
Nearly always one prototype is on it. Where there are more, the plain formula decides.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

CHUNK = 2**16  # numbers worked on at once: few enough to stay in the processor's cache


def chunks(n: int, width: int) -> Iterator[slice]:
    """Slices that cover n rows, each holding about CHUNK numbers."""
    rows = max(CHUNK // width, 16)
    return (slice(start, start + rows) for start in range(0, n, rows))


def middle(X: np.ndarray) -> np.ndarray:
    """A median of each column. Outliers do not drag it, and subtracting it keeps whole numbers whole."""
    sample = np.sort(X[:: len(X) // 128 + 1], axis=0)
    return sample[len(sample) // 2]


def totals(X: np.ndarray, labels: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The (k, d) sums of the rows that have each label, and the (k, 1) counts of them."""
    sizes = np.bincount(labels, minlength=k)[:, None]
    if X.shape[1] < 8 or k > 64:
        return np.column_stack([np.bincount(labels, column, k) for column in X.T]), sizes
    parts = (np.eye(k).take(labels[rows], axis=0).T @ X[rows] for rows in chunks(len(X), k))
    return sum(parts, np.zeros((k, X.shape[1]))), sizes


def main_directions(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The standard deviation along each principal component, and the components as rows, from a sample."""
    sample = centred[:: 1 + len(centred) // 2000]
    _, spreads, directions = np.linalg.svd(sample / np.sqrt(len(sample)), full_matrices=False)
    # A direction's sign is arbitrary, so fix it: maps and pictures then face the same way on every computer.
    signs = np.sign(directions[np.arange(len(directions)), np.abs(directions).argmax(axis=1)])
    return spreads, signs[:, None] * directions


def squared_errors(X: np.ndarray, prototypes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The squared distance from each row to the prototype that its label names."""
    errors = np.empty(len(X))
    for rows in chunks(*X.shape):
        gaps = X[rows] - prototypes.take(labels[rows], axis=0)
        np.einsum("ij,ij->i", gaps, gaps, out=errors[rows])
    return errors


def squared_between(A: np.ndarray, a: np.ndarray, B: np.ndarray, b: np.ndarray) -> np.ndarray:
    """‖A[a] − B[b]‖² for each pair of indices, by the plain formula."""
    squared = np.empty(len(a))
    for pairs in chunks(len(a), A.shape[1]):
        squared[pairs] = np.sum((A.take(a[pairs], axis=0) - B.take(b[pairs], axis=0)) ** 2, axis=1)
    return squared


def nearest(X: np.ndarray, prototypes: np.ndarray) -> np.ndarray:
    """The index of each row's nearest prototype; the lowest index wins a tie. Both are float tables."""
    return Points(X).nearest(prototypes)


class Points:
    """A table of points, made ready once for many searches."""

    def __init__(self, X: np.ndarray) -> None:
        self.X = X

    def nearest(self, prototypes: np.ndarray, *, excluding: np.ndarray | None = None) -> np.ndarray:
        """Each row's nearest prototype; or, `excluding` its present label, the runner-up."""
        n, m = len(self.X), len(prototypes)
        if self._is_small(m):
            table = self._plain_table(prototypes)
            if excluding is not None:
                table[excluding, np.arange(n)] = np.inf
            return table.argmin(axis=0)
        factors, lifted, slack = self._factors(prototypes)
        labels, indices = np.empty(n, dtype=np.intp), np.arange(m, dtype=np.min_scalar_type(m))[:, None]
        for rows in chunks(n, min(m // 2 + 1, 256)):
            scores = factors @ lifted[:, rows]  # The squared distances, less each point's own ‖x‖².
            if excluding is not None:
                scores[excluding[rows], np.arange(scores.shape[1])] = np.inf
            shortlist = (scores <= scores.min(axis=0) + slack[rows]).view(np.uint8)
            labels[rows] = (shortlist * indices).max(axis=0)
            if np.count_nonzero(shortlist) > scores.shape[1]:
                unsure = np.flatnonzero(shortlist.sum(axis=0, dtype=indices.dtype) > 1)
                point, rival = np.nonzero(shortlist.T[unsure])
                table = np.full((len(unsure), m), np.inf)
                table[point, rival] = squared_between(self.X[rows], unsure[point], prototypes, rival)
                labels[rows][unsure] = table.argmin(axis=1)
        return labels

    def squared_distances(self, prototypes: np.ndarray) -> np.ndarray:
        """The (m, n) table for a few prototypes: 0 where it should be, and elsewhere right to within 1%."""
        if self._is_small(len(prototypes)):
            return self._plain_table(prototypes)
        factors, lifted, slack = self._factors(prototypes)
        rough = factors @ lifted + self._norms
        prototype, point = np.divmod(np.flatnonzero(rough <= 50 * slack), len(self.X))
        table = np.multiply(rough, self._scale**2, dtype=float)
        table[prototype, point] = squared_between(self.X, point, prototypes, prototype)
        return table

    def _is_small(self, m: int) -> bool:
        # From 8 features up NumPy adds along a row in another order, and ties would fall differently.
        return self.X.shape[1] < 8 and self.X.size * m <= CHUNK // 4

    @cached_property
    def _columns(self) -> np.ndarray:
        return self.X.T[:, None, :].copy()

    def _plain_table(self, prototypes: np.ndarray) -> np.ndarray:
        gaps = self._columns - prototypes.T[:, :, None]
        return np.add.reduce(np.square(gaps, out=gaps), axis=0)

    @cached_property
    def _lifted(self) -> np.ndarray:
        """Each point as a column (x, 1), centred and scaled so that single precision will do."""
        n, d = self.X.shape
        self._centre, self._scale = middle(self.X), np.ptp(self.X) or 1.0
        lifted = np.ones((d + 1, n), dtype=np.float32)
        for rows in chunks(n, d):
            np.multiply((self.X[rows] - self._centre).T, 1 / self._scale, out=lifted[:d, rows])
        self._norms = np.einsum("ij,ij->j", lifted[:d], lifted[:d])
        return lifted

    def _factors(self, prototypes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Rows (−2p, ‖p‖²), the columns (x, 1), and how far rounding can move two of a column's products."""
        lifted, reach = self._lifted, 1e15 * self._scale  # Beyond this, squares overflow single precision.
        P = (prototypes - self._centre).clip(-reach, reach) / self._scale
        norms = np.einsum("ij,ij->i", P, P)
        # A product is off by at most (d + 4) ε (‖x‖ + ‖p‖)² / 2, and a p that could win has
        # ‖p‖ ≤ 2‖x‖ + the least ‖p‖. If all of them are out of reach, all go on the shortlist.
        rounding = (P.shape[1] + 4) * 2.0**-23
        least = 2 * rounding * norms.min() + 1e-30 if norms.min() < 1e28 else 1e38
        slack = np.float32(18 * rounding) * self._norms + np.float32(least)
        return np.column_stack([-2 * P, norms]).astype(np.float32), lifted, slack
