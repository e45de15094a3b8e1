import numpy as np
import pytest
from scipy.spatial.distance import cdist, cityblock, sqeuclidean
from sklearn.preprocessing import StandardScaler

from mlcourse import distances
from tests.algorithms.samples import MARKS, blobs

X, _ = blobs(30, 4, 3)


def test_the_lectures_table_of_marks():
    assert distances.pairwise_distances(MARKS).tolist() == [
        [0, 3, 18, 10, 25],
        [3, 0, 21, 13, 28],
        [18, 21, 0, 8, 7],
        [10, 13, 8, 0, 15],
        [25, 28, 7, 15, 0],
    ]


def test_distances_agree_with_scipy():
    assert distances.squared_distance(X[0], X[1]) == pytest.approx(sqeuclidean(X[0], X[1]))
    assert distances.manhattan_distance(X[0], X[1]) == pytest.approx(cityblock(X[0], X[1]))
    np.testing.assert_allclose(distances.pairwise_distances(X + 1e9), cdist(X, X))


@pytest.mark.parametrize("shift", [0, 1e9])
def test_standardise_agrees_with_scikit_learn(shift):
    np.testing.assert_allclose(distances.standardise(X + shift), StandardScaler().fit_transform(X))


@pytest.mark.parametrize("value", [0, 0.1, 7, 1e9 + 0.1])
def test_a_constant_column_becomes_zero(value):
    assert not distances.standardise([[value, 1], [value, 2], [value, 4]])[:, 0].any()
