"""The perceptron explorer."""

from collections.abc import Callable
from typing import Any

import ipywidgets as ui
import numpy as np
from numpy.typing import ArrayLike

from mlcourse import datasets
from mlcourse.algorithms import perceptron
from mlcourse.algorithms.inputs import as_positive
from mlcourse.algorithms.perceptron_training import as_problem
from mlcourse.errors import plain_errors
from mlcourse.plots import geometry, layers
from mlcourse.plots.look import GREY, INK, RED, number, vector
from mlcourse.plots.picture import NOWHERE, Frame, Lines, Picture
from mlcourse.text import counted

from . import controls, presets
from .explorer import View
from .own_code import OwnCode
from .two_classes import ETAS, TwoClassExplorer, signed

MAX_EPOCHS, MAX_STEPS = 40, 1200
PRESETS: presets.Presets = {
    "separable": lambda: presets.two_classes(24, 2.2, seed=3, middle=(0.8, 0.6)),
    "lecture step": lambda: presets.points([[-1, 2]], [-1]),
    "xor": lambda: datasets.xor(16, noise=0.08),
    "penguins": presets.gentoo_or_not,
    "overlapping penguins": presets.adelie_or_chinstrap,
}
USUAL_WEIGHTS = {"lecture step": (0, 1, 1), "separable": (0.5, -1, 0.5)}


@plain_errors
def perceptron_explorer(
    data: Any = None,
    labels: Any = None,
    *,
    eta: float = 0.1,
    weights: ArrayLike | None = None,
    regime: str = "sequential",
    predict: Callable | None = None,
    update_weights: Callable | None = None,
) -> ui.Widget:
    """Train a perceptron a pattern at a time. Pass your own `predict` or `update_weights` to run it."""
    own = OwnCode(predict=predict, update_weights=update_weights)
    return PerceptronExplorer(data, labels, eta, weights, regime, own)


