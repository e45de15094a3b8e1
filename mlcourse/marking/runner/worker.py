"""The process in which a student's code runs. It is told inputs, and it sends back plain data.

It knows no expected answer, no seed and no marks. Each line on its standard input is a JSON order, and each
order gets one JSON reply. A cell that calls `check` replies early, and waits there until it is told to resume.
"""

import builtins
import codeop
import gc
import json
import linecache
import os
import random
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

import mlcourse
from mlcourse.checking import Report, calling, plain
from mlcourse.checking.reading import function_in
from mlcourse.marking.runner.confinement import confine_by_landlock, guard, tame

LAZY_ANNOTATIONS = 0x1000000  # the compiler's flag for `from __future__ import annotations`
TICK_SECONDS = 0.1  # anything quicker is not worth telling the grader about


def run_statement(source: str, file: str, line: int, namespace: dict[str, Any]) -> None:
    """Run one statement as if it were at that line of its cell."""
    lines = linecache.cache.setdefault(file, (0, None, [], file))[2]  # type: ignore[misc]
    own = source.splitlines(keepends=True)
    lines.extend(["\n"] * (line - 1 + len(own) - len(lines)))
    lines[line - 1 : line - 1 + len(own)] = own
    exec(compile("\n" * (line - 1) + source, file, "exec", LAZY_ANNOTATIONS), namespace)


class CellRunner:
    """This runs cells as a kernel would. IPython is slow to load, so it waits until a cell needs it."""

    def __init__(self, *, guarded: bool) -> None:
        self.guarded = guarded
        self.main = sys.modules["__main__"] = ModuleType("__main__")  # dataclasses and pickle look here
        self.namespace = vars(self.main)
        self.file = ""
        self._compile = codeop.Compile()  # It remembers `from __future__` between cells.
        vars(builtins).update(get_ipython=lambda: self._shell, display=lambda *_, **__: None)

    def run(self, source: str, file: str, *, through_ipython: bool) -> None:
        self.file = file
        try:
            code = None if through_ipython else self._compile(source + "\n", file, "exec")
        except (SyntaxError, ValueError):
            code = None
        if code is None:
            self._shell.run_cell(source, store_history=True).raise_error()
        else:
            linecache.cache[file] = (0, None, source.splitlines(keepends=True), file)
            exec(code, self.namespace)

    @cached_property
    def _shell(self) -> Any:
        from IPython.core.compilerop import CachingCompiler
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config

        runner = self

        class Compiler(CachingCompiler):
            def get_code_name(self, *_: Any) -> str:  # type: ignore[override]
                return runner.file

        class Shell(InteractiveShell):
            """This shell shows nothing."""

            def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
                return None, "agg"

            def showtraceback(self, *_: Any, **__: Any) -> None:
                pass

        config = Config({"HistoryManager": {"enabled": False}})
        shell = Shell.instance(user_module=self.main, compiler_class=Compiler, config=config)
        tame(shell, guarded=self.guarded)
        timeit = shell.find_line_magic("timeit")
        # Once is enough, when nobody is looking at the time.
        shell.register_magic_function(
            lambda line, cell=None: timeit(f"-n1 -r1 {line}", cell), "line_cell", "timeit"
        )
        return shell


class _Ignored:
    """Stands for whatever only shows something, so that an explorer or `hint(...)` does nothing."""

    def __init__(self, *_: Any, **__: Any) -> None:
        """Take whatever a `class` statement gives, so that a lab can have an explorer of its own."""

    def __call__(self, *arguments: Any, **keywords: Any) -> "_Ignored":
        return self

    def __getattr__(self, name: str) -> "_Ignored":
        if name.startswith("__"):
            raise AttributeError(name)
        return self


