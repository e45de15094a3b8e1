"""Lab 07: two stepping stones, counting the U-matrix's valleys, and a grid whose edges meet."""

from functools import partial
from statistics import multimode

import numpy as np

from mlcourse.algorithms import ahc, som
from mlcourse.checking import Exercise, Mistake
from mlcourse.content.inputs import Draw, floats, ints, root_slack
from mlcourse.content.lab07_som import places_around

Place = tuple[int, int]


def move_units(weights: np.ndarray, x: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    return weights + fractions[:, :, np.newaxis] * (x - weights)


def adjacent_places(shape: Place, place: Place) -> list[Place]:
    return places_around(shape, place)


def count_valleys(U: np.ndarray, levels: np.ndarray) -> int:
    return min(multimode(_patches(level > U) for level in levels))


def wrapped_neighbourhood(shape: Place, winner: Place, sigma: float) -> np.ndarray:
    apart = np.abs(np.moveaxis(np.indices(shape), 0, 2) - winner)
    return np.exp(-(np.minimum(apart, shape - apart) ** 2).sum(axis=2) / (2 * sigma**2))


def _patches(mask: np.ndarray) -> int:
    """Single linkage joins places that are side by side, 1 apart, but not those that meet at a corner."""
    return len(set(ahc.fit(np.argwhere(mask), "single").cut(threshold=1.1))) if mask.any() else 0


def _move(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    rows, cols, d = draw.count(most=3), draw.count(least=2, most=4), draw.features()
    return draw.array(rows, cols, d), draw.array(d), rng.integers(0, 5, (rows, cols)) / 4


def _place(rng: np.random.Generator, size: int) -> tuple:
    shape = rng.integers((1, 2), min(size, 6) + 3)
    return tuple(shape.tolist()), tuple(rng.integers(shape).tolist())


def _landscape(rng: np.random.Generator, size: int) -> tuple:
    levels = np.sort(rng.permutation(9)[: 3 + size % 4]) + 0.5
    return rng.integers(0, 10, (1 + min(size // 3, 4), 5)), levels


EXTRAS = (
    Exercise(
        "move_units",
        move_units,
        examples=[(ints([[0, 0], [4, 8]]), ints(8, 4), floats([0.5, 0.25]))],
        random_case=_move,
        slack=root_slack,
        mistakes=[
            Mistake(
                "fractions_meet_features",
                lambda weights, x, fractions: weights + fractions * (x - weights),
                "NumPy lines shapes up from the right, so your fractions meet the features. Give them a third axis.",
            ),
        ],
        hints=[
            "What shape has `x - weights`? And what shape would put one fraction beside each unit?",
            "`fractions[:, :, np.newaxis]` is (rows, cols, 1), which stretches across the features.",
        ],
    ),
    Exercise(
        "adjacent_places",
        adjacent_places,
        examples=[((2, 3), (0, 1)), ((3, 3), (1, 1)), ((1, 2), (0, 1))],
        random_case=_place,
        canonical=lambda places, *_: sorted([int(row), int(col)] for row, col in places),
        mistakes=[
            Mistake(
                "minus_one",
                partial(places_around, least=-1),
                "Row or column −1 is in your list. Python would take it as the far side of the map.",
            ),
        ],
        hints=[
            "Which four places would it be, if the grid had no edges?",
            "List all four, and keep those for which `0 <= r < rows and 0 <= c < cols`.",
        ],
    ),
    Exercise(
        "count_valleys",
        count_valleys,
        examples=[(ints([1, 2, 1, 7, 1]), floats(1.5, 3, 5, 8)), (ints([1, 2, 1]), floats(2))],
        random_case=_landscape,
        hints=[
            "What does `ndimage.label(U < level)` return? Make a list of the count at each level.",
            "`np.bincount(counts)` says how often 0, 1, 2, … occur. Where is it largest?",
        ],
    ),
    Exercise(
        "wrapped_neighbourhood",
        wrapped_neighbourhood,
        examples=[((1, 5), (0, 0), 1.0), ((1, 4), (0, 3), 2.0)],
        random_case=lambda rng, size: (*_place(rng, size), float(rng.choice([0.7, 1.5, 3]))),
        mistakes=[
            Mistake("no_wrap", som.neighbourhood, "Your edges do not meet. Try the other way round too."),
        ],
        hints=[
            "On a clock, how far is 11 from 1? Which two numbers did you compare?",
            "If two units are a apart on a side of n, the other way round is n − a. `np.minimum` takes the lesser.",
        ],
    ),
)
