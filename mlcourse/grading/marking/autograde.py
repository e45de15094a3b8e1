"""Makes `nbgrader autograde` and formgrader's button mark as `mlcourse grade` does."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from traitlets.config import Config

from mlcourse.errors import Problem
from mlcourse.grading.marking.batch import NO_SANDBOX, Grader
from mlcourse.grading.results.late import apply_late_penalties
from mlcourse.grading.runner import sandbox
from mlcourse.grading.store.course import CONFIG, Course
from mlcourse.grading.store.gradebook import MarkWriter


def expect_the_labs_notebooks(assignment: str, student: str, notebooks: list[str]) -> None:
    """nbgrader gives up on a renamed notebook before any exporter sees it. Its hook may edit the list, though."""
    folder = Path(notebooks[0]).parent
    root = next(
        parent for parent in folder.parents if (parent / CONFIG).exists() and parent not in folder.parents[:2]
    )
    notebooks[:] = [
        str(folder / path.name) for path in sorted(Course(root).source(folder.name).glob("[!.]*.ipynb"))
    ]


class MarkingExporter(NotebookExporter):
    """nbgrader asks for each notebook twice, to tidy it and to run it. A student is marked whole at the first."""

    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._graders: dict[str, Grader] = {}
        self._last: tuple[str, str, dict[str, str]] | None = None

    def from_filename(self, filename: str, resources: Any = None, **keywords: Any) -> tuple[str, Any]:  # type: ignore[override]
        lab, student, notebook = (resources["nbgrader"][key] for key in ("assignment", "student", "notebook"))
        if self._last is None or self._last[:2] != (lab, student):
            self._last = lab, student, self._marked(lab, student)
        return self._last[2][notebook], {**resources, "output_extension": ".ipynb"}

    def _marked(self, lab: str, student: str) -> dict[str, str]:
        course = Course(Path(self.parent.coursedir.root), Config(self.config))  # type: ignore[union-attr]
        with course.lock():
            if lab not in self._graders:
                self._graders[lab] = Grader(course, lab)
                if not sandbox.available():
                    self.log.warning(NO_SANDBOX)
            marked = self._graders[lab].mark(student)
            with course.gradebook() as gradebook:
                self._graders[lab].store(student, marked, MarkWriter(gradebook, lab))
            if marked.record.unreadable:
                raise Problem(f"{student} was not marked: {marked.record.unreadable}.")
            apply_late_penalties(course, lab, [student])
        for note in marked.record.attention:
            self.log.warning("%s: %s", student, note)
        return marked.notebooks
