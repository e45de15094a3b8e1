"""Twists on the exercises about centroids, in labs 03, 04 and 08."""

import numpy as np
from numpy.random import Generator

from mlcourse.checking.dice import distinct, pick, whole
from mlcourse.content.inputs import squared_table
from mlcourse.content.twist import Change, Slip, twist
from mlcourse.content.twist_parts import count, features, measure, numbers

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


def _points_and_centroids(rng: Generator, size: int, least: int = 1) -> tuple:
    d, k = features(rng, size), 2 if size <= 2 else whole(rng, least, 4)
    return numbers(rng, size, count(rng, size, 2), d), numbers(rng, size, k, d)


def _labelled(rng: Generator, size: int) -> tuple:
    X, centroids = _points_and_centroids(rng, size)
    return X, whole(rng, 0, len(centroids) - 1, len(X)), centroids


def _scored(rng: Generator, size: int) -> tuple:
    X, labels, centroids = _labelled(rng, size)
    return X, centroids, labels


@twist("03_kmeans", "assign", "Assigning by another distance")
def weighted_assign(rng: Generator) -> Change:
    distance = measure(rng)

    def case(rng: Generator, size: int) -> tuple | None:
        n, k = (3, 2) if size <= 2 else (size * (1 + (size > 6)), whole(rng, 2, 6))
        X, centroids = numbers(rng, size, n, 3), numbers(rng, size, k, 3)
        least, second = np.sort(distance.of(X[:, np.newaxis] - centroids), axis=1)[:, :2].T
        clear = X[second - least > 1e-3]
        return (clear, centroids) if len(clear) >= min(n, 3) else None

    return Change(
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
def weighted_update(rng: Generator) -> Change:
    edge, (heavy, light) = whole(rng, 0, 3), distinct(rng, 1, 7, 2)
    which, column = pick(rng, ("first", 0), ("last", -1))
    return Change(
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
        _labelled,
        [
            Slip("divides_by_count", "weights[own].sum()", "own.sum()", "Divide by the sum of the weights."),
            Slip("edge", "] > ", "] >= ", f"A feature of exactly {edge} is not above {edge}."),
            EMPTY_LOST,
            TRUNCATES,
        ],
        [ONE_EMPTY, (np.array([[edge], [edge + 0.25], [-4]]), np.array([0, 0, 0]), np.array([[1.0]]))],
    )


@twist("03_kmeans", "update_centroids", "A part step towards another centre")
def cautious_update(rng: Generator) -> Change:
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
        X, centroids = _points_and_centroids(rng, size)
        X = np.vstack([X, numbers(rng, size, 2, X.shape[1])])
        return X, whole(rng, 0, len(centroids) - 1, len(X)), centroids

    sizes = np.repeat([0, 1, 2, 3], [1, 2, 3, 4])
    return Change(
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


@twist("04_choosing_k", "inertia", "A distortion that forgives outliers", marks=3, minutes=5)
def capped_inertia(rng: Generator) -> Change:
    cap, price = whole(rng, 5, 40), whole(rng, 2, 9)
    return Change(
        f"{SHAPES} A row costs its squared Euclidean distance to the centroid that `labels` gives it, but never more "
        f"than {cap}. Each cluster that has at least one row costs a further {price}. Return the total cost.",
        f"The squared distances, each capped at {cap}, plus {price} for each cluster in use.",
        f"""
        squared = ((X - centroids[labels]) ** 2).sum(axis=1)
        return float(np.minimum(squared, {cap}).sum() + {price} * len(np.unique(labels)))
        """,
        _scored,
        [
            Slip(
                "not_capped", f"np.minimum(squared, {cap})", "squared", f"No row should cost more than {cap}."
            ),
            Slip(
                "caps_each_feature", ".sum(axis=1)", "", "You cap each feature's square. Cap the row's total."
            ),
            Slip(
                "empty_clusters_pay",
                "np.unique(labels)",
                "centroids",
                "A cluster with no rows costs nothing.",
            ),
        ],
        [(ONE_EMPTY[0], ONE_EMPTY[2], ONE_EMPTY[1])],
    )


@twist("04_choosing_k", "seeding_probabilities", "Another rule for seeding")
def other_seeding(rng: Generator) -> Change:
    power, extra = pick(rng, 1, 3, 4), whole(rng, 1, 15)
    name, code = pick(
        rng,
        ("Euclidean", "np.sqrt((gaps**2).sum(axis=2))"),
        ("Manhattan", "np.abs(gaps).sum(axis=2)"),
    )
    score = f"D^{power} + {extra}" if power > 1 else f"D + {extra}"
    return Change(
        f"`X` is (n, d) and `centroids` is (k, d). Let $D$ be a row's {name} distance to its nearest centroid. Its "
        f"score is ${score}$, except that a row with $D = 0$ scores 0. Return an (n,) array of each row's share of the "
        "total score. At least one row will score above 0.",
        "Each row's chance of being the next centroid.",
        f"""
        gaps = X[:, np.newaxis] - centroids
        D = {code}.min(axis=1)
        scores = np.where(D > 0, D**{power} + {extra}, 0)
        return scores / scores.sum()
        """,
        _with_a_row_apart,
        [
            Slip("centroid_again", "D > 0", "D >= 0", "A row that is already a centroid should score 0."),
            Slip("farthest", ".min(axis=1)", ".max(axis=1)", "You measure to the farthest centroid."),
            Slip("not_normalised", " / scores.sum()", "", "Those are the scores. Make them add up to 1."),
        ],
        [(np.array([[0], [1], [3], [6]]), np.array([[0], [8]]))],
    )


def _with_a_row_apart(rng: Generator, size: int) -> tuple | None:
    X, centroids = _points_and_centroids(rng, size)
    return (X, centroids) if squared_table(X, centroids).min(axis=1).any() else None


@twist("08_evaluation", "quantisation_error", "Counting the runner-up")
def runner_up_error(rng: Generator) -> Change:
    first, second = whole(rng, 2, 9), whole(rng, 1, 9) / 10
    total = pick(rng, "sum", "mean")
    return Change(
        f"`X` is (n, d) and `prototypes` is (m, d), with m at least 2. A row's error is {first} times its squared "
        f"Euclidean distance to the nearest prototype, plus {second} times its squared distance to the second nearest. "
        f"Return the {total} of the rows' errors.",
        "The error from each row's nearest and second nearest prototypes.",
        f"""
        squared = ((X[:, np.newaxis] - prototypes) ** 2).sum(axis=2)
        ordered = np.sort(squared, axis=1)
        return float(({first} * ordered[:, 0] + {second} * ordered[:, 1]).{total}())
        """,
        lambda rng, size: _points_and_centroids(rng, size, least=2),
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
def cluster_spreads(rng: Generator) -> Change:
    distance = measure(rng)
    words, summary = pick(rng, ("greatest", "np.max"), ("median", "np.median"), ("mean", "np.mean"))

    def case(rng: Generator, size: int) -> tuple:
        n, k = count(rng, size, 2), 2 if size <= 2 else whole(rng, 1, 4)
        return numbers(rng, size, n, 3), numbers(rng, size, k, 3), whole(rng, 0, k - 1, n)

    return Change(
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
