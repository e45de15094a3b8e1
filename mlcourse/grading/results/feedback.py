"""What each student gets back: a page, and the same again in the form that their LMS accepts."""

import io
import json
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.lms import SYSTEMS
from mlcourse.grading.pages import template
from mlcourse.grading.results.marks import ClassMarks, Result
from mlcourse.grading.store.database import GradedCell
from mlcourse.grading.store.grades import Mark
from mlcourse.grading.store.marked_copies import stored_work
from mlcourse.marking.notebook.markup import addresses_of_pictures
from mlcourse.marking.notebook.outputs import on_one_line
from mlcourse.marking.record import Answer, Record
from mlcourse.text import number


@dataclass
class FeedbackSection:
    cell: GradedCell
    title: str
    mark: Mark
    question: str
    answer: Answer | None
    comments: list[str]
    pictures: dict[str, str]
    is_code: bool

    @property
    def standing(self) -> str:
        if self.mark.score is None or self.mark.outdated or self.mark.disputed:
            return "waiting"
        if not self.cell.out_of and self.answer:
            return "full" if self.answer.status == "passed" else "none"
        return "full" if self.mark.score >= self.cell.out_of else "some" if self.mark.score > 0 else "none"

    @property
    def score(self) -> str:
        return (
            f"{'?' if self.standing == 'waiting' else number(self.mark.score)} / {number(self.cell.out_of)}"
        )

    @property
    def explanation(self) -> str:
        """Why the mark is not simply what the check gave, or what a written answer can earn."""
        if self.standing == "waiting":
            again = f", because its {self.mark.outdated} changed after it was looked at"
            return f"This is still to be marked by hand{again if self.mark.outdated else ''}."
        sentences, given = [], (self.mark.score or 0) - self.mark.extra
        if self.mark.given_by_hand and self.answer and not self.cell.by_hand:
            instead = f", in place of the {number(self.mark.automatic)} that the check gave"
            instead = "" if self.mark.automatic in (None, given) else instead
            sentences.append(f"Your marker set this mark by hand: {number(given)}{instead}.")
        if self.mark.extra:
            sentences.append(f"It includes {number(self.mark.extra)} of extra credit from your marker.")
        return " ".join(sentences)


@dataclass
class FeedbackPage:
    """What one student is told."""

    marks: ClassMarks
    result: Result
    record: Record
    sections: list[FeedbackSection] = field(default_factory=list)
    other_comments: dict[str, str] = field(default_factory=dict)  # on cells that carry no marks

    @classmethod
    def of(cls, marks: ClassMarks, result: Result, record: Record) -> "FeedbackPage":
        if result.total is None:
            return cls(marks, result, Record(unreadable=record.unreadable))
        page = cls(marks, result, record)
        answers = {(answer.notebook, answer.name): answer for answer in record.answers}
        has_pictures = any(
            one.kind == "written" and addresses_of_pictures(one.source) for one in record.answers
        )
        work = stored_work(marks.course, marks.lab, result.holder) if has_pictures else {}
        comments = dict(result.comments)
        for cell, mark in result.marks.items():
            key = cell.notebook, cell.name
            item = marks.source.items.get(key)
            places = [(cell.notebook, name) for name in (item.answer_cells if item else [cell.name])]
            said = [comments.pop(place) for place in places if place in comments]
            pictures = work[key].pictures if key in work else {}
            page.sections.append(
                FeedbackSection(
                    cell,
                    item.title if item and marks.is_exam else marks.headings[cell],
                    mark,
                    (key in answers and answers[key].question) or (item.reminder if item else ""),
                    answers.get(key),
                    said,
                    pictures,
                    bool(item and item.is_code),
                )
            )
        page.other_comments = {name: text for (_, name), text in comments.items()}
        return page

    def html(self, *, in_a_cell: bool = False) -> str:
        return template("feedback.html").render(vars(self), in_a_cell=in_a_cell)

    def notebook(self) -> str:
        """Return the page as one Markdown cell, so that there is nothing to run or to trust."""
        body = self.html(in_a_cell=True).partition("<body>")[2].rpartition("</body>")[0]
        cell = {"cell_type": "markdown", "id": "feedback", "metadata": {}}
        cell["source"] = f"<div>{on_one_line(body)}</div>"
        return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


class Feedback:
    """Writes results/LAB/feedback/, and a zip for each LMS."""

    def __init__(self, marks: ClassMarks, folder: Path, *, for_students: bool = True) -> None:
        self.marks, self.folder, self.for_students = marks, folder, for_students
        self.packaged: Counter[Path] = Counter()
        self._pages: set[Path] = set()
        self._sent: set[str] = set()
        self._zips: dict[Path, tuple[io.BytesIO, zipfile.ZipFile]] = {}

    def finish(self) -> None:
        """Write the zips, and remove whatever an earlier run left that this one has not replaced."""
        for path, (content, archive) in self._zips.items():
            archive.close()
            write_atomic(path, content.getvalue())
        written = [*self.folder.glob("feedback/*.html"), *self.folder.glob("feedback-for-*.zip")]
        for stale in set(written) - self._pages - set(self._zips):
            stale.unlink()

    def add(self, result: Result, record: Record) -> None:
        told = FeedbackPage.of(self.marks, result, record)
        page = told.html()
        returned = self.marks.course.feedback(self.marks.lab, result.holder).glob("*.html")
        for generated in returned if self.for_students else ():
            write_atomic(generated, page)  # or the exchange could release an earlier mark
        if result.total is None and not record.unreadable:
            return
        path = self.folder / "feedback" / f"{result.student}.html"
        write_atomic(path, page)
        self._pages.add(path)
        if result.holder in self._sent or not self.for_students:  # A team's file reaches every member.
            return
        self._sent.add(result.holder)
        if (origin := result.origin) and (lms := SYSTEMS.get(origin.system)):
            try:
                if file := lms.feedback_file(origin.address, page, told.notebook):
                    self._package(lms.name, *file)
            except UserError as why:
                result.flag(str(why))

    def _package(self, system: str, name: str, content: str | bytes) -> None:
        path = self.folder / f"feedback-for-{system.lower()}.zip"
        if path not in self._zips:
            self._zips[path] = (held := io.BytesIO()), zipfile.ZipFile(held, "w", zipfile.ZIP_DEFLATED)
        self._zips[path][1].writestr(
            name, content.encode(errors="replace") if isinstance(content, str) else content
        )
        self.packaged[path] += 1
