"""A wrong answer is shown the line to look at, on evidence, and never the change."""

import random
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from mlcourse import Exercise, assess
from mlcourse.checking import leads
from mlcourse.checking.calling import LOOKING_INTO, perform
from mlcourse.checking.judging import judge
from tests.checking.notebook import EARLIER, SPREAD, notebook

RUNNING = Exercise(
    "running",
    lambda numbers: [sum(numbers[: i + 1]) for i in range(len(numbers))],
    examples=[([1, 2, 4],)],
    random_case=lambda rng, size: (rng.integers(-9, 10, size).tolist(),),
)
RIGHT = """\
def running(numbers):
    total, found = 0, []
    for i in range(len(numbers)):
        total += numbers[i]
        found.append(total)
    return found
"""


@pytest.fixture(autouse=True)
def no_earlier_searches():
    leads.forget()


def report_on(source, exercise=RUNNING):
    name = getattr(exercise, "name", exercise)
    return assess(exercise, notebook(source, notebook(EARLIER))[name])


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("= 0,", "= 1,", 2, "a fixed value"),
        ("range(len", "range(1, len", 3, "range start and stop"),
        ("+=", "-=", 4, "operators"),
        ("+=", "=", 4, "had before"),
        ("[i]", "[i - 1]", 4, "the right item"),
        ("        found.append", "    found.append", 5, "right place"),
        ("append(total)", "append(i)", 5, "each variable"),
        ("    return", "        return", 6, "`return`"),
        ("return found", "print(found)", 6, "what becomes of the result"),
    ],
)
def test_a_slip_is_shown_at_its_line_without_the_fix(old, new, line, words):
    report = report_on(RIGHT.replace(old, new))
    assert (report.status, report.line) == ("failed", line)
    assert words in report.findings[-1] and f"> {line}  " in report.message
    assert report.listings[0].lines == tuple(RIGHT.replace(old, new).splitlines())


def test_two_slips_are_both_marked():
    report = report_on(RIGHT.replace("range(len", "range(1, len").replace("+=", "="))
    assert report.listings[0].marked == (3, 4)


def test_a_slip_in_a_helper_is_numbered_as_in_the_helpers_own_cell():
    variables = notebook("# sums\ndef up_to(numbers, i):\n    return sum(numbers[:i])")
    notebook("def running(v):\n    return [up_to(v, at) for at, _ in enumerate(v)]", variables)
    report = assess(RUNNING, variables["running"])
    assert (report.line, report.listings[0].name) == (3, "up_to")


def test_a_variable_that_is_not_set_afresh_is_found():
    source = """
        def assign(X, centroids):
            gaps = []
            labels = []
            for point in X:
                for m in centroids:
                    gaps.append(np.linalg.norm(point - m))
                labels.append(gaps.index(min(gaps)))
            return labels
    """
    assert report_on(source, "assign").line == 2


def test_an_endless_loop_is_shown_what_it_lacks():
    source = RIGHT.replace("for i in range(len(numbers)):", "i = 0\n    while i < len(numbers):")
    answer = notebook(source.replace("found.append(total)", "found[i:] = [total]"))["running"]
    report = judge(RUNNING, partial(perform, answer, seconds=0.1))
    assert (report.mistake, report.line) == ("never_ends", 6)


def test_of_two_ways_to_mend_an_error_the_one_beside_it_comes_first():
    source = """
        def merge_heights(X, linkage):
            left, heights = list(X[:, None]), []
            while len(left) > 1:
                D = np.array([[cluster_distance(A, B, linkage) for B in left] for A in left])
                i, j = closest_pair(D)
                heights.append(D[i, j])
                merged = np.vstack([left[i], left[j]])
                del left[i]
                del left[j]
                left.append(merged)
            return np.array(heights)
    """
    assert report_on(source, "merge_heights").line in (8, 9)


def test_with_no_evidence_no_line_is_given_but_an_error_has_its_own():
    assert report_on("def running(numbers):\n    return 'soon'").line is None
    assert report_on("def running(numbers):\n    n = 1\n    return no_such_thing(n)").line == 3
    assert assess(SPREAD, np.std).line is None


def test_a_stub_left_above_an_answer_is_not_taken_for_no_attempt():
    report = report_on(RIGHT.replace("\n", "\n    raise NotImplementedError()\n", 1))
    assert (report.status, report.mistake, report.line) == ("failed", "stub_left_in", 2)


def test_a_known_mistake_beside_another_slip_has_both_lines_marked():
    source = """
        def lloyd(X, centroids, max_iter):
            for _ in range(max_iter):
                labels = assign(X, centroids)
                centroids = update_centroids(X, labels, centroids)
            return labels, centroids
    """
    assert report_on(source, "lloyd").listings[0].marked == (3, 5)


def test_three_known_mistakes_at_once_are_all_named(short_search):
    source = """
        def lloyd(X, start, max_iter):
            while True:
                labels = assign(X, start)
                start, before = update_centroids(X, labels, start), start
                if (start - before).sum() < 1e-9:
                    return start, labels
    """
    message = report_on(source, "lloyd").message
    assert all(words in message for words in ("their signs", "before the last move", "whatever `max_iter`"))


