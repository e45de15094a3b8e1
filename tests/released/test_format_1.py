"""A course stored by the first release opens whole, with the same marks. make_format_1.py says what is in it."""

import csv
import shutil
from pathlib import Path

import pytest

from mlcourse.grading.store.course import Course
from mlcourse.grading.workflow import LabCommand, Options

pytestmark = pytest.mark.xdist_group("format 1")
LAB = "03_kmeans"
QUIZ = "09_revision"  # It carries no marks, and that release left it as "not graded yet" for ever.


def unpacked(folder):
    shutil.unpack_archive(Path(__file__).with_name("format_1.tar.xz"), folder, filter="data")
    return Course(folder / "course")


def marks(course, lab):
    """Every column but the notes, whose wording may change, for those who handed in."""
    with (course.results(lab) / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return [row | {"notes": ""} for row in csv.DictReader(file) if row["status"] != "missing"]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """Never opened, only read."""
    return unpacked(tmp_path_factory.mktemp("stored"))


def test_exporting_gives_the_same_marks_and_comments(stored, tmp_path):
    course = unpacked(tmp_path)
    shutil.rmtree(course.root / "results")
    LabCommand(course.root, LAB, Options()).export()
    assert marks(course, LAB) == marks(stored, LAB)
    assert [row["total"] for row in marks(course, LAB)] == ["20", "17", "15.2", "15", ""]
    page = (course.results(LAB) / "feedback" / "s2.html").read_text(encoding="utf-8")
    assert "Why can no clustering come back?" in page


def test_grading_every_lab_again_gives_the_same_marks(stored, tmp_path):
    course = unpacked(tmp_path)
    shutil.rmtree(course.root / "results")
    for lab in course.labs():
        LabCommand(course.root, lab, Options()).grade(None)
        if lab != QUIZ:
            assert marks(course, lab) == marks(stored, lab), lab
    assert [(row["status"], row["out_of"]) for row in marks(course, QUIZ)] == [("graded", "0")]


def test_the_notebooks_get_the_same_marks_in_a_new_course(stored, course):
    def automatic(course, lab):
        return {answer.name: (answer.score, answer.out_of) for answer in course.record(lab, "s1").answers}

    for lab in stored.labs():
        shutil.copytree(stored.submitted(lab, "s1"), course.submitted(lab, "s1"))
        LabCommand(course.root, lab, Options()).grade(None)
        assert automatic(course, lab) == automatic(stored, lab), lab
