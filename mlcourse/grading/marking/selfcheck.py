"""A student's own notebook, marked as the grader will mark it, without a course."""

from pathlib import Path
from textwrap import indent
from typing import Any

from mlcourse import labs
from mlcourse.errors import Problem
from mlcourse.grading.marking.marking import Lab, mark
from mlcourse.grading.notebook.cells import Cell, Unreadable, read_cells
from mlcourse.grading.notebook.choose import MAX_FILES, landmarks, resemblance, shares_work
from mlcourse.grading.notebook.statements import statements_of
from mlcourse.grading.notebook.template import Template, find_checks
from mlcourse.grading.store.record import Record

# Grading adds cases from the course's secret seed. These stand for them.
PRACTICE_SEED = 1


def check_notebook(path: Path) -> Record:
    if not path.is_file():
        return Record(
            unreadable=f"{path} is not a file"
            if path.exists()
            else f"there is no file called {path.resolve()}"
        )
    try:
        cells = read_cells(path)
        template = _template_for(cells, path.stem)
    except Unreadable as cause:
        return Record(unreadable=f"{path.name} {cause}")
    beside = {one.name: one for one in sorted(path.parent.glob("[!.]*.*"))[:MAX_FILES] if _may_be_needed(one)}
    record = mark(Lab([template], secret=PRACTICE_SEED, files=beside), path.parent, [path]).record
    # A student may call their own copy what they like.
    record.notes = [note for note in record.notes if not note.startswith(f"marked {path.name}")]
    return record


def _may_be_needed(path: Path) -> bool:
    return (
        path.is_file()
        and path.suffix in (".py", ".csv", ".txt", ".json")
        and path.stat().st_size < 10 * 2**20
    )


def _template_for(cells: list[Cell], name: str) -> Template:
    stock = [Template(lab, read_cells(path)) for lab, path in labs.notebooks().items()]
    found = landmarks(cells)
    best = max(stock, key=lambda lab: (shares_work(cells, lab), resemblance(found, landmarks(lab.cells))))
    known = {cell.grade_id for lab in stock for cell in lab.cells}
    added = [cell for cell in cells if cell.is_graded and cell.grade_id not in known]
    if not shares_work(cells, best) or (added and resemblance(found, landmarks(best.cells)) < 0.5):
        # An instructor's own lab: its checks are the ones in it.
        if not any(cell.is_graded for cell in cells):
            raise Unreadable("has no checks or answers from any lab in it")
        best, added = Template(name, []), [cell for cell in cells if cell.is_graded or cell.is_answer]
    _take_their_points(best, cells)
    own = {cell.grade_id: cell for cell in added}
    best.cells += [_blanked(cell) for cell in own.values() if not _is_private(cell)]
    try:
        best.checks = find_checks(best.cells)
    except Problem as problem:
        raise Unreadable(f"cannot be checked. {problem}") from None
    return best


def _take_their_points(template: Template, cells: list[Cell]) -> None:
    """The instructor may have changed the marks, and the student's copy is all that we have to go by."""
    points = {cell.grade_id: cell.nbgrader.get("points") for cell in cells if cell.is_graded}
    for cell in template.cells:
        if (
            cell.is_graded
            and isinstance(theirs := points.get(cell.grade_id), int | float)
            and 0 <= theirs < 1e6
        ):
            cell.nbgrader["points"] = theirs


def _blanked(cell: Cell) -> Cell:
    source = "YOUR ANSWER HERE" if cell.is_answer and cell.kind != "code" else cell.source
    return Cell(cell.kind, source, cell.id, cell.metadata)


def _is_private(cell: Cell) -> bool:
    """A test that was released empty would always seem to pass."""
    return cell.is_fixed and cell.kind == "code" and not statements_of(cell.source)


def as_data(path: Path, record: Record) -> dict[str, Any]:
    automatic = [answer for answer in record.answers if answer.kind != "written"]
    fields = ("name", "status", "score", "out_of", "mistake", "message")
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
        "notes": record.notes,
    }


def as_text(result: dict[str, Any]) -> str:
    if result["unreadable"]:
        return f"Nothing could be marked: {result['unreadable']}."
    lines = [result["notebook"]]
    for check in result["checks"]:
        marks = f"{check['score'] or 0:g}/{check['out_of']:g}"
        lines.append(f"  {check['status'].replace('_', ' '):<15}{marks:<6}{check['name']}")
        if check["status"] == "failed":
            lines.append(f"\n{indent(check['message'], ' ' * 6)}\n")
    for written in result["written"]:
        marks = f"?/{written['out_of']:g}" if written["answered"] else f"0/{written['out_of']:g}"
        lines.append(
            f"  {'for a marker' if written['answered'] else 'not attempted':<15}{marks:<6}{written['name']}"
        )
    lines += [f"  Note: {note}" for note in result["notes"]]
    return "\n".join([*lines, f"Automatic marks: {result['total']:g} of {result['out_of']:g}."])
