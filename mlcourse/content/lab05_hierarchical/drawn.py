"""Lab 05: agglomerative hierarchical clustering by hand, and twists on its exercises."""

from itertools import combinations

import numpy as np
from numpy.random import Generator

from mlcourse.algorithms import ahc
from mlcourse.checking import Mistake
from mlcourse.checking.dice import distinct, multiples, pick, tied, whole
from mlcourse.checking.kind import Drawn, kind
from mlcourse.content import pictures
from mlcourse.content.mistakes import usual
from mlcourse.content.twist import PLAIN_DISTANCES, Slip, Variation, count, measure, numbers, twist
from mlcourse.content.writing import LETTERS, added, each, num, table
from mlcourse.text import listed

LINKAGES = {"single": "least", "complete": "greatest", "average": "mean"}


def _meaning(linkage: str) -> str:
    return (
        f"{linkage.capitalize()} linkage takes the {LINKAGES[linkage]} distance between two clusters' points."
    )


def _other_linkage(linkage: str, wrong: object) -> Mistake:
    return Mistake(
        f"{linkage}_linkage",
        wrong,
        f"That is {linkage} linkage, which takes the {LINKAGES[linkage]} distance.",
    )


def _names(members: tuple[tuple[int, ...], ...]) -> list[str]:
    return ["".join(LETTERS[i] for i in sorted(cluster)) for cluster in members]


def _table(D: np.ndarray, names: list[str]) -> str:
    return table(["Distance", *names], [[f"**{name}**", *row] for name, row in zip(names, D, strict=True)])


def _clear_steps(marks: np.ndarray, linkage: str) -> list[ahc.Step] | None:
    """The steps, unless two pairs are ever equally close."""
    steps = list(ahc.steps(marks, linkage))
    return (
        None if any(tied(step.table[np.triu_indices(len(step.table), 1)]) for step in steps[:-2]) else steps
    )


def _merge(step: ahc.Step) -> str:
    assert step.merged is not None
    told = f"The closest pair is {listed(_names(step.merged))}, which merge at {num(step.height)}."
    return told + (f" That leaves:{_table(step.table, _names(step.members))}" if len(step.table) > 1 else "")


@kind("Three linkages", minutes=3, beyond=True)
def cluster_linkages(rng: Generator) -> Drawn | None:
    marks = distinct(rng, 1, 25, 5)
    A, B = np.sort(marks[:2]), np.sort(marks[2:])
    between = np.abs(A[:, np.newaxis] - B).ravel()
    if not multiples(between.mean(), 0.5):
        return None
    least, most, mean = (ahc.cluster_distance(A[:, np.newaxis], B, linkage) for linkage in LINKAGES)
    return Drawn(
        f"One cluster holds the marks {each(A)}. Another holds {each(B)}. How far apart are the two clusters under "
        "single, complete and average linkage?",
        [least, most, mean],
        form="Give three numbers, in the form `[single, complete, average]`.",
        working=[
            f"The distances from each mark of one cluster to each of the other are {each(between)}.",
            f"Single linkage takes the least, {num(least)}, and complete linkage the greatest, {num(most)}.",
            f"Average linkage takes their mean: $({added(between)}) / 6 = {num(mean)}$.",
        ],
        mistakes=[
            Mistake(
                "swapped", [most, least, mean], "Single linkage comes first, and it takes the closest pair."
            ),
            usual("wrong_count", [least, most, mean * 6 / 5]),
            usual("halfway", [least, most, (least + most) / 2]),
            Mistake(
                "between_means",
                [least, most, abs(A.mean() - B.mean())],
                "The last is the distance between the means. Take the mean of the distances instead.",
            ),
        ],
    )


