"""Lab 00: practice in masks, dot products, axes, broadcasting and arrays with three axes."""

import numpy as np

from mlcourse.checking import Exercise, Mistake
from mlcourse.content.inputs import Draw, floats, ints, root_slack


def pass_or_fail(marks: np.ndarray, pass_mark: float) -> np.ndarray:
    return np.where(marks >= pass_mark, 1, -1)


def team_totals(X: np.ndarray, teams: np.ndarray, team: int) -> np.ndarray:
    return X[teams == team].sum(axis=0)


def bills(charges: np.ndarray, baskets: np.ndarray) -> np.ndarray:
    return charges[0] + baskets @ charges[1:]


def cheapest_shops(prices: np.ndarray) -> np.ndarray:
    return np.argmin(prices, axis=1)


def scale_rows(X: np.ndarray, factors: np.ndarray) -> np.ndarray:
    return X * factors[:, np.newaxis]


def brightest_pixel(image: np.ndarray) -> tuple[int, int]:
    return divmod(int(np.argmax(image.sum(axis=2))), image.shape[1])


def _marks(rng: np.random.Generator, size: int) -> tuple:
    marks = rng.integers(0, 101, min(size + 1, 30))
    return marks, int(rng.choice([40, marks[0]]))


def _teams(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    teams = draw.labels(draw.count(least=2, most=30), 3)
    return draw.array(len(teams), draw.features()), teams, int(rng.choice(teams))


def _shopping(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    d = draw.features()
    return rng.integers(1, 20, d + 1), rng.integers(0, 6, (draw.count(most=30), d))


def _prices(rng: np.random.Generator, size: int) -> tuple:
    items, shops = rng.integers(1, min(size, 8) + 3, 2)
    return (rng.permutation(items * shops).reshape(items, shops) + 1,)


def _rows(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    n = draw.count(most=30)
    return draw.array(n, draw.features()), rng.integers(-4, 9, n) / 2


def _image(rng: np.random.Generator, size: int) -> tuple | None:
    image = rng.integers(0, 10, (*rng.integers(1, min(size, 6) + 2, 2), 3))
    totals = image.sum(axis=2)
    return (image,) if np.sum(totals == totals.max()) == 1 else None


EXTRAS = (
    Exercise(
        "pass_or_fail",
        pass_or_fail,
        examples=[(ints(55, 39, 40), 40)],
        random_case=_marks,
        hints=[
            "Which comparison is True for exactly the marks that pass?",
            "`np.where(mask, a, b)` gives `a` wherever the mask is True, and `b` elsewhere.",
        ],
    ),
    Exercise(
        "team_totals",
        team_totals,
        examples=[(ints([1, 10], [2, 30], [6, 20]), ints(1, 0, 1), 1)],
        random_case=_teams,
        slack=lambda *case: 10 * root_slack(*case),
        hints=[
            "What does `teams == team` give? Try it in a cell of your own.",
            "`X[mask]` is a smaller table, and has a `sum` like any other.",
        ],
    ),
    Exercise(
        "bills",
        bills,
        examples=[(ints(5, 10, 3), ints([2, 1], [0, 4]))],
        random_case=_shopping,
        hints=[
            "`charges` has one more number than a basket. Which of them are prices?",
            "`baskets @ charges[1:]` is the cost of each basket's shopping. What is still to add?",
        ],
    ),
    Exercise(
        "cheapest_shops",
        cheapest_shops,
        examples=[(ints([5, 3, 4], [7, 9, 8]),), (floats([5e6, 3e6], [0.75, 0.5], [2, 0]),)],
        random_case=_prices,
        hints=[
            "`prices` is (items, shops) and the result is (items,). Which axis has gone?",
            "`np.argmin` takes an `axis`, just as `sum` does.",
        ],
    ),
    Exercise(
        "scale_rows",
        scale_rows,
        examples=[(ints([1, 10], [2, 30]), floats(2, 0.5)), (ints([1, 10], [2, 30], [6, 20]), ints(1, 0, 2))],
        random_case=_rows,
        mistakes=[
            Mistake(
                "scales_columns",
                lambda X, factors: X * factors,
                "NumPy lines shapes up from the right, so your factors meet the columns. Stand them on end first.",
            ),
        ],
        hints=[
            "`X` is (n, d) and `factors` is (n,). What shape would put one factor beside each row?",
            "`factors[:, np.newaxis]` is (n, 1), and an axis of length 1 stretches to fit.",
        ],
    ),
    Exercise(
        "brightest_pixel",
        brightest_pixel,
        examples=[(ints([[9, 0, 0], [1, 1, 1], [4, 4, 4]], [[0, 0, 0], [2, 5, 2], [0, 1, 0]]),)],
        random_case=_image,
        hints=[
            "First make a (rows, cols) table, `brightness`. Which of the axes 0, 1 and 2 must disappear?",
            "`np.unravel_index(np.argmax(brightness), brightness.shape)` is the place of its largest entry.",
        ],
    ),
)
