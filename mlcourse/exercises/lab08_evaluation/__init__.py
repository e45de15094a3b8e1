"""Lab 08: evaluation."""

from .exercises import EXERCISES
from .questions import QUESTIONS
