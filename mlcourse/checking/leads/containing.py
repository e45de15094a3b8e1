"""Keeping edited code from doing harm: it runs in a copy of the notebook, and counts its steps.

An edit can make a loop endless, or make a number or list double for ever. One operation on something enormous cannot
be interrupted, so it has to be stopped on the way there, and at the same point on every machine.
"""

import ast
import copy
import operator
import random
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from mlcourse.checking.leads.trees import NOWHERE, Node, constant, loaded, mapped, name, root_of, walk
from mlcourse.checking.reading import functions_in, names_reached, nested, notebook_of, visible_to

# Code that can reach a file, a figure or another program is not edited: there is no copying those.
CALCULATING = {
    "numpy", "scipy", "sklearn", "pandas", "mlcourse", "math", "cmath", "statistics", "random", "itertools",
    "functools", "collections", "operator", "heapq", "bisect", "copy", "string", "re", "fractions", "decimal",
    "dataclasses", "typing", "builtins", "time", "datetime", "warnings",
}  # fmt: skip
REACHING_OUT = {
    "open", "exec", "eval", "__import__", "globals", "setattr", "get_ipython", "plots", "widgets", "save", "savez",
    "savetxt", "tofile", "dump", "write", "write_text", "to_csv", "to_excel", "plot", "seterr",
}  # fmt: skip
MAX_COPIED = 100_000  # numbers in an array; a larger one is lent, read-only


def stays_inside(tree: Node, answer: Any, leave: Collection[str]) -> bool:
    visible = visible_to(answer)
    for node in walk(tree):
        word, modules = getattr(node, "id", None) or getattr(node, "attr", None), []
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules = [node.module or ""]
        elif isinstance(node, ast.Name) and node.id in visible:
            thing = visible[node.id]
            if isinstance(thing, ModuleType):
                modules = [thing.__name__]
            elif callable(thing) and not functions_in(thing) and node.id not in leave:
                modules = [(getattr(thing, "__module__", None) or "builtins").lstrip("_")]
        if word in REACHING_OUT or any(module.split(".")[0] not in CALCULATING for module in modules):
            return False
    earlier = (one for name in names_reached(answer) & {*leave} for one in functions_in(visible.get(name)))
    return not any(REACHING_OUT & {*part.co_names} for one in earlier for part in nested(one.__code__))


@contextmanager
def copy_of_notebook(answer: Any, names: set[str]) -> Iterator[dict[str, Any]]:
    """The variables of these names. Random numbers carry on afterwards as if none had been drawn."""
    visible, notebook = visible_to(answer), notebook_of(answer)
    variables: dict[str, Any] = {"__name__": visible.get("__name__")}
    for key in names & visible.keys():
        value = visible[key]
        if isinstance(value, FunctionType) and value.__globals__ is notebook:  # It must see the copies too.
            variables[key] = FunctionType(
                value.__code__, variables, key, _copied(value.__defaults__), value.__closure__
            )
            variables[key].__kwdefaults__ = _copied(value.__kwdefaults__)
        else:
            variables[key] = _copied(value)
    ours, numpys = random.getstate(), np.random.get_state()  # noqa: NPY002 - the student's generator
    try:
        yield variables
    finally:
        random.setstate(ours)
        np.random.set_state(numpys)  # noqa: NPY002


def _copied(value: Any) -> Any:
    if isinstance(value, ModuleType) or callable(value):
        return value
    if isinstance(value, np.ndarray) and value.size > MAX_COPIED:
        view = value.view()
        view.flags.writeable = False
        return view
    return copy.deepcopy(value)


def runs_unseen_code(variables: dict[str, Any], own: Collection[str]) -> bool:
    """Whether there is code of the student's here, besides `own`, whose steps will not be counted."""
    others = (value for name, value in variables.items() if name not in own)
    return any(functions_in(value) or functions_in(type(value)) for value in others)


MAX_BITS = 4000
MAX_DEPTH = 10
LONG_RANGE = 100_000
HELPER_STEPS = 12  # charged for a call to a function whose own steps are not counted
GROWING = {ast.Mult: "mul", ast.Pow: "pow", ast.LShift: "lshift"}
ENDLESS = ("count", "cycle", "repeat", "iter")  # An edit might hand one of these to `list`.
INDEXERS = ("r_", "c_", "s_", "index_exp", "mgrid", "ogrid")  # NumPy's. Each has an item at every index.
_SEQUENCES = (list, tuple, str)


class TooMuch(BaseException):
    """Raised at every step once the allowance has gone, so that not even a bare `except:` can carry on."""


