"""Synthetic, model-written right answers to the course's exercises, each with small slips."""

SLIPS = []


def add(name, source, *pairs):
    for old, new in pairs:
        SLIPS.append((name, source.lstrip("\n"), old, new))


add("column_means", '''
def column_means(X):
    n, d = X.shape
    out = []
    for col in range(d):
        s = 0
        for row in range(n):
            s += X[row][col]
        out.append(s / n)
    return np.array(out)
''', ("s += X", "s =+ X"), ("s / n", "s / d"), ("X[row][col]", "X[col][row]"))

add("row_lengths", '''
def row_lengths(X):
    squares = X ** 2
    totals = squares.sum(axis=1)
    return totals ** (1/2)
''', ("X ** 2", "X ^ 2"), ("sum(axis=1)", "sum()"), ("(1/2)", "1/2"))

add("predict", '''
def predict(w, X):
    answers = []
    for row in X:
        total = w[0]  # start from the bias
        for i in range(len(row)):
            total = total + w[i + 1] * row[i]
        if total > 0:
            answers.append(1)
        else:
            answers.append(-1)
    return np.array(answers)
''', ("w[i + 1]", "w[i]"), ("total > 0", "total >= 0"), ("append(-1)", "append(0)"))

add("predict", '''
def predict(w, X):
    ones = np.ones((len(X), 1))
    big = np.hstack([ones, X])
    s = big @ w
    return np.where(s > 0, 1, -1)
''', ("np.ones(", "np.zeros("), ("[ones, X]", "[X, ones]"), ("np.where(s > 0, 1, -1)", "np.sign(s)"))

add("boundary_line", '''
def boundary_line(w):
    w0, w1, w2 = w
    m = -w1 / w2
    b = -w0 / w2
    return m, b
''', ("-w1 / w2", "-w2 / w1"), ("-w0", "w0"), ("return m, b", "return b, m"))

add("pattern_error", '''
def pattern_error(w, x, c):
    y = predict(w, np.array([x]))[0]
    net = w[0] + np.dot(w[1:], x)
    E = 0.5 * (y - c) * net
    return float(E)
''', ("w[0] + np.dot", "np.dot"), ("(y - c)", "(c - y)"), ("float(E)", "int(E)"))

add("pattern_error", '''
def pattern_error(w, x, c):
    xx = [1] + list(x)
    s = sum(a * b for a, b in zip(w, xx))
    y = 1 if s > 0 else -1
    return (y - c) / 2 * s
''', ("list(x)", "x"), ("else -1", "else 0"), ("/ 2 * s", "/ (2 * s)"))

add("update_weights", '''
def update_weights(w, x, c, eta):
    new_w = w.astype(float)
    y = predict(w, np.array([x]))[0]
    step = eta * (y - c) / 2
    new_w[0] -= step
    for k in range(1, len(w)):
        new_w[k] -= step * x[k - 1]
    return new_w
''', ("w.astype(float)", "w.copy()"), ("new_w[0] -= step", "new_w[0] += step"), ("range(1, len(w))", "range(1, len(x))"))

add("update_weights", '''
def update_weights(w, x, c, eta):
    x1 = np.insert(x, 0, 1)
    out = 1 if w @ x1 > 0 else -1
    return w - eta * 0.5 * (out - c) * x1
''', ("x, 0, 1", "x, 1, 0"), ("x1 > 0", "x1 >= 0"), ("eta * 0.5", "eta"))

add("sequential_epoch", '''
def sequential_epoch(w, X, c, eta):
    current = np.array(w, dtype=float)
    i = 0
    while i < len(X):
        current = update_weights(current, X[i], c[i], eta)
        i += 1
    return current
''', ("i = 0", "i = 1"), ("update_weights(current", "update_weights(w"), ("    return current", "        return current"))

add("batch_epoch", '''
def batch_epoch(w, X, c, eta):
    change = np.zeros(len(w))
    for x, target in zip(X, c):
        moved = update_weights(w, x, target, eta)
        change += moved - w
    return w + change
''', ("update_weights(w,", "update_weights(w + change,"), ("+= moved - w", "+= moved"), ("return w + change", "return w - change"))

