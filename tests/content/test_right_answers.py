"""Every right answer passes. Set MLCOURSE_SEEDS=200 for the long run."""

import os
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest

from mlcourse.checking.calling import perform
from mlcourse.checking.cases import cases_of
from mlcourse.checking.judging import judge
from mlcourse.checking.trial import try_cases
from tests.content.course import EXERCISES

SEEDS = int(os.environ.get("MLCOURSE_SEEDS", 2))
STYLES = sorted(path.stem for path in (Path(__file__).parent / "right_answers").glob("*.py"))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_a_right_answer_passes_under_every_seed(exercise, style):
    answer = getattr(import_module(f"tests.content.right_answers.{style}"), exercise.name)
    caller = partial(perform, answer)
    report = judge(exercise, caller, secret=0)
    assert (report.status, report.carried) == ("passed", ()), report.message

    public = len(cases_of(exercise, None))
    for secret in range(1, SEEDS):
        added = cases_of(exercise, secret)[public:]
        assert try_cases(exercise, added, caller, {}).passed, (
            f"{secret}: {judge(exercise, caller, secret=secret)}"
        )
