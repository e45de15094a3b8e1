"""Lining a student's notebook up with the instructor's, whatever has happened to it since it was released."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from mlcourse.manifest import LINES, Adaptation
from mlcourse.marking.notebook.cells import Cell, lines_added
from mlcourse.marking.notebook.program import statements_of
from mlcourse.marking.notebook.template import Template, adaptation_in, check_call

_FENCE = re.compile(r"^\s*```.*$", re.MULTILINE)
_HEADING = re.compile(r"^##+ .*", re.MULTILINE)
_OPENING = 60  # characters by which an edited cell of prose is still recognised


@dataclass
class Repaired:
    """The student's cells in the student's order, with exactly one for each of the instructor's nbgrader cells."""

    template: Template
    cells: list[Cell]
    stands_for: dict[Cell, Cell] = field(default_factory=dict)  # from the instructor's cell to the student's
    handed_in: dict[Cell, Cell] = field(default_factory=dict)  # each cell as it was before any repair
    adaptation: Adaptation | None = None  # that of the lab which they were given
    notes: list[str] = field(default_factory=list)

    def answered(self, answer: Cell) -> bool:
        return _has_work(self.stands_for[answer], answer)

    def amount_of_work(self) -> int:
        return sum(self.answered(cell) for cell in self.template.marked_answers)


def repair(template: Template, cells: list[Cell]) -> Repaired:
    originals = [replace(cell, source=LINES.sub("", cell.source)) for cell in cells]
    handed_in = {replace(cell): cell for cell in originals}
    repaired = _Repairer(template, list(handed_in)).run()
    return replace(repaired, handed_in=handed_in, adaptation=adaptation_in(cells))


def _has_work(cell: Cell, blank: Cell) -> bool:
    return cell.gist not in ("", blank.gist)


