"""Whose totals have moved since they were last reported, from what to what.

Marks that a person has just given are no news to them, so they count on both sides.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from mlcourse.errors import UserError
from mlcourse.files import load_json, save_json, write_atomic
from mlcourse.grading.results.marks import ClassMarks, Result
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.database import Database, GradedCell
from mlcourse.grading.store.grades import Mark
from mlcourse.text import at_most, csv_safe, csv_text, number

MAX_MOVES = 30


@dataclass
class ReportedMarks:
    scores: dict[str, float | None] = field(default_factory=dict)  # by NOTEBOOK/CELL
    percent_lost: float | None = None  # for lateness


@dataclass
class MarkChange:
    result: Result
    was: float | None
    reasons: list[str]

    def __str__(self) -> str:
        return f"{_figure(self.was)} → {_figure(self.result.total)} ({', '.join(self.reasons)})"


class MarkChanges:
    """Make this before marking again, and hold the course's lock until `since`."""

    def __init__(self, course: Course, lab: str) -> None:
        self.path, self.before = course.root / "records" / f"{lab}.reported.json", {}
        with suppress(UserError):  # Without the file, the gradebook says where marks stood.
            self.before = load_json(self.path, dict[str, ReportedMarks], "delete it") or {}
        with Database(course) as db:
            for student, stored in db.submissions(lab).items():
                before = self.before.setdefault(student, ReportedMarks(_scores(stored.marks)))
                given = {
                    cell: mark for cell, mark in stored.marks.items() if mark.given_by_hand or mark.extra
                }
                before.scores |= _scores(given) if before.scores else {}

    def since(self, marks: ClassMarks, results: Iterable[Result]) -> list[MarkChange]:
        """Return the changes up to these results, and write them to moved.csv. The next are measured from here."""
        changes, reported = [], dict(self.before)
        for result in results:
            is_waiting = result.status == "needs_marking" and result.total is None
            is_absent = result.status == "missing" and result.student not in self.before
            if is_waiting or is_absent or result.student in marks.entered:
                continue
            now = reported[result.student] = ReportedMarks()
            if result.total is not None:
                now.scores = _scores(marks.submissions[result.holder].marks)
                now.percent_lost = marks.policy.cost(result.student, 100, result.arrival.seconds_late)
            if (before := self.before.get(result.student)) and (
                change := _change(marks, result, before, now)
            ):
                changes.append(change)
        save_json(self.path, reported)
        if changes:
            write_atomic(marks.course.results(marks.lab) / "moved.csv", _as_csv(changes))
        return changes


def moves_in_words(moves: list[MarkChange]) -> list[str]:
    return at_most(MAX_MOVES, [f"{move.result.label}: {move}" for move in moves], "moved.csv")


def _change(
    marks: ClassMarks, result: Result, before: ReportedMarks, now: ReportedMarks
) -> MarkChange | None:
    left_out = {_key(cell) for cell in marks.all_cells if cell not in marks.headings}
    old, new = ({key: one.scores[key] for key in one.scores if key not in left_out} for one in (before, now))
    earned = sum(score or 0 for score in old.values())
    if is_as_late := before.percent_lost in (None, now.percent_lost):
        lost = marks.policy.cost(result.student, earned, result.arrival.seconds_late)
    else:
        lost = round(earned * (before.percent_lost or 0) / 100, 2)
    if bool(old) != bool(new):
        return MarkChange(result, earned - lost if old else None, ["new work" if new else result.status])
    reasons = [
        f"{key.partition('/')[2]} {_figure(old.get(key))} → {_figure(new.get(key))}"
        for key in dict.fromkeys([*map(_key, marks.cells), *old])
        if old.get(key) != new.get(key)
    ]
    if not is_as_late and lost != (result.penalty or 0):
        reasons.append(f"late penalty {number(lost)} → {number(result.penalty)}")
    has_moved = reasons and number(earned - lost) != number(result.total)
    return MarkChange(result, earned - lost, reasons) if has_moved else None


def _as_csv(changes: Sequence[MarkChange]) -> str:
    rows = [["student_id", "name", "was", "now", "why"]]
    for one in changes:
        who, why = (one.result.student, one.result.name), "; ".join(one.reasons).replace("→", "to")
        rows.append([*map(csv_safe, who), number(one.was), number(one.result.total), csv_safe(why)])
    return csv_text(rows)


def _scores(marks: Mapping[GradedCell, Mark]) -> dict[str, float | None]:
    scores = {_key(cell): mark.score for cell, mark in marks.items()}
    return scores if any(score is not None for score in scores.values()) else {}


def _key(cell: GradedCell) -> str:
    return f"{cell.notebook}/{cell.name}"


def _figure(score: float | None) -> str:
    return "no mark" if score is None else number(score)
