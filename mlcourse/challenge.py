"""A twist for a student to try in a notebook."""

from dataclasses import dataclass, fields
from typing import Any

from mlcourse.bank import TWISTS, choose
from mlcourse.checking import Exercise
from mlcourse.checking.dice import generator_for
from mlcourse.errors import plain_errors


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Challenge(Exercise):
    """An exercise that shows its own wording."""

    wording: str
    solution: str

    def __repr__(self) -> str:
        return self.wording

    def _repr_markdown_(self) -> str:
        return self.wording


@plain_errors
def twist(labs: Any = None, seed: int | None = None) -> Challenge:
    """A lab's exercise with a change drawn at random. Show it to read it, and give it to `check` with your function.

    `labs` is a number, a name, a list or a range such as "1-5"; or the name of one twist.
    """
    options = [TWISTS[labs]] if isinstance(labs, str) and labs in TWISTS else choose(TWISTS, labs)
    rng = generator_for("twist", seed)
    chosen = options[rng.integers(len(options))]
    seed = int(rng.integers(10_000)) if seed is None else seed
    drawn = chosen.draw(seed)
    wording = (
        f"**A twist on `{chosen.original}`: {chosen.title}**\n\n{drawn.wording}\n\n"
        "Copy this into a new cell, finish it, and run it. It expects the twist to be called `challenge`.\n\n"
        f"```python\nimport numpy as np\n\n\n{drawn.stub}\n\ncheck(challenge, {drawn.name})\n```\n\n"
        f'To come back to this one, use `challenge = twist("{chosen.name}", seed={seed})`. '
        "If you are stuck, `print(challenge.solution)`."
    )
    parts = {field.name: getattr(drawn.exercise, field.name) for field in fields(Exercise)}
    parts["hints"] = [
        f"Start from your `{chosen.original}`, and work the example by hand to see what must change."
    ]
    return Challenge(**parts, wording=wording, solution=drawn.solution)
