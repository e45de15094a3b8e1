"""The kinds of question, one file to a lab."""

from mlcourse.bank.kind import Kind
from mlcourse.bank.kinds import lab03_kmeans, lab06_self_organisation

_LABS = (lab03_kmeans, lab06_self_organisation)
KINDS = {thing.name: thing for lab in _LABS for thing in vars(lab).values() if isinstance(thing, Kind)}
