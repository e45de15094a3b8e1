"""Dividing a pool where its groups touch, by covering its rows with a few oval patches, each a Gaussian.

A unit wins too few rows to say whether they are thinning out. So neighbouring units club together into
patches, and patches keep merging for as long as fewer of them describe the rows about as well. A round group
ends as one patch, and a curved or flat one as several that overlap. Two patches that touch belong to one
cluster unless the rows show a valley between them.

X        (n, d) the rows
shares   (k, n) how much of each row belongs to each patch. Each column adds up to 1
scatter  (d, d) the sum of (x − mean)(x − mean)ᵀ over some rows
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

ROWS_AT_FIRST = 10  # to a patch, before any merge
MAX_AT_FIRST = 64  # patches
PRICE = 1.5  # the log likelihood that each fitted number must earn
PATIENCE = 5  # merges to try beyond the best so far
MAX_DIRECTIONS = 12  # A wider table is judged along the directions in which it spreads most.
SMALLEST = 6  # rows in a cluster
THIN = 2.5  # A patch this many times sparser than two groups is no bridge between them.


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
        leaning = scatters + borrowed * scales[:, None, None] * usual
        covariances = leaning / (sizes + borrowed)[:, None, None]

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


def divide(X: np.ndarray, home: np.ndarray) -> np.ndarray:
    """The part that each unit falls in. Row i of X was won by unit home[i], and every unit won some."""
    if len(X) < 2 * SMALLEST or not np.ptp(X, axis=0).any():
        return np.zeros(home.max() + 1, dtype=int)
    X = _main_directions(X)
    patches = cover(X, home)
    # Hills leave seams in an evenly filled box or ball. So if one scores better than they do, ask for more evidence.
    caution = 3 if max(_score_of_a_box(X), _score_of_a_ball(X)) > patches.score else 1
    groups = _join(X, patches, caution)
    votes = [np.bincount(home, patches.shares[groups == group].sum(axis=0)) for group in np.unique(groups)]
    return np.argmax(votes, axis=0)


def _join(X: np.ndarray, patches: Patches, caution: float) -> np.ndarray:
    """The group of each patch, after joining those that touch, from the least sign of a valley to the most."""
    sizes, groups = patches.sizes, np.arange(len(patches.sizes))
    if len(groups) == 1:
        return groups
    # Two patches touch if they are some row's first and second choice.
    touching = np.unique(np.sort(np.argsort(-patches.log_densities, axis=0)[:2].T), axis=0)
    peaks = np.log(sizes) - np.linalg.slogdet(patches.covariances)[1] / 2  # log density at the middle
    for evidence, a, b in sorted((_evidence_of_valley(X, patches, a, b), a, b) for a, b in touching):
        if groups[a] == groups[b]:
            continue
        A, B = groups == groups[a], groups == groups[b]
        contacts = np.sum(A[touching].any(axis=1) & B[touching].any(axis=1))
        is_valley = evidence > caution * _evidence_needed(X.shape[1], np.sum(A | B), contacts)
        sparser_group = min(np.average(peaks[side], weights=sizes[side]) for side in (A, B))
        is_thin = min(peaks[a], peaks[b]) < sparser_group - np.log(THIN)
        if not (is_valley or is_thin) or round(min(sizes[A].sum(), sizes[B].sum())) < SMALLEST:
            groups[A] = groups[b]
    return groups


def _evidence_needed(directions: int, patches: int, contacts: int) -> float:
    """What the weakest contact between two groups must show. The numbers were tuned on made-up data.

    More directions and more patches give luck more room to make a valley. But luck seldom makes one all along
    a border, so the more contacts there are, the less each must show.
    """
    return float((2 + directions / 2 + 4 * np.log(patches - 1)) / contacts**0.75)


def _evidence_of_valley(X: np.ndarray, patches: Patches, a: int, b: int) -> float:
    """The log likelihood ratio of two hills with a valley between them, against the same with it filled in.

    The rows are seen along the line that best tells the patches apart, with a's mean at 0 and b's at 1.
    """
    gap = patches.means[b] - patches.means[a]
    line = np.linalg.solve(patches.covariances[a] + patches.covariances[b], gap)
    if line @ gap < 1e-6:
        return 0.0
    line /= line @ gap
    places, hills = np.linspace(0, 1, 101), np.full(101, 1e-300)
    for patch, middle in (a, 0), (b, 1):
        variance = line @ patches.covariances[patch] @ line
        bell = np.exp(-((places - middle) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
        hills += patches.sizes[patch] * bell
    filled = np.minimum(np.maximum.accumulate(hills), np.maximum.accumulate(hills[::-1])[::-1])
    # Filling spreads every row's chance more thinly, and helps only the rows that lie in the valley.
    n = patches.sizes[a] + patches.sizes[b]
    helped = np.interp((X - patches.means[a]) @ line, places, np.log(filled / hills))
    return float(n * np.log1p(np.mean(filled - hills) / n) - (patches.shares[a] + patches.shares[b]) @ helped)


def _score_of_a_box(X: np.ndarray) -> float:
    """As `Patches.score`, for rows spread evenly between each column's least and greatest."""
    n, d = X.shape
    return -n * np.log(np.ptp(X, axis=0) + 1e-200).sum() - 4 * d  # Its 2d walls are fitted too.


def _score_of_a_ball(X: np.ndarray) -> float:
    """The same for rows spread evenly through a stretched ball that just holds them. X has a mean of 0."""
    n, d = X.shape
    rounded, stretches, _ = np.linalg.svd(X, full_matrices=False)
    radii = stretches * np.linalg.norm(rounded, axis=1).max()
    log_volume = np.log(np.sqrt(np.pi) * radii).sum() - math.lgamma(d / 2 + 1)
    return -n * log_volume - PRICE * (d + d * (d + 1) / 2)


def _main_directions(X: np.ndarray) -> np.ndarray:
    """X without the directions in which it hardly spreads, and in no more than its rows can fill."""
    X = X - X.mean(axis=0)
    X /= np.abs(X).max()
    _, spreads, directions = np.linalg.svd(X, full_matrices=False)
    count = min(MAX_DIRECTIONS, max(2, len(X) // 10), np.sum(spreads > spreads[0] / 50))
    return X if count == X.shape[1] else X @ directions[:count].T
