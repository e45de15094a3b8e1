"""Statuses, and what a report says about a failure."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from mlcourse import Exercise, Mistake, assess
from mlcourse.checking.calling import perform
from mlcourse.checking.cases import cases_of
from mlcourse.checking.judging import judge
from mlcourse.checking.plain import show
from tests.checking.notebook import SPREAD, notebook

pytestmark = pytest.mark.usefixtures("short_search")


def report_on(source, exercise=SPREAD):
    return assess(exercise, notebook(source)[getattr(exercise, "name", exercise)])


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("def spread(v): return max(v) - min(v)", "passed"),
        ("spread = np.ptp", "passed"),
        ("def spread(v): raise NotImplementedError()", "not_attempted"),
        ("def spread(v):\n top = max(v)\n # YOUR CODE HERE\n raise NotImplementedError()", "not_attempted"),
        ("spread = ...", "not_attempted"),
        ("def spread(v): return 4.0", "failed"),
        ("spread = 4.0", "failed"),
        ("def spread(v):\n if len(v) > 2: raise NotImplementedError\n return np.ptp(v)", "failed"),
    ],
)
def test_status(source, status):
    assert report_on(source).status == status


@pytest.mark.parametrize(
    ("source", "mistake"),
    [
        ("def spread(v): return sorted(v)[-1]", "largest"),
        ("def spread(v): np.ptp(v)", "no_return"),
        ("def spread(v): print(np.ptp(v))", "prints_answer"),
        ("def spread(v):\n for x in v:\n  return x - min(v)", "returns_inside_loop"),
        ("def spread(v):\n v.sort()\n return v[-1] - v[0]", "changes_argument"),
        ("data = np.array([1, 5])\ndef spread(v): return np.ptp(data)", "reads_notebook_variable"),
        ("def spread(v): return [np.ptp(v)]", "wrong_shape"),
        ("def spread(v): return str(v)", "wrong_type"),
        ("def spread(v):\n best = v.copy().sort()\n return best", "wrong_type"),
        ("def spread(v):\n if len(v) > 2:\n  return np.ptp(v)", "no_return"),
        ("def spread(v): return np.sqrt(-np.ptp(v))", "nan"),
        ("def spread(v): return spread(v)", "never_ends"),
    ],
)
def test_a_mistake_that_any_exercise_can_have_is_named(source, mistake):
    report = report_on(source)
    assert (report.status, report.mistake) == ("failed", mistake)


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ("2 * np.ptp(v)", "twice the expected value"),
        ("-np.ptp(v)", "the negative of the expected value"),
        ("np.ptp(v) + 3", "3 more than expected"),
        ("np.ptp(v) ** 2", "the square of the expected value"),
        ("np.ptp(v) / (1 + (len(v) > 8))", "Whenever it is wrong, your result is half the expected value"),
        ("np.std(v)", "not the expected one"),
        ("input()", "calls `input()`"),
        ("__import__('sys').exit()", "calls `exit()`"),
    ],
)
def test_where_no_mistake_fits_the_report_says_only_what_can_be_seen(result, words):
    report = report_on(f"def spread(v): return {result}")
    assert (report.status, report.mistake) == ("failed", None)
    assert words in report.message


def test_a_constant_in_the_notebook_is_not_blamed():
    assert "SCALE" not in str(report_on("SCALE = 2\ndef spread(v): return SCALE * np.ptp(v)").findings)


def test_the_situation_that_the_failures_share_is_told():
    report = report_on(
        """
        def update_centroids(X, labels, centroids):
            return [X[labels == j].mean(axis=0) if j in labels else X[0] for j in range(len(centroids))]
        """,
        "update_centroids",
    )
    assert report.mistake is None
    assert "except where a cluster is empty" in report.message


def test_one_mistake_is_still_named_beside_another():
    report = report_on(
        """
        def update_centroids(X, labels, centroids):
            return [np.median(X[labels == j], axis=0) for j in range(len(centroids))]
        """,
        "update_centroids",
    )
    assert "the median" in report.message
    assert "An empty cluster keeps its centroid" in report.message


def test_mistakes_that_cannot_be_told_apart_are_both_described_and_neither_is_counted():
    twins = replace(SPREAD, mistakes=[Mistake("a", np.max, "First."), Mistake("b", max, "Second.")])
    report = assess(twins, lambda v: v.max())
    assert (report.findings[1:3], report.mistake) == (("First.", "Second."), None)


def test_the_simplest_failing_input_is_shown_with_both_results():
    report = report_on("def spread(v): return max(v)")
    assert report.inputs == (("values", "[1.0, 5.0]"),)
    assert [result[:2] for result in report.results] == [("Your result", "5.0"), ("Expected", "4.0")]


def test_numbers_that_differ_are_never_shown_alike():
    exercise = Exercise("spread", np.ptp, examples=[(np.array([1000, 1000.004]),)])
    assert assess(exercise, lambda v: 0).inputs[0][1] == "[1000.0, 1000.004]"


def test_an_exception_is_shown_at_the_students_own_line_with_the_input():
    report = report_on(
        """
        def ends(v):
            return np.concatenate([v, np.eye(2)])
        def spread(v):
            return ends(v)
        """
    )
    assert report.place == ("Line 2, in ends", "return np.concatenate([v, np.eye(2)])")
    assert "ValueError" in report.message and report.inputs
    assert "Traceback" not in report.message and ".py" not in report.message


def test_a_function_with_the_wrong_arguments_is_told_how_it_is_called():
    assert "as `spread(values)`" in report_on("def spread(a, b): return 0").message


def test_a_function_that_remembers_earlier_calls_fails():
    report = report_on("def spread(v, seen=[]):\n seen.extend(v)\n return np.ptp(seen)")
    assert report.status == "failed"
    assert "two results" in report.message


def test_remembering_the_public_answers_earns_nothing_under_a_secret():
    known = {case.arguments[0].tobytes(): case.expected for case in cases_of(SPREAD, None)}
    caller = partial(perform, lambda v: known.get(v.tobytes(), 0))
    assert [judge(SPREAD, caller, secret=secret).status for secret in (None, 7)] == ["passed", "failed"]


@pytest.mark.parametrize(
    "reply", [None, {}, {"outcomes": []}, {"outcomes": [{"value": 4.0}]}, {"outcomes": [7]}]
)
def test_a_reply_that_is_cut_short_or_garbled_fails(reply):
    assert judge(SPREAD, lambda *_: reply).status == "failed"


@pytest.mark.parametrize(
    "result", [np.zeros(10**6), iter(int, 1), object(), 10**400, 1j, {1: 2}, [[1], [1, 2]]], ids=type
)
def test_an_outlandish_result_gets_a_short_report(result):
    report = assess(replace(SPREAD, random_case=None), lambda v: result)
    assert report.status == "failed" and len(report.message) < 500


def test_a_comparison_never_broadcasts():
    zeros = Exercise("zeros", lambda n: np.zeros((n, n)), examples=[(1,), (3,)])
    answers = [lambda n: [[0] * n] * n, lambda n: 0, lambda n: np.zeros(n), lambda n: np.zeros((n, 1))]
    assert [assess(zeros, answer).status for answer in answers] == ["passed", "failed", "failed", "failed"]


def test_prints_warnings_and_plots_cost_nothing_and_leave_nothing(capsys, recwarn):
    variables = notebook(
        """
        import time, warnings
        import matplotlib.pyplot as plt
        def spread(v):
            print(v)
            warnings.warn("careful")
            time.sleep(60)
            plt.figure()
            plt.show()
            return np.ptp(v)
        """
    )
    figures = variables["plt"].get_fignums()
    recwarn.clear()
    assert assess(replace(SPREAD, random_case=None), variables["spread"]).status == "passed"
    assert (capsys.readouterr().out, len(recwarn), variables["plt"].get_fignums()) == ("", 0, figures)


def test_a_students_text_stays_text_in_the_card():
    for source in ("def spread(v): return '<img src=x>'", "def spread(v): raise ValueError('`<img src=x>`')"):
        html = report_on(source).html
        assert "<img" not in html and "&lt;img" in html


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({}, "any answer would pass"),
        ({"examples": [np.ones(2)]}, "must be a tuple"),
        ({"examples": [(1,)], "hints": "One."}, "not one string"),
        ({"examples": [(1,)], "mistakes": [abs]}, "must be Mistake"),
        ({"random_case": lambda rng, size: None}, "nothing to try"),
        ({"random_case": lambda rng, size: size}, "must return a tuple"),
    ],
)
def test_an_author_is_told_what_is_wrong_with_an_exercise(fields, words):
    with pytest.raises((TypeError, ValueError), match=words):
        assess(Exercise("size", abs, **fields), abs)


def test_a_cards_pictures_can_be_scaled_down_for_a_phone():
    html = assess("next_generation", lambda board: board).html
    assert html.count("<svg") == html.count("viewBox") == 2


def test_a_secret_case_is_never_shown(short_search):
    def has_secret_inputs(report):
        unseen = cases_of(SPREAD, 7)[len(cases_of(SPREAD, None)) :]
        return any(f"{value:.4f}"[:-1] in report.html for case in unseen for value in case.arguments[0][:1])

    unlucky = cases_of(SPREAD, 7)[-1].arguments[0][0]
    for failure in ("return 0", "raise ValueError(v)", "return v"):
        answer = notebook(f"def spread(v):\n if v[0] == {unlucky}: {failure}\n return np.ptp(v)")["spread"]
        report = judge(SPREAD, partial(perform, answer), secret=7)
        assert (report.status, report.inputs, report.run) == ("failed", (), None)
        assert "kept for marking" in report.message and not has_secret_inputs(report)


def test_a_failure_on_a_secret_case_is_shown_on_another_like_it(short_search):
    seen = {case.arguments[0][0] for case in cases_of(SPREAD, None)}
    report = judge(SPREAD, partial(perform, lambda v: np.ptp(v) * (v[0] in seen)), secret=7)
    assert report.inputs and report.inputs[0][1] not in [
        show(case.arguments[0]) for case in cases_of(SPREAD, 7)
    ]
