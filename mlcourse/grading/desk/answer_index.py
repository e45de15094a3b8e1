"""A lab's answers to each question, with like ones together, kept in step with the gradebook and the records."""

import os
import re
import sys
import time
import zlib
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcourse.errors import UserError
from mlcourse.grading.desk.team import Groups
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.desk_tables import DeskTables
from mlcourse.grading.store.grades import Grade
from mlcourse.grading.store.marked_copies import Work, words_digest, work_in
from mlcourse.labs import notebooks_in
from mlcourse.marking.lab import Item, Key
from mlcourse.marking.notebook.cells import Cell, Unreadable, read_cells
from mlcourse.marking.record import Record

MAX_IN_A_PREVIEW = 2000
BUCKETS = 512  # words are hashed into this many columns
MAX_WORDS = 400  # of one answer
MAX_CHAINED = 400  # answers compared each with each


class AnswerPreview(NamedTuple):
    """As much of an answer as it takes to sort and to list it."""

    text: str = ""
    version: int | None = None  # of an exam
    is_blank: bool = False


@dataclass(frozen=True)
class FullAnswer:
    """An answer in full, from the student's marked notebook."""

    cells: list[Cell]
    work: Work | None  # None while it is not the answer that the gradebook describes
    outputs: list[object]


class AnswerIndex:
    def __init__(self, course: Course, lab: str) -> None:
        self.course, self.lab = course, lab
        self.db = DeskTables(course, lab)
        if not (students := self.db.submitters(lab)):
            raise UserError(f"Nothing in {lab} has been graded yet: run mlcourse grade {lab} first.")
        if any(one in students and not course.record_path(lab, one).exists() for one in course.students(lab)):
            catch_up(course, lab)
        self.questions: dict[str, Item] = {}
        self._seen: object = None
        self._records: dict[str, tuple[int, dict[Key, AnswerPreview] | None]] = {}  # None for unreadable work
        self._quiet_since: float | None = None
        self._grades: dict[str, dict[str, Grade]] = {}
        self._places: dict[str, tuple[set[tuple[str, str]], dict[str, int]]] = {}
        self._calling: set[Key] | None = None
        self._groups: Groups | None = None
        self._sheets: dict[str, dict[tuple[str, str], str]] | None = None
        self.refresh()

    def refresh(self) -> None:
        """Forget whatever another program has changed."""
        files = [*notebooks_in(self.course.source(self.lab)), *self.course.root.glob("records/*.json")]
        seen = self.db.edition(), [(path, path.stat().st_mtime_ns) for path in files]
        if self._read_records() or seen != self._seen:
            if (lab := self.course.read_lab(self.lab)).fault:
                raise UserError(lab.fault)
            self.questions = {
                one.key: one for one in sorted(lab.items.values(), key=lambda one: not one.by_hand)
            }
            self._seen, self._grades = seen, {}
            self._calling = self._groups = self._sheets = None

    def forget(self) -> None:
        self._seen = None

    def of(self, question: Item) -> dict[str, Grade]:
        """By grade id, with like answers together and blank ones last."""
        if question.key not in self._grades:
            rows = [
                row
                for row in self.db.grades(self.lab, (question.notebook, question.name))
                if self._is_readable(row.student)
            ]
            places = self._order(question, rows)
            self._grades[question.key] = {row.id: row for row in sorted(rows, key=lambda row: places[row.id])}
        return self._grades[question.key]

    def needing_people(self) -> list[Item]:
        """The written questions, and any automatic one that has left a mark to a person."""
        if self._calling is None:
            calls = self.db.calling_for_a_person()
            self._calling = {
                (notebook, cell) for notebook, cell, student in calls if self._is_readable(student)
            }
        return [
            one for one in self.questions.values() if one.by_hand or (one.notebook, one.name) in self._calling
        ]

    def groups(self) -> Groups:
        self._groups = self._groups or Groups(self.course, self._records)
        return self._groups

    def sheets(self) -> dict[str, dict[tuple[str, str], str]]:
        """For each file dealt, the marker of each answer that has not come back, by grade id and basis."""
        if self._sheets is None:
            self._sheets = defaultdict(dict)
            for one in self.db.dealt():
                if one.score is None:
                    self._sheets[one.file][one.grade_id, one.basis] = one.marker
        return self._sheets

    def read_again(self, question: Item, row: Grade) -> Grade:
        (row,) = self.db.grades(self.lab, row.cell, row.student)
        self.of(question)[row.id] = row
        return row

    def preview(self, question: Item, row: Grade) -> AnswerPreview:
        previews = self._records.get(row.student, (0, {}))[1] or {}
        return previews.get((question.notebook, question.name), AnswerPreview())

    def sameness(self, question: Item, row: Grade) -> Hashable:
        """Equal only for answers that must deserve the same mark."""
        preview = self.preview(question, row)
        if not preview.text or (question.is_drawn and preview.version is None):
            return row.id
        return row.basis, row.automatic, preview.version if question.is_drawn else None

    def copy(self, question: Item, row: Grade) -> FullAnswer:
        path = self.course.autograded(self.lab, row.student) / f"{question.notebook}.ipynb"
        try:
            cells = read_cells(path, any_size=True)
        except (Unreadable, FileNotFoundError):
            cells = []
        work = work_in(question.notebook, cells).get((question.notebook, question.name))
        basis = row.provenance.shown
        is_current = work and words_digest(work.text) == basis.words and basis.out_of == question.out_of
        theirs = [cell for cell in cells if cell.grade_id == question.name and cell.is_answer]
        return FullAnswer(
            cells, work if is_current else None, [one for cell in theirs for one in cell.outputs]
        )

    def _is_readable(self, student: str) -> bool:
        return self._records.get(student, (0, {}))[1] is not None

    def _read_records(self) -> bool:
        """Whether any has changed."""
        changed, folder = False, self.course.record_path(self.lab, "any").parent
        if not folder.is_dir() or (touched := folder.stat().st_mtime) == self._quiet_since:
            return False
        # A record is replaced whole, which touches its folder. Some disks keep that time only to two seconds.
        self._quiet_since = touched if time.time() - touched > 2 else None
        with os.scandir(folder) as files:
            for file in files:
                student = file.name.removesuffix(".json")
                if student == file.name or self._records.get(student, (0,))[0] == file.stat().st_mtime_ns:
                    continue
                self._records[student] = file.stat().st_mtime_ns, self._previews(student)
                changed = True
        return changed

    def _previews(self, student: str) -> dict[Key, AnswerPreview] | None:
        record = self.course.record(self.lab, student) or Record()
        if record.unreadable:
            return None
        return {
            (one.notebook, one.name): AnswerPreview(
                one.source[:MAX_IN_A_PREVIEW],
                record.paper["version"] if record.paper else None,
                one.status == "not_attempted",
            )
            for one in record.answers
        }

    def _order(self, question: Item, rows: list[Grade]) -> dict[str, int]:
        """It stays put while a marker works, unless answers come or change."""
        answers = {(row.id, row.basis) for row in rows}
        if question.key not in self._places or self._places[question.key][0] != answers:
            groups: dict[Hashable, list[Grade]] = defaultdict(list)
            for row in sorted(rows, key=lambda row: row.id):  # which is random, so no order of names shows
                groups[self.sameness(question, row)].append(row)
            distinct = list(groups.values())
            texts = [self.preview(question, group[0]).text for group in distinct]
            ordered = [row for index in alike_together(texts) for row in distinct[index]]
            ordered.sort(
                key=lambda row: (
                    row.automatic is not None,
                    self.preview(question, row).is_blank,
                    row.automatic or 0,
                )
            )
            self._places[question.key] = answers, {row.id: place for place, row in enumerate(ordered)}
        return self._places[question.key][1]


