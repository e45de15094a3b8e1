"""A student's own notebook, marked as the grader will mark it, without a course."""

from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path
from textwrap import indent
from typing import Any

from mlcourse import labs
from mlcourse.catalogue import read_lab_file
from mlcourse.content import BY_NAME
from mlcourse.errors import UserError
from mlcourse.exam_form import Form
from mlcourse.manifest import LINES, Adaptation, Part
from mlcourse.marking.notebook.cells import Cell, Unreadable, landmarks, read_cells, resemblance
from mlcourse.marking.notebook.choose import MAX_FILES, shares_work
from mlcourse.marking.notebook.template import Template, Unloaded, adaptation_in, find_checks, is_private
from mlcourse.marking.record import Record
from mlcourse.marking.runner.limits import Limits
from mlcourse.marking.runner.process import Conditions, MachineTrouble
from mlcourse.marking.submission import MarkingJob, mark

# Grading adds cases from the course's secret seed. These stand for them.
PRACTICE_SEED = 1
NEEDED = (".py", ".csv", ".tsv", ".txt", ".json", ".npy", ".npz", ".xlsx", ".pkl")


@dataclass
class OwnRecord(Record):
    later: list[Part] = field(default_factory=list)  # what only the grader can judge


def check_notebook(path: Path) -> OwnRecord:
    if not path.is_file():
        return OwnRecord(unreadable=f"there is no file called {path.resolve()}")
    try:
        template, later = _template_for(read_cells(path), path)
        lab = MarkingJob(
            [template],
            Conditions().for_own_work(),
            secret=PRACTICE_SEED,
            files=_files_beside(path),
            any_name=True,
        )
        record = mark(lab, path.parent, [path]).record
    except Unreadable as cause:
        return OwnRecord(unreadable=f"{path.name} {cause}")
    except MachineTrouble as trouble:
        return OwnRecord(unreadable=str(trouble))
    return OwnRecord(**vars(record), later=later)


def _files_beside(notebook: Path) -> dict[str, Path]:
    """Those that it may need, from its own folder and the folders in that."""
    found, room = {}, Limits().file_mb * 2**20
    for path in islice(chain(notebook.parent.glob("[!.]*.*"), notebook.parent.glob("[!.]*/*.*")), MAX_FILES):
        if path.suffix in NEEDED and path.is_file() and (size := path.stat().st_size) < min(room, 10 * 2**20):
            found[path.relative_to(notebook.parent).as_posix()], room = path, room - size
    return found


def _template_for(cells: list[Cell], path: Path) -> tuple[Template, list[Part]]:
    """The lab that the notebook was released as, and the parts of it that cannot be judged here."""
    adaptation = adaptation_in(cells)
    stock = [Template(lab, read_cells(path)) for lab, path in labs.notebooks().items()]
    found = landmarks(cells)
    best = max(stock, key=lambda lab: (shares_work(cells, lab), resemblance(found, landmarks(lab.cells))))
    known = {cell.grade_id for cell in best.cells}
    added = [cell for cell in cells if cell.is_graded and cell.grade_id not in known]
    if not adaptation:  # The student may have pasted them from another lab.
        added = [
            cell for cell in added if all(one.grade_id != cell.grade_id for lab in stock for one in lab.cells)
        ]
    is_an_exam = adaptation and adaptation.version
    if (
        is_an_exam
        or not shares_work(cells, best)
        or (added and resemblance(found, landmarks(best.cells)) < 0.5)
    ):
        # An instructor's own lab: its checks are the ones in it.
        if not any(cell.is_graded for cell in cells):
            raise Unreadable("has no checks or answers from any lab in it")
        best, added = Template(path.stem, []), [cell for cell in cells if cell.is_graded or cell.is_answer]
        imports = [cell for cell in cells if not cell.grade_id and "mlcourse" in cell.source]
        best.cells += map(_blanked, imports[:1])
        known = set()
    # Without the instructor's own prose, a question would be taken for a stray answer to the one above it.
    installed = landmarks(best.cells)
    prose = [one for one in cells if added and one.is_prose and one.grade_id not in known - {""}]
    theirs = {*added, *(one for one in prose if not landmarks([one]) <= installed)}
    own = {cell.grade_id or cell: cell for cell in cells if cell in theirs}
    best.cells += [_blanked(cell) for cell in own.values() if not is_private(cell)]
    parts = adaptation.parts if adaptation else _parts_by_their_metadata(best.cells, cells)
    marks = {part.name: part.marks for part in parts}
    # A new template, since the old one remembers its answer cells.
    best = Template(best.name, [cell for cell in best.cells if not cell.is_graded or cell.grade_id in marks])
    best.sealed = bool(is_an_exam)
    for cell in best.cells:
        if cell.is_graded:
            cell.nbgrader["points"] = marks.pop(cell.grade_id)
    try:
        best.checks = find_checks(best.cells, partial(_task, adaptation or Adaptation(), path.parent))
    except UserError as problem:
        raise Unreadable(f"cannot be checked. {str(problem).removesuffix('.')}") from None
    for cell, check in best.checks.items():
        if isinstance(check.exercise, Form):  # The right form earns nothing yet.
            marks[cell.grade_id], cell.nbgrader["points"] = cell.points, 0
    return best, [part for part in parts if part.name in marks]


