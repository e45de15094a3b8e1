"""Due dates and extensions.

nbgrader keeps an extension on a submission, so it has nowhere for one granted in advance. Those wait in
extensions.json, and are copied to the gradebook when the work arrives.
"""

import json
import re
from datetime import timedelta

from nbgrader.api import Assignment, Gradebook
from sqlalchemy import select, update

from mlcourse.grading.course import Course
from mlcourse.grading.gradebook import SUBMISSIONS
from mlcourse.grading.intake.names import Person, split_name
from mlcourse.grading.intake.roll import Roll
from mlcourse.grading.intake.times import course_zone, read_time, shown
from mlcourse.grading.record import write_whole
from mlcourse.problem import Problem

FILE = "extensions.json"
UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
LENGTH = re.compile(r"(?i)\+?(\d{1,3}(?:\.\d+)?) ?(min(?:ute)?s?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)")


def set_due_date(course: Course, lab: str, when: str) -> None:
    due = None if when.strip().lower() == "none" else read_time(when, course_zone(course))
    with course.lock(), course.gradebook() as gradebook:
        assignment = gradebook.update_or_create_assignment(lab)
        assignment.duedate = due
        if due is None:  # nbgrader fails on an extension with nothing to extend
            theirs = SUBMISSIONS.c.assignment_id == assignment.id
            gradebook.db.execute(update(SUBMISSIONS).where(theirs).values(extension=None))
        gradebook.db.commit()


def extend(course: Course, lab: str, who: str, when: str) -> None:
    """`who` is an id, an email address or a name. `when` is a date, a length such as `2 days`, or `none`."""
    with course.lock(), course.gradebook() as gradebook:
        assignment = gradebook.update_or_create_assignment(lab)
        if assignment.duedate is None:
            raise Problem(
                f'{lab} has no due date to extend: set one with mlcourse due {lab} "2026-03-02 17:00".'
            )
        if when.strip().lower() == "none":
            extension = None
        elif length := LENGTH.fullmatch(when.strip()):
            extension = timedelta(**{UNITS[length[2][0].lower()]: float(length[1])})
        elif (extension := read_time(when, course_zone(course)) - assignment.duedate) < timedelta():
            raise Problem(
                f"{when} is before {lab} is due, on {shown(assignment.duedate, course_zone(course))}."
            )
        roll = Roll(course, lab, gradebook)
        student = _find(roll, who)
        if student is None and roll.knows(_person(who)):
            raise Problem(f"{who!r} could be more than one student, so please give their id.")
        student = student or who.strip()
        labs = _load(course)
        granted = {
            name: hours for name, hours in labs.get(lab, {}).items() if (_find(roll, name) or name) != student
        }
        labs[lab] = granted | ({student: extension / timedelta(hours=1)} if extension else {})
        write_whole(course.root / FILE, json.dumps(labs, indent=1, ensure_ascii=False) + "\n")
        theirs = (SUBMISSIONS.c.assignment_id == assignment.id) & (SUBMISSIONS.c.student_id == student)
        gradebook.db.execute(update(SUBMISSIONS).where(theirs).values(extension=extension or None))
        gradebook.db.commit()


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


def timetable(course: Course, lab: str) -> list[str]:
    """The due date and each extension, in words."""
    zone = course_zone(course)
    with course.gradebook() as gradebook:
        assignment = gradebook.db.query(Assignment).filter_by(name=lab).one_or_none()
        if assignment is None or assignment.duedate is None:
            return [f"{lab} has no due date."]
        roll = Roll(course, lab, gradebook)
        extensions = {
            _find(roll, who) or f"{who} (not a student the course knows yet)": timedelta(hours=hours)
            for who, hours in _load(course).get(lab, {}).items()
        }
        stored = gradebook.db.execute(select(SUBMISSIONS).where(SUBMISSIONS.c.assignment_id == assignment.id))
        extensions |= {row.student_id: row.extension for row in stored if row.extension}
        lines = [f"{lab} is due on {shown(assignment.duedate, zone)}."]
        for student, extension in sorted(extensions.items()):
            name = f" ({roll.name(student)})" if roll.name(student) else ""
            lines.append(f"  {student}{name} has until {shown(assignment.duedate + extension, zone)}.")
        return lines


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
