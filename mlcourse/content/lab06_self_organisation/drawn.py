"""Lab 06: the Game of Life by hand, and twists on its exercises."""

import numpy as np
from numpy.random import Generator

from mlcourse.algorithms import life
from mlcourse.checking import Mistake
from mlcourse.checking.dice import distinct, pick, whole
from mlcourse.checking.kind import Drawn, kind
from mlcourse.content import pictures
from mlcourse.content.lab06_self_organisation import one_by_one
from mlcourse.content.mistakes import usual
from mlcourse.content.twist import Slip, Variation, twist
from mlcourse.content.writing import table
from mlcourse.text import listed

BOARD = "In this Game of Life board, a disc marks a live cell, and every cell outside the board is dead."
RULES = "A live cell lives on with two or three neighbours. A dead cell comes to life with exactly three."


def _board(rng: Generator, rows: int, cols: int, live: int) -> np.ndarray:
    return (rng.permutation(rows * cols) < live).astype(int).reshape(rows, cols)


@kind("Counting neighbours", marks=1, minutes=2)
def life_neighbours(rng: Generator) -> Drawn:
    board, row = _board(rng, 5, 6, 14), whole(rng, 1, 3)
    counts, padded = life.count_neighbours(board)[row], np.pad(board, 1)
    above, below, beside = board[row - 1], board[row + 1], padded[row + 1, :-2] + padded[row + 1, 2:]
    over, under = (np.convolve(cells, [1, 1, 1], "same") for cells in (above, below))
    wrapped = life.count_neighbours(np.pad(board, 1, "wrap"))[row + 1, 1:-1]
    return Drawn(
        f"{BOARD} How many live neighbours has each of the six cells of row {row}, from left to right?",
        counts,
        picture=pictures.board(board),
        working=[
            "A cell has up to eight neighbours: three above, two beside it and three below. It is not its own.",
            "Count the live ones in each place:"
            + table(["Column", *range(6)], [["Above", *over], ["Beside", *beside], ["Below", *under]]),
            f"Adding down each column gives {counts.tolist()}.",
        ],
        mistakes=[
            Mistake("counts_itself", counts + board[row], "You count a live cell as its own neighbour."),
            Mistake("no_diagonals", above + below + beside, "The four diagonal cells are neighbours too."),
            usual("wraps", wrapped),
        ],
    )


def _counts(board: np.ndarray) -> str:
    rows = [[f"Row {row}", *counts] for row, counts in enumerate(life.count_neighbours(board))]
    return table(["Column", *range(board.shape[1])], rows)


@kind("One generation of Life", minutes=4)
def life_generation(rng: Generator) -> Drawn:
    board = _board(rng, 3, 4, 6)
    counts, after = life.count_neighbours(board), life.next_generation(board)
    return Drawn(
        f"{BOARD} What is the next generation, under the usual rules?",
        after,
        picture=pictures.board(board),
        form="Give the three rows, top first, with 1 for live and 0 for dead, in the form `[[a, b, c, d], ...]`.",
        working=[
            f"Count every cell's live neighbours before you change any:{_counts(board)}",
            RULES,
            f"So the next generation is {after.tolist()}.",
        ],
        mistakes=[
            Mistake("one_by_one", one_by_one(board), "You change cells as you go. They all change at once."),
            usual("no_births", after * board),
            usual("born_with_two", np.isin(counts, (2, 3))),
            Mistake(
                "no_crowding",
                after | board * (counts > 3),
                "A live cell with more than three neighbours dies.",
            ),
        ],
    )


@kind("Births and deaths", minutes=4)
def life_census(rng: Generator) -> Drawn:
    board = _board(rng, 4, 4, whole(rng, 6, 9))
    counts, live = life.count_neighbours(board), board == 1
    born = (life.next_generation(board) > board).sum()
    lonely, crowded = (live & (counts < 2)).sum(), (live & (counts > 3)).sum()
    return Drawn(
        f"{BOARD} In the step to the next generation, under the usual rules, how many cells are born, how many die "
        "of having too few neighbours, and how many die of having too many?",
        [born, lonely, crowded],
        picture=pictures.board(board),
        form="Give three numbers, in the form `[born, too_few, too_many]`.",
        working=[
            f"Count every cell's live neighbours:{_counts(board)}",
            RULES,
            f"Dead cells with three: {born}. Live cells with fewer than two: {lonely}. With over three: {crowded}.",
        ],
        mistakes=[
            Mistake(
                "survivors_born",
                [(counts == 3).sum(), lonely, crowded],
                "A cell that is already alive is not born. Count only the dead ones with three neighbours.",
            ),
            Mistake(
                "dead_cells_die",
                [born, (counts < 2).sum(), (counts > 3).sum()],
                "Only a live cell can die. Leave the dead ones out of the last two counts.",
            ),
            Mistake(
                "two_is_too_few",
                [born, (live & (counts < 3)).sum(), crowded],
                "Two neighbours are enough to live.",
            ),
        ],
    )