def _task(keys: Adaptation, folder: Path, name: str) -> object:
    """Return the task of this name. One that needs the lab's own code is loaded later, beside the student's."""
    texts = [read_lab_file(folder / file) for file in keys.files]
    if (
        name in keys.solutions
        or any(name.encode() in text for text in texts)
        or (texts and name not in BY_NAME)
    ):
        return Unloaded(
            name, f"__import__('mlcourse.manifest').manifest.here({keys.packed!r}).task({name!r})"
        )
    return keys.task(name)


def _parts_by_their_metadata(ours: list[Cell], theirs: list[Cell]) -> list[Part]:
    """The instructor may have changed the marks, and the student's copy is all that we have to go by."""
    names = {cell.grade_id for cell in ours}
    marks = {}
    for cell in [*ours, *(cell for cell in theirs if cell.grade_id in names or is_private(cell))]:
        if (
            cell.is_graded
            and isinstance(points := cell.nbgrader.get("points"), int | float)
            and 0 <= points < 1e6
        ):
            marks[cell.grade_id] = points
    return [Part(name, "check" if name in names else "private", points) for name, points in marks.items()]


def _blanked(cell: Cell) -> Cell:
    source = "YOUR ANSWER HERE" if cell.is_answer and cell.kind != "code" else LINES.sub("", cell.source)
    return Cell(cell.kind, source, cell.id, cell.metadata)


def as_data(path: Path, record: OwnRecord) -> dict[str, Any]:
    automatic = [answer for answer in record.answers if answer.kind != "written"]
    fields = ("name", "status", "score", "out_of", "mistake", "line", "message")
    return {
        "notebook": str(path),
        "passed": not record.unreadable and all(answer.status == "passed" for answer in automatic),
        "unreadable": record.unreadable or None,
        "total": None if record.unreadable else sum(answer.score or 0 for answer in automatic),
        "out_of": sum(answer.out_of for answer in automatic),
        "checks": [{name: getattr(answer, name) for name in fields} for answer in automatic],
        "written": [
            {"name": answer.name, "answered": answer.status != "not_attempted", "out_of": answer.out_of}
            for answer in record.answers
            if answer.kind == "written"
        ],
        "later": [{"name": part.name, "out_of": part.marks} for part in record.later],
        "notes": record.notes,
    }


def as_text(result: dict[str, Any]) -> str:
    if result["unreadable"]:
        return f"Nothing could be marked: {result['unreadable']}."
    lines, later = [result["notebook"]], {part["name"]: part["out_of"] for part in result["later"]}
    for check in result["checks"]:
        if check["name"] in later:  # In an exam, only its form has been looked at.
            lines.append("  " + check["message"].replace("\n\n", ". ", 1))
            continue
        marks = f"{check['score'] or 0:g}/{check['out_of']:g}"
        lines.append(f"  {check['status'].replace('_', ' '):<15}{marks:<7} {check['name']}")
        if check["status"] == "failed":
            lines.append(f"\n{indent(check['message'], ' ' * 6)}\n")
    for written in result["written"]:
        marks = f"?/{written['out_of']:g}" if written["answered"] else f"0/{written['out_of']:g}"
        lines.append(
            f"  {'for a marker' if written['answered'] else 'not attempted':<15}{marks:<7} {written['name']}"
        )
    formed = later.keys() & {check["name"] for check in result["checks"]}
    lines += [
        f"  {'judged later':<15}{f'?/{marks:g}':<7} {name}"
        for name, marks in later.items()
        if name not in formed
    ]
    lines += [f"  Note: {note}" for note in result["notes"]]
    if formed:
        return "\n".join([*lines, "This is an exam, so only the form of each answer was checked."])
    more = f" Another {sum(later.values()):g} will be judged when you hand in." if later else ""
    return "\n".join([*lines, f"Automatic marks: {result['total']:g} of {result['out_of']:g}.{more}"])
