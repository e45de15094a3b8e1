"""Gradescope's container, where everything starts as root and memory is short."""

import stat
import sys
from contextlib import suppress
from pathlib import Path

from mlcourse.marking.runner import sandbox

DEFAULT_MB = 768
GRADER_MB = 280  # what the grader's own process needs, with some to spare
NOBODY = 65534
MEMORY_LIMITS = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]


def shut(folder: Path) -> None:
    """To everyone but its owner."""
    folder.chmod(stat.S_IRWXU)


def isolate() -> str:
    """Keep students' code from the secret, the answers and results.json, and say how, for the instructor."""
    if sandbox.available():
        return "Students' code runs under bubblewrap."
    if sandbox.run_as(NOBODY):
        return "bubblewrap does not work here, so students' code runs as the user nobody."
    return "WARNING: students' code has the autograder's own rights, so it could read the answers or forge a mark."


def memory_for_an_answer() -> int:
    """In MB."""
    total = DEFAULT_MB
    for path in map(Path, MEMORY_LIMITS):
        with suppress(OSError, ValueError):
            if (limit := int(path.read_bytes()) // 2**20) < 2**20:  # beyond that, it stands for no limit
                total = limit
    return max(total - GRADER_MB, 128)


def stop_allocations_beyond(megabytes: int) -> None:
    """For this process and those it starts. One large array would fill the container before any meter saw it."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)
