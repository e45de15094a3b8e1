"""Lab 02: measuring distance, and putting features on one scale."""

from typing import Any

import numpy as np

from mlcourse.algorithms import distances
from mlcourse.checking import Exercise, Mistake
from mlcourse.content.inputs import TRUNCATES, Draw, floats, ints, root_slack, square_slack, squared_table

_PAIRS = [
    (floats(1, 2), floats(4, -2)),
    (floats(0, 1, 5), floats(2, 1, 2)),
    (ints(1, 7), ints(4, 3)),
    (floats(2), floats(2)),
    (ints(1, 2), floats(0.5, 4)),
    (floats(0.5, 4), ints(1, 2)),
]
_NOT_A_PLANE = {"the points do not have exactly two features": lambda x, y: len(x) != 2}
_TWO_ONLY = "You use only the first two features. A point may have any number of them."


def _pair(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    if size > 12:
        return tuple(rng.normal(size=(2, size)))
    d = draw.count()
    return draw.array(d), draw.array(d)


def _points(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    return (draw.array(draw.count(most=8 if size <= 30 else 34), draw.features()),)


def _columns(rng: np.random.Generator, size: int) -> tuple | None:
    draw = Draw(rng, size, tiniest=1e-5)
    X = draw.array(draw.count(least=2), draw.features())
    if rng.random() < 0.3:
        # A whole number, because the mean of three 0.1s is not quite 0.1, and `std == 0` is a fair test.
        X[:, rng.integers(X.shape[1])] = rng.integers(-3, 9)
    return (X,) if _least_spread(X) > 2e-6 else None


def _least_spread(X: np.ndarray) -> float:
    return float(min((spread for spread in X.std(axis=0) if spread), default=1))


def _scaled(X: np.ndarray, centre: Any, spread: Any) -> np.ndarray:
    return (X - centre) / np.where(spread > 0, spread, 1)


EXERCISES = (
    Exercise(
        "squared_distance",
        distances.squared_distance,
        examples=_PAIRS,
        random_case=_pair,
        slack=square_slack,
        situations=_NOT_A_PLANE,
        mistakes=[
            Mistake(
                "takes_root",
                lambda x, y: np.linalg.norm(x - y),
                "This is the distance itself. The lecture's measure is its square, so no root is needed.",
            ),
            Mistake(
                "sums_then_squares",
                lambda x, y: np.sum(x - y) ** 2,
                "You add the differences and then square, so a +3 and a -3 cancel. Look at the order of the steps.",
            ),
            Mistake(
                "absolute_differences",
                lambda x, y: np.abs(x - y).sum(),
                "You add absolute differences, which is the Manhattan distance. Here large gaps count for more.",
            ),
            Mistake(
                "difference_of_squares",
                lambda x, y: np.sum(x**2 - y**2),
                "You square each point and then subtract, which can even be negative. Subtract first.",
            ),
            Mistake("two_features_only", lambda x, y: (x[0] - y[0]) ** 2 + (x[1] - y[1]) ** 2, _TWO_ONLY),
            Mistake("two_features_only", lambda x, y: np.sum((x - y)[:2] ** 2), _TWO_ONLY),
            Mistake(
                "caret_as_power",
                lambda x, y: np.sum((x - y) ^ 2),
                "In Python `^` is not a power: it flips the bits of integers, and refuses floats. A power is `**`.",
            ),
            Mistake(
                "not_summed",
                lambda x, y: (x - y) ** 2,
                "You have a number for each feature. A distance combines them into one.",
            ),
            Mistake(
                "averages",
                lambda x, y: np.mean((x - y) ** 2),
                "You take the mean over the features, so the result is d times too small. They are added up.",
            ),
        ],
        hints=[
            "`x - y` gives the difference in every feature at once.",
            "For (1, 2) and (4, 6) the answer is 9 + 16. Which steps gave that, and in what order?",
        ],
    ),
    Exercise(
        "manhattan_distance",
        distances.manhattan_distance,
        examples=_PAIRS,
        random_case=_pair,
        slack=root_slack,
        situations=_NOT_A_PLANE,
        mistakes=[
            Mistake(
                "no_absolute",
                lambda x, y: np.sum(x - y),
                "Your differences keep their signs, so a step east cancels a step south. Every step counts.",
            ),
            Mistake(
                "absolute_of_sum",
                lambda x, y: abs(np.sum(x - y)),
                "You drop the sign after adding up, when the differences have already cancelled. Drop it sooner.",
            ),
            Mistake(
                "straight_line",
                lambda x, y: np.linalg.norm(x - y),
                "This is the straight-line distance. A taxi has to keep to the streets, one feature at a time.",
            ),
            Mistake(
                "largest_only",
                lambda x, y: np.abs(x - y).max(),
                "You keep only the largest difference. The walk covers every one of them.",
            ),
            Mistake("two_features_only", lambda x, y: abs(x[0] - y[0]) + abs(x[1] - y[1]), _TWO_ONLY),
        ],
        hints=[
            "From (1, 2) to (4, -2) is 3 blocks east and 4 south: 7 in all.",
            "`np.abs` drops the sign of every number in an array.",
        ],
    ),
    Exercise(
        "pairwise_distances",
        distances.pairwise_distances,
        examples=[(floats([0, 0], [3, 4]),), (floats([0, 0], [3, 4], [3, 0]),), (ints([0, 0], [1, 1]),)],
        random_case=_points,
        slack=root_slack,
        mistakes=[
            Mistake(
                "no_root",
                lambda X: squared_table(X, X),
                "Your table holds squared distances. This one should hold the distances themselves.",
            ),
            Mistake(
                "manhattan",
                lambda X: np.abs(X[:, np.newaxis] - X).sum(axis=2),
                "These are Manhattan distances. Did you take the root of each square before adding them up?",
            ),
            *(
                Mistake(
                    "half_filled",
                    lambda X, half=half: half(np.sqrt(squared_table(X, X))),
                    "Only half of your table is filled in. The distance from j to i is needed as well as i to j.",
                )
                for half in (np.triu, np.tril)
            ),
            Mistake(
                "between_columns",
                lambda X: np.sqrt(squared_table(X.T, X.T)),
                "You measure between the columns of `X`. The points are its rows.",
            ),
            Mistake("truncates", lambda X: np.sqrt(squared_table(X, X)).astype(X.dtype), TRUNCATES),
        ],
        hints=[
            "Entry [i, j] is about rows i and j of `X`. Two loops are fine.",
            "Start from `np.zeros((n, n))`. Your `squared_distance` is one step away from each entry.",
        ],
    ),
    Exercise(
        "standardise",
        distances.standardise,
        examples=[
            (floats([1, 10], [5, 30]),),
            (floats([1, 7], [5, 7]),),
            (floats([3, 4]),),
            (ints([0], [1], [5]),),
            (floats([1000], [1000.004]),),
        ],
        random_case=_columns,
        # Adding 1e-8 to the spread is a common guard against 0, and no reason to lose the marks.
        slack=lambda X: 2e-8 * len(X) ** 0.5 / _least_spread(X),
        situations={"a column is constant": lambda X: bool(np.any(X.std(axis=0) == 0))},
        forbidden=["sklearn.preprocessing.*", "scipy.stats.*.zscore", "scipy.stats.*.zmap"],
        mistakes=[
            *(
                Mistake(
                    "whole_table",
                    wrong,
                    "You use one mean or spread for the whole table, so a feature in grams still swamps one in "
                    "metres. Each column needs its own.",
                )
                for wrong in (
                    lambda X: _scaled(X, X.mean(), X.std()),
                    lambda X: (X - X.mean()) / X.std(),
                    lambda X: _scaled(X, X.mean(axis=0), X.std()),
                )
            ),
            Mistake(
                "along_rows",
                lambda X: _scaled(X, X.mean(axis=1, keepdims=True), X.std(axis=1, keepdims=True)),
                "You standardise each row, which mixes different features. It is the columns that need one scale.",
            ),
            Mistake(
                "divides_by_variance",
                lambda X: _scaled(X, X.mean(axis=0), X.var(axis=0)),
                "You divide by the variance, which is in squared units, so the spread does not come out as 1.",
            ),
            *(
                Mistake(
                    "sample_deviation",
                    wrong,
                    "Your standard deviation divides by n − 1, as pandas does by default. Here it divides by n.",
                )
                for wrong in (
                    lambda X: _scaled(X, X.mean(axis=0), X.std(axis=0, ddof=1)),
                    lambda X: (
                        _scaled(X, X.mean(axis=0), X.std(axis=0, ddof=1)) * (1 if len(X) > 1 else np.nan)
                    ),
                )
            ),
            Mistake(
                "constant_column",
                lambda X: (X - X.mean(axis=0)) / X.std(axis=0),
                "A constant column has no spread, so you divide 0 by 0, and its `nan` would spoil every distance. "
                "Such a column should become 0.",
            ),
            Mistake(
                "not_centred",
                lambda X: _scaled(X, 0, X.std(axis=0)),
                "The spread is right, but your columns do not have mean 0. There is a step before dividing.",
            ),
            Mistake(
                "min_max",
                lambda X: _scaled(X, X.min(axis=0), np.ptp(X, axis=0)),
                "You squeeze each column into 0 to 1, which is another kind of scaling. Aim for mean 0 and spread 1.",
            ),
            Mistake(
                "truncates", lambda X: _scaled(X, X.mean(axis=0), X.std(axis=0)).astype(X.dtype), TRUNCATES
            ),
        ],
        hints=[
            "`X.mean(axis=0)` gives a number for each column, and NumPy will subtract it from every row.",
            "Once its mean is gone, a constant column is already 0. What could you safely divide it by?",
        ],
    ),
)
