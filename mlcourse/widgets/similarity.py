"""The similarity explorer: who counts as a neighbour depends on the measure, and on the units."""

from collections import Counter
from typing import Any

import numpy as np

from mlcourse import datasets
from mlcourse.algorithms import distances
from mlcourse.algorithms.inputs import as_classes, as_count
from mlcourse.plots import layers
from mlcourse.plots.picture import NOWHERE, Dots, Frame, Handles, Layer, Lines, Picture
from mlcourse.plots.plane import plane_of
from mlcourse.plots.style import INK, RED, colour_of, number, shape_of

from . import presets
from .explorer import Scene
from .page import Menu, Switch
from .points import DRAG, PointExplorer

MAX_POINTS, MAX_NEIGHBOURS, MAX_CLASSES = 600, 40, 10
PRESETS: presets.Presets = {
    "penguins": lambda: datasets.penguins().select("bill_length_mm", "body_mass_g"),
    "body measurements": presets.people,
    "even spread": presets.even_spread,
}
CLICKS = "moves the probe, or adds or removes a point, as chosen above"
DIAMOND = np.array([[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]])


class SimilarityExplorer(PointExplorer):
    """Drag a probe, and see its nearest neighbours change with the measure and the scaling."""

    pace, counts, editable, presets = 300, "Neighbours", ("plane", "probe"), PRESETS

    def __init__(
        self, data: Any = None, *, measure: str = "euclidean", scaled: bool = False, neighbours: int = 12
    ) -> None:
        neighbours = as_count(neighbours, "neighbours")
        self.most = max(MAX_NEIGHBOURS, neighbours)
        self.measure = Menu("Measure", {"euclidean": "Euclidean", "manhattan": "Manhattan"}, measure)
        self.scaled = Switch("Standardise", bool(scaled))
        self.offer(data)
        super().__init__(self.data, self.measure, self.scaled, at=neighbours - 1)

    def load(self, data: Any) -> None:
        self.plane = plane_of(data, getattr(data, "labels", None), most=MAX_POINTS)
        self.probe, labels = np.quantile(self.X, 0.3, axis=0), self.plane.labels
        few = labels is not None and len(set(labels.tolist())) <= MAX_CLASSES
        self.classes = as_classes(labels)[0] if few else np.array([])

    def dragged(self, name: str, index: int, xy: np.ndarray) -> None:
        if name == "probe":
            self.probe_at(xy)
        else:
            super().dragged(name, index, xy)

    def clicked(self, picture: int, xy: np.ndarray) -> None:
        if picture == 0 and self.tool.value == DRAG:
            self.probe_at(xy)
        else:
            super().clicked(picture, xy)

    def probe_at(self, xy: np.ndarray) -> None:
        self.probe = self.plane.moved(self.probe, xy)
        self.rerun()

    def run(self) -> list[tuple[int, float]]:
        """Each neighbour's row and distance, nearest first."""
        X, scaled = self.X, self.scaled.value
        self.groups: np.ndarray | None = None
        if len(self.classes):
            self.groups = (np.asarray(self.plane.labels)[:, None] == self.classes).argmax(axis=1)
        self.units = np.where(scaled & (np.ptp(X, axis=0) > 0), X.std(axis=0), 1)
        self.seen = plane_of(distances.standardise(X) if scaled else X)
        self.seen_probe = (self.probe - scaled * X.mean(axis=0)) / self.units
        self.order = 1 if self.measure.value == "manhattan" else 2
        gaps = np.linalg.norm(self.seen.X - self.seen_probe, self.order, axis=1)
        return [(row, gaps[row]) for row in np.argsort(gaps, kind="stable")[: self.most].tolist()]

    def view(self, step: Any, index: int) -> Scene:
        near, reach = [row for row, _ in self.steps[: index + 1]], self.steps[index][1]
        plane, seen = self.plane, self.seen
        unit = DIAMOND if self.measure.value == "manhattan" else layers.circle(np.zeros(2), 1)
        outline = reach * unit if plane.X.shape[1] == 2 else NOWHERE
        probe, seen_probe = plane.project(self.probe), seen.project(self.seen_probe)
        key = [(shape_of(i), colour_of(i), str(name)) for i, name in enumerate(self.classes)]
        key += [("✚", RED, "probe (drag it)"), ("○", INK, "neighbour")]
        key.append(("━", RED, "equally far from the probe"))
        drawn = self.drawn(plane.xy, near, probe, outline * self.units[:2])
        drawn.append(Handles("probe", probe[None], RED))
        usual = Picture(plane.frame((400, 320)), drawn, "The data", key, points=plane.xy, clicks=CLICKS)
        # Always to scale, however flat that makes the data, because flat is how the measure sees it.
        middle = (seen.xy.max(axis=0) + seen.xy.min(axis=0)) / 2
        half = 0.58 * np.ptp(seen.xy, axis=0).max() or 1
        across, up = (f"{n} (standardised)" if n and self.scaled.value else n for n in plane.names)
        x, y = ((m - half, m + half) for m in middle)
        drawn = [*self.drawn(seen.xy, near, seen_probe, outline), Dots(seen_probe[None], RED, "✚", 6, 1)]
        as_seen = Picture(Frame(x, y, (290, 290), across, up), drawn, "As the measure sees it: to scale")
        return Scene([usual, as_seen], *self.words(near, reach), plane.notes)

    def drawn(self, xy: np.ndarray, near: list[int], probe: np.ndarray, outline: np.ndarray) -> list[Layer]:
        return [
            Lines([probe + outline], RED, fill=0.12, glides=True),
            layers.clustered(xy, self.groups),
            Lines([layers.segments(xy[near], probe)], width=1, opacity=0.45),
            layers.rings(xy[near], INK, layers.radius_for(len(xy)) + 2.5),
        ]

    def words(self, near: list[int], reach: float) -> tuple[str, str]:
        units = " standard deviations" if self.scaled.value else ""
        who = f"The {len(near)} nearest points lie" if len(near) > 1 else "The nearest point lies"
        headline = f"{who} within {self.measure.wording} distance {number(reach)}{units} of the probe."
        detail = ""
        if self.groups is not None:
            tally = Counter(self.classes[self.groups[near]].tolist()).most_common()
            detail = f"Neighbours: {', '.join(f'{count} {name}' for name, count in tally)}. "
        parts = np.sum(np.abs(self.seen.X - self.seen_probe) ** self.order, axis=0)
        if len(parts) == 2 and parts.any():
            share = f"{parts.max() / parts.sum():.0%}".replace("100%", "over 99%")
            summed = "distance" if self.measure.value == "manhattan" else "squared distance"
            name = self.plane.names[parts.argmax()]
            detail += f"Over all the points, {name} makes up {share} of the {summed}."
        return headline, detail
