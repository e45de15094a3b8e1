"""Watching a call: to see whose code it runs, to stop it if it never ends, and to lay it out line by line.

These use Python's trace hook, which needs no signals or second process, and so works on Windows and in threads.
A second thread keeps time. Where there are none, as in a browser, the watched code looks at the clock itself.
"""

import dis
import sys
import threading
import time
import weakref
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from math import inf
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, Self

import numpy as np

from mlcourse.checking.plain import briefly, decode, encode, snapshot
from mlcourse.checking.reading import CellText, cell_of, functions_in, is_library, nested, own_things

TICK = 0.02  # seconds between looks at the clock
GRACE = 0.05  # seconds for `with` and `finally` blocks to tidy up, once a call has been told to stop
LIBRARY_GRACE = 0.5  # seconds for a library to come back to the student's code, which is safer to stop
WAITING = 10  # seconds of waiting that count as one of work


class OutOfTime(BaseException):
    """Raised inside the student's code. `except Exception` does not catch it."""


def fingerprint(code: CodeType) -> str:
    """Tells one function from another of the same name, in any process, wherever its file has been copied."""
    literals = [constant for constant in code.co_consts if isinstance(constant, int | float | str)]
    body = zlib.crc32(code.co_code + ascii([literals, code.co_names, code.co_varnames]).encode())
    return f"{Path(code.co_filename).name}:{code.co_firstlineno}:{code.co_name}:{body}"


class Stopwatch:
    """Counts seconds of work, so that a busy machine gives the same verdict as an idle one."""

    def __init__(self) -> None:
        self._wall, self._processor = time.monotonic(), time.process_time()

    @property
    def seconds(self) -> float:
        wall, processor = time.monotonic() - self._wall, time.process_time() - self._processor
        return max(min(processor, wall), wall / WAITING)  # Several threads can work faster than the clock.


