"""Markers' spreadsheets, which name no student. A row's code says what it marks, whatever the file is called."""

import base64
import io
import random
import re
import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.drawing.image import Image
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation
from PIL import Image as Pillow

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.desk.answer_index import AnswerIndex
from mlcourse.grading.desk.desk import Desk, MarkerSession
from mlcourse.grading.desk.team import UNGROUPED, opinions_on, team_of
from mlcourse.grading.store import grades, history
from mlcourse.grading.store.desk_tables import DealtRow, DeskTables
from mlcourse.grading.store.grades import Grade, Working, joined, paragraphs
from mlcourse.marking.lab import Item
from mlcourse.marking.notebook.cells import PICTURE
from mlcourse.marking.notebook.cells import joined as whole_text
from mlcourse.tables import read_sheet
from mlcourse.text import counted, listed

WIDTHS = {"code": 11, "question": 18, "answer": 80, "mark": 8, "out of": 8, "comment": 40, "guide": 60}
MAX_IN_A_CELL = 15_000  # half of Excel's limit, as some characters count twice
LETTERS = "bcdfghjklmnpqrstvwxz"  # so that no spreadsheet takes a code for a number, a date or a word
INSTRUCTIONS = (
    "On the answers tab, fill in the mark column, and the comment column if you wish: the student reads it. "
    "Sort the rows as you like, but keep each row whole, with its code. Half a sheet can be sent back."
)
HEADINGS = ("code", "answer", "mark", "out of", "comment")


@dataclass(frozen=True)
class SheetAnswer:
    """An answer that can be dealt."""

    question: Item
    row: Grade
    text: str
    pictures: list[str]


def read_markers(typed: str) -> list[str]:
    markers = [" ".join(name.split()) for name in re.split("[,;]", typed) if name.strip()]
    for name in markers:
        if not re.fullmatch(r"\w[\w .'’@-]{0,59}", name):
            raise UserError(
                f"{name!r} cannot be the name of a marker's file: use letters, digits and spaces."
            )
    if not markers or len({name.casefold() for name in markers}) < len(markers):
        raise UserError("Name each marker once, as in --share marker1,marker2.")
    return markers


def read_overlap(typed: str | None, markers: Sequence[str]) -> float:
    found = re.fullmatch(r"\s*(\d+(?:[.,]\d+)?)\s*%?\s*", typed or "0")
    if not found or (percent := float(found[1].replace(",", "."))) > 100:
        raise UserError("--overlap is a percentage, from 0 to 100.")
    if percent and len(markers) < 2:
        raise UserError("--overlap needs at least two markers.")
    return percent


def share(desk: Desk, markers: Sequence[str], overlap: float, group: str, *, by_group: bool) -> str:
    """Returns what was done, in words. No sheet is ever written over."""
    cards, left = _cards(desk, group)
    groups, lines = desk.index.groups(), []
    if by_group:
        whose = groups.divided(Counter(card.row.student for card in cards), markers)
        first = [(card, whose[card.row.student]) for card in cards]
    else:
        first = _in_equal_runs(cards, markers)
    for marker, hand in _hands(cards, first, markers, overlap).items():
        if not hand:
            continue
        names = (f"{marker}.xlsx" if number == 1 else f"{marker} ({number}).xlsx" for number in count(1))
        folder = Path("marking", desk.lab)
        path = next(folder / name for name in names if not (desk.course.root / folder / name).exists())
        coded = {"".join(secrets.choice(LETTERS) for _ in range(9)): card for card in hand}
        content = _workbook(desk, coded)
        with desk.db.transaction():
            desk.db.withdraw(path.as_posix())
            for code, card in coded.items():
                desk.db.deal(DealtRow(code, card.row.id, card.row.basis, marker, path.as_posix()))
        write_atomic(desk.course.root / path, content)
        sizes = Counter(card.question.key for card in hand)
        lines.append(
            f"{desk.course.root / path}: {', '.join(f'{size:,} of {key}' for key, size in sizes.items())}"
        )
        if by_group and (
            theirs := {groups.of(card.row.student) or UNGROUPED for card, one in first if one == marker}
        ):
            lines[-1] += f"; for {listed([name for name in groups.members if name in theirs])}"
    desk.index.forget()
    lines = lines or ["There is nothing to deal."]
    lines += [f"Left out: {counted(size, 'answer')} {why}." for why, size in left.items()]
    if cards:
        lines.append(f"When the sheets come back, run mlcourse mark {desk.lab} --take FILE...")
    return "\n".join(lines)


