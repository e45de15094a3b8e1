"""An answer that a marker would call wrong fails under every seed, and one that they would accept keeps its marks."""

import numpy as np
import pytest

from mlcourse import assess, kmeans
from mlcourse.bank import TWISTS
from mlcourse.checking.cases import cases_of
from mlcourse.content import EXTRAS
from scripts import mutate
from tests.checking.notebook import notebook
from tests.content.course import EXERCISES
from tests.content.right_answers import vectorised


def lloyd_until(is_still):
    def lloyd(X, old, max_iter):
        for _ in range(max_iter):
            before, old = old, vectorised.update_centroids(X, vectorised.assign(X, old), old)
            if is_still(old, before):
                break
        return old, vectorised.assign(X, old)

    return lloyd


@pytest.mark.parametrize(
    "part",
    [lambda M: M[:, 0], lambda M: M[:, -1], lambda M: M[:, :2], lambda M: M[0], lambda M: M[-1], np.sum]
    + [lambda M: M.sum(axis=0), lambda M: M.sum(axis=1)],
)
def test_lloyd_must_watch_all_of_its_centroids(part):
    assert (
        assess("lloyd", lloyd_until(lambda new, old: np.array_equal(part(new), part(old)))).status == "failed"
    )


@pytest.mark.parametrize("tried", [slice(5), slice(10), slice(20), slice(-10, None), slice(None, None, 2)])
def test_every_start_must_be_tried(tried):
    def best_of_restarts(X, starts):
        runs = [kmeans.lloyd(X, start, 300) for start in starts[tried]]
        return min(runs, key=lambda run: vectorised.inertia(X, *run))

    report = assess("best_of_restarts", best_of_restarts)
    assert (report.status, report.borrowed) == ("failed", False)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("weighted_linkage", "summary(between)", "summary(between[between > 0] if between.any() else 0)"),
        ("weighted_linkage", "A[:, np", "np.unique(A, axis=0)[:, np"),
        ("weighted_assign", "table.argmin", "np.minimum(table, 100).argmin"),
        ("weighted_assign", "table.argmin", "np.minimum(table, 99999).argmin"),
        ("weighted_assign", "table.argmin", "np.where(table > 0, table, np.inf).argmin"),
        ("cautious_update", "range(len(centroids))", "range(len(X))"),
        ("cautious_update", "X[labels == j]", "np.unique(X[labels == j], axis=0)"),
        ("capped_inertia", "np.unique(labels)", "np.unique(labels[squared > 0])"),
        ("shrinking_epoch", "w > 0", "w >= 1"),
        ("robust_scale", "spread == 0", "spread < 0.3"),
        ("runner_up_error", "np.sort(squared", "np.sort(np.where(squared > 0, squared, np.inf)"),
        ("other_seeding", ".min(axis=1)", ".min(axis=1, initial=9999)"),
        ("allowed_pair", "D, np.inf", "np.minimum(D, 1000), np.inf"),
    ],
)
def test_a_wrong_twist_fails_in_every_version(name, right, wrong):
    for drawn in map(TWISTS[name].draw, range(20)):
        assert right in drawn.solution
        answer = notebook(drawn.solution.replace(right, wrong))[name]
        assert not all(case.accepts(answer(*case.arguments)) for case in cases_of(drawn.exercise, None))


@pytest.mark.parametrize(
    ("name", "answer", "is_cautioned"),
    [
        ("lloyd", lloyd_until(np.allclose), True),
        ("lloyd", lloyd_until(np.array_equal), False),
        ("standardise", lambda X: (X - X.mean(0)) / np.where(X.std(0) == 0, 1, X.std(0)), True),
        ("standardise", lambda X: (X - X.mean(0)) / np.where(np.ptp(X, 0) == 0, np.inf, X.std(0)), False),
    ],
)
def test_a_fair_answer_keeps_its_marks_and_hears_where_it_would_go_wrong(name, answer, is_cautioned):
    report = assess(name, answer)
    assert (report.status, "goes wrong where" in report.message) == ("passed", is_cautioned)


@np.errstate(all="ignore")
def test_no_case_overflows_where_integers_have_32_bits():
    def narrow(value):
        return value.astype(np.int32) if isinstance(value, np.ndarray) and value.dtype == np.int64 else value

    twists = [twist.draw(seed).exercise for twist in TWISTS.values() for seed in range(3)]
    for exercise in [*EXERCISES, *(one for lab in EXTRAS.values() for one in lab), *twists]:
        answer = getattr(vectorised, exercise.name, exercise.reference)
        for case in cases_of(exercise, 1):
            arguments = [narrow(argument) for argument in case.arguments]
            assert case.accepts(answer(*arguments)), exercise.name
            # NumPy would widen the sums here, so bound them too: a sum of squared differences must fit.
            whole = [one for one in arguments if isinstance(one, np.ndarray) and one.dtype == np.int32]
            assert all(4 * np.square(one, dtype=float).sum() < 2**31 for one in whole), exercise.name


@pytest.mark.slow
@pytest.mark.parametrize("group", ["marked", "optional", "twists"])
def test_no_small_change_to_a_right_answer_passes_unless_it_is_right_too(group):
    runs = [(name, run) for its_group, name, run in mutate.subjects(20, {}) if its_group == group]
    verdicts = [(verdict, name, change) for name, run in runs for change, verdict in run()]
    assert len(verdicts) > 900
    assert [one for one in verdicts if one[0] == "survived"] == []
