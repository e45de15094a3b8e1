"""Makes `nbgrader autograde` and formgrader's button mark as `mlcourse grade` does."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import BaseConverter, NbGraderException
from traitlets.config import Config

from mlcourse.errors import UserError
from mlcourse.grading.autograde import batch
from mlcourse.grading.results.late import apply_late_penalties
from mlcourse.grading.store.course import Course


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
                with course.gradebook() as gradebook:
                    for student in sorted(notebooks.keys() - {one.id for one in gradebook.students}):
                        raise UserError(f"No student with ID '{student}' exists in the database")
            done = batch.grade(course, lab, students=list(notebooks), force=self.converter.force)
            apply_late_penalties(course, lab, notebooks)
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
