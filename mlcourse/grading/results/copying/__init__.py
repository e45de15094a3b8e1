"""Evidence of copying, for a person to judge. docs/copying.md says what is flagged, and why.

Most right answers are short and honestly alike, so likeness alone is no evidence. It must also be rare.
"""

import re
from dataclasses import replace
from functools import partial

from mlcourse.grading.results.copying.duplicates import Papers, Worked, same_files
from mlcourse.grading.results.copying.flag import Exhibit, Flag, as_csv, merged
from mlcourse.grading.results.copying.pairs import Attempts, Pairs, Phrase, phrases
from mlcourse.grading.store.course import Course
from mlcourse.marking.record import Answer, Paper, Record

__all__ = ["Copying", "Flag", "as_csv"]


class Copying:
    """Add each student's record, then ask for the flags."""

    def __init__(self, course: Course, lab: str) -> None:
        self.course, self.lab = course, lab
        self.works: dict[str, Attempts] = {}
        self.papers: dict[str, Paper] = {}
        self.everyone: set[str] = set()
        self.drawn: set[Phrase] = set()  # in the docstrings that an exam gave to some versions only

    def add(self, student: str, record: Record) -> None:
        self.everyone.add(student)
        if record.paper:
            self.papers[student] = record.paper
            for answer in record.answers:
                for docstring in re.findall(r'"""(.*?)"""', answer.working):
                    self.drawn.update(phrases(docstring))
        several = len({answer.notebook for answer in record.answers}) > 1
        work = {
            f"{answer.notebook}/{answer.name}" if several else answer.name: _without_feedback(answer)
            for answer in record.answers
            if answer.status != "not_attempted" and answer.source.strip()
        }
        if work:
            self.works[student] = work

    def flags(self) -> list[Flag]:
        worked = Worked(self.course.read_lab(self.lab))
        flags = [flag for student, work in self.works.items() if (flag := worked.flag(student, work))]
        explained = {flag.students[0] for flag in flags}
        distinct = dict(self.works)
        for students in same_files(self.works, partial(self.course.submitted, self.lab)):
            # One stands for them all, so that a file that goes round does not make its contents look common.
            for student in students[1:]:
                del distinct[student]
            if not explained.issuperset(students):
                work = self.works[students[0]]
                exhibits = [
                    Exhibit(title, a.source, a.source, a.kind != "written") for title, a in work.items()
                ]
                longest = sorted(exhibits, key=lambda exhibit: (exhibit.is_code, -len(exhibit.left)))[:3]
                flags.append(Flag(students, "the same file, byte for byte", longest))
        pairs = Pairs(distinct, worked.anywhere | self.drawn).flags()
        flags += [flag for flag in pairs if not explained.issuperset(flag.students)]
        return merged([*Papers(self.papers, self.works, len(self.everyone)).flags(), *flags])


def _without_feedback(answer: Answer) -> Answer:
    """A large class's cards and questions are too much to hold."""
    return replace(answer, message="", html="", question="", working="")
