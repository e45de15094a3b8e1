"""The distance table behind `ahc.fit`: filling it quickly, and updating it after a merge."""

from math import sqrt

import numpy as np

from .nearest import chunks, middle, squared_between

MOST_ROWS = 20_000  # a table of 3.2 GB


def lift(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows and columns that multiply to ‖x‖² − 2 x·y + ‖y‖², and a floor below which rounding spoils that."""
    Z = X - middle(X)
    norms, ones = np.einsum("ij,ij->i", Z, Z), np.ones(len(X))
    return np.column_stack([-2 * Z, norms, ones]), np.column_stack([Z, ones, norms]).T.copy(), 1e-3 * norms


def distance_table(X: np.ndarray, linkage: str, *, exact: bool = False) -> np.ndarray:
    """Distances for average linkage, and their squares for the rest, with ∞ on the diagonal."""
    n = len(X)
    too_large = f"{linkage.capitalize()} linkage on {n:,} rows needs {8e-9 * n * n:,.1f} GB of memory"
    advice = "Use a sample of the rows, single linkage or k-means."
    if n > MOST_ROWS:
        raise ValueError(f"{too_large} for its distance table, and the limit is {MOST_ROWS:,} rows. {advice}")
    try:
        D = np.empty((n, n))
    except MemoryError:
        raise ValueError(f"{too_large}, which is more than this computer has free. {advice}") from None
    left, right, floor = lift(X)
    for rows in chunks(n, n):
        block = D[rows]
        if exact:
            block[:] = 0
            for column in X.T:
                block += (column[rows, None] - column) ** 2
        else:
            np.matmul(left[rows], right, out=block)
            i, j = np.divmod(np.flatnonzero(block < floor[rows, None]), n)
            block[i, j] = squared_between(X[rows], i, X, j)
        if linkage == "average":
            np.sqrt(block, out=block)
    np.fill_diagonal(D, np.inf)
    return D


def height_of(entry: float, linkage: str) -> float:
    return entry if linkage == "average" else sqrt(entry)


def merged_row(D: np.ndarray, i: int, j: int, sizes: np.ndarray, linkage: str) -> np.ndarray:
    """Every cluster's distance to i and j together, from its distance to each (Lance and Williams)."""
    a, b = sizes[i], sizes[j]
    if linkage == "single":
        return np.minimum(D[i], D[j])
    if linkage == "complete":
        return np.maximum(D[i], D[j])
    if linkage == "ward":
        return ((a + sizes) * D[i] + (b + sizes) * D[j] - sizes * D[i, j]) / (a + b + sizes)
    mean = a / (a + b) * D[i] + b / (a + b) * D[j]
    return mean if linkage == "average" else np.maximum(mean - a * b / (a + b) ** 2 * D[i, j], 0)
