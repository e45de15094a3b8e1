"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

LabName = Annotated[
    str, typer.Argument(metavar="LAB", help="The lab's name or number, such as 03_kmeans or 3.")
]


def option(name: str, value: str, help: str) -> Any:
    return typer.Option(name, metavar=value, help=help, show_default=False)


CourseFolder = Annotated[Path, option("--course", "DIR", "The course's folder, if you are not in it.")]
Gradebook = Annotated[
    Path | None,
    option(
        "--gradebook",
        "FILE",
        "The sheet of marks downloaded from your LMS. A copy is filled in for you to upload.",
    ),
]
Column = Annotated[
    str | None, option("--column", "TITLE", "The column of that sheet, if its title does not name the lab.")
]
Sandbox = Annotated[
    bool | None,
    typer.Option(
        "--require-sandbox/--no-sandbox",
        help="--no-sandbox runs students' code with your own rights. It is remembered for this course on this "
        "machine, until --require-sandbox takes it back.",
        show_default=False,
    ),
]
AutoOnly = Annotated[
    bool, typer.Option("--auto-only", help="Count the automatic marks alone, without the written answers.")
]
ClassList = Annotated[
    Path | None,
    option(
        "--class-list", "FILE", "A CSV or xlsx of ids, names or emails, to show who is missing. Remembered."
    ),
]
TeamList = Annotated[
    Path | None,
    option(
        "--teams", "FILE", "For group work: a class list with a Team or Group column, or none. Remembered."
    ),
]
Due = Annotated[
    str | None,
    option(
        "--due",
        "WHEN",
        'The due date, as "2026-03-02 17:00" or none. Remembered. The time zone and the late penalty are in '
        "nbgrader_config.py.",
    ),
]
Extend = Annotated[
    list[str] | None,
    option(
        "--extend",
        "WHO=WHEN",
        'An extension, as "s1234=2 days", "Full Name=2026-03-04 17:00" or s1234=none. Repeat it for others. '
        "Remembered.",
    ),
]
Student = Annotated[str, typer.Argument(metavar="STUDENT", help="An id, a name or an email address.")]
Reason = Annotated[str, option("--reason", "WHY", "Kept, with who and when, in the student's history.")]
