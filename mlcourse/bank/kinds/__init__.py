"""The kinds of question, one file to a lab."""

from mlcourse.bank.kind import Kind
from mlcourse.bank.kinds import (
    lab01_perceptron,
    lab02_similarity,
    lab03_kmeans,
    lab04_choosing_k,
    lab05_hierarchical,
    lab06_self_organisation,
    lab07_som,
    lab08_evaluation,
)

_LABS = (
    lab01_perceptron,
    lab02_similarity,
    lab03_kmeans,
    lab04_choosing_k,
    lab05_hierarchical,
    lab06_self_organisation,
    lab07_som,
    lab08_evaluation,
)
KINDS = {thing.name: thing for lab in _LABS for thing in vars(lab).values() if isinstance(thing, Kind)}
