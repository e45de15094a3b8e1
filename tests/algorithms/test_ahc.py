import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering

from mlcourse import ahc
from mlcourse.algorithms.evaluation import adjusted_rand_index
from mlcourse.algorithms.fast import ahc as ahc_kernels
from tests.algorithms.samples import MARKS, blobs, quick, tied_points

LINKAGES = ["single", "complete", "average", "centroid", "ward"]


def test_the_lectures_second_table():
    start, first, *_ = ahc.steps(MARKS, "single")
    assert start.table[0].tolist() == [0, 3, 18, 10, 25]
    assert (first.pair, first.merged, first.height) == ((0, 1), ((0,), (1,)), 3)
    assert first.members == ((0, 1), (2,), (3,), (4,)) and first.labels.tolist() == [0, 0, 1, 2, 3]
    assert first.table.tolist() == [[0, 18, 10, 25], [18, 0, 8, 7], [10, 8, 0, 15], [25, 7, 15, 0]]


@pytest.mark.parametrize(
    ("linkage", "heights"),
    [("single", [3, 7, 8, 10]), ("complete", [3, 7, 13, 28]), ("average", [3, 7, 11.5, 115 / 6])],
)
def test_the_marks(linkage, heights):
    assert ahc.merge_heights(MARKS, linkage).tolist() == heights
    assert ahc.fit(MARKS, linkage).heights.tolist() == heights


def test_the_first_pair_wins_a_tie():
    assert ahc.fit(MARKS, "average").cut(k=2).tolist() == [0, 0, 1, 0, 1]
    assert ahc.fit([0.1, 0.2, 0.3], "complete").cut(k=2).tolist() == [0, 0, 1]


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize(("n", "d"), [(2, 1), (80, 3), (1100, 2), (1100, 12)])
def test_fit_agrees_with_scipy(linkage, n, d):
    X = np.random.default_rng(0).normal(size=(n, d))
    np.testing.assert_allclose(ahc.fit(X, linkage).merges, hierarchy.linkage(X, linkage), rtol=1e-10)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("by_hand", [0, 1000])
@pytest.mark.parametrize("d", [2, 6])
def test_distance_from_the_origin_makes_no_difference(linkage, by_hand, d, monkeypatch):
    monkeypatch.setattr(ahc_kernels, "BY_HAND", by_hand)
    X = np.random.default_rng(1).normal(size=(90, d))
    for far in (X + 1e9, X + 1e9 * (np.arange(90) % 2)[:, None]):
        peer = hierarchy.linkage(far, linkage)
        np.testing.assert_allclose(ahc.fit(far, linkage).merges, peer, rtol=1e-10)


@quick
@given(X=tied_points(), linkage=st.sampled_from(LINKAGES), shift=st.sampled_from([0, 1e9]))
def test_fit_equals_steps_ties_and_all(X, linkage, shift):
    run, tree = list(ahc.steps(X + shift, linkage)), ahc.fit(X + shift, linkage)
    np.testing.assert_allclose(tree.merges, run[-1].merges, atol=1e-12)
    for step in run:
        assert np.array_equal(tree.cut(k=len(step.table)), step.labels)


@quick
@given(X=tied_points(least=2, most=25), linkage=st.sampled_from(["single", "complete", "average"]))
def test_the_large_kernels_always_merge_a_closest_pair(X, linkage):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ahc_kernels, "BY_HAND", 0)
        merges = ahc.fit(X, linkage).merges
    D, measure = cdist(X, X), {"single": np.min, "complete": np.max, "average": np.mean}[linkage]
    clusters = {i: [i] for i in range(len(X))}
    for t, (a, b, height, _) in enumerate(merges):
        A, B = clusters.pop(a), clusters.pop(b)
        assert measure(D[A][:, B]) == pytest.approx(height)
        assert all(measure(D[C][:, rest]) > height - 1e-9 for rest in clusters.values() for C in (A, B))
        clusters[len(X) + t] = A + B


@quick
@given(X=tied_points(least=2, most=25))
def test_centroid_linkage_by_means_always_merges_a_closest_pair(X):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ahc_kernels, "BY_HAND", 0)
        merges = ahc.fit(X, "centroid").merges
    clusters = {i: [i] for i in range(len(X))}
    for t, (a, b, height, _) in enumerate(merges):
        means = {name: X[rows].mean(axis=0) for name, rows in clusters.items()}
        least = min(np.linalg.norm(means[p] - means[q]) for p in means for q in means if p != q)
        assert [np.linalg.norm(means[a] - means[b]), least] == pytest.approx([height] * 2, abs=1e-9)
        clusters[len(X) + t] = clusters.pop(a) + clusters.pop(b)


