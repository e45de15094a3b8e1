"""Lab 07: the self-organising map."""

from .exercises import EXERCISES
from .extras import EXTRAS
from .questions import QUESTIONS
