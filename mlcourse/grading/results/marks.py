"""Each student's result in one lab, and whether it is final. Every sheet and page asks here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal

from mlcourse.errors import UserError
from mlcourse.files import any_length, files_by_name
from mlcourse.grading.deadlines import Arrival, Deadlines, LatePenalty
from mlcourse.grading.lms import SYSTEMS
from mlcourse.grading.store import grants, history
from mlcourse.grading.store.course import CONFIG, Course
from mlcourse.grading.store.database import Database, GradedCell, SubmissionGrades
from mlcourse.grading.store.grades import Mark
from mlcourse.grading.store.grants import TOTAL
from mlcourse.grading.store.students import PLAIN, Origin
from mlcourse.grading.times import shown
from mlcourse.marking.lab import Key
from mlcourse.marking.record import SUPERSEDED, Record
from mlcourse.text import counted, csv_safe, duration, listed, number, some

COLUMNS = ["student_id", "name", "status", "total", "out_of", "late_penalty", "notes"]
BY_HAND = "still to be marked by hand"


@dataclass
class Result:
    student: str
    name: str
    holder: str  # whose id the work is under, in submitted/ and the gradebook
    excused: bool = False  # so it is left out of the term's total
    work: Literal["none", "unreadable", "handed in"] = "none"
    total: float | None = None  # after the penalty
    penalty: float | None = None
    marks: dict[GradedCell, Mark] = field(default_factory=dict)
    comments: dict[Key, str] = field(default_factory=dict)
    arrival: Arrival = field(default_factory=Arrival)
    origin: Origin | None = None
    team: str = ""  # if the work is a team's
    is_zero: bool = False  # nothing was handed in, and that counts as 0
    notes: list[str] = field(default_factory=list)  # everything, for marks.csv
    attention: list[str] = field(default_factory=list)  # the part of it that the instructor should act on
    doubts: list[str] = field(default_factory=list)  # why the mark, or the 0, may yet change

    @property
    def status(self) -> Literal["graded", "needs_marking", "unreadable", "missing"]:
        """What is in doubt is never graded."""
        if self.work == "handed in":
            return "needs_marking" if self.doubts else "graded"
        return "missing" if self.work == "none" else "unreadable"

    @property
    def standing(self) -> str:
        """The status, as the instructor is told it."""
        return "excused" if self.excused and self.status == "missing" else self.status

    @property
    def label(self) -> str:
        return self.student if self.name in ("", self.student) else f"{self.student} ({self.name:.40})"

    @property
    def lateness(self) -> str:
        return f"{duration(self.arrival.seconds_late)} late" if self.arrival.seconds_late else ""

    def flag(self, *reasons: str) -> None:
        self.notes += reasons
        self.attention += reasons

    def doubt(self, reason: str) -> None:
        self.flag(reason)
        self.doubts.append(reason)


class ClassMarks:
    """One lab's marks. Making this brings the gradebook's late penalties up to date, so hold the course's lock."""

    def __init__(self, course: Course, lab: str, *, auto_only: bool = False) -> None:
        self.course, self.lab, self.auto_only, self.is_exam = course, lab, auto_only, course.is_exam(lab)
        self.policy, self.deadlines = LatePenalty(course, is_exam=self.is_exam), Deadlines(course, lab)
        self.roster, self.teams, self.zone = self.deadlines.roster, self.deadlines.teams, self.deadlines.zone
        self.source, self.here = course.read_lab(lab), set(course.students(lab))
        entered = grants.latest(self.deadlines.log, lab, "marks entered")
        self.entered = {student: grant for student, grant in entered.items() if grant.marks}
        self._on_time = grants.latest(self.deadlines.log, lab, "taken as on time")
        self.strays = list(files_by_name(any_length(course.root / "unplaced" / lab)))
        with Database(course) as db:
            self.all_cells, self.submissions = db.cells(lab), db.submissions(lab)
            self.arrivals = {student: self.deadlines.arrival(student) for student in self.submissions}
            self._store_lateness(db)
        place = {key: index for index, key in enumerate(self.source.items)}
        counting = [cell for cell in self.all_cells if not (auto_only and cell.by_hand)]
        self.cells = sorted(counting, key=lambda cell: place.get(cell[:2], len(place)))
        self.out_of = course.outside_maximum(lab) or sum(cell.out_of for cell in self.cells)
        names = Counter([*COLUMNS, *(cell.name for cell in self.cells)])
        self.headings = {c: c.name if names[c.name] == 1 else f"{c.notebook}/{c.name}" for c in self.cells}

    def deadline(self) -> str:
        """Return the due date and the cost of missing it, in words."""
        due = self.deadlines.due
        return f"Due {shown(due, self.zone)}. {self.policy.described()}" if due else ""

    def timing(self, result: Result) -> str:
        """Return the two times that a late penalty rests on, in words."""
        time, due = result.arrival.time, result.arrival.due
        if not (time and due):
            return ""
        extended = ", with your extension," if due != self.deadlines.due else ""
        return f"It was due{extended} on {shown(due, self.zone)}, and came in on {shown(time, self.zone)}."

    def loose_ends(self) -> list[str]:
        """Return what the instructor should hear of that is no one student's."""
        ends = [f"the extension for {who} matches no student" for who in self.deadlines.unmatched]
        ends += [
            f"{name}.ipynb in source/ is not part of the lab, so it is ignored"
            for name in self.source.ignored
        ]
        if self.strays:
            ends.append(
                f"{counted(len(self.strays), 'file')} with no owner, in unplaced/{self.lab}/: {some(self.strays)}"
            )
        return ends

    def results(self, already_read: Mapping[str, Record] | None = None) -> Iterator[tuple[Result, Record]]:
        """Yield each result with what can be shown of its record, since a large class's are too much to hold."""
        handed_in = self.here | self.submissions.keys() | self.entered.keys()
        expected = set() if self.course.resit(self.lab).resit_of else self.roster.expected()
        students = (handed_in | expected | self.teams.team_of.keys()) - self.teams.stand_ins
        students -= grants.withdrawn(self.deadlines.log)
        excused = grants.excused(self.deadlines.log, self.lab)
        nameless = any(origin.one_off for key, origin in self.roster.origins.items() if key in students)
        by_few = self.is_exam and 2 * len(students & handed_in) <= len(students - excused)
        for student in sorted(students, key=lambda id: (id.casefold(), id)):
            holder = self.teams.holders.get(student, student)
            result = Result(student, self.roster.name(student), holder, student in excused)
            record = Record()
            if holder in self.here:
                record = (already_read or {}).get(holder) or self.course.record(self.lab, holder) or record
            if student in self.entered and (holder not in self.here or record.unreadable):
                record = self._fill_from_elsewhere(result)
            elif holder in self.here:
                record = self._fill(result, record)
            elif doubt := self.teams.doubt(student):
                result.work = "handed in"
                result.doubt(doubt)
            else:
                self._note_absence(result, nameless=nameless, by_few=by_few)
            if result.excused:
                result.notes.append("excused, so it is left out of the term's total")
            if alike := self.roster.look_alikes(student):
                note = result.doubt if result.work == "none" else result.flag
                note(f"counted apart from {listed(alike)}: if they are one student, keep one folder")
            yield result, record

    def as_rows(self, results: Iterable[Result]) -> list[list[str]]:
        """Return the rows of marks.csv."""
        rows = [[*COLUMNS, *map(csv_safe, self.headings.values())]]
        for result in results:
            scores = [result.marks[cell].score if result.marks else None for cell in self.cells]
            who = [csv_safe(result.student), csv_safe(result.name), result.standing]
            sums = map(number, (result.total, self.out_of, result.penalty))
            said = [f"comment on {name}: “{text}”" for (_, name), text in sorted(result.comments.items())]
            notes = "; ".join(note.removesuffix(".") for note in [*result.notes, *said])
            rows.append([*who, *sums, csv_safe(notes), *map(number, scores)])
        return rows

    def _note_absence(self, result: Result, *, nameless: bool, by_few: bool) -> None:
        """Nothing handed in counts as 0, but only once it is due, and only finally if nothing else explains it."""
        due = self.deadlines.due_for(result.student)
        if result.holder in self.submissions:
            result.doubt("their work is no longer in submitted/, so its marks do not count")
        if nameless:
            result.notes.append("may be among the anonymous, group or same-name submissions")
            result.doubts.append(result.notes[-1])
        if others := [one for one in self.roster.namesakes(result.student) if one in self.here]:
            result.doubt(f"may be {listed(others, 'or')}: give a class list that has both, or withdraw one")
        if self.strays:
            result.doubts.append("one of the files with no owner may be theirs")
        if due and datetime.now(UTC).replace(tzinfo=None) < due:
            result.doubts = [f"not due until {shown(due, self.zone)}"]
            result.arrival = Arrival(due=due)
        elif by_few and self.lab not in compulsory(self.course):
            remedy = f"run mlcourse exam {self.lab} --resit EXAM, or name it in c.Term.compulsory in {CONFIG}"
            result.doubts.append(f"most of the class did not sit it, so it is left out: {remedy}")
        else:
            result.is_zero = True
            if due is None:
                result.doubts.append("nothing handed in, but it has no due date")

    def _fill_from_elsewhere(self, result: Result) -> Record:
        given, were = self.entered[result.student].marks, self.entered[result.student].out_of
        result.work, result.penalty = "handed in", 0
        if TOTAL not in given:
            result.marks = {cell: Mark(given.get(cell.name), True) for cell in self.cells}
        scores = [mark.score for mark in result.marks.values()] or [given[TOTAL]]
        result.total = sum(score or 0 for score in scores)
        result.notes.append("marked elsewhere")
        if given == {TOTAL: None}:
            result.total = None
            result.doubt("the sheet has no mark for them yet: give it again with one, or excuse them")
        elif were != ([item.out_of for item in self.source.items.values()] or [self.out_of]):
            result.doubt("what it is out of has changed since the sheet was given: give it again")
        self._note_doubtful_marks(result)
        return Record()

    def _fill(self, result: Result, record: Record) -> Record:
        """Return what can be shown of the record: nothing, if it describes earlier work."""
        result.origin, result.work = self.roster.origins.get(result.holder), "handed in"
        stored = self.submissions.get(result.holder)
        is_stale = record.fingerprint == SUPERSEDED or record.held_back
        if record.unreadable and not is_stale:
            result.work, result.doubts = "unreadable", ["unreadable"]
            result.flag(record.unreadable)
            record = Record(unreadable=record.unreadable)
        elif is_stale or not stored or not record.fingerprint:
            result.doubt(f"not graded yet: {record.held_back or 'run mlcourse grade'}")
            record = Record()
        else:
            result.notes += record.notes
            result.flag(*record.attention)
            self._add_up(result, stored)
        if result.student in self.entered:
            result.doubt(
                "has both a notebook and marks from elsewhere: move one away, or enter the mark as none"
            )
        if origin := result.origin:
            result.flag(*origin.notes, *filter(None, [origin.sheet_note]))
            if reason := self.teams.feedback_could_stray(origin):
                result.origin = replace(origin, address="")
                result.flag(reason)
        if result.student in self.teams.holders:
            result.team = self.teams.team_of[result.student]
            result.notes.append(f"the work of {result.team}, marked under the id {result.holder}")
        return record

    def _add_up(self, result: Result, stored: SubmissionGrades) -> None:
        result.marks = {cell: stored.marks.get(cell, Mark(None)) for cell in self.cells}
        result.comments, result.arrival = stored.comments, self.arrivals[result.holder]
        if not (self.is_exam and all(mark.score is None for mark in result.marks.values())):
            result.penalty = sum(self.penalties(result.holder, result.marks).values())
            result.total = max(0.0, sum(mark.score or 0 for mark in result.marks.values()) - result.penalty)
        self._note_doubtful_marks(result)
        self._note_lateness(result)

    def _note_doubtful_marks(self, result: Result) -> None:
        marks = {self.headings[cell]: mark for cell, mark in result.marks.items()}
        if waiting := [name for name, mark in marks.items() if mark.score is None]:
            result.notes.append(f"to mark by hand: {', '.join(waiting)}")
            result.doubts.append(BY_HAND)
        for change, what in (("answer", "the answer to"), ("maximum", "the maximum of")):
            if names := [name for name, mark in marks.items() if mark.outdated == change]:
                result.doubt(f"{what} {listed(names)} changed after it was marked or commented on by hand")
        if names := [name for name, mark in marks.items() if mark.disputed]:
            result.doubt(f"markers disagree on {listed(names)}: settle it at the desk")
        for cell, mark in result.marks.items():
            if mark.given_by_hand and not 0 <= round((mark.score or 0) - mark.extra, 6) <= cell.out_of:
                result.doubt(f"{cell.name} was given {number(mark.score)} out of {number(cell.out_of)}")
            elif mark.extra:
                result.notes.append(f"{number(mark.extra)} extra credit on {self.headings[cell]}")

    def _note_lateness(self, result: Result) -> None:
        arrival, origin, due = result.arrival, result.origin or Origin(PLAIN, ""), self.deadlines.due
        if due and arrival.due and arrival.due > due:
            result.notes.append(f"extension of {duration((arrival.due - due).total_seconds())}")
        result.notes += filter(None, [result.lateness])
        note = result.doubt if due and self.policy.applies else result.flag
        if arrival.fault:
            note(f"their timestamp.txt cannot be used. {arrival.fault}")
        elif origin.late and not due:
            note(f"{origin.system} says it was late, but there is no due date, so no penalty was applied")
        elif due and not arrival.time and origin.system in SYSTEMS:
            if why := SYSTEMS[origin.system].why_no_time(origin):
                note(why)
        elif due and not arrival.time and self.policy.applies:
            granted = self._on_time.get(result.holder)
            if not (granted and granted.work == origin.digest):
                note("it is not known when this came in: write its timestamp.txt, or give --on-time")

    def penalties(self, holder: str, marks: Mapping[GradedCell, Mark]) -> dict[str, float]:
        """Return what lateness costs these marks, by notebook."""
        scores: dict[str, float] = defaultdict(float)
        for cell, mark in marks.items():
            scores[cell.notebook] += mark.score or 0
        late = self.arrivals[holder].seconds_late
        return {notebook: self.policy.cost(holder, score, late) for notebook, score in scores.items()}

    def _store_lateness(self, db: Database) -> None:
        with (
            db.transaction(),
            history.signed(db.sql, "worked out from the mark, the due date and the late policy"),
        ):
            for student, stored in self.submissions.items():
                now = self.arrivals[student].time, stored.penalties | self.penalties(student, stored.marks)
                if student in self.here and now != (stored.time, stored.penalties):
                    stored.time, stored.penalties = now
                    db.set_lateness(stored)


def compulsory(course: Course) -> list[str]:
    """Return the exams that count as 0 for those who missed them, however many did."""
    names = course.config.Term.get("compulsory", [])
    if not isinstance(names, list | tuple | set):
        raise UserError(f'c.Term.compulsory in {CONFIG} should be like ["midterm"].')
    return [course.lab(str(name)) for name in names]
