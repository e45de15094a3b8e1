"""Lab 08: evaluation."""

from .exercises import EXERCISES
from .extras import EXTRAS
from .questions import QUESTIONS
