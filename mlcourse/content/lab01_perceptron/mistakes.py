"""Wrong versions of lab 01's functions. A slip in one step is recognised in the loops that repeat it, too."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlcourse.algorithms.perceptron import predict, sequential_epoch, update_weights
from mlcourse.checking import Mistake
from mlcourse.content.inputs import TRUNCATES


def _sum(w: np.ndarray, X: np.ndarray) -> Any:
    return w[0] + X @ w[1:]


def _output(total: Any) -> Any:
    return np.where(total > 0, 1, -1)


def _generous(total: Any) -> Any:
    return np.where(total >= 0, 1, -1)


SIGN = "When the sum is exactly 0 your output is 0, as `np.sign` gives. A perceptron only ever says +1 or -1."
ON_THE_LINE = "You treat a sum of exactly 0 as +1. The unit fires only above 0, so look at your comparison."
NO_BIAS = (
    "The bias `w[0]` is missing from your sum. Without it the boundary can only pass through the origin."
)
ZERO_OR_ONE = "Your y is 0 or 1, but ½ (y − c) needs it to be -1 or +1, like the target."
NO_HALF = "When the output is wrong, y − c is ±2, so your {} is twice the size it should be. Look for the ½."

PREDICT = [
    Mistake("zero_on_boundary", lambda w, X: np.sign(_sum(w, X)), SIGN),
    Mistake("fires_at_zero", lambda w, X: _generous(_sum(w, X)), ON_THE_LINE),
    Mistake("no_bias", lambda w, X: _output(X @ w[1:]), NO_BIAS),
    Mistake(
        "bias_at_end",
        lambda w, X: _output(X @ w[:-1] + w[-1]),
        "You take the bias from the end of `w`, so every feature meets the wrong weight. Here it is `w[0]`.",
    ),
    Mistake(
        "bias_subtracted",
        lambda w, X: _output(X @ w[1:] - w[0]),
        "You treat `w[0]` as a threshold to get past. It is a weight like the others, whose input is always 1.",
    ),
    Mistake(
        "zero_one_outputs",
        lambda w, X: _sum(w, X) > 0,
        "Your outputs are 0 and 1, or False and True. The learning rule's ½ (y − c) needs -1 and +1.",
    ),
    Mistake(
        "no_threshold", _sum, "You return the weighted sums themselves. Each still has to become +1 or -1."
    ),
]

PATTERN_ERROR = [
    Mistake("no_half", lambda w, x, c: (_output(_sum(w, x)) - c) * _sum(w, x), NO_HALF.format("error")),
    Mistake(
        "negative_error",
        lambda w, x, c: (c - _output(_sum(w, x))) * _sum(w, x) / 2,
        "Your errors are negative, so making them smaller would make things worse. Check the order of y and c.",
    ),
    *(
        Mistake(
            "squared_error",
            wrong,
            "This is a squared error, which belongs to other models. The perceptron's is 0 for a right output, "
            "and otherwise grows in step with the sum w·x.",
        )
        for wrong in (
            lambda w, x, c: (_output(_sum(w, x)) - c) ** 2 / 2,
            lambda w, x, c: (_sum(w, x) - c) ** 2 / 2,
            lambda w, x, c: (_output(_sum(w, x)) - c) ** 2 * _sum(w, x) / 2,
        )
    ),
    Mistake(
        "sum_as_output",
        lambda w, x, c: (_sum(w, x) - c) * _sum(w, x) / 2,
        "You use the sum w·x where the output y belongs, so even a correct pattern has an error. y is +1 or -1.",
    ),
    Mistake(
        "no_sum",
        lambda w, x, c: (_output(_sum(w, x)) - c) / 2,
        "Your error says whether the output is wrong, but not by how far. The formula has another factor.",
    ),
    Mistake("zero_one_outputs", lambda w, x, c: (int(_sum(w, x) > 0) - c) * _sum(w, x) / 2, ZERO_OR_ONE),
    Mistake("no_bias", lambda w, x, c: (_output(_sum(w, x)) - c) * (x @ w[1:]) / 2, NO_BIAS),
    Mistake("no_bias", lambda w, x, c: (_output(x @ w[1:]) - c) * (x @ w[1:]) / 2, NO_BIAS),
]


def _step(w: Any, x: Any, c: Any, eta: float, output: Callable = _output, bias_input: float = 1) -> Any:
    return w - eta * (output(_sum(w, x)) - c) / 2 * np.append(bias_input, x)


STEP = [
    Mistake(
        "uphill",
        lambda w, x, c, eta: _step(w, x, c, -eta),
        "Your step goes up the gradient, so the error grows. Check the sign, and the order of y and c.",
    ),
    Mistake("no_half", lambda w, x, c, eta: _step(w, x, c, 2 * eta), NO_HALF.format("step")),
    Mistake(
        "no_eta",
        lambda w, x, c, eta: _step(w, x, c, 1),
        "Your step is the same size whatever `eta` is. The learning rate should scale all of it.",
    ),
    Mistake(
        "bias_never_updated",
        partial(_step, bias_input=0),
        "The bias `w[0]` never changes, so the boundary cannot shift freely. It learns too: its input is 1.",
    ),
    Mistake(
        "bias_updated_per_feature",
        lambda w, x, c, eta: _step(w, x, c, eta, bias_input=len(x)),
        "The bias moves once for every feature, so it goes too far. Is its update inside your loop over features?",
    ),
    Mistake(
        "sum_as_output",
        partial(_step, output=lambda total: total),
        "You use the sum w·x where the output y belongs, so the weights move even when they are right. "
        "y is +1 or -1.",
    ),
    Mistake(
        "updates_when_correct",
        lambda w, x, c, eta: w + eta * c * np.append(1, x),
        "You move the weights even for a pattern that they already get right. What is y − c for such a pattern?",
    ),
    Mistake("zero_one_outputs", partial(_step, output=lambda total: int(total > 0)), ZERO_OR_ONE),
    *(
        Mistake(
            "bias_at_end",
            lambda w, x, c, eta, total=total: w - eta * (_output(total(w, x)) - c) / 2 * np.append(x, 1),
            "You put the bias's input of 1 after `x`, so each weight meets the wrong input. The bias is `w[0]`.",
        )
        for total in (_sum, lambda w, x: w @ np.append(x, 1))
    ),
    Mistake(
        "steps_by_the_error",
        lambda w, x, c, eta: _step(w, x, c, eta * _sum(w, x)),
        "Your step is scaled by the error E itself. The rule follows E's slope, which has no w·x in it.",
    ),
    Mistake("fires_at_zero", partial(_step, output=_generous), ON_THE_LINE),
    Mistake("zero_on_boundary", partial(_step, output=np.sign), SIGN),
    Mistake(
        "boundary_always_wrong",
        lambda w, x, c, eta: w + eta * c * np.append(1, x) * (c * _sum(w, x) <= 0),
        "You count every pattern on the boundary as wrong. Its output is -1, which is right if its target is.",
    ),
    Mistake(
        "boundary_always_right",
        lambda w, x, c, eta: w + eta * c * np.append(1, x) * (c * _sum(w, x) < 0),
        "You never learn from a pattern on the boundary, so from w = 0 nothing would happen. Its output is -1.",
    ),
]
UPDATE_WEIGHTS = [*STEP, Mistake("truncates", lambda w, *rest: _step(w, *rest).astype(w.dtype), TRUNCATES)]

BOUNDARY_LINE = [
    *(
        Mistake(
            "sign_lost",
            lambda w, a=a, b=b: (a * w[1] / w[2], b * w[0] / w[2]),
            "A minus sign has gone missing. Each term changes sign as it crosses the = of w₀ + w₁x₁ + w₂x₂ = 0.",
        )
        for a, b in ((1, 1), (1, -1), (-1, 1))
    ),
    *(
        Mistake(
            "upside_down",
            wrong,
            "Your slope is upside down: it is that of x₁ against x₂. Get x₂ alone on the left.",
        )
        for wrong in (
            lambda w: (-w[2] / w[1], -w[0] / w[2]),
            lambda w: (-w[2] / w[1], -w[0] / w[1]),
            lambda w: (-w[2] / w[1], -w[2] / w[0]),
        )
    ),
    Mistake(
        "bias_at_end",
        lambda w: (-w[0] / w[1], -w[2] / w[1]),
        "You take the bias from the end of `w`. Here it is `w[0]`, and `w[1]` goes with x₁.",
    ),
    Mistake(
        "intercept_not_divided",
        lambda w: (-w[1] / w[2], -w[0]),
        "The slope is right, but you have not done the same to both terms when getting x₂ alone.",
    ),
]


def _in_turn(step: Callable, w: Any, X: Any, c: Any, eta: float) -> Any:
    for x, target in zip(X, c, strict=True):
        w = step(w, x, target, eta)
    return w


def _together(step: Callable, w: Any, X: Any, c: Any, eta: float) -> Any:
    return w + sum(step(w, x, target, eta) - w for x, target in zip(X, c, strict=True))


def _first_wrong_only(w: Any, X: Any, c: Any, eta: float) -> Any:
    row = np.argmax(predict(w, X) != c)
    return update_weights(w, X[row], c[row], eta)


def _last_only(w: Any, X: Any, c: Any, eta: float) -> Any:
    return update_weights(w, X[-1], c[-1], eta)


SEQUENTIAL_EPOCH = [
    Mistake(
        "predicts_first",
        partial(_together, update_weights),
        "You work out every output from the starting weights, which is batch learning. In sequential learning "
        "each row meets the weights that the row before it left.",
    ),
    Mistake(
        "last_row_only",
        _last_only,
        "Only the last row has any effect. Each update must start from the result of the one before.",
    ),
    Mistake(
        "stops_at_first_mistake",
        _first_wrong_only,
        "You stop after the first row that is wrong. An epoch presents every row, whatever happens.",
    ),
    Mistake(
        "update_discarded",
        lambda w, X, c, eta: w,
        "The weights come back unchanged. `update_weights` returns new ones: do you keep them?",
    ),
    *(Mistake(m.name, partial(_in_turn, m.wrong), m.advice) for m in UPDATE_WEIGHTS),
]

BATCH_EPOCH = [
    Mistake(
        "averages",
        lambda w, X, c, eta: _together(update_weights, w, X, c, eta / len(X)),
        "You use the mean of the rows' changes, so the step is n times too small. Here they are added up.",
    ),
    Mistake(
        "updates_as_it_goes",
        partial(_in_turn, update_weights),
        "Your weights change after each row, which is sequential learning. In a batch, every row is judged by "
        "the starting weights.",
    ),
    Mistake(
        "last_row_only", _last_only, "Only the last row has any effect. Keep a running total of the changes."
    ),
    *(
        Mistake(
            "adds_weights",
            lambda w, X, c, eta, less=less: _together(update_weights, w, X, c, eta) + (len(X) - less) * w,
            "You add up each row's new weights. What should be added up is the change that each row asks for.",
        )
        for less in (0, 1)
    ),
    *(Mistake(m.name, partial(_together, m.wrong), m.advice) for m in STEP),
]


def _all_right(before: Any, w: Any, X: Any, c: Any) -> bool:
    return np.array_equal(predict(w, X), c)


def _train(
    w: Any,
    X: Any,
    c: Any,
    eta: float,
    cap: int,
    done: Callable = _all_right,
    epoch: Callable = sequential_epoch,
) -> tuple[Any, bool]:
    for _ in range(cap):
        before, w = w, epoch(w, X, c, eta)
        if done(before, w, X, c):
            return w, True
    return w, False


TRAIN_UNTIL_CORRECT = [
    Mistake(
        "errors_cancel",
        partial(_train, done=lambda before, w, X, c: np.sum(predict(w, X) - c) == 0),
        "You stop when the differences y − c add up to 0, but a +2 and a -2 cancel. Ask whether any row is wrong.",
    ),
    Mistake(
        "stops_at_zero_error",
        partial(_train, done=lambda before, w, X, c: (predict(w, X) - c) @ _sum(w, X) == 0),
        "You stop when the error E is 0, but a wrong row on the boundary has E = 0 too. Ask whether any row is wrong.",
    ),
    Mistake(
        "cap_counts_as_converged",
        lambda *case: (_train(*case)[0], True),
        "You report True even when the epochs ran out with rows still wrong. `converged` describes the weights.",
    ),
    Mistake(
        "last_epoch_not_tested",
        partial(_train, done=lambda before, w, X, c: _all_right(w, before, X, c)),
        "When the very last epoch puts things right, you still report False. `converged` is about the weights "
        "that you return, so test those.",
    ),
    Mistake(
        "stops_when_weights_repeat",
        partial(_train, done=lambda before, w, X, c: np.array_equal(before, w)),
        "You take unchanged weights to mean success, but an epoch's updates can cancel out, as they do on XOR. "
        "Compare the outputs with the targets.",
    ),
    Mistake(
        "stops_when_any_is_right",
        partial(_train, done=lambda before, w, X, c: np.any(predict(w, X) == c)),
        "You stop as soon as one row is right. All of them must be.",
    ),
    *(
        Mistake(
            "epochs_miscounted",
            lambda w, X, c, eta, cap, extra=extra: (
                last := _train(w, X, c, eta, cap + extra)[0],
                _all_right(w, last, X, c),
            ),
            "When the cap is reached, you are out by one epoch. Count how often your loop runs for `max_epochs=1`.",
        )
        for extra in (1, -1)
    ),
    Mistake(
        "one_epoch",
        lambda w, X, c, eta, cap: _train(w, X, c, eta, 1),
        "Your weights are those after a single epoch. Does the loop go round again, and from the new weights?",
    ),
    Mistake(
        "batch_epochs",
        partial(_train, epoch=partial(_together, update_weights)),
        "You train with batch epochs, which take a different path. This exercise uses sequential ones.",
    ),
]
