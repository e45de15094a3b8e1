"""The questions that are worked by hand, lab by lab."""

from mlcourse.checking import Question

from . import hierarchical, kmeans, perceptron, self_organisation

QUESTIONS: dict[str, tuple[Question, ...]] = {
    "01_perceptron": perceptron.QUESTIONS,
    "03_kmeans": kmeans.QUESTIONS,
    "05_hierarchical": hierarchical.QUESTIONS,
    "06_self_organisation": self_organisation.QUESTIONS,
}