class Watch:
    """Inside `with Watch(...) as watch`, `watch.run` calls a function under observation."""

    def __init__(self, reference: str, forbidden: Sequence[str], allowed: Sequence[str]) -> None:
        self.borrowed: str | None = None  # the first forbidden function that ran
        self.stopped_at: list[tuple[CodeType, int]] = []  # their lines when time ran out, outermost first
        self._reference, self._forbidden, self._allowed = reference, forbidden, allowed
        self._verdicts: dict[int, tuple[str, CodeType]] = {}
        self._thread = threading.get_ident()
        self._call: FrameType | None = None  # the frame of `run`, while it runs
        self.stopwatch = Stopwatch()  # of the latest call, since its last import
        self._seconds = self._stopped = 0.0
        self._finished = threading.Event()
        self._watchdog: threading.Thread | None = None
        self._alone = False  # whether there is no second thread to be had
        self._looked = 0.0  # when the watched code last looked at the clock

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        if self._watchdog:
            self._watchdog.join()

    def run(self, function: Callable[[], Any], seconds: float | None) -> Any:
        """Call `function`, raising OutOfTime inside it if it takes longer than `seconds`."""
        if seconds is not None and self._watchdog is None and not self._alone:
            self._start_watchdog()
        self._seconds, self.stopwatch = inf if seconds is None else seconds, Stopwatch()
        earlier = sys.gettrace()
        try:
            self._call = sys._getframe()
            sys.settrace(self.on_call)
            return function()
        finally:
            self._call = None
            sys.settrace(earlier)

    def _stack(self, frame: FrameType | None) -> list[FrameType]:
        """The frames of the watched call, innermost first; none if it has ended."""
        frames = []
        while frame is not None and frame is not self._call:
            frames.append(frame)
            frame = frame.f_back
        return frames if frame else []

    # Whose code runs

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        known = self._verdicts.get(id(frame.f_code))
        if (known[0] if known else self._verdict(frame)) == "forbidden" and self.borrowed is None:
            self._note_borrowing(frame)
        return self._follow(frame) if self._alone else None

    def _note_borrowing(self, frame: FrameType) -> None:
        # What an allowed function or an import does inside itself is not the student's doing.
        for outer in self._stack(frame.f_back):
            if self._verdict(outer) == "allowed" or _is_import(outer):
                return
            if not is_library(outer.f_code):
                break
        self.borrowed = _full_name(frame)

    def _verdict(self, frame: FrameType) -> str:
        code = frame.f_code
        if id(code) not in self._verdicts:
            name, verdict = _full_name(frame), "free"
            if code.co_name in self._reference and fingerprint(code) == self._reference:
                verdict = "forbidden"
            elif any(fnmatchcase(name, pattern) for pattern in self._allowed):
                verdict = "allowed"
            elif any(fnmatchcase(name, pattern) for pattern in self._forbidden):
                verdict = "forbidden"
            self._verdicts[id(code)] = verdict, code  # Holding the code keeps its id from being reused.
        return self._verdicts[id(code)][0]

    # Stopping

    def stop(self, frame: FrameType) -> None:
        """Bring the call to an end now, from a trace function that is running in `frame`."""
        self._seconds = 0.0
        frame.f_trace = partial(self._trip)
        self._trip(frame, "line", None)

    def _start_watchdog(self) -> None:
        watchdog = threading.Thread(target=self._keep_time, daemon=True)
        try:
            watchdog.start()
            self._watchdog = watchdog
        except RuntimeError:
            self._alone = True

    def _keep_time(self) -> None:
        while not self._finished.wait(TICK):
            self._look(sys._current_frames().get(self._thread))

    def _follow(self, frame: FrameType) -> Any:
        """With no watchdog, each line is a chance to look at the clock."""
        if frame.f_globals is globals():
            return None
        frame.f_trace_opcodes = _jumps_on_the_spot(frame.f_code)
        self.on_line(frame, "call", None)
        return frame.f_trace or self.on_line

    def on_line(self, frame: FrameType, event: str, arg: Any) -> None:
        if self._alone and (now := time.monotonic()) - self._looked > TICK:
            self._looked = now
            self._look(frame)

    def _look(self, innermost: FrameType | None) -> None:
        frames = self._stack(innermost)
        theirs = [frame for frame in frames if not is_library(frame.f_code)]
        if any(map(_is_import, frames[: frames.index(theirs[0])] if theirs else frames)):
            self.stopwatch = Stopwatch()  # Importing SciPy can take seconds, and is not a loop.
        elif (overdue := self.stopwatch.seconds - self._seconds) > 0:
            self._lay_tripwires(frames if overdue > LIBRARY_GRACE else theirs)

    def _lay_tripwires(self, frames: list[FrameType]) -> None:
        for frame in frames:
            if not isinstance(frame.f_trace, partial) and frame.f_globals is not globals():
                frame.f_trace = partial(self._trip)
                frame.f_trace_opcodes = True  # `while True: pass` never starts a new line.

    def _trip(self, frame: FrameType, event: str, arg: Any) -> None:
        if event not in ("line", "opcode") or self._call is None or time.monotonic() - self._stopped < GRACE:
            return
        if not self.stopped_at:
            own = [outer for outer in self._stack(frame) if not is_library(outer.f_code)] or [frame]
            self.stopped_at = [(outer.f_code, outer.f_lineno) for outer in reversed(own)]
            self._stopped = time.monotonic()
        # When a trace function raises, Python turns tracing off and drops the tripwire, so a bare `except:`
        # could carry on for ever. The dropping is our cue to turn it on again.
        self._cue = weakref.ref(frame.f_trace, lambda _: self._trace_again(frame))  # type: ignore[arg-type]
        raise OutOfTime

    def _trace_again(self, frame: FrameType) -> None:
        if self._call is not None:
            sys.settrace(self.on_call)
            self._lay_tripwires([outer for outer in self._stack(frame) if not is_library(outer.f_code)])


@lru_cache(maxsize=4096)
def _jumps_on_the_spot(code: CodeType) -> bool:
    """Whether it has a loop such as `while True: pass`, which never starts a new line."""
    steps = () if is_library(code) else dis.get_instructions(code)
    return any("JUMP" in step.opname and step.argval == step.offset for step in steps)


def _full_name(frame: FrameType) -> str:
    return f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}"


def _is_import(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith("<frozen importlib")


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
