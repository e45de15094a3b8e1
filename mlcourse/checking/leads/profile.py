"""What a few runs show about some code: which statements run, and what kind of value each part has.

Edits are chosen to suit. There is no use in trying `.lower()` on a number, or in changing a line that never runs.
"""

import ast
from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np

from mlcourse.checking.leads import trees
from mlcourse.checking.leads.containing import StepLimiter, call
from mlcourse.checking.leads.trees import Node

NUMBERS = frozenset({"int", "float"})
ARRAYS = frozenset({"vector", "table"})
NUMERIC = NUMBERS | ARRAYS
SEQUENCES = ARRAYS | {"list", "tuple", "str"}
_KINDS = {bool: "bool", np.bool_: "bool", int: "int", np.integer: "int", float: "float", np.floating: "float"}
_KINDS |= {str: "str", list: "list", tuple: "tuple", dict: "dict", set: "set", range: "range"}


def kind_of(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return ("float", "vector", "table")[min(value.ndim, 2)]
    for sort, kind in _KINDS.items():
        if isinstance(value, sort):
            return kind
    return "code" if callable(value) or type(value) is type(np) else "other"


class Profile(StepLimiter):
    """A tree's layout and, once `self(tree)` has been run with `names`, what was seen."""

    as_they_are = ()

    def __init__(self, tree: Node) -> None:
        super().__init__()
        self.nodes = [*trees.walk(tree)]
        self.parents = {child: node for node in self.nodes for child in trees.children(node)}
        self._places = {node: place for place, node in enumerate(self.nodes)}
        self.ran: set[Node] = set()  # statements, since this was last cleared
        self.latest: Node = None  # of those
        self.learning = True  # Edits are known by their place in a list, so what it depends on must settle.
        self._kinds: dict[Node, set[str]] = defaultdict(set)
        self._locals: dict[Node, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._variables: dict[Node, dict[str, set[str]]] = {}

    # Watching

    @property
    def names(self) -> dict[str, Any]:
        return {"__seen__": self._seen, "__at__": self._at, "__locals__": locals}

    def _seen(self, place: int, value: Any) -> Any:
        if self.learning:
            self._kinds[self.nodes[place]].add(kind_of(value))
        return value

    def _at(self, place: int, variables: dict[str, Any]) -> None:
        self.latest = statement = self.nodes[place]
        self.ran.add(statement)
        if self.learning:
            for name, value in variables.items():
                self._locals[statement][name].add(kind_of(value))

    def guarded(self, original: Node, node: Node) -> Any:
        result, place = super().guarded(original, node), trees.constant(self._places[original])
        if isinstance(node, ast.stmt) and not isinstance(node, ast.Global | ast.Nonlocal):
            if isinstance(self.parents[original], ast.Module | ast.ClassDef):
                return result
            note = ast.Expr(call("__at__", place, call("__locals__")), **trees.NOWHERE)
            return [note, *(result if isinstance(result, list) else [result])]
        return call("__seen__", place, result) if original in self.values else result

    # Layout

    def above(self, node: Node) -> list[Node]:
        """From its parent outwards."""
        found = []
        while (node := self.parents.get(node)) is not None:
            found.append(node)
        return found

    def statement_of(self, node: Node) -> Node:
        while not isinstance(node, ast.stmt):
            node = self.parents[node]
        return node

    @cached_property
    def values(self) -> set[Node]:
        """The expressions that could be swapped for any other."""
        return set(filter(self._is_value, self.nodes))

    def _is_value(self, node: Node) -> bool:
        if not isinstance(node, ast.expr) or isinstance(node, ast.Slice | ast.Starred):
            return False
        if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load) or node in self._fixed:
            return False
        return getattr(self.parents[node], "func", None) is not node

    @cached_property
    def _fixed(self) -> set[Node]:
        holders = [node for node in self.nodes if isinstance(node, ast.JoinedStr | ast.pattern | ast.Raise)]
        annotations = [node.annotation for node in self.nodes if isinstance(node, ast.AnnAssign)]
        return {part for holder in (*holders, *annotations) for part in trees.walk(holder)}

    @cached_property
    def _texts(self) -> dict[Node, int]:
        """A number for each node, the same for those that read the same."""
        texts: dict[Node, int] = {}
        known: dict[str, int] = {}
        for node in reversed(self.nodes):
            fields = (value if isinstance(value, list) else [value] for _, value in ast.iter_fields(node))
            parts = [
                [texts.get(v, type(v)) if isinstance(v, ast.AST) else [v] for v in field] for field in fields
            ]
            texts[node] = known.setdefault(repr((type(node), parts)), len(known))
        return texts

    @cached_property
    def twins(self) -> dict[Node, list[list[Node]]]:
        """The groups of equal expressions that each is the first of: in its statement, and in all the code."""
        groups: dict[tuple, list[Node]] = defaultdict(list)
        for node in filter(self._is_value, self.nodes):
            groups[self._texts[node], self.statement_of(node)].append(node)
            if not isinstance(node, ast.Name | ast.Constant):
                groups[self._texts[node], None].append(node)
            elif isinstance(node, ast.Constant) and isinstance(parent := self.parents[node], ast.BinOp):
                groups[self._texts[node], type(parent.op)].append(node)  # such as each `- 1`
        twins: dict[Node, list[list[Node]]] = defaultdict(list)
        for group in groups.values():
            if len(group) > 1 and group not in twins[group[0]]:
                twins[group[0]].append(group)
        return twins

    # What was seen

    def kinds(self, node: Node) -> set[str]:
        """Empty if it never had a value."""
        if isinstance(node, ast.Name) and node not in self._kinds:
            return self.variables(node).get(node.id, set())
        return self._kinds.get(node, set())

    def variables(self, node: Node) -> dict[str, set[str]]:
        """The variables that could be read here, in order of appearance, with their kinds."""
        scope = node
        while not isinstance(scope, (ast.stmt, ast.Lambda, *trees.COMPREHENSIONS)):
            scope = self.parents[scope]
        if scope not in self._variables:
            self._variables[scope] = self._variables_in(scope)
        return self._variables[scope]

    def _variables_in(self, scope: Node) -> dict[str, set[str]]:
        if not isinstance(scope, ast.stmt):
            own = {name: self._anywhere.get(name, set()) for name in trees.bound_in(scope)}
            return self.variables(self.parents[scope]) | own
        functions = [node for node in self.above(scope) if isinstance(node, trees.FUNCTIONS)]
        if not functions:
            return {}
        outer = {name: self._anywhere.get(name, set()) for name in self._bound[functions[-1]]}
        if seen := self._locals.get(scope):
            inner = set(self._bound[functions[0]])
            outer = {
                name: seen.get(name, kinds)
                for name, kinds in outer.items()
                if name in seen or name not in inner
            }
        return {name: kinds for name, kinds in outer.items() if kinds != {"code"}}

    @cached_property
    def _bound(self) -> dict[Node, list[str]]:
        return {node: trees.bound_in(node) for node in self.nodes if isinstance(node, trees.FUNCTIONS)}

    @cached_property
    def _anywhere(self) -> dict[str, set[str]]:
        kinds: dict[str, set[str]] = defaultdict(set)
        for variables in self._locals.values():
            for name, seen in variables.items():
                kinds[name] |= seen
        for node, seen in self._kinds.items():
            if isinstance(node, ast.Name):
                kinds[node.id] |= seen
        return kinds


def alike(ours: set[str], theirs: set[str]) -> bool:
    """Whether one might be written for the other. What was never seen might be anything."""
    return not ours or not theirs or bool(ours & theirs)


def related(ours: set[str], theirs: set[str]) -> bool:
    return any(ours & family and theirs & family for family in (NUMERIC, SEQUENCES))
