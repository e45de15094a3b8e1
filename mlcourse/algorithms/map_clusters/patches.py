"""Covering a pool's rows with a few oval patches, each a Gaussian.

A unit wins too few rows to say whether they are thinning out. So neighbouring units club together into
patches, and patches keep merging for as long as fewer of them describe the rows about as well. A round group
ends as one patch, and a curved or flat one as several that overlap.

X        (n, d) the rows
shares   (k, n) how much of each row belongs to each patch. Each column adds up to 1
scatter  (d, d) the sum of (x − mean)(x − mean)ᵀ over some rows
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

ROWS_AT_FIRST = 10  # to a patch, before any merge
MAX_AT_FIRST = 64  # patches
PRICE = 1.5  # the log likelihood that each fitted number must earn
PATIENCE = 5  # merges to try beyond the best so far


@dataclass(frozen=True, eq=False)
class Patches:
    sizes: np.ndarray  # (k,) in rows
    means: np.ndarray  # (k, d)
    covariances: np.ndarray  # (k, d, d)
    log_densities: np.ndarray  # (k, n) of each row, in each patch
    shares: np.ndarray
    price: float  # of all the numbers that were fitted
    score: float  # the log likelihood of the rows, less the price


def cover(X: np.ndarray, home: np.ndarray) -> Patches:
    """The patches with the best score. Row i of X was won by unit home[i], and every unit won some."""
    count = int(min(len(X) / ROWS_AT_FIRST, 2 * np.sqrt(len(X)), MAX_AT_FIRST))
    clubs = _club_units(X, home, count)[home]
    best = patches = _settle(X, np.equal.outer(np.unique(clubs), clubs).astype(float))
    while len(patches.sizes) > max(1, len(best.sizes) - PATIENCE):
        patches = _settle(X, _merge_cheapest(patches))
        best = max(best, patches, key=lambda candidate: candidate.score)
    return _settle(X, best.shares, rounds=10)


def _club_units(X: np.ndarray, home: np.ndarray, count: int) -> np.ndarray:
    """Each unit's club. This is AHC on the units, merging the neighbours whose oval would swell least."""
    sizes = np.bincount(home).astype(float)
    m, d = len(sizes), X.shape[1]
    clubs = np.arange(m)
    if m <= count:
        return clubs
    means = np.column_stack([np.bincount(home, column) for column in X.T]) / sizes[:, None]
    scatters = np.zeros((m, d, d))
    np.add.at(scatters, home, _outer(X - means[home]))
    squared = np.array([np.sum((means - mean) ** 2, axis=1) for mean in means])
    neighbours = np.argsort(squared, axis=1, kind="stable")[:, 1:9]
    blur = np.median(squared[clubs, neighbours[:, 0]]) * np.eye(d)  # One row alone would have no volume.
    costs = np.full((m, m), np.inf)

    def measure(a: np.ndarray, b: np.ndarray) -> None:
        costs[a, b] = costs[b, a] = _swelling(sizes, means, scatters, a, b, blur)

    measure(np.repeat(clubs, neighbours.shape[1]), neighbours.ravel())
    np.fill_diagonal(costs, np.inf)
    for _ in range(m - count):
        a, b = divmod(int(costs.argmin()), m)
        if costs[a, b] == np.inf:
            break
        scatters[a] = _joint_scatter(sizes, means, scatters, a, b)
        means[a] = (sizes[a] * means[a] + sizes[b] * means[b]) / (sizes[a] + sizes[b])
        sizes[a] += sizes[b]
        clubs[clubs == b] = a
        costs[a, b] = costs[b, a] = np.inf
        beside = np.flatnonzero(np.minimum(costs[a], costs[b]) < np.inf)
        costs[b] = costs[:, b] = np.inf
        measure(np.full(len(beside), a), beside)
    return clubs


