"""Late penalties, worked out through nbgrader's plug-in point and kept in its gradebook."""

import math
from collections.abc import Iterable
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import bindparam, update
from traitlets import Float, TraitError
from traitlets.config import Config

from mlcourse.errors import UserError
from mlcourse.grading.deadlines import allow_own_dates, grant_waiting_extensions
from mlcourse.grading.results.ledger import Ledger, Sitting
from mlcourse.grading.store import history
from mlcourse.grading.store.course import CONFIG, QUIET, Course
from mlcourse.grading.store.mark_writer import NOTEBOOKS
from mlcourse.grading.times import course_zone

DAY = 24 * 60 * 60


class LatePenalty(LateSubmissionPlugin):  # type: ignore[misc]
    """A share of the student's mark for each day, or part of a day, that they are late."""

    percent_per_day = Float(0, min=0, max=100).tag(config=True)
    most_percent = Float(100, min=0, max=100).tag(config=True)
    grace_minutes = Float(0, min=0).tag(config=True)

    def late_submission_penalty(self, student_id: str, score: float, total_seconds_late: float) -> float:
        if total_seconds_late <= self.grace_minutes * 60:
            return 0
        if self.penalty_method == "zero":
            return score
        percent = min(self.percent_per_day * math.ceil(total_seconds_late / DAY), self.most_percent)
        return min(score, round(score * percent / 100, 2))


def policy(course: Course) -> Any:
    """The course's plug-in: ours, unless the instructor has named another."""
    config = Config({"AssignLatePenalties": {"plugin_class": LatePenalty}})
    config.merge(course.config)
    settings = LatePenalty.class_trait_names(config=True)
    for name in set(config.LatePenalty) - set(settings):
        raise UserError(f"c.LatePenalty.{name} in {CONFIG} should be one of {', '.join(settings)}.")
    try:
        step = AssignLatePenalties(config=config, log=QUIET)
        return step.plugin_class(parent=step, log=QUIET)
    except (TraitError, ImportError) as error:
        raise UserError(f"The late penalty in {CONFIG} cannot be used. {error}") from error


def described(plugin: Any) -> str:
    if not isinstance(plugin, LatePenalty):
        return f"Late penalties come from {type(plugin).__name__}."
    grace = f", after {plugin.grace_minutes:g} minutes' grace" if plugin.grace_minutes else ""
    if plugin.penalty_method == "zero":
        return f"Late work scores 0{grace}."
    if not plugin.percent_per_day:
        return f"Late work is reported but not penalised: see c.LatePenalty in {CONFIG}."
    most = f", up to {plugin.most_percent:g}%" if plugin.most_percent < 100 else ""
    return (
        f"Late work loses {plugin.percent_per_day:g}% of its mark for each day or part of one{most}{grace}."
    )


def penalty(plugin: Any, student: str, score: float, seconds_late: float) -> float:
    """For one notebook, and never more than its mark, as in nbgrader."""
    amount = plugin.late_submission_penalty(student, score, seconds_late) if seconds_late else None
    return max(0.0, min(amount or 0.0, score))


def apply_late_penalties(course: Course, lab: str, students: Iterable[str] | None = None) -> None:
    """Bring the stored penalties up to date with the marks, the due date and the extensions."""
    with course.lock(), course.gradebook() as gradebook:
        settle(course, lab, gradebook, students)


def settle(course: Course, lab: str, gradebook: Gradebook, students: Iterable[str] | None = None) -> Ledger:
    plugin = policy(course)
    unmatched = grant_waiting_extensions(course, lab, gradebook)
    ledger = Ledger.read(gradebook, lab, course_zone(course), students)
    ledger.unmatched_extensions = unmatched
    allow_own_dates(course, lab, gradebook, ledger)
    changes = [
        change
        for student, sitting in ledger.sittings.items()
        for change in _changes(plugin, student, sitting)
    ]
    if changes:
        statement = update(NOTEBOOKS).where(NOTEBOOKS.c.id == bindparam("row"))
        with history.signed(gradebook.db, "worked out from the mark, the due date and the late policy"):
            gradebook.db.execute(statement.values(late_submission_penalty=bindparam("amount")), changes)
    gradebook.db.commit()
    return ledger


def penalties(plugin: Any, student: str, sitting: Sitting) -> dict[str, float]:
    """By notebook."""
    scores = dict.fromkeys(sitting.notebooks, 0.0)
    for cell, mark in sitting.marks.items() if sitting.seconds_late else ():
        scores[cell.notebook] += mark.score or 0
    return {name: penalty(plugin, student, score, sitting.seconds_late) for name, score in scores.items()}


def _changes(plugin: Any, student: str, sitting: Sitting) -> Iterable[dict[str, Any]]:
    for notebook, amount in penalties(plugin, student, sitting).items():
        row, stored = sitting.notebooks[notebook]
        if amount != (stored or 0):
            yield {"row": row, "amount": amount or None}
