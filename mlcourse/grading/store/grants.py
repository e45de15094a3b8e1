"""The log of an instructor's decisions: dates, extensions, excusals, withdrawals and marks from elsewhere.

Each is added to allowances.json with who made it, when and why. None is ever taken out, and the latest holds.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from mlcourse.files import load_json, save_json
from mlcourse.grading.store import history
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.students import PLAIN, Origin, load_origins
from mlcourse.marking.record import TIMESTAMP

FILE = "allowances.json"
TOTAL = ""  # in place of a question's name, for marks that were given only as a total

Decision = Literal[
    "due date",
    "date in the LMS",
    "extension",
    "standing extension",
    "excused",
    "no longer excused",
    "withdrawn",
    "enrolled again",
    "marks entered",
    "taken as on time",
]


@dataclass(frozen=True)
class Grant:
    student: str  # empty for the whole class; as it was typed, for someone whom the course did not yet know
    what: Decision
    why: str
    lab: str = ""  # empty for every lab
    hours: float = 0  # An extension with neither a length nor a date ends the one before.
    until: str = ""  # as it was written, so that it follows the course's time zone
    utc: datetime | None = None  # a due date, as it went into the gradebook
    marks: dict[str, float | None] = field(default_factory=dict)  # by question, or under TOTAL
    out_of: list[float] = field(default_factory=list)  # what each question was then worth
    work: str = ""  # the digest of the submission that it is about
    who: str = field(default_factory=history.account)
    at: datetime = field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))


def load(course: Course) -> list[Grant]:
    """Return the log, oldest first."""
    return (
        load_json(course.root / FILE, list[Grant], "restore it, or delete it and grant them all again") or []
    )


def add(course: Course, new: list[Grant]) -> None:
    if new:
        with course.lock():
            save_json(course.root / FILE, [*load(course), *new])


def take_as_on_time(course: Course, lab: str, **details: Any) -> None:
    """Let the plain files that are here now with no time count as on time, but not what replaces them."""
    origins = {who: Origin(PLAIN, who) for who in course.students(lab)} | load_origins(course, lab)
    untimed = [who for who in course.students(lab) if not (course.submitted(lab, who) / TIMESTAMP).exists()]
    works = {who: origins[who].digest for who in untimed if origins[who].system == PLAIN}
    add(course, [Grant(who, "taken as on time", lab=lab, work=works[who], **details) for who in works])


def latest(log: Iterable[Grant], lab: str, *kinds: Decision) -> dict[str, Grant]:
    """Return each student's last decision of these kinds about the lab, the earliest of them first."""
    found: dict[str, Grant] = {}
    for grant in log:
        if grant.lab == lab and grant.what in kinds:
            found.pop(grant.student, None)
            found[grant.student] = grant
    return found


def excused(log: Iterable[Grant], lab: str) -> set[str]:
    return {
        who for who, one in latest(log, lab, "excused", "no longer excused").items() if one.what == "excused"
    }


def withdrawn(log: Iterable[Grant]) -> set[str]:
    return {
        who for who, one in latest(log, "", "withdrawn", "enrolled again").items() if one.what == "withdrawn"
    }
