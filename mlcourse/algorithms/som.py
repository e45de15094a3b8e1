"""Kohonen's self-organising map: a grid of units that learns to lie along the data.

X        (n, d) the instances, one to a row
weights  (rows, cols, d) where each unit of the grid sits among the data
winner   (row, col) of the unit nearest to an instance x
eta      the learning rate, η
sigma    the width of the neighbourhood, σ, in steps on the grid
h        (rows, cols) how strongly each unit follows the winner
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .fast import Ticker
from .fast import epochs as fast
from .fast.nearest import Points, nearest, squared_errors
from .inputs import as_points, checked, frozen
from .map_clusters import cluster_units
from .som_plan import Plan


def best_matching_unit(weights: np.ndarray, x: np.ndarray) -> tuple[int, int]:
    """The (row, col) of the unit nearest to x. The first in reading order wins a tie."""
    gaps = np.asarray(x, dtype=float) - weights
    squared_distances = (gaps**2).sum(axis=2)
    row, col = np.unravel_index(squared_distances.argmin(), squared_distances.shape)
    return int(row), int(col)


def neighbourhood(shape: tuple[int, int], winner: tuple[int, int], sigma: float) -> np.ndarray:
    """exp(−g² / (2σ²)) for every unit, where g is its distance from the winner on the grid."""
    rows, cols = np.indices(shape)
    g_squared = (rows - winner[0]) ** 2 + (cols - winner[1]) ** 2
    return np.exp(-g_squared / (2 * sigma**2))


def pull_towards(weights: np.ndarray, x: np.ndarray, eta: float, sigma: float) -> np.ndarray:
    """The weights after w + η h (x − w): the winner moves towards x, and its neighbours follow."""
    winner = best_matching_unit(weights, x)
    h = neighbourhood(weights.shape[:2], winner, sigma)
    gaps = np.asarray(x, dtype=float) - weights
    return weights + eta * h[:, :, np.newaxis] * gaps


def decay(start: float, end: float, t: float, steps: float) -> float:
    """The value at time t of a rate that shrinks from start to end by the same factor at each step."""
    return start * (end / start) ** (t / steps)


def train_map(weights: np.ndarray, X: np.ndarray, etas: np.ndarray, sigmas: np.ndarray) -> np.ndarray:
    """The weights after one epoch for each η and σ, taking the rows of X in order."""
    weights = np.array(weights, dtype=float)
    for eta, sigma in zip(etas, sigmas, strict=True):
        for x in X:
            weights = pull_towards(weights, x, eta, sigma)
    return weights


def u_matrix(weights: np.ndarray) -> np.ndarray:
    """Each unit's mean distance to the units above, below and beside it. High values mark borders."""
    weights = np.asarray(weights, dtype=float)
    rows, cols = weights.shape[:2]
    heights = np.zeros((rows, cols))
    for row, col in np.ndindex(rows, cols):
        beside = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
        neighbours = [weights[r, c] for r, c in beside if 0 <= r < rows and 0 <= c < cols]
        if neighbours:
            heights[row, col] = np.linalg.norm(neighbours - weights[row, col], axis=1).mean()
    return heights


@dataclass(frozen=True, eq=False)
class Step:
    """The map after `t` updates. The start, and a batch update, have no single sample or winner."""

    weights: np.ndarray
    t: int
    epoch: int  # 0 at the start, then 1, 2, ...
    eta: float
    sigma: float
    index: int | None = None  # the sample's row in X
    sample: np.ndarray | None = None
    winner: tuple[int, int] | None = None
    neighbourhood: np.ndarray | None = None


def steps(
    X: ArrayLike,
    shape: tuple[int, int] | None = None,
    *,
    method: str = "online",
    epochs: int = 20,
    eta: float | tuple[float, float] = (0.5, 0.02),
    sigma: float | tuple[float, float] | None = None,
    weights: ArrayLike | None = None,
    shuffle: bool = True,
    seed: Any = None,
    best_matching_unit: Callable = best_matching_unit,
    neighbourhood: Callable = neighbourhood,
    pull_towards: Callable | None = None,
    decay: Callable = decay,
    train_map: Callable | None = None,
) -> Iterator[Step]:
    """The starting map, then the map after each sample (online) or each epoch (batch).

    The settings are those of `fit`. Pass a function of your own to have it do that part of the work.
    """
    plan = Plan(X, shape, method, epochs, eta, sigma, weights, seed)
    X, w, grid = plan.X, plan.weights, plan.weights.shape[:2]
    best_matching_unit = checked(best_matching_unit, "best_matching_unit", (2,), below=max(grid))
    neighbourhood, decay = checked(neighbourhood, "neighbourhood", grid), checked(decay, "decay", ())

    # 1. Start with some weights.
    yield Step(w, 0, 0, plan.eta[0], plan.sigma[0])
    for epoch in range(plan.epochs):
        if method == "batch":
            # Each unit jumps to the mean of all the rows, weighted by how near their winners are.
            sigma = float(decay(*plan.sigma, epoch, plan.last_update))
            sums, total_h = np.zeros(w.shape), np.zeros(grid)
            for x in X:
                h = neighbourhood(grid, _on_grid(best_matching_unit(w, x), grid), sigma)
                sums += h[:, :, np.newaxis] * x
                total_h += h
            w = frozen(fast.weighted_means(sums, total_h, w))
            yield Step(w, epoch + 1, epoch + 1, 1.0, sigma)
            continue
        for t, index in enumerate(plan.order(shuffle).tolist(), start=epoch * len(X)):
            # 2. Take an instance. As time goes on, η and σ shrink.
            x = X[index]
            eta, sigma = (float(decay(*ends, t, plan.last_update)) for ends in (plan.eta, plan.sigma))
            # 3. The units compete, and the nearest wins.
            winner = _on_grid(best_matching_unit(w, x), grid)
            # 4. The winner and its neighbours move towards the instance.
            h = neighbourhood(grid, winner, sigma)
            if train_map:
                w = checked(train_map, "train_map", w.shape)(w, X[[index]], *np.array([[eta], [sigma]]))
            elif pull_towards:
                w = checked(pull_towards, "pull_towards", w.shape)(w, x, eta, sigma)
            else:
                w = frozen(w + eta * h[:, :, np.newaxis] * (x - w))
            yield Step(w, t + 1, epoch + 1, eta, sigma, index, x, winner, h)


