"""Inputs for the k-means exercises of labs 03, 04 and 08."""

import numpy as np

from mlcourse.content.inputs import Draw, floats, has_clear_winners, ints, magnitude, squared_table

# Close calls, which a random case seldom gives. The first point belongs to centroid 1.
NEAREST = [
    (floats([0], [3]), floats([1.0001], [-1])),
    (floats([2], [7]), floats([5], [2], [3])),  # a distance of 0
    (ints([1], [0]), floats([0.25], [1.5])),  # fractions matter, though the points have none
    (ints([1], [0]), floats([1.75], [0.5])),
    (floats([0.75], [-2]), ints([0], [1])),  # or the centroids
    (ints([0, 0], [2, 1]), ints([1, 1], [1, 0])),  # or either
]

LABELLED = [
    (floats([0, 0], [2, 4], [7, 1]), ints(0, 0, 1), floats([1, 1], [5, 1])),
    (floats([0, 0], [2, 4]), ints(0, 0), floats([1, 1], [5, 3])),  # the last cluster is empty
    (
        floats([1], [3]),
        ints(2, 0),
        floats([1], [6], [4]),
    ),  # the middle one is, and labels are not the nearest
    (ints([0, 0], [1, 3]), ints(0, 0), ints([2, 2])),
    (floats([-2], [2], [5]), ints(0, 0, 1), floats([1], [4])),  # a mean of 0 is not an empty cluster
    (floats([1], [1], [7]), ints(0, 0, 0), floats([2])),
    (ints([0], [1]), ints(1, 1), floats([2.5], [0.25])),
    (floats([0], [0], [4.5]), ints(0, 0, 1), ints([1], [4])),
]
SCORED = [(X, centroids, labels) for X, labels, centroids in LABELLED]
EMPTY_CLUSTER = {"a cluster is empty": lambda X, centroids, labels: has_empty_cluster(labels, centroids)}

_LINE = floats([0], [2], [3], [10])
RUNS = [
    (floats([0, 0], [2, 2], [7, 1]), floats([0, 1], [5, 1]), 10),
    *((_LINE, floats([0], [1]), cap) for cap in (1, 2, 3, 10)),
    (floats([1], [3]), floats([0], [9]), 10),  # an empty cluster
    (floats([0], [2], [3], [10], [50]), floats([0], [1], [50]), 10),  # one centroid never moves
    (floats([0, 1], [2, 1], [3, 1], [10, 1]), floats([0, 1], [1, 1]), 10),  # nor does one coordinate
    (floats([-3], [-1], [1], [3]), floats([-6], [6]), 10),  # the moves add up to 0
    (floats([-4], [-3], [3], [4]), floats([-8], [1], [6]), 10),  # a cluster empties on the way
    (-_LINE, floats([0], [-1]), 10),  # every move is downwards
    (floats([2, 5], [3, 1], [6, 0], [3, 4]), floats([6, 1], [1, 0]), 10),  # two points change places
    (_LINE + 5000, floats([5000], [5001]), 10),  # moves are small beside the numbers
    (ints([0], [1], [5]), ints([0], [4]), 10),
    (_LINE / 4000, floats([0], [1]) / 4000, 10),  # small moves are still moves
]
SLOW_POINTS = np.arange(48.0)[:, np.newaxis] ** 1.1
SLOW_START = SLOW_POINTS[:5] + 0.01  # The centroids creep along the line for over twenty rounds.

