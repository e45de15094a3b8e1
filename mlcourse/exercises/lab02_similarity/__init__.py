"""Lab 02: similarity."""

from .exercises import EXERCISES
from .questions import QUESTIONS
