"""Synthetic, model-written wrong answers in the style of beginners."""
SOURCES = '''
def column_means(X):
    return np.array([sum(col) / len(X[0]) for col in X.T])

def row_lengths(X):
    return np.array([len(row) for row in X])

def predict(w, X):
    total = np.sum(X * w[1:]) + w[0]
    if total > 0:
        return 1
    return -1

def predict(w, X):
    return np.sign(X @ w[1:])

def boundary_line(w):
    return w[1], w[0]

def pattern_error(w, x, c):
    y = w[0] + np.dot(w[1:], x)
    return 0.5 * (y - c) ** 2

def update_weights(w, x, c, eta):
    y = 1 if w[0] + w[1:] @ x > 0 else -1
    for i in range(len(x)):
        w[i + 1] -= eta * 0.5 * (y - c) * x[i]
    return w

def sequential_epoch(w, X, c, eta):
    for i in range(len(X)):
        x = np.append(1, X[i])
        y = 1 if w @ x > 0 else -1
        new_w = w - eta * 0.5 * (y - c[i]) * x
    return new_w

def batch_epoch(w, X, c, eta):
    changes = []
    for x, t in zip(X, c):
        x = np.append(1, x)
        changes.append(eta * (np.sign(w @ x) - t) * x / 2)
    return w - np.sum(changes)

def squared_distance(x, y):
    return np.sum(x ** 2 - y ** 2)

def manhattan_distance(x, y):
    return abs(x[0] - y[0]) + abs(x[1] - y[1])

def pairwise_distances(X):
    result = []
    for a in X:
        for b in X:
            result.append(sum((a - b) ** 2))
    return np.array(result)

def standardise(X):
    return (X - X.min(axis=0)) / (X.max(axis=0) - X.min(axis=0))

def centroid(points):
    return (points.max(axis=0) + points.min(axis=0)) / 2

def assign(X, centroids):
    out = []
    for x in X:
        ds = [np.linalg.norm(x - c) for c in centroids]
        out.append(min(ds))
    return out

def update_centroids(X, labels, centroids):
    new = centroids.astype(float)
    for x, k in zip(X, labels):
        new[k] = (new[k] + x) / 2
    return new

def inertia(X, centroids, labels):
    total = 0
    for c in centroids:
        for x in X:
            total += np.sum((x - c) ** 2)
    return total

def best_of_restarts(X, starts):
    tables = [((X[:, None] - s) ** 2).sum(axis=2) for s in starts]
    i = np.argmin([t.min(axis=1).sum() for t in tables])
    return starts[i], tables[i].argmin(axis=1)

def seeding_probabilities(X, centroids):
    d = np.linalg.norm(X - centroids[-1], axis=1)
    return d / sum(d)

def closest_pair(D):
    smallest = D[D > 0].min()
    return np.where(D == smallest)

def cluster_distance(A, B, linkage):
    d = [np.linalg.norm(a - b) for a in A for b in B]
    if linkage == "single" or "Single":
        return min(d)
    elif linkage == "complete":
        return max(d)
    return np.mean(d)

def threshold_clusters(X, threshold, linkage):
    labels = np.arange(len(X))
    for i in range(len(X)):
        for j in range(i + 1, len(X)):
            if np.linalg.norm(X[i] - X[j]) < threshold:
                labels[j] = labels[i]
    return labels

def next_generation(board):
    new = board.copy()
    for i in range(len(new)):
        for j in range(len(new[0])):
            n = new[max(0, i - 1):i + 2, max(0, j - 1):j + 2].sum() - new[i, j]
            new[i, j] = 1 if n in (2, 3) else 0
    return new

def best_matching_unit(weights, x):
    scores = weights @ x
    return np.unravel_index(scores.argmax(), scores.shape)

def pull_towards(weights, x, eta, sigma):
    g = np.linalg.norm(weights - x, axis=2, keepdims=True)
    return weights + eta * np.exp(-g ** 2 / (2 * sigma ** 2)) * (x - weights)

def decay(start, end, t, steps):
    for i in range(t):
        start = start * (end / start) ** (1 / steps)
    return start

def u_matrix(weights):
    U = np.zeros(weights.shape[:2])
    for i in range(1, len(U) - 1):
        for j in range(1, len(U[0]) - 1):
            near = [weights[i - 1, j], weights[i + 1, j], weights[i, j - 1], weights[i, j + 1]]
            U[i, j] = np.linalg.norm(near - weights[i, j]) / 4
    return U

def cluster_errors(X, centroids, labels):
    errors = {}
    for x, k in zip(X, labels):
        errors[k] = errors.get(k, 0) + sum((x - centroids[k]) ** 2)
    return errors

def quantisation_error(X, prototypes):
    total = 0
    for p in prototypes:
        total += min(np.linalg.norm(p - x) for x in X)
    return total ** 2

def centroid(points):
    print(points.mean(axis=0))
'''
LEARNERS = [(s[4:s.index("(")], s + "\n") for s in SOURCES.strip().split("\n\n")]