def _cards(desk: Desk, group: str) -> tuple[list[SheetAnswer], Counter[str]]:
    """And how many are left out, for each reason."""
    cards, left = [], Counter[str]()
    out, held = desk.on_sheets(), dict(desk.db.others())
    for question in desk.index.needing_people():
        for row in desk.answers(MarkerSession("", "", group), question):
            if not row.is_waiting:
                continue
            if (row.id, row.basis) in out:
                left[
                    f"already on a sheet in marking/{desk.lab}/ (delete a sheet to deal its answers again)"
                ] += 1
            elif row.id in held or row.disputed or not question.by_hand:
                left["open, disputed or automatic, to be marked at the desk"] += 1
            elif (copy := desk.index.copy(question, row)).work is None:
                left["to be graded again first"] += 1
            else:
                card = _card(question, row, copy.work.text, list(copy.work.pictures.values()), copy.outputs)
                if len(card.text) <= MAX_IN_A_CELL and all(map(_as_png, card.pictures)):
                    cards.append(card)
                else:
                    left["too long for a cell, or with a picture that a sheet cannot show: use the desk"] += 1
    return cards, left


def _card(question: Item, row: Grade, text: str, pictures: list[str], outputs: list[Any]) -> SheetAnswer:
    pictures += PICTURE.findall(text)
    text = PICTURE.sub("picture", text)
    for output in outputs:
        data = output.get("data", {})
        drawn = [f"data:{kind};base64,{whole_text(data[kind])}" for kind in data if kind.startswith("image/")]
        printed = whole_text(output.get("text") or data.get("text/plain") or output.get("ename"))
        pictures += drawn[:1]
        text += f"\n\nOutput: {printed}" if printed.strip() and not drawn else ""
    if pictures:
        text += f"\n\n[See the pictures tab for {counted(len(pictures), 'picture')}.]"
    return SheetAnswer(question, row, text, pictures)


