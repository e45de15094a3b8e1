"""Lab 07: the self-organising map by hand, and twists on its exercises."""

import numpy as np
from numpy.random import Generator

from mlcourse.algorithms import ahc, som
from mlcourse.checking import Mistake
from mlcourse.checking.dice import distinct, multiples, pick, scattered, tied, whole
from mlcourse.checking.kind import Drawn, kind
from mlcourse.content import pictures
from mlcourse.content.mistakes import usual
from mlcourse.content.twist import Slip, Variation, features, measure, numbers, twist
from mlcourse.content.writing import added, each, num, squares, table, term


def _grid(values: np.ndarray) -> str:
    return table(
        ["Column", *range(values.shape[1])], [[f"**Row {r}**", *row] for r, row in enumerate(values)]
    )


@kind("The best matching unit", minutes=3, credit={"counts_from_one": 0.8})
def winning_unit(rng: Generator) -> Drawn | None:
    *units, x = scattered(rng, 0, 12, 7)
    weights = np.reshape(units, (2, 3, 2))
    squared, streets = ((weights - x) ** 2).sum(axis=2), np.abs(weights - x).sum(axis=2)
    if squared.min() < 5 or tied(squared.ravel()):
        return None
    row, col = som.best_matching_unit(weights, x)
    least = squared[row, col]
    return Drawn(
        f"The table gives the weights of each unit of a 2 × 3 map. Which is the best matching unit for the input "
        f"${num(x)}$, and what is its **squared** Euclidean distance from the input?{_grid(weights)}",
        [row, col, least],
        form="Give three numbers, in the form `[row, column, squared_distance]`.",
        working=[
            f"The winner is the unit nearest to the input. The squared distances are:{_grid(squared)}",
            f"The least is ${squares(weights[row, col] - x)} = {least}$, in row {row} and column {col}.",
        ],
        mistakes=[
            usual("farthest", [*divmod(squared.argmax(), 3), squared.max()]),
            Mistake(
                "manhattan",
                [row, col, streets[row, col]],
                "That is the winner. Square each difference, then add.",
            ),
            Mistake("counts_from_one", [row + 1, col + 1, least], "Rows and columns are numbered from 0."),
        ],
    )


@kind("The neighbourhood", minutes=3)
def neighbourhood_strengths(rng: Generator) -> Drawn | None:
    (winner, *units), sigma = scattered(rng, 0, 4, 4), pick(rng, 1.5, 2, 2.5, 3)
    steps = np.array(units) - winner
    g2 = (steps**2).sum(axis=1)
    if len(set(g2.tolist())) < 3 or g2.max() > 5 * sigma**2:
        return None
    h = som.neighbourhood((5, 5), tuple(winner), sigma)[tuple(np.transpose(units))]
    return Drawn(
        rf"On a 5 × 5 map the winner is at (row, column) ${num(winner)}$, and $\sigma = {sigma}$. A unit follows the "
        r"winner with the strength $h = \exp(-g^2 / (2 \sigma^2))$, where $g$ is its straight-line distance from "
        f"the winner on the grid. Find $h$ for the units at {each(units)}, in that order.",
        h,
        decimals=2,
        working=[
            rf"First, $2 \sigma^2 = {num(2 * sigma**2)}$.",
            *(
                rf"For ${num(unit)}$, $g^2 = {squares(step)} = {step @ step}$, so "
                rf"$h = \exp(-{step @ step} / {num(2 * sigma**2)}) \approx {value:.2f}$."
                for unit, step, value in zip(units, steps, h, strict=True)
            ),
        ],
        mistakes=[
            Mistake(
                "g_unsquared",
                np.exp(-np.sqrt(g2) / (2 * sigma**2)),
                "The formula has g², so take no square root.",
            ),
            Mistake("no_two", h**2, "The divisor is 2σ², and your 2 is missing."),
            Mistake("sigma_unsquared", h**sigma, "The divisor is 2σ², so square σ."),
            usual("manhattan", np.exp(-(np.abs(steps).sum(axis=1) ** 2) / (2 * sigma**2))),
        ],
    )


