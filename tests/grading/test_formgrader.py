"""A running formgrader, and a student's Assignment List, on a course that `grade` made."""

import base64
import json
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect

from mlcourse import start
from mlcourse.grading.synthetic import answer, as_bytes, cell, finished
from tests import browser
from tests.grading.damage import FARTHEST, FILE, LAB, WRITTEN
from tests.grading.downloads import configure, export, grade, marks, saved
from tests.grading.handing_in import hand_in
from tests.grading.small_course import QUESTION, copied, feedback, mark, paste, picture, reword
from tests.windows import needs_the_exchange

pytestmark = pytest.mark.xdist_group("formgrader")
LINKS = (
    "[see](javascript:f()) [again][r] <javascript:f()> <a href='javascript:f()'>here</a> "
    "$\\href{javascript:f()}{x}$ and [a source](https://example.org/k)\n\n[r]: JavaScript:f()"
)


@pytest.fixture(scope="module")
def course(small_course, tmp_path_factory):
    """Graded from a download with no times."""
    folder = tmp_path_factory.mktemp("formgrader")
    course = copied(small_course, folder / "course")
    configure(course, f"c.Exchange.cache = {str(folder / 'cache')!r}")
    drawn = finished(course, LAB)
    paste(
        cell(drawn, WRITTEN), 41, f"It falls, as $\\sum_i x_i^2$ shows. {LINKS}\n\n![](attachment:image.png)"
    )
    below = '<img src="attachment:image.png" width=50>\n\n![](figures/my%20plot.png)'
    drawn["cells"].append(paste({"cell_type": "markdown", "metadata": {}}, 42, below))
    files = {f"{student}/{FILE}": as_bytes(finished(course, LAB)) for student in ("breaks", "late", "edits")}
    files |= {f"draws/{FILE}": as_bytes(drawn), "draws/figures/my plot.png": base64.b64decode(picture(43))}
    grade(course, saved(folder, "class.zip", files))
    return course


@pytest.fixture(scope="module")
def server(course):
    with browser.jupyterlab(course.root) as lab:
        yield lab


def ask(server, path, method="GET", **body):
    headers = {"Authorization": f"token {server.token}"}
    data = None if method == "GET" else json.dumps(body).encode()
    request = Request(f"{server.url}/{path}", data, headers, method=method)
    with build_opener(ProxyHandler({})).open(request, timeout=5 * browser.PATIENCE) as response:
        return response.read().decode()


def api(server, path, method="GET", **body):
    return json.loads(ask(server, f"formgrader/api/{path}", method, **body))


def press(server, path):
    done = api(server, path, "POST")
    assert done["success"], done


def notebook_of(course, student):
    with course.gradebook() as gradebook:
        return gradebook.find_submission_notebook(LAB, LAB, student).id


def page_of(server, course, student):
    return ask(server, f"formgrader/submissions/{notebook_of(course, student)}/")


@pytest.mark.parametrize("time", [None, "", "last Tuesday-ish"])
def test_the_lists_open_when_times_are_unknown(server, course, time):
    if time is not None:
        (course.submitted(LAB, "edits") / "timestamp.txt").write_text(time, encoding="utf-8")
    assert [one["autograded"] for one in api(server, f"submissions/{LAB}")] == [True] * 4
    assert len(api(server, "students")) == 4
    assert api(server, "student_submissions/edits")[0]["score"] == 5


def test_autograde_marks_work_with_an_extension_and_no_due_date(server, course):
    hand_in(
        course, LAB, "late", answer(finished(course, LAB), "assign", FARTHEST), time="2026-03-03 12:00:00"
    )
    export(course, due="2026-03-02 17:00", extensions=["late=2 days"])
    api(server, f"assignment/{LAB}", "PUT", duedate_notimezone=None, duedate_timezone=None)
    press(server, f"submission/{LAB}/late/autograde")
    assert api(server, f"submission/{LAB}/late")["score"] == 2
    assert "farthest" in page_of(server, course, "late").lower()


def test_an_unreadable_resubmission_is_not_shown_as_the_earlier_work(server, course):
    hand_in(course, LAB, "breaks", b'{\n<<<<<<< HEAD\n "cells": []\n=======\n>>>>>>> main\n}')
    done = api(server, f"submission/{LAB}/breaks/autograde", "POST")
    assert not done["success"] and "git conflict markers" in done["log"]
    page = page_of(server, course, "breaks")
    assert "could not be read" in page and "git conflict markers" in page and "synthetic answer" not in page


