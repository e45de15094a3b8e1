"""The desk for an exam, and for a course that the first release stored."""

import html
import shutil
from pathlib import Path

import pytest

from mlcourse.grading.autograde import batch
from mlcourse.grading.desk.desk import Desk
from mlcourse.grading.exams.create import set_exam
from mlcourse.grading.store.course import Course
from mlcourse.grading.synthetic import answer, read_notebook
from mlcourse.marking.exam_key import ExamVersion
from mlcourse.marking.notebook.markup import rendered
from tests.grading.desk.served import Marker
from tests.grading.desk.written import FIRST, LAB, exported, stored
from tests.grading.handing_in import hand_in

pytestmark = pytest.mark.xdist_group("desk")
EXAM, DRAWN = "midterm", "kmeans_round"


def test_each_exam_answer_is_shown_beside_its_own_version(course):
    """All five give the same answers. Two sat version 1, one version 2, and two have lost theirs."""
    written = course.root / "written.md"
    written.write_text("# Why (3 marks)\nWhy stop?\n\n**Model answer.** It is finite.", encoding="utf-8")
    set_exam(course, EXAM, 4, labs=None, minutes=50, kinds=DRAWN, written=written)
    for student, number in {"a": 1, "b": 1, "c": 2, "d": 3, "e": 4}.items():
        notebook = read_notebook(course.exam(EXAM) / "students" / f"{EXAM}_v{number:03}.ipynb")
        notebook["cells"] = [one for one in notebook["cells"] if number < 3 or "nbgrader" in one["metadata"]]
        hand_in(
            course, EXAM, student, answer(answer(notebook, DRAWN, f"{DRAWN} = 0"), "written_1", "It must.")
        )
    batch.grade(course, EXAM)
    ada, ids = Marker.beside(Desk(course, EXAM), "Ada"), stored(course, DRAWN, EXAM)
    ada("open")
    assert "It is finite." in ada.panels["guide"] and "4 other answers are identical" in ada.panels["answer"]
    ada("mark", digit=2)
    ada("same")
    for student, number in {"c": 2, "a": 1}.items():
        ada("show", question=DRAWN, answer=ids[student].id)
        (item,) = ExamVersion.load(course.exam(EXAM) / "keys" / f"{number:03}.json").items
        assert rendered(item.wording) in ada.panels["guide"] and rendered(item.working) in ada.panels["guide"]
    ada("mark", score="0.5", reason="The method is right")
    ada("same")
    ada("show", answer=ids["d"].id)
    ada("mark", digit=1)
    assert "cannot be told" in ada.panels["guide"] and "identical" not in ada.panels["answer"]
    marks = map(exported(course, EXAM).get, "abcde")
    assert [(row[DRAWN], row["written_1"]) for row in marks] == [
        (one, "2") for one in ("0.5", "0.5", "", "1", "")
    ]


def test_a_course_of_the_first_release_opens_with_its_marks_and_comments(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[2] / "released" / "format_1.tar.xz", tmp_path, filter="data")
    course = Course(tmp_path / "course")
    ada = Marker.beside(Desk(course, LAB), "Ada")
    ada("show", question=FIRST, answer=stored(course)["s2"].id)
    assert "Why can no clustering come back?" in ada.view["note"] and ada.view["score"]
    assert "Finitely many clusterings" in html.unescape(ada.panels["rubric"])
    assert "formgrader" in ada("mark", full=True)["ask"]
    for _ in range(20):
        if ada("next")["view"]["answer"]:
            ada("mark", digit=0)
    marks = list(exported(course).values())
    assert [row["total"] for row in marks if row["status"] == "graded"] == ["20", "17", "15.2", "15"]
    assert "Why can no clustering come back?" in stored(course)["s2"].comment