add("batch_epoch", '''
def batch_epoch(w, X, c, eta):
    err = (predict(w, X) - c) / 2
    bias_grad = err.sum()
    rest = err @ X
    grad = np.concatenate(([bias_grad], rest))
    return w - eta * grad
''', ("(predict(w, X) - c) / 2", "predict(w, X) - c / 2"), ("err.sum()", "err.mean()"), ("eta * grad", "grad"))

add("train_until_correct", '''
def train_until_correct(w, X, c, eta, max_epochs):
    for epoch in range(max_epochs):
        w = sequential_epoch(w, X, c, eta)
        if (predict(w, X) == c).all():
            return w, True
    return w, False
''', ("range(max_epochs)", "range(1, max_epochs)"), (".all()", ".any()"), ("    return w, False", "        return w, False"))

add("train_until_correct", '''
def train_until_correct(w, X, c, eta, max_epochs):
    def wrong(v):
        return np.sum(predict(v, X) != c)

    n = 0
    ws = w.astype(float)
    while wrong(ws) > 0 and n < max_epochs:
        ws = sequential_epoch(ws, X, c, eta)
        n = n + 1
    ok = bool(wrong(ws) == 0)
    return ws, ok
''', ("n < max_epochs", "n <= max_epochs"), ("sequential_epoch(ws", "sequential_epoch(w"), ("bool(wrong(ws) == 0)", "n < max_epochs"))

add("squared_distance", '''
def squared_distance(x, y):
    dis = 0.0
    for i in range(len(x)):
        gap = x[i] - y[i]
        dis += gap * gap
    return dis
''', ("range(len(x))", "range(2)"), ("dis += gap", "dis = gap"), ("return dis", "return np.sqrt(dis)"))

add("manhattan_distance", '''
def manhattan_distance(x, y):
    steps = [abs(a - b) for a, b in zip(x, y)]
    return float(sum(steps))
''', ("abs(a - b)", "abs(a) - abs(b)"), ("zip(x, y)", "(x, y)"), ("float(", "int("))

add("pairwise_distances", '''
def pairwise_distances(X):
    n = X.shape[0]
    table = np.zeros((n, n))
    for i in range(n):
        for j in range(i + 1, n):
            d = np.sqrt(squared_distance(X[i], X[j]))
            table[i, j] = d
            table[j, i] = d
    return table
''', ("X.shape[0]", "X.shape[1]"), ("np.sqrt(squared_distance(X[i], X[j]))", "squared_distance(X[i], X[j])"), ("table[j, i] = d", "table[j, i] == d"))

add("pairwise_distances", '''
def pairwise_distances(X):
    diff = X[:, None, :] - X[None, :, :]
    sq = diff ** 2
    return np.sqrt(sq.sum(axis=2))
''', ("X[None, :, :]", "X[:, None, :]"), ("diff ** 2", "np.abs(diff)"), ("axis=2", "axis=1"))

add("standardise", '''
def standardise(X):
    mu = X.mean(axis=0)
    sd = X.std(axis=0)
    flat = X.max(axis=0) == X.min(axis=0)
    sd = np.where(flat, 1, sd)
    Z = (X - mu) / sd
    Z[:, flat] = 0
    return Z
''', ("X.mean(axis=0)", "X.mean()"), ("X.std(axis=0)", "X.var(axis=0)"), ("(X - mu) / sd", "X - mu / sd"))

add("standardise", '''
def standardise(X):
    result = np.zeros(X.shape)
    for j in range(X.shape[1]):
        column = X[:, j]
        if len(set(column)) == 1:
            continue  # stays as zeros
        avg = sum(column) / len(column)
        spread = np.sqrt(sum((column - avg) ** 2) / len(column))
        result[:, j] = (column - avg) / spread
    return result
''', ("np.zeros(X.shape)", "np.zeros_like(X)"), ("continue", "break"), ("** 2) / len(column)", "** 2) / (len(column) - 1)"))

add("centroid", '''
def centroid(points):
    middle = np.zeros(points.shape[1])
    how_many = 0
    for p in points:
        middle = middle + p
        how_many += 1
    return middle / how_many
''', ("points.shape[1]", "len(points)"), ("        how_many += 1", "    how_many += 1"), ("middle / how_many", "middle // how_many"))

add("assign", '''
def assign(X, centroids):
    labels = []
    for x in X:
        best = 0
        best_d = float("inf")
        for j, m in enumerate(centroids):
            d = np.sum((x - m) ** 2)
            if d < best_d:
                best_d = d
                best = j
        labels.append(best)
    return np.array(labels)
''', ('float("inf")', "1000"), ("best_d = d", "d = best_d"), ("append(best)", "append(j)"))

