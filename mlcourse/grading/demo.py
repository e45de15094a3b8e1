"""A synthetic class of 30: one lab as a download from Moodle, then a class list, three more labs and an exam."""

import random
import re
import zipfile
from collections.abc import Iterable
from datetime import datetime, timedelta

import numpy as np

from mlcourse import content
from mlcourse.checking import Question
from mlcourse.files import write_atomic
from mlcourse.grading.deadlines import extend, set_due_date
from mlcourse.grading.exams.create import set_exam
from mlcourse.grading.intake import take_in
from mlcourse.grading.intake.enrol import take_in_sheet
from mlcourse.grading.lms import read_gradesheet
from mlcourse.grading.store.course import CONFIG, Course
from mlcourse.grading.synthetic import Json, answer, as_bytes, blank, cell, finished, insert, read_notebook
from mlcourse.text import csv_text

LAB = "03_kmeans"
DUE = datetime(2026, 3, 2, 17)
NAMES = (
    "Adder Badger Curlew Dormouse Eider Ferret Gannet Heron Ibis Jackdaw Kestrel Lapwing Marten Newt Otter "
    "Puffin Quail Raven Stoat Tern Urchin Vole Wren Yak Zebra Avocet Bittern Chough Dunlin Egret"
)
HOURS_LATE = {5: 3, 12: 30, 21: 40}  # by student number
EXTENDED = 21
ABSENT = (17, 30)
NEXT_STEPS = f"""
A synthetic class of 30 has been set {LAB}. From the course's folder, try:

  mlcourse grade {LAB}
  mlcourse export {LAB} --gradebook demo/worksheet.csv --auto-only

The rest of their term is in demo/. The manual's page on teaching goes through it."""

CENTROID = "def centroid(points):\n    return {}"
ASSIGN = """def assign(X, centroids):
    labels = []
    for x in X:
        gaps = [{} for m in centroids]
        labels.append({})
    return np.array(labels)"""
UPDATE = """def update_centroids(X, labels, centroids):
    moved = {}
    for j in {}:
        moved[j] = centroid(X[labels == j])
    return moved"""
LLOYD = """def lloyd(X, centroids, max_iter):
    for _ in range(max_iter):
        labels = assign(X, centroids)
        old, centroids = centroids, update_centroids(X, labels, centroids)
        if {}:
            break
    return centroids, {}"""

# The exercise, a wrong answer to it, and the numbers of the students who give that answer.
MISTAKES: list[tuple[str, str, Iterable[int]]] = [
    ("centroid", CENTROID.format("points.mean()"), (9, 26)),
    ("centroid", CENTROID.format("np.median(points, axis=0)"), (14,)),
    ("centroid", CENTROID.format("points.mean(axis=0"), (28,)),
    ("assign", ASSIGN.format("np.abs(x - m).sum()", "np.argmin(gaps)"), (4, 9, 13, 22)),
    ("assign", ASSIGN.format("np.sum((x - m) ** 2)", "np.argmax(gaps)"), (7, 26)),
    ("assign", ASSIGN.format("np.sum(x - m) ** 2", "np.argmin(gaps)"), (19,)),
    ("update_centroids", UPDATE.format("centroids.astype(float)", "range(len(moved))"), range(4, 30, 3)),
    ("update_centroids", UPDATE.format("centroids.copy()", "set(labels)"), (3, 9, 14, 20)),
    ("update_centroids", UPDATE.format("np.zeros(centroids.shape)", "set(labels)"), (12, 26)),
    ("lloyd", LLOYD.format("np.array_equal(old, centroids)", "labels"), (2, 4, 8, 13, 14, 19, 25)),
    ("lloyd", LLOYD.format("(old == centroids).any()", "assign(X, centroids)"), (7, 20)),
    ("lloyd", LLOYD.format("old == centroids", "labels"), (16,)),
    ("nearest_by_hand", "nearest_by_hand = [0, 2, 0, 1]", (4, 13, 22)),
    ("first_move", "first_move = [3, 14]", (9, 19)),
    ("final_inertia", "final_inertia = 8", (5, 7, 14, 26, 28)),
    ("two_rings", 'two_rings = "C"', (3, 8, 9, 16, 21, 26)),
]
UNANSWERED = {"lloyd": (9, 22, 26), "final_inertia": (9, 22), "best_sizes": (9, 14, 22, 26)}

