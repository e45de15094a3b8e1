"""The bank of drawn questions and coding twists, and choosing from it.

`python -m mlcourse.bank --draws 3 [--answers]` prints draws to read.
"""

import argparse
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from html import unescape
from importlib import import_module
from importlib.util import find_spec
from itertools import chain, count
from pathlib import Path
from typing import Any, TypeVar

from mlcourse.catalogue import defined_in, installed_labs_in, lab_files, labs_here, tasks_in
from mlcourse.checking.kind import Drawn, Kind
from mlcourse.content import LABS
from mlcourse.content.quiz import QuizQuestion, matching_kinds, quiz_kinds, read_quiz
from mlcourse.content.twist import DrawnTwist, Twist
from mlcourse.errors import UnknownName
from mlcourse.labs import lab_called, number_of
from mlcourse.text import listed

Drawable = TypeVar("Drawable", Kind, Twist)

REVISION = "09_revision"


def _defined_in(kind: type[Drawable]) -> dict[str, Drawable]:
    """Return the kinds or twists in each lab's `drawn` module, in the order of the labs."""
    found: dict[str, Drawable] = {}
    for lab in LABS:
        if lab != REVISION and find_spec(module := f"mlcourse.content.lab{lab}.drawn"):
            things = vars(import_module(module)).values()
            found |= {thing.name: replace(thing, lab=lab) for thing in things if isinstance(thing, kind)}
    return found


KINDS = _defined_in(Kind) | {kind.name: kind for kind in matching_kinds()}
TWISTS = _defined_in(Twist)


def is_beyond(one: Kind | Twist) -> bool:
    """Say whether it needs more than the lectures teach."""
    if isinstance(one, Kind):
        return one.beyond
    return one.original in ("standardise", "seeding_probabilities", "cluster_distance", "u_matrix")


def what_it_tests(one: Kind | Twist) -> str:
    tests = "coding" if isinstance(one, Twist) else "understanding" if one.understanding else "by hand"
    return f"{tests}*" if is_beyond(one) else tests


class Bank:
    """All that a course can draw: what its labs bring from the installed ones, and what their own files define."""

    def __init__(self, folders: Mapping[str, Path | None] | None = None) -> None:
        folders = labs_here() if folders is None else folders
        self.labs, self.cards = list(folders), list[QuizQuestion]()
        self.own: list[Kind | Twist] = []
        found: list[Any] = []
        for lab, folder in folders.items():
            installed, files = installed_labs_in(lab, folder), lab_files(folder)
            things, tasks = defined_in(files), tasks_in(files)
            own: list[Kind | Twist] = [replace(one, lab=lab) for one in things if isinstance(one, Kind)]
            own += [
                replace(one, lab=lab, exercise=tasks.get(one.original))
                for one in things
                if isinstance(one, Twist)
            ]
            stock: list[Any] = [*KINDS.values(), *TWISTS.values()]
            found += [
                one if one.lab == lab else replace(one, lab=lab) for one in stock if one.lab in installed
            ]
            found += own
            self.own += own
            cards = [one for one in read_quiz() if one.lab in installed]
            cards += [replace(one, topic=lab) for one in things if isinstance(one, QuizQuestion)]
            self.cards += [replace(one, lab=lab) for one in cards]
        self.kinds = _by_name(one for one in found if isinstance(one, Kind))
        self.twists = _by_name(one for one in found if isinstance(one, Twist))
        self.quiz = _by_name(quiz_kinds(self.cards))
        self.all: dict[str, Any] = self.kinds | self.quiz | self.twists  # in the order that an exam asks

    def choose(self, among: Mapping[str, Drawable], labs: Any, named: Any = None) -> list[Drawable]:
        """Return those of these labs, and those named or given. With neither, or the revision lab, return all."""
        chosen = [] if named is None else [_find(among, one) for one in _as_list(named)]
        if labs is not None or not chosen:
            stems = self.find_labs(labs)
            chosen += [item for item in among.values() if item.lab in stems or stems == [REVISION]]
            if not chosen:
                others = list(dict.fromkeys(item.lab for item in among.values()))
                raise UnknownName(
                    f"There is nothing to draw for {listed(stems)}. Choose from: {', '.join(others)}."
                )
        return list(dict.fromkeys(chosen))

    def find_labs(self, labs: int | str | Iterable[int | str] | None) -> list[str]:
        """Return the labs' names, in order, from 3, "03_kmeans", "kmeans", "1-5", "1, 3" or a list. None is all."""
        if labs is None:
            return self.labs
        parts = [part for lab in _as_list(labs) for part in str(lab).split(",") if part.strip()]
        if not parts:
            raise UnknownName('Name at least one lab, as in 3, "1-5" or [1, 3].')
        return sorted({lab for part in parts for lab in self._span(part.strip())})

    def _span(self, text: str) -> list[str]:
        if not (ends := re.fullmatch(r"(\d{1,3})\s*[-–]\s*(\d{1,3})", text)):
            return [lab_called(text, self.labs)]
        first, last = sorted(map(int, ends.groups()))
        within = [lab for lab in self.labs if number_of(lab) in range(first, last + 1)]
        # A range may have a gap, where a lab was dropped.
        is_too_long = all((number_of(lab) or 0) < last for lab in (*self.labs, *LABS))
        return [lab_called(last, self.labs)] if is_too_long or not within else within


def _by_name(drawables: Iterable[Drawable]) -> dict[str, Drawable]:
    """A later one replaces its namesake in the same lab. In another lab, it gets a number after its name."""
    found: dict[str, Drawable] = {}
    for one in drawables:
        names = chain([one.name], (f"{one.name}_{number}" for number in count(2)))
        name = next(name for name in names if found.get(name, one).lab == one.lab)
        found[name] = one if name == one.name else replace(one, name=name)
    return found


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
    options, bank = parser.parse_args(arguments), Bank().all
    if unknown := [name for name in options.names if name not in bank]:
        parser.error(f"there is no {unknown[0]}. Choose from: {', '.join(bank)}")
    if options.seed < 0:
        parser.error("a seed is 0 or more")
    for name in options.names or bank:
        for seed in range(options.seed, options.seed + options.draws):
            print(f"## {name}, seed {seed}", *_parts(bank[name].draw(seed), options.answers), "", sep="\n\n")


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]  # A Windows pipe has no η.
    main()
