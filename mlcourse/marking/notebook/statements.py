"""A code cell as separate statements, each with the names that it reads and writes. Nothing here runs them."""

import ast
import re
import symtable
from collections.abc import Iterator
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
    """One name at a time, so that wanting `kmeans` does not load the plotting libraries too."""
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
    """`table` in `table.rows[0]`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()
