"""Inputs for lab 07. Maps are rarely square, and a step that moves weights always has a clear winner."""

import numpy as np

from mlcourse.content.inputs import Draw, floats, has_clear_winners, ints, magnitude, squared_table
from mlcourse.content.lab03_kmeans.cases import NEAREST

_STRIP, _MAP = floats([[0], [4], [8]]), floats([[0], [2], [9]], [[4], [6], [13]])

WINNERS = [
    (_MAP, floats(8)),
    (_MAP, floats(4)),
    (floats([[3, 0], [2, 2]]), floats(0, 0)),  # nearest in a straight line, but not along the streets
    (floats([[1], [3]], [[3], [1]]), floats(2)),  # a tie
    (floats([[5], [1]], [[3], [5]]), floats(2)),  # a tie, but not in the first row and column at once
    *((units[np.newaxis], X[0]) for X, units in NEAREST),
]
GRIDS = [((1, 3), (0, 0), 2.0), ((2, 3), (0, 1), 1.0), ((3, 2), (2, 0), 2), ((1, 1), (0, 0), 0.5)]
PULLS = [
    (_STRIP, floats(1), 0.5, 2.0),
    (floats([[0, 0], [4, 2]]), floats(4, 4), 0.5, 1.0),
    (_MAP, floats(8), 0.25, 0.5),
    (ints([[0], [5]]), ints(1), 0.5, 1),
    (_STRIP, floats(4), 0.5, 1.0),  # the winner has nowhere to go, but its neighbours do
    (ints([[0], [1]]), floats(0.75), 0.5, 1.0),
]
DECAYS = [
    (8.0, 2.0, 1, 2),
    (8.0, 1.0, 0, 3),
    (8.0, 1.0, 3, 3),
    (16, 1, 1, 4),
    (2.0, 2.0, 1, 1),
    (1.0, 9.0, 1, 2),
]
TRAININGS = [
    (floats([[0], [8]]), floats([2], [7]), floats(0.5), floats(1)),
    (floats([[0]]), floats([8]), floats(0.5, 0.25), floats(2, 1)),
    (floats([[0], [8]]), floats([2]), floats(0.5, 0.5), floats(2, 1)),
    (floats([[0]]), floats([8], [0]), floats(0.5, 0.25), floats(1, 1)),
    (ints([[0], [5]]), ints([1]), floats(0.5), ints(1)),
    (floats([[0], [8]]), floats([0], [0]), floats(0.5), floats(1)),
    (floats([[0], [8]]), floats([2]), np.linspace(0.1, 0.01, 24), np.linspace(2, 0.5, 24)),
]
MAPS = [
    (floats([[0], [2], [8]]),),
    (floats([[0], [2]], [[6], [10]]),),
    (floats([[0, 0]], [[3, 4]]),),
    (ints([[1], [1], [4]]),),  # a distance of 0 is still a neighbour
]


def _weights(draw: Draw, most: int = 4) -> np.ndarray:
    rows, cols = (draw.count(most=most), draw.count(most=most)) if draw.size <= 12 else (most + 1, 3 * most)
    return draw.array(*((cols, rows) if draw.size == 30 else (rows, cols)), draw.features())


def _sigma(draw: Draw) -> float:
    return draw.choice(0.5, 2.0, 1, 3) if draw.size <= 4 else float(10 ** draw.rng.uniform(-0.8, 1.1))


def winner(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    weights = _weights(draw)
    return weights, draw.array(weights.shape[2])


def grid(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    rows, cols = draw.count(most=20), draw.count(most=14)
    return (rows, cols), (int(rng.integers(rows)), int(rng.integers(cols))), _sigma(draw)


def pull(rng: np.random.Generator, size: int) -> tuple | None:
    draw, (weights, x) = Draw(rng, size), winner(rng, size)
    eta, sigma = draw.choice(0.5, 0.25, 1) if size <= 3 else draw.choice(0.9, 0.3, 0.07, 0.003), _sigma(draw)
    return (weights, x, eta, sigma) if _stays_clear(weights, x[np.newaxis], [eta], [sigma]) else None


def decay(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    steps = draw.count() * (1 if size <= 6 else 37)
    ends = rng.integers(1, 17, 2) if size <= 4 else 10 ** rng.uniform(-3, 1, 2) * draw.scale
    end, start = sorted(ends.tolist(), reverse=rng.random() < 0.15)
    return start, end, int(rng.integers(steps + 1)), steps


def training(rng: np.random.Generator, size: int) -> tuple | None:
    draw = Draw(rng, size)
    weights = _weights(Draw(rng, min(size, 12)), 3)
    weights = draw.array(*weights.shape)
    n, epochs = (draw.count(most=3), draw.count(most=3)) if size < 100 else (34, 1)
    X, etas = draw.array(n, weights.shape[2]), rng.choice([0.75, 0.5, 0.25, 0.02], epochs)
    sigmas = np.array([_sigma(draw) for _ in etas], dtype=float)
    return (weights, X, etas, sigmas) if _stays_clear(weights, X, etas, sigmas) else None


def trained_map(rng: np.random.Generator, size: int) -> tuple | None:
    weights = _weights(Draw(rng, size))
    return (weights,) if weights.shape[:2] != (1, 1) else None


def _stays_clear(
    weights: np.ndarray, X: np.ndarray, etas: np.ndarray | list, sigmas: np.ndarray | list
) -> bool:
    places, size = np.argwhere(np.ones(weights.shape[:2])), magnitude(weights, X)
    units, apart = weights.reshape(len(places), -1), squared_table(places, places)
    for eta, sigma in zip(etas, sigmas, strict=True):
        for x in X:
            squared = squared_table(x[np.newaxis], units)
            if not has_clear_winners(squared, size):
                return False
            units = units + eta * np.exp(-apart[:, [squared.argmin()]] / (2 * sigma**2)) * (x - units)
    return True
