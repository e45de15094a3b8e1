"""An exam of many versions: how long it takes to set, and what three kinds of synthetic student earn in it.

python benchmarks/exams.py [VERSIONS]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mlcourse.bank import TWISTS
from mlcourse.grading.demo.synthetic import answer, cell, finished, hand_in, read_notebook
from mlcourse.grading.marking import batch
from mlcourse.grading.papers.exam import key_path
from mlcourse.grading.papers.versions import Version
from mlcourse.grading.store.course import Course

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


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        course, started = Course.create(Path(folder, "course")), time.perf_counter()
        command = [sys.executable, "-m", "mlcourse", "exam", EXAM, "--labs", "1-5", "--versions", str(count)]
        subprocess.run(command, cwd=course.root, check=True, stdout=subprocess.DEVNULL)
        took, cpu = time.perf_counter() - started, os.times().children_user + os.times().children_system
        print(
            f"{count} versions were set in {took:.0f} s, {cpu:.0f} s of CPU (target for 300: 60 s).",
            flush=True,
        )
        keys = [Version.load(key_path(course.exam(EXAM), number + 1)) for number in range(count)]
        from_the_labs = {
            item.name: labs_own_solution(course, item.name) for item in keys[0].items if item.cases
        }
        for index, path in enumerate(sorted(course.exam(EXAM).glob("students/*"))):
            hand_in(
                course, EXAM, f"worked{index}", (path.parent.with_name("worked") / path.name).read_bytes()
            )
            neighbours = {item.name: item.solution for item in keys[index - 1].items}
            for who, answers in {"neighbour": neighbours, "lab": from_the_labs}.items():
                notebook = read_notebook(path)
                for name, source in answers.items():
                    answer(notebook, name, source)
                hand_in(course, EXAM, f"{who}{index}", notebook)
        started = time.perf_counter()
        batch.grade(course, EXAM)
        print(f"{3 * count} submissions were marked in {time.perf_counter() - started:.0f} s.")
        for who in ("worked", "neighbour", "lab"):
            records = [course.record(EXAM, f"{who}{index}") for index in range(count)]
            shares = [sum(a.score for a in r.answers) / sum(a.out_of for a in r.answers) for r in records]
            flagged = sum(bool(record.paper["answers_of"]) for record in records)
            print(
                f"{who}: mean {statistics.mean(shares):.1%}, from {min(shares):.0%} to {max(shares):.0%}; "
                f"{flagged} flagged for another version's answers"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
