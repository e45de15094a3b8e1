"""What the course knows of its students that nbgrader's gradebook has no column for."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.store.course import Course


@dataclass
class Details:
    ids: list[str] = field(default_factory=list)  # the others that they go by
    keys: dict[str, str] = field(default_factory=dict)  # what each LMS calls them in every assignment
    listed: bool = False  # in a class list or an LMS's sheet, and not only in a file's name
    teaching_group: str = ""
    tutor: str = ""
    due: dict[str, str] = field(default_factory=dict)  # by lab: the LMS's date for work not yet handed in


def load_details(course: Course) -> defaultdict[str, Details]:
    path = _path(course)
    try:
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        return defaultdict(Details, {student: Details(**fields) for student, fields in stored.items()})
    except (ValueError, TypeError, AttributeError) as error:
        raise UserError(f"{path} is damaged: delete it, and give the class list again.") from error


def save_details(course: Course, details: dict[str, Details]) -> None:
    known = {
        student: asdict(details[student]) for student in sorted(details) if details[student] != Details()
    }
    write_atomic(_path(course), json.dumps(known))


def teaching_groups(course: Course) -> dict[str, str]:
    """Each student's group in the class list, or else their tutor. Those with neither are left out."""
    groups = {student: known.teaching_group or known.tutor for student, known in load_details(course).items()}
    return {student: group for student, group in groups.items() if group}


def _path(course: Course) -> Path:
    return course.root / "records" / "students.json"
