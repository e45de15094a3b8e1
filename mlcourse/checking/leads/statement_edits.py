"""What a statement might have been instead, where else it might have stood, and what might be missing beside it."""

import ast
from collections.abc import Iterator
from functools import partial
from itertools import combinations, permutations

from mlcourse.checking.leads.profile import ARRAYS, NUMBERS, SEQUENCES, Profile, alike
from mlcourse.checking.leads.trees import (
    LOOPS,
    NOWHERE,
    Edit,
    Node,
    TreeChange,
    blocks_of,
    bound_in,
    but,
    children,
    constant,
    filled,
    instead,
    loaded,
    name,
    root_of,
    walk,
)

COMPOUND = (*LOOPS, ast.If, ast.With, ast.Try)
# What an argument may need before it is used: the kinds that it suits, what to look at, and the ways.
PREPARING = [
    (ARRAYS | {"list", "dict"}, "copy", ["A = A.copy()"]),
    (ARRAYS, "type", ["A = A.astype(float)"]),
    ({"list"}, "unprepared", ["A = sorted(A)"]),
    ({"str"}, "unprepared", ["A = A.lower()", "A = A.split()", "A = A.replace(' ', '')", "A = A.strip()"]),
    (NUMBERS, "unprepared", ["A = abs(A)"]),
]


def likely_edits(node: Node, profile: Profile) -> Iterator[Edit]:
    if isinstance(node, ast.FunctionDef):
        yield from _function_edits(node, profile)
    elif _is_movable(node, profile):
        for rule in (_rewrites, _moves, _repeats, _additions, _renamings):
            yield from rule(node, profile)


def _is_movable(node: Node, profile: Profile) -> bool:
    fixed = (
        ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom | ast.Global | ast.Nonlocal | ast.Pass
    )
    return isinstance(node, ast.stmt) and not isinstance(node, fixed) and bool(_function_of(node, profile))


def _function_of(node: Node, profile: Profile) -> Node:
    return next((outer for outer in profile.above(node) if isinstance(outer, ast.FunctionDef)), None)


def _block_of(node: Node, profile: Profile) -> list[Node]:
    return next(block for block in blocks_of(profile.parents[node]) if node in block)


def _around(node: Node, profile: Profile) -> list[Node]:
    """The loops and branches that it is in, from the nearest outwards."""
    above = profile.above(node)
    return [
        outer for outer in above[: above.index(_function_of(node, profile))] if isinstance(outer, COMPOUND)
    ]


def _added(cost: float, look: str, at: Node, anchor: Node, where: str, template: str, *parts: Node) -> Edit:
    """Return the edit that adds a statement. One that ends a block is shown at the line next to the gap."""
    line = max(part.lineno for part in walk(anchor)) if look in ("inside", "ending") else at.lineno
    added = TreeChange(anchor, lambda: [but(filled(template, *parts), lineno=line, end_lineno=line)], where)
    return Edit(cost, look, at, (added,), line)


def _moved(cost: float, statements: list[Node], anchor: Node, where: str) -> Edit:
    look = "return_place" if isinstance(statements[0], ast.Return) else "place"
    removals = (TreeChange(statement, []) for statement in statements)
    return Edit(cost, look, statements[0], (*removals, TreeChange(anchor, statements, where)))


