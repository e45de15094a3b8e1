"""A student reads the same lead in their feedback as on their card, and finding it changes no mark."""

import pytest

from mlcourse.checking import leads
from mlcourse.checking.leads import search
from mlcourse.grading.synthetic import answer, finished
from mlcourse.marking.runner.process import StudentProcess
from mlcourse.marking.selfcheck import as_data, check_notebook
from tests.grading.damage import FILE, LAB
from tests.grading.downloads import grade
from tests.grading.handing_in import hand_in
from tests.grading.small_course import copied, feedback

pytestmark = pytest.mark.xdist_group("leads")

FORGETS_THE_BEST = """
# my answer
def assign(X, centroids):
    labels = []
    for x in X:
        best, pick = np.inf, 0
        for j, m in enumerate(centroids):
            if np.sum((x - m) ** 2) < best:  # <b>nearer</b>
                pick = j
        labels.append(pick)
    return np.array(labels)
"""
NEVER_ENDS = """def centroid(points):
    total, i = 0, 0
    while i < len(points):
        total = total + points[i]
    return total / len(points)
"""
CLASS = {
    "first": {"assign": FORGETS_THE_BEST},
    "renamed": {"assign": FORGETS_THE_BEST.replace("pick", "choice").replace("\n# my answer\n", "")},
    "timed": {"assign": "%%time" + FORGETS_THE_BEST},
    "endless": {"centroid": NEVER_ENDS},
}


@pytest.fixture(scope="module")
def graded(small_course, tmp_path_factory):
    """The course, how many searches were run, and every request that left the grader."""
    course = copied(small_course, tmp_path_factory.mktemp("leads") / "course")
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("\nc.Limits.seconds = 2\n")
    for student, answers in CLASS.items():
        notebook = finished(course, LAB)
        for name, source in answers.items():
            answer(notebook, name, source)
        hand_in(course, LAB, student, notebook)
    searches, requests, run, ask = [], [], search.Search.run, StudentProcess.ask

    def noted(process, order, *rest):
        requests.append(order.get("request", {}))
        return ask(process, order, *rest)

    leads.forget()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search.Search, "run", lambda *given: searches.append(1) or run(*given))
        patch.setattr(StudentProcess, "ask", noted)
        grade(course)
    return course, len(searches), requests


def test_each_is_shown_the_line_as_their_own_cell_numbers_it(graded):
    checks = {student: graded[0].record(LAB, student).answers[:2] for student in CLASS}
    assert {student: [(one.score, one.line) for one in found] for student, found in checks.items()} == {
        "first": [(2, None), (0, 9)],
        "renamed": [(2, None), (0, 7)],
        "timed": [(2, None), (0, 9)],
        "endless": [(0, 4), (3, None)],
    }


def test_the_feedback_page_has_the_line_and_the_run_and_the_code_stays_text(graded):
    page = feedback(graded[0], "first")
    assert "Look at line 9" in page and "Follow your function" in page and "best = inf" in page
    assert "<b>nearer" not in page


def test_those_who_make_one_slip_share_one_search(graded):
    assert graded[1] == 2


def test_edits_are_tried_in_the_students_process_which_is_sent_only_inputs(graded):
    edits = [request for request in graded[2] if request.get("ask") == "edits"]
    cases = [
        case for request in edits for key in ("cases", "passing", "studied") for case in request.get(key, ())
    ]
    assert {(len(arguments), type(steps)) for arguments, steps in cases} == {(1, int), (2, int)}
    assert not [request for request in edits if "expected" in str(request)]


def test_checking_a_saved_notebook_gives_the_line(graded):
    path = graded[0].submitted(LAB, "first") / FILE
    assert [check["line"] for check in as_data(path, check_notebook(path))["checks"]][:2] == [None, 9]