def test_a_change_that_only_disables_a_break_is_not_the_lead():
    source = """
        def lloyd(X, start, max_iter):
            now = start.astype(float)
            for _ in range(max_iter):
                before = now
                now[:] = update_centroids(X, assign(X, now), now)
                if (before == now).all():
                    break
            return now, assign(X, now)
    """
    assert report_on(source, "lloyd").line in (4, 5)


def test_a_mistake_that_only_an_edit_brought_in_is_not_named():
    report = report_on("def row_lengths(X):\n    return np.array([len(row) for row in X])", "row_lengths")
    assert (report.status, report.mistake) == ("failed", None)


def test_returning_the_last_run_is_named_without_a_guess_at_why(short_search):
    source = "from mlcourse import kmeans\ndef best_of_restarts(X, S): return [kmeans.lloyd(X, s, 300) for s in S][-1]"
    report = report_on(source, "best_of_restarts")
    assert report.mistake == "keeps_last" and "?" not in report.findings[0]


@pytest.mark.parametrize(("test", "is_advised"), [("False", True), ("np.array_equal(moved, start)", False)])
def test_a_loop_that_never_stops_early_passes_with_advice(test, is_advised):
    source = f"""
        def lloyd(X, start, max_iter):
            for _ in range(max_iter):
                moved = update_centroids(X, assign(X, start), start)
                if {test}: break
                start = moved
            return start, assign(X, start)
    """
    report = report_on(source, "lloyd")
    assert (report.status, "stop early" in report.message) == ("passed", is_advised)


def test_the_search_leaves_no_trace():
    source = """
        import random
        seen = []
        def spread(v):
            seen.append("earlier")
            return np.ptp(v)
        def twice(v):
            seen.append(random.random() + np.random.rand())
            print("working")
            return spread(v) * 3
    """
    variables, traces = notebook(source), []
    twice = replace(SPREAD, name="twice", reference=lambda v: 2 * np.ptp(v), builds_on=[SPREAD])

    def state():
        generators = random.getstate(), np.random.get_state()[2]  # noqa: NPY002
        return len(variables["seen"]), dict(variables), generators, sys.gettrace()

    def caller(request, stand_ins):
        before = state()
        reply = perform(variables["twice"], request, stand_ins)
        traces.extend([state() == before] * (request["ask"] == "edits"))
        return reply

    assert judge(twice, caller).line == 9
    assert traces and all(traces)


def test_code_that_writes_files_is_not_edited(tmp_path):
    log = tmp_path / "log"
    report = report_on(
        f"def spread(v):\n open({str(log)!r}, 'a').write('.')\n return max(v) + min(v)", SPREAD
    )
    assert report.line is None and len(log.read_text()) < 200


@pytest.mark.parametrize(
    "body",
    [
        "n = 2\n while n < 1e9:\n  n = n * n\n return n",
        "found = [1]\n for _ in range(9):\n  found = found * 2\n return len(found)",
        "n = 0\n while n < 5:\n  try:\n   n += 1\n  except:\n   pass\n return n",
        "import itertools\n for n in itertools.count():\n  if n > 3: return n",
        "return sum(np.r_[1, v]) + np.array(np.s_[2]) * len(v)",
    ],
    ids=["a number that squares", "a list that doubles", "a bare except", "an endless iterator", "np.r_"],
)
def test_edits_that_would_never_end_are_survived(body, monkeypatch):
    monkeypatch.setattr(leads, "WORK", 60_000)
    report = report_on(f"def spread(v):\n {body}", SPREAD)
    assert (report.status, report.line) == ("failed", None)


def test_garbled_replies_cost_the_lead_and_never_the_verdict(short_search):
    answer, rng = notebook(RIGHT.replace("+=", "-="))["running"], random.Random(0)

    def garbled(value):
        if rng.random() < 0.02:
            return rng.choice([None, -1, 10**9, "x", [], {}, [[]], 1.5, float("nan")])
        if isinstance(value, dict):
            return {key: garbled(item) for key, item in value.items()}
        return [*map(garbled, value)] if isinstance(value, list) and len(value) < 12 else value

    def caller(request, stand_ins):
        reply = perform(answer, request, stand_ins)
        return garbled(reply) if request["ask"] in LOOKING_INTO else reply

    for _ in range(40):
        leads.forget()
        report = judge(RUNNING, caller)
        assert report.status == "failed" and report.html and report.message


def test_the_run_has_each_line_with_what_it_changed_and_nothing_of_the_reference():
    run = report_on(RIGHT.replace("+=", "=")).run
    first = [(step.line, step.changes) for step in run.steps[:4]]
    assert first[0] == (2, ("total = 0", "found = []"))
    assert [line for line, _ in first] == [2, 3, 4, 5] and first[1][1] == ("i = 0",)
    assert run.steps[-1].changes[0].startswith("returns [")
    assert {step.text for step in run.steps} <= set(RIGHT.replace("+=", "=").splitlines())


def test_the_listing_leaves_out_the_docstring():
    report = report_on(RIGHT.replace("+=", "=").replace("\n", '\n    """Totals.\n\n    Long."""\n', 1))
    assert report.line == 7 and "Totals" not in report.message


def test_a_long_run_is_shortened_and_its_text_stays_text(short_search):
    report = report_on("def running(v):\n for i in range(99):\n  tag = '<img src=%d>' % i\n return tag")
    assert report.run.skipped > 150 and report.run.last[-1].line == 4
    assert "<img" not in report.html and "&lt;img" in report.html
