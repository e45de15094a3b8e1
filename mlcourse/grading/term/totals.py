"""Every student's term: their result in each lab and exam, as `export` would give it, and the total of those."""

import csv
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from mlcourse.errors import UserError
from mlcourse.grading.autograde import batch
from mlcourse.grading.results.mark_changes import MarkChanges, moves_in_words
from mlcourse.grading.results.marks import COLUMNS, ClassMarks, Result
from mlcourse.grading.roster import Roster
from mlcourse.grading.store import grants
from mlcourse.grading.store.course import CONFIG, Course
from mlcourse.grading.store.database import Database
from mlcourse.marking.record import Record
from mlcourse.text import csv_safe, csv_text, listed, number

LABS = "labs"  # in the weights: one share, for all the labs that have none of their own
SETTINGS = ("weights", "drop_lowest", "compulsory")
State = Literal["graded", "needs_marking", "unreadable", "missing", "not_due", "not_sat", "excused"]


@dataclass(frozen=True)
class Rules:
    weights: Mapping[str, float]  # those that the instructor gave, by whole name
    drop_lowest: int
    exams: frozenset[str]
    unknown: tuple[str, ...]  # given a weight, but not in the course, or not yet
    # For each resit, in the order of sitting: the exams that it replaces, the first sitting last, and its cap.
    resits: Mapping[str, tuple[list[str], float | None]] = field(default_factory=dict)

    @classmethod
    def of(cls, course: Course) -> "Rules":
        settings = course.config.Term
        for name in set(settings) - set(SETTINGS):
            raise UserError(f"c.Term.{name} in {CONFIG} should be one of {', '.join(SETTINGS)}.")
        given, drop = settings.get("weights", {}), settings.get("drop_lowest", 0)
        if not isinstance(drop, int) or drop < 0:
            raise UserError(f"c.Term.drop_lowest in {CONFIG} should be a number of labs, such as 1.")
        values = given.values() if isinstance(given, dict) else [None]
        if not all(isinstance(value, int | float) and 0 <= value < math.inf for value in values):
            raise UserError(f'c.Term.weights in {CONFIG} should be like {{"labs": 40, "midterm": 60}}.')
        weights, unknown = {}, []
        for typed, weight in given.items():
            try:
                name = LABS if str(typed).lower() == LABS else course.lab(str(typed))
            except UserError:
                if not course.records(name := str(typed)).is_dir():  # or else it has been dropped
                    unknown.append(name)
                    continue
            if name in weights:
                raise UserError(f"c.Term.weights in {CONFIG} gives {name} two weights.")
            weights[name] = weight
        exams = {exam: course.replaced_by(exam) for exam in course.assessments() if course.is_exam(exam)}
        in_order = sorted(filter(exams.get, exams), key=lambda exam: len(exams[exam]))
        resits = {exam: (exams[exam], course.resit(exam).cap) for exam in in_order}
        return cls(weights, drop, frozenset(exams), tuple(unknown), resits)

    def counts(self, lab: str) -> bool:
        return bool(self.shares([lab]))

    def shares(self, labs: list[str]) -> dict[str, float]:
        """Return the weight of each, for a student who is counted on just these."""
        sharing = [lab for lab in labs if lab not in self.weights and lab not in self.exams]
        each = self.weights[LABS] / len(sharing) if LABS in self.weights and sharing else 1
        shares = {lab: each if lab in sharing else self.weights.get(lab, 1) for lab in labs}
        return {lab: share for lab, share in shares.items() if share}

    def total(self, percents: Mapping[str, float]) -> tuple[float | None, list[str]]:
        """Return the weighted mean, and the labs that were dropped from it."""
        kept = {lab: percents[lab] for lab in self.shares(list(percents))}
        dropped: list[str] = []
        while (
            len(dropped) < self.drop_lowest
            and len(labs := [one for one in kept if one not in self.exams]) > 1
        ):
            shares = self.shares(list(kept))
            lowest = min(labs, key=lambda lab: (kept[lab], -shares[lab]))
            rest = {lab: percent for lab, percent in kept.items() if lab != lowest}
            if self._mean(rest) < self._mean(kept) - 1e-9:  # it is a kindness, and must cost nobody
                break
            kept = rest
            dropped.append(lowest)
        return self._mean(kept) if kept else None, dropped

    def _mean(self, percents: Mapping[str, float]) -> float:
        shares = self.shares(list(percents))
        return sum(share * percents[lab] for lab, share in shares.items()) / sum(shares.values())


@dataclass(slots=True)
class LabResult:
    state: State
    percent: float | None = None  # what counts towards the total, or None to leave the lab out
    doubt: str = ""  # why that may yet change
    earned: float | None = None  # the percentage of what has been marked, before any penalty
    lateness: str = ""
    mistakes: tuple[tuple[str, str], ...] = ()  # the exercise, and the name of the mistake


