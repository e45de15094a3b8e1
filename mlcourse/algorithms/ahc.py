"""Agglomerative hierarchical clustering: start with every point alone, and keep merging the closest pair.

X         n points, one to a row: (n, d). A flat list is one feature
A, B      the points of two clusters
D         the square table of distances between clusters
linkage   what "the distance between two clusters" means
height    the distance d at which a pair merged
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .distances import pairwise_distances
from .fast import Ticker
from .fast.ahc import TIE, all_merges
from .inputs import as_choice, as_cluster_count, as_points, as_positive, checked, frozen

LINKAGES = ("single", "complete", "average", "centroid", "ward")
MAX_FOR_STEPS = 2_000


def closest_pair(D: ArrayLike) -> tuple[int, int]:
    """The row and column of the smallest distance above the diagonal. The first pair wins a tie."""
    D = np.array(D, dtype=float)
    D[np.tril_indices(len(D))] = np.inf  # The lower half mirrors the upper, give or take rounding.
    i, j = np.unravel_index(np.argmin(D), D.shape)
    return int(i), int(j)


def cluster_distance(A: ArrayLike, B: ArrayLike, linkage: str) -> float:
    """The least ("single"), greatest ("complete") or mean ("average") distance between A and B's points."""
    A, B = np.asarray(A, dtype=float), np.asarray(B, dtype=float)
    B = B.reshape(len(B), -1)  # A plain list of numbers is a column.
    between = np.sqrt([((B - a) ** 2).sum(axis=1) for a in A])
    if linkage == "single":
        return float(between.min())
    if linkage == "complete":
        return float(between.max())
    if linkage == "average":
        return float(between.mean())
    raise ValueError(f"linkage must be 'single', 'complete' or 'average' here, not {linkage!r}.")


def merge_heights(X: ArrayLike, linkage: str) -> np.ndarray:
    """The n − 1 distances at which clusters merge, in order."""
    X = np.asarray(X, dtype=float)
    clusters, heights = [[i] for i in range(len(X))], []
    while len(clusters) > 1:
        D = np.array([[cluster_distance(X[a], X[b], linkage) for b in clusters] for a in clusters])
        i, j = closest_pair(D)
        heights.append(D[i, j])
        clusters[i] = clusters[i] + clusters[j]
        del clusters[j]
    return np.array(heights)


def threshold_clusters(X: ArrayLike, threshold: float, linkage: str) -> np.ndarray:
    """A label for each point, after merging for as long as d < threshold."""
    X = np.asarray(X, dtype=float)
    labels = np.arange(len(X))
    while len(names := np.unique(labels)) > 1:
        clusters = [X[labels == name] for name in names]
        D = np.array([[cluster_distance(A, B, linkage) for B in clusters] for A in clusters])
        i, j = closest_pair(D)
        if D[i, j] >= threshold:
            break
        labels[labels == names[j]] = names[i]
    return np.unique(labels, return_inverse=True)[1]


def _distance_between_means(A: np.ndarray, B: np.ndarray, linkage: str) -> float:
    """Centroid linkage; or Ward's, which is √(2 × the inertia that merging would add)."""
    gap = np.linalg.norm((A - A[0]).mean(axis=0) - (B - A[0]).mean(axis=0))
    return float(gap if linkage == "centroid" else gap * np.sqrt(2 * len(A) * len(B) / (len(A) + len(B))))


@dataclass(frozen=True, eq=False)
class Step:
    """The clusters and their distance table: at the start, and after each merge."""

    kind: str  # "start" or "merge"
    members: tuple[tuple[int, ...], ...]  # each cluster's rows of X, in the order of the table
    table: np.ndarray
    merges: np.ndarray  # the linkage matrix so far; its last row is this merge
    # Only a merge has these.
    pair: tuple[int, int] | None = None  # i < j in the previous table; the new cluster takes place i
    merged: tuple[tuple[int, ...], tuple[int, ...]] | None = None  # the members of those two clusters
    height: float | None = None

    @property
    def labels(self) -> np.ndarray:
        """For each point, its cluster's place in the table."""
        labels = np.empty(sum(map(len, self.members)), dtype=int)
        for place, rows in enumerate(self.members):
            labels[list(rows)] = place
        return labels


