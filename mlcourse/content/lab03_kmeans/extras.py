"""Lab 03: choosing one more size of T-shirt, and a round of soft k-means."""

from functools import partial

import numpy as np

from mlcourse.checking import Exercise, Mistake
from mlcourse.content.inputs import floats, ints, squared_table


def best_new_size(X: np.ndarray, sizes: np.ndarray, options: np.ndarray, allowance: np.ndarray) -> int:
    def fits(shirts: np.ndarray) -> np.ndarray:
        return np.all(np.abs(X[:, np.newaxis] - shirts) <= allowance, axis=2)

    return int(np.argmax(fits(options)[~fits(sizes).any(axis=1)].sum(axis=0)))


def soft_round(X: np.ndarray, centroids: np.ndarray, beta: float, *, shifts: bool = True) -> np.ndarray:
    squared = squared_table(X, centroids)
    claims = np.exp(-beta * (squared - squared.min(axis=1, keepdims=True) if shifts else squared))
    shares = claims / claims.sum(axis=1, keepdims=True)
    return shares.T @ X / shares.sum(axis=0)[:, np.newaxis]


def _customers(rng: np.random.Generator, size: int) -> tuple:
    d = 1 if size == 1 else 2
    X, sizes, options = (rng.integers(0, 9, (n, d)) for n in (3 * min(size, 12), 1 + size % 2, 2 + size % 3))
    return X, sizes, options, rng.integers(1, 4, d)


def _round(rng: np.random.Generator, size: int) -> tuple:
    X = rng.integers(-3, 4, (min(size, 20) + 2, 1 + size % 3))
    return X, X[: 2 + size % 2] + 0.5, float(rng.choice([0.1, 0.5, 2]))


EXTRAS = (
    Exercise(
        "best_new_size",
        best_new_size,
        examples=[(ints([1], [2], [3], [8], [9]), ints([2]), ints([2], [4], [8]), ints(1))],
        random_case=_customers,
        hints=[
            "Whose happiness can a new size change? Pick out their rows first.",
            "`np.all(np.abs(X - size) <= allowance, axis=1)` is a mask of those whom one size fits.",
            "Make `fits_none` as the cell above does. Then, for each option, count whom it fits in `X[fits_none]`.",
        ],
    ),
    Exercise(
        "soft_round",
        soft_round,
        examples=[
            (ints([0], [2], [4]), ints([0], [4]), 0.1),
            (floats([0], [4], [200]), floats([0], [4]), 1.0),  # exp(−38416) is 0 to any computer
        ],
        random_case=_round,
        slack=lambda *_: 1e-6,
        mistakes=[
            Mistake(
                "underflows",
                partial(soft_round, shifts=False),
                "For a point far from every centroid, all your claims round to 0, and 0 / 0 is NaN. Subtract each "
                "point's least squared distance first: that leaves its shares as they were.",
            ),
        ],
        hints=[
            "Start with an (n, k) table of shares. Along which axis must it add up to 1?",
            "`np.average(X, axis=0, weights=shares[:, j])` is the new centroid j.",
            "Taking one number from all of a point's squared distances changes none of its shares. Which would help?",
        ],
    ),
)
