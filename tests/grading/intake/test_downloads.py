"""Whose work is whose, and what is refused. Nothing is graded here."""

import random
import zipfile

import pytest

from mlcourse.errors import UserError
from mlcourse.grading.intake import take_in
from mlcourse.grading.intake.enrol import read_class_list, take_in_sheet
from mlcourse.grading.lms import download, read_gradesheet
from mlcourse.grading.results.write import arrivals
from mlcourse.grading.roster import Roster
from mlcourse.grading.roster.names import Person
from mlcourse.grading.store.students import load_origins
from mlcourse.grading.synthetic import as_bytes, blank
from tests.grading.damage import FILE, LAB
from tests.grading.downloads import saved, zipped

A, B = b"the work of one", b"the work of another"
LAYOUTS = {
    "named by id": ({"s1.ipynb": A, "s2.ipynb": B}, ["s1", "s2"]),
    "id and lab": ({"s1_03_kmeans.ipynb": A, "Lab 3 - s2 (1).ipynb": B}, ["s1", "s2"]),
    "a folder each": ({f"s1/{FILE}": A, "s2/deep/mine.ipynb": B}, ["s1", "s2"]),
    "wrapped": ({f"download/s1/{FILE}": A, f"download/s2/{FILE}": B, "__MACOSX/._x": b"x"}, ["s1", "s2"]),
    "nbgrader's": ({f"s1/{LAB}/{FILE}": A, f"s2/{LAB}/{FILE}": B, "s2/01_perceptron/x.ipynb": b"x"}, ["s1", "s2"]),
    "a zip each": ({"s1.zip": zipped({FILE: A}), "s2.zip": zipped({"in.zip": zipped({FILE: B})})}, ["s1", "s2"]),
    "backslashes": ({f"s1\\{FILE}": A, f"s2\\{FILE}": B}, ["s1", "s2"]),
    "like Canvas": ({"lab_3_12345_a.ipynb": A, "lab_3_12346_b.ipynb": B}, ["12345_a", "12346_b"]),
    "Canvas": ({f"o_neil_late_1_91_{FILE}": A, "王小明_2_92_my_2_3.ipynb": B}, ["1", "2"]),
    "Canvas, anonymous": ({f"LATE_anon_aB3xZ_91_{FILE}": A, f"anon_cD4yW_92_{FILE}": B}, ["anon-aB3xZ", "anon-cD4yW"]),
    "Moodle, namesakes": (
        {f"Synthetic Wren_1_assignsubmission_file/{FILE}": A, f"Synthetic Wren_2_assignsubmission_file/{FILE}": B},
        ["synthetic-wren-1", "synthetic-wren-2"],
    ),
    "Moodle, blind": (
        {f"Participant_1_assignsubmission_file_{FILE}": A, f"Participant_2_assignsubmission_file_{FILE}": B},
        ["participant-1", "participant-2"],
    ),
    "Moodle, with the default group": (
        {f"Default group_assignsubmission_file/{FILE}": A, f"Team A_17_assignsubmission_file/{FILE}": B},
        ["default-group-0", "team-a"],
    ),
    "Brightspace": (
        {
            f"104840-170649 - Synthetic Adder - Nov 26, 2025 933 AM/{FILE}": b"an earlier attempt",
            f"104840-170649 - Synthetic Adder - Nov 26, 2025 1205\u202fPM/{FILE}": A,
            "27236-170649 - 23304308 Badger - 05 March 2026 612 PM/a_1_assignsubmission_file_x.ipynb": B,
            "index.html": "<html>",
        },
        ["synthetic-adder", "23304308"],
    ),
    "Brightspace, flat": (
        {
            f"1-9 - Synthetic Adder - Nov 26, 2025 933 PM - Lab 3 - {FILE}": A,
            f"2-9_-_Synthetic_Badger_-_Nov_26,_2025_933_PM_{FILE}": B,
        },
        ["synthetic-adder", "synthetic-badger"],
    ),
    "Brightspace, namesakes": (
        {
            f"1-9 - Synthetic Wren - 2025-11-26 2133/{FILE}": A,
            f"2-9 - Synthetic Wren - 26 novembre 2025 21 h 33/{FILE}": B,
        },
        ["synthetic-wren-1-9", "synthetic-wren-2-9"],
    ),
    "ids with a year in them": ({"2021-12345.ipynb": A, "may2004.ipynb": B}, ["2021-12345", "may2004"]),
}  # fmt: skip


