"""The `mlcourse` command. Each command is a call into the library, imported late to start quickly."""

import errno
import gc
import sys

import click

from mlcourse.cli import course, exams, student
from mlcourse.errors import UserError


class _InOrderOfUse(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


app = _InOrderOfUse(
    "mlcourse",
    {**student.group.commands, **course.group.commands, **exams.group.commands},
    help="Learn and teach the perceptron, k-means, hierarchical clustering and self-organising maps.",
)
click.version_option(package_name="mlcourse", message="mlcourse %(version)s", help="Show the version.")(app)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]  # an old Windows console has no η
    # jsonschema spends seconds loading this optional parser of web addresses, which notebooks do not need.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    gc.set_threshold(100_000)  # Libraries and marks would be swept again and again, to find nothing,
    try:
        app()
    except UserError as problem:
        sys.exit(str(problem))
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            where = f" that holds {error.filename}" if error.filename else ""
            sys.exit(f"The disk{where} is full. Free some space, and run this again.")
        sys.exit(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.")
    finally:
        gc.freeze()  # and once more on the way out.
