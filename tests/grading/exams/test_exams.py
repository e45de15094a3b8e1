"""An exam, from setting it to its feedback. The students are synthetic."""

import csv
import json
import re
import shutil
import subprocess
import sys
from html import unescape
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbgrader.converters import NbGraderException
from nbgrader.nbgraderformat import MetadataValidator

from mlcourse import student as student_side
from mlcourse.bank import KINDS, TWISTS, Bank, is_beyond
from mlcourse.checking import Kind
from mlcourse.checking.dice import ExamSeed
from mlcourse.checking.report import LOOKS
from mlcourse.errors import UserError
from mlcourse.formulae import as_mathml
from mlcourse.grading.exams.create import set_exam
from mlcourse.grading.exams.plan import Syllabus, new_plan
from mlcourse.grading.intake import take_in
from mlcourse.grading.store.course import Course
from mlcourse.grading.synthetic import answer, as_bytes, insert, read_notebook
from mlcourse.grading.workflow import LabCommand, Options
from mlcourse.manifest import Adaptation, Part
from mlcourse.marking import selfcheck
from mlcourse.marking.exam import Exam
from mlcourse.marking.exam_key import ExamVersion
from tests.commands import mlcourse, run
from tests.grading.damage import strip
from tests.grading.handing_in import hand_in

