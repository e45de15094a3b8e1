"""What goes on round the perceptron's learning rule: setting the problem up, its arithmetic, and when to stop."""

from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np

from .inputs import as_classes, as_count, as_numbers, as_points, as_positive, frozen

# Floats add and multiply whole numbers of this size exactly, with room for the weights to grow.
MAX_WHOLE = 10**13


def as_problem(X: Any, labels: Any, weights: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The patterns, the two labels, the targets as ±1, and the starting weights."""
    X = as_points(X)
    classes, which = as_classes(labels, len(X))
    if len(classes) == 1 and classes.dtype.kind in "if" and abs(classes[0]) == 1:
        # Targets of ±1 say which side they want even when alone, as in the lecture's worked step.
        classes, which = np.array([-1, 1], classes.dtype), which + (classes[0] == 1)
    if len(classes) != 2:
        found = ", ".join(map(repr, classes[:5].tolist())) + (", …" if len(classes) > 5 else "")
        raise ValueError(f"A perceptron separates two classes, but the labels have {len(classes)}: {found}.")
    size = X.shape[1] + 1
    w = np.zeros(size) if weights is None else as_numbers(weights, "weights")
    if w.shape != (size,):
        raise ValueError(f"weights must be {size} numbers (the bias, then one per feature), not {w.shape}.")
    return X, classes, frozen(2 * which - 1), frozen(w)


class Arithmetic:
    """Sums as they come out on paper, where 0.1 + 0.2 − 0.3 is 0 and so lies on the boundary.

    Typed numbers are simple fractions, so the weights and rows can be scaled to whole numbers, which floats hold
    exactly. Numbers with too many digits for that are left as they are.
    """

    def __init__(self, X: np.ndarray, w: np.ndarray, eta: float) -> None:
        unit = _denominator(X)
        scale = lcm(unit * _denominator(np.array([eta])), _denominator(w))
        reach = 1 + np.abs(X).max(initial=0) * X.shape[1]
        self.is_exact = bool(0 < scale * unit * (np.abs(w).max() + eta * reach) * reach < MAX_WHOLE)
        unit, scale = (unit, scale) if self.is_exact else (1, 1)
        self.scales = np.array([scale * unit, *[scale] * X.shape[1]], dtype=float)  # the bias's first
        self.X, self.eta = self._rounded(X * unit), float(self._rounded(np.array(eta * scale / unit)))
        self.bias_eta, self._reach = self.eta * unit**2, reach

    def _rounded(self, scaled: np.ndarray) -> np.ndarray:
        """Round away the dust of floating point. A learner's function may give any weights, and those stay."""
        if not self.is_exact:
            return scaled
        whole = scaled.round() + 0.0
        return np.where(np.abs(scaled - whole) <= 1e-4 + 1e-13 * np.abs(scaled), whole, scaled)

    def scaled(self, w: np.ndarray) -> np.ndarray:
        return self._rounded(w * self.scales)

    def sums(self, w: np.ndarray) -> np.ndarray:
        """Return w·x for every row."""
        whole = self.scaled(w)
        return (whole[0] + np.sum(self.X * whole[1:], axis=1)) / self.scales[0]

    def nudge(self, w: np.ndarray, X: np.ndarray) -> np.ndarray:
        """Return what to take from w so that a plain `> 0` decides as paper does: nothing, or a hair off the bias."""
        nudge = np.zeros(len(w))
        if self.is_exact and np.any((w[0] + np.sum(X * w[1:], axis=1) > 0) & (self.sums(w) == 0)):
            nudge[0] = 2e-15 * np.abs(w).max() * self._reach
        return nudge


def _denominator(values: np.ndarray) -> int:
    """Return the least number that makes all of these whole when they are multiplied by it, or 0 if it is huge."""
    common = 1
    while (others := values[(values * common).round() / common != values]).size:
        fraction = Fraction(others[0]).limit_denominator(10**7)
        if float(fraction) != others[0] or not common < lcm(common, fraction.denominator) < MAX_WHOLE:
            return 0
        common = lcm(common, fraction.denominator)
    return common


class Stopping:
    """The lecture's stopping criteria, asked before training and after each epoch."""

    def __init__(self, max_epochs: int, error_threshold: float | None, patience: int | None) -> None:
        self.max_epochs = as_count(max_epochs, "max_epochs", least=0)
        self.threshold = as_positive(error_threshold or 0, "error_threshold", or_zero=True)
        self.patience = np.inf if patience is None else as_count(patience, "patience")
        self.least_error, self.best_epoch = np.inf, 0

    def could_stop(self, epoch: int) -> bool:
        """Whether training might stop here even though some row is wrong."""
        return epoch >= self.max_epochs or self.threshold > 0 or self.patience < np.inf

    def reason(self, epoch: int, mistakes: int, error: float) -> str | None:
        """Why training stops here, or None to go on."""
        if mistakes == 0:
            return "no mistakes"
        # The error is 0 at w = 0 however many rows are wrong, so such an error is no sign of success.
        if epoch > 0 and error > 0:
            if error < self.threshold:
                return "error threshold"
            if error < self.least_error * (1 - 1e-9):
                self.least_error, self.best_epoch = error, epoch
        if epoch - self.best_epoch >= self.patience:
            return "plateau"
        return "max epochs" if epoch >= self.max_epochs else None
