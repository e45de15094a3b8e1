"""An exam as marking sees it: which version a notebook is, and whose answers it holds."""

import hashlib
import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mlcourse.checking import Question, Report
from mlcourse.errors import UserError
from mlcourse.marking.checks import Judged
from mlcourse.marking.exam_key import ExamQuestion, ExamVersion, title_line, working_cell
from mlcourse.marking.notebook.cells import Cell
from mlcourse.marking.notebook.choose import Choice, choose
from mlcourse.marking.notebook.repair import Repaired
from mlcourse.marking.notebook.template import Check, Template
from mlcourse.marking.record import Paper, Record
from mlcourse.marking.remote_judge import Verdict
from mlcourse.tables import read_sheet

ALLOCATION = "versions.csv"  # the instructor's word on who sat which
COINCIDENCE = 0.002  # the chance below which matching answers are worth a look


class UnknownExamVersion(Exception):
    """Why a notebook's version cannot be told."""


def key_path(folder: Path, number: int) -> Path:
    return folder / "keys" / f"{number:03}.json"


class Exam:
    """Holds only an index of the versions, since there may be thousands."""

    def __init__(self, folder: Path, outline: Template) -> None:
        self.folder, self.outline = folder, outline
        self._codes: dict[str, int] = {}
        self._wordings: dict[int, set[int]] = defaultdict(set)
        self._answers: dict[tuple[str, str], set[int]] = defaultdict(set)
        digest = hashlib.sha256()
        for path in sorted(folder.glob("keys/*.json")):
            version = ExamVersion.load(path)
            digest.update(path.read_bytes())
            self._codes[version.code] = version.number
            for item in version.items:
                self._wordings[_text_hash(item.wording)].add(version.number)
                if item.key:
                    self._answers[item.name, _rounded(item, item.key["answer"])].add(version.number)
        if not self._codes:
            raise UserError(
                f"The keys of this exam are missing from {folder / 'keys'}, so please restore them."
            )
        self._allocated = self._read_allocation()
        self.digest = f"{digest.hexdigest()} {sorted(self._allocated.items())}"
        self.size = len(self._codes)

    def version(self, number: int) -> ExamVersion:
        return ExamVersion.load(key_path(self.folder, number))

    def template(self, version: ExamVersion) -> Template:
        """The outline, with this version's questions and keys."""
        added = {f"{item.name}_question": f"\n\n{item.wording}" for item in version.items}
        added["opening"] = title_line(version)
        blanks = {f"{item.name}_answer": item.blank for item in version.items}
        cells = [
            replace(cell, source=blanks.get(cell.grade_id, cell.source + added.get(cell.id, "")))
            for cell in self.outline.cells
        ]
        items = {item.name: item for item in version.items}
        checks: dict[Cell, Check] = {}
        for ours, cell in zip(self.outline.cells, cells, strict=True):
            if check := self.outline.checks.get(ours):
                if check.exercise.name not in items:
                    raise UserError(f"The check {cell.grade_id} is not one of this exam's drawn questions.")
                checks[cell] = replace(check, exercise=items[check.exercise.name].task)
        return Template(self.outline.name, cells, self.outline.metadata, checks, sealed=True)

    def number_of(self, repaired: Repaired, student: str) -> int:
        """By its codes and by the questions in it, which must all agree. Raises UnknownExamVersion."""
        cells = list(repaired.handed_in.values())
        words = [word for cell in cells for word in re.findall(r"\b[A-Z2-7]{8}\b", cell.source[:2000])]
        words += [repaired.adaptation.version] if repaired.adaptation else []
        coded = [{self._codes[word]} for word in words if word in self._codes]
        asked = [
            found for cell in cells if (found := self._wordings.get(_text_hash(_below_its_heading(cell))))
        ]
        clues = coded + asked
        possible = set.intersection(*clues) if clues else set()
        is_clear = len(possible) == 1 and (coded or len(asked) > 1)
        allocated = self._allocated.get(student.casefold())
        if allocated and is_clear and allocated not in possible:
            raise UnknownExamVersion(f"it is version {min(possible)}, but {ALLOCATION} says {allocated}")
        if allocated or is_clear:
            return allocated or min(possible)
        raise UnknownExamVersion(
            "it has parts of more than one" if clues and not possible else "its code and questions are gone"
        )

    def paper(self, version: ExamVersion, student: str, cells: list[Cell], wrong: Mapping[str, Any]) -> Paper:
        """Which version they sat, and whatever in it may show copying."""
        other, names = self._answered_instead(version, wrong) or (None, [])
        keys = {item.name: item.solution for item in self.version(other).items} if other else {}
        workings = {_text_hash(working_cell(item)) for item in version.items if item.key}
        return Paper(
            version=version.number,
            versions=self.size,
            answers_of=other,
            matching=names,
            keys=[keys[name] for name in names],
            dealt=student.casefold() in self._allocated,
            working=next((cell.source for cell in cells if _text_hash(cell.source) in workings), ""),
        )

    def _answered_instead(
        self, version: ExamVersion, wrong: Mapping[str, Any]
    ) -> tuple[int, list[str]] | None:
        """Another version for which these wrong answers are right, too often for chance."""
        matches = {
            item.name: self._answers.get((item.name, _rounded(item, wrong[item.name])), set())
            for item in version.items
            if item.key and item.name in wrong
        }
        counts = Counter(number for numbers in matches.values() for number in numbers)
        for number, count in counts.most_common(5):
            names = [name for name, numbers in matches.items() if number in numbers]
            # An answer that only one version has is rarer than the number of versions can show.
            each = math.prod((len(matches[name]) - 0.9) / self.size for name in names)
            if count > 1 and self.size * math.comb(len(matches), count) * each < COINCIDENCE:
                return number, names
        return None

    def _read_allocation(self) -> dict[str, int]:
        if not (path := self.folder / ALLOCATION).exists():
            return {}
        try:
            rows = [[cell.strip() for cell in row if cell.strip()] for row in read_sheet(path).rows]
        except ValueError as error:
            raise UserError(str(error)) from error
        pairs = [
            (row[0], found[1])
            for row in rows
            if len(row) > 1 and (found := re.fullmatch(r"\D*(\d+)", row[-1]))
        ]
        for student, number in pairs:
            if int(number) not in self._codes.values():
                raise UserError(f"{path} gives {student} version {number}, which this exam does not have.")
        return {student.casefold(): int(number) for student, number in pairs}


