"""What goes on round the perceptron's learning rule: setting the problem up, and knowing when to stop."""

from typing import Any

import numpy as np

from .inputs import as_classes, as_count, as_numbers, as_points, as_positive, frozen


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
        raise ValueError(
            f"weights must be {size} numbers (the bias, then one per feature), not shape {w.shape}."
        )
    return X, classes, frozen(2 * which - 1), frozen(w)


class Stopping:
    """The lecture's stopping criteria, asked before training and after each epoch."""

    def __init__(self, max_epochs: int, error_threshold: float | None, patience: int | None) -> None:
        self.max_epochs = as_count(max_epochs, "max_epochs", least=0)
        self.threshold = -np.inf
        if error_threshold is not None:
            self.threshold = as_positive(error_threshold, "error_threshold", or_zero=True)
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
