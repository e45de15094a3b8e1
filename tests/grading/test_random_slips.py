"""After any run of an instructor's slips, each `graded` or `final` figure is what a tally kept here says."""

import math
import random
import shutil
from contextlib import suppress
from datetime import datetime, timedelta

import pytest

from mlcourse import labs
from mlcourse.errors import UserError
from mlcourse.grading.synthetic import answer, as_bytes, finished
from tests.commands import mlcourse
from tests.grading.damage import FARTHEST, FILE, LAB, WRITTEN
from tests.grading.downloads import configure, marks, saved, table
from tests.grading.small_course import MEDIAN, copied, mark

OTHER = "01_perceptron"
SPARES = ["03_kmeans-Copy1", "03_kmeans (conflicted copy)", "old", "Untitled"]


class Tally:
    def __init__(self, pristine, folder, seed):
        self.pristine, self.folder, self.random = pristine, folder, random.Random(seed)
        self.course = copied(pristine, folder / "course")
        configure(self.course, "c.LatePenalty.percent_per_day = 10")
        self.course.source(OTHER).mkdir()
        shutil.copy(labs.notebooks(solutions=True)[OTHER], self.course.source(OTHER))
        self.due, self.longer = datetime(2026, 3, 2, 17), {}
        self.work, self.by_hand, self.downloads, self.compared = {}, {}, [], 0
        self.names = {"s1": "Synthetic Adder", "s2": "Synthetic Badger"}
        self.run("grade", LAB, "--due", self.due, "--class-list", self.class_list(self.names))
        for student in list(self.names):
            self.hand_in(student)
            self.mark_by_hand(student)

    def run(self, *arguments):
        return mlcourse(self.course.root, *arguments)

    def class_list(self, names):
        return saved(self.folder, "class.csv", "\n".join(["ID,Name", *map(",".join, names.items())]))

    def hand_in(self, student=None):
        self.put_the_notebook_back()
        student = student or self.random.choice(list(self.names))
        notebook, automatic, words = finished(self.pristine, LAB), 5, str(self.random.random())
        for name, wrong, lost in (("centroid", MEDIAN, 2), ("assign", FARTHEST, 3)):
            if self.random.random() < 0.3:
                answer(notebook, name, wrong)
                automatic -= lost
        last = self.work[student][2] if student in self.work else datetime(2026, 3, 1)
        time = last + timedelta(hours=self.random.randint(1, 60))
        files = {
            f"{student}/{self.random.choice([FILE, 'my work.ipynb'])}": as_bytes(
                answer(notebook, WRITTEN, words)
            )
        }
        files[f"{student}/timestamp.txt"] = str(time)
        self.downloads.append(saved(self.folder, f"download{len(self.downloads)}.zip", files))
        self.run("grade", LAB, self.downloads[-1])
        self.work[student] = automatic, words, time

    def mark_by_hand(self, student=None):
        student, score = student or self.random.choice(list(self.work)), self.random.choice([0, 1, 2])
        mark(self.course, student, WRITTEN, score)
        self.by_hand[student] = self.work[student][1], score

    def enrol_a_namesake(self):
        student = f"s{len(self.names) + 1}"
        self.names[student] = self.random.choice(list(self.names.values()))
        self.run("term", "--class-list", self.class_list({student: self.names[student]}))
        self.hand_in(student)

    def leave_a_spare(self):
        folder = self.random.choice([self.course.source(LAB), self.course.release(LAB)])
        if (folder / FILE).exists():
            shutil.copy(folder / FILE, folder / f"{self.random.choice(SPARES)}.ipynb")

    def rename_the_notebook(self):
        with suppress(FileNotFoundError):
            (self.course.source(LAB) / FILE).rename(self.course.source(LAB) / "renamed.ipynb")

    def put_the_notebook_back(self):
        with suppress(FileNotFoundError):
            (self.course.source(LAB) / "renamed.ipynb").rename(self.course.source(LAB) / FILE)

    def move_the_due_date(self):
        self.due = datetime(2026, 3, self.random.randint(1, 5), 17)
        self.mend_and("--due", self.due)

    def extend(self):
        student, days = self.random.choice(list(self.names)), self.random.randint(1, 3)
        self.longer[student] = self.random.choice([timedelta(days), self.due + timedelta(days)])
        when = self.longer[student]
        self.mend_and("--extend", f"{student}={when if isinstance(when, datetime) else f'{days} days'}")

    def mend_and(self, *options):
        self.put_the_notebook_back()
        self.run("export", LAB, *options)

    def is_sound(self):
        return (self.course.source(LAB) / FILE).exists()

    def give_an_old_download(self):
        with suppress(UserError):
            self.run("grade", LAB, self.random.choice(self.downloads))

    def give_another_labs_download(self):
        files = {f"{student}.ipynb": labs.notebooks()[OTHER].read_bytes() for student in self.names}
        with pytest.raises(UserError):
            self.run("grade", LAB, saved(self.folder, "other.zip", files))

    def total(self, student):
        """None if no figure should be final."""
        automatic, words, time = self.work[student]
        if self.by_hand.get(student, [""])[0] != words:
            return None
        longer = self.longer.get(student, self.due)
        due = max(self.due, longer if isinstance(longer, datetime) else self.due + longer)
        days_late = max(0, math.ceil((time - due) / timedelta(days=1)))
        return (automatic + self.by_hand[student][1]) * max(0, 1 - days_late / 10)

    def compare(self):
        self.run("term")
        header, *rows = table(self.course.root / "results" / "term.csv")
        term = {row[0]: dict(zip(header, row, strict=True)) for row in rows}
        assert term.keys() == marks(self.course).keys() == self.names.keys()
        for student, row in marks(self.course).items():
            for sheet, final, scale in ((row, "graded", 1), (term[student], "final", 100 / 7)):
                is_settled = self.total(student) is not None and self.is_sound()
                assert (sheet["status"] == final) == is_settled, sheet
                if is_settled:
                    assert float(sheet["total"]) == pytest.approx(self.total(student) * scale, abs=0.01)
                    self.compared += 1


SLIPS = [
    Tally.enrol_a_namesake,
    Tally.leave_a_spare,
    Tally.rename_the_notebook,
    Tally.move_the_due_date,
    Tally.extend,
    Tally.give_an_old_download,
    Tally.give_another_labs_download,
]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 4))])
def test_no_final_figure_differs_from_a_tally(small_course, tmp_path, seed):
    tally = Tally(small_course, tmp_path, seed)
    steps = [*SLIPS, Tally.hand_in, Tally.mark_by_hand, Tally.mark_by_hand] * (3 if seed else 1)
    for step in tally.random.sample(steps, len(steps)):
        print(step.__name__)
        step(tally)
        tally.compare()
    assert tally.compared
