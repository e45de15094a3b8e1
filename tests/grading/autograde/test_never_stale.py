"""Whatever has changed, and by whichever route, a mark is brought up to date or is not called graded."""

import base64
import csv
import errno
import json
import shutil

import pytest
from nbgrader.apps import ExportApp

from mlcourse.grading.autograde import batch, fingerprint, grader
from mlcourse.grading.autograde.nbgrader_plugins import MarksExport
from mlcourse.grading.store.course import STAMP
from mlcourse.grading.synthetic import answer, cell, finished, insert
from tests.grading.damage import FARTHEST, FILE, LAB, WRITTEN
from tests.grading.downloads import configure, export, grade, marks
from tests.grading.handing_in import hand_in
from tests.grading.small_course import (
    MEAN,
    MEDIAN,
    QUESTION,
    comment,
    copied,
    edit_lab,
    feedback,
    mark,
    paste,
    picture,
    reweigh,
    reword,
)

pytestmark = pytest.mark.xdist_group("never stale")


@pytest.fixture(scope="module")
def exported_once(small_course, tmp_path_factory):
    course = copied(small_course, tmp_path_factory.mktemp("exported") / "course")
    hand_in(course, LAB, "s1", finished(course, LAB), time="2026-03-03 12:00:00")
    grade(course)
    mark(course, "s1", WRITTEN, 1.5)
    export(course)
    assert standing(course) == ("graded", "6.5")
    return course


@pytest.fixture
def course(exported_once, tmp_path):
    return copied(exported_once, tmp_path / "course")


@pytest.fixture
def runs(monkeypatch):
    """The folders whose notebooks are run."""
    folders, real = [], grader.mark
    monkeypatch.setattr(
        grader, "mark", lambda lab, folder, *rest: folders.append(folder) or real(lab, folder, *rest)
    )
    return folders


def standing(course):
    return marks(course)["s1"]["status"], marks(course)["s1"]["total"]


def exported(course):
    export(course)
    return standing(course)


def resubmit(course, **answers):
    notebook = finished(course, LAB)
    for name, source in answers.items():
        answer(notebook, name, source)
    hand_in(course, LAB, "s1", notebook)


def test_new_marks_for_a_check_are_exported_and_the_move_is_told(course, capsys):
    reweigh(course, "assign", 7)
    course.generate(LAB)
    assert exported(course) == ("graded", "10.5")
    assert "s1: 6.5 → 10.5 (assign 3 → 7)" in capsys.readouterr().out
    assert "s1,,6.5,10.5,assign 3 to 7" in (course.results(LAB) / "moved.csv").read_text(encoding="utf-8")
    export(course)
    assert "moved" not in capsys.readouterr().out


def test_nbgrader_export_has_worse_work_and_the_move_is_told_later(course, tmp_path, capsys):
    resubmit(course, assign=FARTHEST)
    plugin = MarksExport(
        parent=ExportApp(config=course.config, coursedir=course.directory), to=str(tmp_path / "out.csv")
    )
    with course.gradebook() as gradebook:
        plugin.export(gradebook)
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines())
    assert (row["status"], row["score"]) == ("graded", "3.5")
    export(course)
    assert "s1: 6.5 → 3.5 (assign 3 → 0)" in capsys.readouterr().out


@pytest.mark.parametrize("maximum", [1, 4])
def test_a_new_maximum_sends_a_hand_mark_back(course, maximum):
    reweigh(course, WRITTEN, maximum)
    assert exported(course) == ("needs_marking", "5")
    assert f"the maximum of {WRITTEN} changed" in marks(course)["s1"]["notes"]
    mark(course, "s1", WRITTEN, 1.5)
    assert exported(course) == ("graded" if maximum > 1.5 else "needs_marking", "6.5")


def test_extra_credit_goes_back_with_its_answer(course):
    mark(course, "s1", "assign", None, extra=3)
    assert exported(course) == ("graded", "9.5")
    assert "It includes 3 of extra credit" in feedback(course, "s1")
    resubmit(course, assign=FARTHEST)
    assert exported(course) == ("needs_marking", "3.5")


def test_an_overruled_mark_goes_back_for_indentation_or_a_helper_but_not_for_other_work(course):
    code = "def centroid(points):\n    for _ in range(2):\n        points = shift(points)\n{}return points[0]"

    def hand_in_with(indent, step, experiment):
        notebook = answer(finished(course, LAB), "centroid", code.format(" " * indent))
        insert(notebook, f"def shift(points):\n    return points + {step}", after="centroid_answer")
        hand_in(course, LAB, "s1", insert(notebook, experiment, after="assign"))
        return exported(course)

    hand_in_with(4, 1, "")
    mark(course, "s1", "centroid", 1)
    assert hand_in_with(4, 1, "points = 3") == ("graded", "5.5")
    assert "1, in place of the 0 that the check gave" in feedback(course, "s1")
    assert hand_in_with(8, 1, "") == ("needs_marking", "4.5")
    assert hand_in_with(4, 2, "") == ("needs_marking", "4.5")


def test_a_changed_answer_loses_its_mark_and_comment_until_it_is_changed_back(course):
    comment(course, "s1", WRITTEN, "Well put.")
    resubmit(course, **{WRITTEN: "Second thoughts."})
    assert exported(course) == ("needs_marking", "5")
    assert marks(course)["s1"][WRITTEN] == "" and "Well put" not in feedback(course, "s1")
    resubmit(course)
    assert exported(course) == ("graded", "6.5")
    assert "Well put" in feedback(course, "s1")


