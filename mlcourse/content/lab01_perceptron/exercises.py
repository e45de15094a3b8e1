"""Lab 01: the perceptron."""

import numpy as np

from mlcourse.algorithms import perceptron
from mlcourse.checking import Exercise
from mlcourse.content.inputs import floats, ints, magnitude
from mlcourse.content.lab01_perceptron import cases, mistakes
from mlcourse.content.result_pictures import boundary

_ON_THE_BOUNDARY = {"a sum is exactly 0": lambda w, X, *_: bool(np.any(w[0] + X @ w[1:] == 0))}
_STEPS = [(w, X[row], int(c[row]), eta) for w, X, c, eta in cases.ROWS for row in (0, 1)]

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
            *(row[:2] for row in cases.ROWS),
        ],
        random_case=cases.rows_to_predict,
        mistakes=mistakes.PREDICT,
        situations={**_ON_THE_BOUNDARY, "`X` does not have exactly two columns": lambda w, X: len(w) != 3},
        picture=lambda y, w, X: boundary(w, X, y),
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
        random_case=cases.pattern,
        mistakes=mistakes.PATTERN_ERROR,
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
        random_case=cases.step,
        mistakes=mistakes.UPDATE_WEIGHTS,
        situations=_ON_THE_BOUNDARY,
        picture=lambda new, w, x, c, eta: boundary(new, x[np.newaxis], [c]),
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
        random_case=cases.line,
        mistakes=mistakes.BOUNDARY_LINE,
        slack=lambda w: 1e-12 * magnitude(w) / abs(w[2]),
        hints=[
            "The formula at the top of section 2 already has x₂ alone on the left.",
            "The slope is what multiplies x₁ there, and the intercept is the rest. Each keeps its minus sign.",
        ],
    ),
    Exercise(
        "sequential_epoch",
        perceptron.sequential_epoch,
        examples=cases.ROWS,
        random_case=cases.epoch,
        mistakes=mistakes.SEQUENTIAL_EPOCH,
        picture=lambda new, w, X, c, eta: boundary(new, X, c),
        hints=[
            "You already have a function that learns from one row.",
            "`zip(X, c)` gives each row with its target. Which weights should the second row meet?",
        ],
    ),
    Exercise(
        "batch_epoch",
        perceptron.batch_epoch,
        examples=cases.ROWS,
        random_case=cases.batch,
        mistakes=mistakes.BATCH_EPOCH,
        situations=_ON_THE_BOUNDARY,
        picture=lambda new, w, X, c, eta: boundary(new, X, c),
        hints=[
            "Every row is judged by the same weights: those that you were given.",
            "Keep a total of the change that each row asks for, and apply it once, at the end.",
        ],
    ),
    Exercise(
        "train_until_correct",
        perceptron.train_until_correct,
        examples=cases.RUNS,
        random_case=lambda rng, size: cases.LONG_RUN if size > 100 else cases.run(rng, size),
        stops_early_on=(floats(0, 0), floats([1], [-1]), ints(1, -1), 1.0, 2000),
        mistakes=mistakes.TRAIN_UNTIL_CORRECT,
        situations={"the epochs run out": lambda *case: not perceptron.train_until_correct(*case)[1]},
        picture=lambda result, w, X, c, *_: boundary(result[0], X, c),
        hints=[
            "There are two ways to finish: every row is right, or `max_epochs` epochs have been run.",
            "`predict` gives every output at once, and `np.array_equal` compares two whole arrays.",
            "Whichever way the loop ends, `converged` is a fact about the weights that you return.",
        ],
    ),
)
