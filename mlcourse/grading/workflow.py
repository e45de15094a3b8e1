"""What `mlcourse grade` and `mlcourse export` do, in order."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.grading import deadlines
from mlcourse.grading.autograde import batch
from mlcourse.grading.deadlines import LatePenalty
from mlcourse.grading.intake import entered_marks, take_in
from mlcourse.grading.intake.enrol import enrol, read_class_list, take_in_sheet, take_in_teams
from mlcourse.grading.lms import read_gradesheet
from mlcourse.grading.lms.system import Target
from mlcourse.grading.lms.upload import find_target, take_excusals
from mlcourse.grading.results.mark_changes import MarkChanges
from mlcourse.grading.results.marks import ClassMarks
from mlcourse.grading.results.write import arrivals, write_results
from mlcourse.grading.roster.teams import read_teams
from mlcourse.grading.store import grants
from mlcourse.grading.store.course import Course
from mlcourse.grading.times import read_due_date, read_extension


@dataclass(frozen=True)
class Options:
    gradebook: Path | None = None
    column: str | None = None
    class_list: Path | None = None
    due: str | None = None
    extensions: Sequence[str] = ()
    auto_only: bool = False
    teams: Path | None = None
    out_of: float | None = None
    on_time: bool = False


class LabCommand:
    """One command on one lab. All that it is given is read first, so that a slip is refused before any change."""

    def __init__(self, folder: Path, lab: str, options: Options) -> None:
        self.course, self.options = Course(folder), options
        self.lab = entered_marks.exam_called(self.course, lab) if options.out_of else self.course.lab(lab)
        LatePenalty(self.course)  # a mistake in it should not come to light only after the marking
        zone = self.course.zone
        self.due = None if options.due is None else read_due_date(options.due, zone)
        self.extensions = [read_extension(typed, zone) for typed in options.extensions]
        self.people = read_class_list(options.class_list) if options.class_list else []
        self.sheet = read_gradesheet(options.gradebook) if options.gradebook else None
        self.teams = read_teams(options.teams) if options.teams else None

    def grade(self, submissions: Path | None, *, replace: bool = False) -> None:
        if submissions and not submissions.exists():
            raise UserError(f"There is no file or folder called {submissions}.")
        is_a_sheet = (
            submissions and submissions.is_file() and submissions.suffix.lower() in entered_marks.SUFFIXES
        )
        if self.options.out_of is not None and not is_a_sheet:
            raise UserError("--out-of goes with a sheet of marks that were given elsewhere.")
        self._refuse_a_stray_column(is_used=bool(is_a_sheet))
        with self.course.lock():
            batch.refuse_if_unsound(self.course, self.course.read_lab(self.lab))
            changes, teams = MarkChanges(self.course, self.lab), (self.teams or {}).values()
            if self.people and (is_a_sheet or not submissions):
                enrol(self.course, self.lab, self.people)
            if submissions and is_a_sheet:
                column = None if self.sheet else self.options.column
                print(entered_marks.enter(self.course, self.lab, submissions, column, self.options.out_of))
            elif submissions:
                intake = take_in(
                    self.course, self.lab, submissions, self.sheet, self.people, teams, force=replace
                )
                print(arrivals(intake), flush=True)
            target = self._prepare()
            done = batch.grade(self.course, self.lab, show_progress=True)
            sys.stderr.writelines(f"{warning}\n" for warning in done.warnings)
            if done.graded or done.unchanged:
                print(f"Checked {len(done.graded)}; {len(done.unchanged)} unchanged.")
            self._report(target, changes)
            from mlcourse.grading.results.assistants import write_assistants_pages

            write_assistants_pages(self.course, [self.lab])

    def export(self) -> None:
        self._refuse_a_stray_column()
        with self.course.lock():
            changes = MarkChanges(self.course, self.lab)
            if self.people:
                enrol(self.course, self.lab, self.people)
            target = self._prepare()
            done = batch.bring_up_to_date(self.course, self.lab, show_progress=True)
            sys.stderr.writelines(f"{warning}\n" for warning in done.warnings)
            if done.graded:
                print(f"Checked {len(done.graded)} again, as the work, the lab or the software had changed.")
            self._report(target, changes)

    def _refuse_a_stray_column(self, *, is_used: bool = False) -> None:
        if self.options.column and not (self.sheet or is_used):
            raise UserError("--column names a column of the LMS's sheet, so please give --gradebook too.")

    def _prepare(self) -> Target | None:
        target = None
        if self.sheet:
            target = find_target(self.course, self.lab, self.sheet, self.options.column)
            target.owners = take_in_sheet(self.course, self.lab, self.sheet, self.teams)
            sys.stdout.writelines(take_excusals(self.course, self.lab, self.sheet, target.column))
        elif self.teams is not None:
            take_in_teams(self.course, self.lab, self.teams)
        if self.due is not None:
            deadlines.set_due_date(self.course, self.lab, self.due)
        if self.options.on_time:
            grants.take_as_on_time(self.course, self.lab, why="given with --on-time")
        for granted in deadlines.extend(self.course, self.lab, self.extensions):
            print(granted)
        return target

    def _report(self, target: Target | None, changes: MarkChanges) -> None:
        marks = ClassMarks(self.course, self.lab, auto_only=self.options.auto_only)
        if marks.auto_only and (not marks.out_of or marks.entered):
            raise UserError(
                f"{self.lab} has no automatic marks for some or all students, so --auto-only would leave nothing."
            )
        print(write_results(marks, target, changes).text())