@dataclass
class LabColumn:
    lab: str
    title: str
    due: datetime | None
    entries: dict[str, LabResult] = field(default_factory=dict)
    news: list[str] = field(default_factory=list)  # for the instructor
    feedback: Path = Path()  # the folder of the pages that give these marks


NAMELESS = LabResult(
    "missing", 0.0, "this id is known only from one download, so their other work may be under another"
)
NOT_SAT = LabResult("not_sat")


def column_for(course: Course, lab: str, *, auto_only: bool) -> LabColumn | None:
    """Return the lab's results, or None if it carries no marks. Hold the course's lock."""
    changes: list[MarkChanges] = []
    done = batch.confirm(course, lab, before_marking=lambda: changes.append(MarkChanges(course, lab)))
    marks = ClassMarks(course, lab, auto_only=auto_only and not course.is_exam(lab))
    if marks.auto_only and marks.entered:
        marks = ClassMarks(course, lab)
    if not marks.out_of:
        return None
    column = LabColumn(
        lab, marks.source.title, marks.deadlines.due, news=[*done.warnings, *marks.loose_ends()]
    )
    results = list(marks.results(done.outlines))
    column.entries = {result.student: _entry(marks, result, record) for result, record in results}
    for moved in changes:
        column.news += moves_in_words(moved.since(marks, [result for result, _ in results]))
    column.feedback = _refresh_pages(marks, [result for result, _ in results], done) / "feedback"
    return column


def _refresh_pages(marks: ClassMarks, results: list[Result], done: batch.Batch) -> Path:
    """Bring the lab's own results up to date, and return the folder whose feedback gives the term's marks.

    That is another folder if the lab was exported with --auto-only and the term is without it, or the reverse.
    """
    course, lab = marks.course, marks.lab
    own, other = course.results(lab), course.root / "results" / "term" / lab
    headings = next(iter(_rows_in(own)), [])
    by_hand = {cell.name for cell in marks.all_cells if cell.by_hand}
    was_auto_only = bool(headings and by_hand) and by_hand.isdisjoint(
        one.rpartition("/")[2] for one in headings
    )
    sheets = [(marks, results, own)]
    if headings and by_hand and was_auto_only != marks.auto_only:
        as_exported = ClassMarks(course, lab, auto_only=was_auto_only)
        sheets = [
            (as_exported, [one for one, _ in as_exported.results(done.outlines)], own),
            (marks, results, other),
        ]
    for some, theirs, folder in sheets:
        are_stale = _without_notes(some.as_rows(theirs)) != _without_notes(_rows_in(folder))
        if not (done.graded or are_stale):
            continue
        from mlcourse.grading.results.write import write_feedback_only, write_results

        for upload in folder.glob("marks-for-*") if are_stale else ():
            upload.unlink()  # It holds the marks as they were.
        write_results(some) if folder == own else write_feedback_only(some, folder)
    return sheets[-1][2]


def _rows_in(folder: Path) -> list[list[str]]:
    if not (path := folder / "marks.csv").is_file():
        return []
    return list(csv.reader(path.read_text(encoding="utf-8-sig", errors="replace").splitlines()))


def _without_notes(rows: list[list[str]]) -> list[list[str]]:
    """Return all but the column to which an upload adds its own remarks."""
    return [[cell for at, cell in enumerate(row) if at != COLUMNS.index("notes")] for row in rows]


