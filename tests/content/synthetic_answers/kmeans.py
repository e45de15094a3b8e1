import math
import statistics

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from tests.content.right_answers.vectorised import assign, inertia, lloyd, update_centroids
from tests.content.synthetic_answers.labels import right, wrong


@right("squared_distance")
def expanded(x, y):
    return x @ x - 2 * x @ y + y @ y


@right("squared_distance")
def root_and_back(x, y):
    return math.dist(x, y) ** 2


@wrong("squared_distance")
def drops_the_signs_first(x, y):
    return np.sum((abs(x) - abs(y)) ** 2)


@right("manhattan_distance")
def larger_less_smaller(x, y):
    return np.maximum(x, y).sum() - np.minimum(x, y).sum()


@wrong("manhattan_distance")
def set_of_gaps(x, y):
    return sum({abs(a - b) for a, b in zip(x, y, strict=True)})


@wrong("manhattan_distance")
def second_point_cast_like_the_first(x, y):
    return np.abs(x - y.astype(x.dtype)).sum()


@right("pairwise_distances")
def gram_matrix(X):
    G = np.asmatrix(X) * np.asmatrix(X).T
    return np.sqrt(np.maximum(G.diagonal() + G.diagonal().T - 2 * G, 0))


@wrong("pairwise_distances")
def rows_found_by_value(X):
    rows, D = X.tolist(), np.zeros((len(X), len(X)))
    for a in rows:
        for b in rows:
            D[rows.index(a), rows.index(b)] = math.dist(a, b)
    return D


@wrong("pairwise_distances")
def guards_the_root(X):
    return np.sqrt(cdist(X, X, "sqeuclidean") + 1e-6)


@right("standardise")
def mean_of_squares(X):
    spread = np.sqrt(np.maximum((X**2.0).mean(axis=0) - X.mean(axis=0) ** 2, 0))
    return (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) == 0, 1, spread)


@right("standardise")
def cleans_up_afterwards(X):
    return np.nan_to_num((X - X.mean(axis=0)) / X.std(axis=0))


@right("standardise")
def isclose_to_zero(X):
    spread = np.array([statistics.pstdev(column) for column in X.T.tolist()])
    return (X - X.mean(axis=0)) / np.where(np.isclose(spread, 0), np.inf, spread)


@wrong("standardise")
def leaves_a_constant_column(X):
    return np.where(X.std(axis=0) > 0, (X - X.mean(axis=0)) / X.std(axis=0), X)


@wrong("standardise")
def spread_at_least_one(X):
    return (X - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1)


@wrong("standardise")
def constant_if_the_ends_match(X):
    return np.where(X[0] == X[-1], 0, (X - X.mean(axis=0)) / X.std(axis=0))


@wrong("standardise")
def one_constant_column_spares_all(X):
    return (X - X.mean(axis=0)) / (X.std(axis=0) if X.std(axis=0).all() else 1)


@wrong("standardise")
def mends_only_the_first_constant_column(X):
    spread = X.std(axis=0)
    if spread.min() == 0:
        spread[spread.argmin()] = 1
    return (X - X.mean(axis=0)) / spread


@right("centroid")
def running_mean(points):
    mean = 0
    for count, point in enumerate(points, 1):
        mean = mean + (point - mean) / count
    return mean


@wrong("centroid", "changes_argument")
def adds_into_the_first_row(points):
    total = points[0]
    for point in points[1:]:
        total += point
    return total / len(points)


@wrong("centroid")
def distinct_points(points):
    return np.unique(points, axis=0).mean(axis=0)


@right("assign")
def largest_score(X, centroids):
    return (X @ centroids.T - (centroids**2).sum(axis=1) / 2).argmax(axis=1)


@right("assign")
def idxmin(X, centroids):
    return pd.DataFrame(cdist(X, centroids)).idxmin(axis=1).astype("category")


@right("assign")
def any_of_the_nearest(X, centroids):
    rng = np.random.default_rng()
    return [rng.choice(np.flatnonzero(row == row.min())) for row in cdist(X, centroids)]


