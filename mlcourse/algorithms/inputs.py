"""Turn what people pass in into what the algorithms need, or say plainly what is wrong with it."""

from collections.abc import Callable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

# Squares of larger numbers, summed over a table, would overflow.
LARGEST = 1e140


def as_points(X: Any, name: str = "X", *, width: int | None = None) -> np.ndarray:
    """An (n, d) array of finite floats, from an array, a list, a DataFrame or anything with an `.X`.

    A flat list is n points of one feature, unless it fits `width` as one whole point. The result may be
    the caller's own array, so never write to it.
    """
    if hasattr(X, "X") and not hasattr(X, "iloc"):  # A DataFrame may have a column called X.
        X = X.X
    points = as_numbers(X, name)
    if points.ndim == 1:
        if width not in (None, 1, n := len(points)) and n:
            raise ValueError(f"{name} must have {width} columns like the data, not be a list of {n}.")
        points = points[None, :] if len(points) == width else points[:, None]
    if points.ndim != 2:
        raise ValueError(f"{name} must be a table with one row per point, but its shape is {points.shape}.")
    if points.size == 0:
        raise ValueError(f"{name} is empty: it has no {'columns' if len(points) else 'rows'}.")
    if width is not None and points.shape[1] != width:
        columns = "1 column" if width == 1 else f"{width} columns"
        raise ValueError(f"{name} must have {columns} (features) like the data, not {points.shape[1]}.")
    return np.ascontiguousarray(points)


def as_numbers(values: Any, name: str) -> np.ndarray:
    """An array of finite floats, of any shape."""
    try:
        raw = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} are not all the same length.") from None
    if raw.dtype.kind in "mM":
        raise ValueError(f"{name} must hold only numbers, but has dates or times.")
    if raw.dtype.kind not in "biuf":
        raw = _numbers_among(values, name)
    numbers = raw.astype(float, copy=False)
    if np.ma.is_masked(values):
        numbers = np.where(values.mask, np.nan, numbers)
    if numbers.size and not -LARGEST < numbers.min() <= numbers.max() < LARGEST:
        place = tuple(np.argwhere(~(np.abs(numbers) < LARGEST))[0])
        value, where = numbers[place], _where(values, place)
        if np.isnan(value):
            raise ValueError(f"{name} has a missing value (NaN){where}. Leave that row out, or fill it in.")
        problem = "an infinite value" if np.isinf(value) else f"a number too large to square ({value:g})"
        raise ValueError(f"{name} has {problem}{where}.")
    return numbers


def _numbers_among(values: Any, name: str) -> np.ndarray:
    """Go through a mixed table cell by cell, so as to name the first cell that is not a number."""
    cells = np.asarray(values, dtype=object)
    if cells.ndim == 0:
        raise ValueError(f"{name} must be an array or a list of numbers, not {values!r:.60}.")
    numbers = np.empty(cells.shape)
    for place, cell in np.ndenumerate(cells):
        if _is_missing(cell):
            numbers[place] = np.nan
        elif isinstance(cell, str | bytes | complex | np.ndarray) or not hasattr(cell, "__float__"):
            what = "text" if isinstance(cell, str | bytes) else f"a {type(cell).__name__}"
            where = _where(values, place)
            raise ValueError(f"{name} must hold only numbers, but has {what}{where}: {cell!r:.40}.")
        else:
            numbers[place] = cell
    return numbers


def _is_missing(cell: Any) -> bool:
    return cell is None or type(cell).__name__ == "NAType" or (isinstance(cell, Real) and cell != cell)


def _where(values: Any, place: tuple) -> str:
    if len(place) != 2:
        return f" in row {place[0]}" if place else ""
    column = repr(values.columns[place[1]]) if hasattr(values, "iloc") else place[1]
    return f" in row {place[0]}, column {column}"


