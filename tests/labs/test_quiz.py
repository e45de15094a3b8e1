"""The revision quiz, played through its own buttons."""

from collections import Counter
from html import escape

import pytest

from mlcourse import widgets
from mlcourse.content.quiz import read_quiz
from tests.labs.reading import MARKED, sections
from tests.widgets import in_kernel
from tests.widgets.in_kernel import press

CARDS = read_quiz()


def choose(quiz, *, right):
    """Click a right or a wrong option, and return the card that it was on."""
    [card] = [card for card in CARDS if escape(card.text) in quiz.body()]
    options = quiz.round[quiz.position].options
    press(quiz, next(letter for letter, one in zip("ABCD", options, strict=True) if one.right == right))
    return card


def onward(quiz):
    press(quiz, "Next question" if quiz.position + 1 < len(quiz.round) else "See my score")


def test_there_are_forty_questions_and_some_on_every_lab():
    per_lab = Counter(card.lab for card in CARDS)
    assert len({card.text for card in CARDS}) == len(CARDS) >= 40
    assert list(per_lab) == MARKED and min(per_lab.values()) >= 4


def test_every_question_explains_four_options_and_points_to_a_real_section():
    for card in CARDS:
        assert len({option.text for option in card.options}) == 4, card.text
        assert all(option.why for option in card.options), card.text
        assert card.section in sections(card.lab), card.text


def test_neither_length_nor_place_gives_the_answer_away():
    longest = [all(len(c.options[0].text) > len(o.text) for o in c.options[1:]) for c in CARDS]
    assert sum(longest) < len(CARDS) / 3
    places = Counter([o.right for o in card.options].index(True) for card in widgets.quiz(seed=0).round)
    assert len(places) == 4 and max(places.values()) < len(CARDS) / 2


def test_an_answer_shows_every_reason_and_where_to_read():
    quiz = widgets.quiz("k-means")
    assert "✓" not in quiz.body()
    card = choose(quiz, right=False)
    assert "Not this time" in quiz.body()
    for text in (card.lab, card.section, *(option.why for option in card.options)):
        assert escape(text) in quiz.body()


def test_a_round_is_scored_and_only_the_missed_questions_come_back():
    quiz, missed = widgets.quiz(" Self-Organisation"), []
    for right in (True, False, True, False):
        card = choose(quiz, right=right)
        missed += [] if right else [card]
        onward(quiz)
    assert "2 of 4 right" in quiz.body()
    assert all(card.section in quiz.body() for card in missed)
    press(quiz, "Retry the ones I missed")
    for card in missed:
        assert choose(quiz, right=True) == card
        onward(quiz)
    onward(quiz)  # the second half of a double click
    assert "2 of 2 right" in quiz.body()
    press(quiz, "Start again")
    assert "Question 1 of 4" in quiz.score()


def test_double_clicks_neither_change_an_answer_nor_skip_a_question():
    quiz = widgets.quiz()
    choose(quiz, right=False)
    choose(quiz, right=True)
    onward(quiz)
    onward(quiz)
    assert quiz.score() == f"Question 2 of {len(CARDS)} · 0 right so far"


def test_choosing_a_topic_starts_a_round_on_it():
    quiz = widgets.quiz()
    choose(quiz, right=True)
    in_kernel.choose(quiz, "Topic", "Evaluation")
    assert "Question 1 of" in quiz.score() and choose(quiz, right=True).lab == "08_evaluation"


def test_an_unknown_topic_lists_the_real_ones():
    with pytest.raises(ValueError, match="no topic 'maps'.*Self-organising maps"):
        widgets.quiz("maps")


def test_a_saved_notebook_holds_the_questions_but_no_reasons():
    page = widgets.quiz().still()
    assert all(escape(card.text) in page and escape(card.options[0].why) not in page for card in CARDS)
