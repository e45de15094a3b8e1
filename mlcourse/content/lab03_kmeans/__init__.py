"""Lab 03: k-means."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlcourse.algorithms import kmeans
from mlcourse.checking import Exercise, Mistake, Question
from mlcourse.content import inputs
from mlcourse.content.inputs import Draw, as_indices, floats, ints, root_slack, squared_table
from mlcourse.content.mistakes import TRUNCATES, forms, truncating, usual
from mlcourse.content.pictures import clusters

_SUM = "Your result is the points' total. A mean is that divided by how many there are."
_ONE_NUMBER = "You average all the coordinates together, so the features get mixed. Look at the `axis`."

CENTROID = Exercise(
    "centroid",
    kmeans.centroid,
    examples=[(floats([0, 1], [2, 1], [7, 4]),), (floats([3, 4]),), (ints([0, 1], [1, 4]),)],
    random_case=inputs.table_of_points,
    slack=root_slack,
    picture=lambda middle, points: clusters(points, [0] * len(points), [middle]),
    mistakes=[
        usual("no_axis", lambda points: points.mean()),
        Mistake(
            "wrong_axis",
            lambda points: points.mean(axis=1),
            "You have a mean for each point. A centroid is itself a point, with a mean for each feature.",
        ),
        usual("median", lambda points: np.median(points, axis=0)),
        Mistake("sums", lambda points: points.sum(axis=0), _SUM),
        usual("divides_by_features", lambda points: points.sum(axis=0) / points.shape[1]),
        usual("middle_of_range", lambda points: (points.min(axis=0) + points.max(axis=0)) / 2),
        truncating(lambda points: points.mean(axis=0)),
    ],
    hints=[
        "The centroid of (0, 1), (2, 1) and (7, 4) is (3, 2). How did each coordinate come about?",
        "`points` has shape (n, d), and the result has shape (d,). Which axis has gone?",
    ],
)


def _best_carried_over(X: np.ndarray, centroids: np.ndarray, *, keeps_label: bool) -> list[int]:
    best, label, labels = np.inf, 0, []
    for row in squared_table(X, centroids):
        label = label if keeps_label else 0
        if row.min() < best:
            best, label = row.min(), int(row.argmin())
        labels.append(label)
    return labels


ASSIGN = Exercise(
    "assign",
    kmeans.assign,
    examples=[
        (floats([1, 0], [4, 3]), floats([0, 0], [6, 3])),
        (floats([0, 0]), floats([3, 0], [2, 2])),  # nearest in a straight line, but not along the streets
        (floats([0, 0]), floats([2, 2], [0, 2.5])),
        (floats([0, 0], [4, 1], [1, 3]), floats([5, 0], [0, 1])),
        (floats([1], [2]), floats([0], [2], [2])),  # ties
        *inputs.NEAREST,
        (floats([298.2], [129.9]), np.arange(300.0)[:, np.newaxis]),
    ],
    random_case=inputs.points_and_centroids,
    canonical=lambda labels, X, centroids: inputs.first_of_ties(
        as_indices(labels, (len(X),), len(centroids)), squared_table(X, centroids)
    ),
    picture=lambda labels, X, centroids: clusters(X, labels, centroids),
    mistakes=[
        Mistake(
            "wrong_axis",
            lambda X, centroids: squared_table(X, centroids).argmin(axis=0),
            "You find the nearest point to each centroid. It should be the other way round: a label for each point.",
        ),
        *forms(
            "distance_not_index",
            [
                lambda X, centroids, power=power: squared_table(X, centroids).min(axis=1) ** power
                for power in (1, 0.5)
            ],
            "You return how far away the nearest centroid is. A label says which one it is.",
        ),
        usual("farthest", lambda X, centroids: squared_table(X, centroids).argmax(axis=1)),
        usual(
            "manhattan", lambda X, centroids: np.abs(X[:, np.newaxis] - centroids).sum(axis=2).argmin(axis=1)
        ),
        usual(
            "sums_then_squares",
            lambda X, centroids: ((X[:, np.newaxis] - centroids).sum(axis=2) ** 2).argmin(axis=1),
        ),
        *forms(
            "best_carried_over",
            [partial(_best_carried_over, keeps_label=keeps_label) for keeps_label in (True, False)],
            "The best distance so far is carried over from one point to the next, so later points have to beat "
            "it. Look at where you reset it.",
        ),
        Mistake(
            "centroid_not_index",
            lambda X, centroids: centroids[squared_table(X, centroids).argmin(axis=1)],
            "You return the nearest centroids themselves. A label is the centroid's row number.",
        ),
    ],
    hints=[
        "Start with one point: find its distance to every centroid.",
        "`np.argmin` gives the position of the smallest value, rather than the value.",
        "The nearest centroid is also nearest by squared distance, so you need no square root.",
    ],
)


def _update(
    X: np.ndarray,
    labels: np.ndarray,
    centroids: np.ndarray,
    middle: Callable = lambda own: own.mean(axis=0),
    empty: float | None = None,
) -> np.ndarray:
    moved = centroids.astype(float) if empty is None else np.full(centroids.shape, empty)
    for label in np.unique(labels):
        moved[label] = middle(X[labels == label])
    return moved


UPDATE_CENTROIDS = Exercise(
    "update_centroids",
    kmeans.update_centroids,
    examples=inputs.LABELLED,
    random_case=inputs.labelled,
    slack=lambda X, *_: root_slack(X),
    situations={
        "a cluster is empty": lambda X, labels, centroids: inputs.has_empty_cluster(labels, centroids)
    },
    picture=lambda moved, X, labels, _: clusters(X, labels, moved),
    mistakes=[
        Mistake(
            "empty_becomes_nan",
            partial(_update, empty=np.nan),
            "A cluster with no points gets the mean of nothing, `nan`, which then spoils every distance to it. "
            "An empty cluster keeps its centroid.",
        ),
        Mistake(
            "empty_goes_to_origin",
            partial(_update, empty=0.0),
            "A cluster with no points jumps to the origin, where it may steal points. It should stay where it was.",
        ),
        Mistake(
            "empty_vanishes",
            lambda X, labels, centroids: _update(X, labels, centroids)[np.unique(labels)],
            "A cluster with no points disappears, so k shrinks and later labels point at the wrong rows. "
            "Loop over the centroids, rather than the labels that happen to occur.",
        ),
        usual(
            "last_empty_vanishes",
            lambda X, labels, centroids: _update(X, labels, centroids)[: labels.max() + 1],
        ),
        Mistake(
            "divides_by_all",
            lambda X, labels, centroids: _update(X, labels, centroids, lambda own: own.sum(axis=0) / len(X)),
            "You divide each cluster's total by the number of all the points, which drags it towards the origin.",
        ),
        Mistake("no_axis", partial(_update, middle=np.mean), _ONE_NUMBER),
        usual("median", partial(_update, middle=partial(np.median, axis=0))),
        Mistake("sums", partial(_update, middle=partial(np.sum, axis=0)), _SUM),
        truncating(_update, like=2),
        truncating(_update),
    ],
    hints=[
        "`X[labels == j]` picks out the points of cluster j.",
        "Start from a copy of `centroids`, as floats. Change row j only if `len(X[labels == j]) > 0`.",
    ],
)


_UNEVEN = floats([0], [2], [3], [10])
RUNS = [
    (floats([0, 0], [2, 2], [7, 1]), floats([0, 1], [5, 1]), 10),
    *((_UNEVEN, floats([0], [1]), cap) for cap in (1, 2, 3, 10)),
    (floats([1], [3]), floats([0], [9]), 10),  # an empty cluster
    (floats([0], [2], [3], [10], [50]), floats([0], [1], [50]), 10),  # one centroid never moves
    (floats([0], [2], [3], [10], [50]), floats([50], [0], [1]), 10),  # or the first
    # Only one column moves; or two do, and their moves cancel.
    *((_UNEVEN * way + 1, floats([0], [1]) * way + 1, 10) for way in ([1, 0], [0, 1], [0, 0, 1], [1, -1])),
    (np.vstack([_UNEVEN + 20, -_UNEVEN - 20]), floats([20], [21], [-20], [-21]), 10),  # the moves add up to 0
    (floats([-4], [-3], [3], [4]), floats([-8], [1], [6]), 10),  # a cluster empties on the way
    (-_UNEVEN, floats([0], [-1]), 10),  # every move is downwards
    (floats([2, 5], [3, 1], [6, 0], [3, 4]), floats([6, 1], [1, 0]), 10),  # two points change places
    (_UNEVEN + 5000, floats([5000], [5001]), 10),  # moves are small beside the numbers
    (ints([0], [1], [5]), ints([0], [4]), 10),
    (_UNEVEN / 4000, floats([0], [1]) / 4000, 10),  # small moves are still moves
]


def _run_case(rng: np.random.Generator, size: int) -> tuple | None:
    if size == 30:
        return inputs.SLOW_POINTS, inputs.SLOW_START, 100
    draw = Draw(rng, size, tiniest=1e-2)
    n, k, d = draw.count(most=130), draw.count(most=3 if size > 12 else 4), draw.features()
    X, start = draw.array(n, d), draw.array(k, d)
    if n > k and rng.random() < 0.5:
        start = X[:k]
    cap = 2 if size > 12 else draw.choice(1, 2, 3, 20, 30)
    return (X, start, cap) if inputs.fair_run(X, start, cap) else None


def _lloyd(
    X: np.ndarray,
    centroids: np.ndarray,
    cap: int,
    *,
    still: Callable = np.array_equal,
    moves_last: bool = True,
    relabels: bool = True,
    dtype: Any = float,
    capped: bool = True,
) -> tuple[np.ndarray, np.ndarray]:
    labels = kmeans.assign(X, centroids)
    for _ in range(cap if capped else 100):
        labels = kmeans.assign(X, centroids)
        moved = kmeans.update_centroids(X, labels, centroids).astype(dtype)
        stop = still(moved, centroids)
        centroids = moved if moves_last or not stop else centroids
        if stop:
            break
    return centroids, kmeans.assign(X, centroids) if relabels else labels


LLOYD = Exercise(
    "lloyd",
    kmeans.lloyd,
    examples=RUNS,
    random_case=_run_case,
    cautions={"all the moves are tiny, and so look like none": (_UNEVEN * 1e-12, floats([0], [1e-12]), 10)},
    stops_early_on=(floats([0], [2], [8]), floats([0], [7]), 2000),
    slack=lambda X, *_: root_slack(X),
    allowed=["mlcourse.algorithms.kmeans.inertia"],  # A fair way to see that nothing has changed.
    situations={
        "`max_iter` ends the run": lambda X, start, cap: (
            not np.array_equal(kmeans.lloyd(X, start, cap - 1)[0], kmeans.lloyd(X, start, cap)[0])
        ),
        "a cluster starts empty": lambda X, start, _: inputs.has_empty_cluster(
            kmeans.assign(X, start), start
        ),
    },
    picture=lambda result, X, *_: clusters(X, result[1], result[0]),
    mistakes=[
        *forms(
            "one_round",
            [
                lambda X, start, cap, relabels=relabels: _lloyd(X, start, 1, relabels=relabels)
                for relabels in (True, False)
            ],
            "Your result is that of a single round. If you have a loop, check that each round makes new labels "
            "and new centroids, and that old and new are not two names for one array.",
        ),
        *forms(
            "stops_when_one_is_still",
            [
                partial(_lloyd, still=still, moves_last=moves_last)
                for still in (
                    lambda new, old: (new == old).all(axis=1).any(),
                    lambda new, old: (new == old).any(),
                )
                for moves_last in (True, False)
            ],
            "You stop as soon as some centroid or coordinate stays put, though others are still moving. "
            "Your test should ask whether all of them are still.",
        ),
        Mistake(
            "signed_shift",
            partial(_lloyd, still=lambda new, old: (new - old).sum() < 1e-7),
            "You add up the moves with their signs, so a move down or to the left looks like no move at all.",
        ),
        Mistake(
            "stale_labels",
            partial(_lloyd, relabels=False),
            "When `max_iter` ends the run, your labels date from before the last move. They should belong to the "
            "centroids that you return.",
        ),
        Mistake(
            "ignores_max_iter",
            partial(_lloyd, capped=False),
            "You carry on until nothing moves, whatever `max_iter` says. It is the caller's limit on the rounds.",
        ),
        *forms(
            "rounds_miscounted",
            [lambda X, start, cap, extra=extra: _lloyd(X, start, cap + extra) for extra in (1, -1)],
            "When the cap is reached, you are out by one round. `max_iter=1` moves the centroids exactly once.",
        ),
        Mistake("truncates", lambda X, start, cap: _lloyd(X, start, cap, dtype=start.dtype), TRUNCATES),
        Mistake("truncates", lambda X, start, cap: _lloyd(X, start, cap, dtype=X.dtype), TRUNCATES),
    ],
    hints=[
        "One round is your `assign`, followed by your `update_centroids`.",
        "Keep the old centroids until you have compared them with the new ones.",
        "If the loop ends straight after a move, which centroids do your labels belong to?",
    ],
)

EXERCISES = (CENTROID, ASSIGN, UPDATE_CENTROIDS, LLOYD)


_LINE, _START = [[1], [3], [5], [12], [16]], [[1], [6]]

QUESTIONS = (
    Question(
        "nearest_by_hand",
        kmeans.assign([[3, 0], [2, 4], [1, 2], [4, 5]], [[0, 0], [5, 2], [1, 6]]),
        mistakes=[
            usual("manhattan", [0, 2, 0, 1]),
            Mistake("last_wins_tie", [1, 2, 0, 2], "The last point is a tie. Which index wins?"),
            Mistake("counts_from_one", [2, 3, 1, 2], "The centroids are numbered from 0."),
            Mistake(
                "gave_distances", [8, 5, 5, 10], "Those are the squared distances. Which centroid gave each?"
            ),
        ],
        hints=[
            "Make a table like the one above, with three rows of squared distances.",
            "Find each column's least.",
        ],
        explanation="The smallest squared distances are 8, 5, 5 and 10. The last is shared by m₁ and m₂.",
    ),
    Question(
        "first_move",
        kmeans.lloyd(_LINE, _START, 1)[0].ravel(),
        mistakes=[
            Mistake(
                "went_on", [3, 14], "That is further on. In the first round, which centroid is 5 nearer to?"
            ),
            Mistake("sums_only", [4, 33], "Those are the sums. Divide each by the size of its cluster."),
            usual("median", [2, 12]),
            Mistake(
                "counts_centroid",
                [5 / 3, 9.75],
                "The old centroid is not a point, so leave it out of the mean.",
            ),
        ],
        hints=[
            "First give each of the five points to the nearer of 1 and 6.",
            "Then take the mean of each group.",
        ],
        explanation="The clusters are {1, 3} and {5, 12, 16}.",
    ),
    Question(
        "final_inertia",
        kmeans.inertia(_LINE, *kmeans.lloyd(_LINE, _START, 100)),
        mistakes=[
            usual("unsquared", 8),
            usual("averaged", 3.2),
            usual("one_round", 64),
            Mistake(
                "no_last_move", 37, "A point has just changed cluster, so the centroids must move again."
            ),
        ],
        hints=[
            "After the first move, one point changes its mind.",
            "Move again, then add the squared distances.",
        ],
        explanation="The clusters end as {1, 3, 5} and {12, 16}, with centroids 3 and 14: 4 + 0 + 4 + 4 + 4.",
    ),
    Question(
        "two_rings",
        "B",
        options="ABCD",
        mistakes=[
            Mistake("finds_rings", "A", "Your eye does. But where would the centroid of each ring be?"),
            Mistake(
                "lucky_start",
                "C",
                "Try to drag the centroids so that each gets one ring. What shape is the border?",
            ),
            Mistake("never_stops", "D", "It may creep for a while, but section 5 shows that it must stop."),
        ],
        hints=[
            "Play the explorer below to the end.",
            "Where are the points that are equally far from two centroids?",
        ],
        explanation="The border between two centroids is always straight, "
        "so no start can put one cluster inside another.",
    ),
)