add("assign", '''
def assign(X, centroids):
    cols = [np.linalg.norm(X - m, axis=1) for m in centroids]
    D = np.array(cols).T
    return np.argmin(D, axis=1)
''', ("X - m, axis=1", "X - m, 1, axis=1"), ("np.array(cols).T", "np.array(cols)"), ("np.argmin", "np.min"))

add("update_centroids", '''
def update_centroids(X, labels, centroids):
    new = centroids.astype(float)
    for j in range(len(centroids)):
        members = X[labels == j]
        if len(members) > 0:
            new[j] = members.mean(axis=0)
    return new
''', ("centroids.astype(float)", "np.zeros(centroids.shape)"), ("len(members) > 0", "len(members) > 1"), ("mean(axis=0)", "mean()"))

add("update_centroids", '''
def update_centroids(X, labels, centroids):
    k, d = centroids.shape
    sums = np.zeros((k, d))
    counts = [0] * k
    for i, lab in enumerate(labels):
        sums[lab] += X[i]
        counts[lab] += 1
    rows = [sums[j] / counts[j] if counts[j] else centroids[j] for j in range(k)]
    return np.array(rows, dtype=float)
''', ("X[i]", "X[lab]"), ("counts[lab] += 1", "counts[lab] = 1"), ("range(k)", "range(d)"))

add("lloyd", '''
def lloyd(X, centroids, max_iter):
    cur = centroids.astype(float)
    for _ in range(max_iter):
        labels = assign(X, cur)
        moved = update_centroids(X, labels, cur)
        if np.array_equal(moved, cur):
            break
        cur = moved
    return cur, assign(X, cur)
''', ("labels = assign(X, cur)", "labels = assign(X, centroids)"), ("if np.array_equal", "if not np.array_equal"), ("return cur, assign(X, cur)", "return cur, labels"))

add("lloyd", '''
def lloyd(X, centroids, max_iter):
    rounds = 0
    changed = True
    while changed and rounds < max_iter:
        old = centroids
        centroids = update_centroids(X, assign(X, old), old)
        changed = (centroids != old).any()
        rounds += 1
    final = assign(X, centroids)
    return centroids, final
''', ("changed and rounds", "changed or rounds"), (".any()", ".all()"), ("return centroids, final", "return final, centroids"))

add("inertia", '''
def inertia(X, centroids, labels):
    own = centroids[labels]
    gaps = (X - own) ** 2
    return float(gaps.sum())
''', ("centroids[labels]", "centroids[labels - 1]"), ("(X - own) ** 2", "X - own ** 2"), ("gaps.sum()", "gaps.mean()"))

add("best_of_restarts", '''
def best_of_restarts(X, starts):
    lowest = np.inf
    for start in starts:
        cents, labs = kmeans.lloyd(X, start, 300)
        score = inertia(X, cents, labs)
        if score < lowest:
            lowest = score
            keep = (cents, labs)
    return keep
''', ("inertia(X, cents", "inertia(X, start"), ("lowest = score", "lowest == score"), ("return keep", "return cents, labs"))

add("best_of_restarts", '''
def best_of_restarts(X, starts):
    runs = [kmeans.lloyd(X, starts[r], 300) for r in range(starts.shape[0])]
    scores = [inertia(X, c, l) for c, l in runs]
    winner = np.argmin(scores)
    return runs[winner]
''', ("starts.shape[0]", "starts.shape[1]"), ("np.argmin", "np.argmax"), ("runs[winner]", "runs[winner][0]"))

add("seeding_probabilities", '''
def seeding_probabilities(X, centroids):
    near = []
    for p in X:
        ds = [((p - m) ** 2).sum() for m in centroids]
        near.append(min(ds))
    near = np.array(near)
    return near / near.sum()
''', ("((p - m) ** 2).sum()", "np.linalg.norm(p - m)"), ("min(ds)", "sum(ds)"), ("near.sum()", "near.max()"))

add("quantise_image", '''
def quantise_image(image, palette):
    h, w, _ = image.shape
    out = image.copy()
    for r in range(h):
        for c in range(w):
            diff = palette.astype(float) - image[r, c]
            k = np.argmin((diff ** 2).sum(axis=1))
            out[r, c] = palette[k]
    return out
''', ("h, w, _", "w, h, _"), ("palette.astype(float)", "palette"), ("= palette[k]", "= k"))

