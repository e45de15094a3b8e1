"""Going through a large class on several cores. Every file is read, to be sure that no mark is stale."""

import gc
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from mlcourse.grading.store.course import Course
from mlcourse.grading.term.totals import LabColumn, column_for

WORTH_IT = 500  # students; for fewer, starting the processes takes as long as they save
MAX_PROCESSES = 8
Student = TypeVar("Student")


def columns_for(course: Course, labs: list[str], *, auto_only: bool) -> list[LabColumn]:
    """Of those that carry marks. Hold the course's lock."""
    done: dict[str, LabColumn | None] = {}
    if len(labs) > 1 and (processes := _processes_for(len(course.students(labs[0])))) > 1:
        with ProcessPoolExecutor(min(processes, len(labs))) as pool:
            tries = {lab: pool.submit(_unless_marking_is_needed, course.root, lab, auto_only) for lab in labs}
        done = {lab: one.result() for lab, one in tries.items() if not one.exception()}
    # Whatever stopped a lab above happens again here, where it can be dealt with and told.
    columns = [done[lab] if lab in done else column_for(course, lab, auto_only=auto_only) for lab in labs]
    return [column for column in columns if column]


def in_shares(work: Callable[[list[Student]], None], students: list[Student]) -> None:
    """Give each process some of the class."""
    if (processes := _processes_for(len(students))) == 1:
        work(students)
    else:
        with ProcessPoolExecutor(processes) as pool:
            list(pool.map(work, [students[first::processes] for first in range(processes)]))


def _processes_for(students: int) -> int:
    return min(os.cpu_count() or 1, MAX_PROCESSES) if students >= WORTH_IT else 1


class _UnderItsParentsLock(Course):
    @contextmanager
    def lock(self) -> Iterator[None]:
        yield


def _unless_marking_is_needed(root: Path, lab: str, auto_only: bool) -> LabColumn | None:
    gc.disable()  # it would go through the class's marks again and again, to find nothing
    try:
        return column_for(_UnderItsParentsLock(root), lab, auto_only=auto_only, may_mark=False)
    finally:
        gc.collect(1)
