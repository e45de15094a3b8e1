"""How good is a clustering?

X            n points, one to a row: (n, d)
labels       each point's cluster: (n,)
prototypes   the points that stand for the data, such as centroids or a map's weights: (m, d)
"""

from math import comb
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_classes, as_indices, as_points


def cluster_errors(X: ArrayLike, centroids: ArrayLike, labels: ArrayLike) -> np.ndarray:
    """The lecture's Eₖ = Σ ‖x − mₖ‖² over the points of each cluster. It is 0 for an empty cluster."""
    X = as_points(X)
    centroids = as_points(centroids, "centroids", width=X.shape[1])
    labels = as_indices(labels, "labels", count=len(X), below=len(centroids))
    return np.array([np.sum((X[labels == k] - m) ** 2) for k, m in enumerate(centroids)])


def quantisation_error(X: ArrayLike, prototypes: ArrayLike) -> float:
    """The sum of squared distances from each point to its nearest prototype."""
    X = as_points(X)
    prototypes = as_points(prototypes, "prototypes", width=X.shape[1])
    squared = [np.sum((X - m) ** 2, axis=1) for m in prototypes]
    return float(np.min(squared, axis=0).sum())


def silhouette(X: ArrayLike, labels: ArrayLike) -> float:
    """The mean of (b − a) / max(a, b), from -1 (misplaced) to 1 (dense and well apart).

    a is a point's mean distance to the rest of its cluster, and b to the nearest other cluster.
    A point alone in its cluster scores 0.
    """
    X = as_points(X)
    _, labels = as_classes(labels, len(X))
    sizes = np.bincount(labels)
    if len(sizes) == 1:
        raise ValueError("The silhouette compares clusters, so it needs at least two.")
    scores = []
    for x, own in zip(X, labels, strict=True):
        distances = np.linalg.norm(X - x, axis=1)
        totals = np.bincount(labels, weights=distances)
        a = totals[own] / max(sizes[own] - 1, 1)
        b = np.delete(totals / sizes, own).min()
        scores.append(0 if sizes[own] == 1 or a == b else (b - a) / max(a, b))
    return float(np.mean(scores))


def adjusted_rand_index(labels: Any, other_labels: Any) -> float:
    """How far two clusterings agree on which pairs belong together: 1 if wholly, about 0 if by chance."""
    _, first = as_classes(labels)
    _, second = as_classes(other_labels, len(first), "other_labels")
    n = len(first)
    in_first, in_second, in_both = _pairs(first), _pairs(second), _pairs(first * n + second)
    if in_first == in_second == in_both:
        return 1.0
    by_chance = in_first * in_second / comb(n, 2)
    return (in_both - by_chance) / ((in_first + in_second) / 2 - by_chance)


def _pairs(labels: np.ndarray) -> int:
    """How many pairs of points share a label."""
    return sum(comb(size, 2) for size in np.unique(labels, return_counts=True)[1].tolist())
