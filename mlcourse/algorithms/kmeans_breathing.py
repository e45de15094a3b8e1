"""Breathing k-means (Bernd Fritzke, 2020): a way out of local minima.

Lloyd's algorithm only moves centroids a little way, so two can be stuck sharing one cluster while a third
straddles two. A breath adds centroids where the error is greatest, lets them settle, and then takes away as
many of the least useful. When a breath gains nothing, the next is shallower.
"""

from collections.abc import Iterator

import numpy as np

from .kmeans_kernels import KMeans, run_lloyd
from .nearest import Points, squared_errors

DEPTH = 5  # centroids added by the first breath
SETTLE = 10  # rounds of Lloyd's algorithm after each half of a breath
GAIN = 1e-4  # the share of the inertia that a breath must save to be worth repeating


def breaths(
    points: Points, best: KMeans, max_iter: int, rng: np.random.Generator
) -> Iterator[tuple[str, KMeans]]:
    """The clusters after each "breathe in" and "breathe out", and lastly the "best", run to the end."""
    k, now, settle = len(best.centroids), best, min(SETTLE, max_iter)
    depth = min(DEPTH, k, len(points.X) - k) if k > 1 and max_iter else 0
    while depth and best.inertia > 0:
        now = run_lloyd(points, _with_more(points.X, now, depth, rng), settle)
        yield "breathe in", now
        now = run_lloyd(points, _with_fewer(points, now, depth), settle)
        yield "breathe out", now
        if now.inertia >= best.inertia * (1 - GAIN):
            depth -= 1
        if now.inertia < best.inertia:
            best = now
    yield "best", best if best.converged else run_lloyd(points, best.centroids, max_iter)


def _with_more(X: np.ndarray, run: KMeans, count: int, rng: np.random.Generator) -> np.ndarray:
    """Put a new centroid just beside each of those with the greatest error."""
    errors = np.bincount(run.labels, squared_errors(X, run.centroids, run.labels), len(run.centroids))
    worst = run.centroids[np.argsort(-errors, kind="stable")[:count]]
    nudge = 0.01 * np.sqrt(run.inertia / len(X))
    return np.vstack([run.centroids, worst + nudge * rng.uniform(-0.5, 0.5, worst.shape)])


def _with_fewer(points: Points, run: KMeans, count: int) -> np.ndarray:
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
