"""The process in which a student's code runs. It is told inputs, and it sends back plain data.

It knows no expected answer, no seed and no marks. Each line on its standard input is a JSON order, and each
order gets one JSON reply.
"""

import gc
import json
import linecache
import os
import random
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from mlcourse.checking.call import calling
from mlcourse.checking.values import plain

LAZY_ANNOTATIONS = 0x1000000  # the compiler's flag for `from __future__ import annotations`
TICK_SECONDS = 0.1  # anything quicker is not worth telling the grader about


class _Ignored:
    """Stands for IPython and the checker, so that `%time`, `display(x)` or `hint(...)` in an answer does nothing."""

    def __call__(self, *arguments: Any, **keywords: Any) -> "_Ignored":
        return self

    def __getattr__(self, name: str) -> "_Ignored":
        return self


class _NewModules:
    """Reports each module that Python looks for, so that loading a library is not taken for an endless loop."""

    def __init__(self, report: Callable[[], None]) -> None:
        self.report, self.pid = report, os.getpid()
        self.seen: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        # A process that the answer has forked shares our pipe, and must not write into the middle of a reply.
        if name not in self.seen and os.getpid() == self.pid:
            self.seen.add(name)
            self.report()


class Worker:
    def __init__(self) -> None:
        self.orders, self.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard_stream in (0, 1, 2):
            os.dup2(nowhere, standard_stream)
        self.namespace: dict[str, Any] = {}
        self.answer: object = None
        self.kernel: Any = None
        self.last_tick = self.earned = 0.0
        sys.path.append(str(Path.cwd()))
        sys.modules["mlcourse.student"] = _Ignored()  # type: ignore[assignment]
        sys.meta_path.insert(0, _NewModules(self._tick))

    def serve(self) -> None:
        for line in self.orders:
            order, self.earned = json.loads(line), 0.0
            self.send({"done": getattr(self, order.pop("do"))(**order)})

    def send(self, message: dict[str, Any]) -> None:
        self.replies.write(json.dumps(message).encode() + b"\n")
        self.replies.flush()

    def limit(self, memory_mb: float, file_mb: float) -> None:
        """Hard stops, where the system has them, for whatever outruns the grader's own watch."""
        if sys.platform != "win32":
            import resource

            for kind, most in [
                (resource.RLIMIT_DATA, int(2 * memory_mb + 512) * 2**20),
                (resource.RLIMIT_FSIZE, int(file_mb * 2**20)),
                (resource.RLIMIT_CORE, 0),
                (resource.RLIMIT_CPU, 3600),
            ]:
                with suppress(ValueError, OSError):
                    resource.setrlimit(kind, (most, most))
        gc.freeze()

    def forget(self) -> None:
        self.namespace = {"__name__": "__main__", "get_ipython": _Ignored(), "display": _Ignored()}
        self.answer = None
        gc.collect()
        os.environ["MPLBACKEND"] = "agg"

    def run(self, source: str, file: str, line: int) -> str:
        """Run one statement, and describe the error if there is one."""
        lines = linecache.cache.setdefault(file, (0, None, [], file))[2]  # type: ignore[misc]
        own = source.splitlines(keepends=True)
        lines.extend(["\n"] * (line - 1 + len(own) - len(lines)))
        lines[line - 1 : line - 1 + len(own)] = own
        if "random" in source:
            random.seed(0)
            np.random.seed(0)  # noqa: NPY002 - it is the student's use of the global generator that we fix
        try:
            exec(compile("\n" * (line - 1) + source, file, "exec", LAZY_ANNOTATIONS), self.namespace)
        except BaseException as error:
            return f"{type(error).__name__}: {error}"[:300]
        return ""

    def select(self, expression: str) -> str:
        try:
            self.answer = eval(expression, self.namespace)
        except BaseException:
            return "missing"
        return "function" if callable(self.answer) else "value"

    def perform(self, request: dict[str, Any], stand_ins: dict[str, list[str] | None]) -> dict[str, Any]:
        references = {
            name: getattr(import_module(place[0]), place[1]) if place else self._asking_the_grader(name)
            for name, place in stand_ins.items()
        }
        return calling.perform(self.answer, request, references, seconds=None, before_call=self._new_call)

    def run_cell(self, source: str, kernel_name: str, seconds: float) -> list[dict[str, Any]]:
        from mlcourse.grading.runner.kernel import Kernel

        self.kernel = self.kernel or Kernel(kernel_name)
        return self.kernel.run(source, seconds)  # type: ignore[no-any-return]

    def _new_call(self, earned: float) -> None:
        self.earned = earned
        self._tick()

    def _tick(self) -> None:
        """Tell the grader that another call or import is starting, and so has the whole time limit."""
        if time.monotonic() - self.last_tick > TICK_SECONDS or self.earned > TICK_SECONDS:
            self.last_tick = time.monotonic()
            self.send({"earned": self.earned})

    def _asking_the_grader(self, name: str) -> Callable[..., Any]:
        """An instructor's own reference stays outside, and is called from here."""

        def stand_in(*arguments: Any, **keywords: Any) -> Any:
            values = [plain.encode(value) for value in (*arguments, *keywords.values())]
            self.send({"stand_in": name, "values": values, "keywords": list(keywords)})
            reply = json.loads(self.orders.readline())
            if "error" in reply:
                raise ValueError(f"{name} cannot take these arguments")
            return plain.decode(reply["value"])

        return stand_in


if __name__ == "__main__":
    Worker().serve()
    os._exit(0)  # without waiting for threads that a student left running
