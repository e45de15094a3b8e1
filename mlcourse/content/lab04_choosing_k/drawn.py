"""Lab 04: distortion, the elbow and starting points, by hand, and twists on its exercises."""

import numpy as np
from numpy.random import Generator

from mlcourse.algorithms import kmeans
from mlcourse.checking import Mistake
from mlcourse.checking.dice import around, distinct, multiples, pick, thirds_apart, tied, whole
from mlcourse.checking.kind import Drawn, kind
from mlcourse.content import pictures
from mlcourse.content.inputs import squared_table
from mlcourse.content.lab03_kmeans import drawn as lab03
from mlcourse.content.mistakes import usual
from mlcourse.content.quiz import matching
from mlcourse.content.twist import PLAIN_DISTANCES, Slip, Variation, twist
from mlcourse.content.writing import added, by_point, each, named, num, points_table, squares, table


@kind("The distortion of a clustering", minutes=4)
def distortion(rng: Generator) -> Drawn:
    centroids = rng.permutation(np.array([whole(rng, 1, 4, 2), whole(rng, 9, 12, 2)]))
    order = rng.permutation(6)
    X, labels = np.vstack([around(rng, m, 3, 4) for m in centroids])[order], order // 3
    gaps, total = X - centroids[labels], kmeans.inertia(X, centroids, labels)
    squared = (gaps**2).sum(axis=1)
    return Drawn(
        f"These points are in two clusters, with the centroids {named('m', centroids)}. Find the distortion, which "
        "is also called the inertia." + points_table(X, ("Cluster", labels)),
        total,
        working=[
            "The distortion is the sum of the squared distances from each point to its own centroid.",
            "Take each point's centroid from it, then square and add:"
            + by_point(("Difference", gaps), ("Squared distance", squared)),
            f"The distortion is ${added(squared)} = {num(total)}$.",
        ],
        mistakes=[
            usual("averaged", total / 6),
            usual("manhattan", np.abs(gaps).sum()),
            Mistake("mean_of_clusters", total / 2, "You average over the two clusters. Add them."),
            Mistake(
                "one_centroid",
                ((X - X.mean(axis=0)) ** 2).sum(),
                "You measure to the mean of all the points. Measure each to its own centroid.",
            ),
        ],
    )


@kind("Reading an elbow", minutes=2)
def read_elbow(rng: Generator) -> Drawn:
    k = whole(rng, 3, 6)
    large, small = 10 * distinct(rng, 14, 26, k - 1), distinct(rng, 3, 16, 8 - k)
    gains = np.sort([*large, *small])[::-1]
    curve = whole(rng, 50, 120) + gains.sum() - np.append(0, gains.cumsum())

    def reading(at: int) -> list[int]:
        return [at, gains[at - 2], gains[at - 1]]

    return Drawn(
        "The picture shows the least distortion that k-means found for each $k$. Which $k$ is at the elbow? By how "
        "much did the distortion fall in going from $k - 1$ to that $k$, and by how much from $k$ to $k + 1$?",
        reading(k),
        picture=pictures.elbow(curve.tolist()),
        form="Give three numbers, none negative, in the form `[k, fall_before, fall_after]`.",
        working=[
            "Take each distortion from the one before, to see what that cluster gained:"
            + table(["$k$", *range(2, 9)], [["Fall", *gains]]),
            f"The last large fall, of {gains[k - 2]}, comes in reaching $k = {k}$. The next is only {gains[k - 1]}.",
        ],
        mistakes=[
            Mistake("too_soon", reading(k - 1), "One more cluster would still bring a large fall."),
            Mistake(
                "too_late", reading(k + 1), "That last cluster gained very little. The elbow comes before it."
            ),
            Mistake(
                "heights",
                [k, *curve[k - 1 : k + 1]],
                "That is the elbow, but give the falls, not the heights.",
            ),
        ],
    )


@kind("Two starts, two endings", marks=3, minutes=6)
def two_restarts(rng: Generator) -> Drawn | None:
    # The middle mark can settle with either pair.
    gaps = [whole(rng, 1, 9), whole(rng, 1, 6), whole(rng, 6, 12), whole(rng, 6, 12), whole(rng, 1, 6)]
    marks = np.cumsum(gaps)
    if marks[:3].sum() % 3 or marks[2:].sum() % 3:
        return None
    X = marks[:, np.newaxis]
    starts = rng.permutation(np.array([X[[pick(rng, 0, 1), pick(rng, 2, 3)]], X[[pick(rng, 1, 2), 4]]]))
    first, second = (lab03.rounds_from(X, start, 1) for start in starts)
    if first is None or second is None:
        return None
    ends = [first[0], second[0]]
    offsets = [(X - centroids[labels]).ravel() for labels, centroids in ends]
    totals = np.array([kmeans.inertia(X, centroids, labels) for labels, centroids in ends])
    if not multiples(offsets, 0.5):
        return None
    steps = []
    for start, end, offset, total in zip(starts, ends, offsets, totals, strict=True):
        steps.append(f"From {each(start.ravel())}, {lab03.told(X, *end)}. After that no mark changes sides.")
        steps.append(f"Its distortion is ${squares(np.abs(offset))} = {num(total)}$.")
    return Drawn(
        f"k-means is run twice on the marks {each(marks)}, with $k = 2$, until nothing moves. The first run starts "
        f"with its centroids at {each(starts[0].ravel())}, and the second at {each(starts[1].ravel())}. With what "
        "distortion (inertia) does each run end?",
        totals,
        form="Give two numbers, in the form `[first, second]`.",
        working=[
            *steps,
            f"Restarting would keep the run with {num(totals.min())}. The other is a local minimum.",
        ],
        mistakes=[
            Mistake(
                "never_moved",
                [kmeans.inertia(X, start, labels) for start, (labels, _) in zip(starts, ends, strict=True)],
                "Those are for the starting centroids. Move them to their means first.",
            ),
            usual("unsquared", np.abs(offsets).sum(axis=1)),
            usual("averaged", totals / 5),
            Mistake(
                "both_best",
                [totals.min()] * 2,
                "One start never reaches that clustering. Follow each by itself.",
            ),
        ],
    )


