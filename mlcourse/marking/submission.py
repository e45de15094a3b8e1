"""Marking one submission: from its files to a record and the marked notebooks. Nothing is stored here."""

import re
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mlcourse import content, labs
from mlcourse.checking import Question, plain
from mlcourse.checking.judging import Stopped
from mlcourse.files import files_in
from mlcourse.marking import exam as exams
from mlcourse.marking.checks import CheckMarker, Judged
from mlcourse.marking.exam import Exam
from mlcourse.marking.exam_key import ExamVersion
from mlcourse.marking.notebook.cells import Cell, joined
from mlcourse.marking.notebook.choose import choose
from mlcourse.marking.notebook.outputs import error_output, harmless, marked_notebook
from mlcourse.marking.notebook.repair import Repaired, repair
from mlcourse.marking.notebook.template import Template
from mlcourse.marking.record import RECEIPTS, Answer, Kind, Record
from mlcourse.marking.runner.process import Conditions, StudentProcess, blame_the_machine

# These hold the answers to the built-in labs.
SOLUTIONS = labs.folder_of(solutions=True)
KEYS = [Path(content.__path__[0])]
GRACE_SECONDS = 5  # for an interrupted cell to stop, before its process is killed
MAX_RESTARTS = 10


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

    def templates_for(self, record: Record) -> Sequence[Template]:
        if self.exam and record.paper:
            return [self.exam.template(self.exam.version(record.paper["version"]))]
        return self.templates

    @property
    def keys(self) -> dict[str, Any]:
        """Each question's answer, as plain JSON."""
        if self.exam:
            return {"versions": self.exam.digest}
        tasks = [check.exercise for template in self.templates for check in template.checks.values()]
        return {task.name: plain.encode(task.answer) for task in tasks if isinstance(task, Question)}


@dataclass
class Marked:
    record: Record
    notebooks: dict[str, str] = field(default_factory=dict)
    wrong_values: dict[str, Any] = field(default_factory=dict)  # given for questions


def mark(lab: MarkingJob, folder: Path, files: Sequence[Path]) -> Marked:
    support = _supporting_files(lab, folder, files)
    # What the instructor gave out beside the notebook is no attempt at it.
    given = {Path(name).name for name in lab.files}
    files = [path for path in files if path.name not in given]
    if lab.exam:
        choice, version = exams.choose_with_its_version(lab.exam, files, folder.parent.name, lab.other_labs)
    else:
        choice, version = choose(files, lab.templates, lab.other_labs), None
    # A blank notebook beside a damaged file is no evidence that the student did nothing.
    if not choice.chosen or (
        choice.refused and not any(one.amount_of_work() for one in choice.chosen.values())
    ):
        return Marked(
            Record(unreadable="; ".join(list(choice.refused.values())[:5]) or "no notebook was handed in")
        )
    doubts = [cause for path, cause in choice.refused.items() if path.suffix.lower() == ".ipynb"]
    marked = Marked(Record(notes=choice.notes, attention=choice.attention + doubts))
    for template in choice.chosen if version else lab.templates:
        if template in choice.chosen:
            _mark_notebook(lab, choice.chosen[template], support, marked, version)
        else:
            _mark_as_absent(template, marked, unreadable=bool(doubts))
    if lab.exam and version:
        exams.add_the_titles(marked.record, lab.exam.outline)
        cells = [cell for one in choice.chosen.values() for cell in one.handed_in.values()]
        marked.record.paper = lab.exam.paper(version, folder.parent.name, cells, marked.wrong_values)
    automatic = [one for one in marked.record.answers if one.kind != "written" and one.score is not None]
    if all(answer.status == "not_attempted" for answer in marked.record.answers):
        marked.record.attention.append("nothing was attempted")
    elif any(answer.out_of for answer in automatic) and not any(answer.score for answer in automatic):
        marked.record.attention.append("no automatic marks were earned")
    marked.record.notes = list(dict.fromkeys(marked.record.notes))
    marked.record.attention = list(dict.fromkeys(marked.record.attention))
    return marked


