"""Odd right answers pass, subtly wrong ones fail, and a report names no mistake that was not made."""

import numpy as np
import pytest

from mlcourse import assess
from tests.content.course import EXERCISES
from tests.content.right_answers import vectorised
from tests.content.synthetic_answers import kmeans, others, perceptron  # noqa: F401
from tests.content.synthetic_answers.labels import ANSWERS

# These describe a result, and claim no cause.
SEEN = (
    None,
    "wrong_shape",
    "wrong_type",
    "nan",
    "no_return",
    "returns_argument",
    "ignores_argument",
    "swapped",
)


@pytest.mark.parametrize(
    ("name", "answer", "right", "mistake"), ANSWERS, ids=[a[1].__name__ for a in ANSWERS]
)
def test_an_answer_gets_the_verdict_that_it_deserves(name, answer, right, mistake):
    report = assess(name, answer)
    assert (report.status, report.carried) == ("passed" if right else "failed", ()), report.message
    assert report.mistake in ((mistake,) if mistake else SEEN), report.message


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_working_in_single_precision_costs_nothing(exercise):
    def single(value):
        return value.astype(np.float32) if isinstance(value, np.ndarray) and value.dtype == float else value

    report = assess(exercise, lambda *case: getattr(vectorised, exercise.name)(*map(single, case)))
    assert report.status == "passed", report.message
