"""Pictures as SVG text, made with NumPy alone. An explorer's live frames and its still are the same text."""

import base64
import re
import struct
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import Any

import numpy as np

from .picture import Dots, Frame, Handles, Layer, Lines, Picture, Pixels, Words
from .style import INK, OUTLINES, in_thousands

FINE = 4  # Places are whole numbers of quarter pixels, which are short and quick to write.
PEN_UP = 999_999
TOP, LINE = 26, 18  # pixels for the title, and for each line of the footer


def drawing(picture: Picture) -> dict[str, Any]:
    """Return a picture as the page takes it: its box, and a piece of SVG for each layer."""
    frame, (width, height) = picture.frame, picture.frame.size
    left, lines = 10 if frame.y_label is None else 56, picture.footer.splitlines()
    words = _text(0, -12, picture.title, 'font-size="13.5" font-weight="600"')
    for row, line in enumerate(lines):
        words += _text(0, height + 52 + LINE * row, line, 'font-size="13"')
    units = 1 / np.abs(frame.pixel)
    return {
        "box": [-left, -TOP, left + width + 10, TOP + height + 42 + LINE * len(lines)],
        "size": frame.size,
        "title": picture.title,
        "parts": [_axes(frame), *(_layer(layer, frame) for layer in picture.layers), words],
        "points": "" if picture.points is None else _spaced(_places(picture.points, frame)),
        "clicks": picture.clicks,
        "stride": np.where([frame.whole_x, frame.whole_y], units, 8).tolist(),  # for an arrow key
    }


def image(drawings: Sequence[dict[str, Any]], description: str) -> str:
    """Return the drawings side by side in an <img>, which shows even where a notebook is not trusted."""
    width, inside = 0, ""
    for one in drawings:
        left, top, across, _ = one["box"]
        inside += f'<g transform="translate({width - left} {-top})">{"".join(one["parts"])}</g>'
        width += across
    text = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {max(one["box"][3] for one in drawings)}" '
        f'style="background:white" color="{INK}" fill="currentColor" font-family="sans-serif">{inside}</svg>'
    )
    source = base64.b64encode(text.encode()).decode()
    return f'<img src="data:image/svg+xml;base64,{source}" width="{width}" alt="{escape(description)}">'


def ink(colour: str) -> str:
    """Return the colour for a page, on which INK follows the theme."""
    return "currentColor" if colour == INK else escape(colour)


@lru_cache(maxsize=32)
def _axes(frame: Frame) -> str:
    (width, height), small = frame.size, 'font-size="11" opacity=".8" text-anchor='
    text, marks = "", f"M0 0H{width}V{height}H0Z"
    if frame.x_label is not None:
        for share, label in _ticks(*frame.x, width / 55, frame.whole_x):
            text += _text(share * width, height + 13, label, f'{small}"middle"')
            marks += f"M{share * width:.1f} {height}v4"
        text += _text(width / 2, height + 30, frame.x_label, 'font-size="12" text-anchor="middle"')
    if frame.y_label is not None:
        for share, label in _ticks(*frame.y, height / 40, frame.whole_y):
            text += _text(-7, (1 - share) * height, label, f'{small}"end"')
            marks += f"M0 {(1 - share) * height:.1f}h-4"
        turned = 'font-size="12" text-anchor="middle" transform="rotate(-90)"'
        text += _text(-height / 2, -47, frame.y_label, turned)
    return f'<path d="{marks}" fill="none" stroke="currentColor" opacity=".3"/>{text}'


def _ticks(low: float, high: float, most: float, whole: bool) -> Iterator[tuple[float, str]]:
    """Yield how far along an axis each round number lies, and how it is written."""
    least = abs(high - low) / max(2, int(most))
    gaps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10, 20])
    gap = max(gaps[gaps >= least][0], whole)
    unit, suffix = (1, "") if not in_thousands(low, high) else (1e3, "k") if high < 1e6 else (1e6, "M")
    for value in np.arange(np.ceil(min(low, high) / gap), np.floor(max(low, high) / gap) + 1) * gap:
        yield (value - low) / (high - low), f"{value / unit:.12g}{suffix}".replace("-", "−") if value else "0"


