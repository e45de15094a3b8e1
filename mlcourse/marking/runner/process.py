"""The grader's side of a student's process: starting it, giving it orders, and stopping it at a limit."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import psutil

from mlcourse.checking import plain
from mlcourse.checking.judging import Stopped
from mlcourse.checking.quiet import no_warnings
from mlcourse.errors import UserError
from mlcourse.marking.runner import sandbox
from mlcourse.marking.runner.limits import POLL_SECONDS, Limits, Meter, family

START_SECONDS = 60
SLOW_CALLS = 60  # an order may take this many times the limit on one call
MAX_SCRATCH_FILES = 10_000
MAX_LISTINGS = 10  # of a process's family, should some member refuse to pause
LEAST_FREE_BYTES = 2**20

_SHORTAGE = re.compile(
    r"No space left on device|not enough space on the disk|disk is full|Disk quota exceeded"
    r"|\d+ requested and \d+ written|Too many open files in system|Input/output error"
)

_proved: dict[str, bool] = {}  # whether each sandbox that has been tried here passed


class Cancelled(BaseException):
    """The run was interrupted, so whatever was being marked is thrown away."""


class MachineTrouble(Exception):
    """The marking machine may be why an answer failed, so no mark can be given yet."""


def blame_the_machine(errors: Sequence[str]) -> None:
    """Call this before withholding a mark, with all that went wrong."""
    if found := next(filter(None, map(_SHORTAGE.search, errors)), None):
        raise MachineTrouble(f"the marking machine reported {found[0]!r}")
    # The answer may have caught the error.
    if shutil.disk_usage(tempfile.gettempdir()).free < LEAST_FREE_BYTES:
        raise MachineTrouble(f"the disk that holds {tempfile.gettempdir()} is full")


@dataclass(frozen=True)
class Conditions:
    """The limits and the sandbox that every student's process in a run is held to."""

    limits: Limits = field(default_factory=Limits)
    hidden: Sequence[Path] = ()  # folders to mask, should they lie within Python's own
    cancelled: threading.Event = field(default_factory=threading.Event)
    policy: sandbox.Policy = "required"

    def are_confined(self) -> bool:
        """Return whether code would run in a sandbox. Each is tried when it is first needed."""
        for back_end in self.back_ends():
            if back_end not in _proved:
                with closing(StudentProcess(self, {})) as process:
                    process.start_in(back_end)
            if _proved[back_end]:
                return True
        return False

    def back_ends(self) -> list[str]:
        return [] if self.policy == "off" else [one for one in sandbox.back_ends() if _proved.get(one, True)]

    def allow_running(self) -> bool:
        return self.policy != "required" or self.are_confined()

    def for_own_work(self) -> "Conditions":
        return self if self.policy == "off" else replace(self, policy="preferred")

    def hiding(self, *folders: Path) -> "Conditions":
        return replace(self, hidden=[*self.hidden, *folders])