@kind("The chances in k-means++", minutes=4, beyond=True, credit={"equal_chances": 0})
def seeding_chances(rng: Generator) -> Drawn | None:
    marks = rng.permutation(thirds_apart(rng, 5, 30) // 2)
    chosen, rest = np.sort(marks[:2]), np.sort(marks[2:])
    apart = np.abs(rest[:, np.newaxis] - chosen)
    near, far = apart.min(axis=1), apart.max(axis=1)
    if tied(apart) or near.max() > 9 or len(set(apart.argmin(axis=1).tolist())) < 2:
        return None
    chances = kmeans.seeding_probabilities(rest[:, np.newaxis], chosen[:, np.newaxis])
    return Drawn(
        f"k-means++ is choosing its starting centroids from the marks {each(np.sort(marks))}. So far it has chosen "
        f"{each(chosen)}. What is the chance, from 0 to 1, that it next chooses each of {each(rest)}, in that order?",
        chances,
        decimals=2,
        working=[
            "A mark's chance is its share of the squared distances to the **nearest** centroid so far.",
            f"Those distances are {each(near)}. Their squares add up to ${added(near**2)} = {near @ near}$.",
            f"Dividing each square by {near @ near} gives {each(chances.round(2))}.",
        ],
        mistakes=[
            usual("unsquared", near / near.sum()),
            usual("not_normalised", near**2),
            usual("farthest", far**2 / (far @ far)),
            Mistake(
                "equal_chances",
                [1 / 3] * 3,
                "That is a random start. k-means++ favours marks that are far away.",
            ),
        ],
    )


@kind("What went wrong", minutes=3, understanding=True)
def kmeans_went_wrong(rng: Generator) -> Drawn | None:
    blobs = np.repeat([[-6.0, -3.5], [-6, 3.5], [5.5, 0]], 14, axis=0) + rng.uniform(-1.9, 1.9, (42, 2))
    angles = np.linspace(0, 2 * np.pi, 28, endpoint=False) + 0.1
    rings = np.vstack([8.5 * np.column_stack([np.cos(angles), np.sin(angles)]), rng.uniform(-2, 2, (14, 2))])
    faults = [
        (blobs, [[-6, 0], [5.5, 0]], "k is too small.", "Two signs have to cover three groups."),
        (
            blobs,
            [[-6, -3.5], [-6, 3.5], [5.5, -1], [5.5, 1]],
            "k is too large.",
            "Four signs share three groups.",
        ),
        (
            blobs,
            [[-6, 0], [5.5, -1], [5.5, 1]],
            "k is right, and another start would find the groups.",
            "One group is split while two are joined: a local minimum.",
        ),
        (
            rings,
            [[-3, 0], [3, 0]],
            "k is right, but no start would find the groups.",
            "The border between two centroids is straight, so it cannot follow a ring.",
        ),
    ]
    plots, cases = [], []
    for i in rng.permutation(4):
        X, start, cause, why = faults[i]
        if not (rounds := lab03.rounds_from(X, np.array(start, dtype=float), 20)):
            return None
        plots.append((pictures.turned(rng, X), rounds[-1][0]))
        cases.append((cause, why))
    return matching(
        rng,
        "Each plot shows where k-means stopped, with one sign for each cluster. What went wrong in each?",
        cases,
        ["Nothing: these are the natural groups."],
        picture=pictures.panels(plots, "Four scatter plots, each of the clusters that k-means found."),
    )


@twist("inertia", "A distortion that forgives outliers", marks=3, minutes=5)
def capped_inertia(rng: Generator) -> Variation:
    cap, price = whole(rng, 5, 40), whole(rng, 2, 9)
    X, labels, centroids = lab03.ONE_EMPTY
    return Variation(
        f"{lab03.SHAPES} A row costs its squared Euclidean distance to the centroid that `labels` gives it, but never "
        f"more than {cap}. Each cluster that has at least one row costs a further {price}. Return the total cost.",
        f"The squared distances, each capped at {cap}, plus {price} for each cluster in use.",
        f"""
        squared = ((X - centroids[labels]) ** 2).sum(axis=1)
        return float(np.minimum(squared, {cap}).sum() + {price} * len(np.unique(labels)))
        """,
        lab03.scored,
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
        [(X, centroids, labels), (X, X, np.arange(3))],  # In the second, every distance is 0.
    )


@twist("seeding_probabilities", "Another rule for seeding")
def other_seeding(rng: Generator) -> Variation:
    power, extra = pick(rng, 1, 3, 4), whole(rng, 1, 15)
    name, code = pick(rng, *PLAIN_DISTANCES)
    score = f"D^{power} + {extra}" if power > 1 else f"D + {extra}"
    return Variation(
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
    X, centroids = lab03.points_and_centroids(rng, size)
    return (X, centroids) if squared_table(X, centroids).min(axis=1).any() else None
