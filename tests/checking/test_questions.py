import numpy as np
import pandas as pd
import pytest

from mlcourse import Mistake, Question, assess

THIRD = Question(
    "third", 1 / 3, mistakes=[Mistake("upside_down", 3, "Turn it over.")], explanation="One in three."
)
ROUNDED = Question("rounded", 19.1667, decimals=2)
WEIGHTS = Question("weights", [-0.5, 1.5, 0])
PAIR = Question("pair", [2, 4], any_order=True)
CHOICE = Question("choice", "B", options="ABCD", mistakes=[Mistake("hasty", "A", "Read it again.")])
CHOICES = Question("choices", "AC", options="ABCD")


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        (
            THIRD,
            [1 / 3, 0.333333, "1/3", [1 / 3], np.float32(1 / 3)],
            [0.3, 3, "a third", [1 / 3] * 2, np.nan, abs],
        ),
        (ROUNDED, [19.17, 115 / 6, "19.17"], [19.16, 19.2, "19,17"]),
        (
            WEIGHTS,
            [(-0.5, 1.5, 0), "−0.5, 1.5, 0", "[-0.5 1.5 0]", pd.Series([-0.5, 1.5, 0]), [[-0.5], [1.5], [0]]],
            [[1.5, -0.5, 0], [-0.5, 1.5], 0, [], [[1], [1, 2]]],
        ),
        (PAIR, [(4, 2), {2, 4}, "4 2"], [(2, 2), (2, 4, 4)]),
        (CHOICE, ["B", " b ", "(B)", "b.", ["B"], "Option B"], ["A", "AB", "ABCD", "E", 1, True]),
        (CHOICES, ["AC", "c, a", "A and C", ["C", "A"], {"a", "c"}], ["A", "ABC"]),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_an_answer_counts_however_it_is_typed(question, right, wrong):
    assert [assess(question, value).status for value in right] == ["passed"] * len(right)
    assert [assess(question, value).status for value in wrong] == ["failed"] * len(wrong)


@pytest.mark.parametrize("blank", [..., None, ""])
def test_a_blank_is_not_attempted(blank):
    assert {assess(question, blank).status for question in (THIRD, CHOICE)} == {"not_attempted"}


def test_a_likely_wrong_answer_is_explained():
    assert (assess(THIRD, 3).mistake, assess(THIRD, 3).findings) == ("upside_down", ("Turn it over.",))
    assert assess(CHOICE, "a").mistake == "hasty"
    assert assess(CHOICE, "C").mistake is None


def test_only_a_right_answer_sees_the_explanation_or_the_value():
    assert "One in three." in assess(THIRD, 1 / 3).message
    for value in (..., 3, 0.5, [1, 2]):
        report = assess(THIRD, value)
        assert not any(secret in report.message + report.html for secret in ("One in three", "0.33"))


@pytest.mark.parametrize(
    ("question", "value", "words"),
    [
        (ROUNDED, (19, 17), "12.5, with no comma"),
        (Question("pairs", 4950), (4, 950), "12500 or 12.5, with no comma"),
        (Question("cells", 1e6), "1,000,000", "with no comma"),
        (ROUNDED, 19.2, "2 decimal places"),
        (WEIGHTS, 1, "a list of 3 numbers"),
        (CHOICE, 2, "choosing from A, B, C and D"),
        (CHOICE, "BC", "just one"),
    ],
)
def test_an_answer_in_the_wrong_form_is_told_the_form(question, value, words):
    assert words in assess(question, value).message


def test_an_author_is_told_of_a_question_that_cannot_work():
    with pytest.raises(ValueError, match="not among the options"):
        Question("q", "E", options="ABCD")
    with pytest.raises(ValueError, match="would be marked right"):
        Question("q", 1.0, decimals=1, mistakes=[Mistake("near", 1.04, "Nearly.")])


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("1 1/2", 1.5),
        ("–1 1/2", -1.5),
        ("1 1/2", [1, 0.5]),
        ("1 1/2, -2 1/4", [1.5, -2.25]),
        ("4/-2", -2),
        ("1.5/2", 0.75),
        ("–3", -3),
        ("η = 0.476", 0.476),
        ("w0 = 1, w1 = −2", [1, -2]),
    ],
)
def test_numbers_are_read_as_people_type_them(typed, answer):
    assert assess(Question("q", answer), typed).status == "passed"
    assert assess(Question("q", np.add(answer, 1)), typed).status == "failed"


def test_text_that_is_no_number_is_said_to_be_unread():
    assert "could not read" in assess(Question("q", 3), "about 3 metres").message
