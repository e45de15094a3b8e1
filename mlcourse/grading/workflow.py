"""What `mlcourse grade` and `mlcourse export` do, in order."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from mlcourse.errors import UserError
from mlcourse.grading.intake import take_in
from mlcourse.grading.intake.enrol import (
    enrol,
    read_class_list,
    read_gradesheet,
    take_in_sheet,
    take_in_teams,
)
from mlcourse.grading.roster.teams import read_teams
from mlcourse.grading.store.course import Course
from mlcourse.grading.times import course_zone, read_due_date, read_extension

if TYPE_CHECKING:
    from mlcourse.grading.lms.upload import Target
    from mlcourse.grading.results.mark_changes import MarkChanges


@dataclass(frozen=True)
class Options:
    gradebook: Path | None = None
    column: str | None = None
    class_list: Path | None = None
    due: str | None = None
    extensions: Sequence[str] = ()
    auto_only: bool = False
    teams: Path | None = None


class LabCommand:
    """One command on one lab. nbgrader is imported late, so that a slip is refused at once."""

    def __init__(self, folder: Path, lab: str, options: Options) -> None:
        self.course, self.options = Course(folder), options
        self.lab = self.course.lab(lab)
        if options.column and not options.gradebook:
            raise UserError("--column names a column of the LMS's sheet, so please give --gradebook too.")
        zone = course_zone(self.course)
        self.due = None if options.due is None else read_due_date(options.due, zone)
        self.extensions = [read_extension(typed, zone) for typed in options.extensions]
        self.people = read_class_list(options.class_list) if options.class_list else []
        self.sheet = read_gradesheet(options.gradebook) if options.gradebook else None
        self.teams = read_teams(options.teams) if options.teams else None

    def grade(self, submissions: Path | None) -> None:
        if submissions and not submissions.exists():
            raise UserError(f"There is no file or folder called {submissions}.")
        from mlcourse.grading.autograde import batch
        from mlcourse.grading.results import late, summary
        from mlcourse.grading.results.mark_changes import MarkChanges

        late.policy(self.course)  # a mistake in it should not come to light only after the marking
        with self.course.lock():
            moves = MarkChanges(self.course, self.lab)
            if submissions:
                teams = (self.teams or {}).values()
                intake = take_in(self.course, self.lab, submissions, self.sheet, self.people, teams)
                print(summary.arrivals(intake), flush=True)
            elif self.people:
                enrol(self.course, self.lab, self.people)
            target = self._prepare()
            done = batch.grade(self.course, self.lab, show_progress=True)
            for warning in done.warnings:
                print(warning, file=sys.stderr)
            if done.graded or done.unchanged:
                print(f"Marked {len(done.graded)}; {len(done.unchanged)} unchanged.")
            self._report(target, moves)

    def export(self) -> None:
        from mlcourse.grading.autograde import batch
        from mlcourse.grading.results.mark_changes import MarkChanges

        with self.course.lock():
            moves = MarkChanges(self.course, self.lab)
            if self.people:
                enrol(self.course, self.lab, self.people)
            target = self._prepare()
            done = batch.bring_up_to_date(self.course, self.lab, show_progress=True)
            for warning in done.warnings:
                print(warning, file=sys.stderr)
            if done.graded:
                print(f"Marked {len(done.graded)} again, as the work, the lab or the software had changed.")
            self._report(target, moves)

    def _prepare(self) -> "Target | None":
        from mlcourse.grading import deadlines
        from mlcourse.grading.lms.upload import find_target

        target = None
        if self.sheet:
            target = find_target(self.course, self.lab, self.sheet, self.options.column)
            target.owners = take_in_sheet(self.course, self.lab, self.sheet, self.teams)
        elif self.teams is not None:
            take_in_teams(self.course, self.lab, self.teams)
        if self.options.due is not None:
            deadlines.set_due_date(self.course, self.lab, self.due)
        for granted in deadlines.extend(self.course, self.lab, self.extensions):
            print(granted)
        return target

    def _report(self, target: "Target | None", moves: "MarkChanges") -> None:
        from mlcourse.grading.results.write import write_results

        print(
            write_results(self.course, self.lab, target, auto_only=self.options.auto_only, moves=moves).text()
        )
