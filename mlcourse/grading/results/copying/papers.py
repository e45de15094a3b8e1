"""What only an exam can show: a version handed in twice, its worked copy, or another version's answers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from mlcourse.grading.results.copying.flag import Exhibit, Flag
from mlcourse.grading.results.copying.pairs import Work
from mlcourse.grading.results.copying.rarity import few
from mlcourse.grading.results.copying.worked import SOURCE
from mlcourse.marking.record import Paper
from mlcourse.text import listed


class Papers:
    def __init__(self, papers: Mapping[str, Paper], works: Mapping[str, Work], class_size: int) -> None:
        self.papers, self.works, self.class_size = papers, works, class_size
        self.sat: dict[int, list[str]] = defaultdict(list)
        for student, paper in papers.items():
            self.sat[paper["version"]].append(student)

    def flags(self) -> list[Flag]:
        return [*self._worked_copies(), *self._others_answers(), *self._versions_twice()]

    def _worked_copies(self) -> Iterator[Flag]:
        for student, paper in self.papers.items():
            if working := paper.get("working"):
                exhibit = Exhibit("the working", working, working)
                yield Flag((student,), "the working that only a worked copy has", [exhibit], SOURCE)

    def _others_answers(self) -> Iterator[Flag]:
        """Whoever sat the other version is named, and is not flagged: nothing in their own work is amiss."""
        for student, paper in self.papers.items():
            if number := paper["answers_of"]:
                owners = self.sat.get(number, [])
                owner = owners[0] if len(owners) == 1 else ""
                why = f"wrong answers to {listed(paper['matching'])} that are right for version {number}"
                ours, theirs = self.works.get(student, {}), self.works.get(owner, {})
                exhibits = [
                    Exhibit(name, ours[name].source, theirs[name].source if name in theirs else key, True)
                    for name, key in zip(paper["matching"], paper.get("keys", ()), strict=False)
                    if name in ours
                ]
                yield Flag((student,), why, exhibits, owner or f"version {number}")

    def _versions_twice(self) -> Iterator[Flag]:
        shared = {
            number: students
            for number, students in sorted(self.sat.items())
            if len(students) > 1 and not all(self.papers[student].get("dealt") for student in students)
        }
        one_each = all(paper["versions"] >= self.class_size for paper in self.papers.values())
        most = max(few(self.class_size), self.class_size / 2) if one_each else self.class_size / 10
        if sum(map(len, shared.values())) > most:
            return  # The versions were dealt out more than once.
        for number, students in shared.items():
            ours, theirs = (self.works.get(student, {}) for student in students[:2])
            exhibits = [
                Exhibit(name, answer.source, theirs[name].source, answer.kind != "written")
                for name, answer in ours.items()
                if name in theirs
            ]
            exhibits.sort(key=lambda exhibit: -len(exhibit.left))
            yield Flag(
                tuple(students), f"version {number} was handed in by {len(students)} students", exhibits
            )
