"""The self-organising map explorer."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from mlcourse import datasets
from mlcourse.algorithms import som
from mlcourse.algorithms.inputs import as_count, as_pair, as_positive
from mlcourse.plots import layers
from mlcourse.plots.picture import NOWHERE, Dots, Layer, Lines, Picture, Pixels, Words
from mlcourse.plots.plane import plane_of
from mlcourse.plots.style import BLUE, GREY, INK, ORANGE, RED, colour_of, number, rgb
from mlcourse.text import counted

from . import presets
from .explorer import Scene
from .own_code import OwnCode
from .page import Button, Menu, Slider
from .points import PointExplorer

MAX_POINTS, MAX_COLUMNS, MAX_UNITS, UPDATES = 500, 16, 625, 1400
GRIDS = ((1, 30), (2, 2), (4, 4), (6, 6), (8, 8), (10, 10), (12, 12), (16, 16))
ETAS, SIGMAS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1), (0.1, 0.3, 0.5, 1, 1.5, 2, 3, 4, 6, 8)
LAST_ETA, LAST_SIGMA = 0.05, 0.5
PRESETS: presets.Presets = {
    "square": presets.even_spread,
    "ring": lambda: datasets.rings(300, 1, noise=0.08),
    "blobs": datasets.blobs,
    "seven clusters": datasets.seven_clusters,
    "colours": lambda: presets.points(np.random.default_rng(0).random((250, 3))),
}
VIEWS = ("U-matrix", "hits", "clusters", "colours")
VIRIDIS = np.reshape(
    [*bytes.fromhex("440154 472d7b 3b528b 2c728e 21918c 28ae80 5ec962 addc30 fde725")], (9, 3)
)
# Looking down a cube's long diagonal keeps the seven clusters apart, and lays colours out as a wheel.
CORNER_ON = np.array([[0, 2], [-(3**0.5), -1], [3**0.5, -1]]) / 6**0.5


class SomExplorer(PointExplorer):
    """Watch a map unfold. η and σ start at `eta` and `sigma`, and shrink. Pass your own functions to run them."""

    pace, presets = 110, PRESETS

    def __init__(
        self,
        data: Any = None,
        shape: tuple[int, int] | None = None,
        *,
        eta: float = 0.5,
        sigma: float | None = None,
        seed: int = 0,
        best_matching_unit: Callable | None = None,
        neighbourhood: Callable | None = None,
        pull_towards: Callable | None = None,
    ) -> None:
        self.own = OwnCode(
            best_matching_unit=best_matching_unit, neighbourhood=neighbourhood, pull_towards=pull_towards
        )
        self.seed = as_count(seed, "seed", least=0)
        shape = rows, cols = (10, 10) if shape is None else as_pair(shape, "shape")
        if rows * cols > MAX_UNITS:
            raise ValueError(f"The explorer shows at most {MAX_UNITS} units. For a larger map, use som.fit.")
        self.grid = Menu("Grid", {one: f"{one[0]} × {one[1]}" for one in sorted({*GRIDS, shape})}, shape)
        self.eta = Slider("η", ETAS, as_positive(eta, "eta"))
        sigma = max(1, max(shape) // 3) if sigma is None else as_positive(sigma, "sigma")
        self.sigma = Slider("σ", SIGMAS, sigma)
        self.showing = Menu("Map shows", VIEWS, "U-matrix", lambda: None)
        self.offer(data)
        new_start = Button("New start", self.new_start)
        super().__init__(self.data, self.grid, self.showing, self.eta, self.sigma, new_start)

    def load(self, data: Any) -> None:
        name, plane = self.data.value, plane_of(data, most=MAX_POINTS, widest=MAX_COLUMNS)
        if name in ("seven clusters", "colours"):
            note = "The data has three dimensions, and is seen from one corner."
            plane = replace(plane, directions=CORNER_ON, names=("across", "up"), notes=(note,))
        self.plane, self.frame = plane, plane.frame((400, 340))
        self.first_X = plane.X
        self.showing.value = "colours" if name == "colours" else "U-matrix"

    def new_start(self) -> None:
        self.seed += 1
        self.restart()

    def run(self) -> list[som.Step]:
        X, shape, eta, sigma = self.X, self.grid.value, self.eta.value, self.sigma.value
        colours = self.data.value == "colours"
        inks = [f"#{bytes(x).hex()}" for x in (255 * X.clip(0, 1)).astype(np.uint8)] if colours else GREY
        opacity = 0.9 if colours else 0.55
        self.points = Dots(self.plane.xy, inks, radius=layers.radius_for(len(X)), opacity=opacity)
        # A crumpled net in the middle is the easiest to watch unfold. Colours start anywhere, to be sorted.
        # Each unit is nudged, so that no two tie for a sample and any right way of picking winners will do.
        rng, first, middle = np.random.default_rng(self.seed), self.first_X, self.first_X.mean(axis=0)
        scattered = first[rng.integers(len(first), size=shape)] - middle
        scattered += rng.normal(0, 0.02, scattered.shape) * first.std(axis=0)
        options = {
            "weights": middle + (1 if colours else 0.25) * scattered,
            "epochs": int(np.ceil(UPDATES / len(X))),
            "eta": (eta, min(eta, LAST_ETA)),
            "sigma": (sigma, min(sigma, LAST_SIGMA)),
            "seed": self.seed,
        }
        return self.own.run(lambda **own: som.steps(X, **options, **own))

    def following(self, index: int) -> int:
        """Play gathers speed, because the later steps change less."""
        return index + 1 + index // 25

    def view(self, step: Any, index: int) -> Scene:
        return Scene([self.net(step), self.map(step)], *self.words(index), self.plane.caveats)

    def net(self, step: som.Step) -> Picture:
        units = self.plane.project(step.weights)
        h = np.zeros(units.shape[:2]) if step.neighbourhood is None else np.clip(step.neighbourhood, 0, 1)
        winner = NOWHERE if step.winner is None else units[step.winner][None]
        sample = NOWHERE if step.sample is None else self.plane.project(step.sample)[None]
        drawn: list[Layer] = [
            self.points,
            Lines([layers.net(units)], BLUE, width=1.3, glides=True),
            Dots(units.reshape(-1, 2), BLUE, radius=2.6, opacity=1, glides=True),
            Dots(units.reshape(-1, 2), ORANGE, radius=((h > 0.05) * (2.5 + 4 * h)).ravel(), glides=True),
            Lines([layers.segments(winner, sample)], RED),
            layers.rings(winner, INK, 9),
            Dots(sample, RED, "★", 7, opacity=1),
        ]
        key = [("●", BLUE, "unit"), ("★", RED, "this sample"), ("○", INK, "winner")]
        key.append(("●", ORANGE, "its neighbourhood (larger is pulled harder)"))
        return Picture(self.frame, drawn, "The net, among the data", key, points=self.plane.xy)

    def map(self, step: som.Step) -> Picture:
        trained, shape = som.Map(step.weights, self.X), step.weights.shape[:2]
        frame = layers.grid_frame(shape, (340, 340))
        cells, side = layers.cell_centres(np.ones(shape, dtype=bool)), 1 / frame.pixel[0]
        marks, counts = Dots(NOWHERE), Words(NOWHERE, [])
        if self.showing.value == "U-matrix":
            heights = trained.u_matrix
            shares = heights / (heights.max() or 1)
            colours = np.dstack([np.interp(shares, np.linspace(0, 1, 9), one) for one in VIRIDIS.T / 255])
            title = f"U-matrix: yellow is {number(heights.max(), 2)}"
        elif self.showing.value == "hits":
            hits = trained.hits
            colours = np.append(rgb(BLUE), 1) * np.dstack([np.ones((*shape, 3)), 0.75 * hits / hits.max()])
            if side >= 18:
                counts = Words(cells[hits.ravel() > 0], [str(n) for n in hits[hits > 0]])
            title = f"Hits: {np.count_nonzero(hits)} of {hits.size} units win a point"
        elif self.showing.value == "clusters" and not step.t:
            colours, title = np.full((*shape, 4), (*rgb(GREY), 0.15)), "No clusters yet: nothing is learnt"
        elif self.showing.value == "clusters":
            regions = trained.regions.ravel()
            colours = np.reshape([(*rgb(colour_of(region)), 0.3) for region in regions], (*shape, 4))
            marks = layers.clustered(cells, regions, min(0.22 * side, 9))
            found = "found, with no k given" if step is self.steps[-1] else "so far"
            title = f"{counted(len(set(regions)), 'cluster')} {found}"
        else:
            low, span = self.X.min(axis=0), np.ptp(self.X, axis=0)
            shares = np.clip((step.weights - low) / np.where(span, span, 1), 0, 1)
            colours = np.dstack([shares, np.full((*shape, 2), 0.6)])[:, :, :3]
            title = "Each unit's weights as a colour"
        winner = NOWHERE if step.winner is None else np.array([step.winner[1], -step.winner[0]])
        ring = min(0.4 * side, 16)
        drawn: list[Layer] = [
            Pixels(colours),
            marks,
            counts,
            Lines([layers.circle(winner, step.sigma) if len(winner) else NOWHERE], ORANGE, width=2.5),
            layers.rings(winner, "white", ring - 1.5),
            layers.rings(winner, "black", ring),
        ]
        return Picture(frame, drawn, title, [("◯", ORANGE, "σ from the winner")])

    def words(self, index: int) -> tuple[str, str]:
        step = self.steps[index]
        if step.winner is None or step.neighbourhood is None:
            units = counted(step.weights[:, :, 0].size, "unit")
            advice = "Press Step to show the map one sample, or Play to watch it unfold."
            return f"Start with {units} in no order at all.", advice
        followers = counted(max(0, int(np.sum(step.neighbourhood > 0.05)) - 1), "neighbour")
        detail = f"It moves {step.eta:.0%} of the way to the sample, and pulls {followers} a shorter way."
        for name in "neighbourhood", "pull_towards":
            if self.own.wrong_at(index, name) is not None:
                detail = f"With your {name}, {self.own_deeds(index)}."
        detail += f" η = {number(step.eta, 2)} and σ = {number(step.sigma, 2)}."
        if step is self.steps[-1]:
            error = som.Map(step.weights, self.X).quantisation_error()
            detail += f" Training ends here, with a quantisation error of {number(error)}."
        headline = f"unit {step.winner} wins sample {step.index}"
        if self.own.wrong_at(index, "best_matching_unit") is not None:
            picks = f"your best_matching_unit picks {step.winner} for sample {step.index}"
            headline = f"{picks}, but another is closer"
        return f"Epoch {step.epoch}: {headline}.", detail

    def own_deeds(self, index: int) -> str:
        """What this step did to the units, as measured."""
        step, before = self.steps[index], self.steps[index - 1].weights
        was, now = (number(math.hypot(*w[step.winner] - step.sample)) for w in (before, step.weights))
        moved = counted(int((step.weights != before).any(axis=2).sum()), "unit")
        return f"the winner's distance from the sample goes from {was} to {now}, and {moved} moved in all"
