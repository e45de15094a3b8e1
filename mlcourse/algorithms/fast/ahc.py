"""The merges of `ahc.steps`, found in O(n²) time for `ahc.fit`.

Each kernel gives (i, j, height), where i and j are rows of X: one from each of the clusters that merge. The height
is squared, except for average linkage.
"""

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from math import sqrt

import numpy as np

from . import Ticker
from .nearest import chunks, middle, squared_between

Merges = Iterable[tuple[int, int, float]]

TIE = 1 + 1e-12  # Distances this close are equal by hand, and differ only by rounding.
TOO_CLOSE = 1e-4  # Rounding spoils a product from `lift` that is below this share of ‖x‖².
BY_HAND = 1_000  # Up to this many rows, ties fall as they do in the lecture's procedure.
MAX_FOR_SINGLE = 200_000
MAX_ROWS = 20_000  # a table of 3.2 GB


def all_merges(X: np.ndarray, linkage: str, measure: Callable, tick: Ticker) -> np.ndarray:
    """The linkage matrix, from whichever kernel suits. `measure(A, B, linkage)` is the linkage's definition."""
    by_hand = len(X) <= BY_HAND
    in_order, by_means = by_hand or linkage == "centroid", {"ward": ward_in_rounds, "centroid": closest_means}
    if linkage in by_means and BY_HAND < len(X) <= MAX_ROWS and (found := by_means[linkage](X)):
        kernel = found
    elif in_order:
        kernel = closest_first(X, linkage, exact=by_hand)
    else:
        kernel = spanning_tree(X) if linkage == "single" else neighbour_chain(X, linkage)
    merges, members = [], [[i] for i in range(len(X)) if by_hand]
    for i, j, height in kernel:
        if by_hand and linkage not in ("single", "complete"):
            # Measured from the points, so that 11.5 by hand is not 11.499… when it meets a threshold.
            merges.append((i, j, measure(*sorted((X[members[i]], X[members[j]]), key=len), linkage)))
            members[i] = sorted(members[i] + members[j])
        else:
            merges.append((i, j, height if linkage == "average" else sqrt(height)))
        if tick.shown:
            tick(f"Merge {len(merges):,} of {len(X) - 1:,}")
    matrix = linkage_matrix(merges if in_order else sorted(merges, key=lambda merge: merge[2]))
    if linkage != "centroid":  # Only centroid linkage can truly step down; elsewhere it is rounding.
        matrix[:, 2] = np.maximum.accumulate(matrix[:, 2])
    return matrix


def closest_first(X: np.ndarray, linkage: str, *, exact: bool) -> Merges:
    """The lecture's order, ties and all. A floor under each row's distances saves searching the table."""
    D = distance_table(X, linkage, exact=exact)
    sizes, floors, gone = np.ones(len(X)), D.min(axis=1), np.zeros(len(X))
    tie = TIE if linkage == "average" else TIE**2

    def raise_floor(row: int) -> bool:
        old, floors[row] = floors[row], (D[row] + gone).min()
        return floors[row] > old

    for _ in range(len(X) - 1):
        while True:
            lowest = int(floors.argmin())
            limit = floors[lowest] * tie
            i = int((floors <= limit).argmax())
            if not raise_floor(i) and (i == lowest or not raise_floor(lowest)):
                break
        i, j = sorted((i, int((D[i] + gone <= limit).argmax())))
        yield i, j, D[i, j]
        gone[j] = floors[j] = np.inf
        merged = merged_row(D, i, j, sizes, linkage) + gone
        merged[i] = np.inf
        D[i] = D[:, i] = merged
        sizes[i] += sizes[j]
        np.minimum(floors, merged, out=floors)
        floors[i] = merged.min()


