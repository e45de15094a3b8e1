"""What the team should hear of: students who are drifting away, and misconceptions that outlive a lab."""

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean, median

from mlcourse.grading.term.totals import Term, TermRow
from mlcourse.text import counted

FALL = 20  # percentage points, measured against the class so that a hard lab alarms nobody
LOW = 40
VAGUE = ("swapped", "backwards", "wrong_side")  # several labs use these names, for different ideas


@dataclass
class Concern:
    row: TermRow
    why: str
    weight: float  # greater is more urgent


@dataclass
class Idea:
    """A mistake that exercises in several labs know by one name."""

    name: str
    students: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # by lab
    advice: dict[str, tuple[str, str]] = field(default_factory=dict)  # by lab: an exercise, and what it says

    @property
    def repeated_by(self) -> set[str]:
        seen: set[str] = set()
        again: set[str] = set()
        for students in self.students.values():
            again |= seen & students
            seen |= students
        return again


def medians(term: Term) -> dict[str, float]:
    """Of what was earned, by those who handed in."""
    earned = {
        one.lab: [e.earned for e in one.entries.values() if e.earned is not None] for one in term.columns
    }
    return {lab: median(values) for lab, values in earned.items() if values}


def concerns(term: Term) -> dict[str, list[Concern]]:
    """Each student under the first heading that fits, the most urgent first."""
    middle = medians(term)
    found: dict[str, list[Concern]] = {"stopped": [], "slipping": [], "low": [], "missed": []}
    for row in term.rows:
        signs = (_stopped(row, term), _slipping(row, middle), _low(row), _missed_the_latest(row))
        for heading, concern in zip(found, signs, strict=True):
            if concern:
                found[heading].append(concern)
                break
    return {heading: sorted(some, key=lambda one: -one.weight) for heading, some in found.items()}


def _due(row: TermRow) -> dict[str, bool]:
    """Whether each that was due from them was handed in."""
    due = {lab: one for lab, one in row.entries.items() if one.state not in ("excused", "not_due", "not_sat")}
    return {lab: entry.state != "missing" for lab, entry in due.items()}


def _stopped(row: TermRow, term: Term) -> Concern | None:
    """Sitting an exam is no sign that they have gone back to the labs."""
    due = _due(row)
    labs = {lab: came for lab, came in due.items() if not (came and lab in term.rules.exams)}
    last = max((place for place, came in enumerate(labs.values()) if came), default=-1)
    if (missed := len(labs) - 1 - last) < 2:
        return None
    if last < 0:
        return Concern(row, "has handed in no lab" if any(due.values()) else "has handed in nothing", missed)
    return Concern(row, f"missed the {missed} since {list(labs)[last]}", missed)


def _missed_the_latest(row: TermRow) -> Concern | None:
    latest = list(_due(row).items())[-1:]
    return next((Concern(row, f"missed {lab}", 0) for lab, came in latest if not came), None)


def _slipping(row: TermRow, middle: dict[str, float]) -> Concern | None:
    earned = {lab: entry.earned for lab, entry in row.entries.items() if entry.earned is not None}
    if len(earned) < 2:
        return None
    marks, gaps = list(earned.values()), [percent - middle[lab] for lab, percent in earned.items()]
    fewest = min(2, len(gaps) // 2)  # on each side of the turn, so that one odd week is not a trend
    turns = range(fewest, len(gaps) - fewest + 1)
    fall, split = max((fmean(gaps[:turn]) - fmean(gaps[turn:]), turn) for turn in turns)
    if fall < FALL or gaps[-1] > -FALL / 2:
        return None
    before, lately = fmean(marks[:split]), fmean(marks[split:])
    return Concern(
        row, f"{before:.0f}% before and {lately:.0f}% lately, down {fall:.0f} against the class", fall
    )


def _low(row: TermRow) -> Concern | None:
    marks = [entry.earned for entry in row.entries.values() if entry.earned is not None]
    if len(marks) < 2 or max(marks) >= LOW:
        return None
    return Concern(
        row, f"{fmean(marks):.0f}% on average, over {counted(len(marks), 'piece')} of work", -fmean(marks)
    )


def lasting_ideas(term: Term) -> list[Idea]:
    """Those seen in two labs or more, led by the one that most students made again."""
    ideas: dict[str, Idea] = {}
    for column in term.columns:
        holders = defaultdict(set)
        for student, entry in column.entries.items():
            for mistake in entry.mistakes:
                holders[mistake].add(student)
        for (exercise, name), students in sorted(holders.items(), key=lambda pair: -len(pair[1])):
            if name not in VAGUE and (advice := _advice(exercise, name)):
                idea = ideas.setdefault(name, Idea(name))
                idea.students[column.lab] |= students
                idea.advice.setdefault(column.lab, (exercise, advice))
    lasting = [idea for idea in ideas.values() if len(idea.students) > 1]
    return sorted(lasting, key=lambda idea: (-len(idea.repeated_by), -sum(map(len, idea.students.values()))))


def _advice(exercise: str, name: str) -> str:
    """Nothing for a name such as wrong_shape, which describes a result and claims no idea."""
    from mlcourse import content

    try:
        return next((one.advice for one in content.find(exercise).mistakes if one.name == name), "")
    except content.UnknownName:
        return ""
