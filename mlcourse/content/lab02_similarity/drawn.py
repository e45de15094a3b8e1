"""Lab 02: distances and scaling by hand, and twists on its exercises."""

import numpy as np
from numpy.random import Generator

from mlcourse.algorithms import distances
from mlcourse.checking import Mistake
from mlcourse.checking.dice import pick, scattered, signed, whole
from mlcourse.checking.kind import Drawn, kind
from mlcourse.content.mistakes import usual
from mlcourse.content.twist import Slip, Variation, count, features, measure, numbers, twist
from mlcourse.content.writing import added, each, num, squares, table


@kind("Two measures of distance", marks=1, minutes=2, beyond=True)
def two_distances(rng: Generator) -> Drawn:
    x, gap = whole(rng, -4, 9, 4), signed(rng, 6, 4)
    y = x - gap
    squared, manhattan = distances.squared_distance(x, y), distances.manhattan_distance(x, y)
    return Drawn(
        rf"For $\mathbf{{x}} = {num(x)}$ and $\mathbf{{y}} = {num(y)}$, find the **squared** Euclidean distance "
        "between them, and then the Manhattan distance.",
        [squared, manhattan],
        form="Give two numbers, in the form `[squared, manhattan]`.",
        working=[
            rf"The differences are $\mathbf{{x}} - \mathbf{{y}} = {num(gap)}$.",
            f"Square them and add: ${squares(gap)} = {num(squared)}$.",
            f"For Manhattan, drop their signs and add: ${added(np.abs(gap))} = {num(manhattan)}$.",
        ],
        mistakes=[
            Mistake(
                "signs_kept",
                [squared, gap.sum()],
                "For Manhattan, drop each difference's sign before adding.",
            ),
            usual("sums_then_squares", [gap.sum() ** 2, manhattan]),
            Mistake("swapped", [manhattan, squared], "Both are right, but the squared distance comes first."),
            Mistake("largest_only", [squared, np.abs(gap).max()], "Manhattan adds up all the differences."),
        ],
    )


@kind("A table of distances", minutes=3)
def distance_table(rng: Generator) -> Drawn | None:
    X, pairs = scattered(rng, -3, 6, 3), np.triu_indices(3, 1)
    gaps = X[pairs[0]] - X[pairs[1]]
    if not gaps.all():
        return None
    D = distances.pairwise_distances(X)[pairs]
    return Drawn(
        f"The points A, B and C are {each(X)}. Their table of Euclidean distances has three entries above its "
        "diagonal: A to B, A to C, and B to C. Find them, in that order.",
        D,
        decimals=1,
        working=[
            "A Euclidean distance is the square root of the sum of the squared differences.",
            *(
                rf"{pair}: $\sqrt{{{squares(gap)}}} = \sqrt{{{gap @ gap}}}$, which is {d:.1f} to 1 decimal place."
                for pair, gap, d in zip(("A to B", "A to C", "B to C"), gaps, D, strict=True)
            ),
        ],
        mistakes=[
            usual("no_root", (gaps**2).sum(axis=1)),
            usual("manhattan", np.abs(gaps).sum(axis=1)),
            Mistake(
                "unsquared", np.sqrt(np.abs(gaps).sum(axis=1)), "Square each difference before you add them."
            ),
        ],
    )


@kind("The measure decides what is near", minutes=4, beyond=True)
def nearest_first(rng: Generator) -> Drawn | None:
    probe, gaps = whole(rng, 0, 5, 2), whole(rng, -6, 6, 5, 2)
    measures = {"Euclidean": (gaps**2).sum(axis=1), "Manhattan": np.abs(gaps).sum(axis=1)}
    if any(len({0, *values.tolist()}) < 6 for values in measures.values()):
        return None
    X, (measure, other) = probe + gaps, pick(rng, ("Euclidean", "Manhattan"), ("Manhattan", "Euclidean"))
    far, euclidean = measures[measure], measure == "Euclidean"
    order, header = np.argsort(far), ["Point", *range(5)]
    return Drawn(
        f"Put these five points in order of their **{measure}** distance from ${num(probe)}$, nearest first."
        + table(header, [["$x_1$", *X[:, 0]], ["$x_2$", *X[:, 1]]]),
        order,
        form="Give the points' numbers, 0 to 4, as a list with the nearest first.",
        working=[
            f"Take ${num(probe)}$ from each point:" + table(header, [["Difference", *gaps]]),
            (
                "Square and add. The roots would be in the same order:"
                if euclidean
                else "Drop the signs and add:"
            )
            + table(header, [["Squared distance" if euclidean else "Distance", *far]]),
            f"From least to greatest, the points are {order.tolist()}.",
        ],
        mistakes=[
            Mistake("other_measure", np.argsort(measures[other]), f"That is the order by {other} distance."),
            Mistake(
                "farthest_first", order[::-1], "That is farthest first. The nearest has the least distance."
            ),
            Mistake(
                "ranks",
                np.argsort(order),
                "You give each point's place. List the points themselves, in order.",
            ),
        ],
    )


@kind("Standardising a column", minutes=4, beyond=True)
def standardise_column(rng: Generator) -> Drawn | None:
    gaps = whole(rng, -9, 9, 60, 5)
    gaps[:, -1] -= gaps.sum(axis=1)
    simple = gaps[np.isin((gaps**2).sum(axis=1), (20, 80))]  # a standard deviation of 2 or 4
    if not len(simple):
        return None
    gap, mean = rng.permutation(simple[0]), whole(rng, 9, 30)
    column, spread = gap + mean, gap.std()
    z = distances.standardise(column)
    return Drawn(
        f"Standardise the column ${num(column)}$, so that it has mean 0 and **population** standard deviation 1.",
        z,
        decimals=2,
        working=[
            f"The mean is $({added(column)}) / 5 = {mean}$. Taking it away leaves ${num(gap)}$.",
            f"The variance is $({squares(gap)}) / 5 = {num(spread**2)}$, so the standard deviation is {num(spread)}.",
            f"Dividing by that gives ${num(z)}$.",
        ],
        mistakes=[
            Mistake("not_scaled", gap, "That has mean 0. Now divide by the standard deviation."),
            Mistake(
                "by_variance", gap / spread**2, "You divide by the variance. Take its square root first."
            ),
            Mistake(
                "sample",
                gap / gap.std(ddof=1),
                "That is the sample standard deviation. Divide by n, not n − 1.",
            ),
            usual("not_centred", column / spread),
        ],
    )


@twist("pairwise_distances", "A table for another distance", marks=3, minutes=5)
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


@twist("standardise", "Scaling that resists outliers")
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
            (np.array([[0], [0.25]]),),  # a small spread is not none
            (np.array([[0, 0], [0, 1], [1, 1], [1, 0], [2, 2], [40, -40]]),),
        ],
    )
