"""A notebook's worth of student code, and a small exercise to try it on."""

import linecache
from itertools import count
from textwrap import dedent

import numpy as np

from mlcourse import Exercise, Mistake

# Right answers, for later ones to call.
EARLIER = """
    def assign(X, centroids):
        return ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
    def update_centroids(X, labels, centroids):
        return np.array([X[labels == j].mean(axis=0) if j in labels else m for j, m in enumerate(centroids)])
    def cluster_distance(A, B, linkage):
        table = np.linalg.norm(A[:, None] - B, axis=2)
        return {"single": np.min, "complete": np.max, "average": np.mean}[linkage](table)
    def closest_pair(D):
        return min(((i, j) for j in range(len(D)) for i in range(j)), key=lambda pair: D[pair])
    def count_neighbours(board):
        edged, (rows, cols) = np.pad(board, 1), board.shape
        return sum(edged[r : r + rows, c : c + cols] for r in range(3) for c in range(3)) - board
    def sequential_epoch(w, X, c, eta):
        for x, target in zip(np.c_[np.ones(len(X)), X], c):
            w = w + eta * target * x * ((w @ x > 0) != (target > 0))
        return w
"""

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
