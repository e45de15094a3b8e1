"""Lab 02: naming a newcomer, and choosing the features."""

from itertools import combinations

import numpy as np

from mlcourse.algorithms.distances import standardise
from mlcourse.checking import Exercise, Mistake
from mlcourse.content.inputs import floats, has_clear_winners, ints, squared_table


def most_alike(X: np.ndarray, newcomer: np.ndarray) -> int:
    return int(np.argmin(_squared(X, newcomer, X.std(axis=0))))


def best_pair(X: np.ndarray, labels: np.ndarray) -> tuple[int, int]:
    return _pair(standardise(X), labels)


def _squared(X: np.ndarray, newcomer: np.ndarray, spread: np.ndarray | float) -> np.ndarray:
    return (((X - newcomer) / spread) ** 2).sum(axis=1)


def _tables(X: np.ndarray, diagonal: float = 1e12) -> dict[tuple[int, int], np.ndarray]:
    pairs = combinations(range(X.shape[1]), 2)
    return {pair: squared_table(X[:, pair], X[:, pair]) + diagonal * np.eye(len(X)) for pair in pairs}


def _pair(X: np.ndarray, labels: np.ndarray, diagonal: float = 1e12) -> tuple[int, int]:
    tables = _tables(X, diagonal)
    return max(tables, key=lambda pair: np.sum(labels[tables[pair].argmin(axis=1)] == labels))


def _measurements(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """Columns in very different units."""
    return rng.integers(1, 40, (n, d)) * 10 ** rng.integers(0, 3, d)


def _newcomer(rng: np.random.Generator, size: int) -> tuple | None:
    rows = _measurements(rng, min(size, 20) + 3, 2 + size % 3)
    X, newcomer = rows[1:], rows[0]
    is_fair = X.std(axis=0).all() and has_clear_winners(_squared(X, newcomer, X.std(axis=0))[np.newaxis], 1)
    return (X, newcomer) if is_fair else None


def _labelled(rng: np.random.Generator, size: int) -> tuple | None:
    X = _measurements(rng, min(size, 12) + 3, 3 + size % 2)
    is_fair = all(has_clear_winners(table, 1) for table in _tables(standardise(X)).values())
    return (X, rng.integers(0, 2, len(X))) if is_fair else None


EXTRAS = (
    Exercise(
        "most_alike",
        most_alike,
        examples=[(floats([39, 3800], [50, 3720], [47, 5000]), floats(38, 3700))],
        random_case=_newcomer,
        mistakes=[
            Mistake(
                "only_the_table_scaled",
                lambda X, newcomer: np.argmin(_squared(standardise(X), newcomer, 1)),
                "The table is standardised, but the newcomer is not. It needs the same μ and σ.",
            ),
        ],
        hints=[
            "One penguin has no spread of its own. Whose μ and σ could it borrow?",
            "Subtract `X.mean(axis=0)` from both the table and the newcomer, and divide both by `X.std(axis=0)`.",
        ],
    ),
    Exercise(
        "best_pair",
        best_pair,
        examples=[(ints([0, 0, 1], [9, 1, 0], [1, 8, 9], [8, 9, 7]), ints(0, 0, 1, 1))],
        random_case=_labelled,
        canonical=lambda pair, *_: sorted(pair),
        mistakes=[
            Mistake(
                "own_neighbour",
                lambda X, labels: _pair(standardise(X), labels, diagonal=0),
                "Every row is its own nearest neighbour, so every pair scores full marks. Rule out the diagonal.",
            ),
        ],
        hints=[
            "How does `find_the_species` count the matching neighbours? Do that for one pair of columns first.",
            "`X[:, [i, j]]` is two columns, and `itertools.combinations(range(d), 2)` lists the pairs in order.",
        ],
    ),
)
