"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Any

import click

PATH = click.Path(readable=False, path_type=Path)  # Each command checks its own files.


def argument(name: str, shown: str, help: str, **more: Any) -> Any:
    return click.argument(name, metavar=shown, help=help, **more)


def option(name: str, shown: str, help: str, **more: Any) -> Any:
    """Return an option. A second word in `name` is its parameter. What is shown as a file or folder is a Path."""
    kind = PATH if shown in ("FILE", "DIR", "FOLDER") else None
    return click.option(*name.split(), metavar=shown, help=help, **{"type": kind, **more})


def flag(name: str, help: str) -> Any:
    return click.option(*name.split(), is_flag=True, help=help)


LAB = argument("lab", "LAB", "The lab's name or number, such as 03_kmeans or 3.")
STUDENT = argument("student", "STUDENT", "An id, a name or an email address.")
COURSE = option("--course folder", "DIR", "The course's folder, if you are not in it.", default=".")
GRADEBOOK = option("--gradebook", "FILE", "Your LMS's sheet of marks. A copy is filled in for you to upload.")
CLASS_LIST = option(
    "--class-list", "FILE", "A table of ids, names or emails, to show who is missing. Remembered."
)
REASON = option("--reason", "WHY", "Kept, with who and when, in the student's history.", required=True)
SANDBOX = click.option(
    "--require-sandbox/--no-sandbox",
    "sandbox",
    default=None,
    help="--no-sandbox runs students' code with your own rights, for this course on this machine, until "
    "--require-sandbox takes it back.",
)


def for_results(command: Any) -> Any:
    """Add the options that `grade` and `export` share."""
    extend = 'As "s12=2 days", "s12=2026-03-04 17:00" or s12=none. Repeat for others.'
    for add in (
        SANDBOX,
        option("--teams", "FILE", "A class list with a Team or Group column, or none. Remembered."),
        option("--extend extensions", "WHO=WHEN", extend, multiple=True),
        flag("--on-time", "Count work from a plain folder, with no timestamp.txt, as on time."),
        option("--due", "WHEN", 'The due date, as "2026-03-02 17:00" or none. Remembered.'),
        CLASS_LIST,
        flag("--auto-only", "Count the automatic marks alone, without the written answers."),
        option("--column", "TITLE", "The column of that sheet, if its title does not name the lab."),
        GRADEBOOK,
        COURSE,
    ):
        command = add(command)
    return command
