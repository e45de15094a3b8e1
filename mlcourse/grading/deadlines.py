"""Due dates and extensions.

nbgrader keeps an extension on a submission, so it has nowhere for one granted in advance. Those wait in
extensions.json, and are copied to the gradebook when the work arrives.
"""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from nbgrader.api import Assignment, Gradebook
from sqlalchemy import update

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.intake.filing import stamped_time
from mlcourse.grading.intake.submission import load_origins
from mlcourse.grading.results.ledger import Ledger
from mlcourse.grading.roster.names import Person, split_name
from mlcourse.grading.roster.roster import Roster
from mlcourse.grading.roster.teams import Teams, load_teams
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.grants import standing_extensions
from mlcourse.grading.store.mark_writer import SUBMISSIONS
from mlcourse.grading.times import Extension, course_zone, later_by, seconds_late, shown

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
            raise UserError(f'{lab} has no due date to extend: set one with --due "2026-03-02 17:00".')
        roster, labs = Roster(course, lab, gradebook), _load(course)
        granted = {find_student(roster, who) or who: hours for who, hours in labs.get(lab, {}).items()}
        standing = dict(_standing(course, lab, due))
        for who, when in extensions:
            length = (later_by(when, due, zone) if isinstance(when, timedelta) else when) - due
            if length < timedelta():
                raise UserError(f"The extension for {who} ends before {lab} is due, on {shown(due, zone)}.")
            student = find_student(roster, who, must_be_clear=True)
            unknown = "" if student else " The course knows nobody by that name yet, so check the spelling."
            date = max(due + length, standing.get(student or who, due))
            said.append(f"The work of {who} is now due on {shown(date, zone)}.{unknown}")
            granted[student or who] = length / timedelta(hours=1)
            theirs = (SUBMISSIONS.c.assignment_id == assignment.id) & (SUBMISSIONS.c.student_id == student)
            gradebook.db.execute(update(SUBMISSIONS).where(theirs).values(extension=length or None))
        labs[lab] = {who: hours for who, hours in granted.items() if hours}
        write_atomic(course.root / FILE, json.dumps(labs, indent=1, ensure_ascii=False) + "\n")
        gradebook.db.commit()
    return said


def grant_waiting_extensions(course: Course, lab: str, gradebook: Gradebook) -> list[str]:
    """Returns those granted to someone whom the course does not know."""
    waiting = _load(course).get(lab)
    assignment = waiting and gradebook.db.query(Assignment).filter_by(name=lab).one_or_none()
    if not waiting or not assignment or assignment.duedate is None:
        return []
    roster = Roster(course, lab, gradebook)
    students = {who: find_student(roster, who) for who in waiting}
    unextended = (SUBMISSIONS.c.assignment_id == assignment.id) & SUBMISSIONS.c.extension.is_(None)
    for who, student in students.items():
        theirs = update(SUBMISSIONS).where(unextended & (SUBMISSIONS.c.student_id == student))
        gradebook.db.execute(theirs.values(extension=timedelta(hours=waiting[who])))
    return [who for who, student in students.items() if student is None]


def extended_to(course: Course, lab: str, due: datetime, roster: Roster) -> dict[str, datetime]:
    """When each extension ends, by the student's id, or by the name as typed if the course does not know them."""
    granted = _load(course).get(lab, {})
    dates = [
        (find_student(roster, who) or who, due + timedelta(hours=hours)) for who, hours in granted.items()
    ]
    return _latest([*dates, *_standing(course, lab, due)])


def own_dates(course: Course, lab: str, due: datetime, roster: Roster) -> dict[str, datetime]:
    """For those with nothing handed in, who may have longer than the class. A team has as long as any member."""
    dates = list(extended_to(course, lab, due, roster).items())
    dates += [
        (who, stamped_time(known.due[lab])) for who, known in roster.details.items() if lab in known.due
    ]
    team_of = load_teams(course, lab) or {}
    teams = _latest((team_of[student], date) for student, date in dates if student in team_of)
    return _latest([*dates, *((student, teams[team]) for student, team in team_of.items() if team in teams)])


def allow_own_dates(course: Course, lab: str, gradebook: Gradebook, ledger: Ledger) -> None:
    """Nobody is late within a standing extension or before the LMS's date, and no team before any member is."""
    if ledger.due is None:
        return
    zone, origins = course_zone(course), load_origins(course, lab)
    dates = [(student, stamped_time(origin.due)) for student, origin in origins.items() if origin.due]
    dates += _standing(course, lab, ledger.due)
    if load_teams(course, lab):
        roster = Roster(course, lab, gradebook)
        holders, extended = Teams(course, lab, roster).holders, extended_to(course, lab, ledger.due, roster)
        dates += [(holders[student], date) for student, date in extended.items() if student in holders]
    for student, due in dates:
        sitting = ledger.sittings.get(student)
        if sitting and due - ledger.due > (sitting.extension or timedelta()):
            sitting.extension = due - ledger.due
            sitting.seconds_late = seconds_late(sitting.time, due, zone) if sitting.time else 0.0


def find_student(roster: Roster, who: str, *, must_be_clear: bool = False) -> str | None:
    """By id, email address or name."""
    person = Person((who.strip(),), *split_name(who))
    student = who if who in roster.students else roster.match([person])[0]
    if student is None and must_be_clear and roster.knows(person):
        raise UserError(f"{who!r} could be more than one student, so please give their id.")
    return student


def _standing(course: Course, lab: str, due: datetime) -> list[tuple[str, datetime]]:
    zone, lengths = course_zone(course), standing_extensions(course, lab)
    return [(student, later_by(length, due, zone)) for student, length in lengths.items()]


def _latest(dates: Iterable[tuple[str, datetime]]) -> dict[str, datetime]:
    return dict(sorted(dates, key=lambda pair: pair[1]))


def _load(course: Course) -> dict[str, dict[str, float]]:
    """Hours, by lab and student."""
    path = course.root / FILE
    try:
        labs = json.loads(path.read_bytes()) if path.exists() else {}
        return {lab: {who: float(hours) for who, hours in labs[lab].items()} for lab in labs}
    except (ValueError, TypeError, AttributeError) as error:
        raise UserError(
            f"{path} is damaged: restore it, or delete it and grant the extensions again."
        ) from error
