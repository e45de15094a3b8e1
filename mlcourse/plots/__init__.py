"""Still pictures of data and results. Each draws on `ax`, or on a new figure, and returns the axes.

matplotlib is imported only to draw: it is slow to load, and a kernel in the browser may not have it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from mlcourse.algorithms.ahc import Hierarchy
from mlcourse.algorithms.inputs import as_classes, as_count, as_numbers, as_points
from mlcourse.algorithms.perceptron_training import as_problem

from . import layers, svg
from .picture import NOWHERE, Dots, Frame, Layer, Lines, Picture
from .plane import Plane, as_colours, plane_of
from .style import BLUE, GREY, INK, OUTLINES, RED, colour_of, in_thousands, number, shape_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIZE = (440, 330)
POINTS = 72 / 96  # in a pixel
MAX_POINTS = 20_000
MAX_IN_A_KEY = 12


class _NoAxes:
    """Stands for axes in a notebook that has no matplotlib. It ignores every call, so the cell runs to its end."""

    noted_in = None  # the last cell to have said so

    def __getattr__(self, name: str) -> Any:
        return self

    def __call__(self, *_: Any, **__: Any) -> Any:
        return self

    __getitem__ = __call__

    def __iter__(self) -> Iterator[float]:
        return iter((0.0, 1.0))  # as the limits of an axis

    def _ipython_display_(self) -> None:
        pass


def row(n: int) -> list[Axes]:
    """n axes side by side, to pass as `ax`."""
    n = as_count(n, "n")
    try:
        from matplotlib import pyplot
    except ModuleNotFoundError:
        from IPython import get_ipython

        if not (shell := get_ipython()):
            raise
        if _NoAxes.noted_in != shell.execution_count:
            _NoAxes.noted_in = shell.execution_count
            print("matplotlib is missing here, so this cell's pictures are plainer or left out.")
        return [cast("Axes", _NoAxes())] * n
    size = (5.4, 4.1) if n == 1 else (min(4.6 * n, 11), min(3.7, 11 / n + 0.4))
    figure = pyplot.figure(figsize=size, layout="constrained", facecolor="white")
    return list(figure.subplots(1, n, squeeze=False)[0])


def clusters(
    data: Any,
    labels: Any = None,
    centroids: ArrayLike | None = None,
    *,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Points, with a colour and shape for each label, and centroids."""
    plane = plane_of(data, labels, most=MAX_POINTS)
    centres = NOWHERE
    if centroids is not None:
        centres = plane.project(as_points(centroids, "centroids", width=plane.X.shape[1]))
    groups, key, matched = None, [], labels is None
    if plane.labels is not None:
        classes, groups = as_classes(plane.labels)
        # Labels that are indices keep their centroids' colours, even when a cluster is empty.
        if matched := classes.dtype.kind in "iuf" and bool(np.isin(classes, range(len(centres))).all()):
            groups = plane.labels.astype(int)
        key = [(shape_of(g), colour_of(g), _name(c)) for g, c in zip(np.unique(groups), classes, strict=True)]
    marks = layers.crosses(centres) if matched else [Dots(centres, INK, "✚", 8, opacity=1)]
    picture = Picture(plane.frame(SIZE, centres), [layers.clustered(plane.xy, groups), *marks], title, key)
    return _show(picture, ax, plane)


