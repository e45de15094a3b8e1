"""The course against the real nbgrader commands."""

import copy
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mlcourse import labs
from mlcourse.grading.autograde import batch
from mlcourse.grading.store.course import CONFIG, Course
from mlcourse.grading.synthetic import answer, as_bytes, blank, finished
from tests.commands import automatic_marks, run
from tests.grading.damage import FARTHEST, FILE, LAB, strip
from tests.grading.handing_in import hand_in
from tests.windows import needs_the_exchange

ONE_WRONG = {
    "01_perceptron": ("predict", "def predict(w, X):\n    return np.where(w[0] + X @ w[1:] >= 0, 1, -1)"),
    LAB: ("assign", FARTHEST),
}


def stock_copy(course, folder):
    """The same course, with an empty configuration."""
    shutil.copytree(course.root, folder)
    (folder / CONFIG).write_text("", encoding="utf-8")
    return Course(folder)


def hand_in_a_class(course, lab):
    hand_in(course, lab, "solution", (course.source(lab) / f"{lab}.ipynb").read_bytes())
    hand_in(course, lab, "untouched", blank(course, lab))
    if lab in ONE_WRONG:
        hand_in(course, lab, "one_wrong", answer(finished(course, lab), *ONE_WRONG[lab]))


@pytest.mark.parametrize("lab", labs.notebooks())
def test_a_solution_gets_full_marks_and_an_untouched_lab_none(course, lab):
    hand_in_a_class(course, lab)
    batch.grade(course, lab)
    marks = automatic_marks(course, lab)

    with course.gradebook() as gradebook:
        cells = gradebook.find_notebook(lab, lab).grade_cells
        full = {cell.name: cell.max_score if cell.cell_type == "code" else None for cell in cells}
    assert marks["solution"] == full
    assert marks["untouched"] == dict.fromkeys(full, 0)
    if lab in ONE_WRONG:
        assert marks["one_wrong"] == full | {ONE_WRONG[lab][0]: 0}


@pytest.mark.parametrize(
    "lab", [lab if lab == LAB else pytest.param(lab, marks=pytest.mark.slow) for lab in labs.notebooks()]
)
def test_mlcourse_and_stock_nbgrader_give_the_same_marks(course, tmp_path, lab):
    hand_in_a_class(course, lab)
    stock = stock_copy(course, tmp_path / "stock")
    batch.grade(course, lab)
    marks = automatic_marks(course, lab)

    # The other solutions are run by nbval, which fails on the errors that would cost them marks here.
    if lab not in ONE_WRONG:
        shutil.rmtree(stock.submitted(lab, "solution"))
        del marks["solution"]
    run("nbgrader", "autograde", lab, "--Execute.timeout=300", cwd=stock.root)
    assert automatic_marks(stock, lab) == marks
    # Run All on the untouched lab meets no error but the checks that say "not attempted".
    ran = nbformat.read(stock.autograded(lab, "untouched") / f"{lab}.ipynb", as_version=4)
    others = [cell for cell in ran.cells if cell.cell_type == "code" and not cell.source.startswith("check(")]
    assert [
        out
        for cell in others
        for out in cell.outputs
        if out.output_type == "error" or out.get("name") == "stderr"
    ] == []


def test_nbgrader_autograde_uses_our_runner(course):
    stripped = finished(course, LAB)
    strip(stripped)
    hand_in(course, LAB, "clean", finished(course, LAB))
    hand_in(course, LAB, "messy", b"\xef\xbb\xbf" + as_bytes(stripped), name="lab (1).ipynb")
    hand_in(course, LAB, "truncated", b'{"cells": [')
    done = run("nbgrader", "autograde", LAB, cwd=course.root, expect=1)
    assert "cut short" in done.stderr
    marks = automatic_marks(course, LAB)
    assert marks["messy"] == marks["clean"]
    assert marks["clean"]["lloyd"] > 0
    assert "truncated" not in marks  # nbgrader would total a row of blanks as 0
    assert batch.grade(course, LAB).graded == []

    hand_in(course, LAB, "clean", blank(course, LAB))  # with no later time to show that it is new
    run("nbgrader", "autograde", LAB, cwd=course.root)
    assert automatic_marks(course, LAB)["clean"]["lloyd"] == 0


