"""Lab 05: agglomerative hierarchical clustering."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from mlcourse.algorithms import ahc
from mlcourse.checking import Exercise, Mistake
from mlcourse.content.inputs import as_indices, root_slack, squared_table
from mlcourse.content.lab05_hierarchical import cases
from mlcourse.content.result_pictures import clusters

_WITH_LINKAGE = {
    f'`linkage` is "{name}"': lambda *case, name=name: case[-1] == name for name in cases.LINKAGES
}
_HIDES_ZEROS = (
    "You rule out every 0, but two points can coincide, and then they are the closest pair of all. Rule out the "
    "diagonal by position, not by value."
)


def _where(choose: Callable, table: np.ndarray) -> tuple:
    return np.unravel_index(choose(table), table.shape)


def _off_diagonal(D: np.ndarray) -> np.ndarray:
    return np.where(np.eye(len(D)), np.inf, D)


def _first_such_pair(pair: Any, D: np.ndarray) -> np.ndarray:
    i, j = as_indices(pair, (2,), len(D))
    if i == j:
        raise ValueError("A pair needs two different clusters.")
    return np.argwhere(_off_diagonal(D) == D[i, j])[0]


CLOSEST_PAIR = Exercise(
    "closest_pair",
    ahc.closest_pair,
    examples=cases.TABLES,
    random_case=cases.table,
    canonical=_first_such_pair,
    situations={"two points coincide": lambda D: _off_diagonal(D).min() == 0},
    mistakes=[
        Mistake(
            "finds_the_diagonal",
            partial(_where, np.argmin),
            "You find a cluster's distance to itself, which is always 0. The diagonal has to be ruled out.",
        ),
        Mistake("hides_every_zero", lambda D: _where(np.argmin, np.where(D == 0, np.inf, D)), _HIDES_ZEROS),
        Mistake(
            "farthest",
            partial(_where, np.argmax),
            "You find the pair that is farthest apart. It is the most alike that merge first.",
        ),
        Mistake(
            "flat_index",
            lambda D: _off_diagonal(D).argmin(),
            "`argmin` counts along the table as if it were one long row. Turn that count into a row and a column.",
        ),
        Mistake(
            "distance_not_pair",
            lambda D: _off_diagonal(D).min(),
            "You return the smallest distance. To merge them, we need to know which two clusters it is between.",
        ),
    ],
    hints=[
        "The smallest numbers in `D` are on its diagonal, and they are of no use.",
        "Two loops with j > i never touch the diagonal, and look at each pair once.",
    ],
)


def _linked(A: np.ndarray, B: np.ndarray, linkage: str, power: float = 1) -> float:
    return cases.LINKAGES[linkage]((squared_table(A, B) ** (power / 2)).ravel().tolist())


def _swapped(A: np.ndarray, B: np.ndarray, linkage: str) -> float:
    return _linked(A, B, {"single": "complete", "complete": "single"}.get(linkage, linkage))


def _between_centroids(A: np.ndarray, B: np.ndarray, linkage: str) -> float:
    return (
        float(np.linalg.norm(A.mean(axis=0) - B.mean(axis=0)))
        if linkage == "average"
        else _linked(A, B, linkage)
    )


_LINKAGE_MISTAKES = [
    Mistake(
        "linkages_swapped",
        _swapped,
        "Single and complete linkage have changed places. A single short link is enough for one; the other asks "
        "that the clusters be completely close.",
    ),
    Mistake(
        "average_of_centroids",
        _between_centroids,
        'For "average" you measure between the two centroids, which is another linkage. Measure first, then average.',
    ),
    Mistake(
        "squared",
        partial(_linked, power=2),
        "You work with squared distances. The order of nearness is the same, but heights and averages are not.",
    ),
    Mistake(
        "ignores_linkage",
        lambda A, B, linkage: _linked(A, B, "single"),
        "You use single linkage whatever `linkage` says.",
    ),
]

CLUSTER_DISTANCE = Exercise(
    "cluster_distance",
    ahc.cluster_distance,
    examples=cases.CLUSTER_PAIRS,
    random_case=cases.cluster_pair,
    slack=root_slack,
    situations=_WITH_LINKAGE,
    mistakes=[
        *_LINKAGE_MISTAKES,
        Mistake(
            "wrong_count",
            lambda A, B, linkage: (
                _linked(A, B, linkage) * (len(A) * len(B) / (len(A) + len(B)) if linkage == "average" else 1)
            ),
            "Your average divides by the number of points. How many pairs, one from each cluster, are there?",
        ),
        Mistake(
            "rows_paired_off",
            lambda A, B, linkage: cases.LINKAGES[linkage](
                [np.linalg.norm(a - b) for a, b in zip(A, B, strict=False)]
            ),
            "You pair the first row with the first, the second with the second, and so on. Every point of `A` has "
            "to meet every point of `B`.",
        ),
    ],
    hints=[
        "First collect the distance from every point of `A` to every point of `B`.",
        "The three linkages differ only in how they turn that collection into one number.",
    ],
)


def _merges(X: np.ndarray, linkage: str, distance: Callable | None, zeros: bool = True) -> Iterator[tuple]:
    """Each merge's height, and the labels after it. With no `distance`, an average is of the two old ones."""
    labels = np.arange(len(X))
    D = {(i, j): (distance or _linked)(X[[i]], X[[j]], linkage) for i, j in combinations(range(len(X)), 2)}
    while D:
        i, j = min(D, key=lambda pair: D[pair] if zeros or D[pair] else np.inf)
        labels = np.where(labels == j, i, labels)
        yield D.pop((i, j)), labels
        for k in set(labels.tolist()) - {i}:
            ours, old = (min(i, k), max(i, k)), D.pop((min(j, k), max(j, k)))
            fresh = distance and distance(X[labels == i], X[labels == k], linkage)
            D[ours] = fresh if distance else cases.LINKAGES[linkage]([D[ours], old])


