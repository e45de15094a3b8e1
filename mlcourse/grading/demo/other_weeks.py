"""The rest of the synthetic class's term: a class list, and downloads of three more labs and an exam."""

import random
import zipfile
from collections.abc import Callable
from datetime import timedelta

import numpy as np

from mlcourse import content
from mlcourse.checking import Question
from mlcourse.grading.deadlines import set_due_date
from mlcourse.grading.demo.demo import DUE, NAMES
from mlcourse.grading.demo.synthetic import Json, answer, as_bytes, blank, cell, finished, read_notebook
from mlcourse.grading.exams.create import set_exam
from mlcourse.grading.store.course import Course
from mlcourse.text import csv_text

EXAM = "midterm"
WEEKS = {"01_perceptron": -2, "02_similarity": -1, "04_choosing_k": 1, EXAM: 2}  # from the k-means lab
ABSENT = {"01_perceptron": (30,), "02_similarity": (30,), "04_choosing_k": (17,), EXAM: (17,)}
SLIPPING = (9, 22, 26)

PAIRWISE = "def pairwise_distances(X):\n    return np.abs(X[:, None] - X).sum(axis=2)"
SQUARED = "def squared_distance(x, y):\n    return np.sum(x - y) ** 2"
INERTIA = "def inertia(X, centroids, labels):\n    return np.linalg.norm(X - centroids[labels], axis=1).sum()"
# Ideas that these students also get wrong in the k-means lab.
MISTAKES: dict[str, list[tuple[str, str, tuple[int, ...]]]] = {
    "02_similarity": [
        ("pairwise_distances", PAIRWISE, (4, 13, 16, 22)),
        ("squared_distance", SQUARED, (6, 19)),
    ],
    "04_choosing_k": [("inertia", INERTIA, (5, 7, 14, 20, 28))],
}


def add_term(course: Course) -> None:
    """All in demo/, and none of it taken in yet."""
    students = dict(enumerate(NAMES.split(), 1))
    rows = [
        [f"s{n:02}", f"Synthetic {name}", ("Monday", "Tuesday", "Friday")[n % 3]]
        for n, name in students.items()
    ]
    (course.root / "demo" / "class.csv").write_text(
        csv_text([["ID", "Name", "Group"], *rows]), encoding="utf-8", newline=""
    )
    set_exam(course, EXAM, len(students), labs="1-4")
    for lab, week in WEEKS.items():
        set_due_date(course, lab, str(DUE + timedelta(weeks=week)))
        work: Callable[[Course, str, int], Json] = _exam if lab == EXAM else _lab
        with zipfile.ZipFile(course.root / "demo" / f"{lab}.zip", "w", zipfile.ZIP_DEFLATED) as download:
            for number in students.keys() - ABSENT[lab]:
                download.writestr(f"s{number:02}.ipynb", as_bytes(work(course, lab, number)))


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
    for name, source, students in MISTAKES.get(lab, []):
        if number in students:
            answer(notebook, name, source)
    return notebook


def _exam(course: Course, exam: str, number: int) -> Json:
    path, luck = sorted(course.exam(exam).glob("students/*.ipynb"))[number - 1], random.Random(-number)
    notebook, worked = read_notebook(path), read_notebook(course.exam(exam) / "worked" / path.name)
    for name in _checks(notebook):
        if luck.random() >= _chance_of_a_slip(exam, number) + 0.1:
            solution = cell(worked, f"{name}_answer")["source"]
            answer(
                notebook, name, "\n".join(line for line in solution.splitlines() if "SOLUTION" not in line)
            )
    return notebook


def _checks(notebook: Json) -> list[str]:
    roles = [each["metadata"].get("nbgrader", {}) for each in notebook["cells"]]
    return [role["grade_id"] for role in roles if role.get("grade") and not role.get("solution")]
