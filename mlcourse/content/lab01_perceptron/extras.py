"""Lab 01: two stepping stones, choosing on held-out data, the margin, and features that bend the boundary."""

from itertools import combinations_with_replacement

import numpy as np

from mlcourse.algorithms import perceptron
from mlcourse.checking import Exercise, Mistake
from mlcourse.content.inputs import Draw, floats, ints


def pattern_change(x: np.ndarray, y: int, c: int, eta: float) -> np.ndarray:
    return -eta * 0.5 * (y - c) * np.append(1, x)


def count_mistakes(w: np.ndarray, X: np.ndarray, c: np.ndarray) -> int:
    return int(np.sum(perceptron.predict(w, X) != c))


def best_candidate(candidates: np.ndarray, X: np.ndarray, c: np.ndarray) -> int:
    return int(np.argmin([count_mistakes(w, X, c) for w in candidates]))


def margin(w: np.ndarray, X: np.ndarray, c: np.ndarray) -> float:
    return float(np.min(_clearances(w, X, c)) / np.linalg.norm(w[1:]))


def with_products(X: np.ndarray) -> np.ndarray:
    products = [X[:, i] * X[:, j] for i, j in combinations_with_replacement(range(X.shape[1]), 2)]
    return np.column_stack([X, *products])


def _clearances(w: np.ndarray, X: np.ndarray, c: np.ndarray) -> np.ndarray:
    return c * (w[0] + X @ w[1:])


def _change(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    return draw.array(draw.features()), draw.choice(1, -1), draw.choice(1, -1), draw.choice(0.1, 0.5, 2)


def _problem(rng: np.random.Generator, size: int) -> tuple | None:
    """Whole numbers, so that a sum is exactly 0 or well clear of it."""
    draw = Draw(rng, size)
    n, d = draw.count(least=2, most=30), draw.features()
    w = rng.integers(-4, 5, d + 1)
    return (w, rng.integers(-4, 5, (n, d)), 2 * draw.labels(n, 2) - 1) if w[1:].any() else None


def _candidates(rng: np.random.Generator, size: int) -> tuple | None:
    problem = _problem(rng, size)
    return problem and (rng.integers(-4, 5, (rng.integers(2, 6), len(problem[0]))), *problem[1:])


def _table(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    return (draw.array(draw.count(most=20), min(draw.features(), 5)),)


_LINE = (ints([1], [3], [5]), ints(-1, 1, 1))

EXTRAS = (
    Exercise(
        "pattern_change",
        pattern_change,
        examples=[(ints(-1, 2), 1, -1, 0.25), (ints(3), -1, 1, 0.5), (ints(3, 1), 1, 1, 0.5)],
        random_case=_change,
        mistakes=[
            Mistake(
                "adds_one_to_each",
                lambda x, y, c, eta: pattern_change(1 + x, y, c, eta)[1:],
                "On an array, `[1] + x` adds 1 to every number. To put a 1 in front, write `np.append(1, x)`.",
            ),
        ],
        hints=[
            "How many numbers has the result, and how many has `x`? What is the extra input?",
            "`np.append(1, x)` puts a 1 in front. Multiply all of it by the one number −η ½ (y − c).",
        ],
    ),
    Exercise(
        "count_mistakes",
        count_mistakes,
        examples=[(ints(-4, 1), *_LINE), (ints(0, -1), *_LINE)],
        random_case=_problem,
        hints=[
            "Your `predict` gives every row's output. How would you compare them all with `c` at once?",
            "True counts as 1 and False as 0, so the sum of a mask is a count.",
        ],
    ),
    Exercise(
        "best_candidate",
        best_candidate,
        examples=[(ints([-4, 1], [-2, 1], [0, -1], [-4, 2]), *_LINE)],
        random_case=_candidates,
        hints=[
            "How would you score just one row of `candidates`?",
            "Make a list of each candidate's mistakes. `np.argmin` gives the first place where it is least.",
        ],
    ),
    Exercise(
        "margin",
        margin,
        examples=[
            (ints(-5, 3, 4), ints([3, 4], [0, 0]), ints(1, -1)),
            (floats(-4, 1), *_LINE),
            (floats(0, 1), floats([3e6], [-5e6]), ints(1, -1)),
        ],
        random_case=_problem,
        mistakes=[
            Mistake(
                "not_a_distance",
                lambda w, X, c: np.min(_clearances(w, X, c)),
                "Doubling `w` would double your margin, though the line is the same. Divide by the arrow's length.",
            ),
        ],
        hints=[
            "What is the sign of `c` times the sum when a row is right? And when it is wrong?",
            "`np.linalg.norm(w[1:])` is the length of the arrow. The margin is decided by the worst row.",
        ],
    ),
    Exercise(
        "with_products",
        with_products,
        examples=[(ints([2, 3], [-1, 4]),), (ints([2, 3, 5]),)],
        random_case=_table,
        hints=[
            "With three features, which six pairs (i, j) do you need? Write them out in order.",
            "Collect the columns in a list, and let `np.column_stack` stand them side by side.",
        ],
    ),
)
