"""Makes format_2.tar.xz: a small synthetic course, as commit c7b84bf stores it. Run it with that commit installed.

The archive is never made again: it stands for what users already have.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from openpyxl import load_workbook

from mlcourse.grading.desk.desk import Desk, Seat, Seen
from mlcourse.grading.desk.rubrics import Item, Rubric
from mlcourse.grading.store.course import CONFIG, Course
from mlcourse.grading.synthetic import answer, cell, finished, hand_in, read_notebook

TWO, THREE, EXAM = "02_similarity", "03_kmeans", "midterm"
MEDIAN = "def centroid(points):\n    return np.median(points, axis=0)"
CLASS = """ID,Name,Email,Group
s1,Synthetic Adder,adder@example.org,Monday
s2,Synthetic Badger,badger@example.org,Monday
s3,Synthetic Curlew,curlew@example.org,Friday
s4,Synthetic Dormouse,dormouse@example.org,Friday
s5,Synthetic Eider,eider@example.org,Friday
"""
WRITTEN = "# Why it stops (3 marks)\nWhy must k-means stop?\n\n**Model answer.** The inertia keeps falling.\n"
TIMES = {"s1": "02 12", "s2": "04 12", "s3": "06 08", "s4": "04 12"}  # in March; lab 03 is due on the 2nd

with tempfile.TemporaryDirectory() as folder:
    course = Course.create(Path(folder, "course"))

    def run(*arguments, program="mlcourse"):
        subprocess.run([sys.executable, "-m", program, *arguments], cwd=course.root, check=True)

    def saved(name, text):
        Path(folder, name).write_text(text, encoding="utf-8")
        return str(Path(folder, name))

    def at_the_desk(lab, name, student, action, *arguments):
        desk = Desk(course, lab)
        question = desk.piles.questions[name]
        (row,) = (row for row in desk.piles.of(question).values() if row.student == student)
        getattr(desk, action)(Seat("tab", "marker1"), Seen(question, row.id, row.version), *arguments)
        desk.close()

    for lab in set(course.labs()) - {TWO, THREE}:
        shutil.rmtree(course.source(lab))
        shutil.rmtree(course.release(lab))
    with (course.root / CONFIG).open("a", encoding="utf-8") as config:
        config.write('c.Exchange.timezone = "Europe/London"\nc.LatePenalty.percent_per_day = 10\n')
        config.write('c.Term.weights = {"labs": 40, "midterm": 60}\n')

    # An adapted lab: other numbers in a question, and other marks for a check.
    source = read_notebook(path := course.source(THREE) / f"{THREE}.ipynb")
    (question,) = (one for one in source["cells"] if "Question: the first move" in one["source"])
    question["source"] = question["source"].replace("12 and 16", "12 and 19")
    answer(source, "first_move", "### BEGIN SOLUTION\nfirst_move = [2, 12]\n### END SOLUTION")
    cell(source, "assign")["metadata"]["nbgrader"]["points"] = 4
    path.write_text(json.dumps(source, indent=1), encoding="utf-8")
    run("generate_assignment", THREE, "--force", program="nbgrader")

    # s1 and s2 are a team in lab 02, and s4 hands in nothing.
    for student in ("s1", "s3", "s5"):
        hand_in(course, TWO, student, finished(course, TWO), time="2026-02-23 12:00:00")
    teams = saved("teams.csv", "ID,Team\ns1,Team A\ns2,Team A\n")
    run(
        "grade", TWO, "--class-list", saved("class.csv", CLASS), "--teams", teams, "--due", "2026-02-23 17:00"
    )
    for name in [key for key, one in Desk(course, TWO).piles.questions.items() if one.by_hand]:
        for student, typed in (("s1", "1"), ("s3", "0.5"), ("s5", "0")):
            at_the_desk(TWO, name, student, "give", typed)

    for student, time in TIMES.items():
        work = answer(finished(course, THREE), "why_it_stops", f"The synthetic answer of {student}.")
        work = answer(work, "centroid", MEDIAN) if student == "s3" else work
        hand_in(course, THREE, student, work, time=f"2026-03-{time}:00:00")
    extensions = ["--extend", "s2=2 days", "--extend", "s3=2026-03-05 09:00", "--extend", "newcomer=1 day"]
    run("grade", THREE, "--due", "2026-03-02 17:00", *extensions)
    run("extend", "s4", "1 day", "--reason", "Support plan")
    run("excuse", "s5", THREE, "--reason", "Ill all week")

    # One question is marked with a rubric of the course's own, and the other on a sheet that is half back.
    desk = Desk(course, THREE)
    question = desk.piles.questions["why_it_stops"]
    items = (
        Item("a", "Falls", 1.5, "You saw that it falls."),
        Item("b", "Finite", 0.5, "", "Why must it end?"),
    )
    desk.change_rubric(Seat("tab", "marker1"), question, desk.rubric(question), Rubric(items))
    for student, digits in {"s1": (1, 2), "s2": (1,), "s3": (2,), "s4": (1,)}.items():
        for digit in digits:
            at_the_desk(THREE, "why_it_stops", student, "press", digit)
    at_the_desk(THREE, "why_it_stops", "s2", "comment", "Nearly there.")
    at_the_desk(THREE, "centroid", "s3", "give", "1", "On appeal")
    run("mark", THREE, "--share", "marker2")
    sheet = load_workbook(path := course.root / "marking" / THREE / "marker2.xlsx")
    for row in (2, 3, 4):
        sheet["answers"].cell(row, 4).value = 1
    sheet.save(path)
    run("mark", THREE, "--take", str(path))

    kinds = "kmeans_round,cluster_linkages,weighted_assign"
    run("exam", EXAM, "--versions", "5", "--kinds", kinds, "--written", saved("written.md", WRITTEN))
    for number, path in enumerate(sorted(course.exam(EXAM).glob("students/*.ipynb"))[:4], 1):
        work, worked = read_notebook(path), read_notebook(course.exam(EXAM) / "worked" / path.name)
        for name in kinds.split(",")[number // 2 :]:
            answer(work, name, cell(worked, f"{name}_answer")["source"])
        hand_in(course, EXAM, f"s{number}", work, name=path.name, time="2026-03-16 11:00:00")
    run("grade", EXAM, "--due", "2026-03-16 12:00")
    for lab in (TWO, THREE, EXAM):
        run("export", lab)
    run("term")
    shutil.make_archive(str(Path(__file__).with_name("format_2")), "xztar", folder, "course")
