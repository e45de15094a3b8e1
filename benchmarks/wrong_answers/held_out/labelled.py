"""Synthetic, model-written wrong answers, each model-labelled with its bug, its lines and a repair."""

WRONG = [
    dict(
        exercise='column_means',
        source='''def column_means(X):
    n, d = X.shape
    sums = np.zeros(d)
    for row in X:
        sums += row
    avg = sums / n
    return sums
''',
        bug='Returns the totals instead of the means just worked out.',
        lines=[7],
        fixed='''def column_means(X):
    n, d = X.shape
    sums = np.zeros(d)
    for row in X:
        sums += row
    avg = sums / n
    return avg
''',
    ),
    dict(
        exercise='column_means',
        source='''def column_means(X):
    n, d = X.shape()
    sums = np.zeros(d)
    for row in X:
        sums += row
    avg = sums / n
    return avg
''',
        bug='Calls shape as if it were a method.',
        lines=[2],
        fixed='''def column_means(X):
    n, d = X.shape
    sums = np.zeros(d)
    for row in X:
        sums += row
    avg = sums / n
    return avg
''',
    ),
    dict(
        exercise='row_lengths',
        source='''def row_lengths(X: np.ndarray) -> np.ndarray:
    """Return an (n,) array that holds the length of each row of the (n, d) array X.

    >>> row_lengths(np.array([[3, 4], [0, -2], [5, 12]]))
    array([ 5.,  2., 13.])
    """
    lengths = []
    s = 0
    for row in X:
        for v in row:
            s += v * v
        lengths.append(np.sqrt(s))
    return np.array(lengths)
''',
        bug='The sum of squares is never reset between rows.',
        lines=[8, 9, 10],
        fixed='''def row_lengths(X: np.ndarray) -> np.ndarray:
    """Return an (n,) array that holds the length of each row of the (n, d) array X.

    >>> row_lengths(np.array([[3, 4], [0, -2], [5, 12]]))
    array([ 5.,  2., 13.])
    """
    lengths = []
    for row in X:
        s = 0
        for v in row:
            s += v * v
        lengths.append(np.sqrt(s))
    return np.array(lengths)
''',
    ),
    dict(
        exercise='row_lengths',
        source='''def row_lengths(X):
    lengths = []
    for row in X:
        s = 0
        for v in row:
            s += v * v
            lengths.append(np.sqrt(s))
    return np.array(lengths)
''',
        bug='A length is appended for every entry instead of once for each row.',
        lines=[5, 7],
        fixed='''def row_lengths(X):
    lengths = []
    for row in X:
        s = 0
        for v in row:
            s += v * v
        lengths.append(np.sqrt(s))
    return np.array(lengths)
''',
    ),
    dict(
        exercise='pass_or_fail',
        source='''def pass_or_fail(marks, pass_mark):
    res = marks
    passed = marks >= pass_mark
    res[passed] = 1
    res[~passed] = -1
    return res
''',
        bug="Writes the results into the caller's marks.",
        lines=[2],
        fixed='''def pass_or_fail(marks, pass_mark):
    res = marks.copy()
    passed = marks >= pass_mark
    res[passed] = 1
    res[~passed] = -1
    return res
''',
    ),
    dict(
        exercise='pass_or_fail',
        source='''def pass_or_fail(marks, pass_mark):
    res = marks.copy()
    passed = marks >= 40
    res[passed] = 1
    res[~passed] = -1
    return res
''',
        bug="Uses the example's 40 instead of pass_mark.",
        lines=[3],
        fixed='''def pass_or_fail(marks, pass_mark):
    res = marks.copy()
    passed = marks >= pass_mark
    res[passed] = 1
    res[~passed] = -1
    return res
''',
    ),
    dict(
        exercise='team_totals',
        source='''def team_totals(X, teams, team):
    tot = np.zeros(X.shape[1])
    for i in range(len(teams)):
        if teams[i] != team:
            break
        tot = tot + X[i]
    return tot
''',
        bug='Stops at the first row of another team.',
        lines=[5],
        fixed='''def team_totals(X, teams, team):
    tot = np.zeros(X.shape[1])
    for i in range(len(teams)):
        if teams[i] != team:
            continue
        tot = tot + X[i]
    return tot
''',
    ),
    dict(
        exercise='team_totals',
        source='''def team_totals(X, teams, team):
    tot = np.zeros(X.shape[0])
    for i in range(len(teams)):
        if teams[i] != team:
            continue
        tot = tot + X[i]
    return tot
''',
        bug='Makes one total for each row instead of each column.',
        lines=[2],
        fixed='''def team_totals(X, teams, team):
    tot = np.zeros(X.shape[1])
    for i in range(len(teams)):
        if teams[i] != team:
            continue
        tot = tot + X[i]
    return tot
''',
    ),
    dict(
        exercise='bills',
        source='''def bills(charges, baskets):
    delivery = charges[0]
    prices = charges[1:]
    shopping = baskets * prices
    return shopping + delivery
''',
        bug='Multiplies element by element and never adds up the basket.',
        lines=[4],
        fixed='''def bills(charges, baskets):
    delivery = charges[0]
    prices = charges[1:]
    shopping = baskets @ prices
    return shopping + delivery
''',
    ),
    dict(
        exercise='bills',
        source='''def bills(charges, baskets):
    delivery = charges[0]
    prices = charges[:-1]
    shopping = baskets @ prices
    return shopping + delivery
''',
        bug='Takes the prices from the wrong end, so delivery is used as a price.',
        lines=[3],
        fixed='''def bills(charges, baskets):
    delivery = charges[0]
    prices = charges[1:]
    shopping = baskets @ prices
    return shopping + delivery
''',
    ),
    dict(
        exercise='cheapest_shops',
        source='''def cheapest_shops(prices):
    shops = []
    for item in prices:
        best = 0
        for s in range(len(item)):
            if item[s] < best:
                best = s
        shops.append(best)
    return np.array(shops)
''',
        bug='Compares a price with a shop number.',
        lines=[6],
        fixed='''def cheapest_shops(prices):
    shops = []
    for item in prices:
        best = 0
        for s in range(len(item)):
            if item[s] < item[best]:
                best = s
        shops.append(best)
    return np.array(shops)
''',
    ),
    dict(
        exercise='cheapest_shops',
        source='''def cheapest_shops(prices):
    shops = []
    for item in prices:
        best = 0
        for s in range(len(item)):
            if item[s] < item[best]:
                best = s
    shops.append(best)
    return np.array(shops)
''',
        bug='The append is after the loop, so only the last item is answered.',
        lines=[3, 8],
        fixed='''def cheapest_shops(prices):
    shops = []
    for item in prices:
        best = 0
        for s in range(len(item)):
            if item[s] < item[best]:
                best = s
        shops.append(best)
    return np.array(shops)
''',
    ),
    dict(
        exercise='scale_rows',
        source='''def scale_rows(X, factors):
    f = factors.reshape(1, -1)
    scaled = X * f
    return scaled
''',
        bug='The factors form a row, so they scale the columns.',
        lines=[2],
        fixed='''def scale_rows(X, factors):
    f = factors.reshape(-1, 1)
    scaled = X * f
    return scaled
''',
    ),
    dict(
        exercise='brightest_pixel',
        source='''def brightest_pixel(image):
    top = -np.inf
    where = (0, 0)
    for r in range(image.shape[0]):
        for c in range(image.shape[1]):
            light = image[r, c].max()
            if light > top:
                top = light
                where = (r, c)
    return where
''',
        bug='Judges a pixel by its largest channel instead of its total.',
        lines=[6],
        fixed='''def brightest_pixel(image):
    top = -np.inf
    where = (0, 0)
    for r in range(image.shape[0]):
        for c in range(image.shape[1]):
            light = image[r, c].sum()
            if light > top:
                top = light
                where = (r, c)
    return where
''',
    ),
    dict(
        exercise='brightest_pixel',
        source='''def brightest_pixel(image: np.ndarray) -> tuple[int, int]:
    """Return the (row, col) of the pixel whose three numbers have the largest total.

    image is (rows, cols, 3). There are no ties.

    >>> brightest_pixel(np.array([[[9, 0, 0], [4, 4, 4]], [[0, 0, 0], [2, 5, 2]]]))
    (0, 1)
    """
    top = -np.inf
    where = (0, 0)
    for r in range(image.shape[0]):
        for c in range(image.shape[1]):
            light = image[r, c].sum()
            if light > top:
                top = light
                where = (r, c)
    return r, c
''',
        bug="Returns the loop's last position instead of the best one.",
        lines=[17],
        fixed='''def brightest_pixel(image: np.ndarray) -> tuple[int, int]:
    """Return the (row, col) of the pixel whose three numbers have the largest total.

    image is (rows, cols, 3). There are no ties.

    >>> brightest_pixel(np.array([[[9, 0, 0], [4, 4, 4]], [[0, 0, 0], [2, 5, 2]]]))
    (0, 1)
    """
    top = -np.inf
    where = (0, 0)
    for r in range(image.shape[0]):
        for c in range(image.shape[1]):
            light = image[r, c].sum()
            if light > top:
                top = light
                where = (r, c)
    return where
''',
    ),
    dict(
        exercise='predict',
        source='''def predict(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Return the perceptron's output for each row of X, as an (n,) array of +1 and -1.

    X is (n, d), with no column of ones. w is (d + 1,), and w[0] is the bias.
    The output is +1 only where the sum is above 0: a sum of exactly 0 gives -1.

    >>> predict(np.array([-1, 2, 1]), np.array([[2, 0], [0, 1], [-1, 1]]))
    array([ 1, -1, -1])
    """
    ones = np.ones((len(X), 1))
    X1 = np.hstack([ones, X])
    activation = X1 @ w
    return np.sign(activation)
''',
        bug='np.sign gives 0 for a sum of exactly 0.',
        lines=[13],
        fixed='''def predict(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Return the perceptron's output for each row of X, as an (n,) array of +1 and -1.

    X is (n, d), with no column of ones. w is (d + 1,), and w[0] is the bias.
    The output is +1 only where the sum is above 0: a sum of exactly 0 gives -1.

    >>> predict(np.array([-1, 2, 1]), np.array([[2, 0], [0, 1], [-1, 1]]))
    array([ 1, -1, -1])
    """
    ones = np.ones((len(X), 1))
    X1 = np.hstack([ones, X])
    activation = X1 @ w
    return np.where(activation > 0, 1, -1)
''',
    ),
    dict(
        exercise='predict',
        source='''def predict(w, X):
    ones = np.ones(len(X))
    X1 = np.hstack([ones, X])
    activation = X1 @ w
    return np.where(activation > 0, -1, 1)
''',
        bug='The ones are 1-D and cannot be stacked beside the table; also, the two outputs are swapped.',
        lines=[2, 5],
        fixed='''def predict(w, X):
    ones = np.ones((len(X), 1))
    X1 = np.hstack([ones, X])
    activation = X1 @ w
    return np.where(activation > 0, 1, -1)
''',
    ),
    dict(
        exercise='predict',
        source='''def predict(w, X):
    y = np.zeros(len(X), dtype=int)
    for i in range(len(X)):
        net = w[0]  # bias
        for j in range(X.shape[1]):
            net = net + w[j] * X[i][j]
        y[i] = 1 if net > 0 else -1
    return y
''',
        bug='Pairs each feature with the weight before its own.',
        lines=[6],
        fixed='''def predict(w, X):
    y = np.zeros(len(X), dtype=int)
    for i in range(len(X)):
        net = w[0]  # bias
        for j in range(X.shape[1]):
            net = net + w[j + 1] * X[i][j]
        y[i] = 1 if net > 0 else -1
    return y
''',
    ),
    dict(
        exercise='boundary_line',
        source='''def boundary_line(w):
    w0, w1, w2 = w
    # w0 + w1*x1 + w2*x2 = 0
    slope = -w2 / w1
    intercept = -w0 / w2
    return slope, intercept
''',
        bug="The slope's fraction is upside down.",
        lines=[4],
        fixed='''def boundary_line(w):
    w0, w1, w2 = w
    # w0 + w1*x1 + w2*x2 = 0
    slope = -w1 / w2
    intercept = -w0 / w2
    return slope, intercept
''',
    ),
    dict(
        exercise='boundary_line',
        source='''def boundary_line(w: np.ndarray) -> tuple[float, float]:
    """Return (slope, intercept) of the decision boundary, written as x2 = slope * x1 + intercept.

    w holds (w0, w1, w2), and w2 is never 0.

    >>> boundary_line(np.array([6, -1, 2]))
    (0.5, -3.0)
    """
    w0, w1, w2 = w
    # w0 + w1*x1 + w2*x2 = 0
    slope = -w1 / w2
    intercept = -w0 / w2
    print("slope", slope, "intercept", intercept)
''',
        bug='Prints the answer instead of returning it.',
        lines=[13],
        fixed='''def boundary_line(w: np.ndarray) -> tuple[float, float]:
    """Return (slope, intercept) of the decision boundary, written as x2 = slope * x1 + intercept.

    w holds (w0, w1, w2), and w2 is never 0.

    >>> boundary_line(np.array([6, -1, 2]))
    (0.5, -3.0)
    """
    w0, w1, w2 = w
    # w0 + w1*x1 + w2*x2 = 0
    slope = -w1 / w2
    intercept = -w0 / w2
    return slope, intercept
''',
    ),
    dict(
        exercise='pattern_error',
        source='''def pattern_error(w, x, c):
    s = w[0]
    for k in range(len(x)):
        s += w[k + 1] * x[k]
    out = 1 if s > 0 else -1
    E = (out - c) ** 2 / 2
    return E
''',
        bug="Uses the squared error instead of the perceptron's error.",
        lines=[6],
        fixed='''def pattern_error(w, x, c):
    s = w[0]
    for k in range(len(x)):
        s += w[k + 1] * x[k]
    out = 1 if s > 0 else -1
    E = (out - c) * s / 2
    return E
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
    s = 0
    for k in range(len(x)):
        s += w[k + 1] * x[k]
    out = 1 if s > 0 else -1
    E = (out - c) * s / 2
''',
        bug='The sum leaves out the bias; also, nothing is returned.',
        lines=[10, 14],
        fixed='''def pattern_error(w: np.ndarray, x: np.ndarray, c: int) -> float:
    """Return E = ½ (y - c)(w·x) for one pattern, as a single number.

    x is (d,), without the leading 1, and w is (d + 1,). The target c is +1 or -1.
    y is the perceptron's output for x, and w·x includes the bias.

    >>> pattern_error(np.array([1, 1, 1]), np.array([-1, 3]), -1)
    3.0
    """
    s = w[0]
    for k in range(len(x)):
        s += w[k + 1] * x[k]
    out = 1 if s > 0 else -1
    E = (out - c) * s / 2
    return E
''',
    ),
    dict(
        exercise='pattern_change',
        source='''def pattern_change(x, y, c, eta):
    factor = -eta * (y - c) / 2
    delta = [1]
    for value in x:
        delta.append(factor * value)
    return np.array(delta)
''',
        bug="The bias's change is 1 instead of the factor times 1.",
        lines=[3],
        fixed='''def pattern_change(x, y, c, eta):
    factor = -eta * (y - c) / 2
    delta = [factor]
    for value in x:
        delta.append(factor * value)
    return np.array(delta)
''',
    ),
    dict(
        exercise='pattern_change',
        source='''def pattern_change(x, y, c, eta):
    factor = eta * (y - c) / 2
    delta = [factor]
    for value in x:
        delta.append(factor * value)
    return np.array(delta)
''',
        bug='The minus sign is missing, so the change goes uphill.',
        lines=[2],
        fixed='''def pattern_change(x, y, c, eta):
    factor = -eta * (y - c) / 2
    delta = [factor]
    for value in x:
        delta.append(factor * value)
    return np.array(delta)
''',
    ),
    dict(
        exercise='update_weights',
        source='''def update_weights(w, x, c, eta):
    inputs = np.append(1, x)
    guess = 1 if np.dot(w, inputs) > 0 else -1
    w -= eta * 0.5 * (guess - c) * inputs
    return w
''',
        bug="Updates in place, which changes the caller's w or fails on integers.",
        lines=[4],
        fixed='''def update_weights(w, x, c, eta):
    inputs = np.append(1, x)
    guess = 1 if np.dot(w, inputs) > 0 else -1
    w = w - eta * 0.5 * (guess - c) * inputs
    return w
''',
    ),
    dict(
        exercise='update_weights',
        source='''def update_weights(w, x, c, eta):
    inputs = np.append(1, x)
    guess = np.dot(w, inputs)
    w = w - eta * 0.5 * (guess - c) * inputs
    return w
''',
        bug='Uses the raw sum as the output.',
        lines=[3],
        fixed='''def update_weights(w, x, c, eta):
    inputs = np.append(1, x)
    guess = 1 if np.dot(w, inputs) > 0 else -1
    w = w - eta * 0.5 * (guess - c) * inputs
    return w
''',
    ),
    dict(
        exercise='update_weights',
        source='''def update_weights(w, x, c, eta):
    inputs = x
    np.append(1, inputs)
    guess = 1 if np.dot(w, inputs) > 0 else -1
    w = w - eta * 0.5 * (guess - c) * inputs
    return w
''',
        bug='The result of np.append is thrown away, so the inputs have no leading 1.',
        lines=[2, 3],
        fixed='''def update_weights(w, x, c, eta):
    inputs = np.append(1, x)
    guess = 1 if np.dot(w, inputs) > 0 else -1
    w = w - eta * 0.5 * (guess - c) * inputs
    return w
''',
    ),
    dict(
        exercise='sequential_epoch',
        source='''def sequential_epoch(w, X, c, eta):
    weights = np.array(w, dtype=float)
    n = X.shape[0]
    for k in range(n):
        y = predict(w, X)[k]
        delta = pattern_change(X[k], y, c[k], eta)
        weights = weights + delta
    return weights
''',
        bug='The outputs come from the original weights, which makes it a batch epoch.',
        lines=[5],
        fixed='''def sequential_epoch(w, X, c, eta):
    weights = np.array(w, dtype=float)
    n = X.shape[0]
    for k in range(n):
        y = predict(weights, X)[k]
        delta = pattern_change(X[k], y, c[k], eta)
        weights = weights + delta
    return weights
''',
    ),
    dict(
        exercise='sequential_epoch',
        source='''def sequential_epoch(w: np.ndarray, X: np.ndarray, c: np.ndarray, eta: float) -> np.ndarray:
    """Return the (d + 1,) weights after updating on each row of X in turn, from first to last.

    X is (n, d), and c is (n,): a target of +1 or -1 for each row. Leave w alone.

    >>> sequential_epoch(np.array([0, 0, 0]), np.array([[1, 2], [3, 0]]), np.array([1, 1]), 0.5)
    array([0.5, 0.5, 1. ])
    """
    weights = np.array(w, dtype=float)
    n = X.shape[0]
    for k in range(n):
        y = predict(weights, X)[k]
        delta = pattern_change(X[k], y, c[k], eta)
    weights = weights + delta
    return weights
''',
        bug="The update is after the loop, so only the last row's change is made.",
        lines=[11, 14],
        fixed='''def sequential_epoch(w: np.ndarray, X: np.ndarray, c: np.ndarray, eta: float) -> np.ndarray:
    """Return the (d + 1,) weights after updating on each row of X in turn, from first to last.

    X is (n, d), and c is (n,): a target of +1 or -1 for each row. Leave w alone.

    >>> sequential_epoch(np.array([0, 0, 0]), np.array([[1, 2], [3, 0]]), np.array([1, 1]), 0.5)
    array([0.5, 0.5, 1. ])
    """
    weights = np.array(w, dtype=float)
    n = X.shape[0]
    for k in range(n):
        y = predict(weights, X)[k]
        delta = pattern_change(X[k], y, c[k], eta)
        weights = weights + delta
    return weights
''',
    ),
    dict(
        exercise='sequential_epoch',
        source='''def sequential_epoch(w, X, c, eta):
    weights = np.array(w, dtype=float)
    n = X.shape[0]
    for k in range(n - 1):
        y = predict(weights, X)[k]
        delta = pattern_change(X[k], y, c[k], eta)
        weights = weights - delta
    return weights
''',
        bug='The last row is skipped; also, subtracts a change that already has its minus sign.',
        lines=[4, 7],
        fixed='''def sequential_epoch(w, X, c, eta):
    weights = np.array(w, dtype=float)
    n = X.shape[0]
    for k in range(n):
        y = predict(weights, X)[k]
        delta = pattern_change(X[k], y, c[k], eta)
        weights = weights + delta
    return weights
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
    ys = predict(w, X)
    Xb = np.column_stack([np.ones(len(X)), X])
    errs = 0.5 * (ys - c)
    grad = (errs[:, None] * Xb).mean(axis=0)
    return w - eta * grad
''',
        bug='Uses the mean of the changes instead of their sum.',
        lines=[13],
        fixed='''def batch_epoch(w: np.ndarray, X: np.ndarray, c: np.ndarray, eta: float) -> np.ndarray:
    """Return the (d + 1,) weights after one update by the sum (not the mean) of every row's change.

    Each row's change is worked out from the w that was passed in.
    X is (n, d), and c is (n,): a target of +1 or -1 for each row. Leave w alone.

    >>> batch_epoch(np.array([0, 0, 0]), np.array([[1, 2], [3, 0]]), np.array([1, 1]), 0.5)
    array([1., 2., 1.])
    """
    ys = predict(w, X)
    Xb = np.column_stack([np.ones(len(X)), X])
    errs = 0.5 * (ys - c)
    grad = (errs[:, None] * Xb).sum(axis=0)
    return w - eta * grad
''',
    ),
    dict(
        exercise='batch_epoch',
        source='''def batch_epoch(w, X, c, eta):
    ys = predict(w, X)
    Xb = np.column_stack([np.ones(len(X)), X])
    errs = 0.5 * (ys - c)
    grad = (errs * Xb).sum(axis=0)
    return w - grad
''',
        bug='The errors are broadcast along the columns instead of the rows; also, the learning rate is left out.',
        lines=[5, 6],
        fixed='''def batch_epoch(w, X, c, eta):
    ys = predict(w, X)
    Xb = np.column_stack([np.ones(len(X)), X])
    errs = 0.5 * (ys - c)
    grad = (errs[:, None] * Xb).sum(axis=0)
    return w - eta * grad
''',
    ),
    dict(
        exercise='batch_epoch',
        source='''def batch_epoch(w, X, c, eta):
    acc = 0
    for i in range(len(c)):
        out = predict(w, X[i:i + 1])[0]
        acc = acc + pattern_change(X[i], out, c[i], eta)
        w = w + acc
    return w
''',
        bug='The weights are updated inside the loop instead of once at the end.',
        lines=[3, 6],
        fixed='''def batch_epoch(w, X, c, eta):
    acc = 0
    for i in range(len(c)):
        out = predict(w, X[i:i + 1])[0]
        acc = acc + pattern_change(X[i], out, c[i], eta)
    w = w + acc
    return w
''',
    ),
    dict(
        exercise='count_mistakes',
        source='''def count_mistakes(w, X, c):
    wrong = 0
    for guess, target in zip(predict(w, X), c):
        if guess != target:
            wrong =+ 1
    return wrong
''',
        bug='=+ sets the count to 1 instead of adding 1.',
        lines=[5],
        fixed='''def count_mistakes(w, X, c):
    wrong = 0
    for guess, target in zip(predict(w, X), c):
        if guess != target:
            wrong += 1
    return wrong
''',
    ),
    dict(
        exercise='count_mistakes',
        source='''def count_mistakes(w, X, c):
    wrong = 0
    for guess, target in zip(predict(w, X), c):
        if guess != c:
            wrong += 1
    return wrong
''',
        bug='Compares one output with the whole array of targets.',
        lines=[4],
        fixed='''def count_mistakes(w, X, c):
    wrong = 0
    for guess, target in zip(predict(w, X), c):
        if guess != target:
            wrong += 1
    return wrong
''',
    ),
    dict(
        exercise='train_until_correct',
        source='''def train_until_correct(w, X, c, eta, max_epochs):
    epochs = 0
    done = False
    while not done and epochs <= max_epochs:
        w = sequential_epoch(w, X, c, eta)
        epochs += 1
        done = count_mistakes(w, X, c) == 0
    return w, done
''',
        bug='Runs one epoch too many.',
        lines=[4],
        fixed='''def train_until_correct(w, X, c, eta, max_epochs):
    epochs = 0
    done = False
    while not done and epochs < max_epochs:
        w = sequential_epoch(w, X, c, eta)
        epochs += 1
        done = count_mistakes(w, X, c) == 0
    return w, done
''',
    ),
    dict(
        exercise='train_until_correct',
        source='''def train_until_correct(w, X, c, eta, max_epochs):
    epochs = 0
    done = False
    while not done and epochs < max_epochs:
        sequential_epoch(w, X, c, eta)
        epochs += 1
        done = count_mistakes(w, X, c) == 0
    return w, done
''',
        bug='The trained weights are thrown away.',
        lines=[5],
        fixed='''def train_until_correct(w, X, c, eta, max_epochs):
    epochs = 0
    done = False
    while not done and epochs < max_epochs:
        w = sequential_epoch(w, X, c, eta)
        epochs += 1
        done = count_mistakes(w, X, c) == 0
    return w, done
''',
    ),
    dict(
        exercise='train_until_correct',
        source='''def train_until_correct(w, X, c, eta, max_epochs):
    epochs = 0
    done = False
    while not done and epochs < max_epochs:
        w = batch_epoch(w, X, c, eta)
        epochs += 1
        done = count_mistakes(w, X, c) == 0
    return w, epochs < max_epochs
''',
        bug='Converging on the very last epoch is reported as failure; also, runs batch epochs instead of sequential ones.',
        lines=[5, 8],
        fixed='''def train_until_correct(w, X, c, eta, max_epochs):
    epochs = 0
    done = False
    while not done and epochs < max_epochs:
        w = sequential_epoch(w, X, c, eta)
        epochs += 1
        done = count_mistakes(w, X, c) == 0
    return w, done
''',
    ),
    dict(
        exercise='best_candidate',
        source='''def best_candidate(candidates, X, c):
    fewest = len(X) + 1
    for idx, weights in enumerate(candidates):
        m = np.sum(predict(weights, X) != c)
        if m <= fewest:
            fewest = m
            choice = idx
    return choice
''',
        bug='A tie goes to the last candidate instead of the first.',
        lines=[5],
        fixed='''def best_candidate(candidates, X, c):
    fewest = len(X) + 1
    for idx, weights in enumerate(candidates):
        m = np.sum(predict(weights, X) != c)
        if m < fewest:
            fewest = m
            choice = idx
    return choice
''',
    ),
    dict(
        exercise='best_candidate',
        source='''def best_candidate(candidates, X, c):
    fewest = len(X) + 1
    for idx, weights in enumerate(candidates):
        m = np.sum(predict(weights, X) != c)
        if m < fewest:
            fewest = m
            choice = idx
            break
    return choice
''',
        bug='Breaks at the first improvement, which is always candidate 0.',
        lines=[8],
        fixed='''def best_candidate(candidates, X, c):
    fewest = len(X) + 1
    for idx, weights in enumerate(candidates):
        m = np.sum(predict(weights, X) != c)
        if m < fewest:
            fewest = m
            choice = idx
    return choice
''',
    ),
    dict(
        exercise='margin',
        source='''def margin(w, X, c):
    length = np.sqrt(np.sum(w[1:] ** 2))
    gaps = []
    for x, t in zip(X, c):
        s = w[0] + w[1:] @ x
        gaps.append(abs(s) / length)
    return min(gaps)
''',
        bug='Uses the absolute value, so rows on the wrong side count as positive.',
        lines=[6],
        fixed='''def margin(w, X, c):
    length = np.sqrt(np.sum(w[1:] ** 2))
    gaps = []
    for x, t in zip(X, c):
        s = w[0] + w[1:] @ x
        gaps.append(t * s / length)
    return min(gaps)
''',
    ),
    dict(
        exercise='margin',
        source='''def margin(w: np.ndarray, X: np.ndarray, c: np.ndarray) -> float:
    """Return the least of the rows' distances from the boundary, counting a row on the wrong side as negative.

    w[1:] is not all 0.

    >>> margin(np.array([-5, 3, 4]), np.array([[3, 4], [0, 0]]), np.array([1, -1]))
    1.0
    """
    length = np.sum(w[1:] ** 2)
    gaps = []
    for x, t in zip(X, c):
        s = w[0] + w[1:] @ x
        gaps.append(t * s / length)
    return min(gaps)
''',
        bug='Divides by the squared length of the weights.',
        lines=[9],
        fixed='''def margin(w: np.ndarray, X: np.ndarray, c: np.ndarray) -> float:
    """Return the least of the rows' distances from the boundary, counting a row on the wrong side as negative.

    w[1:] is not all 0.

    >>> margin(np.array([-5, 3, 4]), np.array([[3, 4], [0, 0]]), np.array([1, -1]))
    1.0
    """
    length = np.sqrt(np.sum(w[1:] ** 2))
    gaps = []
    for x, t in zip(X, c):
        s = w[0] + w[1:] @ x
        gaps.append(t * s / length)
    return min(gaps)
''',
    ),
    dict(
        exercise='with_products',
        source='''def with_products(X: np.ndarray) -> np.ndarray:
    """Return X's d columns, followed by the product of columns i and j for every i <= j.

    The pairs (i, j) come in the order (0, 0), (0, 1), ..., (1, 1), (1, 2), ... It must work for any d.

    >>> with_products(np.array([[2, 3], [-1, 4]]))
    array([[ 2,  3,  4,  6,  9],
           [-1,  4,  1, -4, 16]])
    """
    table = []
    for row in X:
        extra = []
        for a in range(len(row)):
            for b in range(a, len(row)):
                extra.append(row[a] * row[b])
        table.append(row + extra)
    return np.array(table)
''',
        bug='Adds an array to a list numerically instead of joining them.',
        lines=[16],
        fixed='''def with_products(X: np.ndarray) -> np.ndarray:
    """Return X's d columns, followed by the product of columns i and j for every i <= j.

    The pairs (i, j) come in the order (0, 0), (0, 1), ..., (1, 1), (1, 2), ... It must work for any d.

    >>> with_products(np.array([[2, 3], [-1, 4]]))
    array([[ 2,  3,  4,  6,  9],
           [-1,  4,  1, -4, 16]])
    """
    table = []
    for row in X:
        extra = []
        for a in range(len(row)):
            for b in range(a, len(row)):
                extra.append(row[a] * row[b])
        table.append(list(row) + extra)
    return np.array(table)
''',
    ),
    dict(
        exercise='with_products',
        source='''def with_products(X):
    table = []
    for row in X:
        extra = []
        for a in range(len(row)):
            for b in range(len(row)):
                extra.append(row[a] * row[b])
        table.append(list(row) + extra)
    return np.array(table)
''',
        bug='The inner loop starts at 0, so each mixed product appears twice.',
        lines=[6],
        fixed='''def with_products(X):
    table = []
    for row in X:
        extra = []
        for a in range(len(row)):
            for b in range(a, len(row)):
                extra.append(row[a] * row[b])
        table.append(list(row) + extra)
    return np.array(table)
''',
    ),
    dict(
        exercise='squared_distance',
        source='''def squared_distance(x, y):
    gap = x - y
    sq = gap * 2
    return float(sq.sum())
''',
        bug='Doubles the differences instead of squaring them.',
        lines=[3],
        fixed='''def squared_distance(x, y):
    gap = x - y
    sq = gap ** 2
    return float(sq.sum())
''',
    ),
    dict(
        exercise='squared_distance',
        source='''def squared_distance(x, y):
    gap = x - y
    sq = gap ** 2
    return float(sq.sum)
''',
        bug='sum is never called.',
        lines=[4],
        fixed='''def squared_distance(x, y):
    gap = x - y
    sq = gap ** 2
    return float(sq.sum())
''',
    ),
    dict(
        exercise='squared_distance',
        source='''def squared_distance(x, y):
    gap = x - y
    sq = gap ** 2
    return float(sq[0] + sq[1])
''',
        bug='Only works for two features.',
        lines=[4],
        fixed='''def squared_distance(x, y):
    gap = x - y
    sq = gap ** 2
    return float(sq.sum())
''',
    ),
    dict(
        exercise='manhattan_distance',
        source='''def manhattan_distance(x: np.ndarray, y: np.ndarray) -> float:
    """Return the sum of the absolute differences between x and y, as a single number.

    x and y are both (d,), for any number of features d.

    >>> manhattan_distance(np.array([1, 2]), np.array([4, -2]))
    7.0
    """
    blocks = 0
    for a, b in zip(x, y):
        if a > b:
            blocks += a - b
        else:
            blocks += b - a
        return blocks
''',
        bug='Returns inside the loop, after the first feature.',
        lines=[10, 15],
        fixed='''def manhattan_distance(x: np.ndarray, y: np.ndarray) -> float:
    """Return the sum of the absolute differences between x and y, as a single number.

    x and y are both (d,), for any number of features d.

    >>> manhattan_distance(np.array([1, 2]), np.array([4, -2]))
    7.0
    """
    blocks = 0
    for a, b in zip(x, y):
        if a > b:
            blocks += a - b
        else:
            blocks += b - a
    return blocks
''',
    ),
    dict(
        exercise='manhattan_distance',
        source='''def manhattan_distance(x: np.ndarray, y: np.ndarray) -> float:
    """Return the sum of the absolute differences between x and y, as a single number.

    x and y are both (d,), for any number of features d.

    >>> manhattan_distance(np.array([1, 2]), np.array([4, -2]))
    7.0
    """
    blocks = 0
    for a, b in (x, y):
        if a > b:
            blocks += a - b
        else:
            blocks += b - a
    return blocks
''',
        bug='Without zip, the loop unpacks each vector instead of pairing their entries.',
        lines=[10],
        fixed='''def manhattan_distance(x: np.ndarray, y: np.ndarray) -> float:
    """Return the sum of the absolute differences between x and y, as a single number.

    x and y are both (d,), for any number of features d.

    >>> manhattan_distance(np.array([1, 2]), np.array([4, -2]))
    7.0
    """
    blocks = 0
    for a, b in zip(x, y):
        if a > b:
            blocks += a - b
        else:
            blocks += b - a
    return blocks
''',
    ),
    dict(
        exercise='pairwise_distances',
        source='''def pairwise_distances(X):
    N = X.shape[0]
    D = np.zeros((N, N), dtype=X.dtype)
    for a in range(N):
        for b in range(a + 1, N):
            dist = np.linalg.norm(X[a] - X[b])
            D[a, b] = dist
            D[b, a] = dist
    return D
''',
        bug='An integer X gives an integer table that drops fractions.',
        lines=[3],
        fixed='''def pairwise_distances(X):
    N = X.shape[0]
    D = np.zeros((N, N))
    for a in range(N):
        for b in range(a + 1, N):
            dist = np.linalg.norm(X[a] - X[b])
            D[a, b] = dist
            D[b, a] = dist
    return D
''',
    ),
    dict(
        exercise='pairwise_distances',
        source='''def pairwise_distances(X):
    N = X.shape[1]
    D = np.zeros((N, N))
    for a in range(N):
        for b in range(a + 1, N):
            dist = np.linalg.norm(X[a]) - np.linalg.norm(X[b])
            D[a, b] = dist
            D[b, a] = dist
    return D
''',
        bug="Counts the columns instead of the rows; also, subtracts the points' lengths instead of taking the length of their difference.",
        lines=[2, 6],
        fixed='''def pairwise_distances(X):
    N = X.shape[0]
    D = np.zeros((N, N))
    for a in range(N):
        for b in range(a + 1, N):
            dist = np.linalg.norm(X[a] - X[b])
            D[a, b] = dist
            D[b, a] = dist
    return D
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
    diffs = X[:, np.newaxis, :] - X[np.newaxis, :, :]
    d2 = np.sum(diffs ** 2, axis=1)
    return np.sqrt(d2)
''',
        bug='Sums over the points instead of the features.',
        lines=[13],
        fixed='''def pairwise_distances(X: np.ndarray) -> np.ndarray:
    """Return the (n, n) array whose entry [i, j] is the Euclidean distance between rows i and j of X.

    X is (n, d). Fill in the whole table, with distances that are not squared.
    Even if X holds integers, the distances may have fractions.

    >>> pairwise_distances(np.array([[0, 0], [3, 4], [3, 0]]))
    array([[0., 5., 3.],
           [5., 0., 4.],
           [3., 4., 0.]])
    """
    diffs = X[:, np.newaxis, :] - X[np.newaxis, :, :]
    d2 = np.sum(diffs ** 2, axis=2)
    return np.sqrt(d2)
''',
    ),
    dict(
        exercise='standardise',
        source='''def standardise(X: np.ndarray) -> np.ndarray:
    """Return a new (n, d) array in which each column of X has mean 0 and standard deviation 1.

    The standard deviation divides by n, not n - 1. A constant column becomes all 0, but any other
    is scaled, even if it varies by only 0.00001.
    Write it yourself, without a library's scaler, and leave X alone.

    >>> standardise(np.array([[1, 500, 7], [5, 100, 7]]))
    array([[-1.,  1.,  0.],
           [ 1., -1.,  0.]])
    """
    centre = X.mean(axis=0)
    spread = X.var(axis=0)
    flat = X.min(axis=0) == X.max(axis=0)
    spread[flat] = 1  # avoid dividing by 0
    result = (X - centre) / spread
    result[:, flat] = 0
    return result
''',
        bug='Divides by the variance instead of the standard deviation.',
        lines=[13],
        fixed='''def standardise(X: np.ndarray) -> np.ndarray:
    """Return a new (n, d) array in which each column of X has mean 0 and standard deviation 1.

    The standard deviation divides by n, not n - 1. A constant column becomes all 0, but any other
    is scaled, even if it varies by only 0.00001.
    Write it yourself, without a library's scaler, and leave X alone.

    >>> standardise(np.array([[1, 500, 7], [5, 100, 7]]))
    array([[-1.,  1.,  0.],
           [ 1., -1.,  0.]])
    """
    centre = X.mean(axis=0)
    spread = X.std(axis=0)
    flat = X.min(axis=0) == X.max(axis=0)
    spread[flat] = 1  # avoid dividing by 0
    result = (X - centre) / spread
    result[:, flat] = 0
    return result
''',
    ),
    dict(
        exercise='standardise',
        source='''def standardise(X: np.ndarray) -> np.ndarray:
    """Return a new (n, d) array in which each column of X has mean 0 and standard deviation 1.

    The standard deviation divides by n, not n - 1. A constant column becomes all 0, but any other
    is scaled, even if it varies by only 0.00001.
    Write it yourself, without a library's scaler, and leave X alone.

    >>> standardise(np.array([[1, 500, 7], [5, 100, 7]]))
    array([[-1.,  1.,  0.],
           [ 1., -1.,  0.]])
    """
    centre = X.mean()
    spread = X.std(axis=0)
    flat = X.min(axis=0) == X.max(axis=0)
    spread[flat] = 1  # avoid dividing by 0
    result = (X - centre) / spread
    result[:, flat] = 0
    return result
''',
        bug="Subtracts the whole table's mean instead of each column's.",
        lines=[12],
        fixed='''def standardise(X: np.ndarray) -> np.ndarray:
    """Return a new (n, d) array in which each column of X has mean 0 and standard deviation 1.

    The standard deviation divides by n, not n - 1. A constant column becomes all 0, but any other
    is scaled, even if it varies by only 0.00001.
    Write it yourself, without a library's scaler, and leave X alone.

    >>> standardise(np.array([[1, 500, 7], [5, 100, 7]]))
    array([[-1.,  1.,  0.],
           [ 1., -1.,  0.]])
    """
    centre = X.mean(axis=0)
    spread = X.std(axis=0)
    flat = X.min(axis=0) == X.max(axis=0)
    spread[flat] = 1  # avoid dividing by 0
    result = (X - centre) / spread
    result[:, flat] = 0
    return result
''',
    ),
    dict(
        exercise='standardise',
        source='''def standardise(X: np.ndarray) -> np.ndarray:
    """Return a new (n, d) array in which each column of X has mean 0 and standard deviation 1.

    The standard deviation divides by n, not n - 1. A constant column becomes all 0, but any other
    is scaled, even if it varies by only 0.00001.
    Write it yourself, without a library's scaler, and leave X alone.

    >>> standardise(np.array([[1, 500, 7], [5, 100, 7]]))
    array([[-1.,  1.,  0.],
           [ 1., -1.,  0.]])
    """
    centre = X.mean(axis=0)
    spread = X.std(axis=0, ddof=1)
    flat = spread < 0.001
    spread[flat] = 1  # avoid dividing by 0
    result = (X - centre) / spread
    result[:, flat] = 0
    return result
''',
        bug='A column that varies only slightly is treated as constant; also, the deviation divides by n - 1.',
        lines=[13, 14],
        fixed='''def standardise(X: np.ndarray) -> np.ndarray:
    """Return a new (n, d) array in which each column of X has mean 0 and standard deviation 1.

    The standard deviation divides by n, not n - 1. A constant column becomes all 0, but any other
    is scaled, even if it varies by only 0.00001.
    Write it yourself, without a library's scaler, and leave X alone.

    >>> standardise(np.array([[1, 500, 7], [5, 100, 7]]))
    array([[-1.,  1.,  0.],
           [ 1., -1.,  0.]])
    """
    centre = X.mean(axis=0)
    spread = X.std(axis=0)
    flat = X.min(axis=0) == X.max(axis=0)
    spread[flat] = 1  # avoid dividing by 0
    result = (X - centre) / spread
    result[:, flat] = 0
    return result
''',
    ),
    dict(
        exercise='most_alike',
        source='''def most_alike(X, newcomer):
    scale = np.std(np.vstack([X, newcomer]), axis=0)
    closest = np.inf
    for i, penguin in enumerate(X):
        d = squared_distance(penguin / scale, newcomer / scale)
        if d < closest:
            closest = d
            index = i
    return index
''',
        bug='The newcomer is included when working out the scale.',
        lines=[2],
        fixed='''def most_alike(X, newcomer):
    scale = np.std(X, axis=0)
    closest = np.inf
    for i, penguin in enumerate(X):
        d = squared_distance(penguin / scale, newcomer / scale)
        if d < closest:
            closest = d
            index = i
    return index
''',
    ),
    dict(
        exercise='most_alike',
        source='''def most_alike(X, newcomer):
    scale = np.std(X, axis=0)
    closest = 0
    for i, penguin in enumerate(X):
        d = squared_distance(penguin / scale, newcomer / scale)
        if d < closest:
            closest = d
            index = i
    return index
''',
        bug='The least distance starts at 0, so no row ever beats it.',
        lines=[3],
        fixed='''def most_alike(X, newcomer):
    scale = np.std(X, axis=0)
    closest = np.inf
    for i, penguin in enumerate(X):
        d = squared_distance(penguin / scale, newcomer / scale)
        if d < closest:
            closest = d
            index = i
    return index
''',
    ),
    dict(
        exercise='best_pair',
        source='''def best_pair(X, labels):
    S = X.astype(float)
    n, d = S.shape
    pairs = [(a, b) for a in range(d) for b in range(a + 1, d)]
    hits = []
    for a, b in pairs:
        table = pairwise_distances(S[:, [a, b]])
        good = 0
        for r in range(n):
            table[r, r] = np.inf
            if labels[np.argmin(table[r])] == labels[r]:
                good += 1
        hits.append(good)
    return pairs[np.argmax(hits)]
''',
        bug='The columns are never standardised.',
        lines=[2],
        fixed='''def best_pair(X, labels):
    S = standardise(X)
    n, d = S.shape
    pairs = [(a, b) for a in range(d) for b in range(a + 1, d)]
    hits = []
    for a, b in pairs:
        table = pairwise_distances(S[:, [a, b]])
        good = 0
        for r in range(n):
            table[r, r] = np.inf
            if labels[np.argmin(table[r])] == labels[r]:
                good += 1
        hits.append(good)
    return pairs[np.argmax(hits)]
''',
    ),
    dict(
        exercise='best_pair',
        source='''def best_pair(X, labels):
    S = standardise(X)
    n, d = S.shape
    pairs = [(a, b) for a in range(d) for b in range(a + 1, d)]
    hits = []
    for a, b in pairs:
        table = pairwise_distances(S[:, [a, b]])
        for r in range(n):
            good = 0
            table[r, r] = np.inf
            if labels[np.argmin(table[r])] == labels[r]:
                good += 1
        hits.append(good)
    return pairs[np.argmax(hits)]
''',
        bug='The count is reset for every row.',
        lines=[7, 8, 9],
        fixed='''def best_pair(X, labels):
    S = standardise(X)
    n, d = S.shape
    pairs = [(a, b) for a in range(d) for b in range(a + 1, d)]
    hits = []
    for a, b in pairs:
        table = pairwise_distances(S[:, [a, b]])
        good = 0
        for r in range(n):
            table[r, r] = np.inf
            if labels[np.argmin(table[r])] == labels[r]:
                good += 1
        hits.append(good)
    return pairs[np.argmax(hits)]
''',
    ),
    dict(
        exercise='centroid',
        source='''def centroid(points: np.ndarray) -> np.ndarray:
    """Return the (d,) centroid of an (n, d) array of one or more points.

    >>> centroid(np.array([[0, 1], [2, 1], [4, 7], [0, 1]]))
    array([1.5, 2.5])
    """
    n, d = points.shape
    middle = np.zeros_like(points[0])
    for j in range(d):
        middle[j] = np.sum(points[:, j]) / n
    return middle
''',
        bug='With integer points the result is an integer array that drops fractions.',
        lines=[8],
        fixed='''def centroid(points: np.ndarray) -> np.ndarray:
    """Return the (d,) centroid of an (n, d) array of one or more points.

    >>> centroid(np.array([[0, 1], [2, 1], [4, 7], [0, 1]]))
    array([1.5, 2.5])
    """
    n, d = points.shape
    middle = np.zeros(d)
    for j in range(d):
        middle[j] = np.sum(points[:, j]) / n
    return middle
''',
    ),
    dict(
        exercise='centroid',
        source='''def centroid(points):
    n, d = points.shape
    middle = np.zeros(d)
    for j in range(d):
        middle[j] = np.sum(points[j]) / n
    return middle
''',
        bug='Sums row j instead of column j.',
        lines=[5],
        fixed='''def centroid(points):
    n, d = points.shape
    middle = np.zeros(d)
    for j in range(d):
        middle[j] = np.sum(points[:, j]) / n
    return middle
''',
    ),
    dict(
        exercise='centroid',
        source='''def centroid(points):
    n, d = points.shape
    middle = np.zeros(d)
    for j in range(d):
        middle[j] = np.sum(points[:, j]) / (n - 1)
    return middle
''',
        bug='Divides by n - 1.',
        lines=[5],
        fixed='''def centroid(points):
    n, d = points.shape
    middle = np.zeros(d)
    for j in range(d):
        middle[j] = np.sum(points[:, j]) / n
    return middle
''',
    ),
    dict(
        exercise='assign',
        source='''def assign(X, centroids):
    nearest = np.zeros(len(X), dtype=int)
    for i in range(len(X)):
        best_d = np.inf
        for k in range(len(centroids)):
            d = distance.squared_distance(X[i], centroids[k])
            if d < best_d:
                d = best_d
                nearest[i] = k
    return nearest
''',
        bug="The module's name is misspelt; also, the assignment is backwards, so the best distance never changes.",
        lines=[6, 8],
        fixed='''def assign(X, centroids):
    nearest = np.zeros(len(X), dtype=int)
    for i in range(len(X)):
        best_d = np.inf
        for k in range(len(centroids)):
            d = distances.squared_distance(X[i], centroids[k])
            if d < best_d:
                best_d = d
                nearest[i] = k
    return nearest
''',
    ),
    dict(
        exercise='assign',
        source='''def assign(X, centroids):
    table = np.linalg.norm(X[:, None] - centroids, axis=2)
    # print(table.shape)
    return table.argmin(axis=0)
''',
        bug="Finds each centroid's nearest point instead of each point's nearest centroid.",
        lines=[4],
        fixed='''def assign(X, centroids):
    table = np.linalg.norm(X[:, None] - centroids, axis=2)
    # print(table.shape)
    return table.argmin(axis=1)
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
    table = np.linalg.norm(X - centroids, axis=2)
    # print(table.shape)
    return table.argmin(axis=1)
''',
        bug='Without a new axis the points are not paired with every centroid.',
        lines=[10],
        fixed='''def assign(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return an (n,) array of integers: for each row of X, the index of its nearest centroid.

    X is (n, d) and centroids is (k, d). Distance is Euclidean.
    If several centroids are equally near, any of them will do.

    >>> assign(np.array([[1, 2], [3, 3], [8, 6]]), np.array([[1, 1], [4, 3]]))
    array([0, 1, 1])
    """
    table = np.linalg.norm(X[:, None] - centroids, axis=2)
    # print(table.shape)
    return table.argmin(axis=1)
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
    sums = np.zeros(centroids.shape)
    counts = np.zeros(len(centroids))
    for point, lab in zip(X, labels):
        sums[lab] += point
        counts[lab] += 1
    for k in range(len(centroids)):
        if counts[k] == 0:
            sums[k] = centroids[k]
        else:
            sums[k] = sums[k] / len(X)
    return sums
''',
        bug="Divides by the number of all points instead of the cluster's.",
        lines=[20],
        fixed='''def update_centroids(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return a new (k, d) array whose row j is the mean of the rows of X that are labelled j.

    X is (n, d), labels is (n,) and centroids is (k, d). Use the labels as given, nearest or not.
    A cluster with no points keeps its old centroid. Leave `centroids` itself alone.

    >>> update_centroids(np.array([[1, 2], [2, 1]]), np.array([0, 0]), np.array([[1, 1], [4, 3]]))
    array([[1.5, 1.5],
           [4. , 3. ]])
    """
    sums = np.zeros(centroids.shape)
    counts = np.zeros(len(centroids))
    for point, lab in zip(X, labels):
        sums[lab] += point
        counts[lab] += 1
    for k in range(len(centroids)):
        if counts[k] == 0:
            sums[k] = centroids[k]
        else:
            sums[k] = sums[k] / counts[k]
    return sums
''',
    ),
    dict(
        exercise='update_centroids',
        source='''def update_centroids(X, labels, centroids):
    sums = np.zeros(centroids.shape)
    counts = np.zeros(len(centroids))
    for point, lab in zip(X, labels):
        sums[lab] += point
        counts[lab] += 1
    for k in range(len(centroids)):
        if counts[k] == 0:
            sums[k] == centroids[k]
        else:
            sums[k] = sums[k] / counts[k]
    return sums
''',
        bug='== compares instead of assigning, so an empty cluster stays at the origin.',
        lines=[9],
        fixed='''def update_centroids(X, labels, centroids):
    sums = np.zeros(centroids.shape)
    counts = np.zeros(len(centroids))
    for point, lab in zip(X, labels):
        sums[lab] += point
        counts[lab] += 1
    for k in range(len(centroids)):
        if counts[k] == 0:
            sums[k] = centroids[k]
        else:
            sums[k] = sums[k] / counts[k]
    return sums
''',
    ),
    dict(
        exercise='update_centroids',
        source='''def update_centroids(X, labels, centroids):
    moved = []
    for k, old in enumerate(centroids):
        pts = X[assign(X, centroids) == k]
        if len(pts) == 0:
            moved.append(old)
            continue
        moved.append(centroid(pts))
    return np.array(moved, dtype=float)
''',
        bug='Works out new labels instead of using those given.',
        lines=[4],
        fixed='''def update_centroids(X, labels, centroids):
    moved = []
    for k, old in enumerate(centroids):
        pts = X[labels == k]
        if len(pts) == 0:
            moved.append(old)
            continue
        moved.append(centroid(pts))
    return np.array(moved, dtype=float)
''',
    ),
    dict(
        exercise='lloyd',
        source='''def lloyd(X, centroids, max_iter):
    C = centroids.astype(float)
    rounds = 0
    while rounds < max_iter:
        previous = C.copy()
        groups = assign(X, centroids)
        C = update_centroids(X, groups, C)
        rounds += 1
        if np.array_equal(previous, C):
            break  # converged
    return C, assign(X, C)
''',
        bug='Every round assigns to the starting centroids.',
        lines=[6],
        fixed='''def lloyd(X, centroids, max_iter):
    C = centroids.astype(float)
    rounds = 0
    while rounds < max_iter:
        previous = C.copy()
        groups = assign(X, C)
        C = update_centroids(X, groups, C)
        rounds += 1
        if np.array_equal(previous, C):
            break  # converged
    return C, assign(X, C)
''',
    ),
    dict(
        exercise='lloyd',
        source='''def lloyd(X, centroids, max_iter):
    C = centroids.astype(float)
    rounds = 0
    while rounds < max_iter:
        previous = C.copy()
        groups = assign(X, C)
        C = update_centroids(X, groups, C)
        rounds += 1
        if previous.all() == C.all():
            break  # converged
    return C, assign(X, C)
''',
        bug='Compares two truth values instead of the two arrays.',
        lines=[9],
        fixed='''def lloyd(X, centroids, max_iter):
    C = centroids.astype(float)
    rounds = 0
    while rounds < max_iter:
        previous = C.copy()
        groups = assign(X, C)
        C = update_centroids(X, groups, C)
        rounds += 1
        if np.array_equal(previous, C):
            break  # converged
    return C, assign(X, C)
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
    C = centroids.astype(float)
    rounds = 1
    while rounds < max_iter:
        previous = C.copy()
        groups = assign(X, C)
        C = update_centroids(X, groups)
        rounds += 1
        if np.array_equal(previous, C):
            break  # converged
    return C, assign(X, C)
''',
        bug='The counter starts at 1, so one round too few is run; also, update_centroids is called without the old centroids.',
        lines=[13, 17],
        fixed='''def lloyd(X: np.ndarray, centroids: np.ndarray, max_iter: int) -> tuple[np.ndarray, np.ndarray]:
    """Run k-means from the given (k, d) centroids, and return (centroids, labels).

    A round is one assign and then one move. Stop when a round moves no centroid, or after max_iter
    rounds (1 or more). An empty cluster keeps its centroid. Leave the arguments alone.
    The (n,) labels must give each row's nearest among the centroids that you return, even when you run
    out of rounds, so assign once more before you return.

    >>> lloyd(np.array([[0], [4], [10], [16]]), np.array([[0], [5]]), 1)
    (array([[ 0.], [10.]]), array([0, 0, 1, 1]))
    """
    C = centroids.astype(float)
    rounds = 0
    while rounds < max_iter:
        previous = C.copy()
        groups = assign(X, C)
        C = update_centroids(X, groups, C)
        rounds += 1
        if np.array_equal(previous, C):
            break  # converged
    return C, assign(X, C)
''',
    ),
    dict(
        exercise='best_new_size',
        source='''def best_new_size(X, sizes, options, allowance):
    left_out = []
    for person in X:
        if not any((abs(person - s) <= allowance).all() for s in sizes):
            left_out.append(person)
    wins = []
    for opt in options:
        count = 0
        for person in left_out:
            if (abs(person - opt) <= allowance).any():
                count += 1
        wins.append(count)
    return wins.index(max(wins))
''',
        bug='An option counts as fitting when any one feature is close enough.',
        lines=[10],
        fixed='''def best_new_size(X, sizes, options, allowance):
    left_out = []
    for person in X:
        if not any((abs(person - s) <= allowance).all() for s in sizes):
            left_out.append(person)
    wins = []
    for opt in options:
        count = 0
        for person in left_out:
            if (abs(person - opt) <= allowance).all():
                count += 1
        wins.append(count)
    return wins.index(max(wins))
''',
    ),
    dict(
        exercise='best_new_size',
        source='''def best_new_size(X: np.ndarray, sizes: np.ndarray, options: np.ndarray, allowance: np.ndarray) -> int:
    """Return the index of the option that fits the most people who fit none of the sizes. If several tie, the first.

    X is (n, d), sizes is (k, d) and options is (m, d). A shirt fits a person if, in every feature j,
    they differ by allowance[j] or less.

    >>> best_new_size(np.array([[1], [2], [3], [8], [9]]), np.array([[2]]), np.array([[2], [4], [8]]), np.array([1]))
    2
    """
    left_out = []
    for person in X:
        if not any((abs(person - s) < allowance).all() for s in sizes):
            left_out.append(person)
    wins = []
    count = 0
    for opt in options:
        for person in left_out:
            if (abs(person - opt) <= allowance).all():
                count += 1
        wins.append(count)
    return wins.index(max(wins))
''',
        bug='The count carries over from one option to the next; also, a difference of exactly the allowance does not count as fitting a size.',
        lines=[12, 15, 16, 17],
        fixed='''def best_new_size(X: np.ndarray, sizes: np.ndarray, options: np.ndarray, allowance: np.ndarray) -> int:
    """Return the index of the option that fits the most people who fit none of the sizes. If several tie, the first.

    X is (n, d), sizes is (k, d) and options is (m, d). A shirt fits a person if, in every feature j,
    they differ by allowance[j] or less.

    >>> best_new_size(np.array([[1], [2], [3], [8], [9]]), np.array([[2]]), np.array([[2], [4], [8]]), np.array([1]))
    2
    """
    left_out = []
    for person in X:
        if not any((abs(person - s) <= allowance).all() for s in sizes):
            left_out.append(person)
    wins = []
    for opt in options:
        count = 0
        for person in left_out:
            if (abs(person - opt) <= allowance).all():
                count += 1
        wins.append(count)
    return wins.index(max(wins))
''',
    ),
    dict(
        exercise='soft_round',
        source='''def soft_round(X, centroids, beta):
    top = np.zeros(centroids.shape)
    bottom = np.zeros(len(centroids))
    for x in X:
        d = np.sum((centroids - x) ** 2, axis=1)
        e = np.exp(-beta * (d - d.min()))
        top += np.outer(e, x)
        bottom += e
    return top / bottom[:, np.newaxis]
''',
        bug="A point's shares are never scaled to add up to 1.",
        lines=[6, 7],
        fixed='''def soft_round(X, centroids, beta):
    top = np.zeros(centroids.shape)
    bottom = np.zeros(len(centroids))
    for x in X:
        d = np.sum((centroids - x) ** 2, axis=1)
        e = np.exp(-beta * (d - d.min()))
        e = e / e.sum()
        top += np.outer(e, x)
        bottom += e
    return top / bottom[:, np.newaxis]
''',
    ),
    dict(
        exercise='soft_round',
        source='''def soft_round(X: np.ndarray, centroids: np.ndarray, beta: float) -> np.ndarray:
    """Return the (k, d) centroids after one round of soft k-means with stiffness beta.

    It must work even when a row of X is very far from every centroid. Each centroid has a row near it.

    >>> soft_round(np.array([[0], [2], [4]]), np.array([[0], [4]]), 0.1).round(2)
    array([[1.11],
           [2.89]])
    """
    top = np.zeros(centroids.shape)
    bottom = np.zeros(len(centroids))
    for x in X:
        d = np.sum((centroids - x) ** 2, axis=1)
        e = np.exp(-beta * (d - d.min()))
        e = e / e.sum()
        top += np.outer(e, x)
        bottom += e
    return top / bottom
''',
        bug='The totals are broadcast over the features instead of the centroids.',
        lines=[18],
        fixed='''def soft_round(X: np.ndarray, centroids: np.ndarray, beta: float) -> np.ndarray:
    """Return the (k, d) centroids after one round of soft k-means with stiffness beta.

    It must work even when a row of X is very far from every centroid. Each centroid has a row near it.

    >>> soft_round(np.array([[0], [2], [4]]), np.array([[0], [4]]), 0.1).round(2)
    array([[1.11],
           [2.89]])
    """
    top = np.zeros(centroids.shape)
    bottom = np.zeros(len(centroids))
    for x in X:
        d = np.sum((centroids - x) ** 2, axis=1)
        e = np.exp(-beta * (d - d.min()))
        e = e / e.sum()
        top += np.outer(e, x)
        bottom += e
    return top / bottom[:, np.newaxis]
''',
    ),
    dict(
        exercise='inertia',
        source='''def inertia(X, centroids, labels):
    J = 0
    for k in range(len(centroids)):
        own = X
        J = J + ((own - centroids[k]) ** 2).sum()
    return float(J)
''',
        bug='Measures every point against every centroid.',
        lines=[4],
        fixed='''def inertia(X, centroids, labels):
    J = 0
    for k in range(len(centroids)):
        own = X[labels == k]
        J = J + ((own - centroids[k]) ** 2).sum()
    return float(J)
''',
    ),
    dict(
        exercise='inertia',
        source='''def inertia(X, centroids, labels):
    J = 0
    for k in range(len(centroids)):
        own = X[labels == k]
        J = J + ((own - own.mean(axis=0)) ** 2).sum()
    return float(j)
''',
        bug="Measures from the cluster's mean instead of the given centroid; also, J is misspelt as j.",
        lines=[5, 6],
        fixed='''def inertia(X, centroids, labels):
    J = 0
    for k in range(len(centroids)):
        own = X[labels == k]
        J = J + ((own - centroids[k]) ** 2).sum()
    return float(J)
''',
    ),
    dict(
        exercise='best_of_restarts',
        source='''def best_of_restarts(X, starts):
    runs = []
    costs = []
    for s in starts:
        result = kmeans.lloyd(X, s, 300)
        runs.append(result)
        costs.append(inertia(X, result[0], result[1]))
    pick = np.min(costs)
    return runs[pick]
''',
        bug='Uses the least cost itself as an index.',
        lines=[8],
        fixed='''def best_of_restarts(X, starts):
    runs = []
    costs = []
    for s in starts:
        result = kmeans.lloyd(X, s, 300)
        runs.append(result)
        costs.append(inertia(X, result[0], result[1]))
    pick = np.argmin(costs)
    return runs[pick]
''',
    ),
    dict(
        exercise='best_of_restarts',
        source='''def best_of_restarts(X, starts):
    runs = []
    costs = []
    for s in starts:
        result = kmeans.lloyd(X, s, 1)
        runs.append(result)
        costs.append(inertia(X, result[0], result[1]))
    pick = np.argmin(costs)
    return runs[pick]
''',
        bug='Each run gets only one round, so it does not converge.',
        lines=[5],
        fixed='''def best_of_restarts(X, starts):
    runs = []
    costs = []
    for s in starts:
        result = kmeans.lloyd(X, s, 300)
        runs.append(result)
        costs.append(inertia(X, result[0], result[1]))
    pick = np.argmin(costs)
    return runs[pick]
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
    best_c, best_l, best_cost = None, None, np.inf
    for r in range(len(starts)):
        C, L = kmeans.lloyd(X, starts[r], 300)
        inertia = inertia(X, C, L)
        if inertia < best_cost:
            best_c = C
            best_cost = inertia
            best_l = L
    return best_c, best_l
''',
        bug='A variable called inertia hides the function.',
        lines=[14],
        fixed='''def best_of_restarts(X: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Run k-means from each start, and return (centroids, labels) of the run that ends with least inertia.

    X is (n, d). starts is (r, k, d): r different starts, each a (k, d) array of centroids.
    Let every run converge: a max_iter of 300 is plenty. If runs tie, any of the best will do.

    >>> marks = np.array([[7], [10], [20], [28], [35]])
    >>> best_of_restarts(marks, np.array([[[7], [10], [20]], [[7], [20], [35]]]))
    (array([[ 8.5], [20. ], [31.5]]), array([0, 0, 1, 2, 2]))
    """
    best_c, best_l, best_cost = None, None, np.inf
    for r in range(len(starts)):
        C, L = kmeans.lloyd(X, starts[r], 300)
        cost = inertia(X, C, L)
        if cost < best_cost:
            best_c = C
            best_cost = cost
            best_l = L
    return best_c, best_l
''',
    ),
    dict(
        exercise='seeding_probabilities',
        source='''def seeding_probabilities(X, centroids):
    sq = ((X[:, None, :] - centroids) ** 2).sum(axis=2)
    nearest = np.sqrt(sq.min(axis=1))
    probs = nearest / np.sum(nearest)
    return probs
''',
        bug='The chances follow the plain distance instead of its square.',
        lines=[3],
        fixed='''def seeding_probabilities(X, centroids):
    sq = ((X[:, None, :] - centroids) ** 2).sum(axis=2)
    nearest = sq.min(axis=1)
    probs = nearest / np.sum(nearest)
    return probs
''',
    ),
    dict(
        exercise='seeding_probabilities',
        source='''def seeding_probabilities(X, centroids):
    sq = ((X[:, None, :] - centroids) ** 2).sum(axis=2)
    nearest = sq[:, -1]
    probs = nearest / np.sum(nearest)
    return probs
''',
        bug='Looks only at the latest centroid instead of the nearest.',
        lines=[3],
        fixed='''def seeding_probabilities(X, centroids):
    sq = ((X[:, None, :] - centroids) ** 2).sum(axis=2)
    nearest = sq.min(axis=1)
    probs = nearest / np.sum(nearest)
    return probs
''',
    ),
    dict(
        exercise='fairest_plan',
        source='''def fairest_plan(X, plans):
    record = np.inf
    longest = 0
    for p in range(len(plans)):
        for town in X:
            trip = min(np.linalg.norm(town - unit) for unit in plans[p])
            longest = max(longest, trip)
        if longest < record:
            record = longest
            answer = p
    return answer
''',
        bug='The longest journey is not reset for each plan.',
        lines=[3, 4, 5],
        fixed='''def fairest_plan(X, plans):
    record = np.inf
    for p in range(len(plans)):
        longest = 0
        for town in X:
            trip = min(np.linalg.norm(town - unit) for unit in plans[p])
            longest = max(longest, trip)
        if longest < record:
            record = longest
            answer = p
    return answer
''',
    ),
    dict(
        exercise='fairest_plan',
        source='''def fairest_plan(X, plans):
    record = np.inf
    for p in range(len(plans)):
        longest = 0
        for town in X:
            trip = max(np.linalg.norm(town - unit) for unit in plans[p])
            longest = max(longest, trip)
        if longest < record:
            record = longest
            answer = p
    return answer
''',
        bug='Each town travels to its farthest unit.',
        lines=[6],
        fixed='''def fairest_plan(X, plans):
    record = np.inf
    for p in range(len(plans)):
        longest = 0
        for town in X:
            trip = min(np.linalg.norm(town - unit) for unit in plans[p])
            longest = max(longest, trip)
        if longest < record:
            record = longest
            answer = p
    return answer
''',
    ),
    dict(
        exercise='quantise_image',
        source='''def quantise_image(image, palette):
    pic = image.copy()
    colours = palette
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            d = np.sum((colours - image[y, x]) ** 2, axis=1)
            pic[y, x] = palette[np.argmin(d)]
    return pic
''',
        bug='The arithmetic is done in uint8 and wraps round.',
        lines=[3],
        fixed='''def quantise_image(image, palette):
    pic = image.copy()
    colours = palette.astype(float)
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            d = np.sum((colours - image[y, x]) ** 2, axis=1)
            pic[y, x] = palette[np.argmin(d)]
    return pic
''',
    ),
    dict(
        exercise='quantise_image',
        source='''def quantise_image(image, palette):
    pic = image
    colours = palette.astype(float)
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            d = np.sum((colours - image[y, x]) ** 2, axis=1)
            pic[y, x] = palette[np.argmin(d)]
    return pic
''',
        bug="Paints over the caller's image.",
        lines=[2],
        fixed='''def quantise_image(image, palette):
    pic = image.copy()
    colours = palette.astype(float)
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            d = np.sum((colours - image[y, x]) ** 2, axis=1)
            pic[y, x] = palette[np.argmin(d)]
    return pic
''',
    ),
    dict(
        exercise='quantise_image',
        source='''def quantise_image(image, palette):
    pic = image.astype(float)
    colours = palette.astype(float)
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            d = np.sum((colours - image[y, x]) ** 2, axis=1)
            pic[y, x] = np.argmin(d)
    return pic
''',
        bug="Stores the colour's index instead of the colour; also, the result is float instead of uint8.",
        lines=[2, 7],
        fixed='''def quantise_image(image, palette):
    pic = image.copy()
    colours = palette.astype(float)
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            d = np.sum((colours - image[y, x]) ** 2, axis=1)
            pic[y, x] = palette[np.argmin(d)]
    return pic
''',
    ),
    dict(
        exercise='most_colours',
        source='''def most_colours(pixels, budget):
    best = 1
    for b in range(40):
        k = 2 ** b
        needed = pixels * b + 24 * k
        if needed > 8 * budget:
            break
        best = k
    return k
''',
        bug='Returns the first k that does not fit.',
        lines=[9],
        fixed='''def most_colours(pixels, budget):
    best = 1
    for b in range(40):
        k = 2 ** b
        needed = pixels * b + 24 * k
        if needed > 8 * budget:
            break
        best = k
    return best
''',
    ),
    dict(
        exercise='most_colours',
        source='''def most_colours(pixels, budget):
    best = 1
    for b in range(40):
        k = 2 ** b
        needed = pixels * k + 24 * k
        if needed > 8 * budget:
            break
        best = k
    return best
''',
        bug='Charges k bits for each pixel instead of b.',
        lines=[5],
        fixed='''def most_colours(pixels, budget):
    best = 1
    for b in range(40):
        k = 2 ** b
        needed = pixels * b + 24 * k
        if needed > 8 * budget:
            break
        best = k
    return best
''',
    ),
    dict(
        exercise='weighted_round',
        source='''def weighted_round(X, weights, centroids):
    owner = kmeans.assign(X, centroids)
    result = np.array(centroids, dtype=float)
    for k in np.unique(owner):
        towns = X[owner == k]
        pop = weights[owner == k]
        result[k] = np.average(towns, axis=0)
    return result
''',
        bug='The weights are never used in the mean.',
        lines=[7],
        fixed='''def weighted_round(X, weights, centroids):
    owner = kmeans.assign(X, centroids)
    result = np.array(centroids, dtype=float)
    for k in np.unique(owner):
        towns = X[owner == k]
        pop = weights[owner == k]
        result[k] = np.average(towns, axis=0, weights=pop)
    return result
''',
    ),
    dict(
        exercise='weighted_round',
        source='''def weighted_round(X, weights, centroids):
    owner = kmeans.assign(X, centroids)
    result = np.array(centroids)
    for k in np.unique(owner):
        towns = X[owner == k]
        pop = weights[owner == k]
        result[k] = np.average(towns, axis=0, weights=pop)
    return result
''',
        bug='Integer centroids drop the fractions.',
        lines=[3],
        fixed='''def weighted_round(X, weights, centroids):
    owner = kmeans.assign(X, centroids)
    result = np.array(centroids, dtype=float)
    for k in np.unique(owner):
        towns = X[owner == k]
        pop = weights[owner == k]
        result[k] = np.average(towns, axis=0, weights=pop)
    return result
''',
    ),
    dict(
        exercise='closest_pair',
        source='''def closest_pair(D: np.ndarray) -> tuple[int, int]:
    """Return (i, j), in either order: the two different clusters that are closest together.

    D is a symmetric (n, n) table of distances, with n of 2 or more and zeros on its diagonal.
    Two different clusters may be 0 apart. If several pairs are equally close, any of them will do.

    >>> closest_pair(np.array([[0, 5, 4], [5, 0, 2], [4, 2, 0]]))
    (1, 2)
    """
    M = D.copy()
    np.fill_diagonal(M, np.inf)
    spot = np.argmin(M)
    i, j = divmod(spot, len(M))
    return int(i), int(j)
''',
        bug='An integer table cannot hold infinity.',
        lines=[10],
        fixed='''def closest_pair(D: np.ndarray) -> tuple[int, int]:
    """Return (i, j), in either order: the two different clusters that are closest together.

    D is a symmetric (n, n) table of distances, with n of 2 or more and zeros on its diagonal.
    Two different clusters may be 0 apart. If several pairs are equally close, any of them will do.

    >>> closest_pair(np.array([[0, 5, 4], [5, 0, 2], [4, 2, 0]]))
    (1, 2)
    """
    M = D.astype(float)
    np.fill_diagonal(M, np.inf)
    spot = np.argmin(M)
    i, j = divmod(spot, len(M))
    return int(i), int(j)
''',
    ),
    dict(
        exercise='closest_pair',
        source='''def closest_pair(D):
    M = D.astype(float)
    np.fill_diagonal(M, np.inf)
    spot = np.argmin(D)
    i, j = divmod(spot, len(M))
    return int(i), int(j)
''',
        bug='Searches the original table, so the diagonal wins.',
        lines=[4],
        fixed='''def closest_pair(D):
    M = D.astype(float)
    np.fill_diagonal(M, np.inf)
    spot = np.argmin(M)
    i, j = divmod(spot, len(M))
    return int(i), int(j)
''',
    ),
    dict(
        exercise='closest_pair',
        source='''def closest_pair(D: np.ndarray) -> tuple[int, int]:
    """Return (i, j), in either order: the two different clusters that are closest together.

    D is a symmetric (n, n) table of distances, with n of 2 or more and zeros on its diagonal.
    Two different clusters may be 0 apart. If several pairs are equally close, any of them will do.

    >>> closest_pair(np.array([[0, 5, 4], [5, 0, 2], [4, 2, 0]]))
    (1, 2)
    """
    n = D.shape[0]
    bi, bj = 0, 0
    for a in range(n):
        for b in range(a + 1, n):
            if D[a][b] < D[bi][bj]:
                bi, bj = a, b
    return bi, bj
''',
        bug='Starts from a diagonal entry, which nothing can beat.',
        lines=[11],
        fixed='''def closest_pair(D: np.ndarray) -> tuple[int, int]:
    """Return (i, j), in either order: the two different clusters that are closest together.

    D is a symmetric (n, n) table of distances, with n of 2 or more and zeros on its diagonal.
    Two different clusters may be 0 apart. If several pairs are equally close, any of them will do.

    >>> closest_pair(np.array([[0, 5, 4], [5, 0, 2], [4, 2, 0]]))
    (1, 2)
    """
    n = D.shape[0]
    bi, bj = 0, 1
    for a in range(n):
        for b in range(a + 1, n):
            if D[a][b] < D[bi][bj]:
                bi, bj = a, b
    return bi, bj
''',
    ),
    dict(
        exercise='cluster_distance',
        source='''def cluster_distance(A, B, linkage):
    grid = np.zeros((len(A), len(B)))
    for p in range(len(A)):
        for q in range(len(B)):
            grid[p, q] = np.linalg.norm(A[p] - B[q])
    if linkage == "average":
        value = grid.mean()
    if linkage == "single":
        value = grid.min()
    else:
        value = grid.max()
    return value
''',
        bug='A second if instead of elif lets the else overwrite the average.',
        lines=[8, 10],
        fixed='''def cluster_distance(A, B, linkage):
    grid = np.zeros((len(A), len(B)))
    for p in range(len(A)):
        for q in range(len(B)):
            grid[p, q] = np.linalg.norm(A[p] - B[q])
    if linkage == "average":
        value = grid.mean()
    elif linkage == "single":
        value = grid.min()
    else:
        value = grid.max()
    return value
''',
    ),
    dict(
        exercise='cluster_distance',
        source='''def cluster_distance(A, B, linkage):
    grid = np.zeros((len(A), len(B)))
    for p in range(len(A)):
        for q in range(len(B)):
            grid[p, q] = np.linalg.norm(A[p] - B[q])
    if linkage == "average":
        value = np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))
    elif linkage == "single":
        value = grid.min()
    else:
        value = grid.max()
    return value
''',
        bug='Average linkage is taken as the distance between centroids.',
        lines=[7],
        fixed='''def cluster_distance(A, B, linkage):
    grid = np.zeros((len(A), len(B)))
    for p in range(len(A)):
        for q in range(len(B)):
            grid[p, q] = np.linalg.norm(A[p] - B[q])
    if linkage == "average":
        value = grid.mean()
    elif linkage == "single":
        value = grid.min()
    else:
        value = grid.max()
    return value
''',
    ),
    dict(
        exercise='cluster_distance',
        source='''def cluster_distance(A, B, linkage):
    grid = np.zeros((len(A), len(B)))
    for p in range(len(A)):
        for q in range(len(B)):
            grid[p, q] = np.linalg.norm(A[p] - B[p])
    if linkage == "average":
        value = grid.mean()
    elif linkage == "Single":
        value = grid.min()
    else:
        value = grid.max()
    return value
''',
        bug="Indexes B with A's counter; also, the capital letter means that single linkage is never recognised.",
        lines=[5, 8],
        fixed='''def cluster_distance(A, B, linkage):
    grid = np.zeros((len(A), len(B)))
    for p in range(len(A)):
        for q in range(len(B)):
            grid[p, q] = np.linalg.norm(A[p] - B[q])
    if linkage == "average":
        value = grid.mean()
    elif linkage == "single":
        value = grid.min()
    else:
        value = grid.max()
    return value
''',
    ),
    dict(
        exercise='cluster_table',
        source='''def cluster_table(X, clusters, linkage):
    table = []
    for first in clusters:
        line = []
        for second in clusters:
            line.append(cluster_distance(np.array(first), np.array(second), linkage))
        table.append(line)
    return np.array(table)
''',
        bug='Measures between row numbers instead of the points.',
        lines=[6],
        fixed='''def cluster_table(X, clusters, linkage):
    table = []
    for first in clusters:
        line = []
        for second in clusters:
            line.append(cluster_distance(X[first], X[second], linkage))
        table.append(line)
    return np.array(table)
''',
    ),
    dict(
        exercise='cluster_table',
        source='''def cluster_table(X, clusters, linkage):
    table = []
    line = []
    for first in clusters:
        for second in clusters:
            line.append(cluster_distance(X[first], X[second], linkage))
        table.append(line)
    return np.array(table)
''',
        bug='One list is shared by every row of the table and keeps growing.',
        lines=[3, 4, 5],
        fixed='''def cluster_table(X, clusters, linkage):
    table = []
    for first in clusters:
        line = []
        for second in clusters:
            line.append(cluster_distance(X[first], X[second], linkage))
        table.append(line)
    return np.array(table)
''',
    ),
    dict(
        exercise='merge_two',
        source='''def merge_two(clusters, i, j):
    out = list(clusters)
    joined = out[i] + out[j]
    out.pop(i)
    out.pop(j)
    out.append(joined)
    return out
''',
        bug='The first pop shifts the list, so the second can remove the wrong cluster.',
        lines=[4, 5],
        fixed='''def merge_two(clusters, i, j):
    out = list(clusters)
    joined = out[i] + out[j]
    out.pop(max(i, j))
    out.pop(min(i, j))
    out.append(joined)
    return out
''',
    ),
    dict(
        exercise='merge_two',
        source='''def merge_two(clusters: list[list[int]], i: int, j: int) -> list[list[int]]:
    """Return a new list, in which clusters[i] and clusters[j] have become one. Any order will do.

    i and j differ, and either may be the larger. Leave `clusters`, and the lists in it, alone.

    >>> merge_two([[0, 1], [2], [3], [4]], 1, 3)
    [[0, 1], [3], [2, 4]]
    """
    out = clusters
    joined = out[i] + out[j]
    out.pop(max(i, j))
    out.pop(min(i, j))
    out.append(joined)
    return out
''',
        bug="Changes the caller's list instead of a copy.",
        lines=[9],
        fixed='''def merge_two(clusters: list[list[int]], i: int, j: int) -> list[list[int]]:
    """Return a new list, in which clusters[i] and clusters[j] have become one. Any order will do.

    i and j differ, and either may be the larger. Leave `clusters`, and the lists in it, alone.

    >>> merge_two([[0, 1], [2], [3], [4]], 1, 3)
    [[0, 1], [3], [2, 4]]
    """
    out = list(clusters)
    joined = out[i] + out[j]
    out.pop(max(i, j))
    out.pop(min(i, j))
    out.append(joined)
    return out
''',
    ),
    dict(
        exercise='merge_two',
        source='''def merge_two(clusters: list[list[int]], i: int, j: int) -> list[list[int]]:
    """Return a new list, in which clusters[i] and clusters[j] have become one. Any order will do.

    i and j differ, and either may be the larger. Leave `clusters`, and the lists in it, alone.

    >>> merge_two([[0, 1], [2], [3], [4]], 1, 3)
    [[0, 1], [3], [2, 4]]
    """
    out = list(clusters)
    joined = out[i] + out[j]
    out.pop(max(i, j))
    out.pop(min(i, j))
    out.extend(joined)
    return out
''',
        bug='extend adds the row numbers one by one instead of as a cluster.',
        lines=[13],
        fixed='''def merge_two(clusters: list[list[int]], i: int, j: int) -> list[list[int]]:
    """Return a new list, in which clusters[i] and clusters[j] have become one. Any order will do.

    i and j differ, and either may be the larger. Leave `clusters`, and the lists in it, alone.

    >>> merge_two([[0, 1], [2], [3], [4]], 1, 3)
    [[0, 1], [3], [2, 4]]
    """
    out = list(clusters)
    joined = out[i] + out[j]
    out.pop(max(i, j))
    out.pop(min(i, j))
    out.append(joined)
    return out
''',
    ),
    dict(
        exercise='merge_heights',
        source='''def merge_heights(X, linkage):
    n = len(X)
    groups = [[k] for k in range(n)]
    result = np.zeros(n - 1)
    for step in range(n - 1):
        table = cluster_table(X, groups, linkage)
        p, q = closest_pair(table)
        result[step] = np.linalg.norm(X[p] - X[q])
        groups = merge_two(groups, p, q)
    return result
''',
        bug='Treats places in the cluster list as row numbers of X.',
        lines=[8],
        fixed='''def merge_heights(X, linkage):
    n = len(X)
    groups = [[k] for k in range(n)]
    result = np.zeros(n - 1)
    for step in range(n - 1):
        table = cluster_table(X, groups, linkage)
        p, q = closest_pair(table)
        result[step] = table[p, q]
        groups = merge_two(groups, p, q)
    return result
''',
    ),
    dict(
        exercise='merge_heights',
        source='''def merge_heights(X, linkage):
    n = len(X)
    groups = [[k] for k in range(n)]
    result = np.zeros(n - 1)
    table = cluster_table(X, groups, linkage)
    for step in range(n - 1):
        p, q = closest_pair(table)
        result[step] = table[p, q]
        groups = merge_two(groups, p, q)
    return result
''',
        bug='The table is made once and never updated.',
        lines=[5, 6, 7],
        fixed='''def merge_heights(X, linkage):
    n = len(X)
    groups = [[k] for k in range(n)]
    result = np.zeros(n - 1)
    for step in range(n - 1):
        table = cluster_table(X, groups, linkage)
        p, q = closest_pair(table)
        result[step] = table[p, q]
        groups = merge_two(groups, p, q)
    return result
''',
    ),
    dict(
        exercise='merge_heights',
        source='''def merge_heights(X, linkage):
    n = len(X)
    groups = [[k] for k in range(n)]
    result = np.zeros(n)
    for step in range(n - 1):
        table = cluster_table(X, groups, linkage)
        p, q = closest_pairs(table)
        result[step] = table[p, q]
        groups = merge_two(groups, p, q)
    return result
''',
        bug='The result has a spare 0 at the end; also, closest_pair is misspelt.',
        lines=[4, 7],
        fixed='''def merge_heights(X, linkage):
    n = len(X)
    groups = [[k] for k in range(n)]
    result = np.zeros(n - 1)
    for step in range(n - 1):
        table = cluster_table(X, groups, linkage)
        p, q = closest_pair(table)
        result[step] = table[p, q]
        groups = merge_two(groups, p, q)
    return result
''',
    ),
    dict(
        exercise='labels_from',
        source='''def labels_from(clusters):
    lookup = {}
    number = 0
    for group in clusters:
        for r in group:
            lookup[r] = number
            number += 1
    return np.array([lookup[r] for r in sorted(lookup)])
''',
        bug='The label goes up for every row instead of every cluster.',
        lines=[5, 7],
        fixed='''def labels_from(clusters):
    lookup = {}
    number = 0
    for group in clusters:
        for r in group:
            lookup[r] = number
        number += 1
    return np.array([lookup[r] for r in sorted(lookup)])
''',
    ),
    dict(
        exercise='labels_from',
        source='''def labels_from(clusters):
    lookup = {}
    number = 0
    for group in clusters:
        for r in group:
            lookup[r] = number
        number += 1
    return np.array([lookup[r] for r in lookup])
''',
        bug='The labels come out in cluster order instead of row order.',
        lines=[8],
        fixed='''def labels_from(clusters):
    lookup = {}
    number = 0
    for group in clusters:
        for r in group:
            lookup[r] = number
        number += 1
    return np.array([lookup[r] for r in sorted(lookup)])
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
    cl = [[i] for i in range(X.shape[0])]
    for _ in range(len(X)):
        dist = cluster_table(X, cl, linkage)
        i, j = closest_pair(dist)
        d = dist[i, j]
        if d < threshold:
            cl = merge_two(cl, i, j)
        else:
            break
    labels = labels_from(cl)
    return labels
''',
        bug='Looks for a pair even when only one cluster is left.',
        lines=[12],
        fixed='''def threshold_clusters(X: np.ndarray, threshold: float, linkage: str) -> np.ndarray:
    """Merge the closest pair of clusters while their distance is below threshold, and return (n,) labels.

    X is (n, d), with one or more rows. linkage is "single", "complete" or "average". A pair exactly
    threshold apart does not merge, and merging also stops when one cluster is left. Rows share a label
    if they are in the same cluster; number the clusters, and break ties, as you like.

    >>> threshold_clusters(np.array([[10], [7], [28], [20], [35]]), 8, "single")
    array([0, 0, 1, 2, 1])
    """
    cl = [[i] for i in range(X.shape[0])]
    for _ in range(len(X) - 1):
        dist = cluster_table(X, cl, linkage)
        i, j = closest_pair(dist)
        d = dist[i, j]
        if d < threshold:
            cl = merge_two(cl, i, j)
        else:
            break
    labels = labels_from(cl)
    return labels
''',
    ),
    dict(
        exercise='threshold_clusters',
        source='''def threshold_clusters(X, threshold, linkage):
    cl = [[i] for i in range(X.shape[0])]
    for _ in range(len(X) - 1):
        dist = cluster_table(X, cl, linkage)
        i, j = closest_pair(dist)
        d = dist.min()
        if d < threshold:
            cl = merge_two(cl, i, j)
        else:
            break
    labels = labels_from(cl)
    return labels
''',
        bug="Takes the whole table's minimum, which is on the diagonal.",
        lines=[6],
        fixed='''def threshold_clusters(X, threshold, linkage):
    cl = [[i] for i in range(X.shape[0])]
    for _ in range(len(X) - 1):
        dist = cluster_table(X, cl, linkage)
        i, j = closest_pair(dist)
        d = dist[i, j]
        if d < threshold:
            cl = merge_two(cl, i, j)
        else:
            break
    labels = labels_from(cl)
    return labels
''',
    ),
    dict(
        exercise='threshold_clusters',
        source='''def threshold_clusters(X, threshold, linkage):
    cl = [[i] for i in range(X.shape[0])]
    for _ in range(len(X) - 1):
        dist = cluster_table(X, cl, linkage)
        i, j = closest_pair(dist)
        d = dist[i, j]
        if d > threshold:
            cl = merge_two(cl, i, j)
        else:
            break
    labels = cl
    return labels
''',
        bug='Returns the list of clusters instead of labels; also, merges while the distance is above the threshold.',
        lines=[7, 11],
        fixed='''def threshold_clusters(X, threshold, linkage):
    cl = [[i] for i in range(X.shape[0])]
    for _ in range(len(X) - 1):
        dist = cluster_table(X, cl, linkage)
        i, j = closest_pair(dist)
        d = dist[i, j]
        if d < threshold:
            cl = merge_two(cl, i, j)
        else:
            break
    labels = labels_from(cl)
    return labels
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
    widest = -1
    for i in range(1, len(heights)):
        gap = heights[i] - heights[i - 1]
        if gap > widest:
            cut = (heights[i] + heights[i - 1]) / 2
    return cut
''',
        bug='The widest gap is never recorded, so the last gap wins.',
        lines=[12, 13],
        fixed='''def widest_gap_cut(heights: np.ndarray) -> float:
    """Return the threshold that lies halfway across the widest gap between one merge height and the next.

    heights holds two or more, in rising order. No two gaps are equal.

    >>> widest_gap_cut(np.array([1, 2, 8, 9]))
    5.0
    """
    widest = -1
    for i in range(1, len(heights)):
        gap = heights[i] - heights[i - 1]
        if gap > widest:
            widest = gap
            cut = (heights[i] + heights[i - 1]) / 2
    return cut
''',
    ),
    dict(
        exercise='widest_gap_cut',
        source='''def widest_gap_cut(heights):
    widest = -1
    for i in range(1, len(heights)):
        gap = heights[i] - heights[i - 1]
        if gap > widest:
            widest = gap
            cut = heights[i] + heights[i - 1] / 2
    return cut
''',
        bug='Missing brackets halve only one of the two heights.',
        lines=[7],
        fixed='''def widest_gap_cut(heights):
    widest = -1
    for i in range(1, len(heights)):
        gap = heights[i] - heights[i - 1]
        if gap > widest:
            widest = gap
            cut = (heights[i] + heights[i - 1]) / 2
    return cut
''',
    ),
    dict(
        exercise='merged_row',
        source='''def merged_row(D, sizes, i, j, linkage):
    if linkage == "single":
        full = np.min(D[i], D[j])
    elif linkage == "complete":
        full = np.maximum(D[i], D[j])
    else:
        full = (D[i] * sizes[i] + D[j] * sizes[j]) / (sizes[i] + sizes[j])
    full = np.delete(full, [i, j])
    return full
''',
        bug='np.min takes its second argument as an axis.',
        lines=[3],
        fixed='''def merged_row(D, sizes, i, j, linkage):
    if linkage == "single":
        full = np.minimum(D[i], D[j])
    elif linkage == "complete":
        full = np.maximum(D[i], D[j])
    else:
        full = (D[i] * sizes[i] + D[j] * sizes[j]) / (sizes[i] + sizes[j])
    full = np.delete(full, [i, j])
    return full
''',
    ),
    dict(
        exercise='merged_row',
        source='''def merged_row(D, sizes, i, j, linkage):
    if linkage == "single":
        full = np.minimum(D[i], D[j])
    elif linkage == "complete":
        full = np.maximum(D[i], D[j])
    else:
        full = (D[i] * sizes[i] + D[j] * sizes[j]) / (sizes[i] + sizes[j])
    np.delete(full, [i, j])
    return full
''',
        bug='The result of np.delete is thrown away.',
        lines=[8],
        fixed='''def merged_row(D, sizes, i, j, linkage):
    if linkage == "single":
        full = np.minimum(D[i], D[j])
    elif linkage == "complete":
        full = np.maximum(D[i], D[j])
    else:
        full = (D[i] * sizes[i] + D[j] * sizes[j]) / (sizes[i] + sizes[j])
    full = np.delete(full, [i, j])
    return full
''',
    ),
    dict(
        exercise='count_neighbours',
        source='''def count_neighbours(board: np.ndarray) -> np.ndarray:
    """Return an array of integers, shaped like board: how many of each cell's 8 neighbours are alive.

    board is (rows, cols) of 0s and 1s. It need not be square, and may be as small as 1 x 1.
    Everything outside it is dead, and a cell is not its own neighbour. Leave `board` itself alone.

    >>> count_neighbours(np.array([[1, 1, 0], [1, 0, 0]]))
    array([[2, 2, 1],
           [2, 3, 1]])
    """
    H, W = board.shape
    result = np.zeros((H, W), dtype=int)
    for y in range(H):
        for x in range(W):
            for dy in range(-1, 2):
                for dx in range(-1, 2):
                    if dy == 0 or dx == 0:
                        continue
                    if 0 <= y + dy < H and 0 <= x + dx < W:
                        result[y, x] += board[y + dy, x + dx]
    return result
''',
        bug='Skips the whole row and column, so only diagonals count.',
        lines=[17],
        fixed='''def count_neighbours(board: np.ndarray) -> np.ndarray:
    """Return an array of integers, shaped like board: how many of each cell's 8 neighbours are alive.

    board is (rows, cols) of 0s and 1s. It need not be square, and may be as small as 1 x 1.
    Everything outside it is dead, and a cell is not its own neighbour. Leave `board` itself alone.

    >>> count_neighbours(np.array([[1, 1, 0], [1, 0, 0]]))
    array([[2, 2, 1],
           [2, 3, 1]])
    """
    H, W = board.shape
    result = np.zeros((H, W), dtype=int)
    for y in range(H):
        for x in range(W):
            for dy in range(-1, 2):
                for dx in range(-1, 2):
                    if dy == 0 and dx == 0:
                        continue
                    if 0 <= y + dy < H and 0 <= x + dx < W:
                        result[y, x] += board[y + dy, x + dx]
    return result
''',
    ),
    dict(
        exercise='count_neighbours',
        source='''def count_neighbours(board):
    H, W = board.shape
    result = np.zeros((H, W), dtype=int)
    for y in range(H):
        for x in range(W):
            for dy in range(-1, 2):
                for dx in range(-1, 2):
                    if dy == 0 and dx == 0:
                        continue
                    if y + dy < H and x + dx < W:
                        result[y, x] += board[y + dy, x + dx]
    return result
''',
        bug='Index -1 wraps round to the opposite edge.',
        lines=[10],
        fixed='''def count_neighbours(board):
    H, W = board.shape
    result = np.zeros((H, W), dtype=int)
    for y in range(H):
        for x in range(W):
            for dy in range(-1, 2):
                for dx in range(-1, 2):
                    if dy == 0 and dx == 0:
                        continue
                    if 0 <= y + dy < H and 0 <= x + dx < W:
                        result[y, x] += board[y + dy, x + dx]
    return result
''',
    ),
    dict(
        exercise='count_neighbours',
        source='''def count_neighbours(board):
    W, H = board.shape
    result = np.zeros((H, W), dtype=int)
    for y in range(H):
        for x in range(W):
            for dy in range(-1, 1):
                for dx in range(-1, 2):
                    if dy == 0 and dx == 0:
                        continue
                    if 0 <= y + dy < H and 0 <= x + dx < W:
                        result[y, x] += board[y + dy, x + dx]
    return result
''',
        bug='The range stops short of the row below; also, height and width are swapped.',
        lines=[2, 6],
        fixed='''def count_neighbours(board):
    H, W = board.shape
    result = np.zeros((H, W), dtype=int)
    for y in range(H):
        for x in range(W):
            for dy in range(-1, 2):
                for dx in range(-1, 2):
                    if dy == 0 and dx == 0:
                        continue
                    if 0 <= y + dy < H and 0 <= x + dx < W:
                        result[y, x] += board[y + dy, x + dx]
    return result
''',
    ),
    dict(
        exercise='next_generation',
        source='''def next_generation(board):
    counts = count_neighbours(board)
    survivors = (board == 1) & ((counts == 2) | (counts == 3))
    babies = (board == 0) & (counts == 3)
    return (survivors or babies).astype(int)
''',
        bug="Python's or cannot combine whole arrays.",
        lines=[5],
        fixed='''def next_generation(board):
    counts = count_neighbours(board)
    survivors = (board == 1) & ((counts == 2) | (counts == 3))
    babies = (board == 0) & (counts == 3)
    return (survivors | babies).astype(int)
''',
    ),
    dict(
        exercise='next_generation',
        source='''def next_generation(board):
    around = count_neighbours(board)
    nxt = np.zeros_like(board)
    for i, j in np.ndindex(board.shape):
        k = count_neighbours(nxt)[i, j]
        if k > 3:
            nxt[i, j] = 0  # overcrowded
        elif k == 3:
            nxt[i, j] = 1
        elif k >= 2:
            nxt[i, j] = board[i, j]
    return nxt
''',
        bug='Counts neighbours on the new board instead of the old.',
        lines=[5],
        fixed='''def next_generation(board):
    around = count_neighbours(board)
    nxt = np.zeros_like(board)
    for i, j in np.ndindex(board.shape):
        k = around[i, j]
        if k > 3:
            nxt[i, j] = 0  # overcrowded
        elif k == 3:
            nxt[i, j] = 1
        elif k >= 2:
            nxt[i, j] = board[i, j]
    return nxt
''',
    ),
    dict(
        exercise='settling_time',
        source='''def settling_time(boards):
    seen = []
    for gen, b in enumerate(boards):
        for old in seen[-1:]:
            if np.array_equal(old, b):
                return gen
        seen.append(b)
    return -1
''',
        bug='Compares only with the previous board, so oscillators are missed.',
        lines=[4],
        fixed='''def settling_time(boards):
    seen = []
    for gen, b in enumerate(boards):
        for old in seen:
            if np.array_equal(old, b):
                return gen
        seen.append(b)
    return -1
''',
    ),
    dict(
        exercise='settling_time',
        source='''def settling_time(boards):
    seen = []
    for gen, b in enumerate(boards):
        for old in seen:
            if np.array_equal(old, b):
                return gen
        seen.append(b)
''',
        bug='Returns None when no board repeats.',
        lines=[7],
        fixed='''def settling_time(boards):
    seen = []
    for gen, b in enumerate(boards):
        for old in seen:
            if np.array_equal(old, b):
                return gen
        seen.append(b)
    return -1
''',
    ),
    dict(
        exercise='settling_time',
        source='''def settling_time(boards: np.ndarray) -> int:
    """Return the first generation whose board is the same as any earlier one, or -1 if there is none.

    boards is (generations, rows, cols), and boards[0] is generation 0.

    >>> settling_time(np.array([[[1, 1]], [[0, 1]], [[1, 0]], [[0, 1]]]))
    3
    """
    seen = []
    for gen, b in enumerate(boards):
        for old in seen:
            if np.array_equal(old, b):
                return gen
            else:
                return -1
        seen.append(b)
    return -1
''',
        bug='Gives up at the first pair of boards that differ.',
        lines=[14, 15],
        fixed='''def settling_time(boards: np.ndarray) -> int:
    """Return the first generation whose board is the same as any earlier one, or -1 if there is none.

    boards is (generations, rows, cols), and boards[0] is generation 0.

    >>> settling_time(np.array([[[1, 1]], [[0, 1]], [[1, 0]], [[0, 1]]]))
    3
    """
    seen = []
    for gen, b in enumerate(boards):
        for old in seen:
            if np.array_equal(old, b):
                return gen
        seen.append(b)
    return -1
''',
    ),
    dict(
        exercise='next_by_rule',
        source='''def next_by_rule(board, survive, born):
    nb = count_neighbours(board)
    after = board.copy()
    for r, row in enumerate(board):
        for c, alive in enumerate(row):
            rule = survive if alive else born
            if nb[r, c] in rule:
                after[r, c] = 1
    return after
''',
        bug='Starts from the old board and never kills a cell.',
        lines=[3],
        fixed='''def next_by_rule(board, survive, born):
    nb = count_neighbours(board)
    after = np.zeros(board.shape, dtype=int)
    for r, row in enumerate(board):
        for c, alive in enumerate(row):
            rule = survive if alive else born
            if nb[r, c] in rule:
                after[r, c] = 1
    return after
''',
    ),
    dict(
        exercise='next_by_rule',
        source='''def next_by_rule(board, survive, born):
    nb = count_neighbours(board)
    after = np.zeros(board.shape, dtype=int)
    for r, row in enumerate(board):
        for c, alive in enumerate(row):
            rule = survive if alive else born
            if nb[r, c] == rule:
                after[r, c] = 1
    return after
''',
        bug='Compares the count with the list instead of testing membership.',
        lines=[7],
        fixed='''def next_by_rule(board, survive, born):
    nb = count_neighbours(board)
    after = np.zeros(board.shape, dtype=int)
    for r, row in enumerate(board):
        for c, alive in enumerate(row):
            rule = survive if alive else born
            if nb[r, c] in rule:
                after[r, c] = 1
    return after
''',
    ),
    dict(
        exercise='best_matching_unit',
        source='''def best_matching_unit(weights: np.ndarray, x: np.ndarray) -> tuple[int, int]:
    """Return the (row, col) of the unit whose weights are nearest to x.

    weights is (rows, cols, d) and x is (d,). The map need not be square. Distance is Euclidean.
    If several units are equally near, any of them will do.

    >>> best_matching_unit(np.array([[[0], [2], [9]], [[4], [6], [13]]]), np.array([8]))
    (0, 2)
    """
    rows, cols, d = weights.shape
    least = float("inf")
    for i in range(rows):
        for j in range(cols):
            dist = np.linalg.norm(weights[i, j] - x)
            if dist < least:
                least = dist
                winner = (i, j)
        return winner
''',
        bug='Returns after searching only the first row.',
        lines=[12, 18],
        fixed='''def best_matching_unit(weights: np.ndarray, x: np.ndarray) -> tuple[int, int]:
    """Return the (row, col) of the unit whose weights are nearest to x.

    weights is (rows, cols, d) and x is (d,). The map need not be square. Distance is Euclidean.
    If several units are equally near, any of them will do.

    >>> best_matching_unit(np.array([[[0], [2], [9]], [[4], [6], [13]]]), np.array([8]))
    (0, 2)
    """
    rows, cols, d = weights.shape
    least = float("inf")
    for i in range(rows):
        for j in range(cols):
            dist = np.linalg.norm(weights[i, j] - x)
            if dist < least:
                least = dist
                winner = (i, j)
    return winner
''',
    ),
    dict(
        exercise='best_matching_unit',
        source='''def best_matching_unit(weights, x):
    rows, cols = weights.shape
    least = float("inf")
    for i in range(rows):
        for j in range(cols):
            dist = np.linalg.norm(weights[i, j] - x)
            if dist < least:
                least = dist
                winner = weights[i, j]
    return winner
''',
        bug="Unpacks a three-part shape into two names; also, keeps the winner's weights instead of its place.",
        lines=[2, 9],
        fixed='''def best_matching_unit(weights, x):
    rows, cols, d = weights.shape
    least = float("inf")
    for i in range(rows):
        for j in range(cols):
            dist = np.linalg.norm(weights[i, j] - x)
            if dist < least:
                least = dist
                winner = (i, j)
    return winner
''',
    ),
    dict(
        exercise='neighbourhood',
        source='''def neighbourhood(shape, winner, sigma):
    rr, cc = np.indices(shape)
    wr, wc = winner
    g = np.sqrt((rr - wr) ** 2 + (cc - wc) ** 2)
    return np.exp(-g / (2 * sigma ** 2))
''',
        bug='The grid distance is not squared.',
        lines=[5],
        fixed='''def neighbourhood(shape, winner, sigma):
    rr, cc = np.indices(shape)
    wr, wc = winner
    g = np.sqrt((rr - wr) ** 2 + (cc - wc) ** 2)
    return np.exp(-g ** 2 / (2 * sigma ** 2))
''',
    ),
    dict(
        exercise='neighbourhood',
        source='''def neighbourhood(shape, winner, sigma):
    rr, cc = np.indices(shape)
    wr, wc = winner
    g = np.sqrt((rr - wr) ** 2 + (cc - wc) ** 2)
    return np.exp(-g ** 2 / (2 * sigma) ** 2)
''',
        bug='The 2 is squared along with sigma.',
        lines=[5],
        fixed='''def neighbourhood(shape, winner, sigma):
    rr, cc = np.indices(shape)
    wr, wc = winner
    g = np.sqrt((rr - wr) ** 2 + (cc - wc) ** 2)
    return np.exp(-g ** 2 / (2 * sigma ** 2))
''',
    ),
    dict(
        exercise='neighbourhood',
        source='''def neighbourhood(shape, winner, sigma):
    rr, cc = np.meshgrid(range(shape[0]), range(shape[1]))
    wr, wc = winner
    g = np.sqrt((rr - wr) ** 2 + (cc - wc) ** 2)
    return np.exp(g ** 2 / (2 * sigma ** 2))
''',
        bug="meshgrid's default order transposes the grid; also, the minus sign is missing from the exponent.",
        lines=[2, 5],
        fixed='''def neighbourhood(shape, winner, sigma):
    rr, cc = np.indices(shape)
    wr, wc = winner
    g = np.sqrt((rr - wr) ** 2 + (cc - wc) ** 2)
    return np.exp(-g ** 2 / (2 * sigma ** 2))
''',
    ),
    dict(
        exercise='move_units',
        source='''def move_units(weights: np.ndarray, x: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    """Return new weights, in which unit (r, c) has moved fractions[r, c] of the way towards x.

    weights is (rows, cols, d), x is (d,) and fractions is (rows, cols). Leave `weights` itself alone.

    >>> move_units(np.array([[[0, 0], [4, 8]]]), np.array([8, 4]), np.array([[0.5, 0.25]]))
    array([[[4., 2.], [5., 7.]]])
    """
    moved = weights.astype(float)
    for r in range(len(weights)):
        for c in range(len(weights[0])):
            towards = weights[r, c] - x
            moved[r, c] += fractions[r, c] * towards
    return moved
''',
        bug='The units move away from x.',
        lines=[12],
        fixed='''def move_units(weights: np.ndarray, x: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    """Return new weights, in which unit (r, c) has moved fractions[r, c] of the way towards x.

    weights is (rows, cols, d), x is (d,) and fractions is (rows, cols). Leave `weights` itself alone.

    >>> move_units(np.array([[[0, 0], [4, 8]]]), np.array([8, 4]), np.array([[0.5, 0.25]]))
    array([[[4., 2.], [5., 7.]]])
    """
    moved = weights.astype(float)
    for r in range(len(weights)):
        for c in range(len(weights[0])):
            towards = x - weights[r, c]
            moved[r, c] += fractions[r, c] * towards
    return moved
''',
    ),
    dict(
        exercise='move_units',
        source='''def move_units(weights, x, fractions):
    moved = weights.astype(float)
    for r in range(len(weights)):
        for c in range(len(weights[0])):
            towards = x - weights[r, c]
        moved[r, c] += fractions[r, c] * towards
    return moved
''',
        bug='The move is outside the inner loop, so only the last column moves.',
        lines=[4, 6],
        fixed='''def move_units(weights, x, fractions):
    moved = weights.astype(float)
    for r in range(len(weights)):
        for c in range(len(weights[0])):
            towards = x - weights[r, c]
            moved[r, c] += fractions[r, c] * towards
    return moved
''',
    ),
    dict(
        exercise='pull_towards',
        source='''def pull_towards(weights, x, eta, sigma):
    W = np.copy(weights)
    rows, cols = W.shape[:2]
    win = best_matching_unit(weights, x)
    share = neighbourhood((rows, cols), win, sigma)
    for i in range(rows):
        for j in range(cols):
            W[i, j] = W[i, j] + eta * share[i, j] * (x - W[i, j])
    return W
''',
        bug='An integer copy drops the fractions of each move.',
        lines=[2],
        fixed='''def pull_towards(weights, x, eta, sigma):
    W = weights.astype(float)
    rows, cols = W.shape[:2]
    win = best_matching_unit(weights, x)
    share = neighbourhood((rows, cols), win, sigma)
    for i in range(rows):
        for j in range(cols):
            W[i, j] = W[i, j] + eta * share[i, j] * (x - W[i, j])
    return W
''',
    ),
    dict(
        exercise='pull_towards',
        source='''def pull_towards(weights, x, eta, sigma):
    W = weights.astype(float)
    rows, cols = W.shape[:2]
    win = best_matching_unit(weights, x)
    share = neighbourhood((rows, cols), win, sigma)
    for i in range(rows):
        for j in range(cols):
            W[i, j] = W[i, j] + eta * share[win] * (x - W[i, j])
    return weights
''',
        bug="Returns the untouched weights instead of the moved copy; also, every unit gets the winner's share.",
        lines=[8, 9],
        fixed='''def pull_towards(weights, x, eta, sigma):
    W = weights.astype(float)
    rows, cols = W.shape[:2]
    win = best_matching_unit(weights, x)
    share = neighbourhood((rows, cols), win, sigma)
    for i in range(rows):
        for j in range(cols):
            W[i, j] = W[i, j] + eta * share[i, j] * (x - W[i, j])
    return W
''',
    ),
    dict(
        exercise='decay',
        source='''def decay(start, end, t, steps):
    factor = (end / start) ** (1 / steps)
    value = start
    for _ in range(t + 1):
        value = value * factor
    return value
''',
        bug='Multiplies by the factor once too often.',
        lines=[4],
        fixed='''def decay(start, end, t, steps):
    factor = (end / start) ** (1 / steps)
    value = start
    for _ in range(t):
        value = value * factor
    return value
''',
    ),
    dict(
        exercise='decay',
        source='''def decay(start, end, t, steps):
    factor = (start / end) ** (1 / steps)
    value = start
    for _ in range(t):
        value = value * factor
    return value
''',
        bug='The ratio is upside down.',
        lines=[2],
        fixed='''def decay(start, end, t, steps):
    factor = (end / start) ** (1 / steps)
    value = start
    for _ in range(t):
        value = value * factor
    return value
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
    som = np.array(weights, dtype=float)
    for i in range(len(X)):
        # one epoch
        for eta, sigma in zip(etas, sigmas):
            som = pull_towards(som, X[i], eta, sigma)
    return som
''',
        bug='The loops are nested the wrong way round, so each row gets all its epochs at once.',
        lines=[11, 13],
        fixed='''def train_map(weights: np.ndarray, X: np.ndarray, etas: np.ndarray, sigmas: np.ndarray) -> np.ndarray:
    """Return the (rows, cols, d) weights after one epoch for each entry of etas and sigmas.

    Epoch t pulls the map towards each row of the (n, d) array X in turn, from first to last, using
    etas[t] and sigmas[t] as they are. Each pull starts where the last one ended. Leave the arguments alone.

    >>> train_map(np.array([[[0]]]), np.array([[8]]), np.array([0.5, 0.25]), np.array([2, 1]))
    array([[[5.]]])
    """
    som = np.array(weights, dtype=float)
    for eta, sigma in zip(etas, sigmas):
        # one epoch
        for i in range(len(X)):
            som = pull_towards(som, X[i], eta, sigma)
    return som
''',
    ),
    dict(
        exercise='train_map',
        source='''def train_map(weights, X, etas, sigmas):
    som = np.array(weights, dtype=float)
    for eta, sigma in zip(etas, sigmas):
        # one epoch
        for i in range(len(X)):
            som = pull_towards(som, X[i], eta, sigma)
        return som
''',
        bug='Returns after the first epoch.',
        lines=[3, 7],
        fixed='''def train_map(weights, X, etas, sigmas):
    som = np.array(weights, dtype=float)
    for eta, sigma in zip(etas, sigmas):
        # one epoch
        for i in range(len(X)):
            som = pull_towards(som, X[i], eta, sigma)
    return som
''',
    ),
    dict(
        exercise='train_map',
        source='''def train_map(weights, X, etas, sigmas):
    som = np.array(weights, dtype=float)
    for eta, sigma in zip(etas, sigmas):
        # one epoch
        for i in range(len(X)):
            som = pull_towards(som, X[i], etas[i], sigmas[i])
    return som
''',
        bug='Indexes the schedules by row instead of by epoch.',
        lines=[6],
        fixed='''def train_map(weights, X, etas, sigmas):
    som = np.array(weights, dtype=float)
    for eta, sigma in zip(etas, sigmas):
        # one epoch
        for i in range(len(X)):
            som = pull_towards(som, X[i], eta, sigma)
    return som
''',
    ),
    dict(
        exercise='adjacent_places',
        source='''def adjacent_places(shape, place):
    row, col = place
    places = []
    if row > 0:
        places.append((row - 1, col))
    elif row < shape[0] - 1:
        places.append((row + 1, col))
    if col > 0:
        places.append((row, col - 1))
    if col < shape[1] - 1:
        places.append((row, col + 1))
    return places
''',
        bug='elif drops the place below whenever there is one above.',
        lines=[6],
        fixed='''def adjacent_places(shape, place):
    row, col = place
    places = []
    if row > 0:
        places.append((row - 1, col))
    if row < shape[0] - 1:
        places.append((row + 1, col))
    if col > 0:
        places.append((row, col - 1))
    if col < shape[1] - 1:
        places.append((row, col + 1))
    return places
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
    row, col = place
    places = []
    if row > 0:
        places.append((row - 1, col))
    if row < shape[0] - 1:
        places.append((row + 1, col))
    if col > 0:
        places.append((row, col - 1))
    if col < shape[1]:
        places.append((row, col + 1))
    return places
''',
        bug='Includes a place just off the right edge.',
        lines=[17],
        fixed='''def adjacent_places(shape: tuple[int, int], place: tuple[int, int]) -> list[tuple[int, int]]:
    """Return the (row, col) of each place directly above, below, left or right of this one, in any order.

    shape is (rows, cols). Leave out any place that is off the grid.

    >>> adjacent_places((2, 3), (0, 1))
    [(1, 1), (0, 0), (0, 2)]
    """
    row, col = place
    places = []
    if row > 0:
        places.append((row - 1, col))
    if row < shape[0] - 1:
        places.append((row + 1, col))
    if col > 0:
        places.append((row, col - 1))
    if col < shape[1] - 1:
        places.append((row, col + 1))
    return places
''',
    ),
    dict(
        exercise='u_matrix',
        source='''def u_matrix(weights):
    R, C, _ = weights.shape
    heights = np.zeros((R, C))
    for i in range(R):
        ds = []
        for j in range(C):
            for a, b in [(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)]:
                if a < 0 or b < 0 or a >= R or b >= C:
                    continue
                ds.append(np.sqrt(np.sum((weights[i, j] - weights[a, b]) ** 2)))
            heights[i, j] = np.mean(ds)
    return heights
''',
        bug='The list of distances is emptied only once for each row of the map.',
        lines=[5, 6, 7],
        fixed='''def u_matrix(weights):
    R, C, _ = weights.shape
    heights = np.zeros((R, C))
    for i in range(R):
        for j in range(C):
            ds = []
            for a, b in [(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)]:
                if a < 0 or b < 0 or a >= R or b >= C:
                    continue
                ds.append(np.sqrt(np.sum((weights[i, j] - weights[a, b]) ** 2)))
            heights[i, j] = np.mean(ds)
    return heights
''',
    ),
    dict(
        exercise='u_matrix',
        source='''def u_matrix(weights):
    R, C, _ = weights.shape
    heights = np.zeros((R, C))
    for i in range(R):
        for j in range(C):
            ds = []
            for a, b in [(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)]:
                if a >= R or b >= C:
                    continue
                ds.append(np.sqrt(np.sum((weights[i, j] - weights[a, b]) ** 2)))
            heights[i, j] = np.mean(ds)
    return heights
''',
        bug='Index -1 is accepted, so the far edge counts as a neighbour.',
        lines=[8],
        fixed='''def u_matrix(weights):
    R, C, _ = weights.shape
    heights = np.zeros((R, C))
    for i in range(R):
        for j in range(C):
            ds = []
            for a, b in [(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)]:
                if a < 0 or b < 0 or a >= R or b >= C:
                    continue
                ds.append(np.sqrt(np.sum((weights[i, j] - weights[a, b]) ** 2)))
            heights[i, j] = np.mean(ds)
    return heights
''',
    ),
    dict(
        exercise='u_matrix',
        source='''def u_matrix(weights):
    R, C, _ = weights.shape
    heights = np.zeros((R, C))
    for i in range(R):
        for j in range(C):
            ds = []
            for a, b in [(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)]:
                if a < 0 or b < 0 or a >= R or b >= C:
                    continue
                ds.append(np.sum((weights[i, j] - weights[a, b]) ** 2))
            heights[i, j] = np.sum(ds)
    return heights
''',
        bug='The distances are left squared; also, adds the distances instead of averaging them.',
        lines=[10, 11],
        fixed='''def u_matrix(weights):
    R, C, _ = weights.shape
    heights = np.zeros((R, C))
    for i in range(R):
        for j in range(C):
            ds = []
            for a, b in [(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)]:
                if a < 0 or b < 0 or a >= R or b >= C:
                    continue
                ds.append(np.sqrt(np.sum((weights[i, j] - weights[a, b]) ** 2)))
            heights[i, j] = np.mean(ds)
    return heights
''',
    ),
    dict(
        exercise='count_valleys',
        source='''def count_valleys(U, levels):
    from scipy import ndimage
    tally = {}
    for water in levels:
        lakes = ndimage.label(U > water)[1]
        tally[lakes] = tally.get(lakes, 0) + 1
    most = max(tally.values())
    return min(n for n in tally if tally[n] == most)
''',
        bug='Counts the islands above the level instead of the lakes.',
        lines=[5],
        fixed='''def count_valleys(U, levels):
    from scipy import ndimage
    tally = {}
    for water in levels:
        lakes = ndimage.label(U < water)[1]
        tally[lakes] = tally.get(lakes, 0) + 1
    most = max(tally.values())
    return min(n for n in tally if tally[n] == most)
''',
    ),
    dict(
        exercise='count_valleys',
        source='''def count_valleys(U, levels):
    from scipy import ndimage
    tally = {}
    for water in levels:
        lakes = ndimage.label(U < water)[1]
        tally[lakes] = tally[lakes] + 1
    most = max(tally.values())
    return min(n for n in tally if tally[n] == most)
''',
        bug='Reads a key that is not yet in the dictionary.',
        lines=[6],
        fixed='''def count_valleys(U, levels):
    from scipy import ndimage
    tally = {}
    for water in levels:
        lakes = ndimage.label(U < water)[1]
        tally[lakes] = tally.get(lakes, 0) + 1
    most = max(tally.values())
    return min(n for n in tally if tally[n] == most)
''',
    ),
    dict(
        exercise='wrapped_neighbourhood',
        source='''def wrapped_neighbourhood(shape: tuple[int, int], winner: tuple[int, int], sigma: float) -> np.ndarray:
    """Return each unit's share h, as `neighbourhood` does, on a grid whose opposite edges meet.

    The last column is next to the first, and so is the last row. Rows apart and columns apart are
    each counted the shorter way round.

    >>> wrapped_neighbourhood((1, 5), (0, 0), 1.0).round(2)
    array([[1.  , 0.61, 0.14, 0.14, 0.61]])
    """
    rows, cols = shape
    out = np.empty(shape)
    for i in range(rows):
        for j in range(cols):
            down = abs(i - winner[0])
            across = j - winner[1]
            down = min(down, rows - down)
            across = min(across, cols - across)
            out[i, j] = np.exp(-(down ** 2 + across ** 2) / (2 * sigma ** 2))
    return out
''',
        bug='Without abs, columns left of the winner never wrap round.',
        lines=[15],
        fixed='''def wrapped_neighbourhood(shape: tuple[int, int], winner: tuple[int, int], sigma: float) -> np.ndarray:
    """Return each unit's share h, as `neighbourhood` does, on a grid whose opposite edges meet.

    The last column is next to the first, and so is the last row. Rows apart and columns apart are
    each counted the shorter way round.

    >>> wrapped_neighbourhood((1, 5), (0, 0), 1.0).round(2)
    array([[1.  , 0.61, 0.14, 0.14, 0.61]])
    """
    rows, cols = shape
    out = np.empty(shape)
    for i in range(rows):
        for j in range(cols):
            down = abs(i - winner[0])
            across = abs(j - winner[1])
            down = min(down, rows - down)
            across = min(across, cols - across)
            out[i, j] = np.exp(-(down ** 2 + across ** 2) / (2 * sigma ** 2))
    return out
''',
    ),
    dict(
        exercise='wrapped_neighbourhood',
        source='''def wrapped_neighbourhood(shape: tuple[int, int], winner: tuple[int, int], sigma: float) -> np.ndarray:
    """Return each unit's share h, as `neighbourhood` does, on a grid whose opposite edges meet.

    The last column is next to the first, and so is the last row. Rows apart and columns apart are
    each counted the shorter way round.

    >>> wrapped_neighbourhood((1, 5), (0, 0), 1.0).round(2)
    array([[1.  , 0.61, 0.14, 0.14, 0.61]])
    """
    rows, cols = shape
    out = np.empty(shape)
    for i in range(rows):
        for j in range(cols):
            down = abs(i - winner[0])
            across = abs(j - winner[1])
            down = min(down, rows - 1 - down)
            across = min(across, cols - across)
            out[i, j] = np.exp(-(down ** 2 + across ** 2) / (2 * sigma ** 2))
    return out
''',
        bug='The way round the rows is one step too short.',
        lines=[16],
        fixed='''def wrapped_neighbourhood(shape: tuple[int, int], winner: tuple[int, int], sigma: float) -> np.ndarray:
    """Return each unit's share h, as `neighbourhood` does, on a grid whose opposite edges meet.

    The last column is next to the first, and so is the last row. Rows apart and columns apart are
    each counted the shorter way round.

    >>> wrapped_neighbourhood((1, 5), (0, 0), 1.0).round(2)
    array([[1.  , 0.61, 0.14, 0.14, 0.61]])
    """
    rows, cols = shape
    out = np.empty(shape)
    for i in range(rows):
        for j in range(cols):
            down = abs(i - winner[0])
            across = abs(j - winner[1])
            down = min(down, rows - down)
            across = min(across, cols - across)
            out[i, j] = np.exp(-(down ** 2 + across ** 2) / (2 * sigma ** 2))
    return out
''',
    ),
    dict(
        exercise='cluster_errors',
        source='''def cluster_errors(X, centroids, labels):
    per_cluster = []
    err = 0.0
    for j, centre in enumerate(centroids):
        for point in X[labels == j]:
            err += distances.squared_distance(point, centre)
        per_cluster.append(err)
    return np.array(per_cluster)
''',
        bug='The error is never reset, so it builds up across clusters.',
        lines=[3, 4, 5],
        fixed='''def cluster_errors(X, centroids, labels):
    per_cluster = []
    for j, centre in enumerate(centroids):
        err = 0.0
        for point in X[labels == j]:
            err += distances.squared_distance(point, centre)
        per_cluster.append(err)
    return np.array(per_cluster)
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
    per_cluster = []
    for j, centre in enumerate(centroids):
        err = 0.0
        for point in X[labels[j]]:
            err += distances.squared_distance(point, centre)
        per_cluster.append(err)
    print(np.array(per_cluster))
''',
        bug='Indexes with one label instead of a mask; also, prints the result instead of returning it.',
        lines=[13, 16],
        fixed='''def cluster_errors(X: np.ndarray, centroids: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return a (k,) array: for each cluster, the sum of squared distances from its points to its centroid.

    X is (n, d), centroids is (k, d) and labels is (n,). Use the centroids and labels as given, even if a
    centroid is not the mean or a label is not the nearest. A cluster with no points has an error of 0.

    >>> cluster_errors(np.array([[1], [3], [10]]), np.array([[2], [7], [14]]), np.array([0, 0, 2]))
    array([ 2.,  0., 16.])
    """
    per_cluster = []
    for j, centre in enumerate(centroids):
        err = 0.0
        for point in X[labels == j]:
            err += distances.squared_distance(point, centre)
        per_cluster.append(err)
    return np.array(per_cluster)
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
    qe = 0
    for sample in X:
        sq = np.sum((prototypes - sample) ** 2, axis=0)
        qe += sq.min()
    return qe
''',
        bug='Sums over the prototypes instead of the features.',
        lines=[11],
        fixed='''def quantisation_error(X: np.ndarray, prototypes: np.ndarray) -> float:
    """Return the sum, over the rows of X, of the squared Euclidean distance to the nearest prototype.

    X is (n, d) and prototypes is (m, d). There may be more prototypes than points.

    >>> quantisation_error(np.array([[1, 1], [4, 5], [9, 9]]), np.array([[1, 2], [7, 9]]))
    23.0
    """
    qe = 0
    for sample in X:
        sq = np.sum((prototypes - sample) ** 2, axis=1)
        qe += sq.min()
    return qe
''',
    ),
    dict(
        exercise='quantisation_error',
        source='''def quantisation_error(X, prototypes):
    qe = 0
    for sample in X:
        sq = np.sum((prototypes - sample) ** 2, axis=1)
        qe + sq.min()
    return qe
''',
        bug='The sum is worked out but never stored.',
        lines=[5],
        fixed='''def quantisation_error(X, prototypes):
    qe = 0
    for sample in X:
        sq = np.sum((prototypes - sample) ** 2, axis=1)
        qe += sq.min()
    return qe
''',
    ),
    dict(
        exercise='point_score',
        source='''def point_score(to_all, labels, own):
    size = np.sum(labels == own)
    if size == 1:
        return 0
    a = np.sum(to_all[labels == own]) / (size - 1)
    b = np.inf
    for other in np.unique(labels):
        if other == own:
            pass
        b = min(b, np.mean(to_all[labels == other]))
    return (b - a) / max(a, b)
''',
        bug="pass does not skip the point's own cluster, so it competes for b.",
        lines=[9],
        fixed='''def point_score(to_all, labels, own):
    size = np.sum(labels == own)
    if size == 1:
        return 0
    a = np.sum(to_all[labels == own]) / (size - 1)
    b = np.inf
    for other in np.unique(labels):
        if other == own:
            continue
        b = min(b, np.mean(to_all[labels == other]))
    return (b - a) / max(a, b)
''',
    ),
    dict(
        exercise='point_score',
        source='''def point_score(to_all, labels, own):
    size = np.sum(labels == own)
    if size == 1:
        return 0
    a = np.sum(to_all[labels == own]) / (size - 1)
    b = np.inf
    for other in np.unique(labels):
        if other == own:
            continue
        b = min(b, np.min(to_all[labels == other]))
    return (b - a) / np.max(a, b)
''',
        bug="b is the distance to the nearest outside point instead of a cluster's mean; also, np.max takes b as an axis.",
        lines=[10, 11],
        fixed='''def point_score(to_all, labels, own):
    size = np.sum(labels == own)
    if size == 1:
        return 0
    a = np.sum(to_all[labels == own]) / (size - 1)
    b = np.inf
    for other in np.unique(labels):
        if other == own:
            continue
        b = min(b, np.mean(to_all[labels == other]))
    return (b - a) / max(a, b)
''',
    ),
    dict(
        exercise='silhouette',
        source='''def silhouette(X, labels):
    D = distances.pairwise_distances(X)
    s = []
    for p in range(len(labels)):
        same = labels == labels[p]
        if same.sum() == 1:
            s.append(0)
            continue
        a = D[p, same].sum() / (same.sum() - 1)
        others = []
        for k in np.unique(labels):
            if k != labels[p]:
                others.append(D[p, labels == k].mean())
        b = np.mean(others)
        s.append((b - a) / max(a, b))
    return sum(s) / len(s)
''',
        bug='b averages over all the other clusters instead of taking the nearest.',
        lines=[14],
        fixed='''def silhouette(X, labels):
    D = distances.pairwise_distances(X)
    s = []
    for p in range(len(labels)):
        same = labels == labels[p]
        if same.sum() == 1:
            s.append(0)
            continue
        a = D[p, same].sum() / (same.sum() - 1)
        others = []
        for k in np.unique(labels):
            if k != labels[p]:
                others.append(D[p, labels == k].mean())
        b = min(others)
        s.append((b - a) / max(a, b))
    return sum(s) / len(s)
''',
    ),
    dict(
        exercise='silhouette',
        source='''def silhouette(X, labels):
    D = distances.pairwise_distances(X)
    s = []
    for p in range(len(labels)):
        same = labels == labels[p]
        if same.sum() == 1:
            s.append(0)
            continue
        a = D[p, same].sum() / (same.sum() - 1)
        others = []
        for k in range(len(set(labels))):
            if k != labels[p]:
                others.append(D[p, labels == k].mean())
        b = min(others)
        s.append((b - a) / max(a, b))
    return sum(s) / len(s)
''',
        bug='Assumes that the cluster numbers have no gaps.',
        lines=[11],
        fixed='''def silhouette(X, labels):
    D = distances.pairwise_distances(X)
    s = []
    for p in range(len(labels)):
        same = labels == labels[p]
        if same.sum() == 1:
            s.append(0)
            continue
        a = D[p, same].sum() / (same.sum() - 1)
        others = []
        for k in np.unique(labels):
            if k != labels[p]:
                others.append(D[p, labels == k].mean())
        b = min(others)
        s.append((b - a) / max(a, b))
    return sum(s) / len(s)
''',
    ),
    dict(
        exercise='silhouette',
        source='''def silhouette(X: np.ndarray, labels: np.ndarray) -> float:
    """Return the mean, over all the points, of (b - a) / max(a, b), with plain Euclidean distances.

    a is a point's mean distance to the other points of its cluster; b is the least of its mean distances
    to each other cluster. A point alone in its cluster scores 0, and still counts in the mean.
    X is (n, d) and labels is (n,). There are two or more clusters, and their numbers may have gaps.

    >>> silhouette(np.array([[0], [2], [8]]), np.array([0, 0, 1]))  # the mean of 6/8, 4/6 and 0
    0.4722...
    """
    D = distances.pairwise_distances(X)
    s = []
    for p in range(len(labels)):
        same = labels == labels[p]
        if same.sum() == 1:
            s.append(0)
            continue
        a = D[p, same].sum() / (same.sum() - 1)
        for k in np.unique(labels):
            if k != labels[p]:
                others = []
                others.append(D[p, labels == k].mean())
        b = min(others)
        s.append((a - b) / max(a, b))
    return sum(s) / len(s)
''',
        bug='The list is emptied for every cluster, so b comes from the last one; also, a and b are swapped in the numerator.',
        lines=[18, 19, 21, 24],
        fixed='''def silhouette(X: np.ndarray, labels: np.ndarray) -> float:
    """Return the mean, over all the points, of (b - a) / max(a, b), with plain Euclidean distances.

    a is a point's mean distance to the other points of its cluster; b is the least of its mean distances
    to each other cluster. A point alone in its cluster scores 0, and still counts in the mean.
    X is (n, d) and labels is (n,). There are two or more clusters, and their numbers may have gaps.

    >>> silhouette(np.array([[0], [2], [8]]), np.array([0, 0, 1]))  # the mean of 6/8, 4/6 and 0
    0.4722...
    """
    D = distances.pairwise_distances(X)
    s = []
    for p in range(len(labels)):
        same = labels == labels[p]
        if same.sum() == 1:
            s.append(0)
            continue
        a = D[p, same].sum() / (same.sum() - 1)
        others = []
        for k in np.unique(labels):
            if k != labels[p]:
                others.append(D[p, labels == k].mean())
        b = min(others)
        s.append((b - a) / max(a, b))
    return sum(s) / len(s)
''',
    ),
    dict(
        exercise='choose_clustering',
        source='''def choose_clustering(clusterings, scores, least_size):
    order = np.argsort(scores)
    for idx in order:
        sizes = np.bincount(clusterings[idx])
        if np.all(sizes >= least_size):
            return int(idx)
    return -1
''',
        bug='Tries the worst score first.',
        lines=[2],
        fixed='''def choose_clustering(clusterings, scores, least_size):
    order = np.argsort(scores)[::-1]
    for idx in order:
        sizes = np.bincount(clusterings[idx])
        if np.all(sizes >= least_size):
            return int(idx)
    return -1
''',
    ),
    dict(
        exercise='choose_clustering',
        source='''def choose_clustering(clusterings, scores, least_size):
    order = np.argsort(scores)[::-1]
    for idx in order:
        sizes = np.bincount(clusterings[idx])
        if np.all(sizes >= least_size):
            return int(idx)
        return -1
''',
        bug='Gives up after looking at only the top-scoring clustering.',
        lines=[3, 7],
        fixed='''def choose_clustering(clusterings, scores, least_size):
    order = np.argsort(scores)[::-1]
    for idx in order:
        sizes = np.bincount(clusterings[idx])
        if np.all(sizes >= least_size):
            return int(idx)
    return -1
''',
    ),
    dict(
        exercise='name_clusters',
        source='''def name_clusters(labels, truths, k):
    answer = []
    for cluster in range(k):
        members = truths[labels == cluster]
        if members.size == 0:
            answer.append(-1)
        else:
            values, freq = np.unique(members, return_counts=True)
            answer.append(np.argmax(freq))
    return np.array(answer)
''',
        bug='Gives the place among the distinct digits instead of the digit.',
        lines=[9],
        fixed='''def name_clusters(labels, truths, k):
    answer = []
    for cluster in range(k):
        members = truths[labels == cluster]
        if members.size == 0:
            answer.append(-1)
        else:
            values, freq = np.unique(members, return_counts=True)
            answer.append(values[np.argmax(freq)])
    return np.array(answer)
''',
    ),
    dict(
        exercise='name_clusters',
        source='''def name_clusters(labels: np.ndarray, truths: np.ndarray, k: int) -> np.ndarray:
    """Return a (k,) array of integers: the commonest of the truths in each cluster. If several tie, the smallest.

    labels is (n,): each row's cluster, from 0 to k - 1. truths is (n,): each row's true digit.
    A cluster with no rows is named -1.

    >>> name_clusters(np.array([0, 0, 0, 2]), np.array([7, 1, 7, 4]), 3)
    array([ 7, -1,  4])
    """
    answer = []
    for cluster in np.unique(labels):
        members = truths[labels == cluster]
        if members.size == 0:
            answer.append(-1)
        else:
            values, freq = np.unique(members, return_counts=True)
            answer.append(values[np.argmax(freq)])
    return np.array(answer)
''',
        bug='Loops only over the clusters that have rows, so empty ones get no entry.',
        lines=[11],
        fixed='''def name_clusters(labels: np.ndarray, truths: np.ndarray, k: int) -> np.ndarray:
    """Return a (k,) array of integers: the commonest of the truths in each cluster. If several tie, the smallest.

    labels is (n,): each row's cluster, from 0 to k - 1. truths is (n,): each row's true digit.
    A cluster with no rows is named -1.

    >>> name_clusters(np.array([0, 0, 0, 2]), np.array([7, 1, 7, 4]), 3)
    array([ 7, -1,  4])
    """
    answer = []
    for cluster in range(k):
        members = truths[labels == cluster]
        if members.size == 0:
            answer.append(-1)
        else:
            values, freq = np.unique(members, return_counts=True)
            answer.append(values[np.argmax(freq)])
    return np.array(answer)
''',
    ),
]