def notebooks(course):
    return {
        student: [path.read_bytes() for path in course.submitted(LAB, student).rglob("*.ipynb")]
        for student in course.students(LAB)
    }


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_student_gets_their_own_work_and_only_once(course, tmp_path, layout):
    files, (first, second) = LAYOUTS[layout]
    path = saved(tmp_path, "download.zip", files)
    assert take_in(course, LAB, path).unplaced == []
    assert notebooks(course) == {first: [A], second: [B]}
    assert set(take_in(course, LAB, path).outcomes.values()) == {"unchanged"}
    assert notebooks(course) == {first: [A], second: [B]}


def test_a_folder_is_read_like_its_zip(course, tmp_path):
    with zipfile.ZipFile(saved(tmp_path, "d.zip", LAYOUTS["Canvas"][0])) as archive:
        archive.extractall(tmp_path / "unzipped")
    assert take_in(course, LAB, tmp_path / "unzipped").system == "Canvas"
    assert notebooks(course) == {"1": [A], "2": [B]}


def test_a_file_with_no_owner_is_listed_and_kept(course, tmp_path):
    intake = take_in(course, LAB, saved(tmp_path, "d.zip", {"s1.ipynb": A, "Untitled.ipynb": B}))
    assert intake.unplaced == ["Untitled.ipynb"]
    assert (course.root / "unplaced" / LAB / "Untitled.ipynb").read_bytes() == B


def test_later_work_replaces_earlier_but_never_the_reverse_and_both_are_kept(course, tmp_path):
    early = saved(tmp_path, "early.zip", {f"adder_1_91_{FILE}": A})
    later = saved(tmp_path, "later.zip", {"adder_1_95_03_kmeans-1.ipynb": B})
    assert [take_in(course, LAB, path).outcomes["1"] for path in (early, later, early)] == [
        "new",
        "replaced",
        "older",
    ]
    assert notebooks(course) == {"1": [B]}
    assert [path.read_bytes() for path in (course.root / "superseded").rglob("*.ipynb")] == [A]


