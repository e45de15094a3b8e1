"""A notebook's code as separate statements, and which of them an answer depends on. Nothing here runs them.

This is a guess, so it is used only in the student's favour: to forgive a notebook that does not run in order.
"""

import ast
import builtins
import re
import symtable
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from mlcourse.checking.parsing import FILE, parse
from mlcourse.marking.notebook.cells import Cell

ANY_NAME = "*"  # what `from x import *` and `exec` may write
MAX_PARSED = 100_000  # characters in a cell

_TIMING_MAGIC = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*|^%time +", re.MULTILINE)
_BLOCK_START = re.compile(r"^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)
_AFFECTS_EVERYTHING = re.compile(r"\bimport\s*\*|\bsys\.(?:path|setrecursionlimit)\b")
_WORD = re.compile(r"\b[^\W\d]\w*")
_MAX_BLOCKS = 500
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Statement:
    source: str
    line: int
    kind: str = "value"  # or import, definition (def and class), broken
    binds: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()  # in place; for a function, once it is called
    passes: frozenset[str] = frozenset()  # as arguments, so perhaps changed too
    error: str = ""


def statements_of(source: str) -> tuple[Statement, ...]:
    if len(source) <= MAX_PARSED:
        return _statements(source)
    # Parsing pasted data takes hundreds of times its size in memory, so the cell is taken as one piece.
    return (Statement(source, 1, binds=frozenset(Cell("code", source).names), reads=words_in(source)),)


def words_in(source: str) -> frozenset[str]:
    return frozenset(found[0] for found in _WORD.finditer(source))


@lru_cache(maxsize=2048)  # most cells are the same for the whole class
def _statements(source: str) -> tuple[Statement, ...]:
    try:
        return tuple(_parsed(source, 1))
    except _UNPARSABLE:
        return tuple(_salvaged(_without_magics(source)))


def _without_magics(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    source = _TIMING_MAGIC.sub("", source)
    blank_lines = re.match(r"(?:[ \t]*\n)*", source)
    try:
        return "\n" * blank_lines[0].count("\n") + TransformerManager().transform_cell(source)  # type: ignore
    except Exception:  # IPython has no one error for text that it cannot tokenise
        return source


def _salvaged(source: str) -> Iterator[Statement]:
    """A stray line stops a whole cell in Jupyter. Here it costs only the block that it is in."""
    blocks, line = _BLOCK_START.split(source, _MAX_BLOCKS), 1
    while blocks:
        # A decorator, a long string or an open bracket carries one statement over several blocks.
        for count in (len(blocks), *range(1, min(len(blocks), 30))):
            try:
                yield from _parsed("".join(blocks[:count]), line)
                break
            except _UNPARSABLE:
                continue
        else:
            count = 1
            yield _broken(blocks[0], line)
        line += "".join(blocks[:count]).count("\n")
        del blocks[:count]


def _broken(source: str, line: int) -> Statement:
    error = "Python cannot read this code"
    try:
        _parsed(source, line)
    except SyntaxError as found:
        text = "".join(source.split("\n")[(found.lineno or 1) - 1 :][:1]).strip()
        error = f"{type(found).__name__}: {found.msg}, in the line: {text[:200]}"
    except _UNPARSABLE:
        pass
    name = re.match(r"\s*(?:def\s+)?(\w+)\s*[=(:]", source)
    return Statement(source, line, "broken", frozenset(name.groups() if name else ()), error=error)


def _parsed(source: str, first_line: int) -> list[Statement]:
    lines = [line.encode(errors="replace") for line in source.split("\n")]  # columns are counted in bytes
    found = []
    for node in parse(source).body:
        start = min([node.lineno, *(mark.lineno for mark in getattr(node, "decorator_list", []))])
        if isinstance(node, ast.Import | ast.ImportFrom):
            found += [_one_import(node, alias, first_line + start - 1) for alias in node.names]
        else:
            span = lines[start - 1 : node.end_lineno]
            span[-1] = span[-1][: node.end_col_offset]
            text = b"\n".join(span)[node.col_offset :].decode()
            found.append(_described(node, text, first_line + start - 1))
    return found


def _one_import(node: ast.Import | ast.ImportFrom, alias: ast.alias, line: int) -> Statement:
    """Import one name at a time, so that wanting `kmeans` does not load the plotting libraries too."""
    origin = f"from {'.' * node.level}{node.module or ''} " if isinstance(node, ast.ImportFrom) else ""
    name = alias.asname or alias.name.split(".")[0]
    return Statement(f"{origin}import {ast.unparse(alias)}", line, "import", frozenset([name]))


def _described(node: ast.stmt, source: str, line: int) -> Statement:
    # Annotations are never evaluated, so a type that was not imported does no harm.
    top = symtable.symtable(f"from __future__ import annotations\n{source}", FILE, "exec")
    binds = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()} - {"annotations"}
    reads = {s.get_name() for s in top.get_symbols() if s.is_referenced()}
    changes: set[str] = set()
    for symbol in _inner_globals(top):
        (changes if symbol.is_assigned() else reads).add(symbol.get_name())
    passes: set[str] = set()
    for part in ast.walk(node):
        if isinstance(part, ast.Attribute | ast.Subscript) and not isinstance(part.ctx, ast.Load):
            changes |= _root(part) & reads
        elif isinstance(part, ast.Expr) and isinstance(part.value, ast.Call):
            if isinstance(part.value.func, ast.Attribute):
                changes |= _root(part.value.func) & reads
            passes.update(*map(_root, part.value.args))
    is_definition = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
    if not is_definition and (reads & {"exec", "globals"} or _AFFECTS_EVERYTHING.search(source)):
        binds.add(ANY_NAME)
    kind = "definition" if is_definition else "value"
    return Statement(
        source,
        line,
        kind,
        binds=frozenset(binds),
        reads=frozenset(reads | changes),
        changes=frozenset(changes),
        passes=frozenset(passes & reads),
    )


def _inner_globals(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in table.get_children():
        yield from (symbol for symbol in child.get_symbols() if symbol.is_global())
        yield from _inner_globals(child)


def _root(node: ast.expr) -> set[str]:
    """Return the name that an expression starts from, such as `table` in `table.rows[0]`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


@dataclass(frozen=True)
class PlacedStatement:
    """A statement and the cell that it is in."""

    cell: Cell
    statement: Statement


class Program:
    def __init__(self, cells: Sequence[Cell], provided: Sequence[Cell] = ()) -> None:
        """`provided` is the instructor's code, for any name that the student's notebook has lost."""
        self.steps = [PlacedStatement(cell, one) for cell in provided for one in _statements_in(cell)]
        self.start = len(self.steps)
        self._positions = {}
        for cell in cells:
            self._positions[cell] = len(self.steps)
            self.steps += [PlacedStatement(cell, one) for one in _statements_in(cell)]
        self._binders = self._index(step.statement.binds for step in self.steps)
        self._writers = self._index(self._writes(step.statement) for step in self.steps)

    def position(self, cell: Cell) -> int:
        """Return how many steps come before the cell."""
        return self._positions[cell]

    def definitions(self, name: str) -> list[int]:
        """Return the student's steps that bind the name."""
        return [index for index in self._binders[name] if index >= self.start]

    def needed(self, names: Iterable[str], position: int, *, skip: frozenset[int] = frozenset()) -> list[int]:
        """Return the steps that give these names the values that they have at a position."""
        chosen: set[int] = set()
        asked = set(names)
        seen, waiting = set(), [*asked, ANY_NAME]
        while waiting:
            if (name := waiting.pop()) in seen:
                continue
            seen.add(name)
            writers = [index for index in self._writers[name] if index not in skip]
            found = [index for index in writers if self.start <= index < position]
            is_helper = name not in asked | {ANY_NAME} and not hasattr(builtins, name)
            if is_helper and not self._binds(found, name):
                # Students run cells out of order, so a helper may sit below the code that uses it.
                found += [index for index in writers if index >= position]
            if not self._binds(found, name):
                found += [index for index in writers if index < self.start]
            chosen.update(found)
            waiting += [read for index in found for read in self.steps[index].statement.reads]
        # What comes from below goes first, so that it is there when the rest runs.
        below_first = sorted(chosen, key=lambda index: (self.start <= index < position, index))
        imports = [index for index in below_first if self.steps[index].statement.kind == "import"]
        late = any(index >= position for index in chosen)
        return [*imports, *below_first] if late else below_first

    def cells_used(self, by: Iterable[Cell], among: Iterable[Cell]) -> set[Cell]:
        """Return the cells that write a name which the first cells may read, themselves or through one another."""
        waiting, others = list(by), set(among)
        used: set[Cell] = set()
        while waiting:
            for name in set().union(*map(_may_read, _statements_in(waiting.pop()))):
                found = {self.steps[index].cell for index in self._writers.get(name, ())} & others - used
                used |= found
                waiting += found
        return used

    def reuses(self) -> frozenset[int]:
        """Return the steps that take the name of a built-in, a module or a function for a value, like `sum = 0`."""
        return frozenset(
            index
            for index, step in enumerate(self.steps[self.start :], self.start)
            if step.statement.kind == "value"
            and any(
                hasattr(builtins, name) or self._is(name, "import", "definition")
                for name in step.statement.binds
            )
        )

    def _binds(self, indices: Iterable[int], name: str) -> bool:
        statements = (self.steps[index].statement for index in indices)
        return any(name in one.binds and one.kind != "broken" for one in statements)

    def _is(self, name: str, *kinds: str) -> bool:
        return any(self.steps[index].statement.kind in kinds for index in self._binders.get(name, ()))

    def _writes(self, statement: Statement) -> frozenset[str]:
        if statement.kind != "value":
            return statement.binds
        changed = set(statement.changes)
        for name in statement.reads - {"check"}:  # An exam defines its own, which changes no answer.
            for index in self._binders.get(name, ()):
                if (called := self.steps[index].statement).kind == "definition":
                    changed |= called.changes | {one for one in statement.passes if self._is(one, "value")}
        # Calling `plt.show()` or `np.seterr()` is not a change to the module that an answer should inherit.
        return statement.binds | {name for name in changed if not self._is(name, "import")}

    @staticmethod
    def _index(names_by_step: Iterable[frozenset[str]]) -> defaultdict[str, list[int]]:
        index = defaultdict(list)
        for position, names in enumerate(names_by_step):
            for name in names:
                index[name].append(position)
        return index


def _may_read(statement: Statement) -> frozenset[str]:
    """A magic, `eval` or `exec` has its code in a string."""
    return (
        words_in(statement.source) if statement.reads & {"get_ipython", "eval", "exec"} else statement.reads
    )


def _statements_in(cell: Cell) -> tuple[Statement, ...]:
    return statements_of(cell.source) if cell.kind == "code" else ()
