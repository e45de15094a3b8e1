"""Marking one submission: from its files to a record and the marked notebooks. Nothing is stored here."""

import re
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mlcourse import content, labs
from mlcourse.checking.judging import Stopped
from mlcourse.files import files_in
from mlcourse.marking.checks import CheckMarker, Judged
from mlcourse.marking.exam import Exam, give_part_marks
from mlcourse.marking.notebook.cells import Cell, joined
from mlcourse.marking.notebook.choose import choose
from mlcourse.marking.notebook.outputs import error_output, harmless, marked_notebook
from mlcourse.marking.notebook.repair import Repaired, repair
from mlcourse.marking.notebook.template import Template, Unloaded
from mlcourse.marking.record import RECEIPTS, Answer, Kind, Record
from mlcourse.marking.runner.process import Conditions, StudentProcess, blame_the_machine

# These hold the answers to the built-in labs.
SOLUTIONS = labs.folder_of(solutions=True)
KEYS = [Path(content.__path__[0])]
GRACE_SECONDS = 5  # for an interrupted cell to stop, before its process is killed
MAX_RESTARTS = 10
_WRAPPED_NUMBER = re.compile(
    r"(?:[\w.]+\(['\[]*)?(-?(?:[\d.]+(?:e[-+]?\d+)?|nan|inf))(?:['\]]*(?:, \w+=.*)?\))?"
)


@dataclass
class MarkingJob:
    """Everything that marking needs to know about an assignment."""

    templates: Sequence[Template]
    conditions: Conditions = field(default_factory=Conditions)
    secret: int | None = None
    files: Mapping[str, Path] = field(default_factory=dict)  # the instructor's, which replace the student's
    editable: Sequence[str] = ()  # except these
    other_labs: dict[str, set[str]] = field(default_factory=dict)
    exam: Exam | None = None  # whose outline is the one template
    any_name: bool = False  # whether a student may call their notebook what they like

    def templates_for(self, record: Record) -> Sequence[Template]:
        if self.exam and record.paper:
            return [self.exam.template(self.exam.version(record.paper["version"]))]
        return self.templates


@dataclass
class Marked:
    record: Record
    notebooks: dict[str, str] = field(default_factory=dict)


def mark(lab: MarkingJob, folder: Path, files: Sequence[Path]) -> Marked:
    support = _supporting_files(lab, folder, files)
    # What the instructor gave out beside the notebook is no attempt at it.
    given = {Path(name).name for name in lab.files}
    files = [path for path in files if path.name not in given]
    if lab.exam:
        choice, version = lab.exam.choose(files, folder.parent.name, lab.other_labs)
    else:
        choice, version = choose(files, lab.templates, lab.other_labs, any_name=lab.any_name), None
    # A blank notebook beside a damaged file is no evidence that the student did nothing.
    if not any(one.amount_of_work() or not choice.refused for one in choice.chosen.values()):
        return Marked(
            Record(unreadable="; ".join(list(choice.refused.values())[:5]) or "no notebook was handed in")
        )
    doubts = [cause for path, cause in choice.refused.items() if path.suffix.lower() == ".ipynb"]
    marked = Marked(record := Record(notes=choice.notes, attention=choice.attention + doubts))
    for template in choice.chosen if version else lab.templates:
        repaired = choice.chosen.get(template) or repair(template, [])
        if template not in choice.chosen:
            answers = _absent(repaired, record, unreadable=bool(doubts))
        elif lab.exam and not version:
            answers = _left_to_a_person(repaired)
        else:
            answers, judged = _run(lab, repaired, support, record)
            if lab.exam and version:
                give_part_marks(repaired, version, judged, answers, record)
                record.paper = lab.exam.paper(
                    version, folder.parent.name, repaired.handed_in.values(), judged
                )
        record.answers += answers.values()
        marked.notebooks[template.name] = marked_notebook(repaired, _cards(repaired, answers))
    automatic = [one for one in record.answers if one.kind != "written" and one.score is not None]
    if all(answer.status == "not_attempted" for answer in record.answers):
        record.attention.append("nothing was attempted")
    elif any(answer.out_of for answer in automatic) and not any(answer.score for answer in automatic):
        record.attention.append("no automatic marks were earned")
    record.notes, record.attention = list(dict.fromkeys(record.notes)), list(dict.fromkeys(record.attention))
    return marked


