"""Twists on lab 02."""

import numpy as np
from numpy.random import Generator

from mlcourse.checking.dice import pick, whole
from mlcourse.content.twist import Slip, Variation, count, features, measure, numbers, twist

LAB = "02_similarity"


@twist(LAB, "pairwise_distances", "A table for another distance", marks=3, minutes=5)
def weighted_table(rng: Generator) -> Variation:
    distance = measure(rng)
    return Variation(
        f"{distance.words} `X` is (n, 3). Return the (n, n) table of these distances between its rows.",
        "The table of weighted distances between the rows of X.",
        f"""
        gaps = X[:, np.newaxis] - X
        return {distance.code("gaps")}
        """,
        lambda rng, size: (numbers(rng, size, 2 if size == 2 else count(rng, size), 3),),
        distance.slips,
    )


@twist(LAB, "standardise", "Scaling that resists outliers")
def robust_scale(rng: Generator) -> Variation:
    low, high = -whole(rng, 2, 8) / 4, whole(rng, 2, 8) / 4
    words, spread = pick(
        rng,
        ("the mean of the absolute values of what is left", "np.abs(centred).mean(axis=0)"),
        ("the root of the mean of the squares of what is left", "np.sqrt((centred**2).mean(axis=0))"),
        ("a quarter of its range (its greatest value less its least)", "np.ptp(X, axis=0) / 4"),
    )
    return Variation(
        f"`X` is (n, d). From each column take away its **median**, and then divide the column by {words}. Last, raise "
        f"any result below {low:g} to {low:g}, and lower any above {high:g} to {high:g}. A constant column becomes 0. "
        "Return the (n, d) array.",
        f"Columns centred on their medians, scaled, and kept between {low:g} and {high:g}.",
        f"""
        centred = X - np.median(X, axis=0)
        spread = {spread}
        scaled = centred / np.where(spread == 0, 1, spread)
        return np.clip(scaled, {low}, {high})
        """,
        lambda rng, size: (numbers(rng, size, count(rng, size, 2), features(rng, size)),),
        [
            Slip("mean", "np.median", "np.mean", "You centre on the mean. Use the median."),
            Slip(
                "not_clipped",
                f"np.clip(scaled, {low}, {high})",
                "scaled",
                "Your results are not kept within limits.",
            ),
            Slip(
                "divides_by_zero",
                "np.where(spread == 0, 1, spread)",
                "spread",
                "A constant column gives 0 / 0.",
            ),
        ],
        [
            (np.array([[1, 5], [2, 5], [9, 5]]),),
            (np.array([[0, 0], [0, 1], [1, 1], [1, 0], [2, 2], [40, -40]]),),
        ],
    )
