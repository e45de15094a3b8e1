"""Fast forms of the map's updates. The tests hold each equal to the plain functions in som.py."""

from collections.abc import Sequence

import numpy as np

from .nearest import nearest


def online_epoch(
    weights: np.ndarray, X: np.ndarray, etas: Sequence[float], sigmas: Sequence[float]
) -> np.ndarray:
    """The weights after `pull_towards` on each row of X, with its own η and σ."""
    rows, cols, d = weights.shape
    w = weights.reshape(-1, d).T.copy()  # a unit to a column, so that NumPy's inner loops are long
    gaps = np.empty_like(w)
    # The grid distances from any winner are a window on to this one table.
    g_squared = np.add.outer(np.arange(1.0 - rows, rows) ** 2, np.arange(1.0 - cols, cols) ** 2)
    for x, eta, sigma in zip(X[:, :, np.newaxis], etas, sigmas, strict=True):
        np.subtract(x, w, out=gaps)
        row, col = divmod(int(np.einsum("dm,dm->m", gaps, gaps).argmin()), cols)
        window = g_squared[rows - 1 - row : 2 * rows - 1 - row, cols - 1 - col : 2 * cols - 1 - col]
        gaps *= eta * np.exp(window / (-2 * sigma**2)).ravel()
        w += gaps
    return w.T.reshape(weights.shape).copy()


def batch_epoch(weights: np.ndarray, X: np.ndarray, sigma: float) -> np.ndarray:
    """The weights once each unit is the mean of the rows of X, weighted by h from their winners."""
    rows, cols, d = weights.shape
    won = nearest(X, weights.reshape(-1, d))
    # The last column counts the rows, so one blur gives both the weighted sums and the total weights.
    totals = np.column_stack([np.bincount(won, column, rows * cols) for column in [*X.T, None]])
    # A Gaussian on a grid is a blur down the columns and then a blur along the rows.
    totals = _blur(rows, sigma) @ totals.reshape(rows, -1)
    totals = _blur(cols, sigma) @ totals.reshape(rows, cols, d + 1)
    return weighted_means(totals[:, :, :d], totals[:, :, d], weights)


def weighted_means(sums: np.ndarray, total_weights: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """sums / total_weights, but a unit that no neighbourhood reaches keeps its weights."""
    total_weights = total_weights[:, :, np.newaxis]
    return np.divide(sums, total_weights, out=weights.copy(), where=total_weights > 1e-200)


def _blur(size: int, sigma: float) -> np.ndarray:
    places = np.arange(size)
    return np.exp(-(np.subtract.outer(places, places) ** 2) / (2 * sigma**2))
