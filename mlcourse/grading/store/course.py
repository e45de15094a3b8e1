"""A course folder: an ordinary nbgrader course, with a secret seed and a format version beside it."""

import glob
import json
import logging
import os
import re
import secrets
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout
from traitlets.config import Config, PyFileConfigLoader

from mlcourse import labs
from mlcourse.errors import UserError
from mlcourse.files import any_length, refuse_if_deep, write_atomic
from mlcourse.grading.store import history
from mlcourse.grading.store.create import FIRST_RELEASE, all_or_nothing, edition
from mlcourse.marking.record import Record

# nbgrader is imported late throughout, so that a mistyped name is refused at once.
if TYPE_CHECKING:
    from nbgrader.api import Gradebook
    from nbgrader.coursedir import CourseDirectory

FORMAT = 1
CONFIG = "nbgrader_config.py"
STAMP = "mlcourse.json"
EXAM = "exam.json"  # in an exam's folder: what all of its versions ask

# nbgrader reports every step; we say what matters ourselves.
QUIET = logging.getLogger("mlcourse.nbgrader")
QUIET.addHandler(logging.NullHandler())
QUIET.propagate = False


class Course:
    def __init__(self, root: Path, config: Config | None = None) -> None:
        self.root = root.resolve()
        self._steps: dict[str, Path] = {}
        refuse_if_deep(self.root)
        if not any((self.root / name).is_file() for name in (STAMP, CONFIG, "gradebook.db")):
            raise UserError(
                f"{self.root} is not a course: name one with --course, or make one with mlcourse init."
            )
        labs.put_programs_on_the_path()  # nbgrader runs `alembic` to make a gradebook
        self.config = self._read_config() if config is None else config
        self.config.CourseDirectory.root = str(self.root)
        if (self.root / STAMP).exists() and self._read_stamp()["format"] > FORMAT:
            raise UserError(f"{self.root} was made by a newer mlcourse, so please upgrade this one.")

    @classmethod
    def create(cls, root: Path, furnish: Callable[[Path], "Course"] | None = None) -> "Course":
        """With the installed labs and settings, unless `furnish` puts others in the folder."""
        if root.exists() and (
            root.is_file() or any(not path.name.startswith(".") for path in root.iterdir())
        ):
            raise UserError(f"{root} already exists and is not empty, so nothing was changed.")
        if re.search(r"\[.*\]", str(root.resolve())):
            raise UserError(
                f"nbgrader cannot work under a name with square brackets, as in {root.resolve()}."
            )
        refuse_if_deep(root.resolve())
        with all_or_nothing(root, QUIET):
            (root / "exchange").mkdir()
            (root / "submitted").mkdir()
            shutil.copyfile(Path(__file__).with_name(f"{CONFIG}.txt"), root / CONFIG)
            return (furnish or cls._fill)(root)

    @classmethod
    def _fill(cls, root: Path) -> "Course":
        course, installed = cls(root), labs.notebooks(solutions=True)
        course.write_stamp({lab: edition(notebook) for lab, notebook in installed.items()})
        for lab, notebook in installed.items():
            course.source(lab).mkdir(parents=True)
            shutil.copyfile(notebook, course.source(lab) / notebook.name)
            course.generate(lab)
        return course

    def generate(self, lab: str) -> None:
        """What `nbgrader generate_assignment LAB` does: write the students' version into release/."""
        from nbgrader.converters import GenerateAssignment
        from nbgrader.coursedir import CourseDirectory

        directory = CourseDirectory(config=self.config, assignment_id=glob.escape(lab))
        GenerateAssignment(directory, config=self.config.copy(), log=QUIET, force=True).start()

    @cached_property
    def secret(self) -> int:
        """The seed of the cases that students cannot see."""
        if not (self.root / STAMP).exists():
            self.write_stamp(FIRST_RELEASE)
        return int(self._read_stamp()["secret_seed"])

    def editions(self) -> dict[str, str]:
        """Of the installed labs, as they were when they came into source/."""
        return dict(self._read_stamp()["editions"] if (self.root / STAMP).exists() else FIRST_RELEASE)

    def write_stamp(self, editions: dict[str, str]) -> None:
        """With a new secret."""
        stamp = {"format": FORMAT, "secret_seed": secrets.randbits(63), "editions": editions}
        write_atomic(self.root / STAMP, json.dumps(stamp, indent=1) + "\n")

    def labs(self) -> list[str]:
        notebooks = self._step("source").glob("[!.]*/*.ipynb")
        return sorted({notebook.parent.name for notebook in notebooks})

    def lab(self, typed: str) -> str:
        return labs.lab_called(typed, self.labs())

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
        """An exam has an outline in source/, and so counts among the labs."""
        return (self.exam(lab) / EXAM).is_file()

    def results(self, lab: str) -> Path:
        return self.root / "results" / lab

    def records(self, lab: str) -> Path:
        # Not under autograded/, which nbgrader empties before a regrade and copies into feedback.
        return any_length(self.root / "records" / lab)

    def record_path(self, lab: str, student: str) -> Path:
        return self.records(lab) / f"{student}.json"

    def record(self, lab: str, student: str) -> Record | None:
        return Record.load(self.record_path(lab, student))

    @cached_property
    def directory(self) -> "CourseDirectory":
        from nbgrader.coursedir import CourseDirectory

        return CourseDirectory(config=self.config)

    @contextmanager
    def gradebook(self) -> Iterator["Gradebook"]:
        from nbgrader.api import Gradebook
        from sqlalchemy.exc import DatabaseError

        try:
            with Gradebook(self.directory.db_url, self.directory.course_id or "default_course") as gradebook:
                history.keep(gradebook.db)
                yield gradebook
        except (DatabaseError, sqlite3.DatabaseError) as error:
            cause = getattr(error, "orig", error)
            raise UserError(f"The gradebook of {self.root} cannot be used: {cause}.") from error

    @contextmanager
    def lock(self) -> Iterator[None]:
        """One writer at a time. The system releases the lock even if its holder is killed."""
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

    def _read_stamp(self) -> dict[str, Any]:
        try:
            stamp = json.loads((self.root / STAMP).read_bytes())
            numbers = {name: int(stamp[name]) for name in ("format", "secret_seed")}
            return numbers | {"editions": dict(stamp.get("editions", FIRST_RELEASE))}
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(
                f"{self.root / STAMP} is damaged: restore it, or delete it for a new seed."
            ) from error
