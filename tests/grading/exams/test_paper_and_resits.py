"""Marks that were given elsewhere, and resits. The class is synthetic, and its totals are worked out here."""

import csv
import shutil
from fractions import Fraction

import pytest
from openpyxl import Workbook

from mlcourse.errors import UserError
from mlcourse.grading.store.course import Course
from mlcourse.grading.synthetic import answer, as_bytes, cell, read_notebook
from mlcourse.marking.exam_key import ExamVersion, key_path
from tests.commands import mlcourse
from tests.grading.downloads import configure, saved
from tests.grading.handing_in import hand_in
from tests.grading.small_course import copied

pytestmark = pytest.mark.xdist_group("paper and resits")
CLASS = """Student ID,Name,Email
s1,Synthetic Adder,adder@example.org
s2,Synthétique Badger,badger@example.org
s3,Synthetic Curlew,curlew@example.org
s4,Synthetic Dormouse,dormouse@example.org
s5,Synthetic Eider,eider@example.org
"""
DUE = "--due", "2026-03-16 17:00"
MOODLE = """\
Last name,First name,Email address,Status,Started,Completed,Duration,Grade/10.00,Q. 1 /6.00,Q. 2 /4.00
Adder,Synthetic,adder@example.org,Finished,2 March 2026 2:05 PM,2 March 2026 2:25 PM,20 mins,8.00,6.00,2.00
Badger,Synthétique,badger@example.org,Finished,2 March 2026 2:05 PM,2 March 2026 2:35 PM,30 mins,3.00,3.00,-
Curlew,Synthetic,curlew@example.org,In progress,2 March 2026 2:05 PM,-,-,-,-,-
Dormouse,Synthetic,dormouse@example.org,Finished,2 March 2026 2:05 PM,-,-,Not yet graded,6.00,Requires grading
Group average,,,,,,,5.50,4.50,1.00
Overall average,,,,,,,5.50,4.50,1.00
"""
GERMAN = """\
Nachname;Vorname;E-Mail-Adresse;Status;Bewertung/10,00;F 1 /6,00;F 2 /4,00
Adder;Synthetic;adder@example.org;Beendet;8,00;6,00;2,00
Badger;Synthétique;badger@example.org;Beendet;3,00;3,00;-
Gesamtdurchschnitt;;;;5,50;4,50;1,00
"""
ANALYSIS = """\
name,id,sis_id,section,section_id,section_sis_id,submitted,attempt,71: Find J.,3.0,72: Find J.,3.0,73: Why?,2.0,\
n correct,n incorrect,score
Synthetic Adder,101,s1,A,5,,2026-03-02 14:25:00 UTC,1,2.5,3.0,,,So.,1.0,1,1,4.0
Synthétique Badger,102,s2,A,5,,2026-03-02 14:35:00 UTC,1,,,7,1.5,,0.0,0,2,1.5
"""
GRADEBOOK = """\
Student,ID,SIS User ID,Section,Essay (554),midterm (555),Final Score
    Points Possible,,,,5.00,20.00,(read only)
"Adder, Synthetic",101,s1,A,4.00,16.00,80.00
"Badger, Synthétique",102,s2,A,,6.00,
"Curlew, Synthetic",103,s3,A,3.00,,60.00
"""


@pytest.fixture(scope="module")
def with_a_midterm(small_course, tmp_path_factory):
    """The midterm has kmeans_round, worth 3, and single_tree, worth 2."""
    course = copied(small_course, tmp_path_factory.mktemp("paper") / "course")
    mlcourse(course.root, "exam", "midterm", "--versions", 5, "--kinds", "kmeans_round,single_tree")
    mlcourse(
        course.root, "grade", "midterm", "--class-list", saved(course.root.parent, "class.csv", CLASS), *DUE
    )
    return course


@pytest.fixture
def course(with_a_midterm, tmp_path):
    return Course(shutil.copytree(with_a_midterm.root, tmp_path / "course"))


def enter(course, exam, text, *options):
    return mlcourse(course.root, "grade", exam, saved(course.root.parent, "sheet.csv", text), *options)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def totals(course, exam="midterm"):
    found = rows(course.results(exam) / "marks.csv")
    return {student: float(row["total"]) for student, row in found.items() if row["status"] == "graded"}


def term(course):
    mlcourse(course.root, "term")
    return rows(course.root / "results" / "term.csv")