@wrong("assign")
def best_starts_at_a_big_number(X, centroids):
    return [row.argmin() if row.min() < 99999 else 0 for row in cdist(X, centroids)]


@wrong("assign")
def zero_means_no_best_yet(X, centroids):
    labels = []
    for row in cdist(X, centroids):
        best = label = 0
        for j, distance in enumerate(row):
            if not best or distance < best:
                best, label = distance, j
        labels.append(label)
    return labels


@wrong("assign")
def every_tied_centroid(X, centroids):
    D = cdist(X, centroids)
    return np.where(D.min(axis=1, keepdims=True) == D)[1]


@wrong("assign")
def renumbers_the_labels(X, centroids):
    return np.unique(cdist(X, centroids).argmin(axis=1), return_inverse=True)[1]


@wrong("assign")
def table_typed_like_x(X, centroids):
    return cdist(X, centroids).astype(X.dtype).argmin(axis=1)


@wrong("assign")
def squares_typed_like_x(X, centroids):
    return cdist(X, centroids, "sqeuclidean").astype(X.dtype).argmin(axis=1)


@wrong("assign")
def centroids_typed_like_x(X, centroids):
    return cdist(X, centroids.astype(X.dtype)).argmin(axis=1)


@wrong("assign")
def points_typed_like_the_centroids(X, centroids):
    return cdist(X.astype(centroids.dtype), centroids).argmin(axis=1)


@right("update_centroids")
def add_at(X, labels, centroids):
    sums, counts = np.zeros(centroids.shape), np.bincount(labels, minlength=len(centroids))[:, None]
    np.add.at(sums, labels, X)
    return np.where(counts > 0, sums / counts, centroids)


@wrong("update_centroids")
def any_as_the_test_for_points(X, labels, centroids):
    return [X[labels == j].mean(axis=0) if X[labels == j].any() else m for j, m in enumerate(centroids)]


@wrong("update_centroids")
def any_on_the_row_numbers(X, labels, centroids):
    rows = [np.flatnonzero(labels == j) for j in range(len(centroids))]
    return [X[own].mean(axis=0) if own.any() else m for own, m in zip(rows, centroids, strict=True)]


@wrong("update_centroids", "truncates")
def result_typed_like_x(X, labels, centroids):
    return np.array(update_centroids(X, labels, centroids), dtype=X.dtype)


@wrong("update_centroids")
def empty_cluster_typed_like_x(X, labels, centroids):
    old = centroids.astype(X.dtype)
    return [X[labels == j].mean(axis=0) if j in labels else m for j, m in enumerate(old)]


@wrong("update_centroids")
def fancy_index_adds_once(X, labels, centroids):
    sums, counts = np.zeros(centroids.shape), np.bincount(labels, minlength=len(centroids))[:, None]
    sums[labels] += X
    return np.where(counts > 0, sums / counts, centroids)


@right("lloyd")
def until_the_labels_repeat(X, centroids, max_iter):
    labels = assign(X, centroids)
    for _ in range(max_iter):
        centroids = update_centroids(X, labels, centroids)
        before, labels = labels, assign(X, centroids)
        if list(before) == list(labels):
            break
    return centroids, labels


@right("lloyd")
def until_allclose(X, centroids, max_iter):
    for _ in range(max_iter):
        moved = update_centroids(X, assign(X, centroids), centroids)
        if np.allclose(moved, centroids):
            break
        centroids = moved
    return centroids, assign(X, centroids)


@right("lloyd")
def until_inertia_stops_falling(X, centroids, max_iter):
    for _ in range(max_iter):
        before = inertia(X, centroids, assign(X, centroids))
        centroids = update_centroids(X, assign(X, centroids), centroids)
        if inertia(X, centroids, assign(X, centroids)) >= before:
            break
    return centroids, assign(X, centroids)


@wrong("lloyd")
def old_labels_start_as_zeros(X, centroids, max_iter):
    labels = np.zeros(len(X))
    for _ in range(max_iter):
        before, labels = labels, assign(X, centroids)
        if np.array_equal(before, labels):
            break
        centroids = update_centroids(X, labels, centroids)
    return centroids, assign(X, centroids)


