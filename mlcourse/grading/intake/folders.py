"""Whose work is whose in a folder or zip that people put together themselves."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from mlcourse.grading.lms.download import Entry, Submission
from mlcourse.grading.roster.names import Person, folded, match_key, safe_id, split_name
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.students import PLAIN
from mlcourse.marking.record import SECRET, TIMESTAMP
from mlcourse.text import listed

WORK = {".ipynb", ".zip"}
MISTAKEN_FOR_WORK = {".pdf", ".html", ".py", ".docx", ".json", ".rar", ".7z"}
# What browsers, Jupyter and students add to another copy of the same work.
VERSION = re.compile(r"(?i)(?: ?\(\d+\)|[ _-]+(?:copy ?\d*|final|checkpoint|v\d))+$|^copy of ")
NOBODY = re.compile(
    r"(?i)(readme|index|instructions|brief|notes|manifest|untitled\d*|notebooks?|solutions?|answers?|data"
    r"|downloads?|submissions?|submitted|students|final|copy|)"
)
# A date, a time, a long code, or several numbers or fields: what a system adds to a name, and no id has.
MACHINE_MADE = re.compile(
    r"(?i)(?<!\d)20\d\d([-_.])[01]\d\1[0-3]\d(?!\d)|(?<!\d)[0-3]?\d([-_.])[0-3]?\d\2(20\d\d)(?!\d)"
    r"|(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ _.,-]+(\d\d?[ _,-]+)?20\d\d(?!\d)"
    r"|20\d{6}[T_ -]\d{4}|[\da-f]{8}-[\da-f]{4}-|(?=\d*[a-f])[\da-f]{20}|\d{5}\D.*\d{5}|^\d+(-\d+)? - .+ - "
    r"|(submission|attempt|attachment)s?[ _-]?\d|\d_question_\d|^Q\d+ - .+ - "
)
SECTION = re.compile(r"(?i)(group|section|tutorial|class|cohort|batch|late|submi)")


class PlainLayout:
    """Each student is a file or a folder, named with their id and perhaps the lab's name."""

    def __init__(self, course: Course, lab: str, knows: Callable[[Person], bool]) -> None:
        self.lab, self.knows = lab, knows
        self.other_labs = set(course.labs()) - {lab}
        names = {lab, *self.other_labs, *course.read_lab(lab).notebooks}
        spelt = [_loosely(name) for name in sorted(names, key=len, reverse=True)]
        if numbered := re.fullmatch(r"0*(\d+)_(.+)", lab):
            number, topic = numbered[1], _loosely(numbered[2])
            spelt = [rf"lab[ _-]?0*{number}(?:[ _-]{topic})?", *spelt, rf"{number}[ _-]{topic}", topic]
        # The -1 that a clash adds to `03_kmeans-1` is not a student.
        self.lab_words = re.compile(rf"(?i)(?<![^\W_])(?:{'|'.join(spelt)})(?:-\d$)?(?![^\W_])")
        self.exam_version = re.compile(rf"(?i)({'|'.join(map(re.escape, names))})_v\d{{3,4}}(?![^\W_])")

    def sort(self, entries: list[Entry], name: str) -> tuple[list[Submission], list[Entry]]:
        """The submissions, and the files that are nobody's. `name` is the download's own."""
        placed = dict(self._place(entries, 0))
        if not placed:
            placed = self._one_student(entries, name)
        submissions: dict[str, Submission] = {}
        spellings = _spellings(placed)
        for entry, (owner, depth) in placed.items():
            alike = spellings[folded(safe_id(owner))]
            # o'neil and o-neil are two if each has work. A data file goes with the nearest name that has.
            same = [other for other in alike if folded(other) == folded(owner)] or alike[:1]
            person = _person(same[0])
            if person.key not in submissions:
                notes = [f"{listed(same)} were taken for one student"] if same[1:] else []
                submissions[person.key] = Submission(person, notes=notes)
            submission = submissions[person.key]
            parts = entry.parts[depth:]
            if len(parts) > 1 and parts[0] in self.other_labs:
                continue  # nbgrader's layout keeps every lab under the student
            parts = parts[1:] if len(parts) > 1 and parts[0] == self.lab else parts
            _add(submission, entry.at(*parts))
        strays = [entry for entry in entries if entry not in placed]
        return [submission for submission in submissions.values() if submission.files], strays

    def owner(self, name: str) -> str:
        """What is left of a file's or folder's name without the lab's, or "" if that names nobody.

        An exam's version is no part of a student's id. A file with no other name is known by it, as `v012`.
        """
        return self._without_the_lab(self.exam_version.sub(r"\1", name)) or self._without_the_lab(name)

    def _without_the_lab(self, name: str) -> str:
        rest = self.lab_words.sub("/", VERSION.sub("", name))
        owner = "_".join(filter(None, (piece.strip(" _-.") for piece in rest.split("/"))))
        return "" if NOBODY.fullmatch(owner) or not safe_id(owner) else owner

    def _place(self, entries: list[Entry], depth: int) -> Iterator[tuple[Entry, tuple[str, int]]]:
        """Each entry that has an owner, with that owner and the depth at which their own files begin."""
        loose = [entry for entry in entries if len(entry.parts) == depth + 1]
        folders = defaultdict(list)
        for entry in entries:
            if len(entry.parts) > depth + 1:
                folders[entry.parts[depth]].append(entry)
        wrapped = len(folders) == 1 and not any(entry.suffix in WORK for entry in loose)
        owners = set()
        for name, inside in folders.items():
            owner = self.owner(name)
            if not owner or self._holds_several_students(owner, inside, depth + 1, wrapped):
                if name not in self.other_labs:
                    yield from self._place(inside, depth + 1)
            else:
                owners.add(owner)
                yield from ((entry, (owner, depth + 1)) for entry in inside)
        for entry in sorted(loose, key=lambda entry: entry.suffix not in WORK):
            owner = self.owner(_stem(entry.parts[-1]))
            if owner and (entry.suffix in WORK | MISTAKEN_FOR_WORK or owner in owners or self._knows(owner)):
                owners.add(owner)
                yield entry, (owner, depth)

    def _holds_several_students(self, owner: str, inside: list[Entry], depth: int, wrapped: bool) -> bool:
        if self._knows(owner):
            return False
        work = [entry for entry in inside if entry.suffix in WORK]
        names = {
            entry.parts[depth] if entry.parts[depth + 1 :] else _stem(entry.parts[depth]) for entry in work
        }
        owners = {self.owner(name) for name in names} - {""}
        if wrapped:
            return bool(owners) or any(len(entry.parts) > depth + 2 for entry in work)
        return len(owners) > 1 and (bool(SECTION.match(owner)) or sum(map(self._knows, owners)) > 1)

    def _one_student(self, entries: list[Entry], name: str) -> dict[Entry, tuple[str, int]]:
        """`s1234.zip`, holding only `03_kmeans.ipynb`."""
        owner = self.owner(name)
        notebooks = [entry.parts[-1] for entry in entries if entry.suffix == ".ipynb"]
        return (
            dict.fromkeys(entries, (owner, 0)) if owner and 0 < len(notebooks) == len(set(notebooks)) else {}
        )

    def _knows(self, owner: str) -> bool:
        return self.knows(_person(owner))


