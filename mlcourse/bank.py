"""The bank of drawn questions and coding twists, and choosing from it.

`python -m mlcourse.bank --draws 3 [--answers]` prints draws to read.
"""

import argparse
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from html import unescape
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeVar

from mlcourse.checking.kind import Drawn, Kind
from mlcourse.content import LABS, UnknownName, find_lab
from mlcourse.content.quiz import matching_kinds, quiz_kinds
from mlcourse.content.twist import DrawnTwist, Twist
from mlcourse.text import listed

Drawable = TypeVar("Drawable", Kind, Twist)

REVISION = "09_revision"


def _defined_in(kind: type[Drawable]) -> dict[str, Drawable]:
    """Return the kinds or twists in each lab's `drawn` module, in the order of the labs."""
    names = [f"mlcourse.content.lab{lab}.drawn" for lab in LABS if lab != REVISION]
    things = [thing for name in names if find_spec(name) for thing in vars(import_module(name)).values()]
    found = sorted((thing for thing in things if isinstance(thing, kind)), key=lambda thing: thing.lab)
    return {thing.name: thing for thing in found}


KINDS = _defined_in(Kind) | {kind.name: kind for kind in matching_kinds()}
TWISTS = _defined_in(Twist)
QUIZ = {kind.name: kind for kind in quiz_kinds()}
# All that an exam can ask, in the order that it would.
BANK: dict[str, Any] = {**dict(sorted(KINDS.items(), key=lambda pair: pair[1].lab)), **QUIZ, **TWISTS}


def is_beyond(one: Kind | Twist) -> bool:
    """Say whether it needs more than the lectures teach."""
    if isinstance(one, Kind):
        return one.beyond
    return one.original in ("standardise", "seeding_probabilities", "cluster_distance", "u_matrix")


def what_it_tests(one: Kind | Twist) -> str:
    tests = "coding" if isinstance(one, Twist) else "understanding" if one.understanding else "by hand"
    return f"{tests}*" if is_beyond(one) else tests


def choose(bank: Mapping[str, Drawable], labs: Any, named: Any = None) -> list[Drawable]:
    """Return those of these labs, and those named or given. With neither, or for the revision lab, return all."""
    chosen = [] if named is None else [_find(bank, one) for one in _as_list(named)]
    if labs is not None or not chosen:
        stems = find_labs(labs)
        chosen += [item for item in bank.values() if item.lab in stems or stems == [REVISION]]
        if not chosen:
            raise UnknownName(f"There is nothing to draw for {listed(stems)}. Choose from labs 1 to 8.")
    return list(dict.fromkeys(chosen))


def _as_list(value: Any) -> list:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _find(bank: Mapping[str, Drawable], one: Any) -> Any:
    if isinstance(one, Kind | Twist):
        return one
    if not isinstance(one, str):
        raise UnknownName(f"Give a Kind, or the name of one, not a value of type {type(one).__name__}.")
    if one not in bank:
        near = " or ".join(f'"{match}"' for match in get_close_matches(one[:100].lower(), bank, 2))
        raise UnknownName(
            f'Nothing in the bank is called "{one}".' + (f" Did you mean {near}?" if near else "")
        )
    return bank[one]


def find_labs(labs: int | str | Iterable[int | str] | None) -> list[str]:
    """Return the labs' stems, in order, from 3, "03_kmeans", "kmeans", "1-5", "1, 3" or a list. None is all."""
    if labs is None:
        return list(LABS)
    if isinstance(labs, Iterable) and not isinstance(labs, str):
        chosen = {stem for lab in labs for stem in find_labs(lab)}
    else:
        chosen = {
            stem for part in str(labs).split(",") if part.strip() for stem in _span(part.strip().lower())
        }
    if not chosen:
        raise UnknownName('Name at least one lab, as in 3, "1-5" or [1, 3].')
    return sorted(chosen)


def _span(text: str) -> list[str]:
    if ends := re.fullmatch(r"(\d+)\s*[-–]\s*(\d+)", text):
        first, last = sorted(map(find_lab, ends.groups()))
        return [stem for stem in LABS if first <= stem <= last]
    letters = re.sub(r"[\W_]", "", text.removesuffix(".ipynb"))
    named = [stem for stem in LABS if letters in (stem.replace("_", ""), stem[3:].replace("_", ""))]
    return named or [find_lab(text)]


def _parts(drawn: Drawn | DrawnTwist, answers: bool) -> Iterator[str]:
    yield drawn.wording.strip()
    if isinstance(drawn, DrawnTwist):
        yield f"```python\n{drawn.solution if answers else drawn.stub}```"
        return
    if described := re.search('aria-label="([^"]*)"', drawn.picture):
        yield f"(The picture. {unescape(described[1])})"
    yield drawn.form
    if answers:
        yield from (step.strip() for step in drawn.working)
        yield f"**Answer:** {drawn.key}"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "python -m mlcourse.bank", description="Print drawn questions as Markdown."
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="kinds or twists; all of them unless given")
    parser.add_argument("--draws", type=int, default=1, help="how many of each")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first draw")
    parser.add_argument("--answers", action="store_true", help="add the working and the answers")
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.names if name not in BANK]:
        parser.error(f"there is no {unknown[0]}. Choose from: {', '.join(BANK)}")
    if options.seed < 0:
        parser.error("a seed is 0 or more")
    for name in options.names or BANK:
        for seed in range(options.seed, options.seed + options.draws):
            print(f"## {name}, seed {seed}", *_parts(BANK[name].draw(seed), options.answers), "", sep="\n\n")


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]  # A Windows pipe has no η.
    main()