@lru_cache(maxsize=64)  # An explorer gives many of its steps the very same layer.
def _layer(layer: Layer, frame: Frame) -> str:
    width, height = frame.size
    box = f'<svg width="{width}" height="{height}" viewBox="0 0 {FINE * width} {FINE * height}"'
    match layer:
        case Dots() | Lines():
            paths = "".join(_dots(layer, frame) if isinstance(layer, Dots) else _lines(layer, frame))
            glides = " data-glides=''" if layer.glides else ""
            return f'{box} stroke-linejoin="round"{glides}>{paths}</svg>'
        case Handles():
            return f"{box} style='overflow:visible' data-glides=''>{''.join(_handles(layer, frame))}</svg>"
        case Words():
            look = f'font-size="{layer.size}" text-anchor="{escape(layer.align)}" fill="{ink(layer.colour)}"'
            places = _places(layer.xy, frame) / FINE
            return "".join(_text(x, y, text, look) for (x, y), text in zip(places, layer.texts, strict=True))
        case Pixels():
            return (
                f'<image width="{width}" height="{height}" preserveAspectRatio="none" '
                f'style="image-rendering:{"auto" if layer.smooth else "pixelated"}" '
                f'href="data:image/png;base64,{base64.b64encode(_png(layer.colours)).decode()}"/>'
            )
    raise ValueError(f"A layer is Dots, Lines, Words, Pixels or Handles, not {type(layer).__name__}.")


def _dots(dots: Dots, frame: Frame) -> Iterator[str]:
    """Yield one path for each colour and shape, which a browser draws far faster than separate marks."""
    places = _places(dots.xy, frame).tolist()
    radii = np.broadcast_to(np.round(FINE * np.asarray(dots.radius)).astype(int), len(places)).tolist()
    for (colour, shape), rows in dots.groups().items():
        marks = (f"M{places[i][0]} {places[i][1]}{_mark(shape, radii[i])}" for i in rows)
        paint = f'fill="none" stroke-width="{1.5 * FINE}" stroke' if dots.hollow else "fill"
        d = "".join(mark for mark in marks if str(PEN_UP) not in mark)
        yield f'<path d="{d}" {paint}="{ink(colour)}" fill-opacity="{dots.opacity}"/>'


def _lines(lines: Lines, frame: Frame) -> Iterator[str]:
    look = f'stroke-width="{FINE * lines.width}" stroke-opacity="{lines.opacity}" fill-opacity="{lines.fill}"'
    if lines.dashed:
        look += f' stroke-dasharray="{6 * FINE} {4 * FINE}"'
    for path, colour in zip(lines.paths, np.broadcast_to(lines.colour, len(lines.paths)), strict=True):
        d = re.sub(f"(?:{PEN_UP} ?)+", "M", f"{PEN_UP} {_spaced(_places(path, frame))}").rstrip("M")
        yield f'<path d="{d}" stroke="{ink(colour)}" fill="{ink(colour) if lines.fill else "none"}" {look}/>'


def _handles(handles: Handles, frame: Frame) -> Iterator[str]:
    places, name = _places(handles.xy, frame), escape(handles.name)
    for index, colour in enumerate(np.broadcast_to(handles.colour, len(places))):
        label = f"{name}: {index + 1} of {len(places)}" if len(places) > 1 else name
        yield (
            f'<path d="M{_spaced(places[index])}{_mark(handles.shape, round(FINE * handles.radius))}" '
            f'fill="{ink(colour)}" stroke="currentColor" stroke-width="{1.5 * FINE}" data-handle="{name}" '
            f'data-index="{index}" data-axes="{"y" if handles.vertical else "xy"}" tabindex="0" '
            f'role="application" aria-label="{label}. The arrow keys move it."/>'
        )


@lru_cache(maxsize=256)
def _mark(shape: str, r: int) -> str:
    if shape in "●○":
        return f"m{-r} 0a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0"
    corners = np.round(OUTLINES[shape][:-1] * [r, -r]).astype(int)
    return f"m{_spaced(np.diff(corners, axis=0, prepend=0))}z"


def _places(xy: Any, frame: Frame) -> np.ndarray:
    places = (np.reshape(xy, (-1, 2)) - (frame.x[0], frame.y[1])) / frame.pixel * (FINE, -FINE)
    places = places.clip(-5e5, 5e5).round()
    places[np.isnan(places).any(axis=1)] = PEN_UP
    return places.astype(int)


def _spaced(numbers: np.ndarray) -> str:
    return " ".join(map(str, numbers.ravel().tolist()))


def _text(x: float, y: float, text: str, look: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" dy=".35em" {look}>{escape(str(text))}</text>'


def _png(colours: np.ndarray) -> bytes:
    height, width, channels = colours.shape
    rows = np.pad((255 * colours.clip(0, 1) + 0.5).astype(np.uint8).reshape(height, -1), ((0, 0), (1, 0)))
    header = struct.pack(">IIB4B", width, height, 8, 6 if channels == 4 else 2, 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes(), 3), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
