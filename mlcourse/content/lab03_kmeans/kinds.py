"""Lab 03: k-means by hand."""

import numpy as np
from numpy.random import Generator

from mlcourse.algorithms import kmeans
from mlcourse.checking import Mistake
from mlcourse.checking.dice import around, pick, scattered, thirds_apart, tied, whole
from mlcourse.checking.kind import Drawn, kind
from mlcourse.content.inputs import squared_table
from mlcourse.content.lab03_kmeans.rounds import groups, nearest_working, points_table, rounds_from, told
from mlcourse.content.writing import LETTERS, added, each, named, num
from mlcourse.text import listed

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


@kind(LAB, "Assigning points to centroids", minutes=4, credit={"counts_from_one": 0.8, "farthest": 0.2})
def assign_points(rng: Generator) -> Drawn | None:
    centroids, X = np.split(scattered(rng, 0, 8, 8), [3])
    squared, streets = squared_table(X, centroids), np.abs(X[:, np.newaxis] - centroids).sum(axis=2)
    labels = squared.argmin(axis=1)
    if len(set(labels.tolist())) < 3 or np.array_equal(labels, streets.argmin(axis=1)) or tied(squared):
        return None
    return Drawn(
        f"k-means has the centroids {named('m', centroids)}. To which cluster, 0, 1 or 2, does it assign each of "
        f"these points, in order?{points_table(X)}",
        kmeans.assign(X, centroids),
        working=[
            "Each point goes to the centroid that is nearest in a straight line.",
            nearest_working(X, centroids),
            f"So the clusters are {labels.tolist()}.",
        ],
        mistakes=[
            Mistake(
                "manhattan",
                streets.argmin(axis=1),
                "You may have measured along the axes. Go in a straight line.",
            ),
            Mistake(
                "farthest",
                squared.argmax(axis=1),
                "Those are the farthest centroids. Take the least distance.",
            ),
            Mistake("counts_from_one", labels + 1, "The clusters are numbered 0, 1 and 2."),
            Mistake(
                "distances",
                squared.min(axis=1),
                "Those say how near the nearest centroid is. Say which it is.",
            ),
        ],
    )


@kind(LAB, "One round of k-means", marks=3, minutes=5)
def kmeans_round(rng: Generator) -> Drawn | None:
    start, X = np.split(scattered(rng, 0, 9, 8), [2])
    labels = kmeans.assign(X, start)
    if labels.sum() not in (2, 4) or tied(squared_table(X, start)):  # Halves and quarters are easy to write.
        return None
    moved, sizes = kmeans.update_centroids(X, labels, start), np.bincount(labels)[:, np.newaxis]
    return Drawn(
        f"k-means starts with the centroids {named('m', start)}. Where are they after one round, in which these "
        f"points are all assigned and then the centroids move?{points_table(X)}",
        moved,
        form="Give $m_0$ and then $m_1$, in the form `[[x1, x2], [x1, x2]]`.",
        slips=[
            Mistake(
                "misplaced",
                kmeans.update_centroids(X, labels ^ moves, start),
                f"{name} is in the wrong cluster.",
            )
            for name, moves in zip(LETTERS, np.eye(6, dtype=int), strict=False)
        ],
        working=[
            nearest_working(X, start),
            *(
                f"Cluster {j} holds {listed([LETTERS[i] for i in np.flatnonzero(labels == j)])}. They add up to "
                f"${num(moved[j] * sizes[j])}$, so their mean is $m_{j} = {num(moved[j])}$."
                for j in (0, 1)
            ),
        ],
        mistakes=[
            Mistake(
                "sums", moved * sizes, "You add each cluster's points up, but do not divide by how many."
            ),
            Mistake(
                "divides_by_all",
                moved * sizes / 6,
                "Divide by the number of points in that cluster, not by 6.",
            ),
            Mistake(
                "counts_the_centroid",
                (moved * sizes + start) / (sizes + 1),
                "You count the old centroid as one of the points. Only the data goes into the mean.",
            ),
            Mistake("swapped", moved[::-1], "Those are the right places, but m₀ comes first."),
        ],
    )


