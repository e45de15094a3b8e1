"""Inputs for lab 05. Where two merges tie, the order in which they are made must not matter."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from mlcourse.content.inputs import Draw, floats, ints, magnitude, squared_table

LINKAGES: dict[str, Callable] = {"single": min, "complete": max, "average": lambda ds: sum(ds) / len(ds)}

TABLES = [
    (floats([0, 5, 4], [5, 0, 2], [4, 2, 0]),),
    (floats([0, 3, 0], [3, 0, 3], [0, 3, 0]),),  # two points coincide
    (ints([0, 7], [7, 0]),),
    (floats([0, 2, 1], [2, 0, 1], [1, 1, 0]),),  # a tie
    (floats([0, 0], [0, 0]),),
    (floats([0, 2.0001, 2], [2.0001, 0, 3], [2, 3, 0]),),
]
CLUSTER_PAIRS = [
    (A, B, linkage)
    for A, B in [
        (floats([0], [4]), floats([3], [9])),
        (floats([0, 0], [6, 0]), floats([3, 4])),
        (ints([0], [1], [5]), ints([1], [2])),  # they share a point
    ]
    for linkage in LINKAGES
]
_POINTS = [
    floats([0], [2], [7]),
    floats([0], [1], [4], [11]),
    floats([2], [2], [5]),
    floats([0, 0], [3, 4], [12, 4]),
    ints([0], [1], [9], [10]),  # two merges at one height
    floats([3]),
    floats([0], [1], [4], [6], [16], [50]),  # two pairs unite, and then their size matters
]
TREES = [(X, linkage) for X in _POINTS for linkage in LINKAGES] + [(floats([0], [1], [2], [3]), "single")]
CUTS = [
    *((_POINTS[0], threshold, linkage) for threshold in (1.0, 2, 5.5) for linkage in LINKAGES),
    (_POINTS[0], 5.0, "single"),
    (_POINTS[0], 6.0, "average"),
    (_POINTS[0], 6.5, "average"),
    (_POINTS[0], 6.5, "complete"),
    (_POINTS[0], 7.0, "complete"),
    (_POINTS[0], 2.00001, "complete"),
    (_POINTS[1], 9.0, "average"),  # averaging two old distances would merge here
    *((_POINTS[6], threshold, "average") for threshold in (44.5, 44.7)),
    (_POINTS[2], 0.0, "single"),
    (_POINTS[2], 1.0, "complete"),
    (floats([0, 0], [6, 0], [3, 6]), 6.5, "average"),  # the centroids are nearer than the points
    (_POINTS[4], 2.0, "average"),
    (_POINTS[5], 1.0, "single"),
    (floats([0], [3], [5], [9]), 4.5, "complete"),  # the first close pair is not the closest
]


def table(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    X = draw.array(draw.count(least=2, most=8 if size <= 30 else 34), draw.features())
    D = np.sqrt(squared_table(X, X))
    return (np.ceil(D).astype(draw.choice(float, np.int64)) if size <= 4 else D,)


def cluster_pair(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    d = draw.features()
    return draw.array(draw.count(most=34), d), draw.array(draw.count(most=5), d), draw.choice(*LINKAGES)


def tree(rng: np.random.Generator, size: int) -> tuple | None:
    X, linkage = _points(Draw(rng, size))
    return (X, linkage) if _fair_heights(X, linkage) is not None else None


def cut(rng: np.random.Generator, size: int) -> tuple | None:
    X, linkage = _points(Draw(rng, size))
    if not (heights := _fair_heights(X, linkage)):
        return None
    edges = [0, *heights, 2 * heights[-1]]
    gap = rng.integers(len(heights) + 1)
    low, high = edges[gap : gap + 2]
    threshold = low + (high - low) * rng.choice([0.05, 0.5, 0.95])
    threshold = float(np.round(threshold * 2) / 2 if size <= 3 else threshold)
    return (X, threshold, linkage) if min(threshold - low, high - threshold) > 1e-5 * magnitude(X) else None


def _points(draw: Draw) -> tuple[np.ndarray, str]:
    n = draw.count(least=2, most=6 if draw.size <= 30 else 12)
    return draw.array(n, draw.features()), draw.choice(*LINKAGES)


def _fair_heights(X: np.ndarray, linkage: str) -> list[float] | None:
    D, near = np.sqrt(squared_table(X, X)).tolist(), 1e-5 * magnitude(X)
    groups: list[tuple[int, ...]] = [(i,) for i in range(len(X))]
    heights = []
    while len(groups) > 1:
        pairs = [
            (LINKAGES[linkage]([D[i][j] for i in A for j in B]), A, B) for A, B in combinations(groups, 2)
        ]
        (height, A, B), *others = sorted(pairs)
        rivals = [
            pair for distance, *pair in others if distance - height <= near and (A in pair or B in pair)
        ]
        if rivals and linkage != "single" and height > 0:
            return None
        groups = [group for group in groups if group not in (A, B)] + [A + B]
        heights.append(height)
    return heights
