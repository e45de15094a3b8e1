"""Lab 01: the perceptron."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlcourse.algorithms import perceptron
from mlcourse.algorithms.perceptron import predict, sequential_epoch, update_weights
from mlcourse.checking import Exercise, Mistake, Question
from mlcourse.content.inputs import Draw, floats, ints, magnitude
from mlcourse.content.mistakes import forms, truncating, usual
from mlcourse.content.pictures import decision_regions

ROWS = [
    (floats(-1, 1, 2), floats([2, 1], [-1, 0]), ints(-1, 1), 0.5),
    (floats(0, 1, 1), floats([-1, 2], [1, 1]), ints(-1, 1), 0.5),
    (floats(1, 2, -1), floats([1, 1], [0, 3]), ints(1, -1), 0.25),  # already right
    (floats(0, 0, 0), floats([1, 2], [2, 1]), ints(1, 1), 0.5),
    (floats(0, 0, 0), floats([1, 2], [2, 1]), ints(-1, 1), 1),
    (floats(0, 0, 0), floats([1, 2], [2, 1]), ints(-1, -1), 2.0),
    (ints(1, 0, 1), ints([1, 2], [3, -2]), ints(-1, 1), 0.25),
    (floats(0, 2**-40), floats([1], [-1]), ints(1, 1), 0.5),  # a tiny sum is still above 0
    (floats(-1, 2, 1), floats([1, 2], [1, -3]), ints(-1, 1), 0.5),  # a column of ones is not the bias input
    # A row comes twice, and only the bias can learn from it.
    (floats(2, 1), floats([0], [0]), ints(-1, -1), 0.5),
]

_CORNERS = floats([0, 0], [0, 1], [1, 0], [1, 1])
RUNS = [
    *((*row, cap) for row in ROWS[:4] for cap in (1, 10)),
    *((floats(0, 0, 0), _CORNERS, ints(-1, -1, -1, 1), 1.0, cap) for cap in (4, 5, 6)),  # AND takes 5 epochs
    (floats(0, 0, 0), _CORNERS, ints(-1, 1, 1, -1), 1.0, 7),  # XOR: the weights come back to where they were
    (floats(0, 0), floats([1], [1]), ints(1, -1), 1.0, 3),
    (floats(0, -4), floats([1], [-1]), ints(1, -1), 0.5, 10),  # no row is right after one epoch
    (floats(0, 4), np.ones((101, 1)), ints(-1, *[1] * 100), 0.25, 1),  # nearly all is not all
]
LONG_RUN = (floats(0, 0), floats([10], [11]), ints(-1, 1), 1.0, 120)  # It takes over a hundred epochs.


def _line_case(rng: np.random.Generator, size: int) -> tuple | None:
    w = Draw(rng, size).array(3)
    return (w,) if w[2] else None


def _batch_case(rng: np.random.Generator, size: int) -> tuple | None:
    w, X, c, eta = _problem(Draw(rng, size), 260)
    return (w, X, c, eta) if _is_clear(w, X) else None


def _step_case(rng: np.random.Generator, size: int) -> tuple | None:
    w, X, c, eta = _problem(Draw(rng, size), 1)
    return (w, X[0], int(c[0]), eta) if _is_clear(w, X) else None


def _epoch_case(rng: np.random.Generator, size: int) -> tuple | None:
    case = _problem(Draw(rng, size), 130)
    return case if _stays_clear(*case, 1) else None


def _run_case(rng: np.random.Generator, size: int) -> tuple | None:
    draw = Draw(rng, size)
    w, X, c, eta = _problem(draw, 8 if size <= 12 else 20)
    if rng.random() < 0.6:  # Make it separable.
        sums = X @ rng.normal(size=X.shape[1])
        c = np.where(sums > sums.mean(), 1, -1)
    cap = draw.choice(1, 2, 3, 4, 6)
    return (w, X, c, eta, cap) if _stays_clear(w, X, c, eta, cap) else None


def _problem(draw: Draw, most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    n, d = draw.count(most=most), draw.features()
    etas = (0.5, 0.25, 2.0, 1) if draw.size in (1, 2, 3, 11) else (0.1, 0.01, 0.37, 1e-4, 3, 12.5)
    X = draw.array(n, d) + 20 * (draw.size == 9) * draw.rng.integers(0, 3, d)  # so that sums take both signs
    return draw.array(d + 1), X, 2 * draw.labels(n, 2) - 1, draw.choice(*etas)


def _is_exact(*values: np.ndarray | float) -> bool:
    return all(np.all(np.asarray(value) * 4 % 1 == 0) for value in values)


def _is_clear(w: np.ndarray, X: np.ndarray) -> bool:
    """Say whether no output could be changed by rounding."""
    margins = np.abs(_sum(w, X)) - 1e-5 * _sum(np.abs(w), np.abs(X))
    return bool(margins.min() > 0) or _is_exact(w, X)


def _stays_clear(w: np.ndarray, X: np.ndarray, c: np.ndarray, eta: float, epochs: int) -> bool:
    if _is_exact(w, X, eta):
        return True
    inputs = np.column_stack([np.ones(len(X)), X])
    reach = np.abs(w) + eta * np.abs(inputs).max(axis=0)
    margins = 1e-5 * np.abs(inputs) @ reach
    for _ in range(epochs):
        if np.any(np.abs(inputs @ w) <= margins):
            return False
        for x, target, margin in zip(inputs, c, margins, strict=True):
            if abs(total := x @ w) <= margin:
                return False
            if (total > 0) != (target > 0):
                w = w + eta * target * x
    return bool(np.all(np.abs(inputs @ w) > margins))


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
    usual("bias_at_end", lambda w, X: _output(X @ w[:-1] + w[-1])),
    Mistake(
        "zero_one_outputs",
        lambda w, X: _sum(w, X) > 0,
        "Your outputs are 0 and 1, or False and True. The learning rule's ½ (y − c) needs -1 and +1.",
    ),
]

PATTERN_ERROR = [
    Mistake("no_half", lambda w, x, c: (_output(_sum(w, x)) - c) * _sum(w, x), NO_HALF.format("error")),
    Mistake(
        "negative_error",
        lambda w, x, c: (c - _output(_sum(w, x))) * _sum(w, x) / 2,
        "Your errors are negative, so making them smaller would make things worse. Check the order of y and c.",
    ),
    *forms(
        "squared_error",
        (
            lambda w, x, c: (_output(_sum(w, x)) - c) ** 2 / 2,
            lambda w, x, c: (_sum(w, x) - c) ** 2 / 2,
            lambda w, x, c: (_output(_sum(w, x)) - c) ** 2 * _sum(w, x) / 2,
        ),
        "This is a squared error, which belongs to other models. The perceptron's is 0 for a right output, "
        "and otherwise grows in step with the sum w·x.",
    ),
    usual("sum_as_output", lambda w, x, c: (_sum(w, x) - c) * _sum(w, x) / 2),
    Mistake("zero_one_outputs", lambda w, x, c: (int(_sum(w, x) > 0) - c) * _sum(w, x) / 2, ZERO_OR_ONE),
    Mistake("no_bias", lambda w, x, c: (_output(_sum(w, x)) - c) * (x @ w[1:]) / 2, NO_BIAS),
    Mistake("no_bias", lambda w, x, c: (_output(x @ w[1:]) - c) * (x @ w[1:]) / 2, NO_BIAS),
]


def _step(w: Any, x: Any, c: Any, eta: float, output: Callable = _output, bias_input: float = 1) -> Any:
    return w - eta * (output(_sum(w, x)) - c) / 2 * np.append(bias_input, x)


STEP = [
    usual("uphill", lambda w, x, c, eta: _step(w, x, c, -eta)),
    Mistake("no_half", lambda w, x, c, eta: _step(w, x, c, 2 * eta), NO_HALF.format("step")),
    usual("no_eta", lambda w, x, c, eta: _step(w, x, c, 1)),
    Mistake(
        "bias_never_updated",
        partial(_step, bias_input=0),
        "The bias `w[0]` never changes, so the boundary cannot shift freely. It learns too: its input is 1.",
    ),
    Mistake(
        "bias_updated_per_feature",
        lambda w, x, c, eta: _step(w, x, c, eta, bias_input=len(x)),
        "The bias moves once for every feature, so it goes too far. It should move just once.",
    ),
    usual("sum_as_output", partial(_step, output=lambda total: total)),
    Mistake(
        "updates_when_correct",
        lambda w, x, c, eta: w + eta * c * np.append(1, x),
        "You move the weights even for a pattern that they already get right. What is y − c for such a pattern?",
    ),
    Mistake("zero_one_outputs", partial(_step, output=lambda total: int(total > 0)), ZERO_OR_ONE),
    *forms(
        "bias_at_end",
        [
            lambda w, x, c, eta, total=total: w - eta * (_output(total(w, x)) - c) / 2 * np.append(x, 1)
            for total in (_sum, lambda w, x: w @ np.append(x, 1))
        ],
        "You put the bias's input of 1 after `x`, so each weight meets the wrong input. The bias is `w[0]`.",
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
UPDATE_WEIGHTS = [*STEP, truncating(_step)]

BOUNDARY_LINE = [
    *forms(
        "sign_lost",
        [lambda w, a=a, b=b: (a * w[1] / w[2], b * w[0] / w[2]) for a, b in ((1, 1), (1, -1), (-1, 1))],
        "A minus sign has gone missing. Each term changes sign as it crosses the = of w₀ + w₁x₁ + w₂x₂ = 0.",
    ),
    *forms(
        "upside_down",
        (
            lambda w: (-w[2] / w[1], -w[0] / w[2]),
            lambda w: (-w[2] / w[1], -w[0] / w[1]),
            lambda w: (-w[2] / w[1], -w[2] / w[0]),
        ),
        "Your slope is upside down: it is that of x₁ against x₂. Get x₂ alone on the left.",
    ),
    usual("bias_at_end", lambda w: (-w[0] / w[1], -w[2] / w[1])),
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
    usual("last_row_only", _last_only),
    Mistake(
        "stops_at_first_mistake",
        _first_wrong_only,
        "You stop after the first row that is wrong. An epoch presents every row, whatever happens.",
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
    usual("last_row_only", _last_only),
    *forms(
        "adds_weights",
        [
            lambda w, X, c, eta, less=less: _together(update_weights, w, X, c, eta) + (len(X) - less) * w
            for less in (0, 1)
        ],
        "You add up each row's new weights. What should be added up is the change that each row asks for.",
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
    *forms(
        "epochs_miscounted",
        [
            lambda w, X, c, eta, cap, extra=extra: (
                last := _train(w, X, c, eta, cap + extra)[0],
                _all_right(w, last, X, c),
            )
            for extra in (1, -1)
        ],
        "When the cap is reached, you are out by one epoch. Count the epochs for `max_epochs=1`.",
    ),
    Mistake(
        "one_epoch",
        lambda w, X, c, eta, cap: _train(w, X, c, eta, 1),
        "Your weights are those after a single epoch. Is there a next one, and does it start from the new weights?",
    ),
    Mistake(
        "batch_epochs",
        partial(_train, epoch=partial(_together, update_weights)),
        "You train with batch epochs, which take a different path. This exercise uses sequential ones.",
    ),
]


_ON_THE_BOUNDARY = {"a sum is exactly 0": lambda w, X, *_: bool(np.any(w[0] + X @ w[1:] == 0))}
_STEPS = [(w, X[row], int(c[row]), eta) for w, X, c, eta in ROWS for row in (0, 1)]

EXERCISES = (
    Exercise(
        "predict",
        perceptron.predict,
        examples=[
            (floats(-2, 1, 2), floats([2, 1], [1, 0])),
            (floats(-3, 1, 1), floats([1, 2], [3, 1])),
            (floats(-1, 1), floats([1.5], [0.5])),
            (ints(-1, 1), floats([1.5], [0.5])),
            (floats(-0.5, 0.5), ints([2], [1])),
            *(row[:2] for row in ROWS),
        ],
        random_case=lambda rng, size: (case := _batch_case(rng, size)) and case[:2],
        mistakes=PREDICT,
        situations={**_ON_THE_BOUNDARY, "`X` does not have exactly two columns": lambda w, X: len(w) != 3},
        picture=lambda y, w, X: decision_regions(w, X, y),
        hints=[
            "`w` has one more entry than a row of `X`. Which entry has no feature to multiply?",
            "With loops, start each row's sum at `w[0]`: feature `j` meets `w[j + 1]`. Or use `X @ w[1:]`.",
            "`np.where(condition, a, b)` picks `a` wherever the condition holds, and `b` elsewhere.",
        ],
    ),
    Exercise(
        "pattern_error",
        perceptron.pattern_error,
        examples=[step[:3] for step in _STEPS],
        random_case=lambda rng, size: (case := _step_case(rng, size)) and case[:3],
        mistakes=PATTERN_ERROR,
        slack=lambda w, x, c: 3e-7 * np.abs(w) @ np.abs(np.append(1, x)),
        hints=[
            "You need two things about the pattern: the sum w·x, bias included, and the output y that it gives.",
            "Try your formula on a pattern that is right, and on one that is wrong: you should get 0, then |w·x|.",
        ],
    ),
    Exercise(
        "update_weights",
        perceptron.update_weights,
        examples=_STEPS,
        random_case=_step_case,
        mistakes=UPDATE_WEIGHTS,
        situations=_ON_THE_BOUNDARY,
        picture=lambda new, w, x, c, eta: decision_regions(new, x[np.newaxis], [c]),
        hints=[
            "Find y first. ½ (y − c) is then just one number: -1, 0 or +1.",
            "The bias has an input too, which is always 1. `np.append` can put it in front of `x`.",
            "Arithmetic such as `w - step` makes a new array, and leaves `w` as it was.",
        ],
    ),
    Exercise(
        "boundary_line",
        perceptron.boundary_line,
        examples=[
            (floats(-6, 1, 2),),
            (floats(0, 3, -1),),
            (floats(2, 0, 4),),
            (ints(1, 3, 2),),
            (floats(1, 2, 1e-9),),
        ],
        random_case=_line_case,
        mistakes=BOUNDARY_LINE,
        slack=lambda w: 1e-12 * magnitude(w) / abs(w[2]),
        hints=[
            "The formula at the top of section 2 already has x₂ alone on the left.",
            "The slope is what multiplies x₁ there, and the intercept is the rest. Each keeps its minus sign.",
        ],
    ),
    Exercise(
        "sequential_epoch",
        perceptron.sequential_epoch,
        examples=ROWS,
        random_case=_epoch_case,
        mistakes=SEQUENTIAL_EPOCH,
        picture=lambda new, w, X, c, eta: decision_regions(new, X, c),
        hints=[
            "You already have a function that learns from one row.",
            "`zip(X, c)` gives each row with its target. Which weights should the second row meet?",
        ],
    ),
    Exercise(
        "batch_epoch",
        perceptron.batch_epoch,
        examples=ROWS,
        random_case=_batch_case,
        mistakes=BATCH_EPOCH,
        situations=_ON_THE_BOUNDARY,
        picture=lambda new, w, X, c, eta: decision_regions(new, X, c),
        hints=[
            "Every row is judged by the same weights: those that you were given.",
            "Keep a total of the change that each row asks for, and apply it once, at the end.",
        ],
    ),
    Exercise(
        "train_until_correct",
        perceptron.train_until_correct,
        examples=RUNS,
        random_case=lambda rng, size: LONG_RUN if size > 100 else _run_case(rng, size),
        stops_early_on=(floats(0, 0), floats([1], [-1]), ints(1, -1), 1.0, 2000),
        mistakes=TRAIN_UNTIL_CORRECT,
        situations={"the epochs run out": lambda *case: not perceptron.train_until_correct(*case)[1]},
        picture=lambda result, w, X, c, *_: decision_regions(result[0], X, c),
        hints=[
            "There are two ways to finish: every row is right, or `max_epochs` epochs have been run.",
            "`predict` gives every output at once, and `np.array_equal` compares two whole arrays.",
            "Whichever way the loop ends, `converged` is a fact about the weights that you return.",
        ],
    ),
)


_STEP = ([1, 2, -1], [3, 1], -1)
_EPOCH = ([0, 0, 0], [[2, 1], [1, 3], [-1, 1]], [1, 1, -1], 1)

QUESTIONS = (
    Question(
        "three_outputs",
        perceptron.predict([-2, 1, 2], [[3, 1], [0, 1], [3, -1]]),
        mistakes=[
            Mistake("gave_the_sums", [3, 0, -1], "Those are the sums. Now pass each one through f."),
            usual("zero_is_positive", [1, 1, -1]),
            Mistake("zero_output", [1, 0, -1], "The output is never 0. Look at what f does with a sum of 0."),
            Mistake("zero_one_outputs", [1, 0, 0], "The two outputs here are +1 and −1, never 0."),
            Mistake("no_bias", [1, 1, 1], "It looks as if the bias is missing. Every sum starts with w₀."),
        ],
        hints=[
            "The first weight is the bias: each sum is −2 + 1·x₁ + 2·x₂.",
            "Then ask of each sum: is it above 0?",
        ],
        explanation="The sums are 3, 0 and −1. The second point is on the boundary, which counts as −1.",
    ),
    Question(
        "step_by_hand",
        perceptron.update_weights(*_STEP, 0.5),
        mistakes=[
            usual("uphill", [1.5, 3.5, -0.5]),
            Mistake(
                "no_half",
                perceptron.update_weights(*_STEP, 1),
                "That is twice the step. Use both η and the ½.",
            ),
            usual("bias_still", [1, 0.5, -1.5]),
            usual("no_step", _STEP[0]),
        ],
        hints=["Find the sum, then y, then ½(y − c).", "The inputs are (1, 3, 1), counting the bias's 1."],
        explanation="The sum is 6, so y = +1 and ½(y − c) = 1. The step takes away 0.5 × (1, 3, 1).",
    ),
    Question(
        "doubled_eta",
        "C",
        options="ABCD",
        mistakes=[
            Mistake(
                "faster",
                "A",
                "That can happen from other starts. But from zero, what is a step big compared with?",
            ),
            Mistake(
                "overshoots", "B", "Compare the two runs after their first update. Do any outputs differ?"
            ),
            Mistake(
                "new_boundary", "D", "Put doubled weights into the formulas for the slope and the intercept."
            ),
        ],
        hints=[
            "Set all three Start weights to 0. Play with η = 0.1, note the result, and repeat with 0.2.",
            "From zero, the weights are just a sum of steps, and every step has η in it.",
        ],
        explanation="From zero, doubling η doubles every weight at every step, which changes the sign of no sum. "
        "η matters only in comparison with the starting weights.",
    ),
    Question(
        "batch_by_hand",
        perceptron.batch_epoch(*_EPOCH),
        mistakes=[
            usual("sequential", perceptron.sequential_epoch(*_EPOCH)),
            Mistake(
                "all_wrong", [1, 4, 3], "A sum of 0 gives y = −1, so one of the patterns is already right."
            ),
            usual("uphill", [-2, -3, -4]),
            usual("bias_still", [0, 3, 4]),
            usual("zero_is_positive", [-1, 1, -1]),
        ],
        hints=[
            "With zero weights every sum is 0. Which patterns are wrong?",
            "Add up the wrong patterns' changes.",
        ],
        explanation="Every output is −1, so the first two patterns are wrong, and add (1, 2, 1) and (1, 1, 3).",
    ),
)
