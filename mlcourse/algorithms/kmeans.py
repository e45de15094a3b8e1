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

from .fast.kmeans import KMeans, run_lloyd, run_online
from .fast.nearest import Points
from .fast.ticker import Ticker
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
from .kmeans_breathing import breaths
from .kmeans_starts import first_centroids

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
    """Assign and move until nothing moves, or for `max_iter` rounds. Returns centroids and their labels."""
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
    return float(np.sum((X - centroids[np.asarray(labels, dtype=int)]) ** 2))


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
    X: Any, k: int, *, start: str = "greedy", seed: Any = None, seeding_probabilities: Callable | None = None
) -> np.ndarray:
    """k rows of X, in the order chosen: at "random", by "k-means++", or by "greedy" k-means++."""
    X, rng = as_points(X), as_generator(seed)
    return first_centroids(Points(X), as_cluster_count(k, len(X)), None, start, rng, seeding_probabilities)


@dataclass(frozen=True, eq=False)
class Step:
    """One thing that k-means did, and how matters stood afterwards."""

    kind: str  # "start", "assign", "move" or "point"; "breathe in", "breathe out" or "best"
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
    start: str = "greedy",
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
    points = Points(X)
    first = frozen(first_centroids(points, k, centroids, start, rng, seeding_probabilities))

    def nearest_to(rows: np.ndarray, m: np.ndarray) -> np.ndarray:
        return indices_from(assign, rows, m, name="assign", count=len(rows), below=len(m))

    def means(labels: Any, m: np.ndarray) -> np.ndarray:
        return result_of(update_centroids, X, labels, m, name="update_centroids", shape=m.shape)

    def after(last: Step, kind: str, round: int, m: np.ndarray, labels: Any) -> Step:
        total = float(result_of(inertia, X, m, labels, name="inertia", shape=()))
        changed = frozen(np.flatnonzero(labels != last.labels))
        return Step(kind, round, last.centroids, m, frozen(labels), total, changed)

    def point_by_point(last: Step, round: int) -> Iterator[Step]:
        settled = True
        for row in range(len(X)):
            labels, m = np.array(last.labels), last.centroids
            old, labels[row] = labels[row], nearest_to(X[[row]], m)[0]
            stayed = labels[row] == old
            last = after(last, "point", round, m if stayed else means(labels, m), labels)
            settled = settled and stayed
            yield replace(last, row=row, stopped="converged" if settled and row == len(X) - 1 else None)

    def all_at_once(last: Step, round: int) -> Iterator[Step]:
        last = after(last, "assign", round, last.centroids, nearest_to(X, last.centroids))
        if not len(last.changed) or round > max_iter:
            yield replace(last, stopped="max iter" if len(last.changed) else "converged")
        else:
            yield last
            yield after(last, "move", round, means(last.labels, last.centroids), last.labels)

    yield (last := Step("start", 0, first, first, None, None, frozen(np.arange(0))))
    while not last.stopped:
        round = last.round + 1
        one_round = point_by_point if method == "online" and 1 < round <= max_iter else all_at_once
        for step in one_round(last, round):
            yield replace(step, stopped=None) if method == "breathing" else step
        last = step
    if method == "breathing":
        for kind, run in breaths(points, run_lloyd(points, first, max_iter), max_iter, rng):
            last = after(last, kind, last.round + (kind != "breathe out"), frozen(run.centroids), run.labels)
            stopped = "converged" if run.converged else "max iter"
            yield replace(last, stopped=stopped) if kind == "best" else last


def fit(
    X: Any,
    k: int,
    *,
    centroids: ArrayLike | None = None,
    method: str = "lloyd",
    start: str = "greedy",
    restarts: int | None = None,
    max_iter: int = 300,
    seed: Any = None,
    progress: bool = False,
) -> KMeans:
    """The best of `restarts` runs (10 unless told; 1 for breathing), or one run from the given `centroids`."""
    points, rng = Points(as_points(X)), as_generator(seed)
    k, max_iter = as_cluster_count(k, len(points.X)), as_count(max_iter, "max_iter", least=0)
    descend = run_online if as_choice(method, "method", METHODS) == "online" else run_lloyd
    runs = (1 if method == "breathing" else 10) if restarts is None else as_count(restarts, "restarts")

    def one_run(number: int) -> KMeans:
        def report(text: str) -> None:
            tick(f"Run {number + 1}: {text}")

        run = descend(points, first_centroids(points, k, centroids, start, rng), max_iter, report)
        if method == "breathing":
            for kind, breath in breaths(points, run, max_iter, rng):
                report(f"{kind}, inertia {breath.inertia:.6g}")
            run = breath
        report(f"inertia {run.inertia:.6g}")
        return run

    with Ticker(progress) as tick:
        return min(map(one_run, range(runs if centroids is None else 1)), key=lambda run: run.inertia)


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
    ks = range(1, min(10, len(X)) + 1) if ks is None else ks
    if not np.iterable(ks) or not (ks := sorted({as_cluster_count(k, len(X)) for k in ks})):
        raise ValueError("ks must list the values of k to try, as in ks=range(1, 11).")
    fits = tuple(fit(X, k, seed=seed, **options) for k in ks)
    inertias = np.array([run.inertia for run in fits])
    suggested = ks[0]
    if len(ks) > 2 and inertias[0] > 0:
        # A gain is the proportion of inertia that one more cluster saves. The elbow is where a large gain is
        # followed by a small one. The constants keep a ratio of two tiny numbers from looking like one.
        gains = -np.diff(np.log(inertias / inertias[0] + 1e-4)) / np.diff(ks)
        gains = np.maximum(gains, 0) + 0.05
        suggested = ks[1 + np.argmax(gains[:-1] / gains[1:])]
    return Elbow(np.array(ks), inertias, fits, suggested)
