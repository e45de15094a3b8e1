"""Lab 05: hierarchical clustering."""

from .exercises import EXERCISES
from .questions import QUESTIONS
