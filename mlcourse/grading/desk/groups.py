"""Dividing the marking by the class list's group and tutor columns."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from mlcourse.errors import UserError
from mlcourse.grading.roster.names import match_key, natural_order
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.students import load_details
from mlcourse.text import listed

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
