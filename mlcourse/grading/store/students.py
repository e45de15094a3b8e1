"""What the course knows of its students and their work that nbgrader's gradebook has no column for."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from mlcourse.files import load_json, save_json
from mlcourse.grading.store.course import Course

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE, PLAIN = "Canvas", "Moodle", "Blackboard", "Brightspace", "plain"


@dataclass
class Details:
    ids: list[str] = field(default_factory=list)  # the others that they go by
    keys: dict[str, str] = field(default_factory=dict)  # what each LMS calls them in every assignment
    listed: bool = False  # in a class list or an LMS's sheet, and not only in a file's name
    sources: list[str] = field(default_factory=list)  # which LMS's sheets those are, with "" for a class list
    teaching_group: str = ""
    tutor: str = ""

    @property
    def group(self) -> str:
        """Their group in the class list, or else their tutor."""
        return self.teaching_group or self.tutor


@dataclass
class Origin:
    """Where the work now in submitted/ came from: enough to send a mark and feedback back."""

    system: str
    key: str
    name: str = ""
    address: str = ""
    title: str = ""
    attempt: int = 0
    time: str = ""  # as it was written
    late: bool = False
    one_off: bool = False  # anonymous, a group or a namesake, so the id means nothing in another lab
    digest: str = ""
    notes: list[str] = field(default_factory=list)
    time_replaced: str = ""  # when the work before this came in
    # The rest is from the LMS's sheet. None is for what no sheet has said.
    sheet_note: str = ""
    is_team: bool | None = None  # the name on Canvas's file is not the student's
    number_is_shared: bool | None = None  # in Moodle, with a participant whose work this is not


def load_details(course: Course) -> defaultdict[str, Details]:
    stored = load_json(
        _path(course, "students"), dict[str, Details], "delete it, and give the class list again"
    )
    return defaultdict(Details, stored or {})


def save_details(course: Course, details: dict[str, Details]) -> None:
    save_json(
        _path(course, "students"), {key: details[key] for key in sorted(details) if details[key] != Details()}
    )


def load_origins(course: Course, lab: str) -> dict[str, Origin]:
    return (
        load_json(
            _path(course, f"{lab}.origins"), dict[str, Origin], "delete it, and grade the download again"
        )
        or {}
    )


def save_origins(course: Course, lab: str, origins: dict[str, Origin]) -> None:
    save_json(_path(course, f"{lab}.origins"), dict(sorted(origins.items())))


def load_teams(course: Course, lab: str) -> dict[str, str] | None:
    """Return each member's team, or None if nobody has said whether this lab has any."""
    return load_json(_path(course, f"{lab}.teams"), dict[str, str], "delete it, and give the teams again")


def save_teams(course: Course, lab: str, team_of: dict[str, str]) -> None:
    save_json(_path(course, f"{lab}.teams"), team_of)


def _path(course: Course, name: str) -> Path:
    return course.root / "records" / f"{name}.json"
