"""What `mlcourse start` does: give a student their own copy of the labs, and open it."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.resources.abc import Traversable
from pathlib import Path
from urllib.parse import quote

from jupyter_core.paths import jupyter_config_path

from mlcourse import labs
from mlcourse.errors import UserError
from mlcourse.files import load_json, save_json, write_atomic
from mlcourse.text import counted, listed, some

SETTINGS = "nbgrader_config.json"
NBGRADERS_OWN = Path("/usr/local/share/nbgrader/exchange")
NO_EXCHANGE = ".exchange"
MAX_ZIP_MB = 1000


@dataclass
class CopiedLabs:
    """What a student's folder holds of their instructor's course."""

    labs: list[str] = field(default_factory=list)
    copied: dict[str, str] = field(default_factory=dict)  # each file's digest, as the course last had it


def copy_labs(folder: Path, source: Path | None = None, *, solutions: bool = False) -> str:
    """Copy the labs of the course at `source`, or else the installed ones, and say what was done."""
    stock = {folder / path.name: path for path in labs.notebooks().values()}
    wanted, said = {}, []
    if source:
        said = _copy_course(folder, source)
    elif (folder / labs.LISTING).exists():
        said = ["For your course's new labs, add --from and its folder or zip."]
    elif _settings(folder).get("Exchange", {}).get("root", NO_EXCHANGE) != NO_EXCHANGE:
        said = ["Fetch each lab from Nbgrader ▸ Assignment List, and work in the folder that it makes."]
    else:
        wanted, stock = stock, {}
    # Beside the course's own copy of a lab, a second one would be filled in and never handed in.
    for copy in filter(Path.exists, stock):
        if copy.read_bytes() == stock[copy].read_bytes():
            copy.unlink()
        else:
            said.append(
                f"{copy.name} is not your course's copy: move your answers to the one in {copy.stem}/."
            )
    if solutions:
        wanted |= {folder / "solutions" / path.name: path for path in labs.notebooks(solutions=True).values()}
    new = [copy for copy in wanted if not copy.exists()]
    for copy in new:
        write_atomic(copy, wanted[copy].read_bytes())
    copied = f": {len(new)} copied, and any already there left as they were" if wanted else ""
    return "\n".join([f"Your labs are in {folder.resolve()}{copied}.", *said])


def _copy_course(folder: Path, source: Path) -> list[str]:
    """Copy each file that is new, or that the course has changed and the student has not."""
    old = load_json(folder / labs.LISTING, CopiedLabs, "delete it, and try again") or CopiedLabs()
    try:
        released = _released_labs(_opened(source), source.resolve().stem)
        files = {path: content for lab in released for path, content in _files(released[lab], lab)}
    except (zipfile.BadZipFile, RuntimeError, EOFError) as error:
        raise UserError(f"{source} is not a folder, or a zip file that can be read: {error}.") from error
    if not released:
        raise UserError(f"{source} has no labs in it. Give the course's release folder, or a zip of that.")
    kept, new = [], [lab for lab in released if not (folder / lab).exists()]
    for path, content in files.items():
        copy, digest = folder / path, sha256(content).hexdigest()
        if not copy.exists() or sha256(copy.read_bytes()).hexdigest() == old.copied.get(path):
            write_atomic(copy, content)
        elif digest != old.copied.get(path) and copy.read_bytes() != content:
            write_atomic(folder / "updates" / path, content)
            kept.append(path)
        old.copied[path] = digest
    # One lab's folder or zip adds to the course, and a whole course replaces the list.
    save_json(
        folder / labs.LISTING,
        CopiedLabs(sorted({*released, *(old.labs if len(released) == 1 else ())}), old.copied),
    )
    said = [f"{counted(len(new), 'new lab')}: {some(new)}." if new else "There are no new labs."]
    if kept:
        said.append(
            f"The course has changed {listed(kept)}. Yours is as you left it, and the new one is in updates/."
        )
    return said


def _opened(source: Path) -> Traversable:
    if source.is_dir():
        return source.resolve()
    if not source.exists():
        raise UserError(f"There is no folder or zip file called {source}.")
    archive = zipfile.ZipFile(source)
    if sum(entry.file_size for entry in archive.infolist()) > MAX_ZIP_MB * 2**20:
        raise UserError(f"{source} holds more than {MAX_ZIP_MB:,} MB, which is too much for a course.")
    return zipfile.Path(archive)


def _released_labs(place: Traversable, name: str) -> dict[str, Traversable]:
    """Find the labs in a course, its release folder, one lab's folder, or a folder round one of those."""
    inside = {one.name: one for one in _entries(place)}
    if "release" in inside and inside["release"].is_dir():
        return _released_labs(inside["release"], "release")
    if isinstance(place, Path) and place.name == "source" and (place.parent / "nbgrader_config.py").exists():
        raise UserError(f"{place} holds the answers. Give {place.with_name('release')} in its place.")
    if notebooks := [one.removesuffix(".ipynb") for one in inside if one.endswith(".ipynb")]:
        return {notebooks[0] if len(notebooks) == 1 and not place.name else name: place}
    folders = {name: one for name, one in inside.items() if one.is_dir()}
    if len(folders) == 1:
        name, only = folders.popitem()
        return _released_labs(only, name)
    if isinstance(place, Path):
        return {lab: folders[lab] for lab in labs.released_in(place)}
    return {
        lab: one
        for lab, one in folders.items()
        if any(file.name.endswith(".ipynb") for file in _entries(one)) and not (one / labs.DROPPED).is_file()
    }


