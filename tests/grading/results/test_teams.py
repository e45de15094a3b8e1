"""Work handed in by a team is marked once, and reaches each member and nobody else."""

import zipfile
from pathlib import Path

import pytest

from mlcourse.errors import UserError
from mlcourse.grading.roster.teams import read_teams
from mlcourse.grading.synthetic import answer, as_bytes, finished
from tests.grading import downloads
from tests.grading.damage import FARTHEST, FILE, LAB
from tests.grading.downloads import configure, export, grade, marks, saved, table

CANVAS_GROUPS = """\
name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Adder, Synthetic",101,,adder,A,Otters,7,
"Badger, Synthétique",102,,badger,A,Otters,7,
"Curlew, Synthetic",103,,curlew,A,Seals,8,
"Dormouse, Synthetic",104,,dormouse,B,,,
"""
TEAMS = "Name,Team\nSynthetic Adder,Team 1\nSynthétique Badger,team 1\nSynthetic Curlew,Team 2\n"


@pytest.fixture
def right(course):
    return as_bytes(finished(course, LAB))


def totals(course):
    return {row["name"].split()[-1]: row["total"] or row["status"] for row in marks(course).values()}


def packed(course, system):
    path = course.results(LAB) / f"feedback-for-{system}.zip"
    if not path.exists():
        return []
    with zipfile.ZipFile(path) as archive:
        return archive.namelist()


def test_canvas_asks_for_the_teams_and_then_marks_every_member(course, right, tmp_path, capsys):
    name, sheet = f"otters_101_9001_{FILE}", saved(tmp_path, "grades.csv", downloads.CANVAS_SHEET)
    grade(course, saved(tmp_path, "d.zip", {name: right}), gradebook=sheet, auto_only=True)
    said = capsys.readouterr().out
    assert "--teams FILE" in said and "nothing handed in" not in said
    assert marks(course)["102"]["status"] == "needs_marking"

    export(course, gradebook=sheet, teams=saved(tmp_path, "groups.csv", CANVAS_GROUPS), auto_only=True)
    assert totals(course) == {"Adder": "16", "Badger": "16", "Curlew": "missing", "Dormouse": "missing"}
    assert [row[1::3] for row in table(course.results(LAB) / "marks-for-canvas.csv")[2:]] == [
        ["101", "32.00"],
        ["102", "32.00"],
    ]
    assert packed(course, "canvas") == [name]

    # Their next attempt comes under the other member's number.
    worse = as_bytes(answer(finished(course, LAB), "assign", FARTHEST))
    grade(course, saved(tmp_path, "d.zip", {f"otters_102_9005_{FILE}": worse}), auto_only=True)
    assert (totals(course)["Adder"], totals(course)["Badger"]) == ("13", "13")
    export(course, teams=Path("none"), auto_only=True)
    assert (totals(course)["Adder"], totals(course)["Curlew"]) == ("16", "missing")


@pytest.mark.parametrize(
    ("name", "text", "filled"),
    [
        (f"Lab_3 work_Team 1_attempt_2026-03-03-10-00-00_{FILE}", downloads.BLACKBOARD_SHEET, "blackboard"),
        (f"5-9 - Team 1 - Synthetic Adder - Mar 3, 2026 1000 AM/{FILE}", downloads.BRIGHTSPACE_SHEET, "brightspace"),
        ("team_1.ipynb", downloads.CANVAS_SHEET, "canvas"),
    ],
    ids=["Blackboard", "Brightspace", "a plain folder"],
)  # fmt: skip
def test_work_under_a_teams_name(course, right, tmp_path, name, text, filled):
    sheet, teams = saved(tmp_path, "sheet.csv", text), saved(tmp_path, "teams.csv", TEAMS)
    grade(course, saved(tmp_path, "d.zip", {name: right}), gradebook=sheet, teams=teams, auto_only=True)
    assert totals(course) == {"Adder": "16", "Badger": "16", "Curlew": "missing", "Dormouse": "missing"}
    rows = table(course.results(LAB) / f"marks-for-{filled}.csv")
    assert sum("32.00" in row for row in rows if "Points Possible" not in row[0]) == 2


def test_a_members_extension_is_the_teams_and_rival_work_goes_to_a_person(marked, tmp_path):
    configure(marked, "c.LatePenalty.percent_per_day = 10")
    teams = saved(tmp_path, "teams.csv", "ID,Group\n101,A\n102,A\n201,A\n103,B\n202,B\n")
    export(marked, teams=teams, due="2026-03-02 17:00", auto_only=True)
    assert [marks(marked)[student]["total"] for student in ("103", "202", "201")] == ["11.2", "11.2", ""]
    assert marks(marked)["201"]["status"] == "needs_marking" and "101 or 102" in marks(marked)["201"]["notes"]
    export(marked, extensions=["202=3 days"], auto_only=True)
    assert [marks(marked)[student]["total"] for student in ("103", "202")] == ["16", "16"]


HEADINGS = {
    "English": "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (submission),Last modified (grade)",
    "German": "ID,Name,Status,Gruppe,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)",
}
# Participant 17 is not in group 17. Participant 18 is in group 18.
PARTICIPANTS = [
    (15, "Adder", "Otters"),
    (16, "Badger", "Otters"),
    (17, "Curlew", "Seals"),
    (18, "Dormouse", "Voles"),
    (19, "Eider", "Default group"),
]


@pytest.mark.parametrize("kind", ["English", "German", "blind"])
def test_moodles_groups(course, right, tmp_path, kind):
    files = {
        f"Otters_17_assignsubmission_file/{FILE}": right,
        f"Voles_18_assignsubmission_file/{FILE}": as_bytes(answer(finished(course, LAB), "assign", FARTHEST)),
        f"Default group_assignsubmission_file/{FILE}": right,
    }
    rows = [HEADINGS.get(kind, HEADINGS["English"])]
    for number, name, team in PARTICIPANTS:
        rows.append(f"Participant {number},{'' if kind == 'blind' else f'Synthetic {name}'},,{team},,16,-,-")
    sheet = saved(tmp_path, "sheet.csv", "\n".join(rows))
    grade(course, saved(tmp_path, "d.zip", files))
    assert packed(course, "moodle") == []

    export(course, gradebook=sheet, auto_only=True)
    filled = [row[4] for row in table(course.results(LAB) / "marks-for-moodle.csv")[1:]]
    assert filled == ["16.00", "16.00", "", "13.00", "16.00"]
    assert packed(course, "moodle") == ["Voles_18_assignsubmission_file_/feedback.html"]
    assert "older Moodle" in marks(course)["otters" if kind == "blind" else "synthetic-adder"]["notes"]
    if kind != "blind":
        assert list(totals(course).values()) == ["16", "16", "missing", "13", "16"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (TEAMS + "Synthetic Adder,Team 2\n", "in two teams"),
        ("ID,Name\ns1,Synthetic Adder\n", "column called Team or Group"),
        ("ID,Lab group,Project group\ns1,A,B\n", "Which column"),
        ("ID,Team\ns1,\n", "nobody in a team"),
    ],
)
def test_a_doubtful_list_of_teams_is_refused(tmp_path, content, said):
    with pytest.raises(UserError, match=said):
        read_teams(saved(tmp_path, "teams.csv", content))
