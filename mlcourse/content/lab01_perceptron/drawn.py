"""Lab 01: the perceptron by hand, and twists on its exercises."""

import numpy as np
from numpy.random import Generator

from mlcourse.algorithms import perceptron
from mlcourse.checking import Mistake
from mlcourse.checking.dice import distinct, multiples, pick, scattered, signed, whole
from mlcourse.checking.kind import Drawn, kind
from mlcourse.content import pictures
from mlcourse.content.mistakes import usual
from mlcourse.content.quiz import matching
from mlcourse.content.twist import Slip, Variation, count, features, numbers, twist
from mlcourse.content.writing import LETTERS, added, by_point, num, points_table, squares, term

OUTPUT = r"Its output $y$ is $+1$ if the sum $\mathbf{w} \cdot \mathbf{x}$ is above 0, and otherwise $-1$."
ERROR = r"E = \frac{1}{2}(y - c)(\mathbf{w} \cdot \mathbf{x})"
HALF = r"\frac{1}{2}(y - c)"
RULE = (
    rf"The learning rule takes $\eta {HALF} \mathbf{{x}}$ away from the weights, and the bias's input is 1."
)
WEIGHTS = "Give the three weights, in the form `[w0, w1, w2]`."

NO_HALF = "That is twice too much. y − c is 2 or −2, so remember the ½."
NO_BIAS = "The bias is missing. Every sum starts with w₀."


def _a_perceptron(w: np.ndarray) -> str:
    return f"A perceptron has the weights $(w_0, w_1, w_2) = {num(w)}$, where $w_0$ is the bias."


def _sum(w: np.ndarray, x: np.ndarray) -> str:
    products = " + ".join(
        rf"{term(weight)} \times {term(value)}" for weight, value in zip(w[1:], x, strict=True)
    )
    return f"{num(w[0])} + {products} = {num(w[0] + w[1:] @ x)}"


def _sum_and_output(w: np.ndarray, x: np.ndarray) -> str:
    return f"the sum is ${_sum(w, x)}$, so $y = {perceptron.predict(w, [x])[0]:+}$"


def _patterns(X: np.ndarray, c: np.ndarray) -> str:
    return points_table(X, ("Target $c$", [f"${target:+}$" for target in c]))


def _wrong_pattern(rng: Generator) -> tuple[np.ndarray, np.ndarray, int]:
    """Weights, a pattern off their boundary, and the target that makes their output wrong."""
    while True:
        w, x = signed(rng, 4, 3), signed(rng, 4, 2)
        if total := w[0] + w[1:] @ x:
            return w, x, -int(np.sign(total))


@kind("A perceptron's outputs", minutes=3, credit={"zero_one_outputs": 0.8})
def perceptron_outputs(rng: Generator) -> Drawn | None:
    w, X = signed(rng, 3, 3), scattered(rng, -3, 3, 6)
    sums = w[0] + X @ w[1:]
    if (sums == 0).sum() != 1:  # Here the tie is the point.
        return None
    y = perceptron.predict(w, X)
    return Drawn(
        f"{_a_perceptron(w)} {OUTPUT} What is its output for each of these points, in order?"
        + points_table(X),
        y,
        working=[
            f"Each sum is $w_0 + w_1 x_1 + w_2 x_2$. For A, that is ${_sum(w, X[0])}$.",
            "Do the same for the others:" + by_point(("Sum", sums)),
            f"{LETTERS[np.abs(sums).argmin()]} is on the boundary, and 0 is not above 0. The outputs are ${num(y)}$.",
        ],
        mistakes=[
            Mistake("gave_the_sums", sums, "Those are the sums. Now ask of each whether it is above 0."),
            usual("zero_is_positive", np.where(sums >= 0, 1, -1)),
            Mistake("zero_output", np.sign(sums), "The output is never 0, even when the sum is."),
            Mistake("zero_one_outputs", np.maximum(y, 0), "The two outputs here are +1 and −1, never 0."),
            Mistake("no_bias", perceptron.predict([0, *w[1:]], X), NO_BIAS),
        ],
    )