def steps(
    X: Any,
    linkage: str = "single",
    *,
    pairwise_distances: Callable = pairwise_distances,
    closest_pair: Callable = closest_pair,
    cluster_distance: Callable = cluster_distance,
) -> Iterator[Step]:
    """The lecture's procedure: the first table, then each merge. Any step function can be your own."""
    X = as_points(X)
    if as_choice(linkage, "linkage", LINKAGES) in ("centroid", "ward"):
        cluster_distance = _distance_between_means
    if (n := len(X)) > MAX_FOR_STEPS:
        raise ValueError(f"{n:,} rows are too many for steps: the limit is {MAX_FOR_STEPS:,}. Use fit.")
    cluster_distance = checked(cluster_distance, "cluster_distance", ())
    ids, merges = list(range(n)), np.empty((n - 1, 4))

    # 1. Start with every point alone, and a table of the distances between them.
    members: list[tuple[int, ...]] = [(i,) for i in range(n)]
    D = checked(pairwise_distances, "pairwise_distances", (n, n))(X)
    yield Step("start", tuple(members), D, frozen(merges[:0]))
    for t in range(n - 1):
        # 2. Find the closest pair of clusters.
        i, j = sorted(checked(closest_pair, "closest_pair", (2,), below=len(D))(_with_exact_ties(D)).tolist())
        if i == j:
            raise ValueError(f"closest_pair returned ({i}, {j}), but a cluster cannot merge with itself.")
        # 3. Merge them.
        merged, height = (members[i], members.pop(j)), float(D[i, j])
        members[i] = tuple(sorted(merged[0] + merged[1]))
        merges[t] = *sorted((ids[i], ids.pop(j))), height, len(members[i])
        ids[i] = n + t
        # 4. Measure from the new cluster to every other, and go back to 2.
        D = np.delete(np.delete(D, j, axis=0), j, axis=1)
        for other, rows in enumerate(members):
            if other != i:
                A, B = sorted((X[list(members[i])], X[list(rows)]), key=len)
                D[i, other] = D[other, i] = cluster_distance(A, B, linkage)
        yield Step("merge", tuple(members), frozen(D), frozen(merges[: t + 1]), (i, j), merged, height)


def _with_exact_ties(D: np.ndarray) -> np.ndarray:
    least = np.min(D, where=~np.eye(len(D), dtype=bool), initial=np.inf)
    return np.where((least <= D) & (least * TIE >= D), least, D)  # Rounding must not settle a tie.


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Every merge, from n clusters down to one."""

    # SciPy's linkage matrix: a row of (cluster, cluster, height, size) for each merge.
    # The points are clusters 0 to n - 1, and row t makes cluster n + t.
    merges: np.ndarray
    linkage: str

    @property
    def heights(self) -> np.ndarray:
        """The distance at which each merge took place."""
        return self.merges[:, 2]

    def cut(self, k: int | None = None, *, threshold: float | None = None) -> np.ndarray:
        """A label for each point: in k clusters, or after merging for as long as d < threshold."""
        n = len(self.merges) + 1
        if (k is None) == (threshold is None):
            raise ValueError("Give either k or threshold, as in cut(k=3) or cut(threshold=2.5).")
        if threshold is None:
            done = n - as_cluster_count(k, n)
        else:
            limit = np.inf if threshold == np.inf else as_positive(threshold, "threshold", or_zero=True)
            done = int(np.argmax(np.append(self.heights, np.inf) >= limit))
        top = list(range(n + done))
        for t, (a, b) in reversed(list(enumerate(self.merges[:done, :2].astype(int).tolist()))):
            top[a] = top[b] = top[n + t]
        numbers: dict[int, int] = {}
        return np.array([numbers.setdefault(cluster, len(numbers)) for cluster in top[:n]])

    def suggest_k(self) -> int:
        """The number of clusters in the dendrogram's largest gap between one merge and the next."""
        gaps = np.diff(self.heights)[::-1]
        if not np.any(gaps > 1e-9 * self.heights.max(initial=0)):
            return 1
        # Of equal gaps, the one with fewer clusters.
        return int(np.argmax(gaps * (1 + 1e-9) >= gaps.max())) + 2


def fit(X: Any, linkage: str = "single", *, progress: bool = False) -> Hierarchy:
    """Build the whole hierarchy."""
    X, linkage = as_points(X), as_choice(linkage, "linkage", LINKAGES)
    measure = _distance_between_means if linkage in ("centroid", "ward") else cluster_distance
    with Ticker(progress) as tick:
        return Hierarchy(all_merges(X, linkage, measure, tick), linkage)
