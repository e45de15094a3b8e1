"""The perceptron, k-means and AHC beside scikit-learn and fastcluster, on one thread.

Run with `python benchmarks/algorithms_speed.py`, or name some parts: perceptron lloyd breathing ahc.
"""

import sys
from functools import partial

import fastcluster
import numpy as np
from side_by_side import heading, peak_bytes, ratio_row, row, seconds
from sklearn.cluster import KMeans
from sklearn.linear_model import Perceptron
from threadpoolctl import threadpool_limits

from mlcourse import ahc, kmeans, perceptron


def blobs(n: int, d: int, k: int, *, apart: float, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Gaussian clusters of spread 1, and their centres, which are at least `apart` apart."""
    rng = np.random.default_rng(seed)
    centres = np.empty((0, d))
    while len(centres) < k:
        centre = rng.uniform(0, 1.5 * apart * k ** (1 / d), d)
        if np.all(np.linalg.norm(centres - centre, axis=1) >= apart):
            centres = np.vstack([centres, centre])
    return centres[rng.integers(k, size=n)] + rng.normal(size=(n, d)), centres


def time_perceptron() -> None:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 2))
    sums = X @ [1, -2] + 0.5
    for name, labels, cap in [
        ("separable", sums > 0, 1000),
        ("overlapping", sums + rng.normal(size=200) > 0, 100),
        ("overlapping", sums + rng.normal(size=200) > 0, 1000),
    ]:
        ours = partial(perceptron.fit, X, labels, eta=0.1, weights=[0, 1, 1], max_epochs=cap)
        epochs = ours().epochs
        model = Perceptron(eta0=0.1, max_iter=epochs, tol=None, shuffle=False)
        peer = partial(model.fit, X, labels, coef_init=[1.0, 1.0], intercept_init=[0.0])
        assert np.allclose(ours().weights[1:], peer().coef_[0])
        ratio_row(
            f"Perceptron, 200 × 2, {name}, {epochs:,} epochs", *seconds(ours, peer, rounds=15, calls=10)
        )


def time_lloyd() -> None:
    for n, d, k, calls in [(300, 2, 3, 50), (3000, 2, 3, 20), (5000, 8, 10, 5), (100_000, 16, 16, 1)]:
        X, _ = blobs(n, d, k, apart=4)
        ours = partial(kmeans.fit, X, k, centroids=X[:k])
        peer = partial(KMeans(k, init=X[:k], n_init=1, tol=0).fit, X)
        assert np.isclose(ours().inertia, peer().inertia_)
        work = f"Lloyd, {n:,} × {d}, k = {k}"
        ratio_row(f"{work}, {ours().rounds} rounds", *seconds(ours, peer, rounds=7, calls=calls))
    ratio_row(f"{work}: peak memory", peak_bytes(ours), peak_bytes(peer), unit="MB")


def breathe(X: np.ndarray, k: int, seed: int | None) -> float:
    return kmeans.fit(X, k, method="breathing", seed=seed).inertia


def restart(X: np.ndarray, k: int, seed: int | None) -> float:
    return KMeans(k, n_init=10, random_state=seed).fit(X).inertia_


def time_breathing(runs: int = 20) -> None:
    for n, k, apart, kind in [
        (3000, 20, 4, "distinct"),
        (5000, 15, 3, "touching"),
        (7500, 50, 4, "distinct"),
        (7500, 50, 2, "overlapping"),
    ]:
        X, centres = blobs(n, 2, k, apart=apart)
        work = f"Breathing, {k} {kind} clusters in {n:,} points"
        found = np.array([[search(X, k, seed) for seed in range(runs)] for search in (breathe, restart)])
        best = min(found.min(), KMeans(k, init=centres, n_init=1, tol=0).fit(X).inertia_)
        our_share, peer_share = np.mean(found <= 1.001 * best, axis=1)
        row(f"{work}: runs within 0.1% of the best", f"{our_share:.0%}", f"{peer_share:.0%}", "")
        times = seconds(partial(breathe, X, k, None), partial(restart, X, k, None), rounds=9)
        ratio_row(f"{work}: time, against `n_init=10`", *times)


def time_ahc() -> None:
    """The peer is the quicker of fastcluster's two routes, where it has two."""
    for name, X in (
        ("clustered", blobs(5000, 8, 10, apart=4)[0]),
        ("one cloud", blobs(5000, 8, 1, apart=4)[0]),
    ):
        for linkage in ahc.LINKAGES:
            ours, routes = partial(ahc.fit, X, linkage), [fastcluster.linkage]
            if linkage in ("single", "centroid", "ward"):
                routes.append(fastcluster.linkage_vector)
            assert np.allclose(ours().merges, routes[-1](X, linkage))
            times = [seconds(ours, partial(route, X, linkage), rounds=3) for route in routes]
            ratio_row(f"AHC, 5,000 × 8, {name}, {linkage}", *min(times, key=lambda pair: pair[1]))


if __name__ == "__main__":
    parts = {"perceptron": time_perceptron, "lloyd": time_lloyd, "breathing": time_breathing, "ahc": time_ahc}
    heading("Work", "Ours", "Peer", "Ratio")
    with threadpool_limits(1):
        for part in sys.argv[1:] or parts:
            parts[part]()
