"""When a class's code may run: in a sandbox that has been proved, or where its instructor has chosen to do without."""

import hashlib
import platform
import socket
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.marking.runner.limits import Limits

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
