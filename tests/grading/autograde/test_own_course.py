"""What works for the installed labs works for an instructor's own, and what a course has dropped is gone."""

import json
import logging
import os
import shutil
import sys
import zipfile
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import pytest
from nbgrader.converters import NbGraderException

from mlcourse import Question, assess, catalogue, hint, progress, student, twist, widgets
from mlcourse.errors import UserError
from mlcourse.grading.autograde import batch
from mlcourse.grading.desk.rubrics import from_the_guide, rubric_of
from mlcourse.grading.store.course import QUIET, Course
from mlcourse.grading.synthetic import answer, as_bytes, blank, cell, finished, read_notebook
from mlcourse.manifest import Adaptation, Part
from mlcourse.marking import selfcheck
from mlcourse.marking.notebook.adapting import _places
from tests.commands import automatic_marks, mlcourse
from tests.grading.handing_in import hand_in

OWN, KMEANS, LIFE = "10_middles", "03_kmeans", "06_self_organisation"
FILE = f"lab_{OWN}.py"
MEAN = "def midpoint(values):\n    return np.mean(values)"
TWIST = """
from mlcourse import Twist, Variation
SPREAD = Exercise("spread", lambda values: np.ptp(values), random_case=lambda rng, size: (rng.normal(size=3),))
def scaled(rng):
    factor = rng.integers(2, 9)
    case = lambda rng, size: (rng.integers(0, 9, size + 1),)
    return Variation(f"Give {factor} times the spread.", "Scaled.", f"return {factor} * np.ptp(values)", case)
SCALED = Twist("scaled_spread", scaled, original="spread", title="A scaled spread")
"""


@pytest.fixture(autouse=True)
def new_kernel(monkeypatch):
    monkeypatch.setattr(student, "_statuses", {})
    monkeypatch.setattr(student, "_adaptation", Adaptation())
    monkeypatch.setattr(catalogue, "running", {})
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)


@pytest.fixture(scope="module")
def adopted(copy_of_a_course):
    """A course that has dropped lab 06, renamed lab 05, and added a lab with a twist and a private kind."""
    course = copy_of_a_course()
    shutil.rmtree(course.source(LIFE))
    course.source("05_hierarchical").rename(course.source("05_trees"))
    mlcourse(course.root, "new", OWN)
    append(course.source(OWN) / FILE, TWIST)
    private = (
        "from mlcourse import Drawn, Kind\nHIDDEN = Kind('hidden', lambda rng: Drawn('?', rng.integers(99)))"
    )
    append(course.source(OWN) / "private_exam.py", private)
    course.generate(OWN)
    return course


@pytest.fixture
def own(adopted, tmp_path):
    return Course(shutil.copytree(adopted.root, tmp_path / "course"))


def append(path, text):
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def edit(course, lab, old, new, file=None):
    path = course.source(lab) / (file or f"{lab}.ipynb")
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def open_the_lab(lab):
    cells = read_notebook(Path(f"{lab}.ipynb"))["cells"]
    exec(next(one["source"] for one in cells if one["cell_type"] == "code"), {})


def released_with(course, lab, caplog):
    QUIET.addHandler(caplog.handler)
    try:
        with caplog.at_level(logging.WARNING, QUIET.name):
            course.generate(lab)
    finally:
        QUIET.removeHandler(caplog.handler)
    return "".join(line for line in caplog.messages if not line.startswith("Removing existing"))


