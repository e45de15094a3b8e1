"""The course's exercises and questions: one folder per lab, each holding its cases, mistakes and hints."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from importlib import import_module

from mlcourse.checking import Exercise, Question
from mlcourse.content.inputs import SITUATIONS
from mlcourse.errors import UnknownName

_STEMS = (
    "00_start_here",
    "01_perceptron",
    "02_similarity",
    "03_kmeans",
    "04_choosing_k",
    "05_hierarchical",
    "06_self_organisation",
    "07_som",
    "08_evaluation",
)

# Ready-made versions of what the labs ask for. General tools, such as cdist, are not among them.
_READY_MADE = (
    "mlcourse.algorithms.*",
    "mlcourse.content.*.extras.*",
    "minisom.*",
    "scipy.cluster.*",
    "sklearn.cluster.*",
    "sklearn.linear_model.*",
    "sklearn.metrics.*.silhouette_*",
    "sklearn.neighbors.*.NearestCentroid.*",
)


_Tasks = dict[str, tuple[Exercise | Question, ...]]


def _in_order(
    exercises: Iterable[Exercise], earlier: Iterable[Exercise], taught: list[str]
) -> list[Exercise]:
    """Let each exercise build on those before it, and use the references that earlier labs taught."""
    placed: list[Exercise] = []
    for exercise in exercises:
        placed.append(
            replace(
                exercise,
                builds_on=(*earlier, *placed),
                forbidden=(*_READY_MADE, *exercise.forbidden),
                allowed=(*taught, *exercise.allowed),
                situations={**exercise.situations, **SITUATIONS},
            )
        )
    return placed


def _assemble() -> tuple[_Tasks, _Tasks]:
    """Each lab's own tasks, and its optional ones, on which no marked exercise depends."""
    labs: _Tasks = {}
    extras: _Tasks = {}
    taught: list[str] = []
    for stem in _STEMS:
        core, optional = (import_module(f"{__name__}.lab{stem}{part}") for part in ("", ".extras"))
        marked = _in_order(core.EXERCISES, (), taught)
        labs[stem] = (*marked, *core.QUESTIONS)
        extras[stem] = tuple(_in_order(optional.EXTRAS, marked, taught))
        taught += [f"{exercise.reference.__module__}.{exercise.name}" for exercise in marked]
    return labs | {"09_revision": ()}, extras | {"09_revision": ()}


LABS, EXTRAS = _assemble()
BY_NAME = {task.name: task for lab in (*LABS.values(), *EXTRAS.values()) for task in lab}


def find(name: str, among: Mapping[str, Exercise | Question] = BY_NAME) -> Exercise | Question:
    """Return the exercise or question of this name."""
    if not isinstance(name, str):
        raise UnknownName('Give the name first, in quotes, as in check("assign", assign).')
    if name in among:
        return among[name]
    near = " or ".join(f'"{match}"' for match in get_close_matches(name[:100].lower(), among, 2))
    raise UnknownName(f'No exercise is called "{name}".' + (f" Did you mean {near}?" if near else ""))
