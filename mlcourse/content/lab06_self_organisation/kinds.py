"""Lab 06: the Game of Life by hand."""

import numpy as np
from numpy.random import Generator

from mlcourse.algorithms import life
from mlcourse.checking import Mistake
from mlcourse.checking.dice import whole
from mlcourse.checking.kind import Drawn, kind
from mlcourse.content import pictures
from mlcourse.content.writing import table

LAB = "06_self_organisation"
BOARD = "In this Game of Life board, a disc marks a live cell, and every cell outside the board is dead."
RULES = "A live cell lives on with two or three neighbours. A dead cell comes to life with exactly three."


def _board(rng: Generator, rows: int, cols: int, live: int) -> np.ndarray:
    return (rng.permutation(rows * cols) < live).astype(int).reshape(rows, cols)


@kind(LAB, "Counting neighbours", marks=1, minutes=2)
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
            Mistake(
                "wraps", wrapped, "You wrap round the edges. Here, everything outside the board is dead."
            ),
        ],
    )


def _counts(board: np.ndarray) -> str:
    rows = [[f"Row {row}", *counts] for row, counts in enumerate(life.count_neighbours(board))]
    return table(["Column", *range(board.shape[1])], rows)


def _one_by_one(board: np.ndarray) -> np.ndarray:
    """A generation in which each cell sees the new state of those before it."""
    padded = np.pad(board, 1)
    for row, col in np.ndindex(board.shape):
        around = padded[row : row + 3, col : col + 3]
        around[1, 1] = around.sum() - around[1, 1] in (3, 3 - around[1, 1])
    return padded[1:-1, 1:-1]


@kind(LAB, "One generation of Life", minutes=4)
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
            Mistake("one_by_one", _one_by_one(board), "You change cells as you go. They all change at once."),
            Mistake(
                "no_births", after * board, "A dead cell with exactly three live neighbours comes to life."
            ),
            Mistake(
                "born_with_two",
                np.isin(counts, (2, 3)),
                "Two neighbours keep a cell alive, but a birth takes three.",
            ),
            Mistake(
                "no_crowding",
                after | board * (counts > 3),
                "A live cell with more than three neighbours dies.",
            ),
        ],
    )


@kind(LAB, "Births and deaths", minutes=4)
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
