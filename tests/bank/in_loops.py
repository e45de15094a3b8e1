"""An answer to each twist, in plain loops, whose constants are read from the wording as a student reads them."""

import math
import re
from statistics import fmean, median

from tests.bank.from_the_page import numbers

SUMMARIES = {"least": min, "greatest": max, "mean": fmean, "median": median, "sum": sum}


def after(wording, words, skip=0):
    return float(numbers(wording.split(words, 1)[1])[skip])


def bold(wording):
    return re.search(r"\*\*(\w+)\*\*", wording)[1]


def measure_in(wording):
    formula = wording.split("between two of them is $")[1].split("$")[0]
    weights = [int(weight) for weight in re.findall(r"(\d) [|(]x", formula)]

    def distance(x, y):
        if "sqrt" in formula:
            return math.sqrt(sum(w * (a - b) ** 2 for w, a, b in zip(weights, x, y, strict=True)))
        return (max if "max" in formula else sum)(
            w * abs(a - b) for w, a, b in zip(weights, x, y, strict=True)
        )

    return distance


def named_measure(wording):
    return (
        math.dist
        if "Euclidean" in wording
        else lambda x, y: sum(abs(a - b) for a, b in zip(x, y, strict=True))
    )


def on_the_grid(wording, a, b):
    return (max if "the greater of" in wording else sum)([abs(a[0] - b[0]), abs(a[1] - b[1])])


def total(w, x):
    return sum(weight * value for weight, value in zip(w, [1, *x], strict=True))


def members(X, labels, j):
    return [x for x, label in zip(X, labels, strict=True) if label == j]


def grid(rows, cols, value):
    return [[value(r, c) for c in range(cols)] for r in range(rows)]


def unsure_predict(wording, w, X):
    high, low = after(wording, "$s > "), after(wording, "$s < ")
    return [(total(w, x) > high) - (total(w, x) < low) for x in X]


def margin_epoch(wording, w, X, c, eta):
    margin, boosted, boost = (
        after(wording, "c s < "),
        after(wording, "target is"),
        after(wording, "target is", 1),
    )
    for x, target in zip(X, c, strict=True):
        if target * total(w, x) < margin:
            step = eta * target * (boost if target == boosted else 1)
            w = [weight + step * value for weight, value in zip(w, [1, *x], strict=True)]
    return w


def shrinking_epoch(wording, w, X, c, eta):
    strength = {1: after(wording, "multiplied by"), -1: after(wording, "+1 and by")}
    new = [w[0], *(weight * after(wording, "bias** by") for weight in w[1:])]
    for x, target in zip(X, c, strict=True):
        if (total(w, x) > 0) != (target > 0):
            new = [
                weight + eta * target * strength[target] * value
                for weight, value in zip(new, [1, *x], strict=True)
            ]
    return new


def weighted_table(wording, X):
    distance = measure_in(wording)
    return [[distance(x, y) for y in X] for x in X]


def robust_scale(wording, X):
    low, high, columns = after(wording, "result below"), after(wording, "any above"), []
    for column in zip(*X, strict=True):
        left = [value - median(column) for value in column]
        if "absolute" in wording:
            spread = fmean(map(abs, left))
        else:
            spread = (
                (max(column) - min(column)) / 4 if "quarter" in wording else math.hypot(*left) / len(X) ** 0.5
            )
        columns.append([min(high, max(low, value / spread)) if spread else 0 for value in left])
    return [list(row) for row in zip(*columns, strict=True)]


def weighted_assign(wording, X, centroids):
    distance = measure_in(wording)
    return [min(reversed(range(len(centroids))), key=lambda j: distance(x, centroids[j])) for x in X]


def weighted_update(wording, X, labels, centroids):
    heavy, edge, light = (int(after(wording, "has weight", skip)) for skip in range(3))
    column, moved = 0 if "first feature" in wording else -1, []
    for j, old in enumerate(centroids):
        repeated = [x for x in members(X, labels, j) for _ in range(heavy if x[column] > edge else light)]
        moved.append([fmean(feature) for feature in zip(*repeated, strict=True)] or old)
    return moved


def cautious_update(wording, X, labels, centroids):
    share, moved = after(wording, "centroid moves"), []
    target = median if "median" in wording else lambda values: (min(values) + max(values)) / 2
    for j, old in enumerate(centroids):
        own = members(X, labels, j)
        if len(own) < after(wording, "fewer than"):
            moved.append(old)
        else:
            moved.append([(1 - share) * at + share * target([x[i] for x in own]) for i, at in enumerate(old)])
    return moved


def capped_inertia(wording, X, centroids, labels):
    cap, price = after(wording, "never more than"), after(wording, "a further")
    return sum(
        min(cap, math.dist(x, centroids[j]) ** 2) for x, j in zip(X, labels, strict=True)
    ) + price * len({*labels})


