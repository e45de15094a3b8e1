"""A course folder: an ordinary nbgrader course, with a secret seed and a format version beside it."""

import glob
import logging
import os
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import tzinfo
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from dateutil import tz
from traitlets.config import Config, PyFileConfigLoader

from mlcourse import labs
from mlcourse.errors import UserError
from mlcourse.files import any_length, load_json, refuse_if_deep
from mlcourse.marking.lab import Lab
from mlcourse.marking.record import Record

# nbgrader is imported late throughout, so that a mistyped name is refused at once.
if TYPE_CHECKING:
    from nbgrader.api import Gradebook
    from nbgrader.coursedir import CourseDirectory

FORMAT = 3
CONFIG = "nbgrader_config.py"
SECTIONS = ("Term", "LatePenalty", "Limits", "Exchange")  # of that file, which can move a mark
STAMP = "mlcourse.json"
EXAM = "exam.json"  # in an exam's folder: what all of its versions ask
OUTSIDE = "outside.json"  # in its place, for an exam that was set elsewhere: what it is out of

# nbgrader reports every step; we say what matters ourselves.
QUIET = logging.getLogger("mlcourse.nbgrader")
QUIET.addHandler(logging.NullHandler())
QUIET.propagate = False


@dataclass(frozen=True)
class Stamp:
    """What mlcourse.json holds."""

    format: int
    secret_seed: int  # of the cases that students cannot see, and of the exams
    editions: dict[str, str] | None = None  # of the installed labs, as they came into source/


@dataclass(frozen=True)
class Resit:
    """What an exam's settings say of the exam that it counts in place of."""

    resit_of: str | None = None
    cap: float | None = None  # a percentage

    def described(self) -> str:
        capped = "" if self.cap is None else f", capped at {self.cap:g}%"
        return (
            f"For those who sit it, it counts in place of {self.resit_of}{capped}." if self.resit_of else ""
        )