add("quantise_image", '''
def quantise_image(image, palette):
    pixels = image.reshape(-1, 3).astype(int)
    d2 = ((pixels[:, None] - palette[None]) ** 2).sum(axis=-1)
    chosen = palette[d2.argmin(axis=1)]
    return chosen.reshape(image.shape)
''', (".astype(int)", ""), ("argmin(axis=1)", "argmin(axis=0)"), ("image.shape)", "pixels.shape)"))

add("closest_pair", '''
def closest_pair(D):
    pair = (0, 1)
    smallest = D[0][1]
    for a in range(len(D)):
        for b in range(len(D)):
            if a != b and D[a][b] < smallest:
                smallest = D[a][b]
                pair = (a, b)
    return pair
''', ("D[0][1]", "D[0][0]"), ("a != b", "D[a][b] != 0"), ("pair = (a, b)", "pair = (a + 1, b + 1)"))

add("closest_pair", '''
def closest_pair(D):
    T = D.astype(float)
    np.fill_diagonal(T, np.inf)
    flat = int(np.argmin(T))
    n = len(T)
    return flat // n, flat % n
''', ("D.astype(float)", "D.copy()"), ("np.inf", "T.max()"), ("flat // n", "flat / n"))

add("cluster_distance", '''
def cluster_distance(A, B, linkage):
    all_d = []
    for a in A:
        for b in B:
            all_d.append(np.linalg.norm(a - b))
    if linkage == "single":
        return min(all_d)
    elif linkage == "complete":
        return max(all_d)
    else:
        return sum(all_d) / len(all_d)
''', ("for b in B", "for b in A"), ('"complete"', '"Complete"'), ("len(all_d)", "(len(A) + len(B))"))

add("cluster_distance", '''
def cluster_distance(A, B, linkage):
    how = {"single": np.min, "complete": np.max, "average": np.mean}
    sq = ((A[:, np.newaxis] - B) ** 2).sum(axis=2)
    return float(how[linkage](np.sqrt(sq)))
''', ("np.mean", "np.median"), ("A[:, np.newaxis]", "A[np.newaxis, :]"), ("how[linkage](np.sqrt(sq))", "np.sqrt(how[linkage](sq))"))

add("merge_heights", '''
def merge_heights(X, linkage):
    groups = [[i] for i in range(len(X))]
    heights = []
    while len(groups) > 1:
        m = len(groups)
        D = np.zeros((m, m))
        for p in range(m):
            for q in range(m):
                if p != q:
                    D[p, q] = cluster_distance(X[groups[p]], X[groups[q]], linkage)
        i, j = closest_pair(D)
        heights.append(D[i, j])
        joined = groups[i] + groups[j]
        groups = [g for k, g in enumerate(groups) if k != i and k != j]
        groups.append(joined)
    return np.array(heights)
''', ("len(groups) > 1", "len(groups) > 2"), ("]], linkage)", ']], "single")'), ("groups[i] + groups[j]", "[i, j]"))

add("merge_heights", '''
def merge_heights(X, linkage):
    blobs = [X[i:i + 1] for i in range(len(X))]
    hs = np.zeros(len(X) - 1)
    for step in range(len(hs)):
        options = [(cluster_distance(blobs[a], blobs[b], linkage), a, b)
                   for a in range(len(blobs))
                   for b in range(a + 1, len(blobs))]
        h, a, b = min(options)
        hs[step] = h
        blobs[a] = np.vstack([blobs[a], blobs[b]])
        del blobs[b]
    return hs
''', ("range(a + 1,", "range(a,"), ("np.vstack([blobs[a], blobs[b]])", "blobs[a] + blobs[b]"), ("del blobs[b]", "del blobs[a]"))

add("threshold_clusters", '''
def threshold_clusters(X, threshold, linkage):
    cl = [[i] for i in range(len(X))]
    while len(cl) > 1:
        D = np.array([[0 if a is b else cluster_distance(X[a], X[b], linkage) for b in cl] for a in cl])
        i, j = sorted(closest_pair(D))
        if D[i, j] >= threshold:
            break
        cl[i].extend(cl[j])
        cl.pop(j)
    labels = np.zeros(len(X), dtype=int)
    for number, rows in enumerate(cl):
        labels[rows] = number
    return labels
''', ("len(cl) > 1", "len(cl) > 0"), (">= threshold", "> threshold"), ("labels[rows]", "labels[rows[0]]"))

