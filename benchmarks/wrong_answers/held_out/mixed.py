"""Synthetic answers, model-labelled before the checker was run: blunders, wrong ideas, and two bugs at once."""

WRONG = [
    dict(exercise='predict', source='''def predict(w, X):
    out = []
    for row in X:
        s = w[0] + np.dot(w[1:], row)
        if s > 0:
            out.append(1)
        else:
            out.append(-1)
        return np.array(out)
''', lines=[9], bug='return is inside the loop, so only the first row is classified'),
    dict(exercise='predict', source='''def predict(w, X):
    y = np.zeros(len(X), dtype=int)
    total = w[0]
    for i in range(len(X)):
        for j in range(X.shape[1]):
            total = total + w[j + 1] * X[i, j]
        y[i] = 1 if total > 0 else -1
    return y
''', lines=[3, 4, 5], bug='the sum is not reset for each row'),
    dict(exercise='predict', source='''def predict(w, X):
    n, d = X.shape
    result = []
    for i in range(n):
        s = w[0]
        for j in range(d):
            s += w[j] * X[i][j]
        result.append(1 if s > 0 else -1)
    return np.array(result)
''', lines=[7], bug='w[j] should be w[j + 1]'),
    dict(exercise='predict', source='''def predict(w, X):
    sums = X @ w[1:] + w[0]
    return np.sign(sums)
''', lines=[3], bug='uses sign, so a sum of 0 gives 0'),
    dict(exercise='predict', source='''def predict(w, X):
    threshold = w[0]
    activation = X.dot(w[1:])
    return np.where(activation > threshold, 1, -1)
''', lines=[2, 4], bug='treats the bias as a threshold to exceed'),
    dict(exercise='predict', source='''def predict(w, X):
    ones = np.ones((len(X), 1))
    Xb = np.hstack([X, ones])
    s = Xb @ w
    return np.where(s >= 0, 1, -1)
''', lines=[3, 5], bug='ones are put last, and >= is used'),
    dict(exercise='boundary_line', source='''def boundary_line(w):
    w0, w1, w2 = w
    slope = -w1 / w2
    intercept = -w0 / w1
    return slope, intercept
''', lines=[4], bug='intercept is divided by w1'),
    dict(exercise='boundary_line', source='''def boundary_line(w):
    m = -w[1] / w[2]
    b = -w[0] / w[2]
    print(m, b)
''', lines=[4], bug='prints and does not return'),
    dict(exercise='boundary_line', source='''def boundary_line(w):
    # move everything to the other side
    slope = -w[1]
    intercept = -w[0]
    return (float(slope), float(intercept))
''', lines=[3, 4, 5], bug='takes the weights as the slope and intercept without dividing by w2'),
    dict(exercise='boundary_line', source='''def boundary_line(w):
    slope = -w[2] / w[1]
    intercept = w[0] / w[2]
    return slope, intercept
''', lines=[2, 3], bug='slope is upside down and the intercept lacks its minus'),
    dict(exercise='pattern_error', source='''def pattern_error(w, x, c):
    s = np.dot(w, np.append(1, x))
    y = 1 if s > 0 else -1
    return 0.5 * y - c * s
''', lines=[4], bug='brackets missing round y - c'),
    dict(exercise='pattern_error', source='''def pattern_error(w, x, c):
    y = predict(w, np.array([x]))[0]
    full = np.append(x, 1)
    return 0.5 * (y - c) * np.dot(w, full)
''', lines=[3], bug="append's arguments are swapped, so the 1 goes last"),
    dict(exercise='pattern_error', source='''def pattern_error(w, x, c):
    y = predict(w, np.array([x]))[0]
    x1 = np.append(1, x)
    wx = w * x1
    E = (y - c) / 2 * wx
    return E
''', lines=[4, 5, 6], bug='elementwise product is never summed'),
    dict(exercise='pattern_error', source='''def pattern_error(w, x, c):
    y = predict(w, np.array([x]))[0]
    error = 0.5 * (y - c) ** 2
    return float(error)
''', lines=[3, 4], bug='uses the squared error'),
    dict(exercise='pattern_error', source='''def pattern_error(w, x, c):
    total = w[0]
    for wi, xi in zip(w[1:], x):
        total += wi * xi
    return abs(total)
''', lines=[5], bug='returns the size of the sum whether or not the answer was right'),
    dict(exercise='pattern_error', source='''def pattern_error(w, x, c):
    y = predict(w, np.array([x]))[0]
    s = w[1:] @ x
    return 0.5 * (c - y) * s
''', lines=[3, 4], bug='no bias in the sum and c - y for y - c'),
    dict(exercise='update_weights', source='''def update_weights(w, x, c, eta):
    y = predict(w, np.array([x]))[0]
    new = w.copy()
    xs = np.append(1, x)
    for i in range(len(w)):
        new[i] = w[i] - eta * 0.5 * (y - c) * xs[i]
    return new
''', lines=[3], bug='the copy keeps the integer dtype'),
    dict(exercise='update_weights', source='''def update_weights(w, x, c, eta):
    y = predict(w, np.array([x]))[0]
    inputs = [1] + list(x)
    new_w = w.astype(float)
    for i in range(len(x)):
        new_w[i] -= eta * (y - c) / 2 * inputs[i]
    return new_w
''', lines=[5], bug='the loop stops one short, so the last weight is not updated'),
    dict(exercise='update_weights', source='''def update_weights(w, x, c, eta):
    x = np.append(1, x)
    y = 1 if w @ x > 0 else -1
    if y != c:
        return w + eta * c * x
''', lines=[4, 5], bug='nothing is returned when the pattern is right'),
    dict(exercise='update_weights', source='''def update_weights(w, x, c, eta):
    xb = np.concatenate(([1], x))
    y = np.dot(w, xb)
    return w - eta * 0.5 * (y - c) * xb
''', lines=[3], bug='uses the raw sum as y, as in the delta rule'),
    dict(exercise='update_weights', source='''def update_weights(w, x, c, eta):
    E = pattern_error(w, x, c)
    step = eta * E * np.append(1, x)
    return w - step
''', lines=[2, 3], bug="scales the step by the pattern's error instead of half (y - c)"),
    dict(exercise='update_weights', source='''def update_weights(w, x, c, eta):
    y = predict(w, x.reshape(1, -1))[0]
    delta = eta * (y - c) * np.append(1, x)
    return w + delta
''', lines=[3, 4], bug='half is missing and the sign is flipped'),
    dict(exercise='sequential_epoch', source='''def sequential_epoch(w, X, c, eta):
    new_w = w.astype(float)
    for i in range(len(X)):
        new_w = update_weights(w, X[i], c[i], eta)
    return new_w
''', lines=[4], bug='each step starts from the original w'),
    dict(exercise='sequential_epoch', source='''def sequential_epoch(w, X, c, eta):
    weights = np.array(w, dtype=float)
    for x, target in zip(X, c):
        update_weights(weights, x, target, eta)
    return weights
''', lines=[4], bug='the result of update_weights is thrown away'),
    dict(exercise='sequential_epoch', source='''def sequential_epoch(w, X, c, eta):
    i = 1
    while i < len(X):
        w = update_weights(w, X[i], c[i], eta)
        i += 1
    return w
''', lines=[2], bug='loop starts at 1'),
    dict(exercise='sequential_epoch', source='''def sequential_epoch(w, X, c, eta):
    y = predict(w, X)
    w = w.astype(float)
    for i, x in enumerate(X):
        w = w - eta * 0.5 * (y[i] - c[i]) * np.append(1, x)
    return w
''', lines=[2, 4, 5], bug='predictions are made once before the loop'),
    dict(exercise='sequential_epoch', source='''def sequential_epoch(w, X, c, eta):
    w = w.astype(float)
    for x, t in zip(X, c):
        while predict(w, np.array([x]))[0] != t:
            w = update_weights(w, x, t, eta)
    return w
''', lines=[4], bug='keeps updating on a row until it is right'),
    dict(exercise='sequential_epoch', source='''def sequential_epoch(w, X, c, eta):
    current = w.astype(float)
    for i in range(len(X) - 1):
        current += update_weights(current, X[i], c[i], eta)
    return current
''', lines=[3, 4], bug='adds the new weights to the old, and skips the last row'),
    dict(exercise='batch_epoch', source='''def batch_epoch(w, X, c, eta):
    change = np.zeros(len(w))
    for i in range(len(X)):
        change = update_weights(w, X[i], c[i], eta) - w
    return w + change
''', lines=[4], bug='= for +=, so only the last change is kept'),
    dict(exercise='batch_epoch', source='''def batch_epoch(w, X, c, eta):
    y = predict(w, X)
    Xb = np.column_stack([np.ones(len(X)), X])
    delta = -eta * 0.5 * (y - c) @ Xb
    print("delta", delta)
    return delta
''', lines=[6], bug='returns only the change'),
    dict(exercise='batch_epoch', source='''def batch_epoch(w, X, c, eta):
    changes = []
    for x, t in zip(X, c):
        changes.append(update_weights(w, x, t, eta) - w)
    total = np.sum(changes)
    return w + total
''', lines=[5], bug='sum has no axis'),
    dict(exercise='batch_epoch', source='''def batch_epoch(w, X, c, eta):
    results = [update_weights(w, X[i], c[i], eta) for i in range(len(X))]
    return np.mean(results, axis=0)
''', lines=[2, 3], bug='averages the updated weights'),
    dict(exercise='batch_epoch', source='''def batch_epoch(w, X, c, eta):
    total = np.zeros(len(w))
    for x, t in zip(X, c):
        total += eta * t * np.append(1, x)
    return w + total
''', lines=[3, 4], bug='every row contributes, right or wrong'),
    dict(exercise='batch_epoch', source='''def batch_epoch(w, X, c, eta):
    total = np.zeros(len(w))
    for i in range(len(X)):
        total = total + update_weights(w, X[i], c[i], eta)
        return w + total
''', lines=[4, 5], bug='adds new weights instead of changes, and returns inside the loop'),
    dict(exercise='train_until_correct', source='''def train_until_correct(w, X, c, eta, max_epochs):
    for epoch in range(max_epochs):
        w = sequential_epoch(w, X, c, eta)
        if np.all(predict(w, X) == c):
            return w, True
        else:
            return w, False
''', lines=[6, 7], bug='else returns False after the first epoch'),
    dict(exercise='train_until_correct', source='''def train_until_correct(w, X, c, eta, max_epochs):
    converged = False
    for _ in range(max_epochs):
        w = sequential_epoch(w, X, c, eta)
        if (predict(w, X) == c).any():
            converged = True
            break
    return w, converged
''', lines=[5], bug='any for all'),
    dict(exercise='train_until_correct', source='''def train_until_correct(w, X, c, eta, max_epochs):
    epochs = 0
    done = False
    while not done and epochs < max_epochs:
        w = sequential_epoch(w, X, c, eta)
        done = np.array_equal(predict(w, X), c)
    return w, done
''', lines=[4, 5, 6], bug='the epoch counter is never increased'),
    dict(exercise='train_until_correct', source='''def train_until_correct(w, X, c, eta, max_epochs):
    for epoch in range(max_epochs):
        new = sequential_epoch(w, X, c, eta)
        if np.array_equal(new, w):
            return new, True
        w = new
    return w, False
''', lines=[4, 7], bug='takes unchanged weights to mean converged'),
    dict(exercise='train_until_correct', source='''def train_until_correct(w, X, c, eta, max_epochs):
    for epoch in range(max_epochs):
        w = sequential_epoch(w, X, c, eta)
        error = sum(pattern_error(w, x, t) for x, t in zip(X, c))
        if error == 0:
            return w, True
    return w, False
''', lines=[4, 5], bug='takes zero total error to mean all right, but a wrong point on the boundary has zero error'),
    dict(exercise='train_until_correct', source='''def train_until_correct(w, X, c, eta, max_epochs):
    for epoch in range(1, max_epochs):
        w = batch_epoch(w, X, c, eta)
        mistakes = np.sum(predict(w, X) != c)
        if mistakes == 0:
            return w, True
    return w, False
''', lines=[2, 3], bug='one epoch too few, and batch epochs'),
    dict(exercise='squared_distance', source='''def squared_distance(x, y):
    total = 0
    for a, b in zip(x, y):
        total += (a - b) ^ 2
    return total
''', lines=[4], bug='^ for **'),
    dict(exercise='squared_distance', source='''def squared_distance(x, y):
    return float(np.sum(x - y) ** 2)
''', lines=[2], bug='squares the sum instead of summing the squares'),
    dict(exercise='squared_distance', source='''def squared_distance(x, y):
    dist = 0.0
    for i in range(len(x)):
        diff = x[i] - y[i]
    dist += diff * diff
    return dist
''', lines=[5], bug='accumulating line is outside the loop'),
    dict(exercise='squared_distance', source='''def squared_distance(x, y):
    dx = x[0] - y[0]
    dy = x[1] - y[1]
    return dx**2 + dy**2
''', lines=[2, 3, 4], bug='assumes two features'),
    dict(exercise='squared_distance', source='''def squared_distance(x, y):
    sq_x = x**2
    sq_y = y**2
    return abs(sq_x - sq_y).sum()
''', lines=[2, 3, 4], bug='takes the difference of the squares'),
    dict(exercise='squared_distance', source='''def squared_distance(x, y):
    s = 0
    for i in range(1, len(x)):
        s = s + (x[i] - y[i]) ** 2
    return np.sqrt(s)
''', lines=[3, 5], bug='skips the first feature and takes the root'),
    dict(exercise='manhattan_distance', source='''def manhattan_distance(x, y):
    diffs = [x[i] - y[i] for i in range(len(x))]
    return abs(sum(diffs))
''', lines=[2, 3], bug='abs is outside the sum'),
    dict(exercise='manhattan_distance', source='''def manhattan_distance(x, y):
    total = 0
    for a, b in zip(x, y):
        totl = total + abs(a - b)
    return total
''', lines=[4], bug='misspelt accumulator on the left'),
    dict(exercise='manhattan_distance', source='''def manhattan_distance(x, y):
    d = 0
    for i in range(len(x)):
        if x[i] > y[i]:
            d += x[i] - y[i]
        else:
            d += x[i] - y[i]
    return d
''', lines=[7], bug='both branches subtract the same way'),
    dict(exercise='manhattan_distance', source='''def manhattan_distance(x, y):
    return np.sum(np.abs(x) - np.abs(y))
''', lines=[2], bug='takes absolute values before subtracting'),
    dict(exercise='manhattan_distance', source='''def manhattan_distance(x, y):
    sq = squared_distance(x, y)
    return sq ** 0.5
''', lines=[2, 3], bug='thinks that it is the root of the squared distance'),
    dict(exercise='manhattan_distance', source='''def manhattan_distance(x, y):
    gaps = np.abs(x + y)
    return gaps.mean()
''', lines=[2, 3], bug='plus for minus and mean for sum'),
    dict(exercise='pairwise_distances', source='''def pairwise_distances(X):
    n = len(X)
    table = np.zeros((n, n))
    for i in range(n):
        for j in range(i + 1, n):
            table[i, j] = np.sqrt(squared_distance(X[i], X[j]))
    return table
''', lines=[5, 6, 7], bug='only the upper half is filled'),
    dict(exercise='pairwise_distances', source='''def pairwise_distances(X):
    table = []
    row = []
    for a in X:
        for b in X:
            row.append(np.linalg.norm(a - b))
        table.append(row)
    return np.array(table)
''', lines=[3, 4, 5], bug='the row list is not reset'),
    dict(exercise='pairwise_distances', source='''def pairwise_distances(X):
    diff = X[:, None, :] - X[None, :, :]
    sq = (diff ** 2).sum(axis=1)
    return np.sqrt(sq)
''', lines=[3], bug='wrong axis'),
    dict(exercise='pairwise_distances', source='''def pairwise_distances(X):
    n = X.shape[0]
    D = [[0.0] * n] * n
    for i in range(n):
        for j in range(n):
            D[i][j] = squared_distance(X[i], X[j]) ** 0.5
    return np.array(D)
''', lines=[3], bug='list multiplication makes every row the same list'),
    dict(exercise='pairwise_distances', source='''def pairwise_distances(X):
    lengths = np.linalg.norm(X, axis=1)
    return np.abs(lengths[:, None] - lengths[None, :])
''', lines=[2, 3], bug="takes the difference of the points' lengths"),
    dict(exercise='pairwise_distances', source='''def pairwise_distances(X):
    n = X.shape[1]
    table = np.zeros((n, n))
    for i in range(n):
        for j in range(n):
            table[i, j] = squared_distance(X[i], X[j])
    return table
''', lines=[2, 6, 7], bug='n is the number of columns and there is no root'),
    dict(exercise='standardise', source='''def standardise(X):
    mu = X.mean(axis=0)
    sigma = X.std(axis=0)
    sigma = np.where(X.min(axis=0) == X.max(axis=0), 1, sigma)
    return X - mu / sigma
''', lines=[5], bug='brackets missing round the subtraction'),
    dict(exercise='standardise', source='''def standardise(X):
    Z = np.zeros(X.shape)
    for j in range(X.shape[1]):
        col = X[:, j]
        if col.min() == col.max():
            break
        Z[:, j] = (col - col.mean()) / col.std()
    return Z
''', lines=[6], bug='break for continue at a constant column'),
    dict(exercise='standardise', source='''def standardise(X):
    out = np.zeros_like(X)
    for j in range(X.shape[1]):
        column = X[:, j]
        if column.max() != column.min():
            out[:, j] = (column - column.mean()) / column.std()
    return out
''', lines=[2], bug='zeros_like keeps the integer dtype'),
    dict(exercise='standardise', source='''def standardise(X):
    lo = X.min(axis=0)
    hi = X.max(axis=0)
    spread = np.where(hi == lo, 1, hi - lo)
    return (X - lo) / spread
''', lines=[2, 4, 5], bug='min-max scaling'),
    dict(exercise='standardise', source='''def standardise(X):
    eps = 1e-6
    centred = X - np.mean(X, axis=0)
    return centred / (np.std(X, axis=0) + eps)
''', lines=[2, 4], bug='adds an epsilon to sigma to avoid dividing by zero'),
    dict(exercise='standardise', source='''def standardise(X):
    mean = X.mean()
    sd = X.var(axis=0)
    Z = np.zeros(X.shape)
    for j in range(X.shape[1]):
        if X[:, j].min() < X[:, j].max():
            Z[:, j] = (X[:, j] - mean) / sd[j]
    return Z
''', lines=[2, 3], bug='overall mean, and variance for standard deviation'),
    dict(exercise='centroid', source='''def centroid(points):
    total = np.zeros(points.shape[1])
    for p in points:
        total = total + p
        total = total / len(points)
    return total
''', lines=[5], bug='division is inside the loop'),
    dict(exercise='centroid', source='''def centroid(points):
    n, d = points.shape
    sums = points.sum(axis=0)
    return sums / d
''', lines=[4], bug='divides by the number of features'),
    dict(exercise='centroid', source='''def centroid(points):
    result = []
    s = 0
    for j in range(len(points[0])):
        for p in points:
            s += p[j]
        result.append(s / len(points))
    return np.array(result)
''', lines=[3, 4, 5], bug='the sum is not reset for each feature'),
    dict(exercise='centroid', source='''def centroid(points):
    low = points.min(axis=0)
    high = points.max(axis=0)
    return (low + high) / 2
''', lines=[2, 3, 4], bug='middle of the bounding box'),
    dict(exercise='centroid', source='''def centroid(points):
    m = points.mean(axis=0)
    d = ((points - m) ** 2).sum(axis=1)
    return points[np.argmin(d)]
''', lines=[3, 4], bug='returns the data point nearest the mean'),
    dict(exercise='centroid', source='''def centroid(points):
    n = len(points)
    total = np.zeros(points.shape[1])
    for i in range(n - 1):
        total += points[i]
    return total // n
''', lines=[4, 6], bug='skips the last point and uses floor division'),
    dict(exercise='assign', source='''def assign(X, centroids):
    labels = []
    best = np.inf
    best_j = 0
    for x in X:
        for j, m in enumerate(centroids):
            d = distances.squared_distance(x, m)
            if d < best:
                best = d
                best_j = j
        labels.append(best_j)
    return np.array(labels)
''', lines=[3, 5, 6], bug='best distance is not reset for each point'),
    dict(exercise='assign', source='''def assign(X, centroids):
    labels = np.zeros(len(X), dtype=int)
    for i in range(len(X)):
        smallest = distances.squared_distance(X[i], centroids[0])
        for j in range(1, len(centroids)):
            d = distances.squared_distance(X[i], centroids[j])
            if d < smallest:
                labels[i] = j
    return labels
''', lines=[7, 8], bug='best distance is never updated'),
    dict(exercise='assign', source='''def assign(X, centroids):
    D = np.array([np.linalg.norm(X - m, axis=1) for m in centroids])
    print(D.shape)
    return D.argmin(axis=1)
''', lines=[2, 4], bug='argmin over the wrong axis'),
    dict(exercise='assign', source='''def assign(X, centroids):
    similarity = X @ centroids.T
    return np.argmax(similarity, axis=1)
''', lines=[2, 3], bug='picks the largest dot product'),
    dict(exercise='assign', source='''def assign(X, centroids):
    nearest = []
    for x in X:
        ds = [distances.squared_distance(x, m) for m in centroids]
        nearest.append(centroids[np.argmin(ds)])
    return np.array(nearest)
''', lines=[5], bug='returns the nearest centroids themselves'),
    dict(exercise='assign', source='''def assign(X, centroids):
    out = []
    for x in X:
        d = (centroids - x).sum(axis=1)
        out.append(np.argmax(d))
    return np.array(out)
''', lines=[4, 5], bug='no square, and argmax'),
    dict(exercise='update_centroids', source='''def update_centroids(X, labels, centroids):
    new = centroids.astype(float)
    for j in range(len(centroids)):
        members = X[labels == j]
        if len(members) > 0:
            new[j] = members.mean()
    return new
''', lines=[6], bug='mean has no axis'),
    dict(exercise='update_centroids', source='''def update_centroids(X, labels, centroids):
    rows = []
    for j, old in enumerate(centroids):
        pts = X[labels == j]
        if len(pts) > 1:
            rows.append(centroid(pts))
        else:
            rows.append(old)
    return np.array(rows, dtype=float)
''', lines=[5], bug='the test is > 1, so a single point is ignored'),
    dict(exercise='update_centroids', source='''def update_centroids(X, labels, centroids):
    new_centroids = centroids.astype(float)
    for k in range(centroids.shape[0]):
        mask = labels == k
        if mask.any():
            new_centroids[k] = centroid(X[mask])
    return centroids
''', lines=[7], bug='returns the old centroids'),
    dict(exercise='update_centroids', source='''def update_centroids(X, labels, centroids):
    return np.array([X[labels == j].mean(axis=0) for j in np.unique(labels)])
''', lines=[2], bug='loops over the labels that occur, so empty clusters vanish'),
    dict(exercise='update_centroids', source='''def update_centroids(X, labels, centroids):
    sums = centroids.astype(float)
    counts = np.ones(len(centroids))
    for x, label in zip(X, labels):
        sums[label] += x
        counts[label] += 1
    return sums / counts[:, None]
''', lines=[2, 3, 7], bug='counts the old centroid as one of the points'),
    dict(exercise='update_centroids', source='''def update_centroids(X, labels, centroids):
    new = np.zeros(centroids.shape)
    for j in range(len(centroids)):
        pts = X[labels == j]
        if len(pts):
            new[j] = pts.sum(axis=0) / len(X)
    return new
''', lines=[2, 5, 6], bug='empty clusters go to zero, and the sum is divided by all n'),
    dict(exercise='lloyd', source='''def lloyd(X, centroids, max_iter):
    for _ in range(max_iter):
        labels = assign(X, centroids)
        new = update_centroids(X, labels, centroids)
        centroids = new
        if np.array_equal(new, centroids):
            break
    return centroids, assign(X, centroids)
''', lines=[5, 6], bug='centroids are overwritten before the comparison, so it stops after one round'),
    dict(exercise='lloyd', source='''def lloyd(X, centroids, max_iter):
    for i in range(max_iter):
        labels = assign(X, centroids)
        moved = update_centroids(X, labels, centroids)
        if np.array_equal(moved, centroids):
            return moved, labels
        centroids = moved
''', lines=[6, 7], bug='nothing is returned when the rounds run out'),
    dict(exercise='lloyd', source='''def lloyd(X, centroids, max_iter):
    rounds = 0
    current = centroids.astype(float)
    while rounds <= max_iter:
        previous = current
        current = update_centroids(X, assign(X, current), current)
        rounds += 1
        if np.array_equal(previous, current):
            break
    labels = assign(X, current)
    return current, labels
''', lines=[2, 4], bug='<= runs one round too many'),
    dict(exercise='lloyd', source='''def lloyd(X, centroids, max_iter):
    labels = assign(X, centroids)
    for _ in range(max_iter):
        centroids = update_centroids(X, labels, centroids)
    return centroids, assign(X, centroids)
''', lines=[2, 3, 4], bug='assigns only once before the loop'),
    dict(exercise='lloyd', source='''def lloyd(X, centroids, max_iter):
    for _ in range(max_iter):
        old = centroids
        centroids = update_centroids(X, assign(X, old), old)
        shifts = np.linalg.norm(centroids - old, axis=1)
        if shifts.min() == 0:
            break
    return centroids, assign(X, centroids)
''', lines=[6], bug='stops as soon as any one centroid stays put'),
    dict(exercise='lloyd', source='''def lloyd(X, centroids, max_iter):
    for it in range(max_iter):
        labels = assign(X, centroids)
        new = update_centroids(X, labels, centroids)
        if np.array_equal(new, centroids):
            break
        centroids = new
    return labels, centroids
''', lines=[7, 8], bug='no last assign, and the pair is swapped'),
    dict(exercise='inertia', source='''def inertia(X, centroids, labels):
    total = 0.0
    for i in range(len(X)):
        total += distances.squared_distance(X[i], centroids[i])
    return total
''', lines=[4], bug='centroids[i] for centroids[labels[i]]'),
    dict(exercise='inertia', source='''def inertia(X, centroids, labels):
    for j in range(len(centroids)):
        total = 0
        for x in X[labels == j]:
            total += distances.squared_distance(x, centroids[j])
    return total
''', lines=[2, 3], bug='total is reset for each cluster'),
    dict(exercise='inertia', source='''def inertia(X, centroids, labels):
    return sum(distances.squared_distance(x, centroids[l]) ** 2 for x, l in zip(X, labels))
''', lines=[2], bug='squares an already squared distance'),
    dict(exercise='inertia', source='''def inertia(X, centroids, labels):
    total = 0
    for j in np.unique(labels):
        pts = X[labels == j]
        centre = pts.mean(axis=0)
        total += ((pts - centre) ** 2).sum()
    return total
''', lines=[5, 6], bug='recomputes the means instead of using the centroids'),
    dict(exercise='inertia', source='''def inertia(X, centroids, labels):
    total = 0
    for x in X:
        for m in centroids:
            total += distances.squared_distance(x, m)
    return total
''', lines=[3, 4, 5], bug='sums the distances to every centroid'),
    dict(exercise='inertia', source='''def inertia(X, centroids, labels):
    own = centroids[labels]
    d = np.linalg.norm(X - own, axis=1)
    return d.mean()
''', lines=[3, 4], bug='unsquared and averaged'),
    dict(exercise='best_of_restarts', source='''def best_of_restarts(X, starts):
    best_score = np.inf
    best = None
    for start in starts:
        centroids, labels = kmeans.lloyd(X, start, 300)
        score = inertia(X, centroids, labels)
        if score < best_score:
            best = (centroids, labels)
    return best
''', lines=[7, 8], bug='best score is never updated'),
    dict(exercise='best_of_restarts', source='''def best_of_restarts(X, starts):
    lowest = np.inf
    for start in starts:
        c, labels = kmeans.lloyd(X, start, 300)
        value = inertia(X, c, labels)
        if value < lowest:
            lowest = value
            best_c = c
            best_labels = labels
    return best_c, labels
''', lines=[10], bug="returns the last run's labels"),
    dict(exercise='best_of_restarts', source='''def best_of_restarts(X, starts):
    runs = []
    scores = []
    for s in starts:
        cents, labs = kmeans.lloyd(X, s, 300)
        inertia = inertia(X, cents, labs)
        runs.append((cents, labs))
        scores.append(inertia)
    return runs[np.argmin(scores)]
''', lines=[6, 8], bug='a variable hides the function inertia'),
    dict(exercise='best_of_restarts', source='''def best_of_restarts(X, starts):
    scores = [inertia(X, s, kmeans.assign(X, s)) for s in starts]
    best = starts[np.argmin(scores)]
    return kmeans.lloyd(X, best, 300)
''', lines=[2, 4], bug='chooses the start with least inertia before running'),
    dict(exercise='best_of_restarts', source='''def best_of_restarts(X, starts):
    best, least = None, np.inf
    for start in starts:
        run = kmeans.lloyd(X, start, 300)
        score = inertia(X, run[0], run[1])
        if score >= least:
            break
        best, least = run, score
    return best
''', lines=[6, 7], bug='stops at the first run that is no better'),
    dict(exercise='best_of_restarts', source='''def best_of_restarts(X, starts):
    results = [kmeans.lloyd(X, s, 1) for s in starts]
    scores = [inertia(X, c, l) for c, l in results]
    i = scores.index(max(scores))
    return results[i]
''', lines=[2, 4], bug='one round only, and keeps the greatest'),
    dict(exercise='seeding_probabilities', source='''def seeding_probabilities(X, centroids):
    p = np.zeros(len(X))
    total = 0
    for i, x in enumerate(X):
        p[i] = min(distances.squared_distance(x, m) for m in centroids)
        total += p[i]
        if total > 0:
            p[i] = p[i] / total
    return p
''', lines=[7, 8, 9], bug='normalises inside the loop'),
    dict(exercise='seeding_probabilities', source='''def seeding_probabilities(X, centroids):
    D = ((X[:, None] - centroids) ** 2).sum(axis=2)
    nearest = D.argmin(axis=1)
    return nearest / nearest.sum()
''', lines=[3], bug='argmin for min'),
    dict(exercise='seeding_probabilities', source='''def seeding_probabilities(X, centroids):
    d = []
    for x in X:
        d.append(min([float(distances.squared_distance(x, m)) for m in centroids]))
    return d / sum(d)
''', lines=[5], bug='divides a list by a number'),
    dict(exercise='seeding_probabilities', source='''def seeding_probabilities(X, centroids):
    last = centroids[-1]
    d2 = np.sum((X - last) ** 2, axis=1)
    return d2 / d2.sum()
''', lines=[2, 3], bug='uses only the newest centroid'),
    dict(exercise='seeding_probabilities', source='''def seeding_probabilities(X, centroids):
    labels = kmeans.assign(X, centroids)
    d2 = ((X - centroids[labels]) ** 2).sum(axis=1)
    p = np.zeros(len(X))
    p[np.argmax(d2)] = 1
    return p
''', lines=[4, 5, 6], bug='gives all the chance to the farthest point'),
    dict(exercise='seeding_probabilities', source='''def seeding_probabilities(X, centroids):
    d = np.array([np.linalg.norm(centroids - x, axis=1).min() for x in X])
    return d / d.max()
''', lines=[2, 3], bug='unsquared, and divided by the max'),
    dict(exercise='quantise_image', source='''def quantise_image(image, palette):
    out = image.copy()
    for r in range(image.shape[0]):
        for c in range(image.shape[1]):
            d = ((palette - image[r, c]) ** 2).sum(axis=1)
            out[r, c] = palette[d.argmin()]
    return out
''', lines=[5], bug='subtracts uint8'),
    dict(exercise='quantise_image', source='''def quantise_image(image, palette):
    h, w, _ = image.shape
    labels = kmeans.assign(image.reshape(-1, 3), palette)
    return palette[labels].reshape(w, h, 3)
''', lines=[2, 4], bug='height and width are swapped in the reshape'),
    dict(exercise='quantise_image', source='''def quantise_image(image, palette):
    pixels = image.reshape(-1, 3)
    new = palette[kmeans.assign(pixels, palette)]
    new.reshape(image.shape)
    return new
''', lines=[4, 5], bug="the reshape's result is thrown away"),
    dict(exercise='quantise_image', source='''def quantise_image(image, palette):
    bright = image.astype(float).sum(axis=2)
    pal = palette.astype(float).sum(axis=1)
    idx = np.abs(bright[:, :, None] - pal).argmin(axis=2)
    return palette[idx]
''', lines=[2, 3, 4], bug='matches by brightness'),
    dict(exercise='quantise_image', source='''def quantise_image(image, palette):
    table = image.reshape(-1, 3).astype(float)
    colours, labels = kmeans.lloyd(table, palette.astype(float), 10)
    return colours[labels].reshape(image.shape).astype(np.uint8)
''', lines=[3, 4], bug='runs k-means and so changes the palette'),
    dict(exercise='quantise_image', source='''def quantise_image(image, palette):
    result = image
    for i in range(len(image)):
        for j in range(len(image)):
            pixel = image[i][j].astype(float)
            ds = [distances.squared_distance(pixel, p.astype(float)) for p in palette]
            result[i][j] = palette[np.argmin(ds)]
    return result
''', lines=[2, 4], bug='no copy, and the columns run over the height'),
    dict(exercise='closest_pair', source='''def closest_pair(D):
    best = np.inf
    pair = (0, 1)
    for i in range(len(D)):
        for j in range(i, len(D)):
            if D[i, j] < best:
                best = D[i, j]
                pair = (i, j)
    return pair
''', lines=[5, 6], bug='the inner loop includes the diagonal'),
    dict(exercise='closest_pair', source='''def closest_pair(D):
    n = len(D)
    smallest = float("inf")
    for i in range(n):
        for j in range(i + 1, n):
            if D[i][j] < smallest:
                smallest = D[i][j]
                a, b = i, j
    return i, j
''', lines=[9], bug='returns the loop variables'),
    dict(exercise='closest_pair', source='''def closest_pair(D):
    least = np.inf
    for i in range(len(D)):
        for j in range(i):
            if D[i, j] < least:
                least = D[i, j]
            pair = (j, i)
    return pair
''', lines=[7], bug='the pair is recorded outside the if'),
    dict(exercise='closest_pair', source='''def closest_pair(D):
    masked = np.where(D == 0, np.inf, D)
    i, j = np.unravel_index(np.argmin(masked), D.shape)
    return int(i), int(j)
''', lines=[2], bug='masks all zeros, not just the diagonal'),
    dict(exercise='closest_pair', source='''def closest_pair(D):
    gaps = [D[i, i + 1] for i in range(len(D) - 1)]
    i = int(np.argmin(gaps))
    return i, i + 1
''', lines=[2, 3, 4], bug='looks only at consecutive clusters'),
    dict(exercise='closest_pair', source='''def closest_pair(D):
    best = 0
    bi, bj = 0, 1
    for i in range(len(D)):
        for j in range(i + 1, len(D) - 1):
            if D[i, j] < best:
                best, bi, bj = D[i, j], i, j
    return bi, bj
''', lines=[2, 5], bug='starts the best at 0 and leaves out the last column'),
    dict(exercise='cluster_distance', source='''def cluster_distance(A, B, linkage):
    for a in A:
        ds = []
        for b in B:
            ds.append(np.linalg.norm(a - b))
    if linkage == "single":
        return min(ds)
    elif linkage == "complete":
        return max(ds)
    return sum(ds) / len(ds)
''', lines=[2, 3], bug='the list is reset for each point of A'),
    dict(exercise='cluster_distance', source='''def cluster_distance(A, B, linkage):
    D = np.linalg.norm(A[:, None] - B[None], axis=2)
    if linkage == "single":
        return D.min()
    elif linkage == "complete":
        return D.max()
    elif linkage == "avarage":
        return D.mean()
''', lines=[7], bug='misspelt linkage name'),
    dict(exercise='cluster_distance', source='''def cluster_distance(A, B, linkage):
    d = [np.linalg.norm(a - b) for a in A for b in B]
    if linkage == "single":
        result = min(d)
    if linkage == "complete":
        result = max(d)
    if linkage == "average":
        result = sum(d) / (len(A) + len(B))
    return result
''', lines=[8], bug='divides by p + q'),
    dict(exercise='cluster_distance', source='''def cluster_distance(A, B, linkage):
    if linkage == "average":
        return np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))
    all_d = [np.linalg.norm(a - b) for a in A for b in B]
    return min(all_d) if linkage == "single" else max(all_d)
''', lines=[3], bug='average is the distance between centroids'),
    dict(exercise='cluster_distance', source='''def cluster_distance(A, B, linkage):
    d = np.array([np.linalg.norm(a - b) for a, b in zip(A, B)])
    rules = {"single": np.min, "complete": np.max, "average": np.mean}
    return rules[linkage](d)
''', lines=[2], bug='zips the clusters instead of taking all pairs'),
    dict(exercise='cluster_distance', source='''def cluster_distance(A, B, linkage):
    d = []
    for a in A:
        for b in B:
            d.append(distances.squared_distance(a, b))
    if linkage == "single":
        return max(d)
    if linkage == "complete":
        return min(d)
    return np.mean(d)
''', lines=[5, 6, 7, 8, 9], bug='squared distances, and min and max swapped'),
    dict(exercise='merge_heights', source='''def merge_heights(X, linkage):
    clusters = [[i] for i in range(len(X))]
    heights = []
    while len(clusters) > 2:
        D = np.array([[cluster_distance(X[a], X[b], linkage) if a != b else 0 for b in clusters] for a in clusters])
        i, j = closest_pair(D)
        heights.append(D[i, j])
        merged = clusters[i] + clusters[j]
        clusters = [c for k, c in enumerate(clusters) if k not in (i, j)] + [merged]
    return np.array(heights)
''', lines=[4], bug='stops with two clusters left'),
    dict(exercise='merge_heights', source='''def merge_heights(X, linkage):
    clusters = [[row] for row in range(len(X))]
    heights = []
    while len(clusters) > 1:
        n = len(clusters)
        D = np.zeros((n, n))
        for a in range(n):
            for b in range(n):
                if a != b:
                    D[a, b] = cluster_distance(X[clusters[a]], X[clusters[b]], linkage)
        i, j = sorted(closest_pair(D))
        heights.append(D[i, j])
        clusters.append(clusters[i] + clusters[j])
        del clusters[i]
        del clusters[j]
    return np.array(heights)
''', lines=[11, 14, 15], bug='deletes the lower index first, which shifts the higher'),
    dict(exercise='merge_heights', source='''def merge_heights(X, linkage):
    groups = [X[i:i + 1] for i in range(len(X))]
    out = []
    for _ in range(len(X) - 1):
        best = (np.inf, 0, 0)
        for i in range(len(groups)):
            for j in range(i + 1, len(groups)):
                d = cluster_distance(groups[i], groups[j], "single")
                if d < best[0]:
                    best = (d, i, j)
        d, i, j = best
        out.append(d)
        groups[i] = np.vstack([groups[i], groups[j]])
        groups.pop(j)
    return np.array(out)
''', lines=[8], bug='linkage is hard-coded'),
    dict(exercise='merge_heights', source='''def merge_heights(X, linkage):
    n = len(X)
    D = distances.pairwise_distances(X)
    values = sorted(D[i, j] for i in range(n) for j in range(i + 1, n))
    return np.array(values[:n - 1])
''', lines=[4, 5], bug='takes the n - 1 smallest point distances'),
    dict(exercise='merge_heights', source='''def merge_heights(X, linkage):
    points = [x.astype(float) for x in X]
    heights = []
    while len(points) > 1:
        D = distances.pairwise_distances(np.array(points))
        i, j = sorted(closest_pair(D))
        heights.append(D[i, j])
        points[i] = (points[i] + points[j]) / 2
        del points[j]
    return np.array(heights)
''', lines=[2, 5, 8], bug='replaces a merged pair by its midpoint'),
    dict(exercise='merge_heights', source='''def merge_heights(X, linkage):
    clusters = [[r] for r in range(len(X))]
    heights = []
    while len(clusters) > 1:
        m = len(clusters)
        D = np.zeros((m, m), dtype=int)
        for a in range(m):
            for b in range(a + 1, m):
                D[a, b] = D[b, a] = cluster_distance(X[clusters[a]], X[clusters[b]], linkage)
        i, j = closest_pair(D)
        heights.append(D[i, j])
        clusters[i] + clusters[j]
        clusters.pop(j)
    return np.array(heights)
''', lines=[6, 12], bug="integer table, and the merged cluster drops j's rows"),
    dict(exercise='threshold_clusters', source='''def threshold_clusters(X, threshold, linkage):
    clusters = [[i] for i in range(len(X))]
    while len(clusters) > 1:
        pairs = [(cluster_distance(X[a], X[b], linkage), i, j) for i, a in enumerate(clusters) for j, b in enumerate(clusters) if i < j]
        d, i, j = min(pairs)
        if d > threshold:
            break
        clusters[i] += clusters.pop(j)
    labels = np.zeros(len(X), dtype=int)
    for k, rows in enumerate(clusters):
        labels[rows] = k
    return labels
''', lines=[6], bug='> for >=, so a pair exactly at the threshold merges'),
    dict(exercise='threshold_clusters', source='''def threshold_clusters(X, threshold, linkage):
    clusters = [[i] for i in range(len(X))]
    while len(clusters) > 1:
        D = np.array([[0 if a is b else cluster_distance(X[a], X[b], linkage) for b in clusters] for a in clusters])
        i, j = sorted(closest_pair(D))
        if D[i, j] >= threshold:
            break
        clusters[i] = clusters[i] + clusters[j]
        del clusters[j]
    labels = np.zeros(len(X), dtype=int)
    label = 0
    for cluster in clusters:
        for row in cluster:
            labels[row] = label
            label += 1
    return labels
''', lines=[15], bug='the label counter is increased for each row'),
    dict(exercise='threshold_clusters', source='''def threshold_clusters(X, threshold, linkage):
    labels = np.arange(len(X))
    for _ in range(len(X) - 1):
        names = np.unique(labels)
        best, pair = np.inf, None
        for a in names:
            for b in names:
                if a < b:
                    d = cluster_distance(X[labels == a], X[labels == b], linkage)
                    if d < best:
                        best, pair = d, (a, b)
        if best >= threshold:
            break
        labels[pair[1]] = pair[0]
    return labels
''', lines=[14], bug='relabels only one row of the merged cluster'),
    dict(exercise='threshold_clusters', source='''def threshold_clusters(X, threshold, linkage):
    clusters = []
    labels = []
    for i in range(len(X)):
        for k, rows in enumerate(clusters):
            if cluster_distance(X[rows], X[[i]], linkage) < threshold:
                rows.append(i)
                labels.append(k)
                break
        else:
            clusters.append([i])
            labels.append(len(clusters) - 1)
    return np.array(labels)
''', lines=[4, 5, 6], bug='one greedy pass: each row joins the first cluster within the threshold'),
    dict(exercise='threshold_clusters', source='''def threshold_clusters(X, threshold, linkage):
    clusters = [[i] for i in range(len(X))]
    d = 0
    while len(clusters) > 1 and d < threshold:
        D = np.array([[cluster_distance(X[a], X[b], linkage) if a != b else 0.0 for b in clusters] for a in clusters])
        i, j = sorted(closest_pair(D))
        d = D[i, j]
        clusters[i].extend(clusters[j])
        clusters.pop(j)
    labels = np.empty(len(X), dtype=int)
    for k in range(len(clusters)):
        labels[clusters[k]] = k
    return labels
''', lines=[4, 7, 8], bug='tests the threshold only after merging'),
    dict(exercise='threshold_clusters', source='''def threshold_clusters(X, threshold, linkage):
    clusters = [[i] for i in range(len(X))]
    while True:
        options = []
        for i in range(len(clusters)):
            for j in range(i + 1, len(clusters)):
                options.append((cluster_distance(X[clusters[i]], X[clusters[j]], linkage), i, j))
        d, i, j = min(options)
        if d >= threshold:
            break
        clusters[i] = clusters[i] + clusters[j]
        del clusters[j]
    labels = []
    for k, c in enumerate(clusters):
        labels += [k] * len(c)
    return np.array(labels)
''', lines=[3, 8, 13, 15], bug='no test for one cluster, and labels are listed in cluster order'),
    dict(exercise='count_neighbours', source='''def count_neighbours(board):
    padded = np.pad(board, 1)
    counts = np.zeros(board.shape, dtype=int)
    for r in range(board.shape[0]):
        for c in range(board.shape[1]):
            counts[r, c] = padded[r:r + 2, c:c + 2].sum() - board[r, c]
    return counts
''', lines=[6], bug='slice is 2 wide instead of 3'),
    dict(exercise='count_neighbours', source='''def count_neighbours(board):
    rows, cols = board.shape
    out = np.zeros((rows, cols), dtype=int)
    for r in range(rows):
        for c in range(cols):
            for dr in (-1, 0, 1):
                for dc in (-1, 0, 1):
                    if dr != 0 and dc != 0:
                        if 0 <= r + dr < rows and 0 <= c + dc < cols:
                            out[r, c] += board[r + dr, c + dc]
    return out
''', lines=[8], bug='and for or, so only the diagonals count'),
    dict(exercise='count_neighbours', source='''def count_neighbours(board):
    rows, cols = board.shape
    result = np.zeros_like(board)
    for i in range(rows):
        count = 0
        for j in range(cols):
            for a in range(max(0, i - 1), min(rows, i + 2)):
                for b in range(max(0, j - 1), min(cols, j + 2)):
                    if (a, b) != (i, j):
                        count += board[a][b]
            result[i][j] = count
    return result
''', lines=[5, 6, 7], bug='the count is reset per row instead of per cell'),
    dict(exercise='count_neighbours', source='''def count_neighbours(board):
    counts = np.zeros(board.shape, dtype=int)
    steps = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]
    for r in range(len(board)):
        for c in range(len(board[0])):
            for dr, dc in steps:
                try:
                    counts[r, c] += board[r + dr, c + dc]
                except IndexError:
                    pass
    return counts
''', lines=[7, 8, 9], bug='relies on IndexError at the edges, so -1 wraps round'),
    dict(exercise='count_neighbours', source='''def count_neighbours(board):
    p = np.pad(board, 1)
    h, w = board.shape
    total = sum(p[i:i + h, j:j + w] for i in range(3) for j in range(3))
    return total - 1
''', lines=[5], bug='always takes off 1 for the cell itself, alive or dead'),
    dict(exercise='count_neighbours', source='''def count_neighbours(board):
    n = len(board)
    padded = np.pad(board, 1)
    counts = np.zeros((n, n), dtype=int)
    for r in range(n):
        for c in range(n):
            counts[r, c] = np.sum(padded[r:r + 3, c:c + 3])
    return counts
''', lines=[2, 4, 6, 7, 8], bug='counts itself, and assumes a square board'),
    dict(exercise='next_generation', source='''def next_generation(board):
    counts = count_neighbours(board)
    new = np.zeros_like(board)
    for r in range(board.shape[0]):
        for c in range(board.shape[1]):
            n = counts[r, c]
            if board[r, c] == 1:
                if n == 2 or 3:
                    new[r, c] = 1
            elif n == 3:
                new[r, c] = 1
    return new
''', lines=[8], bug='n == 2 or 3 is always true'),
    dict(exercise='next_generation', source='''def next_generation(board):
    n = count_neighbours(board)
    survives = (board == 1) & ((n == 2) | (n == 3))
    born = (board == 0) & (n == 3)
    return (survives & born).astype(int)
''', lines=[5], bug='& for | when joining the cases'),
    dict(exercise='next_generation', source='''def next_generation(board):
    counts = count_neighbours(board)
    new = board.copy()
    for i in range(len(board)):
        for j in range(len(board[0])):
            if board[i][j] == 1:
                if counts[i][j] < 2 or counts[i][j] > 3:
                    new[i][j] = 0
                elif counts[i][j] == 3:
                    new[i][j] = 1
    return new
''', lines=[6, 9, 10], bug='the elif is attached to the inner if, so nothing is born'),
    dict(exercise='next_generation', source='''def next_generation(board):
    new = board.copy()
    for r in range(new.shape[0]):
        for c in range(new.shape[1]):
            n = count_neighbours(new)[r, c]
            if n == 3:
                new[r, c] = 1
            elif n != 2:
                new[r, c] = 0
    return new
''', lines=[5], bug='counts on the board that is being changed'),
    dict(exercise='next_generation', source='''def next_generation(board):
    counts = count_neighbours(board)
    alive = np.isin(counts, [2, 3])
    return np.where(alive, 1, 0)
''', lines=[3, 4], bug="ignores the cell's own state"),
    dict(exercise='next_generation', source='''def next_generation(board):
    n = count_neighbours(board)
    new = board.copy()
    new[(board == 1) & (n < 2)] = 0
    new[(board == 0) & (n >= 3)] = 1
    return new
''', lines=[4, 5], bug='no overcrowding, and birth with 3 or more'),
    dict(exercise='best_matching_unit', source='''def best_matching_unit(weights, x):
    rows, cols, d = weights.shape
    dist = ((weights - x) ** 2).sum(axis=2)
    k = int(dist.argmin())
    return k // rows, k % cols
''', lines=[5], bug='divides the flat index by rows instead of cols'),
    dict(exercise='best_matching_unit', source='''def best_matching_unit(weights, x):
    best = np.inf
    for r in range(weights.shape[0]):
        for c in range(weights.shape[1]):
            d = np.linalg.norm(weights[r, c] - x)
            if d < best:
                best = d
                winner = (r, c)
        return winner
''', lines=[9], bug='return is inside the outer loop'),
    dict(exercise='best_matching_unit', source='''def best_matching_unit(weights, x):
    best_dist = float("inf")
    best_unit = None
    for r, row in enumerate(weights):
        for c, w in enumerate(row):
            dist = distances.squared_distance(w, x)
            if dist < best_dist:
                best_dis = dist
                best_unit = (r, c)
    return best_unit
''', lines=[8], bug='misspelt best distance, so it is never updated'),
    dict(exercise='best_matching_unit', source='''def best_matching_unit(weights, x):
    d = np.linalg.norm(weights - x, axis=2)
    row = np.argmin(d.sum(axis=1))
    col = np.argmin(d.sum(axis=0))
    return row, col
''', lines=[3, 4], bug='picks the best row and the best column separately by their totals'),
    dict(exercise='best_matching_unit', source='''def best_matching_unit(weights, x):
    flat = weights.reshape(-1, weights.shape[2])
    d = [np.linalg.norm(w - x) for w in flat]
    return flat[np.argmin(d)]
''', lines=[4], bug="returns the winner's weights"),
    dict(exercise='best_matching_unit', source='''def best_matching_unit(weights, x):
    d = np.abs(weights - x).sum(axis=2)
    r, c = np.unravel_index(d.argmin(), d.shape)
    return c, r
''', lines=[2, 3, 4], bug='Manhattan distance, and (col, row)'),
    dict(exercise='neighbourhood', source='''def neighbourhood(shape, winner, sigma):
    h = np.zeros(shape)
    for r in range(shape[0]):
        for c in range(shape[1]):
            g2 = (r - winner[0]) ** 2 + (c - winner[1]) ** 2
            h[r, c] = np.exp(-g2 / 2 * sigma ** 2)
    return h
''', lines=[6], bug='brackets missing round 2 sigma squared'),
    dict(exercise='neighbourhood', source='''def neighbourhood(shape, winner, sigma):
    rows, cols = np.indices(shape)
    dr = rows - winner[0]
    dc = cols - winner[0]
    return np.exp(-(dr**2 + dc**2) / (2 * sigma**2))
''', lines=[4], bug='winner[0] is used for both'),
    dict(exercise='neighbourhood', source='''def neighbourhood(shape, winner, sigma):
    rows, cols = shape
    wr, wc = winner
    h = np.zeros((rows, cols))
    for i in range(rows):
        for j in range(cols):
            g = np.sqrt((i - wr) ** 2 + (j - wc) ** 2)
        h[i, j] = np.exp(-g ** 2 / (2 * sigma ** 2))
    return h
''', lines=[8], bug='the assignment is outside the inner loop'),
    dict(exercise='neighbourhood', source='''def neighbourhood(shape, winner, sigma):
    r, c = np.indices(shape)
    g = np.hypot(r - winner[0], c - winner[1])
    h = np.exp(-g**2 / (2 * sigma**2))
    return h / h.sum()
''', lines=[5], bug='normalises the shares to add up to 1'),
    dict(exercise='neighbourhood', source='''def neighbourhood(shape, winner, sigma):
    table = []
    for r in range(shape[0]):
        steps = [abs(r - winner[0]) + abs(c - winner[1]) for c in range(shape[1])]
        table.append([np.exp(-g * g / (2 * sigma * sigma)) for g in steps])
    return np.array(table)
''', lines=[4], bug='counts steps on the grid'),
    dict(exercise='neighbourhood', source='''def neighbourhood(shape, winner, sigma):
    h = np.zeros(shape)
    for r, c in np.ndindex(shape):
        g = np.linalg.norm(np.array([r, c]) - np.array(winner))
        width = 2 * sigma
        h[r, c] = np.exp(-g / width)
    return h
''', lines=[4, 5, 6], bug='g is not squared, and sigma is not squared'),
    dict(exercise='pull_towards', source='''def pull_towards(weights, x, eta, sigma):
    winner = best_matching_unit(weights, x)
    h = neighbourhood(weights.shape[:2], winner, sigma)
    diff = weights - x
    return weights + eta * h[:, :, np.newaxis] * diff
''', lines=[4, 5], bug='w - x for x - w'),
    dict(exercise='pull_towards', source='''def pull_towards(weights, x, eta, sigma):
    bmu = best_matching_unit(weights, x)
    h = neighbourhood(weights.shape[:2], bmu, eta)
    new = weights.astype(float)
    for r in range(new.shape[0]):
        for c in range(new.shape[1]):
            new[r, c] += eta * h[r, c] * (x - new[r, c])
    return new
''', lines=[3], bug='eta is passed where sigma should be'),
    dict(exercise='pull_towards', source='''def pull_towards(weights, x, eta, sigma):
    rows, cols, d = weights.shape
    h = neighbourhood((rows, cols), best_matching_unit(weights, x), sigma)
    step = eta * h * (x - weights)
    return weights + step
''', lines=[3, 4], bug='h has no third axis'),
    dict(exercise='pull_towards', source='''def pull_towards(weights, x, eta, sigma):
    r, c = best_matching_unit(weights, x)
    h = neighbourhood(weights.shape[:2], (r, c), sigma)
    direction = x - weights[r, c]
    return weights + eta * h[..., None] * direction
''', lines=[4, 5], bug="every unit moves along the winner's difference"),
    dict(exercise='pull_towards', source='''def pull_towards(weights, x, eta, sigma):
    winner = best_matching_unit(weights, x)
    g2 = ((weights - weights[winner]) ** 2).sum(axis=2)
    h = np.exp(-g2 / (2 * sigma ** 2))
    return weights + eta * h[:, :, None] * (x - weights)
''', lines=[3, 4], bug='the neighbourhood is measured between weights, not on the grid'),
    dict(exercise='pull_towards', source='''def pull_towards(weights, x, eta, sigma):
    new = weights.copy()
    h = neighbourhood(weights.shape[:2], best_matching_unit(weights, x), sigma)
    for i in range(len(weights)):
        for j in range(len(weights[0])):
            new[i, j] = weights[i, j] + h[i, j] * (x - weights[i, j])
    return new
''', lines=[2, 6], bug='integer copy, and eta is left out'),
    dict(exercise='decay', source='''def decay(start, end, t, steps):
    ratio = end / start
    return start * ratio ** t / steps
''', lines=[3], bug='brackets missing round the exponent'),
    dict(exercise='decay', source='''def decay(start, end, t, steps):
    factor = (end / start) ** (1 / steps)
    value = start
    for _ in range(t + 1):
        value *= factor
    return value
''', lines=[4], bug='the loop multiplies once too often'),
    dict(exercise='decay', source='''def decay(start, end, t, steps):
    drop = (start - end) / steps
    return start - drop * t
''', lines=[2, 3], bug='linear schedule'),
    dict(exercise='decay', source='''def decay(start, end, t, steps):
    ratio = start / end
    progress = t // steps
    return start * ratio ** progress
''', lines=[2, 3], bug='ratio upside down, and floor division'),
    dict(exercise='train_map', source='''def train_map(weights, X, etas, sigmas):
    for sigma, eta in zip(etas, sigmas):
        for x in X:
            weights = pull_towards(weights, x, eta, sigma)
    return weights
''', lines=[2, 4], bug='eta and sigma are swapped'),
    dict(exercise='train_map', source='''def train_map(weights, X, etas, sigmas):
    for t in range(len(etas)):
        w = weights.astype(float)
        for x in X:
            w = pull_towards(w, x, etas[t], sigmas[t])
    return w
''', lines=[2, 3], bug='the map is reset at each epoch'),
    dict(exercise='train_map', source='''def train_map(weights, X, etas, sigmas):
    current = weights.copy()
    for epoch in range(len(etas)):
        print("epoch", epoch)
        for i in range(len(X)):
            current = pull_towards(current, X[i], etas[epoch], sigmas[epoch])
        return current
''', lines=[7], bug='return is inside the epoch loop'),
    dict(exercise='train_map', source='''def train_map(weights, X, etas, sigmas):
    for t, (eta, sigma) in enumerate(zip(etas, sigmas)):
        x = X[t % len(X)]
        weights = pull_towards(weights, x, eta, sigma)
    return weights
''', lines=[2, 3, 4], bug='one row per epoch'),
    dict(exercise='train_map', source='''def train_map(weights, X, etas, sigmas):
    w = weights
    for eta in etas:
        for sigma in sigmas:
            for x in X:
                w = pull_towards(w, x, eta, sigma)
    return w
''', lines=[3, 4], bug='tries every eta with every sigma'),
    dict(exercise='train_map', source='''def train_map(weights, X, etas, sigmas):
    w = weights.astype(float)
    for x in X:
        for t in range(len(etas)):
            w = pull_towards(w, x, etas[t], sigmas[0])
    return w
''', lines=[3, 4, 5], bug='the loops are the wrong way round, and sigma is always the first'),
    dict(exercise='u_matrix', source='''def u_matrix(weights):
    rows, cols, _ = weights.shape
    U = np.zeros((rows, cols))
    for r in range(rows):
        for c in range(cols):
            ds = []
            for a, b in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]:
                if 0 < a < rows and 0 < b < cols:
                    ds.append(np.linalg.norm(weights[r, c] - weights[a, b]))
            U[r, c] = np.mean(ds)
    return U
''', lines=[8], bug='> 0 for >= 0, so row and column 0 are never neighbours'),
    dict(exercise='u_matrix', source='''def u_matrix(weights):
    rows, cols = weights.shape[:2]
    U = np.zeros((rows, cols))
    for r in range(rows):
        for c in range(cols):
            near = []
            if r > 0:
                near.append(weights[r - 1, c])
            if r < rows - 1:
                near.append(weights[r + 1, c])
            if c > 0:
                near.append(weights[r, c - 1])
            elif c < cols - 1:
                near.append(weights[r, c + 1])
            U[r, c] = np.mean([np.linalg.norm(weights[r, c] - v) for v in near])
    return U
''', lines=[13], bug='elif for if, so the right neighbour is missed when there is a left one'),
    dict(exercise='u_matrix', source='''def u_matrix(weights):
    R, C, _ = weights.shape
    out = np.zeros((R, C))
    for i in range(R):
        for j in range(C):
            total, count = 0, 0
            for di, dj in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                if 0 <= i + di < R and 0 <= j + dj < C:
                    total += np.linalg.norm(weights[i, j] - weights[i + di, j + dj])
                count += 1
            out[i, j] = total / count
    return out
''', lines=[10, 11], bug='the count is increased outside the if, so it is always 4'),
    dict(exercise='u_matrix', source='''def u_matrix(weights):
    rows, cols, d = weights.shape
    U = np.zeros((rows, cols))
    for r, c in np.ndindex(rows, cols):
        near = [weights[a, b] for a, b in np.ndindex(rows, cols) if abs(a - r) + abs(b - c) == 1]
        middle = np.mean(near, axis=0)
        U[r, c] = np.linalg.norm(weights[r, c] - middle)
    return U
''', lines=[6, 7], bug='distance to the mean of the neighbours'),
    dict(exercise='u_matrix', source='''def u_matrix(weights):
    p = np.pad(weights, ((1, 1), (1, 1), (0, 0)))
    shifted = [p[:-2, 1:-1], p[2:, 1:-1], p[1:-1, :-2], p[1:-1, 2:]]
    d = [np.linalg.norm(weights - s, axis=2) for s in shifted]
    return np.mean(d, axis=0)
''', lines=[2, 5], bug='pads with zeros as in Life, so missing neighbours count as the origin'),
    dict(exercise='u_matrix', source='''def u_matrix(weights):
    rows, cols, _ = weights.shape
    U = np.zeros((rows, cols))
    for r in range(rows):
        for c in range(cols):
            ds = []
            for nr, nc in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]:
                if nr < rows and nc < cols:
                    ds.append(distances.squared_distance(weights[r, c], weights[nr, nc]))
            U[r, c] = sum(ds) / len(ds)
    return U
''', lines=[8, 9], bug='no lower bound, and squared distances'),
    dict(exercise='cluster_errors', source='''def cluster_errors(X, centroids, labels):
    errors = np.zeros(len(centroids))
    for x, k in zip(X, labels):
        errors[k] = distances.squared_distance(x, centroids[k])
    return errors
''', lines=[4], bug='= for +='),
    dict(exercise='cluster_errors', source='''def cluster_errors(X, centroids, labels):
    errors = []
    e = 0.0
    for k in range(len(centroids)):
        for i in range(len(X)):
            if labels[i] == k:
                e += np.sum((X[i] - centroids[k]) ** 2)
        errors.append(e)
    return np.array(errors)
''', lines=[3, 4, 5], bug='the error is not reset for each cluster'),
    dict(exercise='cluster_errors', source='''def cluster_errors(X, centroids, labels):
    E = np.zeros(len(centroids))
    for k, m in enumerate(centroids):
        members = X[labels != k]
        E[k] = np.square(members - m).sum()
    return E
''', lines=[4], bug='!= for =='),
    dict(exercise='cluster_errors', source='''def cluster_errors(X, centroids, labels):
    sq = ((X - centroids[labels]) ** 2).sum(axis=1)
    errors = np.zeros(len(centroids))
    errors[labels] += sq
    return errors
''', lines=[4], bug='thinks that fancy += accumulates repeated labels'),
    dict(exercise='cluster_errors', source='''def cluster_errors(X, centroids, labels):
    out = []
    for k in range(len(centroids)):
        pts = X[labels == k]
        out.append(pts.var(axis=0).sum() if len(pts) else 0.0)
    return np.array(out)
''', lines=[5], bug='uses the variance of each cluster'),
    dict(exercise='cluster_errors', source='''def cluster_errors(X, centroids, labels):
    k = labels.max() + 1
    errors = np.zeros(k)
    for i in range(len(X)):
        errors[labels[i]] += np.linalg.norm(X[i] - centroids[labels[i]])
    return errors
''', lines=[2, 3, 5], bug='k comes from the labels, and distances are not squared'),
    dict(exercise='quantisation_error', source='''def quantisation_error(X, prototypes):
    D = ((X[:, np.newaxis] - prototypes) ** 2).sum(axis=2)
    return D.min(axis=0).sum()
''', lines=[2, 3], bug='min over the wrong axis'),
    dict(exercise='quantisation_error', source='''def quantisation_error(X, prototypes):
    total = 0
    for x in X:
        best = np.inf
        for p in prototypes:
            best = min(best, distances.squared_distance(x, p))
            total += best
    return total
''', lines=[7], bug='the total is added inside the inner loop'),
    dict(exercise='quantisation_error', source='''def quantisation_error(X, prototypes):
    labels = kmeans.assign(prototypes, X)
    errors = cluster_errors(X, prototypes, labels)
    return errors.sum()
''', lines=[2], bug="assign's arguments are swapped"),
    dict(exercise='quantisation_error', source='''def quantisation_error(X, prototypes):
    total = 0.0
    for x in X:
        sq = (prototypes - x) ** 2
        total += sq.min(axis=0).sum()
    return total
''', lines=[5], bug='takes the nearest value feature by feature'),
    dict(exercise='quantisation_error', source='''def quantisation_error(X, prototypes):
    centres, labels = kmeans.lloyd(X, prototypes, 100)
    return float(np.sum((X - centres[labels]) ** 2))
''', lines=[2], bug='moves the prototypes by k-means first'),
    dict(exercise='quantisation_error', source='''def quantisation_error(X, prototypes):
    total = 0
    for x in X:
        best = np.inf
        for m in prototypes:
            d = np.sum((x - m) ** 2)
            if d < best:
                best = d
        total += d
    return total / len(X)
''', lines=[9, 10], bug='adds the last distance instead of the best, and averages'),
    dict(exercise='silhouette', source='''def silhouette(X, labels):
    D = distances.pairwise_distances(X)
    scores = []
    for i in range(len(X)):
        own = labels == labels[i]
        if own.sum() == 1:
            scores.append(0)
            continue
        a = D[i, own].mean()
        b = min(D[i, labels == k].mean() for k in np.unique(labels) if k != labels[i])
        scores.append((b - a) / max(a, b))
    return np.mean(scores)
''', lines=[9], bug="a divides by the whole cluster's size, itself included"),
    dict(exercise='silhouette', source='''def silhouette(X, labels):
    D = distances.pairwise_distances(X)
    s = np.zeros(len(X))
    b = np.inf
    for i in range(len(X)):
        n_own = np.sum(labels == labels[i])
        if n_own > 1:
            a = D[i, labels == labels[i]].sum() / (n_own - 1)
            for k in np.unique(labels):
                if k != labels[i]:
                    b = min(b, D[i, labels == k].mean())
            s[i] = (b - a) / max(a, b)
    return s.mean()
''', lines=[4, 5, 7, 8, 9], bug='b is not reset for each point'),
    dict(exercise='silhouette', source='''def silhouette(X, labels):
    D = distances.pairwise_distances(X)
    total = 0
    for i, mine in enumerate(labels):
        friends = [j for j in range(len(X)) if labels[j] == mine and j != i]
        if not friends:
            return 0
        a = np.mean(D[i, friends])
        b = min(np.mean(D[i, labels == k]) for k in set(labels) - {mine})
        total += (b - a) / max(a, b)
    return total / len(X)
''', lines=[7], bug='return 0 for continue at a lone point'),
    dict(exercise='silhouette', source='''def silhouette(X, labels):
    D = distances.pairwise_distances(X)
    s = []
    for i in range(len(X)):
        same = labels == labels[i]
        if same.sum() < 2:
            s.append(0.0)
        else:
            a = D[i, same].sum() / (same.sum() - 1)
            b = D[i, ~same].mean()
            s.append((b - a) / max(a, b))
    return float(np.mean(s))
''', lines=[10], bug="b is the mean distance to all the other clusters' points together"),
    dict(exercise='silhouette', source='''def silhouette(X, labels):
    D = distances.pairwise_distances(X)
    per_cluster = []
    for k in np.unique(labels):
        rows = np.where(labels == k)[0]
        scores = []
        for i in rows:
            if len(rows) == 1:
                scores.append(0)
                continue
            a = D[i, rows].sum() / (len(rows) - 1)
            b = min(D[i, labels == o].mean() for o in np.unique(labels) if o != k)
            scores.append((b - a) / max(a, b))
        per_cluster.append(np.mean(scores))
    return np.mean(per_cluster)
''', lines=[14, 15], bug='averages per cluster and then over the clusters'),
    dict(exercise='silhouette', source='''def silhouette(X, labels):
    D = distances.pairwise_distances(X)
    scores = []
    for i in range(len(X)):
        size = (labels == labels[i]).sum()
        if size == 1:
            continue
        a = D[i, labels == labels[i]].sum() / (size - 1)
        others = [D[i, labels == k].mean() for k in np.unique(labels) if k != labels[i]]
        b = min(others)
        scores.append((a - b) / max(a, b))
    return sum(scores) / len(scores)
''', lines=[6, 7, 11, 12], bug='lone points are dropped, and a - b for b - a'),
]
