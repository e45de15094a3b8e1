"""What marking found in one submission. Marks live in the gradebook; a record holds the reasons for them."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NotRequired, TypedDict

from mlcourse.errors import UserError
from mlcourse.files import load_json, save_json

Kind = Literal["check", "test", "written"]

# What nbgrader keeps beside a student's own files.
RECEIPTS = TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"

SUPERSEDED = "superseded"  # as a fingerprint: the marks are for work that has since been replaced


@dataclass
class Answer:
    """One graded cell: a `check`, an ordinary nbgrader `test`, or something `written` for a person to mark."""

    notebook: str
    name: str  # the cell's grade_id
    kind: Kind
    score: float | None  # the automatic mark, or None where a person must give one
    out_of: float
    source: str  # the student's code or words
    status: str  # a Report's status, or "needs_marking"
    mistake: str | None = None
    message: str = ""
    html: str = ""  # the card that a check shows, safe to put in a page
    question: str = ""  # Markdown, where each student has their own
    working: str = ""  # and how it is answered
    line: int | None = None  # that the card points to, numbered as in its cell


class Paper(TypedDict):
    """Which of an exam's versions was sat."""

    version: int
    versions: int
    answers_of: int | None  # another version, for which the `matching` wrong answers are right
    matching: list[str]
    keys: NotRequired[list[str]]  # that version's answers to them
    dealt: NotRequired[bool]  # whether the instructor's list gives them this version
    working: NotRequired[str]  # some of the worked copy's, if they handed it in


@dataclass
class Record:
    fingerprint: str = ""  # of everything that the marks depend on
    unreadable: str = ""  # the cause, when nothing could be marked
    notes: list[str] = field(default_factory=list)  # every repair made
    attention: list[str] = field(default_factory=list)  # what the instructor should look at
    answers: list[Answer] = field(default_factory=list)
    setting: str = ""  # a digest of what the marked copy shows besides: the lab's prose, and the receipts
    held_back: str = ""  # why the work could not be marked as it now is, through no fault of the student's
    paper: Paper | None = None
    imports: list[str] = field(default_factory=list)  # the packages that the work asks for
    out_of_memory: bool = False  # whether any of its code ran out, or ended Python as if it had
    unconfined: bool = False  # whether its code ran under --no-sandbox

    def in_outline(self) -> "Record":
        """Small enough to hold for a whole class: of the answers, only which made a named mistake."""
        named = [replace(one, source="", message="", html="") for one in self.answers if one.mistake]
        return replace(self, answers=named)

    def save(self, path: Path) -> None:
        save_json(path, self)

    @classmethod
    def load(cls, path: Path) -> "Record | None":
        """The record, or None where there is none to trust: grading again makes a new one."""
        try:
            return load_json(path, cls, "grade again")
        except UserError:
            return None
