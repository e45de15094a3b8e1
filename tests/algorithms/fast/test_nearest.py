import numpy as np
import pytest
from scipy.spatial.distance import cdist

from mlcourse import kmeans
from mlcourse.algorithms.fast.nearest import Points, nearest, squared_errors

AWKWARD = {
    "plain": lambda X: X,
    "shifted": lambda X: X + 1e9,
    "far apart": lambda X: X + 1e9 * (np.arange(len(X)) % 3)[:, None],
    "an outlier": lambda X: np.vstack([X[:-1], X[-1] * 1e30]),
    "tiny": lambda X: X * 1e-100,
    "huge": lambda X: X * 1e100,
    "ties": np.round,
    "tenths": lambda X: np.round(X * 2) / 10,
    "all equal": np.ones_like,
}


@pytest.mark.parametrize("spoil", AWKWARD.values(), ids=AWKWARD)
@pytest.mark.parametrize(
    ("n", "d", "m"), [(40, 2, 5), (40, 9, 1), (9000, 1, 40), (900, 3, 300), (2000, 20, 7)]
)
def test_the_search_agrees_with_the_formula(spoil, n, d, m):
    X = spoil(np.random.default_rng(n).normal(size=(n, d)))
    prototypes = X[-m:]
    labels = nearest(X, prototypes)
    assert np.array_equal(labels, kmeans.assign(X, prototypes))
    table = cdist(prototypes, X, "sqeuclidean")
    np.testing.assert_allclose(squared_errors(X, prototypes, labels), table.min(axis=0))
    np.testing.assert_allclose(Points(X).squared_distances(prototypes[-7:]), table[-7:], rtol=0.01)


@pytest.mark.parametrize("far", [[1e3], [1e16, 1], [1e16], [1e60, 1e50]])
def test_prototypes_far_outside_the_data(far):
    rng = np.random.default_rng(0)
    X, prototypes = rng.normal(size=(500, 9)), rng.normal(size=(6, 9)) * np.resize(far, (6, 1))
    assert np.array_equal(nearest(X, prototypes), kmeans.assign(X, prototypes))


@pytest.mark.parametrize("n", [50, 5000])
def test_the_runner_up(n):
    X = np.random.default_rng(0).normal(size=(n, 3))
    first, second = cdist(X, X[:9]).argsort(axis=1).T[:2]
    assert np.array_equal(Points(X).nearest(X[:9], excluding=first), second)
