"""What several twists share: their inputs, and a drawn measure of distance.

Inputs are whole numbers or quarters, which floating point holds exactly. So whether a sum reaches a threshold
never depends on the order in which a right answer adds it up.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from mlcourse.checking.dice import distinct, pick, whole
from mlcourse.content.twist import Slip, function_from


def count(rng: Generator, size: int, least: int = 1) -> int:
    """How many rows. Size 2 is for the example in the wording."""
    return max(least, 3) if size == 2 else whole(rng, least, least + min(size, 30) - 1) + (size > 12) * 10


def features(rng: Generator, size: int) -> int:
    return 2 if size <= 2 else whole(rng, 1, 4)


def numbers(rng: Generator, size: int, *shape: int) -> np.ndarray:
    if size <= 2:
        return whole(rng, -2, 6, *shape)
    return pick(rng, whole(rng, -6, 6, *shape), whole(rng, -24, 24, *shape) / 4)


@dataclass(frozen=True)
class Measure:
    """A distance between points with three features, each with its own weight."""

    words: str
    template: str  # code, in terms of `gaps`
    weights: list[int]

    def code(self, gaps: str) -> str:
        """An expression for the distances, given one for the differences, with the features on its last axis."""
        return self.template.format(gaps=gaps, weights=self.weights)

    @cached_property
    def slips(self) -> list[Slip]:
        unweighted = Slip(
            "no_weights", str(self.weights), "[1, 1, 1]", "Your distance leaves out the weights."
        )
        signed = Slip(
            "signs_kept", "np.abs(", "np.array(", "Your distance keeps the signs of the differences."
        )
        return [unweighted, signed] if "np.abs" in self.template else [unweighted]

    @cached_property
    def of(self) -> Callable[[np.ndarray], np.ndarray]:
        """The distances, from the differences."""
        return function_from(f"def measure(gaps): return {self.code('gaps')}", "measure")


def measure(rng: Generator) -> Measure:
    a, b, c = weights = distinct(rng, 2, 9, 3).tolist()
    formula, template = pick(
        rng,
        (f"{a} |x_1 - y_1| + {b} |x_2 - y_2| + {c} |x_3 - y_3|", "(np.abs({gaps}) * {weights}).sum(axis=-1)"),
        (
            rf"\max({a} |x_1 - y_1|, {b} |x_2 - y_2|, {c} |x_3 - y_3|)",
            "(np.abs({gaps}) * {weights}).max(axis=-1)",
        ),
        (
            rf"\sqrt{{{a} (x_1 - y_1)^2 + {b} (x_2 - y_2)^2 + {c} (x_3 - y_3)^2}}",
            "np.sqrt((np.square({gaps}) * {weights}).sum(axis=-1))",
        ),
    )
    return Measure(
        f"Points have three features, and the distance between two of them is ${formula}$.", template, weights
    )
