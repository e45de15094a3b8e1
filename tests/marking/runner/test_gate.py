"""No route runs a class's code without a sandbox that has passed its proof, or the instructor's word."""

import shutil
import sys

import pytest

from mlcourse.errors import UserError
from mlcourse.grading.synthetic import answer, finished, insert
from mlcourse.marking.runner import process, sandbox
from mlcourse.marking.runner.process import Conditions, StudentProcess
from tests.commands import automatic_marks, mlcourse, run
from tests.grading.damage import LAB
from tests.grading.handing_in import hand_in
from tests.grading.small_course import MEAN, copied, reweigh
from tests.marking.runner.test_isolation import errors_in


@pytest.fixture
def course(small_course, tmp_path, monkeypatch):
    """It is on a machine where no sandbox works, and s1 has handed in right answers."""
    monkeypatch.setenv("MLCOURSE_SANDBOX", "none")
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    course = copied(small_course, tmp_path / "course")
    hand_in(course, LAB, "s1", finished(course, LAB))
    return course


def grade(course, *options):
    return mlcourse(course.root, "grade", LAB, "--auto-only", *options)


def test_a_sandbox_that_confines_nothing_fails_its_proof(monkeypatch):
    monkeypatch.setattr(process, "_proved", {})
    monkeypatch.setattr(sandbox, "back_ends", lambda: ["leaky"])
    assert not Conditions().are_confined()
    with pytest.raises(UserError, match="No sandbox works"):
        StudentProcess(Conditions(), {}).error_from("pass")


@pytest.mark.parametrize("leak", ["canary')", "'w')", "connect", None])
def test_any_one_leak_fails_the_proof(leak):
    def error_from(source):
        if "numpy" in source or (leak and leak in source):
            exec(
                f"import _socket; {source}".replace("_socket.socket()", "(kept := _socket.socket())"),
                names := {},
            )
            return "" if "kept" not in names else names["kept"].close() or ""
        return "PermissionError"

    assert sandbox.prove(error_from, offline=True) == (leak is None)
    assert not sandbox.prove(lambda source: "ImportError", offline=True)


def test_no_route_runs_anything(course, monkeypatch):
    grade(course, "--no-sandbox")
    assert "No sandbox" not in mlcourse(course.root, "export", LAB, "--auto-only", "--require-sandbox")
    assert "No sandbox" not in mlcourse(course.root, "term") + grade(course)

    hand_in(course, LAB, "s1", answer(finished(course, LAB), "centroid", "def centroid(points): return 0"))
    monkeypatch.setattr(StudentProcess, "start_in", lambda *_: pytest.fail("a process was started"))
    with pytest.raises(UserError, match=r"(?s)no student's code was run.*Gradescope.*--no-sandbox"):
        grade(course)
    assert "--no-sandbox" in mlcourse(course.root, "export", LAB, "--auto-only")
    assert "needs_marking" in (course.results(LAB) / "marks.csv").read_text(encoding="utf-8")
    assert "--no-sandbox" in mlcourse(course.root, "term")
    assert "--no-sandbox" in run("nbgrader", "autograde", LAB, cwd=course.root, expect=1).stderr
    assert automatic_marks(course, LAB)["s1"]["centroid"] != 0


def test_the_choice_is_shown_and_holds_for_one_course_on_one_machine(course, tmp_path, monkeypatch):
    assert "s1: run with --no-sandbox" in grade(course, "--no-sandbox")
    assert "run with --no-sandbox" in (course.results(LAB) / "report.html").read_text(encoding="utf-8")
    hand_in(course, LAB, "s2", finished(course, LAB))
    with pytest.raises(UserError, match="No sandbox works"):
        grade(copied(course, tmp_path / "copy"))
    with monkeypatch.context() as elsewhere, pytest.raises(UserError, match="No sandbox works"):
        elsewhere.setattr("platform.node", lambda: "another machine, with the same home folder")
        grade(course)
    assert "s1 and s2: run with --no-sandbox" in grade(course)

    monkeypatch.delenv("MLCOURSE_SANDBOX")
    if Conditions().are_confined():
        said = grade(course, "--require-sandbox")
        assert "Checked 2" in said and "no-sandbox" not in said


def test_a_course_can_forbid_the_choice(course):
    grade(course, "--no-sandbox")
    hand_in(course, LAB, "s2", finished(course, LAB))
    with (course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("c.Limits.require_sandbox = True\n")
    with pytest.raises(UserError, match="No sandbox works"):
        grade(course)
    with pytest.raises(UserError, match="forbids --no-sandbox"):
        grade(course, "--no-sandbox")


def test_ones_own_notebook_needs_no_sandbox(course):
    reweigh(course, "centroid", 4)
    shutil.rmtree(course.release(LAB))
    course.generate(LAB)  # which rehearses it
    assert course.release(LAB).is_dir()
    done = run("mlcourse", "check", course.submitted(LAB, "s1") / f"{LAB}.ipynb", cwd=course.root)
    assert "5 of 5" in done.stdout


def test_the_guard_covers_cells_answers_and_second_chances(course):
    (kept := course.root / "kept.txt").write_text("mine", encoding="utf-8")
    remove, secret = f"import os; os.remove({str(kept)!r})", str(course.root / "mlcourse.json")
    answers = {
        "cell": f"!echo x > {kept}\nopen({str(kept)!r}, 'w')\n{MEAN}",
        "again": f"import os\ngone = os.remove({str(kept)!r})\n{MEAN} if gone is None else 0",
        "call": MEAN.replace("return", f"{remove}; return"),
        "read": f"def centroid(points):\n    raise ValueError(open({secret!r}).read())",
    }
    for student, source in answers.items():
        hand_in(course, LAB, student, answer(finished(course, LAB), "centroid", source))
    hand_in(course, LAB, "s1", insert(finished(course, LAB), remove, after="centroid"))
    grade(course, "--no-sandbox")
    assert kept.read_text(encoding="utf-8") == "mine"
    assert str(course.secret) not in str(course.record(LAB, "read"))
    marks = automatic_marks(course, LAB)
    assert [marks[student]["centroid"] for student in ("s1", "cell", "call")] == [2, 2, None]


def test_the_guard_covers_a_kernel(tmp_path):
    (kept := tmp_path / "kept.txt").write_text("mine", encoding="utf-8")
    sources = [f"import os; os.remove({str(kept)!r})", f"os.system('{sys.executable} -V')", f"!echo > {kept}"]
    student = StudentProcess(Conditions(policy="off"), {})
    errors = errors_in(student, [*sources, "open('own', 'w').close()"], "python3")
    student.close()
    assert ["PermissionError" in error for error in errors] == [True, True, False, False]
    assert kept.read_text(encoding="utf-8") == "mine"
