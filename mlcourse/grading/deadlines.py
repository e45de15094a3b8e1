"""When each student's work is due, when it came in, and what it loses by being late."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from traitlets import Float, TraitError
from traitlets.config import Configurable

from mlcourse.errors import UserError
from mlcourse.grading.roster import Roster
from mlcourse.grading.roster.teams import Teams
from mlcourse.grading.store import grants
from mlcourse.grading.store.course import CONFIG, QUIET, Course
from mlcourse.grading.store.database import Database
from mlcourse.grading.store.grants import Grant
from mlcourse.grading.times import Extension, later_by, read_time, seconds_late, shown
from mlcourse.marking.record import TIMESTAMP

DAY = 24 * 60 * 60


@dataclass(frozen=True)
class Arrival:
    """When one piece of work came in, and when it was due. Either may be unknown."""

    time: datetime | None = None
    due: datetime | None = None
    seconds_late: float = 0
    fault: str = ""  # why its timestamp.txt cannot be read


class Deadlines:
    """One lab's dates. A student has until the latest that they, or anyone in their team, has been given."""

    def __init__(self, course: Course, lab: str, roster: Roster | None = None) -> None:
        self.course, self.lab, self.zone = course, lab, course.zone
        self.roster = roster or Roster(course, lab)
        self.teams, self.log = Teams(course, lab, self.roster), grants.load(course)
        with Database(course) as db:
            self.due, through_nbgrader = db.due(lab), db.extensions(lab)
        typed = grants.latest(self.log, lab, "due date").get("")
        if typed and typed.until and typed.utc == self.due:  # or else it has since been changed in formgrader
            self.due = read_time(typed.until, self.zone)
        extensions = grants.latest(self.log, lab, "extension")
        students = {who: self.roster.find(who) for who in extensions}
        self.unmatched = [
            who for who, one in extensions.items() if not students[who] and (one.hours or one.until)
        ]
        given = [{students[who] or who: one for who, one in extensions.items()}]
        given.append(grants.latest(self.log, lab, "date in the LMS"))
        if not course.is_exam(lab):  # An exam is sat together.
            given.append(grants.latest(self.log, "", "standing extension"))
        self.later: dict[str, datetime] = {}  # for those who have longer than the class
        if due := self.due:
            dates = [(who, self._end(one, due)) for some in given for who, one in some.items()]
            dates += [(who, due + length) for who, length in through_nbgrader.items() if length]
            for who, date in dates:
                for student in self.teams.with_mates(who) if date > due else ():
                    self.later[student] = max(date, self.later.get(student, date))

    def due_for(self, student: str) -> datetime | None:
        return self.later.get(student, self.due)

    def arrival(self, student: str) -> Arrival:
        """Return the times of the work in this student's folder."""
        path, due = self.course.submitted(self.lab, student) / TIMESTAMP, self.due_for(student)
        text = path.read_text(encoding="utf-8-sig", errors="replace").strip() if path.is_file() else None
        if text == "":
            path.unlink()  # formgrader cannot list a submission that has an empty one
        try:
            time = read_time(text[:100], self.zone) if text else None
        except UserError as fault:
            return Arrival(due=due, fault=str(fault))
        return Arrival(time, due, seconds_late(time, due, self.zone) if time and due else 0)

    def _end(self, grant: Grant, due: datetime) -> datetime:
        if grant.until:
            return read_time(grant.until, self.zone)
        return later_by(timedelta(hours=grant.hours), due, self.zone)


def set_due_date(course: Course, lab: str, written: str) -> None:
    """Make the lab due at this time, or with an empty one at no time."""
    due = read_time(written, course.zone) if written else None
    with course.lock(), Database(course) as db:
        last = grants.latest(grants.load(course), lab, "due date").get("")
        if db.due(lab) != due or (last and last.until != written):
            grants.add(course, [Grant("", "due date", "given with --due", lab, until=written, utc=due)])
            db.set_due(lab, due)


