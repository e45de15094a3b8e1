"""The instructor's notebook with its answers blanked: the only source of checks, tests and marks."""

import ast
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from mlcourse import exercises
from mlcourse.checking import Exercise, Question
from mlcourse.checking.values.parsing import parse
from mlcourse.errors import Problem
from mlcourse.grading.notebook.cells import Cell
from mlcourse.grading.notebook.program import Program
from mlcourse.grading.notebook.statements import statements_of


@dataclass(frozen=True)
class Check:
    """A graded cell that holds `check(exercise, expression)` and nothing else to run."""

    exercise: Exercise | Question
    expression: str
    names: frozenset[str]  # those in the expression


@dataclass(eq=False)
class Template:
    name: str
    cells: list[Cell]
    metadata: dict[str, Any] = field(default_factory=dict)
    checks: dict[Cell, Check] = field(default_factory=dict)

    @cached_property
    def provided(self) -> list[Cell]:
        """The code that every student starts with."""
        return [cell for cell in self.cells if not (cell.is_answer or cell.is_graded or is_demo(cell))]

    @cached_property
    def marked_answers(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.is_answer and not cell.is_optional]

    @cached_property
    def needs_a_kernel(self) -> bool:
        """Ordinary nbgrader tests, and code marked by hand, need the whole notebook run."""
        return any(cell.kind == "code" and cell.is_graded and cell not in self.checks for cell in self.cells)

    def is_checked(self, answer: Cell) -> bool:
        return any(check.names & answer.names for check in self.checks.values())


def is_demo(cell: Cell) -> bool:
    return "demo" in cell.metadata.get("tags", [])


def check_call(source: str) -> tuple[ast.expr, ast.expr] | None:
    """The two arguments, if the source is one call of `check` beside nothing but imports and comments."""
    statements = [one for one in statements_of(source) if one.kind != "import"]
    if len(statements) != 1 or statements[0].kind != "value" or "check" not in statements[0].source:
        return None
    match parse(statements[0].source).body[0]:
        case ast.Expr(ast.Call(ast.Name("check") | ast.Attribute(attr="check"), [exercise, answer], [])):
            return exercise, answer
    return None


def names_in(expression: ast.expr) -> frozenset[str]:
    return frozenset(node.id for node in ast.walk(expression) if isinstance(node, ast.Name))


def find_checks(cells: Sequence[Cell], folder: Path | None = None) -> dict[Cell, Check]:
    """With the instructor's `folder`, their own exercises are loaded too, by running their code."""
    if not any(cell.kind == "code" and "mlcourse" in cell.source for cell in cells):
        return {}  # an ordinary assignment may have a `check` of its own
    checks = {}
    for cell in cells:
        is_test = cell.kind == "code" and cell.is_graded and not cell.is_answer
        if not (call := is_test and check_call(cell.source)):
            continue
        exercise: object
        try:
            if isinstance(call[0], ast.Constant):
                exercise = exercises.find(str(call[0].value))
            elif folder:
                exercise = _evaluated(call[0], cells, cell, folder)
            else:
                continue
        except Exception as error:
            raise Problem(f"The check {cell.grade_id!r} cannot be loaded: {error}") from error
        if isinstance(exercise, Exercise | Question):
            checks[cell] = Check(exercise, ast.unparse(call[1]), names_in(call[1]))
    return checks


def _evaluated(expression: ast.expr, cells: Sequence[Cell], at: Cell, folder: Path) -> object:
    program = Program(cells)
    namespace: dict[str, Any] = {"__name__": "__main__"}
    already_loaded, bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        for index in program.needed(
            names_in(expression), program.position(at) + len(statements_of(at.source))
        ):
            exec(program.steps[index].statement.source, namespace)
        return eval(ast.unparse(expression), namespace)
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = bytecode
        # Another lab may have a module of the same name.
        for name in set(sys.modules) - already_loaded:
            if Path(getattr(sys.modules[name], "__file__", None) or "").is_relative_to(folder):
                del sys.modules[name]
