"""Running a notebook's cells as its kernel would. IPython is slow to load, so it waits until a cell needs it."""

import builtins
import codeop
import linecache
import re
import subprocess
import sys
from functools import cached_property
from types import ModuleType
from typing import Any

_INSTALLER = re.compile(r"\b(pip3?|conda|mamba|uv|apt|apt-get)\b.*\b(install|uninstall|add|update|upgrade)\b")


class CellRunner:
    def __init__(self, *, sandboxed: bool) -> None:
        self.sandboxed = sandboxed
        self.main = sys.modules["__main__"] = ModuleType("__main__")  # dataclasses and pickle look here
        self.namespace = vars(self.main)
        self.file = ""
        self._compile = codeop.Compile()  # It remembers `from __future__` between cells.
        vars(builtins).update(get_ipython=lambda: self._shell, display=lambda *_, **__: None)

    def run(self, source: str, file: str, *, through_ipython: bool) -> BaseException | None:
        """The error that ended the cell, if one did."""
        self.file = file
        try:
            code = None if through_ipython else self._compile(source + "\n", file, "exec")
        except (SyntaxError, ValueError):
            code = None
        try:
            if code is None:
                result = self._shell.run_cell(source, store_history=True)
                return result.error_before_exec or result.error_in_exec  # type: ignore[no-any-return]
            linecache.cache[file] = (0, None, source.splitlines(keepends=True), file)
            exec(code, self.namespace)
        except BaseException as error:
            return error
        return None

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
            """Shows nothing and installs nothing."""

            def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
                return None, "agg"

            def showtraceback(self, *_: Any, **__: Any) -> None:
                pass

            def system(self, command: str) -> None:  # type: ignore[override]
                if runner.sandboxed and not _INSTALLER.search(command):
                    subprocess.run(self.var_expand(command, depth=1), shell=True, check=False)

        config = Config({"HistoryManager": {"enabled": False}})
        shell = Shell.instance(user_module=self.main, compiler_class=Compiler, config=config)
        timeit = shell.find_line_magic("timeit")
        # Once is enough, when nobody is looking at the time.
        shell.register_magic_function(
            lambda line, cell=None: timeit(f"-n1 -r1 {line}", cell), "line_cell", "timeit"
        )
        return shell
