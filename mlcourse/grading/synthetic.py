"""Made-up notebooks, for the demonstration class, the tests and the benchmarks."""

import json
import re
from pathlib import Path
from typing import Any

from mlcourse.grading.store.course import Course

Json = dict[str, Any]

WORDS = "This synthetic answer stands where a student would explain their reasoning."


def blank(course: Course, lab: str) -> Json:
    """The lab as a student receives it."""
    return read_notebook(course.release(lab) / f"{lab}.ipynb")


def finished(course: Course, lab: str) -> Json:
    """The lab with every function and question right, and a sentence in each written answer."""
    notebook = blank(course, lab)
    for worked in read_notebook(course.source(lab) / f"{lab}.ipynb")["cells"]:
        role = worked["metadata"].get("nbgrader", {})
        if role.get("solution"):
            code = re.sub(r"(?m)^ *### (BEGIN|END) SOLUTION\n?", "", worked["source"]).rstrip()
            cell(notebook, role["grade_id"])["source"] = code if worked["cell_type"] == "code" else WORDS
    return notebook


def cell(notebook: Json, grade_id: str) -> Json:
    """A check or written cell by its name, or an answer cell by `NAME_answer`."""
    for candidate in notebook["cells"]:
        if candidate["metadata"].get("nbgrader", {}).get("grade_id") == grade_id:
            return candidate
    raise KeyError(grade_id)


def answer(notebook: Json, name: str, source: str) -> Json:
    """Put `source` in the cell that answers a function, question or written question."""
    try:
        cell(notebook, f"{name}_answer")["source"] = source
    except KeyError:
        cell(notebook, name)["source"] = source
    return notebook


def insert(notebook: Json, source: str, *, after: str) -> Json:
    """Add a code cell of the student's own below the cell whose grade_id is `after`."""
    cells = notebook["cells"]
    new = {"cell_type": "code", "id": f"own-{len(cells)}", "metadata": {}, "source": source}
    cells.insert(cells.index(cell(notebook, after)) + 1, new | {"outputs": [], "execution_count": None})
    return notebook


def as_bytes(notebook: Json) -> bytes:
    return json.dumps(notebook, indent=1).encode()


def read_notebook(path: Path) -> Json:
    notebook = json.loads(path.read_bytes())
    for each in notebook["cells"]:
        each["source"] = "".join(each["source"])
    return notebook
