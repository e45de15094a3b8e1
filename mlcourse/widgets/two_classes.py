"""What the perceptron and error surface explorers share: two classes in a plane, and words for an epoch."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlcourse.algorithms.perceptron import Step
from mlcourse.algorithms.perceptron_training import as_problem
from mlcourse.plots.look import BLUE, ORANGE, number, vector
from mlcourse.plots.plane import plane_of
from mlcourse.words import counted

MOST_POINTS = 200
ETAS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 2)


@dataclass(frozen=True, eq=False)
class TwoClasses:
    X: np.ndarray  # (n, 2)
    c: np.ndarray  # +1 or -1
    names: tuple[str, str]
    key: list[tuple[str, str, str]]
    notes: tuple[str, ...]


def two_classes(data: Any, labels: Any, *, scaled: bool = False) -> TwoClasses:
    labels = getattr(data, "labels", None) if labels is None else labels
    if labels is None:
        raise ValueError("A perceptron learns from labels. Give one for each row, after the data.")
    plane = plane_of(data, labels, most=MOST_POINTS)
    plane = plane.standardised() if scaled else plane
    _, classes, c, _ = as_problem(plane.xy, plane.labels, None)
    named = ["", ""] if classes.tolist() == [-1, 1] else [f" ({name})" for name in classes]
    key = [("●", BLUE, f"−1{named[0]}"), ("▲", ORANGE, f"+1{named[1]}")]
    notes = plane.caveats + ("The perceptron sees only those two.",) * (plane.X.shape[1] > 2)
    return TwoClasses(plane.xy, c, (plane.names[0], plane.names[1] or "x₂"), key, notes)


def signed(value: int, *, bracket: bool = False) -> str:
    text = f"{value:+}".replace("-", "−") if value else "0"
    return f"({text})" if bracket else text


def epoch_words(step: Step, eta: float, invitation: str) -> tuple[str, str]:
    """A headline and its detail, for the start or for one batch update."""
    wrong = f"{counted(step.mistakes, 'pattern')} on the wrong side"
    if step.kind == "start":
        return f"Start at w = {vector(step.weights)}, with {wrong}.", ending(step) or invitation
    change = f"{number(eta)} × {vector((step.before - step.weights) / eta)}"
    sums = f"w − η Σ ½(y − c) x = {vector(step.before)} − {change} = {vector(step.weights)}"
    return (
        f"Epoch {step.epoch}: one update from all the mistakes together leaves {wrong}.",
        f"{sums}\n{ending(step)}".strip(),
    )


def ending(step: Step) -> str:
    if step.stopped == "no mistakes":
        return "Every pattern is on its proper side, so there is nothing left to learn."
    if step.stopped:
        return (
            f"Stopped after {counted(step.epoch, 'epoch')} with {counted(step.mistakes, 'mistake')}. "
            "Could any line get them all right?"
        )
    return ""
