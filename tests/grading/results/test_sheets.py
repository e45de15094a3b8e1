import pytest

from mlcourse.errors import UserError
from mlcourse.grading.intake import take_in
from mlcourse.grading.intake.enrol import enrol, read_class_list
from mlcourse.grading.lms import read_gradesheet
from mlcourse.grading.lms.upload import find_target, send_back
from mlcourse.grading.roster.names import Person
from tests.grading import downloads
from tests.grading.damage import FILE, LAB
from tests.grading.downloads import configure, export, marks, saved, table

CANVAS = """\
Student;ID;SIS Login ID;Section;{first} (554);{second} (555)
    Points Possible;;;;5,00;10,00
Adder, Synthetic;101;adder;A;;
=1+1;102;badger;A;;
Curlew, Synthetic;103;curlew;A;;EX
Dormouse, Synthetic;104;dormouse;A;;3,00
"""


def test_a_sheet_goes_back_as_it_came_without_the_excused_or_the_unreadable(marked, tmp_path):
    sheet = saved(tmp_path, "grades.csv", CANVAS.format(first="Lab 1", second="K-Means"))
    export(marked, gradebook=sheet, auto_only=True)
    rows = table(marked.results(LAB) / "marks-for-canvas.csv", delimiter=";")
    assert [(row[0], row[-1]) for row in rows[2:]] == [("Adder, Synthetic", "5,00"), ("'=1+1", "10,00")]
    assert "Canvas has EX" in marks(marked)["103"]["notes"]
    assert marks(marked)["102"]["name"] == "'=1+1"


def test_a_column_is_never_guessed(marked, tmp_path):
    sheet = saved(tmp_path, "grades.csv", CANVAS.format(first="Week 4", second="Week 5"))
    with pytest.raises(UserError, match="Which column"):
        export(marked, gradebook=sheet, auto_only=True)
    export(marked, gradebook=sheet, column="week 4", auto_only=True)
    assert table(marked.results(LAB) / "marks-for-canvas.csv", delimiter=";")[2][-1] == "2,50"


def test_the_sheet_of_another_class_is_refused(marked, tmp_path):
    text = CANVAS.format(first="Lab 1", second="Lab 3").replace(";10", ";90")
    with pytest.raises(UserError, match="Nobody in grades.csv"):
        export(marked, gradebook=saved(tmp_path, "grades.csv", text))


def test_a_class_list_adds_names_and_shows_who_is_missing(marked, tmp_path):
    export(
        marked, class_list=saved(tmp_path, "class.csv", "ID,Name\n101,Synthetic Adder\n109,Synthetic Ibis")
    )
    export(marked)
    assert marks(marked)["101"]["name"] == "Synthetic Adder"
    assert [marks(marked)["109"][column] for column in ("status", "total")] == ["missing", ""]


@pytest.mark.parametrize(
    ("text", "column", "row"),
    [
        (downloads.CANVAS_SHEET, "Essay", ["Adder, Synthetic", "101", "adder", "A", "4.50"]),
        (downloads.BLACKBOARD_SHEET.replace("Essay", "Term total"), None, ["Adder", "Synthetic", "s_adder", "4.50"]),
        (downloads.BRIGHTSPACE_SHEET, "Essay", ["#s1", "#adder", "4.50", "#"]),
        (downloads.MOODLE_SHEET, None, ["Participant 4001", "Synthetic Adder", "s1", "Submitted for grading", "28.80"]),
    ],
    ids=["Canvas", "Blackboard", "Brightspace", "Moodle"],
)  # fmt: skip
def test_any_marks_can_be_sent_back(course, tmp_path, text, column, row):
    login = "s_adder" if "s_adder" in row else "adder"
    enrol(
        course,
        LAB,
        read_class_list(
            saved(tmp_path, "class.csv", f"ID,Name,Login\ns1,Synthetic Adder,{login}\ns9,A Stranger,")
        ),
    )
    sheet = read_gradesheet(saved(tmp_path, "sheet.csv", text))
    upload = send_back(course, sheet, {"s1": 90, "s9": 50}, 100, tmp_path, title="Term total", column=column)
    assert upload.filled == 1 and row in [each[: len(row)] for each in table(upload.path)]
    assert list(upload.flags) == ["s9"]


