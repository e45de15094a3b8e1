"""What the author of a lab should hear before any student sees it."""

import ast
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from mlcourse import content
from mlcourse.bank import Bank
from mlcourse.checking import Exercise, Question
from mlcourse.checking.calling import perform
from mlcourse.checking.cases import cases_of
from mlcourse.checking.judging import judge
from mlcourse.checking.mutants import SLIPS, mutants
from mlcourse.errors import UserError
from mlcourse.manifest import value_of
from mlcourse.marking.notebook.adapting import solution_to
from mlcourse.marking.notebook.template import Template

MAX_TOLD = 3  # changes to one solution
# The last axis is often the same axis, and only a case that needs a guard shows that it has gone.
CHANGES = [
    *(slip for slip in SLIPS if "axis=-1" not in slip),
    *[("abs(", "("), (" - 1", ""), (" + 1", ""), (".copy()", ""), ("if ", "if False and "), (" == ", " != ")],
]


def remarks(template: Template, folder: Path, secret: int) -> Iterator[str]:
    """Say where a check that the author wrote or changed could give a wrong mark."""
    for cell, check in template.checks.items():
        task = check.exercise
        if task is content.BY_NAME.get(task.name):
            continue
        if isinstance(task, Question):
            yield from _on_rounding(task)
        elif isinstance(task, Exercise):
            yield from _on_mistakes(task)
            at = next(one for one in template.worked if one.grade_id == cell.grade_id)
            source = solution_to(check.expression, template.worked, at)
            yield from islice(_on_changes(task, source, check.expression, folder, secret), MAX_TOLD)


def try_its_draws(lab: str, folder: Path) -> None:
    """Refuse a kind or a twist that would fail in a student's practice."""
    for one in Bank({lab: folder}).own:
        try:
            for seed in range(3):
                one.draw(seed)
        except Exception as error:  # An author's generator may do anything.
            raise UserError(f"{one.name} could not be drawn: {type(error).__name__}: {error}") from error


def _on_rounding(question: Question) -> Iterator[str]:
    if not question.options and question.decimals is None:
        key = question._read(question.answer)
        if not question._matches(rounded := np.round(key, 3), key):
            yield (
                f"{question.name}: a student who rounds the answer to {rounded.tolist()} gets 0. "
                'To allow that, write "to three decimal places", or the like, in the question.'
            )


def _on_mistakes(exercise: Exercise) -> Iterator[str]:
    for mistake in exercise.mistakes:
        if all(case.accepts(case.result_of(mistake)) for case in cases_of(exercise, None)):
            yield (
                f"{exercise.name}: the mistake {mistake.name} gives the right result on every case, so it would "
                "pass. Add an example that tells them apart."
            )


def _on_changes(exercise: Exercise, source: str, name: str, folder: Path, secret: int) -> Iterator[str]:
    tree = ast.parse(source)
    for function in [one for one in tree.body if isinstance(one, ast.FunctionDef) and one.name == name][-1:]:
        function.body = function.body[bool(ast.get_docstring(function)) :]
        right, whole = ast.unparse(function), ast.unparse(tree)
        for wrong in mutants(right, CHANGES):
            try:
                answer = value_of(whole.replace(right, wrong), folder)
            except (SyntaxError, NameError):
                continue
            if judge(exercise, partial(perform, answer), secret=secret, leads=False).status == "passed":
                was, now = next(
                    pair
                    for pair in zip(right.split("\n"), wrong.split("\n"), strict=True)
                    if pair[0] != pair[1]
                )
                yield (
                    f"{exercise.name}: your solution still passes with `{now.strip()}` in place of `{was.strip()}`. "
                    "If that is wrong, add an example that shows it."
                )