def closest_means(X: np.ndarray) -> Merges | None:
    """Centroid linkage from the means alone. A cluster looks for its nearest when made, and again if that one goes.

    Returns None, to leave the work to the table, if rounding matters or if there are many columns.
    """
    if X.shape[1] > 32:
        return None
    n, means, (left, right, _), merges = len(X), X - middle(X), lift(X), []
    # The clusters that are left are kept in the first m places.
    names, places, sizes, rows = list(range(n)), {i: i for i in range(n)}, [1] * n, list(range(n))

    def search(place: int) -> tuple[float, int, int]:
        squared = left[place] @ right[:, : len(places)]
        squared[place] = np.inf
        return squared.item(j := squared.argmin()), names[place], names[j]

    pairs = sorted(map(search, range(n)))
    for m in range(n - 1, 0, -1):
        while (pair := heappop(pairs))[1] not in places or pair[2] not in places:
            if pair[1] in places:
                heappush(pairs, search(places[pair[1]]))
        i, j = sorted(map(places.pop, pair[1:]))
        gap = means[j] - means[i]
        if 0 < (squared := gap @ gap) < 1e-9 * right[-1, i]:
            return None
        merges.append((rows[i], rows[j], squared))
        sizes[i] += sizes[j]
        mean = right[:-2, i] = means[i] = means[i] + gap * (sizes[j] / sizes[i])
        left[i, :-2] = -2 * mean
        left[i, -2] = right[-1, i] = mean @ mean
        for kept in (means, left, right.T, names, sizes, rows):
            kept[j] = kept[m]
        names[i] = n + m
        places.update({names[place]: place for place in (i, j) if place < m})
        heappush(pairs, search(i))
    return merges


def ward_in_rounds(X: np.ndarray) -> Merges | None:
    """Ward's linkage from the means alone: each round merges all the pairs that are each other's nearest.

    Returns None, to leave the work to the table, if rounding matters or if rounds gain little, as with many ties.
    """
    n, means = len(X), X - middle(X)
    rows, sizes, partners, stale = np.arange(n), np.ones(n), np.zeros(n, dtype=int), np.arange(n)
    merges: list[tuple[int, int, float]] = []
    searches = 0
    while (m := len(rows)) > 1:
        (left, right, norms), halves = lift(means), 0.5 / sizes
        for block in (stale[part] for part in chunks(len(stale), m)):
            costs = left[block] @ right
            if m < n:
                costs /= halves[block, None] + halves
            costs[np.arange(len(block)), block] = np.inf
            partners[block] = costs.argmin(axis=1)
        a = np.flatnonzero((partners[partners] == np.arange(m)) & (partners > np.arange(m)))
        b, searches = partners[a], searches + len(stale) + 16
        squared = squared_between(means, a, means, b)
        if searches > 8 * n or np.any((squared > 0) & (squared < 1e-9 * norms[a])):
            return None
        merges += zip(rows[a], rows[b], squared / (halves[a] + halves[b]), strict=True)
        sizes[a] += sizes[b]
        means[a] += (means[b] - means[a]) * (sizes[b] / sizes[a])[:, None]
        kept = ~np.isin(np.arange(m), b)
        stale = np.flatnonzero(np.isin(partners[kept], [a, b]))
        rows, sizes, means, partners = rows[kept], sizes[kept], means[kept], kept.cumsum()[partners[kept]] - 1
    return merges


def neighbour_chain(X: np.ndarray, linkage: str) -> Merges:
    """Walk from cluster to nearest cluster until two are each other's nearest, and merge those.

    With complete, average and Ward linkage no merge brings a cluster nearer than its parts were, so the
    lecture's procedure would merge that pair too, sooner or later.
    """
    n = len(X)
    D, sizes, gone = distance_table(X, linkage), np.ones(n), np.zeros(n)
    # Writing down a column is slow. So a merge writes only its own row, and others catch up when they are read.
    made, read = np.zeros(n, dtype=np.int32), [0] * n
    chain, on_chain = [0], {0}

    def catch_up(i: int, now: int) -> np.ndarray:
        row = D[i]
        if read[i] < now:
            newer = (made > read[i]).nonzero()[0]
            row[newer] = D[:, i][newer]
            row += gone
            read[i] = now
        return row

    for now in range(n - 1):
        while (j := int(catch_up(chain[-1], now).argmin())) not in on_chain:
            chain.append(j)
            on_chain.add(j)
        j, i = chain.pop(), chain.pop()
        yield i, j, catch_up(i, now)[j]
        D[i] = merged_row(D, i, j, sizes, linkage)
        sizes[i] += sizes[j]
        gone[j], made[j] = np.inf, 0
        made[i] = read[i] = now + 1
        if chain:
            on_chain -= {i, j}
        else:
            chain, on_chain = [i], {i}


