"""Marking an exam: each student against their own version, or by a person if that cannot be told."""

from collections.abc import Sequence
from pathlib import Path

from mlcourse.checking import Report
from mlcourse.grading.exams.exam import ALLOCATION, Exam, UnknownExamVersion
from mlcourse.grading.exams.versions import Version
from mlcourse.marking.checks import Judged
from mlcourse.marking.notebook.cells import Cell
from mlcourse.marking.notebook.choose import Choice, choose
from mlcourse.marking.notebook.repair import Repaired
from mlcourse.marking.record import Record
from mlcourse.marking.remote_judge import Verdict


def choose_with_its_version(
    exam: Exam, files: Sequence[Path], student: str, other_labs: dict[str, set[str]]
) -> tuple[Choice, Version | None]:
    """Without a version, the choice is lined up with the exam's outline."""
    roughly = choose(files, [exam.outline], other_labs)
    if not roughly.chosen:
        return roughly, None
    try:
        version = exam.version(exam.number_of(roughly.chosen[exam.outline], student))
        choice = choose(files, [exam.template(version)], {})
        if any(exam.number_of(one, student) != version.number for one in choice.chosen.values()):
            raise UnknownExamVersion("notebooks of two versions were handed in")
    except UnknownExamVersion as cause:
        remedy = f"put their id and version in exams/{exam.folder.name}/{ALLOCATION}, or mark it by hand"
        roughly.notes, roughly.attention = [], [f"its version cannot be told, as {cause}: {remedy}"]
        return roughly, None
    choice.notes = [note for note in choice.notes if not note.endswith(f" as {exam.outline.name}.ipynb")]
    choice.refused = roughly.refused
    return choice, version


def left_to_a_person(repaired: Repaired) -> dict[Cell, Judged]:
    answers = {cell.grade_id: theirs.source for cell, theirs in repaired.stands_for.items()}
    sentence = "The version of this exam could not be told, so a person will mark this."
    return {
        cell: Judged(
            Verdict(Report(cell.grade_id, "not_attempted", (sentence,))),
            answers.get(f"{cell.grade_id}_answer", ""),
            doubt=sentence,
        )
        for cell in repaired.template.checks
    }


def add_the_questions(record: Record, version: Version) -> None:
    """What they were asked and how it is worked, for their feedback."""
    items = {item.name: item for item in version.items}
    for answer in record.answers:
        if item := items.get(answer.name):
            answer.question = item.wording
            answer.working = (
                item.working + f"\n\nThe answer is `{item.solution.partition(' = ')[2]}`." * bool(item.key)
            )
    record.notes.insert(0, f"version {version.number}")
