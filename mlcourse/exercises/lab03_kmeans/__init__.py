"""Lab 03: k-means."""

from .exercises import EXERCISES
from .questions import QUESTIONS