@wrong("lloyd")
def until_the_sizes_repeat(X, centroids, max_iter):
    for _ in range(max_iter):
        before = assign(X, centroids)
        centroids = update_centroids(X, before, centroids)
        if sorted(before) == sorted(assign(X, centroids)):
            break
    return centroids, assign(X, centroids)


@wrong("lloyd")
def coarse_tolerance(X, centroids, max_iter):
    for _ in range(max_iter):
        before, centroids = centroids, update_centroids(X, assign(X, centroids), centroids)
        if np.linalg.norm(before - centroids) < 1e-3:
            break
    return centroids, assign(X, centroids)


@wrong("lloyd")
def coarse_relative_tolerance(X, centroids, max_iter):
    for _ in range(max_iter):
        before, centroids = centroids, update_centroids(X, assign(X, centroids), centroids)
        if np.allclose(before, centroids, rtol=1e-3):
            break
    return centroids, assign(X, centroids)


@wrong("lloyd")
def empty_cluster_goes_back_to_its_start(X, centroids, max_iter):
    current = centroids
    for _ in range(max_iter):
        current = update_centroids(X, assign(X, current), centroids)
    return current, assign(X, current)


@wrong("lloyd")
def signed_shift(X, centroids, max_iter):
    for _ in range(max_iter):
        before, centroids = centroids, update_centroids(X, assign(X, centroids), centroids)
        if (centroids - before).max() < 1e-9:
            break
    return centroids, assign(X, centroids)


@wrong("lloyd")
def sorts_its_centroids(X, centroids, max_iter):
    centroids, labels = lloyd(X, centroids, max_iter)
    return np.array(sorted(centroids.tolist())), labels


@right("inertia")
def trace_of_the_scatter(X, centroids, labels):
    gaps = X - np.eye(len(centroids))[labels] @ centroids
    return np.trace(gaps.T @ gaps)


@wrong("inertia")
def own_means_for_centroids(X, centroids, labels):
    return sum(((X[labels == j] - X[labels == j].mean(axis=0)) ** 2).sum() for j in set(labels))


@wrong("inertia")
def k_from_the_labels(X, centroids, labels):
    return sum(((X[labels == j] - centroids[j]) ** 2).sum() for j in range(len(set(labels))))


@right("best_of_restarts")
def runs_keyed_by_inertia(X, starts):
    runs = {inertia(X, *run): run for run in (lloyd(X, start, 50) for start in starts)}
    return runs[min(runs)]


@wrong("best_of_restarts")
def sorts_tuples_that_can_tie(X, starts):
    return min((inertia(X, *run), *run) for run in (lloyd(X, start, 100) for start in starts))[1:]


@wrong("best_of_restarts")
def zero_means_no_run_yet(X, starts):
    least = best = None
    for start in starts:
        run = lloyd(X, start, 100)
        if not least or inertia(X, *run) < least:
            least, best = inertia(X, *run), run
    return best


@wrong("best_of_restarts")
def stops_at_the_first_worse_run(X, starts):
    best = lloyd(X, starts[0], 100)
    for start in starts[1:]:
        if inertia(X, *(run := lloyd(X, start, 100))) > inertia(X, *best):
            break
        best = run
    return best


@wrong("best_of_restarts", "judges_the_starts")
def inertia_from_the_start(X, starts):
    runs = [lloyd(X, start, 100) for start in starts]
    return runs[np.argmin([inertia(X, start, run[1]) for start, run in zip(starts, runs, strict=True)])]


@wrong("best_of_restarts")
def least_starts_at_a_big_number(X, starts):
    least, best = 1e6, None
    for run in (lloyd(X, start, 100) for start in starts):
        if inertia(X, *run) < least:
            least, best = inertia(X, *run), run
    return best


@right("seeding_probabilities")
def shares_as_a_series(X, centroids):
    return pd.DataFrame(cdist(X, centroids) ** 2).min(axis=1).pipe(lambda squares: squares / squares.sum())


