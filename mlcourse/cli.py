"""The `mlcourse` command. Each command is a call into the library, imported late to start quickly."""

import errno
import gc
import json
import sys
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any

import typer

from mlcourse import labs
from mlcourse.errors import Problem

app = typer.Typer(
    help="Learn and teach the perceptron, k-means, hierarchical clustering and self-organising maps.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

LabName = Annotated[
    str, typer.Argument(metavar="LAB", help="The lab's name or number, such as 03_kmeans or 3.")
]


def _option(name: str, value: str, help: str) -> Any:
    return typer.Option(name, metavar=value, help=help, show_default=False)


CourseFolder = Annotated[Path, _option("--course", "DIR", "The course's folder, if you are not in it.")]
Gradebook = Annotated[
    Path | None,
    _option(
        "--gradebook",
        "FILE",
        "The sheet of marks downloaded from your LMS. A copy is filled in for you to upload.",
    ),
]
Column = Annotated[
    str | None, _option("--column", "TITLE", "The column of that sheet, if its title does not name the lab.")
]
AutoOnly = Annotated[
    bool, typer.Option("--auto-only", help="Count the automatic marks alone, without the written answers.")
]
ClassList = Annotated[
    Path | None,
    _option(
        "--class-list", "FILE", "A CSV or xlsx of ids, names or emails, to show who is missing. Remembered."
    ),
]
TeamList = Annotated[
    Path | None,
    _option(
        "--teams", "FILE", "For group work: a class list with a Team or Group column, or none. Remembered."
    ),
]
Due = Annotated[
    str | None,
    _option(
        "--due",
        "WHEN",
        'The due date, as "2026-03-02 17:00" or none. Remembered. The time zone and the late penalty are in '
        "nbgrader_config.py.",
    ),
]
Extend = Annotated[
    list[str] | None,
    _option(
        "--extend",
        "WHO=WHEN",
        'An extension, as "s1234=2 days", "Full Name=2026-03-04 17:00" or s1234=none. Repeat it for others. '
        "Remembered.",
    ),
]
Student = Annotated[str, typer.Argument(metavar="STUDENT", help="An id, a name or an email address.")]
Reason = Annotated[str, _option("--reason", "WHY", "Kept, with who and when, in the student's history.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        print("mlcourse", metadata.version("mlcourse"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    pass


@app.command()
def start(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where your copies live.")] = Path(
        "mlcourse-labs"
    ),
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Add the worked notebooks, in solutions/.")
    ] = False,
    no_launch: Annotated[bool, typer.Option("--no-launch", help="Only copy the labs.")] = False,
    exchange: Annotated[
        Path | None, _option("--exchange", "DIR", "Your instructor's nbgrader exchange, if any. Remembered.")
    ] = None,
) -> None:
    """Copy the labs and open them in JupyterLab. Your own work is never overwritten."""
    from mlcourse.exchange import connect

    new = labs.copy_labs(folder, solutions=solutions)
    if exchange or not no_launch:
        connect(folder, exchange)
    print(
        f"Your labs are in {folder.resolve()}: {len(new)} copied, and any already there left as they were.",
        flush=True,
    )
    if not no_launch:
        raise typer.Exit(labs.open_in_jupyterlab(folder))


@app.command()
def check(
    notebooks: Annotated[list[Path], typer.Argument(metavar="NOTEBOOK", help="Saved lab notebooks.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Mark your notebook as the grader will. Exits with 1 unless every check passes."""
    from mlcourse.grading.marking import selfcheck

    results = [selfcheck.as_data(path, selfcheck.check_notebook(path)) for path in notebooks]
    print(json.dumps(results, indent=1) if as_json else "\n\n".join(map(selfcheck.as_text, results)))
    raise typer.Exit(0 if all(result["passed"] for result in results) else 1)


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="COURSE", help="A new or empty folder.")],
    demo: Annotated[
        bool, typer.Option("--demo", help="Add a synthetic class of 30, to try a term with.")
    ] = False,
    last: Annotated[
        Path | None,
        _option(
            "--from", "LAST", "Begin with that course's labs, rubrics and settings, and none of its students."
        ),
    ] = None,
) -> None:
    """Make an nbgrader course with every lab in it."""
    from mlcourse.grading.results.assistants import write_assistants_pages
    from mlcourse.grading.store.course import Course

    if demo and last:
        raise Problem(
            "The demonstration class needs the labs as they are installed, so leave out --demo or --from."
        )
    news: list[str] = []
    if last:
        from mlcourse.grading.term.next_year import carry_over

        course, news = carry_over(Course(last), folder)
    else:
        course = Course.create(folder)
    write_assistants_pages(course)
    print(f"Made a course of {len(course.labs())} labs in {course.root}.", *news, sep="\n")
    print("The notebooks to give your students are in release/.")
    print("A page for each lab's assistants is in assistants/.")
    if demo:
        from mlcourse.grading.demo.demo import NEXT_STEPS, add_class
        from mlcourse.grading.demo.other_weeks import add_term

        add_class(course)
        add_term(course)
        print(NEXT_STEPS)


@app.command()
def grade(
    lab: LabName,
    submissions: Annotated[
        Path | None,
        typer.Argument(
            metavar="SUBMISSIONS",
            help="The zip from Canvas, Moodle, Blackboard or Brightspace, or a zip or folder of notebooks named after "
            "their students. Without it, what is already in the course's submitted/ is marked.",
        ),
    ] = None,
    folder: CourseFolder = Path(),
    gradebook: Gradebook = None,
    column: Column = None,
    auto_only: AutoOnly = False,
    class_list: ClassList = None,
    due: Due = None,
    extend: Extend = None,
    teams: TeamList = None,
    require_sandbox: Annotated[
        bool, typer.Option("--require-sandbox", help="Refuse to run students' code without bubblewrap.")
    ] = False,
) -> None:
    """Mark new and changed work. The marks, feedback and class report go in results/LAB/."""
    from mlcourse.grading.workflow import Options, Run

    options = Options(gradebook, column, class_list, due, extend or (), auto_only, teams)
    Run(folder, lab, options).grade(submissions, require_sandbox=require_sandbox)


@app.command()
def export(
    lab: LabName,
    folder: CourseFolder = Path(),
    gradebook: Gradebook = None,
    column: Column = None,
    auto_only: AutoOnly = False,
    class_list: ClassList = None,
    due: Due = None,
    extend: Extend = None,
    teams: TeamList = None,
) -> None:
    """Write the results again, after marking by hand. It can fill in the LMS's own sheet.

    Work that has been graded is first marked again if it, the lab or the software has changed since.
    """
    from mlcourse.grading.workflow import Options, Run

    Run(folder, lab, Options(gradebook, column, class_list, due, extend or (), auto_only, teams)).export()


@app.command()
def gradescope(lab: LabName, folder: CourseFolder = Path()) -> None:
    """Write a lab's autograder for Gradescope, as results/LAB/autograder.zip."""
    from mlcourse.grading.gradescope.bundle import write_autograder
    from mlcourse.grading.store.course import Course

    course = Course(folder)
    print(write_autograder(course, course.lab(lab)))


@app.command()
def exam(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it, such as midterm.")],
    versions: Annotated[int, _option("--versions", "N", "How many versions: one for each student.")],
    which: Annotated[str | None, _option("--labs", "LABS", "The labs to examine, as 1-5 or 1,3,7.")] = None,
    minutes: Annotated[int, _option("--minutes", "N", "How long it lasts; 50 unless given.")] = 50,
    kinds: Annotated[
        str | None, _option("--kinds", "NAME,NAME", "Ask exactly these. mlcourse kinds lists them.")
    ] = None,
    written: Annotated[
        Path | None, _option("--written", "FILE", "Written questions to add, in Markdown.")
    ] = None,
    folder: CourseFolder = Path(),
) -> None:
    """Set an exam in many versions, as notebooks and as papers to print. It goes in exams/NAME/."""
    from mlcourse.grading.papers.setting import set_exam
    from mlcourse.grading.store.course import Course

    print(set_exam(Course(folder), name, versions, labs=which, minutes=minutes, kinds=kinds, written=written))


@app.command()
def kinds() -> None:
    """List the drawn questions and coding twists that an exam can ask."""
    from mlcourse.bank import KINDS, TWISTS, Kind, Twist
    from mlcourse.words import counted

    bank: list[Kind | Twist] = [*KINDS.values(), *TWISTS.values()]
    for lab in sorted({one.lab for one in bank}):
        print(lab)
        for one in (one for one in bank if one.lab == lab):
            how = "by hand" if isinstance(one, Kind) else "coding"
            print(
                f"  {one.name:<28}{how:<9}{counted(one.marks, 'mark'):<8}{one.minutes:>3g} min  {one.title}"
            )


@app.command()
def mark(
    lab: LabName,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="With --take, the markers' sheets.")
    ] = None,
    folder: CourseFolder = Path(),
    marker: Annotated[str, _option("--marker", "NAME", "Who is marking. Otherwise the desk asks.")] = "",
    group: Annotated[
        str, _option("--group", "NAME", "Only this group's or tutor's students, as the class list has them.")
    ] = "",
    no_launch: Annotated[bool, typer.Option("--no-launch", help="Only print the desk's address.")] = False,
    share: Annotated[
        str | None,
        _option("--share", "NAME,NAME", "Deal the answers that wait into marking/LAB/NAME.xlsx."),
    ] = None,
    overlap: Annotated[
        str | None, _option("--overlap", "PERCENT", "With --share, how many answers go to a second marker.")
    ] = None,
    by_group: Annotated[
        bool,
        typer.Option("--by-group", help="With --share, give each group to one marker: its tutor, if named."),
    ] = False,
    take: Annotated[bool, typer.Option("--take", help="Take the marks from these sheets.")] = False,
) -> None:
    """Mark written answers, one question across the class: in the browser, or on sheets."""
    if take != bool(files):
        raise Problem(f"To take sheets back, run mlcourse mark {lab} --take FILE...")
    if take and share is not None:
        raise Problem("Please give --share or --take, and not both.")
    if (overlap is not None or by_group) and share is None:
        raise Problem(f"{'--by-group' if by_group else '--overlap'} goes with --share.")
    if take and group:
        raise Problem("--take brings back whole sheets, so please leave out --group.")
    from mlcourse.grading.desk import commands

    if files:
        print(commands.take(folder, lab, files))
    elif share is not None:
        print(commands.share(folder, lab, share, overlap, group, by_group=by_group))
    else:
        commands.serve(folder, lab, marker, group, launch=not no_launch)


