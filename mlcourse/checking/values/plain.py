"""Values as plain JSON, so that a result can cross from student code to the judge without running any of it."""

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
