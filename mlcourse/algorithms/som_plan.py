"""The settings of one run of a self-organising map: checked, with the defaults filled in."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import inputs

MAX_UNITS = 250_000
MAX_WEIGHTS = 50_000_000


@dataclass(frozen=True, eq=False)
class Plan:
    X: np.ndarray
    weights: np.ndarray
    epochs: int
    eta: tuple[float, float]
    sigma: tuple[float, float]
    last_update: int  # the time t at which eta and sigma reach their end values
    shuffler: np.random.Generator | None

    def orders(self) -> Iterator[np.ndarray]:
        """The order in which each epoch takes the rows."""
        for _ in range(self.epochs):
            yield self.shuffler.permutation(len(self.X)) if self.shuffler else np.arange(len(self.X))


def plan_training(
    X: Any, shape: Any, method: str, epochs: Any, eta: Any, sigma: Any, weights: Any, shuffle: bool, seed: Any
) -> Plan:
    X = inputs.frozen(inputs.as_points(X))
    online = inputs.as_choice(method, "method", ["batch", "online"]) == "online"
    epochs = inputs.as_count(epochs, "epochs")
    rng = inputs.as_generator(seed)
    if weights is not None:
        weights = _given_weights(weights, shape, X.shape[1])
    elif online:
        weights = X[rng.integers(len(X), size=_grid(shape, X))]
    else:
        weights = _flat_sheet(X, _grid(shape, X))
    eta = _schedule(eta, "eta")
    if max(eta) > 1:
        raise ValueError(f"eta must be at most 1, which moves the winner all the way, not {max(eta):g}.")
    # Start wide enough to put the whole map in order; end narrow enough to fit the detail.
    sigma = _schedule((max(*weights.shape[:2], 2) / 3, 0.4) if sigma is None else sigma, "sigma")
    updates = epochs * len(X) if online else epochs
    shuffler = rng if shuffle and online else None
    return Plan(X, inputs.frozen(weights), epochs, eta, sigma, max(updates - 1, 1), shuffler)


def _grid(shape: Any, X: np.ndarray) -> tuple[int, int]:
    if shape is None:
        shape = (round(np.sqrt(10 * np.sqrt(len(X)))),) * 2
    if np.ndim(shape) != 1 or len(shape) != 2:
        raise ValueError(f"shape must be (rows, cols), such as (10, 10), not {shape!r}.")
    rows, cols = (inputs.as_count(side, "Each side of shape") for side in shape)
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
    sample = X[:: 1 + len(X) // 2000] - mean
    _, spreads, directions = np.linalg.svd(sample / np.sqrt(len(sample)), full_matrices=False)
    # A direction's sign is arbitrary, so fix it: the map then faces the same way on every computer.
    signs = np.sign(directions[np.arange(len(directions)), np.abs(directions).argmax(axis=1)])
    axes = (signs * spreads)[:, np.newaxis] * directions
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