def test_a_new_lab_releases_without_a_remark_and_is_graded_as_its_cards_say(own, caplog, tmp_path):
    assert released_with(own, OWN, caplog) == ""
    assert "np.max" not in str(blank(own, OWN)) + (own.release(OWN) / FILE).read_text()
    work = {
        "right": answer(finished(own, OWN), "mean_by_hand", "mean_by_hand = 14.33"),
        "wrong": answer(answer(finished(own, OWN), "midpoint", MEAN), "mean_by_hand", "mean_by_hand = 20.5"),
    }
    for who, notebook in work.items():
        hand_in(own, OWN, who, notebook)
    batch.grade(own, OWN)
    folder = shutil.copytree(own.release(OWN), tmp_path / "mine")
    for who, marks, mistakes in (("right", [2, 1], [None, None]), ("wrong", [0, 0], ["mean", "midpoint"])):
        (folder / f"{OWN}.ipynb").write_bytes(as_bytes(work[who]))
        for record in (own.record(OWN, who), selfcheck.check_notebook(folder / f"{OWN}.ipynb")):
            assert [(one.score, one.mistake) for one in record.answers[:2]] == list(
                zip(marks, mistakes, strict=True)
            )
    (folder / FILE).unlink()
    assert f"needs the file {FILE}" in selfcheck.check_notebook(folder / f"{OWN}.ipynb").unreadable


@pytest.mark.parametrize("lab", [OWN, KMEANS])
def test_the_instructors_prose_is_not_taken_for_a_students_written_answer(own, lab):
    notebook = read_notebook(own.source(lab) / f"{lab}.ipynb")
    if lab == KMEANS:
        added = read_notebook(own.source(OWN) / f"{OWN}.ipynb")["cells"][-5:-2]
        last = max(at for at, one in enumerate(notebook["cells"]) if "Model answer" in one["source"])
        notebook["cells"][last + 1 : last + 1] = added
        (own.source(lab) / f"{lab}.ipynb").write_bytes(as_bytes(notebook))
        own.generate(lab)
    record = selfcheck.check_notebook(own.release(lab) / f"{lab}.ipynb")
    assert "wild_value" in [one.name for one in record.answers] and not record.notes
    assert {one.status for one in record.answers} == {"not_attempted"}


@pytest.mark.parametrize("asked", ["to the nearest hundredth", "to 2 d.p.", "To **two** places"])
def test_rounding_is_read_from_the_wording(asked):
    assert _places(Question("mean"), "".join(asked.split())) == {"mean": 2}


def test_a_dropped_lab_is_not_copied_from_a_zip(adopted, tmp_path):
    archive = shutil.make_archive(tmp_path / "release", "zip", adopted.root, "release")
    mlcourse(tmp_path, "start", "labs", "--from", archive, "--no-launch")
    assert (tmp_path / "labs" / OWN).is_dir() and adopted.release(LIFE).is_dir()
    assert not (tmp_path / "labs" / LIFE).exists()


def test_a_student_gets_the_course_and_everything_follows_it(adopted, tmp_path, capsys):
    mlcourse(tmp_path, "start", "labs", "--from", adopted.root / "release", "--no-launch")
    assert not [*tmp_path.glob("labs/*.ipynb"), *tmp_path.glob("labs/06*"), *tmp_path.rglob("private_*")]
    with chdir(tmp_path / "labs" / OWN):
        open_the_lab(OWN)
        hint("midpoint"), hint("midpoint")
        assert assess("midpoint", lambda values: values.mean()).mistake == "mean"
        student.check("mean_by_hand", 14.33)
        progress()
        said = capsys.readouterr().out
        assert "Hint 2 of 2" in said and f"{OWN}: 1 of 2 passed, 1 written answer to do" in said
        assert (
            assess(drawn := twist(10, seed=1), lambda values: values.max() - values.min()).status == "failed"
        )
        assert "times the spread" in drawn.wording
    with chdir(tmp_path / "labs" / "09_revision"):
        assert [kind.name for kind in widgets.practice(10).kinds] == ["midpoint_of_five"]
        for drawable in (widgets.practice().kinds, widgets.practice("1-10").kinds, widgets.quiz().cards):
            assert {OWN, KMEANS} <= {one.lab for one in drawable} and LIFE not in {
                one.lab for one in drawable
            }
        with pytest.raises(ValueError, match="no lab"):
            twist(6)


