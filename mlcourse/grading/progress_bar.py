"""A progress bar for long commands."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def with_progress(items: Iterable[T], doing: str, total: int) -> Iterable[T]:
    """Return the items, with a bar that follows them if a person is watching."""
    from rich.console import Console
    from rich.progress import track

    return track(items, doing, total, console=Console(stderr=True)) if sys.stderr.isatty() else items
