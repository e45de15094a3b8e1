"""An instructor's ordinary slips with files, names and dates never give a wrong mark that is called final."""

import csv
import json
import re
import shutil
import sqlite3
from urllib.parse import unquote

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.converters import NbGraderException
from sqlalchemy import Column, Integer

from mlcourse.errors import UserError
from mlcourse.grading.store.course import Course
from mlcourse.grading.synthetic import answer, as_bytes, blank, finished
from mlcourse.text import number
from tests.commands import mlcourse
from tests.grading.autograde.test_still_nbgrader import graded_cell
from tests.grading.damage import FARTHEST, FILE, LAB, WRITTEN
from tests.grading.downloads import CANVAS_SHEET, MOODLE_SHEET, configure, marks, saved, table
from tests.grading.handing_in import hand_in
from tests.grading.small_course import copied, feedback, mark, reweigh

pytestmark = pytest.mark.xdist_group("slips")
DUE = "2026-03-02 17:00"
CLASS = "ID,Name\ns1,Synthetic Adder\ns2,Synthetic Badger\n"


@pytest.fixture(scope="module")
def graded(small_course, tmp_path_factory):
    """s1 is on time and s2 is two days late. Each has earned 7 out of 7."""
    course = copied(small_course, tmp_path_factory.mktemp("slips") / "course")
    configure(course, "c.LatePenalty.percent_per_day = 10")
    for student, day in (("s1", 2), ("s2", 4)):
        hand_in(course, LAB, student, finished(course, LAB), time=f"2026-03-0{day} 12:00:00")
    mlcourse(course.root, "grade", LAB, "--due", DUE, "--class-list", saved(course.root, "class.csv", CLASS))
    for student in ("s1", "s2"):
        mark(course, student, WRITTEN, 2)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return copied(graded, tmp_path / "course")


@pytest.fixture
def fresh(small_course, tmp_path):
    course = copied(small_course, tmp_path / "course")
    configure(course, "c.LatePenalty.percent_per_day = 10")
    return course


def standing(course, *options):
    mlcourse(course.root, "export", LAB, *options)
    return {student: (row["status"], row["total"]) for student, row in marks(course).items()}


def term(course, *options):
    mlcourse(course.root, "term", *options)
    with (course.root / "results" / "term.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student_id"]: (row["status"], row["total"]) for row in csv.DictReader(file)}


def worse(course):
    return as_bytes(answer(finished(course, LAB), "assign", FARTHEST))


def from_moodle(course, folder, work=None):
    work = work or as_bytes(finished(course, LAB))
    return saved(folder, "moodle.zip", {f"Synthetic Adder_4001_assignsubmission_file/{FILE}": work})


@pytest.mark.parametrize(
    "listed", ["ID,Name\ns9,Synthetic Adder\n", "Username,Name\ns9,Synthetic Adder\ns2,Synthetic Badger\n"]
)
def test_a_namesake_with_another_id_is_another_student(course, tmp_path, listed):
    download = saved(tmp_path, "d.zip", {"s9.ipynb": worse(course)})
    mlcourse(course.root, "grade", LAB, download, "--class-list", saved(tmp_path, "more.csv", listed))
    assert (standing(course)["s1"], standing(course)["s9"]) == (("graded", "7"), ("needs_marking", "2"))
    with pytest.raises(UserError, match="more than one student"):
        mlcourse(course.root, "history", "Synthetic Adder")


def test_a_class_under_another_sort_of_id_is_the_same_class(course, tmp_path):
    listed = saved(tmp_path, "logins.csv", "Username,Name\nsa7,Synthetic Adder\nsb9,Synthetic Badger\n")
    assert list(standing(course, "--class-list", listed)) == ["s1", "s2"]
    assert "(s2)" in mlcourse(course.root, "history", "sb9")


def test_no_final_zero_for_one_whose_namesake_may_be_them(course, tmp_path):
    mlcourse(course.root, "term", "--class-list", saved(tmp_path, "c.csv", CLASS + "s3,Synthetic Curlew\n"))
    stem = "Lab_sc12_attempt_2026-03-02-10-00-00"
    files = {f"{stem}.txt": "Name: Synthetic Curlew (sc12)\n", f"{stem}_{FILE}": worse(course)}
    mlcourse(course.root, "grade", LAB, saved(tmp_path, "d.zip", files))
    assert term(course)["s3"] == ("provisional", "0")
    mlcourse(course.root, "withdraw", "s3", "--reason", "The same person as sc12")
    assert list(term(course)) == ["s1", "s2", "sc12"]
    mlcourse(course.root, "withdraw", "s3", "--undo", "--reason", "Not so")
    assert "s3" in standing(course)


