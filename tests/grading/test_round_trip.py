"""From each system's download to its filled sheet and feedback.

Adder is right throughout, Badger has `assign` wrong, Curlew's file is cut short and Dormouse hands in nothing.
The automatic marks come to 16, and each sheet is out of 32.
"""

import zipfile

import nbformat
import pytest

from mlcourse.grading.synthetic import answer, as_bytes, blank, finished
from tests.grading import downloads
from tests.grading.damage import FARTHEST, FILE, LAB
from tests.grading.downloads import export, grade, marks, saved, table, zipped


@pytest.fixture
def work(course):
    right = as_bytes(finished(course, LAB))
    return right, as_bytes(answer(finished(course, LAB), "assign", FARTHEST)), right[:500]


def statuses(course):
    return {student: (row["status"], row["total"]) for student, row in marks(course).items()}


def test_canvas(course, work, tmp_path):
    right, wrong, cut = work
    files = {
        f"addersynthetic_101_9001_{FILE}": right,
        "badgersynthétique_LATE_102_9002_03_kmeans-2.ipynb": wrong,
        f"curlewsynthetic_103_9003_{FILE}": cut,
    }
    grade(course, saved(tmp_path, "submissions.zip", files))
    sheet = saved(tmp_path, "grades.csv", downloads.CANVAS_SHEET)
    filled = course.results(LAB) / "marks-for-canvas.csv"

    export(course, gradebook=sheet)
    assert statuses(course)["101"] == ("needs_marking", "16")
    assert len(table(filled)) == 2  # nobody's written answers are marked, so no student is in it

    export(course, gradebook=sheet, auto_only=True)
    assert table(filled) == [
        ["Student", "ID", "SIS Login ID", "Section", "Lab 3: k-means (555)"],
        ["    Points Possible", "", "", "", "32.00"],
        ["Adder, Synthetic", "101", "adder", "A", "32.00"],
        ["Badger, Synthétique", "102", "badger", "A", "26.00"],
    ]
    assert list(statuses(course).values()) == [
        ("graded", "16"),
        ("graded", "13"),
        ("unreadable", ""),
        ("missing", ""),
    ]
    assert "Canvas says it was late" in marks(course)["102"]["notes"]
    with zipfile.ZipFile(course.results(LAB) / "feedback-for-canvas.zip") as feedback:
        assert feedback.namelist() == list(files)
        returned = nbformat.reads(feedback.read(list(files)[1]).decode(), as_version=4)
    nbformat.validate(returned)
    (page,) = (cell.source for cell in returned.cells)
    assert "farthest" in page.lower() and " out of " in page
    assert (
        "\n" not in page and "<math" not in page
    )  # Jupyter would read the one as Markdown, and drop the other.
    assert sheet.read_text(encoding="utf-8") == downloads.CANVAS_SHEET


@pytest.mark.parametrize("given_at_first", [True, False])
def test_moodle(course, work, tmp_path, given_at_first):
    right, wrong, cut = work
    files = {
        f"Synthetic Adder_4001_assignsubmission_file/{FILE}": right,
        "Synthétique Badger_4002_assignsubmission_file_/lab.zip": zipped({f"my lab/{FILE}": wrong}),
        f"Synthetic Curlew_4003_assignsubmission_file_{FILE}": cut,
    }
    sheet = saved(tmp_path, "Grades.csv", downloads.MOODLE_SHEET)
    grade(course, saved(tmp_path, "ML-Lab 3-77.zip", files), gradebook=sheet if given_at_first else None)
    export(course, gradebook=sheet, auto_only=True, due="2 March 2026 5pm")

    expected = table(sheet)
    expected[1][4], expected[2][4] = "32.00", "26.00"
    filled = course.results(LAB) / "marks-for-moodle.csv"
    assert table(filled) == expected
    assert filled.read_bytes().startswith(b"\xef\xbb\xbf")
    by_name = {row["name"]: row for row in marks(course).values()}
    assert len(marks(course)) == 4
    assert "1 day 1 hour late" in by_name["Synthétique Badger"]["notes"]
    assert by_name["Synthetic Dormouse"]["status"] == "missing"
    with zipfile.ZipFile(course.results(LAB) / "feedback-for-moodle.zip") as feedback:
        assert len(feedback.namelist()) == 3
        page = feedback.read("Synthétique Badger_4002_assignsubmission_file_/feedback.html").decode()
    assert "farthest" in page.lower()


