"""Lab 07: the self-organising map."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from mlcourse.algorithms import som
from mlcourse.checking import Exercise, Mistake, Question
from mlcourse.content import inputs
from mlcourse.content.inputs import Draw, as_indices, floats, ints, magnitude, root_slack, squared_table
from mlcourse.content.mistakes import forms, truncating, usual
from mlcourse.content.pictures import grid

_STRIP, _MAP = floats([[0], [4], [8]]), floats([[0], [2], [9]], [[4], [6], [13]])

WINNERS = [
    (_MAP, floats(8)),
    (_MAP, floats(4)),
    (floats([[3, 0], [2, 2]]), floats(0, 0)),  # nearest in a straight line, but not along the streets
    (floats([[1], [3]], [[3], [1]]), floats(2)),  # a tie
    (floats([[5], [1]], [[3], [5]]), floats(2)),  # a tie, but not in the first row and column at once
    *((units[np.newaxis], X[0]) for X, units in inputs.NEAREST),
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


def _winner_case(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    weights = _weights(draw)
    return weights, draw.array(weights.shape[2])


def _grid_case(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    rows, cols = draw.count(most=20), draw.count(most=14)
    return (rows, cols), (int(rng.integers(rows)), int(rng.integers(cols))), _sigma(draw)


def _pull_case(rng: np.random.Generator, size: int) -> tuple | None:
    draw, (weights, x) = Draw(rng, size), _winner_case(rng, size)
    eta, sigma = draw.choice(0.5, 0.25, 1) if size <= 3 else draw.choice(0.9, 0.3, 0.07, 0.003), _sigma(draw)
    return (weights, x, eta, sigma) if _stays_clear(weights, x[np.newaxis], [eta], [sigma]) else None


def _decay_case(rng: np.random.Generator, size: int) -> tuple:
    draw = Draw(rng, size)
    steps = draw.count() * (1 if size <= 6 else 37)
    ends = rng.integers(1, 17, 2) if size <= 4 else 10 ** rng.uniform(-3, 1, 2) * draw.scale
    end, start = sorted(ends.tolist(), reverse=rng.random() < 0.15)
    return start, end, int(rng.integers(steps + 1)), steps


def _training_case(rng: np.random.Generator, size: int) -> tuple | None:
    draw = Draw(rng, size)
    weights = _weights(Draw(rng, min(size, 12)), 3)
    weights = draw.array(*weights.shape)
    n, epochs = (draw.count(most=3), draw.count(most=3)) if size < 100 else (34, 1)
    X, etas = draw.array(n, weights.shape[2]), rng.choice([0.75, 0.5, 0.25, 0.02], epochs)
    sigmas = np.array([_sigma(draw) for _ in etas], dtype=float)
    return (weights, X, etas, sigmas) if _stays_clear(weights, X, etas, sigmas) else None


def _trained_map_case(rng: np.random.Generator, size: int) -> tuple | None:
    weights = _weights(Draw(rng, size))
    return (weights,) if weights.shape[:2] != (1, 1) else None


def _stays_clear(
    weights: np.ndarray, X: np.ndarray, etas: np.ndarray | list, sigmas: np.ndarray | list
) -> bool:
    size = magnitude(weights, X)
    for eta, sigma in zip(etas, sigmas, strict=True):
        for x in X:
            if not inputs.has_clear_winners(_squares(weights, x).reshape(1, -1), size):
                return False
            weights = som.pull_towards(weights, x, eta, sigma)
    return True


def _squares(weights: np.ndarray, x: np.ndarray) -> np.ndarray:
    return ((weights - x) ** 2).sum(axis=2)


BEST_MATCHING_UNIT = [
    Mistake(
        "col_then_row",
        lambda weights, x: inputs.where_least(_squares(weights, x))[::-1],
        "You give the unit as (col, row). Arrays are indexed by row first.",
    ),
    Mistake(
        "wrong_side",
        lambda weights, x: divmod(_squares(weights, x).argmin(), len(weights)),
        "You turn the flat index into a place using the number of rows, which works only on a square map. "
        "How many units does each row hold?",
    ),
    usual("flat_index", lambda weights, x: _squares(weights, x).argmin()),
    Mistake(
        "largest_dot_product",
        lambda weights, x: inputs.where_least(-weights @ x),
        "You pick the largest w·x, as a perceptron might, which favours long weights. The winner is the nearest.",
    ),
    usual("farthest", lambda weights, x: inputs.where_least(-_squares(weights, x))),
    usual("manhattan", lambda weights, x: inputs.where_least(np.abs(weights - x).sum(axis=2))),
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
        "denominator_not_bracketed",
        _bell(lambda g, sigma: np.exp(-(g**2) / 2 * sigma**2)),
        "A larger σ makes your neighbourhood narrower. Python reads `a / 2 * b` as `(a / 2) * b`.",
    ),
    *forms(
        "wrong_denominator",
        [
            _bell(lambda g, sigma, below=below: np.exp(-(g**2) / below(sigma)))
            for below in (lambda s: s**2, lambda s: 2 * s, lambda s: (2 * s) ** 2)
        ],
        "Your shares fade with the wrong width. Compare what you divide by with 2σ².",
    ),
    *forms(
        "normalised",
        [
            _bell(lambda g, sigma, area=area: _gaussian(g, sigma) / area(g, sigma))
            for area in (
                lambda g, s: s * np.sqrt(2 * np.pi),
                lambda g, s: 2 * np.pi * s**2,
                lambda g, s: _gaussian(g, s).sum(),
            )
        ],
        "You scale the shares as if they were probabilities. Here the winner itself gets exactly 1.",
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
    shares = som.neighbourhood(weights.shape[:2], winner, sigma)[..., np.newaxis]
    return weights + eta * shares * (x - weights[winner])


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
    usual("moves_away", lambda weights, x, eta, sigma: _pull(weights, x, -eta, sigma)),
    usual("no_eta", lambda weights, x, eta, sigma: _pull(weights, x, 1, sigma)),
    Mistake(
        "no_neighbourhood",
        partial(_pull, h=lambda shape, *_: np.ones(shape)),
        "Every unit moves by the same share, so the map would shrink to a point. h should weaken distant moves.",
    ),
    truncating(_pull),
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
        "power_not_bracketed",
        lambda start, end, t, steps: start * (end / start) ** t / steps,
        "Python reads `a ** t / steps` as `(a ** t) / steps`. The whole fraction is the power.",
    ),
    Mistake(
        "whole_division",
        lambda start, end, t, steps: start * (end / start) ** (t // steps),
        "Your value stays at `start` until the very end. `//` throws the fraction away.",
    ),
]


def _in_turn(weights: Any, steps: Iterable[tuple], pull: Callable = som.pull_towards) -> Any:
    """Make a pull for each row and its (η, σ)."""
    for x, (eta, sigma) in steps:
        weights = pull(weights, x, eta, sigma)
    return weights


def _train(weights: Any, X: Any, etas: Any, sigmas: Any, pull: Callable = som.pull_towards) -> Any:
    return _in_turn(weights, ((x, rates) for rates in zip(etas, sigmas, strict=True) for x in X), pull)


TRAIN_MAP = [
    *forms(
        "first_rates_throughout",
        [
            lambda w, X, etas, sigmas, a=a, b=b: _train(
                w, X, np.resize(etas[a], len(etas)), np.resize(sigmas[b], len(etas))
            )
            for a, b in ((0, 0), (0, ...), (..., 0))
        ],
        "You keep the first epoch's η or σ throughout, so the map never gets its fine tuning. Each epoch has "
        "its own pair.",
    ),
    Mistake(
        "loops_swapped",
        lambda w, X, *rates: _in_turn(w, product(X, zip(*rates, strict=True))),
        "You run all the epochs on the first row, then all on the second, so the last row has the last word. "
        "One epoch visits every row.",
    ),
    Mistake(
        "last_step_only",
        lambda w, X, etas, sigmas: _pull(w, X[-1], etas[-1], sigmas[-1]),
        "Only the last step has any effect. Each must start from the result of the one before.",
    ),
    *(Mistake(m.name, partial(_train, pull=m.wrong), m.advice) for m in PULL_TOWARDS),
]


SIDES = [(-1, 0), (1, 0), (0, -1), (0, 1)]
ALL_ROUND = [*SIDES, *product((-1, 1), repeat=2)]


def places_around(shape: tuple, place: tuple, steps: list = SIDES, least: int = 0) -> list[tuple]:
    """Return the places on the grid that are a step away. `least` lets in some beyond its edges."""
    places = [(place[0] + down, place[1] + right) for down, right in steps]
    return [(r, c) for r, c in places if least <= r < shape[0] and least <= c < shape[1]]


def _heights(weights: np.ndarray, combine: Callable = np.mean, **reach: Any) -> np.ndarray:
    heights = np.zeros(weights.shape[:2])
    for place in np.ndindex(heights.shape):
        beside = np.array([weights[other] for other in places_around(heights.shape, place, **reach)])
        heights[place] = combine(np.linalg.norm(beside - weights[place], axis=1))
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
        partial(_heights, steps=ALL_ROUND),
        "You include the diagonal units. Here only those above, below and to each side count.",
    ),
    usual("wraps_through_minus_one", partial(_heights, least=-1)),
    usual("squared", partial(_heights, combine=lambda distances: np.mean(distances**2))),
    truncating(_heights),
]


_NOT_SQUARE = {"the map is not square": lambda weights, *_: weights.shape[0] != weights.shape[1]}


def _first_such_unit(unit: Any, weights: np.ndarray, x: np.ndarray) -> np.ndarray:
    row, col = as_indices(unit, (2,), weights.shape[:2])
    squared = squared_table(x[np.newaxis], weights.reshape(-1, len(x)))
    return inputs.first_of_ties(np.array([row * weights.shape[1] + col]), squared)


def _distances_with_winner(unit: Any, weights: np.ndarray, x: np.ndarray) -> str | None:
    ringed = np.zeros(weights.shape[:2], dtype=bool)
    ringed[tuple(as_indices(unit, (2,), ringed.shape))] = True
    return grid(np.linalg.norm(weights - x, axis=2), ringed)


EXERCISES = (
    Exercise(
        "best_matching_unit",
        som.best_matching_unit,
        examples=WINNERS,
        random_case=_winner_case,
        canonical=_first_such_unit,
        mistakes=BEST_MATCHING_UNIT,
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
        examples=GRIDS,
        random_case=_grid_case,
        mistakes=NEIGHBOURHOOD,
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
        examples=PULLS,
        random_case=_pull_case,
        mistakes=PULL_TOWARDS,
        situations=_NOT_SQUARE,
        picture=lambda moved, *_: grid(np.squeeze(moved, axis=2)),
        hints=[
            "Find the winner, then its neighbourhood, then move every unit.",
            "h is (rows, cols) and the weights are (rows, cols, d). `h[:, :, np.newaxis]` lets them multiply.",
        ],
    ),
    Exercise(
        "decay",
        som.decay,
        examples=DECAYS,
        random_case=_decay_case,
        slack=lambda start, end, *_: 1e-12 * max(start, end),
        mistakes=DECAY,
        hints=[
            "Try your formula at both ends: t = 0 should give `start`, and t = steps should give `end`.",
            "A power is `**`, and it is worked out before `/`, so brackets matter.",
        ],
    ),
    Exercise(
        "train_map",
        som.train_map,
        examples=TRAININGS,
        random_case=_training_case,
        mistakes=TRAIN_MAP,
        situations={**_NOT_SQUARE, "there is more than one epoch": lambda weights, X, etas, _: len(etas) > 1},
        picture=lambda moved, *_: grid(np.squeeze(moved, axis=2)),
        hints=[
            "You need two loops: one over the epochs, and one over the rows. Which goes inside?",
            "`zip(etas, sigmas)` gives each epoch's pair, and `pull_towards` does the rest.",
        ],
    ),
    Exercise(
        "u_matrix",
        som.u_matrix,
        examples=MAPS,
        random_case=_trained_map_case,
        slack=root_slack,
        mistakes=U_MATRIX,
        situations=_NOT_SQUARE,
        picture=lambda heights, _: grid(heights),
        hints=[
            "For each unit, list the four places beside it, and keep those that are on the map.",
            "A place is on the map if its row is from 0 to rows − 1, and likewise its column. Test both ends.",
        ],
    ),
)


_SMALL_MAP = np.array([[[1, 6], [4, 7], [8, 8]], [[2, 1], [5, 3], [9, 2]]])

QUESTIONS = (
    Question(
        "winner_by_hand",
        som.best_matching_unit(_SMALL_MAP, np.array([8, 4])),
        mistakes=[
            Mistake("column_first", [2, 1], "The row comes first, and then the column."),
            Mistake("gave_weights", [9, 2], "Those are the winner's weights. What is its place on the grid?"),
            Mistake("counts_from_one", [2, 3], "Rows and columns are numbered from 0."),
            Mistake("first_feature", [0, 2], "That unit matches the first feature. The distance uses both."),
        ],
        hints=["Find (8, 4) in the picture, and work out its squared distance to the three units around it."],
        explanation="Its weights are (9, 2), at a squared distance of 5. The runner-up, (1, 1), is at 10.",
    ),
    Question(
        "pull_by_hand",
        [3, 16, 9],
        mistakes=[
            Mistake(
                "only_winner", [2, 18, 9], "The winner is right. The other units move too, by their share h."
            ),
            usual("no_eta", [4, 14, 10]),
            Mistake("no_h", [6, 14, 9], "Every unit went halfway. Only the winner gets the full η."),
            Mistake(
                "near_in_weight",
                [4, 17, 9],
                "h goes by places on the grid, not by weights. Which unit is next door to the winner?",
            ),
            usual("winners_gap", [2.25, 18.5, 9]),
            usual("moves_away", [1, 20, 7]),
        ],
        hints=[
            "The winner is the unit whose weight is nearest to 10. How many steps from it is each of the others?",
            "For each unit, work out x − w, multiply by η and by h, and add that to w.",
        ],
        explanation="The last unit wins, so h is 0.25, 0.5 and 1. The gaps 8, −8 and 2 give steps of 1, −2 and 1.",
    ),
    Question(
        "no_neighbours",
        "A",
        options="ABCD",
        mistakes=[
            Mistake(
                "orders_slowly", "B", "If only the winner moves, what would ever make grid neighbours alike?"
            ),
            Mistake(
                "bunches", "C", "That happens when every unit follows every input, which needs a large σ."
            ),
            Mistake("frozen", "D", "The winner has g = 0, so its h is 1 however small σ is."),
        ],
        hints=["Which part of the rule uses the grid? What is left if you take that part away?"],
        explanation="Each unit settles among the points that it wins, much as a centroid does. The grid plays no part.",
    ),
    Question(
        "u_by_hand",
        som.u_matrix(np.array([[[1], [3], [13]], [[5], [6], [15]]]))[0],
        mistakes=[
            Mistake(
                "sums", [6, 15, 12], "Those are the sums. Divide each by the unit's number of neighbours."
            ),
            usual("always_four", [1.5, 3.75, 3]),
            Mistake("own_row_only", [2, 6, 10], "The unit below is a neighbour too."),
            usual("diagonals", [11 / 3, 5.8, 19 / 3]),
        ],
        hints=["The top left unit has two neighbours, with weights 3 and 5. How far is each from its own 1?"],
        explanation="They are the means of (2, 4), of (2, 10, 3) and of (10, 2).",
    ),
)