def catch_up(course: Course, lab: str) -> None:
    """As `export` does: grade again whatever has changed since it was graded."""
    from mlcourse.grading.autograde.batch import bring_up_to_date

    print(f"Checking that the marked copies of {lab} are up to date.", file=sys.stderr, flush=True)
    bring_up_to_date(course, lab, show_progress=True)


def alike_together(texts: Sequence[str]) -> list[int]:
    """The texts' indices. The class is split by its main difference until the parts are small enough to chain."""
    vectors = _vectors(texts)
    order: list[int] = []
    parts = [np.arange(len(texts))] if texts else []
    while parts:
        part = parts.pop()
        if len(part) <= MAX_CHAINED:
            order += part[_chain(vectors[part])].tolist()
        else:
            parts += [part[half] for half in _halves(vectors[part])]
    return order


def _vectors(texts: Sequence[str]) -> NDArray[np.float32]:
    """Which words each uses, with the rare ones counting for most, at length 1."""
    used = np.zeros((len(texts), BUCKETS), np.float32)
    for row, text in zip(used, texts, strict=True):
        words = set(re.findall(r"\w+", text[: 10 * MAX_WORDS].casefold()))
        row[[zlib.crc32(word.encode()) % BUCKETS for word in words]] = 1
    used *= np.log((2 + len(texts)) / (1 + used.sum(axis=0)))
    return used / np.maximum(np.linalg.norm(used, axis=1, keepdims=True), 1e-9)  # type: ignore[no-any-return]


def _halves(vectors: NDArray[np.float32]) -> list[NDArray[np.intp]]:
    """Either side of the mean along the first principal direction, but neither under a quarter of the whole."""
    centred = vectors - vectors.mean(axis=0)
    along = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1]
    cut = np.clip(np.count_nonzero(along < 0), len(along) // 4, 3 * len(along) // 4)
    return np.split(np.argsort(along, kind="stable"), [cut])


def _chain(vectors: NDArray[np.float32]) -> list[int]:
    """From the most typical answer, always on to the nearest one not yet visited."""
    likeness = vectors @ vectors.T
    order = [int(likeness.sum(axis=1).argmax())]
    for _ in vectors[1:]:
        likeness[:, order[-1]] = -1
        order.append(int(likeness[order[-1]].argmax()))
    return order
