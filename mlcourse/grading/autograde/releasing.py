"""Makes `nbgrader generate_assignment` and formgrader's button try a lab before they release it."""

import re
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import NbGraderException
from traitlets.config import Config

from mlcourse import labs
from mlcourse.catalogue import lab_files
from mlcourse.content import BY_NAME
from mlcourse.errors import UserError
from mlcourse.grading.autograde import assignment, rehearsal
from mlcourse.grading.autograde.batch import refuse_if_unsound
from mlcourse.grading.results.assistants import write_assistants_pages
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.database import Database
from mlcourse.grading.store.description import describe
from mlcourse.labs import notebooks_in
from mlcourse.marking.lab import Lab
from mlcourse.marking.notebook.adapting import adaptation_of
from mlcourse.marking.notebook.release import ReleaseExporter
from mlcourse.marking.runner.process import MachineTrouble
from mlcourse.marking.submission import MarkingJob, failures

_IMPORTS_THE_CHECKS = re.compile(r"(?m)^(from mlcourse import [^#]*?\bcheck\b|import mlcourse\b)")


class RehearsingExporter(ReleaseExporter):
    """nbgrader makes its exporter before it deletes the last release, so a refusal here leaves that in place."""

    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords)
        converter: Any = self.parent
        self._lines: dict[tuple[str, str], str] = {}
        try:
            course = Course(Path(converter.coursedir.root), Config(self.config))
            names = [Path(folder).name for folder in converter.assignments]
            names = [name for name in names if converter.force or not _is_released(course, name)]
            wanted = [_about_to_be_released(course, name) for name in names]
            for lab in (lab for lab in wanted if _is_edited(course, lab.name)):
                for template in _rehearsed(course, lab).templates:
                    for remark in rehearsal.remarks(template, lab.source, course.secret):
                        converter.log.warning("%s", remark)
                    if adaptation := adaptation_of(template):
                        self._lines[lab.name, template.name] = adaptation.lines
            for lab in () if converter.no_database else wanted:
                _make_room_for_its_cells(course, lab)
        except (UserError, MachineTrouble) as problem:
            refusal = f"{str(problem).removesuffix('.')}. Nothing was released, and release/ is as it was."
            converter.log.error("%s", refusal)
            raise NbGraderException(refusal) from None
        convert = converter.convert_notebooks

        def convert_and_tell_the_assistants() -> None:
            convert()
            write_assistants_pages(course, names)

        converter.convert_notebooks = convert_and_tell_the_assistants

    def _preprocess(self, notebook: NotebookNode, resources: Any) -> Any:
        if lines := self._lines.get((resources["nbgrader"]["assignment"], resources["nbgrader"]["notebook"])):
            code = [cell for cell in notebook.cells if cell.cell_type == "code"]
            first = next((cell for cell in code if _IMPORTS_THE_CHECKS.search(cell.source)), code[0])
            first.source = first.source.rstrip() + lines
        return super()._preprocess(notebook, resources)  # type: ignore[no-untyped-call]


def _is_released(course: Course, name: str) -> bool:
    return all((course.release(name) / path.name).exists() for path in notebooks_in(course.source(name)))


def _is_edited(course: Course, name: str) -> bool:
    installed = [path for lab, path in labs.notebooks(solutions=True).items() if lab == name]
    own = [*notebooks_in(course.source(name)), *lab_files(course.source(name))]
    return [path.read_bytes() for path in own] != [path.read_bytes() for path in installed]


def _about_to_be_released(course: Course, name: str) -> Lab:
    if course.is_exam(name):
        raise UserError(f"{name} is an exam, so hand out the notebooks in {course.exam(name) / 'students'}.")
    refuse_if_unsound(course, lab := Lab(course.source(name)))
    for spare, original in lab.spares.items():
        raise UserError(f"{lab.path(spare)} seems to be a copy of {original}.ipynb, so please move it out.")
    return lab


def _rehearsed(course: Course, lab: Lab) -> MarkingJob:
    job = assignment.load(course, lab)
    if failing := failures(job, lab.source):
        reports = "\n\n".join(one.message for one in failing[:3])
        names = ", ".join(one.name for one in failing)
        problem = f"{reports}\n\nThe answers in {lab.source} do not themselves pass {names}."
        if stock := [one.name for one in failing if one.name in BY_NAME]:
            problem += (
                f" If you meant to change what {stock[0]} does, put `from mlcourse import vary` and "
                f'`VARIED = vary("{stock[0]}")` in a Python file there.'
            )
        raise UserError(problem)
    rehearsal.try_its_draws(lab.name, lab.source)
    return job


def _make_room_for_its_cells(course: Course, lab: Lab) -> None:
    """Once work has been handed in, nbgrader refuses a cell that the gradebook does not already have."""
    with course.lock(), Database(course) as db:
        if db.submitters(lab.name):
            describe(
                db,
                lab.name,
                {one.name: (one.cells, one.metadata) for one in assignment.load(course, lab).templates},
            )
