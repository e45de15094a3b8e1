"""Lab 08: one point's silhouette, choosing among clusterings, and turning clusters into a classifier."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlcourse.checking import Exercise, Mistake
from mlcourse.content.inputs import floats, ints


def point_score(
    to_all: np.ndarray,
    labels: np.ndarray,
    own: int,
    *,
    itself: int = 1,
    alone: float = 0.0,
    rivals: Callable = lambda others, home: min(map(np.mean, others)),
) -> float:
    home, others = to_all[labels == own], [to_all[labels == k] for k in set(labels) - {own}]
    if len(home) == 1:
        return alone
    a, b = home.sum() / (len(home) - itself), rivals(others, home)
    return float((b - a) / max(a, b))


def choose_clustering(
    clusterings: np.ndarray, scores: np.ndarray, least_size: int, *, best: Callable = max
) -> int:
    smallest = [np.unique(labels, return_counts=True)[1].min() for labels in clusterings]
    useful = [index for index, size in enumerate(smallest) if size >= least_size]
    return best(useful, key=scores.__getitem__, default=-1)


def name_clusters(
    labels: np.ndarray, truths: np.ndarray, k: int, *, pick: Callable = np.argmax, empty: int = -1
) -> np.ndarray:
    return np.array([pick(np.bincount(truths[labels == j])) if j in labels else empty for j in range(k)])


def _place_of_best(useful: list[int], key: Callable, default: int) -> Any:
    return np.argmax([key(index) for index in useful]) if useful else default


def _point(rng: np.random.Generator, size: int) -> tuple:
    labels = rng.permutation(np.append([0, 2], rng.integers(0, 4, min(size, 20) + 1)))
    to_all, point = rng.integers(1, 13, len(labels)), rng.integers(len(labels))
    to_all[point] = 0
    return to_all, labels, int(labels[point])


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
        "point_score",
        point_score,
        examples=[
            (ints(0, 2, 8), ints(0, 0, 1), 0),
            (ints(8, 6, 0), ints(0, 0, 1), 1),
            (ints(6, 4, 0, 1, 3, 10), ints(0, 0, 1, 1, 1, 2), 1),
        ],
        random_case=_point,
        mistakes=[
            Mistake(
                "counts_itself",
                partial(point_score, itself=0),
                "Your a counts the point itself. Divide the total by one less than the size of its cluster.",
            ),
            Mistake(
                "alone_is_nan",
                partial(point_score, alone=np.nan),
                "A point that is alone has no others, so your a is 0 / 0. Test for that first, and return 0.",
            ),
            Mistake(
                "alone_is_one",
                partial(point_score, alone=1.0),
                "A point that is alone scores 0, however far off the rest.",
            ),
            Mistake(
                "own_cluster_is_a_rival",
                partial(point_score, rivals=lambda others, home: min(one.mean() for one in [*others, home])),
                "Your b can come from the point's own cluster. Pass over that one.",
            ),
            Mistake(
                "all_others_together",
                partial(point_score, rivals=lambda others, home: np.concatenate(others).mean()),
                "Your b is the mean over all the outsiders. Take each other cluster's mean, and keep the least.",
            ),
            Mistake(
                "nearest_outsider",
                partial(point_score, rivals=lambda others, home: np.concatenate(others).min()),
                "Your b is the distance to one point. It is a mean over the whole of the nearest other cluster.",
            ),
        ],
        hints=[
            "Start with `to_all[labels == own]`. If it holds one number, you have finished. If not, what is a?",
            "For b, make a list with the mean of `to_all[labels == k]` for each k that is not `own`.",
            "Python's own `min` takes a list, and its `max(a, b)` takes two numbers.",
        ],
    ),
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
                "place_in_a_shorter_list",
                lambda *case: choose_clustering(*case, best=_place_of_best),
                "That is its place in your shorter list of those that will do. We need its place among them all.",
            ),
            Mistake(
                "lowest_score",
                partial(choose_clustering, best=min),
                "You take the lowest score. Unlike an error, a silhouette is better when it is higher.",
            ),
            Mistake(
                "exact_size_refused",
                lambda clusterings, scores, least_size: choose_clustering(
                    clusterings, scores, least_size + 1
                ),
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
        examples=[(ints(0, 0, 0, 2), ints(7, 1, 7, 4), 3), (ints(0, 0), ints(7, 7), 2)],
        random_case=_labelled,
        mistakes=[
            Mistake(
                "count_not_name",
                partial(name_clusters, pick=np.max),
                "You give how often the commonest answer occurs. We want the answer itself.",
            ),
            Mistake(
                "largest_not_commonest",
                partial(name_clusters, pick=lambda counts: len(counts) - 1),
                "You name each cluster after its largest answer. Count the answers, and take the commonest.",
            ),
            Mistake(
                "stops_short",
                lambda labels, truths, k: name_clusters(labels, truths, labels.max() + 1),
                "You stop at the largest label. There are `k` clusters, and the last may be empty.",
            ),
            Mistake(
                "empty_is_zero",
                partial(name_clusters, empty=0),
                "An empty cluster is named 0, which is a real digit. Give it -1.",
            ),
        ],
        hints=[
            "Which mask picks out the true answers of cluster j's members?",
            "`np.bincount` counts each whole number, and `np.argmax` finds the first of the largest counts.",
        ],
    ),
)