@kind(LAB, "k-means to the end", marks=3, minutes=5)
def kmeans_run(rng: Generator) -> Drawn | None:
    X = thirds_apart(rng, 6, 42)[:, np.newaxis]
    start = X[pick(rng, [0, 1], [0, 2], [1, 2], [3, 4], [3, 5], [4, 5])]
    rounds = rounds_from(X, start, 2)
    if rounds is None or len(rounds) != 2:
        return None
    (_, first), (labels, last) = rounds
    return Drawn(
        f"Run k-means on the marks {each(X.ravel())}, from the centroids {named('m', start.ravel())}. Each round "
        "assigns all the marks, and then moves the centroids. Where are the centroids when they stop moving?",
        last.ravel(),
        form="Give two numbers, in the form `[m0, m1]`.",
        working=[
            f"The centroids' midpoint is {num(start.mean())}. In round 1, {told(X, *rounds[0])}.",
            f"The midpoint is now {num(first.mean())}. In round 2, {told(X, *rounds[1])}.",
            f"The midpoint is now {num(last.mean())}, and no mark changes sides. It ends at {each(last.ravel())}.",
        ],
        mistakes=[
            Mistake(
                "one_round",
                first.ravel(),
                "That is after one round. Assign again: does any mark change sides?",
            ),
            Mistake(
                "median",
                [np.median(X[labels == j]) for j in (0, 1)],
                "Those are the right clusters, but their medians. A centroid is the mean.",
            ),
            Mistake("swapped", last.ravel()[::-1], "Those are the right places, but m₀ comes first."),
        ],
    )


@kind(LAB, "k-means, point by point", marks=3, minutes=5, credit={"never_moved": 0.2})
def point_by_point(rng: Generator) -> Drawn | None:
    X, first = (
        rng.permutation(thirds_apart(rng, 5, 30))[:, np.newaxis],
        rng.permutation([0, 0, 1, 1, pick(rng, 0, 1)]),
    )
    start = kmeans.update_centroids(X, first, np.zeros((2, 1)))
    at_once = kmeans.assign(X, start)
    labels, centroids, steps = first.copy(), start, []
    for i, mark in enumerate(X.ravel()):
        to_0, to_1 = np.abs(mark - centroids.ravel())
        if to_0 == to_1:
            return None
        step = f"{mark} is {num(to_0)} from $m_0$ and {num(to_1)} from $m_1$, so it "
        if (nearest := int(to_1 < to_0)) == labels[i]:
            steps.append(f"{step}stays in cluster {nearest}.")
        else:
            labels[i] = nearest
            centroids = kmeans.update_centroids(X, labels, centroids)
            steps.append(f"{step}moves to cluster {nearest}. Now {told(X, labels, centroids)}.")
    if (labels != first).sum() != 2 or np.array_equal(labels, at_once):
        return None
    return Drawn(
        f"Point-by-point k-means has the marks {groups(X, first)} in clusters 0 and 1, with each centroid at its "
        f"cluster's mean. It visits the marks once, in the order {each(X.ravel())}. Whenever a mark is nearer to the "
        "other centroid, it changes cluster and **both centroids are recomputed at once**. Where do they end?",
        centroids.ravel(),
        form="Give two numbers, in the form `[m0, m1]`.",
        working=[
            f"The means start at {named('m', start.ravel())}.",
            *steps,
            f"The pass ends with {named('m', centroids.ravel())}.",
        ],
        mistakes=[
            Mistake(
                "all_at_once",
                kmeans.update_centroids(X, at_once, start).ravel(),
                "That is an ordinary round. Here the centroids move after each change, before the next mark is seen.",
            ),
            Mistake("never_moved", start.ravel(), "That is where they start. Now visit each mark in turn."),
            Mistake("swapped", centroids.ravel()[::-1], "Those are the right places, but m₀ comes first."),
        ],
    )
