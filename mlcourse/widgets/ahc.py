"""The hierarchical clustering explorer: points, dendrogram and distance table, moving together."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mlcourse import datasets
from mlcourse.algorithms import ahc
from mlcourse.algorithms.inputs import as_positive
from mlcourse.plots import layers
from mlcourse.plots.picture import NOWHERE, Frame, Handles, Layer, Lines, Picture, Words
from mlcourse.plots.plane import plane_of
from mlcourse.plots.style import GREY, INK, RED, colour_of, number
from mlcourse.text import counted

from . import presets
from .explorer import Scene
from .own_code import OwnCode
from .page import Menu
from .points import PointExplorer

MAX_POINTS, MAX_NAMED, MAX_ROWS, HEIGHT = 100, 15, 5, 280
LINKAGES = {name: name for name in ahc.LINKAGES} | {"ward": "Ward"}
PRESETS: presets.Presets = {
    "five students": datasets.student_marks,
    "a dozen points": lambda: presets.points(datasets.blobs(12, 3, spread=1.7, seed=4).X.round(1)),
    "blobs": lambda: datasets.blobs(60, 3),
    "rings": lambda: datasets.rings(80),
    "moons": lambda: datasets.moons(70, noise=0.03),
    "chain": presets.chain,
}


def lineage(merges: np.ndarray, n: int) -> list[int]:
    """A colour for each merge's cluster. The larger of two that merge passes its colour on."""
    sizes, colours, used = [1] * n + merges[:, 3].tolist(), {}, 0
    for t in reversed(range(len(merges))):
        if n + t not in colours:
            colours[n + t], used = used, used + 1
        larger = max(merges[t, :2].astype(int).tolist(), key=sizes.__getitem__)
        colours[larger] = colours[n + t]
    return [colours[n + t] for t in range(len(merges))]


def clear_places(xy: np.ndarray, frame: Frame) -> np.ndarray:
    """Return a place beside each point for its name: above it, unless a point or another name is in the way."""
    taken = xy / frame.pixel
    for point in taken:
        around = point + [[0, 14], [14, 0], [-14, 0], [0, -14], [11, 11], [-11, 11], [11, -11], [-11, -11]]
        room = np.linalg.norm(around[:, None] - taken, axis=2).min(axis=1)
        taken = np.vstack([taken, around[room.clip(max=13.5).argmax()]])
    return taken[len(xy) :] * frame.pixel


def distance_table(
    step: ahc.Step, coming: tuple[int, int] | None, names: Sequence[str], groups: np.ndarray
) -> Picture:
    """The table after this step, or the part that matters: the new cluster, the `coming` pair and those near."""
    wanted = [*(coming or ()), *(step.pair or ())[:1]] or [0]
    shown = sorted(list(dict.fromkeys([*wanted, *step.table[wanted[0]].argsort().tolist()]))[:MAX_ROWS])
    m, side = len(shown), max(len(shown), 3) + 1
    frame = Frame((-1.5, side - 1.5), (1.5 - side, 1.5), (290, HEIGHT))

    def cells(*places: tuple[int, int]) -> np.ndarray:
        return np.reshape([(col, -row) for row, col in places], (-1, 2)).astype(float)

    body = list(np.ndindex(m, m))
    headings = [cells((i, -1), (-1, i)) for i in range(m)]
    colours = [colour_of(groups[step.members[cluster][0]]) for cluster in shown]
    new = shown.index(step.pair[0]) if step.pair else None
    fresh = cells(*(at for at in body if new in at))
    pair = [shown.index(cluster) for cluster in coming or ()]
    smallest = cells((pair[0], pair[1]), (pair[1], pair[0])) if pair else NOWHERE
    drawn: list[Layer] = [
        Lines([layers.squares(heading, 0.96) for heading in headings], colours, width=0, fill=0.35),
        Lines([layers.squares(fresh, 0.96)], GREY if new is None else colours[new], width=0, fill=0.13),
        Lines([layers.squares(cells(*body))], GREY, width=0.5, opacity=0.5),
        Lines([layers.squares(smallest, 0.9)], INK, width=2),
        Words(np.vstack(headings), [names[cluster] for cluster in shown for _ in "rc"], size=12),
        Words(cells(*body), [number(step.table[shown[r], shown[c]]) for r, c in body], size=13),
    ]
    key = [("□", INK, "the next pair to merge")]
    if len(groups) > 5:
        key.append(("", INK, "3…+9: point 3 and nine more"))
    part = f": {m} of {len(step.members)} clusters" if m < len(step.members) else ""
    return Picture(frame, drawn, f"Distances{part}", key)


