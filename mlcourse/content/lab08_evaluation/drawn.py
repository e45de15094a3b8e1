"""Lab 08: judging clusters by hand, and twists on its exercises."""

import numpy as np
from numpy.random import Generator

from mlcourse.algorithms import evaluation, kmeans
from mlcourse.checking import Mistake
from mlcourse.checking.dice import around, distinct, pick, scattered, tied, whole
from mlcourse.checking.kind import Drawn, kind
from mlcourse.content.inputs import squared_table
from mlcourse.content.lab03_kmeans.drawn import SHAPES, groups, nearest_working, points_and_centroids
from mlcourse.content.mistakes import usual
from mlcourse.content.twist import Slip, Variation, count, measure, numbers, twist
from mlcourse.content.writing import added, each, named, num, points_table


@kind("The error of each cluster", marks=3, minutes=4)
def cluster_densities(rng: Generator) -> Drawn:
    sizes, middles = rng.permutation([2, 3]), [whole(rng, 3, 5, 2), whole(rng, 11, 14, 2)]
    clusters = [around(rng, middle, size, 3) for middle, size in zip(middles, sizes, strict=True)]
    centroids = np.array([kmeans.centroid(points) for points in clusters])
    E = evaluation.cluster_errors(np.vstack(clusters), centroids, np.repeat([0, 1], sizes))
    gaps = [points - m for points, m in zip(clusters, centroids, strict=True)]
    return Drawn(
        f"Cluster 0 holds the points {each(clusters[0])}. Cluster 1 holds {each(clusters[1])}. Find each cluster's "
        "error $E_k$: the sum of the squared distances from its points to its centroid.",
        E,
        form="Give two numbers, in the form `[E0, E1]`.",
        working=[
            f"The centroids are the means: {named('m', centroids)}.",
            *(
                f"Taking $m_{k}$ from its points leaves {each(gap)}. "
                f"So $E_{k} = {added((gap**2).sum(axis=1))} = {num(E[k])}$."
                for k, gap in enumerate(gaps)
            ),
        ],
        mistakes=[
            Mistake("averaged", E / sizes, "Those are means. Although it is called a variance, Eₖ is a sum."),
            usual("manhattan", [np.abs(gap).sum() for gap in gaps]),
            Mistake(
                "between_points",
                E * sizes,
                "You measure between the points. Measure from each to the centroid.",
            ),
        ],
    )


@kind("The quantisation error", minutes=4)
def prototype_error(rng: Generator) -> Drawn | None:
    prototypes, X = np.split(scattered(rng, 0, 9, 7), [3])
    squared = squared_table(X, prototypes)
    least = squared.min(axis=1)
    if tied(squared) or len(set(squared.argmin(axis=1).tolist())) < 2:
        return None
    total = evaluation.quantisation_error(X, prototypes)
    return Drawn(
        f"A trained map has three units, with the weights {named('m', prototypes)}. Find its quantisation error on "
        f"these points: the **sum** of the squared distances to their best matching units.{points_table(X)}",
        total,
        working=[
            nearest_working(X, prototypes),
            f"Add the least of each column: ${added(least)} = {num(total)}$.",
        ],
        mistakes=[
            usual("averaged", total / 4),
            Mistake(
                "every_unit", squared.sum(), "You add the distances to every unit. Only the nearest counts."
            ),
            usual("nearest_point", squared.min(axis=0).sum()),
        ],
    )


@kind("Placing unseen points", minutes=4, credit={"counts_from_one": 0.8})
def unseen_points(rng: Generator) -> Drawn | None:
    marks = np.sort(distinct(rng, 1, 48, 7))
    clusters = np.split(marks, [[2, 4], [2, 5], [3, 5]][whole(rng, 0, 2)])
    if any(len(cluster) == 3 and cluster.sum() % 3 for cluster in clusters):
        return None
    clusters = [clusters[i] for i in rng.permutation(3)]
    means = np.array([kmeans.centroid(cluster) for cluster in clusters])
    owner = np.repeat([0, 1, 2], [len(cluster) for cluster in clusters])
    members = np.concatenate(clusters)
    gaps = np.abs(members[:, np.newaxis] - means)
    if tied(gaps) or not np.array_equal(gaps.argmin(axis=1), owner):
        return None  # k-means could not have ended there.
    free = np.setdiff1d(np.arange(1, 49), marks)
    free = free[[not tied(np.abs(x - means)) and not tied(np.abs(x - members)) for x in free]]
    by_member = owner[np.abs(free[:, np.newaxis] - members).argmin(axis=1)]
    by_mean = kmeans.assign(free[:, np.newaxis], means[:, np.newaxis])
    if not len(telling := np.flatnonzero(by_member != by_mean)):
        return None
    chosen = rng.permutation([telling[0], *rng.permutation(np.delete(np.arange(len(free)), telling[0]))[:4]])
    new, labels, ordered = free[chosen], by_mean[chosen], np.sort(means)
    held = " ".join(f"Cluster {j} holds {each(cluster)}." for j, cluster in enumerate(clusters))
    return Drawn(
        f"k-means has been trained on some marks. {held} Without any more training, to which cluster does it assign "
        f"each of the unseen marks {each(new)}, in that order?",
        labels,
        working=[
            f"The trained model is just its centroids: {named('m', means)}.",
            f"A mark goes to the nearest, so the borders are halfway between them, "
            f"at {each((ordered[1:] + ordered[:-1]) / 2)}.",
            f"So the clusters are {labels.tolist()}.",
        ],
        mistakes=[
            Mistake(
                "nearest_member",
                by_member[chosen],
                "You go by the nearest old mark. k-means goes by the nearest centroid.",
            ),
            Mistake("counts_from_one", labels + 1, "The clusters are numbered 0, 1 and 2."),
        ],
    )


