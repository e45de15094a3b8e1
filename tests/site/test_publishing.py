"""A course's site and an exam's hold what students are given and nothing else, and bad input harms nothing."""

import json
import re
import shutil
import sys
import zipfile
from html import unescape

import pytest
from playwright.sync_api import expect

from mlcourse import labs
from mlcourse.errors import UserError
from mlcourse.files import files_by_name
from mlcourse.formulae import as_mathml
from mlcourse.grading.synthetic import finished, read_notebook
from tests.commands import automatic_marks, mlcourse
from tests.grading.autograde.test_own_labs import LAB, write_the_lab
from tests.grading.handing_in import hand_in
from tests.site import visitor
from tests.site.visitor import pyodide, served, type_in, visit

STUDENT = "quillfeather"


@pytest.fixture(scope="module")
def taught(copy_of_a_course):
    """A course with a lab of its own, a private exercise, a student and an exam. Two labs are released."""
    course = copy_of_a_course()
    write_the_lab(course)
    course.generate(LAB)
    hand_in(course, "00_start_here", STUDENT, finished(course, "00_start_here"))
    for lab in course.labs():
        if lab not in (LAB, "09_revision"):
            shutil.rmtree(course.release(lab), ignore_errors=True)
    (course.release(LAB) / "notes.txt").symlink_to(course.source(LAB) / "private_exercises.py")
    mlcourse(course.root, "exam", "midterm", "--labs", "3", "--minutes", "20", "--versions", "2")
    return course


def everything_in(site):
    """Return each file's bytes by its name, with the files inside each archive."""
    found = {
        path.relative_to(site).as_posix(): path.read_bytes() for path in site.rglob("*") if path.is_file()
    }
    for name in [name for name in found if name.endswith((".whl", ".zip"))]:
        with zipfile.ZipFile(site / name) as archive:
            found |= {f"{name}/{inside}": archive.read(inside) for inside in archive.namelist()}
    return found


def assert_nothing_private(found, course):
    worked = read_notebook(course.exam("midterm") / "worked" / "midterm_v001.ipynb")["cells"]
    workings = [one["source"] for one in worked if one["id"].endswith("_working")]
    assert workings
    secrets = [
        str(course.secret),
        STUDENT,
        "RADIUS = Ex",
        "max(values) - midpoint(values)",
        course.root.parent.name,
    ]
    for secret in {*secrets, *workings, *(json.dumps(one)[1:-1] for one in workings)}:
        assert [name for name, content in found.items() if secret.encode() in content] == [], secret
    private = {path.read_bytes() for path in course.exam("midterm").glob("[kwp]*/*.*")}
    assert private and private.isdisjoint(found.values())


@pytest.mark.slow
@pytest.mark.xdist_group("published")
def test_a_courses_site_is_its_releases_and_its_own_lab_works(taught, tmp_path):
    site = tmp_path / "site"
    for name in (
        ".mlcourse-site",
        "CNAME",
        "labs/withdrawn.html",
    ):  # as an earlier build and its owner left it
        (site / name).parent.mkdir(exist_ok=True, parents=True)
        (site / name).write_text("kept")
    assert "2 labs" in mlcourse(tmp_path, "site", site, "--course", taught.root, "--pyodide", pyodide())
    assert (site / "CNAME").read_text() == "kept" and not (site / "labs/withdrawn.html").exists()
    published = [name for name in files_by_name(site / "app" / "files") if name != labs.LISTING]
    assert published == ["09_revision/09_revision.ipynb", f"{LAB}/{LAB}.ipynb", f"{LAB}/spread_exercises.py"]
    assert_nothing_private(everything_in(site), taught)

    with served(site) as server, visit() as page:
        page.goto(server.url)
        page.get_by_role("link", name=LAB).click()
        page.get_by_role("link", name="Open the notebook").click()
        visitor.wait_for_notebook(page)
        type_in(page, "def midpoint", "def midpoint(values): return values.mean()")
        said, _ = visitor.check_and_download(page, tmp_path)
        assert said == ["midpoint: not right yet", "radius: judged when you hand in"]
        expect(page.locator(".jp-Notebook")).to_contain_text("every value pulls on")


@pytest.mark.slow
@pytest.mark.xdist_group("published")
def test_an_exams_site_has_numpy_and_the_blank_versions_alone(taught, tmp_path):
    site = tmp_path / "site"
    mlcourse(taught.root, "site", site, "--exam", "midterm", "--pyodide", pyodide())
    found = everything_in(site)
    assert_nothing_private(found, taught)
    assert [*files_by_name(site / "app" / "files")] == ["midterm_v001.ipynb", "midterm_v002.ipynb"]
    assert [name for name in found if "mlcourse" in name] == [".mlcourse-site"]

    worked = read_notebook(taught.exam("midterm") / "worked" / "midterm_v002.ipynb")["cells"]
    answer = next(one for one in worked if one["id"].endswith("_answer"))
    name = answer["id"].removesuffix("_answer")
    with served(site) as server, visit() as page:
        page.goto(server.url)
        page.get_by_role("link", name="Version 2").click()
        visitor.wait_for_notebook(page)
        blank = next(one for one in visitor.cells(page) if one["id"] == answer["id"])
        type_in(page, blank["source"], answer["source"])
        said, download = visitor.check_and_download(page, tmp_path)
    assert said[0].startswith(f"{name}: has the right form") and "not answered yet" in said[1]
    hand_in(taught, "midterm", "s2", download.read_bytes(), name=download.name)
    mlcourse(taught.root, "grade", "midterm")
    assert [one for one, mark in automatic_marks(taught, "midterm")["s2"].items() if mark] == [name]


@pytest.mark.parametrize(
    ("arguments", "refusal"),
    [
        (["source"], "holds other things"),
        (["mlcourse.json"], "holds other things"),
        (["release/site", "--course", "."], "somewhere else"),
        (["site", "--course", "source"], "not a course"),
        (["site", "--course", ".", "--solutions"], "never published"),
        (["site", "--exam", "3"], "not an exam"),
        (["site", "--exam", "finals"], "no lab called"),
        (["site", "--pyodide", "source"], "not a whole Pyodide"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(course, arguments, refusal):
    before = set(course.root.rglob("*"))
    with pytest.raises(UserError, match=refusal):
        mlcourse(course.root, "site", *arguments)
    assert set(course.root.rglob("*")) == before


def test_a_damaged_or_empty_release_is_refused(course):
    (course.release("03_kmeans") / "03_kmeans.ipynb").chmod(0o600)
    (course.release("03_kmeans") / "03_kmeans.ipynb").write_text("{")
    with pytest.raises(UserError, match="03_kmeans.ipynb is not a notebook"):
        mlcourse(course.root, "site", "site", "--course", ".")
    course.release("").rename(course.root / "withdrawn")
    with pytest.raises(UserError, match="has no labs"):
        mlcourse(course.root, "site", "site", "--course", ".")


def test_without_jupyterlite_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "jupyterlite_core", None)
    with pytest.raises(UserError, match=r"pip install \"\.\[site\]\""):
        mlcourse(tmp_path, "site", "site")


def test_a_starred_operator_is_shown_without_its_star():
    shown = unescape(re.sub("<.*?>", "", as_mathml(r"\operatorname*{arg\,min}_j")))
    assert shown == "argminj"