@wrong("seeding_probabilities")
def ignores_zero_distances(X, centroids):
    squares = cdist(X, centroids) ** 2
    nearest = np.nan_to_num(np.where(squares > 0, squares, np.inf).min(axis=1), posinf=0)
    return nearest / nearest.sum()


@wrong("seeding_probabilities")
def in_tests_any_coordinate(X, centroids):
    nearest = np.array([0 if x in centroids else cdist([x], centroids).min() ** 2 for x in X])
    return nearest / nearest.sum()


@right("quantise_image")
def pixel_by_pixel(image, palette):
    result = image.copy()
    for row, col in np.ndindex(image.shape[:2]):
        result[row, col] = min(palette, key=lambda colour: math.dist(colour, image[row, col]))
    return result


@right("quantise_image")
def scaled_to_one(image, palette):
    return palette[cdist(image.reshape(-1, 3) / 255, palette / 255).argmin(axis=1).reshape(image.shape[:2])]


@wrong("quantise_image")
def channel_by_channel(image, palette):
    gaps = np.abs(image[:, :, None].astype(int) - palette)
    return palette[gaps.argmin(axis=2), np.arange(3)]


@wrong("quantise_image")
def squares_in_sixteen_bits(image, palette):
    squares = ((image[:, :, None].astype(int) - palette) ** 2).sum(axis=3)
    return palette[squares.astype(np.uint16).argmin(axis=2)]


@wrong("quantise_image")
def scales_by_the_brightest(image, palette):
    scaled = image / 255 if image.max() > 1 else image
    return palette[cdist(scaled.reshape(-1, 3), palette / 255).argmin(axis=1)].reshape(image.shape)


@right("cluster_errors")
def weighted_bincount(X, centroids, labels):
    return np.bincount(labels, ((X - centroids[labels]) ** 2).sum(axis=1), len(centroids))


@wrong("cluster_errors", "truncates")
def errors_typed_like_the_labels(X, centroids, labels):
    errors = np.array([0] * len(centroids))
    for x, label in zip(X, labels, strict=True):
        errors[label] += ((x - centroids[label]) ** 2).sum()
    return errors


@wrong("cluster_errors")
def a_lone_point_has_no_error(X, centroids, labels):
    return [((X[labels == k] - m) ** 2).sum() * (sum(labels == k) > 1) for k, m in enumerate(centroids)]


@wrong("quantisation_error")
def nearest_by_manhattan(X, prototypes):
    return ((X - prototypes[cdist(X, prototypes, "cityblock").argmin(axis=1)]) ** 2).sum()


@right("silhouette")
def by_groupby(X, labels):
    totals, sizes = pd.DataFrame(cdist(X, X)).groupby(labels).sum(), pd.Series(labels).value_counts()
    scores = []
    for i, own in enumerate(labels):
        a, b = totals[i][own] / (sizes[own] - 1), (totals[i] / sizes).drop(own).min()
        scores.append((b - a) / max(a, b) if sizes[own] > 1 else 0)
    return sum(scores) / len(scores)


def _silhouette(X, labels, own=lambda row, i, same: np.delete(row, i)[np.delete(same, i)], rival=None):
    scores = []
    for i, row in enumerate(cdist(X, X)):
        means = {k: row[labels == k].mean() for k in set(labels) - {labels[i]}}
        b = means[rival(i, means)] if rival else min(means.values())
        mates = own(row, i, labels == labels[i])
        scores.append((b - mates.mean()) / max(b, mates.mean()) if len(mates) else 0)
    return np.array(scores)


@wrong("silhouette", "drops_duplicates")
def leaves_itself_out_by_distance(X, labels):
    return _silhouette(X, labels, own=lambda row, i, same: row[same & (row > 0)]).mean()


@wrong("silhouette")
def mean_of_the_clusters_means(X, labels):
    return pd.Series(_silhouette(X, labels)).groupby(labels).mean().mean()


@wrong("silhouette")
def rival_by_centroid(X, labels):
    def rival(i, others):
        return min(others, key=lambda k: math.dist(X[i], X[labels == k].mean(axis=0)))

    return _silhouette(X, labels, rival=rival).mean()
