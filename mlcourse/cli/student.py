"""The commands that a student runs."""

import json
import sys
from pathlib import Path

import click

from mlcourse.cli.options import PATH, argument, flag, option
from mlcourse.errors import UserError

group = click.Group()


@group.command()
@argument("folder", "[DIR]", "Where your copies live.", type=PATH, default="mlcourse-labs")
@flag("--solutions", "Add the worked notebooks, in solutions/.")
@flag("--no-launch", "Only copy the labs.")
@option("--from source", "SOURCE", "Your instructor's labs: their release folder, or a zip of it.", type=PATH)
@option("--exchange", "DIR", "Your instructor's nbgrader exchange, if any. Remembered.")
def start(folder: Path, solutions: bool, no_launch: bool, source: Path | None, exchange: Path | None) -> None:
    """Copy the labs and open them in JupyterLab. Your own work is never overwritten."""
    from mlcourse.start import connect, copy_labs, open_in_jupyterlab

    if folder.is_file():
        raise UserError(f"{folder} is a file, so please name a folder for the labs.")
    if exchange:
        connect(folder, exchange)
    print(copy_labs(folder, source, solutions=solutions), flush=True)
    if not no_launch:
        connect(folder)
        sys.exit(open_in_jupyterlab(folder))


@group.command()
@argument("notebooks", "NOTEBOOK...", "Saved lab notebooks.", type=PATH, nargs=-1, required=True)
@flag("--json as_json", "Print the results as JSON.")
def check(notebooks: tuple[Path, ...], as_json: bool) -> None:
    """Mark your notebook as the grader will. Exits with 1 unless every check passes."""
    from mlcourse.marking import selfcheck

    results = [selfcheck.as_data(path, selfcheck.check_notebook(path)) for path in notebooks]
    print(json.dumps(results, indent=1) if as_json else "\n\n".join(map(selfcheck.as_text, results)))
    sys.exit(0 if all(result["passed"] for result in results) else 1)