class StudentProcess:
    """A process for one student's code. It starts when first asked, and afresh after it has been stopped."""

    def __init__(self, conditions: Conditions, files: Mapping[str, Path], kernel: str = "") -> None:
        """`kernel` names a Jupyter kernel, if the code is to run in one."""
        self.conditions, self.limits, self.files, self.kernel = conditions, conditions.limits, files, kernel
        self.ran_out_of_memory = False
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def running(self) -> bool:
        return self._process is not None

    def ask(
        self,
        order: dict[str, Any],
        seconds: float,
        references: Mapping[str, Callable[..., Any]] | None = None,
    ) -> Any:
        """Return the reply, which the student's code may have forged. Raise Stopped where there is none."""
        if not self.running:
            self._start()
        try:
            return self._exchange(order, seconds, references or {}).get("done")
        except BaseException as error:
            self.ran_out_of_memory |= isinstance(error, Stopped) and error.kind in ("memory", "crash")
            self.close()
            raise

    def execute(self, source: str, how: str, seconds: float, **details: Any) -> Any:
        """Run code in one of the ways that `Worker.execute` names."""
        return self.ask({"do": "execute", "source": source, "how": how, **details}, seconds)

    def error_from(self, statement: str, seconds: float = START_SECONDS, **place: Any) -> str:
        """Run a statement, and describe its error if it has one."""
        return str(self.execute(statement, "statement", seconds, **place))

    def close(self) -> None:
        if self._process is None:
            return
        # These two end every process with the group, and listing a busy machine's processes is slow.
        if self.back_end not in ("bubblewrap", "landlock"):
            _kill_family(self._process.pid)
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._outbox.put(None)
        self._process = None
        self._scratch.cleanup()

    def close_if_bloated(self) -> None:
        """What one failed answer has left in memory must not count against the next."""
        if self._process and self._meter.memory_mb > self.limits.memory_mb / 4:
            self.close()

    def _start(self) -> None:
        """Nothing of the student's is in the process's folder until it has been confined."""
        if not any(map(self.start_in, self.conditions.back_ends())):
            if self.conditions.policy == "required":
                raise UserError(sandbox.REFUSAL)
            self.start_in(None)
        if self.kernel:
            try:
                self.ask({"do": "start_kernel", "name": self.kernel}, START_SECONDS)
            except Stopped:
                raise UserError(
                    f"The kernel {self.kernel!r} did not start; it must be installed beside mlcourse."
                ) from None
        self._given_mb = sum(path.stat().st_size for path in self.files.values()) / 2**20
        for name, path in self.files.items():
            (copy := Path(self._scratch.name, "work", name)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        if self.back_end == "nobody":
            sandbox.hand_over(Path(self._scratch.name))

    def start_in(self, back_end: str | None) -> bool:
        """Start an empty process, and keep it if its sandbox passes the proof."""
        self.back_end, self._given_mb = back_end, 0.0
        self._scratch = tempfile.TemporaryDirectory(prefix="mlcourse-", ignore_cleanup_errors=True)
        try:
            self._launch(Path(self._scratch.name).resolve())
            holds, cause = not back_end or sandbox.prove(self.error_from, offline=back_end != "nobody"), ""
        except (OSError, Stopped) as error:
            holds, cause = False, f" {error.args[-1]}"
        if not holds:
            self.close()
            self._scratch.cleanup()
        if back_end and _proved.setdefault(back_end, holds) == holds:
            return holds
        if not holds:  # No student's code has run yet, so this must never become a mark.
            raise UserError(f"The process for students' code did not start.{cause}")
        return True

    def _launch(self, scratch: Path) -> None:
        sandbox.prepare(scratch)
        if self.back_end == "nobody":
            sandbox.hand_over(scratch)
        hidden = [folder.resolve() for folder in self.conditions.hidden if folder.is_dir()]
        self._process = subprocess.Popen(
            sandbox.command(self.back_end, scratch, hidden),
            cwd=scratch / "work",
            env=sandbox.environment(self.back_end, scratch),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Ctrl-C is for the grader: reaching a student's process, it would look like their crash.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._meter = Meter(self._process.pid)
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        most = int(self.limits.output_mb * 2**20)
        threading.Thread(
            target=_relay, args=(self._process, self._outbox, self._inbox, most), daemon=True
        ).start()
        # An instructor's own notebook may need programs in its kernel, which the guard would refuse.
        guarded = not self.back_end and (self.conditions.policy == "off" or not self.kernel)
        order = {
            "do": "confine",
            "limits": vars(self.limits),
            "places": [str(scratch), list(map(str, sandbox.visible().values())), list(map(str, hidden))],
            "by": "guard" if guarded else self.back_end,
            "has_kernel": bool(self.kernel),
        }
        self.ask(order, START_SECONDS)

    def _exchange(
        self, order: dict[str, Any], seconds: float, references: Mapping[str, Callable[..., Any]]
    ) -> dict[str, Any]:
        self._outbox.put(json.dumps(order).encode() + b"\n")
        self._meter.restart()
        call_began, earned, new_call = 0.0, 0.0, False
        while True:
            with suppress(Empty):
                message = self._understood(self._inbox.get(timeout=POLL_SECONDS))
                if "done" in message:
                    return message
                if "stand_in" in message:
                    self._outbox.put(_called(references, message))
                else:
                    new_call, earned = True, _earned(message)
                    self._outbox.put(b"")
            if self._meter.is_due():
                self._meter.read()
                if new_call:  # It began between two readings, and the doubt goes to the student.
                    call_began, new_call = self._meter.seconds, False
                self._enforce(min(call_began + max(seconds, earned), SLOW_CALLS * seconds), seconds)

    def _understood(self, line: bytes) -> dict[str, Any]:
        if len(line) >= self.limits.output_mb * 2**20:
            raise Stopped("output", f"It gave back more than {self.limits.output_mb} MB.")
        self.ran_out_of_memory |= b"MemoryError" in line
        with suppress(ValueError, RecursionError):
            if isinstance(message := json.loads(line), dict):
                return message
        raise Stopped("crash", "It ended Python itself.")

    def _enforce(self, deadline: float, seconds: float) -> None:
        limits, meter = self.limits, self._meter
        if self.conditions.cancelled.is_set():
            raise Cancelled
        if meter.seconds > deadline:
            raise Stopped("time", f"It was still running after {seconds:g} seconds.")
        if meter.memory_mb > limits.memory_mb:
            raise Stopped("memory", f"It used more than {limits.memory_mb} MB of memory.")
        if meter.processes > limits.processes:
            raise Stopped("memory", f"It started more than {limits.processes} processes.")
        if _megabytes(Path(self._scratch.name)) > self._given_mb + limits.file_mb:
            raise Stopped("output", f"It wrote more than {limits.file_mb} MB or {MAX_SCRATCH_FILES:,} files.")


def _kill_family(pid: int) -> None:
    """Pause them all first, since one left running could start another after the list was made."""
    paused: set[psutil.Process] = set()
    for _ in range(MAX_LISTINGS):
        if not (running := set(family(pid)) - paused):
            break
        for member in running:
            with suppress(psutil.Error):
                member.suspend()
        paused |= running
    for member in paused:
        with suppress(psutil.Error):
            member.kill()


def _relay(
    process: "subprocess.Popen[bytes]",
    outbox: "SimpleQueue[bytes | None]",
    inbox: "SimpleQueue[bytes]",
    most: int,
) -> None:
    """One line back for each item sent. Pipes can block for ever, so they have a thread to themselves."""
    assert process.stdin and process.stdout
    with suppress(OSError), process.stdout, process.stdin:
        while (line := outbox.get()) is not None:
            process.stdin.write(line)
            process.stdin.flush()
            inbox.put(process.stdout.readline(most))
    inbox.put(b"")


def _earned(message: dict[str, Any]) -> float:
    """Twice what a slow answer earns in the lab, so that a narrow pass there is a pass here. It may be forged."""
    claimed = message.get("earned")
    return 2 * claimed if isinstance(claimed, float) and claimed > 0 else 0.0


def _called(references: Mapping[str, Callable[..., Any]], message: dict[str, Any]) -> bytes:
    try:
        values = [plain.decode(value) for value in message["values"]]
        by_position = len(values) - len(message["keywords"])
        keywords = dict(zip(message["keywords"], values[by_position:], strict=True))
        with no_warnings():
            result = references[message["stand_in"]](*values[:by_position], **keywords)
        reply = {"value": plain.encode(result)}
    except Exception:
        reply = {"error": True}
    return json.dumps(reply).encode() + b"\n"


def _megabytes(folder: Path) -> float:
    total = count = 0
    for parent, folders, files in os.walk(folder):
        if (count := count + len(folders) + len(files)) > MAX_SCRATCH_FILES:
            return float("inf")
        for name in files:
            with suppress(OSError):
                total += Path(parent, name).lstat().st_size
    return total / 2**20
