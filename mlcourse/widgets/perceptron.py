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
from mlcourse.plots.look import BLUE, GREY, INK, ORANGE, RED, number, vector
from mlcourse.plots.picture import NOWHERE, Frame, Handles, Lines, Picture

from . import controls, presets
from .explorer import Explorer, View
from .own_code import OwnCode
from .two_classes import ETAS, ending, epoch_words, signed, two_classes

MOST_EPOCHS, MOST_STEPS = 40, 1200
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
    own = OwnCode(perceptron, predict=predict, update_weights=update_weights)
    return PerceptronExplorer(data, labels, eta, weights, regime, own)


class PerceptronExplorer(Explorer):
    pace = 450

    def __init__(self, data: Any, labels: Any, eta: float, weights: Any, regime: str, own: OwnCode) -> None:
        super().__init__()
        self.own, self.given = own, (data, labels)
        self.data = self.on(controls.data_menu(data, [*PRESETS]), self.reload)
        self.eta = self.on(controls.slider("η", ETAS, as_positive(eta, "eta")), self.rerun)
        self.regime = self.on(controls.menu("Regime", perceptron.REGIMES, regime), self.restart)
        self.adding = controls.menu("Click adds", ["nothing", "+1", "−1"], "nothing")
        self.weights = [
            self.on(controls.number_box(label), self.restart) for label in ("Start w₀", "w₁", "w₂")
        ]
        self.load()
        if weights is not None:
            self.set_weights(as_problem(self.X, self.c, weights)[3])
        epoch = self.button("Epoch", self.finish_epoch, "fast-forward")
        self.player.children = [*self.player.children[:4], epoch, *self.player.children[4:]]
        self.begin([self.data, self.eta, self.regime], [*self.weights, self.adding])

    def load(self) -> None:
        name = self.data.value
        self.problem = two_classes(*((PRESETS[name](), None) if name in PRESETS else self.given))
        self.X, self.c = self.problem.X.copy(), self.problem.c
        room = [[-2, -2], [2, 3]] if name == "lecture step" else NOWHERE
        self.frame = Frame.around(np.vstack([self.X, room]), (460, 340), self.problem.names, margin=0.12)
        self.set_weights(USUAL_WEIGHTS.get(name, (0, 0.5, 0.2)))

    def set_weights(self, weights: Any) -> None:
        for box, weight in zip(self.weights, weights, strict=True):
            box.value = weight

    def finish_epoch(self) -> None:
        later = range(self.player.index + 1, len(self.steps))
        self.player.go(next((i for i in later if self.steps[i].ends_epoch), len(self.steps)))

    def dragged(self, name: str, index: int, xy: np.ndarray) -> None:
        self.X[np.flatnonzero(self.c == int(name))[index]] = self.rounded(xy)
        self.rerun()

    def clicked(self, picture: int, xy: np.ndarray) -> None:
        if picture == 0 and self.adding.value != "nothing":
            self.X = np.vstack([self.X, self.rounded(xy)])
            self.c = np.append(self.c, 1 if self.adding.value == "+1" else -1)
            self.rerun()

    def rounded(self, xy: np.ndarray) -> np.ndarray:
        """To about a pixel, so that the sums in the caption can be checked by hand."""
        return xy.round(int(np.ceil(-np.log10(self.frame.pixel.min()))))

    def run(self) -> list[perceptron.Step]:
        per_epoch = len(self.X) if self.regime.value == "sequential" else 1
        options = {
            "eta": self.eta.value,
            "regime": self.regime.value,
            "weights": [box.value for box in self.weights],
            "max_epochs": min(MOST_EPOCHS, max(3, MOST_STEPS // per_epoch)),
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
        return View(
            [self.picture(index), Picture(frame, curve, title)], *self.words(index), self.problem.notes
        )

    def picture(self, index: int) -> Picture:
        step, frame, X = self.steps[index], self.frame, self.X
        radius = layers.radius_for(len(X))
        old_line = geometry.cut(frame.corners, step.before)[1]
        arrow = layers.weight_arrow(step.weights, frame)
        wrong = self.wrong_at(index, "predict")
        drawn = [
            *layers.sides(step.weights, frame),
            Lines([old_line if (step.before != step.weights).any() else NOWHERE], GREY, dashed=True),
            Lines([arrow], width=2),
            layers.rings(X[step.outputs != step.targets], RED, radius + 4),
            layers.rings(NOWHERE if step.row is None else X[step.row], INK, radius + 9),
            layers.rings(NOWHERE if wrong is None else X[wrong], RED, radius + 7, "■"),
            Handles("-1", X[self.c == -1], BLUE, "●", radius, outlined=False),
            Handles("+1", X[self.c == 1], ORANGE, "▲", radius, outlined=False),
        ]
        key = [
            *self.problem.key,
            *(("○", RED, "on the wrong side"), ("◯", INK, "this pattern")),
            *(("→", INK, "direction of (w₁, w₂)"), ("╌", GREY, "the boundary before")),
            *([("□", RED, "your predict differs")] if wrong is not None else []),
        ]
        return Picture(frame, drawn, f"w = {vector(step.weights)}", key)

    def words(self, index: int) -> tuple[str, str]:
        step, eta = self.steps[index], number(self.eta.value)
        if step.x is None or step.output is None or step.target is None:
            return epoch_words(step, self.eta.value, "Press Step, or drag a point.")
        x, y, c = np.append(1, step.x), signed(step.output), signed(step.target)
        headline = (
            f"Epoch {step.epoch}, pattern {step.row}: x = {vector(x)} "
            f"gives w·x = {number(step.before @ x)}, so y = {y}."
        )
        if y == c and (step.weights == step.before).all():
            headline, detail = (
                f"{headline} Right!",
                f"The target is c = {c} too, so y − c = 0 and the weights stay as they are.",
            )
        else:
            headline += f" The target is c = {c}."
            change = f"{eta} × {signed((step.output - step.target) // 2, bracket=True)} × {vector(x)}"
            detail = f"w − η ½(y − c) x = {vector(step.before)} − {change}"
            yours = self.own.parting and not np.allclose(
                step.weights, step.before - self.eta.value * (step.output - step.target) / 2 * x
            )
            detail += f"{', but the weights became' if yours else ' ='} {vector(step.weights)}"
        return headline, f"{detail}\n{ending(step)}".strip()
