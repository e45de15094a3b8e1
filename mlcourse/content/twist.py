"""A twist is a lab's exercise with a drawn change that the reference does not have.

Its solution and its mistakes are source code that needs only `np`, and its results are compared as they are, so
that an exam can store all of it as plain data.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from itertools import islice
from textwrap import dedent
from typing import Any

import numpy as np
from numpy.random import Generator

from mlcourse.checking import Exercise, Mistake, Question
from mlcourse.checking.dice import Seed, distinct, generator_for, pick, whole
from mlcourse.content import find
from mlcourse.text import number

ATTEMPTS = 2000  # at an example that shows the change
CHOICE = 6  # such examples, of which the one that settles most misreadings is shown
FORBIDDEN = ("mlcourse.algorithms.*", "mlcourse.bank.*", "mlcourse.content.*")
# Each distance's name, and its code in terms of `gaps`.
PLAIN_DISTANCES = (("Euclidean", "np.sqrt((gaps**2).sum(axis=2))"), ("Manhattan", "np.abs(gaps).sum(axis=2)"))

RandomCase = Callable[[np.random.Generator, int], tuple | None]


@dataclass(frozen=True)
class Slip:
    """A mistake, made by writing `wrong` where the solution has `right`."""

    name: str
    right: str
    wrong: str
    advice: str


@dataclass(frozen=True)
class Variation:
    """What a twist's generator gives."""

    wording: str
    summary: str  # the docstring
    body: str  # of the solution, whose arguments are those of the lab's exercise
    random_case: RandomCase  # It rejects near ties. Size 2 must be small enough to print.
    slips: Sequence[Slip] = ()
    examples: Sequence[tuple] = ()  # the edge cases that the wording settles


@dataclass(frozen=True, eq=False, repr=False)
class DrawnTwist:
    """One version of a twist. In a notebook it shows its wording, and a cell to copy."""

    twist: "Twist"
    seed: Seed
    name: str
    wording: str  # Markdown, with $LaTeX$. It ends with an example.
    stub: str
    solution: str
    mistakes: Sequence[Mistake]  # each `wrong` is source code
    examples: Sequence[tuple]  # the first is the one in the wording
    random_case: RandomCase
    forbidden: Sequence[str]

    @cached_property
    def exercise(self) -> Exercise:
        """The exercise that judges an answer."""
        return Exercise(
            self.name,
            function_from(self.solution, self.name),
            examples=self.examples,
            random_case=self.random_case,
            mistakes=[Mistake(m.name, function_from(m.wrong, self.name), m.advice) for m in self.mistakes],
            hints=[
                f"Start from your `{self.twist.original}`, and work the example by hand to see what must change."
            ],
            forbidden=self.forbidden,
        )

    def __repr__(self) -> str:
        return (
            f"**A twist on `{self.twist.original}`: {self.twist.title}**\n\n{self.wording}\n\n"
            "Copy this into a new cell, finish it, and run it. It names this very twist, so your answer stays "
            "right when another is drawn.\n\n```python\nimport numpy as np\nfrom mlcourse import check, twist\n\n"
            f'challenge = twist("{self.name}", seed={self.seed})\n\n\n{self.stub}\n\ncheck(challenge, {self.name})\n'
            "```\n\nBelow that cell, `challenge` shows this wording again. "
            "If you are stuck, `print(challenge.solution)`."
        )

    _repr_markdown_ = __repr__


@dataclass(frozen=True, eq=False)
class Twist:
    name: str  # also that of the function to write
    generator: Callable[[np.random.Generator], Variation]
    _: KW_ONLY
    original: str  # the lab's exercise
    title: str
    lab: str = ""
    marks: int = 4
    minutes: float = 7
    exercise: Exercise | Question | None = None  # the original, if it is an instructor's own

    def draw(self, seed: Seed = None) -> DrawnTwist:
        """A twist that the lab's own answer fails. The same seed gives the same one."""
        rng, original = generator_for(self.name, seed), self.exercise or find(self.original)
        assert isinstance(original, Exercise)
        change, parameters = self.generator(rng), original._parameters
        call = f"{self.name}({', '.join(parameters)})"
        head = f'def {call}:\n    """{change.summary}"""\n'
        body = "".join(f"    {line}\n" for line in dedent(change.body).strip().splitlines())
        solution = function_from(head + body, self.name)
        mistakes = [Mistake(s.name, head + _slipped(body, s), s.advice) for s in change.slips]
        misread = [function_from(mistake.wrong, self.name) for mistake in mistakes]
        examples = islice(_telling_examples(rng, change.random_case, solution, original.reference), CHOICE)
        example = max(examples, key=lambda one: sum(_differ(solution, wrong, one) for wrong in misread))
        given = [f"{name} = {_typed(value)}" for name, value in zip(parameters, example, strict=True)]
        shown = "\n".join([*given, f"{call}  # gives {_written(solution(*example))}"])
        wording = (
            f"Write `{call}`. {change.wording.strip()}\n\n"
            "Arrays may hold integers, and must not be changed. Use NumPy, and nothing from `mlcourse`. "
            f"For example:\n\n```python\n{shown}\n```"
        )
        return DrawnTwist(
            self,
            seed,
            self.name,
            wording,
            head + "    raise NotImplementedError\n",
            head + body,
            tuple(mistakes),
            (example, *change.examples),
            change.random_case,
            tuple(dict.fromkeys([*FORBIDDEN, *original.forbidden])),
        )