@pytest.mark.parametrize("name", ["03_kmeans-Copy1", "03_kmeans (conflicted copy)", "00 old", "Untitled"])
@pytest.mark.parametrize("folder", ["source", "release"])
def test_a_spare_notebook_changes_nothing(course, name, folder):
    shutil.copy(course.root / folder / LAB / FILE, course.root / folder / LAB / f"{name}.ipynb")
    assert term(course) == {"s1": ("final", "100"), "s2": ("final", "80")}


def test_a_spare_notebook_is_not_released_nor_counted_without_a_release(course):
    shutil.copy(course.source(LAB) / FILE, course.source(LAB) / "03_kmeans-Copy1.ipynb")
    with pytest.raises(NbGraderException, match="seems to be a copy"):
        course.generate(LAB)
    shutil.rmtree(course.release(LAB))
    assert standing(course)["s1"] == ("graded", "7")


def test_a_renamed_notebook_holds_the_marks_back_until_it_is_put_back(course):
    (course.source(LAB) / FILE).rename(course.source(LAB) / "new.ipynb")
    assert {status for status, _ in term(course).values()} == {"provisional"}
    (course.source(LAB) / "new.ipynb").rename(course.source(LAB) / FILE)
    assert term(course)["s1"] == ("final", "100")


def test_a_renamed_lab_is_refused(course):
    mlcourse(course.root, "excuse", "s2", LAB, "--reason", "Ill")
    course.source(LAB).rename(course.source("03_clusters"))
    with pytest.raises(NbGraderException, match="under a new name"):
        course.generate("03_clusters")
    with pytest.raises(UserError, match="rename it back"):
        mlcourse(course.root, "grade", "03_clusters")
    assert {status for status, _ in term(course).values()} == {"provisional"}


def test_a_date_stays_when_the_due_date_moves_and_a_length_moves_with_it(course):
    extensions = ["--extend", "s2=2026-03-04 17:00", "--extend", "s1=1 day"]
    assert standing(course, *extensions)["s2"] == ("graded", "7")
    assert standing(course, "--due", "2026-02-28 17:00") == {"s1": ("graded", "6.3"), "s2": ("graded", "7")}
    told = mlcourse(course.root, "history", "s2")
    assert "extension: 2026-03-04 17:00" in told and "due date: 2026-02-28 17:00" in told


def test_a_due_date_set_in_formgrader_holds(course):
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(LAB, duedate="2026-03-05 17:00")
    assert standing(course)["s2"] == ("graded", "7")


@pytest.mark.parametrize("written", ["04/03/2026 12:00", "soon", "2026-03-02 12:00 EST"])
def test_a_doubtful_timestamp_goes_to_a_person(course, written):
    saved(course.submitted(LAB, "s1"), "timestamp.txt", written)
    assert standing(course)["s1"] == ("needs_marking", "7")
    assert "timestamp.txt" in marks(course)["s1"]["notes"] and term(course)["s1"][0] == "provisional"


def test_a_time_with_no_zone_is_on_the_courses_clock(course):
    configure(course, "c.Exchange.timezone = 'Asia/Tokyo'")
    saved(course.submitted(LAB, "s1"), "timestamp.txt", "2026-03-02 16:30")
    assert standing(course)["s1"] == ("graded", "7")


@pytest.mark.parametrize("again", [True, False])
@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Tokyo"])
def test_the_time_zone_can_be_set_after_the_dates(fresh, tmp_path, zone, again):
    sheet = saved(tmp_path, "sheet.csv", MOODLE_SHEET.replace("2:05 PM", "4:30 PM"))
    mlcourse(fresh.root, "grade", LAB, from_moodle(fresh, tmp_path), "--gradebook", sheet, "--due", DUE)
    configure(fresh, f"c.Exchange.timezone = {zone!r}")
    assert standing(fresh, "--auto-only", *(["--gradebook", sheet] if again else []))["s1"] == ("graded", "5")
    assert standing(fresh, "--auto-only", "--due", "2026-03-02 16:00")["s1"] == ("graded", "4.5")


