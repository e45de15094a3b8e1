"""An explorer judges a result as its exercise's check does."""

import inspect
from importlib import import_module

import numpy as np
import pytest

from mlcourse import assess, kmeans, widgets
from mlcourse.checking import Exercise
from mlcourse.checking.cases import cases_of
from mlcourse.content import find
from mlcourse.widgets.own_code import OwnCode
from tests.widgets.in_kernel import NAMES, choose, explorer, message

STEPS = {
    step: name
    for name in NAMES
    for step, parameter in inspect.signature(getattr(widgets, f"{name}_explorer")).parameters.items()
    if "Callable" in str(parameter.annotation)
}


def last_of_tied_centroids(X, centroids):
    squared = ((1.0 * X[:, None] - centroids) ** 2).sum(axis=2)
    return len(centroids) - 1 - squared[:, ::-1].argmin(axis=1)


def last_of_tied_units(weights, x):
    return divmod(last_of_tied_centroids(x[None], weights.reshape(-1, len(x)))[0], weights.shape[1])


def last_of_tied_pairs(D):
    return {*min(reversed([(i, j) for i in range(len(D)) for j in range(i)]), key=D.__getitem__)}


@pytest.mark.parametrize(
    ("step", "function", "data", "options"),
    [
        ("assign", last_of_tied_centroids, [0, 1, 2], {"centroids": [0, 2]}),
        ("best_matching_unit", last_of_tied_units, [[1, 1]] * 4, {"shape": (2, 2)}),
        ("closest_pair", last_of_tied_pairs, [0, 1, 2, 3], {}),
    ],
)
def test_any_of_a_tie_passes_the_check_and_agrees(step, function, data, options):
    assert assess(step, function).status == "passed"
    assert "agrees with" in message(explorer(STEPS[step], data, **{step: function}, **options))


@pytest.mark.parametrize("step", STEPS)
def test_on_the_checks_own_cases_each_known_mistake_gets_the_checks_verdict(step):
    exercise, verdicts = find(step), set()
    assert isinstance(exercise, Exercise)
    for mistake in exercise.mistakes:
        for case in cases_of(exercise, None)[:8]:
            own = OwnCode(**{step: mistake.wrong})
            with np.errstate(all="ignore"):
                own.run(lambda case=case, **theirs: [one(*case.arguments) for one in theirs.values()])
            accepted = bool(case.accepts(case.result_of(mistake)))
            assert accepted == (not own.parting and not own.problems), (mistake.name, case.arguments)
            verdicts.add(accepted)
    assert False in verdicts


@pytest.mark.slow
@pytest.mark.parametrize("style", ["loops", "vectorised", "unusual"])
@pytest.mark.parametrize("step", STEPS)
def test_right_answers_agree_on_every_preset(step, style):
    function = getattr(import_module(f"tests.content.right_answers.{style}"), step)
    shown = explorer(STEPS[step], **{step: function})
    for name in shown.data.options:
        choose(shown, "Data", name)
        assert not shown.own.parting and not shown.own.problems, (shown.data.value, message(shown))


def test_data_too_large_to_be_a_case_of_a_check_is_still_judged():
    X = np.random.default_rng(0).normal(size=(100, 600))
    shown = explorer("kmeans", X, assign=lambda *given: kmeans.assign(*given)[::-1])
    assert "Your assign first parts" in message(shown)