def failures(lab: MarkingJob, source: Path) -> list[Answer]:
    """Return the automatic marks that the instructor's own notebooks do not earn."""
    if lab.exam:
        return []
    files = [source / f"{one.name}.ipynb" for one in lab.templates]
    files += [path for path in files_in(source) if path.suffix != ".ipynb"]
    record = mark(replace(lab, conditions=lab.conditions.for_own_work()), source, files).record
    return [one for one in record.answers if one.kind != "written" and one.status != "passed"]


def _supporting_files(lab: MarkingJob, folder: Path, files: Sequence[Path]) -> dict[str, Path]:
    theirs, room = {}, lab.conditions.limits.file_mb * 2**20
    for size, path in sorted((path.stat().st_size, path) for path in files):
        if path.suffix != ".ipynb" and path.name not in RECEIPTS and (room := room - size) >= 0:
            theirs[path.relative_to(folder).as_posix()] = path
    return {**theirs, **lab.files, **{name: theirs[name] for name in lab.editable if name in theirs}}


def _unmarked(template: Template, cell: Cell, source: str = "") -> Answer:
    is_a_test = cell.kind == "code" and not (cell.is_answer or cell.nbgrader.get("task"))
    kind: Kind = "check" if cell in template.checks else "test" if is_a_test else "written"
    return Answer(template.name, cell.grade_id, kind, None, cell.points, source, "needs_marking")


def _absent(blank: Repaired, record: Record, *, unreadable: bool) -> dict[Cell, Answer]:
    """One of several notebooks scores 0 if it is missing, as in nbgrader, unless a damaged file may have been it."""
    template = blank.template
    record.attention.append(f"{template.name}.ipynb {'could not be read' if unreadable else 'is missing'}")
    answers = {cell: _unmarked(template, cell) for cell in template.cells if cell.is_graded}
    for cell, answer in answers.items():
        if not unreadable:
            answer.score, answer.status = 0, "not_attempted"
        if not cell.is_answer:
            blank.stands_for[cell].outputs = [error_output("Missing", "This notebook could not be marked.")]
    return answers


def _left_to_a_person(repaired: Repaired) -> dict[Cell, Answer]:
    """Return the answers of an exam whose version cannot be told, with no mark even for a blank."""
    typed = {cell.grade_id: theirs.source for cell, theirs in repaired.stands_for.items()}
    answers = {cell: _unmarked(repaired.template, cell) for cell in repaired.template.cells if cell.is_graded}
    for cell, answer in answers.items():
        answer.source = typed.get(cell.grade_id if cell.is_answer else f"{cell.grade_id}_answer", "")
        answer.message = "The version of this exam could not be told, so a person will mark this."
    return answers


def _run(
    lab: MarkingJob, repaired: Repaired, support: dict[str, Path], record: Record
) -> tuple[dict[Cell, Answer], dict[Cell, Judged]]:
    """Run one notebook, and return the answer in each graded cell and how each check was judged."""
    template = repaired.template
    loads_its_own = any(isinstance(check.exercise, Unloaded) for check in template.checks.values())
    process = StudentProcess(lab.conditions.hiding(SOLUTIONS, *([] if loads_its_own else KEYS)), support)
    marker = CheckMarker(repaired, process, lab.secret)
    judged, errors = marker.mark(), marker.errors
    record.notes += marker.notes
    record.attention += marker.attention
    record.out_of_memory |= process.ran_out_of_memory
    if template.needs_a_kernel:
        checks = {repaired.stands_for[cell] for cell in template.checks}
        cells = [cell for cell in repaired.cells if cell.kind == "code" and cell not in checks]
        kernel = template.metadata.get("kernelspec", {})
        name = "python3" if kernel.get("language", "python") == "python" else kernel["name"]
        with closing(StudentProcess(lab.conditions.hiding(SOLUTIONS), support, name)) as process:
            record.attention += run_cells(cells, process)
        record.out_of_memory |= process.ran_out_of_memory
        errors += [str(cell.outputs) for cell in cells]
    answers = {
        cell: _checked(template, cell, judged[cell]) if cell in judged else _ordinary(repaired, cell, record)
        for cell in template.cells
        if cell.is_graded
    }
    if any(answer.kind != "written" and answer.status != "passed" for answer in answers.values()):
        blame_the_machine([*errors, *(answer.message for answer in answers.values())])
    return answers, judged


