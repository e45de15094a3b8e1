"""The `mlcourse` command. Each command is a call into the library, imported late to start quickly."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from mlcourse import bundled
from mlcourse.problem import Problem

app = typer.Typer(
    help="Learn and teach the perceptron, k-means, hierarchical clustering and self-organising maps.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

LabName = Annotated[
    str, typer.Argument(metavar="LAB", help="The lab's name or number, such as 03_kmeans or 3.")
]
CourseFolder = Annotated[Path, typer.Option("--course", help="The folder that mlcourse init made.")]


@app.command()
def start(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where your copies live.")] = Path(
        "mlcourse-labs"
    ),
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Add the worked notebooks, in solutions/.")
    ] = False,
    no_launch: Annotated[bool, typer.Option("--no-launch", help="Only copy the labs.")] = False,
) -> None:
    """Copy the labs, never over your own work, and open them in JupyterLab."""
    new = bundled.copy_labs(folder, solutions=solutions)
    print(
        f"Your labs are in {folder.resolve()}: {len(new)} copied, and any already there left as they were.",
        flush=True,
    )
    if not no_launch:
        raise typer.Exit(bundled.open_in_jupyterlab(folder))


@app.command()
def check(
    notebooks: Annotated[list[Path], typer.Argument(metavar="NOTEBOOK...", help="Saved lab notebooks.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Mark your notebook as the grader will. Exits with 1 unless every check passes."""
    from mlcourse.grading import selfcheck

    results = [selfcheck.as_data(path, selfcheck.check_notebook(path)) for path in notebooks]
    print(json.dumps(results, indent=1) if as_json else "\n\n".join(map(selfcheck.as_text, results)))
    raise typer.Exit(0 if all(result["passed"] for result in results) else 1)


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="COURSE", help="A new or empty folder.")]) -> None:
    """Make an nbgrader course with every lab in it."""
    from mlcourse.grading.course import Course

    course = Course.create(folder)
    print(
        f"Made a course of {len(course.labs())} labs in {course.root}. The students' notebooks are in release/."
    )


@app.command()
def grade(
    lab: LabName,
    folder: CourseFolder = Path(),
    require_sandbox: Annotated[
        bool, typer.Option("--require-sandbox", help="Refuse to run students' code without bubblewrap.")
    ] = False,
) -> None:
    """Mark a lab's new and changed submissions."""
    from mlcourse.grading.course import Course

    course = Course(folder)
    lab = course.lab(lab)

    from mlcourse.grading import batch

    done = batch.grade(course, lab, require_sandbox=require_sandbox, show_progress=True)
    for warning in done.warnings:
        print(warning, file=sys.stderr)
    print(f"Marked {len(done.graded)}; {len(done.unchanged)} unchanged.")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]  # an old Windows console has no η
    try:
        app()
    except Problem as problem:
        sys.exit(str(problem))
    except OSError as error:
        sys.exit(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.")
