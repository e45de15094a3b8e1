"""Lab 04: choosing k."""

from .exercises import EXERCISES
from .questions import QUESTIONS
