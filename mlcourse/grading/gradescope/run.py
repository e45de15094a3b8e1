"""What the zip's scripts run. It makes a course of one student, and grades it as `mlcourse grade` would.

What is printed here, only instructors see.
"""

import json
import re
import shutil
import sys
import tempfile
import traceback
from pathlib import Path
from typing import TYPE_CHECKING

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.gradescope import container
from mlcourse.grading.gradescope.setting import HandIn, Setting
from mlcourse.grading.gradescope.verdict import Verdict, trouble, verdict_on
from mlcourse.grading.intake import download, filing
from mlcourse.grading.intake.submission import Submission
from mlcourse.grading.roster.names import Person, safe_id
from mlcourse.grading.store.course import Course
from mlcourse.marking.record import Record
from mlcourse.marking.runner.limits import Limits
from mlcourse.text import listed

if TYPE_CHECKING:
    from mlcourse.grading.results.ledger import Cell
    from mlcourse.grading.results.marks import Result

OUT_OF_MEMORY = re.compile(r"MB of memory|ran out of memory|MemoryError|ended Python itself")


def run(root: Path) -> None:
    results = root / "results" / "results.json"
    write_atomic(results, json.dumps(trouble()))  # in case the container is stopped
    container.shut(root)
    try:
        hand_in = HandIn.read(root / "submission_metadata.json")
        verdict = mark(root / "source", root / "submission", hand_in, _enter_the_container())
    except Exception:
        traceback.print_exc(file=sys.stdout)
    else:
        write_atomic(results, json.dumps(verdict, indent=1))


def set_up(source: Path) -> None:
    """Shut away the installed answers, and fail the image's build unless the worked notebook gets full marks."""
    from mlcourse.marking.submission import KEYS, SOLUTIONS

    for folder in (SOLUTIONS, *KEYS):
        container.shut(folder)
    lab = Setting.read(source).lab
    with tempfile.TemporaryDirectory() as scratch:
        worked = Course(shutil.copytree(source / "course", Path(scratch, "course"))).source(lab)
        verdict = mark(source, worked, HandIn(), _enter_the_container())
    print(verdict["output"])
    if "score" not in verdict or any(test["status"] != "passed" for test in verdict["tests"]):
        sys.exit(f"The worked answers of {lab} do not pass here:\n{json.dumps(verdict['tests'], indent=1)}")


def _enter_the_container() -> int:
    """Returns the megabytes that an answer can have."""
    print(container.isolate(), flush=True)
    memory_mb = container.memory_for_an_answer()
    container.stop_allocations_beyond(memory_mb + 100)  # some is set aside and never used
    return memory_mb


def mark(source: Path, work: Path, hand_in: HandIn, memory_mb: int) -> Verdict:
    from mlcourse.grading.autograde import batch
    from mlcourse.grading.deadlines import set_due_date
    from mlcourse.grading.results.marks import ClassMarks

    setting = Setting.read(source)
    with tempfile.TemporaryDirectory() as scratch:  # which only its owner can enter
        root = shutil.copytree(source / "course", Path(scratch, "course"))
        sys.path.append(str(root))  # for a late-submission plug-in of the instructor's own
        course = Course(root)
        course.config.CourseDirectory.db_url = f"sqlite:///{root / 'gradebook.db'}"
        usual = Limits.from_config(course.config).memory_mb
        course.config.Limits.memory_mb = min(usual, memory_mb)
        notes = _file(course, setting.lab, work, hand_in)
        if warnings := batch.grade(course, setting.lab).warnings:
            raise UserError(" ".join(warnings))
        set_due_date(course, setting.lab, setting.due_for(hand_in))
        with course.lock(), course.gradebook() as gradebook:
            marks = ClassMarks(course, setting.lab, gradebook, auto_only=True)
            ((result, record),) = marks.results()
    print(*result.attention, sep="\n")
    if memory_mb < usual and (starved := _starved(result, record)):
        result.status = "needs_marking"
        result.marks |= {cell: result.marks[cell]._replace(score=None) for cell in starved}
        notes.append(
            f"{listed([cell.name for cell in starved])} may have run out of memory: there is {memory_mb} MB here, "
            f"and the course allows {usual} MB. Make your code use less, or ask your instructor to mark it"
        )
    return verdict_on(marks, result, record, notes)


def _starved(result: "Result", record: Record) -> list["Cell"]:
    """What failed here and might pass `grade`, which has more memory. A skipped cell may have held any answer."""
    skipped = any(map(OUT_OF_MEMORY.search, record.notes))
    failed = {
        (one.notebook, one.name)
        for one in record.answers
        if one.status != "passed" and (skipped or OUT_OF_MEMORY.search(one.message))
    }
    return [cell for cell in result.marks if (cell.notebook, cell.name) in failed]


def _file(course: Course, lab: str, work: Path, hand_in: HandIn) -> list[str]:
    """Returns notes on what was left out."""
    ids = (safe_id(student["sid"] or student["email"]) for student in hand_in.students)
    with download.opened(work) as entries:
        submission = Submission(Person(), entries, time=hand_in.time)
        survey = filing.survey(submission)
        filing.store(course, lab, next(ids, "") or "student", submission, survey.digest, None)
    return survey.notes


if __name__ == "__main__":
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]  # as in cli.main
    (set_up if sys.argv[1] == "--set-up" else run)(Path(sys.argv[-1]))
