"""An exam of many versions: how long it takes to set, and what six kinds of synthetic student earn in it.

python benchmarks/exams.py [VERSIONS [worked|blank|neighbour|guess|lab|honest ...]]

Or how near its part marks come to those of the model-labelled scripts in exam_scripts.json. The rule was tuned on
the set called "tune", and never on "test".

python benchmarks/exams.py scripts [test|tune]
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mlcourse.bank import TWISTS
from mlcourse.grading.autograde import batch
from mlcourse.grading.exams.create import set_exam
from mlcourse.grading.results.copying import Copying
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.create import create_course
from mlcourse.grading.synthetic import answer, cell, finished, read_notebook
from mlcourse.marking.exam_key import ExamQuestion, ExamVersion, key_path

sys.path.append(str(Path(__file__).parents[1]))
from tests.grading.handing_in import hand_in  # noqa: E402

EXAM = "midterm"
# Lab 04's answers call kmeans.assign. Importing it from mlcourse would send them to a person, unmarked.
OWN_KMEANS = (
    "class kmeans:\n    assign = lambda X, means: ((X[:, None] - means) ** 2).sum(axis=2).argmin(axis=1)"
)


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
    return "\n\n".join([OWN_KMEANS, *code, f"{twist} = {original}"])


def honest_answer(item: ExamQuestion, rng: random.Random) -> str:
    """Right three times in five. Otherwise a known mistake, or a slip in one number."""
    luck = rng.random()
    if luck < 0.6:
        return item.solution
    if item.mistakes and (item.cases or luck < 0.8):
        wrong = rng.choice(item.mistakes)[1]
        return wrong if item.cases else f"{item.name} = {wrong}"
    slipped = np.array(item.key["answer"], dtype=float)
    slipped.flat[rng.randrange(slipped.size)] += rng.choice([-2, -1, 1, 2])
    return f"{item.name} = {slipped.tolist()}"


def best_guess(items: Sequence[ExamQuestion], item: ExamQuestion) -> str:
    """The commonest value of each number over all versions or, for code, the example's result whatever the input."""
    if item.cases:
        return f"def {item.name}(*_):\n    return {item.wording.rpartition('# gives ')[2].splitlines()[0]}"
    answers = np.array([one.key["answer"] for one in items])
    return f"{item.name} = {np.apply_along_axis(statistics.mode, 0, answers).tolist()}"


def sit(course: Course, who: str, keys: list[ExamVersion]) -> None:
    rng = random.Random(0)
    from_the_labs = {item.name: labs_own_solution(course, item.name) for item in keys[0].items if item.cases}
    guesses = {
        item.name: best_guess([key.items[n] for key in keys], item) for n, item in enumerate(keys[0].items)
    }
    for index, path in enumerate(
        sorted(course.exam(EXAM).glob("worked/*" if who == "worked" else "students/*"))
    ):
        notebook, answers = read_notebook(path), {"lab": from_the_labs, "guess": guesses}.get(who, {})
        if who == "neighbour":
            answers = {item.name: item.solution for item in keys[index - 1].items}
        elif who == "honest":
            answers = {item.name: honest_answer(item, rng) for item in keys[index].items}
        for name, source in answers.items():
            answer(notebook, name, source)
        hand_in(course, EXAM, f"{who}{index}", notebook)


def new_course(folder: str) -> Course:
    """A course whose secret is fixed, so that it draws the same papers each time."""
    settings = create_course(Path(folder, "course")).root / "mlcourse.json"
    settings.write_text(json.dumps(json.loads(settings.read_bytes()) | {"secret_seed": 27}))
    return Course(settings.parent)


def against_a_marker(which: str) -> None:
    """An answer that goes to a person has no automatic mark, so each script is compared on the rest."""
    data = json.loads(Path(__file__).with_name("exam_scripts.json").read_bytes())
    gaps, as_zero, waiting, asked = [], [], 0, 0
    with tempfile.TemporaryDirectory() as folder:
        course = new_course(folder)
        for name in dict.fromkeys(script["paper"] for script in data[which]):
            set_exam(course, name, 1, kinds=",".join(data["papers"][name]))
            key = ExamVersion.load(key_path(course.exam(name), 1))
            if {item.name: item.solution for item in key.items} != data["papers"][name]:
                sys.exit(f"The bank no longer draws the paper {name} that these scripts answer.")
            scripts = [script["answers"] for script in data[which] if script["paper"] == name]
            for index, script in enumerate(scripts):
                notebook = read_notebook(course.exam(name) / "students" / f"{name}_v001.ipynb")
                for item in key.items:
                    if typed := script.get(item.name, {"typed": item.solution})["typed"]:
                        answer(notebook, item.name, typed)
                hand_in(course, name, f"s{index}", notebook)
            batch.grade(course, name)
            for index, script in enumerate(scripts):
                answers = course.record(name, f"s{index}").answers
                fair = [script.get(one.name, {"mark": one.out_of})["mark"] for one in answers]
                pairs = [(one.score, mark) for one, mark in zip(answers, fair, strict=True)]
                out_of = sum(one.out_of for one in answers) / 100
                gaps.append(sum(score - mark for score, mark in pairs if score is not None) / out_of)
                as_zero.append(sum((score or 0) - mark for score, mark in pairs) / out_of)
                waiting, asked = waiting + sum(score is None for score, _ in pairs), asked + len(pairs)
    print(f"{len(gaps)} scripts. {waiting} of their {asked} answers went to a person.")
    for title, some in (("Without those", gaps), ("With those as 0", as_zero)):
        within = sum(abs(gap) <= 10 for gap in some)
        print(
            f"{title}: {within} are within 10 points, and the mean difference is {statistics.mean(some):+.1f}."
        )


def main(count: int, students: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        course, started = new_course(folder), time.perf_counter()
        command = [sys.executable, "-m", "mlcourse", "exam", EXAM, "--labs", "1-5", "--versions", str(count)]
        before = os.times()
        subprocess.run(command, cwd=course.root, check=True, stdout=subprocess.DEVNULL)
        took, cpu = time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])
        print(
            f"{count} versions were set in {took:.0f} s, {cpu:.0f} s of CPU.",
            flush=True,
        )
        keys = [ExamVersion.load(key_path(course.exam(EXAM), number + 1)) for number in range(count)]
        for who in students:
            sit(course, who, keys)
            batch.grade(course, EXAM)
            copying, shares, marks = Copying(course, EXAM), [], []
            for index in range(count):
                record = course.record(EXAM, f"{who}{index}")
                copying.add(f"{who}{index}", record)
                shares.append(
                    sum(a.score or 0 for a in record.answers) / sum(a.out_of for a in record.answers)
                )
                marks += [a.score for a in record.answers]
            flagged = {student for flag in copying.flags() for student in flag.students}
            print(
                f"{who}: mean {statistics.mean(shares):.1%}, from {min(shares):.0%} to {max(shares):.0%}; "
                f"{sum(share >= 0.2 for share in shares)} at 20% or more; {marks.count(None)} answers for a person; "
                f"{len(flagged)} flagged for copying; "
                f"checksum of the marks {zlib.crc32(repr(marks).encode()):08x}",
                flush=True,
            )


if __name__ == "__main__":
    if sys.argv[1:2] == ["scripts"]:
        against_a_marker("".join(sys.argv[2:]) or "test")
    else:
        students = sys.argv[2:] or ("worked", "blank", "neighbour", "guess", "lab", "honest")
        main(int(sys.argv[1]) if sys.argv[1:] else 300, students)
