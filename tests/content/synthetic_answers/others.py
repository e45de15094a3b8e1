import math
from itertools import combinations

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist, squareform

from tests.content.right_answers.vectorised import (
    best_matching_unit,
    cluster_distance,
    count_neighbours,
    merge_heights,
    neighbourhood,
    pull_towards,
    threshold_clusters,
)
from tests.content.synthetic_answers.labels import right, wrong


@right("closest_pair")
def masked_diagonal(D):
    return divmod(np.ma.masked_array(D, np.eye(len(D))).argmin(), len(D))


@right("closest_pair")
def condensed(D):
    return list(combinations(range(len(D)), 2))[squareform(D).argmin()][::-1]


@right("closest_pair")
def puts_the_diagonal_back(D):
    np.fill_diagonal(D, D.max() + 1)
    pair = np.argwhere(D.min() == D)[-1]
    np.fill_diagonal(D, 0)
    return pair


@wrong("closest_pair")
def diagonal_only_as_big_as_the_largest(D):
    return np.unravel_index((D + np.eye(len(D)) * D.max()).argmin(), D.shape)


@wrong("closest_pair")
def first_two_rows_that_hold_the_least(D):
    D = D + np.diag([np.inf] * len(D))
    return np.where(D.min() == D)[0][:2]


@wrong("closest_pair")
def infinity_in_a_table_of_integers(D):
    D = D.copy()
    np.fill_diagonal(D, np.inf)
    return np.unravel_index(D.argmin(), D.shape)


@wrong("closest_pair")
def diagonal_at_a_big_number(D):
    return np.unravel_index((D + np.eye(len(D)) * 9999).argmin(), D.shape)


@wrong("cluster_distance")
def hausdorff_for_complete(A, B, linkage):
    D = cdist(A, B)
    return max(D.min(0).max(), D.min(1).max()) if linkage == "complete" else cluster_distance(A, B, linkage)


@wrong("cluster_distance")
def root_of_the_mean_square(A, B, linkage):
    return {"single": np.min, "complete": np.max, "average": np.mean}[linkage](cdist(A, B) ** 2) ** 0.5


@wrong("cluster_distance")
def set_of_distances(A, B, linkage):
    return {"single": min, "complete": max, "average": np.mean}[linkage](list(set(cdist(A, B).flat)))


@right("merge_heights")
def lance_williams(X, linkage):
    D, sizes, heights = cdist(X, X) + np.diag([np.inf] * len(X)), np.ones(len(X)), []
    for _ in X[1:]:
        i, j = np.unravel_index(D.argmin(), D.shape)
        heights.append(D[i, j])
        mean = (sizes[i] * D[i] + sizes[j] * D[j]) / (sizes[i] + sizes[j])
        D[i] = D[:, i] = {"single": np.minimum(D[i], D[j]), "complete": np.maximum(D[i], D[j])}.get(
            linkage, mean
        )
        D[j] = D[:, j] = D[i, i] = np.inf
        sizes[i] += sizes[j]
    return heights


@wrong("merge_heights")
def spanning_tree_drops_zeros(X, linkage):
    return (
        sorted(minimum_spanning_tree(cdist(X, X)).data) if linkage == "single" else merge_heights(X, linkage)
    )


@wrong("merge_heights")
def distinct_heights(X, linkage):
    return np.unique(merge_heights(X, linkage))


def _merged(X, linkage, threshold=np.inf, size=lambda a, b: a + b):
    D, sizes = cdist(X, X) + np.diag([np.inf] * len(X)), np.ones(len(X))
    labels, heights = np.arange(len(X)), []
    while D.min() < threshold:
        i, j = np.unravel_index(D.argmin(), D.shape)
        heights.append(D[i, j])
        mean = (sizes[i] * D[i] + sizes[j] * D[j]) / (sizes[i] + sizes[j])
        D[i] = D[:, i] = {"single": np.minimum(D[i], D[j]), "complete": np.maximum(D[i], D[j])}.get(
            linkage, mean
        )
        D[j] = D[:, j] = D[i, i] = np.inf
        sizes[i], labels[labels == j] = size(sizes[i], sizes[j]), i
    return heights, labels


