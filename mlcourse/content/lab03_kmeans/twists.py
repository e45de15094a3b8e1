"""Twists on lab 03, with the inputs that those of labs 04 and 08 share."""

import numpy as np
from numpy.random import Generator

from mlcourse.checking.dice import distinct, pick, whole
from mlcourse.content.twist import Slip, Variation, count, features, measure, numbers, twist

SHAPES = "`X` is (n, d), `centroids` is (k, d), and `labels` gives each row's cluster, from 0 to k − 1."
ONE_EMPTY = (
    np.array([[0, 0], [1, 4], [7, 1]]),
    np.array([2, 0, 2]),
    np.array([[1, 1], [5, 3], [4, 4], [9, 2]]),
)
EMPTY_LOST = Slip(
    "empty_goes_to_origin",
    "np.array(centroids, dtype=float)",
    "np.zeros(centroids.shape)",
    "A cluster with no points should keep its centroid.",
)
TRUNCATES = Slip("truncates", ", dtype=float", "", "With integer centroids, your result loses its fractions.")


def points_and_centroids(rng: Generator, size: int, least: int = 1) -> tuple:
    d, k = features(rng, size), 2 if size <= 2 else whole(rng, least, 4)
    return numbers(rng, size, count(rng, size, 2), d), numbers(rng, size, k, d)


def labelled(rng: Generator, size: int) -> tuple:
    X, centroids = points_and_centroids(rng, size)
    return X, whole(rng, 0, len(centroids) - 1, len(X)), centroids


def scored(rng: Generator, size: int) -> tuple:
    X, labels, centroids = labelled(rng, size)
    return X, centroids, labels


@twist("03_kmeans", "assign", "Assigning by another distance")
def weighted_assign(rng: Generator) -> Variation:
    distance = measure(rng)

    def case(rng: Generator, size: int) -> tuple | None:
        n, k = (3, 2) if size <= 2 else (size * (1 + (size > 6)), whole(rng, 2, 6))
        X, centroids = numbers(rng, size, n, 3), numbers(rng, size, k, 3)
        least, second = np.sort(distance.of(X[:, np.newaxis] - centroids), axis=1)[:, :2].T
        clear = X[second - least > 1e-3]
        return (clear, centroids) if len(clear) >= min(n, 3) else None

    return Variation(
        f"{distance.words} `X` is (n, 3) and `centroids` is (k, 3). Return an (n,) array with the index of each row's "
        "nearest centroid by this distance. There will be no ties.",
        "The index of each point's nearest centroid, by a weighted distance.",
        f"""
        gaps = X[:, np.newaxis] - centroids
        table = {distance.code("gaps")}
        return table.argmin(axis=1)
        """,
        case,
        [*distance.slips, Slip("farthest", "argmin", "argmax", "Each point goes to its farthest centroid.")],
    )


@twist("03_kmeans", "update_centroids", "Points that count for more")
def weighted_update(rng: Generator) -> Variation:
    edge, (heavy, light) = whole(rng, 0, 3), distinct(rng, 1, 7, 2)
    which, column = pick(rng, ("first", 0), ("last", -1))
    return Variation(
        f"{SHAPES} A row has weight {heavy} if its {which} feature is above {edge}, and otherwise weight {light}. "
        "Return the (k, d) array of each cluster's weighted mean: the sum of weight × row, divided by the sum of the "
        "weights. A cluster with no rows keeps its centroid.",
        "Move each centroid to the weighted mean of its points.",
        f"""
        weights = np.where(X[:, {column}] > {edge}, {heavy}, {light})
        moved = np.array(centroids, dtype=float)
        for j in np.unique(labels):
            own = labels == j
            moved[j] = weights[own] @ X[own] / weights[own].sum()
        return moved
        """,
        labelled,
        [
            Slip("divides_by_count", "weights[own].sum()", "own.sum()", "Divide by the sum of the weights."),
            Slip("edge", "] > ", "] >= ", f"A feature of exactly {edge} is not above {edge}."),
            EMPTY_LOST,
            TRUNCATES,
        ],
        [ONE_EMPTY, (np.array([[edge], [edge + 0.25], [-4]]), np.array([0, 0, 0]), np.array([[1.0]]))],
    )


@twist("03_kmeans", "update_centroids", "A part step towards another centre")
def cautious_update(rng: Generator) -> Variation:
    share, least = whole(rng, 3, 18) / 20, whole(rng, 2, 4)
    words, target = pick(
        rng,
        ("the median of its rows", "np.median(own, axis=0)"),
        (
            "the point halfway between its rows' least and greatest values",
            "(own.min(axis=0) + own.max(axis=0)) / 2",
        ),
    )

    def case(rng: Generator, size: int) -> tuple:
        X, centroids = points_and_centroids(rng, size)
        X = np.vstack([X, numbers(rng, size, 2, X.shape[1])])
        return X, whole(rng, 0, len(centroids) - 1, len(X)), centroids

    sizes = np.repeat([0, 1, 2, 3], [1, 2, 3, 4])
    return Variation(
        f"{SHAPES} A cluster's target is {words}, taken one feature at a time. Each centroid moves {share} of the way "
        f"from where it is to its target, but stays put if its cluster has fewer than {least} rows. Return the "
        "(k, d) array of centroids.",
        f"Move each centroid {share} of the way to its target.",
        f"""
        moved = np.array(centroids, dtype=float)
        for j in range(len(centroids)):
            own = X[labels == j]
            if len(own) >= {least}:
                target = {target}
                moved[j] = centroids[j] + {share} * (target - centroids[j])
        return moved
        """,
        case,
        [
            Slip("mean", target, "own.mean(axis=0)", "Your target is the mean."),
            Slip("whole_way", f"{share} * ", "", "You move each centroid the whole way to its target."),
            Slip("edge", ">= ", "> ", f"A cluster of exactly {least} rows does move."),
            TRUNCATES,
        ],
        [ONE_EMPTY, (np.arange(10)[:, np.newaxis] ** 2, sizes, np.array([[3], [-1], [2], [5]]))],
    )
