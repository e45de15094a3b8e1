"""Oracles that see only what a student sees: the wording, and the shapes in the picture.

They use no code of the package. Each `assert` is a rule of fairness, and `least` refuses a tie.
"""

import math
import re
from fractions import Fraction
from itertools import combinations, product
from statistics import mean
from xml.etree import ElementTree

import numpy as np
from scipy import ndimage, signal, stats
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cityblock, pdist, sqeuclidean
from sklearn.metrics import silhouette_samples

NUMBER = r"(?<![\w.^])[-+]?\d+(?:\.\d+)?"


def numbers(text):
    return [Fraction(number) for number in re.findall(NUMBER, text.replace("−", "-"))]


class Page:
    def __init__(self, wording, picture):
        self.text = wording
        self.shapes = list(ElementTree.fromstring(picture)) if picture else []
        lines = [line.split("|")[2:-1] for line in wording.splitlines() if line.startswith("|")]
        self.rows = [[numbers(cell) for cell in line] for line in lines[2:]]
        self.table = [[cell[0] for cell in row] for row in self.rows]
        self.columns = [list(column) for column in zip(*self.table, strict=True)]

    def between(self, start, end):
        return numbers(self.text.split(start, 1)[1].split(end, 1)[0])

    def after(self, start):
        return numbers(self.text.split(start, 1)[1])[0]

    def points(self, start, end, d=2):
        flat = self.between(start, end)
        return [flat[i : i + d] for i in range(0, len(flat), d)]

    def bold(self):
        return re.search(r"\*\*(\w+)\*\*", self.text)[1]

    def all(self, tag, *names):
        found = [shape for shape in self.shapes if shape.tag.endswith(tag)]
        return [(*(float(shape.get(name)) for name in names), shape.text) for shape in found]

    def figures(self):
        """Each number written in the picture, with its place."""
        texts = self.all("text", "x", "y")
        return [(x, y - 4, numbers(words)[0]) for x, y, words in texts if numbers(words)]


def least(values):
    values = list(values)
    assert values.count(min(values)) == 1, "a tie"
    return values.index(min(values))


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def apart(a, b):
    return sum((p - q) ** 2 for p, q in zip(a, b, strict=True))


def middle(points):
    return [mean(feature) for feature in zip(*points, strict=True)]


def nearest(x, centroids):
    return least(apart(x, m) for m in centroids)


def one_round(X, centroids):
    return [middle([x for x in X if nearest(x, centroids) == j]) for j in range(len(centroids))]


def converged(X, centroids):
    while (moved := one_round(X, centroids)) != centroids:
        centroids = moved
    return centroids


def floats(values):
    return np.array(values, dtype=float)


# The perceptron


def weights(page):
    return page.between("w_2) = ", "$")


def pattern(page):
    return [1, *page.between("x_2) = ", "$")], page.after("$c = ")


def change(w, x, c):
    assert dot(w, x) != 0, "a pattern on the boundary"
    return [0 if dot(w, x) * c > 0 else c * value for value in x]


def stepped(w, by, eta):
    return [weight + eta * step for weight, step in zip(w, by, strict=True)]


def perceptron_outputs(page):
    return [1 if dot(weights(page), [1, *x]) > 0 else -1 for x in page.columns]


def perceptron_errors(page):
    return [max(0, -c * dot(weights(page), [1, *x])) for *x, c in page.columns]


def error_gradient(page):
    (x, c), w, tiny = pattern(page), weights(page), Fraction(1, 1000)
    nudged = [stepped(w, along, tiny) for along in np.eye(3, dtype=int).tolist()]
    return [(max(0, -c * dot(near, x)) - max(0, -c * dot(w, x))) / tiny for near in nudged]


def perceptron_step(page):
    return stepped(weights(page), change(weights(page), *pattern(page)), page.after(r"\eta = "))


def least_learning_rate(page):
    (x, c), w = pattern(page), weights(page)
    before, after = dot(w, x), dot(stepped(w, change(w, x, c), 1), x)
    return before / (before - after)


def boundary_from_weights(page):
    w0, w1, w2 = weights(page)
    at_0, at_1 = -w0 / w2, -(w0 + w1) / w2
    return [at_1 - at_0, at_0]


def weights_from_boundary(page):
    figures = page.figures()
    bottom, left = max(y for _, y, _ in figures), min(x for x, _, _ in figures)
    across = {x: value for x, y, value in figures if y == bottom}
    up = {y: value for x, y, value in figures if x == left}
    (a, b), *_, (c, d) = [(across[x], up[y]) for x, y, _ in page.all("circle", "cx", "cy")]
    w2 = page.after("$w_2 = ")
    w1 = -w2 * (d - b) / (c - a)
    return [-w1 * a - w2 * b, w1]


def sequential_by_hand(page):
    w = weights(page)
    for *x, c in page.columns:
        w = stepped(w, change(w, [1, *x], c), page.after(r"\eta = "))
    return w


