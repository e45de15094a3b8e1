"""Grading again loses nothing and repeats nothing."""

import signal
import subprocess
import sys
import time

import nbformat
import pytest

from mlcourse.errors import UserError
from mlcourse.grading.autograde import batch
from mlcourse.grading.results.marks import ClassMarks
from mlcourse.grading.synthetic import answer, cell, finished
from tests.commands import automatic_marks, command
from tests.grading.damage import FARTHEST, FILE, LAB, WRITTEN
from tests.grading.handing_in import hand_in


def mark_by_hand(course, student):
    """What formgrader does."""
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade(WRITTEN, LAB, LAB, student)
        grade.manual_score, grade.needs_manual_grade = 1.5, False
        gradebook.find_comment(WRITTEN, LAB, LAB, student).manual_comment = "Well put."
        gradebook.db.commit()


def by_hand(course, student):
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade(WRITTEN, LAB, LAB, student)
        comment = gradebook.find_comment(WRITTEN, LAB, LAB, student)
        return grade.manual_score, comment.manual_comment, grade.needs_manual_grade


def edit_lab(course, edit):
    path = course.source(LAB) / FILE
    notebook = nbformat.read(path, as_version=4)
    edit(notebook)
    nbformat.write(notebook, path)


def results(course):
    return {one.student: one for one, _ in ClassMarks(course, LAB).results()}


def test_only_changed_work_is_marked_again_and_marks_by_hand_are_kept(course):
    for student in ("fixes", "rewrites", "breaks", "rests"):
        hand_in(course, LAB, student, answer(finished(course, LAB), "assign", FARTHEST))
    batch.grade(course, LAB)
    for student in course.students(LAB):
        mark_by_hand(course, student)
    assert batch.grade(course, LAB).graded == []

    hand_in(course, LAB, "fixes", finished(course, LAB))
    hand_in(course, LAB, "rewrites", answer(finished(course, LAB), WRITTEN, "Second thoughts."))
    hand_in(course, LAB, "breaks", b"{")
    assert batch.grade(course, LAB).unchanged == ["rests"]
    marks = automatic_marks(course, LAB)
    assert marks["fixes"]["assign"] > marks["rests"]["assign"] == 0
    assert set(marks["breaks"].values()) == {None}
    assert by_hand(course, "fixes") == by_hand(course, "rests") == (1.5, "Well put.", False)
    assert by_hand(course, "rewrites") == (1.5, "Well put.", True)
    assert any(WRITTEN in line for line in results(course)["rewrites"].doubts)

    hand_in(course, LAB, "breaks", answer(finished(course, LAB), WRITTEN, "Something else."))
    batch.grade(course, LAB)
    assert by_hand(course, "breaks") == (1.5, "Well put.", True)


def test_an_edited_lab_is_marked_again_for_everyone(course):
    hand_in(course, LAB, "s1", finished(course, LAB))
    batch.grade(course, LAB)
    mark_by_hand(course, "s1")

    def reweigh_drop_and_add(notebook):
        cell(notebook, "assign").metadata.nbgrader.points = 7
        notebook.cells.remove(cell(notebook, "lloyd"))
        role = {**cell(notebook, "assign").metadata.nbgrader, "grade_id": "named", "points": 1}
        notebook.cells.append(
            nbformat.v4.new_code_cell("assert assign.__name__", metadata={"nbgrader": role})
        )
        notebook.cells[:] = [each for each in notebook.cells if "demo" not in each.metadata.get("tags", [])]

    edit_lab(course, reweigh_drop_and_add)
    assert batch.grade(course, LAB).graded == ["s1"]
    marks = automatic_marks(course, LAB)["s1"]
    assert (marks["assign"], marks["named"], "lloyd" in marks) == (7, 1, False)
    assert by_hand(course, "s1") == (1.5, "Well put.", False)

    edit_lab(course, lambda notebook: notebook.cells.remove(cell(notebook, WRITTEN)))
    with pytest.raises(UserError, match="marked by hand"):
        batch.grade(course, LAB)
    assert by_hand(course, "s1") == (1.5, "Well put.", False)


def test_a_model_answer_that_fails_its_own_check_is_reported(course):
    hand_in(course, LAB, "s1", finished(course, LAB))
    edit_lab(course, lambda notebook: answer(notebook, "assign", FARTHEST))
    assert "do not themselves pass assign" in batch.grade(course, LAB).warnings[-1]


def test_a_malformed_timestamp_is_reported_and_costs_nothing(course):
    hand_in(course, LAB, "s1", finished(course, LAB), time="last Tuesday-ish")
    batch.grade(course, LAB)
    assert "timestamp.txt" in results(course)["s1"].attention[0]
    assert automatic_marks(course, LAB)["s1"]["assign"] > 0


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
def test_interrupted_killed_and_simultaneous_runs_end_with_every_mark_right(course):
    for number in range(36):
        hand_in(course, LAB, f"s{number:02}", finished(course, LAB))

    def start():
        return subprocess.Popen(
            command("mlcourse", "grade", LAB),
            cwd=course.root,
            stderr=subprocess.PIPE,
            text=True,
            # If a shell runs the tests in the background, whatever they start ignores Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def done():
        return sum(course.record(LAB, student) is not None for student in course.students(LAB))

    for stop in (signal.SIGINT, signal.SIGKILL):
        before, run = done(), start()
        while done() < before + 2 and run.poll() is None:
            time.sleep(0.02)
        run.send_signal(stop)
        assert "Traceback" not in run.communicate()[1]
    assert done() < 36
    other = start()
    batch.grade(course, LAB)
    other.communicate()
    assert other.returncode == 0
    marks = automatic_marks(course, LAB)
    assert len(marks) == 36
    assert all(one == marks["s00"] and one["lloyd"] > 0 for one in marks.values())
