"""A notebook's worth of student code, and a small exercise to try it on."""

import linecache
from itertools import count
from textwrap import dedent

import numpy as np

from mlcourse import Exercise, Mistake

_cells = count(1)


def notebook(source, variables=None):
    """The variables after running a cell, whose lines can be looked up as in Jupyter."""
    name, source = f"<cell {next(_cells)}>", dedent(source).lstrip("\n")
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    variables = variables or {"__name__": "__main__", "np": np}
    exec(compile(source, name, "exec"), variables)
    return variables


def spread(values):
    return values.max() - values.min()


SPREAD = Exercise(
    "spread",
    spread,
    examples=[(np.array([1.0, 5.0]),)],
    random_case=lambda rng, size: (rng.normal(size=size + 1),),
    mistakes=[Mistake("largest", np.max, "That is the largest value.")],
    hints=["Two values matter.", "Which two?"],
)
