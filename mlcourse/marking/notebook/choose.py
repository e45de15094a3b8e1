"""Which of the files that a student handed in is the one to mark."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mlcourse.marking.notebook.cells import Cell, Unreadable, landmarks, read_cells, resemblance
from mlcourse.marking.notebook.repair import Repaired, repair
from mlcourse.marking.notebook.template import Template
from mlcourse.marking.record import RECEIPTS

MAX_FILES = 2000  # as many as are taken from a download
MAX_NOTEBOOKS = 50
# Files that may well be the work itself, in a form that cannot be marked.
DOCUMENTS = (".ipynb", ".pdf", ".html", ".htm", ".doc", ".docx", ".zip", ".rar", ".7z", ".py")


@dataclass
class Choice:
    chosen: dict[Template, Repaired] = field(default_factory=dict)
    refused: dict[Path, str] = field(
        default_factory=dict
    )  # why each file that might be the work cannot be marked
    notes: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)


def shares_work(cells: Sequence[Cell], template: Template) -> bool:
    answers = [*template.marked_answers, *(cell for cell in template.cells if cell.is_graded)]
    ours = {cell.grade_id for cell in answers}.union(*(cell.names for cell in answers if cell.is_answer))
    return any(cell.grade_id in ours or (cell.kind == "code" and cell.names & ours) for cell in cells)


def choose(files: Sequence[Path], templates: Sequence[Template], other_labs: dict[str, set[str]]) -> Choice:
    """`other_labs` holds the landmarks of every other notebook in the course."""
    choice = Choice()
    files = [path for path in files if path.name not in RECEIPTS]
    if len(files) > MAX_FILES or sum(map(_is_named_as_a_notebook, files)) > MAX_NOTEBOOKS:
        choice.refused[Path()] = f"more than {MAX_FILES:,} files or {MAX_NOTEBOOKS} notebooks were handed in"
        return choice
    candidates: dict[Template, list[tuple[Path, Repaired]]] = {}
    for path in files:
        try:
            cells = read_cells(path) if _may_be_a_notebook(path) or len(files) == 1 else None
            if cells is not None:
                template = _template_of(path, cells, templates, other_labs)
                candidates.setdefault(template, []).append((path, repair(template, cells)))
        except Unreadable as cause:
            if len(files) == 1 or path.suffix.lower() in DOCUMENTS:
                choice.refused[path] = f"{path.name} {cause}"
    for template in templates:
        if template in candidates:
            _pick(choice, template, candidates[template])
    return choice


def _is_named_as_a_notebook(path: Path) -> bool:
    return "ipynb" in path.name.lower()


def _may_be_a_notebook(path: Path) -> bool:
    return _is_named_as_a_notebook(path) or path.suffix.lower() in ("", ".json", ".txt", *DOCUMENTS)


def _template_of(
    path: Path, cells: list[Cell], templates: Sequence[Template], other_labs: dict[str, set[str]]
) -> Template:
    found = landmarks(cells)
    likeness = {template: resemblance(found, landmarks(template.cells)) for template in templates}
    best = max(templates, key=lambda one: (likeness[one], path.stem == one.name, shares_work(cells, one)))
    if likeness[best] >= 0.5:
        return best
    other = max(other_labs, key=lambda lab: resemblance(found, other_labs[lab]), default=None)
    if other and resemblance(found, other_labs[other]) >= 0.5:
        raise Unreadable(f"is the notebook for {other}")
    related = [template for template in templates if shares_work(cells, template)]
    if not related:
        raise Unreadable("has none of this lab's questions or answers in it")
    return max(related, key=lambda one: (path.stem == one.name, likeness[one]))


def _pick(choice: Choice, template: Template, candidates: list[tuple[Path, Repaired]]) -> None:
    name = f"{template.name}.ipynb"
    path, best = max(candidates, key=lambda pair: (pair[1].amount_of_work(), pair[0].name == name))
    choice.chosen[template] = best
    if path.name != name or len(candidates) > 1:
        renamed = f" as {name}" if path.name != name else ""
        among = f", the most complete of {len(candidates)} notebooks" if len(candidates) > 1 else ""
        choice.notes.append(f"marked {path.name}{renamed}{among}")
    with path.open("rb") as file:
        first_byte = file.read(1)
    if first_byte in (b"\xef", b"\xff", b"\xfe"):
        choice.notes.append("ignored a byte-order mark")
    choice.notes += best.notes
    for rival_path, rival in candidates:
        answers = [cell for cell in template.marked_answers if rival.answered(cell)]
        if any(rival.stands_for[cell].gist != best.stands_for[cell].gist for cell in answers):
            choice.attention.append(f"{rival_path.name} has different answers and was not marked")
