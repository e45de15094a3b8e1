"""Adding, dragging and removing points, and taking it back."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from mlcourse import datasets
from tests.widgets.in_kernel import (
    NAMES,
    caption,
    choose,
    click,
    control,
    drag,
    editable,
    explorer,
    gesture,
    go,
    message,
    press,
    spot,
)

X = np.array([[0, 0], [1, 2], [2, 1], [7, 8], [8, 6], [9, 9]], dtype=float)
WITH_POINTS = [name for name in NAMES if name != "life"]


def small(name, X=X, **options):
    labels = [X[:, 0] > X[:, 0].mean()] if name in ("perceptron", "error_surface") else []
    return explorer(name, X, *labels, **options, **({"shape": (2, 2)} if name == "som" else {}))


def drawn(shown):
    assert message(shown) == ""
    return editable(shown)[0].points


def near(shown, xy, other):
    return np.all(np.abs(xy - other) <= editable(shown)[0].frame.pixel)


@pytest.mark.parametrize("name", WITH_POINTS)
def test_each_edit_shows_and_can_be_undone_and_redone(name):
    given = X.copy()
    shown = small(name, given)
    frame, states = editable(shown)[0].frame, [drawn(shown)]
    assert not control(shown, "Undo").enabled

    click(shown, "Add", here := spot(shown, 0.3, 0.7))
    states.append(drawn(shown))
    assert len(states[-1]) == 7 and near(shown, states[-1][-1], here)
    drag(shown, "points", 1, spot(shown, 0.5, 0.5), here := spot(shown, 0.98, 0.02))
    states.append(drawn(shown))
    assert near(shown, states[-1][1], here)
    click(shown, "Remove", spot(shown, 0.02, 0.98))  # There is nothing here.
    click(shown, "Remove", states[-1][3] + 3 * frame.pixel)
    assert np.array_equal(drawn(shown), np.delete(states[-1], 3, axis=0))
    assert editable(shown)[0].frame == frame

    for state in reversed(states):
        press(shown, "Undo")
        assert np.array_equal(drawn(shown), state)
    assert not control(shown, "Undo").enabled
    press(shown, "Redo")
    assert np.array_equal(drawn(shown), states[1])
    press(shown, "Reset")
    assert np.array_equal(drawn(shown), states[0]) and not control(shown, "Redo").enabled
    press(shown, "Undo")
    assert np.array_equal(drawn(shown), states[1])
    assert np.array_equal(given, X)


@pytest.mark.parametrize("columns", [1, 5])
@pytest.mark.parametrize("name", WITH_POINTS)
def test_points_of_any_width_can_be_removed_down_to_the_last_and_added_again(name, columns):
    shown = small(name, np.random.default_rng(0).normal(size=(3, columns)))
    for left in (2, 1):
        click(shown, "Remove", drawn(shown)[0])
        assert len(drawn(shown)) == left
    click(shown, "Remove", last := drawn(shown)[0])
    assert "That is the last point" in message(shown)
    click(shown, "Add", last)
    assert not near(shown, *drawn(shown))
    assert "nan" not in caption(shown, -1).split()


def test_the_algorithm_runs_on_the_edited_points():
    shown = explorer("kmeans", X, centroids=[[0, 0], [9, 9]])
    go(shown, 99)
    drag(shown, "points", 0, [3, 0])
    assert np.allclose(shown.steps[shown.index].centroids[0], [2, 1])


def test_rewind_keeps_the_edits_and_reset_keeps_the_chosen_k():
    shown = explorer("kmeans", X)
    click(shown, "Add", [4, 4])
    choose(shown, "k", 2)
    go(shown, 0)
    assert len(shown.X) == 7
    press(shown, "Reset")
    assert (len(shown.X), shown.k.value) == (6, 2)
    for _ in range(3):
        press(shown, "Undo")
    assert (len(shown.X), shown.k.value) == (6, 3)


def test_other_data_leaves_nothing_to_undo():
    shown = explorer("ahc")
    click(shown, "Add", np.array([15, 0]))
    assert shown.names == list("123456")
    choose(shown, "Data", "chain")
    assert not control(shown, "Undo").enabled
    press(shown, "Reset")
    assert len(drawn(shown)) == 55


def test_a_standardised_point_lands_under_the_mouse_and_keeps_its_class():
    penguins = datasets.penguins()
    shown = explorer(
        "comparison", datasets.Dataset(penguins.X[::12], penguins.columns, penguins.labels[::12])
    )
    press(shown, "Standardise", True)
    before = drawn(shown)
    drag(shown, "points", 0, here := spot(shown, 0.9, 0.1))
    assert near(shown, drawn(shown)[0], here) and np.allclose(drawn(shown)[1:], before[1:])
    click(shown, "Add", before[-1])
    assert shown.plane.labels[-1] == shown.plane.labels[-2]
    press(shown, "Standardise", False)
    assert editable(shown)[0].frame.holds(drawn(shown)).all()


def test_a_cell_of_life_can_be_taken_back():
    shown = explorer("life", "blinker")
    go(shown, 3)
    gesture(shown, "click", 0, [0, 0])
    assert "4 live cells" in caption(shown)
    press(shown, "Undo")
    assert "Generation 3: 2 born, 2 died, 3 alive" in caption(shown)


def test_reset_goes_to_the_neighbours_that_the_explorer_opened_with():
    shown = explorer("similarity")
    go(shown, 30)
    press(shown, "Reset")
    assert shown.shown.headline.startswith("The 12 nearest")


def test_no_name_hides_under_a_point_or_another_name():
    picture = explorer("ahc", "a dozen points").shown.pictures[0]
    names, points = picture.layers[-1].xy / picture.frame.pixel, picture.points / picture.frame.pixel
    assert len(names) == 12 and cdist(names, points).min() > 10 and pdist(names).min() > 10
