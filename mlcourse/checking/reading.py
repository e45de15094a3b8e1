"""What can be read from a student's function without running it."""

import dis
import linecache
import os
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, takewhile
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

import numpy as np

import mlcourse

_LIBRARIES = (str(Path(os.__file__).parent) + os.sep, str(Path(mlcourse.__file__).parent) + os.sep, "<frozen")


def is_library(code: CodeType) -> bool:
    """Whether this code came with Python, an installed package or the course."""
    path = code.co_filename
    return path.startswith(_LIBRARIES) or "site-packages" in path or "dist-packages" in path


def function_in(answer: Any) -> FunctionType | None:
    """The plain function inside a decorated function, partial, method or callable object."""
    for _ in range(10):
        if isinstance(answer, partial):
            answer = answer.func
        elif isinstance(answer, MethodType):
            answer = answer.__func__
        elif hasattr(answer, "__wrapped__"):
            answer = answer.__wrapped__
        elif isinstance(answer, FunctionType):
            return answer
        elif callable(answer):
            answer = type(answer).__call__
    return None


def notebook_of(answer: Any) -> dict[str, Any]:
    """The variables that the answer can see. Those of a library are not ours to change."""
    function = function_in(answer)
    return {} if function is None or is_library(function.__code__) else function.__globals__


def closure_of(answer: Any) -> dict[str, CellType]:
    """The variables that the answer sees in the function that encloses it, if there is one."""
    function = function_in(answer)
    if function is None or is_library(function.__code__):
        return {}
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell for name, cell in cells if _is_filled(cell)}


def visible_to(answer: Any) -> dict[str, Any]:
    return notebook_of(answer) | {name: cell.cell_contents for name, cell in closure_of(answer).items()}


def _is_filled(cell: CellType) -> bool:
    try:
        return cell.cell_contents is not None
    except ValueError:
        return False


def names_reached(answer: Any) -> set[str]:
    """The global names that the answer reads, itself or through the student's other functions and classes."""
    notebook = notebook_of(answer)
    names = set(closure_of(answer))
    waiting, seen = [answer], {}
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen:
            continue
        seen[id(thing)] = thing
        owner = thing if isinstance(thing, type) else type(thing)
        if owner.__module__ == notebook.get("__name__"):
            waiting += [member for parent in owner.__mro__[:-1] for member in vars(parent).values()]
        function = function_in(thing)
        if function and function.__globals__ is notebook:
            found = _loaded(function.__code__, "LOAD_GLOBAL")
            names |= found
            waiting += [notebook[name] for name in found if name in notebook]
            waiting += [cell.cell_contents for cell in closure_of(function).values()]
    return names


def own_things(answer: Any, leave: Collection[str]) -> dict[str, Any]:
    """The answer, under "", and the student's functions and classes that it reaches, but for those to `leave`."""
    notebook, visible = notebook_of(answer), visible_to(answer)
    found = {"": answer} if notebook else {}
    waiting = list(found.values())
    while waiting:
        for function in functions_in(waiting.pop(0)):
            steps = (step for part in nested(function.__code__) for step in dis.get_instructions(part))
            for name in (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF")):
                thing = visible.get(name)
                is_new = name not in found and name not in leave and thing is not answer
                if is_new and any(one.__globals__ is notebook for one in functions_in(thing)):
                    found[name] = thing
                    waiting.append(thing)
    return found


def functions_in(thing: Any) -> list[FunctionType]:
    """The student's function, or the methods of their class."""
    members = vars(thing).values() if isinstance(thing, type) else [thing]
    functions = (function_in(member) for member in members if callable(member))
    return [function for function in functions if function and not is_library(function.__code__)]


def code_facts(answer: Any) -> dict[str, Any]:
    """Facts about the answer's own code that may help to explain a failure."""
    function = function_in(answer)
    if function is None:
        return {}
    code, notebook = function.__code__, notebook_of(answer)
    used = _loaded(code, "LOAD_FAST") | _loaded(code, "LOAD_DEREF")
    data = (np.ndarray, np.number, list, int, float)
    variables = [name for name in _loaded(code, "LOAD_GLOBAL") if isinstance(notebook.get(name), data)]
    constants = {name for name in variables if name.isupper() and len(name) > 2}
    return {
        "variables": sorted(set(variables) - constants),
        "unused": [name for name in code.co_varnames[: code.co_argcount] if name not in used],
        "loop_runs_once": _has_loop_that_runs_once(code),
        "always_returns": not any(map(_returns_none, pairwise(dis.get_instructions(code)))),
    }


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def _loaded(code: CodeType, operation: str) -> set[str]:
    names: set[str] = set()
    for part in nested(code):
        for step in dis.get_instructions(part):
            if operation in step.opname:  # Newer Pythons fuse two loads into one step.
                names.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return names


def _returns_none(steps: tuple[dis.Instruction, dis.Instruction]) -> bool:
    value = steps[1] if steps[1].opname == "RETURN_CONST" else steps[0]
    return steps[1].opname.startswith("RETURN_") and value.opname.endswith("_CONST") and value.argval is None


def _has_loop_that_runs_once(code: CodeType) -> bool:
    # Python compiles no jump back to the top of a `for` whose body always returns.
    steps = list(dis.get_instructions(code))
    landings = {step.argval for step in steps if "JUMP_BACKWARD" in step.opname}
    tops = [step.offset for step in steps if step.opname == "FOR_ITER"]
    return any(not landings & {top, top - 2} for top in tops)  # A long loop has a two-byte prefix.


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
