"""The optional exercises are as sound as the marked ones, and cannot touch a mark."""

from functools import partial

import numpy as np
import pytest

from mlcourse import assess
from mlcourse.checking.calling import perform
from mlcourse.checking.judging import judge
from mlcourse.content import EXTRAS, LABS, find
from tests.content import test_mistakes
from tests.labs.reading import worked_answers

each_extra = pytest.mark.parametrize(
    ("lab", "extra"), [pytest.param(lab, one, id=one.name) for lab in EXTRAS for one in EXTRAS[lab]]
)


@each_extra
def test_has_hints_and_mistakes_that_are_diagnosed_as_themselves(lab, extra):
    test_mistakes.test_an_exercise_has_two_or_three_hints(extra)
    test_mistakes.test_each_mistake_is_diagnosed_as_itself(extra)


@each_extra
def test_the_worked_answer_passes_though_written_apart_from_the_reference(lab, extra):
    report = judge(extra, partial(perform, worked_answers(lab)[extra.name]), secret=1)
    assert (report.status, report.carried) == ("passed", ()), report.message


@each_extra
def test_a_mistake_that_we_do_not_know_still_gets_a_card(lab, extra):
    assert assess(extra.name, lambda *case: case[0][:1] if np.iterable(case[0]) else -7).status == "failed"


@pytest.mark.parametrize(
    ("name", "nearly"),
    [
        ("name_clusters", lambda right, labels, truths, k: right(labels, truths, labels.max() + 1)),
        ("count_valleys", lambda right, U, levels: right(U, levels + 1e-9)),
        ("weighted_round", lambda right, X, weights, centroids: right(X, np.ceil(weights), centroids)),
        ("most_colours", lambda right, pixels, budget: min(right(pixels, budget), 256)),
    ],
)
def test_an_answer_that_is_wrong_only_in_a_corner_does_not_pass(name, nearly):
    def own_copy(*case):
        return worked_answers(next(lab for lab in EXTRAS if find(name) in EXTRAS[lab]))[name](*case)

    assert assess(name, own_copy).status == "passed"
    assert assess(name, partial(nearly, own_copy)).status == "failed"


def test_every_task_has_a_name_of_its_own():
    tasks = [task for lab in (*LABS.values(), *EXTRAS.values()) for task in lab]
    assert all(find(task.name) is task for task in tasks)


def test_no_marked_exercise_builds_on_an_extra():
    helpers = {
        helper.name for lab in LABS.values() for task in lab for helper in getattr(task, "builds_on", ())
    }
    assert helpers and not helpers & {extra.name for lab in EXTRAS.values() for extra in lab}


def test_an_extras_reference_cannot_earn_a_mark():
    any_rule = find("next_by_rule").reference
    assert assess("next_generation", lambda board: any_rule(board, [2, 3], [3])).mistake == "borrowed"
    wrapped = find("wrapped_neighbourhood").reference

    def far_from_the_seam(shape, winner, sigma):
        return wrapped((3 * shape[0], 3 * shape[1]), winner, sigma)[: shape[0], : shape[1]]

    assert assess("neighbourhood", far_from_the_seam).mistake == "borrowed"
