"""What a marker can do at the desk. Each method that changes something is one transaction of the gradebook."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from mlcourse.errors import UserError
from mlcourse.grading.desk import rubrics
from mlcourse.grading.desk.answer_index import AnswerIndex
from mlcourse.grading.desk.rubrics import Rubric, rescored, worked_out
from mlcourse.grading.store import history
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.grades import Grade, ManualMark, paragraphs, read_mark
from mlcourse.marking.lab import Item

MAX_UNDONE = 200


class EditConflict(UserError):
    """Something changed after the marker last saw it, so they must look again."""


class ReasonRequired(UserError):
    """The mark is somebody else's, or the machine's."""


@dataclass(frozen=True)
class MarkerSession:
    """One marker's browser tab."""

    id: str
    marker: str
    group: str = ""  # whose answers they are marking, if not everyone's


@dataclass(frozen=True)
class SeenAnswer:
    """The answer that a marker has before them, as it was when drawn."""

    question: Item
    id: str
    version: str


@dataclass
class UndoStep:
    """Enough to undo one action."""

    session: MarkerSession
    question: Item
    place: str | None
    rows: list[tuple[Grade, str, dict[str, Any]]] = field(default_factory=list)  # before; the version after
    rubrics: tuple[Rubric, Rubric] | None = None  # before and after
    is_a_comment: bool = False


