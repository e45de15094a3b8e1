"""What the perceptron and error surface explorers share: two classes in a plane, and why training stops."""

from typing import Any

import numpy as np

from mlcourse.algorithms.perceptron import Step
from mlcourse.algorithms.perceptron_training import as_problem
from mlcourse.plots.look import BLUE, ORANGE
from mlcourse.plots.plane import Plane, plane_of
from mlcourse.text import counted

from .points import PointExplorer

MAX_POINTS = 200
ETAS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 2)


class TwoClassExplorer(PointExplorer):
    """Its plane has two columns, and its labels are the targets."""

    adds = {"Add −1": -1, "Add +1": 1}

    @property
    def X(self) -> np.ndarray:
        return self.plane.X

    @property
    def c(self) -> np.ndarray:
        return np.asarray(self.plane.labels)

    def take_up(self, data: Any, labels: Any, *, scaled: bool = False) -> None:
        labels = getattr(data, "labels", None) if labels is None else labels
        if labels is None:
            raise ValueError("A perceptron learns from labels. Give one for each row, after the data.")
        plane = plane_of(data, labels, most=MAX_POINTS)
        plane = plane.standardised() if scaled else plane
        _, classes, c, _ = as_problem(plane.xy, plane.labels, None)
        named = ["", ""] if classes.tolist() == [-1, 1] else [f" ({name})" for name in classes]
        self.class_key = [("●", BLUE, f"−1{named[0]}"), ("▲", ORANGE, f"+1{named[1]}")]
        notes = plane.caveats + ("The perceptron sees only those two.",) * (plane.X.shape[1] > 2)
        names = plane.names[0], plane.names[1] or "x₂"
        self.plane = Plane(plane.xy, plane.rows, c, names, np.zeros(2), np.eye(2), notes)

    def ending(self, step: Step) -> str:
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


def signed(value: int, *, bracket: bool = False) -> str:
    text = f"{value:+}".replace("-", "−") if value else "0"
    return f"({text})" if bracket else text