def sit(course, exam, student, right):
    """Hand in their own version, with these questions right and the others blank."""
    number = int(student[1])
    notebook = read_notebook(course.exam(exam) / "students" / f"{exam}_v{number:03}.ipynb")
    for item in ExamVersion.load(key_path(course.exam(exam), number)).items:
        answer(notebook, item.name, item.solution if item.name in right else item.blank)
    hand_in(course, exam, student, notebook, time="2026-03-17 09:00:00")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("student_id,mark\ns1,4\ns2,1.5\ns3,absent\n", ()),
        ("Midterm, room 4\n\nStudent ID;Q1 (3);Q2 (2);Total\nS1;3;1;4\ns2;1,5;0;1,5\ns3;;;0\n", ()),
        (
            "Name,single_tree,kmeans_round\nSynthetic Adder,1,3\nSynthétique Badger,0,1.5\nAverage,0.5,2.25\n",
            (),
        ),
        ("Email,Result\nadder@example.org,80%\nbadger@example.org,6/20\n", ()),
        ("id,first marker,agreed\ns1,1,40\ns2,1,15\n", ("--column", "agreed", "--out-of", 50)),
        (MOODLE.replace("Not yet graded", "-"), ()),
        (GERMAN, ()),
        (
            "Email address,Grade/5.00,Q. 1 /3.00,Q. 2 /2.00\nadder@example.org,4,3,1\nbadger@example.org,1.5,1.5,-\n",
            (),
        ),
        (ANALYSIS, ()),
        (ANALYSIS.replace(",", ";").replace(".", ","), ()),
        (GRADEBOOK, ()),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_sheet_is_read_as_people_and_lmss_save_it(course, text, options):
    assert "Took marks for 2 students" in enter(course, "midterm", text, *options)
    assert totals(course) == {"s1": 4, "s2": 1.5}


def test_canvass_own_id_is_not_taken_for_another_students(course):
    others = saved(
        course.root.parent, "more.csv", "Student ID,Name\n101,Synthetic Ferret\n102,Synthetic Gannet\n"
    )
    said = enter(course, "midterm", ANALYSIS.replace("101,s1", "101,"), "--class-list", others)
    assert totals(course) == {"s1": 4, "s2": 1.5} and "scaled" not in said
    assert "scaled from 10 to 5" in enter(course, "midterm", MOODLE)


def test_a_workbook_is_read_and_a_correction_joins_the_history(course, tmp_path):
    (book := Workbook()).active.append(["Student ID", "Q1", "Q2"])
    for row in (["s1", 3, 1], ["s2", 1.5, None], ["s3", 1, 1]):
        book.active.append(row)
    book.save(tmp_path / "marks.xlsx")
    mlcourse(course.root, "grade", "midterm", tmp_path / "marks.xlsx")
    assert totals(course) == {"s1": 4, "s3": 2}  # One of s2's questions waits for its mark.
    assert "s1: 4 → 4.5" in enter(course, "midterm", "id,mark\ns1,4.5\ns3,none\n")
    assert totals(course) == {"s1": 4.5}
    said = mlcourse(course.root, "history", "s1")
    assert "marks.xlsx" in said and "sheet.csv" in said


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("id,mark\ns1,4\ns2,51\n", "Row 3 .* out of 5"),
        ("id,mark\ns1,4\ns2,-1\n", "Row 3"),
        ("id,mark\ns1,4\ns2,3?\n", "Row 3 .* not a mark"),
        ("id,mark\ns1,4\ns1,3\n", "Row 3 .* another mark"),
        ("id,mark\ns1,4\ns9,3\n", "s9 .* cannot be matched"),
        ("id,Q1,Q2,Total\ns1,3,1,5\n", "add up to 4"),
        ("id,mark,score\ns1,3,1\n", "Which column"),
        ("id,Q1\ns1,3\n", "needs a column"),
        ("id,mark\ns1,\n", "no marks"),
        ("id,name,mark\ns1,Synthetic Curlew,4\n", "the id of Synthetic Adder"),
        ("id,mark\ns1,4\ns2,1,5\ns3,2\n", "Row 3 .* decimal comma"),
        ("id,mark\ns1,4\ns1,absent\n", "s1 is absent .* has a mark"),
    ],
)
def test_a_doubtful_sheet_is_refused_whole(course, text, said):
    with pytest.raises(UserError, match=said):
        enter(course, "midterm", text)
    mlcourse(course.root, "export", "midterm")
    assert totals(course) == {}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("id,Mark /40\ns1,30\n", "out of 40 by its headings"),
        ("id,Mark (%)\ns1,30\n", "out of 100 by its headings"),
        ("id,Q1,Q2,Q3,Total\ns1,5,5,5,18\n", "add up to 15"),
        ("id,Q1,Q2\ns1,30,30\n", "out of 50"),
    ],
)
def test_a_sheet_that_disagrees_with_itself_or_the_command_makes_no_exam(course, text, said):
    with pytest.raises(UserError, match=said):
        enter(course, "final", text, "--out-of", 50)
    assert "final" not in course.assessments()


