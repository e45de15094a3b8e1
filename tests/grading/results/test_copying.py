"""Evidence of copying, in synthetic classes. benchmarks/copying.py measures more of them."""

import csv
import re

import pytest

from mlcourse.grading.results.copying import Copying, as_csv
from mlcourse.grading.results.copying.flag import Exhibit, Flag
from mlcourse.grading.store.course import Course
from mlcourse.grading.synthetic import answer, finished
from mlcourse.grading.workflow import LabCommand, Options
from mlcourse.marking.record import Answer, Paper, Record
from tests.grading.handing_in import hand_in
from tests.grading.results.alike import COPIES, AlikeClass

LAB = "03_kmeans"
OWN_WORDS = (
    "My run took seven rounds before the stars froze, and the curve on the right never once climbed. Swapping "
    "allegiance is only worthwhile for a shorter trip, and a finite menu of groupings cannot be descended endlessly."
)


@pytest.fixture(scope="module")
def one_course(copy_of_a_course):
    return copy_of_a_course()


def flagged(course, records):
    copying = Copying(course, LAB)
    for student, record in records.items():
        copying.add(student, record)
    return {
        row["student_id"]: row
        for row in csv.DictReader(as_csv(copying.flags()).lstrip("\ufeff").splitlines())
    }


def flagged_in(students):
    students.hand_in()
    return flagged(students.course, {name: students.record(name) for name in students.students})


def test_planted_copies_are_flagged_and_honest_students_are_not(one_course):
    students = AlikeClass(one_course, LAB, 300, seed=100, copies=COPIES[:5])
    rows = flagged_in(students)
    for name, student in students.students.items():
        if student.copy:
            assert rows[name]["other"] == (student.friend or "the worked notebook"), student.copy
    assert len(rows.keys() & students.honest) <= 2


def test_a_disguised_answer_is_found_where_everybody_else_gives_a_stock_one(one_course):
    students = AlikeClass(one_course, LAB, 120, seed=1, copies=())
    everyone = list(students.students.values())
    stock = [dict(student.answers) for student in everyone[:4]]
    for number, student in enumerate(everyone):
        student.answers = stock[number % 4] | {"best_sizes": stock[number % 3]["best_sizes"]}
    everyone[0].answers["why_it_stops"] = OWN_WORDS
    everyone[1].answers["why_it_stops"] = OWN_WORDS.replace("seven", "six").replace("worthwhile", "useful")
    assert flagged_in(students).keys() == {"s0000", "s0001"}


def test_the_same_file_is_no_evidence_if_honest_work_comes_out_the_same(one_course):
    students = AlikeClass(one_course, LAB, 60, seed=2, copies=())
    everyone = list(students.students.values())
    stock = [dict(student.answers) for student in everyone[:5]]
    for number, student in enumerate(everyone):
        student.saved, student.answers = "", stock[number % 5] | {"assign": stock[number % 4]["assign"]}
    assert flagged_in(students) == {}
    everyone[0].saved = everyone[20].saved = "outputs that nobody else has"
    assert {name: row["other"] for name, row in flagged_in(students).items()} == {
        "s0000": "s0020",
        "s0020": "s0000",
    }


def test_quoting_the_question_and_leaving_it_blank_are_not_copying(one_course):
    question = (
        "In three or four sentences, explain why k-means cannot go on changing its clusters for ever. " * 2
    )
    quoted = Answer(LAB, "why_it_stops", "written", None, 2, question, "needs_marking")
    records = {name: Record(answers=[quoted] * (name in "ab")) for name in "abcd"}
    assert flagged(one_course, records) == {}


@pytest.mark.parametrize(
    ("versions", "sat", "dealt", "expected"),
    [
        (10, [1, 2, 3, 3, 4], False, {"2", "3"}),
        (10, [1, 2, 3, 3, 4], True, set()),
        (4, [1, 2, 3, 4] * 5 + [1], False, set()),
        (40, [1, 2] * 15, False, set()),
    ],
)
def test_a_version_twice_is_flagged_unless_it_was_dealt_twice(one_course, versions, sat, dealt, expected):
    papers = [Paper(version=n, versions=versions, answers_of=None, matching=[], dealt=dealt) for n in sat]
    assert (
        flagged(one_course, {str(n): Record(paper=paper) for n, paper in enumerate(papers)}).keys()
        == expected
    )


def test_students_text_stays_text():
    left, right = Exhibit("q", "<b>one two three</b> x", "y one two three <script>").highlighted()
    assert "<mark>one two three" in left and not re.search("<(b|script)>", left + right)
    assert as_csv([Flag(("=1+1",), "why")]).splitlines()[1].startswith("'=1+1")


def test_grading_shows_the_evidence_to_the_instructor_alone_and_changes_no_mark(copy_of_a_course, capsys):
    course: Course = copy_of_a_course()
    original = answer(finished(course, LAB), "why_it_stops", OWN_WORDS)
    hand_in(course, LAB, "worked", (course.source(LAB) / f"{LAB}.ipynb").read_bytes())
    hand_in(course, LAB, "honest", finished(course, LAB))
    hand_in(course, LAB, "original", original)
    hand_in(course, LAB, "twin", original, name="mine (1).ipynb")

    def graded(file):
        with (course.results(LAB) / file).open(encoding="utf-8-sig", newline="") as opened:
            return {row["student_id"]: row for row in csv.DictReader(opened)}

    LabCommand(course.root, LAB, Options(auto_only=True)).grade(None)
    assert {name: row["other"] for name, row in graded("copying.csv").items()} == {
        "original": "twin",
        "twin": "original",
        "worked": "the worked notebook",
    }
    assert all(row["total"] == row["out_of"] for row in graded("marks.csv").values())
    assert "3 students flagged" in capsys.readouterr().out
    assert "<mark>My run took seven" in (course.results(LAB) / "report.html").read_text(encoding="utf-8")
    for page in course.results(LAB).glob("feedback/*.html"):
        assert not re.search("copying|flagged|the same file", page.read_text(encoding="utf-8"))

    hand_in(
        course,
        LAB,
        "twin",
        answer(original, "why_it_stops", "It runs out of clusterings."),
        name="mine (1).ipynb",
    )
    LabCommand(course.root, LAB, Options(auto_only=True)).export()
    assert graded("copying.csv").keys() == {"worked"}

    (teams := course.root / "teams.csv").write_text("ID,Group\noriginal,A\nteammate,A\n", encoding="utf-8")
    LabCommand(course.root, LAB, Options(auto_only=True, teams=teams)).export()
    assert graded("marks.csv")["teammate"]["total"] and graded("copying.csv").keys() == {"worked"}
