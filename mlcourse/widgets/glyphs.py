"""Turning a picture's layers into the settings of bqplot marks. Marks measure the frame from 0 to 1."""

import io
from collections.abc import Sequence
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.image import imsave

from mlcourse.plots import geometry
from mlcourse.plots.look import INK, OUTLINES, PAPER
from mlcourse.plots.picture import Dots, Frame, Handles, Layer, Lines, Pixels, Words

THEMED = {INK: f"var(--jp-content-font-color1, {INK})", PAPER: f"var(--jp-layout-color0, {PAPER})"}
if ipywidgets.__version__.startswith("7."):  # Colab's, which refuses a CSS variable as a colour
    THEMED = {INK: INK, PAPER: PAPER}
MARKERS = {"●": "circle", "▲": "triangle-up", "■": "square", "◆": "diamond", "✚": "cross"}


def settings(layer: Layer, frame: Frame, boldness: float) -> dict[str, Any]:
    """Dots and words grow with the figure by themselves. Lines and handles are multiplied by `boldness`."""
    match layer:
        case Dots():
            return _lines(_outlines(layer, frame), frame, boldness)
        case Lines():
            return _lines(layer, frame, boldness)
        case Words():
            return _places(layer.xy, frame) | {
                "text": np.array(layer.texts, dtype=str),
                "colors": themed(layer.colour),
                "default_size": layer.size / 10,  # explorer.css makes an em ten pixels
                "font_unit": "em",
                "align": layer.align,
            }
        case Pixels():
            return {"image": png(layer.colours), "pixelated": not layer.smooth}
        case Handles():
            return _places(layer.xy, frame) | {
                "colors": themed(layer.colour),
                "marker": MARKERS[layer.shape],
                "default_size": round(np.pi * (boldness * layer.radius) ** 2),
                "stroke": THEMED[INK] if layer.outlined else "transparent",
                "stroke_width": 1.5 * boldness,
                "restrict_y": layer.vertical,
            }


def themed(colour: str | Sequence[str]) -> list[str]:
    return [THEMED.get(one, one) for one in ([colour] if isinstance(colour, str) else colour)]


def png(colours: np.ndarray) -> bytes:
    file = io.BytesIO()
    imsave(file, np.ascontiguousarray(colours), format="png", pil_kwargs={"compress_level": 1})
    return file.getvalue()


def _places(xy: np.ndarray, frame: Frame) -> dict[str, Any]:
    low, _, high, _ = frame.corners
    shares = np.clip((xy - low) / (high - low), -1e3, 1e3).astype(np.float32)
    return {"x": shares[..., 0], "y": shares[..., 1]}


def _outlines(dots: Dots, frame: Frame) -> Lines:
    """One path for all the dots of a colour and shape: a browser draws that far faster than separate markers."""
    radii = np.broadcast_to(dots.radius, len(dots.xy))[:, None, None]
    groups, paths = dots.groups(), []
    for (_, shape), rows in groups.items():
        outline = OUTLINES["○" if shape == "●" and radii.max() > 5 else shape] * frame.pixel
        paths.append(geometry.strokes(dots.xy[rows, None] + radii[rows] * outline))
    colours = [colour for colour, _ in groups]
    return Lines(paths, colours, 1.5 * dots.hollow, dots.opacity, fill=float(not dots.hollow))


def _lines(lines: Lines, frame: Frame, boldness: float) -> dict[str, Any]:
    colours = np.broadcast_to(lines.colour, len(lines.paths)).tolist()
    drawn = [(path, colour) for path, colour in zip(lines.paths, colours, strict=True) if len(path)]
    # bqplot wants paths of one length that end on a point, so the padding goes in front.
    paths = [path[:-1] if np.isnan(path[-1, 0]) else path for path, _ in drawn]
    padded = np.full((len(paths), max([2, *map(len, paths)]), 2), np.nan)
    for row, path in zip(padded, paths, strict=True):
        row[-len(path) :] = path
    colours = themed([colour for _, colour in drawn] or INK)
    return _places(padded if paths else padded.reshape(0, 2), frame) | {
        "colors": colours,
        "fill_colors": colours,
        "opacities": [lines.opacity] * len(colours),
        "fill_opacities": [lines.fill] * len(colours),
        "fill": "inside" if lines.fill else "none",
        "stroke_width": boldness * lines.width,
        "line_style": "dashed" if lines.dashed else "solid",
    }
