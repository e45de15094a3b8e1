"""k-means: k centroids, each the mean of the points that are nearest to it.

X           n points, one to a row: (n, d)
centroids   the lecture's means m₀ … mₖ₋₁: (k, d)
labels      for each point, the index of its centroid: (n,)
inertia     the sum of squared distances from points to their centroids, also called distortion
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .inputs import (
    as_choice,
    as_cluster_count,
    as_count,
    as_generator,
    as_points,
    frozen,
    indices_from,
    result_of,
)
from .nearest import nearest

__all__ = [
    "centroid",
    "assign",
    "update_centroids",
    "lloyd",
    "inertia",
    "best_of_restarts",
    "seeding_probabilities",
    "quantise_image",
    "starting_centroids",
    "steps",
    "Step",
    "fit",
    "KMeans",
    "elbow",
    "Elbow",
]

METHODS = ("lloyd", "online", "breathing")
STARTS = ("k-means++", "random")


def centroid(points: ArrayLike) -> np.ndarray:
    """The middle of a group of points: the mean of each feature."""
    return np.asarray(points, dtype=float).mean(axis=0)


def assign(X: ArrayLike, centroids: ArrayLike) -> np.ndarray:
    """The index of each point's nearest centroid. The lowest index wins a tie."""
    X, centroids = np.asarray(X, dtype=float), np.asarray(centroids, dtype=float)
    squared = [np.sum((X - m) ** 2, axis=1) for m in centroids]
    return np.argmin(squared, axis=0)


def update_centroids(X: ArrayLike, labels: ArrayLike, centroids: ArrayLike) -> np.ndarray:
    """Move each centroid to the mean of its points. An empty cluster keeps its centroid."""
    X, labels, moved = np.asarray(X), np.asarray(labels), np.array(centroids, dtype=float)
    for i in range(len(moved)):
        if np.any(labels == i):
            moved[i] = centroid(X[labels == i])
    return moved


def lloyd(X: ArrayLike, centroids: ArrayLike, max_iter: int) -> tuple[np.ndarray, np.ndarray]:
    """Assign and move until nothing moves, or for `max_iter` rounds. Returns the centroids and their labels."""
    centroids = np.array(centroids, dtype=float)
    for _ in range(max_iter):
        moved = update_centroids(X, assign(X, centroids), centroids)
        if np.array_equal(moved, centroids):
            break
        centroids = moved
    return centroids, assign(X, centroids)


def inertia(X: ArrayLike, centroids: ArrayLike, labels: ArrayLike) -> float:
    """Σ ‖xᵢ − Cᵢ‖², where Cᵢ is the centroid that point i is assigned to."""
    X, centroids = np.asarray(X, dtype=float), np.asarray(centroids, dtype=float)
    return float(np.sum((X - centroids[np.asarray(labels)]) ** 2))


