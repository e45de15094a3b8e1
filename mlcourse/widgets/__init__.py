"""Explorers: drag the data, step the algorithm, and watch your own code run."""

from importlib import import_module
from typing import Any

_EXPLORERS = "perceptron error_surface similarity kmeans elbow ahc life som comparison"
# Each name is imported on first use, so that a lab waits only for the explorer that it shows.
_HOMES = {
    **{f"{name}_explorer": f".{name}" for name in _EXPLORERS.split()},
    **{"error_surface_explorer": ".perceptron", "elbow_explorer": ".kmeans"},
    **{"quiz": ".revision", "practice": ".revision"},
    **dict.fromkeys(["Explorer", "Scene", "pictures_only"], ".explorer"),
    **dict.fromkeys(["Menu", "Slider", "Switch", "NumberBox", "Button"], ".page"),
    **dict.fromkeys(["Picture", "Frame", "Dots", "Lines", "Words", "Pixels", "Handles"], "..plots.picture"),
}
__all__ = [*_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mlcourse.widgets' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
