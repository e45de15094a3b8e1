"""Synthetic, model-written answers: right ones, each with small slips."""
SLIPS = []


def add(name, source, *slips):
    SLIPS.extend((name, source, old, new) for old, new in slips)


add("predict", '''def predict(w, X):
    out = []
    for row in X:
        s = w[0]
        for j in range(len(row)):
            s = s + w[j + 1] * row[j]
        out.append(1 if s > 0 else -1)
    return np.array(out)
''', ("w[j + 1]", "w[j]"), ("s = s + w", "s = w"), ("    return", "        return"))
add("boundary_line", '''def boundary_line(w):
    bias, a, b = w
    slope = -a / b
    intercept = -bias / b
    return slope, intercept
''', ("-bias / b", "-bias / a"), ("-a / b", "-a // b"))
add("batch_epoch", '''def batch_epoch(w, X, c, eta):
    A = np.hstack([np.ones((len(X), 1)), X])
    y = np.where(A @ w > 0, 1, -1)
    err = (y - c) / 2
    return w - eta * (err @ A)
''', ("np.ones", "np.zeros"), ("(y - c) / 2", "y - c / 2"), ("1, -1)", "1, 0)"))
add("train_until_correct", '''def train_until_correct(w, X, c, eta, max_epochs):
    w = w.astype(float)
    epoch = 0
    while epoch < max_epochs:
        for x, t in zip(X, c):
            y = 1 if w[0] + w[1:] @ x > 0 else -1
            w = w - eta * 0.5 * (y - t) * np.append(1, x)
        epoch += 1
        if np.all(np.where(w[0] + X @ w[1:] > 0, 1, -1) == c):
            return w, True
    return w, False
''', ("epoch = 0", "epoch = 1"), ("np.all", "np.any"), ("append(1, x)", "append(x, 1)"),
    ("        epoch += 1", "            epoch += 1"))
add("pairwise_distances", '''def pairwise_distances(X):
    n = len(X)
    D = np.zeros((n, n))
    for i in range(n):
        for j in range(i):
            d = np.sqrt(np.sum((X[i] - X[j]) ** 2))
            D[i, j] = d
            D[j, i] = d
    return D
''', ("range(i)", "range(i - 1)"), ("D[j, i]", "D[j, j]"), ("np.zeros", "np.ones"))
add("standardise", '''def standardise(X):
    Z = np.zeros(X.shape)
    for j in range(X.shape[1]):
        col = X[:, j]
        if col.max() > col.min():
            Z[:, j] = (col - col.mean()) / col.std()
    return Z
''', ("col.std()", "X.std()"), ("(col - col.mean())", "col - col.mean()"), ("> col.min", ">= col.min"))
add("assign", '''def assign(X, centroids):
    labels = []
    for x in X:
        best, best_d = 0, np.inf
        for k, m in enumerate(centroids):
            d = ((x - m) ** 2).sum()
            if d < best_d:
                best = k
                best_d = d
        labels.append(best)
    return np.array(labels)
''', ("                best_d = d", "            best_d = d"), ("0, np.inf", "0, 100"),
    ("((x - m) ** 2).sum()", "(x - m).sum() ** 2"))
add("lloyd", '''def lloyd(X, centroids, max_iter):
    def nearest(C):
        return np.linalg.norm(X[:, None] - C, axis=2).argmin(axis=1)
    C = centroids.astype(float)
    for _ in range(max_iter):
        old = C.copy()
        labels = nearest(C)
        for j in np.unique(labels):
            C[j] = X[labels == j].mean(axis=0)
        if (old == C).all():
            break
    return C, nearest(C)
''', ("C.copy()", "C"), ("labels = nearest(C)", "labels = nearest(centroids)"), (".all()", ".any()"),
    ("mean(axis=0)", "mean()"))
