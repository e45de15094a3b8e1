"""Lab 03: k-means."""

from .exercises import EXERCISES
from .extras import EXTRAS
from .questions import QUESTIONS
