"""An exam's notebooks: each version's, its worked copy, and the outline of them all that nbgrader keeps."""

import inspect
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlcourse.checking import plain
from mlcourse.exam_form import NO_MLCOURSE, WORDS, form_of
from mlcourse.grading.exams.plan import ExamPlan
from mlcourse.manifest import Adaptation, Part
from mlcourse.marking.exam_key import ExamQuestion, ExamVersion, title_line, working_cell
from mlcourse.text import counted

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
IMPORTS = "import numpy as np\n\nfrom mlcourse import check"  # in the outline, which nobody sits
SETUP = """# Run this cell first. It defines check, and there is no need to read or change it.
import sys
from typing import Any

import numpy as np

{no_mlcourse}  # The exam is sat without it.
WORDS = {words}
FORMS = {forms}


{form_of}

def check(name, answer):
    status, sentence = form_of(answer, *FORMS[name])
    print(name + ":", WORDS[status] + ".", sentence)


# For the grader: {label}"""
STAND_IN = "### BEGIN SOLUTION\n# Each version has its own, in exams/.\n### END SOLUTION"
INSTRUCTIONS = (
    "Run the next cell first. Type each answer into its cell and run it, then run the check below it. **A check says "
    "only whether your answer has the right form, not whether it is right.** Save the notebook before you hand it in."
)
PART_MARKS = (
    "An answer that is partly right earns part marks. You may show your working beside it, after a `#`."
)


def notebook(plan: ExamPlan, version: ExamVersion, *, worked: bool) -> str:
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    cells = list(_cells(plan, version, worked=worked))
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}, indent=1)


def outline(plan: ExamPlan) -> str:
    """Make the notebook for source/. Its marks and written questions count; the rest stands for each version's own."""
    items = [
        ExamQuestion(one.name, "", "", f"{one.name} = ...\n{STAND_IN}", "", [], {}) for one in plan.drawn
    ]
    return notebook(plan, ExamVersion(0, "", items), worked=True)


def _setup(plan: ExamPlan, version: ExamVersion) -> str:
    """Write the code of a check that needs only NumPy. Its last line says which exam and version this is."""
    parts = [Part(one.name, "check", one.marks, one.name) for one in plan.drawn]
    parts += [Part(one.name, "written", one.marks) for one in plan.written]
    stored = {item.name: item.form for item in version.items}
    label = Adaptation(plan.name, parts, forms=stored, version=version.code).lines.splitlines()[-1]
    forms = {}
    for name, form in stored.items():
        example = form["arguments"] and [
            one.tolist() if isinstance(one, np.ndarray) else one for one in plain.decode(form["arguments"])
        ]
        forms[name] = form["shapes"], form["wanted"], example
    source = inspect.getsource(form_of)
    return SETUP.format(no_mlcourse=NO_MLCOURSE, words=WORDS, forms=forms, form_of=source, label=label)


def _cells(plan: ExamPlan, version: ExamVersion, *, worked: bool) -> Iterator[dict[str, Any]]:
    rules = f"*{plan.minutes} minutes, {counted(plan.marks, 'mark')}.* {INSTRUCTIONS}"
    opening = "\n\n".join(
        filter(None, [f"# {plan.name}", plan.cover, rules, PART_MARKS if plan.part_marks else ""])
    )
    yield _cell("opening", "markdown", opening + title_line(version) if version.number else opening)
    setup = _cell("imports", "code", _setup(plan, version) if version.number else IMPORTS)
    yield setup | {"metadata": {"jupyter": {"source_hidden": True}}} if version.number else setup
    for number, (kind, item) in enumerate(zip(plan.drawn, version.items, strict=True), 1):
        name = item.name
        heading = f"## {number}. {kind.title} ({counted(kind.marks, 'mark')})"
        yield _cell(f"{name}_question", "markdown", f"{heading}\n\n{item.wording}".strip())
        yield _cell(f"{name}_answer", "code", item.solution if worked else item.blank, solution=True)
        yield _cell(name, "code", f'check("{name}", {name})', grade=True, points=kind.marks)
        if worked and item.key:
            yield _cell(f"{name}_working", "markdown", working_cell(item))
    for number, one in enumerate(plan.written, len(plan.drawn) + 1):
        heading = f"## {number}. {one.title} ({counted(one.marks, 'mark')})"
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
    cell = {"cell_type": kind, "id": name, "metadata": metadata, "source": source.splitlines(keepends=True)}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell
