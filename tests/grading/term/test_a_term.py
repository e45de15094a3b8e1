"""A synthetic class goes through three labs and an exam. Its totals are worked out here, in fractions."""

import csv
import re
import shutil
from fractions import Fraction
from html import unescape
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from mlcourse.errors import UserError
from mlcourse.grading import allowances
from mlcourse.grading.exams.create import set_exam
from mlcourse.grading.results.appeals import history_in_words
from mlcourse.grading.store.course import Course
from mlcourse.grading.synthetic import answer, blank, cell, finished, read_notebook
from mlcourse.grading.term import add_up
from mlcourse.grading.workflow import LabCommand, Options
from tests import browser
from tests.commands import run
from tests.grading.downloads import CANVAS_SHEET, configure, saved, table
from tests.grading.handing_in import hand_in

pytestmark = pytest.mark.xdist_group("a term")
TWO, THREE, FOUR, EXAM = "02_similarity", "03_kmeans", "04_choosing_k", "midterm"
DUE = {TWO: "2026-02-23 17:00", THREE: "2026-03-02 17:00", FOUR: "2026-03-09 17:00", EXAM: "2026-03-16 17:00"}
CLASS = """ID,Name,Tutor
101,Synthetic Adder,North
102,Synthétique Badger,<i>South</i>
103,Synthetic Curlew,North
104,Synthetic Dormouse,<i>South</i>
"""
JOINER = "105,=Synthetic Eider,North\n"
# What each left blank. Those who are not here handed in nothing.
BLANK = {
    TWO: {"101": [], "102": ["dis_by_hand"], "103": ["standardise"], "104": []},
    THREE: {"101": ["lloyd"], "102": [], "105": ["two_rings"]},
    FOUR: {"101": [], "102": ["inertia"], "103": ["quantise_image", "rising_curve"], "105": []},
    EXAM: {"101": [], "102": ["kmeans_round"], "103": [], "105": ["cluster_linkages"]},
}
LATE = {(THREE, "102"): "2026-03-04 09:00:00", (FOUR, "102"): "2026-03-12 09:00:00"}
LATE[FOUR, "101"] = "2026-03-10 09:00:00"
# At 10% a day. 102 has two days more for every lab, so of their three days late in FOUR, one counts.
KEPT = {(FOUR, "101"): Fraction(9, 10), (FOUR, "102"): Fraction(9, 10)}
UNSQUARED = {TWO: ("dis_by_hand", "11"), FOUR: ("stuck_by_hand", "11")}  # 101 answers so


def roles(course, lab):
    cells = read_notebook(course.source(lab) / f"{lab}.ipynb")["cells"]
    return [role for one in cells if (role := one["metadata"].get("nbgrader", {})).get("grade")]


def work(course, lab, student):
    if lab == EXAM:
        path = sorted(course.exam(EXAM).glob("students/*.ipynb"))[int(student) - 101]
        notebook, untouched = read_notebook(path), read_notebook(path)
        worked = read_notebook(course.exam(EXAM) / "worked" / path.name)
        for role in roles(course, EXAM):
            answer(notebook, role["grade_id"], cell(worked, f"{role['grade_id']}_answer")["source"])
    else:
        notebook, untouched = finished(course, lab), blank(course, lab)
    for name in BLANK[lab][student]:
        answer(notebook, name, cell(untouched, f"{name}_answer")["source"])
    if student == "101" and lab in UNSQUARED:
        answer(notebook, UNSQUARED[lab][0], " = ".join(UNSQUARED[lab]))
    return notebook


def mark_the_written(course, lab, student, score):
    with course.gradebook() as gradebook:
        for role in (role for role in roles(course, lab) if role["solution"]):
            grade = gradebook.find_grade(role["grade_id"], lab, lab, student)
            grade.manual_score, grade.needs_manual_grade = score, score is None
        gradebook.db.commit()


