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
    X: np.ndarray, weights: np.ndarray, centroids: np.ndarray, *, total: Callable = np.sum, keep: bool = True
) -> np.ndarray:
    labels, moved = kmeans.assign(X, centroids), centroids * float(keep)
    for j in np.unique(labels):
        moved[j] = weights[labels == j] @ X[labels == j] / total(weights[labels == j])
    return moved


def _scores(X: np.ndarray, plans: np.ndarray, unit: Callable = np.min, town: Callable = np.max) -> np.ndarray:
    return np.array([town(unit(squared_table(X, plan), axis=1)) for plan in plans])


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
        mistakes=[
            Mistake(
                "least_distortion",
                lambda X, plans: np.argmin(_scores(X, plans, town=np.sum)),
                "You choose the plan with the least distortion. Here, only its worst journey counts.",
            ),
            Mistake(
                "farthest_unit",
                lambda X, plans: np.argmin(_scores(X, plans, unit=np.max)),
                "Your towns travel to their farthest unit. Each goes to its nearest; then look for the worst off.",
            ),
            Mistake(
                "keeps_the_worst",
                lambda X, plans: np.argmax(_scores(X, plans)),
                "You find each plan's longest journey, but then choose the plan in which it is longest.",
            ),
        ],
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
            Mistake(
                "a_bit_for_each_colour",
                lambda pixels, budget: max(
                    2**b for b in range(25) if b == 0 or (pixels + 24) * 2**b <= 8 * budget
                ),
                "You give each pixel k bits. It needs only b, where k is 2 to the power b: 3 bits for 8 colours.",
            ),
            Mistake(
                "bytes_as_bits",
                lambda pixels, budget: most_colours(pixels, budget / 8),
                "The budget is in bytes, and each of those is 8 bits.",
            ),
            Mistake(
                "bits_not_colours",
                lambda pixels, budget: most_colours(pixels, budget).bit_length() - 1,
                "This is the number of bits for each pixel. How many colours can they tell apart?",
            ),
            Mistake(
                "exact_fit_refused",
                lambda pixels, budget: most_colours(pixels, budget - 1 / 8),
                "A picture that uses exactly the budget still fits.",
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
                "ignores_weights",
                lambda X, weights, centroids: weighted_round(X, np.ones(len(X)), centroids),
                "Every row counts once, as in plain k-means. A row of weight 3 should count three times.",
            ),
            Mistake(
                "divides_by_rows",
                partial(weighted_round, total=len),
                "You divide by the number of rows. A weighted mean divides by the total of their weights.",
            ),
            Mistake(
                "empty_goes_to_origin",
                partial(weighted_round, keep=False),
                "A centroid with no rows jumps to 0. It should stay where it is.",
            ),
        ],
        hints=[
            "Does a town's population change which unit is nearest to it? Which half of the round does it change?",
            "`np.average(rows, axis=0, weights=...)` takes a weighted mean.",
        ],
    ),
)
