"""Every named mistake is caught, and diagnosed as itself and as nothing else."""

from dataclasses import replace

import pytest

from mlcourse import assess
from tests.content.course import EXERCISES, MARKED


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_each_mistake_is_diagnosed_as_itself(exercise):
    # The mistakes are built from the course's own functions, which a student's answer may not be.
    unguarded = replace(exercise, forbidden=(), reference=lambda *case: exercise.reference(*case))
    vars(unguarded)["_parameters"] = exercise._parameters
    wrong = {}
    for mistake in exercise.mistakes:
        report = assess(unguarded, mistake.wrong)
        if (report.status, report.mistake, report.findings[0]) != ("failed", mistake.name, mistake.advice):
            wrong[mistake.name] = report.message
        assert report.inputs and len(report.results) == 2
    assert not wrong


def test_the_course_names_enough_mistakes():
    counts = [len({mistake.name for mistake in exercise.mistakes}) for exercise in MARKED]
    assert len(counts) == 34
    assert min(counts) >= 2
    assert sum(counts) >= 100


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_an_exercise_has_two_or_three_hints(exercise):
    assert len(set(exercise.hints)) in (2, 3)