def spanning_tree(X: np.ndarray) -> Merges:
    """Single linkage with no table: grow a tree by its nearest point each time (Prim's algorithm).

    Each cluster is then an unbroken run of the order in which the points joined.
    """
    n, d = X.shape
    if n > MAX_FOR_SINGLE:
        raise ValueError(f"{n:,} rows are too many for AHC: the limit is {MAX_FOR_SINGLE:,}. Use a sample.")
    left, right, norms = lift(X)
    waiting, least, place, last = np.arange(n), np.full(n, np.inf), 0, 0
    for m in range(n - 1, 0, -1):
        # The points still waiting are kept in the first m places.
        right[:, place], waiting[place], least[place] = right[:, m], waiting[m], least[m]
        squared = left[last] @ right[:, :m]
        if squared[squared.argmin()] < TOO_CLOSE * norms[last]:
            close = (squared < TOO_CLOSE * norms[last]).nonzero()[0]
            squared[close] = np.square(X[waiting[close]] - X[last]).sum(axis=1)
        place = int(np.minimum(least[:m], squared, out=least[:m]).argmin())
        previous, last = last, waiting.item(place)
        yield previous, last, least.item(place)


def linkage_matrix(merges: list[tuple[int, int, float]]) -> np.ndarray:
    """Number the clusters as SciPy does: the points first, and then n + t for the t-th merge."""
    n = len(merges) + 1
    parent, sizes, rows = list(range(2 * n - 1)), [1] * n, []

    def cluster_of(i: int) -> int:
        while parent[i] != i:
            parent[i] = parent[parent[i]]
            i = parent[i]
        return i

    for made, (i, j, height) in enumerate(merges, start=n):
        a, b = cluster_of(i), cluster_of(j)
        parent[a] = parent[b] = made
        sizes.append(sizes[a] + sizes[b])
        rows.append((a, b, height, sizes[-1]) if a < b else (b, a, height, sizes[-1]))
    return np.array(rows, dtype=float).reshape(-1, 4)


def lift(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows and columns that multiply to ‖x‖² − 2 x·y + ‖y‖², and each ‖x‖², measured from the middle."""
    Z = X - middle(X)
    norms, ones = np.einsum("ij,ij->i", Z, Z), np.ones(len(X))
    return np.column_stack([-2 * Z, norms, ones]), np.column_stack([Z, ones, norms]).T.copy(), norms


def distance_table(X: np.ndarray, linkage: str, *, exact: bool = False) -> np.ndarray:
    """Distances for average linkage, and their squares for the rest, with ∞ on the diagonal."""
    n = len(X)
    too_large = f"{linkage.capitalize()} linkage on {n:,} rows needs {8e-9 * n * n:,.1f} GB of memory"
    advice = "Use a sample of the rows, single linkage or k-means."
    if n > MAX_ROWS:
        raise ValueError(f"{too_large} for its distance table, and the limit is {MAX_ROWS:,} rows. {advice}")
    try:
        D = np.empty((n, n))
    except MemoryError:
        raise ValueError(f"{too_large}, which is more than this computer has free. {advice}") from None
    left, right, norms = lift(X)
    for rows in chunks(n, n):
        block = D[rows]
        if exact:
            block[:] = 0
            for column in X.T:
                block += (column[rows, None] - column) ** 2
        else:
            np.matmul(left[rows], right, out=block)
            i, j = np.divmod(np.flatnonzero(block < TOO_CLOSE * norms[rows, None]), n)
            block[i, j] = squared_between(X[rows], i, X, j)
        if linkage == "average":
            np.sqrt(block, out=block)
    np.fill_diagonal(D, np.inf)
    return D


def merged_row(D: np.ndarray, i: int, j: int, sizes: np.ndarray, linkage: str) -> np.ndarray:
    """Every cluster's distance to i and j together, from its distance to each (Lance and Williams)."""
    a, b = sizes[i], sizes[j]
    if linkage == "single":
        return np.minimum(D[i], D[j])
    if linkage == "complete":
        return np.maximum(D[i], D[j])
    if linkage == "ward":
        return ((a + sizes) * D[i] + (b + sizes) * D[j] - sizes * D[i, j]) / (a + b + sizes)
    mean = a / (a + b) * D[i] + b / (a + b) * D[j]
    return mean if linkage == "average" else np.maximum(mean - a * b / (a + b) ** 2 * D[i, j], 0)