@app.command()
def term(
    folder: CourseFolder = Path(),
    gradebook: Gradebook = None,
    column: Annotated[
        str | None, _option("--column", "TITLE", "The column of that sheet, if it is not called Term total.")
    ] = None,
    auto_only: Annotated[
        bool, typer.Option("--auto-only", help="Leave out the labs' written answers. Exams count whole.")
    ] = False,
    class_list: ClassList = None,
) -> None:
    """Add up every graded lab and exam, in results/term.csv and results/term.html.

    Weights, and dropping the lowest, are set in nbgrader_config.py.
    """
    from mlcourse.grading.store.course import Course

    course = Course(folder)
    gc.set_threshold(100_000)  # a class's marks would be swept again and again, to find nothing
    from mlcourse.grading.term.closing import add_up

    print(add_up(course, gradebook=gradebook, column=column, class_list=class_list, auto_only=auto_only))
    gc.freeze()  # and once more on the way out


@app.command()
def excuse(
    student: Student,
    which: Annotated[list[str], typer.Argument(metavar="LAB...", help="Labs or exams, by name or number.")],
    reason: Reason,
    undo: Annotated[bool, typer.Option("--undo", help="Let them count again.")] = False,
    folder: CourseFolder = Path(),
) -> None:
    """Leave labs or exams out of one student's total."""
    from mlcourse.grading.store.course import Course
    from mlcourse.grading.term import granting

    print(granting.excuse(Course(folder), student, which, reason, undo=undo))


@app.command()
def extend(
    student: Student,
    length: Annotated[str, typer.Argument(metavar="LENGTH", help='Such as "2 days", or none to end it.')],
    reason: Reason,
    folder: CourseFolder = Path(),
) -> None:
    """Give one student longer for every lab. For one lab, see export --extend."""
    from mlcourse.grading.store.course import Course
    from mlcourse.grading.term import granting

    print(granting.extend(Course(folder), student, length, reason))


@app.command()
def history(
    student: Student,
    lab: Annotated[str | None, typer.Argument(metavar="[LAB]", help="Only this lab or exam.")] = None,
    folder: CourseFolder = Path(),
) -> None:
    """Show every change to one student's marks: who, when, from what, to what and why."""
    from mlcourse.grading.desk.appeals import history_in_words
    from mlcourse.grading.store.course import Course

    print(history_in_words(Course(folder), student, lab))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]  # an old Windows console has no η
    # jsonschema spends seconds loading this optional parser of web addresses, which notebooks do not need.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    try:
        app()
    except Problem as problem:
        sys.exit(str(problem))
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            where = f" that holds {error.filename}" if error.filename else ""
            sys.exit(f"The disk{where} is full. Free some space, and run this again.")
        sys.exit(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.")
