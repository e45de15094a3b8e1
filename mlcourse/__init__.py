"""The perceptron, k-means, hierarchical clustering and self-organising maps, to learn by doing."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that `check` does not wait for the plotting libraries.
_ALGORITHMS = ("distances", "perceptron", "kmeans", "ahc", "life", "som", "evaluation")
_PACKAGES = ("datasets", "plots", "widgets")
_HOMES = {
    **dict.fromkeys(("check", "assess", "hint", "progress", "ready", "set_lab", "twist"), "student"),
    **dict.fromkeys(("Exercise", "Mistake", "Question", "Kind", "Drawn"), "checking"),
    **dict.fromkeys(("Twist", "Variation", "Slip", "quiz_question", "vary"), "catalogue"),
}

__all__ = [*_ALGORITHMS, *_PACKAGES, *_HOMES]


def __getattr__(name: str) -> Any:
    if name in _ALGORITHMS:
        return import_module(f"mlcourse.algorithms.{name}")
    if name in _PACKAGES:
        return import_module(f"mlcourse.{name}")
    if name in _HOMES:
        return getattr(import_module(f"mlcourse.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'mlcourse' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
