"""Twists on lab 01."""

import numpy as np
from numpy.random import Generator

from mlcourse.checking.dice import distinct, pick, signed, whole
from mlcourse.content.twist import Slip, Variation, count, features, numbers, twist

LAB = "01_perceptron"
SUM = "`w[0]` is the bias, and the sum for a row $x$ of the (n, d) array `X` is $s = w_0 + w_1 x_1 + ... + w_d x_d$."
TARGETS = "`c` holds each row's target, +1 or −1."


def _weights_and_rows(rng: Generator, size: int) -> tuple:
    d = features(rng, size)
    return numbers(rng, size, d + 1), numbers(rng, size, count(rng, size), d)


def _epoch(rng: Generator, size: int) -> tuple:
    w, X = _weights_and_rows(rng, size)
    return w, X, signed(rng, 1, len(X)), pick(rng, 0.25, 0.5, 0.5, 2)


@twist(LAB, "predict", "A perceptron that can be unsure", marks=3, minutes=5)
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


@twist(LAB, "sequential_epoch", "Learning with a margin")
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
        _epoch,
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


@twist(LAB, "batch_epoch", "A batch with shrinking weights")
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
        _epoch,
        [
            Slip("bias_shrinks", "append(w[0]", f"append({keep} * w[0]", "You shrink the bias too."),
            Slip("no_shrinking", f"{keep} * w[1:]", "w[1:]", "The starting weights are not shrunk."),
            Slip(
                "every_row", " * (y != c)", "", "You add a change for every row. Only wrong rows ask for one."
            ),
            Slip("zero_is_positive", "w > 0", "w >= 0", "A sum of exactly 0 gives y = −1."),
        ],
        [(np.array([2, -1]), np.array([[2]]), np.array([1]), 0.5)],
    )
