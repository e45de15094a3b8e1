"""The settings of one run of a self-organising map: checked, with the defaults filled in."""

from typing import Any

import numpy as np

from . import inputs
from .fast.nearest import main_directions

MAX_UNITS = 250_000
MAX_WEIGHTS = 50_000_000


class Plan:
    def __init__(
        self, X: Any, shape: Any, method: str, epochs: Any, eta: Any, sigma: Any, weights: Any, seed: Any
    ) -> None:
        self.X = X = inputs.frozen(inputs.as_points(X))
        online = inputs.as_choice(method, "method", ["batch", "online"]) == "online"
        self.epochs, self.rng = inputs.as_count(epochs, "epochs"), inputs.as_generator(seed)
        if weights is not None:
            weights = _given_weights(weights, shape, X.shape[1])
        elif online:
            weights = X[self.rng.integers(len(X), size=_grid(shape, X))]
        else:
            weights = _flat_sheet(X, _grid(shape, X))
        self.weights, self.eta = inputs.frozen(weights), _schedule(eta, "eta")
        if (most := max(self.eta)) > 1:
            raise ValueError(f"eta must be at most 1, which moves the winner all the way, not {most:g}.")
        # Start wide enough to put the whole map in order; end narrow enough to fit the detail.
        self.sigma = _schedule((max(*weights.shape[:2], 2) / 3, 0.4) if sigma is None else sigma, "sigma")
        # This is the time t at which eta and sigma reach their end values.
        self.last_update = max(self.epochs * (len(X) if online else 1) - 1, 1)

    def order(self, shuffle: bool) -> np.ndarray:
        """The order in which the next epoch takes the rows."""
        return self.rng.permutation(len(self.X)) if shuffle else np.arange(len(self.X))


def _grid(shape: Any, X: np.ndarray) -> tuple[int, int]:
    side = round(np.sqrt(10 * np.sqrt(len(X))))
    rows, cols = (side, side) if shape is None else inputs.as_pair(shape, "shape")
    most = min(MAX_UNITS, MAX_WEIGHTS // X.shape[1])
    if rows * cols > most:
        raise ValueError(f"A {rows} × {cols} map is too large: for this data, the limit is {most:,} units.")
    return rows, cols


def _given_weights(weights: Any, shape: Any, d: int) -> np.ndarray:
    weights = inputs.as_numbers(weights, "weights")
    if weights.ndim != 3 or weights.shape[2] != d or weights.size == 0:
        raise ValueError(f"weights must have shape (rows, cols, {d}) to suit X, not {weights.shape}.")
    if shape is not None and not np.array_equal(shape, weights.shape[:2]):
        raise ValueError(f"shape is {shape!r}, but the weights are for a {weights.shape[:2]} map.")
    return weights


def _flat_sheet(X: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """An untangled start: a flat grid across the two directions in which the data spread most."""
    mean = X.mean(axis=0)
    spreads, directions = main_directions(X - mean)
    axes = spreads[:, np.newaxis] * directions
    if len(spreads) < 2 or spreads[1] < 1e-9 * spreads[0]:
        # Data on a line would leave each row of units in a heap, so fan them out along it.
        axes = np.array([axes[0], axes[0] / max(shape)])
    weights = np.zeros((*shape, 1)) + mean
    longer_side_first = (0, 1) if shape[0] >= shape[1] else (1, 0)
    for side, axis in zip(longer_side_first, axes, strict=False):
        places = 4 * (np.indices(shape)[side] + 0.5) / shape[side] - 2
        weights += places[:, :, np.newaxis] * axis
    return weights


def _schedule(value: Any, name: str) -> tuple[float, float]:
    ends = list(value) if np.ndim(value) == 1 else [value, value]
    if len(ends) != 2:
        raise ValueError(f"{name} must be one number or (start, end), not {value!r:.60}.")
    return inputs.as_positive(ends[0], name), inputs.as_positive(ends[1], name)
