"""Twists on lab 06."""

import numpy as np
from numpy.random import Generator

from mlcourse.checking.dice import distinct, pick, whole
from mlcourse.content.twist import Slip, Variation, twist
from mlcourse.text import listed

LAB = "06_self_organisation"
BOARD = "`board` is a 2-D array of 0 (dead) and 1 (live)."


def _board(rng: Generator, size: int) -> tuple:
    rows, cols = (3, 4) if size <= 2 else whole(rng, 3, min(size, 14) + 2, 2)
    return ((rng.random((rows, cols)) < pick(rng, 0.25, 0.4, 0.55, 0.7)).astype(int),)


@twist(LAB, "next_generation", "Life under another rule")
def other_life(rng: Generator) -> Variation:
    born, stays = sorted(distinct(rng, 1, 6, 2).tolist()), sorted(distinct(rng, 1, 6, 3).tolist())
    return Variation(
        f"{BOARD} A cell's neighbours are the eight cells around it, and "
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
        _board,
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


@twist(LAB, "count_neighbours", "Neighbours that count differently")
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
        f"{BOARD} It has at least 3 rows and 3 columns. Return an array of the same shape with each cell's score: "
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
        _board,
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
