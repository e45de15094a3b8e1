"""Each lab's assistants get a page that is read off the course's own copy of the lab."""

import html
import re
import shutil

import pytest

from mlcourse import content, labs
from mlcourse.grading.results.assistants import write_assistants_pages
from mlcourse.grading.store.course import EXAM, Course
from tests.commands import mlcourse
from tests.labs.reading import LABS, MARKED, prose


def course_of(folder, names):
    (folder / "nbgrader_config.py").touch()
    course = Course(folder, read_only=True)  # so that it makes no gradebook, which takes seconds
    for lab in names:
        course.source(lab).mkdir(parents=True)
        shutil.copy(labs.notebooks(solutions=True)[lab], course.source(lab))
    return course


def words(path):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", path.read_text(encoding="utf-8"))).split())


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    written = write_assistants_pages(course_of(tmp_path_factory.mktemp("course"), LABS))
    return {path.stem: words(path) for path in written}


@pytest.mark.parametrize("lab", MARKED)
def test_has_the_times_the_end_of_the_core_the_mistakes_and_what_to_ask(pages, lab):
    page = pages[lab]
    assert all(time in page for time in re.findall(r"\d+ min\b", prose(lab)))
    assert "The core ends where Going further (optional) begins" in page
    assert page.index("Written answer") < page.index("The core ends here") < page.index("Challenge")
    assert page.count("Predict.") == prose(lab).count("**Predict.**") > 0
    assert page.count("Try it.") == prose(lab).count("**Try it.**")
    for task in (*content.LABS[lab], *content.EXTRAS[lab]):
        said = [*task.hints, *{mistake.name: mistake.advice for mistake in task.mistakes}.values()]
        assert [text for text in said if text.replace("`", "") not in page] == []


def test_follows_the_instructors_edits_and_keeps_their_text_as_text(tmp_path):
    course = course_of(tmp_path, ["03_kmeans"])
    [notebook] = course.source("03_kmeans").iterdir()
    text = notebook.read_text(encoding="utf-8").replace("75 min", "99 min <script>f()</script>")
    notebook.write_text(text.replace('check(\\"centroid\\"', 'check(\\"middle\\"'), encoding="utf-8")
    [path] = write_assistants_pages(course)
    assert '<a href="#part-2">1. The centroid</a>' in path.read_text(encoding="utf-8")
    assert "99 min" in words(path) and "<script" not in path.read_text(encoding="utf-8")
    assert content.find("centroid").hints[0].replace("`", "") not in words(path)


def test_is_written_afresh_with_the_results(course):
    mlcourse(course.root, "grade", "03_kmeans")
    assert "The core ends here" in words(course.root / "assistants" / "03_kmeans.html")


def test_an_exam_gets_none(tmp_path):
    course = course_of(tmp_path, LABS[:1])
    course.exam(LABS[0]).mkdir(parents=True)
    (course.exam(LABS[0]) / EXAM).touch()
    assert write_assistants_pages(course) == []


def test_a_damaged_lab_does_not_stop_the_others(tmp_path):
    course = course_of(tmp_path, LABS[:2])
    next(course.source(LABS[0]).iterdir()).write_text("{", encoding="utf-8")
    pages = {path.stem: words(path) for path in write_assistants_pages(course)}
    assert "The core ends here" in pages[LABS[1]]
