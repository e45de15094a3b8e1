"""Pictures for questions and results, as SVG in the colour of the text around it, to suit a dark page or a printer."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import numpy as np

from mlcourse.content.writing import LETTERS

INK = "currentColor"
SIDE, MARGIN, MAX_POINTS = 150, 14, 30  # of the small pictures on a card
COLOURS = ("#3b82d6", "#e0803a", "#2e9e5b", "#b565c9", "#c9a227", "#d65a7e")

Place = Callable[[np.ndarray], np.ndarray]


def svg(width: float, height: float, description: str, parts: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
        f'viewBox="0 0 {width:g} {height:g}" role="img" aria-label="{escape(description)}" fill="currentColor" '
        'font-family="sans-serif" font-size="12" text-anchor="middle" style="max-width:100%;display:block">'
        f"{''.join(parts)}</svg>"
    )


def line(
    x1: float, y1: float, x2: float, y2: float, width: float = 1, faint: bool = False, ink: str = INK
) -> str:
    return (
        f'<line x1="{x1:g}" y1="{y1:g}" x2="{x2:g}" y2="{y2:g}" stroke="{ink}" stroke-width="{width:g}" '
        f'stroke-linecap="square" opacity="{0.3 if faint else 1}"/>'
    )


def text(x: float, y: float, words: object, anchor: str = "middle", ink: str = INK) -> str:
    shown = escape(str(words).replace("-", "−"))
    return f'<text x="{x:g}" y="{y + 4:g}" text-anchor="{anchor}" fill="{ink}">{shown}</text>'


def dot(x: float, y: float, radius: float = 4, ink: str = INK) -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{ink}"/>'


def board(cells: np.ndarray) -> str:
    """A Life board, with its rows and columns numbered and a disc in each live cell."""
    (rows, cols), side, left, top = cells.shape, 28, 48, 36
    right, bottom = left + side * cols, top + side * rows
    parts = [text((left + right) / 2, 8, "column"), text(14, (top + bottom) / 2, "row")]
    parts += [line(left, y, right, y) for y in range(top, bottom + 1, side)]
    parts += [line(x, top, x, bottom) for x in range(left, right + 1, side)]
    parts += [text(left - 10, top + side * (row + 0.5), row) for row in range(rows)]
    parts += [text(left + side * (col + 0.5), top - 10, col) for col in range(cols)]
    parts += [dot(left + side * (col + 0.5), top + side * (row + 0.5), 9) for row, col in np.argwhere(cells)]
    live = ", ".join(f"({row}, {col})" for row, col in np.argwhere(cells))
    description = f"A board of {rows} rows and {cols} columns. The live cells, as (row, column), are {live}."
    return svg(right + 4, bottom + 4, description, parts)


def boundary(slope: float, intercept: float, reach: int = 6) -> str:
    """A line across squared paper, with a dot wherever it passes through a corner."""
    side, margin = 19, 30
    far = margin + 2 * reach * side

    def place(x1: float, x2: float) -> tuple[float, float]:
        return margin + (x1 + reach) * side, far - (x2 + reach) * side

    parts = [text(far + 16, place(0, 0)[1], "x₁"), text(place(0, 0)[0], margin - 14, "x₂")]
    for tick in range(-reach, reach + 1):
        x, y = place(tick, tick)
        parts += [line(x, margin, x, far, faint=tick != 0), line(margin, y, far, y, faint=tick != 0)]
        parts += [text(x, far + 12, tick), text(margin - 6, y, tick, "end")]
    left, right = np.clip(sorted((edge - intercept) / slope for edge in (-reach, reach)), -reach, reach)
    parts.append(
        line(*place(left, slope * left + intercept), *place(right, slope * right + intercept), width=2)
    )
    on_line = [(x1, slope * x1 + intercept) for x1 in range(-reach, reach + 1)]
    corners = [(x1, int(x2)) for x1, x2 in on_line if x2 % 1 == 0 and abs(x2) <= reach]
    parts += [dot(*place(*corner), 3.5) for corner in corners]
    return svg(far + 28, far + 22, f"A straight line through {corners[0]} and {corners[-1]}.", parts)


def elbow(distortions: Sequence[int]) -> str:
    """Distortion against k, from k = 1, with each value written beside its point."""
    left, top, bottom, step = 16, 34, 190, 44
    xs = [left + 20 + step * i for i in range(len(distortions))]
    ys = [bottom - (bottom - top) * value / distortions[0] for value in distortions]
    right = xs[-1] + 30
    parts = [line(left, top - 14, left, bottom), line(left, bottom, right, bottom)]
    parts += [text(2, 8, "distortion", "start"), text((left + right) / 2, bottom + 28, "k")]
    parts += [line(*ends, width=1.5) for ends in zip(xs, ys, xs[1:], ys[1:], strict=False)]
    for k, (x, y, value) in enumerate(zip(xs, ys, distortions, strict=True), 1):
        parts += [dot(x, y, 3.5), text(x + 3, y - 11, value, "start"), text(x, bottom + 12, k)]
    description = f"The distortion for k = 1, 2, 3 and so on is {', '.join(map(str, distortions))}."
    return svg(right + 4, bottom + 38, description, parts)


def dendrogram(merges: np.ndarray, names: str) -> str:
    """The tree of a linkage matrix whose heights are whole and whose leaves are already in order."""
    highest, unit, left, step = int(merges[-1, 2]), 13, 30, 34
    bottom, right = 28 + highest * unit, left + step * len(names)
    parts = [text(2, 8, "height", "start")]
    for height in range(highest + 1):
        y = bottom - height * unit
        parts += [line(left, y, right, y, width=0.6, faint=True), text(left - 6, y, height, "end")]
    tips = [(left + step * (i + 0.5), float(bottom), name) for i, name in enumerate(names)]
    parts += [text(x, bottom + 13, name) for x, _, name in tips]
    told = []
    for i, j, height, _ in merges:
        (x1, y1, first), (x2, y2, second), y = *sorted([tips[int(i)], tips[int(j)]]), bottom - height * unit
        parts += [line(x1, y1, x1, y, width=2), line(x1, y, x2, y, width=2), line(x2, y, x2, y2, width=2)]
        tips.append(((x1 + x2) / 2, y, first + second))
        told.append(f"{first} joins {second} at {height:g}")
    return svg(right + 4, bottom + 24, f"A dendrogram: {', '.join(told)}.", parts)


def heights(values: np.ndarray) -> str:
    """A grid of whole numbers, shaded more heavily where they are high."""
    (rows, cols), side = values.shape, 28
    parts = []
    for (row, col), value in np.ndenumerate(values):
        x, y = 1 + side * col, 1 + side * row
        parts += [
            f'<rect x="{x}" y="{y}" width="{side}" height="{side}" stroke="currentColor" stroke-width="0.5" '
            f'fill-opacity="{0.45 * value / values.max():.2f}"/>',
            text(x + side / 2, y + side / 2, value),
        ]
    return svg(side * cols + 2, side * rows + 2, f"A grid of heights. Its rows are {values.tolist()}.", parts)


def panels(plots: Sequence[tuple[np.ndarray, np.ndarray]], description: str) -> str:
    """Draw lettered plots side by side. Each is of points within ±10, with a sign for each label."""
    side, parts = 150, []
    for place, (X, labels) in enumerate(plots):
        left, corners = 2 + place * (side + 8), [(0, 0), (side, 0), (side, side), (0, side)]
        parts.append(text(left + side / 2, side + 14, LETTERS[place]))
        for (x1, y1), (x2, y2) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
            parts.append(line(left + x1, 2 + y1, left + x2, 2 + y2, faint=True))
        for (x, y), label in zip((X * 6.8 + side / 2 + [left, 2]).round(), labels, strict=True):
            parts.append(text(x, y, "×○+□"[label - 1]) if label else dot(x, y, 2.5))
    return svg(len(plots) * (side + 8), side + 24, description, parts)


def turned(rng: np.random.Generator, X: np.ndarray) -> np.ndarray:
    """Turn points about the origin by a random angle."""
    angle = rng.uniform(0, 2 * np.pi)
    return X @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def decision_regions(w: Any, X: np.ndarray, signs: Any) -> str | None:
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
        parts.append(_badge(place(point), {1: "+", -1: "−"}.get(sign, "?"), COLOURS[int(sign != 1)]))
    x, y = place(np.zeros(2))
    parts += [line(x, 0, x, SIDE, faint=True), line(0, y, SIDE, y, faint=True)]
    return svg(SIDE, SIDE, "A picture of the points and the boundary", parts)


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
        dots.append(_badge(place(point), str(label), colour))
        if 0 <= label < len(M) and drawn[label]:
            (x1, y1), (x2, y2) = place(point), place(M[label])
            lines.append(line(x1, y1, x2, y2, width=1.5, ink=colour))
    for i in np.flatnonzero(drawn):
        (x, y), colour = place(M[i]), COLOURS[i % len(COLOURS)]
        lines += [line(x - 7, y - up, x + 7, y + up, width=3, ink=colour) for up in (7, -7)]
    return svg(SIDE, SIDE, "A picture of the points and their clusters", lines + dots)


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
            parts.append(text(centre[0], centre[1], f"{round(value, 2):.3g}"))
    return svg(cell * values.shape[1], cell * values.shape[0], "A picture of the grid", parts)


def pixels(image: Any) -> str | None:
    """A tiny image, much enlarged."""
    image = np.clip(np.asarray(image, dtype=float), 0, 255).astype(int)
    if image.ndim != 3 or image.shape[2] != 3 or max(image.shape) > 6:
        return None
    parts = [
        f'<rect x="{col * 28}" y="{row * 28}" width="28" height="28" stroke="gray" fill="rgb({r},{g},{b})"/>'
        for row, colours in enumerate(image)
        for col, (r, g, b) in enumerate(colours)
    ]
    return svg(28 * image.shape[1], 28 * image.shape[0], "A picture of the image", parts)


def _frame(points: np.ndarray) -> tuple[Place, np.ndarray]:
    """Where each point goes in a square that holds them all; and that square's corners, in order."""
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    zoom = (SIDE - 2 * MARGIN) / (np.ptp(points, axis=0).max() or 1)
    corners = middle + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * SIDE / 2 / zoom
    return lambda point: SIDE / 2 + (point - middle) * zoom * [1, -1], corners


def _badge(at: np.ndarray, words: str, colour: str) -> str:
    return dot(at[0], at[1], 7, colour) + text(at[0], at[1], words, ink="white")
