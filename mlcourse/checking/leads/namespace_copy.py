"""A copy of the notebook for edited code to run in, so that whatever it does leaves no trace."""

import ast
import copy
import random
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from mlcourse.checking.leads.trees import Node, walk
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
    for name in names & visible.keys():
        value = visible[name]
        if isinstance(value, FunctionType) and value.__globals__ is notebook:  # It must see the copies too.
            variables[name] = FunctionType(
                value.__code__, variables, name, _copied(value.__defaults__), value.__closure__
            )
            variables[name].__kwdefaults__ = _copied(value.__kwdefaults__)
        else:
            variables[name] = _copied(value)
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