@wrong("merge_heights")
def sizes_grow_by_one(X, linkage):
    return _merged(X, linkage, size=lambda a, b: a + 1)[0]


@wrong("threshold_clusters")
def sizes_grow_by_one_before_the_cut(X, threshold, linkage):
    return _merged(X, linkage, threshold, size=lambda a, b: a + 1)[1]


@right("threshold_clusters")
def labels_by_size_from_one(X, threshold, linkage):
    labels = list(threshold_clusters(X, threshold, linkage))
    order = sorted(set(labels), key=labels.count)
    return [order.index(label) + 1 for label in labels]


@wrong("threshold_clusters", "ignores_linkage")
def components_whatever_the_linkage(X, threshold, linkage):
    return connected_components(cdist(X, X) < threshold)[1]


@wrong("threshold_clusters")
def sorts_its_labels(X, threshold, linkage):
    return sorted(threshold_clusters(X, threshold, linkage))


@wrong("threshold_clusters")
def no_threshold_if_zero(X, threshold, linkage):
    return threshold_clusters(X, threshold or np.inf, linkage)


@wrong("threshold_clusters")
def labels_by_the_first_equal_row(X, threshold, linkage):
    labels, rows = threshold_clusters(X, threshold, linkage), X.tolist()
    return [labels[rows.index(row)] for row in rows]


@wrong("threshold_clusters")
def joins_the_first_near_point(X, threshold, linkage):
    if linkage != "single":
        return threshold_clusters(X, threshold, linkage)
    labels = np.arange(len(X))
    for i, j in combinations(range(len(X)), 2):
        if math.dist(X[i], X[j]) < threshold:
            labels[j] = labels[i]
    return labels


@right("count_neighbours")
def mean_filter(board):
    return ndimage.uniform_filter(board.astype(float), 3, mode="constant") * 9 - board


@wrong("count_neighbours", "edge_repeated")
def convolves_with_reflection(board):
    return ndimage.convolve(board, np.ones((3, 3), int)) - board


@wrong("count_neighbours", "slice_from_minus_one")
def slice_from_minus_one(board):
    counts = [board[r - 1 : r + 2, c - 1 : c + 2].sum() - board[r, c] for r, c in np.ndindex(board.shape)]
    return np.reshape(counts, board.shape)


@wrong("count_neighbours")
def same_row_many_times(board):
    counts = [[0] * board.shape[1]] * len(board)
    for (r, c), count in np.ndenumerate(count_neighbours(board)):
        counts[r][c] = count
    return counts


@right("next_generation")
def bitwise_trick(board):
    return (np.asarray(count_neighbours(board), int) | board) == 3


@wrong("next_generation")
def born_with_six_too(board):
    counts = count_neighbours(board)
    return np.where(board, np.isin(counts, (2, 3)), np.isin(counts, (3, 6)))


@wrong("next_generation")
def remainder_of_four(board):
    counts = count_neighbours(board)
    return (counts == 3) | (board == 1) & (counts % 5 == 2)


@right("best_matching_unit")
def row_then_column(weights, x):
    distances = np.linalg.norm(weights - x, axis=-1)
    row = distances.min(axis=1).argmin()
    return [float(row), float(distances[row].argmin())]


@wrong("best_matching_unit")
def row_and_column_apart(weights, x):
    distances = np.linalg.norm(weights - x, axis=-1)
    return distances.min(axis=1).argmin(), distances.min(axis=0).argmin()


@wrong("best_matching_unit")
def x_typed_like_the_weights(weights, x):
    return best_matching_unit(weights, x.astype(weights.dtype))


@wrong("best_matching_unit")
def distances_typed_like_the_weights(weights, x):
    distances = np.linalg.norm(weights - x, axis=-1).astype(weights.dtype)
    return np.unravel_index(distances.argmin(), distances.shape)


