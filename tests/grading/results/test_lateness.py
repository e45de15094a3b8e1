import csv

import pytest

from mlcourse.errors import UserError
from mlcourse.grading.synthetic import as_bytes, finished
from tests.commands import run
from tests.grading.damage import LAB
from tests.grading.downloads import configure, export, grade, marks, saved
from tests.grading.handing_in import hand_in

DUE = "2026-03-02 17:00"


def penalties(course):
    return [float(marks(course)[student]["late_penalty"]) for student in ("101", "102", "103")]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ([], [0, 0, 0]),
        (["c.LatePenalty.percent_per_day = 10"], [0, 1.6, 4.8]),
        (["c.LatePenalty.percent_per_day = 10", "c.LatePenalty.grace_minutes = 15"], [0, 0, 4.8]),
        (["c.LatePenalty.percent_per_day = 10", "c.LatePenalty.most_percent = 25"], [0, 1.6, 4]),
        (["c.LatePenalty.percent_per_day = 60"], [0, 9.6, 16]),
        (["c.LatePenalty.percent_per_day = 10", "c.Exchange.timezone = 'America/New_York'"], [0, 0, 3.2]),
        (["c.LateSubmissionPlugin.penalty_method = 'zero'"], [0, 16, 16]),
    ],
)
def test_the_policy_in_the_configuration(marked, settings, expected):
    configure(marked, *settings)
    export(marked, due=DUE)
    assert penalties(marked) == expected


def test_extensions_can_be_granted_ahead_changed_and_taken_back(marked):
    configure(marked, "c.LatePenalty.percent_per_day = 10")
    export(marked, due=DUE, extensions=["103=2 days", "105=2026-03-09"])
    assert penalties(marked) == [0, 1.6, 1.6]
    hand_in(marked, LAB, "105", finished(marked, LAB), time="2026-03-09 23:00:00")
    grade(marked, extensions=["103=none", "102=1 hour"])
    assert penalties(marked) == [0, 0, 4.8]
    assert marks(marked)["105"]["total"] == "16"
    export(marked, due="none")
    assert penalties(marked) == [0, 0, 0]


def test_an_extension_needs_a_due_date_before_it(marked):
    with pytest.raises(UserError, match="no due date"):
        export(marked, extensions=["103=2 days"])
    with pytest.raises(UserError, match="ends before"):
        export(marked, due=DUE, extensions=["103=2026-03-01"])


def test_nbgrader_export_agrees_after_marking_by_hand(marked):
    configure(marked, "c.LatePenalty.percent_per_day = 10")
    export(marked, due=DUE)
    with marked.gradebook() as gradebook:
        for each in gradebook.find_submission_notebook(LAB, LAB, "103").grades:
            if each.needs_manual_grade:
                each.manual_score, each.needs_manual_grade = 2, False
        gradebook.db.commit()
    run("nbgrader", "export", cwd=marked.root)
    with (marked.root / "grades.csv").open(encoding="utf-8") as file:
        theirs = {row["student_id"]: row for row in csv.DictReader(file) if row["assignment"] == LAB}
    export(marked)
    assert (marks(marked)["103"]["status"], marks(marked)["103"]["total"]) == ("graded", "14")
    assert (theirs["103"]["score"], theirs["104"]["score"]) == ("14.0", "")


def test_days_are_counted_on_the_clock_when_it_changes(marked, capsys):
    configure(marked, "c.LatePenalty.percent_per_day = 10", "c.Exchange.timezone = 'Europe/London'")
    hand_in(marked, LAB, "105", finished(marked, LAB), time="2026-10-25 16:30:00")
    grade(marked, due="2026-10-23 17:00")
    assert marks(marked)["105"]["late_penalty"] == "3.2"
    export(marked, extensions=["105=2 days", "nobdy=1 day"])
    assert marks(marked)["105"]["late_penalty"] == "0"
    said = capsys.readouterr().out
    assert "105 is now due on Sun 25 Oct 2026, 17:00 GMT." in said and "check the spelling" in said


@pytest.mark.parametrize("title", ["Lab", "Hand in kmeans.ipynb"])
def test_a_notebook_in_on_time_is_not_displaced_by_a_late_pdf(course, tmp_path, title):
    configure(course, "c.LatePenalty.percent_per_day = 10")
    files = {
        f"{title}_kit_attempt_2026-03-02-12-00-00_work.ipynb": as_bytes(finished(course, LAB)),
        f"{title}_kit_attempt_2026-03-02-18-05-00_work.pdf": b"%PDF-1.7",
    }
    grade(course, saved(tmp_path, "gradebook.zip", files), due=DUE)
    assert marks(course)["kit"]["total"] == "16"
    assert "marked an earlier attempt" in marks(course)["kit"]["notes"]
    assert list((course.root / "superseded").rglob("*.pdf"))
