"""Keeping a notebook's experiments from doing harm by accident. This stops no attacker."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

_INSTALLER = re.compile(r"\b(pip3?|conda|mamba|uv|apt|apt-get)\b.*\b(install|uninstall|add|update|upgrade)\b")
_REACHING_OUT = re.compile(
    r"subprocess\.Popen|os\.(system|exec|spawn|posix_spawn|forkpty|startfile)|socket\.(connect|sendto)"
)
# Audit events, and how many of their first arguments are paths that they change.
_CHANGING = {f"os.{name}": 1 for name in ("remove", "rmdir", "mkdir", "truncate", "chmod", "chown", "utime")}
_CHANGING |= {"os.rename": 2, "os.link": 2, "os.symlink": 2, "shutil.rmtree": 1, "sqlite3.connect": 1}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


def guard(scratch: str, visible: list[str], hidden: list[str]) -> None:
    """From now on, refuse to start a program, connect, change a file outside `scratch` or read a hidden one."""
    # The innermost folder decides, since Python may be installed within the course, and the answers within Python.
    places = sorted([*visible, scratch, *hidden], key=len, reverse=True)

    def is_hidden(path: str) -> bool:
        return next((place for place in places if path.startswith(place + os.sep)), None) in hidden

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" or event in _CHANGING:
            named = [one for one in arguments[: _CHANGING.get(event, 1)] if not isinstance(one, int)]
            paths = [os.path.realpath(os.fsdecode(one)) for one in named if one != os.devnull]
            if event == "open" and not arguments[2] & _WRITING:
                is_refused = any(map(is_hidden, paths))
            else:
                is_refused = not all(Path(path).is_relative_to(scratch) for path in paths)
        elif is_refused := bool(_REACHING_OUT.fullmatch(event)):
            # On Windows, asyncio connects to itself before anything can be awaited.
            is_refused = "socketpair" not in sys._getframe(1).f_code.co_name
        if is_refused:
            raise PermissionError("this is not allowed while a notebook is being marked")

    sys.addaudithook(audit)


def tame(shell: Any, *, guarded: bool) -> None:
    """Make IPython's `!command` need no terminal, install nothing, and under the guard do nothing at all."""

    def system(command: str) -> None:
        status = 0
        if not guarded and not _INSTALLER.search(command):
            status, output = subprocess.getstatusoutput(shell.var_expand(command, depth=1), errors="replace")
            print(output)
        shell.user_ns["_exit_code"] = status

    shell.system = system