def test_work_whose_lateness_is_unknown_is_not_final(fresh, tmp_path):
    sheet = saved(tmp_path, "sheet.csv", MOODLE_SHEET)
    mlcourse(fresh.root, "grade", LAB, from_moodle(fresh, tmp_path), "--gradebook", sheet, "--due", DUE)
    assert term(fresh, "--auto-only")["s1"] == ("final", "100")
    mlcourse(fresh.root, "grade", LAB, from_moodle(fresh, tmp_path, worse(fresh)))
    assert term(fresh, "--auto-only")["s1"] == ("provisional", "40")
    assert standing(fresh, "--auto-only")["s1"] == ("needs_marking", "2")
    assert standing(fresh, "--auto-only", "--gradebook", sheet)["s1"] == ("needs_marking", "2")
    newer = saved(
        tmp_path, "new.csv", MOODLE_SHEET.replace("Monday, 2 March 2026, 2", "Tuesday, 3 March 2026, 2")
    )
    for worksheet in (newer, sheet):  # The older one must not take the penalty away again.
        assert standing(fresh, "--auto-only", "--gradebook", worksheet)["s1"] == ("graded", "1.8")
    assert "out of date" in marks(fresh)["s1"]["notes"]


def test_a_file_with_no_time_is_on_time_only_if_the_instructor_says_so(course, tmp_path):
    def emailed(work):
        mlcourse(course.root, "grade", LAB, saved(tmp_path, "again.zip", {"s2.ipynb": work}))
        return standing(course, "--auto-only")["s2"]

    assert emailed(worse(course)) == ("needs_marking", "2")
    assert standing(course, "--auto-only", "--on-time")["s2"] == ("graded", "2")
    assert "taken as on time" in mlcourse(course.root, "history", "s2")
    assert emailed(as_bytes(answer(finished(course, LAB), WRITTEN, "Later."))) == ("needs_marking", "5")
    (course.submitted(LAB, "s2") / "timestamp.txt").write_text("2026-03-03 09:00")
    assert standing(course, "--auto-only")["s2"] == ("graded", "4.5")


@pytest.mark.parametrize("command", [("export", LAB), ("term",)])
def test_a_student_whom_the_lms_excuses_gets_no_zero(course, tmp_path, command):
    rows = ["Student,ID,SIS User ID,Section,Essay (4),Lab 3 (5),Term total (6)", "Points Possible,,,,5,7,100"]
    rows += ["Synthetic Adder,101,s1,A,EX,,", "Synthetic Curlew,103,s3,A,,EX,"]
    sheet = "--gradebook", saved(tmp_path, "grades.csv", "\n".join(rows))
    standing(course, "--class-list", saved(tmp_path, "more.csv", "ID,Name\ns3,Synthetic Curlew\n"))
    assert f"s3 is excused from {LAB}" in mlcourse(course.root, *command, *sheet)
    assert [term(course)[who] for who in ("s1", "s3")] == [("final", "100"), ("no marks", "")]
    mlcourse(course.root, "excuse", "s3", LAB, "--undo", "--reason", "A slip in Canvas")
    assert term(course, *sheet)["s3"] == ("final", "0")


def test_an_upload_does_not_outlive_its_marks(fresh, tmp_path):
    sheet = saved(tmp_path, "sheet.csv", MOODLE_SHEET)
    late = "--due", "2026-03-01 17:00", "--auto-only"
    mlcourse(fresh.root, "grade", LAB, from_moodle(fresh, tmp_path), "--gradebook", sheet, *late)
    upload = fresh.results(LAB) / "marks-for-moodle.csv"
    assert term(fresh, "--auto-only")["s1"] == ("final", "90") and upload.exists()
    mlcourse(fresh.root, "extend", "s1", "3 days", "--reason", "Ill")
    assert term(fresh, "--auto-only")["s1"] == ("final", "100") and not upload.exists()


def test_a_graded_lab_that_is_dropped_can_be_given_no_weight(course, tmp_path):
    sheet = saved(tmp_path, "paper.csv", "id,mark\ns1,6\ns2,3\n")
    mlcourse(course.root, "grade", "paper", sheet, "--out-of", 10)
    shutil.rmtree(course.source(LAB))
    assert "give it 0 in c.Term.weights" in mlcourse(course.root, "term")
    configure(course, f"c.Term.weights = {{{LAB!r}: 0}}")
    assert term(course) == {"s1": ("final", "60"), "s2": ("final", "30")}


@pytest.mark.parametrize("typed", ["Terms.drop_lowest", "term.drop_lowest", "LatePenalties.grace_minutes"])
def test_a_misspelt_section_of_the_settings_is_not_ignored(course, typed):
    configure(course, f"c.{typed} = 1")
    with pytest.raises(UserError, match="Did you mean|has a mistake"):
        term(course)


