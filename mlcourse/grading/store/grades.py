"""One answer's mark, and how a rubric, a typed mark and a comment change it. Nothing is stored here."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from mlcourse.datasets.spreadsheet.numerals import numeral
from mlcourse.errors import UserError
from mlcourse.grading.desk.rubrics import Rubric, Ticks

ELSEWHERE = "formgrader"  # the marker of a mark that was given neither at the desk nor on a sheet
MAX_IN_A_COMMENT = 10_000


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


@dataclass(frozen=True)
class Grade:
    """One student's answer to one question, as the gradebook has it."""

    id: str  # of its grade
    student: str
    automatic: float | None
    comment_id: str | None
    basis: str  # stands for the answer and its maximum; see store/ties.py
    outdated: str  # "answer" or "maximum", if that changed after a person marked it
    hand: ManualMark
    disputed: bool

    @property
    def score(self) -> float | None:
        if self.outdated:
            return None
        return self.automatic if self.hand.score is None else self.hand.score

    @property
    def is_waiting(self) -> bool:
        return self.score is None or self.disputed

    @property
    def marker(self) -> str:
        """Whose mark stands, if a person's does."""
        if self.outdated or self.hand.score is None:
            return ""
        return self.hand.explained.marker if self.hand.explained else ELSEWHERE

    @property
    def ticks(self) -> Ticks:
        return self.hand.explained.ticks if self.marker and self.hand.explained else {}

    @property
    def is_from_a_sheet(self) -> bool:
        return bool(self.marker and self.hand.explained and self.hand.explained.on_a_sheet)

    @property
    def version(self) -> str:
        """A change is accepted only from someone who has seen this."""
        return hashlib.sha256(ascii((self.basis, self.automatic, self.hand)).encode()).hexdigest()[:16]

    def adjustment(self, rubric: Rubric) -> float | None:
        """What a typed mark adds to the ticked items, if a mark was typed."""
        if not self.marker or (self.ticks and self.hand.explained and self.hand.explained.adjustment is None):
            return None
        return (self.score or 0) - rubric.total(self.ticks)

    def marked(self, working: Working) -> ManualMark:
        extra = None if self.outdated else self.hand.extra  # it was for another answer
        return ManualMark(working.score, extra, False, joined([*working.said, self.hand.note]), working)

    def unmarked(self) -> ManualMark:
        return ManualMark(None, None, self.automatic is None, self.hand.note, None)


def worked_out(marker: str, rubric: Rubric, out_of: float, ticks: Ticks, adjustment: float | None) -> Working:
    score = round(min(max(rubric.total(ticks) + (adjustment or 0), 0.0), out_of), 4)
    # Under a typed mark, an item that is not ticked may have been credited all the same.
    said = rubric.sentences(ticks, with_what_is_missing=adjustment is None and score < out_of)
    return Working(marker, score, dict(ticks), adjustment, tuple(said))


def rescored(row: Grade, rubric: Rubric, out_of: float) -> ManualMark:
    """Under the rubric as it is now. An outdated mark is left, since a change would pass for a person's look."""
    old = row.hand.explained
    if not (old and row.ticks):
        return row.hand
    new = worked_out(old.marker, rubric, out_of, old.ticks, old.adjustment)
    if new == old:
        return row.hand
    struck_out = set(old.said) - set(paragraphs(row.hand.comment))  # in formgrader
    comment = joined([*(one for one in new.said if one not in struck_out), row.hand.note])
    return replace(row.hand, score=new.score, comment=comment, working=new)


def read_number(typed: str) -> float | None:
    """With a decimal point or a decimal comma. No mark is in the thousands."""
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
