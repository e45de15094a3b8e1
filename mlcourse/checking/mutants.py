"""Small changes to a right function, such as a student might make."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

SLIPS = [
    *permutations((" + ", " - ", " * ", " / "), 2),
    *permutations((" < ", " <= ", " > ", " >= "), 2),
    *permutations(("min", "max", "sum", "mean", "median"), 2),
    *permutations(("axis=0", "axis=1", "axis=-1"), 2),
    *permutations(("np.sqrt(", "np.square(", "np.abs(", "np.array("), 2),
    *permutations((" & ", " | "), 2),
]


def mutants(source: str, slips: Sequence[tuple[str, str]] = SLIPS) -> Iterator[str]:
    """Yield the source with each slip made once, in each place where it can be."""
    for right, wrong in slips:
        for found in re.finditer(re.escape(right), source):
            yield source[: found.start()] + wrong + source[found.end() :]