def _cards(repaired: Repaired, answers: dict[Cell, Answer]) -> dict[Cell, str]:
    """Return each check's card. nbgrader reads a cell without an error as a pass, so any other is given one."""
    for cell, answer in answers.items():
        if answer.html:
            failure = error_output("CheckFailed", f"{cell.grade_id} has not passed.")
            repaired.stands_for[cell].outputs = [] if answer.status == "passed" else [failure]
    return {repaired.stands_for[cell]: answer.html for cell, answer in answers.items()}


def _checked(template: Template, cell: Cell, judged: Judged) -> Answer:
    answer, report = _unmarked(template, cell, judged.code), judged.verdict.report
    if not judged.doubt:
        answer.score, answer.status = cell.points * judged.verdict.passed, report.status
    return replace(answer, mistake=report.mistake, message=report.message, html=report.html, line=report.line)


def run_cells(cells: Sequence[Cell], process: StudentProcess) -> list[str]:
    """Give each cell of an ordinary nbgrader notebook its outputs, and say which were stopped or refused.

    A cell that kills the kernel is left out and the notebook starts again, so it costs only its own marks.
    """
    stopped, seconds = dict[Cell, str](), process.limits.cell_seconds
    waiting = list(cells)
    while waiting:
        if (cell := waiting.pop(0)) in stopped or len(stopped) > MAX_RESTARTS:
            cell.outputs = [error_output("Stopped", stopped.get(cell, "Too many cells were stopped."))]
            continue
        order = {"do": "execute", "source": cell.source, "how": "kernel", "seconds": seconds}
        try:
            outputs, garbled = process.ask(order, seconds + GRACE_SECONDS), "Its outputs were garbled."
            cell.outputs = (
                harmless(outputs) if isinstance(outputs, list) else [error_output("Stopped", garbled)]
            )
        except Stopped as stop:
            stopped[cell], waiting = stop.sentence, list(cells)
    lines = [f"{cell.grade_id or 'a cell'} was stopped: {reason}" for cell, reason in stopped.items()]
    if any(output.get("ename") == "PermissionError" for cell in cells for output in cell.outputs):
        lines.append("a cell was refused something that is not allowed during marking")
    return lines


def _ordinary(repaired: Repaired, cell: Cell, record: Record) -> Answer:
    """Return a written answer, or an nbgrader test with the mark that nbgrader reads from its outputs."""
    template, theirs = repaired.template, repaired.stands_for[cell]
    answer = _unmarked(template, cell, theirs.source if cell.is_answer else "")
    if cell.is_answer and not repaired.answered(cell):
        return replace(answer, score=0, source="", status="not_attempted")
    if answer.kind == "written":
        return answer

    from nbformat import from_dict
    from nbgrader.utils import determine_grade

    tested = [one for one in template.cells[: template.cells.index(cell)] if one.is_answer][-1:]
    answer.source = "".join(repaired.stands_for[one].source for one in tested)
    try:
        outputs = list(map(_as_a_number, theirs.outputs))
        stored = from_dict({"cell_type": "code", "metadata": cell.metadata, "outputs": outputs})
        answer.score = float(determine_grade(stored)[0])
    except ValueError:
        record.attention.append(f"{cell.grade_id} gave a mark outside 0 to {cell.points:g}")
        return answer
    # Only the error's name is passed on: its text could quote a hidden test.
    errors = [output["ename"] for output in theirs.outputs if output["output_type"] == "error"]
    if answer.score == cell.points and not errors:
        answer.status = "passed"
    else:
        answer.status = "not_attempted" if "NotImplementedError" in errors else "failed"
        causes = [one["evalue"] for one in theirs.outputs if one.get("ename") == "ModuleNotFoundError"]
        stopped = ": ".join([*errors[:1], *causes[:1]])
        answer.message = (
            f"The test stopped with {stopped}." if errors else "The test did not give full marks."
        )
    return answer


def _as_a_number(output: dict[str, Any]) -> dict[str, Any]:
    """Unwrap a test's own mark, such as np.float64(0.0). nbgrader gives full marks for what it cannot read."""
    found = _WRAPPED_NUMBER.fullmatch(joined(output.get("data", {}).get("text/plain")))
    if output["output_type"] != "execute_result" or not found:
        return output
    if not float(found[1]) >= 0:
        raise ValueError(found[0])
    return output | {"data": {"text/plain": found[1]}}
