"""Do the points really thin out between two groups, or is that only the unevenness of chance?

Take a patch of each group, cast their points on to the line between the patches' means, and look along it
for a stretch with too few. Small patches find a narrow gap between curves, and large ones a shallow valley.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

DEPTH = 0.8  # A dip is at most this dense, as a share of the banks on each side of it.
FEWEST = 3  # Fewer points than this have no density to speak of.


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

    def stretch(start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return end - start, places[end] - places[start] + blur

    # Three axes: where the dip starts, where it ends, and how many points make the bank beside it.
    starts = border - _ladder(border)[:, np.newaxis, np.newaxis]
    ends = border - 1 + _ladder(len(places) - border)[:, np.newaxis]
    banks = _ladder(len(places))[1:]
    dip = stretch(starts, ends)
    left = _contrast(*dip, *stretch(np.maximum(starts - banks, 0), starts))
    right = _contrast(*dip, *stretch(ends, np.minimum(ends + banks, len(places) - 1)))
    return float(np.minimum(left.max(axis=2), right.max(axis=2)).max())


@cache
def _ladder(n: int) -> np.ndarray:
    """1, 2, 3, 4, 6, 8, 11, ... below n: every size, near enough, in few steps."""
    return np.unique(np.round(2 ** np.arange(0, np.log2(n - 1), 0.5))).astype(int)


def _contrast(
    dip: np.ndarray, dip_length: np.ndarray, bank: np.ndarray, bank_length: np.ndarray
) -> np.ndarray:
    """The binomial log likelihood ratio against the dip being even DEPTH times as dense as the bank."""
    chance = DEPTH * dip_length / (DEPTH * dip_length + bank_length)
    share = dip / (dip + bank)
    with np.errstate(divide="ignore", invalid="ignore"):  # A bank may be empty.
        ratio = dip * np.log(share / chance) + bank * np.log((1 - share) / (1 - chance))
    return np.where((share < chance) & (bank >= 2), ratio, 0)
