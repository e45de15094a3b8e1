"""Practice, worked through its buttons."""

import pytest

from mlcourse import Drawn, Kind, widgets
from mlcourse.bank import KINDS
from mlcourse.errors import InputError
from tests.widgets.in_kernel import choose, control, press


def give(practice, answer):
    press(practice, "Check", typed=str(answer))
    return practice.feedback


def get_right(practice):
    assert "That is right" in give(practice, practice.drawn.key)
    press(practice, "Next question")


def test_every_kind_has_its_turn_and_can_be_shown_to_the_end():
    practice, seen = widgets.practice(seed=0), []
    for _ in KINDS:
        seen.append(practice.asked.name)
        give(practice, practice.drawn.key)
        for _ in range(len(practice.drawn.working) + 1):
            press(practice, "Show a step")
        assert not control(practice, "Show a step").enabled and practice.drawn.key in practice.body()
        assert "$" not in practice.body()
        assert practice.drawn.picture in practice.question
        press(practice, "Next question")
    assert sorted(seen) == sorted(KINDS)
    assert practice.score() == f"{len(KINDS)} of {len(KINDS)} right first time"


def test_a_mistake_is_named_and_its_kind_comes_back_until_it_is_right():
    practice = widgets.practice("1-5", seed=1)
    kind, wordings = practice.asked, set()
    for _ in range(2):
        wordings.add(practice.question)
        mistake = practice.drawn.question.mistakes[0]
        assert mistake.advice[:15] in give(practice, mistake.wrong)
        for _ in range(3):  # Putting it right afterwards is not the same as having it right.
            get_right(practice)
        assert practice.asked is kind and "again, with new numbers" in practice.question
    assert len(wordings) == 2
    for _ in range(6):
        get_right(practice)
        assert practice.asked is not kind
    assert practice.score() == "10 of 12 right first time"


def test_the_working_unfolds_a_step_at_a_time_and_counts_as_a_miss():
    practice = widgets.practice(kinds="kmeans_round", seed=0)
    assert "<li>" not in practice.body()
    for shown in (1, 2):
        press(practice, "Show a step")
        assert practice.body().count("<li>") == shown
    assert "will come back" in give(practice, practice.drawn.key)
    assert practice.score().startswith("0 of 1")


def test_missing_everything_still_reaches_every_kind():
    practice, seen = widgets.practice(1, seed=0), set()
    for _ in range(30):
        seen.add(practice.asked.name)
        press(practice, "Show a step")
        press(practice, "Next question")
    assert seen == {kind.name for kind in practice.kinds}


@pytest.mark.parametrize("typed", ["", "1, 2", "<script>", "[1, 2,", "__import__('os')"])
def test_an_answer_in_the_wrong_form_costs_nothing(typed):
    practice = widgets.practice(kinds="cluster_centroid", seed=0)
    assert "<script" not in give(practice, typed) and practice.feedback
    give(practice, practice.drawn.key.strip("[]").replace(",", ""))
    assert practice.score() == "1 of 1 right first time"


def test_a_double_click_counts_once_and_passes_no_question_by():
    twice, once = widgets.practice(3, seed=2), widgets.practice(3, seed=2)
    get_right(once)
    for label in ("Check", "Check", "Next question", "Next question"):
        press(twice, label, typed=twice.drawn.key)
    assert (twice.question, twice.score()) == (once.question, once.score())


def test_a_missed_kind_that_is_skipped_still_comes_back():
    practice = widgets.practice(seed=3)
    kind = practice.asked
    press(practice, "Show a step")
    press(practice, "Next question")
    seen = []
    for _ in range(6):
        seen.append(practice.asked)
        press(practice, "Skip")
    assert seen.count(kind) == 2 and practice.score().startswith("0 of 1")


def test_the_menu_keeps_to_one_kind_which_may_be_ones_own():
    mine = Kind("mine", lambda rng: Drawn("What is <b>$2^3$</b>?", 8), title="<i>Powers</i>")
    practice = widgets.practice(6, kinds=[mine])
    assert [*dict.fromkeys(kind.lab for kind in practice.kinds)] == ["", "06_self_organisation"]
    choose(practice, "Kind", mine)
    for _ in range(2):
        assert "&lt;i&gt;Powers" in practice.question and "<msup>" in practice.question
        get_right(practice)


def test_a_saved_notebook_shows_a_question_but_not_its_answer():
    practice = widgets.practice(kinds="read_elbow", seed=0)
    page = practice.still()
    assert "Run this cell" in page and "elbow" in page and practice.drawn.key not in page


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"labs": 12}, "no lab"),
        ({"labs": 0}, "nothing to draw"),
        ({"kinds": "distorshun"}, 'Did you mean "distortion"'),
        ({"kinds": [len]}, "Give a Kind"),
        ({"seed": "abc"}, "A seed is a whole number"),
    ],
)
def test_a_slip_gets_one_line(options, cause):
    with pytest.raises(InputError, match=cause):
        widgets.practice(**options)