@needs_the_exchange
def test_the_exchange_from_release_to_feedback(course, tmp_path):
    desk = tmp_path / "desk"
    desk.mkdir()
    exchange = [
        f"--Exchange.root={course.root / 'exchange'}",
        "--course=mlcourse",
        f"--Exchange.cache={tmp_path / 'cache'}",
    ]
    run("nbgrader", "release_assignment", LAB, cwd=course.root)
    run("nbgrader", "fetch_assignment", LAB, *exchange, cwd=desk)
    assert "BEGIN SOLUTION" not in (desk / LAB / FILE).read_text(encoding="utf-8")
    (desk / LAB / FILE).write_bytes(as_bytes(answer(finished(course, LAB), "assign", FARTHEST)))
    run("nbgrader", "submit", LAB, *exchange, cwd=desk)
    run("nbgrader", "collect", LAB, cwd=course.root)
    assert len(batch.grade(course, LAB).graded) == 1
    run("nbgrader", "generate_feedback", LAB, cwd=course.root)
    run("nbgrader", "release_feedback", LAB, cwd=course.root)
    run("nbgrader", "fetch_feedback", LAB, *exchange, cwd=desk)
    (page,) = (desk / LAB / "feedback").rglob("*.html")
    assert "farthest" in page.read_text(encoding="utf-8").lower()


def graded_cell(make, source, grade_id, *, solution=False, points=None):
    role = {"grade_id": grade_id, "solution": solution, "grade": points is not None, "locked": not solution}
    role |= {"schema_version": 3, "task": False} | ({} if points is None else {"points": points})
    return make(source, metadata={"nbgrader": role})


def ordinary_notebook(name, expression):
    solution = f"def {name}(x):\n    ### BEGIN SOLUTION\n    return {expression}\n    ### END SOLUTION"
    hidden = f"x = 7\n### BEGIN HIDDEN TESTS\nassert {name}(x) == {expression}\n### END HIDDEN TESTS"
    cells = [
        new_markdown_cell(f"Write {name}, which is described at some length here."),
        graded_cell(new_code_cell, "x = int(open('number.txt').read())", "given"),
        graded_cell(new_code_cell, solution, "q1", solution=True),
        graded_cell(new_code_cell, f"assert {name}(x) == {expression}", f"{name}_seen", points=1),
        graded_cell(new_code_cell, hidden, f"{name}_hidden", points=2),
        graded_cell(new_code_cell, f"2.0 if {name}(x) == {expression} else 0.5", f"{name}_partial", points=2),
        graded_cell(new_markdown_cell, "Because.", f"{name}_why", solution=True, points=3),
    ]
    return new_notebook(
        cells=cells, metadata={"kernelspec": {"name": "python3", "display_name": "3", "language": "python"}}
    )


def test_an_ordinary_assignment_gets_nbgraders_own_marks(tmp_path):
    root = tmp_path / "ordinary"
    (root / "source" / "ps1").mkdir(parents=True)
    (root / CONFIG).write_text("c = get_config()\nc.Execute.timeout = 3\n", encoding="utf-8")
    (root / "source" / "ps1" / "number.txt").write_text("2", encoding="utf-8")
    for name, expression in {"square": "x * x", "double": "x + x"}.items():
        nbformat.write(ordinary_notebook(name, expression), root / "source" / "ps1" / f"{name}.ipynb")
    course = Course(root)
    course.generate("ps1")
    released = {
        path.stem: nbformat.read(path, as_version=4) for path in course.release("ps1").glob("*.ipynb")
    }
    class_work = {
        "right": {"square": "def square(x): return x**2", "double": "double = lambda x: 2 * x"},
        "partly": {"square": "def square(x): return 4", "double": released["double"].cells[2].source},
        "warns": {"square": "import warnings\ndef square(x):\n    warnings.warn('!')\n    return x * x"},
        "dawdles": {"double": "def double(x): return 2 * x\nwhile True: pass"},
    }
    for student, answers in class_work.items():
        for name, source in answers.items():
            notebook = copy.deepcopy(released[name])
            notebook.cells[2].source = source
            notebook.cells[3].source = "pass"
            notebook.cells[6].source = "Some words." if student == "right" else notebook.cells[6].source
            hand_in(course, "ps1", student, notebook, name=f"{name}.ipynb")
        hand_in(course, "ps1", student, b"0", name="number.txt")
    stock = Course(shutil.copytree(root, tmp_path / "stock"))
    run("nbgrader", "autograde", "ps1", cwd=stock.root)
    assert batch.grade(course, "ps1").graded == sorted(class_work)
    marks = automatic_marks(course, "ps1")
    assert marks == automatic_marks(stock, "ps1")
    assert (
        marks["partly"]["square_seen"],
        marks["partly"]["square_hidden"],
        marks["partly"]["double_seen"],
    ) == (1, 0, 0)

    crashes = copy.deepcopy(released["square"])
    crashes.cells[2].source = "import os\ndef square(x): return os._exit(0) if x == 7 else x * x"
    crashes.cells.insert(3, new_code_cell("exit()"))
    hand_in(course, "ps1", "crashes", crashes, name="mine.ipynb")
    batch.grade(course, "ps1")
    marks = automatic_marks(course, "ps1")["crashes"]
    assert (marks["square_seen"], marks["square_hidden"], marks["square_partial"]) == (1, 0, 2)
