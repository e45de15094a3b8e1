"""The Game of Life explorer."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlcourse.algorithms import life
from mlcourse.plots import layers
from mlcourse.plots.picture import NOWHERE, Dots, Layer, Lines, Picture
from mlcourse.plots.style import BLUE, GREEN, GREY, RED
from mlcourse.text import counted

from .explorer import Explorer, Scene
from .own_code import OwnCode
from .page import Menu

SHAPE, GENERATIONS, LONGEST_SIDE = (24, 42), 120, 100
PRESETS: dict[str, Callable[[], np.ndarray]] = {
    "glider": lambda: life.pattern("glider", SHAPE, at=(2, 8)),
    "blinker": lambda: life.pattern("blinker", SHAPE),
    "gun": lambda: life.pattern("gun", SHAPE, at=(1, 1)),
    "random": lambda: (np.random.default_rng(0).random(SHAPE) < 0.3).astype(int),
    "empty": lambda: np.zeros(SHAPE, dtype=int),
}


class LifeExplorer(Explorer):
    """Click cells and play the Game of Life. Pass your own `count_neighbours` or `next_generation` to run it."""

    pace, editable, presets = 140, ("board",), PRESETS

    def __init__(
        self,
        data: Any = None,
        *,
        count_neighbours: Callable | None = None,
        next_generation: Callable | None = None,
    ) -> None:
        self.own = OwnCode(count_neighbours=count_neighbours, next_generation=next_generation)
        self.placing = Menu("Click places", ["cell", "blinker", "glider", "gun"], "cell", lambda: None)
        self.offer(data)
        super().__init__(self.data, self.placing)

    def load(self, board: Any) -> None:
        if max(np.shape(board), default=0) > LONGEST_SIDE:
            raise ValueError(
                f"The explorer shows at most {LONGEST_SIDE} cells a side, not {np.shape(board)}."
            )
        self.board = next(life.steps(board)).board
        self.frame = layers.grid_frame(self.board.shape, (588, 336))
        self.grid = layers.grid_lines(self.board.shape)

    def clicked(self, picture: int, xy: np.ndarray) -> None:
        if picture != 0:
            return
        board = self.steps[self.index].board.copy()
        cell = np.clip(np.round([-xy[1], xy[0]]).astype(int), 0, np.array(board.shape) - 1)
        if self.placing.value == "cell":
            board[tuple(cell)] ^= 1
        else:
            size = np.array(life.pattern(self.placing.value).shape) - 4  # less its border
            corner = np.maximum(0, np.minimum(cell - size // 2, board.shape - size))
            board |= life.pattern(self.placing.value, board.shape, at=tuple(corner))
        self.board = board
        self.rerun(0)

    def run(self) -> list[life.Step]:
        steps = self.own.run(lambda **own: life.steps(self.board, GENERATIONS, **own))
        self.populations = [step.population for step in steps]
        return steps

    def view(self, step: Any, index: int) -> Scene:
        cell = 1 / self.frame.pixel[0]  # in pixels
        born, kept = layers.cell_centres(step.born), layers.cell_centres((step.board == 1) & ~step.born)
        wrong = self.own.wrong_at(index, "count_neighbours", "next_generation")
        drawn: list[Layer] = [
            self.grid,
            Lines([layers.squares(kept, 0.86)], BLUE, width=0, fill=1),
            Dots(born, GREEN, "●", 0.46 * cell, opacity=1),
            Dots(layers.cell_centres(step.died), GREY, "✖", 0.25 * cell, opacity=0.7),
            Lines([NOWHERE if wrong is None else layers.squares(layers.cell_centres(wrong))], RED, width=2),
        ]
        key = [("■", BLUE, "alive"), ("●", GREEN, "just born"), ("✖", GREY, "just died")]
        if wrong is not None:
            key.append(("□", RED, "where yours differs"))
        generations = range(len(self.steps))
        curve = layers.curve(generations, self.populations, index, (140, 336), "generation", "live cells")
        board = Picture(self.frame, drawn, f"Generation {index}", key, clicks="changes that cell")
        return Scene([board, Picture(*curve, f"{step.population:,} alive")], *self.words(index))

    def words(self, index: int) -> tuple[str, str]:
        step = self.steps[index]
        if index == 0:
            advice = "Click a cell to change it, then press Play."
            return f"Start with {counted(step.population, 'live cell')}.", advice
        around = self.steps[index - 1].neighbours[step.died]
        detail = (
            f"Births come from exactly three neighbours. Of the deaths, {np.sum(around < 2)} had too few "
            f"neighbours and {np.sum(around > 3)} had too many."
        )
        if self.own.parting and index >= self.own.parting.step:
            detail = "These are your rules, not Conway's."
        elif not step.population:
            detail = "Nothing is left alive."
        elif step.period == 1:
            detail = "Nothing changes any more: this is a still life."
        elif step.period:
            detail += f" The board repeats every {step.period} generations."
        tally = f"{step.born.sum()} born, {step.died.sum()} died, {step.population} alive"
        return f"Generation {index}: {tally}.", detail
