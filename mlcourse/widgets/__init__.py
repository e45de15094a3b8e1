"""Explorers: drag the data, step the algorithm, and watch your own code run."""

from importlib import import_module
from typing import Any

from mlcourse.errors import plain_errors

_EXPLORERS = {
    "perceptron_explorer": (".perceptron", "PerceptronExplorer"),
    "error_surface_explorer": (".perceptron", "ErrorSurfaceExplorer"),
    "similarity_explorer": (".similarity", "SimilarityExplorer"),
    "kmeans_explorer": (".kmeans", "KMeansExplorer"),
    "elbow_explorer": (".kmeans", "ElbowExplorer"),
    "ahc_explorer": (".ahc", "AhcExplorer"),
    "life_explorer": (".life", "LifeExplorer"),
    "som_explorer": (".som", "SomExplorer"),
    "comparison_explorer": (".comparison", "ComparisonExplorer"),
}
_HOMES = {
    **dict.fromkeys(["quiz", "practice"], ".revision"),
    **dict.fromkeys(["Explorer", "Scene", "pictures_only"], ".explorer"),
    **dict.fromkeys(["Menu", "Slider", "Switch", "NumberBox", "Button"], ".page"),
    **dict.fromkeys(["Picture", "Frame", "Dots", "Lines", "Words", "Pixels", "Handles"], "..plots.picture"),
}
__all__ = [*_EXPLORERS, *_HOMES]


def __getattr__(name: str) -> Any:
    """Import each name on first use, so that a lab waits only for the explorer that it shows."""
    if name not in __all__:
        raise AttributeError(f"module 'mlcourse.widgets' has no attribute {name!r}")
    home, defined_as = _EXPLORERS.get(name) or (_HOMES[name], name)
    found = getattr(import_module(home, __name__), defined_as)
    return plain_errors(found) if name in _EXPLORERS else found


def __dir__() -> list[str]:
    return __all__
