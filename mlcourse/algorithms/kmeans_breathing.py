"""Breathing k-means (Bernd Fritzke, 2020): a way out of local minima.

Lloyd's algorithm only moves centroids a little way, so two can be stuck sharing one cluster while a third
straddles two. A breath adds centroids where the error is greatest, lets them settle, and then takes away as
many of the least useful. As breaths stop gaining, they grow shallower.
"""

from collections.abc import Iterator
from math import ceil

import numpy as np

from .fast.kmeans import Run, run_lloyd
from .fast.nearest import Points, squared_errors

DEPTH = 5  # the most centroids that a breath adds
ROUNDS_IN, ROUNDS_OUT = 5, 15  # rounds of Lloyd's algorithm after each half of a breath
GAIN = 1e-4  # a change in inertia smaller than this share of it counts as none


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
