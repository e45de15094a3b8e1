"""How long a student waits for a check: python benchmarks/checker_speed.py

Each exercise is passed by a right answer written with NumPy, and failed by each of its known mistakes. A first
check also draws the cases and runs the reference on them; later checks of that exercise reuse those.
"""

import runpy
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median
from time import process_time

from mlcourse import Exercise, assess
from mlcourse.content import LABS

RIGHT = runpy.run_path(str(Path(__file__).parents[1] / "tests/content/right_answers/vectorised.py"))
ROUNDS = 3


def milliseconds(exercise: Exercise, answer: Callable, status: str) -> tuple[float, float]:
    """The median time of a first check, and of a second."""
    times = []
    for _ in range(2 * ROUNDS):
        if len(times) % 2 == 0:
            exercise = replace(exercise)  # A copy has no cases yet.
        began = process_time()
        report = assess(exercise, answer)
        report.html  # noqa: B018
        times.append(1000 * (process_time() - began))
        assert (report.status, report.borrowed) == (status, False), report.message
    return median(times[::2]), median(times[1::2])


def rows(work: str, times: list[tuple[str, tuple[float, float]]]) -> None:
    for which, when in enumerate(("first check", "later check")):
        slowest, name = max((pair[which], name) for name, pair in times)
        typical = median(pair[which] for _, pair in times)
        print(f"| {work}, {when} | {len(times)} | {typical:.0f} ms | {slowest:.0f} ms (`{name}`) |")


def main() -> None:
    exercises = [task for lab in LABS.values() for task in lab if isinstance(task, Exercise)]
    print("| Work | Answers | Median | Slowest |\n|---|---|---|---|")
    rows("Passing", [(one.name, milliseconds(one, RIGHT[one.name], "passed")) for one in exercises])
    diagnoses = []
    for one in exercises:
        # The mistakes are built from the course's own functions, which must not count as borrowing here.
        unguarded = replace(one, forbidden=(), reference=lambda *case, one=one: one.reference(*case))
        forms = {mistake.name: mistake.wrong for mistake in one.mistakes}.values()
        diagnoses += [(one.name, milliseconds(unguarded, wrong, "failed")) for wrong in forms]
    rows("Diagnosis", diagnoses)


if __name__ == "__main__":
    main()
