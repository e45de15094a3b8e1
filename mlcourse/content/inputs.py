"""Inputs for the exercises. Convenient inputs hide bugs, so each size of case has its own kind of number."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

LARGE = 12  # Sizes above this are the checker's two large cases.


def floats(*rows: Any) -> np.ndarray:
    return np.array(rows, dtype=float)


def ints(*rows: Any) -> np.ndarray:
    return np.array(rows, dtype=np.int64)


class Draw:
    """The random choices for one case, whose arrays share a scale."""

    def __init__(self, rng: np.random.Generator, size: int, *, tiniest: float = 1e-6) -> None:
        self.rng, self.size = rng, size
        scales = {6: tiniest, 8: 1e6, 12: 10 ** rng.uniform(-2, 4)}
        self.scale = scales.get(size, 1.0)
        self._column_scales = 10 ** rng.uniform(-1.5, 2, 16) if size == 10 else np.ones(16)
        self._whole = rng.random() < 0.5  # whether the latest array held integers, where they take turns
        self._rows: list[np.ndarray] = []

    def count(self, least: int = 1, most: int = 260) -> int:
        """How many points, clusters or rows."""
        top = max(least, min(most, self.size + least - 1))
        return top if self.size > LARGE else int(self.rng.integers(max(least, top // 3), top + 1))

    def features(self) -> int:
        if self.size > LARGE:
            return 12 if self.size < 100 else 3
        return self.choice(*(1, 2, 2, 3, 4, 5)[: self.size + 1])

    def choice(self, *options: Any) -> Any:
        return options[self.rng.integers(len(options))]

    def array(self, *shape: int) -> np.ndarray:
        """Points, with their features along the last axis."""
        values = self._numbers(shape)
        rows = values.reshape(-1, shape[-1])
        if self.size in (2, 11, 30):  # Real data repeats itself, and centroids often start on points.
            for row in rows:
                earlier = [other for other in self._rows if len(other) == len(row)]
                if earlier and self.rng.random() < 0.3:
                    row[:] = self.choice(*earlier)
                self._rows.append(row)
        return values

    def _numbers(self, shape: tuple[int, ...]) -> np.ndarray:
        rng, size = self.rng, self.size
        self._whole = not self._whole
        if size in (3, 5, 7):  # Integers meet fractions, so that storing one as the other shows.
            if self._whole:
                return rng.integers(-3, 4, shape)
            return rng.integers(-10, 11, shape) / 4 if size == 3 else rng.normal(size=shape) * 1.5
        if size <= 2:  # for working by hand
            return rng.integers(-3, 7, shape).astype(self.choice(float, float, float, np.int64))
        if size == 4:
            return rng.integers(-20, 21, shape)
        if size == 11:  # crowded, so that distances tie
            return rng.integers(0, 4, shape).astype(self.choice(float, np.int64))
        values = rng.normal(size=shape) * self.scale * self._column_scales[: shape[-1]]
        return values - 20 if size == 9 else values

    def labels(self, n: int, k: int) -> np.ndarray:
        return self.rng.integers(0, k, n)


def squared_table(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """The squared distance from each row of A to each row of B."""
    return ((A[:, np.newaxis].astype(float) - B) ** 2).sum(axis=2)


def where_least(table: np.ndarray) -> tuple:
    """The row and column of the first least entry."""
    return np.unravel_index(table.argmin(), table.shape)


def magnitude(*arrays: np.ndarray) -> float:
    return float(max(np.abs(array).max() for array in arrays))


# Expanding ‖x − y‖² as x·x − 2 x·y + y·y is a right answer, and loses digits when x and y are close.
# So does single precision.


def square_slack(A: np.ndarray, B: np.ndarray, *_: Any) -> float:
    return 1e-6 * magnitude(A, B) ** 2


def root_slack(*arguments: Any) -> float:
    return 3e-7 * magnitude(*_arrays(arguments))


def has_clear_winners(squared: np.ndarray, size: float) -> bool:
    """Whether each row's least entry is so far below the next that rounding cannot change the winner."""
    if squared.shape[1] == 1:
        return True
    least, second = np.partition(squared, 1, axis=1)[:, :2].T
    return bool(np.all(second - least > 1e-5 * second + 1e-9 * size**2))


def first_of_ties(chosen: np.ndarray, squared: np.ndarray) -> np.ndarray:
    """Each row's chosen column, replaced by the first column that is just as near."""
    distance = squared[np.arange(len(squared)), chosen, np.newaxis]
    return np.argmax(np.abs(squared - distance) <= 1e-6 * distance, axis=1)


def as_indices(result: Any, shape: tuple[int, ...], below: Any) -> np.ndarray:
    """A result as whole numbers from 0 to below − 1. Otherwise the error says what it should be."""
    values = np.asarray(result)
    if values.shape != shape or values.dtype.kind not in "biuf" or np.any(values != np.round(values)):
        raise ValueError("Indices are whole numbers, and some of yours are not.")
    if np.any(values < 0) or np.any(values >= below):
        raise ValueError("One of your indices is out of range. They start at 0.")
    return values.astype(int)