def extend(course: Course, lab: str, extensions: Sequence[Extension]) -> list[str]:
    """Grant all of them or none, and say what was granted. A date stays put if the class's own is moved."""
    if not extensions:
        return []
    with course.lock():
        dates, new = Deadlines(course, lab), []
        if dates.due is None:
            raise UserError(f'{lab} has no due date to extend: set one with --due "2026-03-02 17:00".')
        for who, when in extensions:
            if isinstance(when, str) and read_time(when, dates.zone) < dates.due:
                raise UserError(
                    f"The extension for {who} ends before {lab} is due, on {shown(dates.due, dates.zone)}."
                )
            hours, until = (0.0, when) if isinstance(when, str) else (when / timedelta(hours=1), "")
            student = dates.roster.find(who, must_be_clear=True) or who
            new.append(Grant(student, "extension", "given with --extend", lab, hours, until))
        grants.add(course, new)
        with Database(course) as db:
            db.end_extensions(lab, [grant.student for grant in new])
        dates = Deadlines(course, lab, dates.roster)
    unknown = " The course knows nobody by that name yet, so check the spelling."
    return [
        f"The work of {who} is now due on {shown(date, dates.zone)}.{unknown if who in dates.unmatched else ''}"
        for (who, _), grant in zip(extensions, new, strict=True)
        if (date := dates.due_for(grant.student))
    ]


class LatePenalty(Configurable):
    """A share of the mark for each day or part of one, unless the course names a plug-in of nbgrader's kind."""

    percent_per_day = Float(0, min=0, max=100).tag(config=True)
    most_percent = Float(100, min=0, max=100).tag(config=True)
    grace_minutes = Float(0, min=0).tag(config=True)

    def __init__(self, course: Course, *, is_exam: bool = False) -> None:
        config, settings = course.config, self.class_trait_names(config=True)
        for name in set(config.LatePenalty) - set(settings):
            raise UserError(f"c.LatePenalty.{name} in {CONFIG} should be one of {', '.join(settings)}.")
        self.is_exam, self.is_all = is_exam, config.LateSubmissionPlugin.get("penalty_method") == "zero"
        self.plugin: Any = None
        try:
            super().__init__(config=config)
            if "plugin_class" in config.AssignLatePenalties:
                from nbgrader.preprocessors import AssignLatePenalties

                step = AssignLatePenalties(config=config, log=QUIET)
                self.plugin = step.plugin_class(parent=step, log=QUIET)
        except (TraitError, ImportError) as error:
            raise UserError(f"The late penalty in {CONFIG} cannot be used. {error}") from error

    @property
    def applies(self) -> bool:
        """Whether lateness can cost anything. It cannot in an exam, whose end is for its invigilator to keep."""
        return not self.is_exam and bool(self.plugin or self.is_all or self.percent_per_day)

    def cost(self, student: str, score: float, seconds_late: float) -> float:
        """Return what one notebook loses, which is never more than its mark."""
        if not (self.applies and seconds_late):
            return 0
        if self.plugin:
            amount = self.plugin.late_submission_penalty(student, score, seconds_late) or 0
        elif seconds_late <= self.grace_minutes * 60:
            amount = 0
        else:
            percent = min(self.percent_per_day * math.ceil(seconds_late / DAY), self.most_percent)
            amount = score if self.is_all else round(score * percent / 100, 2)
        return max(0.0, min(amount, score))

    def described(self) -> str:
        if not self.applies:
            why = "this is an exam" if self.is_exam else f"see c.LatePenalty in {CONFIG}"
            return f"Late work is reported but not penalised: {why}."
        if self.plugin:
            return f"Late penalties come from {type(self.plugin).__name__}."
        grace = f", after {self.grace_minutes:g} minutes' grace" if self.grace_minutes else ""
        most = f", up to {self.most_percent:g}%" if self.most_percent < 100 else ""
        if self.is_all:
            return f"Late work scores 0{grace}."
        return (
            f"Late work loses {self.percent_per_day:g}% of its mark for each day or part of one{most}{grace}."
        )