def best_of_restarts(X: ArrayLike, starts: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Run k-means from each (k, d) start, and keep the centroids and labels with least inertia."""
    runs = [lloyd(X, start, 1000) for start in np.asarray(starts)]
    return min(runs, key=lambda run: inertia(X, *run))


def seeding_probabilities(X: ArrayLike, centroids: ArrayLike) -> np.ndarray:
    """Each row's chance of being the next k-means++ centroid: its share of the squared distance."""
    X, centroids = np.asarray(X, dtype=float), np.asarray(centroids, dtype=float)
    squared = np.min([np.sum((X - m) ** 2, axis=1) for m in centroids], axis=0)
    return squared / squared.sum()


def quantise_image(image: ArrayLike, palette: ArrayLike) -> np.ndarray:
    """Replace each pixel of an (h, w, 3) image by the nearest colour in a (k, 3) palette."""
    image, palette = np.asarray(image), np.asarray(palette)
    labels = assign(image.reshape(-1, 3).astype(float), palette.astype(float))
    return palette[labels].reshape(image.shape)


def starting_centroids(
    X: Any,
    k: int,
    *,
    start: str = "k-means++",
    seed: Any = None,
    seeding_probabilities: Callable | None = None,
) -> np.ndarray:
    """k rows of X to start from, in the order chosen: at "random", or spread out by "k-means++"."""
    X, rng = as_points(X), as_generator(seed)
    k = as_cluster_count(k, len(X))
    if as_choice(start, "start", STARTS) == "random":
        return X[rng.choice(len(X), k, replace=False)]
    chosen = [rng.integers(len(X))]
    squared = np.full(len(X), np.inf)
    while len(chosen) < k:
        squared = np.minimum(squared, np.sum((X - X[chosen[-1]]) ** 2, axis=1))
        p = squared if squared.any() else np.ones(len(X))
        if seeding_probabilities and squared.any():
            p = result_of(seeding_probabilities, X, X[chosen], name="seeding_probabilities", shape=(len(X),))
        chosen.append(rng.choice(len(X), p=p / p.sum()))
    return X[chosen]


@dataclass(frozen=True, eq=False)
class Step:
    """One thing that k-means did, and how matters stood afterwards."""

    kind: str  # "start", "assign", "move" or "point"; "breathe in" or "breathe out"
    round: int  # from 1; the start is round 0
    before: np.ndarray  # the centroids before this step
    centroids: np.ndarray  # and after it
    labels: np.ndarray | None  # None at the start
    inertia: float | None  # None at the start
    changed: np.ndarray  # the rows that changed cluster
    row: int | None = None  # the row that a "point" step looked at
    stopped: str | None = None  # on the last step: "converged" or "max iter"


def steps(
    X: Any,
    k: int,
    *,
    centroids: ArrayLike | None = None,
    method: str = "lloyd",
    start: str = "k-means++",
    max_iter: int = 300,
    seed: int | None = None,
    assign: Callable = assign,
    update_centroids: Callable = update_centroids,
    inertia: Callable = inertia,
    seeding_probabilities: Callable | None = None,
) -> Iterator[Step]:
    """One run of k-means, step by step. Any step function can be your own."""
    X, rng = as_points(X), as_generator(seed)
    k, max_iter = as_cluster_count(k, len(X)), as_count(max_iter, "max_iter", least=0)
    as_choice(method, "method", METHODS)
    if centroids is None:
        centroids = starting_centroids(
            X, k, start=start, seed=rng, seeding_probabilities=seeding_probabilities
        )
    first = frozen(as_points(centroids, "centroids", width=X.shape[1]))

    def nearest_to(points: np.ndarray, m: np.ndarray) -> np.ndarray:
        return indices_from(assign, points, m, name="assign", count=len(points), below=len(m))

    def means(labels: Any, m: np.ndarray) -> np.ndarray:
        return result_of(update_centroids, X, labels, m, name="update_centroids", shape=m.shape)

    def after(last: Step, kind: str, round: int, m: np.ndarray, labels: Any, row: int | None = None) -> Step:
        total = float(result_of(inertia, X, m, labels, name="inertia", shape=()))
        changed = frozen(np.flatnonzero(labels != last.labels))
        return Step(kind, round, last.centroids, m, frozen(labels), total, changed, row)

    yield (last := Step("start", 0, first, first, None, None, frozen(np.arange(0))))
    for round in range(1, max_iter + 2):
        if method == "online" and 1 < round <= max_iter:
            moves = 0
            for row in range(len(X)):
                labels = np.array(last.labels)
                labels[row] = nearest_to(X[[row]], last.centroids)[0]
                m = last.centroids if np.array_equal(labels, last.labels) else means(labels, last.centroids)
                last = after(last, "point", round, m, labels, row)
                moves += len(last.changed)
                yield replace(last, stopped="converged") if row == len(X) - 1 and not moves else last
            if not moves:
                return
            continue
        last = after(last, "assign", round, last.centroids, nearest_to(X, last.centroids))
        if not len(last.changed) or round > max_iter:
            yield replace(last, stopped="max iter" if len(last.changed) else "converged")
            return
        yield last
        yield (last := after(last, "move", round, means(last.labels, last.centroids), last.labels))


@dataclass(frozen=True, eq=False)
class KMeans:
    """The clusters that k-means found."""

    centroids: np.ndarray
    labels: np.ndarray
    inertia: float
    rounds: int
    converged: bool

    def predict(self, X: Any) -> np.ndarray:
        """The index of the nearest centroid to each row."""
        return nearest(as_points(X, width=self.centroids.shape[1]), self.centroids)


def fit(
    X: Any,
    k: int,
    *,
    centroids: ArrayLike | None = None,
    method: str = "lloyd",
    start: str = "k-means++",
    restarts: int | None = None,
    max_iter: int = 300,
    seed: Any = None,
    progress: bool = False,
) -> KMeans:
    """The best of `restarts` runs; or, given `centroids`, one run from them."""
    rng, runs = as_generator(seed), []
    for _ in range(1 if centroids is not None else restarts or 10):
        last: Any
        *_, last = steps(X, k, centroids=centroids, method=method, start=start, max_iter=max_iter, seed=rng)
        runs.append(
            KMeans(last.centroids, last.labels, last.inertia, last.round, last.stopped == "converged")
        )
    return min(runs, key=lambda run: run.inertia)


@dataclass(frozen=True, eq=False)
class Elbow:
    """Distortion against k."""

    ks: np.ndarray
    inertias: np.ndarray
    fits: tuple[KMeans, ...]
    k: int  # the suggested elbow


def elbow(X: Any, ks: Iterable[int] | None = None, *, seed: int | None = None, **options: Any) -> Elbow:
    """Fit each k (1 to 10 unless told), and suggest the k after which more clusters gain little."""
    X = as_points(X)
    ks = sorted(range(1, min(10, len(X)) + 1) if ks is None else ks)
    fits = tuple(fit(X, k, seed=seed, **options) for k in ks)
    inertias = np.array([run.inertia for run in fits])
    chord = np.interp(ks, [ks[0], ks[-1]], inertias[[0, -1]])
    return Elbow(np.array(ks), inertias, fits, ks[int(np.argmax(chord - inertias))])
