"""Lab 06: the Game of Life."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlcourse.algorithms import life
from mlcourse.checking import Exercise, Mistake
from mlcourse.content.inputs import ints
from mlcourse.content.result_pictures import grid

_BOARDS = [
    (ints([0, 1, 0], [0, 1, 0], [0, 1, 0]),),
    (ints([1, 1, 0], [1, 0, 0]),),
    (ints([1, 0, 1, 1], [0, 0, 0, 1], [1, 0, 0, 0]),),
    (ints([1, 1, 1], [1, 1, 1], [1, 1, 1]),),
    (ints([1, 1, 1], [1, 0, 1], [1, 1, 1]),),
    (ints([1, 1, 1]),),
    (ints([1], [1], [1]),),
    (ints([1]),),
    (ints([0, 0], [0, 0]),),
]
_NOT_SQUARE = {"the board is not square": lambda board: board.shape[0] != board.shape[1]}

_EIGHT = [(down, right) for down in range(3) for right in range(3) if (down, right) != (1, 1)]


def _board(rng: np.random.Generator, size: int) -> tuple:
    shape = {30: (34, 5), 260: (9, 34)}.get(size) or rng.integers(1 + size // 4, 3 + size // 2, 2)
    return ((rng.random(shape) < (0.35, 0.55, 0.75)[size % 3 if size < 100 else 1]).astype(np.int64),)


def _count(board: np.ndarray, offsets: list = _EIGHT, edges: Any = "constant") -> Any:
    padded, (rows, cols) = np.pad(board, 1, edges), board.shape
    return sum(padded[down : down + rows, right : right + cols] for down, right in offsets)


def _wrapping_backwards(board: np.ndarray) -> np.ndarray:
    behind = np.pad(board, ((1, 0), (1, 0)), "wrap")
    return _count(behind)[1:, 1:]


def _block_sums(board: np.ndarray, pad: int, start: int, stop: int) -> np.ndarray:
    """Each cell's count, from the slice [row + start : row + stop, col + start : col + stop]."""
    padded = np.pad(board, pad)
    sums = [padded[r + start : r + stop, c + start : c + stop].sum() for r, c in np.ndindex(board.shape)]
    return np.reshape(sums, board.shape) - board


def _inside_only(values: np.ndarray, border: Any = 0) -> np.ndarray:
    inside = np.zeros(values.shape, dtype=bool)
    inside[1:-1, 1:-1] = True
    return np.where(inside, values, border)


_SKIPS_BORDER = "You leave out the cells on the border. They follow the same rules, with fewer neighbours."
_COUNTING = [
    Mistake(
        "counts_itself",
        lambda board: _count(board) + board,
        "A live cell is counted among its own neighbours. The block around it has nine cells, and only eight count.",
    ),
    Mistake(
        "four_neighbours",
        partial(_count, offsets=[(0, 1), (1, 0), (1, 2), (2, 1)]),
        "You count only the cells above, below and to each side. The four diagonal cells are neighbours too.",
    ),
    Mistake(
        "wraps",
        partial(_count, edges="wrap"),
        "Your board wraps round, so that opposite edges touch, as with `np.roll` or `%`. Here the outside is dead.",
    ),
    Mistake(
        "wraps_through_minus_one",
        _wrapping_backwards,
        "The top row and left column see the far side of the board: in Python, index -1 is the last item, and "
        "raises no error.",
    ),
    Mistake(
        "edge_repeated",
        partial(_count, edges="edge"),
        "Beyond the edge you repeat the border's own cells, so they are counted twice. Here the outside is dead.",
    ),
]


def _rules(board: Any, count: Callable = _count, survive: Any = (2, 3), born: Any = (3,)) -> np.ndarray:
    neighbours = count(board)
    return np.where(board, np.isin(neighbours, survive), np.isin(neighbours, born)).astype(int)


def _in_place(board: np.ndarray) -> np.ndarray:
    padded = np.pad(board, 1)
    for row, col in np.ndindex(board.shape):
        alive = padded[row + 1, col + 1]
        neighbours = padded[row : row + 3, col : col + 3].sum() - alive
        padded[row + 1, col + 1] = neighbours == 3 or (alive and neighbours == 2)
    return padded[1:-1, 1:-1]


EXERCISES = (
    Exercise(
        "count_neighbours",
        life.count_neighbours,
        examples=_BOARDS,
        random_case=_board,
        situations=_NOT_SQUARE,
        picture=lambda counts, board: grid(counts, board, most=8),
        mistakes=[
            *_COUNTING,
            Mistake(
                "slice_from_minus_one",
                partial(_block_sums, pad=0, start=-1, stop=2),
                "In the top row and left column your slice starts at -1. That means the far end of the board.",
            ),
            Mistake(
                "padding_not_allowed_for",
                partial(_block_sums, pad=1, start=-1, stop=2),
                "Your blocks are one row too high and one column too far left. Padding moves every cell along by one.",
            ),
            Mistake(
                "slice_one_short",
                partial(_block_sums, pad=1, start=0, stop=2),
                "Your blocks are 2 × 2. A slice stops just before its second number, so `0:2` has only two rows.",
            ),
            Mistake("skips_border", lambda board: _inside_only(_count(board)), _SKIPS_BORDER),
        ],
        hints=[
            "The edges are the hard part. `np.pad(board, 1)` puts a ring of dead cells round the board.",
            "In the padded board, every real cell is in the middle of a 3 × 3 block. What is that block's sum?",
        ],
    ),
    Exercise(
        "next_generation",
        life.next_generation,
        examples=_BOARDS,
        random_case=_board,
        situations=_NOT_SQUARE,
        picture=lambda after, board: grid(after, board, most=1, numbered=False),
        mistakes=[
            Mistake(
                "updates_in_place",
                _in_place,
                "Cells change one after another, so later cells see neighbours from the new generation. All of them "
                "must be judged on the old board.",
            ),
            Mistake(
                "born_with_two",
                partial(_rules, born=(2, 3)),
                "A dead cell with two neighbours comes alive. Two are enough to survive, but not to be born.",
            ),
            Mistake(
                "dies_with_two",
                partial(_rules, survive=(3,)),
                "A live cell with two neighbours dies. Survival asks for less than birth does.",
            ),
            Mistake(
                "dies_with_three",
                partial(_rules, survive=(2,)),
                "A live cell with three neighbours dies. Crowding only begins above three.",
            ),
            Mistake(
                "no_overcrowding",
                partial(_rules, survive=range(2, 9)),
                "Your crowded cells live on, so patterns only grow. Too many neighbours are as fatal as too few.",
            ),
            Mistake(
                "no_births", partial(_rules, born=()), "No dead cell ever comes alive. One rule is missing."
            ),
            Mistake("skips_border", lambda board: _inside_only(_rules(board)), _SKIPS_BORDER),
            Mistake("skips_border", lambda board: _inside_only(_rules(board), board), _SKIPS_BORDER),
            *(Mistake(m.name, partial(_rules, count=m.wrong), m.advice) for m in _COUNTING),
        ],
        hints=[
            "Count every cell's neighbours first, from the old board. Then decide what becomes of each.",
            "There are only two ways to be alive next time. On arrays, `&` is 'and' and `|` is 'or'; use brackets.",
        ],
    ),
)