def other_seeding(wording, X, centroids):
    power, extra = re.search(r"\$D\^?(\d?) \+ (\d+)\$", wording).groups()
    nearest = [min(named_measure(wording)(x, m) for m in centroids) for x in X]
    scores = [D and D ** int(power or 1) + int(extra) for D in nearest]
    return [score / sum(scores) for score in scores]


def weighted_linkage(wording, A, B, linkage):
    distance = measure_in(wording)
    return {"single": min, "complete": max, "average": fmean}[linkage]([distance(a, b) for a in A for b in B])


def allowed_pair(wording, D):
    apart, floor = after(wording, "i` is at least"), after(wording, "]` is at least")
    pairs = [
        (D[i][j], -i, -j) for i in range(len(D)) for j in range(len(D)) if j - i >= apart and D[i][j] >= floor
    ]
    return -min(pairs)[1], -min(pairs)[2]


def blended_linkage(wording, A, B, linkage):
    few, distance = int(after(wording, "the mean of the")), named_measure(wording)
    between = sorted(distance(a, b) for a in A for b in B)
    L, G = fmean(between[:few]), fmean(between[::-1][:few])
    blend = after(wording, '"complete"`') * L + after(wording, "L + ") * G
    return {"single": L, "complete": G, "average": blend}[linkage]


def other_life(wording, board):
    born, stays = (numbers(part) for part in re.findall(r"exactly ([\d, or]+)", wording))
    live = {(r, c) for r, row in enumerate(board) for c, cell in enumerate(row) if cell}

    def lives(r, c):
        around = sum((r + i, c + j) in live for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)
        return int(around in (stays if board[r][c] else born))

    return grid(len(board), len(board[0]), lives)


def weighted_neighbours(wording, board):
    upright, level, corner = (after(wording, "score:", skip) for skip in range(3))
    rows, cols, sideways = len(board), len(board[0]), "left and right edges are joined" in wording

    def cell(r, c):
        r, c = (r, c % cols) if sideways else (r % rows, c)
        return board[r][c] if 0 <= r < rows and 0 <= c < cols else 0

    def score(r, c):
        corners = cell(r - 1, c - 1) + cell(r - 1, c + 1) + cell(r + 1, c - 1) + cell(r + 1, c + 1)
        beside, over_and_under = cell(r, c - 1) + cell(r, c + 1), cell(r - 1, c) + cell(r + 1, c)
        return upright * over_and_under + level * beside + corner * corners

    return grid(rows, cols, score)


def other_neighbourhood(wording, shape, winner, sigma):
    scale, power = re.search(r"\(1 \+ (\d+) \(g / \\sigma\)\^?(\d?)\)", wording).groups()
    reach = after(wording, "$g > ")

    def h(r, c):
        g = on_the_grid(wording, (r, c), winner)
        return (g <= reach) / (1 + int(scale) * (g / sigma) ** int(power or 1))

    return grid(*shape, h)


def pull_and_push(wording, weights, x, eta, sigma):
    near, far = after(wording, "for the winner,"), after(wording, r"\sigma$, and")
    places = [(r, c) for r in range(len(weights)) for c in range(len(weights[0]))]
    winner = min(reversed(places), key=lambda place: math.dist(weights[place[0]][place[1]], x))

    def moved(r, c):
        h = 1 if (r, c) == winner else near if on_the_grid(wording, (r, c), winner) <= sigma else far
        return [w + eta * h * (value - w) for w, value in zip(weights[r][c], x, strict=True)]

    return grid(len(weights), len(weights[0]), moved)


def other_u_matrix(wording, weights):
    units = {(r, c): unit for r, row in enumerate(weights) for c, unit in enumerate(row)}
    distance, summary = measure_in(wording), SUMMARIES[bold(wording)]

    def height(r, c):
        return summary(
            [distance(units[r, c], unit) for at, unit in units.items() if math.dist(at, (r, c)) == 1]
        )

    return grid(len(weights), len(weights[0]), height)


def runner_up_error(wording, X, prototypes):
    first, second = after(wording, "error is"), after(wording, "plus")
    ordered = [sorted(math.dist(x, m) ** 2 for m in prototypes) for x in X]
    return SUMMARIES[re.search(r"Return the (\w+)", wording)[1]](
        [first * a + second * b for a, b, *_ in ordered]
    )


def cluster_spreads(wording, X, centroids, labels):
    distance, summary = measure_in(wording), SUMMARIES[bold(wording)]
    return [summary([distance(x, m) for x in members(X, labels, j)] or [0]) for j, m in enumerate(centroids)]