EXAM = "midterm"
WEEKS = {"01_perceptron": -2, "02_similarity": -1, "04_choosing_k": 1, EXAM: 2}  # from the k-means lab
ABSENT_FROM = {"01_perceptron": (30,), "02_similarity": (30,), "04_choosing_k": (17,), EXAM: (17,)}
SLIPPING = (9, 22, 26)

PAIRWISE = "def pairwise_distances(X):\n    return np.abs(X[:, None] - X).sum(axis=2)"
SQUARED = "def squared_distance(x, y):\n    return np.sum(x - y) ** 2"
INERTIA = "def inertia(X, centroids, labels):\n    return np.linalg.norm(X - centroids[labels], axis=1).sum()"
# Ideas that these students also get wrong in the k-means lab.
MISTAKES_IN: dict[str, list[tuple[str, str, tuple[int, ...]]]] = {
    "02_similarity": [
        ("pairwise_distances", PAIRWISE, (4, 13, 16, 22)),
        ("squared_distance", SQUARED, (6, 19)),
    ],
    "04_choosing_k": [("inertia", INERTIA, (5, 7, 14, 20, 28))],
}


def add_class(course: Course) -> None:
    """Leave the download and its worksheet in demo/, and take them in, ready to be graded."""
    (folder := course.root / "demo").mkdir()
    headings = "Identifier,Full name,ID number,Status,Grade,Maximum grade,Grade can be changed"
    rows = [f"{headings},Last modified (submission),Last modified (grade),Feedback comments".split(",")]
    with zipfile.ZipFile(folder / "submissions.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for number, surname in enumerate(NAMES.split(), 1):
            name, participant = f"Synthetic {surname}", 4000 + number
            time = DUE + timedelta(hours=HOURS_LATE.get(number, -number))
            status, when = "No submission", "-"
            if number not in ABSENT:
                status, when = "Submitted for grading", f"{time:%A}, {time.day} {time:%B %Y, %I:%M %p}"
                for file, data in _handed_in(course, number).items():
                    download.writestr(f"{name}_{participant}_assignsubmission_file/{file}", data)
            who = [f"Participant {participant}", name, f"s{number:02}"]
            rows.append([*who, status, "", "100.00", "Yes", when, "-", ""])
    (folder / "worksheet.csv").write_text(csv_text(rows), encoding="utf-8-sig", newline="")
    worksheet = read_gradesheet(folder / "worksheet.csv")
    take_in(course, LAB, folder / "submissions.zip", worksheet)
    take_in_sheet(course, LAB, worksheet)
    set_due_date(course, LAB, str(DUE))
    extend(course, LAB, [(f"s{EXTENDED}", timedelta(days=2))])
    with (course.root / CONFIG).open("a", encoding="utf-8") as config:
        config.write("\n# For the demonstration class.\nc.LatePenalty.percent_per_day = 10\n")


def _answers(course: Course, number: int) -> Json:
    notebook, untouched = finished(course, LAB), blank(course, LAB)
    for name, source, students in MISTAKES:
        if number in students:
            answer(notebook, name, source)
    for name, students in UNANSWERED.items():
        if number in students:
            stub = cell(untouched, name if name == "best_sizes" else f"{name}_answer")
            answer(notebook, name, stub["source"])
    return notebook


def _handed_in(course: Course, number: int) -> dict[str, bytes]:
    """Their files, after the accidents that befall every class."""
    notebook, file = _answers(course, number), f"{LAB}.ipynb"
    match number:
        case 2:
            file = f"{LAB} (1).ipynb"
        case 6:  # saved by another editor
            for each in notebook["cells"]:
                each["metadata"] = {}
        case 8:
            notebook["cells"].remove(cell(notebook, "assign"))
        case 10:
            insert(notebook, "%pip install seaborn\nk = int(input('How many?'))", after="centroid_answer")
        case 11:
            return {file: as_bytes(blank(course, LAB)), "my answers.ipynb": as_bytes(notebook)}
        case 15:
            return {file: as_bytes(notebook)[:9000]}
        case 18:
            answer(notebook, "assign", "from mlcourse.algorithms.kmeans import assign")
        case 23:
            return {f"{LAB}.pdf": b"%PDF-1.7\n%%EOF\n"}
        case 24:
            answer(notebook, "lloyd", "def lloyd(X, centroids, max_iter):\n    while True:\n        pass")
        case 27:
            return {file: b"\xef\xbb\xbf" + as_bytes(notebook)}
    return {file: as_bytes(notebook)}


def add_term(course: Course) -> None:
    """All in demo/, and none of it taken in yet."""
    students = dict(enumerate(NAMES.split(), 1))
    rows = [
        [f"s{n:02}", f"Synthetic {name}", ("Monday", "Tuesday", "Friday")[n % 3]]
        for n, name in students.items()
    ]
    write_atomic(course.root / "demo" / "class.csv", csv_text([["ID", "Name", "Group"], *rows]))
    set_exam(course, EXAM, len(students), labs="1-4")
    for lab, week in WEEKS.items():
        set_due_date(course, lab, str(DUE + timedelta(weeks=week)))
        work = _exam if lab == EXAM else _lab
        with zipfile.ZipFile(course.root / "demo" / f"{lab}.zip", "w", zipfile.ZIP_DEFLATED) as download:
            for number in students.keys() - ABSENT_FROM[lab]:
                download.writestr(f"s{number:02}/{lab}.ipynb", as_bytes(work(course, lab, number)))
                download.writestr(f"s{number:02}/timestamp.txt", str(DUE + timedelta(weeks=week, hours=-1)))


def _chance_of_a_slip(lab: str, number: int) -> float:
    return 0.65 if number in SLIPPING and WEEKS[lab] > 0 else random.Random(number).uniform(0, 0.3)


def _lab(course: Course, lab: str, number: int) -> Json:
    notebook, untouched, luck = finished(course, lab), blank(course, lab), random.Random(f"{lab} {number}")
    for name in _checks(notebook):
        if luck.random() >= _chance_of_a_slip(lab, number):
            continue
        if isinstance(task := content.find(name), Question):
            wrong = np.asarray(luck.choice(task.mistakes).wrong).tolist()
            answer(notebook, name, f"{name} = {wrong!r}")
        else:
            answer(notebook, name, cell(untouched, f"{name}_answer")["source"])
    for name, source, students in MISTAKES_IN.get(lab, []):
        if number in students:
            answer(notebook, name, source)
    return notebook


def _exam(course: Course, lab: str, number: int) -> Json:
    path, luck = sorted(course.exam(lab).glob("students/*.ipynb"))[number - 1], random.Random(-number)
    notebook, worked = read_notebook(path), read_notebook(course.exam(lab) / "worked" / path.name)
    for name in _checks(notebook):
        if luck.random() >= _chance_of_a_slip(lab, number) + 0.1:
            answer(notebook, name, re.sub(r".*SOLUTION\n?", "", cell(worked, f"{name}_answer")["source"]))
    return notebook


def _checks(notebook: Json) -> list[str]:
    roles = [each["metadata"].get("nbgrader", {}) for each in notebook["cells"]]
    return [role["grade_id"] for role in roles if role.get("grade") and not role.get("solution")]
