"""Lab 07: the self-organising map."""

from typing import Any

import numpy as np

from mlcourse.algorithms import som
from mlcourse.checking import Exercise
from mlcourse.content.inputs import as_indices, first_of_ties, root_slack, squared_table
from mlcourse.content.lab07_som import cases, mistakes
from mlcourse.content.result_pictures import grid

_NOT_SQUARE = {"the map is not square": lambda weights, *_: weights.shape[0] != weights.shape[1]}


def _first_such_unit(unit: Any, weights: np.ndarray, x: np.ndarray) -> np.ndarray:
    row, col = as_indices(unit, (2,), weights.shape[:2])
    squared = squared_table(x[np.newaxis], weights.reshape(-1, len(x)))
    return first_of_ties(np.array([row * weights.shape[1] + col]), squared)


def _distances_with_winner(unit: Any, weights: np.ndarray, x: np.ndarray) -> str | None:
    ringed = np.zeros(weights.shape[:2], dtype=bool)
    ringed[tuple(as_indices(unit, (2,), ringed.shape))] = True
    return grid(np.linalg.norm(weights - x, axis=2), ringed)


def _one_feature(moved: Any, *_: Any) -> str | None:
    return grid(np.squeeze(moved, axis=2))


EXERCISES = (
    Exercise(
        "best_matching_unit",
        som.best_matching_unit,
        examples=cases.WINNERS,
        random_case=cases.winner,
        canonical=_first_such_unit,
        mistakes=mistakes.BEST_MATCHING_UNIT,
        situations=_NOT_SQUARE,
        picture=_distances_with_winner,
        hints=[
            "First make a (rows, cols) table of each unit's squared distance from `x`.",
            "`argmin` gives one flat position. `np.unravel_index` turns it into a row and a column.",
        ],
    ),
    Exercise(
        "neighbourhood",
        som.neighbourhood,
        examples=cases.GRIDS,
        random_case=cases.grid,
        mistakes=mistakes.NEIGHBOURHOOD,
        situations={"the map is not square": lambda shape, *_: shape[0] != shape[1]},
        picture=lambda h, *_: grid(h, most=1),
        hints=[
            "No weights are involved: g is about places on the grid. From (0, 0) to (1, 2), g² is 5.",
            "`np.indices(shape)` gives every unit's row and every unit's column. Two loops are fine too.",
        ],
    ),
    Exercise(
        "pull_towards",
        som.pull_towards,
        examples=cases.PULLS,
        random_case=cases.pull,
        mistakes=mistakes.PULL_TOWARDS,
        situations=_NOT_SQUARE,
        picture=_one_feature,
        hints=[
            "Find the winner, then its neighbourhood, then move every unit.",
            "h is (rows, cols) and the weights are (rows, cols, d). `h[:, :, np.newaxis]` lets them multiply.",
        ],
    ),
    Exercise(
        "decay",
        som.decay,
        examples=cases.DECAYS,
        random_case=cases.decay,
        slack=lambda start, end, *_: 1e-12 * max(start, end),
        mistakes=mistakes.DECAY,
        hints=[
            "Try your formula at both ends: t = 0 should give `start`, and t = steps should give `end`.",
            "A power is `**`, and it is worked out before `/`, so brackets matter.",
        ],
    ),
    Exercise(
        "train_map",
        som.train_map,
        examples=cases.TRAININGS,
        random_case=cases.training,
        mistakes=mistakes.TRAIN_MAP,
        situations={**_NOT_SQUARE, "there is more than one epoch": lambda weights, X, etas, _: len(etas) > 1},
        picture=_one_feature,
        hints=[
            "You need two loops: one over the epochs, and one over the rows. Which goes inside?",
            "`zip(etas, sigmas)` gives each epoch's pair, and `pull_towards` does the rest.",
        ],
    ),
    Exercise(
        "u_matrix",
        som.u_matrix,
        examples=cases.MAPS,
        random_case=cases.trained_map,
        slack=root_slack,
        mistakes=mistakes.U_MATRIX,
        situations=_NOT_SQUARE,
        picture=lambda heights, _: grid(heights),
        hints=[
            "For each unit, list the four places beside it, and keep those that are on the map.",
            "A place is on the map if its row is from 0 to rows − 1, and likewise its column. Test both ends.",
        ],
    ),
)
