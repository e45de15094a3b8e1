"""Lab 08: how good is a clustering?"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlcourse.algorithms import evaluation
from mlcourse.checking import Exercise, Mistake, Question
from mlcourse.content import inputs
from mlcourse.content.inputs import Draw, floats, ints, magnitude, square_slack, squared_table
from mlcourse.content.mistakes import ADVICE, forms, usual


def _errors(X: np.ndarray, centroids: np.ndarray, labels: np.ndarray, total: Callable = np.sum) -> np.ndarray:
    squared = squared_table(X, centroids)
    return np.array([total(squared[labels == k, k]) for k in range(len(centroids))])


CLUSTER_ERRORS = Exercise(
    "cluster_errors",
    evaluation.cluster_errors,
    examples=inputs.SCORED,
    random_case=inputs.scored,
    slack=square_slack,
    situations=inputs.EMPTY_CLUSTER,
    mistakes=[
        usual("unsquared", partial(_errors, total=lambda squares: np.sqrt(squares).sum())),
        *forms(
            "averaged",
            [
                partial(_errors, total=mean)
                for mean in (np.mean, lambda squares: squares.sum() / max(len(squares), 1))
            ],
            "You divide by the size of the cluster. Eₖ is sometimes called a variance, but it is a plain total.",
        ),
        Mistake(
            "empty_vanishes",
            lambda X, centroids, labels: _errors(X, centroids, labels)[np.unique(labels)],
            "An empty cluster has no entry, so later entries are in the wrong place. It should have an error of 0.",
        ),
        usual(
            "last_empty_vanishes",
            lambda X, centroids, labels: _errors(X, centroids, labels)[: labels.max() + 1],
        ),
        usual(
            "sums_then_squares",
            lambda X, centroids, labels: np.bincount(
                labels, (X - centroids[labels]).sum(axis=1) ** 2, len(centroids)
            ),
        ),
        *forms(
            "truncates",
            (
                lambda *case: np.trunc(_errors(*case)),
                partial(_errors, total=lambda squares: np.trunc(squares).sum()),
            ),
            "Your totals have lost their fractions. An array of integers stays one: start from `np.zeros`.",
        ),
    ],
    hints=[
        "`X[labels == k]` picks out the points of cluster k.",
        "The sum of an empty array is 0, so an empty cluster can look after itself.",
    ],
)

QUANTISATION_ERROR = Exercise(
    "quantisation_error",
    evaluation.quantisation_error,
    examples=[*((X, centroids) for X, centroids, _ in inputs.SCORED), *inputs.NEAREST],
    random_case=inputs.points_and_centroids,
    slack=square_slack,
    mistakes=[
        usual("unsquared", lambda X, prototypes: np.sqrt(squared_table(X, prototypes).min(axis=1)).sum()),
        usual("averaged", lambda X, prototypes: squared_table(X, prototypes).min(axis=1).mean()),
        Mistake(
            "mean_distance",
            lambda X, prototypes: np.sqrt(squared_table(X, prototypes).min(axis=1)).mean(),
            "This is the mean distance, which some libraries call by the same name. The lecture's is a sum of squares.",
        ),
        Mistake(
            "every_prototype",
            lambda X, prototypes: squared_table(X, prototypes).sum(),
            "You count each point's distance to every prototype. Only the nearest stands for it.",
        ),
        Mistake(
            "wrong_axis",
            lambda X, prototypes: squared_table(X, prototypes).min(axis=0).sum(),
            ADVICE["nearest_point"],
        ),
    ],
    hints=[
        "Each point contributes one number: its squared distance to the nearest prototype.",
        "In an (n, m) table of squared distances, which axis should `min` remove?",
    ],
)


def _clustering(rng: np.random.Generator, size: int) -> tuple | None:
    draw = Draw(rng, size)
    n = draw.count(least=3, most=9 if size <= 30 else 34)
    X, labels = draw.array(n, draw.features()), draw.labels(n, draw.count(least=2, most=5))
    # Points that coincide across clusters can make a score 0 / 0, which the exercise does not define.
    across = squared_table(X, X)[labels[:, np.newaxis] != labels]
    return (X, labels) if across.size and across.min() > 1e-4 * magnitude(X) ** 2 / n else None


def _scores(
    X: np.ndarray,
    labels: np.ndarray,
    *,
    power: float = 1,
    counted: Callable = lambda own: len(own) - 1,
    rival: Callable = lambda others: min(map(np.mean, others)),
    score: Callable = lambda a, b: (b - a) / max(a, b),
    alone: float = 0,
) -> np.ndarray:
    scores = []
    for row, label in zip(squared_table(X, X) ** (power / 2), labels, strict=True):
        own, others = row[labels == label], [row[labels == other] for other in set(labels) - {label}]
        scores.append(score(own.sum() / counted(own), rival(others)) if len(own) > 1 else alone)
    return np.array(scores)


def _mean_score(X: np.ndarray, labels: np.ndarray, **changes: Any) -> float:
    return np.nanmean(_scores(X, labels, **changes))


SILHOUETTE = Exercise(
    "silhouette",
    evaluation.silhouette,
    examples=[
        (floats([0], [2], [8]), ints(0, 0, 1)),
        (floats([0], [2], [6], [10]), ints(0, 0, 1, 1)),
        (floats([0], [2], [6], [12]), ints(0, 0, 1, 2)),
        (floats([0], [8], [2]), ints(2, 2, 0)),  # misplaced points, and no cluster 1
        (ints([1], [1], [3], [9]), ints(0, 0, 0, 1)),
        (floats([1], [1], [5]), ints(0, 0, 1)),  # a is 0, but the points are not alone
    ],
    random_case=_clustering,
    slack=lambda *_: 5e-6,
    situations={
        "a point is alone in its cluster": lambda X, labels: 1 in np.bincount(labels),
        "there are more than two clusters": lambda X, labels: len(set(labels)) > 2,
        "the labels skip a number": lambda X, labels: 0 in np.bincount(labels),
    },
    mistakes=[
        *forms(
            "counts_itself",
            [partial(_mean_score, counted=len, alone=alone) for alone in (0, 1)],
            "Each point is counted in its own a, and that 0 makes its cluster look tighter than it is.",
        ),
        Mistake(
            "drops_duplicates",
            partial(_mean_score, counted=lambda own: np.count_nonzero(own) or 1),
            "You leave every distance of 0 out of a, and so lose a point's duplicates along with the point itself.",
        ),
        usual("all_other_points", partial(_mean_score, rival=lambda others: np.concatenate(others).mean())),
        usual("nearest_other_point", partial(_mean_score, rival=lambda others: np.concatenate(others).min())),
        usual("farthest_cluster", partial(_mean_score, rival=lambda others: max(map(np.mean, others)))),
        usual("sign_flipped", partial(_mean_score, score=lambda a, b: (a - b) / max(a, b))),
        usual("squared", partial(_mean_score, power=2)),
        Mistake(
            "lone_point_scores_one",
            partial(_mean_score, alone=1),
            "A point alone in its cluster scores 1, so k = n would always look perfect. It should score 0.",
        ),
        Mistake("not_averaged", _scores, "You have a score for each point. The result is their mean."),
    ],
    hints=[
        "Work out one point's score first. A table of all the pairwise distances will help.",
        "a is a mean over the other points of its own cluster, so it divides by one less than that cluster's size.",
        "For b, find the mean distance to each other cluster in turn, and keep the least.",
    ],
)

EXERCISES = (CLUSTER_ERRORS, QUANTISATION_ERROR, SILHOUETTE)


_POINTS = [[0, 0], [6, 8], [10, 1], [10, 3], [14, 1], [14, 3]]

QUESTIONS = (
    Question(
        "errors_by_hand",
        evaluation.cluster_errors(_POINTS, [[3, 4], [12, 2]], [0, 0, 1, 1, 1, 1]),
        mistakes=[
            Mistake("averaged", [25, 5], "Those are per point. Eₖ is the sum over the cluster's points."),
            usual("unsquared", [10, 8.94]),
            Mistake(
                "first_feature",
                [18, 16],
                "That uses only the first coordinate. Add the second's squares too.",
            ),
            Mistake("swapped", [20, 50], "Cluster 0 comes first."),
        ],
        hints=[
            "A centroid is the mean of each coordinate. The first is (3, 4).",
            "For each point, square its two differences from its own centroid. Add them all up.",
        ],
        explanation="The centroids are (3, 4) and (12, 2), so the errors are 25 + 25 and 5 + 5 + 5 + 5.",
    ),
    Question(
        "newcomers_error",
        evaluation.quantisation_error([0, 7, 11], [2, 14]),
        mistakes=[
            usual("unsquared", 10),
            usual("averaged", 38 / 3),
            usual("averaged", 12.67),
            Mistake("squares_the_sum", 100, "Square each distance first, and then add."),
            Mistake("wrong_prototype", 62, "Look again at 7. Which prototype is it nearer to?"),
            usual("nearest_point", 13),
        ],
        hints=["Give each point to the nearer of 2 and 14, and leave the prototypes where they are."],
        explanation="0 and 7 go to 2, and 11 goes to 14: 4 + 25 + 9.",
    ),
    Question(
        "silhouette_by_hand",
        0.6,
        decimals=2,
        mistakes=[
            usual("counts_itself", 11 / 15),
            usual("all_other_points", 13 / 17),
            usual("nearest_other_point", 0.5),
            usual("farthest_cluster", 5 / 6),
            usual("sign_flipped", -0.6),
            usual("squared", 21 / 26),
        ],
        hints=[
            "a is the mean distance from 6 to 7 and 9.",
            "Find the mean distance from 6 to {0, 2}, and to {16, 20}.",
        ],
        explanation="a = (1 + 3) / 2 = 2. The other clusters are 5 and 12 away on average, so b = 5 and s = 3 / 5.",
    ),
    Question(
        "scoring_the_rings",
        "D",
        options="ABCD",
        mistakes=[
            Mistake(
                "knows_the_truth", "A", "The silhouette never sees the true groups. It sees only distances."
            ),
            Mistake(
                "sees_the_gap",
                "B",
                "a and b are means over whole clusters. From the outer ring, which ring is nearer on average?",
            ),
            Mistake(
                "same_k",
                "C",
                "The score depends on which points are together, not just on how many clusters.",
            ),
        ],
        hints=[
            "Take a point on the outer ring. Estimate its mean distance to its own ring, and to the inner one."
        ],
        explanation="A point on the outer ring is nearer, on average, to the inner ring, so it scores below 0.",
    ),
)