@kind("Updating the distance table", minutes=3, beyond=True)
def table_update(rng: Generator) -> Drawn | None:
    X, linkage = whole(rng, 0, 16, 5, 2), pick(rng, *LINKAGES)
    D = np.abs(X[:, np.newaxis] - X).sum(axis=2)
    above = D[np.triu_indices(5, 1)]
    if tied(above) or not above.all():
        return None
    i, j = ahc.closest_pair(D)
    others = [k for k in range(5) if k not in (i, j)]
    both = D[np.ix_([i, j], others)]
    rows = {"single": both.min(axis=0), "complete": both.max(axis=0), "average": both.mean(axis=0)}
    pair, rest = _names(((i,), (j,))), [LETTERS[k] for k in others]
    return Drawn(
        f"This table gives the distances between five points. Merge the closest pair. Under **{linkage}** linkage, "
        "how far is the new cluster from each of the other three points, in alphabetical order?"
        + _table(D, [*"ABCDE"]),
        rows[linkage],
        working=[
            f"The least distance off the diagonal is {D[i, j]}, so {listed(pair)} merge.",
            _meaning(linkage)
            + table(["To", *rest], [[f"From {pair[0]}", *both[0]], [f"From {pair[1]}", *both[1]]]),
            f"Taking the {LINKAGES[linkage]} of each column gives {each(rows[linkage])}.",
        ],
        mistakes=[
            *(_other_linkage(other, row) for other, row in rows.items() if other != linkage),
            Mistake("summed", both.sum(axis=0), f"You add the two distances. Take the {LINKAGES[linkage]}."),
            Mistake(
                "first_row_kept", both[0], "You keep one point's row. The new cluster holds both points."
            ),
        ],
    )


@kind("A tree by single linkage", minutes=3)
def single_tree(rng: Generator) -> Drawn | None:
    return _tree_by_hand(rng, "single", "complete")


@kind("A tree by complete linkage", marks=3, minutes=5, beyond=True)
def complete_tree(rng: Generator) -> Drawn | None:
    return _tree_by_hand(rng, "complete", "single")


def _tree_by_hand(rng: Generator, linkage: str, other: str) -> Drawn | None:
    marks = rng.permutation(np.cumsum(distinct(rng, 1, 13, 5)))
    if (steps := _clear_steps(marks, linkage)) is None:
        return None
    heights = steps[-1].merges[:, 2]
    return Drawn(
        f"Five students, A to E, have the marks {each(marks)}. Cluster them with **{linkage}** linkage, merging "
        "until one cluster is left. At what distance does each of the four merges happen, in order?",
        heights,
        working=[
            f"{_meaning(linkage)} Start with the table of distances:{_table(steps[0].table, [*'ABCDE'])}",
            *map(_merge, steps[1:]),
            f"So the heights are {each(heights)}.",
        ],
        mistakes=[
            _other_linkage(other, ahc.fit(marks, other).heights),
            Mistake(
                "table_not_updated",
                sorted(abs(a - b) for a, b in combinations(marks, 2))[:4],
                "Those are the four least entries of the first table. Update the table after each merge.",
            ),
            Mistake(
                "running_total",
                heights.cumsum(),
                "Each height is just that merge's distance. Do not add them up.",
            ),
        ],
    )


def _tree(rng: Generator) -> ahc.Hierarchy:
    """Eight points along a line, so that the leaves are in order, with whole heights that all differ."""
    return ahc.fit(np.append(0, distinct(rng, 1, 14, 7).cumsum()), "single")


@kind("Cutting a dendrogram", minutes=2, credit={"counts_from_one": 0.8})
def cut_dendrogram(rng: Generator) -> Drawn | None:
    tree, k = _tree(rng), whole(rng, 3, 5)
    low, high = map(int, tree.heights[7 - k : 9 - k])
    if high - low < 2:
        return None
    threshold = whole(rng, low + 1, high - 1)
    labels = tree.cut(threshold=threshold)
    clusters = _names(tuple(tuple(np.flatnonzero(labels == j)) for j in range(k)))
    return Drawn(
        f"Cut this dendrogram at a height of {threshold}. Number the clusters 0, 1, 2 and so on, from left to right. "
        "Which cluster is each of the points A to H in?",
        labels,
        picture=pictures.dendrogram(tree.merges, LETTERS[:8]),
        working=[
            f"The merges below {threshold} happen: those at {each(tree.heights[: 8 - k])}. The rest do not.",
            f"A line across at {threshold} meets {k} branches. Hanging from them are {listed(clusters)}.",
            f"So the clusters of A to H are {labels.tolist()}.",
        ],
        mistakes=[
            Mistake("merge_too_many", tree.cut(k=k - 1), "You include a merge that lies above the cut."),
            Mistake("merge_too_few", tree.cut(k=k + 1), "You leave out a merge that lies below the cut."),
            Mistake("counts_from_one", labels + 1, "Those are the right clusters, but number them from 0."),
        ],
    )


