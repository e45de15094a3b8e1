"""Files that a spreadsheet holds open, and long paths."""

import csv
import json
import sqlite3
import sys
from pathlib import PureWindowsPath

import pytest
from sqlalchemy import Engine, event

from mlcourse import files
from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.intake import take_in
from mlcourse.grading.store import create
from mlcourse.grading.store.create import create_course
from mlcourse.grading.synthetic import answer, as_bytes, finished
from mlcourse.grading.workflow import LabCommand, Options
from tests.grading.damage import FILE, LAB
from tests.grading.handing_in import hand_in
from tests.grading.small_course import MEDIAN, copied
from tests.windows import held_open, short_paths_only


@pytest.fixture
def course(small_course, tmp_path):
    return copied(small_course, tmp_path / "course")


def grade(course, submissions=None):
    LabCommand(course.root, LAB, Options(auto_only=True)).grade(submissions)


def rows(course, name="marks.csv"):
    with (course.results(LAB) / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_results_are_replaced_together_once_the_spreadsheet_lets_go(course):
    hand_in(course, LAB, "s1", answer(finished(course, LAB), "centroid", MEDIAN))
    grade(course)
    before = contents(course.results(LAB))
    hand_in(course, LAB, "s1", finished(course, LAB))
    marks = course.results(LAB) / "marks.csv"
    with held_open(marks), pytest.raises(UserError, match=r"^marks\.csv is open in another program"):
        grade(course)
    assert contents(course.results(LAB)) == before
    grade(course)
    assert rows(course)[0]["total"] == "5" and len(rows(course, "moved.csv")) == 1


def test_any_open_file_is_named_and_no_draft_is_left(tmp_path):
    write_atomic(path := tmp_path / "upload.csv", "old")
    with held_open(path), pytest.raises(UserError, match=r"^upload\.csv is open"):
        write_atomic(path, "new")
    assert contents(tmp_path) == {path: b"old"}


def test_a_submission_with_an_open_file_is_not_half_replaced(course, tmp_path):
    (theirs := tmp_path / "download" / "s1").mkdir(parents=True)
    (theirs / FILE).write_bytes(as_bytes(finished(course, LAB)))
    (theirs / "data.csv").write_bytes(b"1,2")
    take_in(course, LAB, theirs.parent)
    before = contents(course.submitted(LAB, "s1"))
    (theirs / "data.csv").write_bytes(b"3,4")
    (theirs / "~$data.xlsx").write_bytes(b"who has it open")
    with (
        held_open(course.submitted(LAB, "s1") / "data.csv"),
        pytest.raises(UserError, match="data.csv is open"),
    ):
        take_in(course, LAB, theirs.parent)
    assert contents(course.submitted(LAB, "s1")) == before
    take_in(course, LAB, theirs.parent)
    assert [path.read_bytes() for path in course.submitted(LAB, "s1").glob("*data*")] == [b"3,4"]


def test_an_init_that_fails_with_the_gradebook_open_says_why_and_leaves_nothing(tmp_path, monkeypatch):
    opened = []

    def remember(connection, _):
        opened.append(connection)

    def fail(*_):
        raise UserError("The lab cannot be described.")

    monkeypatch.setattr(create, "describe", fail)
    event.listen(Engine, "connect", remember)
    try:
        with pytest.raises(UserError, match="cannot be described"):
            create_course(tmp_path / "new")
    finally:
        event.remove(Engine, "connect", remember)
    assert opened and not any(tmp_path.iterdir())
    for connection in opened:
        with pytest.raises(sqlite3.ProgrammingError, match="closed"):
            connection.execute("select 1")


@pytest.mark.parametrize(
    ("path", "unlimited"),
    [
        (r"C:\ML\a b", r"\\?\C:\ML\a b"),
        (r"\\staff\home\ML", r"\\?\UNC\staff\home\ML"),
        (r"\\?\C:\ML", r"\\?\C:\ML"),
    ],
)
def test_the_form_of_a_path_that_has_no_limit(path, unlimited):
    assert files.unlimited(PureWindowsPath(path)) == unlimited


def test_a_course_too_deep_for_windows_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "IS_WINDOWS", True)
    with pytest.raises(UserError, match="the limit for a course is 150"):
        create_course(tmp_path / ("x" * 150))
    assert not any(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has two forms of a path")
def test_long_names_in_the_deepest_course_earn_their_marks(small_course, tmp_path):
    course = copied(small_course, tmp_path / ("c" * (files.LONGEST_COURSE - len(str(tmp_path)) - 1)))
    download, student = tmp_path / ("d" * 80), "s" * 80
    file = files.any_length(download / student / ("f" * 60) / f"{'n' * 70}.ipynb")
    file.parent.mkdir(parents=True)
    (download / "t1.ipynb").write_bytes(as_bytes(finished(course, LAB)))
    for notebook, total in [
        (answer(finished(course, LAB), "centroid", MEDIAN), "3"),
        (finished(course, LAB), "5"),
    ]:
        file.write_text(json.dumps(notebook), encoding="utf-8")
        with short_paths_only():
            grade(course, download)
        assert [(row["status"], row["total"]) for row in rows(course)] == [("graded", total), ("graded", "5")]
    assert files.any_length(course.results(LAB) / "feedback" / f"{student}.html").is_file()