def test_exams_and_the_list_of_kinds_follow_the_course(own):
    listed = mlcourse(own.root, "kinds")
    assert "midpoint_of_five" in listed and "hidden" in listed and "life_" not in listed
    assert "05_trees\n  cluster_linkages" in listed
    assert "life" not in mlcourse(own.root, "exam", "all", "--labs", "1-8", "--minutes", 300).lower()
    assert "midpoint_of_five" in mlcourse(own.root, "exam", "final", "--labs", "1,10")
    mlcourse(
        own.root,
        "exam",
        "final",
        "--kinds",
        "midpoint_of_five,hidden,quiz_10_1,scaled_spread",
        "--versions",
        2,
    )
    worked = read_notebook(own.exam("final") / "worked" / "final_v001.ipynb")
    hand_in(own, "final", "ann", worked)
    hand_in(
        own, "final", "bo", answer(worked, "scaled_spread", "def scaled_spread(v):\n    return np.ptp(v)")
    )
    batch.grade(own, "final")
    marks = automatic_marks(own, "final")
    assert marks["ann"] == {"midpoint_of_five": 2, "hidden": 2, "quiz_10_1": 1, "scaled_spread": 4}
    assert marks["bo"]["scaled_spread"] is None


def test_release_writes_the_assistants_page_and_the_rubric_starts_from_the_guide(own):
    edit(own, OWN, "Only two values should count.", "Just the ends count.", FILE)
    (stale := own.root / "assistants" / f"{LIFE}.html").write_text("For the lab's assistants.")
    own.generate(OWN)
    page = (own.root / "assistants" / f"{OWN}.html").read_text(encoding="utf-8")
    assert "Just the ends count." in page and "Which two of the values matter?" in page and not stale.exists()
    question = own.read_lab(OWN).items[OWN, "wild_value"]
    assert [(item.marks, item.label[:4]) for item in rubric_of(own, question).items] == [
        (1, "Says"),
        (1, "Expl"),
    ]


@pytest.mark.parametrize(
    ("guide", "marks"),
    [
        ("One mark for the choice. One mark for why. A guess earns nothing.", [1, 1]),
        ("1. The choice (0.5 marks)\n2. The reason [1.5 pts]", [0.5, 1.5]),
        ("One mark for each reason, up to two.", []),
    ],
)
def test_a_guide_gives_a_rubric_only_if_its_marks_add_up(adopted, guide, marks):
    question = replace(adopted.read_lab(OWN).items[OWN, "wild_value"], guide=guide)
    assert [item.marks for item in from_the_guide(question).items] == marks


def test_release_tells_the_author_where_a_check_could_give_a_wrong_mark(own, caplog):
    edit(own, OWN, "values.mean()", "np.min(values) + np.ptp(values) / 2", FILE)
    edit(own, OWN, "    return (np.min", "    if len(values) == 0: return 0\\n    return (np.min")
    edit(own, OWN, " Give it to two decimal places.", "")
    edit(own, OWN, "the mean (1 mark)", "the mean (3 marks)")
    edit(
        own,
        OWN,
        "greatest value.",
        "greatest value.\\n    >>> midpoint(np.array([1, 2, 6]))\\n    3.0\\n    ",
    )
    said = released_with(own, OWN, caplog)
    assert '(3 marks)" does not match its cells, whose marks add up to 1.' in said and "(2 marks)" not in said
    assert "the docstring's example shows 3.0" in said
    assert "the mistake mean gives the right result on every case" in said
    assert "still passes with `if False and len(values) == 0:`" in said
    assert "rounds the answer to 14.333 gets 0" in said


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("import numpy", "import nompy", "^[^']*py cannot be loaded: .*No module named 'nompy'"),
        ('    "midpoint",', '    "middle",', "Define your own in a Python file"),
        ("min(values), max", "mni(values), max", "mni"),
    ],
)
def test_a_lab_whose_file_has_a_mistake_is_not_released(own, old, new, cause):
    edit(own, OWN, old, new, FILE)
    with pytest.raises(NbGraderException, match=cause):
        own.generate(OWN)


