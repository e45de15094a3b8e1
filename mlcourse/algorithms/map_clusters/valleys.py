"""Dividing a pool where its groups touch.

Once the pool is covered with oval patches, two patches that touch belong to one cluster unless the rows show
a valley between them. The ovals say where to look and what a hill looks like, so few rows can settle it.
"""

import math

import numpy as np

from .patches import PRICE, Patches, cover

MAX_DIRECTIONS = 12  # A wider table is judged along the directions in which it spreads most.
FEWEST = 6  # rows in a cluster
THIN = 2.5  # A patch this many times sparser than two groups is no bridge between them.


def divide(X: np.ndarray, home: np.ndarray) -> np.ndarray:
    """The part that each unit falls in. Row i of X was won by unit home[i], and every unit won some."""
    if len(X) < 2 * FEWEST or not np.ptp(X, axis=0).any():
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
        if not (is_valley or is_thin) or round(min(sizes[A].sum(), sizes[B].sum())) < FEWEST:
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
