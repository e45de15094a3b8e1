"""Makes nbgrader's autograde, generate_feedback and export, and formgrader's buttons, agree with `mlcourse grade`."""

import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter, NotebookExporter
from nbgrader.api import Gradebook
from nbgrader.converters import BaseConverter, NbGraderException
from nbgrader.plugins import CsvExportPlugin
from traitlets.config import Config

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.autograde import batch
from mlcourse.grading.results.feedback import FeedbackPage
from mlcourse.grading.results.marks import ClassMarks, Result
from mlcourse.grading.roster import Roster
from mlcourse.grading.store.course import Course
from mlcourse.marking.record import SECRET, TIMESTAMP, Record
from mlcourse.text import csv_safe, csv_text


class MarkingExporter(NotebookExporter):
    """Takes over the loop of the converter that makes it.

    nbgrader's own skips changed work whose time has not changed, gives a renamed notebook 0, and deletes the
    marked copy on any failure. It has no setting for that, only for its exporter.
    """

    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords)
        converter: Any = self.parent
        self.converter, converter.convert_notebooks = converter, self._mark_everyone

    def _mark_everyone(self) -> None:
        directory, classes = self.converter.coursedir, dict[str, dict[str, list[str]]]()
        for folder, notebooks in sorted(self.converter.assignments.items()):
            student, lab = Path(folder).parts[-2:]
            if student not in directory.student_id_exclude.split(","):
                classes.setdefault(lab, {})[student] = notebooks
        try:
            course = Course(Path(directory.root), Config(self.config))
            failures = [line for lab in classes for line in self._mark_class(course, lab, classes[lab])]
        except UserError as problem:
            failures = [str(problem)]
        for line in failures:
            self.log.error("%s", line)
        if failures:
            raise NbGraderException(failures[0])

    def _mark_class(self, course: Course, lab: str, notebooks: dict[str, list[str]]) -> list[str]:
        """Returns a line for each student who has no mark."""
        failures = []
        with course.lock():
            if not self.converter.create_student:
                for student in sorted(notebooks.keys() - Roster(course).students.keys()):
                    raise UserError(f"No student with ID '{student}' exists in the database")
            done = batch.grade(course, lab, students=list(notebooks), force=self.converter.force)
            ClassMarks(course, lab)  # which stores the late penalties
            for warning in done.warnings:
                self.log.warning("%s", warning)
            for student in (*done.graded, *done.held_back):
                record = course.record(lab, student)
                assert record
                if cause := record.held_back or record.unreadable:
                    failures.append(f"{student} was not marked: {cause}.")
                    continue
                for note in record.attention:
                    self.log.warning("%s: %s", student, note)
                self.converter.notebooks = notebooks[student]
                BaseConverter.init_assignment(self.converter, lab, student)  # copies their other files along
                self.converter.run_post_convert_hook()
        self.log.info("%s: marked %d; %d unchanged.", lab, len(done.graded), len(done.unchanged))
        return failures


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
        page = FeedbackPage.of(marks, results[student], record).html()
        return page, {**resources, "output_extension": ".html"}

    def _read(self, lab: str) -> tuple[ClassMarks, dict[str, Result]]:
        course = Course(Path(self.parent.coursedir.root), Config(self.config))  # type: ignore[union-attr]
        with course.lock():
            batch.bring_up_to_date(course, lab)
            marks = ClassMarks(course, lab)
            results = [result for result, _ in marks.results()]
            return marks, {key: one for one in results for key in (one.holder, one.student)}


COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status"),
]


class MarksExport(CsvExportPlugin):  # type: ignore[misc]
    def export(self, gradebook: Gradebook) -> None:
        labs = [each.name for each in gradebook.assignments]
        gradebook.db.rollback()  # or its reading would hold up our writing
        try:
            course = Course(Path(self.parent.coursedir.root), self.config.copy())
            with course.lock():
                chosen = [lab for lab in labs if not self.assignment or lab in map(str, self.assignment)]
                for lab in chosen:
                    self._bring_up_to_date(course, lab)
                rows = [row for lab in chosen for row in self._rows(ClassMarks(course, lab))]
        except UserError as problem:
            self.parent.fail("%s", problem)
        path = Path(self.to or "grades.csv")
        path.write_text(csv_text([COLUMNS, *rows]), encoding="utf-8", newline="")
        self.log.info("Exported grades to %s", path)

    def _bring_up_to_date(self, course: Course, lab: str) -> None:
        done = batch.confirm(course, lab)
        for warning in done.warnings:
            self.log.warning("%s", warning)
        if done.graded:
            self.log.info("%s: marked %d again.", lab, len(done.graded))

    def _rows(self, marks: ClassMarks) -> Iterator[list[str]]:
        wanted = set(map(str, self.student))
        for result, _ in marks.results():
            if wanted and result.student not in wanted:
                continue
            student = marks.roster.students.get(result.student)
            who = [
                result.student,
                *(getattr(student, key, "") for key in ("last_name", "first_name", "email")),
            ]
            words = [marks.lab, marks.deadlines.due, result.arrival.time, *who]
            raw = None if result.total is None else result.total + (result.penalty or 0)
            figures = [raw, result.penalty, result.total, marks.out_of]
            yield [
                *(csv_safe(str(word or "")) for word in words),
                *("" if figure is None else str(round(float(figure), 4)) for figure in figures),
                result.standing,
            ]