class Desk:
    def __init__(self, course: Course, lab: str) -> None:
        self.course, self.lab = course, lab
        self.index = AnswerIndex(course, lab)
        self.db = self.index.db
        self._steps: dict[str, deque[UndoStep]] = defaultdict(lambda: deque(maxlen=MAX_UNDONE))

    def close(self) -> None:
        self.db.sql.close()

    def rubric(self, question: Item) -> Rubric:
        return rubrics.rubric_of(self.course, question)

    def answers(self, session: MarkerSession, question: Item) -> list[Grade]:
        rows, members = self.index.of(question).values(), self.index.groups().members.get(session.group)
        return [row for row in rows if row.student in members] if members else list(rows)

    def on_sheets(self) -> dict[tuple[str, str], str]:
        """Who has each answer that is out on a sheet, by its grade id and basis."""
        out: dict[tuple[str, str], str] = {}
        for file, rows in self.index.sheets().items():
            out |= rows if (self.course.root / file).exists() else {}
        return out

    def free(self, session: MarkerSession, question: Item, *, from_sheets: bool = False) -> list[bool]:
        """For each answer in the pile, whether it waits and nobody else has it."""
        held, out = dict(self.db.others(session.id)), {} if from_sheets else self.on_sheets()
        return [
            row.is_waiting
            and row.id not in held
            and out.get((row.id, row.basis), session.marker) == session.marker
            for row in self.answers(session, question)
        ]

    def question_with_work(self, session: MarkerSession) -> Item | None:
        return next((one for one in self.index.needing_people() if any(self.free(session, one))), None)

    def identical(self, session: MarkerSession, question: Item, row: Grade) -> list[Grade]:
        """The others that could be given this answer's mark: no person has marked them or has them open."""
        held, same = dict(self.db.others(session.id)), self.index.sameness(question, row)
        return [
            other
            for other in self.answers(session, question)
            if other.basis == row.basis and other.id != row.id and other.id not in held
            if not (other.marker or other.disputed) and self.index.sameness(question, other) == same
        ]

    def behind(self, question: Item) -> list[Grade]:
        """Those marked under another version of the rubric, as after its file has been edited."""
        rubric = self.rubric(question)
        rows = self.index.of(question).values() if rubric.items else ()
        known: dict[object, bool] = {}
        return [row for row in rows if row.ticks and _is_behind(row, rubric, question.out_of, known)]

    def next(
        self, session: MarkerSession, question: Item, after: str | None, *, from_sheets: bool = False
    ) -> Grade | None:
        """Hand over an answer that waits and that nobody else has, if there is one."""
        with self._transaction():
            pile = self.answers(session, question)
            free = self.free(session, question, from_sheets=from_sheets)
            places = {row.id: place for place, row in enumerate(pile)}
            held = {places[id] for id, _ in self.db.others(session.id) if id in places}
            start = places[after] + 1 if after in places else 0
            onward = (place % len(pile) for place in range(start, start + len(pile)))
            place = next((place for place in onward if free[place]), None)
            # Rather than tread on a colleague's heels, go where there is a run of like answers to oneself.
            if place is not None and held and (after not in places or place - 1 in held):
                place = _middle_of_the_longest_run(free)
            row = None if place is None else pile[place]
            self.db.sit(session.id, session.marker, row.id if row else None)
        return row

    def turn_to(self, session: MarkerSession, question: Item, grade_id: str | None) -> Grade | None:
        """Open any answer, marked or not. Whoever already has it keeps it."""
        with self._transaction():
            row = self.index.of(question).get(grade_id or "")
            is_taken = row and row.id in dict(self.db.others(session.id))
            self.db.sit(session.id, session.marker, row.id if row and not is_taken else None)
        return row

    def press(self, session: MarkerSession, seen: SeenAnswer, digit: int, reason: str = "") -> None:
        """Tick or untick an item; 0 is none of them. With no rubric, the digit is the mark."""
        rubric = self.rubric(seen.question)
        if not (items := rubric.items):
            self.give(session, seen, str(digit), reason)
            return
        if digit > len(items):
            raise UserError(f"The rubric has no item {digit}. To type a mark, press M.")
        with self._marking(session, seen) as (row, step):
            ticked = {id for id, is_ticked in row.ticks.items() if is_ticked}
            ticked = ticked ^ {items[digit - 1].id} if digit else set()
            if not digit:
                adjustment = -rubric.start or None
            else:  # a remark or a deduction goes with a typed mark, but an item that earns marks replaces it
                adjustment = rubric.adjustment(row) if items[digit - 1].marks <= 0 else None
            if digit and not ticked and adjustment is None:
                self._change(step, row, row.unmarked(), "the last rubric item was unticked", reason)
            else:
                self._tick(step, row, ticked, reason, adjustment)

    def give_full_marks(self, session: MarkerSession, seen: SeenAnswer, reason: str = "") -> None:
        rubric, out_of = self.rubric(seen.question), seen.question.out_of
        ticked = rubric.for_full_marks(out_of)
        if not rubric.items or rubric.total(dict.fromkeys(ticked, True)) < out_of:
            self.give(session, seen, str(out_of), reason)
            return
        with self._marking(session, seen) as (row, step):
            self._tick(step, row, ticked, reason)

    def give(self, session: MarkerSession, seen: SeenAnswer, typed: str, reason: str = "") -> None:
        """A free mark, or with nothing typed, no mark. It adjusts any items that are ticked."""
        rubric, out_of = self.rubric(seen.question), seen.question.out_of
        with self._marking(session, seen) as (row, step):
            if not typed.strip():
                self._change(step, row, row.unmarked(), "the mark was removed", reason)
                return
            ticks = row.ticks if rubric.items and any(row.ticks.values()) else {}
            adjustment = read_mark(typed, out_of) - rubric.total(ticks)
            working = worked_out(session.marker, rubric, out_of, ticks, adjustment or (None if ticks else 0))
            self._change(step, row, row.marked(working), "a mark typed at the desk", reason)

    def keep(self, session: MarkerSession, seen: SeenAnswer) -> None:
        """Let a mark stand that was sent back or disputed."""
        question = seen.question
        with self._marking(session, seen) as (row, step):
            score = row.automatic if row.manual.score is None else row.manual.score
            if not row.is_waiting or score is None:
                raise UserError("There is no earlier mark here to keep.")
            read_mark(str(score), question.out_of)
            working = row.manual.explained and replace(
                row.manual.explained, marker=session.marker, on_a_sheet=False
            )
            if row.manual.score is not None and not working:
                working = worked_out(session.marker, Rubric(), question.out_of, {}, score)
                working = replace(working, said=row.manual.working.said if row.manual.working else ())
            manual = replace(row.manual, waits=False, working=working)
            self._write(step, row, manual, "looked at again, and kept", settles=True)

    def comment(self, session: MarkerSession, seen: SeenAnswer, note: str, reason: str = "") -> None:
        with self._marking(session, seen) as (row, step):
            if not row.provenance.commented_in:
                raise UserError("nbgrader keeps no comment for this cell. Comment on the question before it.")
            gone = [part for part in paragraphs(row.manual.note) if part not in note]
            if not (reason.strip() or row.outdated) and (author := self._author(row, gone, session.marker)):
                raise ReasonRequired(
                    f"That comment is from {author}. Why are you changing it? This goes on the record."
                )
            self._write(step, row, row.manual.with_note(note), _why(reason, "a comment at the desk"))
            step.is_a_comment, steps = True, self._steps[session.id]
            if step.rows and steps and steps[-1].is_a_comment and steps[-1].rows[0][1] == row.version:
                # It is saved as it is typed, and undone whole.
                before, _, surroundings = steps[-1].rows[0]
                if before.id == row.id:
                    step.rows = [(before, step.rows[0][1], surroundings)]
                    steps.pop()

    def mark_identical(self, session: MarkerSession, seen: SeenAnswer) -> int:
        """Give this answer's mark and comment to those that are the same. Returns how many."""
        question = seen.question
        with self._marking(session, seen) as (row, step):
            if not row.marker or row.disputed:
                raise UserError("Mark this answer first. Then S gives the identical ones the same.")
            working = row.manual.explained or worked_out("", Rubric(), question.out_of, {}, row.manual.score)
            working = replace(working, marker=session.marker, on_a_sheet=False)
            if not (others := self.identical(session, question, row)):
                raise UserError("No other answer that is still to be marked is identical to this one.")
            given = self.db.changes(row)
            whys = [change.why for change in given if change.what == history.BY_HAND]
            for other in others:
                manual = other.marked(working)
                if row.manual.note not in manual.note:
                    manual = manual.with_note(f"{manual.note}\n\n{row.manual.note}")
                self._write(step, other, manual, "; ".join(["marked with an identical answer", *whys[-1:]]))
        return len(others)

    def change_rubric(self, session: MarkerSession, question: Item, was: Rubric | None, new: Rubric) -> int:
        """Save a rubric and re-score everyone marked with it. Returns how many marks or comments moved."""
        with self._undoable(UndoStep(session, question, None)) as step:
            old = self.rubric(question)
            if was != old:
                raise EditConflict(
                    "Somebody else has just changed this rubric. Close this, and open it again."
                )
            why = _how_it_changed(old, new)
            for row in list(self.index.of(question).values()):
                self._write(step, row, rescored(row, new, question.out_of), why)
            # Should we be stopped between the file and the commit, `behind` finds the marks that lag.
            if new != old:
                rubrics.save(self.course, question, new)
                step.rubrics = old, new
        return len(step.rows)

    def undo(self, session: MarkerSession) -> UndoStep:
        """Take back this seat's last action, unless somebody has since changed what it touched."""
        if not self._steps[session.id]:
            raise UserError("There is nothing to undo.")
        step = self._steps[session.id].pop()
        with self._transaction():
            pile = self.index.of(step.question)
            moved = any(
                row.id not in pile or pile[row.id].version != version for row, version, _ in step.rows
            )
            if moved or (step.rubrics and self.rubric(step.question) != step.rubrics[1]):
                raise EditConflict("That cannot be undone, because it has been changed again since.")
            with history.signed(self.db.sql, "undone", session.marker):
                for row, _, surroundings in step.rows:
                    self.db.write(pile[row.id], row.manual)
                    self.db.restore(surroundings)
                    self.index.read_again(step.question, row)
            if step.rubrics:
                rubrics.save(self.course, step.question, step.rubrics[0])
        return step

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        changes = self.db.sql.total_changes
        try:
            with self.db.transaction():
                self.index.refresh()
                yield
        except BaseException:
            if self.db.sql.total_changes != changes:
                self.index.forget()
            raise

    @contextmanager
    def _undoable(self, step: UndoStep) -> Iterator[UndoStep]:
        with self._transaction():
            yield step
        if step.rows or step.rubrics:
            self._steps[step.session.id].append(step)

    @contextmanager
    def _marking(self, session: MarkerSession, seen: SeenAnswer) -> Iterator[tuple[Grade, UndoStep]]:
        with self._undoable(UndoStep(session, seen.question, seen.id)) as step:
            row = self.index.of(seen.question).get(seen.id)
            if row is None or row.version != seen.version:
                what = "This has just changed"
                for last in self.db.changes(row)[-1:] if row else ():
                    if last.who != session.marker:
                        what = f"{last.who} has just changed this ({last.why})"
                raise EditConflict(f"{what}, so your change was not saved. Here it is as it stands.")
            if self.index.copy(seen.question, row).work is None:
                raise EditConflict(
                    f"This cannot be marked until mlcourse grade {self.lab} has been run again."
                )
            yield row, step

    def _author(self, row: Grade, parts: list[str], marker: str) -> str:
        """Return whoever else wrote one of these paragraphs of the comment, if anyone did."""
        writers = {
            part: change.who
            for change in self.db.changes(row)
            if change.what == history.COMMENT
            for part in parts
            if part in str(change.became or "") and part not in str(change.was or "")
        }
        return next((who for who in writers.values() if who != marker), "")

    def _tick(
        self, step: UndoStep, row: Grade, ticked: set[str], reason: str, adjustment: float | None = None
    ) -> None:
        rubric = self.rubric(step.question)
        ticks = {item.id: item.id in ticked for item in rubric.items if ticked or adjustment is None}
        working = worked_out(step.session.marker, rubric, step.question.out_of, ticks, adjustment)
        labels = "; ".join(item.label for item in rubric.items if item.id in ticked)
        self._change(step, row, row.marked(working), f"rubric: {labels or 'no item'}", reason)

    def _change(self, step: UndoStep, row: Grade, manual: ManualMark, how: str, reason: str) -> None:
        is_their_own = row.marker == step.session.marker
        if not (reason.strip() or manual == row.manual or row.is_waiting or is_their_own):
            whose = f"The mark from {row.marker}" if row.marker else "The automatic mark"
            raise ReasonRequired(
                f"{whose} is {row.score:g}. Why are you changing it? This goes on the record."
            )
        self._write(step, row, manual, _why(reason, how), settles=manual.score is not None)

    def _write(
        self, step: UndoStep, row: Grade, manual: ManualMark, why: str, *, settles: bool = False
    ) -> None:
        if manual == row.manual and not (settles and row.disputed):
            return
        surroundings = self.db.surroundings(row)
        with history.signed(self.db.sql, why, step.session.marker):
            self.db.write(row, manual)
            if settles and row.disputed:
                self.db.settle(row)
                if manual.score == row.manual.score:
                    history.remark(self.db.sql, row.id, "disagreement settled")
        step.rows.append((row, self.index.read_again(step.question, row).version, surroundings))


