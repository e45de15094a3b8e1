"""Flooding a map, to find the groups of any shape that have a clear dip between them.

Think of the units as a landscape that lies low where the points are dense, and flood it. Each dense place
starts a pool, and as the water rises the pools meet at passes. Two pools that meet become one, unless the
points really do thin out between them.

To tell that from chance, take a patch of each pool, cast their points on to the line between the patches' means, and
look along it for a dip. Small patches find a narrow gap between curves, and large ones a shallow valley.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

Stretch = tuple[np.ndarray, np.ndarray]  # how many points it holds, and its length
DEPTH = 0.8  # A dip is at most this dense, as a share of the banks on each side of it.
FEWEST = 3  # Fewer points than this have no density to speak of.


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
        before = len(passes)
        for a, b in list(passes):
            if not are_apart(a, b):
                pools[pools == pools[b]] = pools[a]
                passes.remove((a, b))
        if len(passes) == before:
            return pools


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


def evidence_of_dip(A: np.ndarray, a: np.ndarray, B: np.ndarray, b: np.ndarray) -> float:
    """The log likelihood ratio for a dip between the groups A and B, which meet at the places a and b."""
    if min(len(A), len(B)) < FEWEST:
        return 0.0
    sizes = 2 ** np.arange(3, max(len(A), len(B), 8).bit_length() + 1)
    pairs = zip(_patches(A, a, sizes), _patches(B, b, sizes), strict=True)
    return max(_clearest_dip(_along_line(left, right), len(left)) for left, right in pairs)


def distances_to(X: np.ndarray, place: np.ndarray) -> np.ndarray:
    gaps = X - place
    return np.sqrt(np.einsum("ij,ij->i", gaps, gaps))


def radius(X: np.ndarray, place: np.ndarray, k: int) -> float:
    """How far from the place one must go to take in k rows of X: small where they are dense."""
    return float(np.partition(distances_to(X, place), k - 1)[k - 1])


def _patches(group: np.ndarray, place: np.ndarray, sizes: np.ndarray) -> Iterator[np.ndarray]:
    """For each size, that many points nearest to the place if they are solid, or else the patch before."""
    group = group[np.argsort(distances_to(group, place), kind="stable")]
    patch = group[: sizes[0]]
    for size in sizes:
        if len(group[:size]) > len(patch) and _is_solid(group[:size]):
            patch = group[:size]
        yield patch


def _is_solid(patch: np.ndarray) -> bool:
    """Whether the mean is about as well surrounded as the points. An arc's hollow would pass for a dip."""
    k = max(3, len(patch) // 16)
    radii = [radius(patch, point, k + 1) for point in patch[:: max(1, len(patch) // 16)]]
    return bool(radius(patch, patch.mean(axis=0), k) <= np.quantile(radii, 0.75, method="lower"))


def _along_line(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Where the points lie along the line from A's mean to B's, in order.

    Each is left out of its own group's mean. Otherwise, with many columns, it would pull the line towards
    itself, and any two halves of one cloud would seem to lie apart.
    """
    mean_a, mean_b = A.mean(axis=0), B.mean(axis=0)
    pulls = np.vstack([(A - mean_a) / (len(A) - 1), (mean_b - B) / (len(B) - 1)])
    lines = mean_b - mean_a + pulls
    lengths = np.maximum(np.linalg.norm(lines, axis=1), np.finfo(float).tiny)
    return np.sort(np.einsum("ij,ij->i", np.vstack([A, B]) - (mean_a + mean_b) / 2, lines) / lengths)


def _clearest_dip(places: np.ndarray, border: int) -> float:
    """The log likelihood ratio of the clearest dip at the border, against the weaker of its two banks."""
    blur = 1e-9 * np.ptp(places) + np.finfo(float).tiny  # so that no stretch has a length of 0

    def stretch(start: np.ndarray, end: np.ndarray) -> Stretch:
        return end - start, places[end] - places[start] + blur

    # Three axes: where the dip starts, where it ends, and how many points make the bank beside it.
    starts = border - _ladder(border)[:, np.newaxis, np.newaxis]
    ends = border - 1 + _ladder(len(places) - border)[:, np.newaxis]
    banks = _ladder(len(places))[1:]
    dip = stretch(starts, ends)
    left = _contrast(dip, stretch(np.maximum(starts - banks, 0), starts))
    right = _contrast(dip, stretch(ends, np.minimum(ends + banks, len(places) - 1)))
    return float(np.minimum(left.max(axis=2), right.max(axis=2)).max())


@cache
def _ladder(n: int) -> np.ndarray:
    """1, 2, 3, 4, 6, 8, 11, ... below n: every size, near enough, in few steps."""
    return np.unique(np.round(2 ** np.arange(0, np.log2(n - 1), 0.5))).astype(int)


def _contrast(dip_stretch: Stretch, bank_stretch: Stretch) -> np.ndarray:
    """The binomial log likelihood ratio against the dip being even DEPTH times as dense as the bank."""
    (dip, dip_length), (bank, bank_length) = dip_stretch, bank_stretch
    chance = DEPTH * dip_length / (DEPTH * dip_length + bank_length)
    share = dip / (dip + bank)
    with np.errstate(divide="ignore", invalid="ignore"):  # A bank may be empty.
        ratio = dip * np.log(share / chance) + bank * np.log((1 - share) / (1 - chance))
    return np.where((share < chance) & (bank >= 2), ratio, 0)
