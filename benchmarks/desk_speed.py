"""How soon the marking desk opens, and shows the next answer, in Chromium.

    python -m benchmarks.desk_speed [FOLDER]

The class is 2,000 synthetic submissions of 03_kmeans, really graded, which takes some minutes. It is kept in FOLDER,
if one is given, for the next run. Processor time is the server's and the browser's together; on a busy machine it is
the figure to go by.
"""

import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from mlcourse.grading.autograde import batch
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.create import create_course
from tests.browser import chromium
from tests.grading.desk.served import served
from tests.grading.desk.written import LAB, add_class

SIZE, ANSWERS, OPENINGS = 2000, 100, 3
# From the key to the frame after the reply has been drawn, in seconds.
TIMED_KEY = """key => new Promise(done => {
    const started = performance.now();
    new MutationObserver((_, observer) => {
        if (document.body.ariaBusy !== "false") return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done((performance.now() - started) / 1000)));
    }).observe(document.body, {attributeFilter: ["aria-busy"]});
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
})"""


def processor_time() -> Callable[[], float]:
    """Starts a clock of what the server and the browser use."""

    def used() -> dict[int, float]:
        family = [one for one in psutil.Process().children(recursive=True) if one.name() != "node"]
        return {one.pid: sum(one.cpu_times()[:2]) for one in family}

    before = used()
    return lambda: sum(seconds - before.get(pid, 0) for pid, seconds in used().items())


def report(what: str, waits: list[float], processor: float) -> None:
    median, slow = statistics.median(waits), sorted(waits)[int(0.95 * len(waits))]
    figures = " | ".join(f"{seconds * 1000:,.0f} ms" for seconds in (median, slow, processor))
    print(f"| {what} | {figures} |", flush=True)


def measure(course: Course) -> None:
    print("| | Median | 95th centile | Processor time |\n|---|---|---|---|")
    with chromium(1280, 720) as page:
        waits, costs = [], []
        for _ in range(OPENINGS):
            page.goto("about:blank")
            clock, started = processor_time(), time.perf_counter()
            with served(course, LAB, "--marker", f"Marker {len(waits)}") as server:
                page.goto(server.link)
                page.wait_for_selector(".work")
                waits.append(time.perf_counter() - started)
                costs.append(clock())
        report("From the command to the first answer", waits, statistics.median(costs))
        with served(course, LAB, "--marker", "marker1") as server:
            page.goto(server.link)
            page.wait_for_selector(".work")
            clock, marks, nexts = processor_time(), [], []
            for _ in range(ANSWERS):
                marks.append(page.evaluate(TIMED_KEY, "1"))
                nexts.append(page.evaluate(TIMED_KEY, "Enter"))
            each = clock() / (2 * ANSWERS)
            assert f"{SIZE - ANSWERS} to go" in page.inner_text("#answer")
        report("The next answer", nexts, each)
        report("A mark, saved and shown", marks, each)
    print(f"\nLoad average: {psutil.getloadavg()[0]:.1f} on {psutil.cpu_count()} cores.")


def main(folder: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = folder or Path(scratch, "original")
        if not folder.exists():
            add_class(create_course(folder), SIZE)
            batch.grade(Course(folder), LAB, show_progress=True)
        unread = shutil.ignore_patterns("results", "submitted")
        measure(Course(shutil.copytree(folder, Path(scratch, "course"), ignore=unread)))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
