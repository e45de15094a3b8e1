"""What a lab is and asks: which notebooks it has, and an item for each graded cell."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path

from mlcourse.labs import notebooks_in
from mlcourse.marking.notebook.cells import Cell, Unreadable, landmarks, pasted, read_cells, resemblance

Key = tuple[str, str]  # a notebook, and the grade_id of a cell in it

# A question is shown apart from what stood beside it.
_NEARBY = re.compile(r"\b(explorers?|plots?|pictures?)\s+(?:above|below)\b")
_GUIDE = re.compile(r"(?im)^(?:[#*_ ]*marking (?:guide|scheme)\b[.:*_ ]*|=== BEGIN MARK SCHEME ===)")
_LABELS = re.compile(
    r"(?im)\A[#*_ ]*model answer\b[.:*_ ]*|^ *(?:###|===) (?:BEGIN|END) (?:SOLUTION|MARK SCHEME).*\n?"
)


@dataclass(frozen=True)
class Item:
    """One graded cell, with the words round it as Markdown."""

    lab: str
    notebook: str
    name: str  # the cell's grade_id
    out_of: float
    by_hand: bool
    is_code: bool
    is_drawn: bool  # each version of an exam has its own wording and answer
    title: str
    wording: str
    reminder: str  # what a student's feedback repeats of the wording: nothing, for a function
    model_answer: str
    guide: str
    pictures: tuple[tuple[str, str], ...]
    answer_cells: tuple[str, ...]  # where nbgrader keeps a marker's comments on it

    @property
    def key(self) -> str:
        return self.name if self.notebook == self.lab else f"{self.notebook}/{self.name}"


class Lab:
    """A lab or exam as its students were given it, with the instructor's latest marks, checks and words.

    Its notebooks are those in `source` that are in `release` too, or all of them if it has not been released.
    A spare copy of one is never among them.
    """

    def __init__(self, source: Path, release: Path | None = None, *, is_exam: bool = False) -> None:
        self.name, self.source, self.release, self.is_exam = source.name, source, release, is_exam
        self.fault = ""  # why it cannot be marked as it stands
        written, damaged = _read(source)
        given = _read(release)[0] if release else {}
        self.spares = _spares(written, self.name, given)
        self.released = {name: given[name] for name in given if name in written and name not in self.spares}
        names = self.released or written.keys() - self.spares.keys()
        self.notebooks = {name: cells for name, cells in written.items() if name in names}
        self.ignored = sorted(written.keys() - self.notebooks.keys())
        for name in sorted(given.keys() - written.keys() - _spares(given, self.name, written).keys()):
            if any(cell.is_graded for cell in given[name]):
                self.fault = (
                    f"{name}.ipynb was released but is not in {source}: put it back, or release again."
                )
        for name in sorted(damaged.keys() & (given or damaged)):
            self.fault = f"{self.path(name)} {damaged[name]}."

    def path(self, notebook: str) -> Path:
        return self.source / f"{notebook}.ipynb"

    @property
    def cells(self) -> list[Cell]:
        return [cell for cells in self.notebooks.values() for cell in cells]

    @cached_property
    def title(self) -> str:
        """The heading that a lab of one notebook opens with, or else its name."""
        opening = next((cell.source for cell in self.cells if cell.kind == "markdown"), "")
        heading = re.match(r"\s*# (.+)", opening)
        return heading[1].strip() if heading and len(self.notebooks) == 1 else self.name

    @cached_property
    def items(self) -> dict[Key, Item]:
        """The graded cells, in the lab's order."""
        return {(name, item.name): item for name in self.notebooks for item in self._items_in(name)}

    def _items_in(self, notebook: str) -> Iterator[Item]:
        # In source/ a task holds its marking scheme too.
        tasks = {cell.grade_id: cell.source for cell in self.released.get(notebook, ())}
        above = asked = worked = Cell("markdown", "")
        answers: list[str] = []
        for cell in self.notebooks[notebook]:
            is_task = bool(cell.nbgrader.get("task"))
            if is_task or cell.is_answer:
                asked, worked = cell if is_task else above, cell
                answers.append(cell.grade_id)
            elif cell.kind == "markdown":
                above = cell
            if not cell.is_graded:
                continue
            by_hand, is_text = is_task or cell.is_answer, worked.kind != "code"
            model, guide = [*_GUIDE.split(worked.source, 1), ""][:2] if is_text else (worked.source, "")
            model, guide = (_LABELS.sub("", text).strip() for text in (model, guide))
            title, wording = _last_section(model if is_task else asked.source)
            if is_task:
                wording, reminder, model = model, tasks.get(cell.grade_id, ""), ""
            else:
                reminder = wording if by_hand or "question" in worked.metadata.get("tags", ()) else ""
            yield Item(
                self.name,
                notebook,
                cell.grade_id,
                cell.points,
                by_hand=by_hand,
                is_code=cell.kind == "code",
                is_drawn=self.is_exam and not by_hand,
                title=title or cell.grade_id,
                wording=wording,
                reminder=_NEARBY.sub(r"\1 in the notebook", reminder),
                model_answer=model if is_text else f"````\n{model}\n````",
                guide=guide,
                pictures=tuple((pasted(asked.attachments) | pasted(worked.attachments)).items()),
                answer_cells=tuple(answers),
            )
            answers = []


def _read(folder: Path) -> tuple[dict[str, list[Cell]], dict[str, str]]:
    """Return the cells of each notebook in the folder, and what is wrong with any that cannot be read."""
    notebooks, damaged = {}, {}
    for path in notebooks_in(folder):
        try:
            notebooks[path.stem] = read_cells(path, any_size=True)
        except Unreadable as cause:
            damaged[path.stem] = str(cause)
    return notebooks, damaged


def _spares(notebooks: dict[str, list[Cell]], lab: str, released: Collection[str]) -> dict[str, str]:
    """Return each notebook that is a copy of another, and the name of the original."""

    def likeliest_first(name: str) -> tuple[bool, bool, int]:
        return name not in released, name != lab, len(name)

    graded = {name: {cell.grade_id for cell in cells if cell.is_graded} for name, cells in notebooks.items()}
    spares: dict[str, str] = {}
    for first, later in combinations(sorted(notebooks, key=likeliest_first), 2):
        if graded[first] & graded[later]:
            # Two sheets of one assignment may share their cells' names and some of their words.
            enough = 0.5 if first in later else 0.9
            if resemblance(landmarks(notebooks[later]), landmarks(notebooks[first])) >= enough:
                spares.setdefault(later, first)
    return spares


def _last_section(markdown: str) -> tuple[str, str]:
    """Return the last heading, without its marks, and the text under it."""
    outside_code = re.sub(r"(?s)```.*?```", lambda found: " " * len(found[0]), markdown)
    if not (headings := list(re.finditer(r"(?m)^#+ (.*)", outside_code))):
        return "", markdown.strip()
    title = re.sub(r"^Written answer: | \([\d.]+ marks?\)$|`", "", headings[-1][1].strip())
    is_shortened = headings[-1][1].startswith("Written answer: ")
    return title[:1].upper() + title[1:] if is_shortened else title, markdown[headings[-1].end() :].strip()
