"""Lab 08: one point's silhouette, choosing among clusterings, and turning clusters into a classifier."""

from functools import partial

import numpy as np

from mlcourse.checking import Exercise
from mlcourse.content.inputs import floats, ints
from mlcourse.content.mistakes import usual


def point_score(to_all: np.ndarray, labels: np.ndarray, own: int, *, itself: int = 1) -> float:
    home, others = to_all[labels == own], [to_all[labels == k] for k in set(labels) - {own}]
    if len(home) == 1:
        return 0.0
    a, b = home.sum() / (len(home) - itself), min(map(np.mean, others))
    return float((b - a) / max(a, b))


def choose_clustering(clusterings: np.ndarray, scores: np.ndarray, least_size: int) -> int:
    smallest = [np.unique(labels, return_counts=True)[1].min() for labels in clusterings]
    useful = [index for index, size in enumerate(smallest) if size >= least_size]
    return max(useful, key=scores.__getitem__, default=-1)


def name_clusters(labels: np.ndarray, truths: np.ndarray, k: int) -> np.ndarray:
    return np.array([np.bincount(truths[labels == j]).argmax() if j in labels else -1 for j in range(k)])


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
            usual("counts_itself", partial(point_score, itself=0)),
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
        hints=[
            "Which mask picks out the true answers of cluster j's members?",
            "`np.bincount` counts each whole number, and `np.argmax` finds the first of the largest counts.",
        ],
    ),
)
