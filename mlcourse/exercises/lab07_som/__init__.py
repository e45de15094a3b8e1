"""Lab 07: the self-organising map."""

from .exercises import EXERCISES
from .questions import QUESTIONS