def _why(reason: str, how: str) -> str:
    return f"{reason.strip()[:500]} ({how})" if reason.strip() else how


def _is_behind(row: Grade, rubric: Rubric, out_of: float, known: dict[object, bool]) -> bool:
    """A class has few distinct workings, so each is tried once."""
    working = row.manual.working
    key = working and (tuple(working.ticks.items()), working.adjustment, working.score, working.said)
    if key not in known:
        known[key] = rescored(row, rubric, out_of) != row.manual
    return known[key]


def _middle_of_the_longest_run(free: Sequence[bool]) -> int:
    runs = [list(run) for is_free, run in groupby(range(len(free)), free.__getitem__) if is_free]
    longest = max(runs, key=len)
    return longest[len(longest) // 2]


def _how_it_changed(old: Rubric, new: Rubric) -> str:
    now = {item.id: item for item in new.items}
    changes = [
        f"“{item.label}” was removed"
        if item.id not in now
        else f"“{item.label}” went from {item.marks:g} to {now[item.id].marks:g}"
        if item.marks != now[item.id].marks
        else f"“{item.label}” was reworded"
        for item in old.items
        if now.get(item.id) != item
    ]
    if new.start != old.start:
        changes.append(f"it now starts from {new.start:g}")
    return f"the rubric changed: {'; '.join(changes)}" if changes else "brought into line with the rubric"
