"""One answer's mark: which of those that it has been given counts, and what each was given for.

A person marks the copy in autograded/. For every grade, the gradebook's table mlcourse_ties says what that copy
shows, and what the hand mark and the comments were for when we last looked. Whatever has been typed or
resolved since then was for what is shown. So formgrader and nbgrader's API need know nothing of this.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import msgspec

from mlcourse.errors import UserError
from mlcourse.marking.lab import Key

Ticks = dict[str, bool]  # by rubric item. One that was added after an answer was marked is not among them.

ELSEWHERE = "formgrader"  # the marker of a mark that was given neither at the desk nor on a sheet
MAX_IN_A_COMMENT = 10_000


class AnswerHash(NamedTuple):
    """An answer and its maximum."""

    words: str  # a digest
    extras: str | None  # a digest of its pictures and modules; None where format 1 did not keep them
    out_of: float

    def covers(self, other: "AnswerHash") -> bool:
        return self == other or self == other._replace(extras=None)


UNKNOWN = AnswerHash("", "", 0)


class Shown(NamedTuple):
    basis: AnswerHash
    commented_in: tuple[str, ...]  # the cells under which nbgrader keeps comments on it


@dataclass(frozen=True)
class MarkProvenance:
    shown: AnswerHash
    commented_in: tuple[str, ...] = ()
    mark: tuple[float | None, float | None] = (None, None)  # given by hand, and extra credit
    mark_for: AnswerHash | None = None
    comments: tuple[str, ...] = ()
    comments_for: AnswerHash | None = None
    asked: bool = False  # we set the grade's needs_manual_grade, so a person who clears it has looked again

    @property
    def mark_is_outdated(self) -> bool:
        return self.mark_for not in (None, self.shown)

    @property
    def comments_are_outdated(self) -> bool:
        return self.comments_for not in (None, self.shown)

    @property
    def change(self) -> str:
        """Why a person must look again, as what has changed: "answer", "maximum" or "" for nothing."""
        earlier = [basis for basis in (self.mark_for, self.comments_for) if basis and basis != self.shown]
        if not earlier:
            return ""
        return (
            "maximum"
            if all(basis.words == self.shown.words for basis in earlier)
            and any(basis.out_of != self.shown.out_of for basis in earlier)
            else "answer"
        )

    def noticing(
        self, score: float | None, extra: float | None, waits: bool, comments: dict[str, str]
    ) -> "MarkProvenance":
        """Return this with what people have since done to the grade, and to the comments by cell, taken in."""
        mark = score, extra or None
        said = tuple(comments[name] for name in self.commented_in if comments.get(name))
        looked = mark != self.mark or (self.asked and not waits)
        mark_for = None if mark == (None, None) else self.shown if looked else self.mark_for
        comments_for = (
            None if not said else self.shown if looked or said != self.comments else self.comments_for
        )
        now = {"mark": mark, "mark_for": mark_for, "comments": said, "comments_for": comments_for}
        return self if now.items() <= vars(self).items() else replace(self, **now)  # type: ignore[arg-type]

    def showing(self, basis: AnswerHash) -> "MarkProvenance":
        mark_for, comments_for = (
            basis if old and old.covers(basis) else old for old in (self.mark_for, self.comments_for)
        )
        return replace(self, shown=basis, mark_for=mark_for, comments_for=comments_for)

    def as_row(self) -> list[object]:
        return [value if name == "asked" else json.dumps(value) for name, value in vars(self).items()]

    @staticmethod
    @lru_cache(maxsize=4096)  # most of a class's answers are shared
    def from_row(*row: Any) -> "MarkProvenance":
        values = [*json.loads(f"[{','.join(row[:-1])}]"), bool(row[-1])]
        return msgspec.convert(dict(zip(MarkProvenance.__annotations__, values, strict=True)), MarkProvenance)


@dataclass(frozen=True)
class Working:
    """How a marker arrived at a mark. nbgrader keeps only the outcome."""

    marker: str
    score: float
    ticks: Ticks = field(default_factory=dict)
    adjustment: float | None = None  # what a typed mark added to the ticked items
    said: tuple[str, ...] = ()  # the rubric's sentences, as they went into the comment
    on_a_sheet: bool = False


@dataclass(frozen=True)
class ManualMark:
    """All that people have given one answer."""

    score: float | None
    extra: float | None
    waits: bool  # nbgrader's needs_manual_grade
    comment: str
    working: Working | None

    @property
    def note(self) -> str:
        """The comment without the rubric's sentences."""
        said = self.working.said if self.working else ()
        return joined(part for part in paragraphs(self.comment) if part not in said)

    @property
    def explained(self) -> Working | None:
        """The working, unless the mark has since been changed somewhere else."""
        return self.working if self.working and self.working.score == self.score else None

    def with_note(self, note: str) -> "ManualMark":
        if len(note) > MAX_IN_A_COMMENT:
            raise UserError(f"A comment can have at most {MAX_IN_A_COMMENT:,} characters.")
        said = self.working.said if self.working else ()
        sentences = [part for part in paragraphs(self.comment) if part in said]
        return replace(self, comment=joined([*sentences, note.strip()]))


