"""Lab 02: measuring distance, and putting features on one scale."""

import math
from typing import Any

import numpy as np

from mlcourse.algorithms import distances
from mlcourse.checking import Exercise, Mistake, Question
from mlcourse.content import inputs
from mlcourse.content.inputs import Draw, floats, ints, root_slack, squared_table
from mlcourse.content.mistakes import forms, truncating, usual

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


def _columns(rng: np.random.Generator, size: int) -> tuple | None:
    draw = Draw(rng, size, tiniest=1e-5)
    X = draw.array(draw.count(least=2), draw.features())
    if rng.random() < 0.3:
        # A whole number, because the mean of three 0.1s is not quite 0.1, and `std == 0` is a fair test.
        X[:, rng.integers(X.shape[1])] = rng.integers(-3, 9)
    return (X,) if _least_spread(X) > 2e-6 else None


def _least_spread(X: np.ndarray) -> float:
    return float(min((spread for spread in (X - X[0]).std(axis=0) if spread), default=1))


def _scaled(X: np.ndarray, centre: Any, spread: Any) -> np.ndarray:
    return (X - centre) / np.where(spread > 0, spread, 1)


EXERCISES = (
    Exercise(
        "squared_distance",
        distances.squared_distance,
        examples=_PAIRS,
        random_case=_pair,
        slack=inputs.square_slack,
        situations=_NOT_A_PLANE,
        mistakes=[
            usual("takes_root", lambda x, y: np.linalg.norm(x - y)),
            usual("sums_then_squares", lambda x, y: np.sum(x - y) ** 2),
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
            usual("no_absolute", lambda x, y: np.sum(x - y)),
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
        random_case=lambda rng, size: inputs.table_of_points(rng, size, 8 if size <= 30 else 34),
        slack=root_slack,
        mistakes=[
            usual("no_root", lambda X: squared_table(X, X)),
            usual("manhattan", lambda X: np.abs(X[:, np.newaxis] - X).sum(axis=2)),
            *forms(
                "half_filled",
                [lambda X, half=half: half(np.sqrt(squared_table(X, X))) for half in (np.triu, np.tril)],
                "Only half of your table is filled in. The distance from j to i is needed as well as i to j.",
            ),
            truncating(lambda X: np.sqrt(squared_table(X, X))),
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
        cautions={"rounding gives a constant column a tiny spread": (floats([0.1], [0.1], [0.1]),)},
        situations={"a column is constant": lambda X: bool(np.any(X.std(axis=0) == 0))},
        forbidden=["sklearn.preprocessing.*", "scipy.stats.*.zscore", "scipy.stats.*.zmap"],
        mistakes=[
            *forms(
                "whole_table",
                (
                    lambda X: _scaled(X, X.mean(), X.std()),
                    lambda X: (X - X.mean()) / X.std(),
                    lambda X: _scaled(X, X.mean(axis=0), X.std()),
                ),
                "You use one mean or spread for the whole table, so a feature in grams still swamps one in "
                "metres. Each column needs its own.",
            ),
            Mistake(
                "along_rows",
                lambda X: _scaled(X, X.mean(axis=1, keepdims=True), X.std(axis=1, keepdims=True)),
                "You standardise each row, which mixes different features. It is the columns that need one scale.",
            ),
            usual("divides_by_variance", lambda X: _scaled(X, X.mean(axis=0), X.var(axis=0))),
            *forms(
                "sample_deviation",
                (
                    lambda X: _scaled(X, X.mean(axis=0), X.std(axis=0, ddof=1)),
                    lambda X: (
                        _scaled(X, X.mean(axis=0), X.std(axis=0, ddof=1)) * (1 if len(X) > 1 else np.nan)
                    ),
                ),
                "Your standard deviation divides by n − 1, as pandas does by default. Here it divides by n.",
            ),
            Mistake(
                "constant_column",
                lambda X: (X - X.mean(axis=0)) / X.std(axis=0),
                "A constant column has no spread, so you divide 0 by 0, and its `nan` would spoil every distance. "
                "Such a column should become 0.",
            ),
            usual("not_centred", lambda X: _scaled(X, 0, X.std(axis=0))),
            Mistake(
                "min_max",
                lambda X: _scaled(X, X.min(axis=0), np.ptp(X, axis=0)),
                "You squeeze each column into 0 to 1, which is another kind of scaling. Aim for mean 0 and spread 1.",
            ),
            truncating(lambda X: _scaled(X, X.mean(axis=0), X.std(axis=0))),
        ],
        hints=[
            "`X.mean(axis=0)` gives a number for each column, and NumPy will subtract it from every row.",
            "Once its mean is gone, a constant column is already 0. What could you safely divide it by?",
        ],
    ),
)


_PIP, _SQUEAK, _WILFRED = [38, 3.7], [39, 3.8], [50, 3.72]

QUESTIONS = (
    Question(
        "which_are_clustering",
        "AD",
        options="ABCD",
        mistakes=[
            *forms("only_one", "AD", "That one is clustering. Is it the only job with no labels?"),
            *forms(
                "grouping_is_clustering",
                ("C", "AC", "CD", "ACD"),
                "The scans end up in groups, but who decided what the groups are?",
            ),
            *forms(
                "typed_is_unlabelled",
                ("B", "AB", "BD", "ABD"),
                "What people typed in is each envelope's label.",
            ),
            Mistake(
                "swapped", "BC", "Those two learn from right answers. Clustering has none to learn from."
            ),
            *forms(
                "labels_overlooked",
                ("ABC", "BCD", "ABCD"),
                "Some of those learn from answers that people supplied.",
            ),
        ],
        hints=[
            "For each job, ask whether anybody has supplied the right answers.",
            "Could you list the groups before seeing the data? If so, it is not clustering.",
        ],
        explanation="Nobody has named the events or the kinds of fan. The typists and the doctor supplied labels.",
    ),
    Question(
        "dis_by_hand",
        distances.squared_distance([2, -1, 5], [4, 2, -1]),
        mistakes=[
            usual("takes_root", 7),
            Mistake("unsquared", 11, "Square each difference before you add them up."),
            usual("sums_then_squares", 1),
            Mistake("two_features_only", 13, "There is a third feature too."),
            *forms("lost_a_sign", (21, 29, 41), "Mind the minus signs: from −1 to 2, say, is a gap of 3."),
        ],
        hints=["Write down the three differences first.", "Square each, and add. No root is needed."],
        explanation="The differences are −2, −3 and 6, and 4 + 9 + 36 = 49.",
    ),
    Question(
        "nearest_cafe",
        [0, 1],
        mistakes=[
            Mistake(
                "always_euclidean", [0, 0], "The taxi cannot go diagonally. Count the blocks to each café."
            ),
            Mistake(
                "always_manhattan", [1, 1], "For Euclidean distance, square the differences before adding."
            ),
            *forms(
                "gave_distances",
                [[far, 5] for far in (4.2, 4.24, 18**0.5, 18)],
                "Those are the distances. Give the numbers of the cafés.",
            ),
            Mistake("swapped", [1, 0], "Check the order: Euclidean comes first."),
            usual("no_absolute", [0, 2]),
        ],
        hints=[
            "Make a table, with a column for each café and a row for each measure.",
            "Squared distances will do for the first row, because they have the same winner.",
        ],
        explanation="The squared distances are 18, 25 and 20, but the taxi rides are 6, 5 and 6 blocks.",
    ),
    Question(
        "distinct_pairs",
        math.comb(100, 2),
        mistakes=[
            Mistake("whole_table", 10_000, "That is every entry. Some are 0, and the rest come in twos."),
            Mistake("both_halves", 9_900, "You have left out the diagonal, but counted each pair twice."),
            Mistake("half_the_table", 5_000, "Nearly. Take away the diagonal before you halve."),
            Mistake("with_diagonal", 5_050, "Nearly. A point's distance from itself needs no measuring."),
            Mistake(
                "one_each", 100, "Three points took three, but try four points: how many pairs are there?"
            ),
        ],
        hints=[
            "How many entries has the table, and how many of them are on the diagonal?",
            "Each of the others appears twice.",
        ],
        explanation="It is n(n − 1)/2. Ten times the points take about a hundred times the work, as lab 05 will find.",
    ),
    Question(
        "in_kilograms",
        [distances.squared_distance(_PIP, other) for other in (_SQUEAK, _WILFRED)],
        decimals=2,
        mistakes=[
            usual("takes_root", [1.005, 12]),
            Mistake("mass_unsquared", [1.1, 144.02], "The difference in mass is squared too."),
            Mistake(
                "scaled_the_total", [10.001, 0.544], "Convert only the masses, and do so before squaring."
            ),
            Mistake("rounded_away", [1, 144], "The masses still add a little. Keep two decimal places."),
            Mistake("swapped", [144, 1.01], "Check the order: Squeak comes first."),
        ],
        hints=["Pip is now the point (38, 3.7).", "A difference of 100 g is 0.1 kg. What is its square?"],
        explanation="They are 1² + 0.1² and 12² + 0.02². Now the bill decides, and the mass hardly counts.",
    ),
    Question(
        "z_by_hand",
        distances.standardise([1, 3, 4, 5, 7]),
        decimals=2,
        mistakes=[
            Mistake("centred_only", [-3, -1, 0, 1, 3], "The mean is now 0. Next, divide by σ."),
            usual("divides_by_variance", [-0.75, -0.25, 0, 0.25, 0.75]),
            Mistake(
                "sample_deviation",
                [gap / math.sqrt(5) for gap in (-3, -1, 0, 1, 3)],
                "Your σ divides by n − 1, as some calculators do. Here it divides by n.",
            ),
            usual("not_centred", [0.5, 1.5, 2, 2.5, 3.5]),
            Mistake(
                "backwards", [1.5, 0.5, 0, -0.5, -1.5], "A value below the mean should come out negative."
            ),
        ],
        hints=[
            "Find the mean, and subtract it from each value.",
            "Square those five gaps, take their mean, and then its root. That is σ.",
        ],
        explanation="The mean is 4. The squared gaps 9, 1, 0, 1 and 9 have a mean of 4, so σ = 2.",
    ),
    Question(
        "groups_within_groups",
        "D",
        options="ABCD",
        mistakes=[
            Mistake(
                "partition", "A", "A partition could show the two, or the six. Can it show both at once?"
            ),
            Mistake("merging_only", "B", "Merging does give it. Now compare the two trees in the diagram."),
            Mistake(
                "splitting_only", "C", "Splitting does give it. Now compare the two trees in the diagram."
            ),
        ],
        hints=["Which of the three diagrams show a group inside another group?"],
        explanation="Both build a hierarchy, from opposite ends. One level of it has two groups, and another six.",
    ),
)
