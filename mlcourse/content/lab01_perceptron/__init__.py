"""Lab 01: the perceptron."""

from .exercises import EXERCISES
from .extras import EXTRAS
from .questions import QUESTIONS
