"""Lab 02: similarity."""

from .exercises import EXERCISES
from .extras import EXTRAS
from .questions import QUESTIONS
