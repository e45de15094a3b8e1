"""One student's work as found in a download."""

from dataclasses import dataclass, field

from mlcourse.grading.intake.download import Entry
from mlcourse.grading.roster.names import Person


@dataclass
class Submission:
    person: Person
    files: list[Entry] = field(default_factory=list)  # each at its place in the student's folder
    address: str = ""  # the name under which the LMS takes feedback back
    title: str = ""  # the LMS's name for the assignment
    attempt: int = 0  # greater is later; 0 where the download does not say
    time: str = ""  # as it was written, for `read_time`
    late: bool = False  # the LMS says so
    anonymous: bool = False
    secret: bytes = b""  # nbgrader's own, which its exchange needs to return feedback
    notes: list[str] = field(default_factory=list)
    earlier: list["Submission"] = field(default_factory=list)