def _entries(place: Traversable) -> list[Traversable]:
    """List a folder, without what is hidden or private, or has a name that could lead out of it."""
    unwanted = (".", "__", "private_")
    return [
        one
        for one in place.iterdir()
        if one.name and not (one.name.startswith(unwanted) or {"\\", ":"} & {*one.name})
    ]


def _files(place: Traversable, path: str) -> Iterator[tuple[str, bytes]]:
    if place.is_file():
        yield path, place.read_bytes()
    else:
        for one in _entries(place):
            yield from _files(one, f"{path}/{one.name}")


def connect(folder: Path, exchange: Path | None = None) -> None:
    """Use the instructor's `exchange` from now on. Where there is none, an empty one keeps errors off the list."""
    if exchange and sys.platform == "win32":
        raise UserError("nbgrader's exchange does not work on Windows. Ask your instructor how to hand in.")
    if exchange and not exchange.is_dir():
        raise UserError(f"There is no folder called {exchange}. Ask your instructor where the exchange is.")
    places = [folder, *map(Path, jupyter_config_path())]
    if not exchange and (NBGRADERS_OWN.exists() or any(any(one.glob("nbgrader_config.*")) for one in places)):
        return
    if not exchange:
        (folder / NO_EXCHANGE).mkdir(parents=True, exist_ok=True)
    settings = _settings(folder) or {"CourseDirectory": {"course_id": "mlcourse"}}
    settings.setdefault("Exchange", {})["root"] = str(exchange.resolve()) if exchange else NO_EXCHANGE
    save_json(folder / SETTINGS, settings)


def _settings(folder: Path) -> dict[str, dict]:
    return load_json(folder / SETTINGS, dict[str, dict], "delete it, and try again") or {}


def open_in_jupyterlab(folder: Path) -> int:
    """Run JupyterLab until it is shut down, and return its exit code."""
    # With -P, a student's own random.py cannot take the place of Python's.
    command = [sys.executable, "-P", "-m", "jupyterlab", f"--ServerApp.root_dir={folder.resolve()}"]
    places = [folder, *(folder / lab for lab in labs.labs_in(folder) if lab != "solutions")]
    for first in [path for place in places for path in labs.notebooks_in(place)][:1]:
        command.append(f"--LabApp.default_url=/lab/tree/{quote(first.relative_to(folder).as_posix())}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")  # as in most containers
    # JupyterLab's terminal needs to find `mlcourse check`, even if the environment was never activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if os.name == "posix" and not (sys.stdin and sys.stdin.isatty()):
        # JupyterLab would otherwise start a login shell, which may set the path afresh.
        command.append(
            f"--ServerApp.terminado_settings={ {'shell_command': [os.environ.get('SHELL', 'sh')]} }"
        )
    server = subprocess.Popen(command, cwd=folder, env=os.environ | {"PATH": path})
    while True:
        # Ctrl-C reaches JupyterLab too, which asks before it stops.
        with suppress(KeyboardInterrupt):
            return server.wait()