def _entry(marks: ClassMarks, result: Result, record: Record) -> LabResult:
    doubt = ", ".join(result.doubts)
    if result.excused:
        return LabResult("excused")
    if result.status == "missing" and not result.is_zero:
        return LabResult("not_due" if result.arrival.due else "not_sat", doubt=doubt)
    if result.total is None:
        return LabResult(result.status, 0.0 if result.is_zero else None, doubt)
    marked = [(mark.score, cell.out_of) for cell, mark in result.marks.items() if mark.score is not None]
    marked = marked if result.marks else [(result.total, marks.out_of)]
    possible = sum(out_of for _, out_of in marked)
    return LabResult(
        result.status,
        100 * result.total / marks.out_of,
        doubt,
        100 * sum(score for score, _ in marked) / possible if possible else None,
        result.lateness,
        tuple((answer.name, answer.mistake) for answer in record.answers if answer.mistake),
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
    notes: list[str] = field(default_factory=list)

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
        """Add up the course, marking again whatever has changed. Hold the course's lock."""
        rules, graded, ungraded = Rules.of(course), *_labs_with_work(course)
        columns = [one for lab in graded if (one := column_for(course, lab, auto_only=auto_only))]
        gone = [one.lab for one in columns if one.lab not in course.assessments() and rules.counts(one.lab)]
        if not columns:
            raise UserError(
                "Nothing with marks has been graded yet, so there is no term to add up: run mlcourse grade first."
            )
        if all(column.due for column in columns):
            columns.sort(key=lambda column: column.due or datetime.max)
        ungraded |= {lab for lab in course.assessments() if lab in rules.weights} - set(graded)
        waiting = [
            f"{lab} is not graded yet" for lab in sorted(ungraded - rules.resits.keys()) if rules.counts(lab)
        ]
        waiting += [f"{CONFIG} gives a weight to {name!r}, which the course lacks" for name in rules.unknown]
        waiting += [f"{lab} is not in source/: put it back, or give it 0 in c.Term.weights" for lab in gone]
        waiting += [
            f"{resit} is a resit of {earlier[-1]}, which the course lacks"
            for resit, (earlier, _) in rules.resits.items()
            if earlier[-1] not in rules.exams
        ]
        term, roster = cls(rules, columns, waiting, auto_only), Roster(course)
        students = {student for column in columns for student in column.entries}
        term.rows = [term._row(roster, one) for one in sorted(students, key=lambda id: (id.casefold(), id))]
        for resit in ungraded & rules.resits.keys():
            sat = set(course.students(resit))
            for row in (row for row in term.rows if row.student in sat):
                row.doubts.append(f"{resit} is not graded yet")
        return term

    def _row(self, roster: Roster, student: str) -> TermRow:
        resits = self.rules.resits
        entries = {
            one.lab: one.entries.get(student, NOT_SAT if one.lab in resits else NAMELESS)
            for one in self.columns
        }
        row = TermRow(student, roster.name(student), roster.details[student].group, entries)
        counting = {lab: entry for lab, entry in entries.items() if lab not in resits}
        sat: dict[str, str] = {}  # the latest resit of each exam
        for lab, (earlier, cap) in resits.items():
            entry, exam = entries.get(lab, NOT_SAT), earlier[-1]
            if not entry.doubt and entry.percent is None:
                continue
            percent = entry.percent if entry.percent is None or cap is None else min(entry.percent, cap)
            doubt = entry.doubt and f"in {lab}, {entry.doubt}"
            if sat.get(exam, exam) not in earlier:
                doubt = f"sat both {sat[exam]} and {lab}: make the later a resit of the earlier"
            sat[exam], counting[exam] = lab, LabResult(entry.state, percent, doubt)
            capped = f", capped at {number(cap)}" if percent != entry.percent else ""
            row.notes.append(f"{lab} counts in place of {earlier[0]}{capped}")
        row.total, row.dropped = self.rules.total(
            {lab: one.percent for lab, one in counting.items() if one.percent is not None}
        )
        row.doubts = [
            f"{lab}: {one.doubt}" for lab, one in counting.items() if one.doubt and self.rules.counts(lab)
        ]
        row.doubts += self.waiting
        return row

    def described(self) -> str:
        """Return the rules in words, as they fall on a student who has every mark."""
        labs = [column.lab for column in self.columns if column.lab not in self.rules.resits]
        shares = self.rules.shares(labs)
        parts = [f"{lab} {number(100 * share / sum(shares.values()), 1)}%" for lab, share in shares.items()]
        is_even = len(shares) == len(labs) and len(set(shares.values())) == 1
        sentences = ["All count equally." if is_even else f"The weights are {listed(parts) or 'all 0'}."]
        if drop := self.rules.drop_lowest:
            which = "lowest lab is" if drop == 1 else f"{drop} lowest labs are"
            sentences.append(f"Each student's {which} dropped, unless that would lower their total.")
        if self.auto_only:
            sentences.append("Only the labs' automatic marks are counted.")
        return " ".join(sentences)

    def as_csv(self) -> str:
        labs = [csv_safe(column.lab) for column in self.columns]
        table = [["student_id", "name", "group", *labs, "total", "status", "notes"]]
        for row in self.rows:
            notes = row.doubts + row.notes + [f"{lab}: dropped" for lab in row.dropped]
            who = map(csv_safe, (row.student, row.name, row.group))
            marks = map(in_words, row.entries.values())
            table.append([*who, *marks, percentage(row.total), row.status, csv_safe("; ".join(notes))])
        return csv_text(table)


def in_words(entry: LabResult) -> str:
    if entry.percent is None:
        return entry.state.replace("_", " ")
    return percentage(entry.percent) + (" so far" if entry.state == "needs_marking" else "")


def percentage(value: float | None) -> str:
    return number(value, 2)


def _labs_with_work(course: Course) -> tuple[list[str], set[str]]:
    """Return those that have been graded, and those with marks to give that have only been handed in."""
    graded, ungraded = [], set()
    entered = {grant.lab for grant in grants.load(course) if grant.marks}
    with Database(course) as db:
        for lab in sorted({*course.assessments(), *db.labs()}):
            if lab in entered or db.submitters(lab) or any(course.records(lab).glob("*.json")):
                graded.append(lab)
            elif course.students(lab) and any(item.out_of for item in course.read_lab(lab).items.values()):
                ungraded.add(lab)
    return graded, ungraded
