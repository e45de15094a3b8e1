"""Grading a class: many students' processes at once, and one writer."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import islice

from rich.console import Console
from rich.progress import track

from mlcourse.errors import UserError
from mlcourse.grading.autograde import assignment
from mlcourse.grading.autograde.description import describe
from mlcourse.grading.autograde.fingerprint import digest, version
from mlcourse.grading.autograde.result_store import Contents, ResultStore, hold_back
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.mark_writer import MarkWriter, students_in
from mlcourse.marking.notebook.choose import files_in
from mlcourse.marking.record import Record
from mlcourse.marking.runner import gate
from mlcourse.marking.runner.process import MachineTrouble
from mlcourse.marking.submission import Marked, failures, mark


@dataclass
class Batch:
    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    held_back: list[str] = field(default_factory=list)  # through no fault of the work
    warnings: list[str] = field(default_factory=list)
    outlines: dict[str, Record] = field(default_factory=dict)  # of the unchanged, to save reading them again


class Grader:
    """One lab of one course. Hold the course's lock while using it."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self.lab = assignment.load(course, name)
        self.shelf = ResultStore(course, name, self.lab)
        self.version = version(course, name, self.lab)
        with course.gradebook() as gradebook:
            describe(gradebook, name, self.lab)

    def fingerprint(self, contents: Contents) -> str:
        return f"{self.version}:{digest(contents.own)}"

    def is_up_to_date(self, student: str, record: Record | None, contents: Contents) -> bool:
        """Whether running the work again could change nothing."""
        if record and record.unconfined and self.lab.conditions.are_confined():
            return False
        try:
            is_same = record and not record.held_back and record.fingerprint == self.fingerprint(contents)
        except OSError:
            return False
        return bool(record and is_same and (record.unreadable or self.shelf.has_copies(student)))

    def mark(self, student: str) -> Marked:
        folder = self.course.submitted(self.name, student)
        try:
            fingerprint = self.fingerprint(self.shelf.contents(student))
            marked = mark(self.lab, folder, files_in(folder))
        except UserError:
            raise
        except Exception as error:
            # Whatever it was, it must not stop the class or turn into a mark. It is tried again next time.
            cause = f"marking it failed with {type(error).__name__}: {error}"
            return Marked(Record(held_back=cause[:300].removesuffix(".")))
        marked.record.fingerprint = fingerprint
        marked.record.unconfined = self.lab.conditions.policy == "off" and not marked.record.unreadable
        return marked

    def rehearse(self) -> list[str]:
        """Warn if the instructor's own notebooks lose marks."""
        source = self.course.source(self.name)
        try:
            failing = ", ".join(one.name for one in failures(self.lab, source))
        except MachineTrouble:  # The students' work will say so.
            return []
        advice = "Questions are marked by the keys that were last released with nbgrader generate_assignment."
        return [f"The answers in {source} do not themselves pass {failing}. {advice}"] if failing else []


def grade(
    course: Course,
    lab: str,
    *,
    show_progress: bool = False,
    students: Sequence[str] | None = None,
    force: bool = False,
    or_hold_back: bool = False,
    before_marking: Callable[[], object] = lambda: None,
) -> Batch:
    """Mark the submissions, or those of `students`, whose marks may be out of date. `force` marks the rest too.

    Where that needs a sandbox and none works, it refuses, or else with `or_hold_back` leaves such work as not graded.
    """
    with course.lock():
        grader = Grader(course, lab)
        with course.gradebook() as gradebook:
            writer, batch = MarkWriter(gradebook, lab), Batch()
            entries = writer.in_gradebook()
            for student in course.students(lab) if students is None else students:
                record, contents = course.record(lab, student), grader.shelf.contents(student)
                if record and not force and grader.is_up_to_date(student, record, contents):
                    if not grader.shelf.is_in_step(student, record, entries.get(student), contents):
                        grader.shelf.refresh(student, record, writer)
                    batch.unchanged.append(student)
                    batch.outlines[student] = record.in_outline()
                else:
                    batch.graded.append(student)
            if batch.graded and not grader.lab.conditions.allow_running():
                if not or_hold_back:
                    raise UserError(gate.REFUSAL)
                batch.graded, batch.held_back, batch.warnings = [], batch.graded, [gate.REFUSAL]
                hold_back(course, lab, batch.held_back, "it needs marking again, and no sandbox works here")
            if batch.graded:
                before_marking()
                batch.warnings = grader.rehearse()
                _mark_all(grader, batch, writer, show_progress)
    return batch


def bring_up_to_date(
    course: Course,
    lab: str,
    *,
    show_progress: bool = False,
    before_marking: Callable[[], object] = lambda: None,
) -> Batch:
    """Before marks go anywhere: mark again what has been marked and has changed. New work waits for `grade`."""
    with course.lock():
        if not (students := marked_before(course, lab)):
            return Batch()
        return grade(
            course,
            lab,
            show_progress=show_progress,
            students=students,
            or_hold_back=True,
            before_marking=before_marking,
        )


def confirm(course: Course, lab: str, before_marking: Callable[[], object] = lambda: None) -> Batch:
    """As `bring_up_to_date`, for one lab of many: if it cannot be marked, its marks wait and the others go on."""
    try:
        if lab not in course.labs():
            raise UserError(f"{lab} is not in source/, so its marks cannot be confirmed")
        return bring_up_to_date(course, lab, show_progress=True, before_marking=before_marking)
    except UserError as problem:
        hold_back(course, lab, marked_before(course, lab), str(problem))
        return Batch(warnings=[str(problem)])


def has_been_marked(course: Course, lab: str) -> bool:
    with course.gradebook() as gradebook:
        return bool(students_in(gradebook, lab)) or any(course.records(lab).glob("*.json"))


def marked_before(course: Course, lab: str) -> list[str]:
    """Of those whose work is in submitted/."""
    with course.gradebook() as gradebook:
        known = students_in(gradebook, lab)
    return [one for one in course.students(lab) if one in known or course.record_path(lab, one).exists()]


def _mark_all(grader: Grader, batch: Batch, writer: MarkWriter, show_progress: bool) -> None:
    console, waiting = Console(stderr=True), list(batch.graded)
    with ThreadPoolExecutor(_cores()) as pool:
        try:
            finished = _as_finished(pool, grader.mark, waiting)
            if show_progress and console.is_terminal:
                finished = iter(track(finished, "Marking", len(waiting), console=console))
            for student, marked in finished:
                if marked.record.held_back:
                    hold_back(grader.course, grader.name, [student], marked.record.held_back)
                    batch.graded.remove(student)
                    batch.held_back.append(student)
                else:
                    grader.shelf.store(student, marked, writer)
        finally:
            grader.lab.conditions.cancelled.set()
            pool.shutdown(cancel_futures=True)


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(usable + 1, 8)  # one more, to fill the pauses; past eight, the judging cannot keep up


def _as_finished(
    pool: ThreadPoolExecutor, work: Callable[[str], Marked], students: Sequence[str]
) -> Iterator[tuple[str, Marked]]:
    """Only a few results are held at a time, however large the class."""
    waiting = iter(students)
    running: dict[Future[Marked], str] = {}
    while True:
        running |= {
            pool.submit(work, student): student for student in islice(waiting, 2 * _cores() - len(running))
        }
        if not running:
            return
        # The timeout lets Ctrl-C through on Windows.
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()
