"""Reading a lab from the course's source/."""

import json
from fnmatch import fnmatch
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.nbgraderformat import SchemaTooOldError
from nbgrader.preprocessors import SaveCells

from mlcourse.errors import UserError
from mlcourse.files import files_in
from mlcourse.grading.store.course import QUIET, Course
from mlcourse.marking.exam import Exam
from mlcourse.marking.lab import Lab
from mlcourse.marking.notebook.adapting import PRIVATE, load_checks
from mlcourse.marking.notebook.cells import cells_of, landmarks
from mlcourse.marking.notebook.release import ReleaseExporter
from mlcourse.marking.notebook.template import Template, Unloaded, find_checks
from mlcourse.marking.runner import sandbox
from mlcourse.marking.runner.limits import Limits
from mlcourse.marking.runner.process import Conditions
from mlcourse.marking.submission import MarkingJob


def load(course: Course, lab: Lab) -> MarkingJob:
    """Return all that marking needs. A lab that has been released keeps the keys that its students were given."""
    name, source = lab.name, lab.source
    templates = [_template(course, name, lab.path(notebook)) for notebook in lab.notebooks]
    for template in templates:
        if lab.is_exam:  # Each version has its own tasks under these names.
            template.checks = find_checks(template.cells, lambda name: Unloaded(name, name))
        else:
            load_checks(template, source, lab.released.get(template.name))
    exam = Exam(course.exam(name), templates[0]) if lab.is_exam else None
    ignored = [PRIVATE, "*.ipynb", *course.directory.ignore]
    files = {path.relative_to(source).as_posix(): path for path in files_in(source)}
    limits = Limits.from_config(course.config)
    return MarkingJob(
        templates=templates,
        conditions=Conditions(
            limits, [course.root], policy=sandbox.policy(course.root, course.secret, limits)
        ),
        secret=course.secret,
        files={
            relative: path
            for relative, path in files.items()
            if not any(fnmatch(part, pattern) for part in relative.split("/") for pattern in ignored)
        },
        editable=course.config.Autograde.get("exclude_overwriting", {}).get(name, ()),
        other_labs={
            other: landmarks(course.read_lab(other).cells) for other in course.labs() if other != name
        },
        exam=exam,
    )


def _template(course: Course, lab: str, path: Path) -> Template:
    """Return the notebook as nbgrader would store it in the gradebook: answers blanked, hidden tests still in."""
    generator = GenerateAssignment(course.directory, config=course.config.copy(), log=QUIET)
    exporter = ReleaseExporter(parent=generator, config=generator.config)
    for step in generator.preprocessors:
        if step is SaveCells or str(step).endswith(".SaveCells"):
            break
        exporter.register_preprocessor(step)
    resources = {
        "nbgrader": {"assignment": lab, "notebook": path.stem},
        "metadata": {"path": str(path.parent)},
    }
    try:
        source = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)  # type: ignore[no-untyped-call]
        blank = json.loads(exporter.from_notebook_node(source, resources)[0])
    except Exception as error:
        cause = str(error.__context__ or error).split("\n")[0]
        remedy = (
            f" Run: nbgrader update {path}"
            if isinstance(error.__context__ or error, SchemaTooOldError)
            else ""
        )
        raise UserError(f"nbgrader cannot use {path}: {cause}{remedy}") from error
    return Template(path.stem, cells_of(blank), blank["metadata"], worked=cells_of(source))