@right("neighbourhood")
def outer_product(shape, winner, sigma):
    bells = [np.exp(-0.5 * ((np.arange(n) - at) / sigma) ** 2) for n, at in zip(shape, winner, strict=True)]
    return np.outer(*bells)


@wrong("neighbourhood")
def cut_off_at_three_sigma(shape, winner, sigma):
    h = neighbourhood(shape, winner, sigma)
    return np.where(h > np.exp(-4.5), h, 0)


@wrong("neighbourhood", "transposed")
def meshgrid_default(shape, winner, sigma):
    rows, cols = np.meshgrid(*map(range, shape))
    return np.exp(-((rows - winner[0]) ** 2 + (cols - winner[1]) ** 2) / (2 * sigma**2))


@wrong("neighbourhood")
def e_to_three_places(shape, winner, sigma):
    return 2.718 ** np.log(neighbourhood(shape, winner, sigma))


@wrong("pull_towards")
def skips_faint_neighbours(weights, x, eta, sigma):
    h = neighbourhood(weights.shape[:2], best_matching_unit(weights, x), sigma)[..., None]
    return weights + eta * h * (h > 1e-3) * (x - weights)


@wrong("pull_towards")
def nothing_to_do_if_the_winner_matches(weights, x, eta, sigma):
    if np.array_equal(weights[tuple(best_matching_unit(weights, x))], x):
        return weights
    return pull_towards(weights, x, eta, sigma)


@wrong("pull_towards")
def clipped_like_colours(weights, x, eta, sigma):
    return np.clip(pull_towards(weights, x, eta, sigma), 0, 255)


@right("decay")
def multiplies_step_by_step(start, end, t, steps):
    for _ in range(t):
        start, steps = start * (end / start) ** (1 / steps), steps - 1
    return start


@right("decay")
def looks_it_up(start, end, t, steps):
    return np.geomspace(start, end, steps + 1)[t]


@wrong("decay")
def never_below_the_end(start, end, t, steps):
    return max(end, start * (end / start) ** (t / steps))


@wrong("decay")
def arrives_a_step_early(start, end, t, steps):
    return start * (end / start) ** (t / max(steps - 1, 1))


@wrong("train_map")
def winners_found_once_an_epoch(weights, X, etas, sigmas):
    for eta, sigma in zip(etas, sigmas, strict=True):
        for x, winner in [(x, best_matching_unit(weights, x)) for x in X]:
            weights = weights + eta * neighbourhood(weights.shape[:2], winner, sigma)[..., None] * (
                x - weights
            )
    return weights


@wrong("train_map")
def schedule_as_a_dictionary(weights, X, etas, sigmas):
    for eta, sigma in dict(zip(etas, sigmas, strict=True)).items():
        for x in X:
            weights = pull_towards(weights, x, eta, sigma)
    return weights


@wrong("train_map")
def stops_once_settled(weights, X, etas, sigmas):
    for eta, sigma in zip(etas, sigmas, strict=True):
        before = weights
        for x in X:
            weights = pull_towards(weights, x, eta, sigma)
        if np.abs(weights - before).max() < 1e-4:
            break
    return weights


def _gaps(weights, fill):
    padded = np.pad(weights.astype(float), ((1, 1), (1, 1), (0, 0)), constant_values=fill)
    beside = [padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]]
    return np.linalg.norm(beside - weights, axis=3)


@right("u_matrix")
def padded_with_nan(weights):
    return np.nanmean(_gaps(weights, np.nan), axis=0)


@wrong("u_matrix")
def counts_the_nonzero_gaps(weights):
    gaps = np.nan_to_num(_gaps(weights, np.nan))
    return gaps.sum(axis=0) / np.maximum(np.count_nonzero(gaps, axis=0), 1)


@wrong("u_matrix")
def mean_of_the_two_directions(weights):
    gaps = _gaps(weights, np.nan)
    return np.nanmean([np.nanmean(gaps[:2], axis=0), np.nanmean(gaps[2:], axis=0)], axis=0)