@kind("One pull on a map", marks=3, minutes=4)
def som_pull(rng: Generator) -> Drawn | None:
    values, eta = 2 * distinct(rng, 0, 15, 5), pick(rng, 0.5, 0.4, 0.2)
    w, x = values[:4], values[4]
    if tied(np.abs(x - w)):
        return None
    _, winner = som.best_matching_unit(w.reshape(1, 4, 1), values[4:])
    strengths = np.array([1, 0.5, 0.25, 0])
    h, by_value = strengths[np.abs(np.arange(4) - winner)], strengths[np.abs(x - w).argsort().argsort()]
    change = eta * h * (x - w)
    return Drawn(
        rf"A 1 × 4 map has one feature, and its weights are {each(w)}, from left to right. The input is $x = {x}$, "
        rf"and $\eta = {eta}$. Let the neighbourhood $h$ be 1 for the winner, 0.5 one step away on the grid, 0.25 "
        "two steps away, and 0 beyond. What are the four weights after this one update?",
        w + change,
        working=[
            f"The nearest weight to {x} is {w[winner]}, so that unit wins. From left to right, $h$ is {each(h)}.",
            r"Each weight moves by $\eta h (x - w)$:"
            + table(["$w$", *w], [["$x - w$", *(x - w)], ["$h$", *h], ["Move", *change]]),
            f"So the weights become {each(w + change)}.",
        ],
        mistakes=[
            Mistake("winner_only", w + change * (h == 1), "The winner's neighbours move too."),
            Mistake("pushed_away", w - change, "That pushes away from the input. The step is along x − w."),
            usual("no_eta", w + h * (x - w)),
            Mistake(
                "near_in_value",
                w + eta * by_value * (x - w),
                "You choose neighbours by their weights. A neighbour is next to the winner on the grid.",
            ),
            usual("winners_gap", w + eta * h * (x - w[winner])),
        ],
    )


@kind("Competitive learning", minutes=4)
def competitive_learning(rng: Generator) -> Drawn | None:
    values = 4 * distinct(rng, 0, 12, 6) + whole(rng, 0, 3)
    start, inputs = values[:3] * 1.0, values[3:]
    w, from_start, steps = start.copy(), start.copy(), []
    for x in inputs:
        if tied(np.abs(x - w)):
            return None
        _, winner = som.best_matching_unit(w.reshape(1, 3, 1), np.array([x]))
        old, w[winner] = w[winner], (w[winner] + x) / 2
        from_start[winner] += (x - start[winner]) / 2
        steps.append(
            rf"For {x}, the nearest weight is {num(old)}. It moves by $0.5 \times {term(x - old)}$, leaving ${num(w)}$."
        )
    return Drawn(
        f"Three units have one feature, and the weights {each(start)}. They are shown the inputs {each(inputs)}, in "
        r"that order. After each input, only the winner moves, with $\eta = 0.5$. What are the final weights?",
        w,
        working=[r"The winner moves by $\eta (x - w)$, which is halfway to the input.", *steps],
        mistakes=[
            Mistake(
                "stale_weights",
                from_start,
                "You measure a gap from a starting weight, after that unit has moved.",
            ),
            Mistake(
                "all_move",
                start / 8 + inputs @ [1 / 8, 1 / 4, 1 / 2],
                "You move every unit each time. Here only the winner moves.",
            ),
        ],
    )


@kind("A decaying rate", marks=1, minutes=2, beyond=True)
def decayed_value(rng: Generator) -> Drawn | None:
    factor, parts = pick(rng, (2, 3), (2, 4), (2, 5), (3, 3), (3, 4), (4, 3))
    stride = pick(rng, 5, 10, 20, 25, 50)
    end, done = whole(rng, 1, 9) / 10, whole(rng, 1, parts - 1)
    start, t, steps = end * factor**parts, done * stride, parts * stride
    if start > 20:
        return None
    value = som.decay(start, end, t, steps)
    return Drawn(
        rf"A map's neighbourhood width $\sigma$ decays from {num(start)} at $t = 0$ to {num(end)} at $t = {steps}$, "
        rf"shrinking by the same **factor** at every step. What is $\sigma$ at $t = {t}$?",
        value,
        working=[
            f"In {steps} steps it is divided by ${num(start)} / {num(end)} = {factor**parts} = {factor}^{parts}$.",
            f"So it is divided by {factor} in every {stride} steps.",
            f"At $t = {t}$ it is ${num(start)} / {factor}^{done} = {num(value)}$.",
        ],
        mistakes=[
            Mistake(
                "straight_line",
                start + (end - start) * t / steps,
                "That takes off the same amount at each step. Use a factor.",
            ),
            Mistake("from_the_end", som.decay(end, start, t, steps), "You count t back from the end."),
            Mistake(
                "factor_alone", value / start, "That is the factor so far. Multiply the starting value by it."
            ),
        ],
    )


