"""An exam, from setting it to its feedback. The students are synthetic."""

import csv
import json
import re
import shutil
import sys

import nbformat
import numpy as np
import pytest
from nbgrader.converters import NbGraderException
from nbgrader.nbgraderformat import MetadataValidator

from mlcourse import assess, check, student
from mlcourse.bank import KINDS, TWISTS
from mlcourse.checking import Kind
from mlcourse.errors import UserError
from mlcourse.formulae import as_mathml
from mlcourse.grading.demo.synthetic import answer, as_bytes, hand_in, insert, read_notebook
from mlcourse.grading.exams.create import set_exam
from mlcourse.grading.intake import take_in
from mlcourse.grading.store.course import Course
from mlcourse.grading.workflow import LabCommand, Options
from mlcourse.manifest import Adaptation
from mlcourse.marking import selfcheck
from mlcourse.marking.exam_key import ExamVersion
from tests.commands import run
from tests.grading.damage import strip

pytestmark = pytest.mark.xdist_group("exam")
EXAM, VERSIONS = "midterm", 14
WRITTEN = """Anything above the first heading is ignored.

## Why it stops (3 marks)
Why can k-means not go on for ever?

**Model answer.** The inertia falls, and there are finitely many clusterings.
"""


def paper(course, number, folder="students"):
    return read_notebook(course.exam(EXAM) / folder / f"{EXAM}_v{number:03}.ipynb")


def key(course, number):
    return ExamVersion.load(course.exam(EXAM) / "keys" / f"{number:03}.json")


def sat(course, number, answers_of=None):
    notebook = paper(course, number)
    for item in key(course, answers_of or number).items:
        answer(notebook, item.name, item.solution)
    return answer(notebook, "written_1", f"Synthetic words from version {number}.")


def without_its_version(notebook):
    notebook["cells"] = [one for one in notebook["cells"] if one["metadata"].get("nbgrader")]
    return notebook


def rows(course, file="marks.csv"):
    with (course.results(EXAM) / file).open(encoding="utf-8-sig", newline="") as opened:
        return {row["student_id"]: row for row in csv.DictReader(opened)}


@pytest.fixture(scope="module")
def course(copy_of_a_course):
    course = copy_of_a_course()
    (course.root / "written.md").write_text(WRITTEN, encoding="utf-8")
    arguments = ["--labs", "1-5", "--versions", VERSIONS, "--written", "written.md"]
    assert "14 versions" in run("mlcourse", "exam", EXAM, *arguments, cwd=course.root).stdout
    return course


@pytest.fixture(scope="module")
def graded(course):
    first = key(course, 8).items[0]
    stripped, mixed = sat(course, 4), sat(course, 6)
    strip(stripped)
    mixed["cells"][1] = paper(course, 7)["cells"][1]
    guesses = answer(sat(course, 8), first.name, f"{first.name} = 0")
    guesses["cells"][1]["source"] = "import numpy as np\nfrom mlcourse import assess, check"
    asks = f"if assess('{first.name}', 0).status != 'passed':\n    {first.solution}"
    handed_in = {
        "worked": paper(course, 1, "worked"),
        "right": sat(course, 2),
        "neighbour": sat(course, 3, answers_of=2),
        "stripped": stripped,
        "untold": without_its_version(sat(course, 5)),
        "mixed": mixed,
        "asks_the_grader": insert(guesses, asks, after=f"{first.name}_answer"),
        "blank": paper(course, 9),
        "twice_a": sat(course, 10),
        "twice_b": answer(sat(course, 10), "written_1", "Other words altogether."),
    }
    for name, notebook in handed_in.items():
        hand_in(course, EXAM, name, notebook, name="mine.ipynb")
    LabCommand(course.root, EXAM, Options(auto_only=True)).grade(None)
    return rows(course)


def test_versions_have_the_same_cells_and_marks_and_other_numbers(course):
    notebooks = [paper(course, number) for number in range(1, VERSIONS + 1)]
    assert (
        len({json.dumps([(one["id"], one["metadata"]) for one in each["cells"]]) for each in notebooks}) == 1
    )
    for number in range(1, VERSIONS):
        pairs = zip(key(course, number).items, key(course, number + 1).items, strict=True)
        assert all(ours.solution != theirs.solution for ours, theirs in pairs)
    asked = [{**KINDS, **TWISTS}[item.name] for item in key(course, 1).items]
    assert {one.lab[:2] for one in asked} == {"01", "02", "03", "04", "05"}
    assert {isinstance(one, Kind) for one in asked} == {True, False}
    assert 40 <= sum(one.minutes for one in asked) <= 44
    for folder in ("students", "worked"):
        valid = nbformat.read(course.exam(EXAM) / folder / f"{EXAM}_v001.ipynb", as_version=4)
        nbformat.validate(valid)
        MetadataValidator().validate_nb(valid)