class _Repairer:
    def __init__(self, template: Template, cells: list[Cell]) -> None:
        self.template = template
        self.cells, self.matched = cells, dict[Cell, Cell]()
        self.repairs: dict[str, list[str]] = {}

    def run(self) -> Repaired:
        ours = self.template.cells
        self._note_the_metadata()
        for check in self.template.checks:
            self._find_check(check)
        for cell in ours:
            self._match(cell, self._by_label(cell))
        for cell in ours:
            if not cell.is_answer:
                self._match_by_text(cell)
        for cell in self.template.marked_answers:
            if cell.kind == "code":
                self._find_code_answer(cell)
        for cell in self.template.marked_answers:
            self._find_answer_by_place(cell)
        for cell in ours:
            if cell.grade_id:
                self._restore(cell)
        notes = [
            f"{what}: {', '.join(dict.fromkeys(ids))}" if ids else what for what, ids in self.repairs.items()
        ]
        return Repaired(self.template, self.cells, self.matched, notes=notes)

    def _note(self, what: str, *cells: Cell) -> None:
        self.repairs.setdefault(what, []).extend(cell.grade_id[:60] for cell in cells)

    def _note_the_metadata(self) -> None:
        labelled = [cell for cell in self.cells if cell.grade_id]
        ours = {cell.grade_id: cell for cell in self.template.cells if cell.grade_id}
        if ours and not labelled:
            self._note("the cells had lost their metadata and were recognised by their contents")
        seen = set()
        for cell in labelled:
            if cell.grade_id not in ours:
                self._note("treated cells from another notebook as ordinary cells", cell)
            elif cell.grade_id in seen:
                self._note("found duplicated cells", cell)
            elif not {"grade", "solution", "locked", "schema_version"} <= cell.nbgrader.keys():
                self._note("restored the metadata of", cell)
            seen.add(cell.grade_id)

    def _match(self, ours: Cell, candidates: list[Cell]) -> None:
        if ours in self.matched or not candidates:
            return
        # Of several copies, prefer one with work in it, then one of the right type, then the original.
        best = max(
            candidates,
            key=lambda cell: (
                ours.is_answer and _has_work(cell, ours),
                cell.kind == ours.kind,
                cell.id == ours.id,
            ),
        )
        if ours.grade_id and not best.grade_id and any(cell.grade_id for cell in self.cells):
            self._note("recognised cells that had no metadata", ours)
        self.matched[ours] = best

    def _where(self, test: Callable[[Cell], object]) -> list[Cell]:
        taken = set(self.matched.values())
        return [cell for cell in self.cells if cell not in taken and test(cell)]

    def _by_label(self, ours: Cell) -> list[Cell]:
        labelled = self._where(lambda cell: cell.grade_id == ours.grade_id) if ours.grade_id else []
        # Some editors number the cells afresh, so an id counts only where no label or text contradicts it.
        return labelled or self._where(
            lambda cell: (
                ours.id
                and cell.id == ours.id
                and not cell.grade_id
                and not re.fullmatch(r"\D*\d{1,4}", cell.id)
            )
        )

    def _match_by_text(self, ours: Cell) -> None:
        if ours in self.matched:
            return
        released = re.sub(r"#*BEGINHIDDENTESTS.*?ENDHIDDENTESTS", "", ours.gist)
        same = self._where(lambda cell: cell.gist in (ours.gist, released) and cell.gist)
        if not same and ours.kind == "markdown" and len(ours.gist) >= _OPENING / 3:
            same = self._where(lambda cell: cell.gist.startswith(ours.gist[:_OPENING]))
            # Its opening may have been reworded since their copy was released.
            same = same or self._where(lambda cell: cell.gist.endswith(ours.gist[-_OPENING:]))
            if not same and (heading := _last_heading(ours)):
                same = self._where(lambda cell: not cell.grade_id and heading in cell.source.split("\n"))
        after = self._previous(ours)
        self._match(ours, ([cell for cell in same if self.cells.index(cell) > after] or same)[:1])

    def _find_check(self, ours: Cell) -> None:
        """Match our cell, or else one in which they typed the same check."""
        exercise, _ = check_call(ours.source) or (None, None)

        def checks_the_same(cell: Cell) -> bool:
            call = check_call(cell.source) if "check" in cell.source and cell.kind == "code" else None
            return bool(call and exercise and ast.dump(call[0]) == ast.dump(exercise))

        self._match(ours, self._by_label(ours) or self._where(checks_the_same)[:1])

    def _find_code_answer(self, ours: Cell) -> None:
        found = self.matched.get(ours)
        is_in_use = found and found.kind == "code" and _has_work(found, ours)
        if found and is_in_use and (found.names & ours.names or not ours.names):
            return
        rivals = self._where(lambda cell: cell.names & ours.names and _has_work(cell, ours))
        in_code = [cell for cell in rivals if cell.kind == "code"]
        if found and in_code and self.template.is_checked(ours):
            self._note("found the answer in another cell", ours)
            del self.matched[ours]
            self._match(ours, in_code[-1:])
        elif not found:
            # Prose may quote code, so a cell of text counts only if it stands where the answer should.
            nearby = [cell for cell in rivals if cell in self._gap(ours)]
            untouched = self._where(lambda cell: ours.names and cell.gist == ours.gist)
            self._match(ours, in_code[-1:] or nearby[-1:] or untouched[:1])

    def _find_answer_by_place(self, ours: Cell) -> None:
        gap = self._gap(ours)
        if ours.kind == "code":
            if not self.template.is_checked(ours):
                self._match(ours, [cell for cell in gap if cell.kind == "code"][:1])
            return
        self._match(ours, ([cell for cell in gap if cell.kind != "code"] or gap)[:1])
        found = self.matched.get(ours)
        others = self._gap(ours) if self._ends_its_gap(ours) else []
        strays = [cell for cell in others if _has_work(cell, ours) and _is_prose(cell)]
        words = [
            cell.source for cell in self.cells if cell in strays or (cell is found and _has_work(cell, ours))
        ]
        words = words or self._added_to_the_question(ours)
        if strays or (words and not (found and _has_work(found, ours))):
            self._note("gathered the written answer from neighbouring cells", ours)
            found = found or self._insert(ours)
            found.source = "\n\n".join(words)
            for stray in strays:
                found.attachments = found.attachments | stray.attachments
                self.cells.remove(stray)

    def _ends_its_gap(self, ours: Cell) -> bool:
        following = self.template.cells[self.template.cells.index(ours) + 1 :][:1]
        return not any(cell.is_answer and cell not in self.matched for cell in following)

    def _added_to_the_question(self, ours: Cell) -> list[str]:
        index = self.template.cells.index(ours)
        question = self.template.cells[max(index - 1, 0)]
        theirs = self.matched.get(question)
        if not theirs or question.is_answer or question.kind == "code" or theirs.gist == question.gist:
            return []
        if lines_added(question, theirs):  # The lesson above the question may have been reworded since.
            heading = _last_heading(question)
            theirs, question = _from(heading, theirs), _from(heading, question)
        added = lines_added(theirs, question)
        return ["\n".join(added)] if len(theirs.gist) > len(question.gist) and added else []

    def _previous(self, ours: Cell) -> int:
        """Return where the student's notebook has the nearest cell that comes before ours."""
        before = self.template.cells[: self.template.cells.index(ours)]
        return next(
            (self.cells.index(self.matched[cell]) for cell in reversed(before) if cell in self.matched), -1
        )

    def _gap(self, ours: Cell) -> list[Cell]:
        """Return the student's own cells between our cell's neighbours."""
        gap, taken = [], set(self.matched.values())
        for cell in self.cells[self._previous(ours) + 1 :]:
            if cell not in taken:
                gap.append(cell)
            elif cell is not self.matched.get(ours):
                break
        return gap

    def _insert(self, ours: Cell) -> Cell:
        gap = self._gap(ours)
        # A blank answer's stub could replace a real definition, so a lost answer comes back empty.
        cell = Cell(ours.kind, "" if ours.is_answer else ours.source)
        self.cells.insert(self.cells.index(gap[-1]) + 1 if gap else self._previous(ours) + 1, cell)
        self.matched[ours] = cell
        return cell

    def _restore(self, ours: Cell) -> None:
        if ours not in self.matched:
            if not ours.is_optional:
                self._note(f"put back missing {'checks' if ours in self.template.checks else 'cells'}", ours)
            self._insert(ours)
        cell = self.matched[ours]
        if cell.kind != ours.kind:
            self._note("restored the type of", ours)
            cell.kind = ours.kind
            cell.source = _FENCE.sub("", cell.source) if ours.kind == "code" else cell.source
        if ours.is_fixed:
            if cell.gist != ours.gist and "BEGIN " not in ours.source:
                self._note("restored edited cells", ours)
            if ours in self.template.checks and _is_more_than(cell, ours):
                self.cells.insert(self.cells.index(cell), Cell("code", cell.source))
            cell.source, cell.outputs = ours.source, []


def _last_heading(cell: Cell) -> str:
    return "".join(_HEADING.findall(cell.source)[-1:])


def _from(line: str, cell: Cell) -> Cell:
    return replace(cell, source=cell.source[max(cell.source.find(line), 0) :])


def _is_more_than(cell: Cell, check: Cell) -> bool:
    """Return whether they have written an answer in the check cell, or checked something else there."""
    edited = cell.gist != check.gist and check_call(cell.source)
    return bool(edited) or any(one.binds for one in statements_of(cell.source))


def _is_prose(cell: Cell) -> bool:
    """Return whether it is text, or a code cell that holds only comments, strings or words."""
    if cell.kind != "code":
        return True
    return all(
        one.kind == "broken" or one.source.startswith(("'", '"')) for one in statements_of(cell.source)
    )
