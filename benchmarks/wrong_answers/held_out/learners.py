"""Synthetic, model-written wrong answers to the course's exercises, in the manner of learners."""

_TEXT = '''
def column_means(X):
    means = []
    for column in X:
        means.append(sum(column) / len(column))
    return np.array(means)

def column_means(X):
    first = X[:, 0].mean()
    second = X[:, 1].mean()
    return np.array([first, second])

def row_lengths(X):
    return np.array([len(row) for row in X])

def row_lengths(X):
    total = 0
    lengths = []
    for row in X:
        for number in row:
            total += number ** 2
        lengths.append(np.sqrt(total))
    return np.array(lengths)

def predict(w, X):
    s = w[0] + X @ w[1:]
    if s > 0:
        return 1
    else:
        return -1

def predict(w, X):
    # multiply by the weights and add the bias
    sums = (X * w[1:] + w[0]).sum(axis=1)
    return np.where(sums > 0, 1, -1)

def predict(w, X):
    y = X.dot(w[1:]) + w[0]
    y[y <= 0] = -1
    y[y > 1] = 1
    return y

def boundary_line(w):
    # find where it crosses the two axes, then rise over run
    x_cross = -w[0] / w[1]
    y_cross = -w[0] / w[2]
    return y_cross / x_cross, y_cross

def boundary_line(w):
    slope = w[1] / w[2]
    intercept = w[0]
    return (slope, intercept)

def pattern_error(w, x, c):
    y = w[0] + np.sum(w[1:] * x)
    return 0.5 * (y - c) * y

def pattern_error(w, x, c):
    y = predict(w, np.array([x]))
    return 1/2 * (y - c) * (w * np.append(1, x))

def update_weights(w, x, c, eta):
    y = predict(w, np.array([x]))[0]
    rest = w[1:] - eta * 0.5 * (y - c) * x
    return np.array([w[0], *rest])

def update_weights(w, x, c, eta):
    E = pattern_error(w, x, c)
    return w - eta * E * np.append([1], x)

def update_weights(w, x, c, eta):
    v = np.array(w, float)
    inputs = [1, *x]
    for i in range(len(v)):
        y = predict(v, np.array([x]))[0]
        v[i] = v[i] - eta * (y - c) / 2 * inputs[i]
    return v

def sequential_epoch(w, X, c, eta):
    for i in range(len(X)):
        update_weights(w, X[i], c[i], eta)
    return w

def sequential_epoch(w, X, c, eta):
    for x in X:
        for target in c:
            w = update_weights(w, x, target, eta)
    return w

def batch_epoch(w, X, c, eta):
    results = [update_weights(w, X[i], c[i], eta) for i in range(len(c))]
    return np.mean(results, axis=0)

def batch_epoch(w, X, c, eta):
    y = predict(w, X)
    total = w
    for i in range(len(X)):
        if y[i] != c[i]:
            total[0] += eta * c[i]
            total[1:] = total[1:] + eta * c[i] * X[i]
    return total

def train_until_correct(w, X, c, eta, max_epochs):
    converged = False
    for e in range(max_epochs):
        before = w
        w = sequential_epoch(w, X, c, eta)
        if np.array_equal(before, w):  # nothing left to learn
            converged = True
            break
    return w, converged

def train_until_correct(w, X, c, eta, max_epochs):
    epochs = 0
    while list(predict(w, X)) != list(c):
        w = sequential_epoch(w, X, c, eta)
        if epochs == max_epochs:
            return w, False
    return w, True

def train_until_correct(w, X, c, eta, max_epochs):
    y = predict(w, X)
    for _ in range(max_epochs):
        if sum(y - c) == 0:
            return (w, True)
        w = sequential_epoch(w, X, c, eta)
        y = predict(w, X)
    return (w, sum(y - c) == 0)

def squared_distance(x, y):
    return (x - y) ** 2

def squared_distance(x, y):
    x1, x2 = x[0], x[1]
    y1, y2 = y[0], y[1]
    return float((x2 - x1) ** 2 + (y2 - y1) ** 2)

def manhattan_distance(x, y):
    blocks = 0
    for k in range(len(x)):
        blocks = blocks + x[k] - y[k]
    if blocks < 0:
        blocks = -blocks
    return blocks

def manhattan_distance(x, y):
    answer = np.abs(x - y).sum()
    print(answer)

def pairwise_distances(X):
    n = len(X)
    D = [[0.0] * n] * n
    for i in range(n):
        for j in range(n):
            D[i][j] = squared_distance(X[i], X[j]) ** 0.5
    return np.array(D)

def pairwise_distances(X):
    chart = []
    for a in X:
        for b in X:
            chart.append(np.sqrt(squared_distance(a, b)))
    return np.array(chart)

def standardise(X):
    # add a tiny number so we never divide by zero
    return (X - X.mean(axis=0)) / (X.std(axis=0) + 0.0001)

def standardise(X):
    Z = X.astype(float)
    for j in range(Z.shape[1]):
        for i in range(Z.shape[0]):
            if Z[:, j].std() == 0:
                Z[i, j] = 0
            else:
                Z[i, j] = (Z[i, j] - Z[:, j].mean()) / Z[:, j].std()
    return Z

def standardise(X):
    sigma = X.std(axis=0)
    if 0 in sigma:
        return np.zeros(X.shape)
    return (X - np.mean(X, 0)) / sigma

def centroid(points):
    lo = points.min(axis=0)
    hi = points.max(axis=0)
    return (lo + hi) / 2

def centroid(points):
    c = points[0]
    for p in points[1:]:
        c = (c + p) / 2
    return c

def assign(X, centroids):
    out = np.zeros(len(X), dtype=int)
    closest = np.inf
    for i in range(len(X)):
        for j in range(len(centroids)):
            d = np.linalg.norm(X[i] - centroids[j])
            if d < closest:
                closest = d
                out[i] = j
    return out

def assign(X, centroids):
    def nearest(p):
        return min(centroids, key=lambda m: ((p - m) ** 2).sum())
    return np.array([nearest(p) for p in X])

def assign(X, centroids):
    d0 = ((X - centroids[0]) ** 2).sum(axis=1)
    d1 = ((X - centroids[1]) ** 2).sum(axis=1)
    return np.where(d0 <= d1, 0, 1)

def update_centroids(X, labels, centroids):
    groups = {}
    for row, lab in zip(X, labels):
        if lab not in groups:
            groups[lab] = []
        groups[lab].append(row)
    return np.array([np.mean(g, axis=0) for g in groups.values()])

def update_centroids(X, labels, centroids):
    new = []
    for j, old in enumerate(centroids):
        # keep the old one in, so the cluster is never empty
        pts = np.vstack([X[labels == j], old])
        new.append(pts.mean(axis=0))
    return np.array(new)

def update_centroids(X, labels, centroids):
    centroids.astype(float)
    for j in set(labels):
        centroids[j] = np.mean(X[labels == j], axis=0)
    return centroids

def lloyd(X, centroids, max_iter):
    for i in range(max_iter):
        labels = assign(X, centroids)
        new_centroids = update_centroids(X, labels, centroids)
        centroids = new_centroids
        if np.array_equal(centroids, new_centroids):
            break
    labels = assign(X, centroids)
    return centroids, labels

def lloyd(X, centroids, max_iter):
    labels = assign(X, centroids)
    nxt = update_centroids(X, labels, centroids)
    if max_iter > 1 and not np.array_equal(nxt, centroids):
        lloyd(X, nxt, max_iter - 1)
    return nxt, assign(X, nxt)

def inertia(X, centroids, labels):
    return sum(min(np.sum((x - m) ** 2) for m in centroids) for x in X)

def inertia(X, centroids, labels):
    tot = 0
    for k in range(len(centroids)):
        tot += np.linalg.norm(X[labels == k] - centroids[k])
    return tot

def best_of_restarts(X, starts):
    best = None
    for start in starts:
        c, l = kmeans.lloyd(X, start, 300)
        inertia = inertia(X, c, l)
        if best is None or inertia < best[0]:
            best = (inertia, c, l)
    return best[1], best[2]

def best_of_restarts(X, starts):
    # pick the most promising start and then run it
    marks = [inertia(X, s, kmeans.assign(X, s)) for s in starts]
    return kmeans.lloyd(X, starts[marks.index(min(marks))], 300)

def seeding_probabilities(X, centroids):
    latest = centroids[-1]
    d = np.sum((X - latest) ** 2, axis=1)
    return d / np.sum(d)

def seeding_probabilities(X, centroids):
    p = np.zeros(len(X))
    for i, x in enumerate(X):
        p[i] = min(np.dot(x - m, x - m) for m in centroids)
    for i in range(len(p)):
        p[i] = p[i] / p.sum()
    return p

def quantise_image(image, palette):
    table = image.reshape(-1, 3)
    which = kmeans.assign(table, palette)
    return which.reshape(image.shape[0], image.shape[1])

def quantise_image(image, palette):
    new = image.copy()
    for line in new:
        for pixel in line:
            ds = [np.linalg.norm(pixel.astype(float) - colour) for colour in palette]
            pixel = palette[np.argmin(ds)]
    return new

def closest_pair(D):
    least = np.min(D[D > 0])
    where = np.argwhere(D == least)
    return int(where[0][0]), int(where[0][1])

def closest_pair(D):
    gaps = [D[i, i + 1] for i in range(len(D) - 1)]
    i = gaps.index(min(gaps))
    return (i, i + 1)

def cluster_distance(A, B, linkage):
    if linkage == "average":
        return np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))
    ds = [np.linalg.norm(a - b) for a in A for b in B]
    return min(ds) if linkage == "single" else max(ds)

def cluster_distance(A, B, linkage):
    ds = []
    for a, b in zip(A, B):
        ds.append(np.linalg.norm(a - b))
    if linkage == "single":
        return np.min(ds)
    if linkage == "complete":
        return np.max(ds)
    if linkage == "average":
        return np.mean(ds)

def merge_heights(X, linkage):
    ds = []
    for i in range(len(X)):
        for j in range(i):
            ds.append(cluster_distance(X[[i]], X[[j]], linkage))
    ds.sort()
    return np.array(ds[:len(X) - 1])

def merge_heights(X, linkage):
    pts = [row.astype(float) for row in X]
    out = []
    while len(pts) > 1:
        D = np.array([[np.linalg.norm(p - q) for q in pts] for p in pts])
        i, j = sorted(closest_pair(D))
        out.append(D[i][j])
        pts[i] = (pts[i] + pts[j]) / 2  # the merged cluster
        pts.pop(j)
    return np.array(out)

def merge_heights(X, linkage):
    clusters = [[i] for i in range(len(X))]
    heights = []
    for step in range(len(X) - 1):
        D = np.array([[cluster_distance(X[a], X[b], linkage) for a in clusters] for b in clusters])
        i, j = closest_pair(D)
        heights.append(D[i, j])
        clusters.append(clusters[i] + clusters[j])
        clusters.pop(i)
        clusters.pop(j)
    return np.array(heights)

def threshold_clusters(X, threshold, linkage):
    clusters = []
    labels = []
    for i in range(len(X)):
        for k, cl in enumerate(clusters):
            if cluster_distance(X[cl], X[[i]], linkage) < threshold:
                cl.append(i)
                labels.append(k)
                break
        else:
            labels.append(len(clusters))
            clusters.append([i])
    return np.array(labels)

def threshold_clusters(X, threshold, linkage):
    cs = [[i] for i in range(len(X))]
    d = 0
    while d < threshold and len(cs) > 1:
        d, i, j = min((cluster_distance(X[cs[i]], X[cs[j]], linkage), i, j)
                      for j in range(len(cs)) for i in range(j))
        cs[i] = cs[i] + cs[j]
        del cs[j]
    return np.array([k for r in range(len(X)) for k in range(len(cs)) if r in cs[k]])

def count_neighbours(board):
    out = np.zeros_like(board)
    for r in range(len(board)):
        for c in range(len(board[r])):
            for a, b in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]:
                try:
                    out[r][c] += board[r + a][c + b]
                except IndexError:
                    pass  # off the board
    return out

def count_neighbours(board):
    p = np.pad(board, 1)
    up, down = p[:-2, 1:-1], p[2:, 1:-1]
    left, right = p[1:-1, :-2], p[1:-1, 2:]
    return up + down + left + right

def count_neighbours(board):
    counts = np.zeros(board.shape, int)
    # TODO edges
    for i in range(1, board.shape[0] - 1):
        for j in range(1, board.shape[1] - 1):
            counts[i, j] = board[i-1:i+2, j-1:j+2].sum() - board[i, j]
    return counts

def next_generation(board):
    b = board.copy()
    for r, c in np.ndindex(b.shape):
        n = count_neighbours(b)[r, c]
        b[r, c] = 1 if n == 3 or (n == 2 and b[r, c]) else 0
    return b

def next_generation(board):
    counts = count_neighbours(board)
    new = np.zeros_like(board)
    for i in range(len(board)):
        for j in range(len(board[0])):
            if board[i, j] == 1 and counts[i, j] == 2 or 3:
                new[i, j] = 1
            elif board[i, j] == 0 and counts[i, j] == 3:
                new[i, j] = 1
    return new

def best_matching_unit(weights, x):
    d = np.linalg.norm(weights - x, axis=2)
    row = np.argmin(d.sum(axis=1))
    col = np.argmin(d.sum(axis=0))
    return int(row), int(col)

def best_matching_unit(weights, x):
    ds = []
    for row in weights:
        for unit in row:
            ds.append(np.sum((unit - x) ** 2))
    return np.argmin(ds)

def neighbourhood(shape, winner, sigma):
    def steps_away(r, c):
        return abs(r - winner[0]) + abs(c - winner[1])
    g = np.array([[steps_away(r, c) for c in range(shape[1])] for r in range(shape[0])])
    return np.exp(-(g ** 2) / (2 * sigma ** 2))

def neighbourhood(shape, winner, sigma):
    g2 = ((np.indices(shape).T - winner) ** 2).sum(axis=2).T
    h = np.exp(-g2 / (2 * sigma ** 2))
    return h / h.sum()  # shares add up to 1

def pull_towards(weights, x, eta, sigma):
    new = weights.astype(float)
    r, c = best_matching_unit(weights, x)
    h = neighbourhood(weights.shape[:2], (r, c), sigma)
    new[r, c] = new[r, c] + eta * h[r, c] * (x - new[r, c])
    return new

def pull_towards(weights, x, eta, sigma):
    win = best_matching_unit(weights, x)
    g = np.linalg.norm(weights - weights[win], axis=2, keepdims=True)
    h = np.exp(-g * g / (2 * sigma ** 2))
    return weights + eta * h * (x - weights)

def decay(start, end, t, steps):
    drop = (start - end) / steps
    return start - drop * t

def decay(start, end, t, steps):
    value = start
    for i in range(t):
        value = value * (end / start) ** (t / steps)
    return value

def train_map(weights, X, etas, sigmas):
    for x in X:
        for eta, sigma in zip(etas, sigmas):
            weights = pull_towards(weights, x, eta, sigma)
    return weights

def train_map(weights, X, etas, sigmas):
    T = len(etas)
    for t in range(T):
        e = decay(etas[0], etas[-1], t, T)
        s = decay(sigmas[0], sigmas[-1], t, T)
        for i in range(len(X)):
            weights = pull_towards(weights, X[i], e, s)
    return weights

def u_matrix(weights):
    sides = [np.roll(weights, s, axis=a) for a in (0, 1) for s in (1, -1)]
    return np.mean([np.linalg.norm(weights - other, axis=2) for other in sides], axis=0)

def u_matrix(weights):
    R, C = weights.shape[:2]
    U = np.empty((R, C))
    for r in range(R):
        for c in range(C):
            nbrs = []
            if r > 0: nbrs.append(weights[r - 1, c])
            if r < R - 1: nbrs.append(weights[r + 1, c])
            if c > 0: nbrs.append(weights[r, c - 1])
            if c < C - 1: nbrs.append(weights[r, c + 1])
            U[r, c] = np.linalg.norm(weights[r, c] - np.mean(nbrs, axis=0))
    return U

def cluster_errors(X, centroids, labels):
    errs = []
    for k in range(len(centroids)):
        pts = X[labels == k]
        errs.append(pts.var(axis=0).sum() if len(pts) else 0)
    return np.array(errs)

def cluster_errors(X, centroids, labels):
    errors = {}
    for i in range(len(X)):
        k = labels[i]
        errors[k] = errors.get(k, 0) + np.sum((X[i] - centroids[k]) ** 2)
    return errors

def quantisation_error(X, prototypes):
    err = 0
    for m in prototypes:
        err += min(np.sum((x - m) ** 2) for x in X)
    return err

def quantisation_error(X, prototypes):
    nearest = prototypes[kmeans.assign(X, prototypes)]
    return np.linalg.norm(X - nearest, axis=1).mean()

def silhouette(X, labels):
    D = distances.pairwise_distances(X)
    s = np.zeros(len(X))
    for i in range(len(X)):
        same = D[i, labels == labels[i]]
        if len(same) > 1:
            a = same.sum() / (len(same) - 1)
            b = D[i, labels != labels[i]].mean()
            s[i] = (b - a) / max(a, b)
    return s.mean()

def silhouette(X, labels):
    D = distances.pairwise_distances(X)
    per_cluster = []
    for k in np.unique(labels):
        ss = []
        for i in np.where(labels == k)[0]:
            others = [j for j in range(len(X)) if labels[j] == k and j != i]
            if not others:
                ss.append(0)
                continue
            a = D[i, others].mean()
            b = min(D[i, labels == o].mean() for o in set(labels) - {k})
            ss.append((b - a) / max(a, b))
        per_cluster.append(np.mean(ss))
    return np.mean(per_cluster)
'''

