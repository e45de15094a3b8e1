import errno
import json
import os
import sys
import sysconfig
from types import SimpleNamespace
from unittest import mock

import pytest
from nbgrader.api import get_alembic_version

from mlcourse import cli, labs, start
from mlcourse.errors import UserError
from mlcourse.grading.store.create import create_course
from mlcourse.grading.store.database import Database
from mlcourse.grading.synthetic import answer, as_bytes, blank, cell, finished
from mlcourse.marking import selfcheck
from tests.commands import run
from tests.grading.damage import FARTHEST, FILE, LAB, strip
from tests.grading.handing_in import hand_in
from tests.windows import needs_the_exchange


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_start_copies_the_labs_and_never_overwrites_work(tmp_path):
    folder = tmp_path / "mes révisions"
    run("mlcourse", "start", folder, "--no-launch", cwd=tmp_path)
    assert sorted(path.stem for path in folder.iterdir()) == list(labs.notebooks())
    (folder / FILE).write_text("my work", encoding="utf-8")
    (folder / "01_perceptron.ipynb").unlink()
    run("mlcourse", "start", folder, "--no-launch", "--solutions", cwd=tmp_path)
    assert (folder / FILE).read_text(encoding="utf-8") == "my work"
    assert (folder / "01_perceptron.ipynb").exists()
    assert b"BEGIN SOLUTION" in (folder / "solutions" / FILE).read_bytes()


def test_the_exchange_is_refused_on_windows(tmp_path, monkeypatch):
    monkeypatch.setattr(start, "sys", SimpleNamespace(platform="win32"))
    with pytest.raises(UserError, match="does not work on Windows"):
        start.connect(tmp_path, tmp_path)


@needs_the_exchange
def test_start_remembers_the_exchange(tmp_path):
    (tmp_path / "shared").mkdir()
    for more in (["--exchange", "shared"], []):
        run("mlcourse", "start", "labs", "--no-launch", *more, cwd=tmp_path)
        settings = json.loads((tmp_path / "labs" / "nbgrader_config.json").read_bytes())
        assert settings["Exchange"]["root"] == str((tmp_path / "shared").resolve())


def test_a_full_disk_is_called_that(monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device", "marks.csv")

    monkeypatch.setattr(cli, "app", full)
    monkeypatch.setitem(sys.modules, "rfc3987_syntax", None)  # so that it is put back
    with pytest.raises(SystemExit, match=r"The disk that holds marks\.csv is full"):
        cli.main()


def test_check_keeps_long_marks_apart_from_the_name():
    line = {"name": "dis_by_hand", "status": "passed", "score": 0.5, "out_of": 0.5}
    result = {"unreadable": "", "notebook": FILE, "checks": [line], "total": 0.5, "out_of": 0.5}
    assert "0.5/0.5 dis_by_hand" in selfcheck.as_text(result | {"later": [], "written": [], "notes": []})


def test_init_works_where_the_environment_has_not_been_activated(tmp_path):
    run("mlcourse", "init", "course", cwd=tmp_path, PATH=str(tmp_path))
    assert (tmp_path / "course" / "release" / LAB / FILE).exists()
    assert (tmp_path / "course" / "assistants" / f"{LAB}.html").exists()


@pytest.mark.parametrize("typed", [LAB, "3", "03", "03_KMeans", FILE, f"{LAB}/"])
def test_a_lab_can_be_named_in_several_ways(typed):
    assert labs.lab_called(typed, list(labs.notebooks())) == LAB


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["grade", "13"], "no lab called '13'"),
        (["export", "../03_kmeans"], "no lab called"),
        (["grade", LAB, "--course", "source"], "is not a course"),
        (["init", "."], "already exists"),
        (["init", "ML [2026]"], "square brackets"),
        (["start", "mlcourse.json"], "is a file"),
        (["start", "mlcourse.json/labs"], "cannot be used"),
    ],
)
def test_a_slip_gets_one_sentence_and_changes_nothing(course, arguments, said):
    before = contents(course.root)
    done = run("mlcourse", *arguments, cwd=course.root, expect=1)
    assert said in done.stderr
    assert done.stderr.count("\n") == 1
    assert contents(course.root) == before


