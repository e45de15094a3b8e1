"""The commands that make a course, mark its work and add up its term."""

import gc
from pathlib import Path

import typer

from mlcourse.cli import options
from mlcourse.cli.options import argument, flag, option
from mlcourse.errors import UserError

commands = typer.Typer()


def _remember(folder: Path, sandbox: bool | None) -> None:
    if sandbox is not None:
        from mlcourse.grading.store.course import Course
        from mlcourse.marking.runner.limits import Limits
        from mlcourse.marking.runner.sandbox import choose

        course = Course(folder)
        choose(course.root, course.secret, Limits.from_config(course.config), required=sandbox)


@commands.command()
def init(
    folder: Path = argument("COURSE", "A new or empty folder."),
    demo: bool = flag("--demo", "Add a synthetic class of 30, to try a term with."),
    last: Path | None = option("--from", "LAST", "Begin with that course's labs, rubrics and settings."),
) -> None:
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


@commands.command()
def new(
    name: str = argument("NAME", "The new lab's name, such as 10_preprocessing."),
    folder: Path = options.COURSE,
) -> None:
    """Write a small lab in source/NAME/, with one of each thing to copy."""
    from mlcourse.grading.store.course import Course
    from mlcourse.grading.store.create import create_lab

    notebook, file = create_lab(Course(folder), name)
    print(f"Write the lab and its solutions in {notebook}\nIts inputs, mistakes and hints go in {file}")
    print(f"Then release it: nbgrader generate_assignment {name} --force")


@commands.command()
def grade(
    lab: str = options.LAB,
    submissions: Path | None = argument(
        "SUBMISSIONS",
        "The zip from Canvas, Moodle, Blackboard or Brightspace, or a zip or folder of notebooks named after "
        "their students; or a CSV or xlsx of marks given elsewhere. Without it, what is in submitted/ is marked.",
        None,
    ),
    folder: Path = options.COURSE,
    gradebook: Path | None = options.GRADEBOOK,
    column: str | None = options.COLUMN,
    auto_only: bool = options.AUTO_ONLY,
    class_list: Path | None = options.CLASS_LIST,
    due: str | None = options.DUE,
    extend: list[str] | None = options.EXTEND,
    teams: Path | None = options.TEAMS,
    sandbox: bool | None = options.SANDBOX,
    replace: bool = flag("--replace", "Mark this download even where later work is here."),
    out_of: float | None = option(
        "--out-of", "N", "What a sheet's totals are out of. LAB may then be a new exam's name."
    ),
) -> None:
    """Mark new and changed work. The marks, feedback and class report go in results/LAB/."""
    from mlcourse.grading.workflow import LabCommand, Options

    _remember(folder, sandbox)
    chosen = Options(gradebook, column, class_list, due, extend or (), auto_only, teams, out_of)
    LabCommand(folder, lab, chosen).grade(submissions, replace=replace)


@commands.command()
def export(
    lab: str = options.LAB,
    folder: Path = options.COURSE,
    gradebook: Path | None = options.GRADEBOOK,
    column: str | None = options.COLUMN,
    auto_only: bool = options.AUTO_ONLY,
    class_list: Path | None = options.CLASS_LIST,
    due: str | None = options.DUE,
    extend: list[str] | None = options.EXTEND,
    teams: Path | None = options.TEAMS,
    sandbox: bool | None = options.SANDBOX,
) -> None:
    """Write the results again, after marking by hand. It can fill in the LMS's own sheet.

    Work that has been graded is first marked again if it, the lab or the software has changed since.
    """
    from mlcourse.grading.workflow import LabCommand, Options

    _remember(folder, sandbox)
    chosen = Options(gradebook, column, class_list, due, extend or (), auto_only, teams)
    LabCommand(folder, lab, chosen).export()


@commands.command()
def gradescope(lab: str = options.LAB, folder: Path = options.COURSE) -> None:
    """Write a lab's autograder for Gradescope, as results/LAB/autograder.zip."""
    from mlcourse.grading.gradescope.bundle import write_autograder
    from mlcourse.grading.store.course import Course

    course = Course(folder)
    print(write_autograder(course, course.lab(lab)))


