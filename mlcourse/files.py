"""Listing, reading and replacing files safely. On Windows a path ends at 259 characters, and an open file is locked."""

import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import TypeVar

import msgspec

from mlcourse.errors import UserError

IS_WINDOWS = sys.platform == "win32"
LONGEST_COURSE = 150  # characters in its path, leaving room for the files that nbgrader and Excel must open
Stored = TypeVar("Stored")
UNLIMITED = "\\\\?\\"


def write_atomic(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that an interrupted run leaves the old one or the new one."""
    name, path = str(path), any_length(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, name) from error  # a full disk names no file
    if path.exists():
        path.chmod(path.stat().st_mode | 0o200)  # nbgrader leaves files read-only, which stops Windows here
    try:
        draft.replace(path)
    except PermissionError:
        draft.unlink()
        refuse_if_open([path])
        raise


def load_json(path: Path, shape: type[Stored], remedy: str) -> Stored | None:
    """Return what is stored there as a value of this type, or None if there is no such file."""
    try:
        return msgspec.convert(json.loads(path.read_bytes()), shape)
    except FileNotFoundError:
        return None
    except (ValueError, msgspec.ValidationError) as error:
        raise UserError(f"{path} is damaged ({error}): {remedy}.") from error


def save_json(path: Path, value: object) -> None:
    write_atomic(path, json.dumps(msgspec.to_builtins(value), indent=1, ensure_ascii=False) + "\n")


def files_in(folder: Path) -> list[Path]:
    return [Path(path) for path in files_by_name(folder).values()]


def files_by_name(folder: Path | str) -> dict[str, str]:
    """Return its files by their paths within it. A link is left out, as it could point at the instructor's."""
    found: dict[str, str] = {}
    with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.name.startswith(".") or entry.name in ("__MACOSX", "__pycache__"):
                continue
            if entry.is_dir(follow_symlinks=False):
                found |= {f"{entry.name}/{name}": path for name, path in files_by_name(entry.path).items()}
            elif entry.is_file(follow_symlinks=False):
                found[entry.name] = entry.path
    return found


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
        raise UserError(
            f"The path {root} has {len(str(root))} characters, and on Windows the limit for a course is "
            f"{LONGEST_COURSE}. Please use a folder nearer the top of the drive."
        )


def refuse_if_open(paths: Iterable[Path]) -> None:
    """Call this before replacing files that belong together, so that all are replaced or none."""
    if held := sorted(path.name for path in paths if _is_held(path)):
        they, them = ("is", "it") if len(held) == 1 else ("are", "them")
        raise UserError(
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
