"""How unlike two points are, and putting features on one scale.

x, y   two points, each (d,)
X      n points, one to a row: (n, d)

Each function turns its input into floats first: in `uint8`, 3 - 5 is 254.
"""

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_points


def squared_distance(x: ArrayLike, y: ArrayLike) -> float:
    """‖x − y‖², the lecture's Dis(x, y)."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    return float(np.sum((x - y) ** 2))


def manhattan_distance(x: ArrayLike, y: ArrayLike) -> float:
    """The sum of |xᵢ − yᵢ|: the length of a walk along a grid of streets."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    return float(np.sum(np.abs(x - y)))


def pairwise_distances(X: ArrayLike) -> np.ndarray:
    """The (n, n) table of Euclidean distances between the rows of X."""
    X = as_points(X)
    return np.array([np.sqrt(np.sum((X - x) ** 2, axis=1)) for x in X])


def standardise(X: ArrayLike) -> np.ndarray:
    """Give each column mean 0 and population standard deviation 1. A constant column becomes 0."""
    Z = as_points(X)
    Z = Z - Z[0]  # A constant column is now exactly 0, which rounding in its mean would have spoilt.
    spread = Z.std(axis=0)
    Z = (Z - Z.mean(axis=0)) / np.where(spread == 0, 1, spread)
    return Z.ravel() if np.ndim(X) == 1 else Z
