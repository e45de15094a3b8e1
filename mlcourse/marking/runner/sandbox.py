"""The command that starts a student's process: under bubblewrap where that works, and plainly elsewhere."""

import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import mlcourse

PACKAGE = Path(mlcourse.__file__).resolve().parent
# What Python and its libraries need of the system. Everything else is simply not there.
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"]
INSTALLATION = ["bin", "lib", "lib64", "pyvenv.cfg", "share/jupyter/kernels"]
INHERITED = ["SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"]

_user: int | None = None  # who runs students' code where bubblewrap does not work, if not we ourselves


@cache
def available() -> bool:
    """bubblewrap may be installed and still be forbidden, so try it."""
    if sys.platform != "linux" or not shutil.which("bwrap"):
        return False
    with tempfile.TemporaryDirectory() as scratch:
        trial = [*_bubblewrap(prepare(Path(scratch)), []), sys.executable, "-c", "pass"]
        return subprocess.run(trial, capture_output=True, check=False).returncode == 0


def run_as(user: int) -> bool:
    """Second best, for root in a container: what that user may not open is then safe. Says whether it works."""
    global _user
    if sys.platform == "linux" and os.geteuid() == 0 and shutil.which("setpriv"):
        with tempfile.TemporaryDirectory() as name:
            scratch = prepare(Path(name))
            trial = [*_hand_over(scratch, user), sys.executable, "-P", "-c", f"import {__package__}.worker"]
            ended = subprocess.run(
                trial, cwd=scratch, env=environment(scratch), capture_output=True, check=False
            )
        _user = user if ended.returncode == 0 else None
    return _user is not None


def _hand_over(scratch: Path, user: int) -> list[str]:
    """Give them the folder, and return the start of a command that runs as them."""
    for path in (scratch, *scratch.rglob("*")):
        os.chown(path, user, user, follow_symlinks=False)
    program = shutil.which("setpriv") or "setpriv"
    return [program, f"--reuid={user}", f"--regid={user}", "--clear-groups", "--no-new-privs"]


def prepare(scratch: Path) -> Path:
    for name in ("work", "tmp"):
        (scratch / name).mkdir()
    for font_list in _font_lists():
        shutil.copy(font_list, scratch / "tmp")
    return scratch


@cache
def _font_lists() -> list[Path]:
    """Without its list of fonts, matplotlib can take so long to load that an answer which plots runs out of time."""
    import matplotlib.font_manager

    return list(Path(matplotlib.get_cachedir()).glob("fontlist-*.json"))


def command(scratch: Path, hidden: Sequence[Path]) -> list[str]:
    python = [sys.executable, "-P", "-m", f"{__package__}.worker"]
    if available():
        return [*_bubblewrap(scratch, hidden), *python]
    return python if _user is None else [*_hand_over(scratch, _user), *python]


def environment(scratch: Path) -> dict[str, str]:
    """None of the instructor's own variables, which may hold passwords."""
    temporary = "/tmp" if available() else str(scratch / "tmp")
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "MPLCONFIGDIR"], temporary),
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "PYTHONUTF8"], "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join([str(PACKAGE.parent), *_user_packages()]),
        "PYTHONHASHSEED": "0",
        "NBGRADER_EXECUTION": "autograde",
    }


def _user_packages() -> list[str]:
    return [site.getusersitepackages()] if site.ENABLE_USER_SITE else []


def _bubblewrap(scratch: Path, hidden: Sequence[Path]) -> list[str]:
    interpreter = Path(sys.executable)
    # A virtual environment's python is a link, perhaps by way of another installation's folder.
    linked = (
        (interpreter.parent / interpreter.readlink()).parent.parent
        if interpreter.is_symlink()
        else sys.prefix
    )
    prefixes = dict.fromkeys(
        map(str, [sys.prefix, sys.base_prefix, linked, interpreter.resolve().parent.parent])
    )
    python = [str(Path(prefix, part)) for prefix in prefixes for part in INSTALLATION]
    python = [path for path in python if not any(Path(path).is_relative_to(system) for system in SYSTEM)]
    visible = [*SYSTEM, *python, *site.getsitepackages(), *_user_packages(), str(PACKAGE)]

    arguments = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    arguments += ["--bind", str(scratch / "tmp"), "/tmp", "--bind", str(scratch / "work"), "/submission"]
    for path in visible:
        arguments += ["--ro-bind-try", path, path]
    for folder in hidden:
        if folder.is_dir() and any(folder.is_relative_to(path) for path in visible):
            arguments += ["--tmpfs", str(folder), "--remount-ro", str(folder)]
    arguments += ["--proc", "/proc", "--dev", "/dev", "--bind", str(scratch / "tmp"), "/dev/shm"]
    return [*arguments, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/submission"]
