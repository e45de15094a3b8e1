"""What a person is shown. A flag changes no mark, and no student sees one."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from markupsafe import Markup, escape

from mlcourse.text import csv_safe, csv_text

MAX_SHOWN = 3000  # characters on one side
MAX_NAMED = 20  # other students in one row
RUN = 3  # words in a row that are worth highlighting


@dataclass(frozen=True)
class Exhibit:
    """Two texts to read side by side."""

    title: str
    left: str
    right: str
    is_code: bool = False

    def highlighted(self) -> list[Markup]:
        """Both sides as HTML, with what they share marked."""
        texts = (
            text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}…" for text in (self.left, self.right)
        )
        sides = [re.findall(r"\s*(?:\w+|[^\w\s])", text) for text in texts]
        left, right = ([piece.strip().lower() for piece in side] for side in sides)
        runs = [run for run in SequenceMatcher(None, left, right).get_matching_blocks() if run.size >= RUN]
        return [_marked(side, [(run[which], run.size) for run in runs]) for which, side in enumerate(sides)]


@dataclass(frozen=True)
class Flag:
    """The first student is on the left of each exhibit. On the right is the second, or else the `source`."""

    students: tuple[str, ...]
    why: str
    exhibits: Sequence[Exhibit] = ()
    source: str = ""  # what the work is like, when that is not another student's


def merged(flags: Sequence[Flag]) -> list[Flag]:
    """One flag for each case, however many ways it was found."""
    cases: dict[tuple[tuple[str, ...], str], list[Flag]] = defaultdict(list)
    for flag in flags:
        cases[flag.students, flag.source].append(flag)
    return [
        Flag(
            students,
            "; ".join(flag.why for flag in case),
            list({exhibit.title: exhibit for flag in case for exhibit in flag.exhibits}.values()),
            source,
        )
        for (students, source), case in cases.items()
    ]


def as_csv(flags: Sequence[Flag]) -> str:
    """One row for each student, however many flags they have."""
    by_student = defaultdict(list)
    for flag in flags:
        for student in flag.students:
            by_student[student].append(flag)
    rows = [["student_id", "other", "why"]]
    for student, theirs in sorted(by_student.items()):
        others = [other for flag in theirs for other in (*flag.students[: MAX_NAMED + 1], flag.source)]
        named = [other for other in dict.fromkeys(others) if other and other != student][:MAX_NAMED]
        reasons = dict.fromkeys(flag.why for flag in theirs)
        rows.append([csv_safe(student), csv_safe("; ".join(named)), csv_safe("; ".join(reasons))])
    return csv_text(rows)


def _marked(pieces: list[str], runs: list[tuple[int, int]]) -> Markup:
    parts, done = [], 0
    for start, size in runs:
        run = "".join(pieces[start : start + size])
        before = "".join(pieces[done:start]) + run.removesuffix(run.lstrip())
        parts += [escape(before), Markup("<mark>{}</mark>").format(run.lstrip())]
        done = start + size
    return Markup().join([*parts, escape("".join(pieces[done:]))])