@kind("A row of a U-matrix", minutes=3, beyond=True)
def u_matrix_row(rng: Generator) -> Drawn | None:
    w, row = distinct(rng, 1, 20, 6).reshape(2, 3), pick(rng, 0, 1)
    gaps = [
        np.abs([w[1 - row, col], *w[row, abs(np.arange(3) - col) == 1]] - w[row, col]) for col in range(3)
    ]
    if not multiples(gaps[1].mean()):
        return None
    U, totals = som.u_matrix(w[..., np.newaxis])[row], np.array([gap.sum() for gap in gaps])
    corners = [np.abs(w[:, max(col - 1, 0) : col + 2] - w[row, col]).sum() for col in range(3)]
    return Drawn(
        "The table gives the weights of a 2 × 3 map with one feature. A unit's height in the U-matrix is its mean "
        f"distance to the units directly above, below and beside it. Find the heights along row {row}.{_grid(w)}",
        U,
        working=[
            *(
                f"Column {col} has {len(gap)} neighbours: $({added(gap)}) / {len(gap)} = {num(U[col])}$."
                for col, gap in enumerate(gaps)
            ),
            f"So the heights are {each(U)}.",
        ],
        mistakes=[
            Mistake("summed", totals, "Those are the sums of the distances. Take their means."),
            usual("always_four", totals / 4),
            usual("diagonals", np.divide(corners, [3, 5, 3])),
            usual("squared", [(gap**2).mean() for gap in gaps]),
        ],
    )


@kind("Reading a U-matrix", minutes=2, beyond=True, credit={"ridges": 0})
def read_u_matrix(rng: Generator) -> Drawn | None:
    k, places = whole(rng, 2, 4), np.argwhere(np.ones((6, 9)))
    seeds = rng.permutation(places)[:k]
    regions = ((places[:, np.newaxis] - seeds) ** 2).sum(axis=2).argmin(axis=1).reshape(6, 9)
    if np.bincount(regions.ravel()).min() < 8:
        return None
    U = som.u_matrix(20 * np.eye(k)[regions] + 2 * rng.random((6, 9, k))).round().astype(int)
    low = np.argwhere(U < 4)
    valleys = ahc.fit(low, "single")
    sizes = np.sort(np.bincount(valleys.cut(threshold=1.1)))
    if len(sizes) != k or sizes[0] < 2 or np.any((valleys.heights > 1.1) & (valleys.heights < 1.5)):
        return None  # No two valleys touch at a corner.
    ridges = U.size - len(low)
    return Drawn(
        "The picture is the U-matrix of a trained map. How many clusters does it show? How many units lie inside the "
        "largest, and how many inside the smallest? Leave out the units on the borders between clusters.",
        [k, sizes[-1], sizes[0]],
        picture=pictures.heights(U),
        form="Give three numbers, in the form `[clusters, largest, smallest]`.",
        working=[
            "A low unit is close to its neighbours, so it lies inside a cluster. A high one is on a border.",
            f"The heights inside clusters go up to {U[U < 4].max()}, and those on borders start at {U[U >= 4].min()}.",
            f"The borders part {k} valleys, which hold {each(sizes[::-1])} units.",
        ],
        mistakes=[
            Mistake(
                "ridges",
                [1, ridges, ridges],
                "High units are the borders. The clusters are the valleys between.",
            ),
            Mistake(
                "border_is_a_cluster", [k + 1, sizes[-1], sizes[0]], "The border is not itself a cluster."
            ),
            Mistake(
                "swapped", [k, sizes[0], sizes[-1]], "Those are the right sizes, but the largest comes first."
            ),
        ],
    )


# The ways to count the distance g on the grid, from the steps down and across.
GRID_DISTANCES = (
    ("the difference in rows plus the difference in columns", "down + across"),
    ("the greater of the difference in rows and the difference in columns", "np.maximum(down, across)"),
)


def _shape(rng: Generator, size: int) -> tuple[int, int]:
    return (2, 2) if size <= 2 else (whole(rng, 1, min(size, 7)), whole(rng, 2, min(size, 7)))


