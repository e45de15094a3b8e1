"""Reading the clusters off a trained map, with no k given. It takes two looks.

`pools` assumes nothing about shape, and so needs a clear gap. `patches` then divides each pool: it assumes smooth
hills, and so can part groups that touch from few rows.
"""

import numpy as np

from ..fast.nearest import nearest, totals
from .patches import divide
from .pools import flood

MAX_ROWS = 5_000  # A larger table is judged by a sample.


def cluster_units(X: np.ndarray, units: np.ndarray, won: np.ndarray) -> np.ndarray:
    """The cluster of each unit, given the unit that won each row. Cluster 0 has the most rows."""
    sample, winners = _fair_sample(X, won)
    occupied, home = np.unique(winners, return_inverse=True)
    # Its neighbours can drag a unit out into empty space, so stand it at the mean of its own rows.
    places = np.divide(*totals(sample, home, len(occupied)))
    pools, found = flood(sample, home, places), np.full(len(places), -1)
    for pool in np.unique(pools):
        rows = pools[home] == pool
        members, own_home = np.unique(home[rows], return_inverse=True)
        found[members] = found.max() + 1 + divide(sample[rows], own_home)
    clusters = found[nearest(units, places)]
    clusters[occupied] = found
    largest_first = np.argsort(-np.bincount(clusters[won]), kind="stable")
    return np.argsort(largest_first)[clusters]


def _fair_sample(X: np.ndarray, won: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows and their winners, without the false peaks that repeated rows would make."""
    rng = np.random.default_rng(0)
    if len(X) > MAX_ROWS:
        rows = rng.choice(len(X), MAX_ROWS, replace=False)
        X, won = X[rows], won[rows]
    distinct = np.unique(X, axis=0, return_index=True)[1]
    steps = np.array([min(np.diff(np.unique(column)), default=0.0) for column in X.T])
    varied = steps > 0
    log_cells = np.log1p(np.ptp(X, axis=0)[varied] / steps[varied]).sum()
    # n rows on a grid of under n² cells repeat by chance, as birthdays do. Undo the rounding.
    if len(distinct) < len(X) and (log_cells < 2 * np.log(len(X)) or len(distinct) ** 2 <= len(X)):
        return X + steps * rng.uniform(-0.5, 0.5, X.shape), won
    return X[distinct], won[distinct]  # Any other repeat is a copy, and is no new evidence.
