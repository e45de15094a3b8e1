"""Checking a function against a reference, and explaining what went wrong. It knows no machine learning.

exercise, question   what an author writes
calling              runs the answer on inputs and returns plain data; the only part that meets student code
judging              compares that data with the reference's, and diagnoses it
report               what the student reads
"""

from .exercise import Exercise, Mistake
from .question import Question
from .report import Report

__all__ = ["Exercise", "Mistake", "Question", "Report"]
