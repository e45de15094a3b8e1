"""An exam of many versions: how long it takes to set, and what four kinds of synthetic student earn in it.

python benchmarks/exams.py [VERSIONS [worked|neighbour|lab|honest ...]]
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mlcourse.bank import TWISTS
from mlcourse.grading.autograde import batch
from mlcourse.grading.demo.synthetic import answer, cell, finished, hand_in, read_notebook
from mlcourse.grading.results.copying import Copying
from mlcourse.grading.store.course import Course
from mlcourse.marking.exam import key_path
from mlcourse.marking.exam_key import ExamQuestion, ExamVersion

EXAM = "midterm"


def labs_own_solution(course: Course, twist: str) -> str:
    """The worked lab's functions, with the one that was twisted under the twist's name."""
    lab, original = TWISTS[twist].lab, TWISTS[twist].original
    notebook = finished(course, lab)
    above = notebook["cells"][: notebook["cells"].index(cell(notebook, original))]
    code = [
        one["source"]
        for one in above
        if one["cell_type"] == "code" and one["metadata"].get("nbgrader", {}).get("solution")
    ]
    return "\n\n".join(["from mlcourse import distances, kmeans", *code, f"{twist} = {original}"])


def honest_answer(item: ExamQuestion, rng: random.Random) -> str:
    """Right three times in five. Otherwise a known mistake, or a slip in one number."""
    luck = rng.random()
    if luck < 0.6:
        return item.solution
    if item.cases or luck < 0.8:
        wrong = rng.choice(item.mistakes)[1]
        return wrong if item.cases else f"{item.name} = {wrong}"
    slipped = np.array(item.key["answer"], dtype=float)
    slipped.flat[rng.randrange(slipped.size)] += rng.choice([-2, -1, 1, 2])
    return f"{item.name} = {slipped.tolist()}"


def sit(course: Course, who: str, keys: list[ExamVersion]) -> None:
    rng = random.Random(0)
    from_the_labs = {item.name: labs_own_solution(course, item.name) for item in keys[0].items if item.cases}
    for index, path in enumerate(
        sorted(course.exam(EXAM).glob("worked/*" if who == "worked" else "students/*"))
    ):
        notebook, answers = read_notebook(path), from_the_labs if who == "lab" else {}
        if who == "neighbour":
            answers = {item.name: item.solution for item in keys[index - 1].items}
        elif who == "honest":
            answers = {item.name: honest_answer(item, rng) for item in keys[index].items}
        for name, source in answers.items():
            answer(notebook, name, source)
        hand_in(course, EXAM, f"{who}{index}", notebook)


def main(count: int, students: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        course, started = Course.create(Path(folder, "course")), time.perf_counter()
        command = [sys.executable, "-m", "mlcourse", "exam", EXAM, "--labs", "1-5", "--versions", str(count)]
        before = os.times()
        subprocess.run(command, cwd=course.root, check=True, stdout=subprocess.DEVNULL)
        took, cpu = time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])
        print(
            f"{count} versions were set in {took:.0f} s, {cpu:.0f} s of CPU (target for 300: 60 s).",
            flush=True,
        )
        keys = [ExamVersion.load(key_path(course.exam(EXAM), number + 1)) for number in range(count)]
        for who in students:
            sit(course, who, keys)
            batch.grade(course, EXAM)
            copying, shares = Copying(course, EXAM), []
            for index in range(count):
                record = course.record(EXAM, f"{who}{index}")
                copying.add(f"{who}{index}", record)
                shares.append(sum(a.score for a in record.answers) / sum(a.out_of for a in record.answers))
            flagged = {student for flag in copying.flags() for student in flag.students}
            print(
                f"{who}: mean {statistics.mean(shares):.1%}, from {min(shares):.0%} to {max(shares):.0%}; "
                f"{len(flagged)} flagged for copying",
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300, sys.argv[2:] or ("worked", "neighbour", "lab", "honest"))
