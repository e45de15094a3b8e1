"""The questions that are worked by hand, lab by lab."""

from mlcourse.checking import Question

QUESTIONS: dict[str, tuple[Question, ...]] = {}
