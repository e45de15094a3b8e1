"""Lab 06: self-organisation."""

from .exercises import EXERCISES
from .extras import EXTRAS
from .questions import QUESTIONS
