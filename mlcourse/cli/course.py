"""The commands that make a course, mark its work and add up its term."""

from pathlib import Path
from typing import Any

import click

from mlcourse.cli import options
from mlcourse.cli.options import PATH, argument, flag, option
from mlcourse.errors import UserError

group = click.Group()


def _remember(folder: Path, sandbox: bool | None) -> None:
    if sandbox is not None:
        from mlcourse.grading.store.course import Course
        from mlcourse.marking.runner.limits import Limits
        from mlcourse.marking.runner.sandbox import choose

        course = Course(folder)
        choose(course.root, course.secret, Limits.from_config(course.config), required=sandbox)


@group.command()
@argument("folder", "COURSE", "A new or empty folder.", type=PATH)
@flag("--demo", "Add a synthetic class of 30, to try a term with.")
@option("--from last", "LAST", "Begin with that course's labs, rubrics and settings.", type=PATH)
def init(folder: Path, demo: bool, last: Path | None) -> None:
    """Make an nbgrader course with every lab in it."""
    from mlcourse.grading.results.assistants import write_assistants_pages
    from mlcourse.grading.store.course import Course
    from mlcourse.grading.store.create import create_course

    if demo and last:
        raise UserError("The demonstration needs the labs as they are installed, so give --demo or --from.")
    news: list[str] = []
    if last:
        from mlcourse.grading.next_year import carry_over

        course, news = carry_over(Course(last, read_only=True), folder)
    else:
        course = create_course(folder)
    write_assistants_pages(course)
    print(f"Made a course of {len(course.labs())} labs in {course.root}.", *news, sep="\n")
    print("The notebooks to give your students are in release/.")
    print("A page for each lab's assistants is in assistants/.")
    if demo:
        from mlcourse.grading.demo import NEXT_STEPS, add_class, add_term

        add_class(course)
        add_term(course)
        print(NEXT_STEPS)


@group.command()
@argument("name", "NAME", "The new lab's name, such as 10_preprocessing.")
@options.COURSE
def new(name: str, folder: Path) -> None:
    """Write a small lab in source/NAME/, with one of each thing to copy."""
    from mlcourse.grading.store.course import Course
    from mlcourse.grading.store.create import create_lab

    notebook, file = create_lab(Course(folder), name)
    print(f"Write the lab and its solutions in {notebook}\nIts inputs, mistakes and hints go in {file}")
    print(f"Then release it: nbgrader generate_assignment {name} --force")


@group.command()
@options.LAB
@argument(
    "submissions",
    "[SUBMISSIONS]",
    "The zip from Canvas, Moodle, Blackboard or Brightspace, or a zip or folder of notebooks named after "
    "their students; or a CSV or xlsx of marks given elsewhere. Without it, what is in submitted/ is marked.",
    type=PATH,
    required=False,
)
@options.for_results
@flag("--replace", "Mark this download even where later work is here.")
@option("--out-of", "N", "What a sheet's totals are out of. LAB may then be a new exam's name.", type=float)
def grade(
    lab: str, submissions: Path | None, folder: Path, sandbox: bool | None, replace: bool, **chosen: Any
) -> None:
    """Mark new and changed work. The marks, feedback and class report go in results/LAB/."""
    from mlcourse.grading.workflow import LabCommand, Options

    _remember(folder, sandbox)
    LabCommand(folder, lab, Options(**chosen)).grade(submissions, replace=replace)


@group.command()
@options.LAB
@options.for_results
def export(lab: str, folder: Path, sandbox: bool | None, **chosen: Any) -> None:
    """Write the results again, after marking by hand. It can fill in the LMS's own sheet.

    Work that has been graded is first marked again if it, the lab or the software has changed since.
    """
    from mlcourse.grading.workflow import LabCommand, Options

    _remember(folder, sandbox)
    LabCommand(folder, lab, Options(**chosen)).export()


@group.command()
@options.LAB
@options.COURSE
def gradescope(lab: str, folder: Path) -> None:
    """Write a lab's autograder for Gradescope, as results/LAB/autograder.zip."""
    from mlcourse.grading.gradescope.bundle import write_autograder
    from mlcourse.grading.store.course import Course

    course = Course(folder)
    print(write_autograder(course, course.lab(lab)))


