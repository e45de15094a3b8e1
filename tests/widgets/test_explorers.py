"""The explorers as the kernel sees them: every preset and setting, the learner's own data, and their own code."""

import numpy as np
import pandas as pd
import pytest

from mlcourse import ahc, datasets, kmeans, life, perceptron, som, widgets
from mlcourse.widgets import own_code
from tests.widgets.in_kernel import NAMES, choose, explorer, go, message, press

UNLABELLED = ["similarity", "kmeans", "elbow", "ahc", "som", "comparison"]
OWN = [
    ("perceptron", perceptron.predict, lambda y: -y),
    ("perceptron", perceptron.update_weights, lambda w: w + 0.1),
    ("kmeans", kmeans.assign, np.flip),
    ("kmeans", kmeans.update_centroids, lambda m: m + 1),
    ("ahc", ahc.closest_pair, lambda pair: (0, 1)),
    ("ahc", ahc.cluster_distance, lambda d: 2 * d),
    ("life", life.count_neighbours, lambda counts: counts // 2),
    ("life", life.next_generation, lambda board: 1 - board),
    ("som", som.best_matching_unit, lambda place: place[::-1]),
    ("som", som.neighbourhood, np.sqrt),
    ("som", som.pull_towards, lambda weights: 0.99 * weights),
]
RNG = np.random.default_rng(0)
AWKWARD = {
    "one column": [1, 2, 4, 9, 11, 30],
    "duplicates": [[1, 1]] * 8,
    "wide": RNG.normal(size=(30, 40)),
    "far from the origin": RNG.normal(size=(30, 2)) + 1e9,
    "a table with names and gaps": pd.DataFrame(
        {"who": list("abcde"), "a": [1, 2, None, 4, 9], "b": range(5)}
    ),
}


def assert_runs_to_the_end(shown):
    last = len(shown.steps) - 1
    for step in (min(1, last), last // 2, last):
        frame = shown.receive({"do": "seek", "at": step})["frames"][step]
        assert message(shown) == ""
        assert frame["words"][0] and "nan" not in " ".join(frame["words"]).split()


@pytest.mark.parametrize("name", NAMES)
def test_every_choice_in_every_menu_runs_to_the_end(name):
    shown = explorer(name)
    shown.seconds_ahead = 0
    for menu in (one for one in shown.controls if type(one) is widgets.Menu):
        for index in [*range(1, len(menu.options)), 0]:
            press(shown, menu.label, index)
            assert_runs_to_the_end(shown)


@pytest.mark.parametrize("data", AWKWARD.values(), ids=AWKWARD)
@pytest.mark.parametrize("name", UNLABELLED)
def test_awkward_data_of_ones_own(name, data):
    assert_runs_to_the_end(explorer(name, data))


@pytest.mark.parametrize("name", ["perceptron", "error_surface"])
def test_labelled_data_of_ones_own(name):
    iris = datasets.iris()
    assert_runs_to_the_end(explorer(name, iris, iris.labels == iris.labels[0]))
    with pytest.raises(ValueError, match="two"):
        explorer(name, iris, iris.labels)


@pytest.mark.parametrize("name", UNLABELLED)
def test_large_data_is_sampled_and_projected_with_a_note(name):
    notes = " ".join(explorer(name, RNG.normal(size=(20_000, 5))).shown.notes)
    assert "of the 20,000 rows" in notes and "two main directions" in notes


@pytest.mark.parametrize("data", ["no such preset", [], [[1, np.nan], [2, 3]]], ids=str)
@pytest.mark.parametrize("name", NAMES)
def test_bad_data_gets_one_line_and_no_traceback(name, data):
    with pytest.raises(ValueError) as raised:
        explorer(name, data)
    assert raised.value._render_traceback_() == [str(raised.value)]


def test_what_is_drawn_is_what_steps_yields():
    X = datasets.blobs(60, 3).X
    shown = explorer("kmeans", X, centroids=X[:3])
    for index, step in enumerate(kmeans.steps(X, 3, centroids=X[:3])):
        go(shown, index)
        (handles,) = (layer for layer in shown.shown.pictures[0].layers if hasattr(layer, "name"))
        assert np.allclose(handles.xy, step.centroids)


@pytest.mark.parametrize(("name", "step", "spoil"), OWN, ids=[step.__name__ for _, step, _ in OWN])
class TestOwnCode:
    def message(self, name, step, function):
        return message(explorer(name, **{step.__name__: function}))

    def test_right(self, name, step, spoil):
        assert "agrees with the reference" in self.message(name, step, lambda *given: step(*given))

    def test_wrong(self, name, step, spoil):
        said = self.message(name, step, lambda *given: spoil(step(*given)))
        assert f"Your {step.__name__} first parts from the reference at step" in said

    def test_crashing_or_returning_nothing(self, name, step, spoil):
        assert "ZeroDivisionError" in self.message(name, step, lambda *given: 1 / 0)
        assert "The reference stands in" in self.message(name, step, lambda *given: None)


def test_an_unfinished_function_and_an_endless_one(monkeypatch):
    def assign(X, centroids):
        raise NotImplementedError

    def update_centroids(X, labels, centroids):
        while True:
            pass

    monkeypatch.setattr(own_code, "SECONDS_FOR_A_CALL", 0.2)
    shown = explorer("kmeans", assign=assign, update_centroids=update_centroids)
    assert "Your assign is not written yet" in message(shown)
    assert "Your update_centroids did not finish" in message(shown)
    assert shown.steps[-1].stopped


def test_an_error_in_a_callback_is_shown_and_the_explorer_recovers(monkeypatch):
    shown = explorer("kmeans")
    with monkeypatch.context() as patch:
        patch.setattr(shown, "view", lambda step, index: 1 / 0)
        go(shown, 1)
    assert "ZeroDivisionError" in message(shown)
    press(shown, "Reset")
    assert message(shown) == ""


def test_features_in_different_units_are_standardised():
    assert "standardised" in explorer("kmeans", "t-shirts").shown.pictures[0].frame.x_label
    compared = explorer("comparison")
    choose(compared, "Data", "wine")
    assert compared.scaled.value
