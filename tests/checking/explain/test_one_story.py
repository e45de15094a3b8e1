"""A card gives the simplest account that fits all the evidence, and names no mistake that a rival fits as well."""

from dataclasses import replace

import numpy as np
import pytest

from mlcourse import Exercise, Mistake, assess
from mlcourse.checking import leads
from mlcourse.checking.calling import perform
from mlcourse.checking.cases import cases_of
from mlcourse.checking.judging import judge
from tests.checking.notebook import EARLIER, SPREAD, notebook


def halved(v, times):
    return v / 2**times


HALVED = Exercise(
    "halved",
    halved,
    random_case=lambda rng, size: (rng.normal(size=3), int(rng.choice([1, 1, 2, 3]))),
    mistakes=[
        Mistake("one_short", lambda v, times: halved(v, times - 1), "Your loop stops one short."),
        Mistake("discarded", lambda v, times: v, "You throw the halves away."),
    ],
)


def card_for(source, exercise):
    leads.forget()
    report = assess(exercise, notebook(source, notebook(EARLIER))[getattr(exercise, "name", exercise)])
    assert report.status == "failed"
    return report


def marked(report):
    return [line for listing in report.listings for line in listing.marked]


def test_a_missing_last_return_is_all_that_is_said():
    source = """
        def lloyd(X, now, max_iter):
            for _ in range(max_iter):
                owners = assign(X, now)
                moved = update_centroids(X, owners, now)
                if (moved == now).all():
                    return now, owners
                now = moved
    """
    report = card_for(source, "lloyd")
    assert (report.mistake, marked(report)) == ("no_return", [])
    assert "labels" not in " ".join(report.findings) and "`max_iter` ends the run" in report.message


def test_centroids_that_never_move_are_one_slip_and_no_known_mistake():
    source = """
        def lloyd(X, now, max_iter):
            for _ in range(max_iter):
                update_centroids(X, assign(X, now), now)
            return now, assign(X, now)
    """
    report = card_for(source, "lloyd")
    assert (report.mistake, marked(report)) == (None, [3])
    assert "more than one" not in report.message and "one small change" in report.message


def test_code_with_no_test_is_not_told_that_its_test_is_wrong(short_search):
    source = "def train_until_correct(w, X, c, eta, cap):\n return sequential_epoch(w, X, c, eta), True"
    report = card_for(source, "train_until_correct")
    assert report.mistake == "ignores_argument" and "You stop" not in report.message


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        (
            """
            new = np.zeros_like(board)
            for at in np.ndindex(board.shape):
                if board[at]:
                    new[at] = n[at] in (2, 3)
                else:
                    new[at] = n[at] > 2
            return new
            """,
            [9],
        ),
        (
            """
            lives = (board == 1) & (n >= 2) & (n <= 3)
            starts = (board == 0) & (n > 2)
            return 1 * (lives | starts)
            """,
            [5],
        ),
        (
            """
            new = board.copy()
            for i in range(board.shape[0] - 1):
                for j in range(board.shape[1] - 1):
                    new[i, j] = n[i, j] == 3 or (n[i, j] == 2 and board[i, j] == 1)
            return new
            """,
            [5],
        ),
    ],
    ids=["too many births, in a loop", "too many births, with masks", "both loops stop short"],
)
def test_one_slip_in_the_rules_of_life_marks_one_line(body, lines):
    source = f"def next_generation(board):\n            n = count_neighbours(board)\n{body}"
    report = card_for(source, "next_generation")
    assert marked(report) == lines and "one small change" in report.message


def test_a_sound_line_above_the_one_that_gives_nan_is_not_marked():
    source = "def predict(w, X):\n sums = X @ w[1:] + w[0]\n return sums / np.abs(sums)"
    assert marked(card_for(source, "predict")) == [3]


def test_plain_distances_are_not_said_to_be_in_proportion():
    source = "def seeding_probabilities(X, C):\n return np.linalg.norm(X[:, None] - C, axis=2).min(axis=1)"
    report = card_for(source, "seeding_probabilities")
    assert marked(report) == [2] and "proportion" not in report.message


def test_an_answer_that_alters_its_argument_hears_of_that_alone():
    report = card_for("def halved(v, times):\n v /= 2**times\n return v", HALVED)
    assert report.mistake == "changes_argument"
    assert report.findings[1:] == (
        "Look at line 2. With one small change there, a copy of your function passed.",
    )