def _arrays(arguments: tuple) -> Iterator[np.ndarray]:
    return (argument for argument in arguments if isinstance(argument, np.ndarray))


def _is_a_table(argument: object) -> bool:
    return isinstance(argument, np.ndarray) and argument.ndim > 1


SITUATIONS: dict[str, Callable[..., bool]] = {
    "the numbers are very large": lambda *arguments: any(magnitude(a) > 300 for a in _arrays(arguments)),
    "the numbers are very small": lambda *arguments: any(0 < magnitude(a) < 0.05 for a in _arrays(arguments)),
    "some numbers are negative": lambda *arguments: any((a < 0).any() for a in _arrays(arguments)),
    "an array has only one row": lambda *arguments: any(
        a.ndim > 1 and len(a) == 1 for a in _arrays(arguments)
    ),
    "there is only one column": lambda first, *_: _is_a_table(first) and first.shape[-1] == 1,
    "there are not exactly two columns": lambda first, *_: _is_a_table(first) and first.shape[-1] != 2,
}


# Inputs for the exercises about centroids, in labs 03, 04, 07 and 08

# Close calls, which a random case seldom gives. The first point belongs to centroid 1.
NEAREST = [
    (floats([0], [3]), floats([1.0001], [-1])),
    (floats([2], [7]), floats([5], [2], [3])),  # a distance of 0
    (ints([1], [0]), floats([0.25], [1.5])),  # fractions matter, though the points have none
    (ints([1], [0]), floats([1.75], [0.5])),
    (floats([0.75], [-2]), ints([0], [1])),  # or the centroids
    (ints([0, 0], [2, 1]), ints([1, 1], [1, 0])),  # or either
]

LABELLED = [
    (floats([0, 0], [2, 4], [7, 1]), ints(0, 0, 1), floats([1, 1], [5, 1])),
    (floats([0, 0], [2, 4]), ints(0, 0), floats([1, 1], [5, 3])),  # the last cluster is empty
    (floats([1], [3]), ints(2, 0), floats([1], [6], [4])),  # or the middle one, with labels not the nearest
    (ints([0, 0], [1, 3]), ints(0, 0), ints([2, 2])),
    (floats([-2], [2], [5]), ints(0, 0, 1), floats([1], [4])),  # a mean of 0 is not an empty cluster
    (floats([1], [1], [7]), ints(0, 0, 0), floats([2])),
    (ints([0], [1]), ints(1, 1), floats([2.5], [0.25])),
    (floats([0], [0], [4.5]), ints(0, 0, 1), ints([1], [4])),
]
SCORED = [(X, centroids, labels) for X, labels, centroids in LABELLED]
EMPTY_CLUSTER = {"a cluster is empty": lambda X, centroids, labels: has_empty_cluster(labels, centroids)}

SLOW_POINTS = np.arange(48.0)[:, np.newaxis] ** 1.1
SLOW_START = SLOW_POINTS[:5] + 0.01  # The centroids creep along the line for over twenty rounds.


def table_of_points(rng: np.random.Generator, size: int, most: int = 260) -> tuple:
    draw = Draw(rng, size)
    return (draw.array(draw.count(most=most), draw.features()),)


def points_and_centroids(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    n, k, d = draw.count(), draw.count(most=12 if size == 30 else 5), draw.features()
    return draw.array(n, d), draw.array(k, d)


def labelled(rng: np.random.Generator, size: int) -> tuple:
    X, centroids = points_and_centroids(rng, size)
    return X, rng.integers(0, len(centroids), len(X)), centroids


def scored(rng: np.random.Generator, size: int) -> tuple:
    X, labels, centroids = labelled(rng, size)
    return X, centroids, labels


def fair_run(X: np.ndarray, centroids: np.ndarray, cap: int) -> tuple[np.ndarray, np.ndarray] | None:
    """Where k-means ends, unless a near tie, or a move small enough to pass for none, could change that."""
    size, centroids = magnitude(X, centroids), centroids.astype(float)
    for done in range(cap + 1):
        squared = squared_table(X, centroids)
        if not has_clear_winners(squared, size):
            return None
        members = squared.argmin(axis=1) == np.arange(len(centroids))[:, np.newaxis]
        counts = members.sum(axis=1, keepdims=True)
        moved = np.where(counts, members @ X / np.maximum(counts, 1), centroids)
        if done == cap or np.array_equal(moved, centroids):
            break
        if np.max(np.abs(moved - centroids) - 1e-4 * np.abs(centroids)) < 2e-4:
            return None
        centroids = moved
    return centroids, squared.argmin(axis=1)


def has_empty_cluster(labels: np.ndarray, centroids: np.ndarray) -> bool:
    return len(set(labels.tolist())) < len(centroids)
