"""Two ways of Windows': a path ends at 259 characters, and a file that is open cannot be replaced."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from mlcourse.errors import Problem

IS_WINDOWS = sys.platform == "win32"
LONGEST_COURSE = (
    150  # characters in its path, which leaves room for the files that nbgrader and Excel must open
)
UNLIMITED = "\\\\?\\"


def any_length(path: Path) -> Path:
    """The same place, in the form to which Windows' limit does not apply."""
    return Path(unlimited(PureWindowsPath(os.path.abspath(path)))) if IS_WINDOWS else path  # noqa: PTH100


def unlimited(path: PureWindowsPath) -> str:
    text = str(path)
    if text.startswith(UNLIMITED):
        return text
    is_on_a_server = text.startswith("\\\\")
    return UNLIMITED + (f"UNC{text[1:]}" if is_on_a_server else text)


def refuse_if_deep(root: Path) -> None:
    """Beyond the limit Windows says that a file is not there, which could pass for work not handed in."""
    if IS_WINDOWS and len(str(root)) > LONGEST_COURSE:
        raise Problem(
            f"The path {root} has {len(str(root))} characters, and on Windows the limit for a course is "
            f"{LONGEST_COURSE}. Please use a folder nearer the top of the drive."
        )


def refuse_if_open(paths: Iterable[Path]) -> None:
    """Call this before replacing files that belong together, so that all are replaced or none."""
    if held := sorted(path.name for path in paths if _is_held(path)):
        they, them = ("is", "it") if len(held) == 1 else ("are", "them")
        raise Problem(
            f"{' and '.join(held)} {they} open in another program, such as Excel, and cannot be replaced. "
            f"Close {them}, and run this again."
        )


def _is_held(path: Path) -> bool:
    if not path.is_file() or not os.access(path, os.W_OK) or is_owner_file(path.name):
        return False
    try:
        path.open("r+b").close()
    except PermissionError:
        return True
    return False


def is_owner_file(name: str) -> bool:
    """Beside an open Ann.xlsx, Excel keeps a hidden ~$Ann.xlsx that says who has it."""
    return name.startswith("~$")