ARRAY = "`board` is a 2-D array of 0 (dead) and 1 (live)."


def _board_case(rng: Generator, size: int) -> tuple:
    rows, cols = (3, 4) if size <= 2 else whole(rng, 3, min(size, 14) + 2, 2)
    return ((rng.random((rows, cols)) < pick(rng, 0.25, 0.4, 0.55, 0.7)).astype(int),)


@twist("next_generation", "Life under another rule")
def other_life(rng: Generator) -> Variation:
    born, stays = sorted(distinct(rng, 1, 6, 2).tolist()), sorted(distinct(rng, 1, 6, 3).tolist())
    return Variation(
        f"{ARRAY} A cell's neighbours are the eight cells around it, and "
        "everything outside the board is dead. Return the next board under this rule: a dead cell comes to life "
        f"if it has exactly {listed(list(map(str, born)), 'or')} live neighbours, a live cell stays alive if it "
        f"has exactly {listed(list(map(str, stays)), 'or')}, and every other cell is dead.",
        f"The next board: born with {born} live neighbours, staying alive with {stays}.",
        f"""
        rows, cols = board.shape
        padded = np.pad(board, 1)
        counts = sum(padded[r : r + rows, c : c + cols] for r in range(3) for c in range(3)) - board
        return np.where(board == 1, np.isin(counts, {stays}), np.isin(counts, {born})).astype(int)
        """,
        _board_case,
        [
            Slip("counts_itself", " - board", "", "You count a live cell as its own neighbour."),
            Slip("wraps", "board, 1)", "board, 1, 'wrap')", "You wrap round the edges, but outside is dead."),
            Slip(
                "rules_swapped",
                "board == 1",
                "board == 0",
                "You have swapped the rules for live and dead cells.",
            ),
        ],
    )


@twist("count_neighbours", "Neighbours that count differently")
def weighted_neighbours(rng: Generator) -> Variation:
    upright, level, corner = distinct(rng, 1, 6, 3)
    words, pads = pick(
        rng,
        (
            "the left and right edges are joined, but cells above the top and below the bottom",
            ("wrap", "constant"),
        ),
        (
            "the top and bottom edges are joined, but cells beyond the left and the right",
            ("constant", "wrap"),
        ),
    )
    return Variation(
        f"{ARRAY} It has at least 3 rows and 3 columns. Return an array of the same shape with each cell's score: "
        f"{upright} for each live cell directly above or below it, {level} for each directly to its left or right, and "
        f"{corner} for each of its four diagonal neighbours that is live. The board is rolled into a tube: {words} "
        "are dead.",
        "Each cell's weighted count of live neighbours, on a tube.",
        f"""
        rows, cols = board.shape
        padded = np.pad(np.pad(board, ((0, 0), (1, 1)), "{pads[0]}"), ((1, 1), (0, 0)), "{pads[1]}")
        worth = [[{corner}, {upright}, {corner}], [{level}, 0, {level}], [{corner}, {upright}, {corner}]]
        return sum(worth[r][c] * padded[r : r + rows, c : c + cols] for r in range(3) for c in range(3))
        """,
        _board_case,
        [
            Slip("flat", '"wrap"', '"constant"', "None of your edges are joined."),
            Slip(
                "all_edges_joined",
                '"constant"',
                '"wrap"',
                "You join both pairs of edges. Only one pair is joined.",
            ),
            Slip(
                "turned",
                "worth[r][c]",
                "worth[c][r]",
                "You have swapped above and below with left and right.",
            ),
        ],
        [(np.array([[1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]),)],
    )
