"""The labs that ship with the package, and a student's own copy of them."""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mlcourse.errors import UserError

_PACKAGE = Path(__file__).parent


def folder_of(*, solutions: bool) -> Path:
    name = "solutions" if solutions else "notebooks"
    # A wheel carries them inside the package; a checkout keeps them beside it.
    return _PACKAGE / name if (_PACKAGE / name).is_dir() else _PACKAGE.parent / name


def notebooks(*, solutions: bool = False) -> dict[str, Path]:
    """Each lab's notebook by name, in teaching order."""
    return {path.stem: path for path in sorted(folder_of(solutions=solutions).glob("*.ipynb"))}


def lab_called(typed: str, labs: Sequence[str]) -> str:
    """The lab that someone means by its name, its file name or its number."""
    if typed in labs:
        return typed
    wanted = typed.strip().rstrip("/\\").lower().removesuffix(".ipynb")
    matches = [lab for lab in labs if wanted == lab.lower() or _number(wanted) == _number(lab.split("_")[0])]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UserError(f"{typed!r} could mean {' or '.join(matches)}, so please give the whole name.")
    raise UserError(f"There is no lab called {typed!r}; the labs are {', '.join(labs) or 'all missing'}.")


def _number(text: str) -> float:
    return int(text) if text.isdecimal() else float("nan")


def copy_labs(folder: Path, *, solutions: bool = False) -> list[Path]:
    """Copy each lab that is not in the folder yet, and return the new files."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file, so please name a folder for the labs.")
    copies = {folder / path.name: path for path in notebooks().values()}
    if solutions:
        copies |= {folder / "solutions" / path.name: path for path in notebooks(solutions=True).values()}
    new = [copy for copy in copies if not copy.exists()]
    for copy in new:
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(copies[copy], copy)
    return new


def put_programs_on_the_path() -> None:
    """Let those installed with mlcourse be found by name, even where the environment has not been activated."""
    folder, path = sysconfig.get_path("scripts"), os.get_exec_path()
    if path[:1] != [folder]:
        os.environ["PATH"] = os.pathsep.join([folder, *path])


def open_in_jupyterlab(folder: Path) -> int:
    """Run JupyterLab until it is shut down, and return its exit code."""
    # With -P, a student's own random.py cannot take the place of Python's.
    command = [sys.executable, "-P", "-m", "jupyterlab", f"--ServerApp.root_dir={folder.resolve()}"]
    command.append(f"--LabApp.default_url=/lab/tree/{next(iter(notebooks()))}.ipynb")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")  # as in most containers
    put_programs_on_the_path()  # for `mlcourse check` in JupyterLab's terminal
    if os.name == "posix" and not (sys.stdin and sys.stdin.isatty()):
        # JupyterLab would otherwise start a login shell, which may set the path afresh.
        command.append(
            f"--ServerApp.terminado_settings={ {'shell_command': [os.environ.get('SHELL', 'sh')]} }"
        )
    server = subprocess.Popen(command, cwd=folder)
    while True:
        # Ctrl-C reaches JupyterLab too, which asks before it stops.
        with suppress(KeyboardInterrupt):
            return server.wait()
