"""The elbow explorer: the distortion curve, beside the clustering for each k."""

from typing import Any

import numpy as np

from mlcourse import datasets
from mlcourse.algorithms import kmeans
from mlcourse.algorithms.inputs import as_count
from mlcourse.errors import plain_errors
from mlcourse.plots import layers
from mlcourse.plots.charts import as_colours
from mlcourse.plots.picture import INK, NOWHERE, RED, Dots, Picture, Pixels, number
from mlcourse.plots.plane import plane_of
from mlcourse.text import counted

from . import presets
from .controls import Control
from .explorer import Scene
from .points import PointExplorer

SIZE = (400, 320)
MAX_POINTS, MAX_PIXELS, MAX_K = 1000, 1500, 32
PRESETS: presets.Presets = {
    "blobs": lambda: datasets.blobs(300, 4),
    "shoppers": lambda: presets.standardised(datasets.shoppers()),
    "towns": lambda: datasets.towns().select("east_km", "north_km"),
    "even spread": presets.even_spread,
    "cat": lambda: datasets.photo("cat"),
    "coffee": lambda: datasets.photo("coffee"),
}


class ElbowExplorer(PointExplorer):
    """Pick k on the distortion curve, and see that clustering, or that photo's colours."""

    pace, counts, presets = 700, "k", PRESETS

    @plain_errors
    def __init__(self, data: Any = None, k: int | None = None, *, max_k: int | None = None) -> None:
        self.first_k = as_count(2 if k is None else k, "k")
        self.max_k = None if max_k is None else as_count(max_k, "max_k")
        if max(self.first_k, self.max_k or 0) > MAX_K:
            raise ValueError(f"The explorer goes up to k = {MAX_K}. For more, use kmeans.elbow.")
        self.offer(data)
        super().__init__(self.data, at=self.first_k - 1)

    def load(self, data: Any) -> None:
        self.photo: np.ndarray | None = None
        if isinstance(data, np.ndarray) and data.ndim == 3:
            stride = int(np.ceil(max(data.shape[:2]) / 480)) or 1
            self.photo = np.round(255 * as_colours(data[::stride, ::stride]))
            self.plane = plane_of(self.photo.reshape(-1, 3), most=MAX_PIXELS)
        else:
            self.plane = plane_of(data, most=MAX_POINTS)

    def tools(self) -> list[Control]:
        return super().tools() if self.photo is None else []

    def memory(self) -> int:
        return self.reached

    def clicked(self, picture: int, xy: np.ndarray) -> None:
        if picture == 0:
            self.go(round(xy[0]) - 1)
        else:
            super().clicked(picture, xy)

    def run(self) -> list[kmeans.KMeans]:
        X = self.plane.X
        most = self.max_k or max(self.first_k, 10 if self.photo is None else 16)
        ks = range(1, min(most, len(X)) + 1)
        self.elbow = kmeans.elbow(X, ks, seed=0, restarts=5 if self.photo is None else 2)
        return list(self.elbow.fits)

    def view(self, fit: kmeans.KMeans, index: int) -> Scene:
        ks, inertias = self.elbow.ks, self.elbow.inertias
        # The curve is drawn only as far as the learner has gone, and a bend needs the k after it too.
        seen = max(self.reached, index)
        bend_is_seen = seen >= min(self.elbow.k, len(self.steps) - 1)
        words = self.words(index, seen, bend_is_seen)
        xy = np.column_stack([ks, inertias])
        frame = layers.curve_frame(ks, inertias, (290, SIZE[1]), "k", "distortion (inertia)")
        drawn = [
            *layers.curve(ks, inertias, seen),
            layers.rings(xy[self.elbow.k - 1] if bend_is_seen else NOWHERE, INK, 11),
            Dots(xy[[index]], RED, "◆", 6.5, opacity=1, glides=True),
        ]
        key = [("◆", RED, "your k (step, or click the chart)")]
        if bend_is_seen:
            key.append(("○", INK, "the sharpest bend"))
        curve = Picture(frame, drawn, "Distortion against k", key, clicks="chooses that k")
        if self.photo is not None:
            notes = [
                f"The colours are learnt from {len(self.plane.X):,} pixels. The strip shows each one's share."
            ]
            return Scene([curve, self.recoloured(self.photo, fit)], *words, notes)
        drawn = [
            layers.clustered(self.plane.xy, fit.labels),
            *layers.crosses(self.plane.project(fit.centroids)),
        ]
        title, key = counted(index + 1, "cluster"), [("✚", INK, "centroid")]
        clusters = Picture(self.plane.frame(SIZE), drawn, title, key, points=self.plane.xy)
        return Scene([curve, clusters], *words, self.plane.caveats)

    def recoloured(self, photo: np.ndarray, fit: kmeans.KMeans) -> Picture:
        height, width, _ = photo.shape
        palette = fit.centroids / 255
        pixels = palette[fit.predict(photo.reshape(-1, 3))].reshape(photo.shape)
        dark_to_light = fit.labels[np.argsort(palette.sum(axis=1)[fit.labels], kind="stable")]
        strip = palette[dark_to_light[np.linspace(0, len(fit.labels) - 1, width).astype(int)]]
        pixels = np.vstack(
            [pixels, np.ones((height // 80, width, 3)), np.tile(strip, (1 + height // 10, 1, 1))]
        )
        frame = layers.grid_frame(pixels.shape, (SIZE[0] + 50, SIZE[1] + 20))
        return Picture(
            frame, [Pixels(np.clip(pixels, 0, 1), smooth=width > 100)], counted(len(palette), "colour")
        )

    def words(self, index: int, seen: int, bend_is_seen: bool) -> tuple[str, str]:
        inertias, k = self.elbow.inertias, index + 1
        saved = 1 - np.divide(
            inertias[1:], inertias[:-1], out=np.ones(len(inertias) - 1), where=inertias[:-1] > 0
        )
        detail = (
            f"That is {saved[index - 1]:.0%} less than with k = {k - 1}."
            if index
            else "One centroid stands for everything."
        )
        if index < min(seen, len(inertias) - 1):
            detail += f" One more would save {saved[index]:.0%} of what is left."
        if k == self.elbow.k and bend_is_seen:
            detail += " The curve bends most here. Is it a real elbow, or a gentle slope?"
        return f"With k = {k} the distortion is {number(inertias[index], 4)}.", detail


elbow_explorer = ElbowExplorer