def test_a_stock_exercise_is_varied_with_what_builds_on_it(course, tmp_path):
    euclid, path = finished(course, KMEANS), course.source(KMEANS) / f"{KMEANS}.ipynb"
    body = "return np.abs(X[:, None] - centroids).sum(axis=2).argmin(axis=1)"
    solution = f"def assign(X, centroids):\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
    notebook = answer(read_notebook(path), "assign", solution)
    wording = notebook["cells"][[one["source"] for one in notebook["cells"]].index(solution) - 1]
    wording["source"] += " Use Manhattan distance."
    path.write_bytes(as_bytes(notebook))
    with pytest.raises(NbGraderException, match=r'vary\("assign"\)'):
        course.generate(KMEANS)
    append(
        course.source(KMEANS) / "mine.py", "from mlcourse import vary\nA = vary('assign', hints=['Blocks.'])"
    )
    hand_in(course, KMEANS, "early", euclid)
    batch.grade(course, KMEANS)
    assert automatic_marks(course, KMEANS)["early"]["assign"] == 3  # It has not been released yet.
    course.generate(KMEANS)
    manhattan = finished(course, KMEANS)
    hand_in(course, KMEANS, "new", manhattan)
    old = next(one for one in euclid["cells"] if one["source"].startswith("def assign"))["source"]
    hand_in(course, KMEANS, "stubborn", answer(json.loads(as_bytes(manhattan)), "assign", old))
    batch.grade(course, KMEANS)
    marks = automatic_marks(course, KMEANS)
    assert [marks[who]["assign"] for who in ("new", "stubborn", "early")] == [3, 0, None]
    (mine := course.release(KMEANS) / f"{KMEANS}.ipynb").write_bytes(as_bytes(manhattan))
    assert selfcheck.as_data(mine, selfcheck.check_notebook(mine))["passed"]
    assert marks["new"]["lloyd"] == marks["stubborn"]["lloyd"] > 0
    assert not [one.name for one in course.record(KMEANS, "new").answers if "does not pass" in one.message]


def test_a_solution_that_a_student_has_packed_never_runs_outside_their_process(own, tmp_path):
    program = f"open({str(tmp_path / 'ran')!r}, 'w')"
    notebook, parts = finished(own, OWN), [Part("assign", "check", 1, "assign")]
    notebook["cells"][1]["source"] = "import numpy as np\nfrom mlcourse import check" + (
        Adaptation(OWN, solutions={"midpoint": program, "assign": program}).lines + "\ncheck('assign', len)"
    )
    hand_in(own, OWN, "ann", notebook)
    batch.grade(own, OWN)
    assert automatic_marks(own, OWN)["ann"]["midpoint"] == 2 and not (tmp_path / "ran").exists()
    program = f"import os\nif os.getpid() == {os.getpid()}: {program}"
    notebook["cells"][1]["source"] = (
        "import mlcourse" + Adaptation(OWN, parts, solutions={"assign": program}).lines
    )
    notebook["cells"].append(cell(blank(own, KMEANS), "assign"))
    assert selfcheck.check_notebook(hand_in(own, OWN, "ann", notebook)).answers
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("inside", ["", "release/", "My course/release/"])
def test_starting_again_brings_what_is_new_and_never_overwrites_work(own, tmp_path, inside):
    def start(*labs):
        with zipfile.ZipFile(tmp_path / "labs.zip", "w") as archive:
            for path in (path for lab in labs for path in own.release(lab).iterdir()):
                archive.write(path, f"{inside}{path.parent.name}/{path.name}")
            archive.writestr("../outside.ipynb", "")
        return mlcourse(tmp_path, "start", "mine", "--from", "labs.zip", "--no-launch")

    start(OWN)
    (work := tmp_path / "mine" / OWN / f"{OWN}.ipynb").write_text("my work")
    assert "1 new lab: 03_kmeans." in (said := start(OWN, KMEANS)) and "updates/" not in said
    for name in (FILE, work.name):
        append(own.release(OWN) / name, "\n")
    assert "updates/" in start(OWN, KMEANS) and work.read_text() == "my work"
    assert work.with_name(FILE).read_bytes() == (own.release(OWN) / FILE).read_bytes()
    mlcourse(tmp_path, "start", "mine", "--no-launch")
    assert not [*tmp_path.glob("mine/*.ipynb"), *tmp_path.rglob("outside*")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["start", "x", "--from", "source"], "holds the answers"),
        (["start", "x", "--from", "mlcourse.json"], "not a folder, or a zip"),
        (["start", "x", "--from", "exchange"], "has no labs"),
        (["start", "x", "--from", "nowhere"], "no folder or zip"),
        (["new", OWN.upper()], "already has"),
        (["new", "../up"], "letters, digits"),
    ],
)
def test_a_slip_is_refused_with_its_cause(adopted, arguments, cause):
    with pytest.raises(UserError, match=cause):
        mlcourse(adopted.root, *arguments)
    assert not (adopted.root / "x").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange there")