@kind("The error of each pattern", minutes=3)
def perceptron_errors(rng: Generator) -> Drawn | None:
    w, X = signed(rng, 4, 3), scattered(rng, -4, 4, 3)
    sums, y = w[0] + X @ w[1:], perceptron.predict(w, X)
    if not sums.all():
        return None
    c = y * rng.permutation([1, -1, -1])
    errors = np.array([perceptron.pattern_error(w, x, target) for x, target in zip(X, c, strict=True)])
    return Drawn(
        f"{_a_perceptron(w)} {OUTPUT} Find the error ${ERROR}$ of each of these patterns, in order."
        + _patterns(X, c),
        errors,
        working=[
            *(
                rf"For {name}, {_sum_and_output(w, x)}. Then ${HALF} = {num(half)}$, and "
                rf"$E = {num(half)} \times {term(total)} = {num(half * total)}$."
                for name, x, half, total in zip(LETTERS, X, (y - c) / 2, sums, strict=False)
            ),
            f"The errors are ${num(errors)}$. An error is never negative, and is 0 when the output is right.",
        ],
        mistakes=[
            Mistake("no_half", 2 * errors, NO_HALF),
            Mistake("sign_reversed", -errors, "It is y − c, not c − y. An error is never negative."),
            Mistake("no_bias", (y - c) / 2 * (sums - w[0]), NO_BIAS),
            Mistake("every_pattern", np.abs(sums), "One output is right. What is y − c for that pattern?"),
        ],
    )


@kind("The gradient of the error", marks=1, minutes=2)
def error_gradient(rng: Generator) -> Drawn:
    w, x, c = _wrong_pattern(rng)
    gradient = w - perceptron.update_weights(w, x, c, 1)
    return Drawn(
        rf"{_a_perceptron(w)} {OUTPUT} For the pattern $(x_1, x_2) = {num(x)}$ with target $c = {c:+}$, find the "
        f"gradient of ${ERROR}$: how fast $E$ changes with each of $w_0$, $w_1$ and $w_2$, in that order.",
        gradient,
        working=[
            f"First, {_sum_and_output(w, x)}.",
            f"The output is wrong, and ${HALF} = {-c}$.",
            f"The gradient is that times the inputs ${num([1, *x])}$, counting the bias's 1: ${num(gradient)}$.",
        ],
        mistakes=[
            Mistake("downhill", -gradient, "That is the way downhill. The gradient itself points uphill."),
            Mistake("no_half", 2 * gradient, NO_HALF),
            Mistake("bias_still", gradient * [0, 1, 1], "E depends on the bias too. Its input is always 1."),
            Mistake("weights_for_inputs", -c * w, "The slope of w·x along a weight is that weight's input."),
        ],
    )


@kind("One step of learning", minutes=3, credit={"no_step": 0})
def perceptron_step(rng: Generator) -> Drawn:
    (w, x, c), eta = _wrong_pattern(rng), pick(rng, 0.1, 0.2, 0.5)
    after = perceptron.update_weights(w, x, c, eta)
    return Drawn(
        rf"{_a_perceptron(w)} {OUTPUT} It is shown the pattern $(x_1, x_2) = {num(x)}$ with target $c = {c:+}$. "
        rf"What are its weights after one step of the learning rule, with $\eta = {eta}$?",
        after,
        form=WEIGHTS,
        working=[
            f"First, {_sum_and_output(w, x)}.",
            f"{RULE} Here ${HALF} = {-c}$.",
            rf"So take away ${eta} \times {term(-c)} \times {num([1, *x])} = {num(w - after)}$.",
            f"That leaves ${num(after)}$.",
        ],
        mistakes=[
            usual("uphill", 2 * w - after),
            Mistake("no_half", 2 * after - w, NO_HALF),
            usual("no_eta", perceptron.update_weights(w, x, c, 1)),
            usual("bias_still", [w[0], *after[1:]]),
            usual("no_step", w),
        ],
    )


