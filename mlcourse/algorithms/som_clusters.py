import numpy as np

from mlcourse.algorithms.nearest import nearest

P = dict(T=5.0, TL=0.0, rho=0.85, kf=0.5, kmin=4, lenf=1.0, conv=1.0, lda=0, third=0, mid=0)
LOG = []


def cluster_units(X, units, won):
    X, won = _sample(X, won)
    occupied, home = np.unique(won, return_inverse=True)
    places = np.column_stack([np.bincount(home, c) for c in X.T]) / np.bincount(home)[:, None]
    k = min(len(X), max(P["kmin"], round(P["kf"] * len(X) ** 0.5)))
    radii = np.array([np.sqrt(np.partition(_sq(X, p), k - 1)[k - 1]) for p in places])
    edges = sorted(_tree(places, radii))
    group = np.arange(len(places))
    peak = radii.copy()
    g2 = group.copy()
    passes = []
    for h, a, b in edges:
        if h <= max(peak[g2[a]], peak[g2[b]]):
            group[group == group[b]] = group[a]
        else:
            passes.append((a, b))
        peak[g2[a]] = min(peak[g2[a]], peak[g2[b]])
        g2[g2 == g2[b]] = g2[a]
    for a, b in passes:
        rows = group[home]
        A, B = X[rows == group[a]], X[rows == group[b]]
        s = _evidence(A, B, places[a], places[b])
        LOG.append((s, len(A), len(B)))
        if s < P["T"] + P["TL"] * np.log(len(X) / 100):
            group[group == group[b]] = group[a]
    _, group = np.unique(group, return_inverse=True)
    out = group[nearest(units, units[occupied])]
    out[occupied] = group
    return out


def _sample(X, won):
    _, first, counts = np.unique(X, axis=0, return_index=True, return_counts=True)
    return X[first], won[first]


def _sq(X, p):
    g = X - p
    return np.einsum("ij,ij->i", g, g)


def _tree(places, radii):
    m = len(places)
    best = np.full(m, np.inf)
    src = np.zeros(m, int)
    out = np.ones(m, bool)
    bl = np.full(m, np.inf)
    u = radii.argmin()
    for _ in range(m - 1):
        out[u] = False
        L = np.sqrt(_sq(places, places[u]))
        h = np.maximum(np.maximum(radii, radii[u]), P["lenf"] * L)
        better = out & ((h < best) | ((h == best) & (bl > L)))
        best[better], src[better], bl[better] = h[better], u, L[better]
        u = np.where(out, best, np.inf).argmin()
        yield best[u], src[u], u


def _convex(S):
    if len(S) < 12:
        return True
    # is the mean as well surrounded as a typical member?
    k = max(2, len(S) // 16)
    r = lambda p, k: np.partition(_sq(S, p), k)[k]
    return r(S.mean(0), k - 1) <= P["conv"] * max(r(p, k) for p in S[:: len(S) // 8])


def _evidence(A, B, a, b):
    if min(len(A), len(B)) < 3:
        return 0.0
    A, B = A[np.argsort(_sq(A, a))], B[np.argsort(_sq(B, b))]
    best, size = 0.0, 8
    SA, SB = A[:size], B[:size]
    while True:
        best = max(best, _dip(SA, SB))
        size *= 2
        ga = len(SA) == size // 2 < len(A) and _convex(A[:size])
        gb = len(SB) == size // 2 < len(B) and _convex(B[:size])
        if not (ga or gb):
            return best
        if ga:
            SA = A[:size]
        if gb:
            SB = B[:size]


def _dip(A, B):
    ma, mb = A.mean(0), B.mean(0)
    mid = (ma + mb) / 2
    best = 0
    Ws = [None]
    d = A.shape[1]
    if P["lda"] and len(A) + len(B) >= P["lda"] * d * 1 and d > 1:
        R = np.vstack([A - ma, B - mb])
        C = R.T @ R
        Ws.append(np.linalg.inv(C + np.eye(d) * np.trace(C) / len(R) + 1e-300))
    for W in Ws:
        wa = mb - (ma + (ma - A) / (len(A) - 1))
        wb = (mb + (mb - B) / (len(B) - 1)) - ma
        w = np.vstack([wa, wb])
        if W is not None:
            w = w @ W
        t = np.sort(np.einsum("ij,ij->i", np.vstack([A, B]) - mid, w) / (np.linalg.norm(w, axis=1) + 1e-300))
        best = max(best, _valley(t, len(A)))
    return best


def _ladder(n):
    steps = np.r_[0, np.round(1.5 ** np.arange(np.log(n) / np.log(1.5))).astype(int)]
    steps = steps[steps <= n // 2]
    return np.unique(
        np.r_[steps, n - 1 - steps[steps < 2], n - 1 - (n * np.array([0.1, 0.2, 0.3, 0.4])).astype(int)]
    )


def _valley(t, s):
    left, right = s - 1 - _ladder(s), s + _ladder(len(t) - s)
    k0 = right[None] - left[:, None]
    l0 = t[right][None] - t[left][:, None]

    def side(marks, k0, l0):
        k1 = np.abs(marks[None] - marks[:, None])
        l1 = np.abs(t[marks][None] - t[marks][:, None]) / P["rho"]
        ok = np.triu(k1 >= 2)[:, None, :]
        k1, l1 = k1[:, None, :], l1[:, None, :] + 1e-9 * np.ptp(t)
        k0, l0 = k0[:, :, None], l0[:, :, None] + 1e-9 * np.ptp(t)
        with np.errstate(all="ignore"):
            G = k1 * np.log(k1 / l1) + k0 * np.log(k0 / l0) - (k0 + k1) * np.log((k0 + k1) / (l0 + l1))
            return np.where(ok & (k1 * l0 > k0 * l1), G, 0).max(2)

    return np.minimum(side(left, k0, l0), side(right, k0.T, l0.T).T).max()