def _settle(X: np.ndarray, shares: np.ndarray, rounds: int = 3) -> Patches:
    """Soft k-means with ovals (the EM algorithm): fit each patch to its rows, then share the rows out again."""
    n, d = X.shape
    borrowed = d * d / 2  # A patch with fewer rows than this takes its shape mostly from the others.
    for _ in range(rounds):
        shares = shares[shares.sum(axis=1) > 0.5]
        sizes = shares.sum(axis=1)
        means = shares @ X / sizes[:, None]
        gaps = X.T - means[:, :, None]
        scatters = (gaps * shares[:, None]) @ gaps.transpose(0, 2, 1)
        # Few rows give a poor shape, so lean towards the usual one, which leans a little towards round.
        usual = scatters.sum(axis=0) / n
        usual += (np.trace(usual) / n + 1e-200) * np.eye(d)
        scales = (np.einsum("kij,ji->k", scatters, np.linalg.inv(usual)) / d + 1) / (sizes + 1)
        covariances = (scatters + borrowed * scales[:, None, None] * usual) / (sizes + borrowed)[
            :, None, None
        ]

        offsets = np.linalg.inv(np.linalg.cholesky(covariances)) @ gaps  # in standard deviations
        peaks = np.log(sizes / n) - np.linalg.slogdet(2 * np.pi * covariances)[1] / 2
        log_densities = peaks[:, None] - np.einsum("kdn,kdn->kn", offsets, offsets) / 2
        highest = log_densities.max(axis=0)
        shares = np.exp(np.maximum(log_densities - highest, -50))
        totals = shares.sum(axis=0)
        shares /= totals
    # A patch has a mean, a size and a scale, and pays for its shape as far as that is its own.
    price = PRICE * np.sum(d + 2 + (d * (d + 1) / 2 - 1) * sizes / (sizes + borrowed))
    score = np.sum(highest + np.log(totals)) - price
    return Patches(sizes, means, covariances, log_densities, shares, price, score)


def _merge_cheapest(patches: Patches) -> np.ndarray:
    """The shares after merging the pair that loses least likelihood, and any others that lose next to none."""
    sizes, shares = patches.sizes, patches.shares.copy()
    overlaps = shares @ shares.T / np.sqrt(sizes)
    np.fill_diagonal(overlaps, -1)
    a, b = np.arange(len(sizes)), overlaps.argmax(axis=1)
    # The oval swells, but there is no more need to say which of the two a row is in, where that was clear.
    swelling = _swelling(sizes, patches.means, sizes[:, None, None] * patches.covariances, a, b, 0)
    choosing = _x_log_x(sizes[a] + sizes[b]) - _x_log_x(sizes[a]) - _x_log_x(sizes[b])
    certainty = _x_log_x(shares).sum(axis=1)
    unclear = _x_log_x(shares[a] + shares[b]).sum(axis=1) - certainty[a] - certainty[b]
    losses = swelling / 2 - choosing + unclear
    merged: set[int] = set()
    for i in np.argsort(losses, kind="stable"):
        if not merged or (losses[i] < patches.price / len(sizes) / 2 and merged.isdisjoint((i, b[i]))):
            shares[b[i]] += shares[i]
            shares[i] = 0  # `_settle` drops it.
            merged |= {i, b[i]}
    return shares


def _swelling(
    sizes: np.ndarray, means: np.ndarray, scatters: np.ndarray, a: np.ndarray, b: np.ndarray, blur: Any
) -> np.ndarray:
    """For each pair in a and b, how much rows × log(squared volume) grows if one oval replaces the two."""
    rows = np.array([sizes[a] + sizes[b], sizes[a], sizes[b]])
    ovals = np.array([_joint_scatter(sizes, means, scatters, a, b), scatters[a], scatters[b]]) + blur
    together, first, second = rows * np.linalg.slogdet(ovals / rows[..., None, None])[1]
    return together - first - second


def _joint_scatter(sizes: np.ndarray, means: np.ndarray, scatters: np.ndarray, a: Any, b: Any) -> np.ndarray:
    weight = sizes[a] * sizes[b] / (sizes[a] + sizes[b])
    return scatters[a] + scatters[b] + weight[..., None, None] * _outer(means[a] - means[b])


def _outer(gaps: np.ndarray) -> np.ndarray:
    return gaps[..., :, None] * gaps[..., None, :]


def _x_log_x(x: np.ndarray) -> np.ndarray:
    return x * np.log(x)
