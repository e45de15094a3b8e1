"""The same work, graded under bubblewrap and on two sorts of Linux machine where that cannot be had.

    python benchmarks/sandboxes.py [ROUNDS]

The work is the demonstration class's lab, and ps1 from nbgrader's own guide. It needs bubblewrap 0.8 or later, which
also makes the namespace in which user namespaces are off.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbgrader

from mlcourse.grading.demo import LAB, add_class
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.create import create_course

GUIDE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
MACHINES = {
    "bubblewrap": [],
    "bubblewrap off the PATH": ["env", f"PATH={Path(sys.executable).parent}"],
    "user namespaces off": ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--disable-userns"],
}
WHICH = "from mlcourse.marking.runner.process import Conditions as C; C().are_confined(); print(C().back_ends()[0])"


def new_course(folder: Path) -> Course:
    add_class(course := create_course(folder))
    shutil.copytree(GUIDE / "source" / "ps1", course.source("ps1"))
    shutil.copytree(GUIDE / "submitted", course.submitted("", ""), dirs_exist_ok=True)
    course.generate("ps1")
    return course


def graded(course: Course, lab: str, prefix: list[str]) -> tuple[float, str]:
    """Return the seconds that the whole command takes on a fresh copy, and its marks.csv."""
    with tempfile.TemporaryDirectory() as folder:
        root = shutil.copytree(course.root, Path(folder, "course"))
        started = time.perf_counter()
        command = [*prefix, sys.executable, "-m", "mlcourse", "grade", lab]
        subprocess.run(command, cwd=root, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started, (root / "results" / lab / "marks.csv").read_text("utf-8-sig")


def main(rounds: int) -> None:
    os.environ.pop("MLCOURSE_SANDBOX", None)
    for name, prefix in MACHINES.items():
        print(f"{name}: {subprocess.check_output([*prefix, sys.executable, '-c', WHICH], text=True)}", end="")
    with tempfile.TemporaryDirectory() as folder:
        course = new_course(Path(folder, "course"))
        for lab in (LAB, "ps1"):
            runs = [[graded(course, lab, prefix) for prefix in MACHINES.values()] for _ in range(rounds)]
            usual, marks = statistics.median(one[0][0] for one in runs), runs[0][0][1]
            print(f"{lab}: {marks.count(',needs_marking,') + marks.count(',graded,')} submissions have marks")
            for name, some in zip(MACHINES, zip(*runs, strict=True), strict=True):
                seconds = statistics.median(seconds for seconds, _ in some)
                outcome = "the same" if all(sheet == marks for _, sheet in some) else "DIFFERENT"
                print(f"  {name}: {seconds:.1f} s, {seconds / usual:.2f} times; {outcome} marks", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
