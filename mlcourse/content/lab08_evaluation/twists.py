"""Twists on lab 08."""

import numpy as np
from numpy.random import Generator

from mlcourse.checking.dice import pick, whole
from mlcourse.content.lab03_kmeans.twists import SHAPES, points_and_centroids
from mlcourse.content.twist import Slip, Variation, count, measure, numbers, twist


@twist("08_evaluation", "quantisation_error", "Counting the runner-up")
def runner_up_error(rng: Generator) -> Variation:
    first, second = whole(rng, 2, 9), whole(rng, 1, 9) / 10
    total = pick(rng, "sum", "mean")
    return Variation(
        f"`X` is (n, d) and `prototypes` is (m, d), with m at least 2. A row's error is {first} times its squared "
        f"Euclidean distance to the nearest prototype, plus {second} times its squared distance to the second nearest. "
        f"Return the {total} of the rows' errors.",
        "The error from each row's nearest and second nearest prototypes.",
        f"""
        squared = ((X[:, np.newaxis] - prototypes) ** 2).sum(axis=2)
        ordered = np.sort(squared, axis=1)
        return float(({first} * ordered[:, 0] + {second} * ordered[:, 1]).{total}())
        """,
        lambda rng, size: points_and_centroids(rng, size, least=2),
        [
            Slip(
                "unsorted",
                "np.sort(squared, axis=1)",
                "squared",
                "You use the first two prototypes, not the nearest.",
            ),
            Slip("farthest", "[:, 1]", "[:, -1]", "You use the farthest prototype, not the second nearest."),
            Slip("unsquared", "np.sort(squared,", "np.sort(squared**0.5,", "Your distances are not squared."),
        ],
    )


@twist("08_evaluation", "cluster_errors", "Another measure of density")
def cluster_spreads(rng: Generator) -> Variation:
    distance = measure(rng)
    words, summary = pick(rng, ("greatest", "np.max"), ("median", "np.median"), ("mean", "np.mean"))

    def case(rng: Generator, size: int) -> tuple:
        n, k = count(rng, size, 2), 2 if size <= 2 else whole(rng, 1, 4)
        return numbers(rng, size, n, 3), numbers(rng, size, k, 3), whole(rng, 0, k - 1, n)

    return Variation(
        f"{distance.words} {SHAPES.replace('d)', '3)')} Return a (k,) array with the **{words}** of the distances from "
        "each cluster's rows to its centroid, or 0 for a cluster with no rows.",
        f"The {words} weighted distance from each cluster's points to its centroid.",
        f"""
        distances = {distance.code("X - centroids[labels]")}
        spreads = np.zeros(len(centroids))
        for j in np.unique(labels):
            spreads[j] = {summary}(distances[labels == j])
        return spreads
        """,
        case,
        [
            *distance.slips,
            Slip("summed", f"= {summary}(", "= np.sum(", f"You add the distances up. Take the {words}."),
            Slip(
                "empty_vanishes",
                "return spreads",
                "return spreads[np.unique(labels)]",
                "An empty cluster needs its 0.",
            ),
        ],
        [(np.array([[0, 1, 2], [3, 1, 0]]), np.array([[1, 1, 1], [5, 0, 2], [2, 2, 2]]), np.array([1, 1]))],
    )
