"""Writing everything in results/LAB/, and the few lines that `grade` and `export` print about it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.files import refuse_if_open, write_atomic
from mlcourse.grading.intake import Intake
from mlcourse.grading.lms.system import Target
from mlcourse.grading.lms.upload import Upload, files_in_words, fill_in
from mlcourse.grading.results import copying
from mlcourse.grading.results.feedback import Feedback
from mlcourse.grading.results.mark_changes import MarkChange, MarkChanges, moves_in_words
from mlcourse.grading.results.marks import BY_HAND, ClassMarks, Result
from mlcourse.grading.results.report import ClassReport
from mlcourse.grading.store.students import PLAIN
from mlcourse.text import at_most, counted, csv_text, one_line, some

MAX_LINES = 12
STATUSES = {
    "graded": "graded",
    "needs_marking": "not final yet",
    "unreadable": "unreadable",
    "missing": "missing",
    "excused": "excused",
}
OUTCOMES = {"new": "new", "replaced": "replacing earlier work", "unchanged": "already here"}


@dataclass
class Summary:
    lab: str
    folder: Path
    results: list[Result]
    packages: dict[Path, int]
    upload: Upload | None
    loose_ends: list[str]
    deadline: str
    moves: list[MarkChange]
    flagged: int  # students, for copying

    def text(self) -> str:
        deadline = [self.deadline] if self.deadline else []
        if all(result.status == "missing" for result in self.results):
            advice = f"Nobody has handed in {self.lab} yet. Run: mlcourse grade {self.lab} DOWNLOAD.zip"
            return "\n".join([advice, *deadline, *map(one_line, self.loose_ends)])
        statuses: Counter[str] = Counter(result.standing for result in self.results)
        counts = ", ".join(f"{statuses[key]} {words}" for key, words in STATUSES.items() if key in statuses)
        moved = ["", f"{counted(len(self.moves), 'mark')} moved:"] if self.moves else []
        lines = [f"{self.lab}: {counts}.", *deadline, *moved, *moves_in_words(self.moves)]
        lines += [*self._attention(), *self._files()]
        if any(BY_HAND in result.doubts for result in self.results):
            sheet = " --gradebook FILE" if self.upload else ""
            lines += [
                "",
                f"Mark the written answers with mlcourse mark {self.lab}, then run mlcourse export {self.lab}{sheet}.",
                "Until then those marks are left out of any upload. To skip them, add --auto-only.",
            ]
        return "\n".join(lines)

    def _attention(self) -> list[str]:
        reasons = defaultdict(list)
        for result in sorted(self.results, key=lambda result: result.status != "unreadable"):
            for index, reason in enumerate(result.attention):
                cause = result.status == "unreadable" and index == 0
                reasons[f"unreadable: {reason}" if cause else reason].append(result.label)
        lines = [f"{some(students)}: {reason}" for reason, students in reasons.items()]
        lines = at_most(MAX_LINES, lines, "report.html")
        for words, students in (
            ("late, with a penalty", [r.label for r in self.results if r.lateness and r.penalty]),
            ("late, with no penalty", [r.label for r in self.results if r.lateness and not r.penalty]),
            ("nothing handed in", [r.label for r in self.results if r.standing == "missing"]),
        ):
            lines += [f"  {one_line(some(students))}: {words}"] if students else []
        lines += [f"  {one_line(end)[:400]}" for end in self.loose_ends]
        return ["", "Needs attention:", *lines] if lines else []

    def _files(self) -> list[str]:
        files = {"marks.csv": "everyone's marks", "report.html": "the class report"}
        files["feedback/"] = "a page for each student"
        files |= {"moved.csv": "whose marks moved, and why"} if self.moves else {}
        if self.flagged:
            files["copying.csv"] = f"{counted(self.flagged, 'student')} flagged: see the report"
        files |= {path.name: f"to upload: feedback for {count}" for path, count in self.packages.items()}
        return files_in_words(self.folder, files, self.upload, "mark")


def write_results(
    marks: ClassMarks, target: Target | None = None, changes: MarkChanges | None = None
) -> Summary:
    """Write the sheets and pages afresh. Hold the course's lock."""
    course, lab = marks.course, marks.lab
    folder, ends = course.results(lab), marks.loose_ends()
    refuse_if_open(folder.glob("[!.]*"))
    report, evidence, results, unconfined = ClassReport(marks), copying.Copying(course, lab), [], []
    feedback = Feedback(marks, folder)
    for result, record in marks.results():
        feedback.add(result, record)
        report.add(result, record)
        evidence.add(result.holder, record)  # A team's work is one piece.
        results.append(result)
        if record.unconfined:
            unconfined.append(result.student)
    feedback.finish()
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
    feedback, results = Feedback(marks, folder, for_students=False), []
    for result, record in marks.results():
        feedback.add(result, record)
        results.append(result)
    feedback.finish()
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


def arrivals(intake: Intake) -> str:
    outcomes = Counter(intake.outcomes.values())
    source = "" if intake.system == PLAIN else f" from {intake.system}"
    counts = ", ".join(f"{outcomes[key]} {words}" for key, words in OUTCOMES.items() if outcomes[key])
    lines = [f"Found {counted(len(intake.outcomes), 'submission')}{source}{': ' if counts else ''}{counts}."]
    if older := [student for student, outcome in intake.outcomes.items() if outcome == "older"]:
        lines.append(f"Later work from {some(older)} is already here, so this went to superseded/.")
        lines.append("To mark this in its place, add --replace.")
    if intake.strangers:
        lines.append(
            "This is no LMS's download that mlcourse knows, so the files' names are the students' ids. "
            f"These are new to the course: {some(intake.strangers)}."
        )
    if intake.unplaced:
        lines.append(f"Could not tell whose these are: {some(intake.unplaced, 10)}.")
    return "\n".join(map(one_line, lines))
