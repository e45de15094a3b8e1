"""Reading a lab from the course's source/, and keeping the gradebook's description of it in step."""

import hashlib
import json
import site
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

import nbformat
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells

from mlcourse.errors import Problem
from mlcourse.grading.marking.marking import Lab
from mlcourse.grading.notebook.cells import Cell, Unreadable, cells_of, read_cells
from mlcourse.grading.notebook.choose import files_in, landmarks
from mlcourse.grading.notebook.release import ReleaseExporter
from mlcourse.grading.notebook.template import Template, find_checks
from mlcourse.grading.runner import sandbox
from mlcourse.grading.runner.limits import Limits
from mlcourse.grading.runner.process import Conditions
from mlcourse.grading.store.course import QUIET, Course

PRIVATE = "private_*.py"


def load(course: Course, name: str) -> Lab:
    source = course.source(name)
    ignored = [PRIVATE, "*.ipynb", *course.directory.ignore]
    files = {path.relative_to(source).as_posix(): path for path in files_in(source)}
    return Lab(
        templates=[_template(course, name, path) for path in sorted(source.glob("[!.]*.ipynb"))],
        conditions=Conditions(Limits.from_config(course.config), hidden=[course.root]),
        secret=course.secret,
        files={
            relative: path
            for relative, path in files.items()
            if not any(fnmatch(part, pattern) for part in relative.split("/") for pattern in ignored)
        },
        editable=course.config.Autograde.get("exclude_overwriting", {}).get(name, ()),
        other_labs={other: _landmarks(course, other) for other in course.labs() if other != name},
    )


def _template(course: Course, lab: str, path: Path) -> Template:
    """The notebook as nbgrader would store it in the gradebook: answers blanked, hidden tests still in."""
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
        raise Problem(f"nbgrader cannot use {path}: {cause}") from error
    template = Template(path.stem, cells_of(blank), blank["metadata"])
    by_id = {cell.grade_id: cell for cell in template.cells}
    checks = find_checks(cells_of(source), path.parent)
    template.checks = {by_id[cell.grade_id]: check for cell, check in checks.items()}
    return template


def _landmarks(course: Course, lab: str) -> set[str]:
    try:
        return landmarks(read_cells(min(course.source(lab).glob("*.ipynb"))))
    except Unreadable:
        return set()


def version(course: Course, name: str, lab: Lab) -> str:
    """Changes whenever the same submission might now get other marks."""
    parts = ("algorithms", "checking", "exercises", "grading")
    code = [path for part in parts for path in sorted((sandbox.PACKAGE / part).rglob("*.py"))]
    limits = {**vars(lab.conditions.limits), "require_sandbox": None}
    installed = sorted(
        module.name for module in iter_modules(site.getsitepackages())
    )  # an answer may need one
    settings = f"{lab.secret} {limits} {list(lab.editable)} {installed} {digest(sandbox.PACKAGE, code)}"
    return digest(course.source(name), files_in(course.source(name)), settings)


def digest(folder: Path, files: Iterable[Path], salt: str = "") -> str:
    total = hashlib.sha256(salt.encode())
    for path in files:
        total.update(path.relative_to(folder).as_posix().encode(errors="replace"))
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


def describe(gradebook: Gradebook, name: str, lab: Lab) -> None:
    """Tell the gradebook about edits to the lab. Unlike nbgrader, allow cells to come and go after marking."""
    assignment = gradebook.update_or_create_assignment(name)
    known = {notebook.name: notebook for notebook in assignment.notebooks}
    ours = {template.name: template for template in lab.templates}
    leaving = [
        cell
        for notebook in known.values()
        for cell in (*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells)
        if notebook.name not in ours or not any(_describes(cell, one) for one in ours[notebook.name].cells)
    ]
    for cell in leaving:
        marks = [value for grade in cell.grades for value in (grade.manual_score, grade.extra_credit)]
        if any(value is not None for value in marks) or any(
            one.manual_comment for one in cell.comments or []
        ):
            raise Problem(
                f"{cell.name} has been marked by hand but is no longer in {name}, so please put it back."
            )
    for cell in leaving:
        for row in (*cell.grades, *(cell.comments or []), cell):
            gradebook.db.delete(row)
    gradebook.db.commit()
    for gone in known.keys() - ours.keys():
        gradebook.remove_notebook(gone, name)
    for template in lab.templates:
        _describe_notebook(gradebook, name, template)


def _describes(stored: Any, cell: Cell) -> bool:
    role = {"GradeCell": "grade", "SolutionCell": "solution", "TaskCell": "task"}[stored.type]
    return bool(stored.name == cell.grade_id and cell.nbgrader.get(role))


def _describe_notebook(gradebook: Gradebook, lab: str, template: Template) -> None:
    kernel = json.dumps(template.metadata.get("kernelspec", {}))
    notebook = gradebook.update_or_create_notebook(template.name, lab, kernelspec=kernel)
    stored = {cell.name: cell for cell in notebook.source_cells}
    cells = {cell.grade_id: cell for cell in template.cells if cell.grade_id}
    for gone in stored.keys() - cells.keys():
        gradebook.db.delete(stored[gone])
    for name, cell in cells.items():
        role, where = cell.nbgrader, (name, template.name, lab)
        marks = {"max_score": cell.points, "cell_type": cell.kind}
        if role.get("grade"):
            gradebook.update_or_create_grade_cell(*where, **marks)
        if role.get("task"):
            gradebook.update_or_create_task_cell(*where, **marks)
        if role.get("solution"):
            gradebook.update_or_create_solution_cell(*where)
        gradebook.update_or_create_source_cell(
            *where,
            cell_type=cell.kind,
            locked=cell.is_fixed,
            source=cell.source,
            checksum=role.get("checksum"),
        )
    gradebook.db.commit()
