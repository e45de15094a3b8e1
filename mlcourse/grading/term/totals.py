"""Every student's term: a row of entries, and the total that they make."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from nbgrader.api import Assignment, MissingEntry

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.autograde import batch
from mlcourse.grading.deadlines import own_dates
from mlcourse.grading.results.mark_changes import MarkChanges, as_csv
from mlcourse.grading.results.marks import ClassMarks, Result
from mlcourse.grading.results.summary import moves_in_words
from mlcourse.grading.results.write import loose_ends
from mlcourse.grading.roster.roster import Roster
from mlcourse.grading.store.course import CONFIG, Course
from mlcourse.grading.term.rules import Rules
from mlcourse.grading.times import shown
from mlcourse.marking.record import Record
from mlcourse.text import csv_safe, csv_text, listed, number

State = Literal["graded", "needs_marking", "unreadable", "missing", "not_due", "excused"]


@dataclass(slots=True)
class LabResult:
    state: State
    percent: float | None = None  # what counts towards the total, or None to leave the lab out
    doubt: str = ""  # why that may yet change
    earned: float | None = None  # the percentage of what has been marked, before any penalty
    lateness: str = ""
    holder: str = ""  # whose id the work is under
    mistakes: tuple[tuple[str, str], ...] = ()  # the exercise, and the name of the mistake


@dataclass
class LabColumn:
    lab: str
    title: str
    due: datetime | None
    entries: dict[str, LabResult] = field(default_factory=dict)
    news: list[str] = field(default_factory=list)  # for the instructor


def column_for(course: Course, lab: str, *, auto_only: bool) -> LabColumn | None:
    """None for a lab that carries no marks. Hold the course's lock."""
    moves: list[MarkChanges] = []
    done = batch.confirm(course, lab, before_marking=lambda: moves.append(MarkChanges(course, lab)))
    with course.gradebook() as gradebook:
        marks = ClassMarks(course, lab, gradebook, auto_only=auto_only and not course.is_exam(lab))
        if not marks.out_of:
            return None
        column = LabColumn(lab, marks.title, marks.ledger.due, news=[*done.warnings, *loose_ends(marks)])
        absences, results = Absences(marks), []
        for result, record in marks.results(done.outlines):
            column.entries[result.student] = _entry(marks, result, record, absences)
            results.append(result)
    if moves and (moved := moves[0].since(marks, results)):
        write_atomic(course.results(lab) / "moved.csv", as_csv(moved))
        column.news += [*moves_in_words(moved), f"run mlcourse export {lab} to bring its feedback up to date"]
    return column


class Absences:
    """Nothing handed in counts as 0, but only once it is due, and only finally if nothing else could explain it."""

    def __init__(self, marks: ClassMarks) -> None:
        self.marks, self.now = marks, datetime.now(UTC).replace(tzinfo=None)
        due = marks.ledger.due
        self.dates = own_dates(marks.course, marks.lab, due, marks.roster) if due else {}
        self.has_strays = any(
            path.is_file() for path in (marks.course.root / "unplaced" / marks.lab).rglob("*")
        )

    def entry(self, result: Result) -> LabResult:
        due = self.dates.get(result.student, self.marks.ledger.due)
        if due and self.now < due:
            return LabResult("not_due", doubt=f"not due until {shown(due, self.marks.zone)}")
        doubts = [*result.notes]
        doubts += ["one of the files with no owner may be theirs"] * self.has_strays
        doubts += ["nothing handed in, but it has no due date"] * (due is None)
        return LabResult("missing", 0.0, ", ".join(doubts))


def _entry(marks: ClassMarks, result: Result, record: Record, absences: Absences) -> LabResult:
    if result.excused:
        return LabResult("excused", holder=result.holder)
    if result.status == "missing":
        return absences.entry(result)
    if result.total is None:
        doubt = (
            "unreadable" if result.status == "unreadable" else next(iter(result.attention), "not graded yet")
        )
        return LabResult(result.status, doubt=doubt, holder=result.holder)
    marked = [(mark.score, cell.out_of) for cell, mark in result.marks.items() if mark.score is not None]
    possible = sum(out_of for _, out_of in marked)
    return LabResult(
        result.status,
        100 * result.total / marks.out_of,
        "still to be marked by hand" * (result.status == "needs_marking"),
        100 * sum(score for score, _ in marked) / possible if possible else None,
        result.lateness,
        result.holder,
        tuple((answer.name, answer.mistake) for answer in record.answers if answer.mistake),
    )


NAMELESS = LabResult(
    "missing", 0.0, "this id is known only from one download, so their other work may be under another"
)


