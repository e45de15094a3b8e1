"""Keeping the gradebook's description of a lab in step with source/."""

import json
from typing import Any

from nbgrader.api import Gradebook

from mlcourse.errors import UserError
from mlcourse.marking.notebook.cells import Cell
from mlcourse.marking.notebook.template import Template
from mlcourse.marking.submission import MarkingJob


def describe(gradebook: Gradebook, name: str, lab: MarkingJob) -> None:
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
            raise UserError(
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
