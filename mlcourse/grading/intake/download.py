"""A zip, a folder or a single file as a list of entries, within limits and with nothing written."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from mlcourse.errors import Problem

MB = 10**6
MOST_BYTES = 4000 * MB
MOST_FILES = 50_000
MOST_BYTES_EACH = 200 * MB  # from one student
MOST_FILES_EACH = 2000
MOST_NESTING = 3

CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    size: int
    open: Callable[[], bytes]
    link: bool = False  # a symbolic link, which is never followed

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def suffix(self) -> str:
        return Path(self.parts[-1]).suffix.lower()

    def at(self, *parts: str) -> "Entry":
        return replace(self, parts=parts)

    def read(self) -> bytes:
        try:
            return self.open()
        except DAMAGE as error:
            raise Problem(f"{self.path} is damaged, has a password or cannot be opened.") from error


@contextmanager
def opened(path: Path) -> Iterator[list[Entry]]:
    if path.is_dir():
        yield _within_limits(_walk(path), path.name, MOST_FILES, MOST_BYTES)
    elif not path.is_file():
        raise Problem(f"There is no file or folder called {path}.")
    elif path.suffix.lower() == ".ipynb":
        yield [Entry((path.name,), path.stat().st_size, path.read_bytes)]
    else:
        with _archive(path, path.name) as archive:
            yield _within_limits(_members(archive, path.name), path.name, MOST_FILES, MOST_BYTES)


def unpacked(entries: list[Entry]) -> tuple[list[Entry], list[str]]:
    """One student's files with their own zips opened, and notes on what had to be left out or left shut."""
    files: list[Entry] = []
    notes: list[str] = []
    room = MOST_BYTES_EACH
    # Notebooks first, so that it is never the notebook that does not fit.
    waiting = [(entry, 0) for entry in sorted(entries, key=lambda e: (e.suffix != ".ipynb", e.size, e.parts))]
    left_out = []
    for entry, depth in waiting:
        if entry.link or entry.size > room or len(files) >= MOST_FILES_EACH:
            left_out.append(entry.path)
            continue
        room -= entry.size
        if entry.suffix == ".zip" and depth < MOST_NESTING:
            try:
                archive = _archive(io.BytesIO(entry.read()), entry.path)
                spare = MOST_FILES_EACH - len(waiting)
                inside = _within_limits(_members(archive, entry.path), entry.path, spare, room)
                for member in inside:
                    member.read()
            except Problem as problem:
                notes.append(f"their zip was not unpacked: {str(problem).removesuffix('.')}")
            else:
                folder = (*entry.parts[:-1], entry.parts[-1][:-4])
                waiting += [(member.at(*folder, *member.parts), depth + 1) for member in inside]
                continue
        files.append(entry)
    if left_out:
        more = f" and {len(left_out) - 1:,} more" if left_out[1:] else ""
        limit = f"{MOST_BYTES_EACH // MB} MB and {MOST_FILES_EACH:,} files"
        notes.append(f"left out {left_out[0]}{more}: one student may hand in {limit}, and no links")
    return files, notes


def _archive(file: Path | io.BytesIO, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except DAMAGE as error:
        raise Problem(f"{name} is not a zip file, or was cut short.") from error


def _members(archive: zipfile.ZipFile, name: str) -> Iterator[Entry]:
    for member in archive.infolist():
        path = member.filename.replace("\\", "/")
        if re.match(r"/|[A-Za-z]:/", path) or ".." in path.split("/"):
            raise Problem(f"{name} holds {member.filename!r}, which would land outside the course.")
        parts = tuple(part for part in path.split("/") if part not in ("", "."))
        if parts and not path.endswith("/") and not any(map(_is_clutter, parts)):
            link = stat.S_ISLNK(member.external_attr >> 16)
            yield Entry(parts, member.file_size, partial(archive.read, member), link)


def _walk(folder: Path, above: tuple[str, ...] = ()) -> Iterator[Entry]:
    with os.scandir(folder) as children:
        for child in children:
            parts, path = (*above, child.name), Path(child)
            if _is_clutter(child.name):
                continue
            if child.is_dir(follow_symlinks=False):
                yield from _walk(path, parts)
            else:
                size = child.stat(follow_symlinks=False).st_size
                yield Entry(parts, size, path.read_bytes, link=not child.is_file(follow_symlinks=False))


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in CLUTTER


def _within_limits(entries: Iterator[Entry], name: str, most_files: int, most_bytes: int) -> list[Entry]:
    # A zip cannot lie its way past this: zipfile stops reading at the size that an entry declares.
    found, size = [], 0
    for entry in entries:
        found.append(entry)
        size += entry.size
        if len(found) > most_files:
            raise Problem(f"{name} holds too many files: the limit is {most_files:,}.")
        if size > most_bytes:
            raise Problem(f"{name} is too large once unpacked: the limit is {most_bytes // MB:,} MB.")
    return sorted(found, key=lambda entry: entry.parts)
