"""How well `clusters()` finds the groups with no k given, beside scikit-learn's HDBSCAN with its defaults.

Run with `python benchmarks/som_clusters.py FOLDER`. The folder holds Ultsch's Fundamental Clustering Problems
Suite as NAME.data.gz and NAME.labels0.gz, from Gagolewski's clustering-data-v1. With no folder, only the
bundled and generated sets are measured.
"""

import sys
from pathlib import Path

import numpy as np
from side_by_side import heading, row
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score
from som_families import KEPT_ASIDE, TUNING, Family, sample

from mlcourse import datasets, distances, som

SEEDS = range(7000, 7010)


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
        row(f"FCPS {name}, {len(set(sets[name][1]))} clusters", *found_by_each(result))
    _, right, rand = np.sum(list(results.values()), axis=0).T
    rand /= len(sets)
    row("FCPS: right count", *(f"{n:.0f} of {len(sets)}" for n in right))
    row("FCPS: mean adjusted Rand", *(f"{r:.2f}" for r in rand))
    maps = [som.fit(sets["hepta"][0], method=m, seed=seed) for m in ("batch", "online") for seed in SEEDS]
    sevens = sum(trained.clusters().max() == 6 for trained in maps)
    work = "FCPS hepta, batch and online maps: 7 found"
    row(work, f"{sevens} of {len(maps)}", "")


def measure_real() -> None:
    for name in ("wine", "iris", "penguins", "digits"):
        data = getattr(datasets, name)()
        X = data.X if name == "digits" else distances.standardise(data.X)  # Pixels share one unit.
        row(f"{name.capitalize()}, {len(set(data.labels))} classes", *found_by_each(scores(X, data.labels)))


def measure_families(title: str, kinds: dict[str, dict[str, Family]], *, each: bool) -> None:
    """A row for each kind of problem, and with `each`, for each family too."""
    for kind, families in kinds.items():
        results = []
        for name, family in families.items():
            results.append(np.mean([scores(*sample(family, seed)) for seed in SEEDS], axis=0))
            if each:
                row(name, *summaries(results[-1]))
        mean = np.mean(results, axis=0)
        row(f"**{title}: {kind.lower()}**", *summaries(mean))


def found_by_each(result: np.ndarray) -> list[str]:
    return [f"{count:.0f} found, adjusted Rand {rand:.2f}" for count, _, rand in result]


def summaries(mean: np.ndarray) -> list[str]:
    return [f"{right:.0%} right, adjusted Rand {rand:.2f}" for _, right, rand in mean]


if __name__ == "__main__":
    heading("Data", "Ours", "HDBSCAN")
    for folder in sys.argv[1:]:
        measure_suite(Path(folder))
    measure_real()
    measure_families("Kept aside", KEPT_ASIDE, each=True)
    measure_families("Tuning families, new seeds", TUNING, each=False)
