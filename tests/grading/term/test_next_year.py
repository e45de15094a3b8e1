import json
import shutil

import openpyxl
import pytest

from mlcourse import labs
from mlcourse.errors import UserError
from mlcourse.grading import allowances
from mlcourse.grading.exams.create import set_exam
from mlcourse.grading.next_year import carry_over
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.create import edition
from mlcourse.grading.synthetic import cell, finished, read_notebook
from mlcourse.grading.term import add_up
from tests.commands import run
from tests.grading.damage import FILE, LAB
from tests.grading.downloads import configure, grade, saved
from tests.grading.handing_in import hand_in
from tests.grading.small_course import copied, edit_lab, reweigh
from tests.released.test_format_1 import unpacked

CLASS = "ID,Name,Email\nzq4417,Synthétique Bittern,bittern@example.org\n7700123,Synthetic Chough,\n"
TRACES = ["zq4417", "bittern", "7700123", "chough"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_next_year_has_the_instructors_work_and_nothing_of_the_students(small_course, tmp_path):
    last = copied(small_course, tmp_path / "last")
    reweigh(last, "assign", 7)
    hand_in(last, LAB, "zq4417", finished(last, LAB))
    grade(
        last, class_list=saved(tmp_path, "class.csv", CLASS), due="2026-03-02", extensions=["zq4417=2 days"]
    )
    allowances.excuse(last, "7700123", [LAB], "Ill")
    set_exam(last, "final", 2, kinds="kmeans_round")
    add_up(last)

    def thank(notebook):
        notebook["cells"][0]["source"] = "# k-means\n\nWith thanks to SYNTHÉTIQUE BITTERN."
        notebook["cells"][1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "a\nzq4417\n"}]

    edit_lab(last, thank)
    shutil.copytree(last.source(LAB), last.source("10_mine"))
    configure(last, "c.Term.drop_lowest = 2  # as Chough, Synthetic asked", "SLOW = {7700123: 2}")
    saved(last.source(LAB), "points.csv", "x,y\n1,2\n")
    saved(last.source(LAB), "heights.csv", "bittern@example.org;171".encode("utf-16"))
    workbook = openpyxl.Workbook()
    workbook.active.append(["zq4417", 171])
    workbook.save(last.source(LAB) / "heights.xlsx")
    (last.root / "rubrics").mkdir()
    saved(last.root / "rubrics", f"{LAB}.json", '{"why": {"items": [{"label": "As zq4417 put it"}]}}')
    before = contents(last.root)

    said = run("mlcourse", "init", "next", "--from", "last", cwd=tmp_path).stdout
    course = Course(tmp_path / "next")
    assert contents(last.root) == before
    for path, content in contents(course.root).items():
        text = f"{path.relative_to(course.root)} {content.decode(errors='ignore')}".casefold()
        assert not [trace for trace in TRACES if trace in text], path
    assert course.secret != last.secret and course.config.Term.drop_lowest == 2
    assert {LAB, "10_mine"} <= set(course.labs()) and "final" not in course.labs()
    assert cell(read_notebook(course.release(LAB) / FILE), "assign")["metadata"]["nbgrader"]["points"] == 7
    assert sorted(path.name for path in course.release(LAB).iterdir()) == [FILE, "points.csv"]
    assert "As student put it" in (course.root / "rubrics" / f"{LAB}.json").read_text(encoding="utf-8")
    for words in ("Your own labs: 10_mine", "heights.csv and", "--kinds kmeans_round"):
        assert words in said


def test_labs_of_the_first_release_are_improved_unless_they_were_edited(tmp_path):
    last, installed = unpacked(tmp_path), labs.notebooks(solutions=True)
    for lab in last.labs():
        if lab not in (LAB, "01_perceptron"):
            shutil.rmtree(last.source(lab))
    edit_lab(last, lambda notebook: notebook["cells"][0].update(source="# Our own opening"))
    opened = last.source("01_perceptron") / "01_perceptron.ipynb"
    opened.write_text(json.dumps(read_notebook(opened) | {"metadata": {"saved": "again"}}), encoding="utf-8")

    course, news = carry_over(last, tmp_path / "next")
    assert course.labs() == ["01_perceptron", LAB]
    assert (course.source(LAB) / FILE).read_bytes() == (last.source(LAB) / FILE).read_bytes()
    assert "Our own opening" in (course.release(LAB) / FILE).read_text(encoding="utf-8")
    assert edition(course.source("01_perceptron") / opened.name) == edition(installed["01_perceptron"])
    assert (course.root / "improved" / FILE).read_bytes() == installed[LAB].read_bytes()
    assert [line.rpartition(": ")[2] for line in news if line.startswith("Improved")] == [
        "01_perceptron.",
        f"{LAB}.",
    ]
    (course.source(LAB) / FILE).write_bytes(installed[LAB].read_bytes())
    assert not [
        line for line in carry_over(course, tmp_path / "later")[1] if line.startswith(("Improved", "Kept"))
    ]


def test_two_years_never_share_a_gradebook(small_course, tmp_path):
    last = copied(small_course, tmp_path / "last")
    shutil.copy(last.root / "gradebook.db", tmp_path / "marks.db")
    configure(last, f"c.CourseDirectory.db_url = {f'sqlite:///{tmp_path}/marks.db'!r}")
    with pytest.raises(UserError, match="two years would share it"):
        carry_over(Course(last.root), tmp_path / "next")
    assert not list((tmp_path / "next").glob("*"))