def _rewrites(node: Node, profile: Profile) -> Iterator[Edit]:
    yield instead(2.7, "needless", node, [])
    jumps = [ast.Break(**NOWHERE), ast.Continue(**NOWHERE)]
    match node:
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            for op in (ast.Add, ast.Sub, ast.Mult):
                yield instead(1.6, "update", node, ast.AugAssign(target, op(), value, **NOWHERE))
            if "list" in profile.kinds(target):
                yield instead(2.4, "update", node, partial(filled, "A += [B]", target, value))
            if isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):  # a = a.append(b)
                yield instead(2.4, "update", node, ast.Expr(value, **NOWHERE))
            if isinstance(value, ast.Name | ast.Subscript):
                yield instead(2.4, "order", node, partial(filled, "A = B", value, loaded(target)))
        case ast.AugAssign(target=target, op=op, value=value):
            yield instead(1.6, "update", node, partial(filled, "A = B", target, value))
            afresh = ast.BinOp(loaded(target), op, value, **NOWHERE)
            yield instead(1.9, "in_place", node, partial(filled, "A = B", target, afresh))
        case ast.Expr(value=value):
            yield instead(2, "unused", node, ast.Return(value, **NOWHERE))
            if isinstance(value, ast.Compare):
                yield instead(1.5, "unused", node, partial(filled, "A = B", value.left, value.comparators[0]))
            for one in profile.variables(node):
                if any(getattr(part, "id", None) == one for part in walk(value)):
                    yield instead(1.9, "unused", node, partial(filled, "A = B", name(one), value))
        case ast.Break() | ast.Continue() | ast.Return() if any(
            isinstance(outer, LOOPS) for outer in _around(node, profile)
        ):
            cost = 2.8 if isinstance(node, ast.Return) else 1.5
            yield from (instead(cost, "jump", node, jump) for jump in jumps if type(jump) is not type(node))
        case ast.If(test=test, body=body, orelse=orelse):
            if not orelse:
                yield instead(2.6, "repetition", node, ast.While(test, body, [], **NOWHERE))
            else:
                yield Edit(2.6, "branches", orelse[0], (TreeChange(node, [but(node, orelse=[]), *orelse]),))
            if len(orelse) == 1 and isinstance(second := orelse[0], ast.If):
                swapped = but(second, orelse=[but(node, orelse=second.orelse)])
                yield instead(2.4, "branches", node, swapped)
                if len(second.orelse) == 1 and isinstance(third := second.orelse[0], ast.If):
                    rest = but(node, orelse=[but(second, orelse=third.orelse)])
                    yield Edit(2.6, "branches", third, (TreeChange(node, but(third, orelse=[rest])),))
            block = _block_of(node, profile)
            if not orelse and (following := block[block.index(node) + 1 :][:1]):  # `if` for `elif`
                changes = (TreeChange(node, but(node, orelse=following)), TreeChange(following[0], []))
                yield Edit(2.6, "branches", following[0], changes)
        case ast.While(test=test, body=body):
            yield instead(3, "repetition", node, ast.If(test, body, [], **NOWHERE))


def _moves(node: Node, profile: Profile) -> Iterator[Edit]:
    block = _block_of(node, profile)
    place = block.index(node)
    rest = block[place:]
    parent = profile.parents[node]
    if isinstance(parent, ast.If) and block == [node] and not parent.orelse:  # It cannot be indented less.
        yield instead(2.3, "test", parent, node)
        return
    for depth, outer in enumerate(_around(node, profile)):  # indented too far
        yield _moved((1.4 if len(rest) == 1 else 2.8) + 0.3 * depth, [node], outer, "after")
        yield _moved((1.8 if place == 0 else 2.8) + 0.3 * depth, [node], outer, "before")
        if len(rest) > 1 and place:
            yield _moved(2 + 0.3 * depth, rest, outer, "after")
    earlier, cost = block[place - 1] if place else None, 1.4
    while isinstance(earlier, COMPOUND):  # not indented enough
        for inner in blocks_of(earlier):
            yield _moved(cost, [node], inner[-1], "after")
            for count in range(2, min(len(rest), 4) + 1):
                yield _moved(cost + 0.8, rest[:count], inner[-1], "after")
        earlier, cost = blocks_of(earlier)[-1][-1], cost + 0.3
    if isinstance(node, ast.Assign):  # set once, where it should be set each time round
        for loop in (inner for later in rest for inner in walk(later) if isinstance(inner, LOOPS)):
            yield _moved(1.9, [node], loop.body[0], "before")
    for distance, later in enumerate(rest[1:4]):
        yield _moved(2.1 + 0.7 * distance, [node], later, "after")
    for distance, former in enumerate(reversed(block[:place][-3:-1])):
        yield _moved(2.8 + 0.7 * distance, [node], former, "before")


def _repeats(node: Node, profile: Profile) -> Iterator[Edit]:
    """A variable that needs setting again: each time round a loop, or once more after it."""
    if not isinstance(node, ast.Assign):
        return
    settings = [node]
    if isinstance(target := node.targets[0], ast.Tuple) and isinstance(node.value, ast.Tuple):
        settings += [filled("A = B", *pair) for pair in zip(target.elts, node.value.elts, strict=False)]
    block = _block_of(node, profile)
    loops = [
        inner for later in block[block.index(node) :] for inner in walk(later) if isinstance(inner, LOOPS)
    ]
    for setting in settings:
        for loop in loops:
            yield Edit(2.3, "reset", node, (TreeChange(loop.body[0], [setting], "before"),))
            for branch in (inner for inner in walk(loop) if isinstance(inner, ast.If) and not inner.orelse):
                yield Edit(3.8, "reset", node, (TreeChange(branch, but(branch, orelse=[setting])),))
    for loop in (outer for outer in _around(node, profile) if isinstance(outer, LOOPS)):
        yield Edit(2.6, "stale", node, (TreeChange(loop, [node], "after"),))
    if isinstance(target, ast.Subscript) and isinstance(target.slice, ast.Tuple):
        mirrored = but(target, slice=but(target.slice, elts=target.slice.elts[::-1]))
        yield _added(3, "inside", node, node, "after", "A = B", mirrored, loaded(target))


