"""What each student gets back: a page, and the same again in the form that their LMS accepts."""

import io
import json
import re
import zipfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill

from mlcourse.grading.intake.names import CANVAS, MOODLE
from mlcourse.grading.results.ledger import Cell, Mark
from mlcourse.grading.results.marks import ClassMarks, Result, number
from mlcourse.grading.results.pages import shortened, template
from mlcourse.grading.store.record import Answer, Record, write_whole


@dataclass
class Section:
    cell: Cell
    title: str
    mark: Mark
    question: str
    answer: Answer | None
    comments: list[str]

    @property
    def standing(self) -> str:
        if self.mark.score is None or self.mark.outdated:
            return "waiting"
        if not self.cell.out_of and self.answer:
            return "full" if self.answer.status == "passed" else "none"
        return "full" if self.mark.score >= self.cell.out_of else "some" if self.mark.score > 0 else "none"

    @property
    def score(self) -> str:
        return (
            f"{'?' if self.standing == 'waiting' else number(self.mark.score)} / {number(self.cell.out_of)}"
        )


class Feedback:
    """Writes results/LAB/feedback/, and a zip for each LMS. Use it in a `with` block."""

    def __init__(self, marks: ClassMarks, folder: Path) -> None:
        self.marks, self.folder = marks, folder
        self.packaged: Counter[Path] = Counter()
        self._pages: set[Path] = set()
        self._zips: dict[Path, zipfile.ZipFile] = {}

    def __enter__(self) -> "Feedback":
        return self

    def __exit__(self, failure: type | None, *_: object) -> None:
        for path, archive in self._zips.items():
            archive.close()
            if failure is None:
                Path(str(archive.filename)).replace(path)
        if failure is None:
            written = [*self.folder.glob("feedback/*.html"), *self.folder.glob("feedback-for-*.zip")]
            for stale in set(written) - self._pages - set(self._zips):
                stale.unlink()

    def add(self, result: Result, record: Record) -> None:
        if result.total is None and not record.unreadable:
            return
        sections = self._sections(result, record)
        page = template("feedback.html").render(
            marks=self.marks, result=result, record=record, sections=sections
        )
        path = self.folder / "feedback" / f"{result.student}.html"
        write_whole(path, page)
        self._pages.add(path)
        origin = result.origin
        if origin and origin.system == MOODLE:
            self._package(MOODLE, f"{origin.address}/feedback.html", page)
        elif origin and origin.system == CANVAS:
            # Canvas shows the file under the name of the student's own, so it must be of the same kind.
            name = re.sub(r"_(link[^_]*)$", r"_my-\1", origin.address)  # it would take this for a web link
            if name.lower().endswith(".ipynb"):
                self._package(CANVAS, name, as_notebook(self.marks, result, record, sections))
            elif name.lower().endswith(".zip"):
                self._package(CANVAS, name, _zipped("feedback.html", page))
            elif name.lower().endswith((".html", ".htm")):
                self._package(CANVAS, name, page)
            else:
                result.flag(
                    "Canvas cannot take feedback on this kind of submission, so send their page yourself"
                )

    def _sections(self, result: Result, record: Record) -> list[Section]:
        answers = {(answer.notebook, answer.name): answer for answer in record.answers}
        comments = dict(result.sitting.comments) if result.sitting else {}
        sections = []
        for cell, mark in result.marks.items():
            item = self.marks.outline.get((cell.notebook, cell.name))
            names = item.answer_cells if item else (cell.name,)
            said = [
                comments.pop((cell.notebook, name)) for name in names if (cell.notebook, name) in comments
            ]
            answer = answers.get((cell.notebook, cell.name))
            sections.append(
                Section(cell, self.marks.headings[cell], mark, item.question if item else "", answer, said)
            )
        if sections:  # a comment on an answer that carries no marks is still for the student
            sections[-1].comments += [f"On {name}: {text}" for (_, name), text in comments.items()]
        return sections

    def _package(self, system: str, name: str, content: str | bytes) -> None:
        path = self.folder / f"feedback-for-{system.lower()}.zip"
        if path not in self._zips:
            self._zips[path] = zipfile.ZipFile(
                path.with_name(f".{path.name}.part"), "w", zipfile.ZIP_DEFLATED
            )
        self._zips[path].writestr(
            name, content.encode(errors="replace") if isinstance(content, str) else content
        )
        self.packaged[path] += 1


def as_notebook(marks: ClassMarks, result: Result, record: Record, sections: list[Section]) -> str:
    """Markdown cells only, so there is nothing to run or to trust."""
    if record.unreadable:
        opening = f"Your work could not be read, so it has no mark yet.\n\n{_fenced(record.unreadable)}"
    else:
        so_far = " so far" if result.status == "needs_marking" else ""
        opening = f"**{number(result.total)} out of {number(marks.out_of)}{so_far}.**"
        if result.penalty:
            opening += f" This is after a penalty of {number(result.penalty)} for being {result.lateness}."
            opening += f" {marks.timing(result)}"
    texts = [f"# Feedback on {marks.title}\n\n{opening}"]
    for section in sections:
        parts, answer = [f"## `{section.title}`: {section.score}", section.question], section.answer
        if answer and answer.source:
            parts.append(_fenced(answer.source, "text" if answer.kind == "written" else "python"))
        if answer and answer.message:
            parts.append(_fenced(answer.message))
        if section.standing == "waiting":
            parts.append("This is still to be marked by hand.")
        parts += [f"**From your marker**\n\n{_fenced(comment)}" for comment in section.comments]
        texts.append("\n\n".join(filter(None, parts)))
    if record.notes:
        texts.append("## How your notebook was read\n\n" + _fenced("\n".join(record.notes)))
    cells = [
        {"cell_type": "markdown", "id": f"feedback-{index}", "metadata": {}, "source": text}
        for index, text in enumerate(texts)
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}, indent=1)


def _fenced(text: str, language: str = "text") -> str:
    """Inside a fence longer than any of its own, text cannot turn into markup."""
    text = shortened(text)
    if language == "text":  # Jupyter does not wrap a code block
        text = "\n".join(line if line.startswith(" ") else fill(line, 100) for line in text.splitlines())
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _zipped(name: str, page: str) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, page.encode(errors="replace"))
    return content.getvalue()