@pytest.mark.parametrize(
    ("name", "separator", "encoding"), [("gc.csv", ",", "utf-8"), ("gc.xls", "\t", "utf-16")]
)
def test_blackboard(course, work, tmp_path, name, separator, encoding):
    right, wrong, cut = work
    files = {
        f"Lab_3 work_s_adder_attempt_2026-03-01-10-00-00_{FILE}": as_bytes(blank(course, LAB)),
        f"Lab_3 work_s_adder_attempt_2026-03-02-14-05-09_{FILE}": right,
        "Lab_3 work_s_adder_attempt_2026-03-02-14-05-09.txt": "Name: Synthetic Adder (s_adder)\nAssignment: Lab_3 work",
        f"Lab_3 work_badger_attempt_2026-03-02-14-05-09_{FILE}": wrong,
        f"Lab_3 work_curlew_attempt_2026-03-02-14-05-09_{FILE}": cut,
    }
    sheet = saved(tmp_path, name, downloads.BLACKBOARD_SHEET.replace(",", separator).encode(encoding))
    grade(course, saved(tmp_path, "gradebook_ML.zip", files), gradebook=sheet, auto_only=True)

    filled = course.results(LAB) / f"marks-for-blackboard{sheet.suffix}"
    assert filled.read_text(encoding=encoding).replace(separator, ",").splitlines() == [
        '"Last Name","First Name","Username","Lab_3 work [Total Pts: 32 Score] |555"',
        '"Adder","Synthetic","s_adder","32.00"',
        '"Badger","Synthétique","badger","26.00"',
    ]
    assert statuses(course)["dormouse"] == ("missing", "")
    assert (
        "farthest" in (course.results(LAB) / "feedback" / "badger.html").read_text(encoding="utf-8").lower()
    )
    assert len(list((course.root / "superseded").rglob(FILE))) == 1


@pytest.mark.parametrize("given_at_first", [True, False])
def test_brightspace(course, work, tmp_path, given_at_first):
    right, wrong, cut = work
    folders = {
        "104840-170649 - Synthetic Adder - Mar 1, 2026 1133 PM": wrong,
        "104840-170649 - Synthetic Adder - Mar 2, 2026 933 AM": right,
        "104841-170649 - Synthétique Badger - Mar 3, 2026 600 PM": wrong,
        "104842-170649 - 23304308 Curlew - Mar 2, 2026 900 AM": cut,
    }
    files = {f"{folder}/{FILE}": content for folder, content in folders.items()} | {"index.html": "<html>"}
    sheet = saved(tmp_path, "GradesExport.csv", downloads.BRIGHTSPACE_SHEET)
    grade(course, saved(tmp_path, "Lab 3 Download.zip", files), gradebook=sheet if given_at_first else None)
    export(course, gradebook=sheet, auto_only=True, due="2 March 2026 5pm")

    assert table(course.results(LAB) / "marks-for-brightspace.csv") == [
        ["OrgDefinedId", "Username", table(sheet)[0][6], "End-of-Line Indicator"],
        ["#s1", "#adder", "32.00", "#"],
        ["#s2", "#badger", "26.00", "#"],
    ]
    badger = "s2" if given_at_first else "synthétique-badger"
    assert "1 day 1 hour late" in marks(course)[badger]["notes"]
    assert len(marks(course)) == 4
    assert (statuses(course)["23304308"], statuses(course)["s4"]) == (("unreadable", ""), ("missing", ""))
    with zipfile.ZipFile(course.results(LAB) / "feedback-for-brightspace.zip") as feedback:
        assert sorted(feedback.namelist()) == [f"{folder}/feedback.html" for folder in list(folders)[1:]]
