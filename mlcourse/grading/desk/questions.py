"""A lab's questions as a marker needs them: the wording, the model answer and the guide, from source/."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mlcourse.errors import UserError
from mlcourse.grading.store.course import Course
from mlcourse.marking.notebook.cells import Cell, Unreadable, read_cells
from mlcourse.marking.notebook.pictures import pasted

_GUIDE = re.compile(r"(?im)^(?:[#*_ ]*marking (?:guide|scheme)\b[.:*_ ]*|=== BEGIN MARK SCHEME ===)")
_LABELS = re.compile(
    r"(?im)\A[#*_ ]*model answer\b[.:*_ ]*|^ *(?:###|===) (?:BEGIN|END) (?:SOLUTION|MARK SCHEME).*\n?"
)


@dataclass(frozen=True)
class Question:
    lab: str
    notebook: str
    name: str  # the cell's grade_id
    out_of: float
    by_hand: bool
    title: str
    wording: str  # Markdown, as are the next two
    model_answer: str
    guide: str
    pictures: tuple[tuple[str, str], ...] = ()
    is_drawn: bool = False  # each version of an exam has its own wording and answer

    @property
    def key(self) -> str:
        return self.name if self.notebook == self.lab else f"{self.notebook}/{self.name}"


def questions_of(course: Course, lab: str) -> list[Question]:
    """Those for a person to mark come first, and each kind is in the lab's order."""
    questions: list[Question] = []
    for path in sorted(course.source(lab).glob("[!.]*.ipynb")):
        try:
            questions += _questions_in(lab, path.stem, read_cells(path))
        except Unreadable as cause:
            raise UserError(f"{path} {cause}.") from None
    if course.is_exam(lab):
        questions = [replace(one, is_drawn=not one.by_hand) for one in questions]
    return sorted(questions, key=lambda question: not question.by_hand)


def _questions_in(lab: str, notebook: str, cells: Sequence[Cell]) -> Iterator[Question]:
    above = asked = worked = Cell("markdown", "")
    for cell in cells:
        is_task = bool(cell.nbgrader.get("task"))
        if is_task or cell.is_answer:
            asked, worked = cell if is_task else above, cell
        elif cell.kind == "markdown":
            above = cell
        if not cell.is_graded:
            continue
        is_text = worked.kind != "code"
        model, guide = [*_GUIDE.split(worked.source, 1), ""][:2] if is_text else (worked.source, "")
        model, guide = (_LABELS.sub("", text).strip() for text in (model, guide))
        title, wording = _last_section(model if is_task else asked.source)
        yield Question(
            lab,
            notebook,
            cell.grade_id,
            cell.points,
            by_hand=is_task or cell.is_answer,
            title=title or cell.grade_id,
            wording=model if is_task else wording,
            model_answer="" if is_task else model if is_text else f"````\n{model}\n````",
            guide=guide,
            pictures=tuple((pasted(asked.attachments) | pasted(worked.attachments)).items()),
        )


def _last_section(markdown: str) -> tuple[str, str]:
    """Its heading, without the words that the desk shows anyway, and its text."""
    outside_code = re.sub(r"(?s)```.*?```", lambda found: " " * len(found[0]), markdown)
    if not (headings := list(re.finditer(r"(?m)^#+ (.*)", outside_code))):
        return "", markdown.strip()
    title = re.sub(r"^Written answer: | \([\d.]+ marks?\)$|`", "", headings[-1][1].strip())
    is_shortened = headings[-1][1].startswith("Written answer: ")
    return title[:1].upper() + title[1:] if is_shortened else title, markdown[headings[-1].end() :].strip()
