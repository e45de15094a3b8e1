"""The commands that a student runs."""

import json
from pathlib import Path

import typer

from mlcourse.cli.options import argument, flag, option
from mlcourse.errors import UserError

commands = typer.Typer()


@commands.command()
def start(
    folder: Path = argument("DIR", "Where your copies live.", Path("mlcourse-labs")),
    solutions: bool = flag("--solutions", "Add the worked notebooks, in solutions/."),
    no_launch: bool = flag("--no-launch", "Only copy the labs."),
    source: Path | None = option(
        "--from", "SOURCE", "Your instructor's labs: their release folder, or a zip of it."
    ),
    exchange: Path | None = option(
        "--exchange", "DIR", "Your instructor's nbgrader exchange, if any. Remembered."
    ),
) -> None:
    """Copy the labs and open them in JupyterLab. Your own work is never overwritten."""
    from mlcourse.start import connect, copy_labs, open_in_jupyterlab

    if folder.is_file():
        raise UserError(f"{folder} is a file, so please name a folder for the labs.")
    if exchange:
        connect(folder, exchange)
    print(copy_labs(folder, source, solutions=solutions), flush=True)
    if not no_launch:
        connect(folder)
        raise typer.Exit(open_in_jupyterlab(folder))


@commands.command()
def check(
    notebooks: list[Path] = argument("NOTEBOOK", "Saved lab notebooks."),
    as_json: bool = flag("--json", "Print the results as JSON."),
) -> None:
    """Mark your notebook as the grader will. Exits with 1 unless every check passes."""
    from mlcourse.marking import selfcheck

    results = [selfcheck.as_data(path, selfcheck.check_notebook(path)) for path in notebooks]
    print(json.dumps(results, indent=1) if as_json else "\n\n".join(map(selfcheck.as_text, results)))
    raise typer.Exit(0 if all(result["passed"] for result in results) else 1)