def test_a_student_cannot_hand_in_their_own_time(course, tmp_path):
    stem = "Lab_adder_attempt_2026-03-09-10-00-00"
    take_in(
        course, LAB, saved(tmp_path, "d.zip", {f"{stem}_{FILE}": A, f"{stem}_timestamp.txt": "2020-01-01"})
    )
    assert (
        (course.submitted(LAB, "adder") / "timestamp.txt")
        .read_text(encoding="utf-8")
        .startswith("2026-03-09")
    )


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ({"s1.ipynb": A, "../../s2.ipynb": B}, "outside the course"),
        ({"s1.ipynb": A, "/tmp/s2.ipynb": B}, "outside the course"),
        ({"s1.ipynb": A, "C:\\s2.ipynb": B}, "outside the course"),
        ({"s1.ipynb": A, "s2.ipynb": bytes(20_000)}, "too large"),
        ({f"s{number}.ipynb": A for number in range(21)}, "too many files"),
        ({"readme.txt": A}, "traced to a student"),
        (zipped({"s1.ipynb": A})[:40], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_download_is_refused_whole(course, tmp_path, monkeypatch, content, said):
    monkeypatch.setattr(download, "MAX_BYTES", 10_000)
    monkeypatch.setattr(download, "MAX_FILES", 20)
    with pytest.raises(UserError, match=said):
        take_in(course, LAB, saved(tmp_path, "download.zip", content))
    assert course.students(LAB) == []


def test_one_students_bad_zip_does_not_stop_the_others(course, tmp_path):
    files = {"s1.ipynb": A, "s2.zip": zipped({"../../../../escaped.ipynb": B})}
    take_in(course, LAB, saved(tmp_path, "d.zip", files))
    assert notebooks(course) == {"s1": [A], "s2": []}
    assert (course.submitted(LAB, "s2") / "s2.zip").exists()
    assert list(tmp_path.rglob("escaped.ipynb")) == []


def test_the_download_of_another_lab_is_refused(course, tmp_path):
    other = as_bytes(blank(course, "01_perceptron"))
    with pytest.raises(UserError, match="are 01_perceptron, not 03_kmeans"):
        take_in(course, LAB, saved(tmp_path, "d.zip", {"s1.ipynb": other, "s2.ipynb": other}))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("together", [True, False])
def test_ids_that_differ_only_in_punctuation_stay_apart(course, tmp_path, order, together):
    people = [Person(("o'neil",), "Synthetic", "Adder"), Person(("o-neil",), "Synthetic", "Badger")][::order]
    files = [("o'neil.ipynb", A), ("o-neil.ipynb", B)][::order]
    for some in [files] if together else [files[:1], files[1:]]:
        take_in(course, LAB, saved(tmp_path, "d.zip", dict(some)), class_list=people)
    roster = Roster(course, LAB)
    work = {roster.name(student): found for student, found in notebooks(course).items()}
    assert work == {"Synthetic Adder": [A], "Synthetic Badger": [B]}
    assert roster.look_alikes("o-neil") == []


def test_look_alikes_with_no_class_list_are_remarked_on(course, tmp_path):
    files = {"o'neil.ipynb": A, "o-neil.ipynb": B, f"Zed/{FILE}": A, f"zed/{FILE}": B}
    take_in(course, LAB, saved(tmp_path, "d.zip", files))
    assert {student: sorted(work) for student, work in notebooks(course).items()} == {
        "o-neil": [B],
        "o-neil-2": [A],
        "Zed": [B, A],
    }
    assert load_origins(course, LAB)["Zed"].notes == ["Zed and zed were taken for one student"]
    assert Roster(course, LAB).look_alikes("o-neil") == ["o-neil-2"]


@pytest.mark.parametrize(
    "data", [bytes(1_100_000), random.Random(0).randbytes(1_100_000)], ids=["zeros", "noise"]
)
def test_a_notebook_is_taken_from_a_zip_whose_data_is_too_large(course, tmp_path, monkeypatch, data):
    monkeypatch.setattr(download, "MAX_BYTES_EACH", download.MB)
    inner = zipped({"data.bin": data, "deeper.zip": zipped({FILE: B})})
    files = {"s1.zip": zipped({"data.bin": data, FILE: A}), "s2.zip": inner}
    take_in(course, LAB, saved(tmp_path, "d.zip", files))
    assert notebooks(course) == {"s1": [A], "s2": [B]}
    assert load_origins(course, LAB)["s1"].notes == [
        "left out s1/data.bin: one student may hand in 1 MB and 2,000 files, and no links"
    ]


def test_each_limit_is_named_as_the_manual_gives_it(course, tmp_path):
    deep = zipped({FILE: B})
    for _ in range(3):
        deep = zipped({"in.zip": deep})
    many = zipped({f"{number}.txt": "x" for number in range(2001)} | {FILE: A})
    take_in(course, LAB, saved(tmp_path, "d.zip", {"s1.zip": many, "s2.zip": deep}))
    origins = load_origins(course, LAB)
    assert notebooks(course) == {"s1": [A], "s2": []}
    assert "200 MB and 2,000 files" in origins["s1"].notes[0]
    assert "zips may be nested 3 deep" in origins["s2"].notes[0]


def test_a_students_damaged_or_huge_zip_is_their_loss_alone(course, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "MAX_ZIPPED_BYTES_EACH", 1000)
    damaged = bytearray(zipped({FILE: B}))
    damaged[30 + len(FILE) + 3] ^= 0xFF
    huge = zipped({FILE: random.Random(0).randbytes(2000)})
    take_in(course, LAB, saved(tmp_path, "d.zip", {"s1.ipynb": A, "s2.zip": bytes(damaged), "s3.zip": huge}))
    origins = load_origins(course, LAB)
    assert notebooks(course) == {"s1": [A], "s2": [], "s3": []}
    assert "is damaged" in origins["s2"].notes[0] and "zips may come to" in origins["s3"].notes[0]
    assert (course.submitted(LAB, "s2") / "s2.zip").read_bytes() == damaged


SIS_SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (555)
"Adder, Synthetic",101,102,adder,A,
"Badger, Synthetic",102,s2,badger,B,
"""
FROM_CANVAS = {f"addersynthetic_101_91_{FILE}": A, f"badgersynthetic_102_92_{FILE}": B}


@pytest.mark.parametrize("given_as", ["gradebook", "class list"])
def test_canvass_student_number_is_the_id_when_it_comes_first(course, tmp_path, given_as):
    """Adder's student number is Badger's number in Canvas."""
    sheet = saved(tmp_path, "grades.csv", SIS_SHEET)
    given = [read_gradesheet(sheet)] if given_as == "gradebook" else [None, read_class_list(sheet)]
    take_in(course, LAB, saved(tmp_path, "d.zip", FROM_CANVAS), *given)
    assert notebooks(course) == {"102": [A], "s2": [B]}
    later = take_in(course, "01_perceptron", saved(tmp_path, "d.zip", {"badgersynthetic_102_95_x.ipynb": B}))
    by_login = take_in(course, "01_perceptron", saved(tmp_path, "d.zip", {"adder.ipynb": A}))
    assert [*later.outcomes, *by_login.outcomes] == ["s2", "102"]


def test_students_known_by_canvass_own_number_keep_it(course, tmp_path):
    take_in(course, LAB, saved(tmp_path, "d.zip", FROM_CANVAS))
    sheet = read_gradesheet(saved(tmp_path, "grades.csv", SIS_SHEET))
    assert take_in_sheet(course, LAB, sheet) == {1: "101", 2: "102"}


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("Nov 26, 2025 933 PM", "2025-11-26 21:33"),
        ("Nov 26, 2025 1205 AM", "2025-11-26 00:05"),
        ("05 March 2026 612 PM", "2026-03-05 18:12"),
        ("5 mars 2026 1812", "2026-03-05 18:12"),
        ("Mar 5, 2026 6_12 p.m.", "2026-03-05 18:12"),
        ("05-03-2026 612 PM", ""),
    ],
)
def test_brightspaces_times(course, tmp_path, written, time):
    take_in(course, LAB, saved(tmp_path, "d.zip", {f"1-9 - Synthetic Wren - {written}/{FILE}": A}))
    origin = load_origins(course, LAB)["synthetic-wren"]
    assert origin.time[:16] == time and bool(origin.notes) == (not time)


@pytest.mark.parametrize(
    "shape",
    [
        "submission_1234567{}/03_kmeans.ipynb",
        "Synthetic Wren {} 2026-03-02T14-05/03_kmeans.ipynb",
        "Wren{} (2 March 2026).ipynb",
        "98765432{} - Synthetic Wren - my work.ipynb",
        "3f2b8c1{}-9d4e-4a57-b0c2-6e1f7a9d3c55/work.ipynb",
        "wren10{}_question_55012_9001_work.ipynb",
        "Q1 - wren{} - Synthetic Wren/Attempt1/work.ipynb",
        "10484{}~170649~Wren/work.ipynb",
    ],
)
def test_the_download_of_an_unknown_system_is_refused(course, tmp_path, shape):
    with pytest.raises(UserError, match="a system that mlcourse does not know"):
        take_in(course, LAB, saved(tmp_path, "d.zip", {shape.format(1): A, shape.format(2): B}))
    assert course.students(LAB) == []


def test_a_class_list_makes_sense_of_such_names_or_refuses_strangers(course, tmp_path):
    people = [Person(("s1001",)), Person(("s1002",))]
    with pytest.raises(UserError, match="is in the class list"):
        take_in(course, LAB, saved(tmp_path, "d.zip", {"x(a).ipynb": A, "x(b).ipynb": B}), class_list=people)
    files = {"s1001 2026-03-02.ipynb": A, "s1002 2026-03-02.ipynb": B, "visitor.ipynb": A}
    intake = take_in(course, LAB, saved(tmp_path, "d.zip", files), class_list=people)
    assert notebooks(course) == {"s1001": [A], "s1002": [B], "visitor": [A]}
    assert intake.strangers == ["visitor"] and "new to the course: visitor" in arrivals(intake)
