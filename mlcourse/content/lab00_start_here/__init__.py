"""Lab 00: two warm-ups, for learning how checks and hints work."""

from functools import partial

import numpy as np

from mlcourse.checking import Exercise, Mistake
from mlcourse.content.inputs import floats, root_slack, table_of_points
from mlcourse.content.mistakes import usual


def column_means(X: np.ndarray) -> np.ndarray:
    return X.mean(axis=0)


def row_lengths(X: np.ndarray) -> np.ndarray:
    return np.sqrt((X**2).sum(axis=1))


EXERCISES = (
    Exercise(
        "column_means",
        column_means,
        examples=[(floats([1, 10], [3, 20]),), (floats([1, 4], [2, 4], [9, 1]),)],
        random_case=partial(table_of_points, most=30),
        slack=root_slack,
        mistakes=[
            usual("no_axis", lambda X: X.mean()),
            Mistake(
                "wrong_axis",
                lambda X: X.mean(axis=1),
                "You have a mean for each row. In NumPy, the `axis` that is named is the one that disappears.",
            ),
            Mistake(
                "sums", lambda X: X.sum(axis=0), "These are the columns' totals. A mean needs one more step."
            ),
        ],
        hints=[
            "`X` has shape (n, d), and the result has shape (d,). Which axis has gone?",
            "Arrays have a `mean` method, which takes an `axis`.",
        ],
    ),
    Exercise(
        "row_lengths",
        row_lengths,
        examples=[(floats([3, 4], [0, -2]),), (floats([1, 2, 2]),)],
        random_case=partial(table_of_points, most=30),
        mistakes=[
            usual("no_root", lambda X: (X**2).sum(axis=1)),
            Mistake(
                "wrong_axis",
                lambda X: np.sqrt((X**2).sum(axis=0)),
                "You have a length for each column. In NumPy, the `axis` that is named is the one that disappears.",
            ),
            usual("no_axis", lambda X: np.sqrt((X**2).sum())),
        ],
        hints=[
            "The row (3, 4) has length 5. Which three steps took you there?",
            "`X ** 2` and `np.sqrt` work on every number at once, and `sum` takes an `axis`.",
            "Or loop: `for row in X` gives one row at a time, however many numbers it has. Collect the lengths.",
        ],
    ),
)
QUESTIONS = ()