def as_classes(labels: Any, n: int | None = None, name: str = "labels") -> tuple[np.ndarray, np.ndarray]:
    """The distinct labels in sorted order, and each row's index among them."""
    values = np.asarray(labels)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1 or len(values) == 0:
        raise ValueError(f"{name} must be a list with one label per row, not {labels!r:.60}.")
    if n is not None and len(values) != n:
        raise ValueError(f"There are {n} rows but {len(values)} {name}: each row needs one label.")
    if values.dtype.kind not in "OUS" and np.all(values == values):
        classes = np.unique(values)
        return classes, np.searchsorted(classes, values)
    # Read as objects, because NumPy would turn a 1 or a NaN among strings into text.
    cells = np.asarray(labels, dtype=object).ravel().tolist()
    distinct = list(dict.fromkeys(cells))
    if any(map(_is_missing, distinct)):
        row = list(map(_is_missing, cells)).index(True)
        raise ValueError(f"{name} has a missing value (NaN) in row {row}. Leave that row out.")
    distinct.sort(key=lambda label: (0, label) if isinstance(label, Real) else (1, str(label)))
    index = {label: i for i, label in enumerate(distinct)}
    mixed = len(set(map(type, distinct))) > 1
    return np.array(distinct, dtype=object if mixed else None), np.array([index[cell] for cell in cells])


def as_indices(values: Any, name: str, *, count: int, below: int) -> np.ndarray:
    """`count` whole numbers, each from 0 to `below` − 1."""
    numbers = as_numbers(values, name)
    if numbers.shape != (count,):
        raise ValueError(f"{name} must be a list of {count} indices, but its shape is {numbers.shape}.")
    wrong = numbers[(numbers < 0) | (numbers >= below) | (numbers % 1 != 0)]
    if len(wrong):
        raise ValueError(f"{name} must be indices from 0 to {below - 1}, but one is {wrong[0]:g}.")
    return numbers.astype(int)


def as_count(value: Any, name: str, *, least: int = 1) -> int:
    """A whole number that is at least `least`."""
    whole = isinstance(value, Integral) or (isinstance(value, Real) and float(value).is_integer())
    if isinstance(value, bool) or not whole or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def as_pair(pair: Any, name: str, *, least: int = 1) -> tuple[int, int]:
    """The two whole numbers of a grid's shape, or of a place on it."""
    if np.shape(pair) != (2,):
        raise ValueError(f"{name} must be two whole numbers, (rows, cols), such as (10, 10), not {pair!r}.")
    rows, cols = (as_count(side, f"Each side of {name}", least=least) for side in pair)
    return rows, cols


def as_cluster_count(k: Any, n: int) -> int:
    """A number of clusters that n points can fill."""
    k = as_count(k, "k")
    if k > n:
        raise ValueError(f"k = {k} is more clusters than there are points: the data has only {n} rows.")
    return k


def as_positive(value: Any, name: str, *, or_zero: bool = False) -> float:
    """A finite number above 0."""
    if not isinstance(value, Real) or not (0 < float(value) < LARGEST or (or_zero and value == 0)):
        raise ValueError(f"{name} must be a number {'from 0 up' if or_zero else 'above 0'}, not {value!r}.")
    return float(value)


def as_choice(value: Any, name: str, choices: Sequence[str]) -> str:
    """One of a few words."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value


def as_generator(seed: Any) -> np.random.Generator:
    """Random numbers: the same ones for the same seed, and fresh ones for None."""
    if seed is None or isinstance(seed, np.random.Generator):
        return np.random.default_rng(seed)
    return np.random.default_rng(as_count(seed, "seed", least=0))


def frozen(array: Any) -> np.ndarray:
    """A read-only copy, so that a step still shows the past when the algorithm has moved on."""
    copy = np.array(array)
    copy.flags.writeable = False
    return copy


def checked(function: Callable, name: str, shape: tuple, *, below: int = 0) -> Callable:
    """Wrap what may be a student's function. It gets copies, and must give this shape; with `below`, of indices."""
    if getattr(function, "__globals__", {}).get("__package__") == __package__ and function.__name__ == name:
        return lambda *arguments: frozen(function(*arguments))  # Our own needs no checks, which take time.

    def call(*arguments: Any) -> np.ndarray:
        result = function(*(a.copy() if isinstance(a, np.ndarray) else a for a in arguments))
        if result is None:
            raise ValueError(f"{name} returned None. Is its `return` missing?")
        numbers = as_numbers(result, what := f"The result of {name}")
        if numbers.shape != shape:
            raise ValueError(f"{name} should return shape {shape}, but it returned shape {numbers.shape}.")
        return frozen(as_indices(numbers, what, count=shape[0], below=below) if below else numbers)

    return call