def batch_by_hand(page):
    changes = [change(weights(page), [1, *x], c) for *x, c in page.columns]
    return stepped(weights(page), map(sum, zip(*changes, strict=True)), page.after(r"\eta = "))


# Distances


def two_distances(page):
    x, y = floats(page.points("For", "find", 4))
    return [sqeuclidean(x, y), cityblock(x, y)]


def distance_table(page):
    return pdist(floats(page.points("are", "Their")))


def nearest_first(page):
    measure = {"Euclidean": math.dist, "Manhattan": cityblock}[page.bold()]
    far = [measure(floats(x), floats(page.between("from", "nearest"))) for x in page.columns]
    assert len(set(far)) == len(far), "a tie"
    return sorted(range(len(far)), key=far.__getitem__)


def standardise_column(page):
    return stats.zscore(floats(page.between("column", "so that")))


# k-means


def cluster_centroid(page):
    return middle(page.points("points", "Find", 3))


def assign_points(page):
    return [nearest(x, page.points("centroids", "To which")) for x in page.columns]


def kmeans_round(page):
    return one_round(page.columns, page.points("centroids", "Where"))


def kmeans_run(page):
    return np.ravel(converged(page.points("marks", "from", 1), page.points("centroids", "Each", 1)))


def point_by_point(page):
    clusters = [numbers(group) for group in re.findall(r"\{(.*?)\}", page.text)]
    for mark in page.between("order", "Whenever"):
        to = least(abs(mark - mean(cluster)) for cluster in clusters)
        if mark not in clusters[to]:
            clusters[1 - to].remove(mark)
            clusters[to].append(mark)
    return [mean(cluster) for cluster in clusters]


def distortion(page):
    centroids = page.points("centroids", "Find")
    assert centroids == [middle([x for *x, j in page.columns if j == label]) for label in (0, 1)]
    return sum(apart(x, centroids[int(j)]) for *x, j in page.columns)


def read_elbow(page):
    bottom = max(y for _, y, _ in page.figures())
    curve = [value for _, y, value in sorted(page.figures()) if y < bottom]
    assert stats.pearsonr(floats(curve), [y for _, y, _ in page.all("circle", "cx", "cy")])[0] < -0.9999
    falls = {k: curve[k - 2] - curve[k - 1] for k in range(2, len(curve) + 1)}
    (k,) = [k for k in range(2, len(curve)) if falls[k] > 8 * falls[k + 1]]
    assert all(falls[earlier] < 2 * falls[earlier + 1] for earlier in range(2, k)), "a second elbow"
    return [k, falls[k], falls[k + 1]]


def two_restarts(page):
    X = page.points("marks", "with", 1)
    ends = [
        converged(X, page.points(*where, 1)) for where in (("centroids at", "second"), ("second at", "With"))
    ]
    return [sum(min(apart(x, m) for m in end) for x in X) for end in ends]


def seeding_chances(page):
    chosen, asked = page.between("chosen", "What"), page.between("each of", "in that")
    scores = {x: min((x - m) ** 2 for m in chosen) for x in page.between("marks", "So far")}
    return [scores[x] / sum(scores.values()) for x in asked]


# Hierarchies


def cluster_linkages(page):
    between = [
        abs(a - b) for a, b in product(page.between("marks", "Another"), page.between("Another", "How"))
    ]
    return [min(between), max(between), mean(between)]


def table_update(page):
    D, pairs = page.table, list(combinations(range(5), 2))
    i, j = pairs[least(D[i][j] for i, j in pairs)]
    rule = {"single": min, "complete": max, "average": mean}[page.bold()]
    return [rule([D[i][k], D[j][k]]) for k in range(5) if k not in (i, j)]


def single_tree(page):
    marks = floats(page.points("marks", "Cluster", 1))
    heights = linkage(marks, page.bold())[:, 2]
    for nudge in (1e-6, -1e-6):  # A tie that mattered would break the other way.
        nudged = marks + nudge * np.arange(5)[:, np.newaxis] ** 2
        assert np.allclose(linkage(nudged, page.bold())[:, 2], heights, atol=1e-3), "a tie"
    return heights


complete_tree = single_tree


def branches(page):
    """Each bar of the dendrogram, lowest first: its height, and the leaves that hang from it."""
    scale = {y: value for _, y, value in page.figures()}
    leaves = {x: {words} for x, _, words in page.all("text", "x", "y") if len(words) == 1 and words.isalpha()}
    bars = page.all("line", "x1", "x2", "y1", "y2", "stroke-width")
    found = []
    for height, x1, x2 in sorted((scale[y1], x1, x2) for x1, x2, y1, y2, w, _ in bars if w == 2 and y1 == y2):
        ends = [min(leaves, key=lambda x, end=end: abs(x - end)) for end in (x1, x2)]
        leaves[(x1 + x2) / 2] = leaves.pop(ends[0]) | leaves.pop(ends[1])
        found.append((height, leaves[(x1 + x2) / 2]))
    return found