def test_a_wrong_download_can_be_undone_by_the_right_one(fresh, tmp_path):
    right = saved(tmp_path, "right.zip", {"s1.ipynb": as_bytes(finished(fresh, LAB))})
    for download in (right, saved(tmp_path, "drafts.zip", {"s1.ipynb": worse(fresh)})):
        mlcourse(fresh.root, "grade", LAB, download)
    assert "--replace" in mlcourse(fresh.root, "grade", LAB, right)
    mlcourse(fresh.root, "grade", LAB, right, "--replace")
    assert standing(fresh, "--auto-only")["s1"] == ("graded", "5")


@pytest.mark.parametrize("second", ["kmeans_round,cluster_linkages", "kmeans_round"])
def test_the_download_of_another_exam_is_refused_or_undone(fresh, tmp_path, second):
    def download(exam, students, day):
        worked = sorted(fresh.exam(exam).glob("worked/*.ipynb"))
        names = (f"Exam_s{n}_attempt_2026-03-0{day}-10-00-00_work.ipynb" for n in range(students))
        return saved(tmp_path, "d.zip", dict(zip(names, (one.read_bytes() for one in worked), strict=False)))

    for exam, kinds in (("midterm", "kmeans_round"), ("final", second)):
        mlcourse(fresh.root, "exam", exam, "--versions", 2, "--kinds", kinds)
    with pytest.raises(UserError, match="are final, not midterm"):
        mlcourse(fresh.root, "grade", "midterm", download("final", 2, 9))
    mlcourse(fresh.root, "grade", "midterm", download("final", 1, 9))
    assert table(fresh.results("midterm") / "marks.csv")[1][2] != "graded"
    mlcourse(fresh.root, "grade", "midterm", download("midterm", 2, 2))
    assert [row[2:4] for row in table(fresh.results("midterm") / "marks.csv")[1:]] == [["graded", "3"]] * 2


def test_each_link_on_the_terms_page_gives_the_same_mark(course):
    def linked(*options):
        term(course, *options)
        page = (course.root / "results" / "term" / "s1.html").read_text(encoding="utf-8")
        path = course.root / "results" / unquote(re.search(r'href="../([^"]+)">feedback', page)[1])
        return re.search(r"<b>([\d.]+)</b> out of (\d+)", path.read_text(encoding="utf-8")).groups()

    mark(course, "s1", WRITTEN, 0.5)
    assert linked() == ("5.5", "7") and marks(course)["s1"]["total"] == "5.5"
    mark(course, "s1", WRITTEN, 1)
    assert linked("--auto-only") == ("5", "5")
    assert marks(course)["s1"]["total"] == "6" and "<b>6</b> out of 7" in feedback(course, "s1")


def add_assignment(course, name, *cells):
    course.source(name).mkdir()
    saved(course.source(name), f"{name}.ipynb", json.dumps(new_notebook(cells=list(cells))))
    course.generate(name)


def test_a_lab_with_no_automatic_marks_is_left_out_of_an_automatic_term(course):
    cell = graded_cell(new_code_cell, "x = 1", "essay", points=2, solution=True)
    add_assignment(course, "essay", cell)
    hand_in(course, "essay", "s1", blank(course, "essay"))
    mlcourse(course.root, "grade", "essay")
    assert term(course, "--auto-only") == {"s1": ("final", "100"), "s2": ("final", "80")}


def test_a_test_that_gives_its_own_mark_as_a_numpy_number(fresh):
    solution = "### BEGIN SOLUTION\nx = [1, 1]\n### END SOLUTION"
    add_assignment(
        fresh,
        "own",
        graded_cell(new_code_cell, solution, "x", solution=True),
        graded_cell(new_code_cell, "import numpy as np\nnp.mean(x) * 2", "test", points=2),
    )
    for student, x in {"none": [0], "half": [0, 1], "odd": [-1]}.items():
        hand_in(fresh, "own", student, answer(blank(fresh, "own"), "x", f"x = {x}"))
    mlcourse(fresh.root, "grade", "own")
    assert [row[2:4] for row in table(fresh.results("own") / "marks.csv")[1:]] == [
        ["graded", "1"],
        ["graded", "0"],
        ["needs_marking", "0"],
    ]


def test_a_blank_notebook_beside_the_instructors_own_files_is_a_zero(fresh):
    for name in ("helper.py", "brief.pdf"):
        saved(fresh.source(LAB), name, "# given out")
        hand_in(fresh, LAB, "s1", b"# given out", name=name)
    hand_in(fresh, LAB, "s1", blank(fresh, LAB))
    mlcourse(fresh.root, "grade", LAB)
    assert standing(fresh)["s1"] == ("graded", "0")


