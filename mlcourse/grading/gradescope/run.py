"""What the zip's scripts run. It makes a course of one student, and grades it as `mlcourse grade` would.

What is printed here, only instructors see.
"""

import json
import shutil
import signal
import sys
import tempfile
import traceback
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.autograde import batch
from mlcourse.grading.deadlines import set_due_date
from mlcourse.grading.intake import filing
from mlcourse.grading.lms import download
from mlcourse.grading.lms.download import Submission
from mlcourse.grading.results.marks import ClassMarks, Result
from mlcourse.grading.roster.names import Person, safe_id
from mlcourse.grading.store.course import Course
from mlcourse.grading.times import to_utc
from mlcourse.marking.record import Record
from mlcourse.marking.runner import sandbox
from mlcourse.marking.runner.limits import Limits
from mlcourse.marking.runner.process import Cancelled, Conditions
from mlcourse.marking.submission import KEYS, SOLUTIONS
from mlcourse.text import listed, number

SETTING = "lab.json"
DEFAULT_MB, DEFAULT_MINUTES = 768, 10  # Gradescope's own
GRADER_MB = 280  # what the grader's own process needs, with some to spare
MEMORY_LIMITS = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]

Results = dict[str, Any]

ASK = "This is not a mark of 0. Please tell your instructor."


@dataclass
class HandIn:
    """What submission_metadata.json says about a submission, with its times in UTC."""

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
    """What the zip says about its lab."""

    lab: str
    due: datetime | None
    extensions: dict[str, datetime]  # by each id, email or name, in lower case

    @classmethod
    def read(cls, source: Path) -> "Setting":
        return msgspec.json.decode((source / SETTING).read_bytes(), type=cls)

    def due_for(self, hand_in: HandIn) -> datetime | None:
        """Return the latest date that the course or Gradescope has given to any of them."""
        names = [name.casefold() for student in hand_in.students for name in student.values()]
        return max(filter(None, [*hand_in.dues, self.due, *map(self.extensions.get, names)]), default=None)


def _time(text: str) -> datetime:
    return to_utc(datetime.fromisoformat(text), UTC)


def run(root: Path) -> None:
    results = root / "results" / "results.json"
    write_atomic(results, json.dumps(trouble()))  # in case the container is stopped
    root.chmod(0o700)
    try:
        hand_in = HandIn.read(root / "submission_metadata.json")
        verdict = mark(root / "source", root / "submission", hand_in, _enter_the_container())
    except Cancelled:
        verdict = trouble("ran out of time")
    except Exception:
        traceback.print_exc(file=sys.stdout)
        return
    finally:
        signal.alarm(0)
    write_atomic(results, json.dumps(verdict, indent=1))


def set_up(source: Path) -> None:
    """Shut away the installed answers, and fail the image's build unless the worked notebook gets full marks."""
    for folder in (SOLUTIONS, *KEYS):
        folder.chmod(0o700)
    lab = Setting.read(source).lab
    with tempfile.TemporaryDirectory() as scratch:
        worked = Course(shutil.copytree(source / "course", Path(scratch, "course"))).source(lab)
        verdict = mark(source, worked, HandIn(time=datetime(2000, 1, 1)), _enter_the_container())
    print(verdict["output"])
    if "score" not in verdict or any(test["status"] != "passed" for test in verdict["tests"]):
        sys.exit(f"The worked answers of {lab} do not pass here:\n{json.dumps(verdict['tests'], indent=1)}")


