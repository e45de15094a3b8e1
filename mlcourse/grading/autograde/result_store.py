"""Storing what marking found: the marked copies, the gradebook's marks and the record, in that order."""

import json
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from nbgrader.utils import parse_utc

from mlcourse.files import write_atomic
from mlcourse.grading.autograde.fingerprint import digest, prose
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.mark_writer import MarkWriter, StoredSubmission
from mlcourse.grading.store.marked_copies import Work, stored_work, work_in
from mlcourse.grading.store.provenance import Key, Shown
from mlcourse.marking.notebook.cells import cells_of
from mlcourse.marking.notebook.choose import files_by_name
from mlcourse.marking.notebook.outputs import brought_up_to_date, notice
from mlcourse.marking.record import RECEIPTS, SENT_BACK, TIMESTAMP, Record
from mlcourse.marking.submission import Marked, MarkingJob

BAD_TIME = "timestamp.txt cannot be read, so the work was not counted as late"


class Contents(NamedTuple):
    """The files of a submission, by their paths within it."""

    own: dict[str, str]
    receipts: dict[str, str]


def hold_back(course: Course, lab: str, students: Iterable[str], cause: str) -> None:
    """Nothing of theirs counts as graded until it has been marked again."""
    for student in students:
        record = course.record(lab, student) or Record()
        record.held_back = cause
        record.save(course.record_path(lab, student))


class ResultStore:
    """One lab of one course. Hold the course's lock while using it."""

    def __init__(self, course: Course, name: str, lab: MarkingJob) -> None:
        self.course, self.name, self.lab, self.prose = course, name, lab, prose(lab)

    def contents(self, student: str) -> Contents:
        own = files_by_name(self.course.submitted(self.name, student))
        receipts = {name: own.pop(name) for name in RECEIPTS if name in own}
        return Contents(own, receipts)

    def has_copies(self, student: str) -> bool:
        return all(self._copy(student, template.name).exists() for template in self.lab.templates)

    def is_in_step(
        self, student: str, record: Record, entry: StoredSubmission | None, contents: Contents
    ) -> bool:
        """For work that need not be run again: whether nothing else has moved, such as prose or the gradebook."""
        if record.unreadable:
            is_stored = entry is None or self.has_copies(student)
            return is_stored and record.setting == self._setting(contents, self._timestamp(student)[0])
        scores = {(one.notebook, one.name): one.score for one in record.answers}
        return bool(
            entry and entry.scores == scores and record.setting == self._setting(contents, entry.timestamp)
        )

    def refresh(self, student: str, record: Record, writer: MarkWriter) -> None:
        names = [] if record.unreadable else [template.name for template in self.lab.templates]
        copies = {name: self._copy(student, name).read_text(encoding="utf-8") for name in names}
        self.store(student, Marked(record, copies), writer, "put back in step with the work as it was marked")

    def store(self, student: str, marked: Marked, writer: MarkWriter, why: str = "") -> None:
        """The record goes last, and is spoilt first: until it is there, the next run does this student again."""
        record, before = marked.record, self.course.record(self.name, student)
        writer.adopt(student, lambda: self._earlier(student, before))
        if before:
            hold_back(self.course, self.name, [student], "marking it was interrupted")
        work = self._write_copies(student, marked, was_marked=before is not None or self.has_copies(student))
        salt = digest(
            {name: path for name, path in self.contents(student).own.items() if name.endswith(".py")}
        )
        shown = {key: Shown(one.basis(salt), one.commented_in) for key, one in work.items()}
        timestamp, doubts = self._timestamp(student)
        sent_back = writer.write(student, timestamp, record, shown, why or _why(record, before))
        found = [line for line in record.attention if line != BAD_TIME and not line.endswith(SENT_BACK)]
        record.attention = [*found, *doubts, *(f"{name} {SENT_BACK}" for name in sent_back)]
        record.setting = self._setting(self.contents(student), timestamp)
        record.save(self.course.record_path(self.name, student))

    def _write_copies(self, student: str, marked: Marked, was_marked: bool) -> dict[Key, Work]:
        cause, contents = marked.record.unreadable, self.contents(student)
        files = {name: Path(path) for name, path in contents.own.items()}
        work: dict[Key, Work] = {}
        if cause and not was_marked:
            return work
        for template in self.lab.templates_for(marked.record):
            if cause:
                copy = notice(
                    f"The latest submission could not be read, so it has no mark: {cause}.", template
                )
            else:
                copy = brought_up_to_date(marked.notebooks[template.name], template, files)
                work |= work_in(template.name, cells_of(json.loads(copy), any_size=True))
            write_atomic(self._copy(student, template.name), copy)
        for receipt in map(Path, contents.receipts.values()):  # The exchange needs them to return feedback.
            write_atomic(self.course.autograded(self.name, student) / receipt.name, receipt.read_bytes())
        return work

    def _earlier(self, student: str, before: Record | None) -> dict[Key, Shown]:
        """What format 1 showed its markers. It kept pasted pictures, but no files."""
        written = [one for one in before.answers if one.kind == "written"] if before else []
        work = {
            (one.notebook, one.name): Work(one.source, False, one.out_of, {}, (one.name,)) for one in written
        }
        work |= stored_work(self.course, self.name, student)
        return {
            key: Shown(one.basis() if one.pictures else one.basis()._replace(extras=None), one.commented_in)
            for key, one in work.items()
        }

    def _copy(self, student: str, notebook: str) -> Path:
        return self.course.autograded(self.name, student) / f"{notebook}.ipynb"

    def _setting(self, contents: Contents, timestamp: datetime | None) -> str:
        return digest(contents.receipts, f"{self.prose} {timestamp}")

    def _timestamp(self, student: str) -> tuple[datetime | None, list[str]]:
        path = self.course.submitted(self.name, student) / TIMESTAMP
        text = path.read_text(encoding="utf-8-sig", errors="replace").strip() if path.is_file() else None
        if text == "":
            path.unlink()  # formgrader cannot list a submission that has an empty one
        try:
            return parse_utc(text) if text else None, []
        except (ValueError, OverflowError):
            return None, [BAD_TIME]


def _why(record: Record, before: Record | None) -> str:
    if before is None or not before.fingerprint:
        return "graded"
    if before.fingerprint.partition(":")[2] == record.fingerprint.partition(":")[2]:
        return "graded again: the same work, with the lab, its settings or the software as they now are"
    return "graded again: the work changed" if ":" in before.fingerprint else "graded again"
