"""Deciding whose work needs marking. nbgrader and the checker are loaded only if somebody's does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from mlcourse.errors import UserError
from mlcourse.grading.autograde.fingerprint import Fingerprints
from mlcourse.grading.store import grants
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.database import Database, SubmissionGrades
from mlcourse.marking.lab import Lab
from mlcourse.marking.record import Record


@dataclass
class Batch:
    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    held_back: list[str] = field(default_factory=list)  # through no fault of the work
    warnings: list[str] = field(default_factory=list)
    outlines: dict[str, Record] = field(default_factory=dict)  # of the unchanged, to save reading them again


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
        source, batch = course.read_lab(lab), Batch()
        refuse_if_unsound(course, source)
        prints, out_of_step = Fingerprints(course, source), []
        with Database(course) as db:
            stored, cells = db.submissions(lab), {cell[:2]: cell.out_of for cell in db.cells(lab)}
        unconfined = []
        for student in course.students(lab) if students is None else students:
            record, contents = course.record(lab, student), prints.contents(student)
            if record and not force and prints.are_current(student, record, contents):
                batch.unchanged.append(student)
                batch.outlines[student] = record.in_outline()
                if record.setting != prints.of_copy(contents) or not _is_stored(record, stored.get(student)):
                    out_of_step.append(student)
                if record.unconfined:
                    unconfined.append(student)
            else:
                batch.graded.append(student)
        is_described = cells == {key: item.out_of for key, item in source.items.items()}
        if source.notebooks and (batch.graded or out_of_step or unconfined or not is_described):
            from mlcourse.grading.autograde.grader import Grader

            grader = Grader(course, source)
            if unconfined and grader.job.conditions.are_confined():
                batch.graded += unconfined
                batch.unchanged = [
                    student for student in batch.unchanged if not batch.outlines[student].unconfined
                ]
            grader.refresh(out_of_step)
            if batch.graded and (refusal := grader.refusal()):
                if not or_hold_back:
                    raise UserError(refusal)
                batch.graded, batch.held_back, batch.warnings = [], batch.graded, [refusal]
                course.hold_back(lab, batch.held_back, "it needs marking again, and no sandbox works here")
            if batch.graded:
                before_marking()
                batch.warnings = grader.rehearse()
                batch.held_back = grader.mark_all(batch.graded, show_progress=show_progress)
                batch.graded = [student for student in batch.graded if student not in batch.held_back]
        batch.outlines = {student: batch.outlines[student] for student in batch.unchanged}
    return batch


def refuse_if_unsound(course: Course, lab: Lab) -> None:
    """Refuse a lab whose notebooks are not as released, or one that is another under a new name."""
    if lab.fault:
        raise UserError(lab.fault)
    ours, granted = {name for _, name in lab.items}, {grant.lab for grant in grants.load(course)}
    with Database(course) as db:
        for gone in set(db.labs()) - set(course.assessments()):
            shared = ours & {cell.name for cell in db.cells(gone)}
            if (
                2 * len(shared) > len(ours)
                and (db.submitters(gone) or gone in granted)
                and not db.submitters(lab.name)
            ):
                raise UserError(
                    f"{lab.name} seems to be {gone} under a new name. Its marks, dates and excusals are kept under "
                    f"the old one, so please rename it back in {lab.source.parent}."
                )


def _is_stored(record: Record, stored: SubmissionGrades | None) -> bool:
    """Return whether the gradebook has the automatic marks that the record gives."""
    automatic = {cell[:2]: mark.automatic for cell, mark in stored.marks.items()} if stored else {}
    if record.unreadable:
        return all(score is None for score in automatic.values())
    return stored is not None and automatic == {(one.notebook, one.name): one.score for one in record.answers}


def bring_up_to_date(
    course: Course,
    lab: str,
    *,
    show_progress: bool = False,
    before_marking: Callable[[], object] = lambda: None,
) -> Batch:
    """Mark again what has been marked and has changed, before any mark goes out. New work waits for `grade`."""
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
    """Bring one lab of many up to date. If it cannot be marked, its marks wait and the others go on."""
    try:
        if lab not in course.assessments():
            raise UserError(f"{lab} is not in source/, so its marks cannot be confirmed")
        return bring_up_to_date(course, lab, show_progress=True, before_marking=before_marking)
    except UserError as problem:
        course.hold_back(lab, marked_before(course, lab), str(problem))
        return Batch(warnings=[str(problem)])


def marked_before(course: Course, lab: str) -> list[str]:
    """Return those whose work is in submitted/ and has been through marking, in this or an earlier form."""
    with Database(course) as db:
        known = db.submitters(lab)
    return [one for one in course.students(lab) if one in known or course.record_path(lab, one).exists()]
