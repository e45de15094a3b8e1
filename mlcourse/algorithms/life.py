"""Conway's Game of Life: four local rules, from which global structure grows.

board   a grid of 1 (alive) and 0 (dead); everything outside it is dead
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_choice, as_count, as_numbers, as_pair, checked, frozen

_PICTURES = {
    "block": "## ##",
    "blinker": "###",
    "glider": ".#. ..# ###",
    "r-pentomino": ".## ##. .#.",
    # Bill Gosper's gun, which fires a glider every 30 generations.
    "gun": """
        ........................#...........
        ......................#.#...........
        ............##......##............##
        ...........#...#....##............##
        ##........#.....#...##..............
        ##........#...#.##....#.#...........
        ..........#.....#.......#...........
        ...........#...#....................
        ............##......................
    """,
}
PATTERNS = tuple(_PICTURES)


def count_neighbours(board: ArrayLike) -> np.ndarray:
    """How many of each cell's eight neighbours are alive."""
    board = np.asarray(board, dtype=int)
    rows, cols = board.shape
    padded = np.pad(board, 1)
    return sum(padded[r : r + rows, c : c + cols] for r in range(3) for c in range(3)) - board


def next_generation(board: ArrayLike) -> np.ndarray:
    """A live cell survives with two or three neighbours; a dead cell is born with exactly three."""
    alive, neighbours = np.asarray(board) == 1, count_neighbours(board)
    return ((neighbours == 3) | (alive & (neighbours == 2))).astype(int)


def pattern(
    name: str, shape: tuple[int, int] | None = None, *, at: tuple[int, int] | None = None
) -> np.ndarray:
    """A board holding one of `PATTERNS`: in the middle, or with its top left corner `at` (row, col)."""
    picture = _PICTURES[as_choice(name, "name", PATTERNS)]
    cells = np.array([[cell == "#" for cell in line] for line in picture.split()], dtype=int)
    height, width = cells.shape
    rows, cols = (height + 4, width + 4) if shape is None else as_pair(shape, "shape")
    top, left = ((rows - height) // 2, (cols - width) // 2) if at is None else as_pair(at, "at", least=0)
    if not (0 <= top <= rows - height and 0 <= left <= cols - width):
        raise ValueError(
            f"The {name} is {height} × {width}, and does not fit there on a {rows} × {cols} board."
        )
    return np.pad(cells, ((top, rows - height - top), (left, cols - width - left)))


def _as_board(board: Any, name: str) -> np.ndarray:
    cells = as_numbers(board, name)
    if cells.ndim != 2 or cells.size == 0 or not np.all((cells == 0) | (cells == 1)):
        raise ValueError(f"{name} must be a grid, with rows and columns, of only 0 (dead) and 1 (alive).")
    return frozen(cells.astype(int))


@dataclass(frozen=True, eq=False)
class Step:
    """One generation."""

    generation: int  # the first board is generation 0
    board: np.ndarray
    neighbours: np.ndarray  # each cell's live neighbours on this board
    born: np.ndarray  # True where a cell has just come alive
    died: np.ndarray  # True where a cell has just died
    period: int | None  # how many generations ago this very board last appeared, if it has

    @property
    def population(self) -> int:
        """How many cells are alive."""
        return int(self.board.sum())


def steps(
    board: ArrayLike,
    generations: int = 100,
    *,
    count_neighbours: Callable = count_neighbours,
    next_generation: Callable | None = None,
) -> Iterator[Step]:
    """The first board, and the `generations` that follow it. Either step function can be your own."""
    before = now = _as_board(board, "board")
    seen: dict[bytes, int] = {}
    for generation in range(as_count(generations, "generations", least=0) + 1):
        counts = checked(count_neighbours, "count_neighbours", now.shape)(now).astype(int)
        key = np.packbits(now).tobytes()
        period = generation - seen[key] if key in seen else None
        seen[key] = generation
        yield Step(generation, now, frozen(counts), frozen(now > before), frozen(now < before), period)
        if next_generation is None:
            following = np.where(counts == 2, now, counts == 3)
        else:
            following = checked(next_generation, "next_generation", now.shape)(now)
        before, now = now, _as_board(following, "The result of next_generation")
