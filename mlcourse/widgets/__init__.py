"""Explorers: drag the data, step the algorithm, and watch your own code run."""

from .kmeans import kmeans_explorer
from .perceptron import perceptron_explorer
from .quiz import quiz

__all__ = ["kmeans_explorer", "perceptron_explorer", "quiz"]
