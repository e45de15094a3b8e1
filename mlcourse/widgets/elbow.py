"""The elbow explorer: the distortion curve, beside the clustering for each k."""

from typing import Any

import ipywidgets as ui
import numpy as np

from mlcourse import datasets
from mlcourse.algorithms import kmeans
from mlcourse.algorithms.inputs import as_count
from mlcourse.errors import plain_errors
from mlcourse.plots import layers
from mlcourse.plots.charts import as_colours
from mlcourse.plots.look import INK, RED, number
from mlcourse.plots.picture import NOWHERE, Dots, Picture, Pixels
from mlcourse.plots.plane import plane_of
from mlcourse.text import counted

from . import presets
from .explorer import View
from .points import PointExplorer

SIZE = (400, 320)
MAX_POINTS, MAX_PIXELS, MAX_K = 1000, 1500, 32
PRESETS: presets.Presets = {
    "blobs": lambda: datasets.blobs(300, 4),
    "shoppers": lambda: presets.standardised(datasets.shoppers()),
    "towns": lambda: datasets.towns().select("east_km", "north_km"),
    "even spread": presets.even_spread,
}
PHOTOS = ("cat", "coffee")


@plain_errors
def elbow_explorer(data: Any = None, k: int | None = None, *, max_k: int | None = None) -> ui.Widget:
    """Pick k on the distortion curve, and see that clustering, or that photo's colours."""
    return ElbowExplorer(data, k, max_k)


class ElbowExplorer(PointExplorer):
    pace, counts = 700, "k"

    def __init__(self, data: Any, k: int | None, max_k: int | None) -> None:
        super().__init__()
        self.given, self.first_k = data, as_count(2 if k is None else k, "k")
        self.max_k = None if max_k is None else as_count(max_k, "max_k")
        if max(self.first_k, self.max_k or 0) > MAX_K:
            raise ValueError(f"The explorer goes up to k = {MAX_K}. For more, use kmeans.elbow.")
        self.data = self.data_menu(data, [*PRESETS, *PHOTOS])
        self.load()
        self.begin([self.data], at=self.first_k - 1)

    def load(self) -> None:
        name = self.data.value
        data = datasets.photo(name) if name in PHOTOS else PRESETS[name]() if name in PRESETS else self.given
        self.photo: np.ndarray | None = None
        if isinstance(data, np.ndarray) and data.ndim == 3:
            stride = int(np.ceil(max(data.shape[:2]) / 480)) or 1
            self.photo = np.round(255 * as_colours(data[::stride, ::stride]))
            self.plane = plane_of(self.photo.reshape(-1, 3), most=MAX_PIXELS)
        else:
            self.plane = plane_of(data, most=MAX_POINTS)

    def reload(self) -> None:
        self.load()
        self.rerun(self.player.index)

    def clicked(self, picture: int, xy: np.ndarray) -> None:
        if picture == 0:
            self.player.go(round(xy[0]) - 1)
        else:
            super().clicked(picture, xy)

    def best_step(self) -> int:
        return self.player.index

    def run(self) -> list[kmeans.KMeans]:
        X = self.plane.X
        most = self.max_k or max(self.first_k, 10 if self.photo is None else 16)
        ks = range(1, min(most, len(X)) + 1)
        self.elbow = kmeans.elbow(X, ks, seed=0, restarts=5 if self.photo is None else 2)
        return list(self.elbow.fits)

    @property
    def bend_is_seen(self) -> bool:
        """The curve is drawn only as far as the learner has gone, and a bend needs the k after it too."""
        return self.reached >= min(self.elbow.k, len(self.steps) - 1)

    def view(self, index: int) -> View:
        ks, inertias, fit = self.elbow.ks, self.elbow.inertias, self.steps[index]
        xy = np.column_stack([ks, inertias])
        frame = layers.curve_frame(ks, inertias, (290, SIZE[1]), "k", "distortion (inertia)")
        drawn = [
            *layers.curve(ks, inertias, self.reached),
            layers.rings(xy[self.elbow.k - 1] if self.bend_is_seen else NOWHERE, INK, 11),
            Dots(xy[[index]], RED, "◆", 6.5, opacity=1),
        ]
        key = [("◆", RED, "your k (step, or click the chart)")] + [
            ("○", INK, "the sharpest bend")
        ] * self.bend_is_seen
        curve = Picture(frame, drawn, "Distortion against k", key)
        if self.photo is not None:
            notes = [
                f"The colours are learnt from {len(self.plane.X):,} pixels. The strip shows each one's share."
            ]
            return View([curve, self.recoloured(self.photo, fit)], *self.words(index), notes)
        drawn = [
            layers.clustered(self.plane.xy, fit.labels),
            *layers.crosses(self.plane.project(fit.centroids)),
        ]
        title, key = counted(index + 1, "cluster"), [("✚", INK, "centroid")]
        clusters = Picture(self.plane.frame(SIZE), drawn, title, key, points=self.plane.xy)
        return View([curve, clusters], *self.words(index), self.plane.caveats)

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

    def words(self, index: int) -> tuple[str, str]:
        inertias, k = self.elbow.inertias, index + 1
        saved = 1 - np.divide(
            inertias[1:], inertias[:-1], out=np.ones(len(inertias) - 1), where=inertias[:-1] > 0
        )
        detail = (
            f"That is {saved[index - 1]:.0%} less than with k = {k - 1}."
            if index
            else "One centroid stands for everything."
        )
        if index < min(self.reached, len(inertias) - 1):
            detail += f" One more would save {saved[index]:.0%} of what is left."
        if k == self.elbow.k and self.bend_is_seen:
            detail += " The curve bends most here. Is it a real elbow, or a gentle slope?"
        return f"With k = {k} the distortion is {number(inertias[index], 4)}.", detail
