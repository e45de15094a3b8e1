"""Lab 06: telling when a board has settled, and rules other than Life's."""

import numpy as np

from mlcourse.algorithms import life
from mlcourse.checking import Exercise, Mistake
from mlcourse.content.inputs import ints


def settling_time(boards: np.ndarray, *, memory: int | None = None) -> int:
    seen = [board.tobytes() for board in boards]
    repeats = (t for t in range(len(seen)) if seen[t] in seen[max(t - (memory or t), 0) : t])
    return next(repeats, -1)


def next_by_rule(board: np.ndarray, survive: list[int], born: list[int]) -> np.ndarray:
    neighbours = life.count_neighbours(board)
    return np.where(board, np.isin(neighbours, survive), np.isin(neighbours, born)).astype(int)


def _history(rng: np.random.Generator, size: int) -> tuple:
    return (rng.integers(0, 2, (min(size, 8) + 2, 1 + size // 4 % 2, 2 + size % 2)),)


def _rule(rng: np.random.Generator, size: int) -> tuple:
    board = rng.integers(0, 2, rng.integers(2, min(size, 8) + 3, 2))
    survive, born = (np.flatnonzero(rng.random(9) < 0.4).tolist() for _ in range(2))
    return board, survive, born


EXTRAS = (
    Exercise(
        "settling_time",
        settling_time,
        examples=[(ints([[1, 1]], [[0, 1]], [[1, 0]], [[0, 1]]),), (ints([[1, 1]], [[0, 1]]),)],
        random_case=_history,
        mistakes=[
            Mistake(
                "only_the_last_board",
                lambda boards: settling_time(boards, memory=1),
                "You compare each board only with the one before, so a blinker never settles. Look further back.",
            ),
            Mistake(
                "one_cell_is_enough",
                lambda boards: next((t for t in range(len(boards)) if boards[t] in boards[:t]), -1),
                "On arrays, `in` is True as soon as one cell matches. `np.array_equal` compares whole boards.",
            ),
        ],
        hints=[
            "If today's board has been seen before, what do you know about tomorrow's?",
            "For each generation t, try `np.array_equal` on every board in `boards[:t]`.",
        ],
    ),
    Exercise(
        "next_by_rule",
        next_by_rule,
        examples=[(ints([1, 1, 0], [0, 0, 0]), [], [2]), (ints([1, 1, 0], [1, 0, 0]), [2, 3], [3])],
        random_case=_rule,
        hints=[
            "Which numbers in your `next_generation` belong to Life in particular?",
            "`np.isin(counts, survive)` is a mask of the cells whose count is in that list.",
        ],
    ),
)
