"""Explorers: drag the data, step the algorithm, and watch your own code run."""

from .ahc import ahc_explorer
from .comparison import comparison_explorer
from .elbow import elbow_explorer
from .error_surface import error_surface_explorer
from .kmeans import kmeans_explorer
from .life import life_explorer
from .perceptron import perceptron_explorer
from .practice import practice
from .quiz import quiz
from .similarity import similarity_explorer
from .som import som_explorer
from .stage import pictures_only

__all__ = [
    "perceptron_explorer",
    "error_surface_explorer",
    "similarity_explorer",
    "kmeans_explorer",
    "elbow_explorer",
    "ahc_explorer",
    "life_explorer",
    "som_explorer",
    "comparison_explorer",
    "quiz",
    "practice",
    "pictures_only",
]
