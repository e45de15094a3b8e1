"""A lab of an instructor's own, written as the manual of the second release said."""

import copy
import re
import shlex
import zipfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from mlcourse.grading.synthetic import answer, as_bytes, blank, insert
from mlcourse.marking.selfcheck import as_data, as_text, check_notebook
from tests.commands import automatic_marks, run
from tests.grading.autograde.test_still_nbgrader import graded_cell

PAGE = (Path(__file__).parents[2] / "released" / "own_lab.md").read_text(encoding="utf-8")
LAB = "10_spread"


def write_the_lab(course):
    course.source(LAB).mkdir()
    cells = []
    for label, code in re.findall(r"([^\n]+):\n\n```python\n(?s:(.*?))```", PAGE):
        name = "".join(re.findall("`(.*)`", label))
        if name.endswith(".py"):
            (course.root / name).write_text(code, encoding="utf-8")
        elif marks := re.search(r"(\d) marks", label):
            cells.append(graded_cell(new_code_cell, code, name, points=int(marks[1])))
        else:
            cells.append(
                graded_cell(new_code_cell, code, name, solution=True) if name else new_code_cell(code)
            )
    nbformat.write(new_notebook(cells=cells), course.source(LAB) / f"{LAB}.ipynb")


def test_it_is_released_checked_and_graded(course):
    write_the_lab(course)
    generate, grade = map(shlex.split, re.findall(r"(?m)^(?:nbgrader|mlcourse) .*10_spread.*", PAGE))
    run(*generate, cwd=course.root)
    assert sorted(path.name for path in course.release(LAB).iterdir()) == [
        f"{LAB}.ipynb",
        "spread_exercises.py",
    ]
    assert "RADIUS" not in str(blank(course, LAB))

    right = answer(blank(course, LAB), "midpoint", "def midpoint(v): return (max(v) + min(v)) / 2")
    answer(right, "radius", "def radius(v): return max(v) - midpoint(v)")
    mean = answer(copy.deepcopy(right), "midpoint", "def midpoint(v): return sum(v) / len(v)")
    peeks = answer(
        copy.deepcopy(right), "radius", "from private_exercises import RADIUS\nradius = RADIUS.reference"
    )
    borrows = answer(copy.deepcopy(right), "midpoint", "midpoint = MIDPOINT.reference")
    with zipfile.ZipFile(course.root / "download.zip", "w") as download:
        for student, notebook in {"right": right, "mean": mean, "peeks": peeks, "borrows": borrows}.items():
            download.writestr(f"{student}/{LAB}.ipynb", as_bytes(notebook))
    assert "themselves" not in run(*grade, cwd=course.root).stderr
    assert automatic_marks(course, LAB) == {
        "right": {"midpoint": 2, "radius": 3},
        "mean": {"midpoint": 0, "radius": 3},
        "peeks": {"midpoint": 2, "radius": 0},
        "borrows": {"midpoint": 0, "radius": 3},
    }
    assert course.record(LAB, "mean").answers[0].mistake == "mean"

    # A student's own view has the released check, and makes no claim about the private one.
    mine = course.release(LAB) / f"{LAB}.ipynb"
    for notebook, status in [(right, "passed"), (mean, "failed")]:
        mine.write_bytes(as_bytes(notebook))
        assert [(one.name, one.status) for one in check_notebook(mine).answers] == [("midpoint", status)]

    insert(right, "print(typo)", after="midpoint_answer")
    mine.write_bytes(as_bytes(right))
    shown = as_text(as_data(mine, check_notebook(mine)))
    assert "judged later   ?/3     radius" in shown and "2 of 2. Another 3 will be judged" in shown
    mine.write_bytes(as_bytes(mean))
    assert check_notebook(mine).answers[0].mistake == "mean"
