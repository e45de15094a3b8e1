"""What a student's code may use, and how we measure it."""

import sys
import time
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Any

import psutil

from mlcourse.errors import UserError

POLL_SECONDS = 0.2
SAYS_WHO_IS_WAITING = sys.platform == "linux"  # Other systems call every process "running", asleep or not.


@dataclass(frozen=True)
class Limits:
    """Set as `c.Limits.seconds = 20` and so on in nbgrader_config.py."""

    seconds: float = 5  # for one call of an answer, or one cell
    cell_seconds: float = 30  # for one cell at a second look, or of an ordinary nbgrader notebook
    memory_mb: int = 1024
    output_mb: int = 16  # of results sent back at a time; printing is free
    file_mb: int = 64  # of files written, in all
    processes: int = 32
    require_sandbox: bool = False

    @classmethod
    def from_config(cls, config: Any) -> "Limits":
        settings = dict(config.Limits)
        names = [field.name for field in fields(cls)]
        for name, value in settings.items():
            if name not in names:
                raise UserError(f"c.Limits.{name} is not a limit; the limits are {', '.join(names)}.")
            if name != "require_sandbox" and not (isinstance(value, int | float) and value > 0):
                raise UserError(f"c.Limits.{name} must be a number above 0, not {value!r}.")
        if (timeout := config.Execute.get("timeout") or config.ExecutePreprocessor.get("timeout") or 0) > 0:
            settings.setdefault("cell_seconds", timeout)
        return cls(**settings)


class Meter:
    """Measures a process and its descendants.

    Time is what they spend computing or asleep. Waiting for a turn on a busy machine is not counted, so the
    machine's load cannot change a mark.
    """

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.memory_mb = 0.0
        self.processes = 0
        self.restart()

    def restart(self) -> None:
        self.seconds = 0.0
        self._cpu: dict[int, float] | None = None
        self._read_at = time.monotonic()
        self._idle = 0.0 if SAYS_WHO_IS_WAITING else psutil.cpu_times().idle

    def is_due(self) -> bool:
        return time.monotonic() - self._read_at >= POLL_SECONDS

    def read(self) -> None:
        cpu, memory, waiting_for_a_turn = {}, 0, False
        for process in family(self.pid):
            with suppress(psutil.Error), process.oneshot():
                cpu[process.pid] = sum(process.cpu_times()[:2])
                memory += process.memory_info().rss
                waiting_for_a_turn |= SAYS_WHO_IS_WAITING and process.status() in ("running", "disk-sleep")
        now = time.monotonic()
        if self._cpu is not None:
            used = sum(max(0, total - self._cpu.get(pid, 0)) for pid, total in cpu.items())
            elapsed = min(now - self._read_at, 2 * POLL_SECONDS)  # a laptop may have been shut meanwhile
            if not SAYS_WHO_IS_WAITING:
                elapsed *= self._share_asleep(used, elapsed)
            self.seconds += used if waiting_for_a_turn else max(used, elapsed)
        self._cpu, self._read_at = cpu, now
        self.memory_mb, self.processes = memory / 2**20, len(cpu)

    def _share_asleep(self, used: float, elapsed: float) -> float:
        """A process that hardly ran is asleep if a core was free for it, and may be waiting if none was."""
        before, self._idle = self._idle, psutil.cpu_times().idle
        if used >= 0.1 * elapsed:
            return 0.0
        # A little counts even then, so that code which never wakes is stopped in the end.
        return 1.0 if self._idle - before > elapsed / 2 else 0.05


def family(pid: int) -> list[psutil.Process]:
    try:
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.Error:
        return []
