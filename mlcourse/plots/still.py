"""Drawing pictures with matplotlib."""

import io
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import EngFormatter, MaxNLocator

from .look import GREY, INK, OUTLINES, in_thousands
from .picture import Dots, Frame, Handles, Layer, Lines, Picture, Pixels, Words

DPI = 96
POINTS = 72 / DPI  # in a pixel


def draw(picture: Picture, ax: Axes) -> Axes:
    for depth, layer in enumerate(picture.layers):
        _draw_layer(layer, picture.frame, ax, depth)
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


def png(pictures: Sequence[Picture], caption: str, *, sharpness: int = 1) -> bytes:
    """The pictures side by side, over a caption. This leaves pyplot and its figures alone."""
    lefts = [16 if picture.frame.y_label is None else 68 for picture in pictures]
    width = sum(lefts) + sum(picture.frame.size[0] for picture in pictures) + 16
    lines = [line for part in caption.splitlines() for line in textwrap.wrap(part, width // 8)]
    footers = 56 * any(picture.footer for picture in pictures)
    top = 56 + footers + 17 * len(lines) + max(picture.frame.size[1] for picture in pictures)
    height, x = top + 30, 0
    figure = Figure(figsize=(width / DPI, height / DPI), dpi=DPI, facecolor="white")
    figure.set_layout_engine("none")  # Whatever the notebook's own settings, we place the axes.
    for picture, left in zip(pictures, lefts, strict=True):
        w, h = picture.frame.size
        draw(picture, figure.add_axes(((x + left) / width, (top - h) / height, w / width, h / height)))
        figure.text(
            (x + left) / width, (top - h - 48) / height, picture.footer, va="top", fontsize=9.5, color=INK
        )
        x += left + w
    figure.text(
        16 / width, 8 / height, "\n".join(lines), va="bottom", fontsize=9.5, color=INK, parse_math=False
    )
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # The browser has letters that matplotlib's font lacks.
        figure.savefig(file, format="png", dpi=sharpness * DPI, facecolor="white")
    return file.getvalue()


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


def _draw_layer(layer: Layer, frame: Frame, ax: Axes, depth: int) -> None:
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
        case Handles():
            _draw_layer(Dots(layer.xy, layer.colour, layer.shape, layer.radius, 1), frame, ax, depth)
            if layer.outlined:
                _draw_layer(Dots(layer.xy, INK, layer.shape, layer.radius, 1, hollow=True), frame, ax, depth)
        case Lines():
            for path, colour in zip(
                layer.paths, np.broadcast_to(layer.colour, len(layer.paths)), strict=True
            ):
                if len(path) and layer.fill:
                    ax.add_artist(PathPatch(Path(path), fc=to_rgba(colour, layer.fill), lw=0, zorder=depth))
                if len(path) and layer.width:
                    style, width = "--" if layer.dashed else "-", layer.width * POINTS
                    ax.plot(*path.T, style, color=colour, lw=width, alpha=layer.opacity, zorder=depth)
        case Words():
            side = {"start": "left", "middle": "center", "end": "right"}[layer.align]
            for (x, y), text in zip(layer.xy, layer.texts, strict=True):
                size = layer.size * POINTS * 0.92  # matplotlib's font is wider than a browser's.
                ax.text(
                    x,
                    y,
                    text,
                    ha=side,
                    va="center",
                    size=size,
                    c=layer.colour,
                    zorder=depth,
                    parse_math=False,
                )
        case Pixels():
            blend = "bilinear" if layer.smooth else "nearest"
            ax.imshow(
                layer.colours, extent=(*frame.x, *frame.y), aspect="auto", interpolation=blend, zorder=depth
            )


def _marker(shape: str) -> MarkerStyle:
    return MarkerStyle("o" if shape in "●○" else Path(OUTLINES[shape], closed=True))