@kind("How large a step must be", minutes=4)
def least_learning_rate(rng: Generator) -> Drawn | None:
    w, x, c = _wrong_pattern(rng)
    error, length = perceptron.pattern_error(w, x, c), 1 + x @ x
    if error < 3:
        return None
    return Drawn(
        rf"{_a_perceptron(w)} {OUTPUT} It gets the pattern $(x_1, x_2) = {num(x)}$, with target $c = {c:+}$, wrong. "
        r"For what learning rate $\eta$ does one step of the learning rule put this pattern exactly on the boundary?",
        error / length,
        decimals=3,
        working=[
            f"At present, {_sum_and_output(w, x)}.",
            rf"{RULE} So it {'adds' if c > 0 else 'subtracts'} $\eta \times {num([1, *x])}$.",
            rf"That moves this pattern's sum towards 0 by $\eta ({squares([1, *x])}) = {length} \eta$.",
            rf"On the boundary the sum is 0, so $\eta = {num(error)} / {length}$, or {error / length:.3f}.",
        ],
        mistakes=[
            usual("bias_still", error / (length - 1)),
            Mistake(
                "no_half", error / length / 2, "Your step is twice too long. Remember the ½ in the rule."
            ),
            usual("uphill", -error / length),
            Mistake("upside_down", length / error, "Your fraction is upside down. Solve for η again."),
        ],
    )


@kind("The boundary from the weights", marks=1, minutes=2)
def boundary_from_weights(rng: Generator) -> Drawn:
    w = np.array([signed(rng, 12), signed(rng, 9), pick(rng, -5, -4, -2, 2, 4, 5)])
    slope, intercept = perceptron.boundary_line(w)
    return Drawn(
        f"{_a_perceptron(w)} Its decision boundary is a straight line, $x_2 = a x_1 + b$. Find the slope $a$ and "
        "the intercept $b$.",
        [slope, intercept],
        form="Give two numbers, in the form `[a, b]`.",
        working=[
            f"On the boundary the sum is 0: ${num(w[0])} + {term(w[1])} x_1 + {term(w[2])} x_2 = 0$.",
            f"Move the other terms across: ${num(w[2])} x_2 = {added([-w[1]])} x_1 + {term(-w[0])}$.",
            f"Divide by ${num(w[2])}$: the slope is ${num(slope)}$ and the intercept is ${num(intercept)}$.",
        ],
        mistakes=[
            Mistake(
                "signs_kept", [-slope, -intercept], "A term changes its sign as it crosses the equals sign."
            ),
            Mistake(
                "swapped", [intercept, slope], "The slope comes from w₁, and the intercept from the bias w₀."
            ),
            Mistake("not_divided", [-w[1], -w[0]], "Divide both by w₂, to leave x₂ alone on its side."),
            Mistake("solved_for_x1", [-w[2] / w[1], -w[0] / w[1]], "That is x₁ against x₂. Solve for x₂."),
        ],
    )