class PerceptronExplorer(TwoClassExplorer):
    pace = 450

    def __init__(self, data: Any, labels: Any, eta: float, weights: Any, regime: str, own: OwnCode) -> None:
        super().__init__()
        self.own, self.given = own, (data, labels)
        self.data = self.data_menu(data, [*PRESETS])
        self.eta = self.on(controls.slider("η", ETAS, as_positive(eta, "eta")), self.rerun)
        self.regime = self.on(controls.menu("Regime", perceptron.REGIMES, regime), self.restart)
        self.weights = [
            self.on(controls.number_box(label), self.restart) for label in ("Start w₀", "w₁", "w₂")
        ]
        self.load()
        if weights is not None:
            self.set_weights(as_problem(self.X, self.c, weights)[3])
        epoch = self.button("Epoch", self.finish_epoch, "fast-forward")
        self.player.children = [*self.player.children[:4], epoch, *self.player.children[4:]]
        self.begin([self.data, self.eta, self.regime], self.weights)

    def load(self) -> None:
        name = self.data.value
        self.take_up(*((PRESETS[name](), None) if name in PRESETS else self.given))
        room = [[-2, -2], [2, 3]] if name == "lecture step" else NOWHERE
        self.frame = Frame.around(np.vstack([self.X, room]), (460, 340), self.plane.names, margin=0.12)
        self.set_weights(USUAL_WEIGHTS.get(name, (0, 0.5, 0.2)))

    def set_weights(self, weights: Any) -> None:
        for box, weight in zip(self.weights, weights, strict=True):
            box.value = weight

    def finish_epoch(self) -> None:
        later = range(self.player.index + 1, len(self.steps))
        self.player.go(next((i for i in later if self.steps[i].ends_epoch), len(self.steps)))

    def run(self) -> list[perceptron.Step]:
        per_epoch = len(self.X) if self.regime.value == "sequential" else 1
        options = {
            "eta": self.eta.value,
            "regime": self.regime.value,
            "weights": [box.value for box in self.weights],
            "max_epochs": min(MAX_EPOCHS, max(3, MAX_STEPS // per_epoch)),
        }
        return self.own.run(lambda **own: perceptron.steps(self.X, self.c, **options, **own))

    def following(self, index: int) -> int:
        """Play passes over the patterns that change nothing."""
        later = range(index + 1, len(self.steps))
        return next(
            (i for i in later if (self.steps[i].weights != self.steps[i].before).any()), len(self.steps)
        )

    def view(self, index: int) -> View:
        ends = [i for i, step in enumerate(self.steps) if step.ends_epoch]
        mistakes, epochs = [self.steps[i].mistakes for i in ends], np.arange(len(ends))
        frame = layers.curve_frame(
            epochs, mistakes, (220, 340), "epoch", "mistakes after the epoch", whole=True
        )
        curve = layers.curve(epochs, mistakes, sum(end <= index for end in ends) - 1)
        title = f"Mistakes now: {self.steps[index].mistakes} of {len(self.X)}"
        return View([self.picture(index), Picture(frame, curve, title)], *self.words(index), self.plane.notes)

    def picture(self, index: int) -> Picture:
        step, frame, X = self.steps[index], self.frame, self.X
        radius = layers.radius_for(len(X))
        old_line = geometry.cut(frame.corners, step.before)[1]
        arrow = layers.weight_arrow(step.weights, frame)
        wrong = self.own.wrong_at(index, "predict")
        drawn = [
            *layers.sides(step.weights, frame),
            Lines([old_line if (step.before != step.weights).any() else NOWHERE], GREY, dashed=True),
            Lines([arrow], width=2),
            layers.rings(X[step.outputs != step.targets], RED, radius + 4),
            layers.rings(NOWHERE if step.row is None else X[step.row], INK, radius + 9),
            layers.rings(NOWHERE if wrong is None else X[wrong], RED, radius + 7, "■"),
            layers.clustered(X, (self.c + 1) // 2, radius),
        ]
        key = [
            *self.class_key,
            *(("○", RED, "on the wrong side"), ("◯", INK, "this pattern")),
            *(("→", INK, "direction of (w₁, w₂)"), ("╌", GREY, "the boundary before")),
            *([("□", RED, "your predict differs")] if wrong is not None else []),
        ]
        return Picture(frame, drawn, f"w = {vector(step.weights)}", key, points=X)

    def words(self, index: int) -> tuple[str, str]:
        step = self.steps[index]
        headline, detail = self.epoch_words(step) if step.row is None else self.pattern_words(index)
        ending = self.ending(step)
        if (wrong := self.own.wrong_at(index, "predict")) is not None:
            stops = "It finds none, so training stops." if step.stopped == "no mistakes" else ending
            ending = (
                f"Your predict counts the mistakes, and misjudges {counted(wrong.sum(), 'pattern')}. {stops}"
            )
        return headline, f"{detail}\n{ending}".strip() or "Press Step, or drag a point."

    def epoch_words(self, step: perceptron.Step) -> tuple[str, str]:
        """For the start, or for one batch update."""
        wrong, eta = f"{counted(step.mistakes, 'pattern')} on the wrong side", self.eta.value
        if step.kind == "start":
            return f"Start at w = {vector(step.weights)}, with {wrong}.", ""
        change = f"{number(eta)} × {vector((step.before - step.weights) / eta)}"
        return (
            f"Epoch {step.epoch}: one update from all the mistakes together leaves {wrong}.",
            f"w − η Σ ½(y − c) x = {vector(step.before)} − {change} = {vector(step.weights)}",
        )

    def pattern_words(self, index: int) -> tuple[str, str]:
        step = self.steps[index]
        x, y, c = np.append(1, step.x), step.output, step.target
        headline = (
            f"Epoch {step.epoch}, pattern {step.row}: x = {vector(x)} gives w·x = {number(step.before @ x)}"
        )
        if (wrong := self.own.wrong_at(index - 1, "predict")) is not None and wrong[step.row]:
            y = int(perceptron.predict(step.before, step.x))
            headline += f", so y = {signed(y)}, but your predict says {signed(step.output)}."
        else:
            headline += f", so y = {signed(y)}."
        strayed = self.own.wrong_at(index, "update_weights") is not None
        if y == c and not strayed:
            return (
                headline + " Right!" * (y == step.output),
                f"The target is c = {signed(c)} too, so y − c = 0 and the weights stay as they are.",
            )
        change = f"{number(self.eta.value)} × {signed((y - c) // 2, bracket=True)} × {vector(x)}"
        outcome = ", but your update_weights returns" if strayed else " ="
        return (
            f"{headline} The target is c = {signed(c)}.",
            f"w − η ½(y − c) x = {vector(step.before)} − {change}{outcome} {vector(step.weights)}",
        )