def _heights(X: np.ndarray, linkage: str, distance: Callable | None = _linked, zeros: bool = True) -> list:
    return [height for height, _ in _merges(X, linkage, distance, zeros)]


_UNWEIGHTED = (
    'For "average" you take the plain mean of the two old distances, so a lone point counts as much as a large '
    "cluster. Every pair of points should count equally."
)

MERGE_HEIGHTS = Exercise(
    "merge_heights",
    ahc.merge_heights,
    examples=cases.TREES,
    random_case=cases.tree,
    slack=root_slack,
    situations=_WITH_LINKAGE,
    mistakes=[
        *(Mistake(m.name, partial(_heights, distance=m.wrong), m.advice) for m in _LINKAGE_MISTAKES),
        Mistake("unweighted_average", partial(_heights, distance=None), _UNWEIGHTED),
        Mistake("hides_every_zero", partial(_heights, zeros=False), _HIDES_ZEROS),
        Mistake(
            "stops_early",
            lambda X, linkage: _heights(X, linkage)[:-1],
            "The last merge is missing. Carry on until only one cluster is left.",
        ),
        Mistake(
            "table_never_updated",
            lambda X, linkage: sorted(np.linalg.norm(a - b) for a, b in combinations(X, 2))[: len(X) - 1],
            "These are the smallest distances between points. After a merge, the table is about clusters, and it "
            "has to be worked out again.",
        ),
    ],
    hints=[
        "Keep a list of clusters, each a list of row numbers. At the start, every point is alone.",
        "Each time round: build the table with `cluster_distance`, find its `closest_pair`, and merge those two.",
        "With the stepping stone, keep its result: `clusters = merge_two(clusters, i, j)`. Without it, mind that "
        "deleting an item moves everything after it down a place.",
    ],
)


def _cut(X: np.ndarray, threshold: float, linkage: str, distance: Callable | None = _linked) -> np.ndarray:
    below = [labels for height, labels in _merges(X, linkage, distance) if height < threshold]
    return below[-1] if below else np.arange(len(X))


def _one_too_many(X: np.ndarray, threshold: float, linkage: str) -> np.ndarray:
    above = [labels for height, labels in _merges(X, linkage, _linked) if height >= threshold]
    return above[0] if above else np.zeros(len(X), dtype=int)


def _partition(labels: Any, X: np.ndarray, *_: Any) -> np.ndarray:
    """Each point labelled by the first row of its cluster."""
    labels = np.asarray(labels)
    if labels.shape != (len(X),) or np.any(labels != labels):
        raise ValueError
    return np.argmax(labels[:, np.newaxis] == labels, axis=1)


THRESHOLD_CLUSTERS = Exercise(
    "threshold_clusters",
    ahc.threshold_clusters,
    examples=cases.CUTS,
    random_case=cases.cut,
    canonical=_partition,
    situations=_WITH_LINKAGE,
    picture=lambda labels, X, *_: clusters(X, labels),
    mistakes=[
        Mistake(
            "merges_at_threshold",
            lambda X, threshold, linkage: _cut(X, np.nextafter(threshold, np.inf), linkage),
            "You merge a pair whose distance equals the threshold. Merging goes on only while d is below it.",
        ),
        Mistake(
            "merges_before_testing",
            _one_too_many,
            "You make one merge too many: the pair is joined before its distance is compared with the threshold.",
        ),
        *(Mistake(m.name, partial(_cut, distance=m.wrong), m.advice) for m in _LINKAGE_MISTAKES),
        Mistake("unweighted_average", partial(_cut, distance=None), _UNWEIGHTED),
    ],
    hints=[
        "This is the loop of `merge_heights`, with a second reason to stop.",
        "The result is a label for each row, not the clusters themselves. `enumerate` can number your clusters.",
    ],
)

EXERCISES = (CLOSEST_PAIR, CLUSTER_DISTANCE, MERGE_HEIGHTS, THRESHOLD_CLUSTERS)
