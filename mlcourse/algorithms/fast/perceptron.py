"""`perceptron.sequential_epoch`, made fast for `perceptron.fit`. It works in the problem's own `Arithmetic`."""

from collections.abc import Callable

import numpy as np

Epoch = Callable[[list[float], np.ndarray | None], list[float]]


def fast_epoch(X: np.ndarray, c: np.ndarray, eta: float, bias_eta: float) -> Epoch:
    """A function from the weights, and an order for the rows (or None), to the weights an epoch later."""
    return (_in_the_plane if X.shape[1] == 2 else _mistake_to_mistake)(X, c, eta, bias_eta)


def _in_the_plane(X: np.ndarray, c: np.ndarray, eta: float, bias_eta: float) -> Epoch:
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


def _mistake_to_mistake(X: np.ndarray, c: np.ndarray, eta: float, bias_eta: float) -> Epoch:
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
