"""One epoch of training, made fast for `perceptron.fit` and `som.fit`."""

from collections.abc import Callable

import numpy as np

from .nearest import nearest, totals

# A perceptron's epoch takes the weights, and an order for the rows or None, and returns the new weights.
Epoch = Callable[[list[float], np.ndarray | None], list[float]]
BLOCK = 16  # rows whose pulls on wide weights are made together


def epoch_in_the_plane(X: np.ndarray, c: np.ndarray, eta: float, bias_eta: float) -> Epoch:
    """With two features, Python's own arithmetic is over before a call to NumPy has begun."""
    patterns = list(zip(*X.T.tolist(), (c > 0).tolist(), strict=True))

    def epoch(w: list[float], order: np.ndarray | None) -> list[float]:
        threshold, w1, w2 = -w[0], w[1], w[2]  # Comparing with −w₀ saves adding it.
        for x1, x2, positive in patterns if order is None else [patterns[row] for row in order.tolist()]:
            if x1 * w1 + x2 * w2 > threshold:
                if not positive:
                    threshold, w1, w2 = threshold + bias_eta, w1 - eta * x1, w2 - eta * x2
            elif positive:
                threshold, w1, w2 = threshold - bias_eta, w1 + eta * x1, w2 + eta * x2
        return [0.0 - threshold, w1, w2]

    return epoch


def epoch_by_mistakes(X: np.ndarray, c: np.ndarray, eta: float, bias_eta: float) -> Epoch:
    """The weights stand still between mistakes, so a block of rows can be searched for the next one."""
    signed = c[:, None] * np.column_stack([np.ones(len(X)), X])
    changes = signed * [bias_eta, *[eta] * X.shape[1]]
    least = np.where(c > 0, np.nextafter(0, 1), 0)  # A sum of exactly 0 is right only for a target of −1.

    def epoch(weights: list[float], order: np.ndarray | None) -> list[float]:
        rows = slice(None) if order is None else order
        patterns, needed, change = signed[rows], least[rows], changes[rows]
        w, row, reach = np.array(weights), 0, 16
        while row < len(needed):
            first = (patterns[row : row + reach].dot(w) < needed[row : row + reach]).tobytes().find(1)
            if first >= 0:
                w += change[row + first]
                row, reach = row + first + 1, 16 + 2 * first
            else:
                row, reach = row + reach, 2 * reach
        return w.tolist()

    return epoch


def online_epoch(weights: np.ndarray, X: np.ndarray, etas: list[float], sigmas: list[float]) -> np.ndarray:
    """The weights after `pull_towards` on each row of X, with its own η and σ."""
    rows, cols, d = weights.shape
    w = weights.reshape(-1, d).T.copy()  # a unit to a column, so that NumPy's inner loops are long
    # The grid distances from any winner are a window on to this one table.
    g_squared = np.add.outer(np.arange(1.0 - rows, rows) ** 2, np.arange(1.0 - cols, cols) ** 2)

    def pulls(t: int, winner: int) -> np.ndarray:
        row, col = divmod(winner, cols)
        window = g_squared[rows - 1 - row : 2 * rows - 1 - row, cols - 1 - col : 2 * cols - 1 - col]
        return etas[t] * np.exp(window / (-2 * sigmas[t] ** 2)).ravel()

    t, gaps = 0, np.empty_like(w)
    while t < len(X):
        np.subtract(X[t, :, None], w, out=gaps)
        squared = np.einsum("dm,dm->m", gaps, gaps)
        if d < BLOCK or w.size < 8000:
            gaps *= pulls(t, int(squared.argmin()))
            t += 1
        else:
            t += _pull_by_block(X[t : t + BLOCK] - X[t], gaps, squared, pulls, t)
        w += gaps
    return w.T.reshape(weights.shape).copy()


def _pull_by_block(Z: np.ndarray, gaps: np.ndarray, squared: np.ndarray, pulls: Callable, t: int) -> int:
    """Turn `gaps` into each unit's whole move under the rows Z, and return how many of those rows were used.

    Z and `gaps` are measured from row t. Only the squared distances follow each pull, so wide weights are
    touched once. The block ends early at a winner that is too close to call.
    """
    dots = Z @ Z.T
    norms = dots.diagonal()[:, None]
    D, between, slack = 2 * Z @ gaps + squared + norms, norms + norms.T - 2 * dots, 1e-11 * norms.max()
    shares = np.zeros_like(D)
    for j, distances in enumerate(D):
        winner = int(distances.argmin())
        if j and np.count_nonzero(distances <= distances[winner] * (1 + 1e-11) + slack) > 1:
            break
        shares[j] = h = pulls(t + j, winner)
        # ‖x − w′‖² = (1 − h)(‖x − w‖² − h ‖z − w‖²) + h ‖x − z‖², once w has been pulled towards z.
        later, keep, used = D[j + 1 :], 1 - h, j + 1
        later -= h * distances
        later *= keep
        later += between[j + 1 :, j, None] * h
        shares[:j] *= keep
    gaps *= shares.sum(axis=0)
    gaps += Z.T @ shares
    return used


def batch_epoch(weights: np.ndarray, X: np.ndarray, sigma: float) -> np.ndarray:
    """The weights once each unit is the mean of the rows of X, weighted by h from their winners."""
    rows, cols, d = weights.shape
    won = nearest(X, weights.reshape(-1, d))
    # The last column counts the rows, so one blur gives both the weighted sums and the total weights.
    sums = np.hstack(totals(X, won, rows * cols))
    # A Gaussian on a grid is a blur down the columns and then a blur along the rows.
    sums = _blur(rows, sigma) @ sums.reshape(rows, -1)
    sums = _blur(cols, sigma) @ sums.reshape(rows, cols, d + 1)
    return weighted_means(sums[:, :, :d], sums[:, :, d], weights)


def weighted_means(sums: np.ndarray, total_weights: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """sums / total_weights, but a unit that no neighbourhood reaches keeps its weights."""
    total_weights = total_weights[:, :, np.newaxis]
    return np.divide(sums, total_weights, out=weights.copy(), where=total_weights > 1e-200)


def _blur(size: int, sigma: float) -> np.ndarray:
    places = np.arange(size)
    return np.exp(-(np.subtract.outer(places, places) ** 2) / (2 * sigma**2))
