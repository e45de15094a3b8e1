"""Laying anyone's data out flat: named axes, a sample if it is long, a projection if it is wide."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlcourse.algorithms.distances import standardise
from mlcourse.algorithms.fast.nearest import main_directions
from mlcourse.algorithms.inputs import as_classes, as_numbers, as_points
from mlcourse.text import counted

from .picture import Frame, Size


@dataclass(frozen=True, eq=False)
class Plane:
    X: np.ndarray  # the rows that are shown, with all their columns
    rows: np.ndarray  # where each was in the data as given
    labels: np.ndarray | None
    names: tuple[str, str | None]
    origin: np.ndarray
    directions: np.ndarray  # (d, 2): across and up
    notes: tuple[str, ...]
    framed: np.ndarray | None = None  # once the points are edited, where they were at first

    @cached_property
    def xy(self) -> np.ndarray:
        return self.project(self.X)

    @cached_property
    def caveats(self) -> tuple[str, ...]:
        """The notes, and a warning if the picture would mislead about distances."""
        if Frame.around(self._first_xy, (100, 100), self.names).to_scale:
            return self.notes
        return *self.notes, "The axes have different scales, so distances are not as they look."

    @property
    def _first_xy(self) -> np.ndarray:
        return self.xy if self.framed is None else self.framed

    def project(self, points: np.ndarray) -> np.ndarray:
        return (points - self.origin) @ self.directions

    def moved(self, point: np.ndarray, xy: np.ndarray) -> np.ndarray:
        """The point, slid along the plane until it is drawn at `xy`."""
        return point + self.directions @ (xy - self.project(point))

    def holding(self, X: np.ndarray, rows: np.ndarray, labels: np.ndarray | None) -> "Plane":
        """Other points, seen from the same place and in the same frame."""
        return replace(self, X=X, rows=rows, labels=labels, framed=self._first_xy)

    def replacing(self, index: int, point: np.ndarray) -> "Plane":
        return self.holding(np.vstack([self.X[:index], point, self.X[index + 1 :]]), self.rows, self.labels)

    def adding(self, point: np.ndarray, *, like: int, label: Any = None) -> "Plane":
        """With one more point, last of all. Unless it is given a label, it takes that of the point `like` it."""
        labels = self.labels
        if labels is not None:
            labels = np.append(labels, labels[[like]] if label is None else label)
        row = max(self.rows.max() + 1, len(self._first_xy))
        return self.holding(np.vstack([self.X, point]), np.append(self.rows, row), labels)

    def without(self, index: int) -> "Plane":
        kept = np.arange(len(self.X)) != index
        return self.holding(self.X[kept], self.rows[kept], None if self.labels is None else self.labels[kept])

    def standardised(self) -> "Plane":
        """The same rows, laid out afresh after scaling each column."""
        scaled = plane_of(standardise(self.X))
        across, up = self.names
        names = self.names if scaled.notes else (f"{across} (standardised)", up and f"{up} (standardised)")
        notes = self.notes[: len(self.notes) - len(scaled.notes)] + scaled.notes
        return replace(scaled, rows=self.rows, labels=self.labels, names=names, notes=notes)

    def frame(self, size: Size, *more: np.ndarray) -> Frame:
        """Room for the data, and for any `more` points on the plane. Edits inside it leave it as it is."""
        first = np.vstack([self._first_xy, *more])
        outside = self.xy[~Frame.around(first, size, self.names).holds(self.xy)]
        return Frame.around(np.vstack([first, outside]), size, self.names)


def plane_of(data: Any, labels: Any = None, *, most: int | None = None, widest: int | None = None) -> Plane:
    """`data` is an array, a DataFrame or a Dataset. At `most` this many rows are kept, and `widest` columns."""
    notes: list[str] = []
    if hasattr(data, "iloc"):
        given = len(data)
        data, rows = _numbers_in(data, notes)
        X = as_points(data, "data")
    else:
        X = as_points(data, "data")
        given, rows = len(X), np.arange(len(X))
    if most is not None and len(X) > most:
        notes.append(f"Showing a random {most:,} of the {len(X):,} rows.")
        sample = np.sort(np.random.default_rng(0).choice(len(X), most, replace=False))
        X, rows = X[sample], rows[sample]
    if labels is not None:
        classes, which = as_classes(labels, given)
        labels = classes[which[rows]]
    if widest is not None and X.shape[1] > widest:
        directions, share = _main_directions(X - X.mean(axis=0), widest)
        kept = directions.shape[1]
        notes.append(f"Reduced {X.shape[1]:,} columns to {kept} directions ({share:.0%} of their spread).")
        X = data = (X - X.mean(axis=0)) @ directions
    d = X.shape[1]
    plain = {"0": "x₁", "1": "x₂", "x1": "x₁", "x2": "x₂"}
    names = [plain.get(str(name), _in_words(str(name))) for name in getattr(data, "columns", range(d))]
    origin, directions = np.zeros(d), np.eye(d, 2)
    if d > 2:
        origin, names = X.mean(axis=0), ["main direction", "second direction"]
        directions, share = _main_directions(X - origin, 2)
        view = f"the flat view that keeps most of their spread ({share:.0%})"
        notes.append(f"The {d} columns are drawn along their two main directions: {view}.")
    return Plane(X, rows, labels, (names[0], names[1] if d > 1 else None), origin, directions, tuple(notes))


def as_colours(pixels: Any) -> np.ndarray:
    """An (h, w, 3) image with values from 0 to 1."""
    values = as_numbers(pixels, "pixels")
    if values.ndim != 3 or values.shape[2] not in (3, 4) or not values.size:
        raise ValueError(f"An image must have shape (height, width, 3), not {values.shape}.")
    in_bytes = values.max() > 2 or np.asarray(pixels).dtype == np.uint8
    return np.clip(values[:, :, :3] / (255 if in_bytes else 1), 0, 1)


def _in_words(column: str) -> str:
    return re.sub(r"_(mm|cm|km|g|kg)$", r" (\1)", column).replace("_", " ")


def _numbers_in(table: Any, notes: list[str]) -> tuple[Any, np.ndarray]:
    """A DataFrame without its text columns and incomplete rows, and the places of the rows that remain."""
    table = (table.to_frame() if table.ndim == 1 else table).infer_objects()
    numbers = table.select_dtypes(["number", "bool"], exclude="timedelta")
    complete = numbers.notna().all(axis=1).to_numpy()
    if numbers.empty or not complete.any():
        return table, np.arange(len(table))  # `as_points` will say what is wrong with it.
    if others := [str(name) for name in table.columns if name not in numbers.columns]:
        notes.append(f"Left out what is not numbers: {', '.join(others)}.")
    if not complete.all():
        notes.append(f"Left out {counted(int((~complete).sum()), 'row')} with missing values.")
    return numbers[complete].astype(float), np.flatnonzero(complete)


def _main_directions(centred: np.ndarray, count: int) -> tuple[np.ndarray, float]:
    """The first `count` principal components, and their share of the variance."""
    spreads, directions = main_directions(centred.repeat(2, axis=0) if len(centred) == 1 else centred)
    share = np.sum(spreads[:count] ** 2) / np.sum(spreads**2) if spreads[0] else 1
    return directions[:count].T, float(share)
