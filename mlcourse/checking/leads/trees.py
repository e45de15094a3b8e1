"""Syntax trees that are never changed in place, so that an edited tree shares most of its nodes with the original."""

import ast
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from mlcourse.checking.parsing import parse

Node = Any  # an `ast.AST` of any kind

FUNCTIONS = (ast.FunctionDef, ast.Lambda)
LOOPS = (ast.For, ast.While)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
BLOCKS = ("body", "orelse", "finalbody")
NOWHERE: dict[str, Any] = {"lineno": 0, "col_offset": 0}


class TreeChange(NamedTuple):
    target: Node
    new: Any  # a node, a list of statements, or a function that makes either when it is needed
    where: str = "instead"  # or "before" or "after"; or "around", where `new` is a function of what is there


class Edit(NamedTuple):
    cost: float  # 1 for the likeliest slips, and up to 7 for long shots
    look: str  # what kind of thing it changes; `diagnosing` has words for each
    at: Node  # where the slip would be
    changes: tuple[TreeChange, ...]
    line: int = 0  # to show, if not the line of `at`


def instead(cost: float, look: str, target: Node, new: Any) -> Edit:
    return Edit(cost, look, target, (TreeChange(target, new),))


def but(node: Node, **fields: Any) -> Node:
    """Return a node like this one, but for some fields."""
    kind: Any = type(node)
    other = kind.__new__(kind)
    vars(other).update(vars(node), **fields)
    return other


def children(node: Node) -> list[Node]:
    found = []
    for field in _inner_fields(node.__class__):
        value = getattr(node, field, None)
        if type(value) is list:
            found += [item for item in value if isinstance(item, ast.AST)]
        elif isinstance(value, ast.AST):
            found.append(value)
    return found


@cache
def _inner_fields(kind: type[ast.AST]) -> tuple[str, ...]:
    """Those that may hold nodes of its own. Python has only one node for each operator, which all trees share."""
    plain = ("ctx", "op", "ops", "id", "attr", "arg", "type_comment")
    return () if kind is ast.Constant else tuple(field for field in kind._fields if field not in plain)


def walk(node: Node) -> Iterator[Node]:
    """In the order of reading."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += children(node)[::-1]


def mapped(node: Node, function: Callable[[Node], Any]) -> Node:
    """A copy with `function` applied to each child. It may give several statements for one, or none."""
    other = but(node)
    for field in _inner_fields(node.__class__):
        value = getattr(node, field, None)
        if isinstance(value, list):
            items: list = []
            for item in value:
                new = function(item) if isinstance(item, ast.AST) else item
                items += new if isinstance(new, list) else [new]
            setattr(other, field, items or ([ast.Pass(**NOWHERE)] if field == "body" else []))
        elif isinstance(value, ast.AST):
            setattr(other, field, function(value))
    return other


def unshared(node: Node, line: int = 0) -> Node:
    """A copy in which no node appears twice, and each has a line."""
    line = getattr(node, "lineno", 0) or line
    other = mapped(node, lambda child: unshared(child, line))
    other.__dict__.update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return other


def applied(tree: Node, parents: dict[Node, Node], changes: tuple[TreeChange, ...]) -> Node:
    """The tree with these changes. Only the nodes above them are copied."""
    above = set()
    targets: dict[Node, list[TreeChange]] = {}
    for change in changes:
        node = change.target
        targets.setdefault(node, []).append(change)
        while (node := parents.get(node)) is not None and node not in above:
            above.add(node)

    def rebuilt(node: Node) -> Any:
        if node not in above and node not in targets:
            return node
        result = mapped(node, rebuilt) if node in above else node
        before, after = [], []
        for _, new, where in targets.get(node, ()):
            new = new(result) if where == "around" else new() if callable(new) else new
            if where == "before":
                before += new
            elif where == "after":
                after += new
            else:
                result = new
        if before or after:
            return [*before, *(result if isinstance(result, list) else [result]), *after]
        return result

    return rebuilt(tree)


def filled(template: str, *parts: Node) -> Node:
    """An expression or statement from a template such as "abs(A) / B", where A and B stand for the parts."""

    def fill(node: Node) -> Node:
        if isinstance(node, ast.Name) and node.id in ("A", "B"):
            part = parts["AB".index(node.id)]
            return part if isinstance(node.ctx, ast.Load) else but(part, ctx=node.ctx)
        return mapped(node, fill)

    return fill(_template(template))


@cache
def _template(text: str) -> Node:
    statement = parse(text.replace("np.", "__numpy__.")).body[0]
    for node in ast.walk(statement):
        vars(node).update(NOWHERE, end_lineno=0, end_col_offset=0)
    return statement.value if isinstance(statement, ast.Expr) else statement


def name(text: str) -> Node:
    return ast.Name(text, ast.Load(), **NOWHERE)


def constant(value: Any) -> Node:
    return ast.Constant(value, **NOWHERE)


def loaded(target: Node) -> Node:
    """What is assigned to, as something to read."""
    return but(target, ctx=ast.Load())


def root_of(node: Node) -> str | None:
    """The `a` of `a[i].b(c)`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else None


def blocks_of(node: Node) -> list[list[Node]]:
    return [block for field in BLOCKS if isinstance(block := getattr(node, field, None), list) and block]


def bound_in(node: Node) -> list[str]:
    """The variables that are given a value anywhere inside, in order."""
    found = (
        part.arg if isinstance(part, ast.arg) else part.id
        for part in walk(node)
        if isinstance(part, ast.arg) or (isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store))
    )
    return list(dict.fromkeys(found))
