"""Lab 06: the Game of Life by hand."""

import numpy as np
from numpy.random import Generator

from mlcourse.algorithms import life
from mlcourse.bank import pictures
from mlcourse.bank.dice import whole
from mlcourse.bank.kind import Drawn, kind
from mlcourse.bank.writing import table
from mlcourse.checking import Mistake

LAB = "06_self_organisation"
BOARD = "In this Game of Life board, a disc marks a live cell, and every cell outside the board is dead."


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
