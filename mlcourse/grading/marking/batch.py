"""Grading a class: many students' processes at once, and one writer."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from nbgrader.utils import parse_utc
from rich.console import Console
from rich.progress import track

from mlcourse.errors import Problem
from mlcourse.grading.marking import assignment
from mlcourse.grading.marking.description import describe
from mlcourse.grading.marking.fingerprint import digest, version
from mlcourse.grading.marking.marking import Marked, mark
from mlcourse.grading.notebook.choose import files_in
from mlcourse.grading.runner import sandbox
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.gradebook import MarkWriter
from mlcourse.grading.store.record import RECEIPTS, TIMESTAMP, Record, write_whole

NO_SANDBOX = (
    "bubblewrap is not available here, so students' code runs in separate processes with your own rights"
)


@dataclass
class Batch:
    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Grader:
    """One lab of one course. Hold the course's lock while using it."""

    def __init__(self, course: Course, name: str, *, require_sandbox: bool = False) -> None:
        self.course, self.name = course, name
        self.lab = assignment.load(course, name)
        if (require_sandbox or self.lab.conditions.limits.require_sandbox) and not sandbox.available():
            raise Problem(
                "A sandbox was required, but bubblewrap is not available here, so nothing was graded."
            )
        self.version = version(course, name, self.lab)
        with course.gradebook() as gradebook:
            describe(gradebook, name, self.lab)

    def fingerprint(self, student: str) -> str:
        folder = self.course.submitted(self.name, student)
        return digest(folder, files_in(folder), self.version)

    def is_up_to_date(self, student: str, in_gradebook: set[str]) -> bool:
        record = self.course.record(self.name, student)
        if not record or not record.fingerprint or record.fingerprint != self.fingerprint(student):
            return False
        copies = (
            self.course.autograded(self.name, student) / f"{one.name}.ipynb" for one in self.lab.templates
        )
        return bool(record.unreadable) or (student in in_gradebook and all(copy.exists() for copy in copies))

    def mark(self, student: str) -> Marked:
        folder = self.course.submitted(self.name, student)
        try:
            fingerprint = self.fingerprint(student)
            marked = mark(self.lab, folder, files_in(folder))
        except Problem:
            raise
        except Exception as error:
            # Whatever it was, it must not stop the class or turn into a mark. With no fingerprint it is tried again.
            return Marked(Record(unreadable=f"marking it failed with {type(error).__name__}: {error}"[:300]))
        marked.record.fingerprint = fingerprint
        return marked

    def store(self, student: str, marked: Marked, writer: MarkWriter) -> None:
        """The record goes last: until it is there, the next run does this student again."""
        record, before = marked.record, self.course.record(self.name, student)
        submitted, autograded = (
            self.course.submitted(self.name, student),
            self.course.autograded(self.name, student),
        )
        for name, text in marked.notebooks.items():
            write_whole(autograded / f"{name}.ipynb", text)
        for receipt in (submitted / name for name in RECEIPTS):  # The exchange needs them to return feedback.
            if marked.notebooks and receipt.is_file() and not receipt.is_symlink():
                write_whole(autograded / receipt.name, receipt.read_bytes())
        changed = writer.write(student, self._timestamp(student, record), record, before)
        record.attention += [
            f"{name} has changed since it was marked or commented on by hand" for name in changed
        ]
        if record.unreadable and before:
            record.answers = before.answers  # what any marks by hand were given for
        record.save(self.course.record_path(self.name, student))

    def _timestamp(self, student: str, record: Record) -> datetime | None:
        path = self.course.submitted(self.name, student) / TIMESTAMP
        text = path.read_text(encoding="utf-8-sig", errors="replace").strip() if path.is_file() else ""
        try:
            return parse_utc(text) if text else None  # type: ignore[no-any-return]
        except (ValueError, OverflowError):
            record.attention.append("timestamp.txt cannot be read, so the work was not counted as late")
            return None

    def rehearse(self) -> list[str]:
        """Mark the instructor's own notebooks. If they lose marks here, so will every student's."""
        source = self.course.source(self.name)
        record = mark(self.lab, source, files_in(source)).record
        failing = [one.name for one in record.answers if one.kind != "written" and one.status != "passed"]
        return [f"The answers in {source} do not themselves pass {', '.join(failing)}."] if failing else []


def grade(course: Course, lab: str, *, require_sandbox: bool = False, show_progress: bool = False) -> Batch:
    """Mark every submission that is new or has changed, or all of them if the lab has."""
    with course.lock():
        grader = Grader(course, lab, require_sandbox=require_sandbox)
        with course.gradebook() as gradebook:
            writer, batch = MarkWriter(gradebook, lab), Batch()
            in_gradebook = writer.students()
            for student in course.students(lab):
                (batch.unchanged if grader.is_up_to_date(student, in_gradebook) else batch.graded).append(
                    student
                )
            if not batch.graded:
                return batch
            batch.warnings = [] if sandbox.available() else [f"{NO_SANDBOX}."]
            batch.warnings += grader.rehearse()
            console = Console(stderr=True)
            with ThreadPoolExecutor(_cores()) as pool:
                try:
                    finished = _as_finished(pool, grader.mark, batch.graded)
                    if show_progress and console.is_terminal:
                        finished = iter(track(finished, "Marking", len(batch.graded), console=console))
                    for student, marked in finished:
                        grader.store(student, marked, writer)
                finally:
                    grader.lab.conditions.cancelled.set()
                    pool.shutdown(cancel_futures=True)
    return batch


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(usable + 1, 8)  # one more, to fill the pauses; past eight, the judging cannot keep up


def _as_finished(
    pool: ThreadPoolExecutor, work: Callable[[str], Marked], students: Sequence[str]
) -> Iterator[tuple[str, Marked]]:
    """Only a few results are held at a time, however large the class."""
    waiting = iter(students)
    running: dict[Future[Marked], str] = {}
    while True:
        running |= {
            pool.submit(work, student): student for student in islice(waiting, 2 * _cores() - len(running))
        }
        if not running:
            return
        # The timeout lets Ctrl-C through on Windows.
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()
