"""The sandboxes that a student's process can start in. A class's code runs in one that has been proved, or where its
instructor has chosen to do without.
"""

import compileall
import hashlib
import json
import os
import platform
import shutil
import site
import socket
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.marking.runner.limits import Limits

PACKAGE = Path(__file__).resolve().parents[2]
# What Python and its libraries need of the system. Everything else is out of reach.
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"]
INSTALLATION = ["bin", "lib", "lib64", "pyvenv.cfg", "share/jupyter/kernels"]
if sys.platform == "darwin":
    SYSTEM += ["/System/Library", "/System/Volumes/Preboot/Cryptexes", "/Library/Apple", "/Library/Fonts"]
    SYSTEM += ["/opt/homebrew/Cellar", "/var/db/dyld", "/var/db/timezone", "/etc/apache2/mime.types"]
    INSTALLATION += ["Python", "Python3", "Resources"]
INHERITED = ["SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"]
NOBODY = 65534
# Collecting garbage while the libraries load finds none. The worker turns it on again.
START = f"import gc; gc.disable(); from {__package__}.worker import Worker; Worker().serve()"

# Those to try, best first. Gradescope's container adds "nobody", a user who may open nothing of root's.
BACK_ENDS = {"linux": ["bubblewrap", "landlock"], "darwin": ["sandbox-exec"]}.get(sys.platform, [])

SEATBELT = """(version 1) (deny default)
(allow process-fork process-exec file-read-metadata ipc-posix-sem sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow signal process-info* (target same-sandbox))
(allow file-read* file-map-executable {visible} {scratch})
(allow file-read* (literal "/") (literal {parent}) (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write* (literal "/dev/null") {scratch})
(allow system-socket (socket-domain AF_UNIX))
(allow network-bind network-inbound network-outbound {scratch})
"""
# A sandbox is "preferred" for one's own notebook, which runs without one where none works.
Policy = Literal["required", "preferred", "off"]

_REMEDIES = {
    "win32": "Grade under WSL2 (wsl --install), where mlcourse has a sandbox.",
    "linux": "Install bubblewrap and allow it user namespaces, or use Linux 5.13 or later, with libseccomp.",
}
REFUSAL = f"""\
No sandbox works on this machine, so no student's code was run. To go on, do one of these:
  {_REMEDIES.get(sys.platform, "Grade on Linux, in a virtual machine if need be. On Windows, use WSL2.")}
  Mark on Gradescope: mlcourse gradescope LAB.
  Run mlcourse grade LAB --no-sandbox. Students' code can then read and change whatever you can.
  That is remembered for this course on this machine, until you give --require-sandbox."""


def back_ends() -> list[str]:
    """Return the sandboxes to try. MLCOURSE_SANDBOX can narrow them to one."""
    return [name for name in BACK_ENDS if os.environ.get("MLCOURSE_SANDBOX", name) == name]


def prepare(scratch: Path) -> None:
    _compile_the_worker()
    for name in ("work", "tmp"):
        (scratch / name).mkdir()
    for font_list in _font_lists():
        shutil.copy(font_list, scratch / "tmp")


@cache
def _compile_the_worker() -> None:
    """A confined process cannot save bytecode, so each one would compile these modules again."""
    compileall.compile_dir(Path(__file__).parent, quiet=2)


@cache
def _font_lists() -> list[Path]:
    """Without its list of fonts, matplotlib can take so long to load that an answer which plots runs out of time."""
    installed = Path(find_spec("matplotlib").origin).stat().st_ctime  # type: ignore[union-attr, arg-type]
    usual = [Path.home() / ".cache/matplotlib", Path.home() / ".matplotlib"]
    found = [path for folder in usual for path in folder.glob("fontlist-*.json")]
    if any(path.stat().st_mtime > installed for path in found):
        return found  # Asking matplotlib takes longer than marking a notebook.
    import matplotlib.font_manager

    found = list(Path(matplotlib.get_cachedir()).glob("fontlist-*.json"))
    for path in found:
        if os.access(path, os.W_OK):
            path.touch()
    return found


def hand_over(scratch: Path) -> None:
    """Give the folder to the user nobody."""
    for path in (scratch, *scratch.rglob("*")):
        os.chown(path, NOBODY, NOBODY, follow_symlinks=False)


