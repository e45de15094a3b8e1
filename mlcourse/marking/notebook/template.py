"""The instructor's notebook with its answers blanked: the only source of checks, tests and marks."""

import ast
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from mlcourse import content
from mlcourse.catalogue import BrokenLabFile
from mlcourse.checking import Exercise, Question
from mlcourse.checking.parsing import parse
from mlcourse.errors import InputError, UserError
from mlcourse.exam_form import Form
from mlcourse.manifest import LINES, Adaptation, has_its_answer
from mlcourse.marking.notebook.cells import Cell
from mlcourse.marking.notebook.program import MAX_PARSED, Statement, statements_of

_HIDDEN = re.compile(r"(?s)BEGIN HIDDEN TESTS.*?END HIDDEN TESTS")
_IS_A_CHECK = re.compile(r"(?:\w+\.)*check\s*\(")


@dataclass(frozen=True)
class Unloaded:
    """An instructor's exercise in a student's hands. Loading it runs their files, so it stays in their process."""

    name: str
    expression: str


@dataclass(frozen=True)
class Check:
    """A graded cell that holds `check(exercise, expression)` and nothing else to run."""

    exercise: Exercise | Question | Form | Unloaded
    expression: str
    names: frozenset[str]  # those in the expression
    by_name: bool = True  # rather than as an object of the instructor's own


@dataclass(eq=False)
class Template:
    name: str
    cells: list[Cell]
    metadata: dict[str, Any] = field(default_factory=dict)
    checks: dict[Cell, Check] = field(default_factory=dict)
    sealed: bool = False  # as in an exam, where no card says whether an answer is right
    worked: list[Cell] = field(default_factory=list)  # the instructor's own, with their solutions
    keys: Adaptation = field(default_factory=Adaptation)  # as those solutions give them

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

    @cached_property
    def demonstrations(self) -> set[str]:
        return {cell.source.strip() for cell in self.cells if is_demo(cell) and not cell.is_answer}

    def wording(self, check: Check) -> str:
        """The text just above the cell that answers a check, without its spacing."""
        text = ""
        for cell in self.cells:
            if cell.kind == "code" and cell.is_answer and cell.names & check.names:
                return text
            text = cell.gist if cell.kind == "markdown" else text
        return ""

    def is_checked(self, answer: Cell) -> bool:
        return any(check.names & answer.names for check in self.checks.values())


def is_demo(cell: Cell) -> bool:
    return "demo" in cell.metadata.get("tags", [])


def is_private(cell: Cell) -> bool:
    """Whether a test is hidden whole, so that students get it empty."""
    return cell.is_fixed and cell.kind == "code" and not statements_of(_HIDDEN.sub("", cell.source))


def check_call(source: str) -> tuple[ast.expr, ast.expr] | None:
    """The two arguments, if the source is one call of `check` beside nothing but imports and comments."""
    statements = [one for one in statements_of(source) if one.kind != "import"]
    calls = checks_in(statements[0]) if len(statements) == 1 else []
    return calls[0] if calls and _IS_A_CHECK.match(statements[0].source) else None


@lru_cache(maxsize=1024)
def _checks_in(source: str) -> list[tuple[ast.expr, ast.expr]]:
    return [
        (node.args[0], node.args[1])
        for node in ast.walk(parse(source))
        if isinstance(node, ast.Call)
        and _IS_A_CHECK.match(f"{ast.unparse(node.func)}(")
        and len(node.args) == 2
    ]


def checks_in(statement: Statement) -> list[tuple[ast.expr, ast.expr]]:
    """The two arguments of each call of `check` that running the statement may make."""
    if statement.kind != "value" or "check" not in statement.source or len(statement.source) > MAX_PARSED:
        return []
    return _checks_in(statement.source)


def adaptation_in(cells: Sequence[Cell]) -> Adaptation | None:
    """None for a lab as it was installed, and for a line that has been spoilt."""
    for cell in cells:
        if cell.kind == "code" and "set_lab(" in cell.source and (found := LINES.search(cell.source)):
            with suppress(InputError):
                return Adaptation.unpack(found[1])
    return None


def names_in(expression: ast.expr) -> frozenset[str]:
    return frozenset(node.id for node in ast.walk(expression) if isinstance(node, ast.Name))


def find_checks(
    cells: Sequence[Cell],
    find: Callable[[str], object] = content.find,
    evaluate: Callable[[str, Cell], object] | None = None,
) -> dict[Cell, Check]:
    """Return the graded checks. `find` looks up one that is given by name, and `evaluate` one given as an object."""
    if not any(cell.kind == "code" and "mlcourse" in cell.source for cell in cells):
        return {}  # an ordinary assignment may have a `check` of its own
    checks = {}
    for cell in cells:
        is_test = cell.kind == "code" and cell.is_graded and not cell.is_answer
        if not (call := is_test and check_call(cell.source)):
            continue
        written, by_name = ast.unparse(call[0]), isinstance(call[0], ast.Constant)
        try:
            if by_name:
                task = find(str(ast.literal_eval(call[0])))
            else:
                task = evaluate(written, cell) if evaluate else Unloaded(cell.grade_id, written)
        except BrokenLabFile:
            raise
        except Exception as error:
            own = " Define your own in a Python file beside the notebook." if by_name and evaluate else ""
            raise UserError(f"The check {cell.grade_id!r} cannot be loaded: {error}{own}") from error
        if not by_name and isinstance(task, Exercise | Question) and not has_its_answer(task):
            raise UserError(f'{written} takes its answer from the notebook, so check it as "{task.name}".')
        if isinstance(task, Exercise | Question | Form | Unloaded):
            checks[cell] = Check(task, ast.unparse(call[1]), names_in(call[1]), by_name)
    return checks