@pytest.mark.parametrize(
    "X",
    [np.ones((1200, 3)), np.random.default_rng(0).normal(size=(600, 3)).repeat(2, 0), np.arange(1200.0) ** 3],
    ids=["all equal", "twins", "one pair a round"],
)
@pytest.mark.parametrize("linkage", ["ward", "centroid"])
def test_working_from_the_means_copes_with_data_that_does_not_suit_it(X, linkage):
    X = X.reshape(len(X), -1)
    np.testing.assert_allclose(ahc.fit(X, linkage).heights, hierarchy.linkage(X, linkage)[:, 2], rtol=1e-9)


@pytest.mark.parametrize("linkage", ["single", "complete", "average"])
def test_the_exercises_agree_with_the_oracles(linkage):
    X, _ = blobs(14, 2, 3)
    np.testing.assert_allclose(ahc.merge_heights(X, linkage), hierarchy.linkage(X, linkage)[:, 2])
    for threshold in (0.5, 2, 6, 99):
        peer = AgglomerativeClustering(None, distance_threshold=threshold, linkage=linkage).fit_predict(X)
        assert adjusted_rand_index(ahc.threshold_clusters(X, threshold, linkage), peer) == 1
        assert adjusted_rand_index(ahc.fit(X, linkage).cut(threshold=threshold), peer) == 1


def test_the_cut_is_strict():
    assert ahc.threshold_clusters(MARKS, 7, "single").tolist() == [0, 0, 1, 2, 3]
    assert ahc.fit(MARKS, "single").cut(threshold=7).tolist() == [0, 0, 1, 2, 3]
    assert ahc.fit(MARKS, "average").cut(threshold=11.5).max() == 2
    assert ahc.fit([1, 1, 2]).cut(threshold=0).tolist() == [0, 1, 2]
    assert not ahc.fit(MARKS).cut(threshold=np.inf).any()


def test_a_cut_stops_at_the_first_high_merge_even_if_a_later_one_is_lower():
    tree = ahc.fit([[0, 0], [2, 0], [1, 1.8]], "centroid")
    assert tree.heights == pytest.approx([2, 1.8])
    assert tree.cut(threshold=1.9).tolist() == [0, 1, 2]


@pytest.mark.parametrize(("X", "k"), [([4], 1), ([4, 9], 1), ([4] * 5, 1), ([0, 1, 20, 21, 40, 41], 3)])
def test_the_largest_gap_suggests_k(X, k):
    assert ahc.fit(X).suggest_k() == k


def test_centroid_linkage_does_not_search_every_row_after_every_merge():
    # In many dimensions one growing cluster is the nearest to almost every point.
    X, reads = np.random.default_rng(0).normal(size=(200, 100)), []

    class Counted(np.ndarray):
        def __getitem__(self, row):
            reads.append(row)
            return np.asarray(self)[row]

    table = ahc_kernels.distance_table(X, "centroid").view(Counted)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ahc_kernels, "distance_table", lambda *_, **__: table)
        ahc.fit(X, "centroid")
    assert len(X) < len(reads) < 20 * len(X)


def test_rounding_is_not_a_gap():
    assert ahc.fit(np.arange(12) / 10).suggest_k() == 1


def test_single_linkage_needs_no_table():
    X, _ = blobs(1500, 2, 3)
    tracemalloc.start()
    ahc.fit(X, "single")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * len(X)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: ahc.fit(MARKS, "median"), "'single', 'complete'"),
        (lambda: ahc.cluster_distance([1], [2], "ward"), "not 'ward'"),
        (lambda: ahc.fit(MARKS).cut(), "either k or threshold"),
        (lambda: ahc.fit(MARKS).cut(k=2, threshold=3), "either k or threshold"),
        (lambda: ahc.fit(MARKS).cut(k=6), "only 5 rows"),
        (lambda: ahc.fit(MARKS).cut(k=0), "k must"),
        (lambda: ahc.fit(MARKS).cut(threshold=np.nan), "threshold must"),
        (lambda: ahc.fit(np.zeros(100_000), "ward"), "80.0 GB of memory"),
        (lambda: ahc.fit(np.zeros(300_000), "single"), "200,000"),
        (lambda: next(ahc.steps(np.zeros(3000))), "Use fit"),
        (lambda: list(ahc.steps(MARKS, closest_pair=lambda D: (0, 0))), "merge with itself"),
    ],
)
def test_refusals_name_the_cause(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()


def test_a_students_functions_drive_the_steps():
    run = list(
        ahc.steps(
            MARKS,
            pairwise_distances=lambda X: (X - X.T) ** 2,
            closest_pair=lambda D: (len(D) - 1, 0),
            cluster_distance=lambda A, B, linkage: 42,
        )
    )
    assert [(step.pair, step.height) for step in run[1:3]] == [((0, 4), 625), ((0, 3), 42)]
