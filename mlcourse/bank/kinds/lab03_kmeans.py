"""Lab 03: k-means by hand."""

import numpy as np
from numpy.random import Generator

from mlcourse.algorithms import kmeans
from mlcourse.bank.dice import around, whole
from mlcourse.bank.kind import Drawn, kind
from mlcourse.bank.writing import added, each, num
from mlcourse.checking import Mistake

LAB = "03_kmeans"


@kind(LAB, "The centroid of a cluster", marks=1, minutes=2)
def cluster_centroid(rng: Generator) -> Drawn:
    X = around(rng, whole(rng, -3, 8, 3), 4, 4)
    X[0] += 2 * whole(rng, 0, 1, 3)
    middle = kmeans.centroid(X)
    return Drawn(
        f"A cluster holds the four points {each(X)}. Find its centroid.",
        middle,
        working=[
            "The centroid is the mean of the points, taken one feature at a time.",
            *(f"Feature {j + 1}: $({added(X[:, j])}) / 4 = {num(middle[j])}$." for j in range(3)),
            f"So the centroid is ${num(middle)}$.",
        ],
        mistakes=[
            Mistake("sums", X.sum(axis=0), "You add the points up, but do not divide by how many there are."),
            Mistake("median", np.median(X, axis=0), "These are the medians. A centroid is made of means."),
            Mistake(
                "divides_by_features",
                X.sum(axis=0) / 3,
                "You divide by the number of features. Divide by the number of points.",
            ),
            Mistake(
                "middle_of_range",
                (X.min(axis=0) + X.max(axis=0)) / 2,
                "This is halfway between the extremes. Every point should have an equal say.",
            ),
        ],
    )
