"""What an explorer says and draws is what has happened, and no more."""

import numpy as np
import pytest
from scipy.optimize import linprog

from mlcourse import ahc, kmeans, perceptron, som
from mlcourse.plots.picture import Dots, Lines
from mlcourse.widgets.perceptron import separable
from tests.widgets.in_kernel import caption, choose, drag, explorer, go, press


@pytest.mark.parametrize("name", ["perceptron", "error_surface"])
def test_a_tiny_eta_needs_more_epochs_and_xor_does_not(name):
    assert "needs more epochs" in caption(explorer(name, "separable", eta=1e-5), -1)
    xor = caption(explorer(name, [[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]), -1)
    assert "Could any line" in xor and "more epochs" not in xor


def test_a_held_bias_is_blamed_when_it_is_in_the_way():
    shown = explorer("error_surface", [[0, 0], [1, 1], [2, 2], [3, 3]], [0, 0, 0, 1], weights=[1, 0, 0])
    assert "not with the bias held" in caption(shown, -1)


def test_separable_agrees_with_a_linear_program():
    rng, answers = np.random.default_rng(0), []
    for _ in range(150):
        X, c = rng.integers(0, 4, (5, 2)).astype(float), rng.choice([-1, 1], 5)
        margins = c[:, None] * np.column_stack([np.ones(5), X])
        answers.append(linprog(np.zeros(3), -margins, -np.ones(5), bounds=(None, None)).success)
        assert separable(X * [1e-6, 1e6], c) == answers[-1]
    assert 30 < sum(answers) < 120


def test_the_error_surface_follows_a_long_step():
    shown = explorer("error_surface", "overlapping", eta=2)
    frames = set()
    for step in range(4):
        go(shown, step)
        frames.add(frame := shown.shown.pictures[0].frame)
        assert frame.holds(shown.steps[step].weights[1:])
    assert len(frames) > 1


def test_the_som_has_found_nothing_before_it_is_trained():
    shown = explorer("som", "blobs", (5, 5))
    choose(shown, "Map shows", "clusters")
    titles = [caption(shown, step) and shown.shown.pictures[1].title for step in (0, 1, -1)]
    assert "No clusters yet" in titles[0] and "so far" in titles[1] and "found" in titles[2]


def test_the_elbow_is_drawn_as_far_as_the_learner_has_gone():
    def curve_and_ring():
        line, *_, ring, _ = shown.shown.pictures[0].layers
        return len(line.paths[0]), len(ring.xy)

    shown = explorer("elbow", "blobs", k=1)
    shown.to_html()
    assert "would save" not in caption(shown, 0) and curve_and_ring() == (1, 0)
    go(shown, 5)
    assert "bends most here" in caption(shown, 3) and curve_and_ring() == (6, 1)
    press(shown, "Reset")
    assert curve_and_ring() == (1, 0)


def arches(shown):
    tree = [
        layer for layer in shown.shown.pictures[1].layers if isinstance(layer, Lines) and not layer.dashed
    ]
    return sum(len(path) for layer in tree for path in layer.paths) // 5


def test_the_tree_grows_with_the_merges_until_a_cut_is_chosen():
    shown = explorer("ahc")
    assert arches(shown) == 0
    go(shown, 2)
    assert arches(shown) == 2
    drag(shown, "cut", 0, [0, 4])
    assert (shown.index, arches(shown)) == (1, 4)


def test_a_threshold_is_kept_above_the_tree_and_under_another_linkage():
    assert explorer("ahc", threshold=50).shown.pictures[1].title == "Cut at d = 50"
    shown = explorer("ahc", threshold=12)
    choose(shown, "Linkage", "complete")
    assert [picture.title for picture in shown.shown.pictures[:2]] == ["3 clusters", "Cut at d = 12"]


def farthest(X, centroids):
    return np.linalg.norm(X[:, None] - centroids, axis=2).argmax(axis=1)


@pytest.mark.parametrize(
    ("name", "step", "function", "options", "said", "unsaid"),
    [
        ("kmeans", "assign", farthest, {}, "300 of the 300 points", "nearest"),
        ("kmeans", "assign", farthest, {"method": "online"}, "gives point 0 to", "nearest"),
        (
            "kmeans",
            "update_centroids",
            lambda *a: kmeans.update_centroids(*a) + 1,
            {},
            "3 of the 3",
            "mean of",
        ),
        ("ahc", "closest_pair", lambda D: (0, len(D) - 1), {}, "least in the table was 3", "Merge (1) "),
        (
            "ahc",
            "cluster_distance",
            lambda *a: ahc.cluster_distance(*a) + 1,
            {},
            "fills in",
            "least distance",
        ),
        ("perceptron", "predict", lambda *a: -perceptron.predict(*a), {}, "your predict says", "Right!"),
        ("perceptron", "update_weights", lambda w, *_: w + 1, {}, "update_weights returns", "stay as"),
        ("som", "best_matching_unit", lambda w, x: (0, 0), {"shape": (3, 3)}, "picks (0, 0)", "(0, 0) wins"),
        (
            "som",
            "neighbourhood",
            lambda *a: 1 - som.neighbourhood(*a),
            {"shape": (3, 3)},
            "With your",
            "pulls",
        ),
        ("som", "pull_towards", lambda w, *_: w, {"shape": (3, 3)}, "0 units moved", "of the way"),
    ],
)
def test_captions_say_what_a_wrong_function_did(name, step, function, options, said, unsaid):
    shown = explorer(name, **{step: function}, **options)
    captions = " ".join(caption(shown, index) for index in range(1, min(5, len(shown.steps))))
    assert said in captions and unsaid not in captions


def test_only_the_points_that_are_really_misplaced_are_marked():
    X, last_of_ties = [[0], [1], [2], [1.5]], lambda X, centroids: [0, 1, 0, 1]
    shown = explorer("kmeans", X, centroids=[[0], [2]], assign=last_of_ties)
    go(shown, 1)
    [marked] = [one for one in shown.shown.pictures[0].layers if isinstance(one, Dots) and one.shape == "■"]
    assert marked.xy.tolist() == [[2, 0]]
