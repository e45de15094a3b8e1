"""Excusals and standing extensions. Each decision is added to allowances.json, and none is ever taken out."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Literal

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.store import history
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.history import HistoryEntry

FILE = "allowances.json"
EVERY_LAB = "Every lab"


@dataclass(frozen=True)
class Decision:
    student: str
    what: Literal["excused", "no longer excused", "standing extension"]
    why: str
    lab: str = ""  # for an excusal
    hours: float = 0  # for an extension; 0 ends one
    who: str = field(default_factory=history.account)
    at: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))


def as_changes(found: Iterable[Decision]) -> Iterator[tuple[str, HistoryEntry]]:
    """With whose they are, to stand in a history beside the changes of marks."""
    for one in found:
        what = (
            one.what
            if one.lab
            else f"{one.what} of {one.hours:g} hours"
            if one.hours
            else f"{one.what} ended"
        )
        time = datetime.fromisoformat(one.at).astimezone(UTC)
        yield (
            one.student,
            HistoryEntry(time, one.lab or EVERY_LAB, "", "", history.DECIDED, None, what, one.who, one.why),
        )


def decisions(course: Course) -> list[Decision]:
    """Oldest first."""
    path = course.root / FILE
    try:
        found = [Decision(**fields) for fields in json.loads(path.read_bytes())] if path.exists() else []
        for one in found:
            datetime.fromisoformat(one.at), timedelta(hours=one.hours)
    except (ValueError, TypeError, OverflowError) as error:
        raise UserError(f"{path} is damaged: restore it, or delete it and grant them all again.") from error
    return found


def add(course: Course, new: list[Decision]) -> None:
    with course.lock():
        everything = [asdict(one) for one in (*decisions(course), *new)]
        write_atomic(course.root / FILE, json.dumps(everything, indent=1, ensure_ascii=False) + "\n")


def excused(course: Course, lab: str) -> set[str]:
    latest = {one.student: one.what for one in decisions(course) if one.lab == lab}
    return {student for student, what in latest.items() if what == "excused"}


def standing_extensions(course: Course, lab: str) -> dict[str, timedelta]:
    """An exam is sat together, so they do not reach it."""
    latest = {one.student: one.hours for one in decisions(course) if one.what == "standing extension"}
    return (
        {} if course.is_exam(lab) else {key: timedelta(hours=hours) for key, hours in latest.items() if hours}
    )