def cut_dendrogram(page):
    cut, first = page.after("height of"), {name: name for name in "ABCDEFGH"}
    for height, names in branches(page):
        assert height != cut, "a merge on the cut"
        first |= dict.fromkeys(names, min(names)) if height < cut else {}
    return [sorted(set(first.values())).index(name) for name in first.values()]


def dendrogram_gap(page):
    heights = [height for height, _ in branches(page)]
    at = least(low - high for low, high in zip([0, *heights], heights, strict=False))
    return [heights[at - 1], heights[at], 8 - at]


def distances_needed(page):
    n, rounds, k = map(int, numbers(page.text))
    return [n * rounds * k, math.comb(n, 2)]


# Life


def board_and_counts(page):
    figures = page.figures()
    top, left = min(y for _, y, _ in figures), min(x for x, _, _ in figures)
    cols = {x: int(value) for x, y, value in figures if y == top}
    rows = {y: int(value) for x, y, value in figures if x == left}
    board = np.zeros((len(rows), len(cols)), dtype=int)
    for x, y, _ in page.all("circle", "cx", "cy"):
        board[rows[y], cols[x]] = 1
    return board, signal.convolve2d(board, [[1, 1, 1], [1, 0, 1], [1, 1, 1]], "same")


def life_neighbours(page):
    return board_and_counts(page)[1][int(page.after("of row"))]


def life_generation(page):
    board, counts = board_and_counts(page)
    return (counts == 3) | (counts == 2) & (board == 1)


def life_census(page):
    board, counts = board_and_counts(page)
    return [sum(counts[board == 0] == 3), sum(counts[board == 1] <= 1), sum(counts[board == 1] >= 4)]


# Maps


def winning_unit(page):
    units, x = page.rows[0] + page.rows[1], page.between("input", "and what")
    return [*divmod(nearest(x, units), 3), min(apart(x, unit) for unit in units)]


def neighbourhood_strengths(page):
    bell = stats.multivariate_normal(
        floats(page.between("column)", "and")), float(page.after(r"\sigma = ")) ** 2
    )
    return bell.pdf(floats(page.points("units at", "in that"))) / bell.pdf(bell.mean)


def som_pull(page):
    w, x, eta = page.between("weights are", "from"), page.after("$x = "), page.after(r"\eta = ")
    h, winner = page.between("$h$ be", "What"), least(abs(x - unit) for unit in w)
    return [unit + eta * h[abs(i - winner)] * (x - unit) for i, unit in enumerate(w)]


def competitive_learning(page):
    w = page.between("weights", "They")
    for x in page.between("inputs", "in that"):
        winner = least(abs(x - unit) for unit in w)
        w[winner] += page.after(r"\eta = ") * (x - w[winner])
    return w


def decayed_value(page):
    start, _, end, steps, t = numbers(page.text)
    return np.geomspace(float(start), float(end), int(steps) + 1)[int(t)]


def u_matrix_row(page):
    w, row, places = page.table, int(page.after("along row")), list(product(range(2), range(3)))
    return [
        mean(abs(w[r][c] - w[row][col]) for r, c in places if abs(r - row) + abs(c - col) == 1)
        for col in range(3)
    ]


def read_u_matrix(page):
    U = floats([value for _, _, value in page.figures()]).reshape(6, 9)
    assert not np.any((U > 3) & (U < 6)), "a unit that is neither high nor low"
    valleys, count = ndimage.label(U < 4)
    assert ndimage.label(U < 4, np.ones((3, 3)))[1] == count, "valleys that touch at a corner"
    sizes = np.bincount(valleys.ravel())[1:]
    return [count, sizes.max(), sizes.min()]


# Evaluation


def cluster_densities(page):
    clusters = page.points("the points", "Cluster"), page.points("Cluster 1 holds", "Find")
    return [len(cluster) * floats(cluster).var(axis=0).sum() for cluster in clusters]


def prototype_error(page):
    units = page.points("weights", "Find")
    return sum(apart(x, units[nearest(x, units)]) for x in page.columns)


def unseen_points(page):
    clusters = [[[x] for x in numbers(held)] for held in re.findall(r"holds (.*?)\. ", page.text)]
    centroids = [middle(cluster) for cluster in clusters]
    assert one_round(sum(clusters, []), centroids) == centroids, "k-means could not have ended there"
    return [nearest(x, centroids) for x in page.points("unseen marks", "in that", 1)]


def point_silhouette(page):
    clusters = [numbers(group) for group in re.findall(r"\{(.*?)\}", page.text)]
    marks, labels = sum(clusters, []), [j for j, cluster in enumerate(clusters) for _ in cluster]
    return silhouette_samples(floats(marks)[:, np.newaxis], labels)[marks.index(page.after("of the mark "))]
