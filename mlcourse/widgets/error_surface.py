"""The error surface explorer: the perceptron's learning rule, seen as a walk downhill."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcourse.algorithms import perceptron
from mlcourse.algorithms.inputs import as_numbers, as_positive
from mlcourse.errors import plain_errors
from mlcourse.plots import layers
from mlcourse.plots.picture import (
    GREEN,
    INK,
    PURPLE,
    RED,
    Dots,
    Frame,
    Handles,
    Layer,
    Lines,
    Picture,
    Pixels,
    number,
    rgb,
    vector,
)
from mlcourse.plots.plane import Plane
from mlcourse.text import counted

from . import presets
from .controls import Menu, Slider
from .explorer import Scene
from .perceptron import ETAS, TwoClassExplorer, separable

SIDE, BANDS, MAX_EPOCHS, MAX_STEPS = 340, 12, 60, 1200
PRESETS: presets.Presets = {
    "separable": lambda: presets.two_classes(24, 2.2, seed=3, middle=(0.8, 0.6)),
    "overlapping": lambda: presets.two_classes(30, 0.7, seed=1, middle=(0.6, 0.4)),
    "penguins": lambda: presets.some(presets.gentoo_or_not(), 40),
}


def holding_the_bias(update: Callable) -> Callable:
    return lambda w, *rest: np.append(w[0], update(w, *rest)[1:])


@lru_cache(maxsize=8)
def surface(plane: Plane, bias: float, reach: float) -> tuple[Pixels, bool]:
    """Return E over the weights from −reach to +reach, in bands of colour, and whether it touches zero."""
    ws, errors = np.linspace(-reach, reach, SIDE, dtype=np.float32), np.zeros((SIDE, SIDE), np.float32)
    for (x1, x2), target in zip(plane.X.tolist(), np.asarray(plane.labels).tolist(), strict=True):
        errors += np.maximum(0, -target * (bias + ws * x1) - target * x2 * ws[::-1, None])
    # Bands are narrower near the bottom, where the walk ends.
    bands = np.ceil(BANDS * np.sqrt((errors - errors.min()) / (np.ptp(errors) or 1))).astype(int)
    palette = [(*rgb(PURPLE), 0.85 * max(band - 1, 0) / BANDS) for band in range(BANDS + 1)]
    colours = np.array([*palette, (*rgb(GREEN), 0.45)], np.float32)[np.where(errors == 0, -1, bands)]
    return Pixels(colours, smooth=True), not errors.all()


class ErrorSurfaceExplorer(TwoClassExplorer):
    """Follow gradient descent over E(w₁, w₂). The bias w₀ is held still, so that the surface is too."""

    pace, editable, presets = 250, ("plane", "start"), PRESETS

    @plain_errors
    def __init__(
        self,
        data: Any = None,
        labels: Any = None,
        *,
        eta: float = 0.05,
        weights: ArrayLike | None = None,
        regime: str = "batch",
    ) -> None:
        self.labels, self.eta = labels, Slider("η", ETAS, as_positive(eta, "eta"))
        self.regime = Menu("Regime", perceptron.REGIMES, regime)
        self.offer(data)
        if weights is not None:
            weights = as_numbers(weights, "weights")
            if weights.shape not in ((2,), (3,)):
                raise ValueError(f"weights must be (w₁, w₂) or (w₀, w₁, w₂), not shape {weights.shape}.")
            self.start[-len(weights) :] = weights
        super().__init__(self.data, self.eta, self.regime)

    def load(self, data: Any) -> None:
        self.take_up(data, scaled=self.data.value not in PRESETS)
        X, c = self.X, self.c
        self.frame = Frame.around(X, (SIDE, SIDE), self.plane.names)
        # Only the bias's sign matters to the boundary. Take the sign that suits a line between the classes.
        plus, minus = (X[c == side].sum(axis=0) / max(1, np.sum(c == side)) for side in (1, -1))
        self.start = np.array([1.0 if minus @ minus > plus @ plus else -1.0, -2.2, 2.4])
        if plus[1] - minus[1] > plus[0] - minus[0]:
            self.start[1:] *= -1

    def reach_for(self, path: np.ndarray) -> float:
        """The view doubles until it holds the whole walk, but keeps still under the mouse."""
        if self.dragging:
            return self.reach
        reach = max(3.0, 1.2 * np.abs(self.first["start"]).max())
        return float(reach * 2 ** np.ceil(np.log2(max(1, np.abs(path).max() / reach))))

    def dragged(self, name: str, index: int, xy: np.ndarray) -> None:
        self.reach = self.shown.pictures[0].frame.x[1]
        if name == "start":
            self.start = np.append(self.start[0], xy.round(2))
            self.go(0)
            self.rerun(MAX_STEPS)
        else:
            super().dragged(name, index, xy)

    def prospects(self) -> str:
        # The bias's sign fixes which side of the boundary the origin is on, as if it were one more pattern.
        X, c, bias = self.X, self.c, self.start[0]
        held = separable(np.vstack([X, [0, 0]]), np.append(c, np.sign(bias)))
        if not bias:
            held = separable(np.vstack([X * c[:, None], [0, 0]]), np.append(np.ones(len(X)), -1))
        if separable(X, c) and not held:
            return "A line can get them all right, but not with the bias held where it is."
        return super().prospects()

    def run(self) -> list[perceptron.Step]:
        per_epoch = len(self.X) if self.regime.value == "sequential" else 1
        steps = perceptron.steps(
            self.X,
            self.c,
            eta=self.eta.value,
            regime=self.regime.value,
            weights=self.start,
            max_epochs=min(MAX_EPOCHS, MAX_STEPS // per_epoch),
            update_weights=holding_the_bias(perceptron.update_weights),
            batch_epoch=holding_the_bias(perceptron.batch_epoch),
        )
        # A pattern that is right moves nothing, so it is no step of the walk.
        return [s for s in steps if s.kind == "start" or s.stopped or (s.weights != s.before).any()]

    def view(self, step: Any, index: int) -> Scene:
        path = np.array([s.weights[1:] for s in self.steps[: index + 1]])
        reach = self.reach_for(path)
        ground, touches_zero = surface(self.plane, float(self.start[0]), reach)
        walk: list[Layer] = [
            ground,
            Lines([path], width=1.5, glides=True),
            Dots(path[1:][-150:], INK, radius=2.2),
            Dots(path[-1:], RED, radius=6, opacity=1, glides=True),
            Handles("start", path[:1], INK, "◆", 7),
        ]
        key = [("◆", INK, "start (drag it)"), ("●", RED, "now"), ("■", PURPLE, "stronger colour, more error")]
        if touches_zero:
            key.append(("■", GREEN, "no error"))
        frame = Frame((-reach, reach), (-reach, reach), (SIDE, SIDE), "w₁", "w₂")
        errors = Picture(frame, walk, f"The error surface: E = {number(step.error)}", key)
        drawn = [
            *layers.sides(step.weights, self.frame),
            layers.clustered(self.X, (self.c + 1) // 2),
            layers.rings(self.X[step.outputs != step.targets], RED, layers.radius_for(len(self.X)) + 4),
        ]
        title = f"Its boundary: {counted(step.mistakes, 'mistake')}"
        boundary = Picture(self.frame, drawn, title, [*self.class_key, ("○", RED, "wrong")], points=self.X)
        held = f"The bias is held at w₀ = {number(self.start[0])}, so that two weights tell the whole story."
        return Scene([errors, boundary], *self.words(index), (held, *self.plane.notes))

    def words(self, index: int) -> tuple[str, str]:
        step, last = self.steps[index], self.steps[index - 1]
        place = f"(w₁, w₂) = {vector(step.weights[1:])}"
        if index == 0:
            detail = self.ending(step) or "Press Play, or drag the start."
            return f"Start at {place}, where E = {number(step.error)}.", detail
        if (step.weights == step.before).all():
            return f"The walk ends at {place}.", self.ending(step)
        slope = "all the patterns together" if step.row is None else f"pattern {step.row} alone"
        way = "rises" if step.error > last.error else "falls"
        change = f"E {way} from {number(last.error)} to {number(step.error)}"
        if number(step.error) == number(last.error):
            change = f"E stays at about {number(step.error)}"
        elif step.error > last.error:
            change += (
                ": the step was too long"
                if step.row is None
                else ": what helps one pattern can harm the rest"
            )
        return (
            f"Epoch {step.epoch}: a step down the slope of {slope}, to {place}.",
            f"{change}. {self.ending(step)}",
        )


error_surface_explorer = ErrorSurfaceExplorer
