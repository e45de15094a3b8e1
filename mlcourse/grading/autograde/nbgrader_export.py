"""`nbgrader export`, with the totals of marks.csv. nbgrader's own gives 0 for work that nobody has marked."""

from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from mlcourse.errors import UserError
from mlcourse.grading.autograde import batch
from mlcourse.grading.results.marks import ClassMarks, as_text, csv_text
from mlcourse.grading.store.course import Course

COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status"),
]


class MarksExport(CsvExportPlugin):  # type: ignore[misc]
    def export(self, gradebook: Gradebook) -> None:
        labs = [each.name for each in gradebook.assignments]
        try:
            course = Course(Path(self.parent.coursedir.root), self.config.copy())
            with course.lock():
                chosen = [lab for lab in labs if not self.assignment or lab in map(str, self.assignment)]
                for lab in chosen:
                    self._bring_up_to_date(course, lab)
                gradebook.db.expire_all()
                rows = [row for lab in chosen for row in self._rows(ClassMarks(course, lab, gradebook))]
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
            student = marks.roll.students.get(result.student)
            who = [
                result.student,
                *(getattr(student, key, "") for key in ("last_name", "first_name", "email")),
            ]
            words = [marks.lab, marks.ledger.due, result.sitting and result.sitting.time, *who]
            raw = None if result.total is None else sum(mark.score or 0 for mark in result.marks.values())
            figures = [raw, result.penalty, result.total, marks.out_of]
            yield [
                *(as_text(str(word or "")) for word in words),
                *("" if figure is None else str(round(float(figure), 4)) for figure in figures),
                result.standing,
            ]
