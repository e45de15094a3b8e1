"""The card, `progress()`, `mlcourse check` and `grade` all follow the lab that the instructor released."""

import copy
import sys

import nbformat
import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.converters import NbGraderException

from mlcourse import assess, labs, progress, student
from mlcourse.grading.autograde import batch
from mlcourse.grading.synthetic import answer, as_bytes, blank, cell, finished
from mlcourse.manifest import Adaptation
from mlcourse.marking import selfcheck
from tests.commands import automatic_marks, run
from tests.grading.damage import FARTHEST, FILE, LAB, strip
from tests.grading.handing_in import hand_in


@pytest.fixture(autouse=True)
def new_kernel(monkeypatch):
    monkeypatch.setattr(student, "_statuses", {})
    monkeypatch.setattr(student, "_adaptation", Adaptation())
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)


def edit_lab(course, *edits):
    path = course.source(LAB) / FILE
    notebook = nbformat.read(path, as_version=4)
    for edit in edits:
        edit(notebook)
    nbformat.write(notebook, path)


def solution(name, value):
    return lambda notebook: answer(notebook, name, f"### BEGIN SOLUTION\n{name} = {value}\n### END SOLUTION")


def new_numbers(notebook):
    (question,) = [one for one in notebook.cells if "Question: the first move" in one.source]
    question.source = question.source.replace("12 and 16", "12 and 19")
    solution("first_move", "[2, (5 + 12 + 19) / 3]")(notebook)


def drop(name):
    return lambda notebook: [notebook.cells.remove(cell(notebook, one)) for one in (name, f"{name}_answer")]


def open_the_lab(notebook):
    exec(next(one["source"] for one in notebook["cells"] if one["cell_type"] == "code"), {})


def checked(notebook, folder):
    (folder / FILE).write_bytes(as_bytes(notebook))
    return selfcheck.as_data(folder / FILE, selfcheck.check_notebook(folder / FILE))


def test_a_lab_that_is_not_edited_is_released_as_installed(course):
    assert (course.release(LAB) / FILE).read_text("utf-8") == labs.notebooks()[LAB].read_text("utf-8")


def test_an_edited_question_has_its_new_key_everywhere(course, tmp_path):
    earlier = finished(course, LAB)
    edit_lab(course, new_numbers, solution("two_rings", "'E'"))
    course.generate(LAB)
    new = finished(course, LAB)
    old = answer(
        answer(copy.deepcopy(new), "first_move", "first_move = [2, 11]"), "two_rings", "two_rings = 'B'"
    )
    assert "[2, 12" not in str(blank(course, LAB))

    open_the_lab(new)
    assert [assess("first_move", given).status for given in ([2, 12], [2, 11])] == ["passed", "failed"]
    assert assess("first_move", [3, 14]).mistake is None  # That mistake was for the old numbers.
    assert [assess("two_rings", given).status for given in "eB"] == ["passed", "failed"]

    assert (checked(new, tmp_path)["total"], checked(old, tmp_path)["total"]) == (16, 14)
    for name, notebook in {"new": new, "old": old, "earlier": earlier}.items():
        hand_in(course, LAB, name, notebook)
    batch.grade(course, LAB)
    marks = automatic_marks(course, LAB)
    assert [marks[name]["first_move"] for name in ("new", "old", "earlier")] == [1, 0, None]
    assert course.record(LAB, "new").notes == []
    assert "another version of the question" in " ".join(course.record(LAB, "earlier").attention)


def test_a_key_counts_once_it_is_released(course):
    hand_in(course, LAB, "s1", finished(course, LAB))
    edit_lab(course, solution("final_inertia", 17))
    assert "final_inertia" in " ".join(batch.grade(course, LAB).warnings)
    assert automatic_marks(course, LAB)["s1"]["final_inertia"] == 1
    course.generate(LAB)
    batch.grade(course, LAB)
    assert automatic_marks(course, LAB)["s1"]["final_inertia"] == 0


def test_the_instructors_own_card_takes_their_solution(course, monkeypatch):
    assert assess("first_move", [2, 12]).status == "failed"
    monkeypatch.chdir(course.source(LAB))
    assert assess("first_move", [2, 12]).status == "passed"


def test_a_dropped_exercise_is_gone_for_the_student_too(course, tmp_path, capsys):
    edit_lab(
        course, drop("lloyd"), lambda notebook: cell(notebook, "assign").metadata.nbgrader.update(points=0.5)
    )
    course.generate(LAB)
    notebook = finished(course, LAB)
    open_the_lab(notebook)
    progress()
    shown = capsys.readouterr().out
    assert "0 of 7 passed" in shown and "lloyd" not in shown
    strip(notebook)
    result = checked(notebook, tmp_path)
    assert (result["passed"], result["total"], result["out_of"]) == (True, 9.5, 9.5)
    assert "0.5/0.5 assign" in selfcheck.as_text(result)


def test_a_lab_that_fails_its_own_checks_is_not_released(course):
    before = (course.release(LAB) / FILE).read_bytes()
    edit_lab(course, lambda notebook: answer(notebook, "assign", FARTHEST))
    said = run("nbgrader", "generate_assignment", LAB, "--force", cwd=course.root, expect=1).stderr
    assert "do not themselves pass assign" in said and "farthest" in said and "Traceback" not in said
    assert (course.release(LAB) / FILE).read_bytes() == before


@pytest.mark.parametrize(
    "edit",
    [
        solution("first_move", "typo"),
        lambda notebook: cell(notebook, "assign").update(source="check('asign', 1)"),
    ],
)
def test_nor_is_one_that_cannot_be_checked(course, edit):
    edit_lab(course, edit)
    with pytest.raises(NbGraderException, match="Nothing was released"):
        course.generate(LAB)
    assert (course.release(LAB) / FILE).read_text("utf-8") == labs.notebooks()[LAB].read_text("utf-8")


def add_a_graded_cell(notebook):
    role = {**cell(notebook, "why_it_stops").metadata.nbgrader, "grade_id": "one_more"}
    notebook.cells.append(nbformat.v4.new_markdown_cell("A model answer.", metadata={"nbgrader": role}))


def test_a_graded_cell_can_be_added_after_grading(course):
    hand_in(course, LAB, "s1", finished(course, LAB))
    batch.grade(course, LAB)
    edit_lab(course, add_a_graded_cell)
    done = NbGraderAPI(course.directory, config=course.config).generate_assignment(LAB)
    assert done["success"], done
    assert cell(blank(course, LAB), "one_more")["source"] == "YOUR ANSWER HERE"


def test_progress_after_a_restart_goes_by_the_saved_notebook(course, tmp_path, monkeypatch, capsys):
    notebook = answer(finished(course, LAB), "best_sizes", "YOUR ANSWER HERE")
    for one in notebook["cells"]:
        if one["source"].startswith("check(") and one["metadata"].get("nbgrader"):
            card = f"{one['metadata']['nbgrader']['grade_id']}: passed\n\nThat is right."
            one["outputs"] = [{"output_type": "display_data", "metadata": {}, "data": {"text/plain": card}}]
    (tmp_path / "mine.ipynb").write_bytes(as_bytes(notebook))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JPY_SESSION_NAME", "labs/mine.ipynb")
    progress()
    shown = capsys.readouterr().out
    assert shown.startswith("03_kmeans: 8 of 8 passed, 1 written answer to do")
    assert "assign: passed when last saved" in shown and "best_sizes: blank" in shown


def test_a_spoilt_line_is_explained():
    with pytest.raises(ValueError, match="fresh notebook"):
        student.set_lab("eJyrVkrOz")
