"""Running a notebook's cells as its kernel would. IPython is slow to load, so it waits until a cell needs it."""

import builtins
import codeop
import linecache
import sys
from functools import cached_property
from types import ModuleType
from typing import Any

from mlcourse.marking.runner.accidents import tame

LAZY_ANNOTATIONS = 0x1000000  # the compiler's flag for `from __future__ import annotations`


def run_statement(source: str, file: str, line: int, namespace: dict[str, Any]) -> None:
    """Run one statement as if it were at that line of its cell."""
    lines = linecache.cache.setdefault(file, (0, None, [], file))[2]  # type: ignore[misc]
    own = source.splitlines(keepends=True)
    lines.extend(["\n"] * (line - 1 + len(own) - len(lines)))
    lines[line - 1 : line - 1 + len(own)] = own
    exec(compile("\n" * (line - 1) + source, file, "exec", LAZY_ANNOTATIONS), namespace)


class CellRunner:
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