class Mark(NamedTuple):
    """What one answer counts for."""

    score: float | None  # with any extra credit; None where nobody has given one
    given_by_hand: bool = False
    outdated: str = ""  # "answer" or "maximum", if that changed after a person marked or commented
    extra: float = 0
    automatic: float | None = None
    disputed: bool = False


@dataclass(frozen=True)
class Grade:
    """One student's answer to one question, as the gradebook has it."""

    id: str
    student: str
    cell: Key
    automatic: float | None
    manual: ManualMark
    provenance: MarkProvenance
    basis: str  # stands for the answer and its maximum; empty if mlcourse has not marked it
    disputed: bool

    @property
    def mark(self) -> Mark:
        """A person's mark counts in place of the machine's, unless it was for another answer or maximum."""
        given, extra = (
            (None, 0) if self.provenance.mark_is_outdated else (self.manual.score, self.manual.extra or 0)
        )
        score = self.automatic if given is None else given
        total = None if score is None else score + extra
        return Mark(total, given is not None, self.outdated, extra, self.automatic, self.disputed)

    @cached_property
    def outdated(self) -> str:
        return self.provenance.change

    @cached_property
    def score(self) -> float | None:
        """The mark without its extra credit, or None while a person has yet to give it or to look again."""
        mark = self.mark
        return None if mark.outdated or mark.score is None else round(mark.score - mark.extra, 9)

    @property
    def is_waiting(self) -> bool:
        return self.score is None or self.disputed

    @property
    def marker(self) -> str:
        """Whose mark stands, if a person's does."""
        if self.outdated or self.manual.score is None:
            return ""
        return self.manual.explained.marker if self.manual.explained else ELSEWHERE

    @property
    def ticks(self) -> Ticks:
        return self.manual.explained.ticks if self.marker and self.manual.explained else {}

    @property
    def is_from_a_sheet(self) -> bool:
        return bool(self.marker and self.manual.explained and self.manual.explained.on_a_sheet)

    @property
    def version(self) -> str:
        """A change is accepted only from someone who has seen this."""
        return hashlib.sha256(ascii((self.basis, self.automatic, self.manual)).encode()).hexdigest()[:16]

    def marked(self, working: Working) -> ManualMark:
        extra = None if self.outdated else self.manual.extra  # it was for another answer
        return ManualMark(working.score, extra, False, joined([*working.said, self.manual.note]), working)

    def unmarked(self) -> ManualMark:
        return ManualMark(None, None, self.automatic is None, self.manual.note, None)


def read_number(typed: str) -> float | None:
    """Return a mark typed with a decimal point or comma, or None. No mark is in the thousands."""
    from mlcourse.datasets.spreadsheet.numerals import numeral

    found = numeral(typed.strip())
    return min(found.value("."), found.value(","), key=abs) if found and not found.unit else None


def read_mark(typed: str, out_of: float) -> float:
    if (mark := read_number(typed)) is None:
        raise UserError(f"“{' '.join(typed.split())[:40]}” is not a number.")
    if not 0 <= mark <= out_of:
        raise UserError(f"{mark:g} is out of range: the question is marked from 0 to {out_of:g}.")
    return abs(mark)


def paragraphs(comment: str) -> list[str]:
    return comment.replace("\r\n", "\n").split("\n\n")


def joined(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))
