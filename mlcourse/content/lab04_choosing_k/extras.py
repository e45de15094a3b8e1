"""Lab 04: the fairest plan, a palette on a budget, and k-means with weights."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mlcourse.algorithms import kmeans
from mlcourse.checking import Exercise, Mistake
from mlcourse.content.inputs import floats, has_clear_winners, ints, squared_table


def fairest_plan(X: np.ndarray, plans: np.ndarray) -> int:
    return int(np.argmin(_scores(X, plans)))


def most_colours(pixels: int, budget: float, *, per_colour: int = 24) -> int:
    return max((2**b for b in range(25) if pixels * b + per_colour * 2**b <= 8 * budget), default=1)


def weighted_round(
    X: np.ndarray, weights: np.ndarray, centroids: np.ndarray, *, total: Callable = np.sum
) -> np.ndarray:
    labels, moved = kmeans.assign(X, centroids), centroids.astype(float)
    for j in np.unique(labels):
        moved[j] = weights[labels == j] @ X[labels == j] / total(weights[labels == j])
    return moved


def _scores(X: np.ndarray, plans: np.ndarray) -> np.ndarray:
    return np.array([squared_table(X, plan).min(axis=1).max() for plan in plans])


def _plans(rng: np.random.Generator, size: int) -> tuple | None:
    d = 1 + size % 2
    X, plans = rng.integers(0, 20, (min(size, 20) + 2, d)), rng.integers(0, 20, (2 + size % 3, 2, d))
    return (X, plans) if has_clear_winners(_scores(X, plans)[np.newaxis], 1) else None


def _budget(rng: np.random.Generator, size: int) -> tuple:
    pixels = 8 * int(rng.integers(1, 5 * size + 1))
    return pixels, int(rng.integers(3, pixels + 30))


def _weighted(rng: np.random.Generator, size: int) -> tuple | None:
    n, d = min(size, 12) + 1, 1 + size % 3
    X, centroids = rng.integers(-9, 10, (n, d)), rng.integers(-9, 10, (2 + size % 2, d))
    return (
        (X, rng.integers(1, 6, n), centroids) if has_clear_winners(squared_table(X, centroids), 1) else None
    )


EXTRAS = (
    Exercise(
        "fairest_plan",
        fairest_plan,
        examples=[(ints([0], [0], [1], [10]) * km, ints([[3]], [[5]], [[9]]) * km) for km in (1, 1e6)],
        random_case=_plans,
        hints=[
            "Take one plan. How far does each town travel, and which of those numbers is the plan's score?",
            "`plan[kmeans.assign(X, plan)]` is each town's unit. Find each plan's longest journey, and then the least.",
        ],
    ),
    Exercise(
        "most_colours",
        most_colours,
        examples=[(80, 32), (80, 31), (8, 3), (1000, 9000)],
        random_case=_budget,
        mistakes=[
            Mistake(
                "palette_is_free",
                partial(most_colours, per_colour=0),
                "The palette has to be sent too, at 24 bits a colour.",
            ),
        ],
        hints=[
            "What do 80 pixels cost in bits, with 4 colours? Remember the palette.",
            "Start with b = 0, and add 1 for as long as the next b would still fit.",
        ],
    ),
    Exercise(
        "weighted_round",
        weighted_round,
        examples=[
            (ints([0], [4], [20]), ints(3, 1, 2), ints([1], [15], [50])),
            (ints([0], [4], [20]), floats(0.25, 0.5, 1.5), ints([1], [15])),
        ],
        random_case=_weighted,
        slack=lambda *_: 1e-6,
        mistakes=[
            Mistake(
                "divides_by_rows",
                partial(weighted_round, total=len),
                "You divide by the number of rows. A weighted mean divides by the total of their weights.",
            ),
        ],
        hints=[
            "Does a town's population change which unit is nearest to it? Which half of the round does it change?",
            "`np.average(rows, axis=0, weights=...)` takes a weighted mean.",
        ],
    ),
)
