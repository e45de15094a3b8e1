"""What the zip says about its lab, and what Gradescope says about a submission."""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from mlcourse.grading.times import to_utc

FILE = "lab.json"


@dataclass
class HandIn:
    """From submission_metadata.json. Times are UTC."""

    students: list[dict[str, str]] = field(default_factory=list)
    time: datetime | None = None
    dues: list[datetime] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "HandIn":
        if not path.exists():
            return cls()
        about = json.loads(path.read_bytes())
        users = about.get("users") or []
        # Should a user have dates of their own, they are an extension.
        dues = [(each.get("assignment") or {}).get("due_date") for each in (about, *users)]
        students = [{key: str(user.get(key) or "") for key in ("sid", "email", "name")} for user in users]
        return cls(students, _time(about["created_at"]), [_time(due) for due in dues if due])


@dataclass
class Setting:
    lab: str
    due: str = ""
    extensions: dict[str, str] = field(default_factory=dict)  # by each id, email or name, in lower case

    def text(self) -> str:
        return json.dumps(asdict(self), indent=1)

    @classmethod
    def read(cls, source: Path) -> "Setting":
        return cls(**json.loads((source / FILE).read_bytes()))

    def due_for(self, hand_in: HandIn) -> datetime | None:
        """The latest date that the course or Gradescope has given to any of them."""
        names = [name.casefold() for student in hand_in.students for name in student.values()]
        ours = [self.due, *(self.extensions.get(name, "") for name in names)]
        return max([*hand_in.dues, *map(_time, filter(None, ours))], default=None)


def _time(text: str) -> datetime:
    return to_utc(datetime.fromisoformat(text), UTC)
