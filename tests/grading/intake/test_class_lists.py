import pytest
from openpyxl import Workbook

from mlcourse.errors import UserError
from mlcourse.grading.intake.enrol import enrol, read_class_list
from mlcourse.grading.roster.names import Person
from mlcourse.grading.store.students import load_details
from tests.grading.damage import LAB
from tests.grading.downloads import CANVAS_SHEET, saved

CLASS = [Person(("0123",), "Synthétique", "Adder"), Person(("s2",), "Synthetic", "Badger")]
CLEAN = "Student ID,First name,Last name\n0123,Synthétique,Adder\ns2,Synthetic,Badger\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        f"\ufeffMachine learning 2026,,\n,,\n{CLEAN},,\nTotal: 2,,\n",
        CLEAN + "s2,Synthetic,Badger\n",
        'NAME,student_no\n"Adder, Synthétique",\'0123\n\n Synthetic  Badger , s2\n',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read_class_list(saved(tmp_path, "class.csv", content)) == CLASS


def test_a_workbook(tmp_path):
    book = Workbook()
    for line in ["Our class", "", *CLEAN.splitlines()]:
        book.active.append(line.split(","))
    book.save(tmp_path / "class.xlsx")
    assert read_class_list(tmp_path / "class.xlsx") == CLASS


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (CLEAN + "S2,Synthetic,Curlew\n", "Rows 3 and 4"),
        (CLEAN + "1.23E+11,Synthetic,Curlew\n", "format the ids as text"),
        ("s1,Adder\ns2,Badger\n", "row of headings"),
        ("Student ID,Name\n", "no students"),
        ("", "empty"),
    ],
)
def test_a_doubtful_list_is_refused_with_its_cause(tmp_path, content, said):
    with pytest.raises(UserError, match=said):
        read_class_list(saved(tmp_path, "class.csv", content))


def test_the_teaching_group_is_kept_until_a_list_says_otherwise(course, tmp_path):
    def after(text):
        enrol(course, LAB, read_class_list(saved(tmp_path, "class.csv", text)))
        return {student: one.group for student, one in load_details(course).items() if one.group}

    first = {"s1": "Mon 9", "s2": "Tutor B"}
    assert after("ID,Lab group,Tutor\ns1,Mon 9,Tutor A\ns2,,Tutor B\ns3,,\ns1,Tue 2,Tutor A") == first
    assert after("ID,Name\ns1,Synthetic Adder") == first
    assert after("id;GROUP\ns1;\ns3;7") == {"s1": "Tutor A", "s2": "Tutor B", "s3": "7"}
    assert after(CANVAS_SHEET)["104"] == "B"