add("threshold_clusters", '''
def threshold_clusters(X, threshold, linkage):
    tag = np.arange(len(X))
    for _ in range(len(X) - 1):
        found = None
        limit = threshold
        for u in np.unique(tag):
            for v in np.unique(tag):
                if u < v:
                    d = cluster_distance(X[tag == u], X[tag == v], linkage)
                    if d < limit:
                        limit, found = d, (u, v)
        if found is None:
            break
        tag[tag == found[1]] = found[0]
    return tag
''', ("len(X) - 1", "len(X) - 2"), ("limit, found = d, (u, v)", "found = (u, v)"), ("tag[tag == found[1]]", "tag[found[1]]"))

add("count_neighbours", '''
def count_neighbours(board):
    R, C = board.shape
    counts = np.zeros((R, C), dtype=int)
    for r in range(R):
        for c in range(C):
            for dr in range(-1, 2):
                for dc in [-1, 0, 1]:
                    if dr == 0 and dc == 0:
                        continue
                    if 0 <= r + dr < R and 0 <= c + dc < C:
                        counts[r, c] += board[r + dr, c + dc]
    return counts
''', ("range(-1, 2)", "range(-1, 1)"), ("dr == 0 and dc", "dr == 0 or dc"), ("c + dc < C", "c + dc < R"))

add("count_neighbours", '''
def count_neighbours(board):
    def around(i, j):
        top = max(i - 1, 0)
        left = max(j - 1, 0)
        block = board[top:i + 2, left:j + 2]
        return block.sum() - board[i, j]

    return np.array([[around(i, j) for j in range(len(board[0]))] for i in range(len(board))])
''', ("max(i - 1, 0)", "i - 1"), ("left:j + 2", "left:j + 1"), ("- board[i, j]", "- 1"))

add("next_generation", '''
def next_generation(board):
    n = count_neighbours(board)
    stays = (board == 1) & ((n == 2) | (n == 3))
    born = (board == 0) & (n == 3)
    return (stays | born).astype(int)
''', ("((n == 2) | (n == 3))", "(n >= 2)"), ("(board == 0) & (n == 3)", "board == 0 & (n == 3)"), ("stays | born", "stays & born"))

add("next_generation", '''
def next_generation(board):
    nb = count_neighbours(board)
    future = board.copy()
    for y in range(board.shape[0]):
        for x in range(board.shape[1]):
            if board[y][x] == 1:
                if nb[y][x] < 2 or nb[y][x] > 3:
                    future[y][x] = 0  # dies
            elif nb[y][x] == 3:
                future[y][x] = 1  # born
    return future
''', ("board.shape[1]", "board.shape[0]"), ("< 2 or", "<= 2 or"), ("future[y][x] = 1", "future[x][y] = 1"))

add("best_matching_unit", '''
def best_matching_unit(weights, x):
    rows, cols = weights.shape[:2]
    dist = np.sum((weights - x) ** 2, axis=2)
    k = int(dist.argmin())
    return divmod(k, cols)
''', ("(weights - x) ** 2", "np.abs(weights - x)"), ("argmin", "argmax"), ("divmod(k, cols)", "divmod(k, rows)"))

add("neighbourhood", '''
def neighbourhood(shape, winner, sigma):
    h = np.zeros(shape)
    for r in range(shape[0]):
        for c in range(shape[1]):
            g2 = (r - winner[0]) ** 2 + (c - winner[1]) ** 2
            h[r, c] = np.exp(-g2 / (2 * sigma ** 2))
    return h
''', ("winner[1]", "winner[0]"), ("(2 * sigma ** 2)", "2 * sigma ** 2"), ("    return h", "        return h"))

add("neighbourhood", '''
def neighbourhood(shape, winner, sigma):
    wr, wc = winner
    rr, cc = np.meshgrid(np.arange(shape[0]), np.arange(shape[1]), indexing="ij")
    g = np.hypot(rr - wr, cc - wc)
    return np.exp(-g ** 2 / (2 * sigma * sigma))
''', ("wr, wc = winner", "wc, wr = winner"), (', indexing="ij"', ""), ("-g ** 2", "-g"))

