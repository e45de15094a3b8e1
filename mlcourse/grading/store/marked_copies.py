"""What a student's answer is: the thing that a marker sees, and that a mark given by hand is tied to.

It is read from the marked copy in autograded/, and owes nothing to how the checks were run.
"""

import ast
import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html import unescape

from mlcourse.checking.parsing import parse
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.grades import AnswerHash
from mlcourse.labs import notebooks_in
from mlcourse.marking.lab import Key
from mlcourse.marking.notebook.cells import OURS, Cell, Unreadable, pasted, read_cells
from mlcourse.marking.notebook.markup import MAX_SHOWN


@dataclass(frozen=True)
class Work:
    """The answer to one graded cell."""

    text: str
    is_code: bool  # and otherwise Markdown, for `markup.rendered(text, pictures)`
    out_of: float
    pictures: dict[str, str] = field(default_factory=dict)
    commented_in: tuple[str, ...] = ()  # the cells under which nbgrader keeps comments on it

    def basis(self, modules: str = "") -> AnswerHash:
        """`modules` stands for the Python files that came with the notebook, which code may use."""
        extras = [*sorted(set(self.pictures.values())), modules if self.is_code else ""]
        return AnswerHash(words_digest(self.text), _digest(extras), self.out_of)


def words_digest(text: str) -> str:
    """Indentation counts. Blank lines, spaces that end a line and the names of pasted pictures do not."""
    text = re.sub(r"attachment:[^\s)\"'>]+", "attachment:", text)
    text = re.sub(r"<(?=[A-Za-z/!?])", "< ", text)  # as format 1's copies have it
    return _digest(line.rstrip() for line in text.split("\n") if line.strip())


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:20]


def stored_work(course: Course, lab: str, student: str) -> dict[Key, Work]:
    """Each answer as it was last graded, by notebook and graded cell. Empty for work that was unreadable."""
    work: dict[Key, Work] = {}
    for path in notebooks_in(course.autograded(lab, student)):
        try:
            work |= work_in(path.stem, read_cells(path, any_size=True))
        except Unreadable:
            continue
    return work


def work_in(notebook: str, cells: Sequence[Cell]) -> dict[Key, Work]:
    """`cells` are those of a marked copy."""
    work: dict[Key, Work] = {}
    others = [(cell, cell.names) for cell in cells if cell.kind == "code" and not cell.grade_id]
    by_id = {cell.grade_id: cell for cell in cells if cell.is_answer}
    latest: list[Cell] = []  # the answer cells that the next test is about
    unclaimed: list[Cell] = []
    for cell in cells:
        if cell.is_answer and not cell.is_graded:
            latest = unclaimed = [*unclaimed, cell]
        if not cell.is_graded:
            continue
        if cell.nbgrader.get("task"):  # it may be about anything in the notebook
            theirs = [one for one in cells if one.is_answer or (one.kind == "code" and not one.grade_id)]
            parts, commented = theirs, [cell]
        elif cell.is_answer:
            parts = commented = [cell]
            latest = [cell] if cell.kind == "code" else latest
        elif named := by_id.get(f"{cell.grade_id}_answer"):
            parts = commented = [named]
        else:
            parts, commented = latest, unclaimed
        unclaimed = [one for one in unclaimed if one not in commented]
        if is_code := cell.kind == "code" or bool(cell.nbgrader.get("task")):
            parts = _with_helpers(parts, cell, others)
        text = "\n\n".join(text_of(part) for part in parts)
        pictures = {address: data for part in parts for address, data in pictures_of(part).items()}
        names = tuple(one.grade_id for one in commented)
        work[notebook, cell.grade_id] = Work(text, is_code, cell.points, pictures, names)
    return work


def text_of(cell: Cell) -> str:
    ours = cell.metadata.get(OURS, {})
    return unescape(str(ours["text"])) if "text" in ours else cell.source


def pictures_of(cell: Cell) -> dict[str, str]:
    return pasted(cell.attachments) | dict(cell.metadata.get(OURS, {}).get("pictures", {}))


def _with_helpers(parts: list[Cell], test: Cell, others: list[tuple[Cell, set[str]]]) -> list[Cell]:
    """Add the cells that define what the answer uses, or that define the answer again."""
    chosen = dict.fromkeys(parts)
    wanted = set[str]().union(*(part.names | _names_used(part) for part in parts)) | _names_used(test)
    while found := [cell for cell, names in others if names & wanted and cell not in chosen]:
        chosen |= dict.fromkeys(found)
        wanted = set().union(*map(_names_used, found))
    return list(chosen)


def _names_used(cell: Cell) -> frozenset[str]:
    return _free_names(cell.source) if len(cell.source) <= MAX_SHOWN else frozenset()


@lru_cache(maxsize=512)
def _free_names(code: str) -> frozenset[str]:
    """Those that it reads and never sets; or every word, of code that cannot be read."""
    try:
        nodes = list(ast.walk(parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return frozenset(re.findall(r"[^\W\d]\w*", code))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {name.id for name in names if not isinstance(name.ctx, ast.Load)}
    return frozenset(name.id for name in names) - own
