"""Reading a lab's keys from the instructor's solutions, and telling how the lab differs from the installed one."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from mlcourse import content, labs
from mlcourse.catalogue import lab_files
from mlcourse.checking import Exercise, Question, plain
from mlcourse.checking.parsing import parse
from mlcourse.errors import UserError
from mlcourse.manifest import SOLUTION, Adaptation, Part, has_its_answer, value_of, with_key
from mlcourse.marking.notebook.cells import Cell, read_cells
from mlcourse.marking.notebook.program import Program, statements_of
from mlcourse.marking.notebook.template import (
    Check,
    Template,
    adaptation_in,
    check_call,
    find_checks,
    is_private,
    names_in,
)

PRIVATE = "private_*.py"
_COUNTS = {word: count for count, word in enumerate(["zero", "one", "two", "three", "four", "five", "six"])}
_COUNTS |= {"whole": 0, "integer": 0, "tenth": 1, "hundredth": 2, "thousandth": 3}
_PLACES = re.compile(
    rf"(?:to|least|with)[*_$]*(\d|{'|'.join(_COUNTS)})[*_$]*(?:decimal|places?|d\.?p)"
    r"|tothe[*_]*nearest[*_]*(whole|integer|tenth|hundredth|thousandth)"
)


def load_checks(template: Template, folder: Path, released: list[Cell] | None) -> None:
    """Give the template its checks, running the instructor's code for their own exercises and for the keys.

    An edit that has not been released must not cost a student the mark that their card gave them. So where the
    lab has been `released`, its keys are those that the students were given.
    """
    worked = Template(template.name, template.worked)
    keys = Adaptation(template.name, files=[path.name for path in lab_files(folder)], folder=folder)

    def evaluated(expression: str, cell: Cell) -> object:
        return value_of(solution_to(expression, worked.cells, cell), folder)

    checks = find_checks(worked.cells, keys.task_as_written, evaluated)
    for cell in worked.cells if any("mlcourse" in cell.source for cell in worked.cells) else ():
        call = check_call(cell.source) if cell.kind == "code" else None
        if cell in checks and checks[cell].by_name:
            _read_key(keys, checks[cell], worked, cell)
        elif call and not cell.is_graded and (task := keys.own_tasks.get(getattr(call[0], "value", ""))):
            _read_key(keys, Check(task, ast.unparse(call[1]), names_in(call[1])), worked, cell)
    template.keys, by_id = keys, {cell.grade_id: cell for cell in template.cells}
    for cell, check in checks.items():
        if check.by_name:
            given = _as_released(check, keys, Template(template.name, released)) if released else None
            check = replace(check, exercise=given or keys.task(check.exercise.name))
        template.checks[by_id[cell.grade_id]] = check


def solution_to(expression: str, cells: Sequence[Cell], at: Cell) -> str:
    """Return the statements that give the expression its value at that cell, as a program for `value_of`."""
    program = Program(cells)
    names, end = (
        names_in(parse(expression, "eval").body),
        program.position(at) + len(statements_of(at.source)),
    )
    steps = [program.steps[index].statement.source for index in program.needed(names, end)]
    return "\n".join([*steps, f"{SOLUTION} = {expression}"])


def _read_key(keys: Adaptation, check: Check, worked: Template, cell: Cell) -> None:
    """Note the notebook's answer to one check, unless the check already has that answer."""
    task, source = check.exercise, solution_to(check.expression, worked.cells, cell)
    if isinstance(task, Exercise):
        defined = {name for one in statements_of(source) for name in one.binds}
        uses_a_varied_one = defined & keys.solutions.keys() & content.BY_NAME.keys()
        if not has_its_answer(task) or (uses_a_varied_one and task.name not in keys.own_tasks):
            keys.solutions[task.name] = source
    elif isinstance(task, Question):
        with suppress(Exception):  # A solution that gives no answer fails its own check.
            if (keyed := with_key(task, value_of(source, keys.folder))) is not task:
                keys.keys[task.name] = plain.encode(keyed.answer)
        if task.answer is None and task.name not in keys.keys:
            raise UserError(
                f"The solution to {task.name} must be a number, a list of numbers or an option's letter."
            )
        keys.places.update(_places(task, worked.wording(check)))


def _places(question: Question, wording: str) -> dict[str, int]:
    """Return how many decimal places the wording asks for, by the question's name, if that is news."""
    asked = map("".join, _PLACES.findall(wording.lower()))
    counts = {int(one) if one.isdigit() else _COUNTS[one] for one in asked}
    return {question.name: min(counts)} if counts and question.decimals not in counts else {}


def _as_released(check: Check, keys: Adaptation, released: Template) -> Exercise | Question | None:
    """Return the task as the students were given it, or None if they were not given it."""
    name, given, installed = check.exercise.name, adaptation_in(released.cells), _installed(released.name)
    # The first release of mlcourse wrote no adaptation, even for a question that had been changed.
    if not (name in given.checks if given else released.wording(check) == installed.wording(check) != ""):
        return None
    given = replace(given or Adaptation(), files=keys.files, folder=keys.folder)
    if isinstance(check.exercise, Question):
        given.places.update(_places(check.exercise, released.wording(check)))
    task = given.task(name)
    assert isinstance(task, Exercise | Question)
    return task if has_its_answer(task) else content.BY_NAME.get(name)


def adaptation_of(template: Template) -> Adaptation | None:
    """Return what the students' notebook must carry, or None where the installed checks already say the same."""
    keys, installed = template.keys, _installed(template.name)
    hidden = {check.exercise.name for cell, check in template.checks.items() if is_private(cell)}
    hidden -= {check.exercise.name for cell, check in template.checks.items() if not is_private(cell)}
    shown = Adaptation(
        template.name,
        _parts(template),
        keys={name: key for name, key in keys.keys.items() if name not in hidden},
        solutions={name: source for name, source in keys.solutions.items() if name not in hidden},
        places=keys.places,
        files=[name for name in keys.files if not Path(name).match(PRIVATE)],
    )
    is_reworded = any(
        template.wording(check) != installed.wording(check)
        for check in template.checks.values()
        if check.by_name and isinstance(check.exercise, Question)
    )
    return (
        shown
        if template.checks and (is_reworded or shown != Adaptation(template.name, _parts(installed)))
        else None
    )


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
