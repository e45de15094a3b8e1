"""Reading the clusters off a trained map, with no k given.

Think of the units as a landscape that lies low where the points are dense, and flood it. Each dense place
starts a pool, and as the water rises the pools meet at passes. Two pools that meet become one, unless the
points really do thin out between them. The pools that are left at the end are the clusters.
"""

import numpy as np

from ..fast.nearest import nearest
from .dips import distances_to, evidence_of_dip, radius

MOST_ROWS = 10_000  # A larger table is judged by a sample.


def cluster_units(X: np.ndarray, units: np.ndarray, won: np.ndarray) -> np.ndarray:
    """The cluster of each unit, given the unit that won each row. Cluster 0 has the most rows."""
    sample, winners = _fair_sample(X, won)
    occupied, home = np.unique(winners, return_inverse=True)
    # Its neighbours can drag a unit out into empty space, so stand it at the mean of its own rows.
    places = np.column_stack([np.bincount(home, column) / np.bincount(home) for column in sample.T])
    pools = _flood(sample, home, places)
    clusters = pools[nearest(units, places)]
    clusters[occupied] = pools
    largest_first = np.argsort(-np.bincount(clusters[won]), kind="stable")
    return np.argsort(largest_first)[clusters]


def _flood(X: np.ndarray, home: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The pool of each place once all is under water. Row i of X belongs to places[home[i]]."""
    k = min(len(X), max(4, round(np.sqrt(len(X)) / 2)))
    heights = np.array([radius(X, place, k) for place in places])
    pools = np.arange(len(places))

    def higher_floor(a: int, b: int) -> float:
        return max(heights[pools == pools[a]].min(), heights[pools == pools[b]].min())

    def are_apart(a: int, b: int) -> bool:
        # A ball that holds k rows on the floor must hold fewer at the pass, by more than the √k of chance.
        at_pass = np.sum(distances_to(X, (places[a] + places[b]) / 2) < higher_floor(a, b))
        if at_pass > k - np.sqrt(k):
            return False
        # There are n places to find a dip by luck, so ask for odds of n to 1, and never under 100 to 1.
        A, B = X[pools[home] == pools[a]], X[pools[home] == pools[b]]
        return evidence_of_dip(A, places[a], B, places[b]) > np.log(max(len(X), 100))

    passes = []
    for level, a, b in sorted(_lowest_paths(places, heights)):
        if level > higher_floor(a, b):
            passes.append((a, b))
        else:  # One side was dry until now, so the other's water simply runs in.
            pools[pools == pools[b]] = pools[a]
    # A pass can look different once the pools beside it have grown, so go round until none gives way.
    while True:
        held = []
        for a, b in passes:
            if are_apart(a, b):
                held.append((a, b))
            else:
                pools[pools == pools[b]] = pools[a]
        if held == passes:
            return pools
        passes = held


def _lowest_paths(places: np.ndarray, heights: np.ndarray) -> list[tuple[float, int, int]]:
    """(level, a, b) for the lowest paths that join all the places: Prim's spanning tree.

    A path is as high as its higher end, or as its length if that is more: a long path crosses empty ground.
    """
    levels, lengths = np.full((2, len(places)), np.inf)
    sources, outside = np.zeros(len(places), dtype=int), np.ones(len(places), dtype=bool)
    paths, newest = [], int(heights.argmin())
    for _ in range(len(places) - 1):
        outside[newest] = False
        length = distances_to(places, places[newest])
        level = np.maximum(np.maximum(heights, heights[newest]), length)
        better = outside & ((level < levels) | ((level == levels) & (length < lengths)))
        levels[better], lengths[better], sources[better] = level[better], length[better], newest
        newest = int(np.where(outside, levels, np.inf).argmin())
        paths.append((levels[newest], sources[newest], newest))
    return paths


def _fair_sample(X: np.ndarray, won: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows and their winners, without the false peaks that repeated rows would make."""
    rng = np.random.default_rng(0)
    if len(X) > MOST_ROWS:
        rows = rng.choice(len(X), MOST_ROWS, replace=False)
        X, won = X[rows], won[rows]
    distinct = np.unique(X, axis=0, return_index=True)[1]
    steps = np.array([min(np.diff(np.unique(column)), default=0.0) for column in X.T])
    varied = steps > 0
    log_cells = np.log1p(np.ptp(X, axis=0)[varied] / steps[varied]).sum()
    # n rows on a grid of under n² cells repeat by chance, as birthdays do. Undo the rounding.
    if len(distinct) < len(X) and (log_cells < 2 * np.log(len(X)) or len(distinct) ** 2 <= len(X)):
        return X + steps * rng.uniform(-0.5, 0.5, X.shape), won
    return X[distinct], won[distinct]  # Any other repeat is a copy, and is no new evidence.
