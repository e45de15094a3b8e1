"""Inputs for lab 01. A sum is either exactly 0 in any arithmetic, or clear of it."""

import numpy as np

from mlcourse.content.inputs import Draw, floats, ints

ROWS = [
    (floats(-1, 1, 2), floats([2, 1], [-1, 0]), ints(-1, 1), 0.5),
    (floats(0, 1, 1), floats([-1, 2], [1, 1]), ints(-1, 1), 0.5),
    (floats(1, 2, -1), floats([1, 1], [0, 3]), ints(1, -1), 0.25),  # already right
    (floats(0, 0, 0), floats([1, 2], [2, 1]), ints(1, 1), 0.5),
    (floats(0, 0, 0), floats([1, 2], [2, 1]), ints(-1, 1), 1),
    (floats(0, 0, 0), floats([1, 2], [2, 1]), ints(-1, -1), 2.0),
    (ints(1, 0, 1), ints([1, 2], [3, -2]), ints(-1, 1), 0.25),
    (floats(0, 2**-40), floats([1], [-1]), ints(1, 1), 0.5),  # a tiny sum is still above 0
    (floats(-1, 2, 1), floats([1, 2], [1, -3]), ints(-1, 1), 0.5),  # a column of ones is not the bias input
    # A row comes twice, and only the bias can learn from it.
    (floats(2, 1), floats([0], [0]), ints(-1, -1), 0.5),
]

_CORNERS = floats([0, 0], [0, 1], [1, 0], [1, 1])
RUNS = [
    *((*row, cap) for row in ROWS[:4] for cap in (1, 10)),
    *(
        (floats(0, 0, 0), _CORNERS, ints(-1, -1, -1, 1), 1.0, cap) for cap in (4, 5, 6)
    ),  # AND takes five epochs
    (floats(0, 0, 0), _CORNERS, ints(-1, 1, 1, -1), 1.0, 7),  # XOR: the weights come back to where they were
    (floats(0, 0), floats([1], [1]), ints(1, -1), 1.0, 3),
    (floats(0, 4), np.ones((101, 1)), ints(-1, *[1] * 100), 0.25, 1),  # nearly all is not all
]
LONG_RUN = (floats(0, 0), floats([10], [11]), ints(-1, 1), 1.0, 120)  # It takes over a hundred epochs.


def line(rng: np.random.Generator, size: int) -> tuple | None:
    w = Draw(rng, size).array(3)
    return (w,) if w[2] else None


def rows_to_predict(rng: np.random.Generator, size: int) -> tuple | None:
    w, X, _, _ = _problem(Draw(rng, size), 260)
    return (w, X) if _is_clear(w, X, np.abs(w)) else None


def step(rng: np.random.Generator, size: int) -> tuple | None:
    w, X, c, eta = _problem(Draw(rng, size), 1)
    return (w, X[0], int(c[0]), eta) if _is_clear(w, X, np.abs(w)) else None


def pattern(rng: np.random.Generator, size: int) -> tuple | None:
    case = step(rng, size)
    return case and case[:3]


def batch(rng: np.random.Generator, size: int) -> tuple | None:
    w, X, c, eta = _problem(Draw(rng, size), 260)
    return (w, X, c, eta) if _is_clear(w, X, np.abs(w)) else None


def epoch(rng: np.random.Generator, size: int) -> tuple | None:
    case = _problem(Draw(rng, size), 130)
    return case if _stays_clear(*case, 1) else None


def run(rng: np.random.Generator, size: int) -> tuple | None:
    draw = Draw(rng, size)
    w, X, c, eta = _problem(draw, 8 if size <= 12 else 20)
    if rng.random() < 0.6:  # Make it separable.
        sums = X @ rng.normal(size=X.shape[1])
        c = np.where(sums > sums.mean(), 1, -1)
    cap = draw.choice(1, 2, 3, 4, 6)
    return (w, X, c, eta, cap) if _stays_clear(w, X, c, eta, cap) else None


def _problem(draw: Draw, most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    n, d = draw.count(most=most), draw.features()
    etas = (0.5, 0.25, 2.0, 1) if draw.size in (1, 2, 3, 11) else (0.1, 0.01, 0.37, 1e-4, 3, 12.5)
    X = draw.array(n, d) + 20 * (draw.size == 9) * draw.rng.integers(0, 3, d)  # so that sums take both signs
    return draw.array(d + 1), X, 2 * draw.labels(n, 2) - 1, draw.choice(*etas)


def _is_exact(*values: np.ndarray | float) -> bool:
    return all(np.all(np.asarray(value) * 4 % 1 == 0) for value in values)


def _is_clear(w: np.ndarray, X: np.ndarray, reach: np.ndarray) -> bool:
    """Whether rounding cannot change any output. `reach` is how large each weight has been."""
    margins = np.abs(w[0] + X @ w[1:]) - 1e-5 * (reach[0] + np.abs(X) @ reach[1:])
    return bool(margins.min() > 0) or _is_exact(w, X)


def _stays_clear(w: np.ndarray, X: np.ndarray, c: np.ndarray, eta: float, epochs: int) -> bool:
    if _is_exact(w, X, eta):
        return True
    inputs = np.column_stack([np.ones(len(X)), X])
    reach = np.abs(w) + eta * np.abs(inputs).max(axis=0)
    margins = 1e-5 * np.abs(inputs) @ reach
    for _ in range(epochs):
        if np.any(np.abs(inputs @ w) <= margins):
            return False
        for x, target, margin in zip(inputs, c, margins, strict=True):
            if abs(total := x @ w) <= margin:
                return False
            if (total > 0) != (target > 0):
                w = w + eta * target * x
    return bool(np.all(np.abs(inputs @ w) > margins))
