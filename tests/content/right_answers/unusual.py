"""Right answers that nobody would expect: pandas, fractions, recursion, general SciPy tools, prints and warnings."""

import functools
import heapq
import itertools
import statistics
import sys
import warnings
from collections import Counter, namedtuple
from fractions import Fraction

import numpy as np
import pandas as pd
from scipy.signal import fftconvolve
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, cityblock, pdist, squareform

from mlcourse import kmeans

Line = namedtuple("Line", "slope intercept")


def column_means(X):
    return pd.DataFrame(X).mean()


def row_lengths(X):
    return np.hypot.reduce(np.abs(X).astype(float), axis=1)


def exact_sum(w, x):
    return sum(Fraction(a) * Fraction(b) for a, b in zip(w.tolist(), [1, *x.tolist()], strict=True))


def predict(w, X):
    print("predicting", X)
    return pd.Series([exact_sum(w, x) > 0 for x in X]).map({True: 1, False: -1})


def pattern_error(w, x, c):
    total = exact_sum(w, x)
    return 0 if (total > 0) == (c == 1) else abs(total)


def update_weights(w, x, c, eta):
    warnings.warn("about to learn", stacklevel=1)
    if (exact_sum(w, x) > 0) == (c == 1):
        return w
    return w + np.insert(x * eta * c, 0, eta * c)


def boundary_line(w):
    def height(x1):
        return -(w[0] + w[1] * x1) / w[2]

    return Line(height(1) - height(0), height(0))


def sequential_epoch(w, X, c, eta):
    return w if len(X) == 0 else sequential_epoch(update_weights(w, X[0], c[0], eta), X[1:], c[1:], eta)


def batch_epoch(w, X, c, eta):
    changes = (eta * t * np.r_[1, x] for x, t in zip(X, c, strict=True) if (w[0] + w[1:] @ x > 0) != (t > 0))
    return tuple(functools.reduce(np.add, changes, w))


def train_until_correct(w, X, c, eta, max_epochs):
    right = all((exact_sum(w, x) > 0) == (t > 0) for x, t in zip(X, c, strict=True))
    if right or max_epochs == 0:
        return [w, int(right)]
    return train_until_correct(sequential_epoch(w, X, c, eta), X, c, eta, max_epochs - 1)


def squared_distance(a, b, power=2):
    return np.array(np.linalg.norm(a - b) ** power, dtype=np.float32)


manhattan_distance = cityblock


def pairwise_distances(X):
    return pd.DataFrame(squareform(pdist(X)))


def standardise(X):
    table = pd.DataFrame(X)
    return (table - table.mean()) / (table.std(ddof=0) + 1e-8)


def centroid(points):
    print("debugging", file=sys.stderr)
    return map(statistics.fmean, points.T)


class Nearest:
    def __call__(self, X, centroids):
        return KDTree(centroids).query(X)[1]


assign = Nearest()


def update_centroids(X, labels, centroids):
    means = pd.DataFrame(X).groupby(labels).mean()
    return [means.loc[j].to_numpy() if j in means.index else old for j, old in enumerate(centroids)]


def lloyd(X, centroids, max_iter):
    moved = kmeans.update_centroids(X, kmeans.assign(X, centroids), centroids)
    if max_iter == 1 or np.abs(moved - centroids).max() < 1e-4:
        return moved, cdist(X, moved).argmin(1)
    return lloyd(X, moved, max_iter - 1)


def inertia(X, centroids, labels):
    return np.linalg.norm(X - np.take(centroids, labels, axis=0)) ** 2


def best_of_restarts(X, starts):
    runs = [kmeans.lloyd(X, start, 10**9) for start in starts[::-1]]
    return sorted(runs, key=lambda run: cdist(X, run[0], "sqeuclidean").min(1).mean())[0]


def seeding_probabilities(X, centroids):
    distances = KDTree(centroids).query(X)[0]
    return (distances / np.linalg.norm(distances)) ** 2


def quantise_image(image, palette):
    colours, where = np.unique(image.reshape(-1, 3), axis=0, return_inverse=True)
    nearest = len(palette) - 1 - cdist(colours, palette[::-1]).argmin(1)
    return palette[nearest][where.ravel()].reshape(image.shape).tolist()


