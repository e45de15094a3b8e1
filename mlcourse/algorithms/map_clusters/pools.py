"""Flooding a map, to find the groups of any shape that have a clear dip between them.

Think of the units as a landscape that lies low where the points are dense, and flood it. Each dense place
starts a pool, and as the water rises the pools meet at passes. Two pools that meet become one, unless the
points really do thin out between them.
"""

import numpy as np

from .dips import distances_to, evidence_of_dip, radius


def flood(X: np.ndarray, home: np.ndarray, places: np.ndarray) -> np.ndarray:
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
