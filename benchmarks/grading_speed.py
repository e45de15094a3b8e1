"""`mlcourse grade` beside stock `nbgrader autograde`, on distinct synthetic submissions of 03_kmeans.

    python benchmarks/grading_speed.py [CLASS_SIZE ...]

Both are timed as whole commands. Stock nbgrader grades one and then seven submissions, and is charged the
difference, so that its start-up is not held against it. Ours is included.
"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL

import psutil

from mlcourse.grading.store.course import CONFIG, Course
from mlcourse.grading.store.create import create_course
from mlcourse.grading.synthetic import answer, cell, finished
from mlcourse.marking.runner.limits import family

sys.path.append(str(Path(__file__).parents[1]))
from tests.grading.handing_in import hand_in  # noqa: E402

LAB = "03_kmeans"
WRONG = {
    "centroid": "def centroid(points):\n    return np.median(points, axis=0)",
    "assign": "def assign(X, centroids):\n    return np.abs(X[:, None] - centroids).sum(axis=2).argmin(axis=1)",
    "update_centroids": "def update_centroids(X, labels, centroids):\n"
    "    return np.array([X[labels == j].mean(axis=0) for j in range(len(centroids))])",
    "lloyd": "def lloyd(X, centroids, max_iter):\n    labels = assign(X, centroids)\n"
    "    return update_centroids(X, labels, centroids), labels",
}


def add_class(course: Course, size: int) -> None:
    """No two have the same code, and each function is wrong one time in five."""
    for number in range(size):
        notebook, rng = finished(course, LAB), random.Random(number)
        for name, wrong in WRONG.items():
            source = wrong if rng.random() < 0.2 else cell(notebook, f"{name}_answer")["source"]
            answer(notebook, name, source.replace("\n", f"\n    student = {number}\n", 1))
        hand_in(course, LAB, f"s{number:04}", notebook)


def measure(course: Course, *command: str) -> tuple[float, float]:
    """Seconds taken, and the peak memory in MB of the command with all its processes."""
    started, peak = time.perf_counter(), 0
    run = subprocess.Popen(
        [sys.executable, "-m", *command, LAB], cwd=course.root, stdout=DEVNULL, stderr=DEVNULL
    )
    while True:
        with suppress(psutil.Error):
            peak = max(peak, sum(process.memory_info().rss for process in family(run.pid)))
        with suppress(subprocess.TimeoutExpired):
            if run.wait(0.5):
                sys.exit(f"{' '.join(command)} failed")
            return time.perf_counter() - started, peak / 2**20


def main(sizes: list[int]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        original = create_course(Path(folder, "original"))

        def class_of(size: int) -> Course:
            course = Course(shutil.copytree(original.root, Path(tempfile.mkdtemp(dir=folder), "course")))
            add_class(course, size)
            return course

        stock_seconds = []
        for size in (1, 7):
            course = class_of(size)
            (course.root / CONFIG).write_text("", encoding="utf-8")
            stock_seconds.append(measure(course, "nbgrader", "autograde")[0])
        stock = (stock_seconds[1] - stock_seconds[0]) / 6
        print(f"Stock nbgrader: {stock:.2f} s per submission.\n")
        print("| Submissions | In all | Each | Ratio to stock | Peak memory | Again, unchanged |")
        print("|---|---|---|---|---|---|")
        for size in sizes:
            course = class_of(size)
            seconds, peak = measure(course, "mlcourse", "grade")
            records = [course.record(LAB, student) for student in course.students(LAB)]
            assert all(record.answers for record in records)
            failed = [one for record in records for one in record.answers if one.status == "failed"]
            assert any(one.line for one in failed) and all("line by line" in one.html for one in failed)
            again, times = measure(course, "mlcourse", "grade")[0], stock * size / seconds
            row = f"{size:,} | {seconds:.0f} s | {seconds / size:.3f} s | 1/{times:.0f}"
            print(f"| {row} | {peak:.0f} MB | {again:.0f} s |", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [200])