class Allowance:
    """What one call of edited code may use. Guarded code reaches it through `names`."""

    def __init__(self) -> None:
        self.renew(0, 0)

    def renew(self, steps: int, items: int) -> None:
        self.steps, self.items, self.spent = steps, items, False

    @property
    def names(self) -> dict[str, Any]:
        own = {"__step__": self.step, "__operate__": self.operate, "__operand__": self.operand}
        return own | {"__counted__": self.counted, "__indexer__": _unloopable, "__numpy__": np}

    def step(self, value: Any) -> Any:
        self.steps -= 1
        kind = type(value)
        if kind is np.ndarray:
            large = value.size > self.items
        elif kind is int:
            large = value.bit_length() > MAX_BITS
        elif kind is list or kind is tuple:
            large = len(value) > self.items or _holds_itself(value)
        else:
            large = kind in (str, dict, set) and len(value) > self.items
        if large or self.steps < 0 or self.spent:
            self._stop()
        return value

    def operand(self, operation: str, left: Any, right: Any) -> Any:
        """`right`, unless the result would be enormous."""
        if operation != "mul":
            if type(left) is int and type(right) is int and right * left.bit_length() > MAX_BITS:
                self._stop()
        elif isinstance(left, _SEQUENCES) or isinstance(right, _SEQUENCES):
            items, times = (left, right) if isinstance(left, _SEQUENCES) else (right, left)
            if isinstance(times, int | np.integer) and len(items) * int(times) > self.items:
                self._stop()
        return right

    def operate(self, operation: str, left: Any, right: Any) -> Any:
        return getattr(operator, operation)(left, self.operand(operation, left, right))

    def range(self, *bounds: int) -> range | Iterator[int]:
        numbers = range(*bounds)
        return map(self.step, numbers) if numbers[LONG_RANGE:] else numbers

    def counted(self, value: Any) -> Any:
        return map(self.step, value) if isinstance(value, Iterator) else value

    def charged(self, function: Callable) -> Callable:
        def helper(*arguments: Any, **keywords: Any) -> Any:
            self.steps -= HELPER_STEPS
            return self.step(function(*arguments, **keywords))

        return helper

    def _stop(self) -> None:
        self.spent = True
        raise TooMuch


class _Indexer:
    """Can be indexed, but not looped over."""

    __iter__ = None

    def __init__(self, indexer: Any) -> None:
        self._indexer = indexer

    def __getitem__(self, index: Any) -> Any:
        return self._indexer[index]


def _unloopable(value: Any) -> Any:
    """A variable of the student's may have such a name too."""
    return _Indexer(value) if "index_tricks" in type(value).__module__ else value


def _holds_itself(items: Any) -> bool:
    """Say whether it holds itself, or is nested as if it did. NumPy would never finish making an array of it."""
    if len(items) < 50 and id(items) in map(id, items):
        return True
    for _ in range(MAX_DEPTH):
        items = items[-1] if items else None
        if type(items) not in (list, tuple):
            return False
    return True


def call(function: str, *arguments: Node) -> Node:
    return ast.Call(name(function), list(arguments), [], **NOWHERE)


def _step(value: Node) -> Node:
    return ast.Expr(call("__step__", value), **NOWHERE)


class StepLimiter:
    """Gives the guarded form of a node. It remembers each, since the next edit will have most of the same."""

    as_they_are: tuple[type, ...] = (ast.Name, ast.Constant)

    def __init__(self) -> None:
        self._known: dict[Node, Any] = {}

    def __call__(self, node: Node) -> Any:
        if type(node) in self.as_they_are and getattr(node, "id", "") not in INDEXERS:
            return node
        if node not in self._known:
            self._known[node] = self.guarded(node, mapped(node, self))
        return self._known[node]

    def guarded(self, original: Node, node: Node) -> Any:
        """`node` is a copy of `original` whose children are guarded already."""
        match node:
            case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called)) if called in ENDLESS:
                return call("__counted__", node)
            case ast.Attribute(attr=word) | ast.Name(id=word) if (
                word in INDEXERS and type(node.ctx) is ast.Load
            ):
                return call("__indexer__", node)
            case ast.Call() | ast.Attribute() | ast.Subscript() | ast.IfExp():
                pass  # These are most nodes, so they come early.
            case ast.BinOp(op=op) if type(op) in GROWING and not _is_modest(original):
                return call("__operate__", constant(GROWING[type(op)]), node.left, node.right)
            case ast.Assign(targets=[ast.Subscript() as target]) if root := root_of(target):
                node.value = call("__step__", node.value)
                return [node, _step(name(root))]
            case ast.Assign() | ast.NamedExpr():
                node.value = call("__step__", node.value)
            case ast.AugAssign(op=op):
                if type(op) in GROWING:
                    node.value = call(
                        "__operand__", constant(GROWING[type(op)]), loaded(node.target), node.value
                    )
                return [node, _step(loaded(node.target))]
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name() | ast.Subscript() as owner))):
                return [node, _step(owner)]
            case ast.For() | ast.While():
                node.body = [_step(constant(0)), *node.body]
            case ast.comprehension():
                node.ifs = [call("__step__", constant(1)), *node.ifs]
            case ast.FunctionDef():
                node.body = [*(_step(name(argument.arg)) for argument in node.args.args), *node.body]
            case ast.Lambda():
                node.body = call("__step__", node.body)
        return node


def _is_modest(node: Node) -> bool:
    sides = (node.left, node.right) if isinstance(node.op, ast.Mult) else (node.right,)
    return any(
        isinstance(s, ast.Constant) and isinstance(s.value, int | float) and s.value <= 4 for s in sides
    )
