"""Small pictures of results, as inline SVG. They draw in the page's own colour, so they suit either theme."""

from collections.abc import Callable
from typing import Any

import numpy as np

SIDE, MARGIN, MAX_POINTS = 150, 14, 30
COLOURS = ("#3b82d6", "#e0803a", "#2e9e5b", "#b565c9", "#c9a227", "#d65a7e")

Place = Callable[[np.ndarray], np.ndarray]


def boundary(w: Any, X: np.ndarray, signs: Any) -> str | None:
    """Points as + and −, with the side that w calls +1 shaded."""
    w, signs = np.asarray(w, dtype=float), np.asarray(signs, dtype=float)
    if w.shape != (3,) or len(X) > MAX_POINTS or not np.isfinite(w).all():
        return None
    place, corners = _frame(np.vstack([X, [0, 0]]))
    sums, outline = w[0] + corners @ w[1:], []
    for i in range(4):  # Walk round the frame, keeping the positive part.
        if (sums[i - 1] > 0) != (sums[i] > 0):
            share = sums[i - 1] / (sums[i - 1] - sums[i])
            outline.append(corners[i - 1] + share * (corners[i] - corners[i - 1]))
        if sums[i] > 0:
            outline.append(corners[i])
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in map(place, outline))
    parts = [f'<polygon points="{points}" fill="{COLOURS[0]}" fill-opacity=".22" stroke="{COLOURS[0]}"/>']
    for point, sign in zip(X, signs, strict=True):
        parts.append(_dot(place(point), {1: "+", -1: "−"}.get(sign, "?"), COLOURS[int(sign != 1)]))
    return _svg(parts + _axes(place), "the points and the boundary")


def clusters(X: np.ndarray, labels: Any, centroids: Any = None) -> str | None:
    """Points numbered by cluster, each joined to its centroid, which is a cross."""
    M = np.empty((0, X.shape[1])) if centroids is None else np.asarray(centroids, dtype=float)
    labels = np.asarray(labels, dtype=float)
    if X.shape[1] > 2 or len(X) > MAX_POINTS or len(M) > MAX_POINTS or np.any(labels != np.round(labels)):
        return None
    X, M = (np.pad(points, ((0, 0), (0, 2 - X.shape[1]))) for points in (X, M))
    drawn = np.asarray(np.isfinite(M).all(axis=1))
    place, _ = _frame(np.vstack([X, M[drawn]]))
    lines, dots = [], []
    for point, label in zip(X, labels.astype(int), strict=True):
        colour = COLOURS[label % len(COLOURS)]
        dots.append(_dot(place(point), str(label), colour))
        if 0 <= label < len(M) and drawn[label]:
            lines.append(_line(place(point), place(M[label]), f'stroke="{colour}" stroke-width="1.5"'))
    for i in np.flatnonzero(drawn):
        x, y = place(M[i])
        cross = f'd="M{x - 8:.1f} {y - 8:.1f}l16 16m0 -16l-16 16" stroke="{COLOURS[i % len(COLOURS)]}"'
        lines.append(f'<path {cross} stroke-width="3"/>')
    return _svg(lines + dots, "the points and their clusters")


def grid(values: Any, marked: Any = None, *, most: float | None = None, numbered: bool = True) -> str | None:
    """A table of cells, shaded by value. The marked ones have a ring."""
    values = np.asarray(values, dtype=float)
    if values.ndim != 2 or max(values.shape) > 8 or not np.isfinite(values).all():
        return None
    cell, most, parts = min(34, 200 // max(values.shape)), most or np.abs(values).max() or 1, []
    for (row, col), value in np.ndenumerate(values):
        x, y, shade = col * cell, row * cell, min(1, abs(value) / most) * (0.55 if numbered else 0.9)
        parts.append(
            f'<rect x="{x}" y="{y}" width="{cell}" height="{cell}" fill="{COLOURS[0]}" '
            f'fill-opacity="{shade:.2f}" stroke="gray" stroke-opacity=".5"/>'
        )
        centre = np.array([x, y]) + cell / 2
        if marked is not None and marked[row, col]:
            ring = f'cx="{centre[0]}" cy="{centre[1]}" r="{cell * 0.4:.1f}"'
            parts.append(f'<circle {ring} fill="none" stroke="currentColor"/>')
        if numbered:
            parts.append(_text(centre, f"{round(value, 2):.3g}", "currentColor"))
    return _svg(parts, "the grid", cell * values.shape[1], cell * values.shape[0])


def pixels(image: Any) -> str | None:
    """A tiny image, much enlarged."""
    image = np.clip(np.asarray(image, dtype=float), 0, 255).astype(int)
    if image.ndim != 3 or image.shape[2] != 3 or max(image.shape) > 6:
        return None
    parts = [
        f'<rect x="{col * 28}" y="{row * 28}" width="28" height="28" stroke="gray" fill="rgb({r},{g},{b})"/>'
        for row, line in enumerate(image)
        for col, (r, g, b) in enumerate(line)
    ]
    return _svg(parts, "the image", 28 * image.shape[1], 28 * image.shape[0])


def _frame(points: np.ndarray) -> tuple[Place, np.ndarray]:
    """Where each point goes in a square that holds them all; and that square's corners, in order."""
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    zoom = (SIDE - 2 * MARGIN) / (np.ptp(points, axis=0).max() or 1)
    corners = middle + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * SIDE / 2 / zoom
    return lambda point: SIDE / 2 + (point - middle) * zoom * [1, -1], corners


def _axes(place: Place) -> list[str]:
    x, y = place(np.zeros(2))
    faint = 'stroke="currentColor" stroke-opacity=".25"'
    return [_line((x, 0), (x, SIDE), faint), _line((0, y), (SIDE, y), faint)]


def _line(start: Any, end: Any, style: str) -> str:
    return f'<path d="M{start[0]:.1f} {start[1]:.1f}L{end[0]:.1f} {end[1]:.1f}" {style}/>'


def _dot(at: np.ndarray, text: str, colour: str) -> str:
    return f'<circle cx="{at[0]:.1f}" cy="{at[1]:.1f}" r="7" fill="{colour}"/>' + _text(at, text, "white")


def _text(at: np.ndarray, text: str, colour: str) -> str:
    return f'<text x="{at[0]:.1f}" y="{at[1] + 4:.1f}" fill="{colour}">{text}</text>'


def _svg(parts: list[str], label: str, width: float = SIDE, height: float = SIDE) -> str:
    style = "display:block;margin:4px 0;font:600 11px sans-serif;text-anchor:middle;outline:1px solid #8886"
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    opening = f'<svg {size} role="img" aria-label="A picture of {label}" style="{style}">'
    return f"{opening}{''.join(parts)}</svg>"
