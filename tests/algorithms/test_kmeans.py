from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans

from mlcourse import evaluation, kmeans
from tests.algorithms.samples import MARKS, blobs, quick, tied_points

METHODS = ["lloyd", "online", "breathing"]


def test_point_by_point_is_a_different_algorithm():
    X = [20, 25, 24, 6, 28, 5]
    assert kmeans.fit(X, 3, centroids=X[:3]).inertia == 14.5
    assert kmeans.fit(X, 3, centroids=X[:3], method="online").inertia == 13


def test_local_minima_on_the_marks():
    def ends(k):
        return [kmeans.fit(MARKS, k, centroids=start) for start in combinations(MARKS, k)]

    assert {round(run.inertia, 2) for run in ends(3)} == {29, 36.5, 92.67, 112.67}
    assert {round(run.centroids.min(), 2) for run in ends(2)} == {8.5, 12.33}
    X, starts = np.reshape(MARKS, (5, 1)), np.reshape(list(combinations(MARKS, 3)), (10, 3, 1))
    assert kmeans.inertia(X, *kmeans.best_of_restarts(X, starts)) == 29


def test_small_worked_examples():
    X = [[0, 0], [2, 0], [4, 0]]
    assert kmeans.assign(X, [[4, 0], [0, 0]]).tolist() == [1, 0, 0]
    assert kmeans.update_centroids(X, [0, 2, 2], [[9, 9], [8, 8], [7, 7]]).tolist() == [
        [0, 0],
        [8, 8],
        [3, 0],
    ]
    assert kmeans.seeding_probabilities(X, [[0, 0], [-9, 0]]).tolist() == [0, 0.2, 0.8]
    image = kmeans.quantise_image(np.uint8([[[9, 9, 9], [250, 250, 250]]]), np.uint8([[255] * 3, [10] * 3]))
    assert image.dtype == np.uint8 and image.tolist() == [[[10] * 3, [255] * 3]]


@pytest.mark.parametrize(("n", "d", "k"), [(60, 1, 3), (300, 2, 5), (6000, 3, 8), (5000, 16, 6)])
@pytest.mark.parametrize("max_iter", [1, 3, 300])
def test_lloyd_agrees_with_scikit_learn(n, d, k, max_iter):
    X, _ = blobs(n, d, k, apart=2)
    peer = KMeans(k, init=X[:k], n_init=1, tol=0, max_iter=max_iter).fit(X)
    ours = kmeans.fit(X, k, centroids=X[:k], max_iter=max_iter)
    for centroids, labels in [(ours.centroids, ours.labels), kmeans.lloyd(X, X[:k], max_iter)]:
        np.testing.assert_allclose(centroids, peer.cluster_centers_)
        assert np.array_equal(labels, peer.labels_)
    assert ours.inertia == pytest.approx(peer.inertia_)
    assert np.array_equal(ours.predict(X + 0.3), peer.predict(X + 0.3))


@quick
@given(
    X=tied_points(),
    k=st.integers(1, 6),
    options=st.fixed_dictionaries(
        {
            "method": st.sampled_from(METHODS),
            "start": st.sampled_from(["random", "k-means++", "greedy"]),
            "max_iter": st.sampled_from([0, 1, 2, 300, 300]),
            "seed": st.integers(0, 99),
        }
    ),
)
def test_fit_equals_steps_and_inertia_never_rises(X, k, options):
    k = min(k, len(X))
    run = list(kmeans.steps(X, k, **options))
    model, last = kmeans.fit(X, k, restarts=1, **options), run[-1]
    assert np.array_equal(model.labels, last.labels) and np.array_equal(model.labels, model.predict(X))
    np.testing.assert_allclose(model.centroids, last.centroids, atol=1e-12)
    assert model.inertia == pytest.approx(last.inertia)
    assert [step.stopped for step in run] == [None] * (len(run) - 1) + [
        "converged" if model.converged else "max iter"
    ]
    inertias = [step.inertia for step in run[1:] if not step.kind.startswith("breathe")]
    assert np.all(np.diff(inertias) < 1e-12)


def test_point_by_point_with_running_totals_equals_steps():
    X, _ = blobs(110, 40, 3, apart=0.5)
    *_, last = kmeans.steps(X, 4, centroids=X[:4], method="online")
    assert np.array_equal(kmeans.fit(X, 4, centroids=X[:4], method="online").labels, last.labels)


def test_steps_alternate_and_say_what_changed():
    run = list(kmeans.steps(MARKS, 2, centroids=[7, 10]))
    assert [step.kind for step in run] == ["start", "assign", "move", "assign", "move", "assign"]
    assert [step.changed.tolist() for step in run] == [[], [0, 1, 2, 3, 4], [], [0], [], []]
    assert (run[2].before.tolist(), run[2].centroids.tolist()) == ([[7], [10]], [[7], [23.25]])
    with pytest.raises(ValueError, match="read-only"):
        run[2].centroids[0] = 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", [90, 3000])
def test_distance_from_the_origin_makes_no_difference(method, n):
    X, truth = blobs(n, 2, 3, seed=1, apart=20)
    near = kmeans.fit(X, 3, method=method, seed=0)
    assert evaluation.adjusted_rand_index(near.labels, truth) == 1
    shifted = kmeans.fit(X + 1e9, 3, method=method, seed=0)
    assert evaluation.adjusted_rand_index(shifted.labels, truth) == 1
    assert shifted.inertia == pytest.approx(near.inertia)
    apart = kmeans.fit(np.vstack([X, X + 1e9]), 6, method=method, seed=0)
    assert evaluation.adjusted_rand_index(apart.labels, np.append(truth, truth + 3)) == 1
    assert apart.inertia == pytest.approx(2 * near.inertia)


