"""Rubrics: those that ship with the labs, and a course's own in rubrics/LAB.json, which names no student."""

import hashlib
import math
import re
import tomllib
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from mlcourse import labs
from mlcourse.errors import UserError
from mlcourse.files import load_json, save_json
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.grades import Grade, ManualMark, Ticks, Working, joined, paragraphs
from mlcourse.marking.lab import Item

MAX_ITEMS, MAX_CHARACTERS = 30, 2000
_IN_WORDS = {"half a": 0.5, "one": 1.0, "two": 2.0, "three": 3.0, "four": 4.0, "five": 5.0}
_MARKS = re.compile(
    rf"(?i)[(\[*]*\b(\d+(?:\.\d+)?|{'|'.join(_IN_WORDS)}) (?:marks?|points?|pts?)\b[)\]*]*(?: for\b)?"
)


@dataclass(frozen=True)
class RubricItem:
    id: str
    label: str  # for the marker
    marks: float
    sentence: str = ""  # for a student who has it
    otherwise: str = ""  # for one who has not


@dataclass(frozen=True)
class Rubric:
    items: tuple[RubricItem, ...] = ()
    withheld: tuple[RubricItem, ...] = ()  # written for other marks or another guide
    start: float = 0  # full marks, where the items take marks off

    def total(self, ticks: Ticks) -> float:
        return self.start + sum(item.marks for item in self.items if ticks.get(item.id))

    def adjustment(self, grade: Grade) -> float | None:
        """Return what a typed mark adds to the ticked items, if a mark was typed."""
        working = grade.manual.explained
        if not grade.marker or (grade.ticks and working and working.adjustment is None):
            return None
        return (grade.score or 0) - self.total(grade.ticks)

    def sentences(self, ticks: Ticks, *, with_what_is_missing: bool) -> list[str]:
        earned = [item.sentence for item in self.items if ticks.get(item.id)]
        missing = [item.otherwise for item in self.items if ticks.get(item.id) is False]
        return list(dict.fromkeys(filter(None, earned + missing if with_what_is_missing else earned)))

    def for_full_marks(self, out_of: float) -> set[str]:
        """The first items that add up to it, since later ones may be alternatives."""
        chosen, total = set(), self.start
        for item in self.items:
            if item.marks > 0 and total < out_of:
                chosen.add(item.id)
                total += item.marks
        return chosen


def worked_out(marker: str, rubric: Rubric, out_of: float, ticks: Ticks, adjustment: float | None) -> Working:
    score = round(min(max(rubric.total(ticks) + (adjustment or 0), 0.0), out_of), 4)
    # Under a typed mark, an item that is not ticked may have been credited all the same.
    said = rubric.sentences(ticks, with_what_is_missing=adjustment is None and score < out_of)
    return Working(marker, score, dict(ticks), adjustment, tuple(said))


def rescored(row: Grade, rubric: Rubric, out_of: float) -> ManualMark:
    """Under the rubric as it is now. An outdated mark is left, since a change would pass for a person's look."""
    old = row.manual.explained
    if not (old and row.ticks):
        return row.manual
    new = worked_out(old.marker, rubric, out_of, old.ticks, old.adjustment)
    if new == old:
        return row.manual
    struck_out = set(old.said) - set(paragraphs(row.manual.comment))  # in formgrader
    comment = joined([*(one for one in new.said if one not in struck_out), row.manual.note])
    return replace(row.manual, score=new.score, comment=comment, working=new)


def rubric_of(course: Course, question: Item) -> Rubric:
    path = own_path(course, question.lab)
    stored = _own(path).get(question.key) or (_bundled().get(question.name) if question.by_hand else None)
    if not stored:
        if (rubric := from_the_guide(question)).items:
            save(course, question, rubric)  # so that a later change to the guide cannot move a mark unseen
        return rubric
    try:
        items = checked(stored["items"], math.inf)
        start = question.out_of if stored.get("from_full_marks") else 0
        return Rubric(items, (), start) if stored["fits"] == fit(question) else Rubric((), items, start)
    except (UserError, KeyError, TypeError) as error:
        raise UserError(f"The rubric of {question.key} in {path} has a mistake in it: {error}") from error


