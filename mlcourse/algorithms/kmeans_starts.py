"""Where k-means starts."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .fast.nearest import Points
from .inputs import as_choice, as_points, result_of

STARTS = ("greedy", "k-means++", "random")


def first_centroids(
    points: Points, k: int, given: Any, start: str, rng: np.random.Generator, chances: Callable | None = None
) -> np.ndarray:
    """The centroids that were given, checked; or else k rows of the data."""
    as_choice(start, "start", STARTS)
    if given is not None:
        centroids = as_points(given, "centroids", width=points.X.shape[1])
        if len(centroids) != k:
            raise ValueError(f"k is {k}, so centroids must have {k} rows, not {len(centroids)}.")
        return centroids
    if start == "random":
        return _random_rows(points.X, k, rng)
    return _spread_rows(points, k, rng, 2 + int(np.log(k)) if start == "greedy" else 1, chances)


def _random_rows(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Rows that differ, as far as the data allows: of two equal centroids, one would get no points."""
    distinct: dict[tuple, int] = {}
    for row in rng.permutation(len(X)):
        distinct.setdefault(tuple(X[row]), row)
        if len(distinct) == k:
            break
    return X[np.resize(list(distinct.values()), k)]


def _spread_rows(
    points: Points, k: int, rng: np.random.Generator, draws: int, chances: Callable | None
) -> np.ndarray:
    """k-means++ draws each row by its squared distance. Greedy, it draws a few and keeps the best."""
    X = points.X
    chosen = [int(rng.integers(len(X)))]
    squared = points.squared_distances(X[chosen])[0]
    while len(chosen) < k and squared.any():
        weights = squared
        if chances:
            weights = result_of(chances, X, X[chosen], name="seeding_probabilities", shape=(len(X),))
            if weights.min() < 0 or not np.isclose(weights.sum(), 1):
                raise ValueError("seeding_probabilities should return chances from 0 to 1 that add up to 1.")
        running = np.cumsum(weights)
        candidates = np.searchsorted(running / running[-1], rng.random(draws), side="right")
        outcomes = np.minimum(points.squared_distances(X[candidates]), squared)
        best = outcomes.sum(axis=1).argmin()
        chosen.append(candidates[best])
        squared = outcomes[best]
    return X[np.resize(chosen, k)]