def test_an_outlier_passing_through_leaves_no_trace_in_running_totals():
    X = np.append(np.random.default_rng(0).normal(size=6000), [4e17, 6e17])[:, None]
    model = kmeans.fit(X, 2, centroids=[0, 1e18])
    np.testing.assert_allclose(model.centroids, [[X[:-2].mean()], [5e17]])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("start", ["random", "k-means++", "greedy"])
@pytest.mark.parametrize(
    ("X", "k"),
    [([[3, 4]], 1), (MARKS, 5), ([1] * 30 + [2, 3], 3), ([1, 1, 2, 2], 3), (np.ones((5000, 9)), 4)],
)
def test_enough_centroids_leave_no_error(method, start, X, k):
    model = kmeans.fit(X, k, method=method, start=start, restarts=1, seed=0)
    assert model.inertia == 0 and model.converged and len(model.centroids) == k


@pytest.mark.parametrize("method", METHODS)
def test_a_seed_fixes_the_result(method):
    X = np.random.default_rng(0).random((200, 2))
    a, b, c = (kmeans.fit(X, 9, method=method, restarts=2, seed=seed).centroids for seed in (1, 1, 2))
    assert np.array_equal(a, b) and not np.array_equal(a, c)


def test_restarts_keep_the_best_and_given_centroids_run_once():
    assert {kmeans.fit(MARKS, 3, start="random", restarts=40, seed=seed).inertia for seed in range(5)} == {29}
    assert kmeans.fit(MARKS, 3, centroids=[7, 10, 28], restarts=40).inertia == pytest.approx(112.667, 1e-5)


def test_k_means_plus_plus_draws_by_squared_distance():
    rng = np.random.default_rng(0)
    pairs = np.array(
        [kmeans.starting_centroids([0, 1, 3], 2, start="k-means++", seed=rng) for _ in range(900)]
    )
    assert np.mean(pairs[pairs[:, 0, 0] == 0, 1] == 3) == pytest.approx(0.9, abs=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_breathing_escapes_where_lloyd_is_stuck(seed):
    centres = 8.0 * np.argwhere(np.ones((5, 5)))
    X = np.repeat(centres, 30, axis=0) + np.random.default_rng(seed).normal(size=(750, 2))
    best = KMeans(25, init=centres, n_init=1).fit(X).inertia_
    assert kmeans.fit(X, 25, centroids=X[:25]).inertia > 2 * best
    assert kmeans.fit(X, 25, centroids=X[:25], method="breathing", seed=seed).inertia == pytest.approx(best)


@pytest.mark.parametrize("k", [2, 3, 5, 7])
def test_the_elbow_is_at_the_true_k(k):
    X, _ = blobs(210, 3, k, seed=2, apart=20)
    curve = kmeans.elbow(X, seed=0)
    assert curve.k == k and curve.ks.tolist() == list(range(1, 11))
    assert curve.inertias[0] == pytest.approx(X.var(axis=0).sum() * len(X))
    assert np.all(np.diff(curve.inertias) < 0)


@pytest.mark.parametrize(
    ("X", "k"), [([5], 1), ([5, 5, 5], 1), ([0.1, 0.2, 0.7] * 7, 3), ([1, 2, 50, 51], 2)]
)
def test_the_elbow_where_inertia_reaches_zero(X, k):
    assert kmeans.elbow(X, seed=0).k == k


@pytest.mark.parametrize(("ks", "cause"), [(4, "must list"), ([], "must list"), ([1, 9], "only 5 rows")])
def test_the_elbow_checks_its_ks(ks, cause):
    with pytest.raises(ValueError, match=cause):
        kmeans.elbow(MARKS, ks)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"k": 6}, "only 5 rows"),
        ({"k": 0}, "k must"),
        ({"k": 2.5}, "k must"),
        ({"k": True}, "k must"),
        ({"k": "2"}, "k must"),
        ({"method": "elkan"}, "'lloyd', 'online', 'breathing'"),
        ({"start": "first"}, "start must"),
        ({"restarts": 0}, "restarts"),
        ({"max_iter": -1}, "max_iter"),
        ({"centroids": [1, 2, 3]}, "2 rows, not 3"),
        ({"centroids": [[1, 2], [3, 4]]}, "centroids must have 1 column"),
        ({"centroids": [1, np.nan]}, "centroids has a missing value"),
    ],
)
def test_bad_settings_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        kmeans.fit(MARKS, **{"k": 2, **options})


def test_a_students_functions_drive_the_steps():
    def farthest(X, centroids):
        return np.abs(X - centroids.T).argmax(axis=1)

    run = list(
        kmeans.steps(
            MARKS,
            2,
            centroids=[0, 40],
            max_iter=1,
            assign=farthest,
            update_centroids=lambda X, labels, centroids: centroids + 1,
            inertia=lambda X, centroids, labels: 42,
        )
    )
    assert (run[1].labels.tolist(), run[1].inertia) == ([1, 1, 0, 0, 0], 42)
    assert run[2].centroids.tolist() == [[1], [41]]
    first = next(kmeans.steps(MARKS, 3, seeding_probabilities=lambda X, centroids: [0, 0, 0, 1, 0]))
    assert first.centroids[1:].tolist() == [[20], [20]]


@pytest.mark.parametrize(
    ("result", "cause"),
    [(None, "return"), ([0, 1], "shape"), ([0, 1, 2, 0, 0], "from 0 to 1"), ([np.nan] * 5, "NaN")],
)
def test_an_unusable_result_names_the_students_function(result, cause):
    with pytest.raises(ValueError, match=f"assign.*{cause}"):
        list(kmeans.steps(MARKS, 2, assign=lambda X, centroids: result))
