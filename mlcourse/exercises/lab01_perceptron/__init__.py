"""Lab 01: the perceptron."""

from .exercises import EXERCISES
from .questions import QUESTIONS
