"""The error surface explorer: the perceptron's learning rule, seen as a walk downhill."""

from collections.abc import Callable
from typing import Any

import ipywidgets as ui
import numpy as np
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike

from mlcourse.algorithms import perceptron
from mlcourse.algorithms.inputs import as_numbers, as_positive
from mlcourse.errors import plain_errors
from mlcourse.plots import layers
from mlcourse.plots.look import GREEN, INK, PURPLE, RED, number, vector
from mlcourse.plots.picture import Dots, Frame, Handles, Layer, Lines, Picture, Pixels
from mlcourse.plots.plane import Plane
from mlcourse.text import counted

from . import controls, presets
from .explorer import View
from .two_classes import ETAS, TwoClassExplorer, separable

SIDE, BANDS, MAX_EPOCHS, MAX_STEPS = 340, 12, 60, 1200
PRESETS: presets.Presets = {
    "separable": lambda: presets.two_classes(24, 2.2, seed=3, middle=(0.8, 0.6)),
    "overlapping": lambda: presets.two_classes(30, 0.7, seed=1, middle=(0.6, 0.4)),
    "penguins": lambda: presets.some(presets.gentoo_or_not(), 40),
}


@plain_errors
def error_surface_explorer(
    data: Any = None,
    labels: Any = None,
    *,
    eta: float = 0.05,
    weights: ArrayLike | None = None,
    regime: str = "batch",
) -> ui.Widget:
    """Follow gradient descent over E(w₁, w₂). The bias w₀ is held still, so that the surface is too."""
    return ErrorSurfaceExplorer(data, labels, eta, weights, regime)


def holding_the_bias(update: Callable) -> Callable:
    return lambda w, *rest: np.append(w[0], update(w, *rest)[1:])


def errors_over(frame: Frame, bias: float, X: np.ndarray, c: np.ndarray) -> np.ndarray:
    """E summed over the patterns, for the (w₁, w₂) at each pixel, top row first."""
    w1, w2 = np.linspace(*frame.x, SIDE), np.linspace(*frame.y, SIDE)[::-1, None]
    errors = np.zeros((SIDE, SIDE))
    for (x1, x2), target in zip(X, c, strict=True):
        errors += np.maximum(0, -target * (bias + w1 * x1) - target * w2 * x2)
    return errors


class Surface:
    """The error over a square of weights, from −reach to +reach, in bands of colour."""

    def __init__(self, plane: Plane, bias: float, reach: float) -> None:
        self.plane, self.reach = plane, reach
        self.frame = Frame((-reach, reach), (-reach, reach), (SIDE, SIDE), "w₁", "w₂")
        errors = errors_over(self.frame, bias, plane.X, np.asarray(plane.labels))
        # Bands are narrower near the bottom, where the walk ends.
        bands = np.ceil(BANDS * np.sqrt((errors - errors.min()) / (np.ptp(errors) or 1)))
        colours = np.empty((SIDE, SIDE, 4))
        colours[:] = (*to_rgb(PURPLE), 0)
        colours[:, :, 3] = 0.85 * np.maximum(bands - 1, 0) / BANDS
        colours[errors == 0] = (*to_rgb(GREEN), 0.45)
        self.pixels, self.touches_zero = Pixels(colours, smooth=True), not errors.all()


class ErrorSurfaceExplorer(TwoClassExplorer):
    pace, editable = 250, ("plane", "start")

    def __init__(self, data: Any, labels: Any, eta: float, weights: Any, regime: str) -> None:
        super().__init__()
        self.given = data, labels
        self.data = self.data_menu(data, [*PRESETS])
        self.eta = self.on(controls.slider("η", ETAS, as_positive(eta, "eta"), 260), self.rerun)
        self.regime = self.on(controls.menu("Regime", perceptron.REGIMES, regime), self.rerun)
        self.load()
        if weights is not None:
            weights = as_numbers(weights, "weights")
            if weights.shape not in ((2,), (3,)):
                raise ValueError(f"weights must be (w₁, w₂) or (w₀, w₁, w₂), not shape {weights.shape}.")
            self.start[-len(weights) :] = weights
        self.begin([self.data, self.eta, self.regime])

    def load(self) -> None:
        name = self.data.value
        own = name not in PRESETS
        self.take_up(*(self.given if own else (PRESETS[name](), None)), scaled=own)
        X, c = self.X, self.c
        self.frame = Frame.around(X, (SIDE, SIDE), self.plane.names)
        # Only the bias's sign matters to the boundary. Take the sign that suits a line between the classes.
        plus, minus = (X[c == side].sum(axis=0) / max(1, np.sum(c == side)) for side in (1, -1))
        self.start = np.array([1.0 if minus @ minus > plus @ plus else -1.0, -2.2, 2.4])
        if plus[1] - minus[1] > plus[0] - minus[0]:
            self.start[1:] *= -1
        self.surface: Surface | None = None

    def surface_around(self, path: np.ndarray) -> Surface:
        """The view doubles until it holds the whole walk, but keeps still under the mouse."""
        reach = max(3.0, 1.2 * np.abs(self.history.first["start"]).max())
        reach *= 2 ** np.ceil(np.log2(max(1, np.abs(path).max() / reach)))
        if self.surface and self.dragging:
            reach = self.surface.reach
        if not self.surface or self.surface.reach != reach or self.surface.plane is not self.plane:
            self.surface = Surface(self.plane, self.start[0], reach)
        return self.surface

    def dragged(self, name: str, index: int, xy: np.ndarray) -> None:
        if name == "start":
            self.start = np.append(self.start[0], xy.round(2))
            self.player.pause()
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

    def view(self, index: int) -> View:
        step = self.steps[index]
        path = np.array([s.weights[1:] for s in self.steps[: index + 1]])
        ground = self.surface_around(path)
        walk: list[Layer] = [
            ground.pixels,
            Lines([path], width=1.5),
            Dots(path[1:][-150:], INK, radius=2.2),
            Dots(path[-1:], RED, radius=6, opacity=1),
            Handles("start", path[:1], INK, "◆", 7),
        ]
        key = [("◆", INK, "start (drag it)"), ("●", RED, "now"), ("■", PURPLE, "stronger colour, more error")]
        surface = Picture(
            ground.frame,
            walk,
            f"The error surface: E = {number(step.error)}",
            key + [("■", GREEN, "no error")] * ground.touches_zero,
        )
        drawn = [
            *layers.sides(step.weights, self.frame),
            layers.clustered(self.X, (self.c + 1) // 2),
            layers.rings(self.X[step.outputs != step.targets], RED, layers.radius_for(len(self.X)) + 4),
        ]
        title, key = (
            f"Its boundary: {counted(step.mistakes, 'mistake')}",
            [*self.class_key, ("○", RED, "wrong")],
        )
        boundary = Picture(self.frame, drawn, title, key, points=self.X)
        held = f"The bias is held at w₀ = {number(self.start[0])}, so that two weights tell the whole story."
        return View([surface, boundary], *self.words(index), (held, *self.plane.notes))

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