def boundary(data: Any, labels: Any, weights: ArrayLike, *, title: str = "", ax: Axes | None = None) -> Axes:
    """Two classes, and the perceptron's boundary for `weights` (w₀, w₁, w₂)."""
    plane = plane_of(data, labels, most=MAX_POINTS)
    _, classes, c, w = as_problem(plane.X, plane.labels, weights)
    if plane.X.shape[1] > 2:
        plane = replace(plane, notes=(*plane.notes, "The line is where the boundary crosses that plane."))
    frame = plane.frame(SIZE)
    flat = np.append(w[0] + w[1:] @ plane.origin, w[1:] @ plane.directions)
    key = [(shape_of(i), colour_of(i), _name(name)) for i, name in enumerate(classes)]
    drawn = [*layers.sides(flat, frame), layers.clustered(plane.xy, (c + 1) // 2)]
    return _show(Picture(frame, drawn, title, key), ax, plane)


def distortion(
    ks: ArrayLike, inertias: ArrayLike, *, elbow: int | None = None, title: str = "", ax: Axes | None = None
) -> Axes:
    """Distortion against k, with `elbow` ringed."""
    ks, inertias = as_numbers(ks, "ks"), as_numbers(inertias, "inertias")
    if ks.ndim != 1 or ks.shape != inertias.shape or not ks.size:
        raise ValueError(f"Give one inertia for each k: their shapes are {inertias.shape} and {ks.shape}.")
    if elbow is not None and elbow not in ks:
        raise ValueError(f"elbow must be one of the ks, not {elbow!r}.")
    frame, curve = layers.curve(ks, inertias, len(ks), SIZE, "k", "distortion (inertia)")
    ring = layers.rings(np.column_stack([ks, inertias])[ks == elbow], RED, 11)
    return _show(Picture(frame, [*curve, ring], title), ax)


def dendrogram(
    merges: Any,
    *,
    names: Sequence[Any] | None = None,
    threshold: float | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """The tree of `ahc.fit(X).merges`, coloured below the cut."""
    merges = as_numbers(getattr(merges, "merges", merges), "merges")
    n = len(merges) + 1 if merges.ndim == 2 else 0
    if merges.shape[1:] != (4,) or sorted(merges[:, :2].ravel()) != list(range(2 * n - 2)):
        raise ValueError("merges must be the (n − 1, 4) table that ahc.fit(X).merges gives.")
    if names is not None and len(names) != n:
        raise ValueError(f"The tree has {n} leaves, but there are {len(names)} names.")
    leaves, arches = layers.branches(merges, n)
    top = max(merges[:, 2].max(initial=0), threshold if threshold and threshold < np.inf else 0) or 1
    frame = Frame((-0.7, n - 0.3), (0, 1.06 * top), SIZE, None, "distance d")
    groups, cut = np.zeros(n - 1, dtype=int), NOWHERE
    if threshold is not None:
        labels = Hierarchy(merges, "").cut(threshold=threshold)
        groups = labels[leaves][arches[:, 0, 0].astype(int)]
        groups[n - 1 - labels.max() :] = -1
        cut = np.column_stack([frame.x, [threshold, threshold]])
    kinds = np.unique(groups).tolist()
    tree = Lines([layers.strokes(arches[groups == g]) for g in kinds], [*map(colour_of, kinds)], width=2)
    ax = _show(Picture(frame, [tree, Lines([cut], dashed=True)], title), ax)
    if n <= 40:
        texts = np.array([str(name) for name in (range(n) if names is None else names)])[leaves]
        turn = 90 if n * max(map(len, texts)) > 45 else 0
        ax.set_xticks(range(n), texts, rotation=turn, parse_math=False)
    return ax


def board(cells: ArrayLike, *, title: str = "", ax: Axes | None = None) -> Axes:
    """A Life board."""
    cells = _grid(cells, "cells")
    alive = Lines([layers.squares(layers.cell_centres(cells != 0), 0.88)], BLUE, width=0, fill=1)
    frame = layers.grid_frame(cells.shape, SIZE)
    return _show(Picture(frame, [layers.grid_lines(cells.shape), alive], title), ax)


def som_net(weights: Any, data: Any = None, *, title: str = "", ax: Axes | None = None) -> Axes:
    """A map's units, joined to their neighbours, over the data."""
    weights = as_numbers(getattr(weights, "weights", weights), "weights")
    if weights.ndim != 3 or not weights.size:
        raise ValueError(f"weights must have shape (rows, cols, d), not {weights.shape}.")
    plane = plane_of(weights.reshape(-1, weights.shape[2]) if data is None else data, most=MAX_POINTS)
    if (d := weights.shape[2]) != plane.X.shape[1]:
        raise ValueError(f"The weights have {d} features, but the data has {plane.X.shape[1]}.")
    units, points = plane.project(weights), NOWHERE if data is None else plane.xy
    drawn: list[Layer] = [
        Dots(points, GREY, radius=layers.radius_for(len(points)), opacity=0.5),
        Lines([layers.net(units)], BLUE),
        Dots(units.reshape(-1, 2), BLUE, radius=3, opacity=1),
    ]
    return _show(Picture(plane.frame(SIZE, units.reshape(-1, 2)), drawn, title), ax, plane)


def heatmap(values: ArrayLike, *, label: str = "", title: str = "", ax: Axes | None = None) -> Axes:
    """A grid of numbers: a U-matrix, hits, a neighbourhood or a distance table."""
    values = _grid(values, "values")
    ax = _titled(ax, title)
    shown = ax.imshow(values, cmap="viridis")
    ax.figure.colorbar(shown, ax=ax, shrink=0.85).set_label(label, parse_math=False)
    if max(values.shape) <= 8:
        for (r, c), value in np.ndenumerate(values):
            colour = INK if value > values.min() + 0.55 * np.ptp(values) else "white"
            text = number(value if abs(value) >= 10 else round(value, 2))
            ax.text(c, r, text, ha="center", va="center", size=8, color=colour)
    ax.locator_params(integer=True, min_n_ticks=1)
    ax.set(xlabel="column", ylabel="row")
    return ax


def image(pixels: ArrayLike, *, title: str = "", ax: Axes | None = None) -> Axes:
    """A photo, a digit, or a map of colours. Colours run from 0 to 1, or from 0 to 255."""
    pixels = _grid(pixels, "pixels") if np.ndim(pixels) == 2 else as_colours(pixels)
    ax = _titled(ax, title)
    ax.imshow(pixels, cmap="gray_r")
    ax.set(xticks=[], yticks=[])
    return ax


def _grid(values: ArrayLike, name: str) -> np.ndarray:
    grid = as_numbers(values, name)
    if grid.ndim != 2 or not grid.size:
        raise ValueError(f"{name} must be a grid with rows and columns, but its shape is {grid.shape}.")
    return grid


def _name(label: Any) -> str:
    return number(float(label), 6) if isinstance(label, np.number) else str(label)


def _titled(ax: Axes | None, title: str) -> Axes:
    ax = ax or row(1)[0]
    ax.set_title(title, loc="left", fontsize=10.5, color=INK, parse_math=False)
    return ax


def _show(picture: Picture, ax: Axes | None, plane: Plane | None = None) -> Axes:
    ax = _titled(ax, picture.title)
    if isinstance(ax, _NoAxes):
        from IPython.display import display

        display({"text/html": svg.image([svg.drawing(picture)], picture.title)}, raw=True)
        return ax
    for depth, layer in enumerate(picture.layers):
        _draw_layer(layer, ax, depth)
    _draw_frame(picture.frame, ax)
    if 0 < len(picture.key) <= MAX_IN_A_KEY:
        marks = [ax.plot([], ls="", marker=_marker(shape), c=colour)[0] for shape, colour, _ in picture.key]
        texts = [text for *_, text in picture.key]
        legend = ax.legend(marks, texts, fontsize=9, handletextpad=0.2, edgecolor="#ddd")
        legend.set_zorder(len(picture.layers))
        for text in legend.get_texts():
            text.set_parse_math(False)
    if plane and plane.notes:
        below = ax.annotate("\n".join(plane.notes), (0.5, 0), (0, -3), ax.xaxis.label, "offset points")
        below.set(ha="center", va="top", size=7, parse_math=False)
    return ax


def _draw_frame(frame: Frame, ax: Axes) -> None:
    from matplotlib.ticker import EngFormatter, MaxNLocator

    ax.set(xlim=frame.x, ylim=frame.y, facecolor="white", box_aspect=frame.size[1] / frame.size[0])
    ax.tick_params(labelsize=9, color=GREY, labelcolor=INK)
    ax.spines[:].set_color("#cfd3d8")
    axes = (ax.xaxis, frame.x_label, frame.whole_x), (ax.yaxis, frame.y_label, frame.whole_y)
    for axis, label, whole in axes:
        axis.set_label_text(label or "", fontsize=10, color=INK, parse_math=False)
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole))
        if in_thousands(*axis.get_view_interval()):
            axis.set_major_formatter(EngFormatter(sep=""))
        if label is None:
            axis.set_ticks([])


def _draw_layer(layer: Layer, ax: Axes, depth: int) -> None:
    if isinstance(layer, Dots):
        for (colour, shape), rows in layer.groups().items():
            area = (2 * POINTS * np.asarray(layer.radius) * np.abs(OUTLINES[shape]).max()) ** 2
            paint: Any = {"c": "none", "edgecolors": colour} if layer.hollow else {"c": colour, "lw": 0}
            x, y = layer.xy[rows].T
            ax.scatter(x, y, area, marker=_marker(shape), alpha=layer.opacity, zorder=depth, **paint)
    elif isinstance(layer, Lines):
        for path, colour in zip(layer.paths, np.broadcast_to(layer.colour, len(layer.paths)), strict=True):
            if len(path) and layer.fill:
                ax.fill(*path.T, color=colour, alpha=layer.fill, lw=0, zorder=depth, closed=False)
            if len(path) and layer.width:
                style, width = "--" if layer.dashed else "-", layer.width * POINTS
                ax.plot(*path.T, style, color=colour, lw=width, alpha=layer.opacity, zorder=depth)


def _marker(shape: str) -> Any:
    return "o" if shape in "●○" else OUTLINES[shape]
