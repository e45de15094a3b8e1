"""Makes `nbgrader generate_feedback` and formgrader's button write our page, for the exchange to return."""

import secrets
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from traitlets.config import Config

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.autograde import batch
from mlcourse.grading.results.feedback import Page
from mlcourse.grading.results.marks import ClassMarks, Result
from mlcourse.grading.store.course import Course
from mlcourse.marking.record import SECRET, TIMESTAMP, Record


class FeedbackExporter(Exporter):
    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.file_extension = ".html"
        self._classes: dict[str, tuple[ClassMarks, dict[str, Result]]] = {}

    def from_filename(self, filename: str, resources: Any = None, **keywords: Any) -> tuple[str, Any]:  # type: ignore[override]
        lab, student = (resources["nbgrader"][key] for key in ("assignment", "student"))
        if lab not in self._classes:
            self._classes[lab] = self._read(lab)
        marks, results = self._classes[lab]
        if student not in results:
            raise UserError(f"{student} has not handed in {lab}.")
        course, record = marks.course, marks.course.record(lab, student) or Record()
        # The exchange fails without both. It finds the student by the secret of what they handed in.
        for name, otherwise in ((TIMESTAMP, ""), (SECRET, secrets.token_hex(64))):
            receipt = course.submitted(lab, student) / name
            is_there = receipt.is_file() and not receipt.is_symlink()
            write_atomic(
                course.feedback(lab, student) / name, receipt.read_bytes() if is_there else otherwise
            )
        page = Page.of(marks, results[student], record).html()
        return page, {**resources, "output_extension": ".html"}

    def _read(self, lab: str) -> tuple[ClassMarks, dict[str, Result]]:
        course = Course(Path(self.parent.coursedir.root), Config(self.config))  # type: ignore[union-attr]
        with course.lock():
            batch.bring_up_to_date(course, lab)
            with course.gradebook() as gradebook:
                marks = ClassMarks(course, lab, gradebook)
                results = [result for result, _ in marks.results()]
                return marks, {key: one for one in results for key in (one.holder, one.student)}
