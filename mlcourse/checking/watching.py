"""Watching a call, to see whose code it runs and to stop it if it never ends.

Both use Python's trace hook, which needs no signals or second process, and so works on Windows and in threads.
A second thread keeps time. Where there are none, as in a browser, the watched code looks at the clock itself.
"""

import dis
import sys
import threading
import time
import weakref
import zlib
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from math import inf
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, Self

from mlcourse.checking.reading import is_library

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
