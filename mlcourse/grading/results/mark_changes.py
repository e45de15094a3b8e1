"""Whose marks have moved since they were last reported, from what to what.

Marks that a person has just given are no news to them, so they count on both sides.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.results import late
from mlcourse.grading.results.ledger import Cell, Ledger, Sitting
from mlcourse.grading.results.marks import ClassMarks, Result
from mlcourse.grading.store.course import Course
from mlcourse.grading.times import course_zone
from mlcourse.text import csv_safe, csv_text, number

Scores = dict[str, float | None]  # by NOTEBOOK/CELL


@dataclass
class ReportedMarks:
    scores: Scores = field(default_factory=dict)  # empty for work that has no mark
    percent_lost: float | None = None  # for lateness


@dataclass
class MarkChange:
    result: Result
    was: float | None
    reasons: list[str]

    def __str__(self) -> str:
        return f"{_figure(self.was)} → {_figure(self.result.total)} ({', '.join(self.reasons)})"


class MarkChanges:
    """Make it before marking again, and hold the course's lock until `since`."""

    def __init__(self, course: Course, lab: str) -> None:
        self.path = course.root / "records" / f"{lab}.reported.json"
        self.before = _load(self.path)
        try:
            with course.gradebook() as gradebook:
                sittings = Ledger.read(gradebook, lab, course_zone(course)).sittings
        except UserError:
            sittings = {}
        for student, sitting in sittings.items():
            standing = self.before.setdefault(student, ReportedMarks(_scores(sitting)))
            given = {
                _key(cell): mark.score
                for cell, mark in sitting.marks.items()
                if mark.given_by_hand or mark.extra
            }
            standing.scores |= given if standing.scores else {}

    def since(self, marks: ClassMarks, results: Iterable[Result]) -> list[MarkChange]:
        """The moves up to these results, which are kept to measure the next from."""
        moves, standings = [], dict(self.before)
        for result in results:
            is_waiting = result.status == "needs_marking" and result.total is None
            if is_waiting or (result.status == "missing" and result.student not in self.before):
                continue
            now = standings[result.student] = ReportedMarks()
            if result.total is not None and result.sitting:
                now.scores = _scores(result.sitting)
                now.percent_lost = late.penalty(
                    marks.policy, result.student, 100, result.sitting.seconds_late
                )
            if (before := self.before.get(result.student)) and (move := _move(marks, result, before, now)):
                moves.append(move)
        write_atomic(self.path, json.dumps({student: asdict(one) for student, one in standings.items()}))
        return moves


def _move(marks: ClassMarks, result: Result, before: ReportedMarks, now: ReportedMarks) -> MarkChange | None:
    left_out = {_key(cell) for cell in marks.ledger.cells if cell not in marks.headings}
    old, new = ({key: one.scores[key] for key in one.scores if key not in left_out} for one in (before, now))
    earned = sum(score or 0 for score in old.values())
    is_as_late = before.percent_lost in (None, now.percent_lost)
    if is_as_late and result.sitting:
        lost = late.penalty(marks.policy, result.student, earned, result.sitting.seconds_late)
    else:
        lost = round(earned * (before.percent_lost or 0) / 100, 2)
    if bool(old) != bool(new):
        return MarkChange(result, earned - lost if old else None, ["new work" if new else result.status])
    keys = dict.fromkeys([*map(_key, marks.cells), *old])
    reasons = [
        f"{key.partition('/')[2]} {_figure(old.get(key))} → {_figure(new.get(key))}"
        for key in keys
        if old.get(key) != new.get(key)
    ]
    if not is_as_late and lost != (result.penalty or 0):
        reasons.append(f"late penalty {number(lost)} → {number(result.penalty)}")
    return MarkChange(result, earned - lost, reasons) if reasons else None


def as_csv(moves: Sequence[MarkChange]) -> str:
    rows = [
        [csv_safe(move.result.student), csv_safe(move.result.name), number(move.was), number(move.result.total),
         csv_safe("; ".join(move.reasons).replace("→", "to"))]
        for move in moves
    ]  # fmt: skip
    return csv_text([["student_id", "name", "was", "now", "why"], *rows])


def _scores(sitting: Sitting) -> Scores:
    scores = {_key(cell): mark.score for cell, mark in sitting.marks.items()}
    return scores if any(score is not None for score in scores.values()) else {}


def _key(cell: Cell) -> str:
    return f"{cell.notebook}/{cell.name}"


def _figure(score: float | None) -> str:
    return "no mark" if score is None else number(score)


def _load(path: Path) -> dict[str, ReportedMarks]:
    """Without the file, the gradebook says where marks stood."""
    try:
        return {student: ReportedMarks(**fields) for student, fields in json.loads(path.read_bytes()).items()}
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return {}
