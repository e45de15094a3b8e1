"""A zip, a folder or a file as a list of entries, and each student's work in it. Nothing is written to the course."""

import io
import os
import re
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from heapq import heappop, heappush
from itertools import count
from pathlib import Path
from typing import IO

from mlcourse.errors import UserError
from mlcourse.files import any_length, is_owner_file
from mlcourse.grading.roster.names import Person

MB = 10**6
MAX_BYTES = 4000 * MB
MAX_FILES = 50_000
MAX_BYTES_EACH = 200 * MB  # from one student
MAX_FILES_EACH = 2000
MAX_ZIPPED_BYTES_EACH = 1000 * MB  # of their own zips, from which what fits is taken
MAX_NESTING = 3

CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]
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
        return b"".join(self.pieces())

    def pieces(self) -> Iterator[bytes]:
        try:
            with self.open() as file:
                yield from iter(partial(file.read, MB), b"")
        except DAMAGE as error:
            raise UserError(f"{self.path} is damaged, has a password or cannot be opened.") from error


@contextmanager
def opened(path: Path) -> Iterator[list[Entry]]:
    if path.is_dir():
        yield _within_limits(_walk(any_length(path)), path.name)
    elif not path.is_file():
        raise UserError(f"There is no file or folder called {path}.")
    elif path.suffix.lower() == ".ipynb":
        yield [Entry((path.name,), path.stat().st_size, partial(io.FileIO, path))]
    else:
        with _archive(path, path.name) as archive:
            yield _within_limits(_members(archive, path.name), path.name)


@contextmanager
def unpacked(entries: list[Entry]) -> Iterator["Unpacked"]:
    with ExitStack() as open_zips:
        yield Unpacked(entries, open_zips)


class Unpacked:
    """One student's `files`, with their own zips opened, and `notes` on what was left out or left shut."""

    def __init__(self, entries: list[Entry], open_zips: ExitStack) -> None:
        self._open_zips = open_zips
        self.files: list[Entry] = []
        self.notes: list[str] = []
        self._room, self._zipped_room = MAX_BYTES_EACH, MAX_ZIPPED_BYTES_EACH
        self._waiting: list[tuple[tuple[object, ...], Entry, tuple[Entry, ...]]] = []
        self._seen, self._left_out = count(), list[str]()
        self._shut: set[Entry] = set()
        self._queue(entries, ())
        while self._waiting:
            self._take(*heappop(self._waiting)[1:])
        if self._left_out:
            more = f" and {len(self._left_out) - 1:,} more" if self._left_out[1:] else ""
            limit = f"{MAX_BYTES_EACH // MB} MB and {MAX_FILES_EACH:,} files"
            self.notes.append(
                f"left out {self._left_out[0]}{more}: one student may hand in {limit}, and no links"
            )

    def _queue(self, entries: list[Entry], zips: tuple[Entry, ...]) -> None:
        for entry in entries:
            # Notebooks first, and then what may hold one, so that it is never the notebook that does not fit.
            place = (entry.suffix != ".ipynb", entry.suffix != ".zip", entry.size, next(self._seen))
            heappush(self._waiting, (place, entry, zips))

    def _take(self, entry: Entry, zips: tuple[Entry, ...]) -> None:
        """`zips` are those that the entry is inside, the outermost first."""
        if entry.suffix == ".zip" and not entry.link:
            try:
                self._queue(self._inside(entry, len(zips)), (*zips, entry))
                return
            except UserError as problem:
                self._say_why_shut(entry, problem)
        self._keep(entry, zips)

    def _keep(self, entry: Entry, zips: tuple[Entry, ...]) -> None:
        if entry.link or entry.size > self._room or len(self.files) >= MAX_FILES_EACH:
            self._left_out.append(entry.path)
            return
        self._room -= entry.size
        try:
            if zips:  # damage in their own zip is their loss, and no reason to refuse the whole download
                entry.read()
            self.files.append(entry)
        except UserError as problem:
            if zips[-1] not in self._shut:
                self._say_why_shut(zips[-1], problem)
                self._keep(zips[-1], zips[:-1])

    def _inside(self, entry: Entry, depth: int) -> list[Entry]:
        if depth >= MAX_NESTING:
            raise UserError(f"{entry.path} is too deep: zips may be nested {MAX_NESTING} deep.")
        if entry.size > self._zipped_room or len(self._waiting) > MAX_FILES:
            limit = f"{MAX_ZIPPED_BYTES_EACH // MB:,} MB and {MAX_FILES:,} files"
            raise UserError(f"{entry.path} is too large: one student's zips may come to {limit}.")
        self._zipped_room -= entry.size
        copy = self._open_zips.enter_context(tempfile.SpooledTemporaryFile(20 * MB))  # noqa: SIM115
        for piece in entry.pieces():
            copy.write(piece)
        folder = (*entry.parts[:-1], entry.parts[-1][:-4])
        members = sorted(_members(_archive(copy, entry.path), entry.path), key=lambda member: member.parts)
        return [member.at(*folder, *member.parts) for member in members]

    def _say_why_shut(self, entry: Entry, problem: UserError) -> None:
        self._shut.add(entry)
        if len(self._shut) <= 3:
            self.notes.append(f"their zip was not unpacked: {str(problem).removesuffix('.')}")


def _archive(file: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except DAMAGE as error:
        raise UserError(f"{name} is not a zip file, or was cut short.") from error


def _members(archive: zipfile.ZipFile, name: str) -> Iterator[Entry]:
    for member in archive.infolist():
        path = member.filename.replace("\\", "/")
        if re.match(r"/|[A-Za-z]:/", path) or ".." in path.split("/"):
            raise UserError(f"{name} holds {member.filename!r}, which would land outside the course.")
        parts = tuple(part for part in path.split("/") if part not in ("", "."))
        if parts and not path.endswith("/") and not any(map(_is_clutter, parts)):
            link = stat.S_ISLNK(member.external_attr >> 16)
            yield Entry(parts, member.file_size, partial(archive.open, member), link)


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
                yield Entry(parts, size, partial(io.FileIO, path), not child.is_file(follow_symlinks=False))


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in CLUTTER or is_owner_file(name)


def _within_limits(entries: Iterator[Entry], name: str) -> list[Entry]:
    # A zip cannot lie its way past this: zipfile stops reading at the size that an entry declares.
    found, size = [], 0
    for entry in entries:
        found.append(entry)
        size += entry.size
        if len(found) > MAX_FILES:
            raise UserError(f"{name} holds too many files: the limit is {MAX_FILES:,}.")
        if size > MAX_BYTES:
            raise UserError(f"{name} is too large once unpacked: the limit is {MAX_BYTES // MB:,} MB.")
    return sorted(found, key=lambda entry: entry.parts)


@dataclass
class Submission:
    person: Person
    files: list[Entry] = field(default_factory=list)  # each at its place in the student's folder
    address: str = ""  # the name under which the LMS takes feedback back
    title: str = ""  # the LMS's name for the assignment
    attempt: int = 0  # greater is later; 0 where the download does not say
    time: str = ""  # as it was written, for `read_time`
    late: bool = False  # the LMS says so
    anonymous: bool = False
    secret: bytes = b""  # nbgrader's own, which its exchange needs to return feedback
    notes: list[str] = field(default_factory=list)
    earlier: list["Submission"] = field(default_factory=list)