class AhcExplorer(PointExplorer):
    """Step through the merges, or drag the cut. Pass your own `closest_pair` or `cluster_distance` to run it."""

    pace, presets = 600, PRESETS
    cut: float | None  # where the learner left the cut, or None while it follows the player

    def __init__(
        self,
        data: Any = None,
        linkage: str = "single",
        *,
        threshold: float | None = None,
        closest_pair: Callable | None = None,
        cluster_distance: Callable | None = None,
    ) -> None:
        self.own = OwnCode(closest_pair=closest_pair, cluster_distance=cluster_distance)
        self.linkage = Menu("Linkage", LINKAGES, linkage)
        self.offer(data)
        if threshold is not None:
            self.cut = as_positive(threshold, "threshold", or_zero=True)
        super().__init__(self.data, self.linkage)

    def load(self, data: Any) -> None:
        self.plane = plane = plane_of(data, getattr(data, "labels", None), most=MAX_POINTS)
        self.frame = Frame.around(plane.xy, (220, HEIGHT), plane.names, margin=0.1)
        self.cut = None
        names = [] if plane.labels is None else plane.labels.tolist()
        self.given_names: dict[int, str] = {}  # by row; other points are numbered
        if len(set(names)) == len(plane.X):
            self.given_names = {row: str(name)[:8] for row, name in zip(plane.rows, names, strict=True)}

    def run(self) -> list[ahc.Step]:
        first = 1 if self.given_names else 0  # The sixth of the five students is 6.
        self.names = [self.given_names.get(row, str(row + first)) for row in self.plane.rows]
        steps = self.own.run(lambda **own: ahc.steps(self.X, self.linkage.value, **own))
        n, merges = len(self.X), steps[-1].merges
        self.leaves, self.arches = layers.branches(merges, n)
        self.colours = lineage(merges, n)
        # The cut passes a merge only once it has passed all the earlier ones, even where those are higher.
        self.levels = np.maximum.accumulate(np.append(0, merges[:, 2]))
        self.top = 1.12 * self.levels[-1] or 1
        return steps

    def rerun(self, at: int | None = None) -> None:
        """A cut that the learner placed stays at its height, in the new tree."""
        first = not self.steps
        super().rerun(at)
        if (at is None or first) and self.cut is not None:
            self.cut_at(self.cut)

    def memory(self) -> object:
        if self.cut is not None and self.merges_below(self.cut) != self.index:
            self.cut = None  # The player has moved on, and the cut follows it.
        return self.cut, self.reached

    def following(self, index: int) -> int:
        """Play hurries while there are many clusters."""
        return index + 1 + (len(self.steps) - index) // 12

    def merges_below(self, threshold: float) -> int:
        return int(np.sum(self.levels[1:] < threshold))

    def cut_at(self, threshold: float) -> None:
        self.cut, self.reached = threshold, len(self.steps) - 1  # To choose a cut, one needs the whole tree.
        self.go(self.merges_below(threshold))

    def dragged(self, name: str, index: int, xy: np.ndarray) -> None:
        if name == "cut":
            self.clicked(1, xy)
        else:
            super().dragged(name, index, xy)

    def clicked(self, picture: int, xy: np.ndarray) -> None:
        if picture == 1:
            self.cut_at(float(f"{max(xy[1], 0):.3g}"))
        else:
            super().clicked(picture, xy)

    def view(self, step: Any, index: int) -> Scene:
        groups = np.full(len(self.X), -1)
        for done, colour in zip(self.steps[1 : index + 1], self.colours, strict=False):
            groups[list(done.members[done.pair[0]])] = colour
        coming = self.steps[index + 1].pair if index + 1 < len(self.steps) else None
        table = distance_table(step, coming, [*map(self.name, step.members)], groups)
        pictures = [self.points(index, groups), self.tree(index, groups), table]
        return Scene(pictures, *self.words(index), self.plane.caveats)

    def name(self, members: tuple[int, ...]) -> str:
        whole = ",".join(self.names[row] for row in members)
        fits = len(whole) <= 7 or len(members) == 1 or len(self.names) <= 5
        return whole if fits else f"{self.names[members[0]][:4]}…+{len(members) - 1}"

    def points(self, index: int, groups: np.ndarray) -> Picture:
        step, xy, named = self.steps[index], self.plane.xy, len(groups) <= MAX_NAMED
        # We cannot know what a wrong cluster_distance measured.
        measured = NOWHERE if self.own.wrong_by(index - 1, "cluster_distance") else self.measured(step)
        width, opacity = 2.5 if len(measured) <= 3 else 1, min(1, 6 / (1 + len(measured)) ** 0.5)
        drawn: list[Layer] = [
            Lines([measured], RED, width, opacity),
            layers.clustered(xy, groups, 0.9 * layers.radius_for(len(xy))),
            Words(clear_places(xy, self.frame) if named else NOWHERE, self.names if named else []),
        ]
        key = [("●", GREY, "still alone"), ("━", RED, "what this merge measured")]
        return Picture(self.frame, drawn, counted(len(step.members), "cluster"), key, points=xy)

    def measured(self, step: ahc.Step) -> np.ndarray:
        """The lines whose lengths gave this merge its distance."""
        if step.merged is None:
            return NOWHERE
        A, B = (self.X[list(rows)] for rows in step.merged)
        if self.linkage.value in ("centroid", "ward"):
            A, B = A.mean(axis=0, keepdims=True), B.mean(axis=0, keepdims=True)
        pairs = np.stack(np.broadcast_arrays(A[:, None], B), axis=2).reshape(-1, 2, A.shape[1])
        pairs = pairs[np.linalg.norm(pairs[:, 0] - pairs[:, 1], axis=1).argsort()]
        chosen = {"single": pairs[:1], "complete": pairs[-1:]}.get(self.linkage.value, pairs)
        return layers.strokes(self.plane.project(chosen))

    def tree(self, index: int, groups: np.ndarray) -> Picture:
        n = len(groups)
        frame = Frame((-0.7 - 0.08 * n, n - 0.3), (0, self.top), (190, HEIGHT), None, "distance d")
        between = np.append(self.levels, self.top)[index : index + 2].mean()
        asked = self.cut if self.cut is not None and index == self.index else between
        cut = min(asked, self.top)
        owners = np.array([groups[done.merged[0][0]] for done in self.steps[1 : index + 1]], dtype=int)
        kinds = np.unique(owners).tolist()
        branches = [layers.strokes(self.arches[:index][owners == g]) for g in kinds]
        names = [self.names[leaf][: 30 // n] for leaf in self.leaves] if n <= MAX_NAMED else []
        below = np.column_stack([np.arange(n), np.full(n, -11 * frame.pixel[1])])
        drawn: list[Layer] = [
            Lines([layers.strokes(self.arches[index : self.reached])], GREY, width=1, opacity=0.6),
            Lines(branches, [*map(colour_of, kinds)], width=2.5 if names else 1.5),
            Lines([np.column_stack([frame.x, [cut, cut]])], dashed=True, glides=True),
            Words(below[: len(names)], names, size=10),
            Handles("cut", np.array([[frame.x[0] + 12 * frame.pixel[0], cut]]), INK, "◆", 7, vertical=True),
        ]
        key = [("◆", INK, "the cut, which lies above this picture" if asked > cut else "the cut (drag it)")]
        return Picture(frame, drawn, f"Cut at d = {number(asked)}", key, clicks="moves the cut there")

    def words(self, index: int) -> tuple[str, str]:
        step = self.steps[index]
        left = counted(len(step.members), "cluster")
        if step.merged is None or step.height is None:
            advice = "Find the smallest distance in the table. Then press Step, or drag the cut."
            return f"Start with {left}: every point is alone.", advice
        a, b = (f"({self.name(rows)})" for rows in step.merged)
        rule = {
            "single": "the least distance between their points",
            "complete": "the greatest distance between their points",
            "average": "the mean distance between their points",
            "centroid": "the distance between their means",
            "ward": "the square root of twice the inertia that a merge would add",
        }[self.linkage.value]
        detail = f"That leaves {left}. The table's new row measures the way to each other cluster: {rule}."
        if self.own.wrong_at(index, "cluster_distance") is not None:
            how = f"and not as {self.linkage.wording} linkage would"
            detail = f"That leaves {left}. Your cluster_distance fills in the table's new row, {how}."
        if len(step.members) == 1:
            detail = "Everything is now in one cluster. Drag the cut down to get more."
        merge = f"{a} with {b}, at distance {number(step.height, 4)}"
        if self.own.wrong_at(index, "closest_pair") is not None:
            table = self.steps[index - 1].table
            least = number(table[~np.eye(len(table), dtype=bool)].min(), 4)
            return f"Your closest_pair merges {merge}, though the least in the table was {least}.", detail
        return f"Merge {merge}.", detail