@kind("How many clusters a dendrogram suggests", minutes=2)
def dendrogram_gap(rng: Generator) -> Drawn | None:
    tree = _tree(rng)
    gaps = np.diff(tree.heights)
    if tied(-gaps) or gaps.max() <= tree.heights[0]:
        return None
    k, at = tree.suggest_k(), gaps.argmax()
    low, high = tree.heights[at : at + 2]
    return Drawn(
        "In this dendrogram, find the largest gap between the height of one merge and that of the next. "
        "Between which two heights is it, and how many clusters does a cut in that gap leave?",
        [low, high, k],
        picture=pictures.dendrogram(tree.merges, LETTERS[:8]),
        form="Give three numbers, in the form `[lower, upper, clusters]`.",
        working=[
            f"The merges are at {each(tree.heights)}.",
            f"The gaps between them are {each(gaps)}. The largest is from {num(low)} to {num(high)}.",
            f"Each merge takes away one cluster, so a cut there leaves $8 - {at + 1} = {k}$.",
        ],
        mistakes=[
            Mistake(
                "merges_above",
                [low, high, k - 1],
                "You count the merges above the cut. Count the branches it meets.",
            ),
            Mistake(
                "merges_below",
                [low, high, 8 - k],
                "You count the merges below the cut. Count the branches it meets.",
            ),
            Mistake("upside_down", [high, low, k], "That is the gap, but give its lower end first."),
        ],
    )


@kind("What each method costs", marks=1, minutes=2)
def distances_needed(rng: Generator) -> Drawn:
    n, k, rounds = 10 * whole(rng, 3, 20), whole(rng, 2, 6), whole(rng, 3, 10)
    for_kmeans, pairs = n * k * rounds, n * (n - 1) // 2
    return Drawn(
        f"There are {n} points. How many distances does k-means work out in {rounds} rounds with $k = {k}$? And "
        "how many does hierarchical clustering need before its first merge, if it measures each pair of different "
        "points just once?",
        [for_kmeans, pairs],
        form="Give two numbers, in the form `[kmeans, hierarchical]`.",
        working=[
            rf"Each round measures every point to every centroid: ${n} \times {k} \times {rounds} = {for_kmeans}$.",
            rf"Each point has {n - 1} others, which counts every pair twice: ${n} \times {n - 1} / 2 = {pairs}$.",
        ],
        mistakes=[
            Mistake(
                "one_round", [n * k, pairs], "That is one round of k-means. Every round measures afresh."
            ),
            Mistake(
                "own_centroid_only",
                [n * rounds, pairs],
                "To find the nearest centroid, measure to all of them.",
            ),
            Mistake("pairs_twice", [for_kmeans, 2 * pairs], "You count each pair twice, once from each end."),
            Mistake(
                "whole_table",
                [for_kmeans, n * n],
                "That is the whole table. Leave out its diagonal and one half.",
            ),
        ],
    )


@twist("cluster_distance", "Linkage by another distance")
def weighted_linkage(rng: Generator) -> Variation:
    distance = measure(rng)
    shared = np.array([[0, 1, 4], [2, 2, 1], [5, 0, 3]])  # Both clusters hold its middle row.

    def case(rng: Generator, size: int) -> tuple:
        A, B = (numbers(rng, size, 2 if size == 2 else count(rng, size), 3) for _ in "AB")
        return A, B, pick(rng, *LINKAGES)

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


@twist("closest_pair", "Pairs that may not merge")
def allowed_pair(rng: Generator) -> Variation:
    floor, apart = whole(rng, 3, 30), whole(rng, 2, 4)

    def symmetric(rng: Generator, n: int) -> np.ndarray:
        D = np.zeros((n, n), dtype=int)
        pairs = np.triu_indices(n, 1)
        D[pairs] = distinct(rng, 1, max(floor + 10, len(pairs[0])), len(pairs[0]))
        return D + D.T

    def case(rng: Generator, size: int) -> tuple | None:
        D = symmetric(rng, apart + (2 if size <= 2 else min(size, 10)))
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


@twist("cluster_distance", "A blend of linkages")
def blended_linkage(rng: Generator) -> Variation:
    share, few = whole(rng, 1, 19) / 20, whole(rng, 2, 5)
    name, code = pick(rng, *PLAIN_DISTANCES)

    def case(rng: Generator, size: int) -> tuple:
        d = 1 if size <= 2 else whole(rng, 1, 3)
        A, B = (numbers(rng, size, count(rng, size, 3), d) for _ in "AB")
        return A, B, pick(rng, *LINKAGES)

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
