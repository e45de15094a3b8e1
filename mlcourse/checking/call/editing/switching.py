"""Many edits in one program, each behind a switch of its own. Compiling costs far more than running does."""

import ast
from collections.abc import Sequence
from functools import partial

from mlcourse.checking.call.editing.survey import Survey
from mlcourse.checking.call.editing.trees import NOWHERE, Change, Edit, Node, name, walk


def switch(number: int) -> str:
    """The variable that is True while that edit is in force."""
    return f"__{number}__"


def behind_switches(edits: Sequence[Edit]) -> tuple[Change, ...]:
    changes = []
    for number, edit in enumerate(edits):
        on = name(switch(number))
        for target, new, where in edit.changes:
            new = new() if callable(new) else new
            if where == "instead":
                changes.append(Change(target, partial(_either, on, new), "around"))
            else:
                changes.append(Change(target, [ast.If(on, new, [], **NOWHERE)], where))
    return tuple(changes)


def _either(on: Node, new: Node, old: Node) -> Node:
    if isinstance(old, ast.expr):
        return ast.IfExp(on, new, old, **NOWHERE)
    ours, theirs = (part if isinstance(part, list) else [part] for part in (new, old))
    return ast.If(on, ours or [ast.Pass(**NOWHERE)], theirs, **NOWHERE)


def can_be_switched(edit: Edit, survey: Survey) -> bool:
    """Not if it might fail to compile, and so spoil the others, or hide from the guards what is being changed."""
    for target, new, _ in edit.changes:
        if isinstance(target, ast.stmt):
            made = new if isinstance(new, list) else [] if callable(new) else [new]
            if any(isinstance(node, ast.Break | ast.Continue) for part in made for node in walk(part)):
                return False
        elif not isinstance(getattr(target, "ctx", ast.Load()), ast.Load) or _is_altered(target, survey):
            return False
    return True


def _is_altered(node: Node, survey: Survey) -> bool:
    """Whether it is the `a` of `a[i] = b` or of `a.append(b)`, or that whole call."""
    parent = survey.parents[node]
    if isinstance(parent, ast.Expr):
        return True
    leads_to_it = node is getattr(parent, "func", None) or (
        isinstance(parent, ast.Subscript | ast.Attribute) and node is parent.value
    )
    return leads_to_it and (
        isinstance(getattr(parent, "ctx", None), ast.Store) or _is_altered(parent, survey)
    )
