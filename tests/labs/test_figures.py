"""The figures that the labs quote from their data are the ones that their cells compute."""

from itertools import combinations

import numpy as np

from mlcourse import ahc, datasets, distances, evaluation, kmeans, som
from tests.labs.reading import prose


def assert_says(lab, *claims):
    text = " ".join(prose(lab).split())
    assert [claim for claim in claims if claim not in text] == []


def test_the_starts_among_five_marks():
    marks = [7, 10, 20, 28, 35]
    ends = [round(kmeans.fit(marks, 3, centroids=start).inertia, 2) for start in combinations(marks, 3)]
    words = {4: "four", 5: "five"}
    assert_says(
        "04_choosing_k",
        f"end in {words[len(set(ends))]} different places",
        f"Only {words[ends.count(min(ends))]} of the ten reach the global minimum, {min(ends):g}",
        f"the worst end at {max(ends)}",
    )


def test_the_penguins_linkages():
    penguins = datasets.penguins()
    _, species = np.unique(penguins.labels, return_counts=True)
    assert_says("05_hierarchical", "species of {}, {} and {} birds".format(*sorted(species, reverse=True)))
    for linkage in ("single", "average"):
        sizes = np.bincount(ahc.fit(distances.standardise(penguins.X), linkage).cut(k=3))
        assert sizes.min() < 5 and sizes.max() > 215


def test_the_map_counts_seven_clusters():
    assert len(set(som.fit(datasets.seven_clusters(), seed=0).clusters())) == 7


def test_the_zeros_are_densest_and_most_newcomers_land_well():
    digits = datasets.digits()
    model = kmeans.fit(digits.X[:1200], 10, seed=0)
    names = np.array([np.bincount(digits.labels[:1200][model.labels == k]).argmax() for k in range(10)])
    errors = evaluation.cluster_errors(digits.X[:1200], model.centroids, model.labels)
    assert names[np.argmin(errors / np.bincount(model.labels))] == 0
    assert np.sum(names[model.predict(digits.X[1200:1210])] == digits.labels[1200:1210]) > 5


def test_the_wines():
    wine = datasets.wine()
    X = distances.standardise(wine.X)
    peak, k = max((evaluation.silhouette(X, kmeans.fit(X, k, seed=0).labels), k) for k in range(2, 7))
    complete, single = (ahc.fit(X, linkage).cut(k=3) for linkage in ("complete", "single"))
    by_map, by_kmeans = som.fit(X, seed=0).clusters(), kmeans.fit(X, 3, seed=0).labels
    found = [by_map, by_kmeans, complete, single, ahc.fit(X, "ward").cut(k=3)]
    assert set(by_map) == {0, 1, 2}
    assert max(found, key=lambda labels: evaluation.silhouette(X, labels)) is by_kmeans
    assert max(found, key=lambda labels: evaluation.adjusted_rand_index(labels, wine.labels)) is by_map
    assert_says(
        "08_evaluation",
        "k-means has the best silhouette by a whisker, but the SOM is nearest to the grapes",
        f"It peaks at $k = {k}$",
        f"A peak of {peak:.2f}",
        f"are {evaluation.silhouette(X, complete):.2f} and {evaluation.silhouette(X, single):.2f}",
        f"Rand index of {evaluation.adjusted_rand_index(complete, wine.labels):.2f}",
        f"{np.bincount(single).max()} of the {len(X)} wines",
    )


def test_the_model_report_on_the_irises():
    sample = np.random.default_rng(0).permutation(datasets.iris().X)
    X = distances.standardise(sample)
    two, three = (kmeans.fit(X, k, seed=0) for k in (2, 3))
    tight, loose = sorted(evaluation.cluster_errors(X, two.centroids, two.labels) / np.bincount(two.labels))
    short, long = sorted(sample[two.labels == k, 2].mean() for k in (0, 1))
    assert ahc.fit(X, "ward").suggest_k() == 2
    assert_says(
        "08_evaluation",
        f"{evaluation.silhouette(X, two.labels):.2f} for $k = 2$",
        f"{evaluation.silhouette(X, three.labels):.2f} for $k = 3$",
        f"{loose:.2f} against {tight:.2f}",
        f"tiny petals ({short:.1f} cm",
        f"long petals ({long:.1f} cm",
    )
