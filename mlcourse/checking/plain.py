"""Values as plain data: sent as JSON, compared by value, and written out as a student would type them.

A result can so cross from a student's code to the judge without any of that code being run.
"""

import base64
import math
import numbers
from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

MAX_ITEMS = 50_000
MAX_DEPTH = 8
MAX_TEXT = 10_000
NUMERIC = "biuf"  # NumPy's kinds: boolean, integer, unsigned, float


@dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for a value that is not plain data. It is equal to nothing."""

    description: str

    def __repr__(self) -> str:
        return self.description


class _TooLarge(Exception):
    pass


def encode(value: Any) -> Any:
    """Plain JSON for a value. Arrays keep their dtype and shape; what cannot be kept is described."""
    room = MAX_ITEMS

    def plain(value: Any, depth: int) -> Any:
        nonlocal room
        room -= value.size if isinstance(value, np.ndarray) else 1
        if room < 0 or depth > MAX_DEPTH:
            raise _TooLarge
        if isinstance(value, np.ndarray):
            if type(value).__name__.startswith("Masked") and value.mask.any():  # type: ignore[attr-defined]
                value = value.astype(float).filled(np.nan)  # type: ignore[attr-defined]
            array = np.asarray(value)
            if array.dtype.kind not in NUMERIC:
                return plain(array.tolist(), depth + 1)
            return {"array": [array.dtype.str, list(array.shape), base64.b64encode(array.tobytes()).decode()]}
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, str):
            return str(value)[:MAX_TEXT]
        if isinstance(value, float | numbers.Real):
            return _number(value)
        if isinstance(value, tuple):
            return {"tuple": [plain(item, depth + 1) for item in value]}
        if isinstance(value, Sequence | Set | ValuesView | Iterator):
            return [plain(item, depth + 1) for item in islice(value, MAX_ITEMS + 1)]
        if isinstance(value, Mapping):
            return {"dict": [[plain(key, depth + 1), plain(item, depth + 1)] for key, item in value.items()]}
        if hasattr(type(value), "__array__") and not isinstance(value, np.generic):
            return plain(np.asarray(value), depth + 1)
        if isinstance(value, numbers.Number) and not isinstance(value, numbers.Complex):  # such as a Decimal
            return _number(value)
        return {"other": "..." if value is ... else f"an object of type {type(value).__name__}"}

    try:
        return plain(value, 0)
    except (_TooLarge, OverflowError):
        return {"other": "something far too large"}


def snapshot(value: Any) -> Any:
    """Something to compare later, to see whether the value has been changed."""
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else encode(value)


def _number(value: Any) -> Any:
    if isinstance(value, int | np.integer) and int(value).bit_length() < 1000:
        return int(value)
    number = float(value)
    return number if math.isfinite(number) else {"float": repr(number)}


def decode(data: Any, depth: int = 0) -> Any:
    """The value that `encode` described. Raises ValueError for anything that it could not have written."""
    if depth > MAX_DEPTH + 1:
        raise ValueError("The data is nested too deeply.")
    try:
        match data:
            case {"array": [str(dtype), list(shape), str(text)]} if (
                dtype[1] in NUMERIC and dtype[2:].isdigit()
            ):
                array = np.frombuffer(base64.b64decode(text), dtype)
                if math.prod(max(1, side) for side in shape) <= MAX_ITEMS:
                    return array.reshape(shape).copy()
            case None | bool() | float() | str():
                return data
            case int() if data.bit_length() < 1000:
                return data
            case list() if len(data) <= MAX_ITEMS:
                return [decode(item, depth + 1) for item in data]
            case {"tuple": list(items)}:
                return tuple(decode(items, depth))
            case {"dict": list(pairs)}:
                return {decode(key, depth + 1): decode(item, depth + 1) for key, item in pairs}
            case {"float": str(text)}:
                return float(text)
            case {"other": str(description)}:
                return Opaque(description[:100])
    except (TypeError, IndexError) as error:
        raise ValueError("This is not encoded data.") from error
    raise ValueError("This is not encoded data.")


# Of the largest number in a result: loose enough for working in single precision, and tighter than any real mistake.
TOLERANCE = 2e-5


def as_numbers(value: Any) -> np.ndarray | None:
    """The value as an array of floats, or None if it is not a regular block of numbers."""
    try:
        array = np.asarray(value)
    except (ValueError, OverflowError):
        return None
    return array.astype(float) if array.dtype.kind in NUMERIC else None


def parts_of(value: Any) -> list | None:
    """The items of a tuple, list or array."""
    is_sequence = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim > 0)
    return list(value) if is_sequence else None


def same(got: Any, expected: Any, slack: float = 0.0) -> bool:
    """Whether `got` has the shape and values of `expected`, give or take rounding."""
    target = None if isinstance(expected, tuple) else as_numbers(expected)
    if target is not None:
        values = as_numbers(got)
        return values is not None and values.shape == target.shape and close(values, expected, slack).all()
    if (wanted := parts_of(expected)) is not None:
        parts = parts_of(got)
        if parts is None or len(parts) != len(wanted):
            return False
        return all(same(part, want, slack) for part, want in zip(parts, wanted, strict=True))
    if isinstance(expected, dict):
        if not isinstance(got, dict) or got.keys() != expected.keys():
            return False
        return all(same(got[key], expected[key], slack) for key in expected)
    return type(got) is type(expected) and got == expected


def close(values: np.ndarray, expected: Any, slack: float) -> Any:
    """For each number, whether it is the expected one. Whole numbers, such as indices, get no slack."""
    target = np.asarray(expected)
    if target.dtype.kind != "f":
        return np.abs(values - target) <= TOLERANCE
    finite = np.isfinite(target)
    if finite.all():
        return np.abs(values - target) <= TOLERANCE * np.abs(target).max(initial=0) + slack
    allowed = TOLERANCE * np.abs(target[finite]).max(initial=0) + slack
    return np.isclose(values, target, rtol=0, atol=allowed, equal_nan=True)


MAX_CHARACTERS = 1500


def show(value: Any, digits: int = 6) -> str:
    """Arrays as nested lists, a row to a line. Floats keep their point, so integers can be told from them."""
    text = _written(value, digits)
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + " ..."


def _written(value: Any, digits: int) -> str:
    if isinstance(value, tuple):
        parts = [_written(part, digits) for part in value[:20]] + ["..."] * (len(value) > 20)
        if any("\n" in part for part in parts):
            return "(" + ",\n".join(parts).replace("\n", "\n ") + ")"
        return f"({', '.join(parts)}{',' * (len(parts) == 1)})"
    if isinstance(value, list) and as_numbers(value) is None:
        return "[" + _written(tuple(value), digits)[1:-1].rstrip(",") + "]"
    if isinstance(value, float):
        exact = repr(value + 0.0)  # Adding 0.0 turns -0.0 into 0.0.
        return exact if len(exact) <= 10 else repr(float(f"{value:.{digits}g}"))
    if not isinstance(value, list | np.ndarray):
        return repr(value)
    array = np.asarray(value)
    written: Any = {"all": lambda number: _written(np.asarray(number).item(), digits)}
    text = np.array2string(array, 72, separator=", ", threshold=100, formatter=written)
    if array.dtype.kind in "iu" and array.itemsize < 4:  # These overflow, so it matters.
        text += f" as {array.dtype}"
    return text.replace("\n\n", "\n")


def briefly(value: Any, most: int = 110) -> str:
    """Any value at all, on one line. Looking at it runs none of its code, and uses up no iterator."""
    text = _brief(value, 0)
    return text if len(text) <= most else text[: most - 4] + " ..."


def _brief(value: Any, depth: int) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        if value.size > 60 or value.dtype.kind == "O":
            return f"an array of shape {value.shape}"
        value = value.tolist()
    elif isinstance(value, np.ndarray | np.generic):
        value = value.item()
    if isinstance(value, list | tuple | set | dict):
        items: list[Any] = [*islice(value, 30 if depth < 4 else 0)]
        parts = [_brief(item, depth + 1) for item in items]
        if isinstance(value, dict):
            parts = [
                f"{part}: {_brief(value[key], depth + 1)}" for part, key in zip(parts, items, strict=True)
            ]
        ends = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
        return ends[0] + ", ".join(parts + ["..."] * (len(value) > len(items))) + ends[1]
    if isinstance(value, float):
        return _written(value, 4)
    if isinstance(value, int) and value.bit_length() > 200:
        return "a huge number"
    return (
        repr(value)
        if value is None or type(value) in (bool, int, str, range)
        else f"<{type(value).__name__}>"
    )
