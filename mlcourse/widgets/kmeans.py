"""k-means, explored step by step and, along the distortion curve, for each k."""

from collections.abc import Callable
from functools import partial
from itertools import islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcourse import datasets
from mlcourse.algorithms import kmeans
from mlcourse.algorithms.inputs import as_cluster_count, as_count, as_points
from mlcourse.plots import layers
from mlcourse.plots.picture import NOWHERE, Dots, Handles, Layer, Lines, Picture, Pixels
from mlcourse.plots.plane import as_colours, plane_of
from mlcourse.plots.style import INK, RED, number, vector
from mlcourse.text import counted

from . import presets
from .explorer import Scene
from .own_code import OwnCode
from .page import Button, Control, Menu, Slider
from .points import PointExplorer

SIZE = (460, 340)
MAX_POINTS, MAX_K, MAX_STEPS, MAX_ROUNDS = 600, 30, 3000, 60
PRESETS: presets.Presets = {
    "blobs": lambda: datasets.blobs(300, 3, spread=1.4),
    "local minimum": lambda: datasets.blobs(200, 4),
    "t-shirts": lambda: presets.standardised(presets.people()),
    "penguins": lambda: presets.standardised(datasets.penguins(), "bill_length_mm", "flipper_length_mm"),
    "rings": datasets.rings,
    "moons": datasets.moons,
    "even spread": presets.even_spread,
}
METHODS = {"lloyd": "all at once", "online": "point by point"}
USUAL_K = {"local minimum": 4, "rings": 2, "moons": 2, "even spread": 6}
ELBOW_SIZE = (400, 320)
ELBOW_MAX_POINTS, MAX_PIXELS, ELBOW_MAX_K = 1000, 1500, 32
ELBOW_PRESETS: presets.Presets = {
    "blobs": lambda: datasets.blobs(300, 4),
    "shoppers": lambda: presets.standardised(datasets.shoppers()),
    "towns": lambda: datasets.towns().select("east_km", "north_km"),
    "even spread": presets.even_spread,
    "cat": lambda: datasets.photo("cat"),
    "coffee": lambda: datasets.photo("coffee"),
}


