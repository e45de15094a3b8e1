"""Right answers as a NumPy expert writes them: broadcasting, einsum and the expanded square."""

import numpy as np


def expanded(A, B):
    A, B = A.astype(float), B.astype(float)
    return np.maximum((A * A).sum(1)[:, None] - 2 * A @ B.T + (B * B).sum(1), 0)


def with_ones(X):
    return np.c_[np.ones(len(X)), X]


def column_means(X):
    return np.ones(len(X)) @ X / len(X)


def row_lengths(X):
    return np.linalg.norm(X, axis=1)


def predict(w, X):
    return 2.0 * (with_ones(X) @ w > 0) - 1


def pattern_error(w, x, c):
    return np.maximum(0, -c * (np.r_[1, x] @ w))


def update_weights(w, x, c, eta):
    return w + eta * c * np.r_[1, x] * (predict(w, x[None])[0] != c)


def boundary_line(w):
    return -w[[1, 0]] / w[2]


def sequential_epoch(w, X, c, eta):
    w = w.astype(float)
    for x, target in zip(with_ones(X), c, strict=True):
        if (w @ x > 0) != (target > 0):
            w += eta * target * x
    return w


def batch_epoch(w, X, c, eta):
    wrong = predict(w, X) != c
    return w + eta * np.einsum("n,nd->d", c[wrong], with_ones(X)[wrong])


def train_until_correct(w, X, c, eta, max_epochs):
    for _ in range(max_epochs):
        w = sequential_epoch(w, X, c, eta)
    return w, (predict(w, X) == c).all()


def squared_distance(x, y):
    return x @ x - 2 * x @ y + y @ y


def manhattan_distance(x, y):
    return np.linalg.norm(x - y, ord=1)


def pairwise_distances(X):
    return np.sqrt(expanded(X, X))


def standardise(X):
    spread = X.std(0)
    return np.divide(X - X.mean(0), spread, out=np.zeros(X.shape), where=~np.isclose(spread, 0))


def centroid(points):
    return np.einsum("nd->d", points / len(points))


def assign(X, centroids):
    return ((centroids**2).sum(1) - 2 * X @ centroids.T).argmin(1)


def update_centroids(X, labels, centroids):
    members = np.eye(len(centroids))[labels]
    counts = members.sum(0)[:, None]
    return np.where(counts > 0, members.T @ X / counts, centroids)


def lloyd(X, centroids, max_iter):
    for _ in range(max_iter):
        moved = update_centroids(X, assign(X, centroids), centroids)
        if np.allclose(moved, centroids):
            break
        centroids = moved
    return centroids, assign(X, centroids)


def inertia(X, centroids, labels):
    return expanded(X, centroids)[np.arange(len(X)), labels].sum()


def best_of_restarts(X, starts):
    runs = [lloyd(X, start, 300) for start in starts]
    return runs[np.argmin([inertia(X, *run) for run in runs])]


def seeding_probabilities(X, centroids):
    squares = expanded(X, centroids).min(1)
    return squares / squares.sum()


def quantise_image(image, palette):
    gaps = image[..., None, :].astype(np.int32) - palette
    return palette[np.einsum("hwkc,hwkc->hwk", gaps, gaps).argmin(-1)]


def closest_pair(D):
    pairs = np.transpose(np.triu_indices(len(D), 1))
    return pairs[D[tuple(pairs.T)].argmin()]


def cluster_distance(A, B, linkage):
    return {"single": np.min, "complete": np.max, "average": np.mean}[linkage](np.sqrt(expanded(A, B)))


def lance_williams(X, linkage):
    D, sizes, labels = np.sqrt(expanded(X, X)), np.ones(len(X)), np.arange(len(X))
    np.fill_diagonal(D, np.inf)
    for _ in range(len(X) - 1):
        i, j = np.unravel_index(D.argmin(), D.shape)
        height, rows = D[i, j], D[[i, j]]
        mean = np.average(rows, axis=0, weights=sizes[[i, j]])
        D[i] = D[:, i] = {"single": rows.min(0), "complete": rows.max(0), "average": mean}[linkage]
        D[j] = D[:, j] = D[i, i] = np.inf
        sizes[i] += sizes[j]
        labels = np.where(labels == j, i, labels)
        yield height, labels


def merge_heights(X, linkage):
    return np.array([height for height, _ in lance_williams(X, linkage)])


def threshold_clusters(X, threshold, linkage):
    return [
        np.arange(len(X)),
        *(labels for height, labels in lance_williams(X, linkage) if height < threshold),
    ][-1]


def count_neighbours(board):
    return np.lib.stride_tricks.sliding_window_view(np.pad(board, 1), (3, 3)).sum((2, 3)) - board


def next_generation(board):
    return (count_neighbours(board) | board) == 3


def best_matching_unit(weights, x):
    return np.unravel_index(np.linalg.norm(weights - x, axis=-1).argmin(), weights.shape[:2])


def neighbourhood(shape, winner, sigma):
    return np.outer(
        *(np.exp(-0.5 * ((np.arange(n) - at) / sigma) ** 2) for n, at in zip(shape, winner, strict=True))
    )


def pull_towards(weights, x, eta, sigma):
    share = eta * neighbourhood(weights.shape[:2], best_matching_unit(weights, x), sigma)[..., None]
    return (1 - share) * weights + share * x


def decay(start, end, t, steps):
    return np.geomspace(start, end, steps + 1)[t]


def train_map(weights, X, etas, sigmas):
    for step in range(len(etas) * len(X)):
        epoch, row = divmod(step, len(X))
        weights = pull_towards(weights, X[row], etas[epoch], sigmas[epoch])
    return weights


def u_matrix(weights):
    padded = np.pad(weights.astype(float), ((1, 1), (1, 1), (0, 0)), constant_values=np.nan)
    beside = np.stack([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])
    return np.nanmean(np.linalg.norm(beside - weights, axis=-1), axis=0)


def cluster_errors(X, centroids, labels):
    return np.bincount(labels, expanded(X, centroids)[np.arange(len(X)), labels], len(centroids))


def quantisation_error(X, prototypes):
    return expanded(X, prototypes).min(1).sum()


def silhouette(X, labels):
    own = labels[:, None] == np.unique(labels)
    totals, sizes = np.sqrt(expanded(X, X)) @ own, own.sum(0)
    company = own @ sizes - 1
    a, b = totals[own] / company, np.where(own, np.inf, totals / sizes).min(1)
    return np.where(company > 0, (b - a) / np.maximum(a, b), 0).mean()
