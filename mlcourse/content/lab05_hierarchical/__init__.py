"""Lab 05: hierarchical clustering."""

from .exercises import EXERCISES
from .extras import EXTRAS
from .questions import QUESTIONS