def test_the_autograde_button_does_not_pass_for_a_person_looking_again(server, course):
    mark(course, "edits", WRITTEN, 2)
    (course.submitted(LAB, "edits") / FILE).unlink()
    hand_in(course, LAB, "edits", answer(finished(course, LAB), WRITTEN, "Other words."), name="mine.ipynb")
    for _ in range(2):
        press(server, f"submission/{LAB}/edits/autograde")
    export(course)
    assert marks(course)["edits"]["status"] == "needs_marking"
    (waiting,) = [
        one
        for one in api(server, f"grades?submission_id={notebook_of(course, 'edits')}")
        if one["needs_manual_grade"]
    ]
    api(server, f"grade/{waiting['id']}", "PUT", manual_score=2)  # Resolve
    export(course)
    assert (marks(course)["edits"]["status"], marks(course)["edits"]["total"]) == ("graded", "7")


def test_the_marker_and_the_student_see_pictures_formulae_new_prose_and_no_harmful_link(server, course):
    reword(course, QUESTION.replace("stpo", "stop"))
    export(course)
    with browser.chromium() as page:
        page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())

        def look_at(answer):
            pictures = answer.locator("img")
            expect(pictures).to_have_count(3)
            assert pictures.evaluate_all("all => all.map(one => one.naturalWidth)") == [41, 42, 43]
            assert answer.locator("[href]").evaluate_all("all => all.map(one => one.href)") == [
                "https://example.org/k"
            ]
            expect(answer.locator("math").first).to_be_visible()
            assert "attachment:" not in answer.inner_text()
            expect(page.get_by_text("algorithm stop in the end")).to_be_visible()

        page.set_extra_http_headers({"Authorization": f"token {server.token}"})
        page.goto(f"{server.url}/formgrader/submissions/{notebook_of(course, 'draws')}/")
        look_at(page.locator(".nbgrader_cell .text_cell_render"))
        page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments.loaded")
        page.locator(f"textarea#{WRITTEN}-comment").fill("**Good**, but why is $J \\ge 0$?")
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator(f"textarea#{WRITTEN}-comment").blur()
        export(course)
        page.set_content(feedback(course, "draws"))
        look_at(page.locator(".words"))
        expect(page.locator(".comment strong")).to_have_text("Good")
        expect(page.locator(".comment math")).to_be_visible()


@needs_the_exchange
def test_a_student_gets_their_lab_and_our_feedback_through_the_exchange(server, course, tmp_path):
    def assignment_list(action, **fields):
        query = "".join(f"&{name}={value}" for name, value in fields.items())
        done = json.loads(ask(student, f"{action}?course_id=mlcourse{query}", "POST" if fields else "GET"))
        assert done["success"], done
        return done["value"]

    start.connect(tmp_path)
    with browser.jupyterlab(tmp_path) as student:
        assert assignment_list("assignments") == []
        start.connect(tmp_path, course.root / "exchange")
        press(server, f"assignment/{LAB}/release")
        assert [one["assignment_id"] for one in assignment_list("assignments")] == [LAB]
        assignment_list("assignments/fetch", assignment_id=LAB)
        totals = []
        for work in (finished(course, LAB), answer(finished(course, LAB), "assign", FARTHEST)):
            (tmp_path / LAB / FILE).write_bytes(as_bytes(work))
            assignment_list("assignments/submit", assignment_id=LAB)
            press(server, f"assignment/{LAB}/collect")
            (export if totals else grade)(course)
            (who,) = marks(course).keys() - {"breaks", "late", "edits", "draws"}
            totals.append(marks(course)[who]["total"])
        assert totals == ["5", "2"]
        mark(course, who, WRITTEN, 1.5)
        press(server, f"assignment/{LAB}/generate_feedback")
        press(server, f"assignment/{LAB}/release_feedback")
        assignment_list("assignments/fetch_feedback", assignment_id=LAB)
    (page,) = (tmp_path / LAB / "feedback").rglob("*.html")
    export(course)
    assert page.read_text(encoding="utf-8") == feedback(course, who)
    assert "<b>3.5</b>" in feedback(course, who)