def test_the_questions_of_an_exam_that_was_set_elsewhere_are_added_up(course):
    enter(course, "final", "id,Q1,Q2\ns1,20,15.5\ns2,20,\n", "--out-of", 50)
    assert totals(course, "final") == {"s1": 35.5} and term(course)["s2"]["status"] == "provisional"
    enter(course, "final", "id,Q1,Q2,Total\ns2,20,9,20\n", "--column", "Total")  # the better one counts
    assert totals(course, "final") == {"s1": 35.5, "s2": 20}


@pytest.mark.parametrize(
    "text",
    [MOODLE, "id,mark\ns1,4\ns2,1\ns4,EX\n", "id,Q1,Q2,Total\ns1,3,1,4\ns2,1,0,1\ns4,excused,,0\n"],
    ids=["not yet graded", "excused", "by question"],
)
def test_a_mark_that_is_still_to_come_is_no_zero(course, text):
    enter(course, "midterm", text)
    assert [term(course)["s4"][column] for column in ("total", "status")] == ["", "provisional"]
    enter(course, "midterm", "id,mark\ns4,2\n")
    assert [term(course)["s4"][column] for column in ("total", "status")] == ["40", "final"]
    with pytest.raises(UserError, match="s4 is absent"):
        enter(course, "midterm", "id,mark\ns1,4\ns4,absent\n")


def test_percentages_in_a_workbook_are_read_as_they_are_shown(course, tmp_path):
    book = Workbook()
    for row in (["Student ID", "Mark"], ["s1", 0.8], ["s2", 1]):
        book.active.append(row)
        book.active.cell(book.active.max_row, 2).number_format = "0%"
    book.create_sheet("Notes").append(["Marked in March", "and checked"])
    book.save(path := tmp_path / "marks.xlsx")
    mlcourse(course.root, "grade", "midterm", path)
    assert totals(course) == {"s1": 4, "s2": 5}
    book.create_sheet("Moderated").append(["Student ID", "Mark"])
    book.save(path)
    with pytest.raises(UserError, match="Moderated"):
        mlcourse(course.root, "grade", "midterm", path)


@pytest.mark.parametrize("shown_as", ['0"%"', r"0\%", '0" % of all"'])
def test_a_percent_sign_that_is_only_text_does_not_scale_a_number(course, tmp_path, shown_as):
    (book := Workbook()).active.append(["Student ID", "Mark (%)"])
    book.active.append(["s1", 80])
    book.active["B2"].number_format = shown_as
    book.save(path := tmp_path / "marks.xlsx")
    mlcourse(course.root, "grade", "midterm", path)
    assert totals(course) == {"s1": 4}


def test_marks_from_a_sheet_wait_if_the_exam_is_then_reweighted(course):
    enter(course, "midterm", "id,mark\ns1,5\n")
    notebook = read_notebook(path := course.source("midterm") / "midterm.ipynb")
    cell(notebook, "single_tree")["metadata"]["nbgrader"]["points"] = 7
    path.write_bytes(as_bytes(notebook))
    mlcourse(course.root, "grade", "midterm")
    assert totals(course) == {} and "out of has changed" in term(course)["s1"]["notes"]
    enter(course, "midterm", "id,mark\ns1,5\n", "--out-of", 5)
    assert totals(course) == {"s1": 10}


def test_another_exams_file_does_not_make_a_new_student(course):
    mlcourse(course.root, "exam", "resit", "--resit", "midterm", "--versions", 1)
    files = {
        f"{who}_{exam}_v001.ipynb": (course.exam(exam) / "students" / f"{exam}_v001.ipynb").read_bytes()
        for who, exam in (("s1", "resit"), ("s2", "resit"), ("s3", "midterm"))
    }
    mlcourse(course.root, "grade", "resit", saved(course.root.parent, "resit.zip", files))
    found = {who: row["status"] for who, row in rows(course.results("resit") / "marks.csv").items()}
    assert found == {"s1": "graded", "s2": "graded", "s3": "unreadable"}


