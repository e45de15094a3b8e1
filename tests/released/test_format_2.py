"""A course stored by the second release opens whole, with the same marks. make_format_2.py says what is in it."""

import csv
import shutil
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tests.commands import mlcourse

pytestmark = pytest.mark.xdist_group("format 2")
LABS = TWO, THREE, EXAM = "02_similarity", "03_kmeans", "midterm"
KINDS = "kmeans_round,cluster_linkages,weighted_assign"
WRITTEN = "# Why it stops (3 marks)\nWhy must k-means stop?\n\n**Model answer.** The inertia keeps falling.\n"


def unpacked(folder):
    shutil.unpack_archive(Path(__file__).with_name("format_2.tar.xz"), folder, filter="data")
    return folder / "course"


def sheet(course, name):
    """Every column but the notes, whose wording may change."""
    with (course / "results" / name).open(encoding="utf-8-sig", newline="") as file:
        return {row["student_id"]: row | {"notes": ""} for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """Never opened, only read."""
    return unpacked(tmp_path_factory.mktemp("stored"))


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    course = unpacked(tmp_path_factory.mktemp("opened"))
    shutil.rmtree(course / "results")
    mlcourse(course, "term")
    return course


@pytest.fixture
def course(opened, tmp_path):
    return shutil.copytree(opened, tmp_path / "course")


def test_the_term_has_the_same_totals(stored, opened):
    assert sheet(opened, "term.csv") == sheet(stored, "term.csv")
    assert [row["total"] for row in sheet(opened, "term.csv").values()] == [
        "82.05",
        "65.62",
        "62.5",
        "36.71",
        "34",
    ]


@pytest.mark.parametrize("lab", LABS)
def test_each_lab_has_the_same_marks(stored, course, lab):
    assert "moved" not in mlcourse(course, "grade", lab)
    assert sheet(course, f"{lab}/marks.csv") == sheet(stored, f"{lab}/marks.csv")


def test_comments_and_reasons_are_kept(course):
    mlcourse(course, "export", THREE)
    page = (course / "results" / THREE / "feedback" / "s2.html").read_text(encoding="utf-8")
    assert "You saw that it falls." in page and "Nearly there." in page
    told = "".join(mlcourse(course, "history", student) for student in ("s3", "s4", "s5"))
    for words in ("On appeal", "Support plan", "Ill all week", "marker2", "rubric: Finite"):
        assert words in told


def test_the_sheet_that_was_out_can_still_be_taken(course):
    book = load_workbook(path := course / "marking" / THREE / "marker2.xlsx")
    book["answers"].cell(5, 4).value = 2
    book.save(path)
    assert "Took 1 mark; 3 had been taken before" in mlcourse(course, "mark", THREE, "--take", path)
    mlcourse(course, "term")
    assert sheet(course, "term.csv")["s2"][THREE] == "97.62"
    assert {row["status"] for row in sheet(course, "term.csv").values()} == {"final"}


def test_its_exam_can_be_given_more_versions_and_keeps_those_it_has(stored, course):
    written = course / "written.md"
    written.write_text(WRITTEN, encoding="utf-8")
    mlcourse(course, "exam", EXAM, "--versions", 6, "--kinds", KINDS, "--written", written)
    for path in (stored / "exams" / EXAM / "students").iterdir():
        assert (course / path.relative_to(stored)).read_bytes() == path.read_bytes()
    assert len(list((course / "exams" / EXAM / "students").iterdir())) == 6
