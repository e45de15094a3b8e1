"""The comparison explorer: three ways to cluster one set of data."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlcourse import datasets
from mlcourse.algorithms import ahc, evaluation, kmeans, som
from mlcourse.algorithms.inputs import as_count
from mlcourse.plots import layers
from mlcourse.plots.picture import Picture
from mlcourse.plots.plane import plane_of
from mlcourse.plots.style import number
from mlcourse.text import counted, listed

from . import presets
from .ahc import LINKAGES
from .explorer import Scene
from .page import Menu, Switch
from .points import PointExplorer

MAX_POINTS, MAX_COLUMNS, MAX_K = 500, 64, 30
PRESETS: presets.Presets = {
    "blobs": lambda: datasets.blobs(300, 4),
    "rings": datasets.rings,
    "moons": datasets.moons,
    "penguins": datasets.penguins,
    "wine": datasets.wine,
    "digits": datasets.digits,
}
MIXED_UNITS = ("penguins", "wine")
USUAL_K = {"blobs": 4, "rings": 2, "moons": 2, "digits": 10}
SILHOUETTE, AGREEMENT, ERROR = "silhouette", "adjusted Rand", "error ΣEₖ"
BEST = {SILHOUETTE: "Most compact and well apart", AGREEMENT: "Closest to the true labels"}


class ComparisonExplorer(PointExplorer):
    """k-means, AHC and a SOM side by side, with their scores. The SOM is not told k."""

    pace, counts, presets = 900, "k", PRESETS

    def __init__(
        self, data: Any = None, k: int | None = None, *, linkage: str = "single", scaled: bool = False
    ) -> None:
        self.linkage, self.scaled = Menu("Linkage", LINKAGES, linkage), Switch("Standardise", bool(scaled))
        self.offer(data)
        k = USUAL_K.get(self.data.value, 3) if k is None else as_count(k, "k")
        if k > MAX_K:
            raise ValueError(f"The explorer shows at most {MAX_K} clusters, not {k}.")
        self.most = max(12, k)
        super().__init__(self.data, self.linkage, self.scaled, at=k - 1)

    def load(self, data: Any) -> None:
        self.plane = plane_of(data, getattr(data, "labels", None), most=MAX_POINTS, widest=MAX_COLUMNS)
        X, labels = self.plane.X, self.plane.labels
        self.has_classes = labels is not None and len(set(labels.tolist())) < len(X)  # and not just names
        # The first data sets the scales, so that moving one point does not move the rest.
        self.standardised = self.plane.standardised()
        self.middle, self.units = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)

    def slid(self, point: np.ndarray, xy: np.ndarray) -> np.ndarray:
        if not self.scaled.value:
            return super().slid(point, xy)
        return self.middle + self.units * self.seen.moved((point - self.middle) / self.units, xy)

    def reloaded(self) -> None:
        if self.data.value in PRESETS:
            self.scaled.value = self.data.value in MIXED_UNITS
        self.opening = USUAL_K.get(self.data.value, 3) - 1
        self.rerun(self.opening)

    def run(self) -> list[int]:
        self.seen = plane = self.plane
        if self.scaled.value:
            scaled = (plane.X - self.middle) / self.units
            self.seen = self.standardised.holding(scaled, plane.rows, plane.labels)
        X = self.seen.X
        self.tree = ahc.fit(X, self.linkage.value)
        self.found = som.fit(X, seed=0).clusters()
        self.found_scores = self.scores(self.found)
        return list(range(1, min(self.most, len(X)) + 1))

    def scores(self, labels: np.ndarray) -> dict[str, float]:
        X, truth = self.seen.X, self.seen.labels
        names, labels = np.unique(labels, return_inverse=True)
        means = [kmeans.centroid(X[labels == cluster]) for cluster in range(len(names))]
        scores = {ERROR: float(evaluation.cluster_errors(X, means, labels).sum())}
        if len(names) > 1:
            scores[SILHOUETTE] = round(evaluation.silhouette(X, labels), 2)
        if self.has_classes:
            scores[AGREEMENT] = round(evaluation.adjusted_rand_index(truth, labels), 2)
        return scores

    def view(self, k: int, index: int) -> Scene:
        plane = self.seen
        found = {"k-means": kmeans.fit(plane.X, k, seed=0).labels, "AHC": self.tree.cut(k)}
        scores = {name: self.scores(labels) for name, labels in found.items()} | {"SOM": self.found_scores}
        frame, radius, pictures = plane.frame((236, 260)), 0.85 * layers.radius_for(len(plane.X)), []
        for name, labels in (found | {"SOM": self.found}).items():
            # Numbered as they first appear, so that the same cluster tends to have the same colour in each.
            _, firsts, labels = np.unique(labels, return_index=True, return_inverse=True)
            dots = layers.clustered(plane.xy, firsts.argsort().argsort()[labels], radius)
            footer = "\n".join(f"{score}: {number(value, 4)}" for score, value in scores[name].items())
            title = f"{name}: {counted(len(firsts), 'cluster')}"
            pictures.append(Picture(frame, [dots], title, footer=footer, points=plane.xy))
            frame = replace(frame, y_label=None)  # All three share the first one's axis.
        headline = f"k-means and AHC were told k = {k}. The SOM was not, and found {len(set(self.found))}."
        detail = ""
        for score, meaning in BEST.items():
            most = max(theirs.get(score, -1) for theirs in scores.values())
            if best := [name for name, theirs in scores.items() if theirs.get(score) == most]:
                detail += f"{meaning} ({score}): {'all three alike' if len(best) == 3 else listed(best)}.\n"
        return Scene(pictures, headline, detail.strip(), plane.caveats)