class KMeansExplorer(PointExplorer):
    """Step through k-means, and drag its centroids. Pass your own `assign` or `update_centroids` to run it."""

    pace, editable, presets = 650, ("plane", "centroids"), PRESETS

    def __init__(
        self,
        data: Any = None,
        k: int | None = None,
        *,
        centroids: ArrayLike | None = None,
        start: str = "random",
        method: str = "lloyd",
        seed: int = 0,
        assign: Callable | None = None,
        update_centroids: Callable | None = None,
    ) -> None:
        self.own = OwnCode(assign=assign, update_centroids=update_centroids)
        self.seed = as_count(seed, "seed", least=0)
        self.k = Slider("k", range(1, 11), 3, self.choose_start)
        self.start = Menu("Start", ["random", "k-means++"], start, self.choose_start)
        self.method = Menu("Method", METHODS, method, self.restart)
        self.offer(data)
        given: Any = None if centroids is None else as_points(centroids, "centroids", width=self.X.shape[1])
        if k is not None or given is not None:
            k = as_cluster_count(len(given) if k is None else k, len(self.X))
            if k > MAX_K:
                raise ValueError(f"The explorer shows at most {MAX_K} clusters, not {k}. Use kmeans.fit.")
            self.k = Slider("k", range(1, max(k, 10) + 1), k, self.choose_start)
            self.centroids = self.first_centroids() if given is None else given
            self.frame = self.plane.frame(SIZE, self.plane.project(self.centroids))
        super().__init__(self.data, self.k, self.start, Button("New start", self.new_start), self.method)

    def load(self, data: Any) -> None:
        name = self.data.value
        self.plane = plane_of(data, most=MAX_POINTS)
        self.frame, self.k.value = self.plane.frame(SIZE), USUAL_K.get(name, 3)
        self.centroids = self.first_centroids()
        if name == "local minimum":
            # Two centroids share one group, which leaves a single centroid to cover two others.
            a, b, c, d = sorted(kmeans.fit(self.X, 4, seed=0).centroids, key=lambda m: (m[0] > 0, m[1]))
            self.centroids = np.array([a + [-2, 1], a + [2, 1], b + [2, -2], (c + d) / 2 - [2, 0]])

    def first_centroids(self) -> np.ndarray:
        k = min(self.k.value, len(self.X))
        return kmeans.starting_centroids(self.X, k, start=self.start.value, seed=self.seed)

    def choose_start(self) -> None:
        self.centroids = self.first["centroids"] = self.first_centroids()  # Reset keeps it.
        self.restart()

    def new_start(self) -> None:
        self.seed += 1
        self.choose_start()

    def dragged(self, name: str, index: int, xy: np.ndarray) -> None:
        if name != "centroids":
            return super().dragged(name, index, xy)
        self.centroids = self.steps[self.index].centroids.copy()
        self.centroids[index] = self.plane.moved(self.centroids[index], xy)
        return self.restart(1)

    def run(self) -> list[kmeans.Step]:
        start = self.centroids[: len(self.X)]  # There cannot be more clusters than points.
        self.k.value = len(start)
        self.k.options.setdefault(len(start), str(len(start)))
        steps = partial(kmeans.steps, self.X, self.k.value, centroids=start, method=self.method.value)
        return self.own.run(lambda **own: islice(steps(max_iter=MAX_ROUNDS, **own), MAX_STEPS))

    def following(self, index: int) -> int:
        """Play passes over the points that stay where they are."""
        return self.next_where(index, lambda step: step.kind != "point" or len(step.changed))

    def view(self, step: Any, index: int) -> Scene:
        inertias = [step.inertia for step in self.steps[1:]] or [0]
        curve = layers.curve(np.arange(len(inertias)) + 1, inertias, index - 1, (220, 340), "step", "inertia")
        now = f"Inertia: {number(inertias[index - 1], 4)}" if index else "Inertia"
        return Scene([self.picture(index), Picture(*curve, now)], *self.words(index), self.plane.caveats)

    def picture(self, index: int) -> Picture:
        step, flat = self.steps[index], self.plane.project
        xy, centroids, colours = flat(self.X), flat(step.centroids), layers.colours(self.k.value)
        moves = [s for s in self.steps[: index + 1] if s is step or len(s.changed) or s.kind != "point"]
        history = flat(np.array([s.centroids for s in moves]))
        # After a move the regions stay as they were, because the points have not yet been assigned again.
        owners = flat(step.before) if step.kind == "move" else centroids
        regions = layers.regions(owners, self.frame) if self.X.shape[1] <= 2 else []
        spokes = [layers.segments(xy[step.labels == i], m) for i, m in enumerate(centroids) if index]
        ringed = xy[[step.row]] if step.row is not None else xy[step.changed] if step.round > 1 else NOWHERE
        ring = "just changed cluster" if self.method.value == "lloyd" else "this step's point"
        key = [("✚", INK, "centroid (drag it)"), ("┈", INK, "its trail"), ("○", INK, ring)]
        wrong, mistaken = self.own.wrong_at(index, "assign"), NOWHERE
        if wrong is not None:
            mistaken = (xy if step.row is None else ringed)[wrong]
        elif (wrong := self.own.wrong_at(index, "update_centroids")) is not None and step.labels is not None:
            mistaken = flat(kmeans.update_centroids(self.X, step.labels, step.before)[wrong.any(axis=1)])
        faulty = {"assign": "assigned wrongly", "update_centroids": "where a centroid should be"}
        key += [("□", RED, about) for name, about in faulty.items() if self.own.wrong_by(index, name)]
        radius = layers.radius_for(len(xy))
        drawn: list[Layer] = [
            Lines(regions, colours[: len(regions)], width=1, opacity=0.5, fill=0.12),
            Lines(spokes, colours[: len(spokes)], width=0.7, opacity=0.3, glides=step.kind == "move"),
            layers.clustered(xy, step.labels),
            layers.rings(ringed, INK, radius + 3),
            layers.rings(mistaken, RED, radius + 4, "■"),
            Lines([layers.strokes(history.swapaxes(0, 1))], INK, width=1.5, glides=True),
            Dots(history[:-1].reshape(-1, 2)[:: 1 + len(history) // 60], INK, radius=2.5),
            Handles("centroids", centroids, colours),
        ]
        return Picture(self.frame, drawn, f"Round {step.round}" if index else "The start", key, points=xy)

    def words(self, index: int) -> tuple[str, str]:
        step, last = self.steps[index], self.steps[index - 1]
        if step.labels is None or step.inertia is None:
            k = counted(self.k.value, "centroid")
            return f"Start with {k}.", "No point belongs to a cluster yet. Press Step, or drag a centroid."
        if step.stopped == "converged":
            headline = "Converged: no point changes cluster, so nothing will move again."
            if self.own.parting:
                headline = "No point changes cluster, so the run of your code stops here."
            return headline, self.verdict(step.inertia)
        inertia = f"The inertia is {number(step.inertia, 4)}."
        if last.inertia is not None and not np.isclose(last.inertia, step.inertia, atol=0, rtol=1e-9):
            way = "falls" if step.inertia < last.inertia else "rises"
            inertia = f"The inertia {way} from {number(last.inertia, 4)} to {number(step.inertia, 4)}."
        if index == len(self.steps) - 1:
            return "Stopped without converging.", inertia
        if deeds := self.own_deeds(index):
            return deeds, inertia
        if step.kind == "move":
            empty = self.k.value - len(set(step.labels.tolist()))
            stranded = f" With no points, {counted(empty, 'centroid')} had nowhere to go." if empty else ""
            return "Move: each centroid goes to the mean of its points.", inertia + stranded
        if step.kind == "assign":
            changed = f"{counted(len(step.changed), 'point')} changed cluster. " if step.round > 1 else ""
            return "Assign: each point joins its nearest centroid.", changed + inertia
        if len(step.changed):
            detail = f"Both centroids move at once, before the next point is looked at. {inertia}"
            return f"Point {step.row} is nearer to another centroid, so it changes cluster.", detail
        return f"Point {step.row} is already with its nearest centroid.", f"Nothing moves. {inertia}"

    def own_deeds(self, index: int) -> str:
        """What their functions did at this step, if it is not what k-means does."""
        step, deeds = self.steps[index], []
        if (wrong := self.own.wrong_at(index, "assign")) is not None:
            who = f"{wrong.sum():,} of the {len(wrong):,} points" if step.row is None else f"point {step.row}"
            deeds.append(f"Your assign gives {who} to a centroid that is further off than another.")
        if (wrong := self.own.wrong_at(index, "update_centroids")) is not None:
            first = int(wrong.any(axis=1).argmax())
            where = (
                f": centroid {first} goes to {vector(step.centroids[first])}" if self.X.shape[1] <= 4 else ""
            )
            which = f"{wrong.any(axis=1).sum()} of the {len(wrong)} centroids"
            deeds.append(f"Your update_centroids puts {which} somewhere else than k-means would{where}.")
        return " ".join(deeds)

    def verdict(self, inertia: float) -> str:
        least = kmeans.fit(self.X, self.k.value, seed=0).inertia  # the best that we know of
        if inertia > 1.01 * least and not self.own.parting:
            return (
                f"The inertia is {number(inertia, 4)}, but another start reaches {number(least, 4)}: "
                "this is a local minimum. Can you drag a centroid out of it?"
            )
        return f"The inertia is {number(inertia, 4)}. Drag a centroid, or try a new start: does it end the same way?"


class ElbowExplorer(PointExplorer):
    """Pick k on the distortion curve, and see that clustering, or that photo's colours."""

    pace, counts, presets = 700, "k", ELBOW_PRESETS

    def __init__(self, data: Any = None, k: int | None = None, *, max_k: int | None = None) -> None:
        self.first_k = as_count(2 if k is None else k, "k")
        self.max_k = None if max_k is None else as_count(max_k, "max_k")
        if max(self.first_k, self.max_k or 0) > ELBOW_MAX_K:
            raise ValueError(f"The explorer goes up to k = {ELBOW_MAX_K}. For more, use kmeans.elbow.")
        self.offer(data)
        super().__init__(self.data, at=self.first_k - 1)

    def load(self, data: Any) -> None:
        self.photo: np.ndarray | None = None
        if isinstance(data, np.ndarray) and data.ndim == 3:
            stride = int(np.ceil(max(data.shape[:2]) / 480)) or 1
            self.photo = np.round(255 * as_colours(data[::stride, ::stride]))
            self.plane = plane_of(self.photo.reshape(-1, 3), most=MAX_PIXELS)
        else:
            self.plane = plane_of(data, most=ELBOW_MAX_POINTS)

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
        X = self.X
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
        frame, drawn = layers.curve(ks, inertias, seen, (290, ELBOW_SIZE[1]), "k", "distortion (inertia)")
        drawn += [
            layers.rings(xy[self.elbow.k - 1] if bend_is_seen else NOWHERE, INK, 11),
            Dots(xy[[index]], RED, "◆", 6.5, opacity=1, glides=True),
        ]
        key = [("◆", RED, "your k (step, or click the chart)")]
        if bend_is_seen:
            key.append(("○", INK, "the sharpest bend"))
        curve = Picture(frame, drawn, "Distortion against k", key, clicks="chooses that k")
        if self.photo is not None:
            note = f"The colours are learnt from {len(self.X):,} pixels. The strip shows each one's share."
            return Scene([curve, self.recoloured(self.photo, fit)], *words, [note])
        centroids = self.plane.project(fit.centroids)
        drawn = [layers.clustered(self.plane.xy, fit.labels), *layers.crosses(centroids)]
        title, key = counted(index + 1, "cluster"), [("✚", INK, "centroid")]
        clusters = Picture(self.plane.frame(ELBOW_SIZE), drawn, title, key, points=self.plane.xy)
        return Scene([curve, clusters], *words, self.plane.caveats)

    def recoloured(self, photo: np.ndarray, fit: kmeans.KMeans) -> Picture:
        height, width, _ = photo.shape
        palette = fit.centroids / 255
        pixels = palette[fit.predict(photo.reshape(-1, 3))].reshape(photo.shape)
        dark_to_light = fit.labels[np.argsort(palette.sum(axis=1)[fit.labels], kind="stable")]
        strip = palette[dark_to_light[np.linspace(0, len(fit.labels) - 1, width).astype(int)]]
        gap = np.ones((height // 80, width, 3))
        pixels = np.vstack([pixels, gap, np.tile(strip, (1 + height // 10, 1, 1))])
        frame = layers.grid_frame(pixels.shape, (450, 340))
        return Picture(frame, [Pixels(pixels, smooth=width > 100)], counted(len(palette), "colour"))

    def words(self, index: int, seen: int, bend_is_seen: bool) -> tuple[str, str]:
        inertias, k = self.elbow.inertias, index + 1
        saved = [1 - after / before if before else 0 for before, after in pairwise(inertias)]
        detail = "One centroid stands for everything."
        if index:
            detail = f"That is {saved[index - 1]:.0%} less than with k = {k - 1}."
        if index < min(seen, len(inertias) - 1):
            detail += f" One more would save {saved[index]:.0%} of what is left."
        if k == self.elbow.k and bend_is_seen:
            detail += " The curve bends most here. Is it a real elbow, or a gentle slope?"
        return f"With k = {k} the distortion is {number(inertias[index], 4)}.", detail
