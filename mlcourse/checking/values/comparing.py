"""Whether two plain results are the same by value. Nothing is broadcast."""

from typing import Any

import numpy as np

from mlcourse.checking.values.plain import NUMERIC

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