def test_a_comment_alone_goes_back_until_it_is_rewritten(course):
    comment(course, "s1", "centroid_answer", "Neat.")
    resubmit(course, centroid=MEAN + " + 0")
    assert exported(course) == ("needs_marking", "6.5")
    comment(course, "s1", "centroid_answer", "Still neat.")
    assert exported(course) == ("graded", "6.5")


def test_a_mark_given_on_a_copy_that_was_out_of_date_is_not_for_the_new_answer(course):
    resubmit(course, **{WRITTEN: "Second thoughts."})
    mark(course, "s1", WRITTEN, 2)
    assert exported(course) == ("needs_marking", "5")
    mark(course, "s1", WRITTEN, 2)
    assert exported(course) == ("graded", "7")


def test_another_picture_is_another_answer(course):
    def hand_in_with(pasted, beside):
        notebook = finished(course, LAB)
        paste(cell(notebook, WRITTEN), pasted, "![](attachment:image.png) ![](plot.png)")
        hand_in(course, LAB, "s1", notebook)
        hand_in(course, LAB, "s1", base64.b64decode(picture(beside)), name="plot.png")
        return exported(course)[0]

    hand_in_with(10, 20)
    mark(course, "s1", WRITTEN, 2)
    assert [hand_in_with(11, 20), hand_in_with(10, 21)] == ["needs_marking"] * 2


@pytest.mark.parametrize("lost", ["older shape", "records and copies"])
def test_hand_marks_do_not_lean_on_the_records(course, lost):
    def lose():
        if lost == "older shape":
            course.record_path(LAB, "s1").write_text('{"answers": [{"cell": "why"}]}', encoding="utf-8")
        else:
            shutil.rmtree(course.root / "records")
            shutil.rmtree(course.root / "autograded")

    lose()
    assert exported(course) == ("graded", "6.5")
    lose()
    resubmit(course, **{WRITTEN: "Second thoughts."})
    assert exported(course) == ("needs_marking", "5")


def test_a_change_to_prose_runs_nothing_and_is_shown(course, runs):
    reword(course, QUESTION.replace("stpo", "stop"))
    new = {"cell_type": "markdown", "id": "new", "metadata": {}, "source": "A new paragraph."}
    edit_lab(course, lambda notebook: notebook["cells"].insert(2, new))
    grade(course)
    assert (runs, standing(course)) == ([], ("graded", "6.5"))
    copy = course.autograded(LAB, "s1") / FILE
    refreshed = [one["source"] for one in json.loads(copy.read_bytes())["cells"]]
    assert refreshed[2] == "A new paragraph."
    for page in (feedback(course, "s1"), str(refreshed)):
        assert "algorithm stop" in page and "stpo" not in page
    batch.grade(course, LAB, force=True)
    assert [one["source"] for one in json.loads(copy.read_bytes())["cells"]] == refreshed


def test_a_new_time_or_late_policy_runs_nothing_and_the_move_is_told(course, runs, capsys):
    export(course, due="2026-03-02 17:00")
    configure(course, "c.LatePenalty.percent_per_day = 10")
    assert exported(course) == ("graded", "5.85")
    assert "s1: 6.5 → 5.85 (late penalty 0 → 0.65)" in capsys.readouterr().out
    hand_in(course, LAB, "s1", finished(course, LAB), time="2026-03-04 12:00:00")
    assert (exported(course), runs) == (("graded", "5.2"), [])


def test_limits_the_secret_data_files_and_software_each_call_for_marking_again(course, monkeypatch):
    def version():
        return fingerprint.Fingerprints(type(course)(course.root), course.read_lab(LAB)).version

    seen = [version()]
    for change in (
        lambda: configure(course, "c.Limits.seconds = 9"),
        lambda: (course.root / STAMP).unlink(),
        lambda: (course.source(LAB) / "data.csv").write_text("1", encoding="utf-8"),
        lambda: edit_lab(course, lambda notebook: answer(notebook, "centroid", MEAN)),
        lambda: monkeypatch.setattr(fingerprint, "_own_code", lambda: "a later release"),
    ):
        change()
        seen.append(version())
    assert len(set(seen)) == len(seen)


def test_a_gradebook_changed_behind_our_back_is_put_right(course, runs):
    with course.gradebook() as gradebook:
        gradebook.find_grade("assign", LAB, LAB, "s1").auto_score = 0
        gradebook.db.commit()
    assert exported(course) == ("graded", "6.5")
    with course.gradebook() as gradebook:
        gradebook.remove_student("s1")
    assert (exported(course), runs) == (("needs_marking", "5"), [])


def test_work_that_is_taken_away_or_not_yet_graded_has_no_mark(course):
    shutil.move(course.submitted(LAB, "s1").parent, course.submitted(LAB, "s2").parent)
    assert exported(course) == ("missing", "")
    assert (marks(course)["s2"]["status"], marks(course)["s2"]["total"]) == ("needs_marking", "")


def test_trouble_on_the_machine_is_not_the_students_and_is_tried_again(course, monkeypatch):
    real = grader.mark

    def full(lab, folder, *rest):
        if folder == course.submitted(LAB, "s1"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(lab, folder, *rest)

    resubmit(course, centroid=MEDIAN)
    with monkeypatch.context() as patch:
        patch.setattr(grader, "mark", full)
        assert exported(course) == ("needs_marking", "")
    assert "No space left" in marks(course)["s1"]["notes"]
    assert exported(course) == ("graded", "4.5")
