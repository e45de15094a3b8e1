"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Any

import typer


def argument(value: str, help: str, default: Any = ...) -> Any:
    return typer.Argument(default, metavar=value, help=help)


def option(name: str, value: str, help: str, default: Any = None) -> Any:
    return typer.Option(default, name, metavar=value, help=help, show_default=False)


def flag(name: str, help: str, default: bool | None = False) -> Any:
    return typer.Option(default, name, help=help, show_default=False)


LAB = argument("LAB", "The lab's name or number, such as 03_kmeans or 3.")
STUDENT = argument("STUDENT", "An id, a name or an email address.")
COURSE = option("--course", "DIR", "The course's folder, if you are not in it.", Path())
GRADEBOOK = option("--gradebook", "FILE", "Your LMS's sheet of marks. A copy is filled in for you to upload.")
COLUMN = option("--column", "TITLE", "The column of that sheet, if its title does not name the lab.")
AUTO_ONLY = flag("--auto-only", "Count the automatic marks alone, without the written answers.")
CLASS_LIST = option(
    "--class-list", "FILE", "A table of ids, names or emails, to show who is missing. Remembered."
)
TEAMS = option("--teams", "FILE", "A class list with a Team or Group column, or none. Remembered.")
DUE = option("--due", "WHEN", 'The due date, as "2026-03-02 17:00" or none. Remembered.')
EXTEND = option(
    "--extend", "WHO=WHEN", 'As "s12=2 days", "s12=2026-03-04 17:00" or s12=none. Repeat for others.'
)
REASON = option("--reason", "WHY", "Kept, with who and when, in the student's history.", ...)
SANDBOX = flag(
    "--require-sandbox/--no-sandbox",
    "--no-sandbox runs students' code with your own rights, for this course on this machine, until "
    "--require-sandbox takes it back.",
    None,
)
