"""Checking a function against a reference, and explaining what went wrong. It knows no machine learning.

An author writes an `exercise` or a `question`, and the student reads a `report`. Between them, start at `judging`.
"""

from mlcourse.checking.exercise import Exercise, Mistake
from mlcourse.checking.kind import Drawn, Kind
from mlcourse.checking.question import Question
from mlcourse.checking.report import Report

__all__ = ["Drawn", "Exercise", "Kind", "Mistake", "Question", "Report"]
