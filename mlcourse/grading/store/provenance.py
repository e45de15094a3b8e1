"""What each mark and comment given by hand was given for.

A person marks the copy in autograded/. For every grade, the gradebook's table mlcourse_ties says what that copy
shows, and what the hand mark and the comments were for when we last looked. Whatever has been typed or
resolved since then was for what is shown. So formgrader and nbgrader's API need know nothing of this.
"""

import json
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec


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
        if (mark, mark_for, said, comments_for) == (
            self.mark,
            self.mark_for,
            self.comments,
            self.comments_for,
        ):
            return self
        return replace(self, mark=mark, mark_for=mark_for, comments=said, comments_for=comments_for)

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
