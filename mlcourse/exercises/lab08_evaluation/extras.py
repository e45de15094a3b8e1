"""Lab 08: choosing among clusterings, and turning clusters into a classifier."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mlcourse.checking import Exercise, Mistake
from mlcourse.exercises.inputs import floats, ints


def choose_clustering(clusterings: np.ndarray, scores: np.ndarray, least_size: int) -> int:
    return _choice(clusterings, scores, least_size)


def name_clusters(labels: np.ndarray, truths: np.ndarray, k: int) -> np.ndarray:
    return _names(labels, truths, k)


def _choice(clusterings: np.ndarray, scores: np.ndarray, least_size: int, best: Callable = max) -> int:
    smallest = [np.unique(labels, return_counts=True)[1].min() for labels in clusterings]
    useful = [index for index, size in enumerate(smallest) if size >= least_size]
    return best(useful, key=scores.__getitem__, default=-1)


def _names(
    labels: np.ndarray, truths: np.ndarray, k: int, pick: Callable = np.argmax, empty: int = -1
) -> np.ndarray:
    return np.array([pick(np.bincount(truths[labels == j])) if j in labels else empty for j in range(k)])


def _clusterings(rng: np.random.Generator, size: int) -> tuple:
    r, n = 2 + size % 3, min(size, 12) + 4
    clusterings = np.array([rng.permutation(np.append([0, 1], rng.integers(0, 2, n - 2))) for _ in range(r)])
    return clusterings, rng.permutation(12)[:r] / 10 - 0.4, int(rng.integers(2, n // 2 + 1))


def _labelled(rng: np.random.Generator, size: int) -> tuple:
    n, k = 2 * min(size, 15) + 1, 2 + size % 4
    return rng.integers(0, k, n), rng.integers(3, 7, n), k


_TWO_WAYS = (ints([0, 0, 0, 1], [0, 0, 1, 1]), floats(0.7, 0.5))

EXTRAS = (
    Exercise(
        "choose_clustering",
        choose_clustering,
        examples=[(*_TWO_WAYS, least_size) for least_size in (1, 2, 3)],
        random_case=_clusterings,
        mistakes=[
            Mistake(
                "ignores_sizes",
                lambda clusterings, scores, least_size: np.argmax(scores),
                "You take the best score, even when it was won by splitting off a few odd rows.",
            ),
            Mistake(
                "lowest_score",
                partial(_choice, best=min),
                "You take the lowest score. Unlike an error, a silhouette is better when it is higher.",
            ),
            Mistake(
                "exact_size_refused",
                lambda clusterings, scores, least_size: _choice(clusterings, scores, least_size + 1),
                "A cluster of exactly `least_size` rows is big enough.",
            ),
        ],
        hints=[
            "How would you find the size of the smallest cluster in one clustering?",
            "`np.bincount(labels)` gives the sizes. Start with -1 as the best so far, and pass over any that fail.",
        ],
    ),
    Exercise(
        "name_clusters",
        name_clusters,
        examples=[(ints(0, 0, 0, 2), ints(7, 1, 7, 4), 3)],
        random_case=_labelled,
        mistakes=[
            Mistake(
                "count_not_name",
                partial(_names, pick=np.max),
                "You give how often the commonest answer occurs. We want the answer itself.",
            ),
            Mistake(
                "largest_not_commonest",
                partial(_names, pick=lambda counts: len(counts) - 1),
                "You name each cluster after its largest answer. Count the answers, and take the commonest.",
            ),
            Mistake(
                "empty_is_zero",
                partial(_names, empty=0),
                "An empty cluster is named 0, which is a real digit. Give it -1.",
            ),
        ],
        hints=[
            "Which mask picks out the true answers of cluster j's members?",
            "`np.bincount` counts each whole number, and `np.argmax` finds the first of the largest counts.",
        ],
    ),
)
