"""One student's work as found in a download, and what is remembered about it afterwards."""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.intake.download import Entry
from mlcourse.grading.roster.names import Person
from mlcourse.grading.store.course import Course


@dataclass
class Submission:
    person: Person
    files: list[Entry] = field(default_factory=list)  # each at its place in the student's folder
    address: str = ""  # the name under which the LMS takes feedback back
    title: str = ""  # the LMS's name for the assignment
    attempt: int = 0  # greater is later; 0 where the download does not say
    time: datetime | None = None  # UTC
    late: bool = False  # the LMS says so
    anonymous: bool = False
    secret: bytes = b""  # nbgrader's own, which its exchange needs to return feedback
    notes: list[str] = field(default_factory=list)
    earlier: list["Submission"] = field(default_factory=list)


@dataclass
class Origin:
    """Where the work now in submitted/ came from: enough to send a mark and feedback back."""

    system: str
    key: str
    name: str = ""
    address: str = ""
    title: str = ""
    attempt: int = 0
    time: str = ""
    late: bool = False
    one_off: bool = False  # anonymous, a group or a namesake, so the id means nothing in another lab
    digest: str = ""
    notes: list[str] = field(default_factory=list)
    # The rest is from the LMS's sheet. None is for what no sheet has said.
    sheet_note: str = ""
    due: str = ""  # when the LMS told them that it was due, written as `time` is
    is_team: bool | None = None  # the name on Canvas's file is not the student's
    number_is_shared: bool | None = None  # in Moodle, with a participant whose work this is not


def load_origins(course: Course, lab: str) -> dict[str, Origin]:
    path = _path(course, lab)
    try:
        return {student: Origin(**fields) for student, fields in json.loads(path.read_bytes()).items()}
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError, AttributeError) as error:
        raise UserError(f"{path} is damaged: delete it, and grade the download again.") from error


def save_origins(course: Course, lab: str, origins: dict[str, Origin]) -> None:
    write_atomic(_path(course, lab), json.dumps({key: asdict(origins[key]) for key in sorted(origins)}))


def _path(course: Course, lab: str) -> Path:
    return course.root / "records" / f"{lab}.origins.json"
