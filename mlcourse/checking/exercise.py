"""An exercise is data: a reference, inputs to try, known mistakes and hints."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

from mlcourse.errors import InputError


@dataclass(frozen=True, eq=False)
class Mistake:
    """A known way to go wrong, and what to tell a student who does.

    `wrong` is a function that makes the mistake or, for a `Question`, the answer that it leads to.
    """

    name: str
    wrong: Any
    advice: str


def as_in_the_notebook(*_: Any) -> Any:
    """Stand for the reference of an exercise whose solution is written in its lab's notebook."""
    raise InputError(
        "This exercise takes its answer from its lab. Run the lab's first cell, and check it there by its name."
    )


@dataclass(frozen=True, eq=False)
class Exercise:
    """A function to write. docs/api/checking.md describes each field."""

    name: str
    reference: Callable = as_in_the_notebook
    _: KW_ONLY
    examples: Sequence[tuple] = ()
    random_case: Callable[[Any, int], tuple | None] | None = None  # (rng, size) -> arguments
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()
    canonical: Callable | None = None  # (result, *arguments) -> one form for all equally right results
    slack: Callable[..., float] | None = None  # (*arguments) -> the error that rounding may cause
    situations: Mapping[str, Callable[..., bool]] = field(default_factory=dict)
    picture: Callable[..., str | None] | None = None  # (result, *arguments) -> SVG
    stops_early_on: tuple | None = None  # arguments with a cap of 2,000 rounds, where two or three will do
    cautions: Mapping[str, tuple] = field(default_factory=dict)  # where a fair answer may go wrong
    builds_on: Sequence["Exercise"] = ()
    forbidden: Sequence[str] = ()  # patterns such as "sklearn.cluster.*"
    allowed: Sequence[str] = ()  # exceptions to `forbidden`

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not callable(self.reference):
            raise TypeError("An Exercise starts with its name and its reference: Exercise('median', median).")
        if not self.examples and self.random_case is None:
            raise ValueError(f"{self.name} needs `examples` or `random_case`, or any answer would pass.")
        if not all(isinstance(example, tuple) for example in self.examples):
            raise TypeError(f"Each example of {self.name} must be a tuple of arguments, such as (x,).")
        if not all(isinstance(mistake, Mistake) and callable(mistake.wrong) for mistake in self.mistakes):
            raise TypeError(f"Each mistake of {self.name} must be Mistake(name, wrong_function, advice).")
        for plural in ("hints", "forbidden", "allowed"):
            if isinstance(getattr(self, plural), str):
                raise TypeError(f"`{plural}` of {self.name} must be a list of strings, not one string.")

    @cached_property
    def _parameters(self) -> tuple[str, ...]:
        try:
            parameters = inspect.signature(self.reference).parameters.values()
        except ValueError:  # `max`, and much else that is written in C
            return ("x",)
        return tuple(one.name for one in parameters if one.kind != one.KEYWORD_ONLY)  # No case gives those.