@dataclass
class TermRow:
    student: str
    name: str
    group: str
    entries: dict[str, LabResult]
    total: float | None = None
    dropped: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        return "provisional" if self.doubts else "no marks" if self.total is None else "final"


@dataclass
class Term:
    rules: Rules
    columns: list[LabColumn]  # in the order in which they fell due
    waiting: list[str]  # what holds back everybody's total
    auto_only: bool
    rows: list[TermRow] = field(default_factory=list)

    @classmethod
    def of(cls, course: Course, *, auto_only: bool = False) -> "Term":
        """Hold the course's lock."""
        rules, graded, ungraded = Rules.of(course), *_labs_with_work(course)
        columns = [one for lab in graded if (one := column_for(course, lab, auto_only=auto_only))]
        if not columns:
            raise UserError(
                "Nothing has been graded yet, so there is no term to add up: run mlcourse grade first."
            )
        if all(column.due for column in columns):
            columns.sort(key=lambda column: column.due or datetime.max)
        ungraded |= {lab for lab in course.labs() if lab in rules.weights} - set(graded)
        waiting = [f"{lab} is not graded yet" for lab in sorted(ungraded) if rules.counts(lab)]
        waiting += [f"{CONFIG} gives a weight to {name!r}, which the course lacks" for name in rules.unknown]
        term = cls(rules, columns, waiting, auto_only)
        with course.gradebook() as gradebook:
            roster = Roster(course, None, gradebook)
            students = {student for column in columns for student in column.entries}
            term.rows = [
                term._row(roster, one) for one in sorted(students, key=lambda id: (id.casefold(), id))
            ]
        return term

    def _row(self, roster: Roster, student: str) -> TermRow:
        entries = {column.lab: column.entries.get(student, NAMELESS) for column in self.columns}
        row = TermRow(student, roster.name(student), roster.teaching_group(student), entries)
        percents = {lab: entry.percent for lab, entry in entries.items() if entry.percent is not None}
        row.total, row.dropped = self.rules.total(percents)
        row.doubts = [
            f"{lab}: {one.doubt}" for lab, one in entries.items() if one.doubt and self.rules.counts(lab)
        ]
        row.doubts += self.waiting
        return row

    def described(self) -> str:
        """The rules, as they fall on a student who has every mark."""
        shares = self.rules.shares([column.lab for column in self.columns])
        parts = [
            f"{lab} {number(round(100 * share / sum(shares.values()), 1))}%" for lab, share in shares.items()
        ]
        is_even = len(shares) == len(self.columns) and len(set(shares.values())) == 1
        sentences = ["All count equally." if is_even else f"The weights are {listed(parts) or 'all 0'}."]
        if drop := self.rules.drop_lowest:
            which = "lowest lab is" if drop == 1 else f"{drop} lowest labs are"
            sentences.append(f"Each student's {which} dropped, unless that would lower their total.")
        return " ".join(sentences + ["Only the labs' automatic marks are counted."] * self.auto_only)

    def as_csv(self) -> str:
        labs = [csv_safe(column.lab) for column in self.columns]
        table = [["student_id", "name", "group", *labs, "total", "status", "notes"]]
        for row in self.rows:
            notes = row.doubts + [f"{lab}: dropped" for lab in row.dropped]
            who = map(csv_safe, (row.student, row.name, row.group))
            marks = map(in_words, row.entries.values())
            table.append([*who, *marks, percentage(row.total), row.status, csv_safe("; ".join(notes))])
        return csv_text(table)


def in_words(entry: LabResult) -> str:
    if entry.percent is None:
        return entry.state.replace("_", " ")
    return percentage(entry.percent) + " so far" * (entry.state == "needs_marking")


def percentage(value: float | None) -> str:
    return number(None if value is None else round(value + 1e-9, 2))  # so that a half goes up


def _labs_with_work(course: Course) -> tuple[list[str], set[str]]:
    """Those that have been graded, and those with marks to give that have only been handed in."""
    graded, ungraded = [], set()
    with course.gradebook() as gradebook:
        names = sorted({*course.labs(), *(name for (name,) in gradebook.db.query(Assignment.name))})
    for lab in names:
        if batch.has_been_marked(course, lab):
            graded.append(lab)
        elif course.students(lab) and _carries_marks(course, lab):
            ungraded.add(lab)
    return graded, ungraded


def _carries_marks(course: Course, lab: str) -> bool:
    with course.gradebook() as gradebook:
        try:
            return bool(gradebook.find_assignment(lab).max_score)
        except MissingEntry:
            return True
