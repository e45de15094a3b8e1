"""Lab 00: start here."""

from .exercises import EXERCISES

QUESTIONS = ()
