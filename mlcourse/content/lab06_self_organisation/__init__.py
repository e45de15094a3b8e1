"""Lab 06: the Game of Life."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlcourse.algorithms import life
from mlcourse.checking import Exercise, Mistake, Question
from mlcourse.content.inputs import ints
from mlcourse.content.mistakes import usual
from mlcourse.content.pictures import grid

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


def _block_sums(board: np.ndarray) -> np.ndarray:
    sums = [board[r - 1 : r + 2, c - 1 : c + 2].sum() for r, c in np.ndindex(board.shape)]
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
    usual("four_neighbours", partial(_count, offsets=[(0, 1), (1, 0), (1, 2), (2, 1)])),
    usual("wraps", partial(_count, edges="wrap")),
    usual("wraps_through_minus_one", _wrapping_backwards),
    Mistake(
        "edge_repeated",
        partial(_count, edges="edge"),
        "Beyond the edge you repeat the border's own cells, so they are counted twice. Here the outside is dead.",
    ),
]


def _rules(board: Any, count: Callable = _count, survive: Any = (2, 3), born: Any = (3,)) -> np.ndarray:
    neighbours = count(board)
    return np.where(board, np.isin(neighbours, survive), np.isin(neighbours, born)).astype(int)


def one_by_one(board: np.ndarray) -> np.ndarray:
    """Return a generation in which each cell sees the new state of those before it."""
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
                _block_sums,
                "In the top row and left column your slice starts at -1. That means the far end of the board.",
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
                one_by_one,
                "Cells change one after another, so later cells see neighbours from the new generation. All of them "
                "must be judged on the old board.",
            ),
            usual("born_with_two", partial(_rules, born=(2, 3))),
            usual("dies_with_two", partial(_rules, survive=(3,))),
            usual("no_overcrowding", partial(_rules, survive=range(2, 9))),
            usual("no_births", partial(_rules, born=())),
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


QUESTIONS = (
    Question(
        "who_is_in_charge",
        "D",
        options="ABCD",
        mistakes=[
            Mistake(
                "follows_a_plan", "A", "Somebody drew the chart, so the pattern was planned from outside."
            ),
            Mistake("follows_a_leader", "B", "Everybody follows one leader. Look for a case that has none."),
            Mistake(
                "follows_a_teacher", "C", "The right answers guide it from outside: that is supervision."
            ),
        ],
        hints=["In which one does each part respond only to its neighbours, with no plan of the result?"],
        explanation="Each walker follows a local rule, and nobody sets out to make lanes.",
    ),
    Question(
        "top_row_counts",
        life.count_neighbours([[1, 1, 0, 1], [0, 1, 1, 0], [1, 0, 0, 1]])[0],
        mistakes=[
            Mistake("counts_itself", [3, 4, 4, 2], "A live cell is not one of its own neighbours."),
            usual("four_neighbours", [1, 2, 3, 0]),
            usual("wraps", [5, 4, 5, 4]),
        ],
        hints=[
            "A corner cell has only three neighbours on the board, and the others in the top row have five."
        ],
        explanation="The third cell has the most, although it is dead itself: one on each side and two below.",
    ),
    Question(
        "next_by_hand",
        life.next_generation([[1, 1, 0], [1, 1, 1], [0, 0, 0]]),
        mistakes=[
            Mistake(
                "gave_counts",
                [[3, 4, 3], [3, 4, 2], [2, 3, 2]],
                "Those are the counts, and they are right. Now apply the rules to each cell.",
            ),
            usual("no_overcrowding", [[1, 1, 1], [1, 1, 1], [0, 1, 0]]),
            usual("no_births", [[1, 0, 0], [1, 0, 1], [0, 0, 0]]),
            usual("born_with_two", [[1, 0, 1], [1, 0, 1], [1, 1, 1]]),
            usual("dies_with_two", [[1, 0, 1], [1, 0, 0], [0, 1, 0]]),
        ],
        hints=[
            "Make a 3 × 3 table of counts from the old board. Its top row is 3, 4, 3.",
            "A 3 always means alive. A 2 means no change. Anything else means dead.",
        ],
        explanation="The counts are 3 4 3, 3 4 2 and 2 3 2. Two cells die of overcrowding, and two are born.",
    ),
    Question(
        "glider_journey",
        [15, 15],
        mistakes=[
            Mistake("every_generation", [60, 60], "How many generations does it take to move one square?"),
            Mistake(
                "counts_pictures", [12, 12], "There are five pictures, but only four steps between them."
            ),
            Mistake(
                "every_other_generation",
                [30, 30],
                "At generation 2 it is a mirror image. When is it first the very same shape again?",
            ),
        ],
        hints=["Follow the glider's bottom row and right-hand column from generation 0 to generation 4."],
        explanation="It goes one row down and one column right in every 4 generations, and 60 ÷ 4 = 15.",
    ),
    Question(
        "gun_population",
        86,
        mistakes=[
            Mistake("gliders_only", 50, "That counts the gliders. The gun is still there too."),
            Mistake("one_cell_each", 46, "That adds one cell for each glider. How many cells has a glider?"),
            Mistake(
                "one_glider_short",
                81,
                "The first glider is made by generation 30, the second by 60, and so on.",
            ),
        ],
        hints=["How many gliders has it made by then, and how many live cells has each?"],
        explanation="The gun is back to its 36 cells, and has made 10 gliders of 5 cells each.",
    ),
    Question(
        "following_the_crowd",
        "B",
        options="ABCD",
        mistakes=[
            Mistake(
                "all_agree",
                "A",
                "A cell sees only its own block. Deep in a patch of 1s, what could ever change its mind?",
            ),
            Mistake("stays_random", "C", "Think of a lone 1 among 0s. Does it last for even one round?"),
            Mistake("chessboard", "D", "That would need cells that try to differ from their neighbours."),
        ],
        hints=[
            "Try the rule on a lone 1 among 0s, and then on a cell beside a straight border between 1s and 0s."
        ],
        explanation="Specks are outvoted, but a cell on a straight border wins its vote by 6 to 3.",
    ),
)
