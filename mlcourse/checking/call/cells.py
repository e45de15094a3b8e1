"""The text of the cell that some code came from, numbered as the student sees it."""

import linecache
import sys
from dataclasses import dataclass
from itertools import takewhile
from types import CodeType


@dataclass(frozen=True)
class CellText:
    lines: tuple[str, ...]  # as Python numbers them
    hidden: int = 0  # the lines above those, which the student sees and Python does not

    def line(self, number: int) -> str:
        return self.lines[number - 1].rstrip() if 0 < number <= len(self.lines) else ""


def cell_of(code: CodeType) -> CellText:
    """IPython drops a cell's leading blank lines and its `%%time`, but its history keeps them."""
    known = tuple(linecache.getlines(code.co_filename))
    for typed in reversed(_history()):
        lines = typed.splitlines(keepends=True)
        top = list(takewhile(lambda line: not line.strip() or line.startswith("%%"), lines))
        cell = CellText(tuple(lines[len(top) :]), len(top))
        if known and _alike(cell.lines, known):
            return CellText(known, cell.hidden)
        if not known and code.co_filename.startswith("<timed") and "%%time" in "".join(top):
            name = code.co_qualname.split(".")[0].strip("<>")
            if any(name in line for line in cell.lines[: code.co_firstlineno + 1]):
                return cell
    return CellText(known)


def _history() -> list[str]:
    ipython = sys.modules.get("IPython")
    shell = ipython and ipython.get_ipython()
    return shell.history_manager.input_hist_raw if shell and shell.history_manager else []


def _alike(typed: tuple[str, ...], run: tuple[str, ...]) -> bool:
    if "".join(typed[len(run) :]).strip() or "".join(run[len(typed) :]).strip():
        return False
    pairs = zip(typed, run, strict=False)
    return all(ours.strip() == theirs.strip() or "get_ipython()" in theirs for ours, theirs in pairs)