def test_what_students_get_holds_no_key_and_checks_only_the_form(course, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(student, "_adaptation", Adaptation())
    monkeypatch.setattr(student, "_statuses", {})
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    names = {}
    exec(paper(course, 1)["cells"][1]["source"], names)
    assert student._adaptation.keys == {}
    printed = (course.exam(EXAM) / "print" / f"{EXAM}_v001-paper.html").read_text(encoding="utf-8")
    assert not re.search(rf"finitely|{course.secret}|(src|href)=\"http", printed + str(paper(course, 1)))
    for ours, theirs in zip(key(course, 1).items, key(course, 2).items, strict=True):
        exec(ours.solution, names)
        right = names[ours.name]
        wrong = (
            (lambda *given, right=right: np.multiply(right(*given), 0)) if ours.cases else np.add(right, 7)
        )
        assert assess(ours.name, right).message == assess(ours.name, wrong).message
        check(ours.name, right)
        assert assess(ours.name, (lambda *_: "text") if ours.cases else [[1] * 9] * 9).status == "failed"
        exec(theirs.blank, names)
        assert assess(ours.name, names[ours.name]).status == "not_attempted"
    assert "passed" not in capsys.readouterr().out
    said = []
    for notebook in (sat(course, 1), paper(course, 1)):
        (tmp_path / "mine.ipynb").write_bytes(as_bytes(notebook))
        said.append(
            selfcheck.as_text(selfcheck.as_data(tmp_path, selfcheck.check_notebook(tmp_path / "mine.ipynb")))
        )
    assert "has the right form" in said[0] and "0 of 0" in said[0] and "right form" not in said[1]


def test_each_student_is_marked_against_their_own_version(graded):
    for name in ("worked", "right", "stripped", "twice_a"):
        assert (graded[name]["status"], graded[name]["total"]) == ("graded", graded[name]["out_of"]), name
    assert graded["neighbour"]["total"] == graded["blank"]["total"] == "0"
    assert graded["right"]["notes"] == "version 2"


def test_the_grader_does_not_tell_a_notebook_whether_it_is_right(course, graded):
    assert graded["asks_the_grader"][key(course, 8).items[0].name] == "0"


def test_the_feedback_has_their_own_question_and_its_working(course, graded):
    item = key(course, 3).items[0]
    page = (course.results(EXAM) / "feedback" / "neighbour.html").read_text(encoding="utf-8")
    assert "The working" in page and f"<code>{item.solution.partition(' = ')[2]}</code>" in page
    copy = json.loads((course.autograded(EXAM, "neighbour") / f"{EXAM}.ipynb").read_bytes())
    assert any(item.wording in one["source"] for one in copy["cells"])
    assert "also says" not in str(copy)


def test_copying_is_flagged_and_changes_no_mark(course, graded):
    flags = rows(course, "copying.csv")
    assert flags["neighbour"]["other"] == "right" and "version 2" in flags["neighbour"]["why"]
    assert flags["twice_a"]["other"] == "twice_b" and "version 10" in flags["twice_b"]["why"]
    assert flags["worked"]["other"] == "the worked notebook" and "the working" in flags["worked"]["why"]
    assert not flags.keys() & {"stripped", "blank", "asks_the_grader"}


def test_a_version_that_cannot_be_told_goes_to_a_person_until_they_say(course, graded):
    for name in ("untold", "mixed"):
        assert graded[name]["status"] == "needs_marking" and "version cannot be told" in graded[name]["notes"]
        assert graded[name][key(course, 1).items[0].name] == graded[name]["total"] == ""
    (course.exam(EXAM) / "versions.csv").write_text(
        "Student;Version\n\nUntold;v5\nright;3\n", encoding="utf-8"
    )
    LabCommand(course.root, EXAM, Options(auto_only=True)).export()
    after = rows(course)
    assert after["untold"]["total"] == after["untold"]["out_of"]
    assert after["right"]["status"] == "needs_marking" and "says 3" in after["right"]["notes"]


def test_the_version_in_a_files_name_is_no_part_of_a_students_id(course, tmp_path):
    copy = Course(shutil.copytree(course.root, tmp_path / "copy"))
    (download := tmp_path / "download").mkdir()
    for name in ("s1_midterm_v001", "Midterm_v002 - s2", "s3-midterm_v003 (1)", "midterm_v004"):
        (download / f"{name}.ipynb").write_bytes(as_bytes(sat(course, 1)))
    assert take_in(copy, EXAM, download).outcomes.keys() == {"s1", "s2", "s3", "v004"}


def test_an_exam_once_set_is_only_added_to(course, tmp_path, monkeypatch):
    copy = Course(shutil.copytree(course.root, tmp_path / "copy"))

    def files():
        return {path: path.read_bytes() for path in copy.exam(EXAM).glob("*/*")}

    before = files()
    with pytest.raises(UserError, match="already set"):
        set_exam(copy, EXAM, 3, labs="1-2")
    monkeypatch.setattr(
        "mlcourse.checking.kind.generator_for", lambda name, seed: np.random.default_rng(seed)
    )
    (copy.exam(EXAM) / "students" / f"{EXAM}_v001.ipynb").unlink()
    set_exam(copy, EXAM, VERSIONS + 1, labs="1-5", written=copy.root / "written.md")
    assert before.items() <= files().items() and len(files()) == len(before) + 5
    with pytest.raises(NbGraderException, match="is an exam"):
        copy.generate(EXAM)


def test_another_course_draws_other_questions_and_kinds_can_be_chosen(course, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from mlcourse import Drawn, Kind\n"
        "SUM = Kind('a_sum', lambda rng: Drawn(f'Double {(n := rng.integers(10**6))}.', 2 * n))",
        encoding="utf-8",
    )
    solutions = []
    for secret in (1, 2):
        (root := tmp_path / str(secret)).mkdir()
        (root / "mlcourse.json").write_text(
            json.dumps({"format": 1, "secret_seed": secret}), encoding="utf-8"
        )
        set_exam(Course(root), EXAM, 1, kinds=f"Kmeans_Round, other_life,{tmp_path / 'mine.py'}")
        assert [item.name for item in key(Course(root), 1).items] == ["kmeans_round", "other_life", "a_sum"]
        solutions.append(key(Course(root), 1).items[2].solution)
    assert solutions[0] != solutions[1]


@pytest.mark.parametrize(
    ("name", "settings", "said"),
    [
        ("03_KMeans", {"labs": "3"}, "already has"),
        ("../out", {"labs": "3"}, "Name the exam"),
        ("new", {}, "--labs"),
        ("new", {"labs": "1-12"}, "no lab"),
        ("new", {"labs": "0"}, "nothing to draw"),
        ("new", {"labs": "3", "minutes": 1}, "No drawn question fits"),
        ("new", {"kinds": "kmeans_rund"}, "kmeans_round"),
        ("new", {"labs": "3", "written": "Why? (2 marks)"}, "no questions"),
        ("new", {"labs": "3", "written": "# Why (2 marks)\nBecause."}, "Model answer"),
    ],
)
def test_a_slip_is_explained_and_writes_nothing(course, tmp_path, name, settings, said):
    if "written" in settings:
        (tmp_path / "w.md").write_text(settings["written"], encoding="utf-8")
        settings = settings | {"written": tmp_path / "w.md"}
    with pytest.raises(UserError, match=said):
        set_exam(course, name, 2, **settings)
    assert [path.name for path in (course.root / "exams").iterdir()] == [EXAM]


def test_kinds_lists_all_that_can_be_asked(tmp_path):
    listed = re.findall(
        r"(?m)^  (\w+) +(by hand|coding) +(\d marks?) ", run("mlcourse", "kinds", cwd=tmp_path).stdout
    )
    assert {name for name, how, _ in listed if how == "by hand"} == KINDS.keys()
    assert {name for name, how, _ in listed if how == "coding"} == TWISTS.keys()
    assert {"1 mark", "2 marks"} <= {marks for *_, marks in listed} and "1 marks" not in str(listed)


def test_a_sign_is_printed_apart_from_a_subtraction():
    assert re.findall(r"<mo( form=.prefix.)?>&#x02212;", as_mathml("(-3, -1) = x - 2")) == [
        ' form="prefix"'
    ] * 2 + [""]
