"""Drawing pictures with matplotlib."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import EngFormatter, MaxNLocator

from .picture import Dots, Frame, Layer, Lines, Picture
from .style import GREY, INK, OUTLINES, in_thousands

POINTS = 72 / 96  # in a pixel


def draw(picture: Picture, ax: Axes) -> Axes:
    for depth, layer in enumerate(picture.layers):
        _draw_layer(layer, ax, depth)
    _draw_frame(picture.frame, ax)
    ax.set_title(picture.title, loc="left", fontsize=10.5, color=INK, parse_math=False)
    return ax


def draw_key(picture: Picture, ax: Axes) -> None:
    marks = [Line2D([], [], ls="", marker=_marker(shape), color=colour) for shape, colour, _ in picture.key]
    legend = ax.legend(
        marks, [text for *_, text in picture.key], fontsize=9, handletextpad=0.2, edgecolor="#ddd"
    )
    legend.set_zorder(len(picture.layers))
    for text in legend.get_texts():
        text.set_parse_math(False)


def _draw_frame(frame: Frame, ax: Axes) -> None:
    ax.set(xlim=frame.x, ylim=frame.y, facecolor="white")
    ax.set_box_aspect(frame.size[1] / frame.size[0])
    ax.tick_params(labelsize=9, color=GREY, labelcolor=INK)
    ax.spines[:].set_color("#cfd3d8")
    for axis, label, whole, (low, high) in (
        (ax.xaxis, frame.x_label, frame.whole_x, frame.x),
        (ax.yaxis, frame.y_label, frame.whole_y, frame.y),
    ):
        if label is None:
            axis.set_ticks([])
        else:
            axis.set_label_text(label, fontsize=10, color=INK, parse_math=False)
            axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole))
            if in_thousands(low, high):
                axis.set_major_formatter(EngFormatter(sep=""))


def _draw_layer(layer: Layer, ax: Axes, depth: int) -> None:
    match layer:
        case Dots():
            areas = (2 * POINTS * np.broadcast_to(layer.radius, len(layer.xy))) ** 2
            looks = layer.groups()
            for shape in dict.fromkeys(shape for _, shape in looks):
                rows, colours = zip(
                    *((r, c) for (c, s), rs in looks.items() if s == shape for r in rs), strict=True
                )
                inks = list(colours)  # Some versions of matplotlib read a pair as (colour, opacity).
                paint: dict[str, Any] = (
                    {"facecolors": "none", "edgecolors": inks} if layer.hollow else {"c": inks, "lw": 0}
                )
                sizes = areas[list(rows)] * np.abs(OUTLINES[shape]).max() ** 2
                x, y = layer.xy[list(rows)].T
                ax.scatter(x, y, sizes, marker=_marker(shape), alpha=layer.opacity, zorder=depth, **paint)
        case Lines():
            for path, colour in zip(
                layer.paths, np.broadcast_to(layer.colour, len(layer.paths)), strict=True
            ):
                if len(path) and layer.fill:
                    ax.add_artist(PathPatch(Path(path), fc=to_rgba(colour, layer.fill), lw=0, zorder=depth))
                if len(path) and layer.width:
                    style, width = "--" if layer.dashed else "-", layer.width * POINTS
                    ax.plot(*path.T, style, color=colour, lw=width, alpha=layer.opacity, zorder=depth)


def _marker(shape: str) -> MarkerStyle:
    return MarkerStyle("o" if shape in "●○" else Path(OUTLINES[shape], closed=True))
