"""A page for the people who help in a lab. It is read off the course's own notebook, so it follows any edit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from markupsafe import Markup

from mlcourse.catalogue import lab_files
from mlcourse.checking import Exercise, Question
from mlcourse.errors import InputError
from mlcourse.files import write_atomic
from mlcourse.grading.pages import prose, template
from mlcourse.grading.store.course import Course
from mlcourse.manifest import Adaptation
from mlcourse.marking.notebook.cells import Cell
from mlcourse.marking.notebook.template import adaptation_in

FOLDER = "assistants"

_CORE_ENDS = "The core ends here"
_PLAN = re.compile(r"(?m)^\| Plan \|.*(?:\n\|.*)+")
_TIME = re.compile(r"\bAbout [^*]+\*")
_PROMPT = re.compile(r"\*\*(?:Predict|Try it|Count)\b")
_CHECKED = re.compile(r"""(?m)^check\(["'](\w+)["']""")


@dataclass
class Task:
    name: str
    heading: str
    worked: Cell | None = None
    wording: str = ""
    hints: Sequence[str] = ()
    mistakes: dict[str, str] = field(default_factory=dict)  # how an assistant will know it, and the advice


@dataclass
class Section:
    heading: str
    ends_core: bool = False
    prompts: list[str] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)


def write_assistants_pages(course: Course, labs: Sequence[str] | None = None) -> list[Path]:
    """Write assistants/LAB.html afresh, for these labs or for all of them."""
    written, taught = [], course.taught()
    for page_path in (course.root / FOLDER).glob("*.html"):
        if page_path.stem not in taught and b"For the lab's assistants." in page_path.read_bytes():
            page_path.unlink()  # The lab has been dropped.
    for lab in (lab for lab in taught if labs is None or lab in labs):
        source = course.read_lab(lab)
        cells, released = source.cells, [cell for cells in source.released.values() for cell in cells]
        files = [path.name for path in lab_files(source.source)]
        keys = replace(adaptation_in(released) or Adaptation(), files=files, folder=source.source)
        text = "\n\n".join(cell.source for cell in cells if cell.kind == "markdown")
        plan, time = _PLAN.search(text), _TIME.search(text)
        page = template("assistants.html").render(
            title=source.title,
            plan=plan[0] if plan else time[0].rstrip("*") if time else "",
            sections=_sections(cells, keys),
            inline=_inline,
        )
        written.append(course.root / FOLDER / f"{lab}.html")
        write_atomic(written[-1], page)
    return written


def _sections(cells: Sequence[Cell], keys: Adaptation) -> list[Section]:
    sections, heading, wording, answer = [Section("To begin")], "", "", None
    for cell in cells:
        answer = cell if cell.is_answer else answer
        checked = _CHECKED.search(cell.source) if cell.kind == "code" else None
        if cell.is_graded or checked:
            name = checked[1] if checked else cell.grade_id
            task = Task(name, heading or name, answer, wording)
            sections[-1].tasks.append(_with_advice(task, keys))
            heading, wording, answer = "", "", None
        elif cell.kind == "markdown" and not cell.is_answer:
            for block in _blocks(cell.source):
                line, _, rest = block.partition("\n")
                if line.startswith("## "):
                    sections.append(Section(line[3:]))
                    heading, wording = "", rest
                elif line.startswith("### "):
                    heading, wording = line[4:], rest
                elif _PROMPT.match(block):
                    sections[-1].prompts.append(block)
                else:
                    wording += f"\n\n{block}"
                sections[-1].ends_core |= _CORE_ENDS in block
    return [section for section in sections if section.tasks or section.prompts or section.ends_core]


def _blocks(markdown: str) -> Iterator[str]:
    """Its paragraphs, each with any numbered list that it introduces."""
    return (block.strip() for block in re.split(r"\n\s*\n(?!\d+\. )", markdown))


def _inline(heading: str) -> Markup:
    """Its words without a paragraph around them. The full stop is escaped, or "1. " would start a list."""
    return prose(re.sub(r"^(\d+)\.", r"\1\\.", heading)).strip().removeprefix("<p>").removesuffix("</p>")


def _with_advice(task: Task, keys: Adaptation) -> Task:
    try:
        known: Any = keys.task(task.name)
    except InputError:  # It is a written question, or a test.
        return task
    task.hints = known.hints
    task.mistakes = {_sign(known, one.name, one.wrong): one.advice for one in known.mistakes}
    return task


def _sign(known: Exercise | Question, name: str, wrong: object) -> str:
    shown = re.sub(r"\d+\.\d{5,}", lambda long: f"{float(long[0]):.4f}", str(wrong))
    return f"Answers `{shown}`" if isinstance(known, Question) else name.replace("_", " ").capitalize()
