"""k-means: k centroids, each the mean of the points that are nearest to it.

X           n points, one to a row: (n, d)
centroids   the lecture's means m₀ … mₖ₋₁: (k, d)
labels      for each point, the index of its centroid: (n,)
inertia     the sum of squared distances from points to their centroids, also called distortion
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .fast import Ticker
from .fast.kmeans import run_lloyd, run_online
from .fast.nearest import Points, nearest
from .inputs import as_choice, as_cluster_count, as_count, as_generator, as_points, checked, frozen
from .kmeans_search import breaths, first_centroids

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
    m = first = frozen(first_centroids(Points(X), k, centroids, start, rng, seeding_probabilities))
    assign_all, assign_one = (checked(assign, "assign", (rows,), below=k) for rows in (len(X), 1))
    update_centroids = checked(update_centroids, "update_centroids", m.shape)
    inertia = checked(inertia, "inertia", ())

    def after(last: Step, kind: str, round: int, m: np.ndarray, labels: np.ndarray) -> Step:
        changed = frozen(np.flatnonzero(labels != last.labels))
        return Step(kind, round, last.centroids, m, frozen(labels), float(inertia(X, m, labels)), changed)

    # 1. Start with k centroids.
    yield (last := Step("start", 0, m, m, None, None, frozen(np.arange(0))))
    while True:
        # 2. Give each point to its nearest centroid.
        labels = assign_all(X, m)
        last = after(last, "assign", last.round + 1, m, labels)
        # 3. Stop if no point changed cluster.
        if not len(last.changed) or last.round > max_iter:
            break
        yield last
        # 4. Move each centroid to the mean of its points, and go back to 2.
        m = update_centroids(X, labels, m)
        yield (last := after(last, "move", last.round, m, labels))
        while method == "online" and last.round < max_iter:
            last = yield from _point_by_point(X, last, assign_one, update_centroids, after)
            if last.stopped:
                return
            m = last.centroids
    converged = not len(last.changed)
    if method == "breathing":
        for kind, run in breaths(points := Points(X), run_lloyd(points, first, max_iter), max_iter, rng):
            yield last
            last = after(last, kind, last.round + (kind != "breathe out"), frozen(run.centroids), run.labels)
            converged = run.converged
    yield replace(last, stopped="converged" if converged else "max iter")


def _point_by_point(
    X: np.ndarray, last: Step, assign: Callable, update_centroids: Callable, after: Callable
) -> Generator[Step, None, Step]:
    """One round of online k-means: the centroids move as soon as any point changes cluster."""
    round, m, labels, settled = last.round + 1, last.centroids, np.array(last.labels), True
    for row in range(len(X)):
        old, labels[row] = labels[row], assign(X[[row]], m)[0]
        if labels[row] != old:
            m, settled = update_centroids(X, labels, m), False
        stopped = "converged" if settled and row == len(X) - 1 else None
        yield (last := replace(after(last, "point", round, m, labels), row=row, stopped=stopped))
    return last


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
class KMeans:
    """The clusters that k-means found."""

    centroids: np.ndarray
    labels: np.ndarray
    inertia: float
    rounds: int
    converged: bool

    def predict(self, X: object) -> np.ndarray:
        """The index of the nearest centroid to each row."""
        return nearest(as_points(X, width=self.centroids.shape[1]), self.centroids)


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
    best: Any = None
    with Ticker(progress) as tick:
        for number in range(runs if centroids is None else 1):
            tick.heading = f"Run {number + 1}: "
            run = descend(points, first_centroids(points, k, centroids, start, rng), max_iter, tick)
            for kind, breath in breaths(points, run, max_iter, rng) if method == "breathing" else ():
                tick(f"{kind}, inertia {breath.inertia:.6g}")
                run = breath
            tick(f"inertia {run.inertia:.6g}")
            if best is None or run.inertia < best.inertia:
                best = run
    return KMeans(*best)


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
