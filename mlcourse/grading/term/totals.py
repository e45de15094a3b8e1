"""Every student's term: a row of entries, and the total that they make."""

from dataclasses import dataclass, field
from datetime import datetime

from nbgrader.api import Assignment, MissingEntry

from mlcourse.errors import UserError
from mlcourse.grading.autograde import batch
from mlcourse.grading.intake.roll import Roster
from mlcourse.grading.results.marks import as_text, csv_text, number
from mlcourse.grading.store.course import CONFIG, Course
from mlcourse.grading.term.rules import Rules
from mlcourse.grading.term.side_by_side import columns_for
from mlcourse.grading.term.standing import Column, Entry
from mlcourse.text import listed

NAMELESS = Entry(
    "missing", 0.0, "this id is known only from one download, so their other work may be under another"
)


@dataclass
class Row:
    student: str
    name: str
    group: str
    entries: dict[str, Entry]
    total: float | None = None
    dropped: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        return "provisional" if self.doubts else "no marks" if self.total is None else "final"


@dataclass
class Term:
    rules: Rules
    columns: list[Column]  # in the order in which they fell due
    waiting: list[str]  # what holds back everybody's total
    auto_only: bool
    rows: list[Row] = field(default_factory=list)

    @classmethod
    def of(cls, course: Course, *, auto_only: bool = False) -> "Term":
        """Hold the course's lock."""
        rules, graded, ungraded = Rules.of(course), *_labs_with_work(course)
        columns = columns_for(course, graded, auto_only=auto_only)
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
            roll = Roster(course, None, gradebook)
            students = {student for column in columns for student in column.entries}
            term.rows = [term._row(roll, one) for one in sorted(students, key=lambda id: (id.casefold(), id))]
        return term

    def _row(self, roll: Roster, student: str) -> Row:
        entries = {column.lab: column.entries.get(student, NAMELESS) for column in self.columns}
        row = Row(student, roll.name(student), roll.teaching_group(student), entries)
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
        labs = [as_text(column.lab) for column in self.columns]
        table = [["student_id", "name", "group", *labs, "total", "status", "notes"]]
        for row in self.rows:
            notes = row.doubts + [f"{lab}: dropped" for lab in row.dropped]
            who = map(as_text, (row.student, row.name, row.group))
            marks = map(in_words, row.entries.values())
            table.append([*who, *marks, percentage(row.total), row.status, as_text("; ".join(notes))])
        return csv_text(table)


def in_words(entry: Entry) -> str:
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