class Course:
    """Opening a course brings it up to today's format, unless it is `read_only`."""

    def __init__(self, root: Path, config: Config | None = None, *, read_only: bool = False) -> None:
        self.root, self.read_only = root.resolve(), read_only
        self._steps: dict[str, Path] = {}
        refuse_if_deep(self.root)
        if not any((self.root / name).is_file() for name in (STAMP, CONFIG, "gradebook.db")):
            raise UserError(
                f"{self.root} is not a course: name one with --course, or make one with mlcourse init."
            )
        self.config = self._read_config() if config is None else config
        for typed in self.config.keys() - set(SECTIONS):
            for meant in get_close_matches(typed[:1].upper() + typed[1:], SECTIONS, 1, 0.82):
                raise UserError(f"c.{typed} in {CONFIG} would be ignored. Did you mean c.{meant}?")
        self.config.CourseDirectory.root = str(self.root)
        stamp = load_json(self.root / STAMP, Stamp, "restore it, or delete it for a new seed")
        self.stamp = stamp or Stamp(0, secrets.randbits(63))
        self.secret = self.stamp.secret_seed
        if self.stamp.format > FORMAT:
            raise UserError(f"{self.root} was made by a newer mlcourse, so please upgrade this one.")
        if self.stamp.format < FORMAT and not read_only:
            from mlcourse.grading.store.migrate import migrate

            migrate(self)

    def generate(self, lab: str) -> None:
        """What `nbgrader generate_assignment LAB` does: write the students' version into release/."""
        from nbgrader.converters import GenerateAssignment
        from nbgrader.coursedir import CourseDirectory

        directory = CourseDirectory(config=self.config, assignment_id=glob.escape(lab))
        GenerateAssignment(directory, config=self.config.copy(), log=QUIET, force=True).start()

    def labs(self) -> list[str]:
        """Return the names of the labs and exams in source/."""
        return labs.labs_in(self._step("source"))

    def assessments(self) -> list[str]:
        """Return the labs and exams, with those exams that were set elsewhere and have only marks."""
        return sorted({*self.labs(), *(path.parent.name for path in self.root.glob(f"exams/*/{OUTSIDE}"))})

    def lab(self, typed: str) -> str:
        """Return the name of the lab or exam that someone means."""
        return labs.lab_called(typed, self.assessments())

    def taught(self) -> dict[str, Path]:
        """Return each lab's folder in source/, without the exams."""
        return {lab: self.source(lab) for lab in self.labs() if not self.is_exam(lab)}

    def read_lab(self, lab: str) -> Lab:
        return Lab(self.source(lab), self.release(lab), is_exam=self.is_exam(lab))

    def students(self, lab: str) -> list[str]:
        """Everyone who has handed this lab in."""
        folder = self.submitted("", "")
        everyone = os.scandir(folder) if folder.is_dir() else ()
        has_it = (one.name for one in everyone if os.path.isdir(one.path + os.sep + lab))  # noqa: PTH112
        return sorted(name for name in has_it if not name.startswith("."))

    def source(self, lab: str) -> Path:
        return self._step("source") / lab

    def release(self, lab: str) -> Path:
        return self._step("release") / lab

    def submitted(self, lab: str, student: str) -> Path:
        return any_length(self._step("submitted").joinpath(student, lab))

    def autograded(self, lab: str, student: str) -> Path:
        return any_length(self._step("autograded").joinpath(student, lab))

    def feedback(self, lab: str, student: str) -> Path:
        """Where nbgrader keeps the pages that it returns through the exchange."""
        return any_length(self._step("feedback") / student / lab)

    def exam(self, name: str) -> Path:
        return self.root / "exams" / name

    def is_exam(self, lab: str) -> bool:
        return any((self.exam(lab) / name).is_file() for name in (EXAM, OUTSIDE))

    def outside_maximum(self, exam: str) -> float | None:
        """Return what an exam that was set elsewhere is out of, or None for any other."""
        return (load_json(self.exam(exam) / OUTSIDE, dict[str, float], "correct it") or {}).get("out_of")

    def resit(self, exam: str) -> Resit:
        return load_json(self.exam(exam) / EXAM, Resit, "restore it") or Resit()

    def replaced_by(self, resit: str) -> list[str]:
        """Return the exams that a resit counts in place of, from the latest sitting back to the first."""
        sittings = [resit]
        while (earlier := self.resit(sittings[-1]).resit_of) and earlier not in sittings:
            sittings.append(earlier)
        return sittings[1:]

    def results(self, lab: str) -> Path:
        return self.root / "results" / lab

    def records(self, lab: str) -> Path:
        # Not under autograded/, which nbgrader empties before a regrade and copies into feedback.
        return any_length(self.root / "records" / lab)

    def record_path(self, lab: str, student: str) -> Path:
        return self.records(lab) / f"{student}.json"

    def record(self, lab: str, student: str) -> Record | None:
        return Record.load(self.record_path(lab, student))

    def hold_back(self, lab: str, students: Iterable[str], cause: str) -> None:
        """Let nothing of theirs count as graded until it has been marked again."""
        for student in students:
            record = self.record(lab, student) or Record()
            replace(record, held_back=cause).save(self.record_path(lab, student))

    @property
    def zone(self) -> tzinfo:
        """This is the zone of every time that comes without one, whether typed or from the LMS."""
        name = str(self.config.Exchange.get("timezone", "UTC"))
        if (zone := tz.gettz(name)) is None:
            raise UserError(f"c.Exchange.timezone is {name!r}; it should be like 'Europe/London'.")
        return zone

    @cached_property
    def directory(self) -> "CourseDirectory":
        from nbgrader.coursedir import CourseDirectory

        return CourseDirectory(config=self.config)

    def gradebook(self) -> "Gradebook":
        """Return nbgrader's own view of the gradebook. It is slow to load, so we use a Database."""
        from nbgrader.api import Gradebook

        return Gradebook(self.directory.db_url, self.directory.course_id or "default_course")

    @contextmanager
    def lock(self) -> Iterator[None]:
        """One writer at a time. The system releases the lock even if its holder is killed."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.root / ".mlcourse.lock", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print("Waiting for another run on this course to finish.", file=sys.stderr, flush=True)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _step(self, name: str) -> Path:
        if name not in self._steps:
            self._steps[name] = self.root / self.config.CourseDirectory.get(f"{name}_directory", name)
        return self._steps[name]

    def _read_config(self) -> Config:
        if not (self.root / CONFIG).exists():
            return Config()
        try:
            return PyFileConfigLoader(CONFIG, path=str(self.root)).load_config()  # type: ignore[no-any-return]
        except Exception as error:
            raise UserError(f"{self.root / CONFIG} has a mistake in it: {error}.") from error