def test_an_interrupted_init_leaves_the_folder_as_it_was(tmp_path, monkeypatch):
    def interrupt(**_):
        raise KeyboardInterrupt

    (tmp_path / ".git").mkdir()
    monkeypatch.setattr(labs, "notebooks", interrupt)
    with pytest.raises(KeyboardInterrupt):
        create_course(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [".git"]


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("mlcourse.json", '{"format": 99, "secret_seed": 1}', "newer mlcourse"),
        ("mlcourse.json", "{", "is damaged"),
        ("nbgrader_config.py", "c.Limits.seconds = ", "has a mistake"),
        ("nbgrader_config.py", "c.Limits.second = 3", "is not a limit"),
        ("gradebook.db", "not a database, though long enough to be taken for one" * 9, "gradebook"),
        (f"source/{LAB}/{FILE}", "{", "cut short or damaged"),
    ],
)
def test_a_damaged_course_is_explained(course, file, text, said):
    hand_in(course, LAB, "s1", finished(course, LAB))
    (course.root / file).write_text(text, encoding="utf-8")
    done = run("mlcourse", "grade", LAB, cwd=course.root, expect=1)
    assert said in done.stderr
    assert "Traceback" not in done.stderr


def test_a_moved_course_grades_without_a_warning(course, tmp_path):
    hand_in(
        course,
        LAB,
        "s1",
        answer(finished(course, LAB), "centroid", "def centroid(points):\n    return '\\d' is 1"),
    )
    moved = course.root.rename(tmp_path / "next year [2]")
    done = run("mlcourse", "grade", "3", "--course", moved, cwd=tmp_path)
    assert done.stderr == ""
    assert "s1" in (moved / "results" / LAB / "marks.csv").read_text(encoding="utf-8")
    assert not course.root.exists()


def test_check_gives_the_graders_view(course, tmp_path):
    stripped = finished(course, LAB)
    strip(stripped)
    (tmp_path / "mine.ipynb").write_bytes(as_bytes(stripped))
    (tmp_path / "wrong.ipynb").write_bytes(as_bytes(answer(finished(course, LAB), "assign", FARTHEST)))
    (tmp_path / "blank.ipynb").write_bytes(as_bytes(blank(course, LAB)))
    (tmp_path / "cut.ipynb").write_bytes(b"{")
    run("mlcourse", "check", "mine.ipynb", cwd=tmp_path)
    assert "farthest" in run("mlcourse", "check", "wrong.ipynb", cwd=tmp_path, expect=1).stdout.lower()

    names = [f"{name}.ipynb" for name in ("mine", "wrong", "blank", "cut", "absent")]
    mine, wrong, untouched, cut, absent = json.loads(
        run("mlcourse", "check", *names, "--json", cwd=tmp_path, expect=1).stdout
    )
    assert mine["passed"] and mine["total"] == mine["out_of"] > 0
    assert [check["name"] for check in wrong["checks"] if check["status"] != "passed"] == ["assign"]
    assert {check["status"] for check in untouched["checks"]} == {"not_attempted"}
    assert "cut short" in cut["unreadable"] and cut["total"] is None
    assert "no file" in absent["unreadable"]


def test_check_uses_the_marks_that_the_instructor_released(course, tmp_path):
    notebook = finished(course, LAB)
    cell(notebook, "lloyd")["metadata"]["nbgrader"]["points"] = 6
    (tmp_path / FILE).write_bytes(as_bytes(notebook))
    assert "18 of 18" in run("mlcourse", "check", FILE, cwd=tmp_path).stdout


def test_a_new_gradebook_has_the_version_that_nbgrader_would_give_it(course):
    with Database(course) as db:
        stored = db.rows("SELECT * FROM alembic_version")
    with mock.patch.dict(os.environ, PATH=sysconfig.get_path("scripts")):
        assert stored == [(get_alembic_version(),)]
