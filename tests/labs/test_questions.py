"""The by-hand and multiple-choice questions are fair, and their answers are true."""

import re
from itertools import dropwhile

import numpy as np
import pytest
from scipy import ndimage
from scipy.cluster import hierarchy
from sklearn.metrics import silhouette_samples, silhouette_score

from mlcourse import assess, content, datasets, kmeans, life, som
from mlcourse.checking import Question
from mlcourse.content import LABS
from tests.labs.reading import MARKED, cells, graded

EVERY_QUESTION = [
    (lab, question) for lab in MARKED for question in LABS[lab] if isinstance(question, Question)
]
each_question = pytest.mark.parametrize(
    ("lab", "question"), EVERY_QUESTION, ids=[question.name for _, question in EVERY_QUESTION]
)


def is_right(name, answer):
    return assess(name, answer).status == "passed"


def test_no_two_labs_share_a_name():
    names = [task.name for lab in content.LABS.values() for task in lab]
    assert len(names) == len(set(names))


@each_question
def test_the_worked_answer_passes_and_the_example_of_its_form_does_not(lab, question):
    [source] = [cell.source for cell in cells(lab) if cell.id == f"{question.name}_answer"]
    namespace = {}
    exec(source, namespace)
    assert is_right(question.name, namespace[question.name])
    assert not any(is_right(question.name, example) for example in re.findall(r"like (.+)\.\n", source))


@each_question
def test_each_mistake_gets_its_own_advice(lab, question):
    assert question.hints and question.explanation
    for mistake in question.mistakes:
        assert assess(question.name, mistake.wrong).mistake == mistake.name


@each_question
def test_the_options_on_the_page_are_those_that_are_marked(lab, question):
    [(points, lead)] = [(points, lead) for _, name, points, lead in graded(lab) if name == question.name]
    assert "".join(re.findall(r"(?m)^- \*\*([A-Z])\.\*\*", lead)) == question.options
    if question.options:
        assert points == 1, "every letter can be tried"
    if question.options and len(question.answer) == 1:
        assert {question.answer, *(mistake.wrong for mistake in question.mistakes)} >= set(question.options)


# Words that would tell a reader which letter to choose.
TELLTALES = {
    "doubled_eta": "same boundary|boundary is the same",
    "which_are_clustering": "news|music",
    "groups_within_groups": "[Bb]oth agglomerative",
    "two_rings": "in half|straight line",
    "least_distortion": "every point|each point its own|reaches 0|keeps falling",
    "rising_curve": "local minimum",
    "trail_of_points": "stray|along a trail",
    "who_is_in_charge": "pavement|lanes",
    "following_the_crowd": "patch|sorted itself",
    "no_neighbours": "tangle|knot",
    "scoring_the_rings": "compact|opposite sides",
}


@pytest.mark.parametrize(("lab", "name"), [(lab, one.name) for lab, one in EVERY_QUESTION if one.options])
def test_the_text_below_a_choice_does_not_give_it_away(lab, name):
    below = dropwhile(lambda cell: cell.id != name, cells(lab, worked=False))
    text = "\n".join(cell.source for cell in below if cell.cell_type == "markdown")
    until_the_next = re.split("### Question|### Written|## Summary", text)[0]
    assert re.findall(TELLTALES[name], " ".join(until_the_next.split())) == []


# The answers that are written down, not computed by a reference, are worked out here another way.


def test_clusters_left():
    points = np.cumsum([0, 1, 2, 2, 5, 6, 9, 14])[:, np.newaxis]  # single linkage merges at the gaps
    labels = hierarchy.fcluster(hierarchy.linkage(points), np.nextafter(5, 0), "distance")
    assert is_right("clusters_left", len(set(labels)))


def test_glider_journey():
    first, *_, last = life.steps(life.pattern("glider", (24, 24), at=(1, 1)), 60)
    for shift in np.argwhere(last.board) - np.argwhere(first.board):
        assert is_right("glider_journey", shift)


def test_gun_population():
    first, *_, last = life.steps(life.pattern("gun", (100, 120), at=(2, 2)), 300)
    assert first.population == 36 and is_right("gun_population", last.population)


def test_following_the_crowd():
    boards = [np.random.default_rng(5).integers(0, 2, (30, 40))]
    for _ in range(20):
        boards.append(ndimage.median_filter(boards[-1], 3))
    assert 0.2 < boards[-1].mean() < 0.8 and np.mean(boards[-1] != boards[-2]) < 0.01
    assert ndimage.label(boards[-1])[1] < 15 and is_right("following_the_crowd", "B")


def test_pull_by_hand():
    weights, x = np.array([[[2], [18], [8]]]), np.array([[10]])
    *_, pulled = som.steps(x, weights=weights, epochs=1, eta=0.5, neighbourhood=lambda *_: [[0.25, 0.5, 1]])
    assert pulled.winner == (0, 2) and is_right("pull_by_hand", pulled.weights.ravel())


def test_silhouette_by_hand():
    scores = silhouette_samples(np.c_[[0, 2, 6, 7, 9, 16, 20]], [0, 0, 1, 1, 1, 2, 2])
    assert is_right("silhouette_by_hand", scores[2])


def test_scoring_the_rings():
    rings = datasets.rings()
    halves = kmeans.fit(rings, 2, seed=0).labels
    assert silhouette_score(rings.X, halves) > silhouette_score(rings.X, rings.labels)
    assert silhouette_samples(rings.X, rings.labels)[rings.labels == 1].max() < 0
    assert is_right("scoring_the_rings", "D")
