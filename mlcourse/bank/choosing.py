"""Choosing labs, kinds and twists, however they are named."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from mlcourse.bank.kind import Kind
from mlcourse.bank.twist import Twist
from mlcourse.exercises import LABS, UnknownName, find_lab
from mlcourse.words import listed

Item = TypeVar("Item", Kind, Twist)

REVISION = "09_revision"


def choose(bank: Mapping[str, Item], labs: Any, named: Any = None) -> list[Item]:
    """Those of these labs, and those that are named or given. With neither, or for the revision lab, all of them."""
    chosen = [] if named is None else [_find(bank, one) for one in _as_list(named)]
    if labs is not None or not chosen:
        stems = find_labs(labs)
        chosen += [item for item in bank.values() if item.lab in stems or stems == [REVISION]]
        if not chosen:
            raise UnknownName(f"There is nothing to draw for {listed(stems)}. Choose from labs 1 to 8.")
    return list(dict.fromkeys(chosen))


def _as_list(value: Any) -> list:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _find(bank: Mapping[str, Item], one: Any) -> Any:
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
    """The labs' stems, in order, from 3, "03_kmeans", "kmeans", "1-5", "1, 3" or a list. None is all of them."""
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
