"""What a student's work has that only the worked notebook should: its markers, model answers and guides."""

import re
from collections.abc import Mapping

from mlcourse.grading.results.copying.flag import Exhibit, Flag
from mlcourse.grading.results.copying.overlap import Phrase, phrases
from mlcourse.marking.lab import Lab
from mlcourse.marking.record import Answer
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
        self._paragraphs: dict[tuple[str, str], list[tuple[str, set[Phrase]]]] = {}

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
            for sign, model in self._model(answer.notebook, answer.name):
                shared = len(theirs & model)
                much = shared >= ENOUGH and (shared >= 0.5 * len(model) or shared >= 0.7 * len(theirs))
                if much or shared >= max(ENOUGH * 2 / 3, 0.9 * len(model)):
                    signs.append(sign)
        if not signs and set(MARKER.findall(answer.source)) - self.markers_given:
            signs.append("markers")
        return list(dict.fromkeys(signs))

    def _model(self, notebook: str, name: str) -> list[tuple[str, set[Phrase]]]:
        if (notebook, name) not in self._paragraphs:
            self._paragraphs[notebook, name] = [
                (
                    "marking guide" if "Marking guide" in text else "model answer",
                    set(phrases(text)) - self.given,
                )
                for text in re.split(r"\n\s*\n", self.cells.get((notebook, name), ""))
            ]
        return self._paragraphs[notebook, name]