def failures(lab: MarkingJob, source: Path) -> list[Answer]:
    """The automatic marks that the instructor's own notebooks do not earn."""
    lab = replace(lab, conditions=lab.conditions.for_own_work())
    others = [path for path in files_in(source) if path.suffix != ".ipynb"]
    answers = (
        []
        if lab.exam
        else mark(
            lab, source, [source / f"{one.name}.ipynb" for one in lab.templates] + others
        ).record.answers
    )
    return [one for one in answers if one.kind != "written" and one.status != "passed"]


def _supporting_files(lab: MarkingJob, folder: Path, files: Sequence[Path]) -> dict[str, Path]:
    theirs, room = {}, lab.conditions.limits.file_mb * 2**20
    for size, path in sorted((path.stat().st_size, path) for path in files):
        if path.suffix != ".ipynb" and path.name not in RECEIPTS and (room := room - size) >= 0:
            theirs[path.relative_to(folder).as_posix()] = path
    return {**theirs, **lab.files, **{name: theirs[name] for name in lab.editable if name in theirs}}


def _mark_notebook(
    lab: MarkingJob, repaired: Repaired, support: dict[str, Path], marked: Marked, version: ExamVersion | None
) -> None:
    template, record = repaired.template, marked.record
    if lab.exam and not version:
        record.answers += exams.left_to_a_person(repaired)
        marked.notebooks[template.name] = marked_notebook(repaired, {})
        return
    cards = {}
    marker = CheckMarker(
        repaired, lambda: StudentProcess(lab.conditions.hiding(SOLUTIONS, *KEYS), support), lab.secret
    )
    verdicts = marker.mark()
    if version:
        answers = exams.answers_in(repaired, version, verdicts, record)
    else:
        answers = {cell: _checked_answer(template, cell, judged) for cell, judged in verdicts.items()}
    for cell, judged in verdicts.items():
        theirs = repaired.stands_for[cell]
        cards[theirs] = answers[cell].html
        if judged.verdict.report.status == "failed" and judged.verdict.value is not None:
            marked.wrong_values[cell.grade_id] = judged.verdict.value
        # nbgrader reads a cell without an error as a pass, so the copy must tell the same story.
        failure = error_output("CheckFailed", f"{cell.grade_id} has not passed.")
        theirs.outputs = [] if answers[cell].status == "passed" else [failure]
    record.notes += marker.notes
    record.attention += marker.attention
    if template.needs_a_kernel:
        record.attention += _run_whole(lab, repaired, support)
    for cell in template.cells:
        if cell.is_graded:
            record.answers.append(answers.get(cell) or _ordinary_answer(repaired, cell, record))
    if any(answer.kind != "written" and answer.status != "passed" for answer in record.answers):
        outputs = [str(cell.outputs) for cell in repaired.cells if template.needs_a_kernel]
        blame_the_machine([*marker.errors, *outputs, *(answer.message for answer in answers.values())])
    marked.notebooks[template.name] = marked_notebook(repaired, cards)


def _checked_answer(template: Template, cell: Cell, judged: Judged) -> Answer:
    report, score = judged.verdict.report, None if judged.doubt else cell.points * judged.verdict.passed
    return Answer(
        template.name, cell.grade_id, "check", score, cell.points, judged.code,
        "needs_marking" if judged.doubt else report.status, report.mistake, report.message, report.html,
        line=report.line,
    )  # fmt: skip


def _run_whole(lab: MarkingJob, repaired: Repaired, support: dict[str, Path]) -> list[str]:
    checks = {repaired.stands_for[cell] for cell in repaired.template.checks}
    cells = [cell for cell in repaired.cells if cell.kind == "code" and cell not in checks]
    kernel = repaired.template.metadata.get("kernelspec", {})
    name = "python3" if kernel.get("language", "python") == "python" else kernel["name"]
    with closing(StudentProcess(lab.conditions.hiding(SOLUTIONS), support)) as process:
        return run_cells(cells, name, process)