class _Late:
    """Stands for a module that every lab imports and few answers use."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._name), name)


class _Checks(_Ignored):
    """Stands for `mlcourse.student`. The grader gives the verdict that the card would have shown."""

    def __init__(self, ask: Callable[[Any, Any, bool], Report]) -> None:
        self._ask = ask

    def check(self, exercise: Any, answer: Any) -> None:
        if self._ask(exercise, answer, True).status != "passed":
            raise AssertionError("a check did not pass")

    def assess(self, exercise: Any, answer: Any) -> Report:
        return self._ask(exercise, answer, False)

    def ready(self, **answers: Any) -> bool:
        reports = [self.assess(name, answer) for name, answer in answers.items()]
        return all(report.status == "passed" and not report.carried for report in reports)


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
        self.in_a_cell: tuple[int, int] | None = None  # the process and thread that may stop to be checked
        sys.path.insert(0, "")  # as in a kernel
        sys.modules["mlcourse.student"] = _Checks(self._wait_to_be_checked)  # type: ignore[assignment]
        sys.modules["mlcourse.catalogue"] = _Ignored()  # type: ignore[assignment]
        vars(mlcourse).update(
            widgets=_Ignored(), plots=_Late("mlcourse.plots"), datasets=_Late("mlcourse.datasets")
        )
        sys.meta_path.insert(0, _NewModules(self._tick))

    def serve(self) -> dict[str, Any]:
        """Follow orders until one says to resume, and return that one."""
        for line in self.orders:
            order, self.earned = json.loads(line), 0.0
            if (do := order.pop("do")) == "resume":
                return order  # type: ignore[no-any-return]
            self.send({"done": getattr(self, do)(**order)})
        os._exit(0)  # without waiting for threads that a student left running

    def send(self, message: dict[str, Any]) -> None:
        self.replies.write(json.dumps(message).encode() + b"\n")
        self.replies.flush()

    def confine(self, limits: dict[str, float], places: list[Any], by: str | None, has_kernel: bool) -> None:
        """Set hard stops, for whatever outruns the grader's watch, and do our own part of the confinement."""
        if sys.platform != "win32":
            import resource

            for kind, most in [
                (resource.RLIMIT_DATA, int(2 * limits["memory_mb"] + 512) * 2**20),
                (resource.RLIMIT_FSIZE, int(limits["file_mb"] * 2**20)),
                (resource.RLIMIT_CORE, 0),
                (resource.RLIMIT_CPU, 3600),
            ]:
                with suppress(ValueError, OSError):
                    resource.setrlimit(kind, (most, most))
        self.places, self.confined_by = places, by
        if by == "landlock":
            confine_by_landlock(*places, has_kernel=has_kernel)
        elif by == "guard" and not has_kernel:
            guard(*places)
        gc.freeze()
        gc.enable()

    def start_kernel(self, name: str) -> None:
        from mlcourse.marking.runner.kernel import Kernel

        self.kernel = Kernel(name, self.confined_by, self.places)

    def reset(self, *, with_ipython: bool) -> None:
        """Begin again in an empty namespace."""
        self.cells = CellRunner(guarded=self.confined_by == "guard")
        self.namespace = self.cells.namespace
        if not with_ipython:
            self.namespace.update(get_ipython=_Ignored(), display=_Ignored())
        self.answer = None
        gc.collect()
        os.environ["MPLBACKEND"] = "agg"
        # So that an answer which is random by mistake gets the same mark each time.
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002

    def execute(self, source: str, how: str, file: str = "<proof>", line: int = 1, seconds: float = 0) -> Any:
        """Run a student's code, and return its error in words, or nothing.

        It is a "statement" that begins at that line, a "cell", or a cell for "ipython". An "answer" is an expression,
        whose value is kept for `call` and described. A cell for the "kernel" returns its outputs.
        """
        if how == "kernel":
            return self.kernel.run(source, seconds)
        self.in_a_cell = (os.getpid(), threading.get_ident()) if how in ("cell", "ipython") else None
        try:
            if how == "answer":
                self.answer = eval(source, self.namespace)
                return self._about_the_answer()
            if how == "statement":
                run_statement(source, file, line, self.namespace)
            else:
                self.cells.run(source, file, through_ipython=how == "ipython")
        except BaseException as error:
            return _described(error)
        finally:
            self.in_a_cell = None
        return ""

    def call(self, request: dict[str, Any], stand_ins: dict[str, list[str] | None]) -> dict[str, Any]:
        """Put a request to the answer that is being kept."""
        if request["ask"] == "verdict":
            return self._judge(request["exercise"], request["secret"])
        references = {
            name: getattr(import_module(place[0]), place[1]) if place else self._asking_the_grader(name)
            for name, place in stand_ins.items()
        }
        return calling.perform(self.answer, request, references, seconds=None, before_call=self._new_call)

    def _wait_to_be_checked(self, exercise: Any, answer: Any, shows_a_card: bool) -> Report:
        name = str(getattr(exercise, "name", None) or getattr(exercise, "__name__", exercise))[:200]
        if self.in_a_cell != (os.getpid(), threading.get_ident()):
            return Report(name, "passed")
        waiting, self.in_a_cell, self.answer = self.in_a_cell, None, answer
        self.send({"done": {"name": name, "card": shows_a_card, **self._about_the_answer()}})
        verdict = self.serve()
        self.in_a_cell = waiting
        return Report(name, verdict["status"], mistake=verdict["mistake"], carried=tuple(verdict["carried"]))

    def _about_the_answer(self) -> dict[str, str]:
        with suppress(Exception):  # Even looking at an odd object can run its code.
            if function := function_in(self.answer):
                return {"kind": "function", "file": function.__code__.co_filename}
        return {"kind": "function" if callable(self.answer) else "value"}

    def _judge(self, exercise: str, secret: int) -> dict[str, Any]:
        """Judge an exercise that came with the notebook, for a student's own check. This earns no mark."""
        from mlcourse.checking.judging import judge

        if isinstance(sys.modules.get("mlcourse.catalogue"), _Ignored):
            del sys.modules["mlcourse.catalogue"]
        try:
            task = eval(exercise, self.namespace)
            report = judge(
                task, partial(calling.perform, self.answer, before_call=self._new_call), secret=secret
            )
        except Exception as error:
            return {"status": "failed", "text": f"The check could not be loaded. {_described(error)}"}
        text = report.message.partition("\n\n")[2]
        return {"status": report.status, "text": text, "mistake": report.mistake}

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


def _described(error: BaseException) -> str:
    with suppress(Exception):
        return f"{type(error).__name__}: {error}"[:300]
    return type(error).__name__
