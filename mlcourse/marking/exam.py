"""Marking one notebook of an exam: which version it is, what each answer earns, and whose answers it holds."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from mlcourse.checking import Question
from mlcourse.checking.cases import cases_of
from mlcourse.checking.report import card, paragraphs
from mlcourse.checking.trial import try_cases
from mlcourse.errors import UserError
from mlcourse.exam_form import NO_MLCOURSE
from mlcourse.marking.checks import Judged
from mlcourse.marking.exam_key import ExamQuestion, ExamVersion, key_path, title_line, working_cell
from mlcourse.marking.notebook.cells import Cell, Unreadable
from mlcourse.marking.notebook.choose import Choice, choose, landmarks, resemblance
from mlcourse.marking.notebook.program import Program
from mlcourse.marking.notebook.repair import Repaired
from mlcourse.marking.notebook.template import Check, Template, adaptation_in
from mlcourse.marking.part_marks import Award, for_a_function, for_a_value
from mlcourse.marking.record import Answer, Paper, Record
from mlcourse.tables import read_sheet

ALLOCATION = "versions.csv"  # the instructor's word on who sat which
COINCIDENCE = 0.002  # the chance below which matching answers are worth a look
HEADING = re.compile(r"\s*#+ (\d+\. .*) \([\d.]+ marks?\)")  # of a question
_OPENING = re.compile(r"(?s)\s*# ([\w-]{1,40})\n.*\nVersion \d+ · code ([A-Z2-7]{8})")
_STUDENT = r"(student|candidate|registration|matriculation|user)?(id|number|no|name)?|idnumber|sid|login"


class UnknownExamVersion(Exception):
    """This says why a notebook's version cannot be told."""