add("pull_towards", '''
def pull_towards(weights, x, eta, sigma):
    bmu = best_matching_unit(weights, x)
    h = neighbourhood(weights.shape[:2], bmu, sigma)
    pull = eta * h[:, :, np.newaxis]
    return weights + pull * (x - weights)
''', ("bmu, sigma)", "bmu, eta)"), ("h[:, :, np.newaxis]", "h"), ("(x - weights)", "(x - weights[bmu])"))

add("pull_towards", '''
def pull_towards(weights, x, eta, sigma):
    W = weights.astype(float)
    share = neighbourhood((len(W), len(W[0])), best_matching_unit(W, x), sigma)
    for r, c in np.ndindex(share.shape):
        towards = x - W[r, c]
        W[r, c] += eta * share[r, c] * towards
    return W
''', ("weights.astype(float)", "weights"), ("x - W[r, c]", "W[r, c] - x"), ("return W", "return weights"))

add("decay", '''
def decay(start, end, t, steps):
    ratio = end / start
    progress = t / steps
    return start * ratio ** progress
''', ("end / start", "start / end"), ("t / steps", "t / (steps - 1)"), ("start * ratio **", "(start * ratio) **"))

add("train_map", '''
def train_map(weights, X, etas, sigmas):
    net = weights.astype(float)
    for t in range(len(etas)):
        for row in X:
            net = pull_towards(net, row, etas[t], sigmas[t])
    return net
''', ("len(etas)", "len(X)"), ("sigmas[t]", "sigmas[0]"), ("    return net", "        return net"))

add("u_matrix", '''
def u_matrix(weights):
    rows, cols, d = weights.shape
    U = np.zeros((rows, cols))
    for i in range(rows):
        for j in range(cols):
            found = []
            for a, b in [(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)]:
                if a >= 0 and a < rows and b >= 0 and b < cols:
                    found.append(np.linalg.norm(weights[i, j] - weights[a, b]))
            U[i, j] = sum(found) / len(found)
    return U
''', ("(i, j + 1)", "(i + 1, j + 1)"), ("b >= 0", "b > 0"), ("len(found)", "4"))

add("cluster_errors", '''
def cluster_errors(X, centroids, labels):
    E = np.zeros(len(centroids))
    for point, k in zip(X, labels):
        off = point - centroids[k]
        E[k] += np.sum(off ** 2)
    return E
''', ("len(centroids)", "max(labels) + 1"), ("E[k] +=", "E[k] ="), ("np.sum(off ** 2)", "np.sum(off) ** 2"))

add("quantisation_error", '''
def quantisation_error(X, prototypes):
    lost = 0.0
    for x in X:
        d = ((prototypes - x) ** 2).sum(axis=1)
        lost += d.min()
    return lost
''', ("axis=1", "axis=0"), ("d.min()", "d.argmin()"), ("return lost", "return lost / len(X)"))

add("silhouette", '''
def silhouette(X, labels):
    scores = []
    for i in range(len(X)):
        d = np.linalg.norm(X - X[i], axis=1)
        mine = labels == labels[i]
        if mine.sum() == 1:
            scores.append(0)
            continue
        a = d[mine].sum() / (mine.sum() - 1)
        b = min(d[labels == k].mean() for k in np.unique(labels) if k != labels[i])
        scores.append((b - a) / max(a, b) if max(a, b) > 0 else 0)
    return float(np.mean(scores))
''', ("scores.append(0)", "scores.append(1)"), ("(mine.sum() - 1)", "mine.sum()"), ("k].mean()", "k].min()"))

add("silhouette", '''
def silhouette(X, labels):
    n = len(labels)
    total = 0
    for p in range(n):
        by_cluster = {}
        for q in range(n):
            if q != p:
                by_cluster.setdefault(labels[q], []).append(np.sqrt(((X[p] - X[q]) ** 2).sum()))
        if labels[p] in by_cluster:
            a = np.mean(by_cluster.pop(labels[p]))
            b = min([np.mean(v) for v in by_cluster.values()])
            if a != b:
                total += (b - a) / max(a, b)
    return total / n
''', ("by_cluster.pop(", "by_cluster.get("), ("b = min(", "b = max("), ("(b - a)", "(a - b)"))