def _on_grid(winner: np.ndarray, grid: tuple[int, ...]) -> tuple[int, int]:
    row, col = winner.tolist()
    if row >= grid[0] or col >= grid[1]:
        raise ValueError(f"best_matching_unit returned ({row}, {col}), which is off the {grid} grid.")
    return row, col


@dataclass(frozen=True, eq=False, repr=False)
class Map:
    """A trained map, with the rows X that it learnt from."""

    weights: np.ndarray
    X: np.ndarray

    def __repr__(self) -> str:
        rows, cols, d = self.weights.shape
        return f"Map({rows} × {cols} units, trained on {len(self.X)} rows of {d} columns)"

    def winners(self, X: ArrayLike) -> np.ndarray:
        """(n, 2): the (row, col) of each point's best matching unit."""
        return np.column_stack(np.divmod(nearest(self._points(X), self._units), self.weights.shape[1]))

    @cached_property
    def u_matrix(self) -> np.ndarray:
        """(rows, cols): each unit's mean distance to the adjacent units."""
        return u_matrix(self.weights)

    @cached_property
    def hits(self) -> np.ndarray:
        """(rows, cols): how many training rows each unit wins."""
        return np.bincount(self._won, minlength=len(self._units)).reshape(self.weights.shape[:2])

    def quantisation_error(self, X: ArrayLike | None = None) -> float:
        """The sum of squared distances from each point to its winner; by default, of the training rows."""
        points = self._points(X)
        return float(squared_errors(points, self._units, nearest(points, self._units)).sum())

    def topographic_error(self, X: ArrayLike | None = None) -> float:
        """The share of points whose two nearest units do not touch on the grid, even at a corner."""
        points = self._points(X)
        first = nearest(points, self._units)
        second = Points(points).nearest(self._units, excluding=first) if len(self._units) > 1 else first
        steps_apart = np.ptp(np.divmod([first, second], self.weights.shape[1]), axis=1).max(axis=0)
        return float(np.mean(steps_apart > 1))

    def clusters(self) -> np.ndarray:
        """(n,): the cluster of each training row, from 0 for the largest. No k is needed."""
        return self.regions.ravel()[self._won]

    def predict(self, X: ArrayLike) -> np.ndarray:
        """(n,): the cluster of each unseen point, which is that of its winner."""
        return self.regions.ravel()[nearest(self._points(X), self._units)]

    @cached_property
    def regions(self) -> np.ndarray:
        """(rows, cols): the cluster of each unit."""
        return cluster_units(self.X, self._units, self._won).reshape(self.weights.shape[:2])

    @property
    def _units(self) -> np.ndarray:
        return self.weights.reshape(-1, self.weights.shape[2])

    @cached_property
    def _won(self) -> np.ndarray:
        return nearest(self.X, self._units)

    def _points(self, X: ArrayLike | None) -> np.ndarray:
        return self.X if X is None else as_points(X, width=self.weights.shape[2])


def fit(
    X: ArrayLike,
    shape: tuple[int, int] | None = None,
    *,
    method: str = "batch",
    epochs: int = 20,
    eta: float | tuple[float, float] = (0.5, 0.02),
    sigma: float | tuple[float, float] | None = None,
    weights: ArrayLike | None = None,
    shuffle: bool = True,
    seed: Any = None,
    progress: bool = False,
) -> Map:
    """Train a map of `shape` = (rows, cols) units; by default, about 10√n of them.

    "online" is the lecture's method, a row at a time; "batch" uses all the rows at once and is much faster.
    `eta` and `sigma` are (start, end), or one number to hold them steady. `weights` is the starting map.
    """
    plan = Plan(X, shape, method, epochs, eta, sigma, weights, seed)
    w, n = plan.weights, len(plan.X)
    with Ticker(progress) as tick:
        for epoch in range(plan.epochs):
            tick(f"epoch {epoch + 1} of {plan.epochs}")
            if method == "batch":
                w = fast.batch_epoch(w, plan.X, decay(*plan.sigma, epoch, plan.last_update))
            else:
                times = range(epoch * n, (epoch + 1) * n)
                etas = [decay(*plan.eta, t, plan.last_update) for t in times]
                sigmas = [decay(*plan.sigma, t, plan.last_update) for t in times]
                w = fast.online_epoch(w, plan.X[plan.order(shuffle)], etas, sigmas)
    return Map(frozen(w), plan.X)