_PAIRS = floats([0], [1], [5], [6], [12], [14])
_TRIO = floats([0], [3], [7])
_BEST, _FAIR, _POOR = [[0], [5], [12]], [[3], [12], [14]], [[0], [1], [9]]
RESTARTS = [
    (floats([0], [2], [7]), floats([[0], [7]], [[2], [20]])),
    (floats([0], [2], [7]), floats([[2], [20]], [[0], [7]])),
    (_PAIRS, floats(_BEST, _POOR, _FAIR)),
    (_TRIO, floats([[0], [7]], [[2], [20]], [[0], [5]])),  # the last beats the one before, but not the best
    (_TRIO, floats([[0], [5]], [[2], [20]], [[0], [7]])),  # things get worse before they get better
    (_LINE, floats([[0], [1]])),
    (_PAIRS, floats(*[_POOR] * 11, _BEST)),
    (_PAIRS / 100, floats(_FAIR, _BEST, _POOR) / 100),
    (floats([0], [2], [7]), floats([[3], [30]], [[-4], [12]])),  # the better start ends worse
    (floats([0], [0], [0], [4], [4], [4], [11]), floats([[0], [5]], [[2], [11]])),
    (floats([0], [0], [0], [4], [4], [4], [9]), floats([[2], [9]], [[0], [5]])),
    (floats([1], [4]), floats([[1], [4]], [[4], [1]], [[2], [9]])),  # inertia 0, under either numbering
]


def points(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    return (draw.array(draw.count(), draw.features()),)


def points_and_centroids(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    n, k, d = draw.count(), draw.count(most=12 if size == 30 else 5), draw.features()
    return draw.array(n, d), draw.array(k, d)


def labelled(rng: np.random.Generator, size: int) -> tuple:
    X, centroids = points_and_centroids(rng, size)
    return X, rng.integers(0, len(centroids), len(X)), centroids


def scored(rng: np.random.Generator, size: int) -> tuple:
    X, labels, centroids = labelled(rng, size)
    return X, centroids, labels


def run(rng: np.random.Generator, size: int) -> tuple | None:
    if size == 30:
        return SLOW_POINTS, SLOW_START, 100
    draw = Draw(rng, size, tiniest=1e-2)
    n, k, d = draw.count(most=130), draw.count(most=3 if size > 12 else 4), draw.features()
    X, start = draw.array(n, d), draw.array(k, d)
    if n > k and rng.random() < 0.5:
        start = X[:k]
    cap = 2 if size > 12 else draw.choice(1, 2, 3, 20, 30)
    return (X, start, cap) if fair_run(X, start, cap) else None


def restarts(rng: np.random.Generator, size: int) -> tuple | None:
    if size > 12:
        return (SLOW_POINTS, SLOW_START[np.newaxis]) if size == 30 else None
    draw = Draw(rng, size, tiniest=1e-2)
    n, k, d = draw.count(least=2), draw.count(most=3), draw.features()
    X, starts = draw.array(n, d), draw.array(draw.count(most=3), k, d)
    ends = []
    for start in starts:
        if (end := fair_run(X, start, 100)) is None:
            return None
        centroids, labels = end
        ends.append((((X - centroids[labels]) ** 2).sum(), sorted(centroids.tolist())))
    least, best = min(ends)
    close = 1e-4 * least + 1e-9 * magnitude(X) ** 2
    return (X, starts) if all(other == best for inertia, other in ends if inertia <= least + close) else None


def fair_run(X: np.ndarray, centroids: np.ndarray, cap: int) -> tuple[np.ndarray, np.ndarray] | None:
    """Where k-means ends, unless a near tie, or a move small enough to pass for none, could change that."""
    size, centroids = magnitude(X, centroids), centroids.astype(float)
    for done in range(cap + 1):
        squared = squared_table(X, centroids)
        if not has_clear_winners(squared, size):
            return None
        members = squared.argmin(axis=1) == np.arange(len(centroids))[:, np.newaxis]
        counts = members.sum(axis=1, keepdims=True)
        moved = np.where(counts, members @ X / np.maximum(counts, 1), centroids)
        if done == cap or np.array_equal(moved, centroids):
            break
        if np.max(np.abs(moved - centroids) - 1e-4 * np.abs(centroids)) < 2e-4:
            return None
        centroids = moved
    return centroids, squared.argmin(axis=1)


def has_empty_cluster(labels: np.ndarray, centroids: np.ndarray) -> bool:
    return len(set(labels.tolist())) < len(centroids)
