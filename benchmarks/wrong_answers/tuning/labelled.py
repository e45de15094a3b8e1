"""Synthetic, model-written wrong answers, each model-labelled with its bug, its lines and a repair."""

WRONG = [
    dict(
        exercise='column_means',
        source='''def column_means(X):
    means = []
    for j in range(X.shape[1]):
        means.append(X[:, j].sum() / X.shape[1])
    return np.array(means)
''',
        bug='Divides by the number of columns instead of the number of rows.',
        lines=[4],
        fixed='''def column_means(X):
    means = []
    for j in range(X.shape[1]):
        means.append(X[:, j].sum() / X.shape[0])
    return np.array(means)
''',
    ),
    dict(
        exercise='row_lengths',
        source='''def row_lengths(X: np.ndarray) -> np.ndarray:
    """Return an (n,) array that holds the length of each row of the (n, d) array X.

    >>> row_lengths(np.array([[3, 4], [0, -2], [5, 12]]))
    array([ 5.,  2., 13.])
    """
    squares = X ^ 2
    return np.sqrt(squares.sum(axis=1))
''',
        bug='Uses ^ (exclusive or) for squaring.',
        lines=[7],
        fixed='''def row_lengths(X: np.ndarray) -> np.ndarray:
    """Return an (n,) array that holds the length of each row of the (n, d) array X.

    >>> row_lengths(np.array([[3, 4], [0, -2], [5, 12]]))
    array([ 5.,  2., 13.])
    """
    squares = X ** 2
    return np.sqrt(squares.sum(axis=1))
''',
    ),
    dict(
        exercise='pass_or_fail',
        source='''def pass_or_fail(marks, pass_mark):
    result = []
    for m in marks:
        if m >= pass_mark:
            result.append(1)
        else:
            result.append(-1)
        return np.array(result)
''',
        bug='The return is inside the loop, so only the first mark is handled.',
        lines=[3, 8],
        fixed='''def pass_or_fail(marks, pass_mark):
    result = []
    for m in marks:
        if m >= pass_mark:
            result.append(1)
        else:
            result.append(-1)
    return np.array(result)
''',
    ),
    dict(
        exercise='team_totals',
        source='''def team_totals(X, teams, team):
    mine = X[teams == team]
    return mine.sum()
''',
        bug='Sums everything into one number instead of column by column.',
        lines=[3],
        fixed='''def team_totals(X, teams, team):
    mine = X[teams == team]
    return mine.sum(axis=0)
''',
    ),
    dict(
        exercise='bills',
        source='''def bills(charges, baskets):
    out = []
    cost = charges[0]
    for basket in baskets:
        for j in range(len(basket)):
            cost += basket[j] * charges[j + 1]
        out.append(cost)
    return np.array(out)
''',
        bug='The cost is never reset, so each bill includes the earlier ones.',
        lines=[3, 4, 5],
        fixed='''def bills(charges, baskets):
    out = []
    for basket in baskets:
        cost = charges[0]
        for j in range(len(basket)):
            cost += basket[j] * charges[j + 1]
        out.append(cost)
    return np.array(out)
''',
    ),
    dict(
        exercise='cheapest_shops',
        source='''def cheapest_shops(prices):
    # one answer per item
    return np.min(prices, axis=1)
''',
        bug="Returns the lowest prices instead of the shops' numbers.",
        lines=[3],
        fixed='''def cheapest_shops(prices):
    # one answer per item
    return np.argmin(prices, axis=1)
''',
    ),
    dict(
        exercise='scale_rows',
        source='''def scale_rows(X, factors):
    new = X.copy()
    for i in range(len(X)):
        new[i] = new[i] * factors[i]
    return new
''',
        bug='An integer copy drops the fractions.',
        lines=[2],
        fixed='''def scale_rows(X, factors):
    new = X.astype(float)
    for i in range(len(X)):
        new[i] = new[i] * factors[i]
    return new
''',
    ),
    dict(
        exercise='brightest_pixel',
        source='''def brightest_pixel(image):
    totals = image.sum(axis=2)
    k = np.argmax(totals)
    return k // totals.shape[0], k % totals.shape[1]
''',
        bug='Finds the row by dividing by the number of rows instead of columns.',
        lines=[4],
        fixed='''def brightest_pixel(image):
    totals = image.sum(axis=2)
    k = np.argmax(totals)
    return k // totals.shape[1], k % totals.shape[1]
''',
    ),
    dict(
        exercise='predict',
        source='''def predict(w, X):
    outputs = []
    for row in X:
        s = w[0] + np.dot(w[1:], row)
        if s >= 0:
            outputs.append(1)
        else:
            outputs.append(-1)
    return np.array(outputs)
''',
        bug='A sum of exactly 0 gives +1.',
        lines=[5],
        fixed='''def predict(w, X):
    outputs = []
    for row in X:
        s = w[0] + np.dot(w[1:], row)
        if s > 0:
            outputs.append(1)
        else:
            outputs.append(-1)
    return np.array(outputs)
''',
    ),
    dict(
        exercise='predict',
        source='''def predict(w, X):
    outputs = []
    for row in X:
        s = np.dot(w[1:], row)
        if s > 0:
            outputs.append(1)
        else:
            outputs.append(0)
    return np.array(outputs)
''',
        bug='The bias is left out; also, outputs 0 instead of -1.',
        lines=[4, 8],
        fixed='''def predict(w, X):
    outputs = []
    for row in X:
        s = w[0] + np.dot(w[1:], row)
        if s > 0:
            outputs.append(1)
        else:
            outputs.append(-1)
    return np.array(outputs)
''',
    ),
    dict(
        exercise='boundary_line',
        source='''def boundary_line(w):
    m = -w[1] / w[2]
    b = w[0] / w[2]
    return m, b
''',
        bug='The intercept lacks its minus sign.',
        lines=[3],
        fixed='''def boundary_line(w):
    m = -w[1] / w[2]
    b = -w[0] / w[2]
    return m, b
''',
    ),
    dict(
        exercise='pattern_error',
        source='''def pattern_error(w: np.ndarray, x: np.ndarray, c: int) -> float:
    """Return E = ½ (y - c)(w·x) for one pattern, as a single number.

    x is (d,), without the leading 1, and w is (d + 1,). The target c is +1 or -1.
    y is the perceptron's output for x, and w·x includes the bias.

    >>> pattern_error(np.array([1, 1, 1]), np.array([-1, 3]), -1)
    3.0
    """
    y = predict(w, np.array([x]))[0]
    total = np.dot(w, np.append(1, x))
    return 0.5(y - c) * total
''',
        bug='A missing * makes Python call the number 0.5.',
        lines=[12],
        fixed='''def pattern_error(w: np.ndarray, x: np.ndarray, c: int) -> float:
    """Return E = ½ (y - c)(w·x) for one pattern, as a single number.

    x is (d,), without the leading 1, and w is (d + 1,). The target c is +1 or -1.
    y is the perceptron's output for x, and w·x includes the bias.

    >>> pattern_error(np.array([1, 1, 1]), np.array([-1, 3]), -1)
    3.0
    """
    y = predict(w, np.array([x]))[0]
    total = np.dot(w, np.append(1, x))
    return 0.5 * (y - c) * total
''',
    ),
    dict(
        exercise='pattern_change',
        source='''def pattern_change(x, y, c, eta):
    x1 = np.append(x, 1)
    return -eta * 0.5 * (y - c) * x1
''',
        bug="The bias's 1 is put last instead of first.",
        lines=[2],
        fixed='''def pattern_change(x, y, c, eta):
    x1 = np.append(1, x)
    return -eta * 0.5 * (y - c) * x1
''',
    ),
    dict(
        exercise='update_weights',
        source='''def update_weights(w, x, c, eta):
    new_w = w.astype(float)
    y = predict(w, np.array([x]))[0]
    step = eta * (y - c) / 2
    for i in range(len(x)):
        new_w[i + 1] -= step * x[i]
    return new_w
''',
        bug='The bias is never updated.',
        lines=[4, 5],
        fixed='''def update_weights(w, x, c, eta):
    new_w = w.astype(float)
    y = predict(w, np.array([x]))[0]
    step = eta * (y - c) / 2
    new_w[0] -= step
    for i in range(len(x)):
        new_w[i + 1] -= step * x[i]
    return new_w
''',
    ),
    dict(
        exercise='update_weights',
        source='''def update_weights(w: np.ndarray, x: np.ndarray, c: int, eta: float) -> np.ndarray:
    """Return the (d + 1,) weights after one step of w - eta ½ (y - c) x.

    x is (d,), without the leading 1, but the bias learns too. The target c is +1 or -1.
    Do not change the w that was passed in. Even if w holds integers, the result may have fractions.

    >>> update_weights(np.array([0, 1, 1]), np.array([-1, 2]), -1, 0.25)
    array([-0.25,  1.25,  0.5 ])
    """
    new_w = w.astype(float)
    y = predict(w, np.array([x]))[0]
    step = eta * (y - c)
    new_w[0] -= step
    for i in range(len(x)):
        new_w[i + 1] -= step * x[i]
    return w
''',
        bug='Returns the old weights instead of the new ones; also, the half is missing.',
        lines=[12, 16],
        fixed='''def update_weights(w: np.ndarray, x: np.ndarray, c: int, eta: float) -> np.ndarray:
    """Return the (d + 1,) weights after one step of w - eta ½ (y - c) x.

    x is (d,), without the leading 1, but the bias learns too. The target c is +1 or -1.
    Do not change the w that was passed in. Even if w holds integers, the result may have fractions.

    >>> update_weights(np.array([0, 1, 1]), np.array([-1, 2]), -1, 0.25)
    array([-0.25,  1.25,  0.5 ])
    """
    new_w = w.astype(float)
    y = predict(w, np.array([x]))[0]
    step = eta * (y - c) / 2
    new_w[0] -= step
    for i in range(len(x)):
        new_w[i + 1] -= step * x[i]
    return new_w
''',
    ),
    dict(
        exercise='sequential_epoch',
        source='''def sequential_epoch(w, X, c, eta):
    current = w.copy()
    for i in range(len(X)):
        update_weights(current, X[i], c[i], eta)
    return current
''',
        bug='The updated weights are thrown away.',
        lines=[4],
        fixed='''def sequential_epoch(w, X, c, eta):
    current = w.copy()
    for i in range(len(X)):
        current = update_weights(current, X[i], c[i], eta)
    return current
''',
    ),
    dict(
        exercise='sequential_epoch',
        source='''def sequential_epoch(w, X, c, eta):
    current = w.copy()
    for i in range(len(X)):
        current = update_weights(current, X[i], c, eta)
    return current
''',
        bug="Passes the whole array of targets instead of this row's.",
        lines=[4],
        fixed='''def sequential_epoch(w, X, c, eta):
    current = w.copy()
    for i in range(len(X)):
        current = update_weights(current, X[i], c[i], eta)
    return current
''',
    ),
    dict(
        exercise='batch_epoch',
        source='''def batch_epoch(w, X, c, eta):
    change = np.zeros(len(w))
    for x, target in zip(X, c):
        change += update_weights(w, x, target, eta)
    return w + change
''',
        bug='Adds up new weights instead of changes.',
        lines=[4],
        fixed='''def batch_epoch(w, X, c, eta):
    change = np.zeros(len(w))
    for x, target in zip(X, c):
        change += update_weights(w, x, target, eta) - w
    return w + change
''',
    ),
    dict(
        exercise='batch_epoch',
        source='''def batch_epoch(w: np.ndarray, X: np.ndarray, c: np.ndarray, eta: float) -> np.ndarray:
    """Return the (d + 1,) weights after one update by the sum (not the mean) of every row's change.

    Each row's change is worked out from the w that was passed in.
    X is (n, d), and c is (n,): a target of +1 or -1 for each row. Leave w alone.

    >>> batch_epoch(np.array([0, 0, 0]), np.array([[1, 2], [3, 0]]), np.array([1, 1]), 0.5)
    array([1., 2., 1.])
    """
    change = np.zeros(len(w))
    for x, target in zip(X, c):
        change = update_weights(w, x, target, eta) - w
    return w + change
''',
        bug='Each change overwrites the last instead of adding to it.',
        lines=[12],
        fixed='''def batch_epoch(w: np.ndarray, X: np.ndarray, c: np.ndarray, eta: float) -> np.ndarray:
    """Return the (d + 1,) weights after one update by the sum (not the mean) of every row's change.

    Each row's change is worked out from the w that was passed in.
    X is (n, d), and c is (n,): a target of +1 or -1 for each row. Leave w alone.

    >>> batch_epoch(np.array([0, 0, 0]), np.array([[1, 2], [3, 0]]), np.array([1, 1]), 0.5)
    array([1., 2., 1.])
    """
    change = np.zeros(len(w))
    for x, target in zip(X, c):
        change += update_weights(w, x, target, eta) - w
    return w + change
''',
    ),
    dict(
        exercise='count_mistakes',
        source='''def count_mistakes(w: np.ndarray, X: np.ndarray, c: np.ndarray) -> int:
    """Return how many rows of X get an output that differs from their target in c.

    >>> count_mistakes(np.array([-4, 1]), np.array([[1], [3], [5]]), np.array([-1, 1, 1]))
    1
    """
    y = predict(w, X)
    return int(np.sum(y == c))
''',
        bug='Counts the right answers instead of the wrong ones.',
        lines=[8],
        fixed='''def count_mistakes(w: np.ndarray, X: np.ndarray, c: np.ndarray) -> int:
    """Return how many rows of X get an output that differs from their target in c.

    >>> count_mistakes(np.array([-4, 1]), np.array([[1], [3], [5]]), np.array([-1, 1, 1]))
    1
    """
    y = predict(w, X)
    return int(np.sum(y != c))
''',
    ),
    dict(
        exercise='train_until_correct',
        source='''def train_until_correct(w, X, c, eta, max_epochs):
    for epoch in range(max_epochs):
        w = sequential_epoch(w, X, c, eta)
        if np.all(predict(w, X) == c):
            return w, True
        return w, False
''',
        bug='Gives up after the first epoch because the last return is inside the loop.',
        lines=[2, 6],
        fixed='''def train_until_correct(w, X, c, eta, max_epochs):
    for epoch in range(max_epochs):
        w = sequential_epoch(w, X, c, eta)
        if np.all(predict(w, X) == c):
            return w, True
    return w, False
''',
    ),
    dict(
        exercise='best_candidate',
        source='''def best_candidate(candidates, X, c):
    errors = [count_mistakes(cand, X, c) for cand in candidates]
    return int(np.argmax(errors))
''',
        bug='Picks the candidate with the most mistakes.',
        lines=[3],
        fixed='''def best_candidate(candidates, X, c):
    errors = [count_mistakes(cand, X, c) for cand in candidates]
    return int(np.argmin(errors))
''',
    ),
    dict(
        exercise='margin',
        source='''def margin(w, X, c):
    sums = X @ w[1:] + w[0]
    size = np.linalg.norm(w)
    return np.min(c * sums / size)
''',
        bug='The bias is included in the length of the weights.',
        lines=[3],
        fixed='''def margin(w, X, c):
    sums = X @ w[1:] + w[0]
    size = np.linalg.norm(w[1:])
    return np.min(c * sums / size)
''',
    ),
    dict(
        exercise='with_products',
        source='''def with_products(X):
    d = X.shape[1]
    cols = [X[:, i] for i in range(d)]
    for i in range(d):
        for j in range(i + 1, d):
            cols.append(X[:, i] * X[:, j])
    return np.array(cols).T
''',
        bug='The inner range skips j = i, so the squares are missing.',
        lines=[5],
        fixed='''def with_products(X):
    d = X.shape[1]
    cols = [X[:, i] for i in range(d)]
    for i in range(d):
        for j in range(i, d):
            cols.append(X[:, i] * X[:, j])
    return np.array(cols).T
''',
    ),
    dict(
        exercise='squared_distance',
        source='''def squared_distance(x: np.ndarray, y: np.ndarray) -> float:
    """Return the squared Euclidean distance between x and y, as a single number.

    x and y are both (d,), for any number of features d.

    >>> squared_distance(np.array([1, 2]), np.array([4, 6]))
    25.0
    """
    total = 0
    for i in range(1, len(x)):
        total += (x[i] - y[i]) ** 2
    return total
''',
        bug='The loop skips the first feature.',
        lines=[10],
        fixed='''def squared_distance(x: np.ndarray, y: np.ndarray) -> float:
    """Return the squared Euclidean distance between x and y, as a single number.

    x and y are both (d,), for any number of features d.

    >>> squared_distance(np.array([1, 2]), np.array([4, 6]))
    25.0
    """
    total = 0
    for i in range(len(x)):
        total += (x[i] - y[i]) ** 2
    return total
''',
    ),
    dict(
        exercise='squared_distance',
        source='''def squared_distance(x: np.ndarray, y: np.ndarray) -> float:
    """Return the squared Euclidean distance between x and y, as a single number.

    x and y are both (d,), for any number of features d.

    >>> squared_distance(np.array([1, 2]), np.array([4, 6]))
    25.0
    """
    total = 0
    for i in range(len(x)):
        total += (x[i] - y[i]) ** 2
    return np.sqrt(total)
''',
        bug='Takes a square root although the squared distance is wanted.',
        lines=[12],
        fixed='''def squared_distance(x: np.ndarray, y: np.ndarray) -> float:
    """Return the squared Euclidean distance between x and y, as a single number.

    x and y are both (d,), for any number of features d.

    >>> squared_distance(np.array([1, 2]), np.array([4, 6]))
    25.0
    """
    total = 0
    for i in range(len(x)):
        total += (x[i] - y[i]) ** 2
    return total
''',
    ),
    dict(
        exercise='manhattan_distance',
        source='''def manhattan_distance(x, y):
    diff = x - y
    return np.abs(np.sum(diff))
''',
        bug='Takes the absolute value after summing, so differences cancel.',
        lines=[3],
        fixed='''def manhattan_distance(x, y):
    diff = x - y
    return np.sum(np.abs(diff))
''',
    ),
    dict(
        exercise='pairwise_distances',
        source='''def pairwise_distances(X):
    n = len(X)
    table = np.zeros(n, n)
    for i in range(n):
        for j in range(n):
            table[i, j] = squared_distance(X[i], X[j])
    return table
''',
        bug='The shape given to np.zeros lacks its own brackets; also, the distances are left squared.',
        lines=[3, 6],
        fixed='''def pairwise_distances(X):
    n = len(X)
    table = np.zeros((n, n))
    for i in range(n):
        for j in range(n):
            table[i, j] = np.sqrt(squared_distance(X[i], X[j]))
    return table
''',
    ),
    dict(
        exercise='pairwise_distances',
        source='''def pairwise_distances(X: np.ndarray) -> np.ndarray:
    """Return the (n, n) array whose entry [i, j] is the Euclidean distance between rows i and j of X.

    X is (n, d). Fill in the whole table, with distances that are not squared.
    Even if X holds integers, the distances may have fractions.

    >>> pairwise_distances(np.array([[0, 0], [3, 4], [3, 0]]))
    array([[0., 5., 3.],
           [5., 0., 4.],
           [3., 4., 0.]])
    """
    n = len(X)
    table = np.zeros((n, n))
    for i in range(n):
        for j in range(n):
            table[i, j] = np.sqrt(squared_distance(X[i], X[j]))
        return table
''',
        bug='Returns inside the outer loop, after only the first row.',
        lines=[14, 17],
        fixed='''def pairwise_distances(X: np.ndarray) -> np.ndarray:
    """Return the (n, n) array whose entry [i, j] is the Euclidean distance between rows i and j of X.

    X is (n, d). Fill in the whole table, with distances that are not squared.
    Even if X holds integers, the distances may have fractions.

    >>> pairwise_distances(np.array([[0, 0], [3, 4], [3, 0]]))
    array([[0., 5., 3.],
           [5., 0., 4.],
           [3., 4., 0.]])
    """
    n = len(X)
    table = np.zeros((n, n))
    for i in range(n):
        for j in range(n):
            table[i, j] = np.sqrt(squared_distance(X[i], X[j]))
    return table
''',
    ),
    dict(
        exercise='standardise',
        source='''def standardise(X):
    Z = np.zeros(X.shape)
    for j in range(X.shape[1]):
        col = X[:, j]
        if col.min() == col.max():
            break  # stays 0
        Z[:, j] = (col - col.mean()) / col.std()
    return Z
''',
        bug='A constant column ends the loop, leaving later columns at 0.',
        lines=[6],
        fixed='''def standardise(X):
    Z = np.zeros(X.shape)
    for j in range(X.shape[1]):
        col = X[:, j]
        if col.min() == col.max():
            continue  # stays 0
        Z[:, j] = (col - col.mean()) / col.std()
    return Z
''',
    ),
    dict(
        exercise='most_alike',
        source='''def most_alike(X, newcomer):
    mu = X.mean(axis=0)
    sd = X.std(axis=0)
    Z = (X - mu) / sd
    z = (newcomer - mu) / sd
    return int(np.argmin(((Z - newcomer) ** 2).sum(axis=1)))
''',
        bug='Compares the scaled rows with the unscaled newcomer.',
        lines=[6],
        fixed='''def most_alike(X, newcomer):
    mu = X.mean(axis=0)
    sd = X.std(axis=0)
    Z = (X - mu) / sd
    z = (newcomer - mu) / sd
    return int(np.argmin(((Z - z) ** 2).sum(axis=1)))
''',
    ),
    dict(
        exercise='best_pair',
        source='''def best_pair(X, labels):
    Z = standardise(X)
    best, best_score = None, -1
    for i in range(X.shape[1]):
        for j in range(i + 1, X.shape[1]):
            D = pairwise_distances(Z[:, [i, j]])
            score = np.sum(labels[D.argmin(axis=1)] == labels)
            if score > best_score:
                best_score = score
                best = (i, j)
    return best
''',
        bug='Each row counts as its own nearest neighbour.',
        lines=[6, 7],
        fixed='''def best_pair(X, labels):
    Z = standardise(X)
    best, best_score = None, -1
    for i in range(X.shape[1]):
        for j in range(i + 1, X.shape[1]):
            D = pairwise_distances(Z[:, [i, j]])
            np.fill_diagonal(D, np.inf)
            score = np.sum(labels[D.argmin(axis=1)] == labels)
            if score > best_score:
                best_score = score
                best = (i, j)
    return best
''',
    ),
    dict(
        exercise='centroid',
        source='''def centroid(points):
    total = np.zeros(points.shape[1])
    for p in points:
        total = total + p
    print(total / len(points))
''',
        bug='Prints the centroid instead of returning it.',
        lines=[5],
        fixed='''def centroid(points):
    total = np.zeros(points.shape[1])
    for p in points:
        total = total + p
    return total / len(points)
''',
    ),
    dict(
        exercise='centroid',
        source='''def centroid(points):
    total = np.zeros(points.shape[1])
    for p in points:
        total = total + p
    return total // len(points)
''',
        bug='Floor division drops the fractions.',
        lines=[5],
        fixed='''def centroid(points):
    total = np.zeros(points.shape[1])
    for p in points:
        total = total + p
    return total / len(points)
''',
    ),
    dict(
        exercise='assign',
        source='''def assign(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return an (n,) array of integers: for each row of X, the index of its nearest centroid.

    X is (n, d) and centroids is (k, d). Distance is Euclidean.
    If several centroids are equally near, any of them will do.

    >>> assign(np.array([[1, 2], [3, 3], [8, 6]]), np.array([[1, 1], [4, 3]]))
    array([0, 1, 1])
    """
    labels = []
    dists = []
    for x in X:
        for m in centroids:
            dists.append(np.sum((x - m) ** 2))
        labels.append(np.argmin(dists))
    return np.array(labels)
''',
        bug='The list of distances is never emptied between points.',
        lines=[11, 12, 13],
        fixed='''def assign(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return an (n,) array of integers: for each row of X, the index of its nearest centroid.

    X is (n, d) and centroids is (k, d). Distance is Euclidean.
    If several centroids are equally near, any of them will do.

    >>> assign(np.array([[1, 2], [3, 3], [8, 6]]), np.array([[1, 1], [4, 3]]))
    array([0, 1, 1])
    """
    labels = []
    for x in X:
        dists = []
        for m in centroids:
            dists.append(np.sum((x - m) ** 2))
        labels.append(np.argmin(dists))
    return np.array(labels)
''',
    ),
    dict(
        exercise='assign',
        source='''def assign(X, centroids):
    labels = []
    for x in X:
        dists = []
        for m in centroids:
            dists.append(np.sum(x - m) ** 2)
        labels.append[np.argmin(dists)]
    return np.array(labels)
''',
        bug='Squares the sum of the differences instead of summing their squares; also, append is given square brackets.',
        lines=[6, 7],
        fixed='''def assign(X, centroids):
    labels = []
    for x in X:
        dists = []
        for m in centroids:
            dists.append(np.sum((x - m) ** 2))
        labels.append(np.argmin(dists))
    return np.array(labels)
''',
    ),
    dict(
        exercise='update_centroids',
        source='''def update_centroids(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return a new (k, d) array whose row j is the mean of the rows of X that are labelled j.

    X is (n, d), labels is (n,) and centroids is (k, d). Use the labels as given, nearest or not.
    A cluster with no points keeps its old centroid. Leave `centroids` itself alone.

    >>> update_centroids(np.array([[1, 2], [2, 1]]), np.array([0, 0]), np.array([[1, 1], [4, 3]]))
    array([[1.5, 1.5],
           [4. , 3. ]])
    """
    new = centroids.astype(float)
    for j in range(len(centroids)):
        members = X[labels == j]
        if len(members) > 0:
            new[j] = members.mean()
    return new
''',
        bug='Averages all the coordinates into one number.',
        lines=[15],
        fixed='''def update_centroids(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return a new (k, d) array whose row j is the mean of the rows of X that are labelled j.

    X is (n, d), labels is (n,) and centroids is (k, d). Use the labels as given, nearest or not.
    A cluster with no points keeps its old centroid. Leave `centroids` itself alone.

    >>> update_centroids(np.array([[1, 2], [2, 1]]), np.array([0, 0]), np.array([[1, 1], [4, 3]]))
    array([[1.5, 1.5],
           [4. , 3. ]])
    """
    new = centroids.astype(float)
    for j in range(len(centroids)):
        members = X[labels == j]
        if len(members) > 0:
            new[j] = members.mean(axis=0)
    return new
''',
    ),
    dict(
        exercise='update_centroids',
        source='''def update_centroids(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return a new (k, d) array whose row j is the mean of the rows of X that are labelled j.

    X is (n, d), labels is (n,) and centroids is (k, d). Use the labels as given, nearest or not.
    A cluster with no points keeps its old centroid. Leave `centroids` itself alone.

    >>> update_centroids(np.array([[1, 2], [2, 1]]), np.array([0, 0]), np.array([[1, 1], [4, 3]]))
    array([[1.5, 1.5],
           [4. , 3. ]])
    """
    new = np.zeros(centroids.shape)
    for j in range(len(centroids)):
        members = X[labels == j]
        if len(members) > 0:
            new[j] = members.mean(axis=0)
    return new
''',
        bug='An empty cluster goes to the origin instead of keeping its centroid.',
        lines=[11],
        fixed='''def update_centroids(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return a new (k, d) array whose row j is the mean of the rows of X that are labelled j.

    X is (n, d), labels is (n,) and centroids is (k, d). Use the labels as given, nearest or not.
    A cluster with no points keeps its old centroid. Leave `centroids` itself alone.

    >>> update_centroids(np.array([[1, 2], [2, 1]]), np.array([0, 0]), np.array([[1, 1], [4, 3]]))
    array([[1.5, 1.5],
           [4. , 3. ]])
    """
    new = centroids.astype(float)
    for j in range(len(centroids)):
        members = X[labels == j]
        if len(members) > 0:
            new[j] = members.mean(axis=0)
    return new
''',
    ),
    dict(
        exercise='lloyd',
        source='''def lloyd(X, centroids, max_iter):
    for it in range(max_iter):
        labels = assign(X, centroids)
        moved = update_centroids(X, labels, centroids)
        if np.array_equal(moved, centroids):
            break
    labels = assign(X, centroids)
    return centroids, labels
''',
        bug='The moved centroids are never kept.',
        lines=[6, 7],
        fixed='''def lloyd(X, centroids, max_iter):
    for it in range(max_iter):
        labels = assign(X, centroids)
        moved = update_centroids(X, labels, centroids)
        if np.array_equal(moved, centroids):
            break
        centroids = moved
    labels = assign(X, centroids)
    return centroids, labels
''',
    ),
    dict(
        exercise='lloyd',
        source='''def lloyd(X: np.ndarray, centroids: np.ndarray, max_iter: int) -> tuple[np.ndarray, np.ndarray]:
    """Run k-means from the given (k, d) centroids, and return (centroids, labels).

    A round is one assign and then one move. Stop when a round moves no centroid, or after max_iter
    rounds (1 or more). An empty cluster keeps its centroid. Leave the arguments alone.
    The (n,) labels must give each row's nearest among the centroids that you return, even when you run
    out of rounds, so assign once more before you return.

    >>> lloyd(np.array([[0], [4], [10], [16]]), np.array([[0], [5]]), 1)
    (array([[ 0.], [10.]]), array([0, 0, 1, 1]))
    """
    for it in range(max_iter):
        labels = assign(X, centroids)
        moved = update_centroids(X, labels, centroids)
        if moved == centroids:
            break
        centroids = moved
    labels = assign(X, centroids)
    return labels, centroids
''',
        bug='Uses a whole array of comparisons as the condition; also, the results are returned in the wrong order.',
        lines=[15, 19],
        fixed='''def lloyd(X: np.ndarray, centroids: np.ndarray, max_iter: int) -> tuple[np.ndarray, np.ndarray]:
    """Run k-means from the given (k, d) centroids, and return (centroids, labels).

    A round is one assign and then one move. Stop when a round moves no centroid, or after max_iter
    rounds (1 or more). An empty cluster keeps its centroid. Leave the arguments alone.
    The (n,) labels must give each row's nearest among the centroids that you return, even when you run
    out of rounds, so assign once more before you return.

    >>> lloyd(np.array([[0], [4], [10], [16]]), np.array([[0], [5]]), 1)
    (array([[ 0.], [10.]]), array([0, 0, 1, 1]))
    """
    for it in range(max_iter):
        labels = assign(X, centroids)
        moved = update_centroids(X, labels, centroids)
        if np.array_equal(moved, centroids):
            break
        centroids = moved
    labels = assign(X, centroids)
    return centroids, labels
''',
    ),
    dict(
        exercise='best_new_size',
        source='''def best_new_size(X, sizes, options, allowance):
    def fits(size):
        return np.all(np.abs(X - size) <= allowance, axis=1)
    covered = np.zeros(len(X), dtype=bool)
    for s in sizes:
        covered = covered | fits(s)
    gains = [np.sum(fits(o)) for o in options]
    return int(np.argmax(gains))
''',
        bug='Also counts people who already have a size.',
        lines=[7],
        fixed='''def best_new_size(X, sizes, options, allowance):
    def fits(size):
        return np.all(np.abs(X - size) <= allowance, axis=1)
    covered = np.zeros(len(X), dtype=bool)
    for s in sizes:
        covered = covered | fits(s)
    gains = [np.sum(fits(o) & ~covered) for o in options]
    return int(np.argmax(gains))
''',
    ),
    dict(
        exercise='soft_round',
        source='''def soft_round(X, centroids, beta):
    d2 = ((X[:, None, :] - centroids[None, :, :]) ** 2).sum(axis=2)
    shares = np.exp(-beta * d2)
    shares = shares / shares.sum(axis=1, keepdims=True)
    return shares.T @ X / shares.sum(axis=0)[:, None]
''',
        bug="Without subtracting the least distance, a far row's shares underflow to 0/0.",
        lines=[2, 3],
        fixed='''def soft_round(X, centroids, beta):
    d2 = ((X[:, None, :] - centroids[None, :, :]) ** 2).sum(axis=2)
    d2 = d2 - d2.min(axis=1, keepdims=True)
    shares = np.exp(-beta * d2)
    shares = shares / shares.sum(axis=1, keepdims=True)
    return shares.T @ X / shares.sum(axis=0)[:, None]
''',
    ),
    dict(
        exercise='inertia',
        source='''def inertia(X: np.ndarray, centroids: np.ndarray, labels: np.ndarray) -> float:
    """Return the sum of the squared distances from each row of X to its own centroid, as a single number.

    X is (n, d), centroids is (k, d) and labels is (n,). Row i belongs to centroids[labels[i]],
    whether or not that is its nearest. Some centroids may have no rows.

    >>> inertia(np.array([[0, 0], [2, 4], [7, 1]]), np.array([[1, 2], [5, 1]]), np.array([0, 0, 1]))
    14.0
    """
    sse = 0.0
    for i in range(len(X)):
        diff = X[i] - centroids[labels[i]]
    sse += np.sum(diff ** 2)
    return sse
''',
        bug='The addition is outside the loop, so only the last row counts.',
        lines=[11, 13],
        fixed='''def inertia(X: np.ndarray, centroids: np.ndarray, labels: np.ndarray) -> float:
    """Return the sum of the squared distances from each row of X to its own centroid, as a single number.

    X is (n, d), centroids is (k, d) and labels is (n,). Row i belongs to centroids[labels[i]],
    whether or not that is its nearest. Some centroids may have no rows.

    >>> inertia(np.array([[0, 0], [2, 4], [7, 1]]), np.array([[1, 2], [5, 1]]), np.array([0, 0, 1]))
    14.0
    """
    sse = 0.0
    for i in range(len(X)):
        diff = X[i] - centroids[labels[i]]
        sse += np.sum(diff ** 2)
    return sse
''',
    ),
    dict(
        exercise='inertia',
        source='''def inertia(X, centroids, labels):
    sse = 0.0
    for i in range(len(X)):
        diff = X[i] - centroids[labels[i]]
        sse += np.sum(diff ** 2)
    return sse / len(X)
''',
        bug='Returns the mean instead of the sum.',
        lines=[6],
        fixed='''def inertia(X, centroids, labels):
    sse = 0.0
    for i in range(len(X)):
        diff = X[i] - centroids[labels[i]]
        sse += np.sum(diff ** 2)
    return sse
''',
    ),
    dict(
        exercise='best_of_restarts',
        source='''def best_of_restarts(X: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Run k-means from each start, and return (centroids, labels) of the run that ends with least inertia.

    X is (n, d). starts is (r, k, d): r different starts, each a (k, d) array of centroids.
    Let every run converge: a max_iter of 300 is plenty. If runs tie, any of the best will do.

    >>> marks = np.array([[7], [10], [20], [28], [35]])
    >>> best_of_restarts(marks, np.array([[[7], [10], [20]], [[7], [20], [35]]]))
    (array([[ 8.5], [20. ], [31.5]]), array([0, 0, 1, 2, 2]))
    """
    lowest = np.inf
    for start in starts:
        cents, labs = kmeans.lloyd(X, start, 300)
        score = inertia(X, cents, labs)
        if score < lowest:
            winner = (cents, labs)
    return winner
''',
        bug='The least inertia is never updated, so the last run always wins.',
        lines=[15, 16],
        fixed='''def best_of_restarts(X: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Run k-means from each start, and return (centroids, labels) of the run that ends with least inertia.

    X is (n, d). starts is (r, k, d): r different starts, each a (k, d) array of centroids.
    Let every run converge: a max_iter of 300 is plenty. If runs tie, any of the best will do.

    >>> marks = np.array([[7], [10], [20], [28], [35]])
    >>> best_of_restarts(marks, np.array([[[7], [10], [20]], [[7], [20], [35]]]))
    (array([[ 8.5], [20. ], [31.5]]), array([0, 0, 1, 2, 2]))
    """
    lowest = np.inf
    for start in starts:
        cents, labs = kmeans.lloyd(X, start, 300)
        score = inertia(X, cents, labs)
        if score < lowest:
            lowest = score
            winner = (cents, labs)
    return winner
''',
    ),
    dict(
        exercise='best_of_restarts',
        source='''def best_of_restarts(X, starts):
    lowest = np.inf
    for start in starts:
        cents, labs = kmeans.lloyd(X, start, 300)
        score = inertia(X, start, labs)
        if score < lowest:
            lowest = score
            winner = (cents, labs)
    return winner
''',
        bug='Scores the starting centroids instead of the final ones.',
        lines=[5],
        fixed='''def best_of_restarts(X, starts):
    lowest = np.inf
    for start in starts:
        cents, labs = kmeans.lloyd(X, start, 300)
        score = inertia(X, cents, labs)
        if score < lowest:
            lowest = score
            winner = (cents, labs)
    return winner
''',
    ),
    dict(
        exercise='seeding_probabilities',
        source='''def seeding_probabilities(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return an (n,) array that adds up to 1: each row's chance of being the next k-means++ centroid.

    X is (n, d), and centroids is (m, d): the one or more that have been chosen so far.
    A row's chance is in proportion to its squared distance from its nearest centroid.
    You may assume that at least one row is not on a centroid.

    >>> seeding_probabilities(np.array([[0], [1], [3]]), np.array([[0]]))
    array([0. , 0.1, 0.9])
    """
    d = []
    for x in X:
        d.append(sum(np.sum((x - m) ** 2) for m in centroids))
    d = np.array(d)
    return d / d.max()
''',
        bug='Adds the distances to all centroids instead of taking the nearest; also, divides by the largest value, so the chances do not add up to 1.',
        lines=[13, 15],
        fixed='''def seeding_probabilities(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return an (n,) array that adds up to 1: each row's chance of being the next k-means++ centroid.

    X is (n, d), and centroids is (m, d): the one or more that have been chosen so far.
    A row's chance is in proportion to its squared distance from its nearest centroid.
    You may assume that at least one row is not on a centroid.

    >>> seeding_probabilities(np.array([[0], [1], [3]]), np.array([[0]]))
    array([0. , 0.1, 0.9])
    """
    d = []
    for x in X:
        d.append(min(np.sum((x - m) ** 2) for m in centroids))
    d = np.array(d)
    return d / d.sum()
''',
    ),
    dict(
        exercise='fairest_plan',
        source='''def fairest_plan(X: np.ndarray, plans: np.ndarray) -> int:
    """Return the index of the plan whose longest journey is shortest.

    X is (n, d): the towns. plans is (r, k, d): r plans of k units each. Every town travels in a
    straight line to its nearest unit. There are no ties.

    >>> fairest_plan(np.array([[0], [0], [1], [10]]), np.array([[[3]], [[5]], [[9]]]))
    1
    """
    worst = []
    for plan in plans:
        journeys = [np.linalg.norm(plan - town, axis=1).min() for town in X]
        worst.append(sum(journeys))
    return int(np.argmin(worst))
''',
        bug='Judges a plan by its total journey instead of its longest.',
        lines=[13],
        fixed='''def fairest_plan(X: np.ndarray, plans: np.ndarray) -> int:
    """Return the index of the plan whose longest journey is shortest.

    X is (n, d): the towns. plans is (r, k, d): r plans of k units each. Every town travels in a
    straight line to its nearest unit. There are no ties.

    >>> fairest_plan(np.array([[0], [0], [1], [10]]), np.array([[[3]], [[5]], [[9]]]))
    1
    """
    worst = []
    for plan in plans:
        journeys = [np.linalg.norm(plan - town, axis=1).min() for town in X]
        worst.append(max(journeys))
    return int(np.argmin(worst))
''',
    ),
    dict(
        exercise='quantise_image',
        source='''def quantise_image(image, palette):
    pixels = image.reshape(-1, 3)
    nearest = kmeans.assign(pixels, palette)
    out = palette[nearest]
    out.reshape(image.shape)
    return out
''',
        bug='The reshaped array is thrown away.',
        lines=[5],
        fixed='''def quantise_image(image, palette):
    pixels = image.reshape(-1, 3)
    nearest = kmeans.assign(pixels, palette)
    out = palette[nearest]
    out = out.reshape(image.shape)
    return out
''',
    ),
    dict(
        exercise='quantise_image',
        source='''def quantise_image(image, palette):
    pixels = image.reshape(-1, 3)
    nearest = kmeans.assign(image, palette)
    out = palette[nearest]
    out = out.reshape(image.shape)
    return out
''',
        bug='Gives assign the image instead of the table of pixels.',
        lines=[3],
        fixed='''def quantise_image(image, palette):
    pixels = image.reshape(-1, 3)
    nearest = kmeans.assign(pixels, palette)
    out = palette[nearest]
    out = out.reshape(image.shape)
    return out
''',
    ),
    dict(
        exercise='most_colours',
        source='''def most_colours(pixels, budget):
    bits = 0
    while pixels * (bits + 1) + 24 * 2 ** (bits + 1) <= budget:
        bits += 1
    return 2 ** bits
''',
        bug='Compares bits with a budget in bytes.',
        lines=[3],
        fixed='''def most_colours(pixels, budget):
    bits = 0
    while pixels * (bits + 1) + 24 * 2 ** (bits + 1) <= budget * 8:
        bits += 1
    return 2 ** bits
''',
    ),
    dict(
        exercise='weighted_round',
        source='''def weighted_round(X: np.ndarray, weights: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the (k, d) centroids after one assign and one move, in which row i counts weights[i] times.

    X is (n, d), and weights is (n,) and above 0. An empty cluster keeps its centroid.

    >>> weighted_round(np.array([[0], [4], [20]]), np.array([3, 1, 2]), np.array([[1], [15]]))
    array([[ 1.],
           [20.]])
    """
    labels = kmeans.assign(X, centroids)
    new = centroids.astype(float)
    for j in range(len(new)):
        mask = labels == j
        if mask.any():
            new[j] = (X[mask] * weights[mask][:, None]).sum(axis=0) / mask.sum()
    return new
''',
        bug='Divides by the number of towns instead of their total weight.',
        lines=[15],
        fixed='''def weighted_round(X: np.ndarray, weights: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the (k, d) centroids after one assign and one move, in which row i counts weights[i] times.

    X is (n, d), and weights is (n,) and above 0. An empty cluster keeps its centroid.

    >>> weighted_round(np.array([[0], [4], [20]]), np.array([3, 1, 2]), np.array([[1], [15]]))
    array([[ 1.],
           [20.]])
    """
    labels = kmeans.assign(X, centroids)
    new = centroids.astype(float)
    for j in range(len(new)):
        mask = labels == j
        if mask.any():
            new[j] = (X[mask] * weights[mask][:, None]).sum(axis=0) / weights[mask].sum()
    return new
''',
    ),
    dict(
        exercise='closest_pair',
        source='''def closest_pair(D):
    smallest = np.inf
    for i in range(len(D)):
        for j in range(len(D)):
            if D[i, j] > 0 and D[i, j] < smallest:
                smallest = D[i, j]
                pair = (i, j)
    return pair
''',
        bug='Skips every zero, so two different clusters that are 0 apart are missed.',
        lines=[5],
        fixed='''def closest_pair(D):
    smallest = np.inf
    for i in range(len(D)):
        for j in range(len(D)):
            if i != j and D[i, j] < smallest:
                smallest = D[i, j]
                pair = (i, j)
    return pair
''',
    ),
    dict(
        exercise='closest_pair',
        source='''def closest_pair(D):
    smallest = np.inf
    for i in range(len(D)):
        for j in range(len(D)):
            if i != j and D[i, j] < smallest:
                smallest = D[i, j]
            pair = (i, j)
    return pair
''',
        bug='The pair is recorded outside the if, so the last cell always wins.',
        lines=[5, 7],
        fixed='''def closest_pair(D):
    smallest = np.inf
    for i in range(len(D)):
        for j in range(len(D)):
            if i != j and D[i, j] < smallest:
                smallest = D[i, j]
                pair = (i, j)
    return pair
''',
    ),
    dict(
        exercise='cluster_distance',
        source='''def cluster_distance(A, B, linkage):
    ds = []
    for a in A:
        for b in B:
            ds.append(np.linalg.norm(a - b) ** 2)
    if linkage == "single":
        return min(ds)
    elif linkage == "complete":
        max(ds)
    else:
        return sum(ds) / len(ds)
''',
        bug='The complete branch has no return; also, the distances are squared.',
        lines=[5, 9],
        fixed='''def cluster_distance(A, B, linkage):
    ds = []
    for a in A:
        for b in B:
            ds.append(np.linalg.norm(a - b))
    if linkage == "single":
        return min(ds)
    elif linkage == "complete":
        return max(ds)
    else:
        return sum(ds) / len(ds)
''',
    ),
    dict(
        exercise='cluster_table',
        source='''def cluster_table(X, clusters, linkage):
    m = len(X)
    T = np.zeros((m, m))
    for i in range(m):
        for j in range(m):
            T[i, j] = cluster_distance(X[clusters[i]], X[clusters[j]], linkage)
    return T
''',
        bug='Sizes the table by the number of points instead of clusters.',
        lines=[2],
        fixed='''def cluster_table(X, clusters, linkage):
    m = len(clusters)
    T = np.zeros((m, m))
    for i in range(m):
        for j in range(m):
            T[i, j] = cluster_distance(X[clusters[i]], X[clusters[j]], linkage)
    return T
''',
    ),
    dict(
        exercise='merge_two',
        source='''def merge_two(clusters, i, j):
    rest = [cl for k, cl in enumerate(clusters) if k != i or k != j]
    rest.append(clusters[i] + clusters[j])
    return rest
''',
        bug='With or the test is always true, so the two old clusters stay.',
        lines=[2],
        fixed='''def merge_two(clusters, i, j):
    rest = [cl for k, cl in enumerate(clusters) if k != i and k != j]
    rest.append(clusters[i] + clusters[j])
    return rest
''',
    ),
    dict(
        exercise='merge_heights',
        source='''def merge_heights(X, linkage):
    clusters = [[r] for r in range(len(X))]
    heights = []
    while len(clusters) > 2:
        D = cluster_table(X, clusters, linkage)
        i, j = closest_pair(D)
        heights.append(D[i, j])
        clusters = merge_two(clusters, i, j)
    return np.array(heights)
''',
        bug='The loop stops one merge early.',
        lines=[4],
        fixed='''def merge_heights(X, linkage):
    clusters = [[r] for r in range(len(X))]
    heights = []
    while len(clusters) > 1:
        D = cluster_table(X, clusters, linkage)
        i, j = closest_pair(D)
        heights.append(D[i, j])
        clusters = merge_two(clusters, i, j)
    return np.array(heights)
''',
    ),
    dict(
        exercise='merge_heights',
        source='''def merge_heights(X, linkage):
    clusters = [[r] for r in range(len(X))]
    heights = []
    while len(clusters) > 1:
        D = cluster_table(X, clusters, "single")
        i, j = closest_pair(D)
        heights.append(D[i, j])
        clusters = merge_two(clusters, i, j)
    return np.array(height)
''',
        bug='Always uses single linkage; also, the name heights is misspelt.',
        lines=[5, 9],
        fixed='''def merge_heights(X, linkage):
    clusters = [[r] for r in range(len(X))]
    heights = []
    while len(clusters) > 1:
        D = cluster_table(X, clusters, linkage)
        i, j = closest_pair(D)
        heights.append(D[i, j])
        clusters = merge_two(clusters, i, j)
    return np.array(heights)
''',
    ),
    dict(
        exercise='labels_from',
        source='''def labels_from(clusters):
    n = sum(len(cl) for cl in clusters)
    labels = np.zeros(n, dtype=int)
    for k, cl in enumerate(clusters):
        for row in cl:
            labels[k] = row
    return labels
''',
        bug='The index and the value are swapped.',
        lines=[6],
        fixed='''def labels_from(clusters):
    n = sum(len(cl) for cl in clusters)
    labels = np.zeros(n, dtype=int)
    for k, cl in enumerate(clusters):
        for row in cl:
            labels[row] = k
    return labels
''',
    ),
    dict(
        exercise='threshold_clusters',
        source='''def threshold_clusters(X: np.ndarray, threshold: float, linkage: str) -> np.ndarray:
    """Merge the closest pair of clusters while their distance is below threshold, and return (n,) labels.

    X is (n, d), with one or more rows. linkage is "single", "complete" or "average". A pair exactly
    threshold apart does not merge, and merging also stops when one cluster is left. Rows share a label
    if they are in the same cluster; number the clusters, and break ties, as you like.

    >>> threshold_clusters(np.array([[10], [7], [28], [20], [35]]), 8, "single")
    array([0, 0, 1, 2, 1])
    """
    groups = [[r] for r in range(len(X))]
    while len(groups) > 1:
        D = cluster_table(X, groups, linkage)
        a, b = closest_pair(D)
        if D[a, b] > threshold:
            break
        groups = merge_two(groups, a, b)
    return labels_from(groups)
''',
        bug='A pair exactly threshold apart is merged.',
        lines=[15],
        fixed='''def threshold_clusters(X: np.ndarray, threshold: float, linkage: str) -> np.ndarray:
    """Merge the closest pair of clusters while their distance is below threshold, and return (n,) labels.

    X is (n, d), with one or more rows. linkage is "single", "complete" or "average". A pair exactly
    threshold apart does not merge, and merging also stops when one cluster is left. Rows share a label
    if they are in the same cluster; number the clusters, and break ties, as you like.

    >>> threshold_clusters(np.array([[10], [7], [28], [20], [35]]), 8, "single")
    array([0, 0, 1, 2, 1])
    """
    groups = [[r] for r in range(len(X))]
    while len(groups) > 1:
        D = cluster_table(X, groups, linkage)
        a, b = closest_pair(D)
        if D[a, b] >= threshold:
            break
        groups = merge_two(groups, a, b)
    return labels_from(groups)
''',
    ),
    dict(
        exercise='threshold_clusters',
        source='''def threshold_clusters(X, threshold, linkage):
    groups = [[r] for r in range(len(X))]
    while len(groups) > 1:
        D = cluster_table(X, groups, linkage)
        a, b = closest_pair(D)
        groups = merge_two(groups, a, b)
        if D[a, b] >= threshold:
            break
    return labels_from(groups)
''',
        bug='Merges before testing the threshold, so there is one merge too many.',
        lines=[6, 7, 8],
        fixed='''def threshold_clusters(X, threshold, linkage):
    groups = [[r] for r in range(len(X))]
    while len(groups) > 1:
        D = cluster_table(X, groups, linkage)
        a, b = closest_pair(D)
        if D[a, b] >= threshold:
            break
        groups = merge_two(groups, a, b)
    return labels_from(groups)
''',
    ),
    dict(
        exercise='widest_gap_cut',
        source='''def widest_gap_cut(heights: np.ndarray) -> float:
    """Return the threshold that lies halfway across the widest gap between one merge height and the next.

    heights holds two or more, in rising order. No two gaps are equal.

    >>> widest_gap_cut(np.array([1, 2, 8, 9]))
    5.0
    """
    gaps = np.diff(heights)
    k = np.argmax(gaps)
    return gaps[k] / 2
''',
        bug='Returns half the gap without the height at which it starts.',
        lines=[11],
        fixed='''def widest_gap_cut(heights: np.ndarray) -> float:
    """Return the threshold that lies halfway across the widest gap between one merge height and the next.

    heights holds two or more, in rising order. No two gaps are equal.

    >>> widest_gap_cut(np.array([1, 2, 8, 9]))
    5.0
    """
    gaps = np.diff(heights)
    k = np.argmax(gaps)
    return heights[k] + gaps[k] / 2
''',
    ),
    dict(
        exercise='merged_row',
        source='''def merged_row(D, sizes, i, j, linkage):
    row = []
    for k in range(len(D)):
        if k in (i, j):
            continue
        if linkage == "single":
            row.append(min(D[i, k], D[j, k]))
        elif linkage == "complete":
            row.append(max(D[i, k], D[j, k]))
        else:
            row.append((D[i, k] + D[j, k]) / 2)
    return np.array(row)
''',
        bug="The average ignores the clusters' sizes.",
        lines=[11],
        fixed='''def merged_row(D, sizes, i, j, linkage):
    row = []
    for k in range(len(D)):
        if k in (i, j):
            continue
        if linkage == "single":
            row.append(min(D[i, k], D[j, k]))
        elif linkage == "complete":
            row.append(max(D[i, k], D[j, k]))
        else:
            row.append((sizes[i] * D[i, k] + sizes[j] * D[j, k]) / (sizes[i] + sizes[j]))
    return np.array(row)
''',
    ),
    dict(
        exercise='count_neighbours',
        source='''def count_neighbours(board):
    rows, cols = board.shape
    counts = np.zeros((rows, cols), dtype=int)
    for r in range(rows):
        for c in range(cols):
            block = board[max(r - 1, 0):r + 2, max(c - 1, 0):c + 2]
            counts[r, c] = block.sum()
    return counts
''',
        bug='A cell counts itself as a neighbour.',
        lines=[7],
        fixed='''def count_neighbours(board):
    rows, cols = board.shape
    counts = np.zeros((rows, cols), dtype=int)
    for r in range(rows):
        for c in range(cols):
            block = board[max(r - 1, 0):r + 2, max(c - 1, 0):c + 2]
            counts[r, c] = block.sum() - board[r, c]
    return counts
''',
    ),
    dict(
        exercise='count_neighbours',
        source='''def count_neighbours(board):
    rows, cols = board.shape
    counts = np.zeros((rows, cols), dtype=int)
    for r in range(rows):
        for c in range(rows):
            block = board[r - 1:r + 2, c - 1:c + 2]
            counts[r, c] = block.sum() - board[r, c]
    return counts
''',
        bug='At the top and left edges the slice starts at -1; also, the column loop runs over the number of rows.',
        lines=[5, 6],
        fixed='''def count_neighbours(board):
    rows, cols = board.shape
    counts = np.zeros((rows, cols), dtype=int)
    for r in range(rows):
        for c in range(cols):
            block = board[max(r - 1, 0):r + 2, max(c - 1, 0):c + 2]
            counts[r, c] = block.sum() - board[r, c]
    return counts
''',
    ),
    dict(
        exercise='next_generation',
        source='''def next_generation(board):
    n = count_neighbours(board)
    new = board
    for r in range(board.shape[0]):
        for c in range(board.shape[1]):
            if board[r, c] == 1:
                new[r, c] = 1 if n[r, c] == 2 or n[r, c] == 3 else 0
            elif n[r, c] == 3:
                new[r, c] = 1
    return new
''',
        bug='new is the same array as board, so the argument is changed.',
        lines=[3],
        fixed='''def next_generation(board):
    n = count_neighbours(board)
    new = board.copy()
    for r in range(board.shape[0]):
        for c in range(board.shape[1]):
            if board[r, c] == 1:
                new[r, c] = 1 if n[r, c] == 2 or n[r, c] == 3 else 0
            elif n[r, c] == 3:
                new[r, c] = 1
    return new
''',
    ),
    dict(
        exercise='settling_time',
        source='''def settling_time(boards):
    for t in range(len(boards)):
        for s in range(t):
            if np.array_equal(boards[t], boards[s]):
                return s
    return -1
''',
        bug='Returns the earlier generation instead of the one that repeats it.',
        lines=[5],
        fixed='''def settling_time(boards):
    for t in range(len(boards)):
        for s in range(t):
            if np.array_equal(boards[t], boards[s]):
                return t
    return -1
''',
    ),
    dict(
        exercise='next_by_rule',
        source='''def next_by_rule(board, survive, born):
    n = count_neighbours(board)
    stays = (board == 1) & np.isin(n, survive)
    births = np.isin(n, born)
    return (stays | births).astype(int)
''',
        bug='The birth rule is applied to live cells too.',
        lines=[4],
        fixed='''def next_by_rule(board, survive, born):
    n = count_neighbours(board)
    stays = (board == 1) & np.isin(n, survive)
    births = (board == 0) & np.isin(n, born)
    return (stays | births).astype(int)
''',
    ),
    dict(
        exercise='best_matching_unit',
        source='''def best_matching_unit(weights, x):
    d = np.abs(weights - x).sum(axis=2)
    r, c = np.unravel_index(np.argmin(d), d.shape)
    return int(c), int(r)
''',
        bug='Uses Manhattan distance instead of Euclidean; also, returns (col, row).',
        lines=[2, 4],
        fixed='''def best_matching_unit(weights, x):
    d = ((weights - x) ** 2).sum(axis=2)
    r, c = np.unravel_index(np.argmin(d), d.shape)
    return int(r), int(c)
''',
    ),
    dict(
        exercise='neighbourhood',
        source='''def neighbourhood(shape: tuple[int, int], winner: tuple[int, int], sigma: float) -> np.ndarray:
    """Return a (rows, cols) array holding each unit's share, h = exp(-g² / (2σ²)).

    shape is (rows, cols), winner is (row, col) and sigma is above 0.
    g is the straight-line distance on the grid from the unit to the winner.

    >>> neighbourhood((2, 3), (0, 0), 1.0).round(2)
    array([[1.  , 0.61, 0.14],
           [0.61, 0.37, 0.08]])
    """
    h = np.zeros(shape)
    for r in range(shape[0]):
        for c in range(shape[1]):
            g2 = (r - winner[0]) ** 2 + (c - winner[1]) ** 2
            h[r, c] = np.exp(-g2 / 2 * sigma ** 2)
    return h
''',
        bug='Missing brackets multiply by sigma squared instead of dividing.',
        lines=[15],
        fixed='''def neighbourhood(shape: tuple[int, int], winner: tuple[int, int], sigma: float) -> np.ndarray:
    """Return a (rows, cols) array holding each unit's share, h = exp(-g² / (2σ²)).

    shape is (rows, cols), winner is (row, col) and sigma is above 0.
    g is the straight-line distance on the grid from the unit to the winner.

    >>> neighbourhood((2, 3), (0, 0), 1.0).round(2)
    array([[1.  , 0.61, 0.14],
           [0.61, 0.37, 0.08]])
    """
    h = np.zeros(shape)
    for r in range(shape[0]):
        for c in range(shape[1]):
            g2 = (r - winner[0]) ** 2 + (c - winner[1]) ** 2
            h[r, c] = np.exp(-g2 / (2 * sigma ** 2))
    return h
''',
    ),
    dict(
        exercise='neighbourhood',
        source='''def neighbourhood(shape, winner, sigma):
    h = np.zeros(shape)
    for r in range(shape[0]):
        for c in range(shape[1]):
            g2 = (r - winner[0]) ** 2 + (c - winner[1]) ** 2
            h[r, c] = np.exp(-g2 / (2 * sigma ** 2))
''',
        bug='The function returns nothing.',
        lines=[6],
        fixed='''def neighbourhood(shape, winner, sigma):
    h = np.zeros(shape)
    for r in range(shape[0]):
        for c in range(shape[1]):
            g2 = (r - winner[0]) ** 2 + (c - winner[1]) ** 2
            h[r, c] = np.exp(-g2 / (2 * sigma ** 2))
    return h
''',
    ),
    dict(
        exercise='move_units',
        source='''def move_units(weights, x, fractions):
    step = fractions * (x - weights)
    return weights + step
''',
        bug='The fractions lack a third axis, so they broadcast wrongly.',
        lines=[2],
        fixed='''def move_units(weights, x, fractions):
    step = fractions[:, :, np.newaxis] * (x - weights)
    return weights + step
''',
    ),
    dict(
        exercise='pull_towards',
        source='''def pull_towards(weights: np.ndarray, x: np.ndarray, eta: float, sigma: float) -> np.ndarray:
    """Return new (rows, cols, d) weights, in which every unit has moved to w + η h (x - w).

    h is the neighbourhood, of width sigma, round the best matching unit for the (d,) input x.
    Leave `weights` itself alone.

    >>> pull_towards(np.array([[[0], [4], [8]]]), np.array([1]), 0.5, 1.0).round(2)
    array([[[0.5 ], [3.09], [7.53]]])
    """
    bmu = best_matching_unit(weights, x)
    h = neighbourhood(weights.shape[:2], bmu, sigma)
    return weights + eta * h[:, :, None] * (x - weights[bmu])
''',
        bug="Every unit moves along the winner's difference instead of its own.",
        lines=[12],
        fixed='''def pull_towards(weights: np.ndarray, x: np.ndarray, eta: float, sigma: float) -> np.ndarray:
    """Return new (rows, cols, d) weights, in which every unit has moved to w + η h (x - w).

    h is the neighbourhood, of width sigma, round the best matching unit for the (d,) input x.
    Leave `weights` itself alone.

    >>> pull_towards(np.array([[[0], [4], [8]]]), np.array([1]), 0.5, 1.0).round(2)
    array([[[0.5 ], [3.09], [7.53]]])
    """
    bmu = best_matching_unit(weights, x)
    h = neighbourhood(weights.shape[:2], bmu, sigma)
    return weights + eta * h[:, :, None] * (x - weights)
''',
    ),
    dict(
        exercise='pull_towards',
        source='''def pull_towards(weights: np.ndarray, x: np.ndarray, eta: float, sigma: float) -> np.ndarray:
    """Return new (rows, cols, d) weights, in which every unit has moved to w + η h (x - w).

    h is the neighbourhood, of width sigma, round the best matching unit for the (d,) input x.
    Leave `weights` itself alone.

    >>> pull_towards(np.array([[[0], [4], [8]]]), np.array([1]), 0.5, 1.0).round(2)
    array([[[0.5 ], [3.09], [7.53]]])
    """
    bmu = best_matching_unit(weights, x)
    h = neighbourhood(weights.shape[2], bmu, sigma)
    return weights + h[:, :, None] * (x - weights)
''',
        bug="Passes the number of features instead of the grid's shape; also, the learning rate is left out.",
        lines=[11, 12],
        fixed='''def pull_towards(weights: np.ndarray, x: np.ndarray, eta: float, sigma: float) -> np.ndarray:
    """Return new (rows, cols, d) weights, in which every unit has moved to w + η h (x - w).

    h is the neighbourhood, of width sigma, round the best matching unit for the (d,) input x.
    Leave `weights` itself alone.

    >>> pull_towards(np.array([[[0], [4], [8]]]), np.array([1]), 0.5, 1.0).round(2)
    array([[[0.5 ], [3.09], [7.53]]])
    """
    bmu = best_matching_unit(weights, x)
    h = neighbourhood(weights.shape[:2], bmu, sigma)
    return weights + eta * h[:, :, None] * (x - weights)
''',
    ),
    dict(
        exercise='decay',
        source='''def decay(start, end, t, steps):
    ratio = end / start
    return start * ratio ** t / steps
''',
        bug='Missing brackets raise to the power t and then divide by steps.',
        lines=[3],
        fixed='''def decay(start, end, t, steps):
    ratio = end / start
    return start * ratio ** (t / steps)
''',
    ),
    dict(
        exercise='train_map',
        source='''def train_map(weights: np.ndarray, X: np.ndarray, etas: np.ndarray, sigmas: np.ndarray) -> np.ndarray:
    """Return the (rows, cols, d) weights after one epoch for each entry of etas and sigmas.

    Epoch t pulls the map towards each row of the (n, d) array X in turn, from first to last, using
    etas[t] and sigmas[t] as they are. Each pull starts where the last one ended. Leave the arguments alone.

    >>> train_map(np.array([[[0]]]), np.array([[8]]), np.array([0.5, 0.25]), np.array([2, 1]))
    array([[[5.]]])
    """
    w = weights.astype(float)
    for t in range(len(etas)):
        for x in X:
            w = pull_towards(weights, x, etas[t], sigmas[t])
    return w
''',
        bug='Each pull starts again from the original weights.',
        lines=[13],
        fixed='''def train_map(weights: np.ndarray, X: np.ndarray, etas: np.ndarray, sigmas: np.ndarray) -> np.ndarray:
    """Return the (rows, cols, d) weights after one epoch for each entry of etas and sigmas.

    Epoch t pulls the map towards each row of the (n, d) array X in turn, from first to last, using
    etas[t] and sigmas[t] as they are. Each pull starts where the last one ended. Leave the arguments alone.

    >>> train_map(np.array([[[0]]]), np.array([[8]]), np.array([0.5, 0.25]), np.array([2, 1]))
    array([[[5.]]])
    """
    w = weights.astype(float)
    for t in range(len(etas)):
        for x in X:
            w = pull_towards(w, x, etas[t], sigmas[t])
    return w
''',
    ),
    dict(
        exercise='train_map',
        source='''def train_map(weights, X, etas, sigmas):
    w = weights.astype(float)
    for t in range(len(etas)):
        for x in X:
            w = pull_towards(w, x, sigmas[t], etas[t])
    return w
''',
        bug='eta and sigma are passed in the wrong order.',
        lines=[5],
        fixed='''def train_map(weights, X, etas, sigmas):
    w = weights.astype(float)
    for t in range(len(etas)):
        for x in X:
            w = pull_towards(w, x, etas[t], sigmas[t])
    return w
''',
    ),
    dict(
        exercise='adjacent_places',
        source='''def adjacent_places(shape: tuple[int, int], place: tuple[int, int]) -> list[tuple[int, int]]:
    """Return the (row, col) of each place directly above, below, left or right of this one, in any order.

    shape is (rows, cols). Leave out any place that is off the grid.

    >>> adjacent_places((2, 3), (0, 1))
    [(1, 1), (0, 0), (0, 2)]
    """
    r, c = place
    found = []
    for nr, nc in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]:
        if 0 <= nr < shape[0] and 0 <= nc < shape[1]:
            found.append(nr, nc)
    return found
''',
        bug='append is given two arguments instead of one tuple.',
        lines=[13],
        fixed='''def adjacent_places(shape: tuple[int, int], place: tuple[int, int]) -> list[tuple[int, int]]:
    """Return the (row, col) of each place directly above, below, left or right of this one, in any order.

    shape is (rows, cols). Leave out any place that is off the grid.

    >>> adjacent_places((2, 3), (0, 1))
    [(1, 1), (0, 0), (0, 2)]
    """
    r, c = place
    found = []
    for nr, nc in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]:
        if 0 <= nr < shape[0] and 0 <= nc < shape[1]:
            found.append((nr, nc))
    return found
''',
    ),
    dict(
        exercise='u_matrix',
        source='''def u_matrix(weights):
    U = np.zeros(weights.shape[:2])
    for r in range(U.shape[0]):
        for c in range(U.shape[1]):
            near = adjacent_places(U.shape, (r, c))
            total = 0
            for p in near:
                total += np.linalg.norm(weights[r, c] - weights[p])
            U[r, c] = total / 4
    return U
''',
        bug='Divides by 4 even at the edges.',
        lines=[9],
        fixed='''def u_matrix(weights):
    U = np.zeros(weights.shape[:2])
    for r in range(U.shape[0]):
        for c in range(U.shape[1]):
            near = adjacent_places(U.shape, (r, c))
            total = 0
            for p in near:
                total += np.linalg.norm(weights[r, c] - weights[p])
            U[r, c] = total / len(near)
    return U
''',
    ),
    dict(
        exercise='u_matrix',
        source='''def u_matrix(weights):
    U = np.zeros(weights.shape[:2])
    for r in range(U.shape[0]):
        for c in range(U.shape[1]):
            near = adjacent_places(U.shape, (r, c))
            for p in near:
                total = 0
                total += np.linalg.norm(weights[r, c] - weights[p])
            U[r, c] = total / len(near)
    return U
''',
        bug='The total is reset for every neighbour, so only the last counts.',
        lines=[5, 6, 7],
        fixed='''def u_matrix(weights):
    U = np.zeros(weights.shape[:2])
    for r in range(U.shape[0]):
        for c in range(U.shape[1]):
            near = adjacent_places(U.shape, (r, c))
            total = 0
            for p in near:
                total += np.linalg.norm(weights[r, c] - weights[p])
            U[r, c] = total / len(near)
    return U
''',
    ),
    dict(
        exercise='count_valleys',
        source='''def count_valleys(U, levels):
    from scipy import ndimage
    counts = [ndimage.label(U < level)[1] for level in levels]
    return int(np.bincount(counts).max())
''',
        bug='Returns how often the commonest count occurs instead of the count.',
        lines=[4],
        fixed='''def count_valleys(U, levels):
    from scipy import ndimage
    counts = [ndimage.label(U < level)[1] for level in levels]
    return int(np.bincount(counts).argmax())
''',
    ),
    dict(
        exercise='wrapped_neighbourhood',
        source='''def wrapped_neighbourhood(shape, winner, sigma):
    dr = np.abs(np.arange(shape[0]) - winner[0])
    dc = np.abs(np.arange(shape[1]) - winner[1])
    dc = np.minimum(dc, shape[1] - dc)
    return np.exp(-(dr[:, None] ** 2 + dc ** 2) / (2 * sigma ** 2))
''',
        bug='Only the columns wrap round, not the rows.',
        lines=[3, 4],
        fixed='''def wrapped_neighbourhood(shape, winner, sigma):
    dr = np.abs(np.arange(shape[0]) - winner[0])
    dc = np.abs(np.arange(shape[1]) - winner[1])
    dr = np.minimum(dr, shape[0] - dr)
    dc = np.minimum(dc, shape[1] - dc)
    return np.exp(-(dr[:, None] ** 2 + dc ** 2) / (2 * sigma ** 2))
''',
    ),
    dict(
        exercise='cluster_errors',
        source='''def cluster_errors(X, centroids, labels):
    errs = np.zeros(len(centroids))
    for x, lab in zip(X, labels):
        errs[lab] = np.sum((x - centroids[lab]) ** 2)
    return errs
''',
        bug="Each point overwrites its cluster's error instead of adding to it.",
        lines=[4],
        fixed='''def cluster_errors(X, centroids, labels):
    errs = np.zeros(len(centroids))
    for x, lab in zip(X, labels):
        errs[lab] += np.sum((x - centroids[lab]) ** 2)
    return errs
''',
    ),
    dict(
        exercise='cluster_errors',
        source='''def cluster_errors(X: np.ndarray, centroids: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return a (k,) array: for each cluster, the sum of squared distances from its points to its centroid.

    X is (n, d), centroids is (k, d) and labels is (n,). Use the centroids and labels as given, even if a
    centroid is not the mean or a label is not the nearest. A cluster with no points has an error of 0.

    >>> cluster_errors(np.array([[1], [3], [10]]), np.array([[2], [7], [14]]), np.array([0, 0, 2]))
    array([ 2.,  0., 16.])
    """
    errs = np.zeros(labels.max() + 1)
    for x, lab in zip(X, labels):
        errs[lab] += np.sum((x - centroids[lab]) ** 2)
    return errs
''',
        bug='Empty clusters at the end are left out of the result.',
        lines=[10],
        fixed='''def cluster_errors(X: np.ndarray, centroids: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return a (k,) array: for each cluster, the sum of squared distances from its points to its centroid.

    X is (n, d), centroids is (k, d) and labels is (n,). Use the centroids and labels as given, even if a
    centroid is not the mean or a label is not the nearest. A cluster with no points has an error of 0.

    >>> cluster_errors(np.array([[1], [3], [10]]), np.array([[2], [7], [14]]), np.array([0, 0, 2]))
    array([ 2.,  0., 16.])
    """
    errs = np.zeros(len(centroids))
    for x, lab in zip(X, labels):
        errs[lab] += np.sum((x - centroids[lab]) ** 2)
    return errs
''',
    ),
    dict(
        exercise='quantisation_error',
        source='''def quantisation_error(X: np.ndarray, prototypes: np.ndarray) -> float:
    """Return the sum, over the rows of X, of the squared Euclidean distance to the nearest prototype.

    X is (n, d) and prototypes is (m, d). There may be more prototypes than points.

    >>> quantisation_error(np.array([[1, 1], [4, 5], [9, 9]]), np.array([[1, 2], [7, 9]]))
    23.0
    """
    labels = kmeans.assign(X, centroids)
    diffs = X - prototypes[labels]
    return float(np.sum(np.linalg.norm(diffs, axis=1)))
''',
        bug='Adds plain distances instead of squared ones; also, uses the name centroids, which is not an argument here.',
        lines=[9, 11],
        fixed='''def quantisation_error(X: np.ndarray, prototypes: np.ndarray) -> float:
    """Return the sum, over the rows of X, of the squared Euclidean distance to the nearest prototype.

    X is (n, d) and prototypes is (m, d). There may be more prototypes than points.

    >>> quantisation_error(np.array([[1, 1], [4, 5], [9, 9]]), np.array([[1, 2], [7, 9]]))
    23.0
    """
    labels = kmeans.assign(X, prototypes)
    diffs = X - prototypes[labels]
    return float(np.sum(diffs ** 2))
''',
    ),
    dict(
        exercise='point_score',
        source='''def point_score(to_all: np.ndarray, labels: np.ndarray, own: int) -> float:
    """Return (b - a) / max(a, b) for one point, or 0 if it is alone in its cluster.

    to_all is (n,): its distance to each point, itself included. labels is (n,): each point's cluster.
    own is the label of this point's cluster. There is at least one other cluster.

    >>> point_score(np.array([0, 2, 8]), np.array([0, 0, 1]), 0)  # a = 2 and b = 8
    0.75
    """
    mine = to_all[labels == own]
    if len(mine) == 1:
        return 0.0
    a = mine.sum() / len(mine)
    b = min(to_all[labels == k].mean() for k in np.unique(labels) if k != own)
    return (b - a) / max(a, b)
''',
        bug="The point's distance to itself is counted in the mean a.",
        lines=[13],
        fixed='''def point_score(to_all: np.ndarray, labels: np.ndarray, own: int) -> float:
    """Return (b - a) / max(a, b) for one point, or 0 if it is alone in its cluster.

    to_all is (n,): its distance to each point, itself included. labels is (n,): each point's cluster.
    own is the label of this point's cluster. There is at least one other cluster.

    >>> point_score(np.array([0, 2, 8]), np.array([0, 0, 1]), 0)  # a = 2 and b = 8
    0.75
    """
    mine = to_all[labels == own]
    if len(mine) == 1:
        return 0.0
    a = mine.sum() / (len(mine) - 1)
    b = min(to_all[labels == k].mean() for k in np.unique(labels) if k != own)
    return (b - a) / max(a, b)
''',
    ),
    dict(
        exercise='silhouette',
        source='''def silhouette(X, labels):
    D = distances.pairwise_distances(X)
    scores = []
    for i in range(len(X)):
        scores = scores.append(point_score(D[i], labels, labels[i]))
    return np.sum(scores)
''',
        bug="The list is replaced by append's result, None; also, sums the scores instead of averaging them.",
        lines=[5, 6],
        fixed='''def silhouette(X, labels):
    D = distances.pairwise_distances(X)
    scores = []
    for i in range(len(X)):
        scores.append(point_score(D[i], labels, labels[i]))
    return np.mean(scores)
''',
    ),
    dict(
        exercise='choose_clustering',
        source='''def choose_clustering(clusterings, scores, least_size):
    best, best_score = -1, 0
    for i in range(len(scores)):
        if np.bincount(clusterings[i]).min() >= least_size and scores[i] > best_score:
            best, best_score = i, scores[i]
    return best
''',
        bug='The best score starts at 0, so a negative silhouette can never win.',
        lines=[2],
        fixed='''def choose_clustering(clusterings, scores, least_size):
    best, best_score = -1, -np.inf
    for i in range(len(scores)):
        if np.bincount(clusterings[i]).min() >= least_size and scores[i] > best_score:
            best, best_score = i, scores[i]
    return best
''',
    ),
    dict(
        exercise='name_clusters',
        source='''def name_clusters(labels, truths, k):
    names = np.zeros(k, dtype=int)
    for j in range(k):
        digits = truths[labels == j]
        if len(digits) > 0:
            names[j] = np.bincount(digits).argmax()
    return names
''',
        bug='An empty cluster is named 0 instead of -1.',
        lines=[2],
        fixed='''def name_clusters(labels, truths, k):
    names = np.full(k, -1)
    for j in range(k):
        digits = truths[labels == j]
        if len(digits) > 0:
            names[j] = np.bincount(digits).argmax()
    return names
''',
    ),
]
