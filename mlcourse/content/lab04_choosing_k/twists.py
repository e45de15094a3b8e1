"""Twists on lab 04."""

import numpy as np
from numpy.random import Generator

from mlcourse.checking.dice import pick, whole
from mlcourse.content.inputs import squared_table
from mlcourse.content.lab03_kmeans.twists import ONE_EMPTY, SHAPES, points_and_centroids, scored
from mlcourse.content.twist import Slip, Variation, twist


@twist("04_choosing_k", "inertia", "A distortion that forgives outliers", marks=3, minutes=5)
def capped_inertia(rng: Generator) -> Variation:
    cap, price = whole(rng, 5, 40), whole(rng, 2, 9)
    return Variation(
        f"{SHAPES} A row costs its squared Euclidean distance to the centroid that `labels` gives it, but never more "
        f"than {cap}. Each cluster that has at least one row costs a further {price}. Return the total cost.",
        f"The squared distances, each capped at {cap}, plus {price} for each cluster in use.",
        f"""
        squared = ((X - centroids[labels]) ** 2).sum(axis=1)
        return float(np.minimum(squared, {cap}).sum() + {price} * len(np.unique(labels)))
        """,
        scored,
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
def other_seeding(rng: Generator) -> Variation:
    power, extra = pick(rng, 1, 3, 4), whole(rng, 1, 15)
    name, code = pick(
        rng,
        ("Euclidean", "np.sqrt((gaps**2).sum(axis=2))"),
        ("Manhattan", "np.abs(gaps).sum(axis=2)"),
    )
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
    X, centroids = points_and_centroids(rng, size)
    return (X, centroids) if squared_table(X, centroids).min(axis=1).any() else None
