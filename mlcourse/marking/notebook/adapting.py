"""Telling how an instructor's lab differs from the installed one, and which keys its students were given."""

from dataclasses import replace
from functools import cache

from mlcourse import labs
from mlcourse.checking import Question, plain
from mlcourse.manifest import Adaptation, Part
from mlcourse.marking.notebook.cells import Cell, read_cells
from mlcourse.marking.notebook.template import Check, Template, adaptation_in, find_checks, is_private


def adaptation_of(template: Template) -> Adaptation | None:
    """None where the installed checks already say the same."""
    installed, questions = _installed(template.name), _questions(template)
    keys = {
        name: plain.encode(check.exercise.answer)  # type: ignore[union-attr]
        for name, check in questions.items()
        if check.exercise is not Adaptation().task(name)
    }
    reworded = any(template.wording(check) != installed.wording(check) for check in questions.values())
    if not template.checks or not (keys or reworded or _parts(template) != _parts(installed)):
        return None
    return Adaptation(template.name, _parts(template), keys)


def use_released_keys(template: Template, cells: list[Cell]) -> None:
    """An edit that has not been released must not cost a student the mark that their card gave them."""
    released = Template(template.name, cells)
    adaptation, installed = adaptation_in(released.cells), _installed(template.name)
    for cell, check in template.checks.items():
        name = check.exercise.name
        # The first release of mlcourse wrote no adaptation, even for a question that had been changed.
        is_as_installed = released.wording(check) == installed.wording(check) != ""
        if name in _questions(template) and (name in adaptation.checks if adaptation else is_as_installed):
            template.checks[cell] = replace(check, exercise=(adaptation or Adaptation()).task(name))


def _questions(template: Template) -> dict[str, Check]:
    """Those that the lab checks by name."""
    return {
        check.exercise.name: check
        for check in template.checks.values()
        if check.by_name and isinstance(check.exercise, Question)
    }


def _parts(template: Template) -> list[Part]:
    return [_part(cell, template.checks.get(cell)) for cell in template.cells if cell.is_graded]


def _part(cell: Cell, check: Check | None) -> Part:
    if cell.is_answer or cell.kind != "code" or cell.nbgrader.get("task"):
        return Part(cell.grade_id, "written", cell.points)
    if is_private(cell):
        return Part(cell.grade_id, "private", cell.points)
    return Part(
        cell.grade_id, "check" if check else "test", cell.points, check.exercise.name if check else ""
    )


@cache
def _installed(name: str) -> Template:
    cells = read_cells(labs.notebooks()[name]) if name in labs.notebooks() else []
    return Template(name, cells, checks=find_checks(cells))
