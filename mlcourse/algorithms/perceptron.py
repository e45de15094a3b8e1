"""The perceptron: one neuron that learns a straight boundary between two classes.

w      the weights, (d + 1,); w[0] is the bias, whose input is always 1
x, X   one pattern, (d,); all n patterns, (n, d)
c      the target, +1 or -1: one for x, or n for X
y      the output, +1 or -1
eta    the learning rate, η
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .fast import Ticker
from .fast.epochs import epoch_by_mistakes, epoch_in_the_plane
from .inputs import as_choice, as_generator, as_points, as_positive, checked, frozen
from .perceptron_training import Arithmetic, Stopping, as_problem

REGIMES = ("sequential", "batch")


def predict(w: ArrayLike, X: ArrayLike) -> np.ndarray:
    """y for each row: +1 where w₀ + w₁x₁ + … is above 0, and otherwise -1."""
    w, X = np.asarray(w, dtype=float), np.asarray(X, dtype=float)
    return np.where(w[0] + np.sum(X * w[1:], axis=-1) > 0, 1, -1)


def pattern_error(w: ArrayLike, x: ArrayLike, c: float) -> float:
    """E = ½ (y − c)(w·x): 0 for a correct pattern, and larger the further it is on the wrong side."""
    y = predict(w, np.array([x]))[0]
    return float(0.5 * (y - c) * np.dot(w, np.append(1.0, x)))


def update_weights(w: ArrayLike, x: ArrayLike, c: float, eta: float) -> np.ndarray:
    """One step downhill: w − η ½ (y − c) x."""
    y = predict(w, np.array([x]))[0]
    return np.asarray(w) - eta * 0.5 * (y - c) * np.append(1.0, x)


def boundary_line(w: ArrayLike) -> tuple[float, float]:
    """The slope and intercept of the line w₀ + w₁x₁ + w₂x₂ = 0, where w₂ is not 0."""
    w = np.asarray(w, dtype=float)
    return float(-w[1] / w[2]), float(-w[0] / w[2])


def sequential_epoch(w: ArrayLike, X: ArrayLike, c: ArrayLike, eta: float) -> np.ndarray:
    """The weights after updating on each row in turn."""
    for x, target in zip(np.asarray(X), np.asarray(c), strict=True):
        w = update_weights(w, x, target, eta)
    return np.asarray(w)


def batch_epoch(w: ArrayLike, X: ArrayLike, c: ArrayLike, eta: float) -> np.ndarray:
    """The weights after one update by the sum of every row's change."""
    w, X, c = np.asarray(w), np.asarray(X), np.asarray(c)
    inputs = np.column_stack([np.ones(len(X)), X])
    gradient = 0.5 * (predict(w, X) - c) @ inputs
    return w - eta * gradient


def train_until_correct(
    w: ArrayLike, X: ArrayLike, c: ArrayLike, eta: float, max_epochs: int
) -> tuple[np.ndarray, bool]:
    """Run epochs until no row is wrong, or the cap. Returns w, and whether it gets every row right."""
    w = np.array(w, dtype=float)
    for _ in range(max_epochs):
        if np.array_equal(predict(w, X), c):
            break
        w = sequential_epoch(w, X, c, eta)
    return w, np.array_equal(predict(w, X), c)


def _total_error(sums: np.ndarray, y: np.ndarray, c: np.ndarray) -> float:
    return float(0.5 * (y - c) @ sums)


@dataclass(frozen=True, eq=False)
class Step:
    """The start of training, one pattern presented, or one whole epoch."""

    kind: str  # "start", "pattern" or "epoch"
    epoch: int  # from 1; the start is epoch 0
    before: np.ndarray  # the weights before this step
    weights: np.ndarray  # and after it
    targets: np.ndarray  # c for every row
    outputs: np.ndarray  # y for every row, from the new weights
    error: float  # E summed over every row, from the new weights
    ends_epoch: bool = True
    stopped: str | None = None  # on the last step, as in `Perceptron`
    # Only a "pattern" step has these. Its total, output and error come from the weights before.
    row: int | None = None
    x: np.ndarray | None = None
    target: int | None = None
    total: float | None = None  # w·x
    output: int | None = None
    pattern_error: float | None = None

    @property
    def mistakes(self) -> int:
        """How many rows the new weights get wrong."""
        return int(np.sum(self.outputs != self.targets))


