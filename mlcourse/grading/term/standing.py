"""Where every student stands in one lab or exam, by the same marks that `export` would give."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.autograde import batch
from mlcourse.grading.intake.times import shown
from mlcourse.grading.results import loose_ends
from mlcourse.grading.results.deadlines import own_dates
from mlcourse.grading.results.marks import ClassMarks, Result
from mlcourse.grading.results.moves import Moves, as_csv
from mlcourse.grading.results.summary import moves_in_words
from mlcourse.grading.store.course import Course
from mlcourse.marking.record import Record

State = Literal["graded", "needs_marking", "unreadable", "missing", "not_due", "excused"]


@dataclass(slots=True)
class Entry:
    state: State
    percent: float | None = None  # what counts towards the total, or None to leave the lab out
    doubt: str = ""  # why that may yet change
    earned: float | None = None  # the percentage of what has been marked, before any penalty
    lateness: str = ""
    holder: str = ""  # whose id the work is under
    mistakes: tuple[tuple[str, str], ...] = ()  # the exercise, and the name of the mistake


@dataclass
class Column:
    lab: str
    title: str
    due: datetime | None
    entries: dict[str, Entry] = field(default_factory=dict)
    news: list[str] = field(default_factory=list)  # for the instructor


def column_for(course: Course, lab: str, *, auto_only: bool, may_mark: bool = True) -> Column | None:
    """None for a lab that carries no marks. Hold the course's lock."""
    moves: list[Moves] = []
    if may_mark:
        done = batch.confirm(course, lab, before_marking=lambda: moves.append(Moves(course, lab)))
    else:
        done = batch.bring_up_to_date(course, lab, before_marking=_refuse)
    with course.gradebook() as gradebook:
        marks = ClassMarks(course, lab, gradebook, auto_only=auto_only and not course.is_exam(lab))
        if not marks.out_of:
            return None
        column = Column(lab, marks.title, marks.ledger.due, news=[*done.warnings, *loose_ends(marks)])
        absences, results = Absences(marks), []
        for result, record in marks.results(done.outlines):
            column.entries[result.student] = _entry(marks, result, record, absences)
            results.append(result)
    if moves and (moved := moves[0].since(marks, results)):
        write_atomic(course.results(lab) / "moved.csv", as_csv(moved))
        column.news += [*moves_in_words(moved), f"run mlcourse export {lab} to bring its feedback up to date"]
    return column


def _refuse() -> None:
    raise UserError("Some of it needs marking again.")


class Absences:
    """Nothing handed in counts as 0, but only once it is due, and only finally if nothing else could explain it."""

    def __init__(self, marks: ClassMarks) -> None:
        self.marks, self.now = marks, datetime.now(UTC).replace(tzinfo=None)
        due = marks.ledger.due
        self.dates = own_dates(marks.course, marks.lab, due, marks.roll) if due else {}
        self.has_strays = any(
            path.is_file() for path in (marks.course.root / "unplaced" / marks.lab).rglob("*")
        )

    def entry(self, result: Result) -> Entry:
        due = self.dates.get(result.student, self.marks.ledger.due)
        if due and self.now < due:
            return Entry("not_due", doubt=f"not due until {shown(due, self.marks.zone)}")
        doubts = [*result.notes]
        doubts += ["one of the files with no owner may be theirs"] * self.has_strays
        doubts += ["nothing handed in, but it has no due date"] * (due is None)
        return Entry("missing", 0.0, ", ".join(doubts))


def _entry(marks: ClassMarks, result: Result, record: Record, absences: Absences) -> Entry:
    if result.excused:
        return Entry("excused", holder=result.holder)
    if result.status == "missing":
        return absences.entry(result)
    if result.total is None:
        doubt = (
            "unreadable" if result.status == "unreadable" else next(iter(result.attention), "not graded yet")
        )
        return Entry(result.status, doubt=doubt, holder=result.holder)
    marked = [(mark.score, cell.out_of) for cell, mark in result.marks.items() if mark.score is not None]
    possible = sum(out_of for _, out_of in marked)
    return Entry(
        result.status,
        100 * result.total / marks.out_of,
        "still to be marked by hand" * (result.status == "needs_marking"),
        100 * sum(score for score, _ in marked) / possible if possible else None,
        result.lateness,
        result.holder,
        tuple((answer.name, answer.mistake) for answer in record.answers if answer.mistake),
    )
