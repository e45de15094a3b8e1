"""The `mlcourse` command. Each command is a call into the library, imported late to start quickly."""

import errno
import sys
from importlib import metadata
from typing import Annotated

import typer

from mlcourse.cli import course, exams, student
from mlcourse.errors import UserError

app = typer.Typer(
    help="Learn and teach the perceptron, k-means, hierarchical clustering and self-organising maps.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for group in (student, course, exams):
    app.add_typer(group.commands)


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


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]  # an old Windows console has no η
    # jsonschema spends seconds loading this optional parser of web addresses, which notebooks do not need.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    try:
        app()
    except UserError as problem:
        sys.exit(str(problem))
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            where = f" that holds {error.filename}" if error.filename else ""
            sys.exit(f"The disk{where} is full. Free some space, and run this again.")
        sys.exit(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.")
