import numpy as np
import pytest
from scipy.signal import convolve2d

from mlcourse import life


@pytest.mark.parametrize("shape", [(1, 1), (1, 6), (5, 2), (30, 41)])
def test_the_lectures_four_rules(shape):
    board = np.random.default_rng(0).integers(2, size=shape)
    counts = convolve2d(board, [[1, 1, 1], [1, 0, 1], [1, 1, 1]], mode="same")
    assert np.array_equal(life.count_neighbours(board), counts)
    expected = np.where(board, np.isin(counts, [2, 3]), counts == 3)
    assert np.array_equal(life.next_generation(board.astype(bool)), expected)
    first, second = life.steps(board, 1)
    assert np.array_equal(first.neighbours, counts) and np.array_equal(second.board, expected)
    assert np.array_equal(board + second.born - second.died, expected)


@pytest.mark.parametrize(("name", "periods"), [("block", [None, 1, 1, 1]), ("blinker", [None, None, 2, 2])])
def test_patterns_that_repeat(name, periods):
    assert [step.period for step in life.steps(life.pattern(name), 3)] == periods


def test_the_glider_moves_one_cell_diagonally_in_four_generations():
    *_, last = life.steps(life.pattern("glider", (8, 9), at=(1, 2)), 4)
    assert np.array_equal(last.board, life.pattern("glider", (8, 9), at=(2, 3)))


def test_the_gun_fires_every_thirty_generations():
    run = list(life.steps(life.pattern("gun", (40, 50), at=(1, 1)), 60))
    assert [step.population for step in run[::30]] == [36, 41, 46]


def test_a_students_functions_drive_the_steps():
    board = life.pattern("blinker")
    assert list(life.steps(board, 1, count_neighbours=lambda b: 0 * b + 3))[1].board.all()
    assert np.array_equal(list(life.steps(board, 1, next_generation=lambda b: b == 0))[1].board, 1 - board)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: life.pattern("gun", (10, 10)), "does not fit"),
        (lambda: life.pattern("glider", 10), "two whole numbers"),
        (lambda: life.pattern("spaceship"), "'glider'"),
        (lambda: list(life.steps([[0, 2]])), "only 0"),
        (lambda: list(life.steps([0, 1])), "rows and columns"),
        (lambda: list(life.steps([[1]], next_generation=lambda b: b + 1)), "next_generation"),
    ],
)
def test_refusals_name_the_cause(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()