def test_a_sheet_never_replaces_the_marks_of_a_notebook(course):
    sit(course, "midterm", "s1", ["single_tree"])
    assert "Left out s1" in enter(course, "midterm", "id,mark\ns1,5\ns2,1\n")
    assert totals(course) == {"s1": 2, "s2": 1}


def test_a_notebook_exam_a_paper_exam_and_a_capped_resit_add_up(course):
    both = ["kmeans_round", "single_tree"]
    configure(course, 'c.Term.weights = {"midterm": 30, "final": 70}\nc.LatePenalty.percent_per_day = 10')
    for student, right in {"s1": both, "s2": both[:1], "s3": [], "s4": both[1:]}.items():
        sit(course, "midterm", student, right)
    mlcourse(course.root, "grade", "midterm")
    enter(course, "final", "id,mark\ns1,71\ns2,40.5\ns3,12\ns4,abs\ns5,80\n", "--out-of", 80, *DUE)
    before = term(course)

    said = mlcourse(course.root, "exam", "resit", "--resit", "midterm", "--cap", 50, "--versions", 5)
    assert "in place of midterm, capped at 50%" in said
    sit(course, "resit", "s3", both)
    assert [who for who, row in term(course).items() if row["status"] != "final"] == ["s3"]
    mlcourse(course.root, "grade", "resit", *DUE)
    enter(course, "resit", "id,Q1,Q2\ns5,1,0.5\n")  # sat on paper
    after = term(course)

    midterm = {
        "s1": 1,
        "s2": Fraction(3, 5),
        "s3": Fraction(1, 2),
        "s4": Fraction(2, 5),
        "s5": Fraction(3, 10),
    }
    final = {"s1": 71, "s2": Fraction(81, 2), "s3": 12, "s4": 0, "s5": 80}
    for student, row in after.items():
        expected = 30 * midterm[student] + Fraction(70, 80) * final[student]
        assert (float(row["total"]), row["status"]) == (pytest.approx(expected, abs=0.0051), "final")
    assert after.keys() == midterm.keys() and "capped at 50" in after["s3"]["notes"]
    assert all(after[student] == before[student] | {"resit": "not sat"} for student in ("s1", "s2", "s4"))
    assert rows(course.results("resit") / "marks.csv").keys() == {"s3", "s5"}


def test_an_exam_that_most_missed_is_no_zero_until_the_instructor_says(course):
    enter(course, "midterm", "id,mark\ns1,5\ns2,1\ns3,4\ns4,4\ns5,4\n")
    enter(course, "again", "id,mark\ns2,18\n", "--out-of", 20, *DUE)
    row = term(course)["s1"]
    assert (row["total"], row["status"]) == ("100", "provisional") and "--resit" in row["notes"]

    def results():
        return [(row["total"], row["status"]) for row in term(course).values()][:2]

    mlcourse(course.root, "exam", "again", "--resit", "midterm", "--cap", 40)
    assert results() == [("100", "final"), ("40", "final")]
    mlcourse(course.root, "exam", "again", "--cap", 100)
    assert results() == [("100", "final"), ("90", "final")]
    mlcourse(course.root, "exam", "again", "--resit", "none")
    configure(course, 'c.Term.compulsory = ["again"]')
    assert results() == [("50", "final"), ("55", "final")]


def test_the_last_sitting_counts_and_an_unknown_order_waits(course):
    enter(course, "paper", "id,mark\ns1,5\ns2,1\ns3,4\ns4,4\ns5,4\n", "--out-of", 10)
    for name, mark in (("summer", 3), ("autumn", 2)):
        enter(course, name, f"id,mark\ns2,{mark}\n", "--out-of", 10)
        mlcourse(course.root, "exam", name, "--resit", "paper")
    assert "sat both" in term(course)["s2"]["notes"]
    mlcourse(course.root, "exam", "autumn", "--resit", "summer")
    assert [term(course)["s2"][column] for column in ("total", "status")] == ["20", "final"]
    for arguments, said in [
        (("summer", "--resit", "autumn"), "earlier exam"),
        (("new", "--resit", "03_kmeans"), "earlier exam"),
        (("new", "--resit", "paper"), "enter its marks first"),
        (("new", "--labs", 3, "--cap", 40), "goes with --resit"),
        (("summer", "--cap", 0.4), "percentage"),
        (("summer", "--versions", 2), "set elsewhere"),
        (("Summer", "--labs", 3), "already has"),
    ]:
        with pytest.raises(UserError, match=said):
            mlcourse(course.root, "exam", *arguments)
