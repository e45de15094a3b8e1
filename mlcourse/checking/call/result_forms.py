"""Other forms in which a right result can be given."""

from collections.abc import Callable
from typing import Any


def as_lists(result: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(map(as_lists, result))
    return result.tolist() if hasattr(result, "tolist") else result


def other_way_round(result: Any) -> Any:
    return result[::-1] if isinstance(result, tuple) else result


FORMS: dict[str, Callable[[Any], Any]] = {"lists": as_lists, "reversed": other_way_round}


def giving(form: str | None, function: Callable) -> Callable:
    """The function, with its results in the named form."""
    if form is None:
        return function
    return lambda *arguments, **keywords: FORMS[form](function(*arguments, **keywords))
