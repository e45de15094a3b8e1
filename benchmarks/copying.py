"""Who is flagged for copying in synthetic classes, and how long it takes.

python benchmarks/copying.py [LAB ...]
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from mlcourse.grading.results.copying import Copying, Flag, as_csv
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.create import create_course

sys.path.append(str(Path(__file__).parents[1]))

from tests.grading.results.alike import CODE, COPIES, AlikeClass  # noqa: E402

CLASSES, EACH = 10, 2


def flags_in(students: AlikeClass) -> tuple[list[Flag], float]:
    """The flags, and the processor time taken to find them and lay them out."""
    students.hand_in()
    records = {name: students.record(name) for name in students.students}
    started, copying = time.process_time(), Copying(students.course, students.lab)
    for name, record in records.items():
        copying.add(name, record)
    flags = copying.flags()
    as_csv(flags)
    for flag in flags:
        for exhibit in flag.exhibits:
            exhibit.highlighted()
    return flags, time.process_time() - started


def measure(course: Course, lab: str, size: int, classes: int) -> None:
    found, wrongly, times = Counter[str](), [], []
    for seed in range(classes):
        students = AlikeClass(course, lab, size, seed, each=EACH)
        flags, took = flags_in(students)
        flagged = {student for flag in flags for student in flag.students}
        found.update(students.students[name].copy for name in flagged)
        wrongly.append(len(flagged & students.honest) / len(students.honest))
        times.append(took)
    print(f"{lab}, {classes} of {size} students: {max(times):.1f} s at most")
    print(f"  honest students flagged: {sum(wrongly) / classes:.2%}, and at worst {max(wrongly):.2%}")
    for copy in COPIES:
        print(f"  {found[copy]} of {classes * EACH}: {copy}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        made = create_course(Path(folder, "course"))
        for chosen in sys.argv[1:] or CODE:
            measure(made, chosen, 300, CLASSES)
            measure(made, chosen, 2000, 1)
