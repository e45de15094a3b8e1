"""Makes `nbgrader generate_assignment` and formgrader's button rehearse a lab before any student sees it."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from doctest import DocTestParser
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from nbformat import NotebookNode
from nbgrader.converters import NbGraderException
from traitlets.config import Config

from mlcourse import content, labs
from mlcourse.bank import Bank
from mlcourse.catalogue import lab_files
from mlcourse.checking import Exercise, Question
from mlcourse.checking.calling import perform
from mlcourse.checking.cases import cases_of
from mlcourse.checking.judging import judge
from mlcourse.checking.mutants import SLIPS, mutants
from mlcourse.content import BY_NAME
from mlcourse.errors import UserError
from mlcourse.grading.autograde.batch import refuse_if_unsound
from mlcourse.grading.autograde.grader import files_given, load_job
from mlcourse.grading.results.assistants import write_assistants_pages
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.database import Database
from mlcourse.grading.store.writing import describe
from mlcourse.labs import notebooks_in
from mlcourse.manifest import value_of
from mlcourse.marking.lab import Lab
from mlcourse.marking.notebook.adapting import adaptation_of, solution_to
from mlcourse.marking.notebook.release import ReleaseExporter
from mlcourse.marking.notebook.template import Template
from mlcourse.marking.runner.process import MachineTrouble
from mlcourse.marking.submission import MarkingJob, failures

_IMPORTS_THE_CHECKS = re.compile(r"(?m)^(from mlcourse import [^#]*?\bcheck\b|import mlcourse\b)")
_SECTION = re.compile(r"(?ms)^###+ ([^\n]*\((\d+(?:\.\d+)?) marks?\))(.*?)(?=^#{1,3} |\Z)")
_ANSWERS = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
_MODEL_ANSWER = re.compile(r"(?im)^[#*_ ]*model answer[*_]*[.:].*")
_COPY_OF_PRIVATE = re.compile(r"(?i)private_.*\.py")
MAX_TOLD = 3  # changes to one solution
# The last axis is often the same axis, and only a case that needs a guard shows that it has gone.
CHANGES = [
    *(slip for slip in SLIPS if "axis=-1" not in slip),
    *[("abs(", "("), (" - 1", ""), (" + 1", ""), (".copy()", ""), ("if ", "if False and "), (" == ", " != ")],
]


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
                    for remark in remarks(template, lab.source, course.secret):
                        converter.log.warning("%s", remark)
                    if adaptation := adaptation_of(template):
                        self._lines[lab.name, template.name] = adaptation.lines
            for lab in () if converter.no_database else wanted:
                _make_room_for_its_cells(course, lab)
        except (UserError, MachineTrouble) as problem:
            refusal = (
                re.sub(r"(?<![.?])\Z", ".", str(problem))
                + " Nothing was released, and release/ is as it was."
            )
            converter.log.error("%s", refusal)
            raise NbGraderException(refusal) from None
        convert = converter.convert_notebooks

        def convert_and_tell_the_assistants() -> None:
            convert()
            write_assistants_pages(course, names)
            for lab in labs.labs_in(course.release("")):  # A zip of release/ cannot show what was dropped.
                (note := course.release(lab) / labs.DROPPED).unlink(missing_ok=True)
                if not course.source(lab).is_dir():
                    note.touch()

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
    for path in files_given(lab.source, course.directory.ignore).values():
        is_a_print = path.suffix == ".pdf" and path.stem in lab.notebooks
        if is_a_print or _COPY_OF_PRIVATE.search(path.name) or _ANSWERS.search(path.read_bytes()):
            raise UserError(f"{path} would go to students, and seems to hold answers, so please move it out.")
    for cell in lab.cells:
        if cell.is_prose and not cell.nbgrader.get("task") and (found := _MODEL_ANSWER.search(cell.source)):
            raise UserError(f"Students would see {found[0][:80]!r}, which is outside an answer cell.")
    return lab


def _rehearsed(course: Course, lab: Lab) -> MarkingJob:
    job = load_job(course, lab)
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
    try_its_draws(lab.name, lab.source)
    return job


def _make_room_for_its_cells(course: Course, lab: Lab) -> None:
    """Once work has been handed in, nbgrader refuses a cell that the gradebook does not already have."""
    with course.lock(), Database(course) as db:
        if db.submitters(lab.name):
            describe(
                db,
                lab.name,
                {one.name: (one.cells, one.metadata) for one in load_job(course, lab).templates},
            )


def remarks(template: Template, folder: Path, secret: int) -> Iterator[str]:
    """Say where a check that the author wrote or changed could give a wrong mark."""
    yield from _on_headings(template)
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
            yield from _on_examples(task.name, value_of(source, folder))
            yield from islice(_on_changes(task, source, check.expression, folder, secret), MAX_TOLD)


def try_its_draws(lab: str, folder: Path) -> None:
    """Refuse a kind or a twist that would fail in a student's practice."""
    for one in Bank({lab: folder}).own:
        try:
            for seed in range(3):
                one.draw(seed)
        except Exception as error:  # An author's generator may do anything.
            raise UserError(f"{one.name} could not be drawn: {type(error).__name__}: {error}") from error


def _on_headings(template: Template) -> Iterator[str]:
    cells = [cell for cell in template.cells if cell.is_graded or cell.is_prose]
    lines = [f"\0{cell.points}" if cell.is_graded else cell.source for cell in cells]
    for heading, said, below in _SECTION.findall("\n".join(lines)):
        if (worth := sum(map(float, re.findall("\0(.*)", below)))) != float(said):
            yield f'The heading "{heading}" does not match its cells, whose marks add up to {worth:g}.'


def _on_examples(name: str, solution: Any) -> Iterator[str]:
    names = {"np": np, "array": np.array, **getattr(solution, "__globals__", {})}
    for example in DocTestParser().get_examples(solution.__doc__ or ""):
        with suppress(Exception):  # Only numbers can be compared.
            if not np.allclose(eval(example.source, names), eval(example.want, names), atol=0.01):
                yield f"{name}: the docstring's example shows {example.want.strip()}, but your solution differs."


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