def test_doing_nothing_is_not_taken_for_the_mistake_that_also_does_nothing():
    source = "def halved(v, times):\n half = v\n for _ in range(times):\n  half = half / 2\n return v"
    report = card_for(source, HALVED)
    assert (report.mistake, marked(report)) == ("returns_argument", [5])


def test_doing_nothing_is_not_taken_for_a_mistake_that_does_nothing_on_small_inputs(short_search):
    exercise = replace(HALVED, mistakes=HALVED.mistakes[:1])
    assert card_for("def halved(v, times):\n return v * 1**times", exercise).mistake == "returns_argument"


def test_one_edit_outweighs_a_mistake_that_fits_only_some_results():
    report = card_for("def halved(v, times):\n return v / 2 ** (times // 2)", HALVED)
    assert marked(report) == [2] and "one short" not in report.message


def test_an_error_outweighs_a_mistake_that_fits_only_the_inputs_that_get_past_it(short_search):
    source = "def halved(v, times):\n share = {2: 0.5, 3: 0.25}[times]\n return v * share"
    report = card_for(source, HALVED)
    assert (report.mistake, marked(report)) == (None, [2])


def test_of_two_ways_to_mend_a_sign_the_answers_own_line_comes_before_a_helpers():
    source = "def gap(a, b):\n return a - b\ndef spread(v):\n return 0 - gap(max(v), min(v))"
    assert marked(card_for(source, SPREAD)) == [4]


def test_masks_joined_with_or_have_only_that_line_marked():
    source = """
        def next_generation(board):
            n = count_neighbours(board)
            lives = (board == 1) & ((n == 2) | (n == 3))
            return 1 * (lives or (n == 3))
    """
    assert marked(card_for(source, "next_generation")) == [4]


def test_an_edit_that_mends_most_inputs_is_not_said_to_pass():
    source = "def spread(v):\n ends = sorted(v)\n return ends[-1] + ends[0]"
    exercise = replace(SPREAD, reference=lambda v: np.ptp(v) + (len(v) == 7) * np.sin(v[0]), mistakes=())
    report = card_for(source, exercise)
    assert marked(report) == [3] and "though not always" in report.message


def test_a_mistake_that_fits_every_result_is_still_named_beside_its_line():
    report = card_for("def halved(v, times):\n for _ in range(1, times):\n  v = v / 2\n return v", HALVED)
    assert (report.mistake, marked(report)) == ("one_short", [2])


@pytest.mark.parametrize(
    "body",
    [
        "\n width = max(v) - min(v)\n raise NotImplementedError()",
        "\n if len(v) > 2: return np.ptp(v)\n raise NotImplementedError()",
    ],
)
def test_an_answer_above_a_stub_that_it_reaches_is_told_so(body):
    report = card_for(f"def spread(v):{body}", SPREAD)
    assert (report.mistake, marked(report)) == ("stub_left_in", [3])


def test_no_secret_case_is_sent_to_be_edited_or_traced():
    secret = [case.encoded[0]["array"][2] for case in cases_of(SPREAD, 7)[len(cases_of(SPREAD, None)) :]]
    answer, sent = notebook("def spread(v):\n return max(v) + min(v)")["spread"], {}

    def caller(request, stand_ins):
        sent[request["ask"]] = sent.get(request["ask"], "") + str(request)
        return perform(answer, request, stand_ins)

    leads.forget()
    assert judge(SPREAD, caller, secret=7).line == 2
    assert all(case in sent["calls"] and case not in sent["edits"] + sent["run"] for case in secret)


def test_a_mistake_that_fits_only_some_results_is_hedged_before_it_is_named():
    source = """
        def best_matching_unit(weights, x):
            d = np.abs(weights - x).sum(axis=2)
            r, c = np.unravel_index(d.argmin(), d.shape)
            return c, r
    """
    hedge, advice, *_ = card_for(source, "best_matching_unit").findings
    assert "only some" in hedge and "(col, row)" in advice and "right unit" not in advice


def test_being_right_where_only_one_result_is_possible_is_no_clue():
    source = "def closest_pair(D):\n i = int(np.argmin(np.diagonal(D, 1)))\n return i, i + 1"
    message = card_for(source, "closest_pair").message
    assert "It is right on" in message and "two columns" not in message


def test_brackets_that_are_missing_in_the_middle_of_a_product_are_found():
    source = (
        "def pattern_error(w, x, c):\n s = w[0] + w[1:] @ x\n y = 1 if s > 0 else -1\n return 0.5 * y - c * s"
    )
    report = card_for(source, "pattern_error")
    assert marked(report) == [4] and "a copy of your function passed" in report.message
