"""Twists on lab 05."""

import numpy as np
from numpy.random import Generator

from mlcourse.checking.dice import distinct, pick, whole
from mlcourse.content.twist import Slip, Variation, count, measure, numbers, twist

LAB = "05_hierarchical"


@twist(LAB, "cluster_distance", "Linkage by another distance")
def weighted_linkage(rng: Generator) -> Variation:
    distance, shared = (
        measure(rng),
        np.array([[0, 1, 4], [2, 2, 1], [5, 0, 3]]),
    )  # Both clusters hold its middle row.

    def case(rng: Generator, size: int) -> tuple:
        A, B = (numbers(rng, size, 2 if size == 2 else count(rng, size), 3) for _ in "AB")
        return A, B, pick(rng, "single", "complete", "average")

    return Variation(
        f"{distance.words} `A` is (m, 3) and `B` is (n, 3). Of the m × n distances from a row of `A` to a row of `B`, "
        'return the least if `linkage` is `"single"`, the greatest if it is `"complete"`, and the mean if it is '
        '`"average"`.',
        "The least, greatest or mean weighted distance between two clusters' points.",
        f"""
        gaps = A[:, np.newaxis] - B
        between = {distance.code("gaps")}
        summary = {{"single": np.min, "complete": np.max, "average": np.mean}}[linkage]
        return float(summary(between))
        """,
        case,
        [
            *distance.slips,
            Slip("median", "np.mean", "np.median", "Average linkage takes the mean, not the median."),
        ],
        [(shared[:2], shared[1:], linkage) for linkage in ("single", "average")],
    )


@twist(LAB, "closest_pair", "Pairs that may not merge")
def allowed_pair(rng: Generator) -> Variation:
    floor, apart = whole(rng, 3, 30), whole(rng, 2, 4)

    def table(rng: Generator, n: int) -> np.ndarray:
        D = np.zeros((n, n), dtype=int)
        pairs = np.triu_indices(n, 1)
        D[pairs] = distinct(rng, 1, max(floor + 10, len(pairs[0])), len(pairs[0]))
        return D + D.T

    def case(rng: Generator, size: int) -> tuple | None:
        D = table(rng, apart + (2 if size <= 2 else min(size, 10)))
        return (
            (D * (2.0**18 if size == 8 else pick(rng, 1, 1.0)),)
            if np.any(np.triu(D, apart) >= floor)
            else None
        )

    edges = np.full((apart + 2, apart + 2), floor + 9) - np.diag([floor + 9] * (apart + 2))
    edges[[0, apart], [apart, 0]], edges[[1, apart + 1], [apart + 1, 1]] = floor, floor - 1
    return Variation(
        "`D` is a square, symmetric table of distances. A pair `(i, j)` with `i < j` may merge only if "
        f"`j - i` is at least {apart} and `D[i, j]` is at least {floor}. Return `(i, j)` for the closest "
        "pair that may merge. There will be one, and it will not be tied.",
        "The closest pair among those that may merge.",
        f"""
        i, j = np.indices(D.shape)
        allowed = (j - i >= {apart}) & (D >= {floor})
        row, col = np.unravel_index(np.where(allowed, D, np.inf).argmin(), D.shape)
        return int(row), int(col)
        """,
        case,
        [
            Slip("distance_edge", "D >= ", "D > ", f"A distance of exactly {floor} is allowed."),
            Slip(
                "any_rows", f"j - i >= {apart}", "j > i", f"The two indices must differ by at least {apart}."
            ),
            Slip("any_distance", f" & (D >= {floor})", "", f"A pair closer than {floor} may not merge."),
        ],
        [(edges,)],
    )


@twist(LAB, "cluster_distance", "A blend of linkages")
def blended_linkage(rng: Generator) -> Variation:
    share, few = whole(rng, 1, 19) / 20, whole(rng, 2, 5)
    name, code = pick(
        rng, ("Euclidean", "np.sqrt((gaps**2).sum(axis=2))"), ("Manhattan", "np.abs(gaps).sum(axis=2)")
    )

    def case(rng: Generator, size: int) -> tuple:
        d = 1 if size <= 2 else whole(rng, 1, 3)
        A, B = (numbers(rng, size, count(rng, size, 3), d) for _ in "AB")
        return A, B, pick(rng, "single", "complete", "average")

    return Variation(
        f"`A` is (m, d) and `B` is (n, d), each with at least 3 rows. Of the m × n **{name}** distances from a row of "
        f"`A` to a row of `B`, let $L$ be the mean of the {few} least, and $G$ the mean of the {few} greatest. Return "
        f'$L$ if `linkage` is `"single"`, $G$ if it is `"complete"`, and ${share} L + {1 - share:.2g} G$ if it is '
        '`"average"`.',
        f"A linkage from the {few} least and the {few} greatest distances between two clusters.",
        f"""
        gaps = A[:, np.newaxis] - B
        ordered = np.sort({code}.ravel())
        L, G = ordered[:{few}].mean(), ordered[-{few}:].mean()
        return float({{"single": L, "complete": G, "average": {share} * L + {1 - share:.2g} * G}}[linkage])
        """,
        case,
        [
            Slip(
                "unsorted",
                "np.sort(",
                "np.array(",
                "Sort the distances before you take the least or the greatest.",
            ),
            Slip("summed", ".mean()", ".sum()", f"You add the {few} distances up. Take their mean."),
        ],
    )