BANK, QUIZ = Bank().all, Bank().quiz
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
    asks = (
        f"from mlcourse import assess\nif assess('{first.name}', 0).status != 'passed':\n    {first.solution}"
    )
    refused = insert(sat(course, 11), "from mlcourse import kmeans", after=f"{first.name}_answer")
    (cell,) = [one for one in refused["cells"] if "import kmeans" in "".join(one["source"])]
    cell["outputs"] = [{"output_type": "error", "ename": "ModuleNotFoundError"}]
    untold = without_its_version(answer(sat(course, 5), "written_1", "YOUR ANSWER HERE"))
    handed_in = {
        "worked": paper(course, 1, "worked"),
        "right": sat(course, 2),
        "neighbour": sat(course, 3, answers_of=2),
        "stripped": stripped,
        "untold": untold,
        "was_refused_it": refused,
        "used_it_aside": insert(
            sat(course, 12), "import mlcourse\nprint(mlcourse.kmeans)", after=f"{first.name}_answer"
        ),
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
    asked = [BANK[item.name] for item in key(course, 1).items]
    assert {one.lab[:2] for one in asked} == {"01", "02", "03", "04", "05"}
    assert {isinstance(one, Kind) for one in asked} == {True, False}
    assert 40 <= sum(one.minutes for one in asked) <= 44
    for folder in ("students", "worked"):
        valid = nbformat.read(course.exam(EXAM) / folder / f"{EXAM}_v001.ipynb", as_version=4)
        nbformat.validate(valid)
        MetadataValidator().validate_nb(valid)


def test_what_students_get_holds_no_key_and_checks_only_the_form(course, capsys):
    names, notebook = {}, paper(course, 1)
    exec("".join(notebook["cells"][1]["source"]), names)
    printed = (course.exam(EXAM) / "print" / f"{EXAM}_v001-paper.html").read_text(encoding="utf-8")
    assert not re.search(rf"finitely|{course.secret}|(src|href)=\"http", printed + str(notebook))

    def said(name, answer):
        names["check"](name, answer)
        return capsys.readouterr().out

    for item in key(course, 1).items:
        exec(item.solution, names)
        right = names[item.name]
        wrong = (
            (lambda *given, right=right: np.multiply(right(*given), 0)) if item.cases else np.add(right, 7)
        )
        assert said(item.name, right) == said(item.name, wrong) and "has the right" in said(item.name, right)
        for misshapen in ("text", None, [[1] * 9] * 9, [1, [2]]):
            assert "does not have" in said(
                item.name, (lambda *_, it=misshapen: it) if item.cases else misshapen
            )
        exec(item.blank, names)
        assert "not answered" in said(item.name, names[item.name])


def test_the_check_command_names_each_question_once_and_gives_no_marks(course, tmp_path):
    said = []
    for notebook in (sat(course, 1), paper(course, 1)):
        (tmp_path / "mine.ipynb").write_bytes(as_bytes(notebook))
        result = selfcheck.as_data(tmp_path, selfcheck.check_notebook(tmp_path / "mine.ipynb"))
        said.append(selfcheck.as_text(result))
        assert all(said[-1].count(f" {item.name}") == 1 for item in key(course, 1).items)
    assert said[0].count("has the right form") == len(key(course, 1).items) and "right form" not in said[1]
    assert "0 of 0" not in said[0] and "for a marker" in said[0] and "for a marker" not in said[1]


def run_cells(notebook, *options):
    """What a notebook's code prints, in a Python of its own."""
    code = ["".join(one["source"]) for one in notebook["cells"] if one["cell_type"] == "code"]
    return subprocess.run([sys.executable, *options, "-c", "\n".join(code)], capture_output=True, text=True)


def test_it_is_sat_with_numpy_alone_and_does_not_offer_mlcourse(course, tmp_path):
    notebook = sat(course, 1)
    for folder in Path(np.__file__).parents[1].glob("numpy*"):
        shutil.copytree(folder, tmp_path / folder.name, ignore=shutil.ignore_patterns("tests", "*.pyi"))
    alone = f"import sys, importlib.util\nsys.path.append({str(tmp_path)!r})"
    alone += "\nassert not importlib.util.find_spec('mlcourse')"
    done = run_cells({"cells": [{"cell_type": "code", "source": alone}, *notebook["cells"]]}, "-I", "-S")
    assert done.stdout.count("has the right form") == len(key(course, 1).items), done.stderr
    for line in ("import mlcourse", "from mlcourse import twist", "import mlcourse.algorithms.kmeans"):
        done = run_cells({"cells": [*notebook["cells"][:2], {"cell_type": "code", "source": line}]})
        assert "ModuleNotFoundError" in done.stderr


def test_an_answer_that_uses_mlcourse_goes_to_a_person(course, graded):
    first, second, *_ = (item.name for item in key(course, 8).items)
    row = graded["asks_the_grader"]
    assert (row["status"], row[first]) == ("needs_marking", "") and "uses mlcourse" in row["notes"]
    assert float(row[second]) > 0
    assert graded["used_it_aside"][first] == graded["used_it_aside"][second] == ""
    assert graded["was_refused_it"]["total"] == graded["was_refused_it"]["out_of"]


def test_each_student_is_marked_against_their_own_version(graded):
    for name in ("worked", "right", "stripped", "twice_a"):
        assert (graded[name]["status"], graded[name]["total"]) == ("graded", graded[name]["out_of"]), name
    assert graded["blank"]["total"] == "0" and float(graded["neighbour"]["total"]) < 8
    assert graded["right"]["notes"] == "version 2"


def test_the_feedback_has_their_own_question_and_its_working(course, graded):
    item = key(course, 3).items[0]
    page = (course.results(EXAM) / "feedback" / "neighbour.html").read_text(encoding="utf-8")
    assert "The automatic mark" in page and not re.search("not right yet|check again", page)
    assert f"1. {BANK[item.name].title}" in unescape(page)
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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("student_id,version,seat\ns1,7,3\n", {"s1": 7}),
        (
            "Room 4\n\nSeat;Name;Version;Student ID;Note\n3;Sam;7.0;S1;left early\n4;Al;;s2;absent\n",
            {"s1": 7},
        ),
        ("version,id\nv007,1234.0\n", {"1234": 7}),
        ("s1,7\ns2,8\n", {"s1": 7, "s2": 8}),
        ("s1,7,3\n", "headed version"),
        ("student_id,seat\ns1,7\n", "headed version"),
        ("student_id,version\ns1,seven\n", "Row 2 .* seven"),
        ("student_id,version\ns1,99\n", "does not have"),
        ("student_id,version\ns1,7\nS1,8\n", "Row 3 .* second version"),
    ],
)
def test_who_sat_which_is_read_by_its_headings(course, tmp_path, text, expected):
    shutil.copytree(course.exam(EXAM) / "keys", tmp_path / "keys")
    (tmp_path / "versions.csv").write_text(text, encoding="utf-8")
    if isinstance(expected, str):
        with pytest.raises(UserError, match=expected):
            Exam(tmp_path, None)
    else:
        assert Exam(tmp_path, None).allocated == expected


