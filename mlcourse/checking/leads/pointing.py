"""Putting a lead into words: where to look and at what kind of thing, but never the change itself."""

from collections.abc import Sequence
from dataclasses import replace

from mlcourse.checking.leads import Lead
from mlcourse.checking.leads.trying_edits import Spot
from mlcourse.checking.report import Listing, Trace, TraceStep
from mlcourse.checking.trial import GARBLED

MAX_LINES, MAX_WIDTH, MAX_TRACE_STEPS = 400, 200, 40

# What follows "Look at line 5:" for each kind of edit. An edit shows a way to mend the line and not what the student
# meant, so none of these claims a cause.
LOOK_AT = {
    "axis": "which axis does it work along?",
    "branches": "which cases reach this branch, and which should?",
    "brackets": "in what order do its steps happen?",
    "comparison": "check its comparison.",
    "constant": "check a fixed value that is written there.",
    "copy": "does it make a new array or list, or only another name for the same one?",
    "count": "check what it counts, and whether that is one too many or too few.",
    "edge": "what does it do when a value is zero or is not there?",
    "ending": "what does the function return when it gets past this line?",
    "function": "does each function that it calls do the job that you need?",
    "in_place": "it changes a value in place. What else shares that value, and what type of number can it hold?",
    "index": "does it pick out the right item, row or column?",
    "inside": "is a statement missing next to it?",
    "items": "check what is listed between its brackets.",
    "jump": "where does the loop go next after this, and where should it?",
    "missing": "does its calculation do all that it should?",
    "needless": "is what it does wanted at all?",
    "operator": "check its operators.",
    "option": "check the options that it gives, or does not give, to a function.",
    "order": "are things in the right order there?",
    "place": "is it in the right place? Check its indentation, and what has run before it.",
    "range": "where does its range start and stop?",
    "repetition": "how many times should the block that starts there run?",
    "reset": "it gives a variable its starting value. Is once enough?",
    "return_place": "is that `return` in the right place? Check how far it is indented.",
    "shape": "check the shape of each array in it.",
    "sign": "check its signs.",
    "spare": "does each step of its calculation belong there?",
    "special_case": "what should the smallest inputs give?",
    "stale": "is the value that it sets still up to date by the time that it is used?",
    "test": "check its condition. When is it true, and when should it be?",
    "type": "what type of value does it work with: integers, floats or text?",
    "unprepared": "it takes an argument just as it comes. Does something need doing to that first?",
    "unused": "it works something out, but what becomes of the result?",
    "update": "what should become of the value that the variable had before?",
    "value": "is each value in it the one that you need?",
    "variable": "is each variable in it the one that you mean?",
}


def sentences(lead: Lead, listings: Sequence[Listing], is_explained: bool) -> list[str]:
    """Say where to look. The kind of edit is given only if the cause is not, and it alone mended its line."""

    def place(spot: Spot) -> str:
        return f"line {spot.line}" + (f", in `{listings[spot.listing].name}`" if spot.listing else "")

    spots = places_of(lead)
    is_plain = not is_explained and len(spots) == len(lead.spots) < 3
    said: list[str] = []
    for spot in spots:
        ending = f": {LOOK_AT[spot.look]}" if is_plain and spot.look in LOOK_AT else "."
        said.append(f"{'Then look' if said else 'Look'} at {place(spot)}{ending}")
    changes = ("one small change", "two small changes", "three small changes")[len(lead.spots) - 1]
    where = "there and further down" if any(spot.look == "repeated" for spot in lead.spots) else "there"
    evidence = f"With {changes} {where}, a copy of your function passed."
    if lead.alternative:
        evidence += f" A change to {place(lead.alternative)} did as well."
    return [*said[:-1], f"{said[-1]} {evidence}"]


def places_of(lead: Lead) -> list[Spot]:
    """A spot for each line, in the order of reading."""
    first = {(spot.listing, spot.line): spot for spot in reversed(lead.spots)}
    return [first[place] for place in sorted(first)]


def is_within(lead: Lead, listings: Sequence[Listing]) -> bool:
    spots = (*lead.spots, *filter(None, [lead.alternative]))
    return 0 < len(lead.spots) <= 3 and all(
        0 <= spot.listing < len(listings) and spot.line in listings[spot.listing].numbers for spot in spots
    )


def marked(listings: Sequence[Listing], places: Sequence[tuple[int, int]]) -> tuple[Listing, ...]:
    """The listings that hold these places, each a listing's index and a line."""
    lines = [tuple(line for which, line in places if which == index) for index in range(len(listings))]
    return tuple(replace(listing, marked=own) for listing, own in zip(listings, lines, strict=True) if own)


def read_listings(reply: dict) -> list[Listing]:
    try:
        return [
            Listing(
                _cut(one["name"]),
                int(one["first"]),
                tuple(map(_cut, one["lines"][:MAX_LINES])),
                docstring=range(*one.get("docstring", [0])),
            )
            for one in reply["listings"][:50]
        ]
    except GARBLED:
        return []


def read_run(reply: dict) -> Trace | None:
    def steps(rows: list) -> tuple[TraceStep, ...]:
        return tuple(
            TraceStep(min(int(depth), 6), int(line), _cut(text), tuple(map(_cut, changes[:8])))
            for depth, line, text, changes in rows[:MAX_TRACE_STEPS]
        )

    try:
        first, last = steps(reply["rows"]), steps(reply.get("last", []))
        return (
            Trace(first, int(reply.get("skipped", 0)), last, bool(reply.get("unfinished"))) if first else None
        )
    except GARBLED:
        return None


def _cut(text: str) -> str:
    return text[:MAX_WIDTH] + ""
