"""Writing everything in results/LAB/."""

from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.files import refuse_if_open, write_atomic
from mlcourse.grading.lms.system import Target
from mlcourse.grading.lms.upload import Upload, fill_in
from mlcourse.grading.results import copying
from mlcourse.grading.results.feedback import Feedback
from mlcourse.grading.results.mark_changes import MarkChanges
from mlcourse.grading.results.marks import ClassMarks, Result
from mlcourse.grading.results.report import ClassReport
from mlcourse.grading.results.summary import Summary
from mlcourse.text import csv_text, some


def write_results(
    marks: ClassMarks, target: Target | None = None, changes: MarkChanges | None = None
) -> Summary:
    """Write the sheets and pages afresh. Hold the course's lock."""
    course, lab = marks.course, marks.lab
    folder, ends = course.results(lab), marks.loose_ends()
    refuse_if_open(folder.glob("[!.]*"))
    report, evidence, results, unconfined = ClassReport(marks), copying.Copying(course, lab), [], []
    with Feedback(marks, folder) as feedback:
        for result, record in marks.results():
            feedback.add(result, record)
            report.add(result, record)
            evidence.add(result.holder, record)  # A team's work is one piece.
            results.append(result)
            if record.unconfined:
                unconfined.append(result.student)
    upload = _fill_in(target, marks, results) if target else None
    if unconfined:
        ends.append(f"{some(unconfined)}: run with --no-sandbox, so with your own rights")
    flags = evidence.flags()
    write_atomic(folder / "copying.csv", copying.as_csv(flags))
    write_atomic(folder / "report.html", report.page(results, ends, flags))
    write_atomic(folder / "marks.csv", csv_text(marks.as_rows(results)))  # last, as `term` goes by it
    moved = changes.since(marks, results) if changes else []
    flagged = len({student for flag in flags for student in flag.students})
    return Summary(lab, folder, results, feedback.packaged, upload, ends, marks.deadline(), moved, flagged)


def write_feedback_only(marks: ClassMarks, folder: Path) -> None:
    """Write pages for the teaching team alone, with a marks.csv that says which marks they give."""
    with Feedback(marks, folder, for_students=False) as feedback:
        results = []
        for result, record in marks.results():
            feedback.add(result, record)
            results.append(result)
    write_atomic(folder / "marks.csv", csv_text(marks.as_rows(results)))


def _fill_in(target: Target, marks: ClassMarks, results: list[Result]) -> Upload:
    """Put the final marks in the LMS's sheet, and no others."""
    if not marks.out_of:
        raise UserError("This lab carries no marks, so there is nothing to fill in.")
    final = {one.student: one.total for one in results if one.status == "graded" and one.total is not None}
    upload = fill_in(target, final, marks.out_of, marks.course.results(marks.lab), marks.teams.team_of)
    placed = set(target.owners.values())
    for result in results:
        if result.student in upload.flags:
            result.flag(upload.flags[result.student])
        elif result.student not in placed and result.status != "missing":
            result.flag(target.has_no_row)
    return upload