def _spellings(placed: dict[Entry, tuple[str, int]]) -> dict[str, list[str]]:
    """The names that would make the same id, keeping to those with work under them where there are any."""
    working = {owner for entry, (owner, _) in placed.items() if entry.suffix in WORK}
    alike = defaultdict(list)
    for owner in dict.fromkeys(owner for owner, _ in placed.values()):
        alike[folded(safe_id(owner))].append(owner)
    return {key: [one for one in owners if one in working] or owners for key, owners in alike.items()}


def _add(submission: Submission, entry: Entry) -> None:
    small = entry.size < 1000 and not entry.link
    if small and entry.parts == (SECRET,):
        submission.secret = entry.read()
    elif small and entry.parts == (TIMESTAMP,):
        submission.time = entry.read().decode("utf-8-sig", errors="replace").strip()
    else:
        submission.files.append(entry)


def _person(owner: str) -> Person:
    # In `s1234_Their_Name`, the class list may know s1234.
    numbers = [word for word in re.split(r"[ _-]+", owner) if len(word) > 3 and re.search(r"\d", word)]
    ids = tuple(dict.fromkeys([owner, safe_id(owner), *numbers]))
    return Person(ids, *split_name(owner), system=PLAIN, key=folded(owner))


def _stem(name: str) -> str:
    return PurePosixPath(name).stem.removesuffix(".ipynb")


def _loosely(name: str) -> str:
    """A pattern for the name however its words are joined: kmeans, k-means, K Means."""
    return "[ _-]?".join(map(re.escape, match_key(name)))
