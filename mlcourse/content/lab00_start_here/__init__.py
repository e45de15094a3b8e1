"""Lab 00: start here."""

from .exercises import EXERCISES
from .extras import EXTRAS

QUESTIONS = ()
