"""Every reference takes lists, integers and `uint8`, and leaves its arguments alone."""

import numpy as np
import pytest

from mlcourse import ahc, distances, evaluation, kmeans, life, perceptron

X = [[3, 250], [200, 5], [9, 240], [255, 0], [100, 90]]
M, LABELS, W, C = [[10, 201], [180, 7]], [0, 1, 0, 1, 1], [1, 200, 3], [1, -1, 1, -1, -1]
BOARD = [[0, 1, 0], [0, 1, 1], [1, 1, 0], [0, 0, 1]]
CALLS = [
    (perceptron.predict, W, X),
    (perceptron.pattern_error, W, X[1], -1),
    (perceptron.update_weights, W, X[1], -1, 2),
    (perceptron.boundary_line, W),
    (perceptron.sequential_epoch, W, X, C, 2),
    (perceptron.batch_epoch, W, X, C, 2),
    (perceptron.train_until_correct, W, X, C, 2, 5),
    (distances.squared_distance, X[0], X[1]),
    (distances.manhattan_distance, X[0], X[1]),
    (distances.pairwise_distances, X),
    (distances.standardise, X),
    (kmeans.centroid, X),
    (kmeans.assign, X, M),
    (kmeans.update_centroids, X, LABELS, M),
    (kmeans.lloyd, X, M, 5),
    (kmeans.inertia, X, M, LABELS),
    (kmeans.best_of_restarts, X, [M, X[:2]]),
    (kmeans.seeding_probabilities, X, M),
    (kmeans.quantise_image, [[[3, 250, 9], [200, 5, 7]]], [[190, 9, 9], [9, 255, 0]]),
    (ahc.closest_pair, [[0, 9, 4], [9, 0, 2], [4, 2, 0]]),
    (ahc.cluster_distance, X, M, "average"),
    (ahc.merge_heights, X, "complete"),
    (ahc.threshold_clusters, X, 60, "single"),
    (life.count_neighbours, BOARD),
    (life.next_generation, BOARD),
    (evaluation.cluster_errors, X, M, LABELS),
    (evaluation.quantisation_error, X, M),
    (evaluation.silhouette, X, LABELS),
]


def read_only(argument, dtype):
    if not isinstance(argument, list):
        return argument
    array = np.array(argument, dtype=int if argument is C else dtype)
    array.flags.writeable = False
    return array


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call[0].__name__)
@pytest.mark.parametrize("dtype", [float, int, np.uint8])
def test_the_kind_of_number_makes_no_difference(call, dtype):
    function, *arguments = call
    np.testing.assert_equal(function(*(read_only(a, dtype) for a in arguments)), function(*arguments))