def expected(course, lab, student):
    """Each written answer gets one mark."""
    if student not in BLANK[lab]:
        return Fraction(0)
    lost = [*BLANK[lab][student], *UNSQUARED.get(lab, ())[: student == "101"]]
    marks = {role["grade_id"]: 1 if role["solution"] else role["points"] for role in roles(course, lab)}
    earned = sum(Fraction(mark) for name, mark in marks.items() if name not in lost)
    return (
        100
        * earned
        * KEPT.get((lab, student), 1)
        / sum(Fraction(one["points"]) for one in roles(course, lab))
    )


@pytest.fixture(scope="module")
def whole_term(copy_of_a_course, tmp_path_factory):
    course, folder = copy_of_a_course(), tmp_path_factory.mktemp("lists")
    configure(course, "c.LatePenalty.percent_per_day = 10")
    set_exam(course, EXAM, 5, kinds="kmeans_round,cluster_linkages")
    for lab in BLANK:
        for student in BLANK[lab]:
            hand_in(course, lab, student, work(course, lab, student), time=LATE.get((lab, student), DUE[lab]))
        listed = saved(folder, "class.csv", CLASS + JOINER * (lab != TWO))
        LabCommand(course.root, lab, Options(due=DUE[lab], class_list=listed)).grade(None)
        for student in BLANK[lab]:
            mark_the_written(course, lab, student, 1)
        if lab == TWO:
            run(
                "mlcourse",
                "extend",
                "Synthétique Badger",
                "2 days",
                "--reason",
                "Support plan",
                cwd=course.root,
            )
    run("mlcourse", "excuse", "103", "3", "--reason", "Ill <b>all</b> week", cwd=course.root)
    allowances.excuse(course, "105", ["2"], "Joined late")
    return course


@pytest.fixture
def course(whole_term, tmp_path):
    return Course(shutil.copytree(whole_term.root, tmp_path / "course"))


