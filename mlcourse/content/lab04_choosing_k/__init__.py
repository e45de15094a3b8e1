"""Lab 04: choosing k."""

from .exercises import EXERCISES
from .extras import EXTRAS
from .questions import QUESTIONS
