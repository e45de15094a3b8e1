"""Putting a submission into submitted/, so that nothing handed in before is lost."""

import hashlib
import secrets
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath

from mlcourse.errors import UserError
from mlcourse.files import any_length, refuse_if_open, write_atomic
from mlcourse.grading.lms.download import Entry, Submission, unpacked
from mlcourse.grading.roster.names import safe_file_name
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.students import Origin
from mlcourse.grading.times import read_time
from mlcourse.marking.record import RECEIPTS, SECRET, SUPERSEDED, TIMESTAMP


@dataclass(frozen=True)
class Inventory:
    digest: str
    size: int
    files: int
    notes: list[str]


def survey(submission: Submission) -> Inventory:
    """Read everything once, so that a damaged download is found out before anything is written."""
    with unpacked(submission.files) as work:
        digest = _digest(file.read() for file in work.files)
    return Inventory(digest, sum(file.size for file in work.files), len(work.files), work.notes)


def store(
    course: Course,
    lab: str,
    student: str,
    submission: Submission,
    digest: str,
    before: Origin | None,
    *,
    replace: bool = False,
) -> str:
    """File the work, and return `new`, `replaced`, `unchanged`, or `older` if it is only kept in superseded/."""
    folder, shelf = course.submitted(lab, student), any_length(course.root / SUPERSEDED / lab / student)
    if not folder.exists():
        _write(course, submission, folder)
        _mark_record_stale(course, lab, student)
        return "new"
    # Going by what was downloaded last time leaves any repair that the instructor has made in place.
    if before and before.digest == digest:
        return "unchanged"
    there = _digest_of(folder)
    if there == digest:
        return "unchanged"
    if not replace and _is_older(course, submission, before, seen=(shelf / digest).exists()):
        shelve(course, lab, student, submission, digest)
        return "older"
    refuse_if_open(folder.rglob("*"))  # or Windows would move only some of the files
    _mark_record_stale(course, lab, student)
    name = before.digest if before else there
    places = (shelf / (f"{name}-{number}" if number else name) for number in count())
    _write(course, submission, folder, retire_to=next(place for place in places if not place.exists()))
    return "replaced"


def shelve(course: Course, lab: str, student: str, submission: Submission, digest: str) -> None:
    folder = any_length(course.root / SUPERSEDED / lab / student / digest)
    if not folder.exists():
        _write(course, submission, folder)


def keep_unplaced(course: Course, lab: str, entries: list[Entry]) -> None:
    for path, entry in _paths([entry for entry in entries if not entry.link]).items():
        data, first = entry.read(), any_length(course.root / "unplaced" / lab / path)
        places = (first.with_stem(f"{first.stem}-{number}") if number else first for number in count())
        place = next(
            place for place in places if not place.exists() or place.is_file() and place.read_bytes() == data
        )
        if not place.exists():
            write_atomic(place, data)


def earliest(course: Course, *times: str) -> str:
    """Return the earliest time, or the first that is not empty if they cannot all be read."""
    zone, known = course.zone, [time for time in times if time]
    with suppress(UserError):
        return min(known, key=lambda time: read_time(time, zone), default="")
    return known[0]


def _is_older(course: Course, submission: Submission, before: Origin | None, *, seen: bool) -> bool:
    if before and submission.time and before.time and submission.time != before.time:
        return earliest(course, before.time, submission.time) == submission.time
    if before and before.system == submission.person.system and submission.attempt and before.attempt:
        return submission.attempt < before.attempt
    return seen


def _write(course: Course, submission: Submission, folder: Path, retire_to: Path | None = None) -> None:
    draft = any_length(course.root / ".incoming")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    with unpacked(submission.files) as work:
        for path, entry in _paths(work.files).items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(entry.read())
    if submission.time:  # formgrader fails on an empty one
        (draft / TIMESTAMP).write_text(submission.time, encoding="utf-8")
    (draft / SECRET).write_bytes(submission.secret or secrets.token_hex(64).encode())
    if retire_to:
        retire_to.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(folder, retire_to)
    folder.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(draft, folder)


def _paths(entries: list[Entry]) -> dict[PurePosixPath, Entry]:
    """A safe path for each, distinct even where the disk ignores case. No student's file is the timestamp."""
    names = [[safe_file_name(part) for part in entry.parts] for entry in entries]
    wanted = [PurePosixPath(*parts if len("/".join(parts)) < 150 else parts[-1:]) for parts in names]
    wanted = [PurePosixPath(f"_{path}") if path.parts[0].lower() in RECEIPTS else path for path in wanted]
    taken = {str(parent).casefold() for path in wanted for parent in path.parents}
    paths = {}
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    for path, entry in zip(wanted, entries, strict=True):
        untried = numbers[str(path).casefold()]
        choices = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in untried)
        free = next(choice for choice in choices if str(choice).casefold() not in taken)
        taken.add(str(free).casefold())
        paths[free] = entry
    return paths


def _mark_record_stale(course: Course, lab: str, student: str) -> None:
    if record := course.record(lab, student):
        record.fingerprint = SUPERSEDED
        record.save(course.record_path(lab, student))


def _digest_of(folder: Path) -> str:
    ours = (folder / TIMESTAMP, folder / SECRET)
    return _digest(path.read_bytes() for path in folder.rglob("*") if path.is_file() and path not in ours)


def _digest(contents: Iterable[bytes]) -> str:
    """Of the contents alone: the same work under another name is the same work."""
    each = sorted(hashlib.sha256(data).digest() for data in contents)
    return hashlib.sha256(b"".join(each)).hexdigest()[:16]
