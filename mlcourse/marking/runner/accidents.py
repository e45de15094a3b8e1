"""Where there is no sandbox, keeping a notebook's experiments from doing harm by accident. It stops no attacker."""

import os
import sys
from pathlib import Path
from typing import Any

_REACHING_OUT = {
    "subprocess.Popen",
    "os.system",
    "os.exec",
    "os.posix_spawn",
    "os.startfile",
    "socket.connect",
}
_CHANGING = {"os.remove", "os.rmdir", "os.mkdir", "os.truncate", "os.rename", "shutil.rmtree"}


class Guard:
    """While it is `on`, no program is started, no connection made and no file changed outside `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.on = folder.resolve(), False
        sys.addaudithook(self._audit)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.on:
            return
        if event == "socket.connect" and sys._getframe(1).f_code.co_name.endswith("socketpair"):
            return  # On Windows, asyncio connects to itself before anything can be awaited.
        writing = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        paths = arguments[: 2 if event == "os.rename" else 1] if writing or event in _CHANGING else ()
        if event in _REACHING_OUT or any(map(self._is_outside, paths)):
            raise PermissionError("this is not allowed while a notebook is being marked")

    def _is_outside(self, path: Any) -> bool:
        if isinstance(path, int) or path == os.devnull:
            return False
        return not Path(os.fsdecode(path)).resolve().is_relative_to(self.folder)
