"""Which of the files that a student handed in is the one to mark."""

from collections.abc import Callable, Sequence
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
    refused: dict[Path, str] = field(default_factory=dict)  # why each cannot be marked
    notes: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)


def shares_work(cells: Sequence[Cell], template: Template) -> bool:
    answers = [*template.marked_answers, *(cell for cell in template.cells if cell.is_graded)]
    ours = {cell.grade_id for cell in answers}.union(*(cell.names for cell in answers if cell.is_answer))
    return any(cell.grade_id in ours or (cell.kind == "code" and cell.names & ours) for cell in cells)


def choose(
    files: Sequence[Path],
    templates: Sequence[Template],
    other_labs: dict[str, set[str]],
    *,
    any_name: bool = False,
    vet: Callable[[list[Cell]], None] = lambda _: None,
) -> Choice:
    """Choose a notebook for each template. `other_labs` holds the landmarks of the course's other notebooks.

    Unless it may have `any_name`, a renamed one gets a note. `vet` may raise Unreadable to refuse one.
    """
    choice = Choice()
    files = [path for path in files if path.name not in RECEIPTS]
    named = [path for path in files if "ipynb" in path.name.lower()]
    if len(files) > MAX_FILES or len(named) > MAX_NOTEBOOKS:
        choice.refused[Path()] = f"more than {MAX_FILES:,} files or {MAX_NOTEBOOKS} notebooks were handed in"
        return choice
    candidates: dict[Template, list[tuple[Path, Repaired]]] = {template: [] for template in templates}
    for path in files:
        is_the_work = len(files) == 1 or path.suffix.lower() in DOCUMENTS
        try:
            if is_the_work or path in named or path.suffix.lower() in ("", ".json", ".txt"):
                vet(cells := read_cells(path))
                template = _template_of(path, cells, templates, other_labs)
                candidates[template].append((path, repair(template, cells)))
        except Unreadable as cause:
            if is_the_work:
                choice.refused[path] = f"{path.name} {cause}"
    for template in filter(candidates.get, templates):
        _pick(choice, template, candidates[template], any_name)
    return choice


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


def _pick(
    choice: Choice, template: Template, candidates: list[tuple[Path, Repaired]], any_name: bool
) -> None:
    name = f"{template.name}.ipynb"
    path, best = max(candidates, key=lambda pair: (pair[1].amount_of_work(), pair[0].name == name))
    choice.chosen[template] = best
    renamed = "" if any_name or path.name == name else f" as {name}"
    among = f", the most complete of {len(candidates)} notebooks" if len(candidates) > 1 else ""
    if renamed or among:
        choice.notes.append(f"marked {path.name}{renamed}{among}")
    with path.open("rb") as file:
        if file.read(1) in (b"\xef", b"\xff", b"\xfe"):
            choice.notes.append("ignored a byte-order mark")
    choice.notes += best.notes
    for rival_path, rival in candidates:
        answers = [cell for cell in template.marked_answers if rival.answered(cell)]
        if any(rival.stands_for[cell].gist != best.stands_for[cell].gist for cell in answers):
            choice.attention.append(f"{rival_path.name} has different answers and was not marked")