def _in_equal_runs(cards: list[SheetAnswer], markers: Sequence[str]) -> list[tuple[SheetAnswer, str]]:
    """So that each marker has few questions. Within one the cut is at random, so means compare."""
    questions = list(dict.fromkeys(card.question.key for card in cards))
    shuffled = sorted(cards, key=lambda card: (questions.index(card.question.key), card.row.basis))
    return [(card, markers[place * len(markers) // len(cards)]) for place, card in enumerate(shuffled)]


def _hands(
    cards: list[SheetAnswer], first: list[tuple[SheetAnswer, str]], markers: Sequence[str], overlap: float
) -> dict[str, list[SheetAnswer]]:
    """Each marker's own, and some of the others' as second marker, with like answers together."""
    places = {card.row.id: place for place, card in enumerate(cards)}
    hands: dict[str, list[SheetAnswer]] = {marker: [] for marker in markers}
    for card, marker in first:
        hands[marker].append(card)
    twice = max(round(len(first) * overlap / 100), bool(overlap and first))
    by_marker = sorted(first, key=lambda pair: (pair[1], random.random()))  # so that each is checked alike
    for card, marker in (by_marker[turn * len(first) // twice] for turn in range(twice)):
        hands[min((one for one in markers if one != marker), key=lambda one: len(hands[one]))].append(card)
    return {marker: sorted(hand, key=lambda card: places[card.row.id]) for marker, hand in hands.items()}


def _workbook(desk: Desk, cards: dict[str, SheetAnswer]) -> bytes:
    book = Workbook()
    answers, guide = book.active, book.create_sheet("guide")
    answers.title, answers.freeze_panes = "answers", "A2"
    widths = list(WIDTHS.values())
    _add(answers, list(WIDTHS), widths, bold=True)
    _add(guide, ["How to mark", INSTRUCTIONS], [18, 120])
    ranges: dict[Item, DataValidation] = {}
    for line, (code, card) in enumerate(cards.items(), 2):
        question = card.question
        if question not in ranges:
            ranges[question] = _in_range(question.out_of)
            answers.add_data_validation(ranges[question])
            _add_guide(guide, desk, question)
        brief = _plain(question.guide or question.model_answer or question.wording)[:1500]
        cells = _add(answers, [code, question.key, card.text, None, question.out_of, None, brief], widths)
        ranges[question].add(f"D{line}")
        cells[3].fill = cells[5].fill = PatternFill("solid", fgColor="FFF8DC")
        cells[5].number_format = "@"  # so that a comment may begin with a dash
    answers.auto_filter.ref = answers.dimensions
    if pictures := [(code, picture) for code, card in cards.items() for picture in card.pictures]:
        tab = book.create_sheet("pictures")  # beside the answers, they would stay behind in a sort
        for line, (code, picture) in enumerate(pictures, 1):
            _add(tab, [code], [12], bold=True)
            image = Image(io.BytesIO(_as_png(picture)))
            tab.add_image(image, f"B{line}")
            tab.row_dimensions[line].height = image.height * 0.75 + 10
    book.save(content := io.BytesIO())
    return content.getvalue()


def _add_guide(tab: Any, desk: Desk, question: Item) -> None:
    items = "\n".join(f"{item.marks:g}: {item.label}" for item in desk.rubric(question).items)
    _add(tab, [question.key, f"{question.title} ({question.out_of:g} marks)"], [18, 120], bold=True)
    parts = {
        "Question": question.wording,
        "Model answer": question.model_answer,
        "Marking guide": question.guide,
    }
    for heading, text in {**{key: _plain(text) for key, text in parts.items()}, "Rubric": items}.items():
        if text:
            _add(tab, [heading, text[:MAX_IN_A_CELL]], [18, 120])


def _add(tab: Any, values: list[Any], widths: list[int], *, bold: bool = False) -> list[Any]:
    """A row tall enough to read, whose text no spreadsheet will run."""
    line = len(tab.row_dimensions) + 1
    cells, lines = [tab.cell(line, column) for column in range(1, len(values) + 1)], 1
    for cell, value, width in zip(cells, values, widths, strict=True):
        if isinstance(value, str):
            cell.value = re.sub("[\ud800-\udfff\ufffe\uffff]", " ", ILLEGAL_CHARACTERS_RE.sub(" ", value))
            cell.data_type, cell.quotePrefix = "s", True
            lines = max(lines, sum(len(part) // width + 1 for part in value.split("\n")))
        else:
            cell.value = value
        cell.alignment = Alignment(wrap_text=True, vertical="top")
        if bold:
            cell.font = Font(name="Calibri", size=11, bold=True)
        tab.column_dimensions[cell.column_letter].width = width
    tab.row_dimensions[line].height = min(15 * lines + 8, 409)  # the most that Excel allows
    return cells


def _in_range(out_of: float) -> DataValidation:
    message = f"Give a number from 0 to {out_of:g}."
    return DataValidation(
        "decimal", "0", f"{out_of:g}", showErrorMessage=True, error=message, operator="between"
    )


def _plain(markdown: str) -> str:
    """Lines joined into paragraphs, for a cell that wraps them itself."""
    return (
        markdown
        if "```" in markdown
        else re.sub(r"(?<!\n)\n(?![\n|]|\d\. |[-*] )", " ", markdown.replace("**", ""))
    )


def _as_png(picture: str) -> bytes:
    """Small enough for a row, or empty if it cannot be read."""
    try:
        with Pillow.open(io.BytesIO(base64.b64decode(picture.partition(",")[2]))) as image:
            image.thumbnail((900, 520))
            image.convert("RGBA").save(content := io.BytesIO(), "png")
    except (OSError, ValueError, Pillow.DecompressionBombError):
        return b""
    return content.getvalue()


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
    if line.out_of and grades.read_number(line.out_of) != question.out_of:
        raise UserError(
            f"the out of column should say {question.out_of:g}. Has a comma split the mark in two?"
        )
    if not line.mark:
        raise UserError("it has a comment but no mark.")
    if len(line.comment) > grades.MAX_IN_A_COMMENT:
        raise UserError(f"a comment can have at most {grades.MAX_IN_A_COMMENT:,} characters.")
    return dealt._replace(score=grades.read_mark(line.mark, question.out_of), comment=line.comment)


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
