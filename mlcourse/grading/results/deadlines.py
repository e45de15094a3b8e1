"""Due dates and extensions.

nbgrader keeps an extension on a submission, so it has nowhere for one granted in advance. Those wait in
extensions.json, and are copied to the gradebook when the work arrives.
"""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta

from nbgrader.api import Assignment, Gradebook
from sqlalchemy import update

from mlcourse.errors import Problem
from mlcourse.grading.intake.filing import stamped_time
from mlcourse.grading.intake.names import Person, split_name
from mlcourse.grading.intake.roll import Roll
from mlcourse.grading.intake.submission import load_origins
from mlcourse.grading.intake.teams import Teams, load_teams
from mlcourse.grading.intake.times import Extension, course_zone, later_by, seconds_late, shown
from mlcourse.grading.results.ledger import Ledger
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.gradebook import SUBMISSIONS
from mlcourse.grading.store.record import write_whole

FILE = "extensions.json"


def set_due_date(course: Course, lab: str, due: datetime | None) -> None:
    with course.lock(), course.gradebook() as gradebook:
        assignment = gradebook.update_or_create_assignment(lab)
        assignment.duedate = due
        if due is None:  # nbgrader fails on an extension with nothing to extend
            theirs = SUBMISSIONS.c.assignment_id == assignment.id
            gradebook.db.execute(update(SUBMISSIONS).where(theirs).values(extension=None))
        gradebook.db.commit()


def extend(course: Course, lab: str, extensions: Sequence[Extension]) -> list[str]:
    """Grant all of them or none, and say what was granted. A student is given by id, email address or name."""
    if not extensions:
        return []
    zone, said = course_zone(course), []
    with course.lock(), course.gradebook() as gradebook:
        assignment = gradebook.update_or_create_assignment(lab)
        if (due := assignment.duedate) is None:
            raise Problem(f'{lab} has no due date to extend: set one with --due "2026-03-02 17:00".')
        roll, labs = Roll(course, lab, gradebook), _load(course)
        granted = {_find(roll, who) or who: hours for who, hours in labs.get(lab, {}).items()}
        for who, when in extensions:
            length = (later_by(when, due, zone) if isinstance(when, timedelta) else when) - due
            if length < timedelta():
                raise Problem(f"The extension for {who} ends before {lab} is due, on {shown(due, zone)}.")
            student = _find(roll, who)
            if student is None and roll.knows(_person(who)):
                raise Problem(f"{who!r} could be more than one student, so please give their id.")
            unknown = "" if student else " The course knows nobody by that name yet, so check the spelling."
            said.append(f"The work of {who} is now due on {shown(due + length, zone)}.{unknown}")
            granted[student or who] = length / timedelta(hours=1)
            theirs = (SUBMISSIONS.c.assignment_id == assignment.id) & (SUBMISSIONS.c.student_id == student)
            gradebook.db.execute(update(SUBMISSIONS).where(theirs).values(extension=length or None))
        labs[lab] = {who: hours for who, hours in granted.items() if hours}
        write_whole(course.root / FILE, json.dumps(labs, indent=1, ensure_ascii=False) + "\n")
        gradebook.db.commit()
    return said


def grant_waiting_extensions(course: Course, lab: str, gradebook: Gradebook) -> list[str]:
    """Returns those granted to someone whom the course does not know."""
    waiting = _load(course).get(lab)
    assignment = waiting and gradebook.db.query(Assignment).filter_by(name=lab).one_or_none()
    if not waiting or not assignment or assignment.duedate is None:
        return []
    roll = Roll(course, lab, gradebook)
    students = {who: _find(roll, who) for who in waiting}
    unextended = (SUBMISSIONS.c.assignment_id == assignment.id) & SUBMISSIONS.c.extension.is_(None)
    for who, student in students.items():
        theirs = update(SUBMISSIONS).where(unextended & (SUBMISSIONS.c.student_id == student))
        gradebook.db.execute(theirs.values(extension=timedelta(hours=waiting[who])))
    return [who for who, student in students.items() if student is None]


def extended_to(course: Course, lab: str, due: datetime, roll: Roll) -> dict[str, datetime]:
    """When each extension ends, by the student's id, or by the name as typed if the course does not know them."""
    granted = _load(course).get(lab, {})
    return {_find(roll, who) or who: due + timedelta(hours=hours) for who, hours in granted.items()}


def allow_own_dates(course: Course, lab: str, gradebook: Gradebook, ledger: Ledger) -> None:
    """Nobody is late before the date that the LMS showed them, and no team before any member's."""
    if ledger.due is None:
        return
    zone, origins = course_zone(course), load_origins(course, lab)
    dates = [(student, stamped_time(origin.due)) for student, origin in origins.items() if origin.due]
    if load_teams(course, lab):
        roll = Roll(course, lab, gradebook)
        holders, extended = Teams(course, lab, roll).holders, extended_to(course, lab, ledger.due, roll)
        dates += [(holders[student], date) for student, date in extended.items() if student in holders]
    for student, due in dates:
        sitting = ledger.sittings.get(student)
        if sitting and due - ledger.due > (sitting.extension or timedelta()):
            sitting.extension = due - ledger.due
            sitting.seconds_late = seconds_late(sitting.time, due, zone) if sitting.time else 0.0


def _person(who: str) -> Person:
    return Person((who.strip(),), *split_name(who))


def _find(roll: Roll, who: str) -> str | None:
    return who if who in roll.students else roll.match([_person(who)])[0]


def _load(course: Course) -> dict[str, dict[str, float]]:
    """Hours, by lab and student."""
    path = course.root / FILE
    try:
        labs = json.loads(path.read_bytes()) if path.exists() else {}
        return {lab: {who: float(hours) for who, hours in labs[lab].items()} for lab in labs}
    except (ValueError, TypeError, AttributeError) as error:
        raise Problem(
            f"{path} is damaged: restore it, or delete it and grant the extensions again."
        ) from error
