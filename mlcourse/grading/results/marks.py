"""Each student's result: the gradebook's marks, with the reasons for them and whatever needs a look."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Literal

from nbgrader.api import Gradebook

from mlcourse.errors import UserError
from mlcourse.grading.intake.filing import SUPERSEDED
from mlcourse.grading.intake.submission import Origin
from mlcourse.grading.results import late
from mlcourse.grading.results.ledger import Cell, Mark, Sitting
from mlcourse.grading.roster.names import CANVAS, MOODLE
from mlcourse.grading.roster.roster import Roster
from mlcourse.grading.roster.teams import Teams
from mlcourse.grading.store import grants
from mlcourse.grading.store.course import Course
from mlcourse.grading.times import course_zone, shown
from mlcourse.marking.lab import outline, title
from mlcourse.marking.record import SENT_BACK, Record
from mlcourse.text import csv_safe, csv_text, duration, listed, number

COLUMNS = ["student_id", "name", "status", "total", "out_of", "late_penalty", "notes"]
UNMARKED = Mark(None, False, "")


@dataclass
class Result:
    student: str
    name: str
    status: Literal["graded", "needs_marking", "unreadable", "missing"]
    total: float | None = None  # after the penalty
    penalty: float | None = None
    lateness: str = ""
    marks: dict[Cell, Mark] = field(default_factory=dict)
    sitting: Sitting | None = None
    origin: Origin | None = None
    notes: list[str] = field(default_factory=list)  # everything, for marks.csv
    attention: list[str] = field(default_factory=list)  # the part of it that the instructor should act on
    team: str = ""  # if the work is a team's
    holder: str = ""  # whose id that is under, in submitted/ and the gradebook
    excused: bool = False  # so it is left out of the term's total

    @property
    def standing(self) -> str:
        """The status, as the instructor is told it."""
        return "excused" if self.excused and self.status == "missing" else self.status

    def flag(self, *reasons: str) -> None:
        self.notes += reasons
        self.attention += reasons


class ClassMarks:
    """One lab's marks, with its late penalties brought up to date. Hold the course's lock."""

    def __init__(self, course: Course, lab: str, gradebook: Gradebook, *, auto_only: bool = False) -> None:
        self.course, self.lab, self.auto_only = course, lab, auto_only
        self.ledger, self.is_exam = late.settle(course, lab, gradebook), course.is_exam(lab)
        self.policy, self.zone = late.policy(course), course_zone(course)
        self.outline, self.title = outline(course, lab), title(course, lab)
        place = {key: index for index, key in enumerate(self.outline)}
        counting = [cell for cell in self.ledger.cells if not (auto_only and cell.by_hand)]
        self.cells = sorted(counting, key=lambda cell: place.get((cell.notebook, cell.name), len(place)))
        self.out_of = sum(cell.out_of for cell in self.cells)
        if auto_only and not self.out_of:
            raise UserError(f"{lab} has no automatic marks, so --auto-only would leave nothing.")
        names = Counter([*COLUMNS, *(cell.name for cell in self.cells)])
        self.headings = {c: c.name if names[c.name] == 1 else f"{c.notebook}/{c.name}" for c in self.cells}
        self.roster = Roster(course, lab, gradebook)
        self.teams = Teams(course, lab, self.roster)

    def deadline(self) -> str:
        """The due date and the cost of missing it, in words."""
        due = self.ledger.due
        return f"Due {shown(due, self.zone)}. {late.described(self.policy)}" if due else ""

    def timing(self, result: Result) -> str:
        """The two times that a late penalty rests on."""
        sitting, due = result.sitting, self.ledger.due
        if not (sitting and sitting.time and due):
            return ""
        extended = ", with your extension," if sitting.extension else ""
        due += sitting.extension or timedelta()
        return f"It was due{extended} on {shown(due, self.zone)}, and came in on {shown(sitting.time, self.zone)}."

    def results(self, already_read: Mapping[str, Record] | None = None) -> Iterator[tuple[Result, Record]]:
        """One at a time, because the records of a large class are too much to hold."""
        here = set(self.course.students(self.lab))
        handed_in = here | set(self.ledger.sittings)
        students = (handed_in | self.roster.expected() | self.teams.team_of.keys()) - self.teams.stand_ins
        nameless = any(origin.one_off for key, origin in self.roster.origins.items() if key in students)
        excused = grants.excused(self.course, self.lab)
        for student in sorted(students, key=lambda id: (id.casefold(), id)):
            holder = self.teams.holders.get(student, student)
            result = Result(
                student, self.roster.name(student), "missing", holder=holder, excused=student in excused
            )
            record = Record()
            if holder in handed_in:
                stored = (already_read or {}).get(holder) or self.course.record(self.lab, holder)
                record = self._fill(result, stored or record, is_here=holder in here)
                if student in self.teams.holders:
                    result.team = self.teams.team_of[student]
                    result.notes.append(f"the work of {result.team}, marked under the id {holder}")
            elif doubt := self.teams.doubt(student):
                result.status = "needs_marking"
                result.flag(doubt)
            elif nameless:
                result.notes.append("may be among the anonymous, group or same-name submissions")
            if result.excused:
                result.notes.append("excused, so it is left out of the term's total")
            if alike := self.roster.look_alikes(student):
                result.flag(f"counted apart from {listed(alike)}: if they are one student, keep one folder")
            yield result, record

    def _fill(self, result: Result, record: Record, *, is_here: bool) -> Record:
        """Returns what can be shown of the record: nothing, if it describes earlier work."""
        result.origin = self.roster.origins.get(result.holder)
        result.sitting = sitting = self.ledger.sittings.get(result.holder)
        result.status = "needs_marking"
        stale = record.fingerprint == SUPERSEDED or record.held_back
        if not is_here:
            result.status = "missing"
            result.flag("their work is no longer in submitted/, so its marks do not count")
            record = Record()
        elif record.unreadable and not stale:
            result.status = "unreadable"
            result.flag(record.unreadable)
            record = Record(unreadable=record.unreadable)
        elif stale or not sitting or not record.fingerprint:
            result.flag(f"not graded yet: {record.held_back or 'run mlcourse grade'}")
            record = Record()
        else:
            result.notes += record.notes
            result.flag(*(reason for reason in record.attention if not reason.endswith(SENT_BACK)))
            self._add_up(result, sitting)
            if self.is_exam and all(mark.score is None for mark in result.marks.values()):
                result.total = result.penalty = None  # Its version is not known, and that is not a 0.
        self._note_origin(result)
        return record

    def _add_up(self, result: Result, sitting: Sitting) -> None:
        result.marks = {cell: sitting.marks.get(cell, UNMARKED) for cell in self.cells}
        scores: dict[str, float] = defaultdict(float)
        for cell, mark in result.marks.items():
            scores[cell.notebook] += mark.score or 0
        penalties = (
            late.penalty(self.policy, result.holder, s, sitting.seconds_late) for s in scores.values()
        )
        result.penalty = sum(penalties)
        result.total = max(0.0, sum(scores.values()) - result.penalty)
        if waiting := [self.headings[cell] for cell, mark in result.marks.items() if mark.score is None]:
            result.notes.append(f"to mark by hand: {', '.join(waiting)}")
        for change in ("answer", "maximum"):
            if names := [
                self.headings[cell] for cell, mark in result.marks.items() if mark.outdated == change
            ]:
                what = "the answer to" if change == "answer" else "the maximum of"
                result.flag(f"{what} {listed(names)} changed after it was marked or commented on by hand")
        doubtful = any(mark.outdated for mark in result.marks.values())
        for cell, mark in result.marks.items():
            if mark.given_by_hand and not 0 <= round((mark.score or 0) - mark.extra, 6) <= cell.out_of:
                doubtful = True
                result.flag(f"{cell.name} was given {number(mark.score)} out of {number(cell.out_of)}")
            elif mark.extra:
                result.notes.append(f"{number(mark.extra)} extra credit on {self.headings[cell]}")
        if not waiting and not doubtful:
            result.status = "graded"
        if sitting.extension:
            result.notes.append(f"extension of {duration(sitting.extension.total_seconds())}")
        if sitting.seconds_late:
            result.lateness = f"{duration(sitting.seconds_late)} late"
            result.notes.append(result.lateness)

    def _note_origin(self, result: Result) -> None:
        if (origin := result.origin) is None:
            return
        result.flag(*origin.notes, *filter(None, [origin.sheet_note]))
        if reason := self.teams.feedback_could_stray(origin):
            result.origin = replace(origin, address="")
            result.flag(reason)
        timed = self.ledger.due and result.sitting and result.sitting.time
        if origin.late and not timed and result.total is not None:
            how = (
                "but not by how much"
                if origin.system == CANVAS
                else "but there is no due date or time to go by"
            )
            remedy = ": to apply one, put the time in their timestamp.txt" if self.ledger.due else ""
            result.flag(f"{origin.system} says it was late, {how}, so no penalty was applied{remedy}")
        elif origin.system == MOODLE and self.ledger.due and not timed and result.total is not None:
            result.flag("lateness is unknown until you give Moodle's grading worksheet with --gradebook")

    def as_csv(self, results: Iterable[Result]) -> str:
        rows = [[*COLUMNS, *map(csv_safe, self.headings.values())]]
        for result in results:
            scores = [result.marks[cell].score if result.marks else None for cell in self.cells]
            who = [csv_safe(result.student), csv_safe(result.name), result.standing]
            sums = map(number, (result.total, self.out_of, result.penalty))
            comments = result.sitting.comments if result.sitting and result.marks else {}
            said = [f"comment on {name}: “{text}”" for (_, name), text in sorted(comments.items())]
            notes = "; ".join(note.removesuffix(".") for note in [*result.notes, *said])
            rows.append([*who, *sums, csv_safe(notes), *map(number, scores)])
        return csv_text(rows)