def _additions(node: Node, profile: Profile) -> Iterator[Edit]:
    """A statement that is missing from the end of a loop or branch."""
    if not isinstance(node, (*LOOPS, ast.If)):
        return
    last = node.body[-1]
    where = "before" if isinstance(last, ast.Return | ast.Break | ast.Continue) else "after"
    variables = profile.variables(last) | profile.variables(node)
    compared = (
        [part for part in walk(node.test) if isinstance(part, ast.Compare)] if hasattr(node, "test") else []
    )
    for comparison in compared:  # A record that is beaten has to be written down.
        for old, new in permutations([comparison.left, comparison.comparators[0]]):
            if isinstance(old, ast.Name):
                yield _added(2.3, "inside", node, last, where, "A = B", old, new)
    for one, kinds in variables.items():
        if "int" in kinds:
            cost = 2.6 if isinstance(node, ast.While) else 4
            for template in ("A += 1", "A -= 1"):
                yield _added(cost, "inside", node, last, where, template, name(one))
        if "bool" in kinds:
            for template in ("A = True", "A = False"):
                yield _added(3.4, "inside", node, last, where, template, name(one))
    for one, other in permutations(variables, 2):
        if variables[one] & variables[other]:
            yield _added(4.1, "inside", node, last, where, "A = B", name(one), name(other))
    if isinstance(node, ast.If) and any(isinstance(outer, LOOPS) for outer in _around(node, profile)):
        for template in ("break", "continue"):
            yield _added(3, "inside", node, last, "after", template)


def _own_names(node: Node) -> list[Node]:
    """The names in a statement, but not in the statements inside it."""
    parts = (part for child in children(node) if not isinstance(child, ast.stmt) for part in walk(child))
    return [part for part in parts if isinstance(part, ast.Name)]


def _renamings(node: Node, profile: Profile) -> Iterator[Edit]:
    variables, names = profile.variables(node), _own_names(node)
    used = [one for one in variables if any(part.id == one for part in names)]
    for pair in combinations(used, 2):
        if alike(variables[pair[0]], variables[pair[1]]):
            other = dict(zip(pair, pair[::-1], strict=True))
            changes = tuple(
                TreeChange(part, but(part, id=other[part.id])) for part in names if part.id in other
            )
            yield Edit(2.2, "order", node, changes)
    everywhere = [part for part in walk(_function_of(node, profile)) if isinstance(part, ast.Name)]
    for target in (part for part in names if isinstance(part.ctx, ast.Store)):
        same = [part for part in everywhere if part.id == target.id]
        for one, kinds in variables.items():
            if one != target.id and alike(kinds, profile.kinds(same[-1])):
                yield instead(2.4, "variable", target, but(target, id=one))
                if same[0] is target:  # There are two variables, where one should carry on.
                    changes = tuple(TreeChange(part, but(part, id=one)) for part in same)
                    yield Edit(3.2, "variable", target, changes)


def _function_edits(function: Node, profile: Profile) -> Iterator[Edit]:
    first, last = function.body[0], function.body[-1]
    for argument in (one.arg for one in function.args.args):
        uses = [part for part in walk(function) if isinstance(part, ast.Name) and part.id == argument]
        kinds = profile.variables(first).get(argument, set())
        # A change to an argument is shown where it is made.
        writes = [use for use in uses if root_of(_written(profile.statement_of(use))) == argument]
        for suits, look, templates in PREPARING:
            if uses and kinds & suits:
                at = (writes or uses)[0]
                yield from (_added(3.15, look, at, first, "before", one, name(argument)) for one in templates)
    if not isinstance(last, ast.Return):
        results = [*map(name, bound_in(function)), *map(constant, (True, False, 0, -1))]
        results += [part.value for part in walk(function) if isinstance(part, ast.Return) and part.value]
        yield from (_added(2.5, "ending", last, last, "after", "return A", result) for result in results)


def _written(statement: Node) -> Node:
    match statement:
        case ast.Assign(targets=[ast.Subscript() as target]) | ast.AugAssign(target=target):
            return target
        case ast.Expr(value=value):
            return value
    return None


def special_cases(function: Node, profile: Profile) -> Iterator[Edit]:
    if not isinstance(function, ast.FunctionDef):
        return
    first = function.body[0]
    for argument in function.args.args:
        kinds, it = profile.variables(first).get(argument.arg, set()), name(argument.arg)
        tests = ["A < 0", "A == 0", "A == 1", "A < 2", "A == 2"] if "int" in kinds else []
        tests += ["len(A) == 0", "len(A) == 1"] if kinds & (SEQUENCES | {"dict"}) else []
        for test in tests:
            for result in ("0", "1", "None", "A", "[]", "''"):
                yield _added(6.4, "special_case", first, first, "before", f"if {test}: return {result}", it)