@kind("One point's silhouette", minutes=4, beyond=True)
def point_silhouette(rng: Generator) -> Drawn | None:
    marks = np.cumsum(whole(rng, 1, 6, 7) + [0, 0, 3, 0, 0, 3, 0])
    own, others = marks[2:5], [marks[:2], marks[5:]]
    x = pick(rng, *own)
    inside, outside = np.abs(own[own != x] - x), [np.abs(other - x) for other in others]
    a, (b, farther) = inside.mean(), sorted(gaps.mean() for gaps in outside)
    if a == b:
        return None

    def score(a: float, b: float) -> float:
        return (b - a) / max(a, b)

    return Drawn(
        f"Three clusters hold the marks {groups(marks, np.repeat([0, 1, 2], [2, 3, 2]))}. "
        rf"Find the silhouette $(b - a) / \max(a, b)$ of the mark {x}. Here $a$ is its mean distance to the rest of "
        "its own cluster, and $b$ is its mean distance to the marks of another cluster, whichever makes $b$ least.",
        score(a, b),
        decimals=2,
        working=[
            f"Within its own cluster, $a = ({added(inside)}) / 2 = {num(a)}$.",
            "To the other clusters, the mean distances are "
            + " and ".join(f"$({added(gaps)}) / 2 = {num(gaps.mean())}$" for gaps in outside)
            + f". The smaller of these is $b = {num(b)}$.",
            f"The silhouette is $({num(b)} - {num(a)}) / {num(max(a, b))}$, or ${score(a, b):.2f}$.",
        ],
        mistakes=[
            usual("counts_itself", score(a * 2 / 3, b)),
            Mistake(
                "farther_cluster",
                score(a, farther),
                "For b, take the other cluster with the smaller mean distance.",
            ),
            Mistake(
                "all_others",
                score(a, (b + farther) / 2),
                "For b, use just the nearest other cluster, not both.",
            ),
            Mistake(
                "sign_reversed", -score(a, b), "It is b − a, so that a well placed point scores above 0."
            ),
        ],
    )


@twist("quantisation_error", "Counting the runner-up")
def runner_up_error(rng: Generator) -> Variation:
    first, second = whole(rng, 2, 9), whole(rng, 1, 9) / 10
    total = pick(rng, "sum", "mean")
    return Variation(
        f"`X` is (n, d) and `prototypes` is (m, d), with m at least 2. A row's error is {first} times its squared "
        f"Euclidean distance to the nearest prototype, plus {second} times its squared distance to the second nearest. "
        f"Return the {total} of the rows' errors.",
        "The error from each row's nearest and second nearest prototypes.",
        f"""
        squared = ((X[:, np.newaxis] - prototypes) ** 2).sum(axis=2)
        ordered = np.sort(squared, axis=1)
        return float(({first} * ordered[:, 0] + {second} * ordered[:, 1]).{total}())
        """,
        lambda rng, size: points_and_centroids(rng, size, least=2),
        [
            Slip(
                "unsorted",
                "np.sort(squared, axis=1)",
                "squared",
                "You use the first two prototypes, not the nearest.",
            ),
            Slip("farthest", "[:, 1]", "[:, -1]", "You use the farthest prototype, not the second nearest."),
            Slip("unsquared", "np.sort(squared,", "np.sort(squared**0.5,", "Your distances are not squared."),
        ],
    )


@twist("cluster_errors", "Another measure of density")
def cluster_spreads(rng: Generator) -> Variation:
    distance = measure(rng)
    words, summary = pick(rng, ("greatest", "np.max"), ("median", "np.median"), ("mean", "np.mean"))

    def case(rng: Generator, size: int) -> tuple:
        n, k = count(rng, size, 2), 2 if size <= 2 else whole(rng, 1, 4)
        return numbers(rng, size, n, 3), numbers(rng, size, k, 3), whole(rng, 0, k - 1, n)

    return Variation(
        f"{distance.words} {SHAPES.replace('d)', '3)')} Return a (k,) array with the **{words}** of the distances from "
        "each cluster's rows to its centroid, or 0 for a cluster with no rows.",
        f"The {words} weighted distance from each cluster's points to its centroid.",
        f"""
        distances = {distance.code("X - centroids[labels]")}
        spreads = np.zeros(len(centroids))
        for j in np.unique(labels):
            spreads[j] = {summary}(distances[labels == j])
        return spreads
        """,
        case,
        [
            *distance.slips,
            Slip("summed", f"= {summary}(", "= np.sum(", f"You add the distances up. Take the {words}."),
            Slip(
                "empty_vanishes",
                "return spreads",
                "return spreads[np.unique(labels)]",
                "An empty cluster needs its 0.",
            ),
        ],
        [(np.array([[0, 1, 2], [3, 1, 0]]), np.array([[1, 1, 1], [5, 0, 2], [2, 2, 2]]), np.array([1, 1]))],
    )
