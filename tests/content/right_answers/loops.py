"""Right answers as a beginner writes them: plain loops and lists, each built on the one before."""

import math

import numpy as np


def column_means(X):
    return [sum(row[j] for row in X) / len(X) for j in range(len(X[0]))]


def row_lengths(X):
    return [math.sqrt(sum(value * value for value in row)) for row in X]


def weighted_sum(w, x):
    total = w[0]
    for i in range(len(x)):
        total = total + w[i + 1] * x[i]
    return total


def predict(w, X):
    outputs = []
    for x in X:
        if weighted_sum(w, x) > 0:
            outputs.append(1)
        else:
            outputs.append(-1)
    return outputs


def pattern_error(w, x, c):
    y = predict(w, [x])[0]
    return (y - c) * weighted_sum(w, x) / 2


def update_weights(w, x, c, eta):
    y = predict(w, [x])[0]
    inputs = [1, *x]
    return [w[i] - eta * (y - c) / 2 * inputs[i] for i in range(len(w))]


def boundary_line(w):
    return [-w[1] / w[2], -w[0] / w[2]]


def sequential_epoch(w, X, c, eta):
    for i in range(len(X)):
        w = update_weights(w, X[i], c[i], eta)
    return w


def batch_epoch(w, X, c, eta):
    total = [0] * len(w)
    for i in range(len(X)):
        moved = update_weights(w, X[i], c[i], eta)
        for j in range(len(w)):
            total[j] += moved[j] - w[j]
    return [w[j] + total[j] for j in range(len(w))]


def train_until_correct(w, X, c, eta, max_epochs):
    epoch = 0
    while epoch < max_epochs:
        w = sequential_epoch(w, X, c, eta)
        epoch += 1
        if list(predict(w, X)) == list(c):
            return w, True
    return w, False


def squared_distance(x, y):
    total = 0
    for i in range(len(x)):
        total += (x[i] - y[i]) ** 2
    return total


def manhattan_distance(x, y):
    total = 0
    for a, b in zip(x, y, strict=True):
        total += a - b if a > b else b - a
    return total


def pairwise_distances(X):
    table = np.zeros((len(X), len(X)))
    for i in range(len(X)):
        for j in range(i):
            table[i][j] = table[j][i] = math.sqrt(squared_distance(X[i], X[j]))
    return table


def standardise(X):
    n, d = X.shape
    result = np.zeros((n, d))
    for j in range(d):
        mean = sum(X[:, j]) / n
        spread = math.sqrt(sum((value - mean) ** 2 for value in X[:, j]) / n)
        if spread != 0:
            for i in range(n):
                result[i, j] = (X[i, j] - mean) / spread
    return result


def centroid(points):
    total = [0] * len(points[0])
    for point in points:
        for j in range(len(point)):
            total[j] += point[j]
    return [value / len(points) for value in total]


def assign(X, centroids):
    labels = np.zeros(len(X))
    for i in range(len(X)):
        best = math.inf
        for j in range(len(centroids)):
            distance = squared_distance(X[i], centroids[j])
            if distance <= best:
                best, labels[i] = distance, j
    return labels


def update_centroids(X, labels, centroids):
    moved = []
    for j in range(len(centroids)):
        members = [X[i] for i in range(len(X)) if labels[i] == j]
        moved.append(centroid(members) if len(members) > 0 else list(centroids[j]))
    return np.array(moved)


def lloyd(X, centroids, max_iter):
    labels = assign(X, centroids)
    for _ in range(max_iter):
        centroids = update_centroids(X, labels, centroids)
        before, labels = labels, assign(X, centroids)
        if list(before) == list(labels):
            break
    return centroids, labels


def inertia(X, centroids, labels):
    return sum(squared_distance(X[i], centroids[int(labels[i])]) for i in range(len(X)))


def best_of_restarts(X, starts):
    best, least = None, None
    for start in starts:
        centroids, labels = lloyd(X, start, 100)
        score = inertia(X, centroids, labels)
        if least is None or score <= least:
            best, least = (centroids, labels), score
    return best


def seeding_probabilities(X, centroids):
    squares = [min(squared_distance(x, m) for m in centroids) for x in X]
    total = sum(squares)
    return [square / total for square in squares]


def quantise_image(image, palette):
    result = np.zeros_like(image)
    for row in range(image.shape[0]):
        labels = assign(image[row].tolist(), palette.tolist())
        for col in range(image.shape[1]):
            result[row, col] = palette[int(labels[col])]
    return result


