"""How well `clusters()` finds the groups with no k given, beside scikit-learn's HDBSCAN with its defaults.

Run with `python benchmarks/som_clusters.py FOLDER`. The folder holds Ultsch's Fundamental Clustering Problems
Suite as NAME.data.gz and NAME.labels0.gz, from Gagolewski's clustering-data-v1. With no folder, only the
generated sets are measured.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from side_by_side import heading, row
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from mlcourse import datasets, som

SEEDS = range(1000, 1020)
Labelled = tuple[np.ndarray, np.ndarray]


def scores(X: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """A row for us and one for the peer: the clusters found, whether that is right, and the adjusted Rand."""
    found = som.fit(X).clusters(), HDBSCAN(copy=True).fit_predict(X)
    counts = [labels.max() + 1 for labels in found]
    rand = [adjusted_rand_score(truth, labels) for labels in found]
    return np.column_stack([counts, np.equal(counts, len(set(truth))), rand])


def measure_suite(folder: Path) -> None:
    sets = {
        file.name.split(".")[0]: (np.loadtxt(file), np.loadtxt(str(file).replace(".data.gz", ".labels0.gz")))
        for file in sorted(folder.glob("*.data.gz"))
    }
    if "hepta" not in sets:
        sys.exit(f"{folder} does not hold the suite: it has no hepta.data.gz.")
    results = {name: scores(*labelled) for name, labelled in sets.items()}
    for name, result in results.items():
        ours, peer = (f"{count:.0f} found, adjusted Rand {rand:.2f}" for count, _, rand in result)
        row(f"FCPS {name}, {len(set(sets[name][1]))} clusters", ours, peer, "", "", None)
    _, right, rand = np.sum(list(results.values()), axis=0).T
    rand /= len(sets)
    row("FCPS: right count", *(f"{n:.0f} of {len(sets)}" for n in right), "", "≥ 8", right[0] >= 8)
    row("FCPS: mean adjusted Rand", *(f"{r:.2f}" for r in rand), "", "≥ 0.93", rand[0] >= 0.93)
    maps = [som.fit(sets["hepta"][0], method=m, seed=seed) for m in ("batch", "online") for seed in SEEDS]
    sevens = sum(trained.clusters().max() == 6 for trained in maps)
    work = "FCPS hepta, batch and online maps: 7 found"
    row(work, f"{sevens} of {len(maps)}", "", "", "always", sevens == len(maps))


def labelled(data: datasets.Dataset) -> Labelled:
    return data.X, data.labels


def one_group(X: np.ndarray) -> Labelled:
    return X, np.zeros(len(X))


def uneven_blobs(seed: int, sizes: list[int], spreads: list[float], d: int) -> Labelled:
    """Gaussian groups with their centres 10 apart, each along an axis of its own."""
    truth = np.repeat(range(len(sizes)), sizes)
    noise = np.random.default_rng(seed).normal(size=(len(truth), d))
    return 10 / np.sqrt(2) * np.eye(d)[truth] + noise * np.array(spreads)[truth, np.newaxis], truth


GENERATED: dict[str, Callable[[int], Labelled]] = {
    "Uniform noise, 300 × 2": lambda seed: one_group(np.random.default_rng(seed).random((300, 2))),
    "Uniform noise, 2,000 × 3": lambda seed: one_group(np.random.default_rng(seed).random((2000, 3))),
    "One Gaussian, 500 × 10": lambda seed: one_group(np.random.default_rng(seed).normal(size=(500, 10))),
    "3 blobs of 15": lambda seed: labelled(datasets.blobs(45, 3, seed=seed)),
    "12 blobs of 50": lambda seed: labelled(datasets.blobs(600, 12, seed=seed)),
    "Blobs of 400, 100 and 20": lambda seed: uneven_blobs(seed, [400, 100, 20], [1, 1, 1], 3),
    "Blobs of spread 0.3, 1 and 2, in 20-D": lambda seed: uneven_blobs(seed, [100] * 3, [0.3, 1, 2], 20),
    "Seven clusters in 3-D": lambda seed: labelled(datasets.seven_clusters(seed=seed)),
    "Moons": lambda seed: make_moons(400, noise=0.06, random_state=seed),
    "Rings": lambda seed: make_circles(500, noise=0.05, factor=0.5, random_state=seed),
}


def measure_generated() -> None:
    for name, make in GENERATED.items():
        _, right, rand = np.mean([scores(*make(seed)) for seed in SEEDS], axis=0).T
        ours, peer = (
            f"{share:.0%} right, adjusted Rand {r:.2f}" for share, r in zip(right, rand, strict=True)
        )
        target = ("one cluster", right[0] == 1) if name.startswith("Uniform") else ("", None)
        row(f"{name}, {len(SEEDS)} samples", ours, peer, "", *target)


if __name__ == "__main__":
    heading()
    for folder in sys.argv[1:]:
        measure_suite(Path(folder))
    measure_generated()