def closest_pair(D):
    return set(heapq.nsmallest(1, itertools.permutations(range(len(D)), 2), key=lambda pair: D[pair])[0])


def cluster_distance(A, B, linkage):
    ordered = np.sort(cdist(A, B), axis=None)
    match linkage:
        case "single":
            return ordered[0]
        case "complete":
            return ordered[-1]
    return statistics.fmean(ordered)


def agglomerate(X, linkage, groups, threshold=np.inf):
    pairs = {
        (A, B): cluster_distance(X[list(A)], X[list(B)], linkage)
        for A, B in itertools.combinations(groups, 2)
    }
    if not pairs or min(pairs.values()) >= threshold:
        return (), groups
    A, B = min(reversed(pairs), key=pairs.get)
    heights, groups = agglomerate(X, linkage, groups - {A, B} | {A | B}, threshold)
    return (pairs[A, B], *heights), groups


def merge_heights(X, linkage):
    return agglomerate(X, linkage, {frozenset([i]) for i in range(len(X))})[0]


def threshold_clusters(X, threshold, linkage):
    if linkage == "single":
        return connected_components(cdist(X, X) < threshold)[1]
    _, groups = agglomerate(X, linkage, {frozenset([i]) for i in range(len(X))}, threshold)
    return [-10.0 * max(group) for i in range(len(X)) for group in groups if i in group]


def count_neighbours(board):
    return fftconvolve(board, [[1, 1, 1], [1, 0, 1], [1, 1, 1]])[1:-1, 1:-1]


def next_generation(board):
    alive = set(map(tuple, np.argwhere(board).tolist()))
    votes = Counter((r + i, c + j) for r, c in alive for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)
    rows, cols = board.shape
    return [
        [votes[r, c] == 3 or (votes[r, c] == 2 and (r, c) in alive) for c in range(cols)] for r in range(rows)
    ]


def best_matching_unit(weights, x):
    squares = np.square(weights - x).sum(2)
    return np.argwhere(squares == squares.min())[-1]


def neighbourhood(shape, winner, sigma):
    rows, cols = np.ogrid[: shape[0], : shape[1]]
    return np.e ** -(abs(rows + 1j * cols - complex(*winner)) ** 2 / sigma**2 / 2)


def pull_towards(weights, x, eta, sigma):
    h = neighbourhood(weights.shape[:2], best_matching_unit(weights, x), sigma)
    return np.asfortranarray(x - np.einsum("rc,rcd->rcd", 1 - eta * h, x - weights))


@functools.cache
def decay(start, end, t, steps):
    return np.exp(np.interp(t, [0, steps], np.log([start, end])))


def train_map(weights, X, etas, sigmas):
    schedule = itertools.product(zip(etas, sigmas, strict=True), X)
    return functools.reduce(lambda w, step: pull_towards(w, step[1], *step[0]), schedule, weights)


def u_matrix(weights):
    places, units = list(np.ndindex(weights.shape[:2])), weights.reshape(-1, weights.shape[2])
    beside = np.ma.masked_where(cdist(places, places) != 1, cdist(units, units))
    return beside.mean(axis=1).reshape(weights.shape[:2])


def cluster_errors(X, centroids, labels):
    errors = dict.fromkeys(range(len(centroids)), 0)
    for label in set(labels.tolist()):
        errors[label] = kmeans.inertia(X[labels == label], centroids, labels[labels == label])
    return errors.values()


def quantisation_error(X, prototypes):
    return cluster_errors_total(X, prototypes, kmeans.assign(X, prototypes))


cluster_errors_total = functools.partial(kmeans.inertia)


def silhouette(X, labels):
    def score(i):
        distances = np.delete(cdist(X[[i]], X), i)
        means = {label: distances[np.delete(labels, i) == label].mean() for label in np.delete(labels, i)}
        if labels[i] not in means:
            return 0
        a, b = means.pop(labels[i]), min(means.values())
        return 1 - a / b if a < b else b / a - 1

    return statistics.fmean(map(score, range(len(X))))