add("inertia", '''def inertia(X, centroids, labels):
    total = 0.0
    for i in range(len(X)):
        diff = X[i] - centroids[labels[i]]
        total += np.dot(diff, diff)
    return total
''', ("len(X)", "len(centroids)"), ("dot(diff, diff)", "dot(diff, X[i])"), ("+=", "=+"))
add("seeding_probabilities", '''def seeding_probabilities(X, centroids):
    d = np.array([min(np.sum((x - m) ** 2) for m in centroids) for x in X])
    p = d / d.sum()
    return p
''', ("min(", "sum("), ("d.sum()", "d.max()"), ("return p", "return d"))
add("quantise_image", '''def quantise_image(image, palette):
    pixels = image.reshape(-1, 3).astype(float)
    d = ((pixels[:, None] - palette[None]) ** 2).sum(axis=2)
    index = d.argmin(axis=1)
    return palette[index].reshape(image.shape)
''', (".astype(float)", ""), ("palette[index]", "pixels[index]"))
add("closest_pair", '''def closest_pair(D):
    pair = (0, 1)
    for i in range(len(D)):
        for j in range(i + 1, len(D)):
            if D[i, j] < D[pair]:
                pair = (i, j)
    return pair
''', ("i + 1, len(D)", "i + 1, len(D) - 1"), ("pair = (0, 1)", "pair = (0, 0)"))
add("merge_heights", '''def merge_heights(X, linkage):
    f = {"single": np.min, "complete": np.max, "average": np.mean}[linkage]
    D = np.sqrt(((X[:, None] - X) ** 2).sum(-1))
    groups = [[i] for i in range(len(X))]
    heights = []
    while len(groups) > 1:
        d, a, b = min((f(D[groups[a]][:, groups[b]]), a, b) for b in range(len(groups)) for a in range(b))
        heights.append(d)
        groups[a] += groups[b]
        del groups[b]
    return np.array(heights)
''', ("> 1", "> 2"), ("del groups[b]", "del groups[a]"), ("np.mean", "np.median"), ("+= groups", "= groups"))
add("count_neighbours", '''def count_neighbours(board):
    rows, cols = board.shape
    out = np.zeros((rows, cols), dtype=int)
    for r in range(rows):
        for c in range(cols):
            block = board[max(r - 1, 0):r + 2, max(c - 1, 0):c + 2]
            out[r, c] = block.sum() - board[r, c]
    return out
''', ("c + 2", "c + 1"), ("max(r - 1, 0)", "r - 1"), ("- board[r, c]", "- 1"))
add("neighbourhood", '''def neighbourhood(shape, winner, sigma):
    r, c = np.indices(shape)
    g2 = (r - winner[0]) ** 2 + (c - winner[1]) ** 2
    h = np.exp(-g2 / (2 * sigma ** 2))
    return h
''', ("winner[1]", "winner[0]"), ("2 + (c", "2 - (c"), ("(2 * sigma ** 2)", "(2 * sigma) ** 2"))
add("train_map", '''def train_map(weights, X, etas, sigmas):
    W = weights.astype(float)
    rr, cc = np.indices(W.shape[:2])
    for t in range(len(etas)):
        for x in X:
            d = ((W - x) ** 2).sum(axis=2)
            r, c = divmod(d.argmin(), W.shape[1])
            h = np.exp(-((rr - r) ** 2 + (cc - c) ** 2) / (2 * sigmas[t] ** 2))
            W += etas[t] * h[:, :, None] * (x - W)
    return W
''', ("(W - x)", "(weights - x)"), ("sigmas[t]", "sigmas[0]"), ("W.shape[1]", "W.shape[0]"))
add("silhouette", '''def silhouette(X, labels):
    scores = []
    for i, x in enumerate(X):
        d = np.linalg.norm(X - x, axis=1)
        own = labels == labels[i]
        if own.sum() == 1:
            scores.append(0)
            continue
        a = d[own].sum() / (own.sum() - 1)
        b = min(d[labels == k].mean() for k in set(labels) if k != labels[i])
        scores.append((b - a) / max(a, b))
    return np.mean(scores)
''', ("continue", "break"), ("max(a, b)", "min(a, b)"), ("k != labels[i]", "k != i"), ("== 1", "<= 2"))
add("decay", '''def decay(start, end, t, steps):
    ratio = end / start
    fraction = t / steps
    return start * ratio ** fraction
''', ("end / start", "start / end"), ("t / steps", "t // steps"), ("**", "*"))
