"""The perceptron's learning rule, explored among the patterns and as a walk down its error surface."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcourse import datasets
from mlcourse.algorithms import perceptron
from mlcourse.algorithms.inputs import as_numbers, as_positive
from mlcourse.algorithms.perceptron_training import as_problem
from mlcourse.plots import layers
from mlcourse.plots.picture import NOWHERE, Dots, Frame, Handles, Layer, Lines, Picture, Pixels
from mlcourse.plots.plane import Plane, plane_of
from mlcourse.plots.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, number, rgb, vector
from mlcourse.text import counted

from . import presets
from .explorer import Scene
from .own_code import OwnCode
from .page import Menu, NumberBox, Slider
from .points import PointExplorer

MAX_POINTS, MAX_EPOCHS, MAX_STEPS = 200, 40, 1200
ETAS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 2)
PRESETS: presets.Presets = {
    "separable": lambda: presets.two_classes(24, 2.2, seed=3, middle=(0.8, 0.6)),
    "lecture step": lambda: presets.points([[-1, 2]], [-1]),
    "xor": lambda: datasets.xor(16, noise=0.08),
    "penguins": presets.gentoo_or_not,
    "overlapping penguins": presets.adelie_or_chinstrap,
}
USUAL_WEIGHTS = {"lecture step": (0, 1, 1), "separable": (0.5, -1, 0.5)}
SIDE, BANDS, MAX_SURFACE_EPOCHS = 340, 12, 60
SURFACE_PRESETS: presets.Presets = {
    "separable": lambda: presets.two_classes(24, 2.2, seed=3, middle=(0.8, 0.6)),
    "overlapping": lambda: presets.two_classes(30, 0.7, seed=1, middle=(0.6, 0.4)),
    "penguins": lambda: presets.some(presets.gentoo_or_not(), 40),
}


class TwoClassExplorer(PointExplorer):
    """What this and the error surface explorer share. Its plane has two columns, and its labels are the targets."""

    adds = {"Add −1": -1, "Add +1": 1}
    labels: Any  # those given with the learner's own data

    @property
    def c(self) -> np.ndarray:
        return np.asarray(self.plane.labels)

    def take_up(self, data: Any, *, scaled: bool = False) -> None:
        given = self.labels is not None and self.data.value not in self.presets
        labels = self.labels if given else getattr(data, "labels", None)
        if labels is None:
            raise ValueError("A perceptron learns from labels. Give one for each row, after the data.")
        plane = plane_of(data, labels, most=MAX_POINTS)
        plane = plane.standardised() if scaled else plane
        _, classes, c, _ = as_problem(plane.xy, plane.labels, None)
        named = ["", ""] if classes.tolist() == [-1, 1] else [f" ({name})" for name in classes]
        self.class_key = [("●", BLUE, f"−1{named[0]}"), ("▲", ORANGE, f"+1{named[1]}")]
        notes = plane.caveats
        if plane.X.shape[1] > 2:
            notes += ("The perceptron sees only those two.",)
        names = plane.names[0], plane.names[1] or "x₂"
        self.plane = Plane(plane.xy, plane.rows, c, names, np.zeros(2), np.eye(2), notes)

    def ending(self, step: perceptron.Step) -> str:
        """Why training stopped here, if it did."""
        if step.stopped == "no mistakes":
            return "Every pattern is on its proper side, so there is nothing left to learn."
        if step.stopped:
            so_far = f"{counted(step.epoch, 'epoch')} with {counted(step.mistakes, 'mistake')}"
            return f"Stopped after {so_far}. {self.prospects()}"
        return ""

    def prospects(self) -> str:
        """Whether more training could put the last mistakes right."""
        if not separable(self.X, self.c):
            return "Could any line get them all right?"
        if self.own.parting:
            return f"A line can get them all right, but your {self.own.parting.name} did not lead to it."
        return "A line can get them all right: it needs more epochs, or a larger η."


def separable(X: np.ndarray, c: np.ndarray) -> bool:
    """Whether a line parts the classes: whether the arrows from each −1 to each +1 all point into one half-plane."""
    arrows = (X[c == 1, None] - X[c == -1]).reshape(-1, 2)
    if not len(arrows) or not arrows.any(axis=1).all():
        return not len(arrows)
    angles = np.sort(np.arctan2(*(arrows / np.where(np.ptp(X, axis=0), np.ptp(X, axis=0), 1)).T))
    return bool(np.diff(angles, append=angles[0] + 2 * np.pi).max() > np.pi + 1e-9)


def signed(value: int) -> str:
    return f"{value:+}".replace("-", "−") if value else "0"


class PerceptronExplorer(TwoClassExplorer):
    """Train a perceptron a pattern at a time. Pass your own `predict` or `update_weights` to run it."""

    pace, leap, presets = 450, "Epoch", PRESETS

    def __init__(
        self,
        data: Any = None,
        labels: Any = None,
        *,
        eta: float = 0.1,
        weights: ArrayLike | None = None,
        regime: str = "sequential",
        predict: Callable | None = None,
        update_weights: Callable | None = None,
    ) -> None:
        self.own, self.labels = OwnCode(predict=predict, update_weights=update_weights), labels
        self.eta = Slider("η", ETAS, as_positive(eta, "eta"))
        self.regime = Menu("Regime", perceptron.REGIMES, regime, self.restart)
        self.weights = [NumberBox(label, 0, self.restart) for label in ("Start w₀", "w₁", "w₂")]
        self.offer(data)
        if weights is not None:
            self.set_weights(as_problem(self.X, self.c, weights)[3])
        super().__init__(self.data, self.eta, self.regime, *self.weights)

    def load(self, data: Any) -> None:
        name = self.data.value
        self.take_up(data)
        room = [[-2, -2], [2, 3]] if name == "lecture step" else NOWHERE
        self.frame = Frame.around(np.vstack([self.X, room]), (460, 340), self.plane.names, margin=0.12)
        self.set_weights(USUAL_WEIGHTS.get(name, (0, 0.5, 0.2)))

    def set_weights(self, weights: Any) -> None:
        for box, weight in zip(self.weights, weights, strict=True):
            box.value = weight

    def leap_from(self, index: int) -> int:
        return self.next_where(index, lambda step: step.ends_epoch)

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
        return self.next_where(index, lambda step: (step.weights != step.before).any())

    def view(self, step: Any, index: int) -> Scene:
        ends = [i for i, step in enumerate(self.steps) if step.ends_epoch]
        mistakes, epochs = [self.steps[i].mistakes for i in ends], np.arange(len(ends))
        now = sum(end <= index for end in ends) - 1
        curve = layers.curve(epochs, mistakes, now, (220, 340), "epoch", "mistakes after the epoch")
        title = f"Mistakes now: {step.mistakes} of {len(self.X)}"
        return Scene([self.picture(index), Picture(*curve, title)], *self.words(index), self.plane.notes)

    def picture(self, index: int) -> Picture:
        step, frame, X = self.steps[index], self.frame, self.X
        radius = layers.radius_for(len(X))
        old_line = layers.cut(frame.corners, step.before)[1]
        arrow = layers.weight_arrow(step.weights, frame)
        wrong = self.own.wrong_at(index, "predict")
        drawn = [
            *layers.sides(step.weights, frame),
            Lines([old_line if (step.before != step.weights).any() else NOWHERE], GREY, dashed=True),
            Lines([arrow], width=2, glides=True),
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
            misjudged = counted(wrong.sum(), "pattern")
            ending = f"Your predict counts the mistakes, and misjudges {misjudged}. {stops}"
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
        headline = f"Epoch {step.epoch}, pattern {step.row}: x = {vector(x)} gives w·x = {number(step.total)}"
        if (wrong := self.own.wrong_at(index - 1, "predict")) is not None and wrong[step.row]:
            y = 1 if step.total > 0 else -1
            headline += f", so y = {signed(y)}, but your predict says {signed(step.output)}."
        else:
            headline += f", so y = {signed(y)}."
        strayed = self.own.wrong_at(index, "update_weights") is not None
        if y == c and not strayed:
            detail = f"The target is c = {signed(c)} too, so y − c = 0 and the weights stay as they are."
            return f"{headline} Right!" if y == step.output else headline, detail
        change = f"{number(self.eta.value)} × ({signed((y - c) // 2)}) × {vector(x)}"
        outcome = ", but your update_weights returns" if strayed else " ="
        return (
            f"{headline} The target is c = {signed(c)}.",
            f"w − η ½(y − c) x = {vector(step.before)} − {change}{outcome} {vector(step.weights)}",
        )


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

    pace, editable, presets = 250, ("plane", "start"), SURFACE_PRESETS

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
        self.take_up(data, scaled=self.data.value not in SURFACE_PRESETS)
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
            max_epochs=min(MAX_SURFACE_EPOCHS, MAX_STEPS // per_epoch),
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
            why = "the step was too long" if step.row is None else "what helps one pattern can harm the rest"
            change += f": {why}"
        return (
            f"Epoch {step.epoch}: a step down the slope of {slope}, to {place}.",
            f"{change}. {self.ending(step)}",
        )
