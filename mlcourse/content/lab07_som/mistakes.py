"""Wrong versions of lab 07's functions."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from mlcourse.algorithms import som
from mlcourse.checking import Mistake
from mlcourse.content.inputs import TRUNCATES


def _squares(weights: np.ndarray, x: np.ndarray) -> np.ndarray:
    return ((weights - x) ** 2).sum(axis=2)


def _least(costs: np.ndarray) -> tuple:
    return np.unravel_index(costs.argmin(), costs.shape)


BEST_MATCHING_UNIT = [
    Mistake(
        "col_then_row",
        lambda weights, x: _least(_squares(weights, x))[::-1],
        "You find the right unit, but give it as (col, row). Arrays are indexed by row first.",
    ),
    Mistake(
        "wrong_side",
        lambda weights, x: divmod(_squares(weights, x).argmin(), len(weights)),
        "You turn the flat index into a place using the number of rows, which works only on a square map. "
        "How many units does each row hold?",
    ),
    *(
        Mistake(
            "wrong_axis",
            lambda weights, x, axis=axis: _least(((weights - x) ** 2).sum(axis=axis)),
            "You add up along the grid. A unit's distance adds up over its features, which are the last axis.",
        )
        for axis in (0, 1)
    ),
    Mistake(
        "three_indices",
        lambda weights, x: np.unravel_index(_squares(weights, x).argmin(), weights.shape),
        "You unravel with the shape of `weights`, which has three axes. Your table of distances has only two.",
    ),
    Mistake(
        "flat_index",
        lambda weights, x: _squares(weights, x).argmin(),
        "`argmin` counts along the map as if it were one long row. Turn that count into a row and a column.",
    ),
    Mistake(
        "largest_dot_product",
        lambda weights, x: _least(-weights @ x),
        "You pick the largest w·x, as a perceptron might, which favours long weights. The winner is the nearest.",
    ),
    Mistake(
        "farthest",
        lambda weights, x: _least(-_squares(weights, x)),
        "You pick the unit that is farthest from `x`. The winner is the one most like it.",
    ),
    Mistake(
        "manhattan",
        lambda weights, x: _least(np.abs(weights - x).sum(axis=2)),
        "You add up absolute differences, which sometimes picks another unit. Measure in a straight line.",
    ),
]


def _steps(shape: tuple, winner: tuple) -> np.ndarray:
    """How many rows, and how many columns, each unit is from the winner."""
    return np.abs(np.indices(shape) - np.reshape(winner, (2, 1, 1)))


def _bell(formula: Callable, measure: Callable = lambda steps: np.hypot(*steps)) -> Callable:
    return lambda shape, winner, sigma: formula(measure(_steps(shape, winner)), sigma)


def _gaussian(g: np.ndarray, sigma: float) -> np.ndarray:
    return np.exp(-(g**2) / (2 * sigma**2))


NEIGHBOURHOOD = [
    Mistake(
        "distance_unsquared",
        _bell(lambda g, sigma: np.exp(-g / (2 * sigma**2))),
        "You use g where the formula has g², so distant units follow too closely.",
    ),
    Mistake(
        "distance_squared_twice",
        _bell(lambda g, sigma: _gaussian(g**2, sigma)),
        "You have g⁴ in place of g², so the pull dies away too sharply. Was your distance squared already?",
    ),
    Mistake(
        "denominator_not_bracketed",
        _bell(lambda g, sigma: np.exp(-(g**2) / 2 * sigma**2)),
        "A larger σ makes your neighbourhood narrower. Python reads `a / 2 * b` as `(a / 2) * b`.",
    ),
    *(
        Mistake(
            "wrong_denominator",
            _bell(lambda g, sigma, below=below: np.exp(-(g**2) / below(sigma))),
            "Your shares fade in the right way, but with the wrong width. Compare what you divide by with 2σ².",
        )
        for below in (lambda s: s**2, lambda s: 2 * s, lambda s: (2 * s) ** 2)
    ),
    *(
        Mistake(
            "normalised",
            _bell(lambda g, sigma, area=area: _gaussian(g, sigma) / area(g, sigma)),
            "You scale the shares as if they were probabilities. Here the winner itself gets exactly 1.",
        )
        for area in (
            lambda g, s: s * np.sqrt(2 * np.pi),
            lambda g, s: 2 * np.pi * s**2,
            lambda g, s: _gaussian(g, s).sum(),
        )
    ),
    Mistake(
        "manhattan_grid",
        _bell(_gaussian, lambda steps: steps.sum(axis=0)),
        "You count steps along the grid, so a diagonal neighbour is 2 away. In a straight line it is √2.",
    ),
    Mistake(
        "winner_swapped",
        lambda shape, winner, sigma: _bell(_gaussian)(shape, winner[::-1], sigma),
        "Your shares are centred on (col, row). `winner` gives the row first.",
    ),
]


def _pull(
    weights: np.ndarray, x: np.ndarray, eta: float, sigma: float, h: Callable = som.neighbourhood
) -> np.ndarray:
    shares = h(weights.shape[:2], som.best_matching_unit(weights, x), sigma)
    return weights + eta * shares[:, :, np.newaxis] * (x - weights)


def _by_the_winners_gap(weights: np.ndarray, x: np.ndarray, eta: float, sigma: float) -> np.ndarray:
    winner = som.best_matching_unit(weights, x)
    return weights + eta * som.neighbourhood(weights.shape[:2], winner, sigma)[..., np.newaxis] * (
        x - weights[winner]
    )


def _near_in_weights(weights: np.ndarray, x: np.ndarray, eta: float, sigma: float) -> np.ndarray:
    return _pull(
        weights, x, eta, sigma, lambda _, at, s: _gaussian(np.sqrt(_squares(weights, weights[at])), s)
    )


PULL_TOWARDS = [
    Mistake(
        "only_winner_moves",
        partial(_pull, h=_bell(lambda g, sigma: g == 0)),
        "Only the winner moves, which is k-means over again. It is the neighbours' following that orders the map.",
    ),
    Mistake(
        "winners_difference",
        _by_the_winners_gap,
        "Every unit moves parallel to the winner, by the winner's x − w. Each should head for `x` from where it is.",
    ),
    Mistake(
        "neighbours_by_weight",
        _near_in_weights,
        "You choose neighbours by how alike their weights are. They are neighbours on the grid, wherever their "
        "weights may be.",
    ),
    Mistake(
        "moves_away",
        lambda weights, x, eta, sigma: _pull(weights, x, -eta, sigma),
        "Your units move away from `x`. Check which way round you subtract.",
    ),
    Mistake(
        "no_eta",
        lambda weights, x, eta, sigma: _pull(weights, x, 1, sigma),
        "The winner jumps all the way to `x`, forgetting what it had learnt. `eta` should scale every move.",
    ),
    Mistake(
        "no_neighbourhood",
        partial(_pull, h=lambda shape, *_: np.ones(shape)),
        "Every unit moves by the same share, so the map would shrink to a point. h should weaken distant moves.",
    ),
    Mistake("truncates", lambda weights, *rest: _pull(weights, *rest).astype(weights.dtype), TRUNCATES),
]

DECAY = [
    Mistake(
        "linear",
        lambda start, end, t, steps: start + (end - start) * t / steps,
        "Your value falls by the same amount at each step. It should fall by the same factor, quickly at first.",
    ),
    Mistake(
        "grows",
        lambda start, end, t, steps: start * (start / end) ** (t / steps),
        "Your value heads away from `end`, so the map would never settle. Look at the ratio, and the power's sign.",
    ),
    Mistake(
        "backwards",
        lambda start, end, t, steps: end * (start / end) ** (t / steps),
        "You begin at `end` and finish at `start`. Try t = 0 in your formula.",
    ),
    Mistake(
        "power_not_bracketed",
        lambda start, end, t, steps: start * (end / start) ** t / steps,
        "Python reads `a ** t / steps` as `(a ** t) / steps`. The whole fraction is the power.",
    ),
    Mistake(
        "whole_division",
        lambda start, end, t, steps: start * (end / start) ** (t // steps),
        "Your value stays at `start` until the very end. `//` throws the fraction away.",
    ),
    Mistake(
        "ignores_end",
        lambda start, end, t, steps: start * np.exp(-t / steps),
        "This is another kind of decay, which takes no notice of `end`. At t = steps you should arrive there.",
    ),
]


def _train(weights: Any, X: Any, etas: Any, sigmas: Any, pull: Callable = som.pull_towards) -> Any:
    for (eta, sigma), x in product(zip(etas, sigmas, strict=True), X):
        weights = pull(weights, x, eta, sigma)
    return weights


def _rows_outermost(weights: Any, X: Any, etas: Any, sigmas: Any) -> Any:
    for x in X:
        weights = _train(weights, [x], etas, sigmas)
    return weights


TRAIN_MAP = [
    *(
        Mistake(
            "first_rates_throughout",
            lambda w, X, etas, sigmas, a=a, b=b: _train(
                w, X, np.resize(etas[a], len(etas)), np.resize(sigmas[b], len(etas))
            ),
            "You keep the first epoch's η or σ throughout, so the map never gets its fine tuning. Each epoch has "
            "its own pair.",
        )
        for a, b in ((0, 0), (0, ...), (..., 0))
    ),
    Mistake(
        "loops_swapped",
        _rows_outermost,
        "You run all the epochs on the first row, then all on the second, so the last row has the last word. "
        "One epoch visits every row.",
    ),
    Mistake(
        "one_row_per_epoch",
        lambda w, X, etas, sigmas: _one_row_each(w, zip(X, etas, sigmas, strict=False)),
        "Each of your epochs sees only one row. One epoch visits every row, with the same η and σ.",
    ),
    Mistake(
        "update_discarded",
        lambda weights, *_: weights,
        "The weights come back unchanged. `pull_towards` returns new ones: do you keep them?",
    ),
    Mistake(
        "last_step_only",
        lambda w, X, etas, sigmas: _pull(w, X[-1], etas[-1], sigmas[-1]),
        "Only the last step has any effect. Each must start from the result of the one before.",
    ),
    *(Mistake(m.name, partial(_train, pull=m.wrong), m.advice) for m in PULL_TOWARDS),
]


def _one_row_each(weights: Any, steps: Any) -> Any:
    for x, eta, sigma in steps:
        weights = _pull(weights, x, eta, sigma)
    return weights


_FOUR = [(-1, 0), (1, 0), (0, -1), (0, 1)]
_EIGHT = [*_FOUR, *product((-1, 1), repeat=2)]


def _heights(
    weights: np.ndarray, combine: Callable = np.mean, steps: list = _FOUR, least: int = 0
) -> np.ndarray:
    heights, (rows, cols, _) = np.zeros(weights.shape[:2]), weights.shape
    for row, col in np.ndindex(rows, cols):
        places = [(row + down, col + right) for down, right in steps]
        beside = np.array([weights[r, c] for r, c in places if least <= r < rows and least <= c < cols])
        heights[row, col] = combine(np.linalg.norm(beside - weights[row, col], axis=1))
    return heights


U_MATRIX = [
    Mistake(
        "sums",
        partial(_heights, combine=np.sum),
        "You add up the distances, so units on the edge look lower just because they have fewer neighbours.",
    ),
    Mistake(
        "always_divides_by_four",
        partial(_heights, combine=lambda distances: distances.sum() / 4),
        "You always divide by 4, but a unit on the edge has fewer neighbours than that.",
    ),
    Mistake(
        "eight_neighbours",
        partial(_heights, steps=_EIGHT),
        "You include the diagonal units. Here only those above, below and to each side count.",
    ),
    Mistake(
        "wraps_through_minus_one",
        partial(_heights, least=-1),
        "The top row and left column see the far side of the map: in Python, index -1 is the last item, and "
        "raises no error.",
    ),
    Mistake(
        "squared",
        partial(_heights, combine=lambda distances: np.mean(distances**2)),
        "You average squared distances. The U-matrix averages the distances themselves.",
    ),
    Mistake(
        "counts_itself",
        partial(_heights, steps=[*_FOUR, (0, 0)]),
        "Each unit is counted among its own neighbours, and that 0 drags its mean down.",
    ),
    Mistake("truncates", lambda weights: _heights(weights).astype(weights.dtype), TRUNCATES),
]
