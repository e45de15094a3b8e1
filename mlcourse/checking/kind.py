"""A kind of question is one small generator. Drawing from it keeps only the fair draws."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from mlcourse.checking.dice import Seed, generator_for
from mlcourse.checking.exercise import Mistake
from mlcourse.checking.question import Question
from mlcourse.text import counted

ATTEMPTS = 5000  # at one fair draw


@dataclass(frozen=True, eq=False)
class Drawn:
    """One question with its key. docs/api/checking.md describes each field."""

    wording: str  # Markdown, with $LaTeX$
    answer: Any
    _: KW_ONLY
    working: Sequence[str] = ()  # a step at a time, in Markdown
    mistakes: Sequence[Mistake] = ()
    slips: Sequence[Mistake] = ()  # where one slip leads, if the rest is done rightly
    options: Sequence[str] = ()  # to choose among, by their numbers from 1
    picture: str = ""  # SVG
    form: str = ""  # a sentence on how to type the answer; `Kind.draw` supplies one
    decimals: int | None = None
    any_order: bool = False
    name: str = ""  # of its kind

    def __post_init__(self) -> None:
        if isinstance(self.working, str):
            raise TypeError("`working` must be a list of steps, not one string.")

    @property
    def key(self) -> str:
        """This is the answer as it would be typed, rounded as the question asks."""
        return str(_plain(np.round(self.answer, 4 if self.decimals is None else self.decimals)))

    @cached_property
    def question(self) -> Question:
        """This judges an answer."""
        mistakes = tuple(replace(mistake, wrong=_plain(mistake.wrong)) for mistake in self.mistakes)
        return Question(
            self.name,
            _plain(self.answer),
            mistakes=mistakes,
            decimals=self.decimals,
            any_order=self.any_order,
        )


@dataclass(frozen=True, eq=False)
class Kind:
    """`generator(rng)` gives a `Drawn`, or None to reject numbers that would be unfair."""

    name: str
    generator: Callable[[np.random.Generator], Drawn | None]
    _: KW_ONLY
    title: str = ""
    lab: str = ""
    marks: int = 2
    minutes: float = 3
    credit: Mapping[str, float] = field(default_factory=dict)  # a share of the marks, by mistake or slip
    understanding: bool = False  # whether it asks why or which, rather than for a procedure
    beyond: bool = False  # whether it needs more than the lectures teach

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.isidentifier() or not callable(self.generator):
            raise TypeError(
                "A Kind starts with a name like a variable's, and its generator: Kind('mean', mean)."
            )
        if not (self.marks > 0 and self.minutes > 0):
            raise ValueError(f"The `marks` and `minutes` of {self.name} must be above 0.")
        if not all(0 <= share < 1 for share in self.credit.values()):
            raise ValueError(f"Each `credit` of {self.name} is a share of its marks: 0 or more, and below 1.")
        if not self.title:
            object.__setattr__(self, "title", self.name.replace("_", " ").capitalize())

    def draw(self, seed: Seed = None) -> Drawn:
        """Draw a fair question. The same seed gives the same one."""
        rng, fault = generator_for(self.name, seed), "its generator gave only None"
        for _ in range(ATTEMPTS):
            if (drawn := self.generator(rng)) is None:
                continue
            if not isinstance(drawn, Drawn):
                raise TypeError(f"The generator of {self.name} must return a Drawn, or None to try again.")
            if not (fault := _unfairness(drawn)):
                options = "".join(f"\n{number}. {text}" for number, text in enumerate(drawn.options, 1))
                wording = f"{drawn.wording}\n{options}" if options else drawn.wording
                return replace(drawn, name=self.name, wording=wording, form=drawn.form or _form(drawn))
        raise ValueError(f"{self.name} gave no fair question in {ATTEMPTS:,} tries: {fault}.")


def kind(title: str, **settings: Any) -> Callable[[Callable], Kind]:
    """Make a generator into a kind of the same name."""
    return lambda generator: Kind(generator.__name__, generator, title=title, **settings)


def _plain(value: Any) -> Any:
    """Return numbers in lists, without the dust of floating point: 0.30000000000000004 is 0.3, and 2.0 is 2."""
    if np.ndim(value):
        return [_plain(item) for item in value]
    number = round(float(value), 12)
    return int(number) if number.is_integer() else number


def _unfairness(drawn: Drawn) -> str:
    """Say why a right answer could be marked wrong, or one mistake taken for another, if either could."""
    named = [("the answer", drawn.answer), *((f"the mistake {m.name}", m.wrong) for m in drawn.mistakes)]
    try:
        values = [(name, _comparable(value, drawn.any_order)) for name, value in named]
    except (TypeError, ValueError):
        raise TypeError(
            "The answer of a Drawn, and each mistake's, is a number or a list of numbers."
        ) from None
    unit = 1e-4 if drawn.decimals is None else 10.0**-drawn.decimals
    for name, value in values:
        if not np.isfinite(value).all():
            return f"{name} is not a finite number"
    for (name, value), (other_name, other) in combinations(values, 2):
        if value.shape == other.shape and np.abs(value - other).max(initial=0) < 2 * unit:
            return f"{other_name} comes to the same as {name}"
    last_place = values[0][1] / unit % 1
    if drawn.decimals is None:
        if np.any(np.abs(last_place - 0.5) < 0.4999):
            return "the answer runs past four decimal places, so give `decimals`"
    elif np.any(np.abs(last_place - 0.5) < 0.2):  # Rounding along the way could tip it over.
        return "the answer is too near halfway between two roundings"
    return ""


def _comparable(value: Any, any_order: bool) -> np.ndarray:
    values = np.array(value, dtype=float).squeeze()
    return np.array(sorted(values.tolist())) if any_order and values.ndim else values


def _form(drawn: Drawn) -> str:
    shape = np.shape(drawn.answer)
    places = "" if drawn.decimals is None else f", to {counted(drawn.decimals, 'decimal place')}"
    order = ", in any order" if drawn.any_order else ""
    if drawn.options and not shape:
        return "Give the number of your choice."
    if not shape:
        return f"Give one number{places}."
    if len(shape) == 1:
        return f"Give a list of {counted(shape[0], 'number')}{order}{places}, in the form `[a, b, ...]`."
    rows = f"{counted(shape[0], 'list')} of {counted(shape[1], 'number')}"
    return f"Give {rows}{order}{places}, in the form `[[a, b, ...], [c, d, ...], ...]`."
