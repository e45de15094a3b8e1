"""Values written as a student would type them."""

from itertools import islice
from typing import Any

import numpy as np

from mlcourse.checking.values.comparing import as_numbers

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
