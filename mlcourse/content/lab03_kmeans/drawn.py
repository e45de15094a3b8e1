"""Lab 03: k-means by hand, and twists on its exercises."""

import numpy as np
from numpy.random import Generator

from mlcourse.algorithms import kmeans
from mlcourse.checking import Mistake
from mlcourse.checking.dice import around, distinct, pick, scattered, thirds_apart, tied, whole
from mlcourse.checking.kind import Drawn, kind
from mlcourse.content.inputs import squared_table
from mlcourse.content.mistakes import usual
from mlcourse.content.twist import Slip, Variation, count, features, measure, numbers, twist
from mlcourse.content.writing import LETTERS, added, by_point, each, named, num, points_table
from mlcourse.text import listed

Round = tuple[np.ndarray, np.ndarray]  # the labels, and the centroids that they lead to


def rounds_from(X: np.ndarray, centroids: np.ndarray, most: int) -> list[Round] | None:
    """Each round in which a centroid moves. None if there is a tie or an empty cluster, or more than `most`."""
    rounds: list[Round] = []
    while len(rounds) <= most:
        labels = kmeans.assign(X, centroids)
        if len(set(labels.tolist())) < len(centroids) or tied(squared_table(X, centroids)):
            return None
        if rounds and np.array_equal(labels, rounds[-1][0]):
            return rounds
        centroids = kmeans.update_centroids(X, labels, centroids)
        rounds.append((labels, centroids))
    return None


def groups(marks: np.ndarray, labels: np.ndarray) -> str:
    """{1, 4} and {7}, for points with one feature."""
    return listed([f"{{{num(marks[labels == j].ravel())[1:-1]}}}" for j in np.unique(labels)])


def told(marks: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> str:
    return f"the clusters are {groups(marks, labels)}, so the centroids move to {each(centroids.ravel())}"


def nearest_working(X: np.ndarray, centroids: np.ndarray) -> str:
    rows = [(f"To $m_{j}$", squared) for j, squared in enumerate(squared_table(centroids, X))]
    return (
        "Find the squared distances. The least in a column is also the nearest, so no roots are needed:"
        + by_point(*rows)
    )


@kind("The centroid of a cluster", marks=1, minutes=2)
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
            usual("median", np.median(X, axis=0)),
            usual("divides_by_features", X.sum(axis=0) / 3),
            usual("middle_of_range", (X.min(axis=0) + X.max(axis=0)) / 2),
        ],
    )


@kind("Assigning points to centroids", minutes=4, credit={"counts_from_one": 0.8, "farthest": 0.2})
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
            usual("manhattan", streets.argmin(axis=1)),
            usual("farthest", squared.argmax(axis=1)),
            Mistake("counts_from_one", labels + 1, "The clusters are numbered 0, 1 and 2."),
            Mistake(
                "distances",
                squared.min(axis=1),
                "Those say how near the nearest centroid is. Say which it is.",
            ),
        ],
    )


@kind("One round of k-means", marks=3, minutes=5)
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
            usual("divides_by_all", moved * sizes / 6),
            Mistake(
                "counts_the_centroid",
                (moved * sizes + start) / (sizes + 1),
                "You count the old centroid as one of the points. Only the data goes into the mean.",
            ),
            Mistake("swapped", moved[::-1], "Those are the right places, but m₀ comes first."),
        ],
    )


@kind("k-means to the end", marks=3, minutes=5)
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
            usual("one_round", first.ravel()),
            usual("median", [np.median(X[labels == j]) for j in (0, 1)]),
            Mistake("swapped", last.ravel()[::-1], "Those are the right places, but m₀ comes first."),
        ],
    )


@kind("k-means, point by point", marks=3, minutes=5, credit={"never_moved": 0.2})
def point_by_point(rng: Generator) -> Drawn | None:
    X = rng.permutation(thirds_apart(rng, 5, 30))[:, np.newaxis]
    first = rng.permutation([0, 0, 1, 1, pick(rng, 0, 1)])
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


@twist("assign", "Assigning by another distance")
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


@twist("update_centroids", "Points that count for more")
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


@twist("update_centroids", "A part step towards another centre")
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
    all_in_the_last = np.full((4, 1), 2), np.full(4, 5), np.arange(6)[:, np.newaxis]  # rows repeat; k > n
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
        [
            ONE_EMPTY,
            (np.arange(10)[:, np.newaxis] ** 2, sizes, np.array([[3], [-1], [2], [5]])),
            all_in_the_last,
        ],
    )
