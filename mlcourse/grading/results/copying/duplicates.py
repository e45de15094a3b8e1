"""Work that is plainly not the student's own: the worked notebook's, the same file, or another's exam."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import Path

from mlcourse.files import files_in
from mlcourse.grading.results.copying.flag import Exhibit, Flag
from mlcourse.grading.results.copying.pairs import Attempts, Holders, Phrase, crowd, few, phrases
from mlcourse.marking.lab import Lab
from mlcourse.marking.record import Answer, Paper
from mlcourse.text import listed

SOURCE = "the worked notebook"
MARKER = re.compile(
    r"(?:###|===) *(?:BEGIN|END) (?:SOLUTION|MARK SCHEME)|\*\*(?:Model answer|Marking guide)\.\*\*"
)
ENOUGH = 18  # runs of three words. An honest answer may well hit on a clause of the model.


class Worked:
    def __init__(self, lab: Lab) -> None:
        self.cells: dict[tuple[str, str], str] = {}
        self.markers_given: set[str] = set()
        self.given: set[Phrase] = set()  # in the students' own version, which anyone may quote
        self.anywhere: set[Phrase] = set()  # in either version
        for text in (cell.source for cells in lab.released.values() for cell in cells):
            self.markers_given.update(MARKER.findall(text))
            self.given.update(phrases(text))
        for notebook, cells in lab.notebooks.items():
            self.cells |= {(notebook, cell.grade_id): cell.source for cell in cells}
            self.anywhere.update(phrase for cell in cells for phrase in phrases(cell.source))
        self.anywhere |= self.given
        self.models = {key: self._paragraphs(source) for key, source in self.cells.items()}

    def flag(self, student: str, answers: Mapping[str, Answer]) -> Flag | None:
        found: dict[str, list[str]] = {}
        exhibits = []
        for title, answer in answers.items():
            if signs := self._signs(answer):
                key = answer.notebook, answer.name
                model = self.cells.get((answer.notebook, f"{answer.name}_answer"), self.cells.get(key, ""))
                exhibits.append(Exhibit(title, answer.source, model, answer.kind != "written"))
            for sign in signs:
                found.setdefault(sign, []).append(title)
        why = "; ".join(f"the worked notebook's {sign} in {listed(titles)}" for sign, titles in found.items())
        return Flag((student,), why, sorted(exhibits, key=lambda one: one.is_code), SOURCE) if found else None

    def _signs(self, answer: Answer) -> list[str]:
        signs = []
        if answer.kind == "written":
            theirs = set(phrases(answer.source)) - self.given
            for sign, model in self.models.get((answer.notebook, answer.name), ()):
                shared = len(theirs & model)
                much = shared >= ENOUGH and (shared >= 0.5 * len(model) or shared >= 0.7 * len(theirs))
                if much or shared >= max(ENOUGH * 2 / 3, 0.9 * len(model)):
                    signs.append(sign)
        if not signs and set(MARKER.findall(answer.source)) - self.markers_given:
            signs.append("markers")
        return list(dict.fromkeys(signs))

    def _paragraphs(self, source: str) -> list[tuple[str, set[Phrase]]]:
        return [
            ("marking guide" if "Marking guide" in text else "model answer", set(phrases(text)) - self.given)
            for text in re.split(r"\n\s*\n", source)
        ]


class Papers:
    def __init__(self, papers: Mapping[str, Paper], works: Mapping[str, Attempts], class_size: int) -> None:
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


SOME_WORK = 3  # answers. With fewer, and all of them short, two honest files may be the same.
LONG = 400  # characters
BY_CHANCE = 0.003  # that somebody else in the class has all of a student's answers
COMPARED = 60  # other students' files


def same_files(works: Mapping[str, Attempts], folder_of: Callable[[str], Path]) -> Iterator[tuple[str, ...]]:
    answers = [[(title, answer.source) for title, answer in work.items()] for work in works.values()]
    holders, place = Holders(answers), {student: index for index, student in enumerate(works)}
    trappings = cache(lambda student: _digests(folder_of(student), _without_sources))

    def could_be_chance(students: list[str]) -> bool:
        """Each answer is usual, and others' files have the very same outputs and metadata too."""
        bits, unheard_of = holders.surprise(
            answers[place[students[0]]], crowd(map(place.__getitem__, students))
        )
        others = islice((student for student in works if student not in students), COMPARED)
        is_usual = not unheard_of and len(works) / 2**bits > BY_CHANCE
        return is_usual and trappings(students[0]) in map(trappings, others)

    same_answers = defaultdict(list)
    for student, work in works.items():
        if len(work) >= SOME_WORK or any(len(answer.source) > LONG for answer in work.values()):
            same_answers[tuple(answer.source for answer in work.values())].append(student)
    for students in (group for group in same_answers.values() if len(group) > 1):
        same_bytes = defaultdict(list)
        for student in students:
            same_bytes[_digests(folder_of(student), bytes)].append(student)
        for digests, group in same_bytes.items():
            if digests and len(group) > 1 and not could_be_chance(group):
                yield tuple(group)


def _digests(folder: Path, part: Callable[[bytes], bytes]) -> frozenset[bytes]:
    notebooks = (path for path in files_in(folder) if path.suffix.lower() == ".ipynb")
    return frozenset(hashlib.sha256(part(path.read_bytes())).digest() for path in notebooks)


def _without_sources(notebook: bytes) -> bytes:
    try:
        return json.dumps(json.loads(notebook, object_hook=lambda fields: fields | {"source": ""})).encode()
    except (ValueError, RecursionError):
        return notebook