def steps(
    X: Any,
    labels: Any,
    *,
    eta: float = 0.1,
    regime: str = "sequential",
    weights: ArrayLike | None = None,
    max_epochs: int = 1000,
    error_threshold: float | None = None,
    patience: int | None = None,
    shuffle: bool = False,
    seed: int | None = None,
    predict: Callable = predict,
    pattern_error: Callable = pattern_error,
    update_weights: Callable = update_weights,
    sequential_epoch: Callable | None = None,
    batch_epoch: Callable = batch_epoch,
) -> Iterator[Step]:
    """Train as `fit` does, yielding the start and then each pattern (sequential) or each epoch (batch).

    Any step function can be your own. Given a `sequential_epoch`, each step is a whole epoch.
    """
    X, _, c, w = as_problem(X, labels, weights)
    eta, rng = as_positive(eta, "eta"), as_generator(seed)
    batch = as_choice(regime, "regime", REGIMES) == "batch"
    stopping = Stopping(max_epochs, error_threshold, patience)
    pattern_error = checked(pattern_error, "pattern_error", ())
    update_weights = checked(update_weights, "update_weights", w.shape)
    whole_epoch = batch_epoch if batch else sequential_epoch
    exact, predict = Arithmetic(X, w, eta), checked(predict, "predict", c.shape)

    def learn(rule: Callable, w: np.ndarray, *data: Any) -> np.ndarray:
        return frozen(exact.scaled(rule(w - (nudge := exact.nudge(w, X)), *data, eta) + nudge) / exact.scales)

    def after(last: Step | None, w: np.ndarray, **details: Any) -> Step:
        epoch, before = (last.epoch + last.ends_epoch, last.weights) if last else (0, w)
        y = predict(w - exact.nudge(w, X), X)
        error = _total_error(exact.sums(w), y, c)
        kind = "pattern" if details else "epoch" if last else "start"
        step = Step(kind, epoch, before, w, c, frozen(y.astype(int)), error, **details)
        stopped = stopping.reason(epoch, step.mistakes, error) if step.ends_epoch else None
        return replace(step, stopped=stopped)

    # 1. Start with some weights.
    yield (last := after(None, w))
    # 2. Until it is time to stop, run another epoch.
    while not last.stopped:
        order = rng.permutation(len(X)) if shuffle and not batch else np.arange(len(X))
        if whole_epoch:
            w = learn(checked(whole_epoch, f"{regime}_epoch", w.shape), w, X[order], c[order])
            yield (last := after(last, w))
            continue
        for row in order.tolist():
            # 3. Present a pattern, and compare its output with its target.
            x, target, output = frozen(X[row]), int(c[row]), int(last.outputs[row])
            total, error = float(exact.sums(w)[row]), float(pattern_error(w, x, target))
            if total == 0 and abs(error) < 1e-12:  # On the boundary E is 0, whatever dust the floats leave.
                error = 0.0
            # 4. Move the weights downhill.
            w = learn(update_weights, w, x, target)
            pattern = {"row": row, "x": x, "target": target, "output": output, "pattern_error": error}
            yield (last := after(last, w, ends_epoch=row == int(order[-1]), total=total, **pattern))


@dataclass(frozen=True, eq=False)
class Perceptron:
    """A trained perceptron."""

    weights: np.ndarray
    classes: np.ndarray  # the label that -1 stands for, then the label that +1 stands for
    epochs: int
    mistakes: int  # how many training rows these weights get wrong
    stopped: str  # "no mistakes", "error threshold", "plateau" or "max epochs"

    @property
    def converged(self) -> bool:
        """Whether these weights get every training row right."""
        return self.mistakes == 0

    def predict(self, X: Any) -> np.ndarray:
        """A label for each row, of the kind that `fit` was given."""
        sums = Arithmetic(as_points(X, width=len(self.weights) - 1), self.weights, 1).sums(self.weights)
        return self.classes[(sums > 0).astype(int)]


def fit(
    X: Any,
    labels: Any,
    *,
    eta: float = 0.1,
    regime: str = "sequential",
    weights: ArrayLike | None = None,
    max_epochs: int = 1000,
    error_threshold: float | None = None,
    patience: int | None = None,
    shuffle: bool = False,
    seed: int | None = None,
    progress: bool = False,
) -> Perceptron:
    """Train from `weights` (or zeros). Of the two labels, the one that sorts last is +1.

    Training stops when no row is wrong, when the summed error falls below `error_threshold`, when it has
    not improved for `patience` epochs, or after `max_epochs`.
    """
    X, classes, c, w = as_problem(X, labels, weights)
    eta, rng = as_positive(eta, "eta"), as_generator(seed)
    batch = as_choice(regime, "regime", REGIMES) == "batch"
    stopping = Stopping(max_epochs, error_threshold, patience)
    exact = Arithmetic(X, w, eta)
    fast_epoch = epoch_in_the_plane if X.shape[1] == 2 else epoch_by_mistakes
    sequential, now, epoch = fast_epoch(exact.X, c, exact.eta, exact.bias_eta), exact.scaled(w).tolist(), 0
    with Ticker(progress) as tick:
        while True:
            tick(f"Epoch {epoch:,} of at most {stopping.max_epochs:,}")
            if batch:
                nudge = exact.nudge(w := now / exact.scales, X)
                following = exact.scaled(batch_epoch(w - nudge, X, c, eta) + nudge).tolist()
            else:
                following = sequential(now, rng.permutation(len(X)) if shuffle else None)
            # Weights that the next epoch changes must have made a mistake, so there is no need to test them.
            if following == now or stopping.could_stop(epoch):
                sums = exact.sums(w := now / exact.scales)
                y = np.where(sums > 0, 1, -1)
                mistakes = int(np.count_nonzero(y != c))
                if stopped := stopping.reason(epoch, mistakes, _total_error(sums, y, c)):
                    return Perceptron(w, classes, epoch, mistakes, stopped)
            now, epoch = following, epoch + 1