def _ordinary_answer(repaired: Repaired, cell: Cell, record: Record) -> Answer:
    template, theirs = repaired.template, repaired.stands_for[cell]
    if cell.is_answer or cell.kind != "code" or cell.nbgrader.get("task"):
        if cell.is_answer and not repaired.answered(cell):
            return Answer(template.name, cell.grade_id, "written", 0, cell.points, "", "not_attempted")
        words = theirs.source if cell.is_answer else ""
        return Answer(template.name, cell.grade_id, "written", None, cell.points, words, "needs_marking")

    from nbformat import from_dict
    from nbgrader.utils import determine_grade

    tested = [one for one in template.cells[: template.cells.index(cell)] if one.is_answer][-1:]
    code = "".join(repaired.stands_for[one].source for one in tested)
    answer = Answer(template.name, cell.grade_id, "test", None, cell.points, code, "needs_marking")
    try:
        stored = {
            "cell_type": "code",
            "metadata": cell.metadata,
            "outputs": list(map(_as_a_number, theirs.outputs)),
        }
        answer.score = float(determine_grade(from_dict(stored))[0])  # type: ignore[no-untyped-call]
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
    text = (
        joined(output.get("data", {}).get("text/plain")) if output["output_type"] == "execute_result" else ""
    )
    if not (
        found := re.fullmatch(
            r"(?:[\w.]+\(['\[]*)?(-?(?:[\d.]+(?:e[-+]?\d+)?|nan|inf))(?:['\]]*(?:, \w+=.*)?\))?", text
        )
    ):
        return output
    if not float(found[1]) >= 0:
        raise ValueError(text)
    return output | {"data": {"text/plain": found[1]}}


def _mark_as_absent(template: Template, marked: Marked, *, unreadable: bool) -> None:
    """One of several notebooks. It scores 0, as in nbgrader, unless a damaged file may have been it."""
    marked.record.attention.append(
        f"{template.name}.ipynb {'could not be read' if unreadable else 'is missing'}"
    )
    blank = repair(template, [])
    status = "needs_marking" if unreadable else "not_attempted"
    for cell in template.cells:
        if cell.is_graded:
            kind: Kind = "check" if cell in template.checks else "written" if cell.is_answer else "test"
            score = None if unreadable else 0
            marked.record.answers.append(
                Answer(template.name, cell.grade_id, kind, score, cell.points, "", status)
            )
        if cell.is_graded and not cell.is_answer:
            blank.stands_for[cell].outputs = [error_output("Missing", "This notebook could not be marked.")]
    marked.notebooks[template.name] = marked_notebook(blank, {})


def run_cells(cells: Sequence[Cell], kernel_name: str, process: StudentProcess) -> list[str]:
    """Give each cell its outputs, and say which were stopped or refused.

    A cell that kills the kernel is left out and the notebook starts again, so it costs only its own marks.
    """
    stopped: dict[Cell, str] = {}
    process.kernel, seconds = kernel_name, process.limits.cell_seconds
    while True:
        for cell in cells:
            if cell in stopped or len(stopped) > MAX_RESTARTS:
                cell.outputs = [error_output("Stopped", stopped.get(cell, "Too many cells were stopped."))]
                continue
            try:
                cell.outputs = harmless(_run(process, cell.source, seconds))
            except Stopped as stop:
                stopped[cell] = stop.args[-1]
                break
        else:
            lines = [f"{cell.grade_id or 'a cell'} was stopped: {reason}" for cell, reason in stopped.items()]
            if any(output.get("ename") == "PermissionError" for cell in cells for output in cell.outputs):
                lines.append("a cell was refused something that is not allowed during marking")
            return lines


def _run(process: StudentProcess, source: str, seconds: float) -> list[Any]:
    order = {"do": "execute", "source": source, "how": "kernel", "seconds": seconds}
    outputs = process.ask(order, seconds + GRACE_SECONDS)
    return outputs if isinstance(outputs, list) else [error_output("Stopped", "Its outputs were garbled.")]
