"""Writing everything in results/LAB/."""

from mlcourse.files import any_length, refuse_if_open, write_atomic
from mlcourse.grading.lms.upload import Target, fill, upload_path
from mlcourse.grading.results import copying
from mlcourse.grading.results.assistants import write_assistants_pages
from mlcourse.grading.results.feedback import Feedback
from mlcourse.grading.results.mark_changes import MarkChanges, as_csv
from mlcourse.grading.results.marks import ClassMarks
from mlcourse.grading.results.report import ClassReport
from mlcourse.grading.results.summary import Summary
from mlcourse.grading.store.course import Course
from mlcourse.text import counted, some


def write_results(
    course: Course,
    lab: str,
    target: Target | None = None,
    *,
    auto_only: bool = False,
    moves: MarkChanges | None = None,
) -> Summary:
    """Write everything afresh. With `auto_only`, the lab counts as if it had no written answers."""
    folder = course.results(lab)
    with course.lock():
        refuse_if_open(folder.glob("[!.]*"))
        moves = moves or MarkChanges(course, lab)
        with course.gradebook() as gradebook:
            marks = ClassMarks(course, lab, gradebook, auto_only=auto_only)
            report, evidence, results = ClassReport(marks), copying.Copying(course, lab), []
            unconfined = []
            with Feedback(marks, folder) as feedback:
                for result, record in marks.results():
                    feedback.add(result, record)
                    report.add(result, record)
                    evidence.add(result.holder, record)  # A team's work is one piece.
                    results.append(result)
                    if record.unconfined:
                        unconfined.append(result.student)
        upload = None
        if target:
            upload = fill(target, results, marks.out_of, upload_path(course, lab, target.sheet))
        ends = loose_ends(marks)
        if unconfined:
            ends.append(f"{some(unconfined)}: run with --no-sandbox, so with your own rights")
        write_atomic(folder / "marks.csv", marks.as_csv(results))
        flags = evidence.flags()
        write_atomic(folder / "copying.csv", copying.as_csv(flags))
        write_atomic(folder / "report.html", report.page(results, ends, flags))
        if moved := moves.since(marks, results):
            write_atomic(folder / "moved.csv", as_csv(moved))
        write_assistants_pages(course, [lab])
    flagged = len({student for flag in flags for student in flag.students})
    return Summary(lab, folder, results, feedback.packaged, upload, ends, marks.deadline(), moved, flagged)


def loose_ends(marks: ClassMarks) -> list[str]:
    ends = [f"the extension for {who} matches no student" for who in marks.ledger.unmatched_extensions]
    folder = any_length(marks.course.root / "unplaced" / marks.lab)
    if files := sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()):
        ends.append(f"{counted(len(files), 'file')} with no owner, in unplaced/{marks.lab}/: {some(files)}")
    return ends
