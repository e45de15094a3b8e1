"""The questions that are worked by hand, lab by lab."""

from mlcourse.checking import Question

from . import kmeans, perceptron

QUESTIONS: dict[str, tuple[Question, ...]] = {
    "01_perceptron": perceptron.QUESTIONS,
    "03_kmeans": kmeans.QUESTIONS,
}
