"""Lab 05: agglomerative hierarchical clustering."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from mlcourse.algorithms import ahc
from mlcourse.checking import Exercise, Mistake, Question
from mlcourse.content import inputs
from mlcourse.content.inputs import Draw, as_indices, floats, ints, magnitude, root_slack, squared_table
from mlcourse.content.mistakes import usual
from mlcourse.content.pictures import clusters

LINKAGES: dict[str, Callable] = {"single": min, "complete": max, "average": lambda ds: sum(ds) / len(ds)}
SWAPPED = {"single": "complete", "complete": "single", "average": "average"}

TABLES = [
    (floats([0, 5, 4], [5, 0, 2], [4, 2, 0]),),
    (floats([0, 3, 0], [3, 0, 3], [0, 3, 0]),),  # two points coincide
    (ints([0, 7], [7, 0]),),
    (floats([0, 2, 1], [2, 0, 1], [1, 1, 0]),),  # a tie
    (floats([0, 0], [0, 0]),),
    (floats([0, 2.0001, 2], [2.0001, 0, 3], [2, 3, 0]),),
]
CLUSTER_PAIRS = [
    (A, B, linkage)
    for A, B in [
        (floats([0], [4]), floats([3], [9])),
        (floats([0, 0], [6, 0]), floats([3, 4])),
        (ints([0], [1], [5]), ints([1], [2])),  # they share a point
    ]
    for linkage in LINKAGES
]
_POINTS = [
    floats([0], [2], [7]),
    floats([0], [1], [4], [11]),
    floats([2], [2], [5]),
    floats([0, 0], [3, 4], [12, 4]),
    ints([0], [1], [9], [10]),  # two merges at one height
    floats([3]),
    floats([0], [1], [4], [6], [16], [50]),  # two pairs unite, and then their size matters
]
TREES = [(X, linkage) for X in _POINTS for linkage in LINKAGES] + [(floats([0], [1], [2], [3]), "single")]
CUTS = [
    *((_POINTS[0], threshold, linkage) for threshold in (1.0, 2, 5.5) for linkage in LINKAGES),
    (_POINTS[0], 5.0, "single"),
    (_POINTS[0], 6.0, "average"),
    (_POINTS[0], 6.5, "average"),
    (_POINTS[0], 6.5, "complete"),
    (_POINTS[0], 7.0, "complete"),
    (_POINTS[0], 2.00001, "complete"),
    (_POINTS[1], 9.0, "average"),  # averaging two old distances would merge here
    *((_POINTS[6], threshold, "average") for threshold in (44.5, 44.7)),
    (_POINTS[2], 0.0, "single"),
    (_POINTS[2], 1.0, "complete"),
    (floats([0, 0], [6, 0], [3, 6]), 6.5, "average"),  # the centroids are nearer than the points
    (_POINTS[4], 2.0, "average"),
    (_POINTS[5], 1.0, "single"),
    (floats([0], [3], [5], [9]), 4.5, "complete"),  # the first close pair is not the closest
]


def _table_case(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    X = draw.array(draw.count(least=2, most=8 if size <= 30 else 34), draw.features())
    D = np.sqrt(squared_table(X, X))
    return (np.ceil(D).astype(draw.choice(float, np.int64)) if size <= 4 else D,)


def _cluster_pair_case(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    d = draw.features()
    return draw.array(draw.count(most=34), d), draw.array(draw.count(most=5), d), draw.choice(*LINKAGES)


def _tree_case(rng: np.random.Generator, size: int) -> tuple | None:
    X, linkage = _points(Draw(rng, size))
    return (X, linkage) if _fair_heights(X, linkage) is not None else None


def _cut_case(rng: np.random.Generator, size: int) -> tuple | None:
    X, linkage = _points(Draw(rng, size))
    if not (heights := _fair_heights(X, linkage)):
        return None
    edges = [0, *heights, 2 * heights[-1]]
    gap = rng.integers(len(heights) + 1)
    low, high = edges[gap : gap + 2]
    threshold = low + (high - low) * rng.choice([0.05, 0.5, 0.95])
    threshold = float(np.round(threshold * 2) / 2 if size <= 3 else threshold)
    return (X, threshold, linkage) if min(threshold - low, high - threshold) > 1e-5 * magnitude(X) else None


def _points(draw: Draw) -> tuple[np.ndarray, str]:
    n = draw.count(least=2, most=6 if draw.size <= 30 else 12)
    return draw.array(n, draw.features()), draw.choice(*LINKAGES)


def _fair_heights(X: np.ndarray, linkage: str) -> list[float] | None:
    D, near = np.sqrt(squared_table(X, X)).tolist(), 1e-5 * magnitude(X)
    groups: list[tuple[int, ...]] = [(i,) for i in range(len(X))]
    heights = []
    while len(groups) > 1:
        pairs = [
            (LINKAGES[linkage]([D[i][j] for i in A for j in B]), A, B) for A, B in combinations(groups, 2)
        ]
        (height, A, B), *others = sorted(pairs)
        rivals = [
            pair for distance, *pair in others if distance - height <= near and (A in pair or B in pair)
        ]
        if rivals and linkage != "single" and height > 0:
            return None
        groups = [group for group in groups if group not in (A, B)] + [A + B]
        heights.append(height)
    return heights


_WITH_LINKAGE = {f'`linkage` is "{name}"': lambda *case, name=name: case[-1] == name for name in LINKAGES}
_HIDES_ZEROS = (
    "You rule out every 0, but two points can coincide, and then they are the closest pair of all. Rule out the "
    "diagonal by position, not by value."
)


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
    examples=TABLES,
    random_case=_table_case,
    canonical=_first_such_pair,
    situations={"two points coincide": lambda D: _off_diagonal(D).min() == 0},
    mistakes=[
        Mistake(
            "finds_the_diagonal",
            inputs.where_least,
            "You find a cluster's distance to itself, which is always 0. The diagonal has to be ruled out.",
        ),
        Mistake("hides_every_zero", lambda D: inputs.where_least(np.where(D == 0, np.inf, D)), _HIDES_ZEROS),
        usual("farthest", lambda D: inputs.where_least(-D)),
        usual("flat_index", lambda D: _off_diagonal(D).argmin()),
    ],
    hints=[
        "The smallest numbers in `D` are on its diagonal, and they are of no use.",
        "Two loops with j > i never touch the diagonal, and look at each pair once.",
    ],
)


def _linked(A: np.ndarray, B: np.ndarray, linkage: str, power: float = 1) -> float:
    return LINKAGES[linkage]((squared_table(A, B) ** (power / 2)).ravel().tolist())


def _between_centroids(A: np.ndarray, B: np.ndarray, linkage: str) -> float:
    if linkage == "average":
        return float(np.linalg.norm(A.mean(axis=0) - B.mean(axis=0)))
    return _linked(A, B, linkage)


_LINKAGE_MISTAKES = [
    Mistake(
        "linkages_swapped",
        lambda A, B, linkage: _linked(A, B, SWAPPED[linkage]),
        "Single and complete linkage have changed places. A single short link is enough for one; the other asks "
        "that the clusters be completely close.",
    ),
    Mistake(
        "average_of_centroids",
        _between_centroids,
        'For "average" you measure between the two centroids, which is another linkage. Measure first, then average.',
    ),
    usual("squared", partial(_linked, power=2)),
    Mistake(
        "ignores_linkage",
        lambda A, B, linkage: _linked(A, B, "single"),
        "You use single linkage whatever `linkage` says.",
    ),
]

CLUSTER_DISTANCE = Exercise(
    "cluster_distance",
    ahc.cluster_distance,
    examples=CLUSTER_PAIRS,
    random_case=_cluster_pair_case,
    slack=root_slack,
    situations=_WITH_LINKAGE,
    mistakes=[
        *_LINKAGE_MISTAKES,
        usual(
            "wrong_count",
            lambda A, B, linkage: (
                _linked(A, B, linkage) * (len(A) * len(B) / (len(A) + len(B)) if linkage == "average" else 1)
            ),
        ),
        Mistake(
            "rows_paired_off",
            lambda A, B, linkage: LINKAGES[linkage](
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
            D[ours] = fresh if distance else LINKAGES[linkage]([D[ours], old])


def _heights(X: np.ndarray, linkage: str, distance: Callable | None = _linked, zeros: bool = True) -> list:
    return [height for height, _ in _merges(X, linkage, distance, zeros)]


_UNWEIGHTED = (
    'For "average" you take the plain mean of the two old distances, so a lone point counts as much as a large '
    "cluster. Every pair of points should count equally."
)

MERGE_HEIGHTS = Exercise(
    "merge_heights",
    ahc.merge_heights,
    examples=TREES,
    random_case=_tree_case,
    slack=root_slack,
    situations=_WITH_LINKAGE,
    mistakes=[
        *(Mistake(m.name, partial(_heights, distance=m.wrong), m.advice) for m in _LINKAGE_MISTAKES),
        Mistake("unweighted_average", partial(_heights, distance=None), _UNWEIGHTED),
        Mistake("hides_every_zero", partial(_heights, zeros=False), _HIDES_ZEROS),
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
    examples=CUTS,
    random_case=_cut_case,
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


_MARKS = [[2], [6], [11], [19], [21]]

QUESTIONS = (
    Question(
        "three_linkages",
        [
            ahc.cluster_distance([[1], [4]], [[6], [8], [13]], name)
            for name in ("single", "complete", "average")
        ],
        mistakes=[
            Mistake("swapped", [12, 2, 6.5], "Single linkage comes first, and it takes the closest pair."),
            usual("wrong_count", [2, 12, 7.8]),
            usual("halfway", [2, 12, 7]),
            Mistake("summed", [2, 12, 39], "The last is the sum of the distances. Take their mean."),
        ],
        hints=[
            "List the distance from each point of A to each point of B. There are six.",
            "Then take the least, the greatest and the mean of your list.",
        ],
        explanation="The six distances are 5, 7, 12, 2, 4 and 9, which add up to 39.",
    ),
    Question(
        "complete_heights",
        ahc.merge_heights(_MARKS, "complete"),
        mistakes=[
            Mistake(
                "single",
                ahc.merge_heights(_MARKS, "single"),
                "That is single linkage. Complete linkage measures between two clusters' farthest members.",
            ),
            Mistake(
                "larger_mark",
                [2, 4, 5, 10],
                "You let the larger mark stand for each cluster. Keep all its marks, and use the farthest pair.",
            ),
            Mistake(
                "wrong_side",
                [2, 4, 10, 19],
                "Look again at the third merge. Measure from 11 to both pairs: the smaller distance still wins.",
            ),
            Mistake(
                "left_to_right", [4, 2, 9, 19], "The closest pair merges first, wherever it is in the list."
            ),
        ],
        hints=[
            "The first two merges each join two lone marks.",
            "How far is 11 from the farthest member of each pair? It joins the pair for which that is less.",
        ],
        explanation="19 joins 21, and 2 joins 6. Then 11 is 9 from {2, 6} and 10 from {19, 21}. Last comes 21 − 2.",
    ),
    Question(
        "clusters_left",
        5,
        mistakes=[
            Mistake(
                "merges_at_threshold", 4, "Does the merge at exactly 5 happen? The test is d < threshold."
            ),
            Mistake("counts_merges", 3, "That is the number of merges. How many clusters do they leave?"),
            Mistake("equal_heights_once", 6, "There are two merges at height 2, and both of them happen."),
        ],
        hints=["You start with eight clusters, and each merge leaves one fewer."],
        explanation="Only the merges at 1, 2 and 2 are below 5, and 8 − 3 = 5.",
    ),
    Question(
        "trail_of_points",
        "C",
        options="ABCD",
        mistakes=[
            Mistake(
                "finds_groups",
                "A",
                "Your eye does that. But single linkage needs only one close pair, and the trail is full of them.",
            ),
            Mistake("finds_trail", "B", "The trail touches both groups, so it merges with them early on."),
            Mistake("random_start", "D", "That is k-means. Nothing in AHC is random."),
        ],
        hints=["Two clusters are left just before the last merge. Which gap is the last to be crossed?"],
        explanation="Short steps lead from one group to the other, so the widest gap is the one round the stray point.",
    ),
)
