"""What `mlcourse excuse`, `mlcourse extend` and `mlcourse withdraw` do."""

from collections.abc import Sequence
from datetime import timedelta

from mlcourse.errors import UserError
from mlcourse.grading.results.marks import ClassMarks
from mlcourse.grading.roster import Roster
from mlcourse.grading.store import grants
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.grants import Decision, Grant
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
            if student not in grants.excused(grants.load(course), lab):
                raise UserError(f"{name} is not excused from {lab}, so nothing was changed.")
        what: Decision = "no longer excused" if undo else "excused"
        grants.add(course, [Grant(student, what, reason.strip(), lab) for lab in labs])
    return f"{name} is {what} from {listed(labs)}. Run mlcourse term for their total."


def withdraw(course: Course, who: str, reason: str, *, undo: bool = False) -> str:
    with course.lock():
        student, name = _student(course, who, reason)
        if undo and student not in grants.withdrawn(grants.load(course)):
            raise UserError(f"{name} has not been withdrawn, so nothing was changed.")
        grants.add(course, [Grant(student, "enrolled again" if undo else "withdrawn", reason.strip())])
    if undo:
        return f"{name} is back in the class."
    return f"{name} is left out of every sheet and page from now on. Their work, marks and history are kept."


def extend(course: Course, who: str, typed: str, reason: str) -> str:
    length = timedelta() if typed.strip().lower() == "none" else read_length(typed.strip())
    if length is None or length > LONGEST:
        raise UserError(
            f'Write the extension like "2 days", "36 hours" or none, up to a year; not {typed!r}.'
        )
    with course.lock():
        student, name = _student(course, who, reason)
        before = _penalties(course)
        grants.add(
            course, [Grant(student, "standing extension", reason.strip(), hours=length / timedelta(hours=1))]
        )
        lines = [
            f"  {lab}, {one_line(holder)}: late penalty {number(was)} → {number(now)}. Run mlcourse export {lab}."
            for (lab, holder), now in _penalties(course).items()
            if now != (was := before[lab, holder])
        ]
    extra = f"an extra {duration(length.total_seconds())} for every lab, past and to come"
    return "\n".join([f"{name} has {extra if length else 'no standing extension now, for any lab'}.", *lines])


def _student(course: Course, who: str, reason: str) -> tuple[str, str]:
    """Return their id, and what to call them."""
    if not reason.strip():
        raise UserError("Please give a --reason. It is kept for appeals, and students are not shown it.")
    roster = Roster(course)
    if (student := roster.find(who, must_be_clear=True)) is None:
        raise UserError(
            f"No student has the id, name or email address {who!r}. If they are new, give the class list "
            "first: mlcourse term --class-list FILE."
        )
    return student, roster.label(student)


def _penalties(course: Course) -> dict[tuple[str, str], float]:
    """Return every late penalty, by lab and by whose work it is: a team shares its members' extensions."""
    classes = (ClassMarks(course, lab) for lab in course.labs() if course.records(lab).is_dir())
    return {
        (one.lab, who): sum(work.penalties.values())
        for one in classes
        for who, work in one.submissions.items()
    }