def command(back_end: str | None, scratch: Path, hidden: Sequence[Path]) -> list[str]:
    """Return the command that starts a worker. Under Landlock the worker confines itself, at its first order."""
    python = [sys.executable, "-P", "-c", START]
    if back_end == "bubblewrap":
        return [*_bubblewrap(scratch, hidden), *python]
    if back_end == "sandbox-exec":
        return ["/usr/bin/sandbox-exec", "-p", _seatbelt(scratch, hidden), *python]
    if back_end == "nobody":
        user = [f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", "--no-new-privs"]
        return [_program("setpriv"), *user, *python]
    return python


def environment(back_end: str | None, scratch: Path) -> dict[str, str]:
    """Return none of the instructor's own variables, which may hold passwords."""
    temporary = "/tmp" if back_end == "bubblewrap" else str(scratch / "tmp")
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "MPLCONFIGDIR"], temporary),
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "PYTHONUTF8"], "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join([str(PACKAGE.parent), *_user_packages()]),
        "PYTHONHASHSEED": "0",
        "JOBLIB_MULTIPROCESSING": "0",
        "NBGRADER_EXECUTION": "autograde",
    }


def _user_packages() -> list[str]:
    return [site.getusersitepackages()] if site.ENABLE_USER_SITE else []


def _program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise FileNotFoundError(name)
    return path


@cache
def visible() -> dict[str, Path]:
    """Return the files and folders that a student's process may read, each with where it really is."""
    interpreter = Path(sys.executable)
    prefixes = [Path(sys.prefix), Path(sys.base_prefix), interpreter.resolve().parent.parent]
    if interpreter.is_symlink():  # perhaps by way of another installation's folder
        prefixes.append((interpreter.parent / interpreter.readlink()).parent.parent)
    python = [prefix / part for prefix in prefixes for part in INSTALLATION]
    python = [path for path in python if not any(map(path.is_relative_to, SYSTEM))]
    paths = [*SYSTEM, *map(str, python), *site.getsitepackages(), *_user_packages(), str(PACKAGE)]
    return {path: Path(path).resolve() for path in paths if os.access(path, os.F_OK)}


def _bubblewrap(scratch: Path, hidden: Sequence[Path]) -> list[str]:
    arguments = [_program("bwrap"), "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    arguments += ["--bind", str(scratch / "tmp"), "/tmp", "--bind", str(scratch / "work"), "/submission"]
    for path in visible():
        arguments += ["--ro-bind", path, path]
    # A folder can be in sight under two names, as through lib and lib64.
    for path, real in visible().items():
        for folder in hidden:
            if folder.is_relative_to(real):
                mask = str(path / folder.relative_to(real))
                arguments += ["--tmpfs", mask, "--remount-ro", mask]
    arguments += ["--proc", "/proc", "--dev", "/dev", "--bind", str(scratch / "tmp"), "/dev/shm"]
    return [*arguments, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/submission"]


def _seatbelt(scratch: Path, hidden: Sequence[Path]) -> str:
    """Return macOS's profile, in which a later rule overrides an earlier one."""

    def quoted(path: Path) -> str:
        return json.dumps(str(path), ensure_ascii=False)

    readable = visible().values()
    profile = SEATBELT.format(
        visible=" ".join(f"(subpath {quoted(path)})" for path in readable),
        scratch=f"(subpath {quoted(scratch)})",
        parent=quoted(PACKAGE.parent),
    )
    masks = [folder for folder in hidden if any(map(folder.is_relative_to, readable))]
    return profile + "".join(f"(deny file-read* (subpath {quoted(folder)}))\n" for folder in masks)


def prove(error_from: Callable[[str], str], *, offline: bool) -> bool:
    """Return whether a process can load NumPy, and yet cannot read, write or reach what we put outside it."""
    with tempfile.TemporaryDirectory() as outside, socket.create_server(("127.0.0.1", 0)) as listener:
        (canary := Path(outside, "canary")).touch()
        attempts = [f"open({str(canary)!r})", f"open({str(canary)!r} + '.new', 'w')"]
        if offline:
            attempts.append(f"_socket.socket().connect({listener.getsockname()!r})")
        is_usable = not error_from("import _socket, numpy.fft; open(numpy.__file__).close()")
        return is_usable and all(map(error_from, attempts))


def policy(course: Path, secret: int, limits: Limits) -> Policy:
    """Return what holds for the class of the course in that folder."""
    return "off" if _consent(course, secret).exists() and not limits.require_sandbox else "required"


def choose(course: Path, secret: int, limits: Limits, *, required: bool) -> None:
    """Remember --require-sandbox or --no-sandbox."""
    if required:
        _consent(course, secret).unlink(missing_ok=True)
    elif limits.require_sandbox:
        raise UserError("This course sets c.Limits.require_sandbox, which forbids --no-sandbox.")
    else:
        write_atomic(_consent(course, secret), f"{course}\n")


def _consent(course: Path, secret: int) -> Path:
    """Return a file outside the course, whose name differs for a copy, a new course or a shared home folder."""
    from jupyter_core.paths import jupyter_data_dir

    name = hashlib.sha256(repr((platform.node(), str(course), secret)).encode()).hexdigest()
    return Path(jupyter_data_dir(), "mlcourse", "no-sandbox", name)
