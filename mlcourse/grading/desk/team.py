"""The team of markers: dividing the class among them, and comparing the marks that they give."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import TYPE_CHECKING

from mlcourse.errors import UserError
from mlcourse.grading.roster.names import match_key, natural_order
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.desk_tables import DealtRow
from mlcourse.grading.store.grades import Grade
from mlcourse.grading.store.students import load_details
from mlcourse.marking.lab import Item
from mlcourse.text import counted, listed

if TYPE_CHECKING:
    from mlcourse.grading.desk.answer_index import AnswerIndex

UNGROUPED = "no group"


class Groups:
    """A tutor's students count as a group too."""

    def __init__(self, course: Course, students: Iterable[str]) -> None:
        self._details = load_details(course)
        members = defaultdict(set)
        for student in students:
            known = self._details[student]
            for name in {known.teaching_group, known.tutor} - {""} or {UNGROUPED}:
                members[name].add(student)
        tutors = {known.tutor for known in self._details.values()}
        names = sorted(members, key=lambda name: (name == UNGROUPED, name in tutors, natural_order(name)))
        self.members = {} if names == [UNGROUPED] else {name: members[name] for name in names}

    def called(self, typed: str) -> str:
        self._must_exist()
        if not (name := _meant(typed, list(self.members))):
            raise UserError(f"{typed!r} is not one group or tutor. There are {listed(list(self.members))}.")
        return name

    def of(self, student: str) -> str:
        return self._details[student].group

    def divided(self, work: Counter[str], markers: Sequence[str]) -> dict[str, str]:
        """Each student's marker: their tutor if that is one, and otherwise one for their whole group."""
        self._must_exist()
        tutors = list({self._details[student].tutor for student in work} - {""})
        named = {_meant(marker, tutors): marker for marker in markers}
        loads, chosen = dict.fromkeys(markers, 0), {}
        others: dict[tuple[str, str], list[str]] = defaultdict(list)
        for student, size in work.items():
            if (tutor := self._details[student].tutor) and tutor in named:
                chosen[student] = named[tutor]
                loads[named[tutor]] += size
            else:
                others[self.of(student), "" if self.of(student) else student].append(student)
        for students in sorted(others.values(), key=lambda some: -sum(map(work.__getitem__, some))):
            marker = min(loads, key=loads.__getitem__)
            chosen |= dict.fromkeys(students, marker)
            loads[marker] += sum(map(work.__getitem__, students))
        return chosen

    def _must_exist(self) -> None:
        if not self.members:
            raise UserError(
                "Nobody who handed this in has a group or a tutor. Give mlcourse grade a --class-list "
                "with a column headed group or tutor."
            )


def _meant(typed: str, names: Sequence[str]) -> str:
    """The one name that it is, or is a word of, as a first name is of a full one."""
    found = (
        [name for name in names if name == typed]
        or [name for name in names if match_key(name) == match_key(typed)]
        or [name for name in names if match_key(typed) in map(match_key, name.split())]
    )
    return found[0] if len(found) == 1 else ""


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


def team_of(index: "AnswerIndex") -> MarkerComparison:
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