def test_a_notebook_of_another_exam_is_unreadable_even_if_it_asks_the_same_kinds(copy_of_a_course):
    course = copy_of_a_course()
    for name, kinds in (
        (EXAM, "kmeans_round,single_tree"),
        ("final", "kmeans_round"),
        ("resit", "kmeans_round,single_tree"),
    ):
        set_exam(course, name, 1, kinds=kinds)
    final, resit, bare = (
        read_notebook(course.exam(name) / "worked" / f"{name}_v001.ipynb")
        for name in ("final", "resit", "resit")
    )
    del bare["cells"][:2]
    for student, notebook in {"a": final, "b": resit, "c": bare, "d": paper(course, 1, "worked")}.items():
        hand_in(course, EXAM, student, notebook)
    (course.exam(EXAM) / "versions.csv").write_text("id,version\na,1\nb,1\nc,1\n", encoding="utf-8")
    mlcourse(course.root, "grade", EXAM)
    found = rows(course)
    for student, other in zip("abc", ("final", "resit", "perhaps resit"), strict=True):
        assert (found[student]["status"], found[student]["total"]) == ("unreadable", "")
        assert f"another exam, {other}," in found[student]["notes"]
    assert found["d"]["total"] == "5"


def test_a_correction_in_the_source_reaches_every_paper(course, tmp_path):
    copy = Course(shutil.copytree(course.root, tmp_path / "copy"))
    path, name = copy.source(EXAM) / f"{EXAM}.ipynb", key(copy, 1).items[0].name
    outline = answer(read_notebook(path), "written_1", "**Model answer.** Put right later.")
    next(one for one in outline["cells"] if one["id"] == name)["metadata"]["nbgrader"]["points"] = 7
    path.write_bytes(as_bytes(outline))
    (tmp_path / "cover.md").write_text("**CS201**, 4 May. No calculators.", encoding="utf-8")
    keys = key(copy, 1).as_json()
    assert "corrected" in mlcourse(
        copy.root, "exam", EXAM, "--versions", VERSIONS + 1, "--cover", tmp_path / "cover.md"
    )
    for number in (1, VERSIONS + 1):
        scheme = (copy.exam(EXAM) / "print" / f"{EXAM}_v{number:03}-mark-scheme.html").read_text(
            encoding="utf-8"
        )
        assert "Put right later" in scheme and "finitely many clusterings.</p>\n</div>" not in scheme
        assert all(
            words in text for words in ("7 marks", "CS201") for text in (scheme, str(paper(copy, number)))
        )
    with (copy.exam(EXAM) / "answers.csv").open(encoding="utf-8-sig") as file:
        sheet = list(csv.reader(file))
    assert len(sheet) == VERSIONS + 2 and sheet[3][2] == key(copy, 3).items[0].answer
    assert key(copy, 1).as_json() == keys


def test_a_draft_sets_nothing_and_is_what_will_be_set(copy_of_a_course):
    course = copy_of_a_course()
    said = mlcourse(course.root, "exam", EXAM, "--labs", "1-5")
    assert not course.is_exam(EXAM) and not course.source(EXAM).exists()
    draft = (course.root / "exams" / f"{EXAM}-draft-paper.html").read_bytes()
    mlcourse(course.root, "exam", EXAM, "--versions", 1, *said.splitlines()[-1].split())
    assert (course.exam(EXAM) / "print" / f"{EXAM}_v001-paper.html").read_bytes() == draft


BEYOND = "manhattan|standardi|k-means\\+\\+|(complete|average)\\W+linkage|u-matrix|silhouette|decays|glider"


@pytest.mark.parametrize("labs", ["1-5", "1-8", "3-4", "5-8", "3"])
def test_a_paper_keeps_to_the_lectures_and_gives_a_quarter_to_understanding(labs):
    bank = Bank()
    for seed in range(20):
        plan = new_plan(EXAM, Syllabus(bank, labs), 50, [], seed)
        share = sum(one.marks for one in plan.drawn if getattr(one, "understanding", False)) / plan.marks
        assert 0.18 <= share <= 0.33 and plan.minutes_needed <= 50
        assert not any(map(is_beyond, plan.drawn))
    assert any(
        is_beyond(one)
        for seed in range(9)
        for one in new_plan(EXAM, Syllabus(bank, "1-8", beyond=True), 50, [], seed).drawn
    )
    assert {
        one.name for one in new_plan(EXAM, Syllabus(bank, labs, quiz=True), 20, [], 0).drawn
    } <= QUIZ.keys()


