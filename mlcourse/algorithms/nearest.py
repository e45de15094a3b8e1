"""The nearest prototype to each of many points: as fast as a matrix product, as right as the formula."""

import numpy as np


def nearest(X: np.ndarray, prototypes: np.ndarray) -> np.ndarray:
    """The index of each row's nearest prototype; the lowest index wins a tie. Both are float tables."""
    rows = max(1, 2**18 // prototypes.size)
    chunks = (X[start : start + rows, None] for start in range(0, len(X), rows))
    return np.concatenate([np.sum((chunk - prototypes) ** 2, axis=2).argmin(axis=1) for chunk in chunks])


def squared_errors(X: np.ndarray, prototypes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The squared distance from each row to the prototype that its label names."""
    return np.sum((X - prototypes[labels]) ** 2, axis=1)
