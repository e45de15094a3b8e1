"""The questions that are worked by hand, lab by lab."""

from mlcourse.checking import Question

from . import choosing_k, evaluation, hierarchical, kmeans, perceptron, self_organisation, similarity, som

QUESTIONS: dict[str, tuple[Question, ...]] = {
    "01_perceptron": perceptron.QUESTIONS,
    "02_similarity": similarity.QUESTIONS,
    "03_kmeans": kmeans.QUESTIONS,
    "04_choosing_k": choosing_k.QUESTIONS,
    "05_hierarchical": hierarchical.QUESTIONS,
    "06_self_organisation": self_organisation.QUESTIONS,
    "07_som": som.QUESTIONS,
    "08_evaluation": evaluation.QUESTIONS,
}