def test_whatever_names_a_topic_beyond_the_lectures_is_marked_so():
    for one in BANK.values():
        question = one.draw(0).wording.partition("\n\n1. ")[0]
        assert is_beyond(one) or not re.search(BEYOND, question, re.I), one.name


@pytest.mark.parametrize(
    "name", ["table_update", "nearest_first", "weighted_assign", "other_u_matrix", "why_kmeans"]
)
def test_every_version_asks_about_the_same_idea_and_another_paper_may_not(name):
    def words(paper, version):
        wording = BANK[name].draw(ExamSeed(paper, version, 0)).wording.partition("```")[0]
        return frozenset(re.findall("[a-z]{3,}", wording.lower()))

    assert len({words(1, version) for version in range(8)}) == 1
    assert len({words(paper, 1) for paper in range(8)}) > 1


def test_the_version_in_a_files_name_is_no_part_of_a_students_id(course, tmp_path):
    copy = Course(shutil.copytree(course.root, tmp_path / "copy"))
    (download := tmp_path / "download").mkdir()
    for name in ("s1_midterm_v001", "Midterm_v002 - s2", "s3-midterm_v003 (1)", "midterm_v004"):
        (download / f"{name}.ipynb").write_bytes(as_bytes(sat(course, 1)))
    assert take_in(copy, EXAM, download).outcomes.keys() == {"s1", "s2", "s3", "v004"}


def test_an_exam_once_set_is_only_added_to(course, tmp_path, monkeypatch):
    copy = Course(shutil.copytree(course.root, tmp_path / "copy"))

    def files():
        return {path: path.read_bytes() for path in copy.exam(EXAM).glob("[!l]*/*")}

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


def test_another_course_draws_other_questions_and_kinds_can_be_chosen(copy_of_a_course, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from mlcourse import Drawn, Kind\n"
        "SUM = Kind('a_sum', lambda rng: Drawn(f'Double {(n := rng.integers(10**6))}.', 2 * n))",
        encoding="utf-8",
    )
    solutions = []
    for secret in (1, 2):
        course = copy_of_a_course()
        course.secret = secret
        set_exam(course, EXAM, 1, kinds=f"Kmeans_Round, other_life,{tmp_path / 'mine.py'}")
        assert [item.name for item in key(course, 1).items] == ["kmeans_round", "other_life", "a_sum"]
        solutions.append(key(course, 1).items[2].solution)
    assert solutions[0] != solutions[1]


@pytest.mark.parametrize(
    ("name", "settings", "said"),
    [
        ("03_KMeans", {"labs": "3"}, "already has"),
        ("../out", {"labs": "3"}, "Name it"),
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
        r"(?m)^  (\w+) +(by hand|understanding|coding)\*? +(\d marks?) ",
        run("mlcourse", "kinds", cwd=tmp_path).stdout,
    )
    assert {name for name, how, _ in listed if how != "coding"} == KINDS.keys() | QUIZ.keys()
    assert {name for name, how, _ in listed if how == "coding"} == TWISTS.keys()
    assert {"1 mark", "2 marks"} <= {marks for *_, marks in listed} and "1 marks" not in str(listed)


def test_a_sign_is_printed_apart_from_a_subtraction():
    assert re.findall(r"<mo( form=.prefix.)?>&#x02212;", as_mathml("(-3, -1) = x - 2")) == [
        ' form="prefix"'
    ] * 2 + [""]


def test_progress_in_an_earlier_releases_exam_shows_no_ticks(course, monkeypatch):
    item, shown = key(course, 1).items[0], []
    exam = Adaptation(EXAM, [Part(item.name, "check", 1, item.name)], forms={item.name: item.form})
    monkeypatch.setattr(student_side, "_adaptation", exam)
    monkeypatch.setattr(student_side, "_statuses", {})
    monkeypatch.setattr(student_side, "_show", lambda text, html: shown.append(html))
    student_side.check(item.name, np.add(item.key["answer"], 7))
    student_side.progress()
    assert "has the right form" in shown[-1] and LOOKS["passed"][0] not in "".join(shown)


def test_setting_an_exam_shows_its_progress_only_in_a_terminal(course, capsys, monkeypatch):
    set_exam(course, "quiet", 1, kinds="kmeans_run")
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    set_exam(course, "watched", 1, kinds="kmeans_run")
    assert "Writing" in capsys.readouterr().err