@twist("neighbourhood", "Another neighbourhood")
def other_neighbourhood(rng: Generator) -> Variation:
    (words, distance), power = pick(rng, *GRID_DISTANCES), whole(rng, 1, 3)
    scale, reach = whole(rng, 2, 9), whole(rng, 2, 5)
    raised = f"^{power}" if power > 1 else ""

    def case(rng: Generator, size: int) -> tuple:
        shape = (2, 3) if size <= 2 else _shape(rng, size + 2)
        return shape, (whole(rng, 0, shape[0] - 1), whole(rng, 0, shape[1] - 1)), pick(rng, 0.5, 1.5, 2, 3)

    return Variation(
        f"`shape` is (rows, cols), and `winner` is (row, col). Let $g$ be a unit's grid distance from the winner, "
        rf"counted as {words}. Return the (rows, cols) array of $h = 1 / (1 + {scale} (g / \sigma){raised})$, but with "
        f"$h = 0$ wherever $g > {reach}$.",
        "How strongly each unit follows the winner.",
        f"""
        rows, cols = np.indices(shape)
        down, across = np.abs(rows - winner[0]), np.abs(cols - winner[1])
        g = {distance}
        return np.where(g > {reach}, 0, 1 / (1 + {scale} * (g / sigma) ** {power}))
        """,
        case,
        [
            Slip(
                "straight_line",
                f"g = {distance}",
                "g = np.hypot(down, across)",
                "You measure g in a straight line.",
            ),
            Slip("edge", "g > ", "g >= ", f"A unit at exactly g = {reach} still follows."),
            Slip("no_limit", f"g > {reach}", "False", f"Beyond g = {reach}, h should be 0."),
        ],
        [((1, 7), (0, 0), 2)],
    )


@twist("pull_towards", "A pull with a push around it", minutes=8)
def pull_and_push(rng: Generator) -> Variation:
    (words, distance), near, far = pick(rng, *GRID_DISTANCES), whole(rng, 2, 9) / 10, whole(rng, 1, 6) / 20

    def case(rng: Generator, size: int) -> tuple | None:
        shape, d = ((1, 3), 1) if size <= 2 else (_shape(rng, size), features(rng, size))
        weights, x = numbers(rng, size, *shape, d), numbers(rng, size, d)
        clear = not tied(((weights - x) ** 2).sum(axis=2).ravel())
        return (weights, x, pick(rng, 0.1, 0.5, 0.8), pick(rng, 1, 1, 1.5, 2)) if clear else None

    return Variation(
        "`weights` is (rows, cols, d), and `x` is (d,). The winner is the unit nearest to `x` by Euclidean distance, "
        f"and will not be tied. Let $g$ be a unit's distance from the winner on the grid, counted as {words}. The "
        rf"strength $h$ is 1 for the winner, {near} for the other units with $g \leq \sigma$, and $-{far}$ for all the "
        r"rest. Return the array of every unit's $w + \eta h (x - w)$.",
        "Pull the winner and its neighbours towards x, and push the rest away.",
        f"""
        squared = ((weights - x) ** 2).sum(axis=2)
        row, col = np.unravel_index(squared.argmin(), squared.shape)
        rows, cols = np.indices(squared.shape)
        down, across = np.abs(rows - row), np.abs(cols - col)
        g = {distance}
        h = np.where(g == 0, 1, np.where(g <= sigma, {near}, -{far}))
        return weights + eta * h[:, :, np.newaxis] * (x - weights)
        """,
        case,
        [
            Slip("edge", "g <= sigma", "g < sigma", "A unit at exactly g = σ is pulled."),
            Slip("no_push", f"-{far}", "0", "The distant units should be pushed away."),
            Slip("winner_like_neighbours", "g == 0", "False", "The winner itself has h = 1."),
        ],
    )


@twist("u_matrix", "Another U-matrix", minutes=8)
def other_u_matrix(rng: Generator) -> Variation:
    distance, summary = measure(rng), pick(rng, "max", "min", "median")
    words = {"max": "greatest", "min": "least", "median": "median"}[summary]
    return Variation(
        f"{distance.words} `weights` is (rows, cols, 3), with at least two units. Return a (rows, cols) array with the "
        f"**{words}** of the distances from each unit's weights to those of the units directly above, below and beside "
        "it. A unit at an edge has fewer such neighbours.",
        f"Each unit's {words} weighted distance to the units next to it.",
        f"""
        rows, cols = weights.shape[:2]
        heights = np.zeros((rows, cols))
        for row, col in np.ndindex(rows, cols):
            beside = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
            others = np.array([weights[r, c] for r, c in beside if 0 <= r < rows and 0 <= c < cols])
            heights[row, col] = np.{summary}({distance.code("others - weights[row, col]")})
        return heights
        """,
        lambda rng, size: (numbers(rng, size, *_shape(rng, size), 3),),
        [
            *distance.slips,
            Slip("mean", f"= np.{summary}(", "= np.mean(", f"You take the mean. Take the {words}."),
            Slip(
                "wraps",
                "0 <= r < rows and 0 <= c",
                "r < rows and c",
                "An index of −1 wraps round to the far edge.",
            ),
        ],
        [(np.array([[[0, 0, 0], [0, 0, 0], [1, 2, 2]]]),)],  # a distance of 0 is still a neighbour
    )
