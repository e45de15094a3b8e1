"""What `mlcourse excuse` and `mlcourse extend` do."""

from collections.abc import Sequence
from datetime import timedelta

from mlcourse.errors import UserError
from mlcourse.grading.autograde import batch
from mlcourse.grading.deadlines import find_student
from mlcourse.grading.results import late
from mlcourse.grading.roster.roster import Roster
from mlcourse.grading.roster.teams import load_teams
from mlcourse.grading.store import grants
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.grants import Decision
from mlcourse.grading.times import read_length
from mlcourse.text import duration, listed, number, one_line

LONGEST = timedelta(days=366)


def excuse(course: Course, who: str, typed: Sequence[str], reason: str, *, undo: bool = False) -> str:
    labs = list(dict.fromkeys(course.lab(one) for each in typed for one in each.split(",") if one.strip()))
    if not labs:
        raise UserError("Name the labs or exams, such as 03_kmeans or 1 2.")
    with course.lock():
        student, name = _student(course, who, reason)
        for lab in labs if undo else ():
            if student not in grants.excused(course, lab):
                raise UserError(f"{name} is not excused from {lab}, so nothing was changed.")
        what = "no longer excused" if undo else "excused"
        grants.add(course, [Decision(student, what, reason.strip(), lab) for lab in labs])  # type: ignore[arg-type]
    return f"{name} is {what} from {listed(labs)}. Run mlcourse term for their total."


def extend(course: Course, who: str, typed: str, reason: str) -> str:
    length = timedelta() if typed.strip().lower() == "none" else read_length(typed.strip())
    if length is None or length > LONGEST:
        raise UserError(
            f'Write the extension like "2 days", "36 hours" or none, up to a year; not {typed!r}.'
        )
    with course.lock():
        student, name = _student(course, who, reason)
        labs = [lab for lab in course.labs() if batch.has_been_marked(course, lab)]
        before = {lab: _penalties(course, lab, student) for lab in labs}
        hours = length / timedelta(hours=1)
        grants.add(course, [Decision(student, "standing extension", reason.strip(), hours=hours)])
        lines = [
            f"{name} has an extra {duration(length.total_seconds())} for every lab, past and to come."
            if length
            else f"{name} has no standing extension now, for any lab."
        ]
        for lab in labs:
            lines += [
                f"  {lab}, {one_line(holder)}: late penalty {number(was)} → {number(now)}. Run mlcourse export {lab}."
                for holder, now in _penalties(course, lab, student).items()
                if now != (was := before[lab][holder])
            ]
    return "\n".join(lines)


def _student(course: Course, who: str, reason: str) -> tuple[str, str]:
    """Their id, and what to call them."""
    if not reason.strip():
        raise UserError("Please give a --reason. It is kept for appeals, and students are not shown it.")
    with course.gradebook() as gradebook:
        roster = Roster(course, None, gradebook)
        if (student := find_student(roster, who, must_be_clear=True)) is None:
            raise UserError(
                f"No student has the id, name or email address {who!r}. If they are new, give the class list "
                "first: mlcourse term --class-list FILE."
            )
        return student, one_line(f"{name} ({student})" if (name := roster.name(student)) else student)


def _penalties(course: Course, lab: str, student: str) -> dict[str, float]:
    """Those of just this student, or of everyone where teams share their extensions."""
    with course.gradebook() as gradebook:
        sittings = late.settle(
            course, lab, gradebook, None if load_teams(course, lab) else [student]
        ).sittings
    policy = late.policy(course)
    return {who: sum(late.penalties(policy, who, sitting).values()) for who, sitting in sittings.items()}
