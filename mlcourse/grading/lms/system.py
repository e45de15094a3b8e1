"""What every LMS has: a download of work, a sheet of marks, and a way to take feedback back."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import tzinfo

from mlcourse.grading.lms.download import Entry, Submission
from mlcourse.grading.roster import Roster
from mlcourse.grading.roster.class_list import cell_at
from mlcourse.grading.roster.names import Person
from mlcourse.grading.store.students import Origin
from mlcourse.tables import Sheet

NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
RECEIPT = "receipt.txt"

Found = list[tuple[re.Match[str], Entry]]


@dataclass
class GradeSheet:
    """The sheet of marks that an LMS hands out."""

    lms: "Lms"
    file_name: str
    sheet: Sheet
    header: int
    people: dict[int, Person]  # by row
    # Where the LMS translates its headings, these are the columns by our own names.
    columns: dict[str, int] = field(default_factory=dict)

    @property
    def headings(self) -> list[str]:
        return [" ".join(cell.split()) for cell in self.sheet.rows[self.header]]

    @property
    def mark_columns(self) -> dict[int, re.Match[str]]:
        pattern = self.lms.mark_column
        return {
            i: match for i, text in enumerate(self.headings) if pattern and (match := pattern.fullmatch(text))
        }

    def cell(self, row: int, column: int | None) -> str:
        return cell_at(self.sheet.rows[row], column)


@dataclass
class Target:
    """The column that the marks go in."""

    sheet: GradeSheet
    column: int
    maximum: float | None
    decimal_mark: str
    kept: list[int]  # the columns of the sheet to upload
    preamble: list[int]  # its rows above the students
    owners: dict[int, str] = field(default_factory=dict)  # whose mark belongs in each row

    @property
    def has_no_row(self) -> str:
        return f"has no row in {self.sheet.file_name}, so their mark is not in the upload"


class Lms:
    """One system's ways. Each has a subclass, in the module of its name."""

    name: str
    file_name: re.Pattern[str]  # of a student's file or folder in its download
    mark_column: re.Pattern[str] | None = None  # a heading in its sheet, which gives the column's title
    worked_out: tuple[str, ...] = ()  # the titles of the columns that it fills in itself
    column_advice = ""  # on downloading a sheet that has a column of marks
    tabbed_suffix = "csv"  # of a sheet that it saves with tabs
    quotes_every_cell = False
    skips_empty_cells = False  # in an upload; otherwise one may wipe a mark
    marks_whole_teams = False  # so that one member's row gives them all that mark
    gives_only_names = False  # and no id that lasts, in its download

    def is_its_download(self, found: Found, strays: list[Entry]) -> bool:
        return bool(found)

    def submissions(self, found: Found, zone: tzinfo) -> list[Submission]:
        raise NotImplementedError

    def read_people(self, found: GradeSheet) -> None:
        """Fill in who is in each row, if the sheet is this system's."""
        raise NotImplementedError

    def is_their_row(self, row: Person, person: Person) -> bool:
        """Return whether a row of its sheet is the student whose download has the same key."""
        return False

    def teams_in(self, sheet: GradeSheet, roster: Roster) -> dict[int, str]:
        """Return each row's team, where the sheet gives it."""
        return {}

    def learn_from(self, sheet: GradeSheet, roster: Roster, holders: dict[int, str]) -> None:
        """Note what else the sheet says of the work. `holders` says under whose id each row's work is."""

    def target(self, sheet: GradeSheet, choose: Callable[[], int]) -> Target:
        """Return where marks go. `choose` gives the column, among those that `mark_column` matches."""
        raise NotImplementedError

    def as_taken(self, target: Target, row: int, mark: float) -> tuple[float | None, str]:
        """Return what can go in that row, and the reason if the LMS will not simply take the mark."""
        return mark, ""

    def feedback_file(
        self, address: str, page: str, notebook: Callable[[], str]
    ) -> tuple[str, str | bytes] | None:
        """Return the name and contents of a student's feedback in its zip, or None if it takes none."""
        return (f"{address}/feedback.html", page) if address else None

    def why_no_time(self, origin: Origin) -> str:
        """Return what to say of work whose time is unknown, or nothing if it must have been on time."""
        return f"{self.name} gives no time that can be read: put the time in their timestamp.txt"


def ungrouped_points(text: str) -> tuple[float | None, str]:
    """From a system that does not part the thousands, so that `100,000` is a hundred."""
    if not NUMBER.fullmatch(text):
        return grouped_points(text)
    return float(text.replace(",", ".")) or None, "," if "," in text else "."


def grouped_points(text: str) -> tuple[float | None, str]:
    """A maximum, and the decimal mark that it is written with: `10`, `10,00`, `1,000.00` or `1,000`."""
    found = re.search(r"(\d+(?:[., ]\d{3}(?!\d))*)(?:([.,])(\d+))?", text)
    if not found:
        return None, "."
    whole = re.sub(r"\D", "", found[1])
    return float(f"{whole}.{found[3] or 0}") or None, found[2] or "."


def attempt_to_mark(attempts: list[Submission]) -> Submission:
    """The latest, except that an attempt does not displace one with more in it that can be marked."""
    *earlier, chosen = sorted(attempts, key=lambda attempt: (_worth(attempt), attempt.attempt))
    chosen.earlier = earlier
    if _worth(max(attempts, key=lambda attempt: attempt.attempt)) == 1 < _worth(chosen):
        chosen.notes.append("marked an earlier attempt: the latest has no notebook, and is in superseded/")
    return chosen


def _worth(attempt: Submission) -> int:
    """2 with a notebook or a zip, 1 with some other file, and 0 with only a comment."""
    names = [entry.parts[-1].lower() for entry in attempt.files if entry.parts != (RECEIPT,)]
    return bool(names) + any("ipynb" in name or name.endswith(".zip") for name in names)
