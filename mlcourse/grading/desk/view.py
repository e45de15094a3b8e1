"""What the templates in page/ may ask about the desk. All that they draw is escaped unless it is Markup."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from markupsafe import Markup

from mlcourse.grading.desk.answer_index import FullAnswer
from mlcourse.grading.desk.desk import Desk, MarkerSession
from mlcourse.grading.desk.rubrics import Rubric
from mlcourse.grading.desk.team import MarkerComparison, Opinion, opinions_on, team_of
from mlcourse.grading.pages import FILTERS, template
from mlcourse.grading.results import appeals
from mlcourse.grading.roster import Roster
from mlcourse.grading.store import history
from mlcourse.grading.store.grades import Grade, paragraphs
from mlcourse.grading.store.marked_copies import pictures_of, text_of
from mlcourse.grading.times import shown
from mlcourse.marking.lab import Item
from mlcourse.marking.notebook.cells import Cell, joined
from mlcourse.marking.notebook.markup import rendered, shortened
from mlcourse.marking.record import Answer, Record

MAX_REUSED = 200


@dataclass
class DeskView:
    desk: Desk
    session: MarkerSession
    question: Item
    row: Grade | None
    shows_names: bool

    def panel(self, name: str) -> str:
        return str(getattr(template("panels.html").module, name)(self))

    def dialog(self, name: str) -> str:
        return str(getattr(template("dialogs.html").module, name)(self))

    @cached_property
    def answers(self) -> list[Grade]:
        return self.desk.answers(self.session, self.question)

    @cached_property
    def rubric(self) -> Rubric:
        return self.desk.rubric(self.question)

    @cached_property
    def held(self) -> dict[str | None, str]:
        return dict(self.desk.db.others(self.session.id))

    @cached_property
    def on_sheets(self) -> dict[tuple[str, str], str]:
        return self.desk.on_sheets()

    @cached_property
    def names(self) -> dict[str, str]:
        if not self.shows_names:
            return {}
        roster = Roster(self.desk.course)
        return {id: roster.label(id) for id in roster.students}

    @cached_property
    def progress(self) -> dict[Item, tuple[int, int]]:
        """How many are marked, and of how many, for each question that needs people."""
        piles = {one: self.desk.answers(self.session, one) for one in self.desk.index.needing_people()}
        return {one: (sum(not row.is_waiting for row in pile), len(pile)) for one, pile in piles.items()}

    def to_go(self, questions: list[Item]) -> str:
        left = sum(size - done for one, (done, size) in self.progress.items() if one in questions)
        return f" · {left:,} to go" if left else ""

    def groups(self) -> dict[str, tuple[int, int]]:
        """How many answers wait, and how many students there are, in the class and then in each group."""
        index = self.desk.index
        waiting = Counter(
            row.student for one in index.needing_people() for row in index.of(one).values() if row.is_waiting
        )
        members = index.groups().members
        return {
            name: (sum(waiting[student] for student in students), len(students))
            for name, students in ({"": set().union(*members.values())} | members).items()
        }

    def place(self, row: Grade) -> int:
        return next((place for place, one in enumerate(self.answers, 1) if one.id == row.id), 0)

    def waiting(self) -> list[Grade]:
        return [row for row in self.answers if row.is_waiting]

    def elsewhere(self) -> tuple[Counter[str], Counter[str]]:
        """Of the answers that wait, how many each other marker has open, and has on a sheet."""
        waiting = self.waiting()
        held = Counter(self.held[row.id] for row in waiting if row.id in self.held)
        return held, Counter(filter(None, (self.on_sheets.get((row.id, row.basis)) for row in waiting)))

    def copy(self, row: Grade) -> FullAnswer:
        return self.desk.index.copy(self.question, row)

    def judged(self, row: Grade) -> Answer | None:
        """What the machine made of it."""
        record = self.desk.course.record(self.desk.lab, row.student) or Record()
        return next((one for one in record.answers if (one.notebook, one.name) == row.cell), None)

    def opinions(self, row: Grade) -> list[Opinion]:
        return opinions_on(row, self.desk.db.dealt(row))

    def team(self) -> MarkerComparison:
        return team_of(self.desk.index)

    def times_ticked(self) -> Counter[str]:
        rows = self.desk.index.of(self.question).values()
        return Counter(id for row in rows for id, is_ticked in row.ticks.items() if is_ticked)

    def comments(self) -> list[tuple[str, int]]:
        """Those that the team has written on this question, the commonest first."""
        rows = self.desk.index.of(self.question).values()
        notes = (part for row in rows if row.manual.comment for part in paragraphs(row.manual.note))
        return Counter(filter(None, notes)).most_common(MAX_REUSED)

    def changes(self, row: Grade) -> list[tuple[str, history.HistoryEntry, str]]:
        zone = self.desk.course.zone
        return [
            (shown(one.time, zone), one, appeals.movement(one)) for one in reversed(self.desk.db.changes(row))
        ]


def digest(rubric: Rubric) -> str:
    return hashlib.sha256(ascii(rubric).encode()).hexdigest()[:16]


def _text_cell(cell: Cell) -> Markup:
    return rendered(text_of(cell), pictures_of(cell))


def _printed(lines: object) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", shortened(joined(lines)))


FILTERS.update(digest=digest, text_cell=_text_cell, printed=_printed, joined=joined)