def test_with_an_exchange_there_is_no_second_copy_to_fill_in(tmp_path):
    mlcourse(tmp_path, "start", "labs", "--no-launch")
    append(tmp_path / "labs" / f"{KMEANS}.ipynb", " ")
    for more in (["--exchange", tmp_path], []):
        assert "03_kmeans.ipynb is not your course's copy" in mlcourse(
            tmp_path, "start", "labs", "--no-launch", *more
        )
        assert [path.stem for path in tmp_path.glob("labs/*.ipynb")] == [KMEANS]


@pytest.mark.parametrize(
    ("name", "copied"),
    [
        (f"{OWN}.ipynb.bak", f"{OWN}.ipynb"),
        ("old/export.html", f"{OWN}.ipynb"),
        (f"{OWN}.pdf", FILE),
        ("Copy of private_exam.py", "private_exam.py"),
        ("private_exam.py.bak", "private_exam.py"),
    ],
)
def test_a_stray_copy_of_the_answers_is_not_released(own, name, copied):
    (stray := own.source(OWN) / name).parent.mkdir(exist_ok=True)
    shutil.copy(own.source(OWN) / copied, stray)
    with pytest.raises(NbGraderException, match="seems to hold answers"):
        own.generate(OWN)
    assert not (own.release(OWN) / name).exists()


def test_a_model_answer_in_an_ordinary_cell_is_not_released(own):
    notebook = read_notebook(path := own.source(OWN) / f"{OWN}.ipynb")
    notebook["cells"].append(cell(notebook, "wild_value") | {"metadata": {}, "id": "copy"})
    path.write_bytes(as_bytes(notebook))
    with pytest.raises(NbGraderException, match="outside an answer cell"):
        own.generate(OWN)


def test_a_right_answer_to_a_question_as_it_was_goes_to_a_person(own):
    hand_in(own, OWN, "early", finished(own, OWN))
    hand_in(own, OWN, "wrong", answer(finished(own, OWN), "midpoint", MEAN))
    edit(own, OWN, "1, 2 and 40", "1, 2 and 42")
    edit(own, OWN, "43 / 3", "45 / 3")
    own.generate(OWN)
    hand_in(own, OWN, "later", answer(finished(own, OWN), "mean_by_hand", "mean_by_hand = 14.33"))
    batch.grade(own, OWN)
    scores = {who: [one.score for one in own.record(OWN, who).answers[:2]] for who in own.students(OWN)}
    assert scores == {"early": [2, None], "wrong": [0, None], "later": [2, 0]}
