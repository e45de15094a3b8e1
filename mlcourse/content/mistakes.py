"""Ways to state a known mistake that many exercises and questions share."""

from collections.abc import Callable, Iterable
from typing import Any

from mlcourse.checking import Mistake

TRUNCATES = (
    "With integer input, your result loses its fractions: an array of integers stays one, whatever is stored "
    "in it. Look at the `dtype` of the array that you fill in."
)


def forms(name: str, wrongs: Iterable[Any], advice: str) -> list[Mistake]:
    """Return one mistake in each of the forms that it takes."""
    return [Mistake(name, wrong, advice) for wrong in wrongs]


def truncating(right: Callable, like: int = 0) -> Mistake:
    """Return the mistake of storing the right result in an array with the dtype of argument number `like`."""
    return Mistake("truncates", lambda *case: right(*case).astype(case[like].dtype), TRUNCATES)
