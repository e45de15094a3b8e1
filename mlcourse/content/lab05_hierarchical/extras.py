"""Lab 05: the bookkeeping of a merge, where to cut, and updating the table without the points."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mlcourse.algorithms import ahc
from mlcourse.checking import Exercise, Mistake
from mlcourse.content.inputs import floats, ints, root_slack, squared_table
from mlcourse.content.lab05_hierarchical import LINKAGES

Clusters = list[list[int]]


def cluster_table(X: np.ndarray, clusters: Clusters, linkage: str) -> np.ndarray:
    between = [[ahc.cluster_distance(X[A], X[B], linkage) for B in clusters] for A in clusters]
    return np.array(between) * (1 - np.eye(len(clusters)))


def merge_two(clusters: Clusters, i: int, j: int) -> Clusters:
    return [rows for place, rows in enumerate(clusters) if place not in (i, j)] + [clusters[i] + clusters[j]]


def labels_from(clusters: Clusters) -> np.ndarray:
    as_listed = np.repeat(np.arange(len(clusters)), [len(rows) for rows in clusters])
    return as_listed[np.argsort(np.concatenate(clusters))]


def widest_gap_cut(heights: np.ndarray) -> float:
    below = np.argmax(np.diff(heights))
    return float(heights[below : below + 2].mean())


def merged_row(D: np.ndarray, sizes: np.ndarray, i: int, j: int, linkage: str) -> np.ndarray:
    rules: dict[str, Callable] = {"single": np.min, "complete": np.max}
    summary = rules.get(linkage, partial(np.average, weights=sizes[[i, j]]))
    return np.delete(summary(D[[i, j]], axis=0), [i, j])


def _without(clusters: Clusters, i: int, j: int) -> Clusters:
    """Remove place i, and then whatever has come to be at place j."""
    rest = list(clusters)
    del rest[i], rest[j]
    return rest


def _clusters(rng: np.random.Generator, size: int) -> Clusters:
    k = 2 + min(size // 2, 3)
    n = k + min(size, 5)
    cuts = np.sort(rng.permutation(n - 1)[: k - 1] + 1)
    return [rows.tolist() for rows in np.split(rng.permutation(n), cuts)]


def _clustered_points(rng: np.random.Generator, size: int) -> tuple:
    clusters = _clusters(rng, min(size, 5))
    X = rng.integers(0, 20, (sum(map(len, clusters)), 1 + size // 3 % 2))
    return X, clusters, str(rng.choice(list(LINKAGES)))


def _merge(rng: np.random.Generator, size: int) -> tuple:
    clusters = _clusters(rng, size)
    return clusters, *rng.permutation(len(clusters))[:2].tolist()


def _heights(rng: np.random.Generator, size: int) -> tuple:
    return (np.cumsum(rng.permutation(30)[: min(size, 12) + 1]) / 2,)


def _table(rng: np.random.Generator, size: int) -> tuple:
    X = rng.integers(0, 30, (min(size, 6) + 2, 1))
    pair = rng.permutation(len(X))[:2].tolist()
    return np.sqrt(squared_table(X, X)), rng.integers(1, 5, len(X)), *pair, str(rng.choice(list(LINKAGES)))


_SHIFTS = "Removing one cluster moves the later ones up a place, so your second removal takes the wrong one."
_MARKS = ints([10], [7], [28], [20], [35])
_TABLE = floats([0, 2, 6], [2, 0, 10], [6, 10, 0])

EXTRAS = (
    Exercise(
        "cluster_table",
        cluster_table,
        examples=[
            (X, [[0, 1], [2, 4], [3]], linkage) for X in (_MARKS, _MARKS % 2 * 1e6) for linkage in LINKAGES
        ],
        random_case=_clustered_points,
        slack=root_slack,
        # No merge looks at the diagonal, so a cluster may be any distance from itself.
        canonical=lambda D, *_: np.where(np.eye(len(D)), 0.0, D),
        hints=[
            "What are the points of `clusters[i]`? Which of your functions compares two sets of points?",
            "Start from `np.zeros((m, m))`, and fill in entry `[i, j]` inside two loops.",
        ],
    ),
    Exercise(
        "merge_two",
        merge_two,
        examples=[([[0, 1], [2], [3], [4]], 1, 3), ([[0], [1], [2]], 0, 1), ([[0], [1], [2]], 2, 0)],
        random_case=_merge,
        canonical=lambda clusters, *_: tuple(sorted(tuple(sorted(rows)) for rows in clusters)),
        mistakes=[
            Mistake("places_shift", lambda old, i, j: [*_without(old, i, j), old[i] + old[j]], _SHIFTS),
            Mistake("places_shift", lambda old, i, j: _without([*old, old[i] + old[j]], i, j), _SHIFTS),
        ],
        hints=[
            "What does `[0, 1] + [4]` give in Python?",
            "Build a new list: every cluster whose place is neither `i` nor `j`, and then the joined one.",
        ],
    ),
    Exercise(
        "labels_from",
        labels_from,
        examples=[([[0, 1], [2, 4], [3]],)],
        random_case=lambda rng, size: (_clusters(rng, size),),
        hints=[
            "How many rows are there in all? Start with an array of that many zeros, with `dtype=int`.",
            "`enumerate(clusters)` gives each place with its rows, and `labels[rows] = place` sets them all.",
        ],
    ),
    Exercise(
        "widest_gap_cut",
        widest_gap_cut,
        examples=[(floats(1, 2, 8, 9),), (floats(3, 7, 8, 10),)],
        random_case=_heights,
        hints=[
            "`np.diff(heights)` lists the gaps. Gap number g lies between which two heights?",
            "Find g with `np.argmax`, and take the mean of the heights on either side of it.",
        ],
    ),
    Exercise(
        "merged_row",
        merged_row,
        examples=[(_TABLE, ints(3, 1, 2), 0, 1, linkage) for linkage in LINKAGES],
        random_case=_table,
        mistakes=[
            Mistake(
                "ignores_sizes",
                lambda D, sizes, *rest: merged_row(D, np.ones(len(D)), *rest),
                "Your average treats both old clusters alike. The larger one is in more of the pairs.",
            ),
        ],
        hints=[
            "The closest pair between A ∪ B and C starts in A or in B. Which two entries of `D` already know?",
            "A mean over pairs is a total divided by a count. How many pairs lie behind each old entry?",
        ],
    ),
)