@group.command()
@options.LAB
@argument("files", "[FILE]...", "With --take, the markers' sheets.", type=PATH, nargs=-1)
@options.COURSE
@option("--marker", "NAME", "Who is marking. Otherwise the desk asks.", default="")
@option("--group", "NAME", "Only this group's or tutor's students, as the class list has them.", default="")
@flag("--no-launch", "Only print the desk's address.")
@option("--share", "NAME,NAME", "Split the unmarked answers into a spreadsheet for each marker.")
@option("--overlap", "PERCENT", "With --share, how many answers go to a second marker.")
@flag("--by-group", "With --share, give each group to one marker: its tutor, if named.")
@flag("--take", "Take the marks from these sheets.")
def mark(
    lab: str,
    files: tuple[Path, ...],
    folder: Path,
    marker: str,
    group: str,
    no_launch: bool,
    share: str | None,
    overlap: str | None,
    by_group: bool,
    take: bool,
) -> None:
    """Mark written answers, one question across the class: in the browser, or on sheets."""
    if take != bool(files):
        raise UserError(f"To take sheets back, run mlcourse mark {lab} --take FILE...")
    if take and share is not None:
        raise UserError("Please give --share or --take, and not both.")
    if (overlap is not None or by_group) and share is None:
        raise UserError(f"{'--by-group' if by_group else '--overlap'} goes with --share.")
    if take and group:
        raise UserError("--take brings back whole sheets, so please leave out --group.")
    from mlcourse.grading.desk import commands as desk

    if files:
        print(desk.take(folder, lab, files))
    elif share is not None:
        print(desk.share(folder, lab, share, overlap, group, by_group=by_group))
    else:
        desk.serve(folder, lab, marker, group, launch=not no_launch)


@group.command()
@options.COURSE
@options.GRADEBOOK
@option("--column", "TITLE", "The column of that sheet, if it is not called Term total.")
@flag("--auto-only", "Leave out the labs' written answers. Exams count whole.")
@options.CLASS_LIST
@options.SANDBOX
def term(folder: Path, sandbox: bool | None, **chosen: Any) -> None:
    """Add up every graded lab and exam, in results/term.csv and results/term.html.

    Weights, and dropping the lowest, are set in nbgrader_config.py.
    """
    from mlcourse.grading.store.course import Course
    from mlcourse.grading.term import add_up

    _remember(folder, sandbox)
    print(add_up(Course(folder), **chosen))


@group.command()
@options.STUDENT
@argument("which", "LAB...", "Labs or exams, by name or number.", nargs=-1, required=True)
@options.REASON
@flag("--undo", "Let them count again.")
@options.COURSE
def excuse(student: str, which: tuple[str, ...], reason: str, undo: bool, folder: Path) -> None:
    """Leave labs or exams out of one student's total."""
    from mlcourse.grading import allowances
    from mlcourse.grading.store.course import Course

    print(allowances.excuse(Course(folder), student, which, reason, undo=undo))


@group.command()
@options.STUDENT
@argument("length", "LENGTH", 'Such as "2 days", or none to end it.')
@options.REASON
@options.COURSE
def extend(student: str, length: str, reason: str, folder: Path) -> None:
    """Give one student longer for every lab. For one lab, see export --extend."""
    from mlcourse.grading import allowances
    from mlcourse.grading.store.course import Course

    print(allowances.extend(Course(folder), student, length, reason))


@group.command()
@options.STUDENT
@options.REASON
@flag("--undo", "Put them back.")
@options.COURSE
def withdraw(student: str, reason: str, undo: bool, folder: Path) -> None:
    """Take a student who has left off the class. Their work and history are kept."""
    from mlcourse.grading import allowances
    from mlcourse.grading.store.course import Course

    print(allowances.withdraw(Course(folder), student, reason, undo=undo))


@group.command()
@options.STUDENT
@argument("lab", "[LAB]", "Only this lab or exam.", required=False)
@options.COURSE
def history(student: str, lab: str | None, folder: Path) -> None:
    """Show every change to one student's marks: who, when, from what, to what and why."""
    from mlcourse.grading.results.appeals import history_in_words
    from mlcourse.grading.store.course import Course

    print(history_in_words(Course(folder), student, lab))


@group.command()
@argument("folder", "FOLDER", "Where to write it.", type=PATH)
@option("--course", "DIR", "Publish this course's released labs.")
@option("--exam", "NAME", "Publish only this exam's blank versions.")
@flag("--solutions", "Add the worked notebooks.")
@option("--pyodide", "FOLDER", "Carry this copy of Pyodide, and need no other host.")
def site(folder: Path, **chosen: Any) -> None:
    """Write a static site, in which the labs run in the browser with nothing to install."""
    from mlcourse.site import write_site

    print(write_site(folder, **chosen))
