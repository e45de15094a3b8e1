"""After any run of edits, resubmissions, hand marks, grades and exports, no `graded` row differs from a fresh one.

Which hand marks still hold is worked out here, from what the marker was looking at, and not by the product.
"""

import random
import shutil

import pytest

from mlcourse.grading.synthetic import answer, finished
from tests.grading.damage import FARTHEST, LAB, WRITTEN
from tests.grading.downloads import configure, export, grade, marks
from tests.grading.handing_in import hand_in
from tests.grading.small_course import MEAN, MEDIAN, comment, copied, mark, reweigh, reword

STUDENTS = ("s1", "s2", "s3")
NEAREST = FARTHEST.replace("argmax", "argmin")
ANSWERS = {
    "centroid": [MEAN, MEDIAN, MEDIAN.replace("    ", "  ")],
    "assign": [NEAREST, FARTHEST],
    WRITTEN: ["It settles.", "It cannot come back.", ""],
}
DUE = "2026-03-02 17:00"


class Term:
    def __init__(self, pristine, folder, seed):
        self.pristine, self.folder, self.random = pristine, folder, random.Random(seed)
        self.course = copied(pristine, folder / "course")
        self.points = {"centroid": 2, "assign": 3, WRITTEN: 2}
        self.answers = {student: {name: texts[0] for name, texts in ANSWERS.items()} for student in STUDENTS}
        self.unreadable = set()
        self.shown = {}  # by student and cell: the answer and maximum that a marker would see
        self.given, self.said = {}, {}  # likewise: what a mark or comment was given for; and the mark
        self.compared = 0
        for student in STUDENTS:
            self.hand_in(student)
        grade(self.course, due=DUE)
        self.was_graded()
        for student in STUDENTS:
            self.mark_by_hand(student, WRITTEN)

    def now(self, student, name):
        return self.answers[student][name], self.points[name]

    def hand_in(self, student):
        notebook = finished(self.pristine, LAB)
        for name, source in self.answers[student].items():
            answer(notebook, name, source)
        hand_in(self.course, LAB, student, notebook, time=f"2026-03-0{self.random.randint(1, 4)} 12:00:00")
        self.unreadable.discard(student)

    def was_graded(self):
        readable = [student for student in STUDENTS if student not in self.unreadable]
        self.shown |= {(student, name): self.now(student, name) for student in readable for name in ANSWERS}

    def resubmit(self):
        student, name = self.random.choice(STUDENTS), self.random.choice(list(ANSWERS))
        self.answers[student][name] = self.random.choice(ANSWERS[name])
        self.hand_in(student)

    def damage(self):
        hand_in(self.course, LAB, student := self.random.choice(STUDENTS), b"{")
        self.unreadable.add(student)

    def edit(self):
        name = self.random.choice(list(ANSWERS))
        self.points[name] = self.random.choice([2, 3])
        reweigh(self.course, name, self.points[name])
        if self.random.random() < 0.5:
            self.course.generate(LAB)

    def reword(self):
        reword(self.course, f"Why must the algorithm {self.random.choice(['stop', 'halt'])} in the end?")

    def change_the_penalty(self):
        configure(self.course, f"c.LatePenalty.percent_per_day = {self.random.choice([0, 10, 25])}")

    def lose_files(self):
        shutil.rmtree(
            self.course.root / self.random.choice(["records", "autograded", "results"]), ignore_errors=True
        )

    def mark_by_hand(self, student=None, name=None):
        waiting = [key for key, (basis, _) in self.given.items() if basis != self.shown[key]]
        anywhere = student or self.random.choice(STUDENTS), name or self.random.choice(list(ANSWERS))
        key = self.random.choice(waiting or [anywhere])
        scores = self.random.choice([0, 1, 2]), self.random.choice([None, None, 0.5])
        mark(self.course, *key, *scores)
        self.given[key] = self.shown[key], scores
        self.said |= {key: self.shown[key]} if key in self.said else {}

    def comment(self):
        student, name = key = self.random.choice(STUDENTS), self.random.choice(list(ANSWERS))
        comment(
            self.course, student, name if name == WRITTEN else f"{name}_answer", str(self.random.random())
        )
        self.said[key] = self.shown[key]

    def grade(self):
        grade(self.course)
        self.compare()

    def export(self):
        export(self.course)
        self.compare()

    def compare(self):
        self.was_graded()
        fresh = copied(self.pristine, self.folder / "fresh")
        for part in ("source", "submitted"):
            shutil.copytree(self.course.root / part, fresh.root / part, dirs_exist_ok=True)
        shutil.copy(self.course.root / "nbgrader_config.py", fresh.root)
        grade(fresh, due=DUE)
        for key, (basis, scores) in self.given.items():
            if basis == self.now(*key) and key[0] not in self.unreadable:
                mark(fresh, *key, *scores)
        export(fresh)
        bases = [*self.said.items(), *((key, basis) for key, (basis, _) in self.given.items())]
        sent_back = {key[0] for key, basis in bases if basis != self.now(*key)} - self.unreadable
        for student, row in marks(self.course).items():
            expected = marks(fresh)[student] | ({"status": "needs_marking"} if student in sent_back else {})
            assert row | {"notes": ""} == expected | {"notes": ""}
            self.compared += row["status"] == "graded"
        shutil.rmtree(fresh.root)


STEPS = {
    Term.resubmit: 6,
    Term.mark_by_hand: 7,
    Term.edit: 2,
    Term.comment: 1,
    Term.damage: 1,
    Term.reword: 1,
    Term.change_the_penalty: 1,
    Term.lose_files: 1,
    Term.grade: 1,
    Term.export: 3,
}


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 13))])
def test_no_graded_row_differs_from_a_fresh_grading(small_course, tmp_path, seed):
    term = Term(small_course, tmp_path, seed)
    for step in term.random.choices(list(STEPS), list(STEPS.values()), k=40 if seed else 20):
        print(step.__name__)
        step(term)
    term.export()
    assert term.compared
