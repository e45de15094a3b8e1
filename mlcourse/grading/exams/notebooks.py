"""An exam's notebooks: each version's, its worked copy, and the outline of them all that nbgrader keeps."""

import json
from collections.abc import Iterator
from typing import Any

from mlcourse.grading.exams.plan import ExamPlan
from mlcourse.manifest import Adaptation, Part
from mlcourse.marking.exam_key import ExamQuestion, ExamVersion, title_line, working_cell

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
IMPORTS = "import numpy as np\n\nfrom mlcourse import check"
STAND_IN = "### BEGIN SOLUTION\n# Each version has its own, in exams/.\n### END SOLUTION"
INSTRUCTIONS = (
    "Run the next cell first. Type each answer into its cell and run it, then run the check below it. **A check says "
    "only whether your answer has the right form, not whether it is right.** Save the notebook before you hand it in."
)


def marks_in_words(marks: float) -> str:
    return f"{marks:g} mark{'s' * (marks != 1)}"


def for_a_student(plan: ExamPlan, version: ExamVersion) -> str:
    return _notebook(_cells(plan, version, worked=False))


def worked_copy(plan: ExamPlan, version: ExamVersion) -> str:
    return _notebook(_cells(plan, version, worked=True))


def outline(plan: ExamPlan) -> str:
    """For source/. Its marks and model answers count; its drawn questions only stand for each version's own."""
    items = [
        ExamQuestion(one.name, "", "", f"{one.name} = ...\n{STAND_IN}", "", [], {}) for one in plan.drawn
    ]
    return _notebook(_cells(plan, ExamVersion(0, "", items), worked=True))


def _cells(plan: ExamPlan, version: ExamVersion, *, worked: bool) -> Iterator[dict[str, Any]]:
    opening = f"# {plan.name}\n\n*{plan.minutes} minutes, {marks_in_words(plan.marks)}.* {INSTRUCTIONS}"
    parts = [Part(one.name, "check", one.marks, one.name) for one in plan.drawn]
    parts += [Part(one.name, "written", one.marks) for one in plan.written]
    forms = {item.name: item.form for item in version.items}
    adaptation = Adaptation(plan.name, parts, forms=forms, version=version.code)
    yield _cell("opening", "markdown", opening + title_line(version) * bool(version.number))
    yield _cell("imports", "code", IMPORTS + adaptation.lines * bool(version.number))
    for number, (kind, item) in enumerate(zip(plan.drawn, version.items, strict=True), 1):
        name = item.name
        heading = f"## {number}. {kind.title} ({marks_in_words(kind.marks)})"
        yield _cell(f"{name}_question", "markdown", f"{heading}\n\n{item.wording}".strip())
        yield _cell(f"{name}_answer", "code", item.solution if worked else item.blank, solution=True)
        yield _cell(name, "code", f'check("{name}", {name})', grade=True, points=kind.marks)
        if worked and item.key:
            yield _cell(f"{name}_working", "markdown", working_cell(item))
    for number, one in enumerate(plan.written, len(plan.drawn) + 1):
        heading = f"## {number}. {one.title} ({marks_in_words(one.marks)})"
        yield _cell(f"{one.name}_question", "markdown", f"{heading}\n\n{one.wording or one.title}")
        text = one.model_answer if worked else "YOUR ANSWER HERE"
        yield _cell(one.name, "markdown", text, solution=True, grade=True, points=one.marks)


def _cell(name: str, kind: str, source: str, **role: Any) -> dict[str, Any]:
    metadata: dict[str, Any] = {}
    if role:
        is_a_check = not role.get("solution")
        usual = {"grade": False, "solution": False, "task": False, "locked": is_a_check, "schema_version": 3}
        metadata = {"nbgrader": usual | role | {"grade_id": name}, "deletable": False}
        metadata |= {"tags": ["raises-exception"], "editable": False} if is_a_check else {}
    ran: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {
        "cell_type": kind,
        "id": name,
        "metadata": metadata,
        "source": source.splitlines(keepends=True),
        **ran,
    }


def _notebook(cells: Iterator[dict[str, Any]]) -> str:
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return json.dumps(
        {"cells": list(cells), "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}, indent=1
    )
