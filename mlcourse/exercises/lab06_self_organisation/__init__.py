"""Lab 06: self-organisation."""

from .exercises import EXERCISES
from .questions import QUESTIONS
