"""Finding the text of an answer and of its helpers."""

import ast
import builtins
import hashlib
import inspect
import textwrap
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from mlcourse.checking.leads.trees import NOWHERE, Node, bound_in, but, mapped, root_of, unshared, walk
from mlcourse.checking.parsing import parse
from mlcourse.checking.reading import CellText, cell_of, functions_in, notebook_of, own_things

MAX_NODES = 4000  # about 300 lines
ANSWER = "__answer__"  # the name for an answer that is a lambda
ONLY_SHOW = ("print", "display", "plt")


@dataclass(frozen=True)
class Definition:
    """A function or class of the student's."""

    name: str  # by which other code reaches it
    node: Node
    cell: CellText

    def listing(self) -> dict:
        numbers = range(self.node.lineno, self.node.end_lineno + 1)
        text = textwrap.dedent("\n".join(self.cell.line(number) for number in numbers))
        title = getattr(self.node, "name", self.name.strip("_"))
        listing = {"name": title, "first": numbers[0] + self.cell.hidden, "lines": text.split("\n")}
        match self.node:
            case ast.FunctionDef(body=[ast.Expr(value=ast.Constant()) as words, *_]) if words.end_lineno:
                listing["docstring"] = [
                    end + self.cell.hidden for end in (words.lineno, words.end_lineno + 1)
                ]
        return listing


def definitions_of(answer: Any, leave: Collection[str]) -> list[Definition]:
    """The answer first, and then its helpers but for those to `leave`. Empty if its text cannot be found."""
    found = []
    for name, thing in own_things(answer, leave).items():
        if node_and_cell := _text_of(thing):
            node = node_and_cell[0]
            found.append(Definition(name or getattr(node, "name", ANSWER), *node_and_cell))
        elif not name:
            return []
    return found if sum(1 for one in found for _ in walk(one.node)) <= MAX_NODES else []


def _text_of(thing: Any) -> tuple[Node, CellText] | None:
    for code in (function.__code__ for function in functions_in(thing)):
        cell = cell_of(code)
        fitting: list[Node]
        nodes = [*ast.walk(_parsed(cell.lines, code.co_firstlineno))]
        if isinstance(thing, type):
            fitting = [
                n for n in nodes if isinstance(n, ast.ClassDef) and any(_made(m, code) for m in n.body)
            ]
        else:
            fitting = [node for node in nodes if _made(node, code)]
        if len(fitting) == 1:
            return fitting[0], cell
    return None


def _made(node: Node, code: CodeType) -> bool:
    if not isinstance(node, ast.FunctionDef | ast.Lambda):
        return False
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    arguments = tuple(argument.arg for argument in (*node.args.posonlyargs, *node.args.args))
    ours = (getattr(node, "name", "<lambda>"), first, arguments)
    return ours == (code.co_name, code.co_firstlineno, code.co_varnames[: code.co_argcount])


def _parsed(lines: tuple[str, ...], first: int) -> Node:
    """The whole cell or, if something else in it is not Python, the block that starts at `first`."""
    return _tree("".join(lines)) or _block(lines, first) or ast.Module([], [])


def _block(lines: tuple[str, ...], first: int) -> Node:
    try:
        return _tree("\n" * (first - 1) + "".join(inspect.getblock(list(lines[first - 1 :]))))
    except Exception:  # The tokeniser has errors of its own.
        return None


@lru_cache(maxsize=8)
def _tree(text: str) -> Node:
    try:
        return parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return None


def tree_of(definitions: list[Definition]) -> Node:
    """A module with a statement for each, less whatever has no bearing on the result."""
    statements = []
    for one in definitions:
        node = _essence(one.node)
        if isinstance(node, ast.Lambda):
            target = ast.Name(one.name, ast.Store(), **NOWHERE)
            node = ast.Assign([target], node, lineno=node.lineno, col_offset=0)
        elif isinstance(node, ast.FunctionDef):  # A decorator may keep a cache.
            node = but(node, name=one.name, decorator_list=[])
        statements.append(node)
    return unshared(ast.Module(statements, []))


def _essence(node: Node) -> Any:
    match node:
        case ast.Expr(value=ast.Constant()) | ast.Pass():
            return []
        case ast.Expr(value=ast.Call() as call) if root_of(call) in ONLY_SHOW:
            return []
        case ast.arg():
            return but(node, annotation=None)
        case ast.FunctionDef():
            if not any(isinstance(one, ast.Return) for one in walk(node)):
                node = _unprinted(node)
            node = but(node, returns=None, body=[_without_annotation(one) for one in node.body])
    return mapped(node, _essence)


def _unprinted(node: Node) -> Node:
    """What is printed may be the result."""
    match node:
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[*_, last])):
            return node if isinstance(last, ast.Starred) else but(node, value=last)
    return mapped(node, _unprinted)


def _without_annotation(statement: Node) -> Node:
    if isinstance(statement, ast.AnnAssign) and statement.value:
        return ast.copy_location(ast.Assign([statement.target], statement.value), statement)
    return statement


def structure(tree: Node) -> str:
    """The same for two trees that differ only in their layout and in the names that they give to things."""
    own = [*bound_in(tree), *(node.name for node in walk(tree) if isinstance(node, ast.FunctionDef))]
    places = {name: place for place, name in enumerate(own)}
    parts: list[Any] = []
    for node in ast.walk(tree):
        parts.append(type(node).__name__)
        for field, value in ast.iter_fields(node):
            if field in ("id", "name") or isinstance(node, ast.arg) and field == "arg":
                parts.append(places.get(value, value))
            else:
                parts.append(len(value) if isinstance(value, list) else isinstance(value, ast.AST) or value)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def has_an_answer(function: FunctionType, line: int) -> bool:
    """Say whether the `raise` on this line has an answer above or below it, rather than the rest of an outline."""
    node, cell = _text_of(function) or (None, CellText(()))
    if not isinstance(node, ast.FunctionDef) or not any(statement.lineno == line for statement in node.body):
        return False
    above = [part for statement in node.body if statement.lineno < line for part in walk(statement)]
    below = [part for statement in node.body if statement.lineno > line for part in walk(statement)]
    # An outline may start the work, but then the comment that asks for the rest stands next to the `raise`.
    parts = below if cell.line(line - 1).lstrip().startswith("#") else above + below
    known = {*function.__code__.co_varnames, *bound_in(node), *notebook_of(function), *vars(builtins)}
    read = {part.id for part in parts if isinstance(part, ast.Name)}
    works = any(isinstance(part, ast.Call | ast.BinOp | ast.Compare | ast.Subscript) for part in parts)
    takes_an_argument = any(argument.arg in read for argument in node.args.args)
    return works and takes_an_argument and read <= known and "NotImplementedError" not in read