def choose_with_its_version(
    exam: Exam, files: Sequence[Path], student: str, other_labs: dict[str, set[str]]
) -> tuple[Choice, ExamVersion | None]:
    """Without a version, the choice is lined up with the exam's outline."""
    roughly = choose(files, [exam.outline], other_labs)
    if not roughly.chosen:
        return roughly, None
    try:
        version = exam.version(exam.number_of(roughly.chosen[exam.outline], student))
        choice = choose(files, [exam.template(version)], {})
        if any(exam.number_of(one, student) != version.number for one in choice.chosen.values()):
            raise UnknownExamVersion("notebooks of two versions were handed in")
    except UnknownExamVersion as cause:
        remedy = f"put their id and version in exams/{exam.folder.name}/{ALLOCATION}, or mark it by hand"
        roughly.notes, roughly.attention = [], [f"its version cannot be told, as {cause}: {remedy}"]
        return roughly, None
    choice.notes = [note for note in choice.notes if not note.endswith(f" as {exam.outline.name}.ipynb")]
    choice.refused = roughly.refused
    return choice, version


def left_to_a_person(repaired: Repaired) -> dict[Cell, Judged]:
    answers = {cell.grade_id: theirs.source for cell, theirs in repaired.stands_for.items()}
    sentence = "The version of this exam could not be told, so a person will mark this."
    return {
        cell: Judged(
            Verdict(Report(cell.grade_id, "not_attempted", (sentence,))),
            answers.get(f"{cell.grade_id}_answer", ""),
            doubt=sentence,
        )
        for cell in repaired.template.checks
    }


def add_the_questions(record: Record, version: ExamVersion) -> None:
    """What they were asked and how it is worked, for their feedback."""
    items = {item.name: item for item in version.items}
    for answer in record.answers:
        if item := items.get(answer.name):
            answer.question = item.wording
            answer.working = (
                item.working + f"\n\nThe answer is `{item.solution.partition(' = ')[2]}`." * bool(item.key)
            )
    record.notes.insert(0, f"version {version.number}")


def _below_its_heading(cell: Cell) -> str:
    return cell.source.strip().partition("\n")[2]


def _text_hash(text: str) -> int:
    return hash("".join(text.split()))


def _rounded(item: ExamQuestion, answer: Any) -> str:
    task = item.task
    values = task._read(answer) if isinstance(task, Question) else None
    places = 4 if item.key["decimals"] is None else item.key["decimals"]
    return "" if values is None else str((np.round(values, places) + 0).tolist())
