"""Helping k-means to a good minimum: by where it starts, and by breathing (Bernd Fritzke, 2020).

Lloyd's algorithm only moves centroids a little way, so two can be stuck sharing one cluster while a third
straddles two. A breath adds centroids where the error is greatest, lets them settle, and then takes away as
many of the least useful. As breaths stop gaining, they grow shallower.
"""

from collections.abc import Callable, Iterator
from math import ceil
from typing import Any

import numpy as np

from .fast.kmeans import Run, run_lloyd
from .fast.nearest import Points, squared_errors
from .inputs import as_choice, as_points, checked

STARTS = ("greedy", "k-means++", "random")
DEPTH = 5  # the most centroids that a breath adds
ROUNDS_IN, ROUNDS_OUT = 5, 15  # rounds of Lloyd's algorithm after each half of a breath
GAIN = 1e-4  # a change in inertia smaller than this share of it counts as none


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
            weights = checked(chances, "seeding_probabilities", (len(X),))(X, X[chosen])
            if weights.min() < 0 or not np.isclose(weights.sum(), 1):
                raise ValueError("seeding_probabilities should return chances from 0 to 1 that add up to 1.")
        running = np.cumsum(weights)
        candidates = np.searchsorted(running / running[-1], rng.random(draws), side="right")
        outcomes = np.minimum(points.squared_distances(X[candidates]), squared)
        best = outcomes.sum(axis=1).argmin()
        chosen.append(candidates[best])
        squared = outcomes[best]
    return X[np.resize(chosen, k)]


def breaths(points: Points, best: Run, max_iter: int, rng: np.random.Generator) -> Iterator[tuple[str, Run]]:
    """The clusters after each "breathe in" and "breathe out", and lastly the "best", run to the end."""
    k = len(best.centroids)
    depth: float = min(DEPTH, k // 2 + 1, len(points.X) - k) if k > 1 and max_iter else 0
    while depth > 0 and best.inertia > 0:
        more = run_lloyd(points, _with_more(points.X, best, ceil(depth), rng), min(ROUNDS_IN, max_iter))
        yield "breathe in", more
        fewer = run_lloyd(points, _with_fewer(points, more, ceil(depth)), min(ROUNDS_OUT, max_iter))
        yield "breathe out", fewer
        change = fewer.inertia / best.inertia - 1
        if change > -GAIN:
            # Ending somewhere worse shows that there are other minima about, so this depth gets more tries.
            depth -= 0.25 if change > GAIN else 0.5
        if change < 0:
            best = fewer
    yield "best", best if best.converged else run_lloyd(points, best.centroids, max_iter)


def _with_more(X: np.ndarray, run: Run, count: int, rng: np.random.Generator) -> np.ndarray:
    """Put a new centroid beside each of those with most error. Luck makes each try different."""
    errors = np.bincount(run.labels, squared_errors(X, run.centroids, run.labels), len(run.centroids))
    worst = run.centroids[np.argsort(-errors * rng.uniform(0, 1, len(errors)), kind="stable")[:count]]
    nudge = 0.01 * np.sqrt(run.inertia / len(X))
    return np.vstack([run.centroids, worst + nudge * rng.uniform(-0.5, 0.5, worst.shape)])


def _with_fewer(points: Points, run: Run, count: int) -> np.ndarray:
    """Take away the centroids whose points would lose least by going to their second nearest."""
    X, centroids = points.X, run.centroids
    second = points.nearest(centroids, excluding=run.labels)
    losses = squared_errors(X, centroids, second) - squared_errors(X, centroids, run.labels)
    utility = np.bincount(run.labels, losses, len(centroids))
    neighbours = Points(centroids).nearest(centroids, excluding=np.arange(len(centroids)))
    # Two close centroids each look useless, but one is needed: when one goes, its neighbour is spared.
    removed: list[int] = []
    spared: set[int] = set()
    for i in np.argsort(utility, kind="stable"):
        if i not in spared and len(removed) < count:
            removed.append(i)
            if len(spared) + count < len(centroids):
                spared.add(neighbours[i])
    return np.delete(centroids, removed, axis=0)