@kind("The weights from the boundary", minutes=3)
def weights_from_boundary(rng: Generator) -> Drawn | None:
    w2 = pick(rng, -6, -4, -2, 2, 4, 6)
    w = np.array([w2 * signed(rng, 4), w2 * signed(rng, 6) // 2, w2])
    slope, intercept = perceptron.boundary_line(w)
    if abs(slope) == 1:
        return None
    run = (1 if multiples(slope) else 2) * (-1 if slope * intercept > 0 else 1)
    return Drawn(
        "The line in the picture is a perceptron's decision boundary, and the dots on it have whole coordinates. "
        f"The weight of $x_2$ is $w_2 = {w2}$. Find the bias $w_0$, and $w_1$.",
        w[:2],
        picture=pictures.boundary(slope, intercept),
        form="Give two numbers, in the form `[w0, w1]`.",
        working=[
            f"The line passes through ${num([0, intercept])}$ and ${num([run, intercept + run * slope])}$, so its "
            f"intercept is ${num(intercept)}$ and its slope is ${num(slope)}$.",
            "On the boundary $w_0 + w_1 x_1 + w_2 x_2 = 0$, so the intercept is $-w_0 / w_2$ and the slope is "
            "$-w_1 / w_2$.",
            f"Multiply each by $-w_2 = {-w2}$: $w_0 = {w[0]}$ and $w_1 = {w[1]}$.",
        ],
        mistakes=[
            Mistake(
                "signs_kept",
                -w[:2],
                "The slope is −w₁ / w₂ and the intercept −w₀ / w₂. Mind the minus signs.",
            ),
            Mistake("swapped", w[1::-1], "The bias comes first, and it comes from the intercept."),
            Mistake(
                "not_scaled", [-intercept, -slope], "Those would suit w₂ = 1. Scale them to the w₂ given."
            ),
            Mistake("run_over_rise", [w[0], -w2 / slope], "The slope is the rise divided by the run."),
        ],
    )


def _epoch(rng: Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    return whole(rng, -3, 3, 3), scattered(rng, -3, 3, 3), signed(rng, 1, 3), pick(rng, 0.5, 1)


def _one_epoch(regime: str, w: np.ndarray, X: np.ndarray, c: np.ndarray, eta: float) -> str:
    return (
        rf"{_a_perceptron(w)} {OUTPUT} What are its weights after one **{regime}** epoch with $\eta = {eta}$, over "
        f"these patterns from left to right?{_patterns(X, c)}"
    )


def _misjudged(pattern: int, weights: np.ndarray) -> Mistake:
    return Mistake("misjudged", weights, f"The output for {LETTERS[pattern]} is the wrong way round.")


@kind("A sequential epoch", marks=3, minutes=5)
def sequential_by_hand(rng: Generator) -> Drawn | None:
    start, X, c, eta = _epoch(rng)
    path = [start]
    for x, target in zip(X, c, strict=True):
        if path[-1][0] + path[-1][1:] @ x == 0:
            return None
        path.append(perceptron.update_weights(path[-1], x, target, eta))
    changes = np.diff(path, axis=0)
    # A sum of the wrong sign makes a step that should not be made, or leaves one out.
    misjudged = [
        w + (0 if change.any() else eta * target * np.append(1, x))
        for w, x, target, change in zip(path, X, c, changes, strict=False)
    ]
    if changes.any(axis=1).sum() != 2:
        return None
    steps = [
        f"For {name}, {_sum_and_output(w, x)}. "
        + (
            f"That is wrong, so add ${num(change)}$ to get ${num(w + change)}$."
            if change.any()
            else "That is right."
        )
        for name, w, x, change in zip(LETTERS, path, X, changes, strict=False)
    ]
    return Drawn(
        _one_epoch("sequential", start, X, c, eta),
        path[-1],
        form=WEIGHTS,
        slips=[
            _misjudged(i, perceptron.sequential_epoch(w, X[i + 1 :], c[i + 1 :], eta) if i < 2 else w)
            for i, w in enumerate(misjudged)
        ],
        working=[
            f"{RULE} Each pattern is judged by the latest weights.",
            *steps,
            f"The epoch ends at ${num(path[-1])}$.",
        ],
        mistakes=[
            Mistake(
                "batch",
                perceptron.batch_epoch(start, X, c, eta),
                "That is a batch epoch. In a sequential one, each pattern meets the weights that the last one left.",
            ),
            usual("uphill", perceptron.sequential_epoch(start, X, c, -eta)),
            Mistake("no_half", perceptron.sequential_epoch(start, X, c, 2 * eta), NO_HALF),
            Mistake(
                "every_pattern",
                start + eta * np.array([c.sum(), *c @ X]),
                "You step for every pattern. Where y = c, the step is 0.",
            ),
        ],
    )


@kind("A batch epoch", marks=3, minutes=4)
def batch_by_hand(rng: Generator) -> Drawn | None:
    w, X, c, eta = _epoch(rng)
    sums = w[0] + X @ w[1:]
    if not sums.all() or (sums * c < 0).sum() != 2:
        return None
    changes = [perceptron.update_weights(w, x, target, eta) - w for x, target in zip(X, c, strict=True)]
    after = perceptron.batch_epoch(w, X, c, eta)
    return Drawn(
        _one_epoch("batch", w, X, c, eta) + "The patterns' changes are summed, not averaged.",
        after,
        form=WEIGHTS,
        slips=[_misjudged(i, after + np.sign(sums[i]) * eta * np.append(1, X[i])) for i in range(3)],
        working=[
            f"{RULE} In a batch, every pattern is judged by the starting weights.",
            *(
                f"For {name}, {_sum_and_output(w, x)}. "
                + (f"That is wrong, so its change is ${num(change)}$." if change.any() else "That is right.")
                for name, x, change in zip(LETTERS, X, changes, strict=False)
            ),
            f"The changes add up to ${num(after - w)}$, so the weights become ${num(after)}$.",
        ],
        mistakes=[
            usual("sequential", perceptron.sequential_epoch(w, X, c, eta)),
            usual("uphill", 2 * w - after),
            Mistake("no_half", 2 * after - w, NO_HALF),
            usual("averaged", w + (after - w) / 3),
            Mistake("change_alone", after - w, "That is the total change. Add it to the weights."),
        ],
    )


@kind("What a perceptron can learn", minutes=3, understanding=True)
def can_it_learn(rng: Generator) -> Drawn:
    X, side = rng.uniform(-1.7, 1.7, (32, 2)), np.tile([-1, 1], 16)
    half = np.repeat([-1, 1], 16)
    layouts = [
        (np.column_stack([4 * side, 4 * half]), side > 0),
        (np.column_stack([5 + 2.7 * side, np.linspace(-3.5, 3.5, 32)]) * [0.9, 1], side > 0),
        (np.column_stack([4.5 * side, 4.5 * half]), side == half),
    ]
    order = rng.permutation(3)
    cases = [
        ("It can, with or without a bias.", "A line through the centre parts the classes."),
        ("It can, but only with a bias.", "A line parts the classes, but no line through the centre does."),
        (
            "It cannot, since no straight line parts the classes.",
            "This is XOR: each class lies in two opposite corners.",
        ),
    ]
    plots = [(pictures.turned(rng, layouts[i][0] + X * 0.8), layouts[i][1] * 1) for i in order]
    return matching(
        rng,
        "Each plot shows two classes, and has the origin at its centre. Can one perceptron learn to tell them apart?",
        [cases[i] for i in order],
        ["It cannot, since there are too few patterns.", "It can, but only with a very small learning rate."],
        picture=pictures.panels(plots, "Three scatter plots, each of two classes."),
    )


SUM = "`w[0]` is the bias, and the sum for a row $x$ of the (n, d) array `X` is $s = w_0 + w_1 x_1 + ... + w_d x_d$."
TARGETS = "`c` holds each row's target, +1 or −1."


def _weights_and_rows(rng: Generator, size: int) -> tuple:
    d = features(rng, size)
    return numbers(rng, size, d + 1), numbers(rng, size, count(rng, size), d)


def _epoch_case(rng: Generator, size: int) -> tuple:
    w, X = _weights_and_rows(rng, size)
    return w, X, signed(rng, 1, len(X)), pick(rng, 0.25, 0.5, 0.5, 2)


@twist("predict", "A perceptron that can be unsure", marks=3, minutes=5)
def unsure_predict(rng: Generator) -> Variation:
    low, high = -whole(rng, 1, 12), whole(rng, 1, 12)
    return Variation(
        f"{SUM} Return an (n,) array of outputs: +1 where $s > {high}$, −1 where $s < {low}$, and otherwise 0, for "
        '"unsure".',
        f"+1 where the sum is above {high}, -1 where it is below {low}, and otherwise 0.",
        f"""
        sums = w[0] + X @ w[1:]
        return np.where(sums > {high}, 1, np.where(sums < {low}, -1, 0))
        """,
        _weights_and_rows,
        [
            Slip("no_bias", "w[0] + ", "", "Your sums leave out the bias."),
            Slip("upper_edge", "sums >", "sums >=", f"A sum of exactly {high} is unsure."),
            Slip("lower_edge", "sums <", "sums <=", f"A sum of exactly {low} is unsure."),
        ],
        [
            (np.array([0, 1]), np.array([[low - 0.25], [low], [high], [high + 0.25]])),
            (np.array([1, -1]), np.arange(-13, 15)[:, np.newaxis]),
        ],
    )


@twist("sequential_epoch", "Learning with a margin")
def margin_epoch(rng: Generator) -> Variation:
    margin, boost = whole(rng, 1, 12), whole(rng, 2, 5)
    sign, boosted = pick(rng, (">", "+1"), ("<", "−1"))
    return Variation(
        f"{SUM} {TARGETS} Take the rows in order, always with the latest weights. Whenever $c s < {margin}$, even if "
        r"the output is right, add $\eta c (1, x_1, ..., x_d)$ to the weights; but if the row's target is "
        f"{boosted}, add {boost} times that instead. Return the weights after the last row.",
        f"One sequential epoch with a margin of {margin}.",
        f"""
        w = np.array(w, dtype=float)
        for x, target in zip(X, c):
            inputs = np.append(1, x)
            if target * (w @ inputs) < {margin}:
                w = w + eta * target * inputs * ({boost} if target {sign} 0 else 1)
        return w
        """,
        _epoch_case,
        [
            Slip(
                "margin_edge",
                f") < {margin}",
                f") <= {margin}",
                f"When c s is exactly {margin}, nothing changes.",
            ),
            Slip(
                "no_margin",
                f") < {margin}",
                ") <= 0",
                "You learn only from wrong rows, and not inside the margin.",
            ),
            Slip(
                "no_boost", f"({boost} if", "(1 if", f"Rows with target {boosted} should take a longer step."
            ),
            Slip(
                "uphill",
                "w + eta",
                "w - eta",
                "You subtract the step. Here it is added, and c gives it its sign.",
            ),
        ],
        [(np.array([0, 1]), np.array([[s]]), np.array([1]), 0.5) for s in (margin, margin - 0.25)],
    )


@twist("batch_epoch", "A batch with shrinking weights")
def shrinking_epoch(rng: Generator) -> Variation:
    keep, (plus, minus) = whole(rng, 10, 19) / 20, distinct(rng, 1, 5, 2)
    return Variation(
        f"{SUM} {TARGETS} The output $y$ is +1 where $s > 0$, and otherwise −1. Judge every row by the starting "
        r"weights. A wrong row asks for the change $\eta c (1, x_1, ..., x_d)$, multiplied by "
        f"{plus} if its target is +1 and by {minus} if its target is −1. Multiply every starting weight **except the "
        f"bias** by {keep}, then add all the changes, and return the result.",
        f"One batch epoch, in which the weights other than the bias shrink to {keep} of their size.",
        f"""
        inputs = np.column_stack([np.ones(len(X)), X])
        y = np.where(inputs @ w > 0, 1, -1)
        strength = np.where(c > 0, {plus}, {minus}) * (y != c)
        shrunk = np.append(w[0], {keep} * w[1:])
        return shrunk + eta * (strength * c) @ inputs
        """,
        _epoch_case,
        [
            Slip("bias_shrinks", "append(w[0]", f"append({keep} * w[0]", "You shrink the bias too."),
            Slip("no_shrinking", f"{keep} * w[1:]", "w[1:]", "The starting weights are not shrunk."),
            Slip(
                "every_row", " * (y != c)", "", "You add a change for every row. Only wrong rows ask for one."
            ),
            Slip("zero_is_positive", "w > 0", "w >= 0", "A sum of exactly 0 gives y = −1."),
        ],
        [(np.array([2, -1]), np.array([[x]]), np.array([1]), 0.5) for x in (2, 1.75)],
    )