LEARNERS = [(source[4:source.index("(")], source + "\n") for source in _TEXT.strip().split("\n\n")]

# For each, in order, the lines of its bug and what that is. These were model-labelled before any card was seen.
LABELS = [
    ((3,), "Loops over the rows, not the columns."),
    ((2, 3, 4), "Handles only two columns."),
    ((2,), "Counts each row's numbers in place of measuring it."),
    ((2, 4), "The total is never reset between rows."),
    ((3, 4, 5, 6), "Tests a whole array with `if`, and returns one output."),
    ((3,), "Adds the bias once for each feature."),
    ((4,), "Sums between 0 and 1 are left as they are."),
    ((3, 5), "The slope has lost its sign, and fails where a weight is 0."),
    ((2, 3), "Both signs are lost, and the intercept is not divided."),
    ((2, 3), "Uses the sum where the output belongs."),
    ((3,), "Multiplies by the terms of the sum without adding them up."),
    ((4,), "The bias is never updated."),
    ((2, 3), "Steps by the error, not by its slope."),
    ((4, 5), "Predicts again after each weight has moved."),
    ((3,), "The updated weights are thrown away."),
    ((2, 3), "Pairs every row with every target."),
    ((3,), "Averages the changes in place of adding them."),
    ((3, 6, 7), "Changes its argument, and so also keeps integers."),
    ((6, 9), "Takes unchanged weights to mean success."),
    ((2, 4, 5, 6), "The count of epochs never goes up."),
    ((4, 8), "Errors of opposite signs cancel."),
    ((2,), "The squares are not added up."),
    ((2, 3, 4), "Subtracts within each point, and uses only two features."),
    ((4, 5, 6), "Drops the sign only after adding up."),
    ((3,), "Prints in place of returning."),
    ((3,), "Every row is the same list."),
    ((2, 3, 5, 6), "The table is one flat list."),
    ((3,), "A constant is added to the spread."),
    ((5, 8), "The mean and spread are taken from a column that is being changed."),
    ((3, 4), "One constant column turns the whole table to 0."),
    ((2, 3, 4), "Takes the middle of the range."),
    ((4,), "Halves at each point, so later points count for more."),
    ((3, 4), "The least distance is never reset between points."),
    ((3, 4), "Returns the nearest centroids, not their numbers."),
    ((2, 3, 4), "Handles only two centroids."),
    ((2, 7), "Clusters come in order of appearance, and empty ones vanish."),
    ((5,), "The old centroid is counted among the points."),
    ((2, 4), "The copy is thrown away, so the argument is changed and keeps its integers."),
    ((5, 6), "Compares after overwriting, so stops after one round."),
    ((5,), "The result of the recursive call is thrown away."),
    ((2,), "Measures to the nearest centroid, ignoring the labels."),
    ((4,), "Adds up the root of each cluster's total."),
    ((5,), "A variable hides the function `inertia`."),
    ((3, 4), "Compares the starts before running them."),
    ((2, 3), "Measures only to the latest centroid."),
    ((5, 6), "The total changes while it is being divided by."),
    ((4,), "Returns the palette's row numbers, not its colours."),
    ((6,), "Assigns to the loop's variable, so the image never changes."),
    ((2, 3), "Rules out every 0, not just the diagonal."),
    ((2, 3, 4), "Looks only at pairs of adjacent clusters."),
    ((3,), "Average linkage measures between the centroids."),
    ((3,), "Pairs the rows off, in place of trying every pair."),
    ((3, 4, 5, 6, 7), "Returns the smallest distances between points, and never merges."),
    ((5, 8), "Merges into a midpoint, ignoring the linkage."),
    ((9, 10), "The second pop uses an index that the first has shifted."),
    ((4, 5, 6, 7), "Puts each point in the first cluster near enough, and never merges clusters."),
    ((3, 4, 5, 7), "Merges before testing the threshold."),
    ((6, 7, 8), "An index of -1 wraps round."),
    ((3, 4, 5), "Leaves out the diagonal neighbours."),
    ((4, 5, 6), "Skips the border."),
    ((4,), "Counts neighbours on the board that is being changed."),
    ((6,), "`or 3` is always true."),
    ((3, 4), "Picks the row and the column separately."),
    ((6,), "Returns a flat index."),
    ((3,), "Uses the Manhattan distance on the grid."),
    ((4,), "Scales the shares to add up to 1."),
    ((5,), "Moves only the winner."),
    ((3,), "Takes neighbours by their weights, not by the grid."),
    ((2, 3), "Decays in a straight line."),
    ((3, 4), "Applies the whole factor t times."),
    ((2, 3), "The two loops are swapped."),
    ((4, 5), "Works out its own rates in place of using those given."),
    ((2,), "The map wraps round."),
    ((11,), "Measures to the neighbours' mean, in place of averaging the distances."),
    ((5,), "Uses the variance, ignoring the centroids."),
    ((2, 5, 6), "Returns a dict, with no entry for an empty cluster."),
    ((3, 4), "Finds the nearest point to each prototype."),
    ((3,), "Takes the mean of plain distances."),
    ((8,), "b is the mean over all the other clusters."),
    ((14, 15), "Averages the clusters' means, not the points' scores."),
]