def test_folders_that_differ_only_in_case_are_remarked_on(marked):
    for student in ("Zed", "zed"):
        marked.submitted(LAB, student).mkdir(parents=True, exist_ok=True)
    if len(marked.students(LAB)) < 6:
        pytest.skip("this disk ignores case")
    export(marked)
    assert "counted apart from zed" in marks(marked)["Zed"]["notes"]


ENGLISH = (
    "Identifier,Full name,ID number,Status,Allow submissions from,Due date,Cut-off date,Grade,Maximum grade,"
    "Grade can be changed,Last modified (submission),Last modified (grade)\n"
    'Participant 1,Synthetic Badger,102,"{status}",,"{due}",,,{maximum},Yes,"Thursday, 5 March 2026, 9:00 AM",-\n'
)
GERMAN = (
    "ID,Vollständiger Name,ID-Nummer,Status,Abgabebeginn,Fälligkeitsdatum,Letzte Abgabemöglichkeit,Bewertung,"
    "Bestwertung,Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
    'Teilnehmer/in1,Synthetic Badger,102,"{status}",,"{due}",,,"{maximum}",Ja,"Donnerstag, 5. März 2026, 09:00",-\n'
)


@pytest.fixture
def from_moodle(marked, tmp_path):
    """Badger's perfect work, due on 2 March at 10% a day. Returns what a worksheet is filled in with."""
    work = (marked.submitted(LAB, "102") / FILE).read_bytes()
    download = saved(tmp_path, "d.zip", {f"Synthetic Badger_1_assignsubmission_file/{FILE}": work})
    take_in(marked, LAB, download, class_list=[Person(("102",), "Synthetic", "Badger")])
    configure(marked, "c.LatePenalty.percent_per_day = 10")

    def uploaded(text, status="Submitted", due="", maximum="16.00"):
        sheet = saved(tmp_path, "sheet.csv", text.format(status=status, due=due, maximum=maximum))
        export(marked, gradebook=sheet, due="2026-03-02 17:00", auto_only=True)
        return table(marked.results(LAB) / "marks-for-moodle.csv")[1][7]

    return uploaded


def test_nobody_is_late_before_the_date_that_moodle_gave_them(marked, from_moodle):
    assert from_moodle(ENGLISH, due="Monday, 2 March 2026, 5:00 PM") == "11.20"
    assert from_moodle(ENGLISH, due="Monday, 9 March 2026, 5:00 PM") == "16.00"
    assert (
        from_moodle(ENGLISH, "Submitted - Extension granted until: Monday, 9 March 2026, 5:00 PM") == "16.00"
    )
    assert from_moodle(GERMAN, "Abgegeben - Verlängert bis: Montag, 9. März 2026, 17:00") == "16.00"
    assert from_moodle(GERMAN, due="Mittwoch, 4. März 2026, 17:00") == "14.40"
    export(marked, due="2026-02-20", auto_only=True)  # their date is remembered, and does not move with this
    assert marks(marked)["102"]["total"] == "14.4"
    export(marked, extensions=["102=2026-03-06"], auto_only=True)
    assert marks(marked)["102"]["total"] == "16"


def test_a_maximum_with_any_number_of_decimals(from_moodle):
    filled = [from_moodle(GERMAN, maximum=maximum) for maximum in ("100", "100,0", "100,000")]
    assert filled == ["70.00", "70,00", "70,00"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (downloads.MOODLE_SHEET.replace("32.00", "3.20E+01"), "maximum grade"),
        ("Lab 3 (555),Student,ID,SIS Login ID,Section\n,Synthetic Adder,101,adder,A\n", "its own order"),
    ],
    ids=["Moodle", "Canvas"],
)
def test_a_sheet_that_a_spreadsheet_has_spoilt_is_refused(marked_once, tmp_path, text, said):
    with pytest.raises(UserError, match=said):
        find_target(marked_once, LAB, read_gradesheet(saved(tmp_path, "sheet.csv", text)))
