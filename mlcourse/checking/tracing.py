"""Laying out one run of an answer: each of the student's lines as it ran, and the values that it changed.

{"ask": "run", "case": ...} -> {"rows": [[depth, line number, text, [what changed]], ...], "skipped": ...}
"""

from contextlib import suppress
from dataclasses import dataclass, field
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

from mlcourse.checking.plain import briefly, decode, encode, snapshot
from mlcourse.checking.reading import CellText, cell_of, functions_in, nested, own_things
from mlcourse.checking.watching import Watch

FIRST_ROWS, LAST_ROWS = 22, 8
MAX_ROWS = 1500  # after which the run is stopped
MAX_VISITS = 3  # to each helper, after which it is stepped over
SECONDS = 1.0


def trace(answer: Any, request: dict) -> dict:
    functions = [
        one for thing in own_things(answer, request["leave"]).values() for one in functions_in(thing)
    ]
    cells = {code: cell_of(one.__code__) for one in functions for code in nested(one.__code__)}
    arguments = decode(request["case"])
    with Tracer(cells) as tracer:
        try:
            tracer.run(lambda: encode(answer(*arguments)), SECONDS)
        except KeyboardInterrupt:
            raise
        except BaseException:  # How far it got is what matters here.
            pass
    rows = [[row.depth, row.line, row.text, row.changes] for row in tracer.rows]
    if tracer.stopped_at:
        return {"rows": rows[:FIRST_ROWS], "unfinished": True}
    if len(rows) <= FIRST_ROWS + LAST_ROWS + 2:
        return {"rows": rows}
    return {
        "rows": rows[:FIRST_ROWS],
        "skipped": len(rows) - FIRST_ROWS - LAST_ROWS,
        "last": rows[-LAST_ROWS:],
    }


@dataclass
class TraceRow:
    depth: int
    line: int
    text: str
    changes: list[str] = field(default_factory=list)


class Tracer(Watch):
    def __init__(self, cells: dict[CodeType, CellText]) -> None:
        super().__init__("", (), ())
        self.rows: list[TraceRow] = []
        self.depth = 0
        self._cells, self._visits = cells, dict.fromkeys(cells, 0)

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        code, others = frame.f_code, super().on_call(frame, event, arg)
        # A comprehension or a `key=` function is part of the line that it is on.
        if code not in self._cells or self.stopped_at or (code.co_name.startswith("<") and self.depth):
            return others
        self._visits[code] += 1
        return others if self._visits[code] > MAX_VISITS else _Visit(self, frame, self._cells[code]).on_event


class _Visit:
    """One call of one of the student's functions."""

    def __init__(self, tracer: Tracer, frame: FrameType, cell: CellText) -> None:
        self.tracer, self.cell, self.depth = tracer, cell, tracer.depth
        self.values: dict[str, Any] = {}
        self.row: TraceRow | None = None
        self.raised = ""
        arguments = self._changes(frame)
        if self.depth:  # The answer's own arguments are on the card.
            self._start_row(frame.f_code.co_firstlineno).changes = arguments
        tracer.depth += 1

    def on_event(self, frame: FrameType, event: str, arg: Any) -> None:
        self.tracer.on_line(frame, event, arg)
        if self.row:
            self.row.changes += self._changes(frame)
        if event == "line":
            self.raised = ""
            if not self._carries_on(frame.f_lineno):
                self._start_row(frame.f_lineno)
            if len(self.tracer.rows) > MAX_ROWS:
                self.tracer.stop(frame)
        elif event == "exception" and self.row and not issubclass(arg[0], StopIteration):
            self.raised = f"raises {arg[0].__name__}"
            self.row.changes.append(self.raised)
        elif event == "return":
            self.tracer.depth -= 1
            if self.row and not self.raised:
                self.row.changes.append(f"returns {briefly(arg)}")

    def _carries_on(self, line: int) -> bool:
        """Whether this is the same line again, as in a comprehension, with nothing else run between."""
        row = self.row
        return row is not None and row is self.tracer.rows[-1] and row.line == line + self.cell.hidden

    def _start_row(self, line: int) -> TraceRow:
        self.row = TraceRow(self.depth, line + self.cell.hidden, self.cell.line(line)[:200])
        self.tracer.rows.append(self.row)
        return self.row

    def _changes(self, frame: FrameType) -> list[str]:
        changes = []
        for name, value in frame.f_locals.items():
            if callable(value) or isinstance(value, ModuleType) or not name.isidentifier():
                continue
            with suppress(Exception):  # Even looking at an odd object can run its code.
                now, before = _state(value), self.values.get(name)
                if before is None or now[0] != before[0]:
                    changes.append(_change(name, value, before and before[1]))
                    self.values[name] = now
        return changes


def _state(value: Any) -> tuple[Any, Any]:
    """Something to compare, and a copy if it is an array. An iterator is left alone, or it would be used up."""
    if isinstance(value, np.ndarray):
        return (snapshot(value), value.copy()) if value.size < 10_000 else (id(value), None)
    return briefly(value, 2000), None


def _change(name: str, value: Any, before: np.ndarray | None) -> str:
    """In a table, only the entry or row that changed."""
    if (
        isinstance(value, np.ndarray)
        and value.size > 4
        and before is not None
        and before.shape == value.shape
    ):
        places = np.argwhere((value != before) & ((value == value) | (before == before))).tolist()
        if len(places) == 1:
            return f"{name}{places[0]} = {briefly(value[tuple(places[0])])}"
        if len(rows := {place[0] for place in places}) == 1:
            return f"{name}{[*rows]} = {briefly(value[places[0][0]])}"
    return f"{name} = {briefly(value)}"