def closest_pair(D):
    best = (1, 0)
    for i in range(len(D)):
        for j in range(i):
            if D[i][j] <= D[best[0]][best[1]]:
                best = (i, j)
    return best


def cluster_distance(A, B, linkage):
    distances = [math.dist(a, b) for a in A for b in B]
    if linkage == "single":
        return min(distances)
    if linkage == "complete":
        return max(distances)
    return sum(distances) / len(distances)


def merge_heights(X, linkage):
    clusters, heights = [[i] for i in range(len(X))], []
    while len(clusters) > 1:
        table = [[cluster_distance(X[a], X[b], linkage) for b in clusters] for a in clusters]
        i, j = sorted(closest_pair(table))
        heights.append(table[i][j])
        clusters[i] += clusters.pop(j)
    return heights


def threshold_clusters(X, threshold, linkage):
    clusters = [[i] for i in range(len(X))]
    while len(clusters) > 1:
        table = [[cluster_distance(X[a], X[b], linkage) for b in clusters] for a in clusters]
        i, j = sorted(closest_pair(table))
        if table[i][j] >= threshold:
            break
        clusters[i] += clusters.pop(j)
    labels = [0] * len(X)
    for number, cluster in enumerate(clusters):
        for i in cluster:
            labels[i] = number + 1
    return labels


def count_neighbours(board):
    rows, cols = len(board), len(board[0])
    counts = [[0] * cols for _ in range(rows)]
    for row in range(rows):
        for col in range(cols):
            for r in range(row - 1, row + 2):
                for c in range(col - 1, col + 2):
                    if (r, c) != (row, col) and 0 <= r < rows and 0 <= c < cols:
                        counts[row][col] += board[r][c]
    return counts


def next_generation(board):
    counts, after = count_neighbours(board), np.zeros(board.shape)
    for row in range(len(board)):
        for col in range(len(board[0])):
            if board[row][col] == 1:
                after[row][col] = 0 if counts[row][col] < 2 or counts[row][col] > 3 else 1
            elif counts[row][col] == 3:
                after[row][col] = 1
    return after


def best_matching_unit(weights, x):
    best, least = None, math.inf
    for col in range(weights.shape[1]):
        for row in range(weights.shape[0]):
            if math.dist(weights[row][col], x) < least:
                best, least = [row, col], math.dist(weights[row][col], x)
    return best


def neighbourhood(shape, winner, sigma):
    return [
        [math.exp(-(math.dist((row, col), winner) ** 2) / (2 * sigma * sigma)) for col in range(shape[1])]
        for row in range(shape[0])
    ]


def pull_towards(weights, x, eta, sigma):
    h = neighbourhood(weights.shape[:2], best_matching_unit(weights, x), sigma)
    moved = np.zeros(weights.shape)
    for row, col, j in np.ndindex(weights.shape):
        moved[row, col, j] = weights[row, col, j] + eta * h[row][col] * (x[j] - weights[row, col, j])
    return moved


def decay(start, end, t, steps):
    value = start
    for _ in range(t):
        value *= (end / start) ** (1 / steps)
    return value


def train_map(weights, X, etas, sigmas):
    for epoch in range(len(etas)):
        for i in range(len(X)):
            weights = pull_towards(weights, X[i], etas[epoch], sigmas[epoch])
    return weights


def u_matrix(weights):
    rows, cols, _ = weights.shape
    heights = np.zeros((rows, cols))
    for row in range(rows):
        for col in range(cols):
            distances = []
            for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
                if 0 <= r < rows and 0 <= c < cols:
                    distances.append(math.dist(weights[row, col], weights[r, c]))
            heights[row, col] = sum(distances) / len(distances)
    return heights


def cluster_errors(X, centroids, labels):
    errors = [0] * len(centroids)
    for i in range(len(X)):
        errors[labels[i]] += squared_distance(X[i], centroids[labels[i]])
    return errors


def quantisation_error(X, prototypes):
    return sum(min(squared_distance(x, m) for m in prototypes) for x in X)


def silhouette(X, labels):
    total = 0
    for i in range(len(X)):
        distances = {}
        for j in range(len(X)):
            if j != i:
                distances.setdefault(labels[j], []).append(math.dist(X[i], X[j]))
        means = {label: sum(found) / len(found) for label, found in distances.items()}
        if labels[i] in means:
            a = means.pop(labels[i])
            b = min(means.values())
            total += (b - a) / max(a, b)
    return total / len(X)