def from_the_guide(question: Item) -> Rubric:
    """Return an item for each line or sentence of the marking guide that gives marks, if those add up."""
    items: list[RubricItem] = []
    for line in re.split(r"\n\s*(?:[-*+]|\d+[.)]) +|\n\n|(?<=\.)\s+(?=[A-Z\d])", f"\n{question.guide}"):
        if found := _MARKS.search(line):
            marks = _IN_WORDS.get(found[1].lower()) or float(found[1])
            words = " ".join(_MARKS.sub(" ", line, 1).split()).strip(".:,-– ")
            items.append(RubricItem(str(len(items) + 1), words[:1].upper() + words[1:] or line, marks))
    adds_up = len(items) <= MAX_ITEMS and sum(item.marks for item in items) == question.out_of
    return Rubric(tuple(items) if adds_up else ())


def save(course: Course, question: Item, rubric: Rubric) -> None:
    """Hold the gradebook's write lock, so that two markers' edits take turns."""
    path = own_path(course, question.lab)
    entry = {
        "fits": "" if rubric.withheld else fit(question),
        "from_full_marks": bool(rubric.start),
        "items": [asdict(item) for item in rubric.withheld or rubric.items],
    }
    save_json(path, _own(path) | {question.key: entry})


def own_path(course: Course, lab: str) -> Path:
    return course.root / "rubrics" / f"{lab}.json"


def fit(question: Item) -> str:
    """Stands for what a rubric has to match: the marks, and the words of the guide."""
    words = re.findall(r"\w+", question.guide.casefold())
    return hashlib.sha256(f"{question.out_of:g} {' '.join(words)}".encode()).hexdigest()[:12]


def written(fields: list[dict[str, Any]], out_of: float, *, from_full_marks: bool) -> Rubric:
    """As a marker has typed it."""
    items = checked(fields, out_of)
    marks = [item.marks for item in items]
    if marks and not from_full_marks and min(marks) < 0 and max(marks) <= 0:
        raise UserError("No item adds marks, so every answer would get 0. Tick “Start from full marks”.")
    if marks and from_full_marks and min(marks) >= 0 and max(marks) > 0:
        raise UserError("No item takes marks off, so every answer would get them all. Give marks such as -1.")
    return Rubric(items, start=out_of if items and from_full_marks else 0)


def checked(fields: list[dict[str, Any]], out_of: float) -> tuple[RubricItem, ...]:
    if len(fields) > MAX_ITEMS:
        raise UserError(f"A rubric can have at most {MAX_ITEMS} items.")
    items = tuple(_item({"id": str(place), **one}, out_of) for place, one in enumerate(fields, 1))
    if len({item.id for item in items}) < len(items):
        raise UserError("Two items have the same id.")
    return items


def _item(fields: dict[str, Any], out_of: float) -> RubricItem:
    # One line each, so that a sentence can be found again among a comment's paragraphs.
    texts = {
        key: " ".join(str(fields.get(key, "")).split()) for key in ("id", "label", "sentence", "otherwise")
    }
    marks = fields.get("marks")
    if not texts["label"]:
        raise UserError("Each item needs a label.")
    if not isinstance(marks, int | float) or not math.isfinite(marks):
        raise UserError(f"The marks of “{texts['label']}” must be a number.")
    if abs(marks) > out_of:
        raise UserError(f"“{texts['label']}” cannot be worth {marks:g}: the question is out of {out_of:g}.")
    if max(map(len, texts.values())) > MAX_CHARACTERS:
        raise UserError(f"An item's label and sentences can have at most {MAX_CHARACTERS:,} characters each.")
    return RubricItem(marks=float(marks), **texts)


def _own(path: Path) -> dict[str, Any]:
    return load_json(path, dict[str, Any], "correct it") or {}


@cache
def _bundled() -> dict[str, Any]:
    folder = next(iter(labs.notebooks(solutions=True).values())).parent
    return tomllib.loads((folder / "rubrics.toml").read_text(encoding="utf-8"))
