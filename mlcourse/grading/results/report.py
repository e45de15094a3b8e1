"""The class report: how the marks fell, what to teach again, and who needs attention."""

import statistics
from collections import Counter
from dataclasses import dataclass, field

from mlcourse.grading.pages import template
from mlcourse.grading.results.copying import Flag
from mlcourse.grading.results.marks import ClassMarks, Result
from mlcourse.grading.store.database import GradedCell
from mlcourse.marking.record import Answer, Record
from mlcourse.text import number

STRUGGLING = 0.3  # of the marks given so far


@dataclass
class Misconception:
    cell: GradedCell
    name: str | None  # None gathers the failures that match no known mistake
    example: Answer
    students: list[Result] = field(default_factory=list)


class ClassReport:
    def __init__(self, marks: ClassMarks) -> None:
        self.marks = marks
        self.outcomes: dict[GradedCell, Counter[str]] = {cell: Counter() for cell in marks.cells}
        self.scores: dict[GradedCell, list[float]] = {cell: [] for cell in marks.cells}
        self.misconceptions: dict[tuple[GradedCell, str | None], Misconception] = {}

    def add(self, result: Result, record: Record) -> None:
        answers = {(answer.notebook, answer.name): answer for answer in record.answers}
        for cell, mark in result.marks.items():
            answer = answers.get((cell.notebook, cell.name))
            if mark.score is None or mark.outdated:
                self.outcomes[cell]["waiting"] += 1
                continue
            self.scores[cell].append(mark.score)
            if answer and not mark.given_by_hand:
                outcome = answer.status
            else:
                outcome = "passed" if mark.score >= cell.out_of else "failed"
            self.outcomes[cell][outcome] += 1
            if answer and outcome == answer.status == "failed":
                new = Misconception(cell, answer.mistake, answer)
                held = self.misconceptions.setdefault((cell, answer.mistake), new)
                held.students.append(result)
                if len(answer.source) < len(held.example.source):  # the shortest fits best on a slide
                    held.example = answer

    def page(self, results: list[Result], loose_ends: list[str], flags: list[Flag]) -> str:
        totals = [result.total for result in results if result.total is not None]
        ranked = sorted(self.misconceptions.values(), key=lambda held: -len(held.students))
        by_urgency = sorted(
            results, key=lambda r: (r.status != "unreadable", not r.attention, r.status == "missing")
        )
        return template("report.html").render(
            marks=self.marks,
            statuses=Counter(result.standing for result in results),
            totals=totals,
            median=statistics.median(totals) if totals else None,
            bands=bands(totals, self.marks.out_of),
            outcomes=self.outcomes,
            means={cell: statistics.fmean(scores) for cell, scores in self.scores.items() if scores},
            known=[held for held in ranked if held.name],
            unknown=[held for held in ranked if not held.name],
            attention=[(result, reasons) for result in by_urgency if (reasons := concerns(result))],
            loose_ends=loose_ends,
            flags=flags,
            names={result.student: result.name for result in results},
        )


def concerns(result: Result) -> list[str]:
    if result.status == "missing":
        return [] if result.excused else ["nothing handed in", *result.notes]
    reasons = list(result.attention)
    if result.lateness:
        cost = f"which cost {number(result.penalty)}" if result.penalty else "with no penalty"
        reasons.append(f"{result.lateness}, {cost}")
    marked = [(mark.score, cell.out_of) for cell, mark in result.marks.items() if mark.score is not None]
    earned, possible = sum(score for score, _ in marked), sum(out_of for _, out_of in marked)
    if earned < STRUGGLING * possible:
        reasons.append(f"may need help: earned {number(earned)} of {number(possible)}")
    return reasons


def bands(totals: list[float], out_of: float) -> list[int]:
    """How many marks fall in each tenth of the scale. Full marks are in the last."""
    tenths = Counter(min(9, int(round(10 * total / out_of, 6))) for total in totals) if out_of else Counter()
    return [tenths[tenth] for tenth in range(10)]
