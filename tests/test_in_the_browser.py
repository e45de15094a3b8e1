"""A student in JupyterLab and an instructor in formgrader. MLCOURSE_COMMAND names another installation to try."""

import csv
import os
import sys
import time

import pytest
from playwright.sync_api import expect

from mlcourse.grading.synthetic import answer, finished
from tests import browser
from tests.commands import automatic_marks, run
from tests.grading.damage import FARTHEST, FILE, LAB
from tests.grading.handing_in import hand_in

pytestmark = pytest.mark.xdist_group("journeys")

MLCOURSE = (
    [os.environ["MLCOURSE_COMMAND"]]
    if "MLCOURSE_COMMAND" in os.environ
    else [sys.executable, "-m", "mlcourse"]
)
NEAREST = "def assign(X, centroids): return [np.argmin(((centroids - 1.0 * x) ** 2).sum(axis=1)) for x in X]"


def index_of(page, start):
    cells = "window.jupyterapp.shell.currentWidget.content.widgets"
    return page.evaluate(
        f"start => {cells}.findIndex(c => c.model.sharedModel.source.startsWith(start))", start
    )


def check_assign(page, source=None):
    index = index_of(page, "def assign")
    if source:
        browser.cell(page, index).locator(".cm-content").click()
        page.keyboard.press("Control+A")
        page.keyboard.insert_text(source)
    browser.run_cell(page, index)
    return browser.run_cell(page, index_of(page, 'check("assign"'))


def test_a_student_gets_it_wrong_then_right_and_comes_back_to_their_work(tmp_path):
    start = [*MLCOURSE, "start", "mes révisions"]
    with browser.jupyterlab(tmp_path, start) as lab, browser.chromium() as page:
        page.goto(f"{lab.url}/?token={lab.token}")
        expect(page.get_by_role("heading", name="Start here")).to_be_visible()
        browser.open_notebook(page, lab, FILE)
        browser.run_cell(page, index_of(page, "import"))
        explorer = browser.run_cell(page, index_of(page, "widgets.kmeans_explorer"))
        explorer.get_by_role("button", name="Step").click()
        expect(explorer).to_contain_text("Assign: each point")
        expect(check_assign(page)).to_contain_text("assign: not attempted")
        wrong = check_assign(page, FARTHEST)
        for words in ("assign: not right yet", "farthest", "Your result", "Expected"):
            expect(wrong).to_contain_text(words)
        expect(wrong).not_to_contain_text("Traceback")
        expect(check_assign(page, "def assign(X, centroids):\n    while True: pass")).to_contain_text(
            "we stopped it"
        )
        expect(check_assign(page, NEAREST)).to_contain_text("assign: passed")
        browser.save(page)

        # The terminal starts among the labs, and knows the command.
        browser.command(page, "terminal:create-new")
        page.locator(".jp-Terminal .xterm-screen").click()
        page.keyboard.type(f"mlcourse check {FILE} > checked.txt; mv checked.txt done.txt\n")
        done = tmp_path / "mes révisions" / "done.txt"
        deadline = time.monotonic() + browser.PATIENCE
        while not done.exists() and time.monotonic() < deadline:
            page.wait_for_timeout(200)
        assert "passed 3/3 assign" in " ".join(done.read_text(encoding="utf-8").split())

    work = tmp_path / "mes révisions" / FILE
    saved = work.read_bytes()
    assert NEAREST.encode() in saved
    run("mlcourse", "start", "mes révisions", "--no-launch", cwd=tmp_path)
    assert work.read_bytes() == saved


def test_a_mark_given_in_formgrader_outlives_grading_again(course):
    hand_in(course, LAB, "s1", answer(finished(course, LAB), "assign", FARTHEST))
    run("mlcourse", "grade", LAB, cwd=course.root)
    with course.gradebook() as gradebook:
        notebook = gradebook.find_submission_notebook(LAB, LAB, "s1").id

    with browser.jupyterlab(course.root) as lab, browser.chromium() as page:
        page.goto(f"{lab.url}/lab?token={lab.token}")  # This signs in.
        page.goto(f"{lab.url}/formgrader/submissions/{notebook}/")
        expect(page.get_by_text("assign: not right yet").first).to_be_visible()
        page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments.loaded")
        for field, text in [
            ("input#why_it_stops", "2"),
            ("input#best_sizes", "1.5"),
            ("textarea#best_sizes-comment", "Who fits none?"),
        ]:
            page.locator(field).fill(text)
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).blur()

        # Formgrader's own button marks a notebook that stock nbgrader would refuse.
        hand_in(course, LAB, "s2", b"\xef\xbb\xbf" + (course.source(LAB) / FILE).read_bytes())
        page.goto(f"{lab.url}/formgrader/manage_submissions/{LAB}")
        page.get_by_role("row").filter(has_text="s2").locator(".autograde a").click()
        expect(page.locator(".modal-title")).to_have_text("Success")
    assert automatic_marks(course, LAB)["s2"]["lloyd"] > 0

    hand_in(course, LAB, "s1", finished(course, LAB))
    assert "Checked 1; 1 unchanged" in run("mlcourse", "grade", LAB, cwd=course.root).stdout
    with (course.results(LAB) / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["status"], row["best_sizes"], row["total"]) == ("graded", "1.5", "19.5")
    assert "Who fits none?" in (course.results(LAB) / "feedback" / "s1.html").read_text(encoding="utf-8")
