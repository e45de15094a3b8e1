"""Taking the markers' sheets back. A row's code says whose it is and what it marks, whatever the file is called."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.grading.desk.answer_index import AnswerIndex
from mlcourse.grading.desk.team import opinions_on, team_of
from mlcourse.grading.store import history
from mlcourse.grading.store.desk_tables import DealtRow, DeskTables
from mlcourse.grading.store.grades import (
    MAX_IN_A_COMMENT,
    Grade,
    Working,
    joined,
    paragraphs,
    read_mark,
    read_number,
)
from mlcourse.marking.lab import Item
from mlcourse.tables import read_sheet
from mlcourse.text import counted

HEADINGS = ("code", "answer", "mark", "out of", "comment")


@dataclass(frozen=True)
class ReturnedRow:
    """A row of a sheet, as it came back."""

    file: str
    number: int
    code: str
    answer: str
    mark: str
    out_of: str
    comment: str

    def __str__(self) -> str:
        return f"{self.file}, row {self.number} ({' '.join(self.code.split())[:20] or 'no code'})"


def read_lines(path: Path) -> list[ReturnedRow]:
    try:
        sheet = read_sheet(path)
        for tab in (None, *sheet.tabs[1:]):
            rows = read_sheet(path, tab).rows if tab else sheet.rows
            for top, row in enumerate(rows[:50]):
                headings = [" ".join(cell.casefold().split()).removesuffix("s") for cell in row]
                if {"code", "mark"} <= set(headings):
                    return list(_lines(path, headings, rows, top + 1))
    except ValueError as error:
        raise UserError(f"{error} Nothing was taken.") from None
    raise UserError(
        f"{path.name} has no columns headed code and mark, so nothing was taken. "
        "If it was saved as CSV, the answers tab must be the one in view."
    )


def _lines(path: Path, headings: list[str], rows: list[list[str]], start: int) -> Iterator[ReturnedRow]:
    if twice := [heading for heading in HEADINGS if headings.count(heading) > 1]:
        raise ValueError(f"{path.name} has two columns headed {twice[0]}.")
    for number, row in enumerate(rows[start:], start + 1):
        cells = dict(zip(headings, row, strict=False))
        code, *rest = (cells.get(heading, "").replace("\r\n", "\n").strip() for heading in HEADINGS)
        if code or rest[1]:
            yield ReturnedRow(path.name, number, code.casefold(), *rest)


def take(index: AnswerIndex, lines: Sequence[ReturnedRow]) -> str:
    """All that can be taken, in one transaction. Returns what was done, in words."""
    tally, refused = Counter[str](), []
    with index.db.transaction():
        index.refresh()
        dealt = {one.code: one for one in index.db.dealt()}
        rows = {id: (one, row) for one in index.needing_people() for id, row in index.of(one).items()}
        answers = {_letters(index.preview(*found).text) for found in rows.values()}
        offered: dict[str, dict[DealtRow, ReturnedRow]] = defaultdict(dict)
        for line in lines:
            if not (line.mark or line.comment):
                tally["blank"] += 1
                continue
            try:
                offer = _checked(index, line, dealt.get(line.code), rows, answers)
            except UserError as why:
                refused.append(f"{line}: {why}")
            else:
                offered[line.code][offer] = line
        for code, offers in offered.items():
            (offer, line), *rivals = offers.items()
            if rivals:
                refused.append(f"{line}: {rivals[0][1]} is the same answer with another mark or comment.")
            elif offer == dealt[code]:
                tally["again"] += 1
            else:
                question = rows[offer.grade_id][0]
                _take(index.db, index.read_again(question, rows[offer.grade_id][1]), offer, line.file)
                tally["taken"] += 1
    index.forget()
    index.refresh()
    done = [f"Took {counted(tally['taken'], 'mark')}"]
    others = {"again": "had been taken before", "blank": "not marked yet"}
    done += [f"{tally[kind]:,} {words}" for kind, words in others.items() if tally[kind]]
    waiting = sum(row.is_waiting for one in index.needing_people() for row in index.of(one).values())
    parts = [
        f"{'; '.join(done)}.",
        "\n  ".join([f"Not taken, {counted(len(refused), 'row')}:", *refused]) if refused else "",
        team_of(index).text(),
        f"Still to mark: {counted(waiting, 'answer')}."
        if waiting
        else f"All marked. Run mlcourse export {index.lab}.",
    ]
    return joined(parts)


def _checked(
    index: AnswerIndex,
    line: ReturnedRow,
    dealt: DealtRow | None,
    rows: dict[str, tuple[Item, Grade]],
    answers: set[str],
) -> DealtRow:
    if dealt is None or not dealt.file.startswith(f"marking/{index.lab}/"):
        raise UserError(f"no answer in {index.lab} was dealt with that code.")
    question, row = rows.get(dealt.grade_id, (None, None))
    if not question or not row or row.basis != dealt.basis:
        raise UserError("the answer, or what it is out of, has changed since it was dealt.")
    shown = _letters(line.answer)
    if shown and shown in answers and shown != _letters(index.preview(question, row).text):
        raise UserError("the code belongs to another answer. Were only some of the columns sorted?")
    if line.out_of and read_number(line.out_of) != question.out_of:
        raise UserError(
            f"the out of column should say {question.out_of:g}. Has a comma split the mark in two?"
        )
    if not line.mark:
        raise UserError("it has a comment but no mark.")
    if len(line.comment) > MAX_IN_A_COMMENT:
        raise UserError(f"a comment can have at most {MAX_IN_A_COMMENT:,} characters.")
    return dealt._replace(score=read_mark(line.mark, question.out_of), comment=line.comment)


def _take(db: DeskTables, row: Grade, offer: DealtRow, file: str) -> None:
    """Sheets that agree give the mark, and those that differ give none. A mark from elsewhere is never replaced."""
    earlier = {part for one in db.dealt(row) if one.score is not None for part in paragraphs(one.comment)}
    db.deal(offer)
    opinions = opinions_on(row, db.dealt(row))
    agreed = len({one.score for one in opinions}) == 1
    kept = [] if row.outdated else [part for part in paragraphs(row.manual.note) if part not in earlier]
    theirs = [part for one in opinions if one.code and agreed for part in paragraphs(one.comment)]
    manual = row.manual
    if not row.marker or row.is_from_a_sheet:
        working = Working(opinions[0].marker, opinions[0].score, {}, opinions[0].score, on_a_sheet=True)
        manual = row.marked(working) if agreed else replace(row.unmarked(), extra=row.marked(working).extra)
    if agreed or not row.marker or row.is_from_a_sheet:
        manual = replace(
            manual, comment=joined([manual.with_note("").comment, *dict.fromkeys(kept + theirs)])
        )
    why = f"from the sheet {file}" + (
        "" if agreed else f"; markers disagree: {', '.join(map(str, opinions))}"
    )
    with history.signed(db.sql, why, offer.marker):
        db.write(row, manual)
        if manual.score == row.manual.score and len(opinions) > 1:
            history.remark(db.sql, row.id, "second marker agrees" if agreed else "second marker disagrees")
    db.settle(row) if agreed else db.dispute(row, manual.score)


def _letters(text: str) -> str:
    """What survives any program and any encoding."""
    return re.sub("[^A-Za-z0-9]", "", text[:1000])[:300]
