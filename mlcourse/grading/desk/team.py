"""How the markers compare: each one's mean, and the answers on which they disagree."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from mlcourse.grading.desk.answer_index import AnswerIndex
from mlcourse.grading.store.desk_tables import DealtRow
from mlcourse.grading.store.grades import Grade
from mlcourse.marking.lab import Item
from mlcourse.text import counted


@dataclass(frozen=True)
class Opinion:
    marker: str
    score: float
    comment: str
    code: str = ""  # of the row on their sheet

    def __str__(self) -> str:
        return f"{self.marker} gave {self.score:g}"


@dataclass
class MarkerComparison:
    scores: dict[Item, dict[str, list[float]]] = field(default_factory=dict)  # by marker
    disagreements: list[tuple[Item, Grade, list[Opinion]]] = field(default_factory=list)
    marked_twice: int = 0

    def markers(self) -> list[str]:
        return sorted({marker for by_marker in self.scores.values() for marker in by_marker})

    def mean(self, marker: str, question: Item) -> str:
        scores = self.scores[question].get(marker)
        return (
            f"{fmean(scores):.2f} of {question.out_of:g}, over {counted(len(scores), 'answer')}"
            if scores
            else ""
        )

    def text(self) -> str:
        lines = ["Each marker's mean:"] if self.scores else []
        for question, by_marker in self.scores.items():
            lines.append(f"  {question.key}")
            width = max(map(len, by_marker))
            lines += [f"    {marker:{width}}  {self.mean(marker, question)}" for marker in sorted(by_marker)]
        if self.disagreements:
            count = counted(len(self.disagreements), "disagreement")
            lines.append(f"\n{count} to settle at the desk, of {self.marked_twice:,} marked twice:")
        elif self.marked_twice:
            lines.append(f"\nNo disagreements are left among the {self.marked_twice:,} marked twice.")
        for question, row, opinions in self.disagreements:
            standing = (
                f"{row.score:g} stands for now" if row.score is not None else "it has no mark until then"
            )
            given = ", ".join(f"{one} (row {one.code})" if one.code else str(one) for one in opinions)
            lines.append(f"  {question.key}: {given}; {standing}")
        return "\n".join(lines)


def team_of(index: AnswerIndex) -> MarkerComparison:
    """A marker's mean is of what they gave, whether or not it stands."""
    team, returned = MarkerComparison(), defaultdict(list)
    for dealt in index.db.dealt():
        returned[dealt.grade_id, dealt.basis].append(dealt)
    for question in index.needing_people():
        scores = defaultdict(list)
        for row in index.of(question).values():
            opinions = opinions_on(row, returned[row.id, row.basis])
            for marker, score in {one.marker: one.score for one in opinions}.items():
                scores[marker].append(score)
            team.marked_twice += len(opinions) > 1
            if row.disputed:
                team.disagreements.append((question, row, opinions))
        if scores:
            team.scores[question] = dict(scores)
    return team


def opinions_on(row: Grade, dealt: Sequence[DealtRow]) -> list[Opinion]:
    """Those on the sheets that have come back, and then the mark that stands if it came from elsewhere."""
    opinions = [
        Opinion(one.marker, one.score, one.comment, one.code) for one in dealt if one.score is not None
    ]
    if row.marker and row.score is not None and not row.is_from_a_sheet:
        opinions.append(Opinion(row.marker, row.score, row.manual.note))
    return opinions