def totals(course, **options):
    course = Course(course.root)
    print(add_up(course, **options))
    with (course.root / "results" / "term.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def test_the_totals_match_a_calculation_made_apart(course):
    counted = {student: [TWO, THREE, FOUR] for student in ("101", "102", "104")}
    counted |= {"103": [TWO, FOUR], "105": [THREE, FOUR]}
    evenly = totals(course)
    configure(course, 'c.Term.weights = {"labs": 40, "midterm": 60}', "c.Term.drop_lowest = 1")
    weighted = totals(course)
    assert list(evenly["101"]) == ["student_id", "name", "group", *BLANK, "total", "status", "notes"]
    assert evenly.keys() == counted.keys()
    for student, labs in counted.items():
        marks, exam = [expected(course, lab, student) for lab in labs], expected(course, EXAM, student)
        assert [float(evenly[student][lab]) for lab in labs] == pytest.approx(marks, abs=0.005001)
        assert float(evenly[student]["total"]) == pytest.approx(
            (sum(marks) + exam) / (len(labs) + 1), abs=0.005001
        )
        best = (sum(marks) - min(marks)) / (len(marks) - 1)
        assert float(weighted[student]["total"]) == pytest.approx(0.4 * best + 0.6 * exam, abs=0.005001)
        assert weighted[student]["status"] == evenly[student]["status"] == "final"
    assert (evenly["103"][THREE], evenly["105"][TWO], evenly["104"][FOUR]) == ("excused", "excused", "0")
    assert (evenly["105"]["name"], weighted["101"]["notes"]) == ("'=Synthetic Eider", f"{THREE}: dropped")


def test_a_total_that_waits_on_anything_is_not_final_and_does_not_go_to_the_lms(course, tmp_path):
    mark_the_written(course, THREE, "101", None)
    hand_in(course, FOUR, "102", b"{")
    LabCommand(course.root, THREE, Options(extensions=["104=2099-01-01 12:00"])).export()
    sheet = saved(tmp_path, "canvas.csv", CANVAS_SHEET.replace("Essay", "Term total"))
    rows = totals(course, gradebook=sheet)
    assert {student: row["notes"][:28] for student, row in rows.items() if row["status"] != "final"} == {
        "101": f"{THREE}: still to be marke",
        "102": f"{FOUR}: unreadable",
        "104": f"{THREE}: not due until Thu",
    }
    assert rows["101"][THREE].endswith(" so far") and rows["104"][THREE] == "not due"
    *_, only = uploaded = table(course.root / "results" / "marks-for-canvas.csv")
    assert (len(uploaded), only[1]) == (3, "103")
    assert float(only[-1]) == pytest.approx(float(rows["103"]["total"]) / 20, abs=0.006)


def test_a_zero_is_not_final_while_something_else_could_explain_it(course):
    (strays := course.root / "unplaced" / FOUR).mkdir(parents=True)
    (strays / "mine.ipynb").write_text("{}", encoding="utf-8")
    LabCommand(course.root, EXAM, Options(due="none")).export()
    rows = totals(course)
    assert [student for student, row in rows.items() if row["status"] != "final"] == ["104"]
    assert "no owner" in rows["104"]["notes"] and "no due date" in rows["104"]["notes"]


def test_changed_work_is_marked_again_and_ungraded_work_holds_every_total(course, capsys):
    hand_in(course, THREE, "101", finished(course, THREE))
    hand_in(course, "05_hierarchical", "101", b"{}")
    rows = totals(course)
    assert rows["101"][THREE] == rows["102"][THREE]
    assert re.search(r"101 \(Synthetic Adder\): .* \(lloyd 0 → ", capsys.readouterr().out)
    assert {row["notes"] for row in rows.values()} == {"05_hierarchical is not graded yet"}


def test_allowances_are_kept_with_their_reasons_and_can_be_ended(course):
    assert "late penalty 0 → 3.6" in allowances.extend(course, "102", "none", "Granted by mistake")
    allowances.excuse(course, "103", [THREE], "The note was for another week", undo=True)
    assert totals(course)["103"][THREE] == "0"
    told = history_in_words(course, "102") + history_in_words(course, "103", THREE)
    for words in ("Support plan", "48 hours", "by mistake", "Ill <b>all</b> week", "no longer excused"):
        assert words in told
    LabCommand(course.root, TWO, Options()).export()
    assert table(course.results(TWO) / "marks.csv")[-1][:3] == ["105", "'=Synthetic Eider", "excused"]
    assert "Joined late" not in "".join(path.read_text("utf-8") for path in course.results(TWO).rglob("*.*"))


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        (lambda course: allowances.excuse(course, "999", ["3"], "Ill"), "No student has"),
        (lambda course: allowances.excuse(course, "101", ["3", "13"], "Ill"), "no lab called '13'"),
        (lambda course: allowances.excuse(course, "101", ["3"], " "), "--reason"),
        (lambda course: allowances.excuse(course, "101", ["3"], "Well", undo=True), "is not excused"),
        (lambda course: allowances.extend(course, "101", "2", "Ill"), "2 days"),
    ],
)
def test_a_slip_grants_nothing(whole_term, slip, said):
    before = (whole_term.root / "allowances.json").read_bytes()
    with pytest.raises(UserError, match=said):
        slip(whole_term)
    assert (whole_term.root / "allowances.json").read_bytes() == before


def test_the_page_shows_who_has_stopped_and_what_lasts_and_divides_by_tutor(course):
    totals(course)
    path = course.root / "results" / "term.html"
    for page in (path, *path.parent.glob("term/*.html")):
        for link in re.findall(r'href="([^"#]+)', page.read_text(encoding="utf-8")):
            assert (page.parent / unquote(unescape(link))).is_file()
    with browser.chromium() as page:
        page.goto(path.as_uri())
        expect(page.locator("h3:text('Stopped') + table tr")).to_have_text(
            [re.compile(f"104.*the 3 since {TWO}", re.DOTALL)]
        )
        expect(page.locator(".ideas summary")).to_have_text(["Unsquared"])
        expect(page.locator(".ideas details a")).to_have_text(["101"])
        page.locator("label", has_text="<i>South</i>").click()
        expect(page.locator("#everyone ~ .wide tr.one:visible a[href^=term]")).to_have_text(["102", "104"])
        page.get_by_text("every group").click()
        page.get_by_role("link", name="103").click()
        expect(page.get_by_text("Ill <b>all</b> week")).to_be_visible()
        page.get_by_role("link", name="feedback").first.click()
        expect(page.get_by_text("Feedback for Synthetic Curlew")).to_be_visible()
