"""Values written as a student would type them."""

from typing import Any

import numpy as np

from mlcourse.checking.values.comparing import as_numbers

MOST_CHARACTERS = 1500


def show(value: Any, digits: int = 6) -> str:
    """Arrays as nested lists, a row to a line. Floats keep their point, so integers can be told from them."""
    text = _written(value, digits)
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + " ..."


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
