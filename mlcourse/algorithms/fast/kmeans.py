"""The loops of `kmeans.steps`, made fast for `kmeans.fit`. They take the same path, and keep no history."""

from typing import NamedTuple

import numpy as np

from . import SILENT, Ticker
from .nearest import CHUNK, Points, squared_errors, totals


class Run(NamedTuple):
    centroids: np.ndarray
    labels: np.ndarray
    inertia: float
    rounds: int
    converged: bool


class Clusters:
    """Labels, and centroids that follow them. In a large table, only the rows that moved are added up."""

    def __init__(self, X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> None:
        self.X, self.labels, self.centroids = X, labels, np.array(centroids)
        self.recount()

    def recount(self) -> None:
        """Add up every row afresh, which clears the rounding that running totals gather."""
        self.sums, self.sizes = totals(self.X, self.labels, len(self.centroids))
        self.is_fresh = True
        np.divide(self.sums, self.sizes, out=self.centroids, where=self.sizes > 0)

    def move(self, rows: np.ndarray, labels: np.ndarray) -> None:
        """Give these rows new labels."""
        old, self.labels[rows] = self.labels[rows], labels
        if self.X.size <= CHUNK // 16 or len(rows) > len(self.X) // 3:
            self.recount()
            return
        points, k = self.X.take(rows, axis=0), len(self.centroids)
        (gained, arrivals), (lost, departures) = totals(points, labels, k), totals(points, old, k)
        self.sums, self.sizes = self.sums + gained - lost, self.sizes + arrivals - departures
        self.is_fresh = False
        np.divide(self.sums, self.sizes, out=self.centroids, where=self.sizes > 0)


def _result(X: np.ndarray, centroids: np.ndarray, labels: np.ndarray, rounds: int, converged: bool) -> Run:
    return Run(centroids, labels, float(squared_errors(X, centroids, labels).sum()), rounds, converged)


def run_lloyd(points: Points, centroids: np.ndarray, max_iter: int, tick: Ticker = SILENT) -> Run:
    """Assign every point, then move every centroid, until no point changes cluster."""
    X, labels = points.X, points.nearest(centroids)
    if max_iter == 0:
        return _result(X, np.array(centroids), labels, 0, False)
    clusters, rounds = Clusters(X, labels, centroids), 1
    while True:
        labels = points.nearest(clusters.centroids)
        changed = (labels != clusters.labels).nonzero()[0]
        if len(changed) and rounds < max_iter:
            clusters.move(changed, labels[changed])
            rounds += 1
            tick(f"round {rounds}, {len(changed):,} points changed cluster")
        elif clusters.is_fresh:
            return _result(X, clusters.centroids, labels, rounds, not len(changed))
        else:
            clusters.recount()


def run_online(points: Points, centroids: np.ndarray, max_iter: int, tick: Ticker = SILENT) -> Run:
    """After a first round of Lloyd's, move the centroids each time a single point changes cluster."""
    if max_iter <= 1:
        return run_lloyd(points, centroids, max_iter)
    X = points.X
    clusters = Clusters(X, points.nearest(centroids), centroids)
    for rounds in range(2, max_iter + 1):
        row = moves = 0
        while row < len(X):
            # Nothing changes until some point moves, so a block of rows can be searched for the first that will.
            block = slice(row, row + 32)
            labels = np.sum((X[block, None] - clusters.centroids) ** 2, axis=2).argmin(axis=1)
            first = (labels != clusters.labels[block]).nonzero()[0][:1]
            if len(first):
                clusters.move(row + first, labels[first])
            row, moves = row + (first[0] + 1 if len(first) else 32), moves + len(first)
        if not moves:
            return _result(X, clusters.centroids, clusters.labels, rounds - 1, True)
        clusters.recount()
        tick(f"round {rounds}, {moves:,} points changed cluster")
    labels = points.nearest(clusters.centroids)
    return _result(X, clusters.centroids, labels, max_iter, np.array_equal(labels, clusters.labels))