class Exam:
    """An exam holds only an index of the versions, since there may be thousands."""

    def __init__(self, folder: Path, outline: Template) -> None:
        self.folder, self.outline = folder, outline
        self._codes: dict[str, int] = {}
        self._wordings: dict[int, set[int]] = defaultdict(set)
        self._answers: dict[tuple[str, str], set[int]] = defaultdict(set)
        for path in sorted(folder.glob("keys/*.json")):
            version = ExamVersion.load(path)
            self._codes[version.code] = version.number
            for item in version.items:
                self._wordings[_text_hash(item.wording)].add(version.number)
                if item.key:
                    self._answers[item.name, _rounded(item, item.key["answer"])].add(version.number)
        if not self._codes:
            raise UserError(
                f"The keys of this exam are missing from {folder / 'keys'}, so please restore them."
            )
        self.allocated = self._read_allocation()
        self.size = len(self._codes)

    def version(self, number: int) -> ExamVersion:
        return ExamVersion.load(key_path(self.folder, number))

    def template(self, version: ExamVersion) -> Template:
        """Return the outline, with this version's questions and keys."""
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

    def choose(
        self, files: Sequence[Path], student: str, other_labs: dict[str, set[str]]
    ) -> tuple[Choice, ExamVersion | None]:
        """Choose the notebook to mark, and tell its version. Without one, it is lined up with the outline."""
        vet = partial(self._refuse_another_exam, other_labs)
        roughly = choose(files, [self.outline], other_labs, vet=vet)
        if not roughly.chosen:
            return roughly, None
        try:
            version = self.version(self._number_of(roughly.chosen[self.outline], student))
            choice = choose(files, [self.template(version)], other_labs, any_name=True, vet=vet)
            if any(self._number_of(one, student) != version.number for one in choice.chosen.values()):
                raise UnknownExamVersion("notebooks of two versions were handed in")
        except UnknownExamVersion as cause:
            remedy = f"put their id and version in exams/{self.folder.name}/{ALLOCATION}, or mark it by hand"
            roughly.notes, roughly.attention = [], [f"its version cannot be told, as {cause}: {remedy}"]
            return roughly, None
        return choice, version

    def _refuse_another_exam(self, other_labs: dict[str, set[str]], cells: list[Cell]) -> None:
        """Raise Unreadable for the notebook of another exam. Two exams may share any number of kinds."""
        stamps = [found.groups() for cell in cells if (found := _OPENING.match(cell.source[:20_000]))]
        if (adaptation := adaptation_in(cells)) and adaptation.version:
            stamps.append((adaptation.lab[:40], adaptation.version[:8]))
        if stamps:
            is_ours, name = any(code in self._codes for _, code in stamps), stamps[0][0]
            other = f"one that is also called {name}" if name == self.outline.name else name
        else:  # It is of another if most of its questions are in no version of this one.
            written = set(map(_wording_hash, self.outline.cells))
            asked = [_wording_hash(cell) for cell in cells if HEADING.match(cell.source[:300])]
            drawn = [wording in self._wordings for wording in asked if wording not in written]
            is_ours, found_here = sum(drawn) >= len(drawn) / 2, landmarks(cells)
            shares = [(resemblance(found_here, marks), name) for name, marks in other_labs.items()]
            share, name = max(shares, default=(0, ""))
            other = f"perhaps {name}" if share else "with other questions"
        if not is_ours:
            raise Unreadable(f"is a notebook of another exam, {other}, and not of {self.outline.name}")

    def _number_of(self, repaired: Repaired, student: str) -> int:
        """Tell the version by its codes and its questions, which must all agree, or raise UnknownExamVersion."""
        cells = list(repaired.handed_in.values())
        words = [word for cell in cells for word in re.findall(r"\b[A-Z2-7]{8}\b", cell.source[:2000])]
        words += [repaired.adaptation.version] if repaired.adaptation else []
        coded = [{self._codes[word]} for word in words if word in self._codes]
        asked = [found for cell in cells if (found := self._wordings.get(_wording_hash(cell)))]
        clues = coded + asked
        possible = set.intersection(*clues) if clues else set()
        is_clear = len(possible) == 1 and (coded or len(asked) > 1)
        allocated = self.allocated.get(student.casefold())
        if allocated and is_clear and allocated not in possible:
            raise UnknownExamVersion(f"it is version {min(possible)}, but {ALLOCATION} says {allocated}")
        if allocated or is_clear:
            return allocated or min(possible)
        raise UnknownExamVersion(
            "it has parts of more than one" if clues and not possible else "its code and questions are gone"
        )

    def paper(
        self, version: ExamVersion, student: str, cells: Iterable[Cell], judged: dict[Cell, Judged]
    ) -> Paper:
        """Say which version they sat, and whatever in it may show copying."""
        wrong = {cell.grade_id: one.verdict.value for cell, one in judged.items()}
        other, names = self._answered_instead(version, wrong) or (None, [])
        keys = {item.name: item.solution for item in self.version(other).items} if other else {}
        workings = {_text_hash(working_cell(item)) for item in version.items if item.key}
        return Paper(
            version=version.number,
            versions=self.size,
            answers_of=other,
            matching=names,
            keys=[keys[name] for name in names],
            dealt=student.casefold() in self.allocated,
            working=next((cell.source for cell in cells if _text_hash(cell.source) in workings), ""),
        )

    def _answered_instead(
        self, version: ExamVersion, wrong: Mapping[str, Any]
    ) -> tuple[int, list[str]] | None:
        """Find another version for which these wrong answers are right, too often for chance."""
        matches = {
            item.name: self._answers.get((item.name, _rounded(item, wrong[item.name])), set())
            for item in version.items
            if item.key and wrong.get(item.name) is not None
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
            rows = [(line, row) for line, row in enumerate(read_sheet(path).rows, 1) if "".join(row).strip()]
        except ValueError as error:
            raise UserError(str(error)) from error
        who, which, start = _allocation_columns([row for _, row in rows], path)
        allocated: dict[str, int] = {}
        for line, row in rows[start:]:
            student, typed = ("".join(row[column : column + 1]).strip() for column in (who, which))
            student = re.sub(r"^(\d+)\.0$", r"\1", student).casefold()
            found = re.fullmatch(r"(?i)(?:.*_v|v|version ?)?(\d{1,9})(?:[.,]0+|\.ipynb)?", typed)
            number = int(found[1]) if found else self._codes.get(typed.upper(), 0)
            if typed and number not in self._codes.values():
                raise UserError(f"Row {line} of {path} gives version {typed}, which this exam does not have.")
            if typed and (not student or allocated.setdefault(student, number) != number):
                raise UserError(f"Row {line} of {path} has no student, or gives one a second version.")
        return allocated


def _allocation_columns(rows: list[list[str]], path: Path) -> tuple[int, int, int]:
    """Return the columns of the student and the version, and the first row below the headings."""
    for below, row in enumerate(rows, 1):
        headings = [re.sub(r"[\W_]", "", cell.casefold()) for cell in row]
        versions = [text for text in headings if re.fullmatch(r"(exam|paper)?version(no|number)?", text)]
        students = [
            text for text in headings if text not in ("", "no", "name") and re.fullmatch(_STUDENT, text)
        ]
        if len(versions) == 1 and students:
            surest = min(students, key=lambda text: ("id" not in text, "name" in text))
            return headings.index(surest), headings.index(versions[0]), below
    if all(len(row) > 1 and re.search(r"\d", row[1]) and not "".join(row[2:]).strip() for row in rows):
        return 0, 1, 0  # Two columns need no headings.
    raise UserError(f"{path} needs one column headed student_id, and one headed version.")


def _helped_by_mlcourse(repaired: Repaired) -> set[Cell]:
    """Return the checks whose answers use mlcourse. If it was used on the side, that could be any of them."""
    program = Program([cell for cell in repaired.cells if cell in repaired.handed_in])
    uses = {
        index
        for index, step in enumerate(program.steps)
        if re.search(r"(?m)^[^#\n]*\bmlcourse\b", step.statement.source.replace(NO_MLCOURSE, ""))
    }
    needs = {
        cell: uses.intersection(program.needed(check.names, len(program.steps)))
        for cell, check in repaired.template.checks.items()
    }
    aside = [repaired.handed_in[program.steps[index].cell] for index in uses.difference(*needs.values())]
    any_ran = any("ModuleNotFoundError" not in str(cell.outputs) for cell in aside)
    return {cell for cell, found in needs.items() if found or any_ran}


def give_part_marks(
    repaired: Repaired,
    version: ExamVersion,
    judged: dict[Cell, Judged],
    answers: dict[Cell, Answer],
    record: Record,
) -> None:
    """Give each drawn question its mark, with the reason, the wording and the working for the feedback."""
    items = {item.name: item for item in version.items}
    helped = _helped_by_mlcourse(repaired) if version.items[0].scheme else set()
    record.notes.insert(0, f"version {version.number}")
    if helped:
        record.attention.append("the notebook uses mlcourse, so what that may have helped needs your mark")
    for cell, one in judged.items():
        item, answer, report = items[cell.grade_id], answers[cell], one.verdict.report
        award = _award(item, one, helped=cell in helped)
        if award.share is None:
            answer.score, answer.status, title = None, "needs_marking", "For a marker to decide"
        else:
            answer.score = award.marks(cell.points)
            answer.status = "passed" if award.share == 1 else report.status
            title = f"The automatic mark: {answer.score:g} of {cell.points:g}"
        shown = [*report.inputs, *((name.lower(), text) for name, text, _ in report.results)]
        lines = [award.reason, *(f"{name}: `{text}`" for name, text in shown if item.cases)]
        answer.message, answer.question = "\n\n".join([title, *lines]), item.wording
        answer.html = card("●", title, paragraphs(lines), "#3b82d6")
        answer.working = f"{item.working}\n\nThe answer is `{item.answer}`." if item.key else item.working


def _award(item: ExamQuestion, judged: Judged, *, helped: bool) -> Award:
    verdict, task = judged.verdict, item.task
    if helped and verdict.attempted:
        return Award(None, "The notebook uses mlcourse, which is not allowed in the exam.")
    if judged.doubt:
        return Award(None, f"{judged.doubt[:1].upper()}{judged.doubt[1:]}.")
    if item.scheme and not verdict.attempted and judged.code.split() not in ([], item.blank.split()):
        return Award(None, "No answer was found under the name that was asked for, but its cell was changed.")
    if verdict.passed or not verdict.attempted:
        return Award(verdict.passed, "That is right." if verdict.passed else "There is no answer.")
    if not item.scheme:
        advice = [advice for name, _, advice in item.mistakes if name == verdict.report.mistake]
        return Award(0, " ".join(["That is not right, and this exam gives no part marks.", *advice]))
    if isinstance(task, Question):
        return for_a_value(item, verdict.value, judged.code)
    cases = cases_of(task, None)
    outcomes = try_cases(task, cases, lambda *_: verdict.reply, {}).outcomes
    with np.errstate(all="ignore"):
        return for_a_function(item, outcomes, judged.code)


def _wording_hash(cell: Cell) -> int:
    """Hash what stands below a question's heading."""
    return _text_hash(cell.source.strip().partition("\n")[2])


def _text_hash(text: str) -> int:
    return hash("".join(text.split()))


def _rounded(item: ExamQuestion, answer: Any) -> str:
    task = item.task
    values = task._read(answer) if isinstance(task, Question) else None
    places = 4 if item.key["decimals"] is None else item.key["decimals"]
    return "" if values is None else str((np.round(values, places) + 0).tolist())
