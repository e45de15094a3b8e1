import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.cluster import KMeans

from mlcourse import evaluation
from tests.algorithms.samples import blobs, quick, tied_points


def test_cluster_errors_by_hand():
    assert evaluation.cluster_errors([[0], [2], [9]], [[1], [50], [6]], [0, 0, 2]).tolist() == [2, 0, 9]


def test_errors_add_up_to_scikit_learns_inertia():
    X, _ = blobs(90, 3, 4)
    peer = KMeans(4, n_init=1, random_state=0).fit(X)
    inertia = pytest.approx(peer.inertia_)
    assert evaluation.cluster_errors(X, peer.cluster_centers_, peer.labels_).sum() == inertia
    assert evaluation.quantisation_error(X + 1e9, peer.cluster_centers_ + 1e9) == inertia


@quick
@given(X=tied_points(least=5), k=st.integers(2, 4))
def test_silhouette_agrees_with_scikit_learn(X, k):
    labels = np.array(list("dbca"))[np.arange(len(X)) % k]
    peer = metrics.silhouette_score(X, labels, metric="minkowski")
    assert evaluation.silhouette(X, labels) == pytest.approx(peer)


def test_silhouette_at_the_extremes():
    assert evaluation.silhouette([1, 2, 9], [0, 1, 2]) == 0
    assert evaluation.silhouette([5, 5, 5, 5], [0, 0, 1, 1]) == 0
    with pytest.raises(ValueError, match="at least two"):
        evaluation.silhouette([1, 2, 9], [0, 0, 0])


@quick
@given(st.lists(st.tuples(st.integers(-1, 3), st.sampled_from("abc")), min_size=1, max_size=20))
def test_adjusted_rand_index_agrees_with_scikit_learn(pairs):
    first, second = zip(*pairs, strict=True)
    peer = metrics.adjusted_rand_score(first, second)
    assert evaluation.adjusted_rand_index(first, second) == pytest.approx(peer)


def test_adjusted_rand_index_needs_equal_lengths():
    with pytest.raises(ValueError, match="3 rows but 2"):
        evaluation.adjusted_rand_index([0, 1, 1], [0, 1])