def test_a_team_members_history_has_the_teams_marks(course, tmp_path):
    standing(course, "--teams", saved(tmp_path, "teams.csv", "ID,Team\ns1,A\ns5,A\n"))
    assert f"{WRITTEN}, mark by hand: from none to 2" in mlcourse(course.root, "history", "s5")


def test_canvas_is_not_given_different_marks_for_one_group(fresh, tmp_path):
    files = {f"otters_101_9001_{FILE}": as_bytes(finished(fresh, LAB))}
    teams = saved(tmp_path, "teams.csv", "ID,Team\n101,Otters\n102,Otters\n")
    sheet = ["--gradebook", saved(tmp_path, "grades.csv", CANVAS_SHEET), "--auto-only"]
    mlcourse(fresh.root, "grade", LAB, saved(tmp_path, "d.zip", files), "--teams", teams, *sheet)
    assert len(table(fresh.results(LAB) / "marks-for-canvas.csv")) == 4
    hand_in(fresh, LAB, "102", worse(fresh))
    assert "team's marks differ" in mlcourse(fresh.root, "grade", LAB, *sheet)
    assert len(table(fresh.results(LAB) / "marks-for-canvas.csv")) == 2


def test_a_canvas_column_of_complete_and_incomplete_is_refused(course, tmp_path):
    sheet = saved(tmp_path, "grades.csv", CANVAS_SHEET.replace("7.00", "complete"))
    with pytest.raises(UserError, match="display points"):
        standing(course, "--gradebook", sheet)


def test_next_year_leaves_code_alone_and_survives_a_kill(course, tmp_path):
    standing(course, "--class-list", saved(tmp_path, "c.csv", "ID\ngrace\nlondon\n"))
    settings = ["c.LatePenalty.grace_minutes = 15", "c.Exchange.timezone = 'Europe/London'"]
    configure(course, *settings, "# as grace asked")
    shutil.copytree(course.root, tmp_path / "next" / ".new")  # as a killed run leaves it
    mlcourse(tmp_path, "init", "next", "--from", "course")
    config = (tmp_path / "next" / "nbgrader_config.py").read_text(encoding="utf-8")
    assert config.splitlines()[-3:] == [*settings, "# as student asked"]
    assert "# c.LatePenalty.grace_minutes" in config and LAB in Course(tmp_path / "next").labs()


@pytest.mark.parametrize("table_name", ["assignment", "notebook", "base_cell", "submitted_notebook", "grade"])
def test_nbgrader_can_migrate_its_tables_and_the_history_goes_on(course, table_name):
    with course.gradebook() as gradebook, gradebook.engine.begin() as connection:
        operations = Operations(MigrationContext.configure(connection))
        with operations.batch_alter_table(table_name, recreate="always") as batch:
            batch.add_column(Column("later", Integer))
    standing(course)
    with sqlite3.connect(course.root / "gradebook.db") as db:
        db.execute("UPDATE grade SET manual_score = 1.5 WHERE manual_score = 2")
    assert "from 2 to 1.5" in mlcourse(course.root, "history", "s1")


def test_a_refused_release_names_the_package_or_the_remedy(fresh):
    test = graded_cell(new_code_cell, "import no_such_package", "test", points=1)
    with pytest.raises(NbGraderException, match="no_such_package"):
        add_assignment(fresh, "needs", test)
    test.metadata.nbgrader.schema_version = 1
    with pytest.raises(NbGraderException, match="nbgrader update"):
        add_assignment(fresh, "old", test)


def test_marks_that_cancel_out_are_not_listed_as_moved(course):
    standing(course)
    reweigh(course, "centroid", 3)
    reweigh(course, "assign", 2)
    assert "moved" not in mlcourse(course.root, "export", LAB)


@pytest.mark.parametrize(("value", "places", "shown"), [(62.5, 0, "63"), (87.5, 0, "88"), (2.675, 2, "2.68")])
def test_a_half_is_always_rounded_up(value, places, shown):
    assert number(value, places) == shown


def test_nbgraders_own_sections_of_the_settings_are_left_alone(course):
    configure(course, "c.ExchangeList.cached = False", "c.LimitOutput.max_lines = 9")
    assert term(course)["s1"] == ("final", "100")


def test_on_time_does_not_speak_for_work_from_an_lms(fresh, tmp_path):
    mlcourse(fresh.root, "grade", LAB, from_moodle(fresh, tmp_path), "--due", DUE)
    ((student, result),) = standing(fresh, "--auto-only", "--on-time").items()
    assert result == ("needs_marking", "5") and "on time" not in mlcourse(fresh.root, "history", student)