def twist(original: str, title: str, **settings: Any) -> Callable[..., Twist]:
    """Make a generator into a twist of the same name."""
    return lambda generator: Twist(generator.__name__, generator, original=original, title=title, **settings)


def function_from(source: str, name: str) -> Callable:
    namespace: dict[str, Any] = {"np": np, "__name__": "mlcourse.bank.solutions"}
    exec(compile(source, "<twist>", "exec"), namespace)
    return namespace[name]


def _slipped(body: str, slip: Slip) -> str:
    if slip.right not in body:
        raise ValueError(f"The slip {slip.name} changes {slip.right!r}, which is not in the solution.")
    return body.replace(slip.right, slip.wrong)


def _telling_examples(
    rng: np.random.Generator, case: RandomCase, solution: Callable, original: Callable
) -> Iterator[tuple]:
    """Small arguments on which the lab's own answer is plainly wrong."""
    found = False
    for _ in range(ATTEMPTS):
        if (example := case(rng, 2)) is not None and _differ(solution, original, example):
            found = True
            yield example
    if not found:
        raise ValueError(f"No example tells {solution.__name__} from {original.__name__}.")


def _differ(solution: Callable, other: Callable, example: tuple) -> bool:
    with np.errstate(all="ignore"):
        ours, theirs = _flat(solution(*example)), _flat(other(*example))
    return ours.shape != theirs.shape or bool(np.abs(ours - theirs).max() > 0.01 * max(1, np.abs(ours).max()))


def _flat(result: Any) -> np.ndarray:
    return np.hstack([np.ravel(part) for part in (result if isinstance(result, tuple) else [result])]) * 1.0


def _typed(value: Any) -> str:
    return f"np.array({_written(value)})" if isinstance(value, np.ndarray) else _written(value)


def _written(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_written, value))})"
    if np.ndim(value):
        return f"[{', '.join(map(_written, value))}]"
    return f'"{value}"' if isinstance(value, str) else number(float(value))


def count(rng: Generator, size: int, least: int = 1) -> int:
    """How many rows. Size 2 is for the example in the wording."""
    return max(least, 3) if size == 2 else whole(rng, least, least + min(size, 30) - 1) + (size > 12) * 10


def features(rng: Generator, size: int) -> int:
    return 2 if size <= 2 else whole(rng, 1, 4)


def numbers(rng: Generator, size: int, *shape: int) -> np.ndarray:
    """Return whole numbers or quarters. Floats hold these exactly, so the order of a sum never tips it over a limit."""
    if size <= 2:
        return whole(rng, -2, 6, *shape)
    if size in (5, 11):  # crowded, so that rows repeat, distances are 0 and columns are constant
        return whole(rng, 0, 1, *shape) * 3
    if size == 8:  # as floats, since a browser's integers have only 32 bits
        return whole(rng, -24, 24, *shape) * 2.0**18
    return pick(rng, whole(rng, -6, 6, *shape), whole(rng, -24, 24, *shape) / 4)


@dataclass(frozen=True)
class Measure:
    """A distance between points with three features, each with its own weight."""

    words: str
    template: str  # code, in terms of `gaps`
    weights: list[int]

    def code(self, gaps: str) -> str:
        """An expression for the distances, given one for the differences, with the features on its last axis."""
        return self.template.format(gaps=gaps, weights=self.weights)

    @cached_property
    def slips(self) -> list[Slip]:
        unweighted = Slip(
            "no_weights", str(self.weights), "[1, 1, 1]", "Your distance leaves out the weights."
        )
        signed = Slip(
            "signs_kept", "np.abs(", "np.array(", "Your distance keeps the signs of the differences."
        )
        return [unweighted, signed] if "np.abs" in self.template else [unweighted]

    @cached_property
    def of(self) -> Callable[[np.ndarray], np.ndarray]:
        """The distances, from the differences."""
        return function_from(f"def measure(gaps): return {self.code('gaps')}", "measure")


def measure(rng: Generator) -> Measure:
    a, b, c = weights = distinct(rng, 2, 9, 3).tolist()
    formula, template = pick(
        rng,
        (f"{a} |x_1 - y_1| + {b} |x_2 - y_2| + {c} |x_3 - y_3|", "(np.abs({gaps}) * {weights}).sum(axis=-1)"),
        (
            rf"\max({a} |x_1 - y_1|, {b} |x_2 - y_2|, {c} |x_3 - y_3|)",
            "(np.abs({gaps}) * {weights}).max(axis=-1)",
        ),
        (
            rf"\sqrt{{{a} (x_1 - y_1)^2 + {b} (x_2 - y_2)^2 + {c} (x_3 - y_3)^2}}",
            "np.sqrt((np.square({gaps}) * {weights}).sum(axis=-1))",
        ),
    )
    return Measure(
        f"Points have three features, and the distance between two of them is ${formula}$.", template, weights
    )