def _enter_the_container() -> int:
    """Return the megabytes that an answer can have, and keep each process to about that."""
    total = DEFAULT_MB
    for path in map(Path, MEMORY_LIMITS):
        with suppress(OSError, ValueError):
            if (limit := int(path.read_bytes()) // 2**20) < 2**20:  # beyond that, it stands for no limit
                total = limit
    memory_mb = max(total - GRADER_MB, 128)
    import resource

    # One large array would fill the container before any meter saw it. Some is set aside and never used.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, ((memory_mb + 100) * 2**20,) * 2)
    return memory_mb


def _give_up(*_: object) -> None:
    raise Cancelled


def mark(source: Path, work: Path, hand_in: HandIn, memory_mb: int) -> Results:
    setting = Setting.read(source)
    with tempfile.TemporaryDirectory() as scratch:  # which only its owner can enter
        root = shutil.copytree(source / "course", Path(scratch, "course"))
        sys.path.append(str(root))  # for a late-submission plug-in of the instructor's own
        course = Course(root)
        course.config.CourseDirectory.db_url = f"sqlite:///{root / 'gradebook.db'}"
        # Gradescope gives 0, whatever results.json says, to a run that it has had to stop.
        signal.signal(signal.SIGALRM, _give_up)
        signal.alarm(round(0.85 * 60 * course.config.Gradescope.get("minutes", DEFAULT_MINUTES)))
        limits = Limits.from_config(course.config)
        if not limits.require_sandbox:  # That promises no network, which another user would still have.
            sandbox.BACK_ENDS = [*sandbox.BACK_ENDS, "nobody"]
        if Conditions().are_confined():
            print(f"Students' code is confined by: {Conditions().back_ends()[0]}.", flush=True)
        usual = limits.memory_mb
        course.config.Limits.memory_mb = min(usual, memory_mb)
        notes = _file(course, setting.lab, work, hand_in)
        if warnings := batch.grade(course, setting.lab).warnings:
            raise UserError(" ".join(warnings))
        set_due_date(course, setting.lab, f"{due} UTC" if (due := setting.due_for(hand_in)) else "")
        with course.lock():
            marks = ClassMarks(course, setting.lab, auto_only=True)
            ((result, record),) = marks.results()
    print(*result.attention, sep="\n")
    failed = {(one.notebook, one.name) for one in record.answers if one.status != "passed"}
    starved = [cell for cell in result.marks if (cell.notebook, cell.name) in failed]
    if memory_mb < usual and record.out_of_memory and starved:
        result.doubt("it may have run out of memory")
        result.marks |= {cell: result.marks[cell]._replace(score=None) for cell in starved}
        notes.append(
            f"{listed([cell.name for cell in starved])} may have run out of memory: there is {memory_mb} MB here, "
            f"and the course allows {usual} MB. Make your code use less, or ask your instructor to mark it"
        )
    return verdict_on(marks, result, record, notes)


def _file(course: Course, lab: str, work: Path, hand_in: HandIn) -> list[str]:
    """File the work in the course, and return notes on what was left out."""
    ids = (safe_id(student["sid"] or student["email"]) for student in hand_in.students)
    with download.opened(work) as entries:
        submission = Submission(Person(), entries, time=f"{hand_in.time} UTC" if hand_in.time else "")
        survey = filing.survey(submission)
        filing.store(course, lab, next(ids, "") or "student", submission, survey.digest, None)
    return survey.notes


def not_marked(why: str, status: str = "needs_marking") -> Results:
    test = {"name": "Not marked", "status": "failed", "output": why}
    return {"output": why, "tests": [test], "extra_data": {"status": status}}


def trouble(what: str = "could not finish") -> Results:
    return not_marked(f"The autograder {what}, so your work has not been marked. {ASK}")


def verdict_on(marks: ClassMarks, result: Result, record: Record, notes: list[str]) -> Results:
    """Return results.json. All of it is shown to the student, as their feedback page would be."""
    if record.unreadable:
        advice = "This is not a mark of 0: hand in your saved notebook, the .ipynb file, again."
        return not_marked(
            _sentences([f"Your work could not be read: {record.unreadable}", *notes, advice]), "unreadable"
        )
    if result.total is None:
        return trouble()
    answers = {(answer.notebook, answer.name): answer for answer in record.answers}
    tests: list[dict[str, Any]] = []
    for cell, mark in result.marks.items():
        answer = answers[cell.notebook, cell.name]
        test: Results = {"name": marks.headings[cell], "output": answer.message, "output_format": "text"}
        if mark.score is None:
            test["output"] = f"A person needs to mark this. {ASK}\n\n{answer.message}".strip()
        else:
            status = "passed" if answer.status == "passed" else "failed"
            test |= {"score": mark.score, "max_score": cell.out_of, "status": status}
        tests.append(test)
    if result.penalty:
        late = f"The work was {result.lateness}. {marks.timing(result)}"
        tests.append(
            {"name": "Late penalty", "score": -round(result.penalty, 4), "max_score": 0, "output": late}
        )
    if not (final := result.status == "graded"):  # Gradescope would add up whatever scores there were.
        for test in tests:
            if "score" in test:
                test["name"] += f" ({number(test.pop('score'))}/{number(test.pop('max_score'))})"
    lines = [f"{number(result.total)} out of {number(marks.out_of)} from the automatic checks"]
    lines[0] += "" if final else " so far. That is not your mark yet, as a person needs to look at the rest"
    if any(cell.by_hand for cell in marks.all_cells):
        lines.append("Your written answers are marked by hand")
    verdict: Results = {"output": _sentences([*lines, *record.notes, *notes]), "output_format": "text"}
    verdict |= {"tests": tests, "extra_data": {"status": result.status}}
    return verdict | {"score": round(result.total, 4)} if final else verdict


def _sentences(lines: list[str]) -> str:
    return "\n".join(f"{line.removesuffix('.')}." for line in lines)


if __name__ == "__main__":
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]  # as in cli.main
    (set_up if sys.argv[1] == "--set-up" else run)(Path(sys.argv[-1]))