@commands.command()
def mark(
    lab: str = options.LAB,
    files: list[Path] | None = argument("[FILE]...", "With --take, the markers' sheets.", None),
    folder: Path = options.COURSE,
    marker: str = option("--marker", "NAME", "Who is marking. Otherwise the desk asks.", ""),
    group: str = option(
        "--group", "NAME", "Only this group's or tutor's students, as the class list has them.", ""
    ),
    no_launch: bool = flag("--no-launch", "Only print the desk's address."),
    share: str | None = option(
        "--share", "NAME,NAME", "Split the unmarked answers into a spreadsheet for each marker."
    ),
    overlap: str | None = option(
        "--overlap", "PERCENT", "With --share, how many answers go to a second marker."
    ),
    by_group: bool = flag("--by-group", "With --share, give each group to one marker: its tutor, if named."),
    take: bool = flag("--take", "Take the marks from these sheets."),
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


@commands.command()
def term(
    folder: Path = options.COURSE,
    gradebook: Path | None = options.GRADEBOOK,
    column: str | None = option(
        "--column", "TITLE", "The column of that sheet, if it is not called Term total."
    ),
    auto_only: bool = flag("--auto-only", "Leave out the labs' written answers. Exams count whole."),
    class_list: Path | None = options.CLASS_LIST,
    sandbox: bool | None = options.SANDBOX,
) -> None:
    """Add up every graded lab and exam, in results/term.csv and results/term.html.

    Weights, and dropping the lowest, are set in nbgrader_config.py.
    """
    from mlcourse.grading.store.course import Course

    _remember(folder, sandbox)
    course = Course(folder)
    gc.set_threshold(100_000)  # a class's marks would be swept again and again, to find nothing
    from mlcourse.grading.term import add_up

    print(add_up(course, gradebook=gradebook, column=column, class_list=class_list, auto_only=auto_only))
    gc.freeze()  # and once more on the way out


@commands.command()
def excuse(
    student: str = options.STUDENT,
    which: list[str] = argument("LAB...", "Labs or exams, by name or number."),
    reason: str = options.REASON,
    undo: bool = flag("--undo", "Let them count again."),
    folder: Path = options.COURSE,
) -> None:
    """Leave labs or exams out of one student's total."""
    from mlcourse.grading import allowances
    from mlcourse.grading.store.course import Course

    print(allowances.excuse(Course(folder), student, which, reason, undo=undo))


@commands.command()
def extend(
    student: str = options.STUDENT,
    length: str = argument("LENGTH", 'Such as "2 days", or none to end it.'),
    reason: str = options.REASON,
    folder: Path = options.COURSE,
) -> None:
    """Give one student longer for every lab. For one lab, see export --extend."""
    from mlcourse.grading import allowances
    from mlcourse.grading.store.course import Course

    print(allowances.extend(Course(folder), student, length, reason))


@commands.command()
def withdraw(
    student: str = options.STUDENT,
    reason: str = options.REASON,
    undo: bool = flag("--undo", "Put them back."),
    folder: Path = options.COURSE,
) -> None:
    """Take a student who has left off the class. Their work and history are kept."""
    from mlcourse.grading import allowances
    from mlcourse.grading.store.course import Course

    print(allowances.withdraw(Course(folder), student, reason, undo=undo))


@commands.command()
def history(
    student: str = options.STUDENT,
    lab: str | None = argument("[LAB]", "Only this lab or exam.", None),
    folder: Path = options.COURSE,
) -> None:
    """Show every change to one student's marks: who, when, from what, to what and why."""
    from mlcourse.grading.results.appeals import history_in_words
    from mlcourse.grading.store.course import Course

    print(history_in_words(Course(folder), student, lab))


@commands.command()
def site(
    folder: Path = argument("FOLDER", "Where to write it."),
    course: Path | None = option("--course", "DIR", "Publish this course's released labs."),
    exam: str | None = option("--exam", "NAME", "Publish only this exam's blank versions."),
    solutions: bool = flag("--solutions", "Add the worked notebooks."),
    pyodide: Path | None = option(
        "--pyodide", "FOLDER", "Carry this copy of Pyodide, and need no other host."
    ),
) -> None:
    """Write a static site, in which the labs run in the browser with nothing to install."""
    from mlcourse.site import write_site

    print(write_site(folder, course=course, exam=exam, solutions=solutions, pyodide=pyodide))
