"""What an expression or a statement might have been instead. These rules know Python and NumPy, but no exercise."""

import ast
import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, permutations, product

from mlcourse.checking.leads.profile import ARRAYS, NUMBERS, NUMERIC, SEQUENCES, Profile, alike, related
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

# Each with those that it is often confused with, and then those that it sometimes is.
OPERATORS: dict[type, tuple[list[type], list[type]]] = {
    ast.Add: ([ast.Sub, ast.Mult], [ast.Div]),
    ast.Sub: ([ast.Add], [ast.Mult, ast.Div]),
    ast.Mult: ([ast.Div, ast.Add, ast.Pow, ast.MatMult], [ast.Sub, ast.FloorDiv]),
    ast.Div: ([ast.Mult], [ast.FloorDiv, ast.Sub, ast.Add, ast.Mod, ast.Pow]),
    ast.FloorDiv: ([ast.Div, ast.Mod], [ast.Mult, ast.Sub]),
    ast.Mod: ([ast.FloorDiv], [ast.Div]),
    ast.Pow: ([ast.Mult], [ast.Div]),
    ast.MatMult: ([ast.Mult], []),
    ast.BitXor: ([ast.Pow], [ast.BitAnd, ast.BitOr]),
    ast.BitAnd: ([ast.BitOr], []),
    ast.BitOr: ([ast.BitAnd], [ast.BitXor]),
    ast.And: ([ast.Or], []),
    ast.Or: ([ast.And], []),
    ast.Lt: ([ast.LtE, ast.Gt], [ast.GtE, ast.NotEq, ast.Eq]),
    ast.LtE: ([ast.Lt, ast.GtE], [ast.Gt, ast.Eq, ast.NotEq]),
    ast.Gt: ([ast.GtE, ast.Lt], [ast.LtE, ast.NotEq, ast.Eq]),
    ast.GtE: ([ast.Gt, ast.LtE], [ast.Lt, ast.Eq, ast.NotEq]),
    ast.Eq: ([ast.NotEq, ast.LtE, ast.GtE], [ast.Lt, ast.Gt, ast.In]),
    ast.NotEq: ([ast.Eq, ast.Lt, ast.Gt], [ast.LtE, ast.GtE, ast.NotIn]),
    ast.In: ([ast.NotIn], [ast.Eq]),
    ast.NotIn: ([ast.In], [ast.NotEq]),
    ast.Is: ([ast.Eq, ast.IsNot], []),
    ast.IsNot: ([ast.NotEq, ast.Is], []),
}
REDUCTIONS = {
    "sum", "mean", "min", "max", "argmin", "argmax", "std", "var", "median", "prod", "average", "ptp",
}  # fmt: skip
TAKE_AN_AXIS = REDUCTIONS | {
    "norm", "any", "all", "sort", "argsort", "cumsum", "count_nonzero", "diff", "roll", "concatenate", "stack",
    "append", "delete", "insert", "unique", "flip", "nanmean", "amin", "amax",
}  # fmt: skip
CONFUSED = [
    group.split()
    for group in (
        "sum mean min max",
        "argmin argmax min max",
        "mean median average std var",
        "sum prod cumsum len",
        "sort argsort",
        "minimum maximum",
        "any all",
        "zeros ones empty",
        "zeros_like ones_like empty_like copy",
        "asarray array",
        "floor ceil round trunc",
        "int float round abs",
        "sqrt square abs exp log",
        "dot outer multiply",
        "hstack vstack column_stack concatenate",
        "triu tril",
        "triu_indices tril_indices",
        "logical_and logical_or",
        "append extend",
        "remove pop",
        "sorted reversed list set",
        "keys values items",
        "lower upper title capitalize",
        "strip lstrip rstrip",
        "startswith endswith",
        "find rfind index count",
        "isalpha isalnum isdigit isupper islower isspace",
    )
]
BUILT_IN = {"sum", "min", "max", "len", "any", "all", "int", "float", "round", "abs"}
BUILT_IN |= {"sorted", "reversed", "list", "set"}
# Functions that do nearly the job, with what would do it.
NEARLY = {
    "sign": ["np.where(A > 0, 1, -1)", "np.where(A >= 0, 1, -1)"],
    "set": ["list(dict.fromkeys(A))", "sorted(set(A))"],
    "sort": ["sorted(A)"],
    "reverse": ["A[::-1]"],
    "norm": ["np.sum(np.abs(A))", "np.sum(A ** 2)"],
    "abs": ["A ** 2"],
    "len": ["A.shape[1]", "A.size", "len(set(A))"],
}
KEYWORDS = [
    ({"zeros", "ones", "empty", "full", "array", "zeros_like", "empty_like"}, "dtype", ["float", "int"]),
    (TAKE_AN_AXIS, "axis", ["0", "1", "-1", "2"]),
    (REDUCTIONS | {"norm"}, "keepdims", ["True"]),
    ({"sorted", "sort"}, "reverse", ["True"]),
    ({"sorted", "sort", "min", "max"}, "key", ["len", "abs", "lambda item: item[1]"]),
    ({"enumerate"}, "start", ["1"]),
    ({"meshgrid"}, "indexing", ["'ij'"]),
    ({"std", "var"}, "ddof", ["1"]),
]
OPTIONS: dict[str | None, str] = {"axis": "axis", "dtype": "type", "keepdims": "shape"}  # what to look at
# A step that may have been left out: its cost, what to look at, the kinds of value that it suits, and the steps.
LEFT_OUT = [
    (2.4, "copy", ARRAYS | {"list", "dict", "set"}, ["A.copy()"]),
    (2.5, "type", ARRAYS, ["A.astype(float)"]),
    (2.8, "missing", NUMERIC, ["A ** 2", "np.sqrt(A)", "abs(A)"]),
    (3.0, "sign", NUMERIC, ["-A"]),
    (3.1, "missing", NUMERIC, ["A / 2", "A * 2"]),
    (2.8, "missing", {"str"}, ["A.lower()", "A.strip()", "A.split()", "A.upper()", "A[::-1]"]),
    (2.8, "missing", {"list"}, ["sorted(A)", "np.array(A)"]),
    (3.0, "shape", {"table"}, ["A.T"]),
    (3.0, "order", {"list", "tuple", "vector", "range"}, ["A[::-1]"]),
    (3.5, "type", {"float", "str", "bool"}, ["int(A)"]),
    (3.5, "type", NUMBERS, ["str(A)", "round(A)"]),
    (3.6, "shape", ARRAYS, ["A[:, None]", "A[..., None]", "A.ravel()", "A[0]"]),
    (3.6, "missing", ARRAYS, ["A.sum()", "A.mean()", "A.min()", "A.max()"]),
    (3.8, "missing", {"table"}, ["A.sum(axis=-1)", "A.sum(axis=0)", "A.mean(axis=0)", "A.min(axis=1)"]),
    (3.8, "missing", {"list", "set", "tuple"}, ["len(A)", "sum(A)", "max(A)", "min(A)", "A[0]", "A[-1]"]),
    (3.8, "missing", {"set", "dict", "other", "tuple"}, ["sorted(A)", "list(A)"]),
    (4.0, "index", SEQUENCES, ["A[1:]", "A[:-1]"]),
    (4.0, "missing", {"dict"}, ["list(A.values())", "A.items()"]),
    (4.0, "missing", {"list"}, ["''.join(A)", "' '.join(A)", "list(dict.fromkeys(A))"]),
    (4.2, "missing", {"int"}, ["max(A, 0)", "max(A, 1)"]),
    (4.2, "type", ARRAYS, ["A.astype(int)"]),
    (4.4, "edge", ARRAYS | {"float"}, ["np.where(A == 0, 1, A)", "np.nan_to_num(A)"]),
    (4.5, "missing", {"str"}, ["A.replace(' ', '')", "len(A)", "sorted(A)", "set(A)"]),
]
SELDOM_LEFT_OUT = [
    (5.2, "", NUMERIC, ["1 / A", "1 - A", "A + 1", "A - 1", "np.exp(A)", "2 * A - 1", "A * 100", "A / 100"]),
    (5.2, "", NUMERIC, ["np.where(A > 0, 1, -1)", "np.where(A >= 0, 1, -1)", "np.maximum(A, 0)"]),
    (5.2, "", ARRAYS, ["A / A.sum()", "np.linalg.norm(A, axis=-1)", "np.append(1, A)", "A.argmin()"]),
    (5.2, "", {"table"}, ["A + A.T", "A.mean(axis=1)", "A.min(axis=0)", "A.argmin(axis=1)"]),
    (5.2, "shape", {"vector"}, ["A.reshape(round(len(A) ** 0.5), -1)"]),
    (5.2, "", {"str"}, ["''.join(filter(str.isalnum, A))"]),
    (5.2, "type", NUMBERS, ["float(A)", "round(A, 2)", "[A]"]),
]


def expression_edits(node: Node, profile: Profile) -> Iterator[Edit]:
    yield from _operator_edits(node)
    if isinstance(node, ast.Slice) and (node.lower or node.upper):
        yield instead(2, "range", node, but(node, lower=node.upper, upper=node.lower))
        yield from (instead(2, "range", node, but(node, **{end: None})) for end in ("lower", "upper"))
    if isinstance(node, ast.Tuple | ast.List):
        yield from _item_edits(node, "elts")
    if node not in profile.values:
        return
    if (kinds := profile.kinds(node)) == {"code"}:  # such as the `int` of `dtype=int`
        if not isinstance(profile.parents[node], ast.Attribute):
            for other in _confused_with(_last_name(node)):
                new = but(node, attr=other) if isinstance(node, ast.Attribute) else _function(other)
                yield instead(1.5, "type" if other in ("int", "float") else "function", node, new)
        if getattr(node, "attr", "").startswith(("int", "uint", "float")):
            yield instead(1.5, "type", node, name("float"))
        return
    look = _role(node, profile)
    for rule in (_constant_edits, _name_edits, _call_edits, _bracket_edits, _test_edits, _index_edits):
        yield from rule(node, profile, look)
    if isinstance(node, ast.Constant):
        return
    if "int" in kinds:
        cost = 1.9 if look in ("range", "index") else 3.1
        for template in ("A + 1", "A - 1"):
            yield instead(cost, look or "count", node, partial(filled, template, node))
    yield from _left_out(node, profile, LEFT_OUT)


def long_shots(node: Node, profile: Profile) -> Iterator[Edit]:
    """Yield edits for a term that is missing, or is the wrong thing altogether. Most say nothing of the slip."""
    if node not in profile.values or not (kinds := profile.kinds(node)) or kinds == {"code"}:
        return
    look, variables = _role(node, profile), profile.variables(node)
    if look == "axis":
        return
    sizes = [filled("len(A)", name(one)) for one, its in variables.items() if its & SEQUENCES]
    numbers = [name(one) for one, its in variables.items() if its & NUMERIC]
    if kinds & NUMBERS:
        firsts = [filled("A[0]", name(one)) for one, its in variables.items() if its & SEQUENCES]
        yield from (instead(5, look or "value", node, other) for other in sizes + firsts)
    if isinstance(node, ast.Constant):
        return
    yield from _left_out(node, profile, SELDOM_LEFT_OUT)
    if kinds & NUMERIC and look != "index":
        whole = isinstance(profile.parents[node], ast.stmt)
        firsts = [filled("A[0]", name(one)) for one, its in variables.items() if "vector" in its]
        terms = {
            "A * B": numbers + sizes,
            "A / B": numbers + sizes,
            "A + B": numbers + firsts,
            "A - B": numbers,
        }
        for template, others in terms.items():
            for other in others:
                yield instead(5.4 if whole else 6, "", node, partial(filled, template, node, other))


def _role(node: Node, profile: Profile) -> str:
    """What the value is used for, where that says more than what it is."""
    parent = profile.parents[node]
    while isinstance(parent, ast.BinOp | ast.UnaryOp | ast.Tuple):
        node, parent = parent, profile.parents[parent]
    if isinstance(parent, ast.keyword) and parent.arg == "axis":
        return "axis"
    if isinstance(parent, ast.Slice) or _last_name(getattr(parent, "func", None)) in ("range", "arange"):
        return "range"
    if isinstance(parent, ast.Subscript) and parent.slice is node:
        return "index"
    return "comparison" if isinstance(parent, ast.Compare) else ""


def _operator_edits(node: Node) -> Iterator[Edit]:
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        look = "test" if isinstance(node, ast.BoolOp) else "operator"
        for cost, others in zip((1, 2.6), OPERATORS.get(type(node.op), ()), strict=False):
            yield from (instead(cost, look, node, but(node, op=other())) for other in others)
    if isinstance(node, ast.BinOp):
        cost = 3.5 if isinstance(node.op, ast.Add | ast.Mult) else 0.9
        yield instead(cost, "order", node, but(node, left=node.right, right=node.left))
        if isinstance(left := node.left, ast.BinOp) and isinstance(node.op, ast.Mult):  # for a * b ** c
            yield instead(1.5, "operator", node, but(left, right=but(node, left=left.right, op=ast.Pow())))
    if isinstance(node, ast.Compare):
        for i, old in enumerate(node.ops):
            for cost, others in zip((1, 2), OPERATORS[type(old)], strict=True):
                for other in others:
                    ops = [*node.ops[:i], other(), *node.ops[i + 1 :]]
                    yield instead(cost, "comparison", node, but(node, ops=ops))


def _item_edits(node: Node, field: str) -> Iterator[Edit]:
    items = getattr(node, field)
    for i, j in combinations(range(min(len(items), 5)), 2):
        swapped = list(items)
        swapped[i], swapped[j] = items[j], items[i]
        is_unpacking = isinstance(getattr(node, "ctx", None), ast.Store)
        yield instead(1.9 if is_unpacking else 1.6, "order", node, but(node, **{field: swapped}))
    for i in range(min(len(items), 9) if len(items) > 1 else 0):
        yield instead(2.6, "items", node, but(node, **{field: items[:i] + items[i + 1 :]}))


def _constant_edits(node: Node, profile: Profile, look: str) -> Iterator[Edit]:
    others: dict = {}  # each with its cost
    match node:
        case ast.Constant(value=bool(value)):
            others = {not value: 1.2}
        case ast.Constant(value=int(value) | float(value)):
            if look not in ("axis", "index", "range"):
                others = dict.fromkeys([*_constants(profile, (int, float)), 0.5, value * 2, value / 2], 3.0)
                others |= {math.inf: 2.2, -math.inf: 2.4, 1e-12: 2.9}
                yield instead(2.5, "type", node, constant(float(value)))
            elif look == "range":
                others = {1000: 3.0}
            others |= {2: 2.2, -1: 2.0, -value: 1.6, 1: 1.7, 0: 1.5, value + 1: 1.4, value - 1: 1.4}
            if value == 1:
                others[0] = 0.9  # Counting from 1 is the commonest slip of all.
        case ast.Constant(value=str(value)):
            others = dict.fromkeys([*_constants(profile, (str,)), "", " ", value + value.upper()], 2.4)
            others |= {value.lower(): 2, value.upper(): 2.4}
            if not value:
                others[0] = 3
        case ast.Constant(value=None):
            others = {0: 3}
        case ast.Attribute(attr="inf" | "nan") | ast.Call(func=ast.Name(id="float"), args=[ast.Constant()]):
            others = {0: 2, math.inf: 2, -math.inf: 2}
        case ast.Attribute(attr="size"):
            yield instead(2, "count", node, partial(filled, "len(A)", node.value))
        case _ if look != "axis" and profile.kinds(node) & (NUMBERS | {"bool"}):
            others, look = {0: 4.2, 1: 4.2}, look or "value"
    for other, cost in others.items():
        if not isinstance(node, ast.Constant) or other != node.value:
            yield instead(cost, look or "constant", node, constant(other))


def _constants(profile: Profile, sorts: tuple[type, ...]) -> list:
    values = (node.value for node in profile.nodes if isinstance(node, ast.Constant))
    return list(dict.fromkeys(value for value in values if type(value) in sorts))[:8]


def _name_edits(node: Node, profile: Profile, look: str) -> Iterator[Edit]:
    if look == "axis":
        return
    kinds = profile.kinds(node)
    for other, its in profile.variables(node).items():
        if other == getattr(node, "id", None):
            continue
        if isinstance(node, ast.Name):
            cost = 1.8 if alike(kinds, its) else 3.3 if related(kinds, its) else 4.8
            yield instead(cost, "variable", node, name(other))
        elif kinds & its or (kinds & NUMBERS and its & NUMBERS):
            cost = 2.7 if isinstance(node, ast.Constant) else 3.7
            yield instead(cost, look or "value", node, name(other))
            if isinstance(node, ast.Constant) and look == "range":
                yield instead(3.2, look, node, partial(filled, "A + 1", name(other)))


def _last_name(node: Node) -> str:
    return getattr(node, "attr", None) or getattr(node, "id", "")


def _confused_with(function: str) -> list[str]:
    return sorted({one for group in CONFUSED if function in group for one in group} - {function})


def _function(called: str) -> Node:
    return name(called) if called in BUILT_IN else filled(f"np.{called}")


def _is_method(node: Node, profile: Profile) -> bool:
    return isinstance(node.func, ast.Attribute) and profile.kinds(node.func.value) != {"code"}


def _call_edits(node: Node, profile: Profile, look: str) -> Iterator[Edit]:
    if not isinstance(node, ast.Call):
        return
    called, is_method = _last_name(node.func), _is_method(node, profile)
    owner = getattr(node.func, "value", None)
    is_a_value = not called or (owner is None and called in profile.variables(node))
    if is_a_value and len(node.args) == 1:  # 2(a + b), or a(i)
        yield from (instead(1.2, "", node, filled(t, node.func, node.args[0])) for t in ("A * B", "A[B]"))
    for other in _confused_with(called):
        if is_method and other in ("median", "average", "len"):
            new = but(node, func=_function(other), args=[owner, *node.args])
        elif isinstance(node.func, ast.Attribute) and other != "len":
            new = but(node, func=but(node.func, attr=other))
        else:
            new = but(node, func=_function(other))
        yield instead(1.5, "function", node, new)
    if called in ("sum", "min", "max", "abs", "any", "all") and isinstance(node.func, ast.Name):
        yield instead(2.5, "function", node, but(node, func=filled(f"np.{called}")))
    for subject in [owner] if is_method else node.args[:1]:
        for template in NEARLY.get(called, ()):
            yield instead(2.3, "function", node, partial(filled, template, subject))
    given = {keyword.arg for keyword in node.keywords}
    for functions, keyword, values in KEYWORDS:
        if called in functions and keyword not in given:
            plain = isinstance(node.func, ast.Name) and keyword == "axis"
            function = filled(f"np.{called}") if plain else node.func
            for value in values:
                keywords = [*node.keywords, ast.keyword(keyword, filled(value), **NOWHERE)]
                new = but(node, func=function, keywords=keywords)
                yield instead(
                    1.7 if keyword in ("axis", "dtype") else 2.6, OPTIONS.get(keyword, "option"), node, new
                )
    for dropped in node.keywords:
        keywords = [keyword for keyword in node.keywords if keyword is not dropped]
        yield instead(1.8, OPTIONS.get(dropped.arg, "option"), node, but(node, keywords=keywords))
    for edit in _item_edits(node, "args"):
        yield edit._replace(look="range") if called == "range" else edit
    if called == "range" and len(node.args) == 1:
        counters = [name(one) for one, its in profile.variables(node).items() if "int" in its]
        yield instead(2, "range", node, partial(filled, "range(1, A)", node.args[0]))
        for counter, template in product(counters, ("range(B + 1, A)", "range(B, A)")):
            yield instead(3, "range", node, partial(filled, template, node.args[0], counter))
        yield instead(2.2, "range", node, partial(filled, "range(1, A + 1)", node.args[0]))
    elif is_method and called in ("split", "pop", "get", "strip"):
        for arguments in (node.args[:-1], [*node.args, constant(0)]):
            yield instead(2.5, "option", node, but(node, args=arguments))


def _operands(node: Node, profile: Profile) -> list[tuple[Node, Callable]]:
    """What an operation works on, each with a way to make the same operation on something else."""

    def at(field: str) -> tuple[Node, Callable]:
        return getattr(node, field), lambda new: but(node, **{field: new})

    match node:
        case ast.BinOp():
            return [at("left"), at("right")]
        case ast.UnaryOp():
            return [at("operand")]
        case ast.Subscript() | ast.Attribute(attr="T"):
            return [at("value")]
        case ast.Compare():
            return [at("left")]
        case ast.Call(func=ast.Attribute(value=owner)) if _is_method(node, profile):
            return [(owner, lambda new: but(node, func=but(node.func, value=new)))]
        case ast.Call(args=[first, *rest]) if not isinstance(first, ast.Starred):
            return [(first, lambda new: but(node, args=[new, *rest]))]
    return []


def _bracket_edits(node: Node, profile: Profile, look: str) -> Iterator[Edit]:
    """A step too many, or two steps in the wrong order: `a - b / 2` for `(a - b) / 2`, or `sum(a) ** 2`."""
    for inner, outside in _operands(node, profile):
        spare = {ast.USub: "sign", ast.Subscript: "index"}.get(type(getattr(node, "op", node)), "spare")
        yield instead(2.1, look if look in ("range", "index") else spare, node, inner)
        for innermost, inside in _operands(inner, profile):
            cost = 1.7 if isinstance(node, ast.BinOp) and isinstance(inner, ast.BinOp) else 2.3
            yield instead(cost, "brackets", node, inside(outside(innermost)))
            for deepest, deeper in _operands(innermost, profile):
                yield instead(3.9, "brackets", node, inside(deeper(outside(deepest))))
                yield instead(3.9, "brackets", node, deeper(outside(inside(deepest))))
    if isinstance(node, ast.BinOp) and type(node.left) is type(node.right):  # a**2 - b**2 for (a - b)**2
        pairs = zip(_operands(node.left, profile)[:1], _operands(node.right, profile), strict=False)
        for (left, both), (right, _) in pairs:
            yield instead(2.5, "brackets", node, both(but(node, left=left, right=right)))
        if isinstance(node.left, ast.BinOp) and isinstance(node.right, ast.BinOp):  # a*b - c*d for a*(b-c)*d
            middle = but(node, left=node.left.right, right=node.right.left)
            yield instead(2.5, "brackets", node, but(node.right, left=but(node.left, right=middle)))
    if isinstance(node, ast.Call) and len(node.args) == 2 and not _is_method(node, profile):
        yield instead(2.6, look or "spare", node, node.args[1])
    if isinstance(node, ast.Compare) and isinstance(right := node.comparators[0], ast.BinOp):  # a == b & c
        yield instead(1.7, "brackets", node, but(right, left=but(node, comparators=[right.left])))
    if isinstance(node, ast.IfExp):
        yield instead(1.6, "order", node, but(node, body=node.orelse, orelse=node.body))


def _is_test(node: Node, profile: Profile) -> bool:
    parent = profile.parents.get(node)
    if isinstance(parent, ast.comprehension):
        return node in parent.ifs
    return isinstance(parent, ast.If | ast.While | ast.IfExp) and parent.test is node


def _test_edits(node: Node, profile: Profile, look: str) -> Iterator[Edit]:
    if _is_test(node, profile) or profile.kinds(node) == {"bool"}:
        yield instead(2.2, "test", node, partial(filled, "not A", node))
        yield from (instead(3.1, "test", node, constant(truth)) for truth in (True, False))
    if isinstance(node, ast.Compare):  # It may test values where it should test places.
        counters = [name(one) for one, its in profile.variables(node).items() if its == {"int"}]
        for pair in combinations(counters[:4], 2):
            yield instead(4.4, "comparison", node, partial(filled, "A != B", *pair))
    match node:
        case ast.BoolOp(values=values):
            for i in range(len(values)):
                rest = values[:i] + values[i + 1 :]
                yield instead(2.1, "test", node, but(node, values=rest) if rest[1:] else rest[0])
            if len(values) == 2 and profile.kinds(values[0]) & ARRAYS:
                yield from (instead(1.2, "operator", node, filled(t, *values)) for t in ("A | B", "A & B"))
            if isinstance(first := values[0], ast.Compare):  # x == 1 or 2
                spelt_out = [v if isinstance(v, ast.Compare) else but(first, comparators=[v]) for v in values]
                yield instead(1.5, "test", node, but(node, values=spelt_out))
        case ast.Compare(ops=[ast.Eq()], comparators=[right]) if profile.kinds(node.left) & ARRAYS:
            yield instead(2, "comparison", node, partial(filled, "np.array_equal(A, B)", node.left, right))
        case ast.Compare(ops=[ast.Gt() | ast.Lt() as op], comparators=[ast.Constant(value=int(bound))]):
            nearest = constant(bound + 1 if isinstance(op, ast.Gt) else bound - 1)
            yield instead(2.3, "comparison", node, but(node, ops=[ast.Eq()], comparators=[nearest]))


def _index_edits(node: Node, profile: Profile, look: str) -> Iterator[Edit]:
    kinds = profile.kinds(node)
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Tuple | ast.Slice):
        if "table" in profile.kinds(node.value):
            yield instead(2.4, "index", node, partial(filled, "A[:, B]", node.value, node.slice))
        if "dict" in profile.kinds(node.value):
            yield instead(2.4, "edge", node, partial(filled, "A.get(B, 0)", node.value, node.slice))
        for template in ("A[B:]", "A[:B]"):
            yield instead(3, "index", node, partial(filled, template, node.value, node.slice))
        yield instead(3, "index", node, node.slice)
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Tuple):
        yield from (instead(2.6, "index", node, but(node, slice=item)) for item in node.slice.elts)
    if isinstance(node, ast.Name):
        for other, its in profile.variables(node).items():
            if kinds & SEQUENCES and "int" in its or kinds & ARRAYS and "vector" in its and other != node.id:
                cost = 3.2 if "int" in its else 4.4
                yield instead(cost, "index", node, partial(filled, "A[B]", node, name(other)))
            if "int" in kinds and its & SEQUENCES:
                yield instead(3.4, "index", node, partial(filled, "A[B]", name(other), node))


def _left_out(node: Node, profile: Profile, steps: list) -> Iterator[Edit]:
    kinds, parent = profile.kinds(node), profile.parents[node]
    if isinstance(parent, ast.Expr) or (isinstance(parent, ast.Attribute) and parent.attr == "shape"):
        return
    is_kept = isinstance(parent, ast.Assign | ast.Tuple | ast.For | ast.Return | ast.Call)
    counts = _role(node, profile) in ("index", "range", "axis") and kinds == {"int"}
    # A step is likelier to be missing from the end of a calculation than from the middle.
    extra = -0.1 if isinstance(parent, ast.Return) else 0 if isinstance(parent, ast.stmt) else 0.2
    extra += 1.5 if counts else 0
    for cost, look, suits, templates in steps:
        if kinds & suits and (look != "copy" or is_kept and isinstance(node, ast.Name | ast.Subscript)):
            yield from (instead(cost + extra, look, node, partial(filled, one, node)) for one in templates)


def everywhere(edit: Edit, profile: Profile) -> Iterator[Edit]:
    """A slip is often made twice. This is the edit, made wherever the same expression appears."""
    target, new, _ = edit.changes[0]
    for twins in profile.twins.get(target, ()):
        look = edit.look if len({twin.lineno for twin in twins}) == 1 else "repeated"
        yield Edit(edit.cost + 0.6, look, edit.at, tuple(TreeChange(twin, new) for twin in twins))


COMPOUND = (*LOOPS, ast.If, ast.With, ast.Try)
# What an argument may need before it is used: the kinds that it suits, what to look at, and the ways.
PREPARING = [
    (ARRAYS | {"list", "dict"}, "copy", ["A = A.copy()"]),
    (ARRAYS, "type", ["A = A.astype(float)"]),
    ({"list"}, "unprepared", ["A = sorted(A)"]),
    ({"str"}, "unprepared", ["A = A.lower()", "A = A.split()", "A = A.replace(' ', '')", "A = A.strip()"]),
    (NUMBERS, "unprepared", ["A = abs(A)"]),
]


def statement_edits(node: Node, profile: Profile) -> Iterator[Edit]:
    if isinstance(node, ast.FunctionDef):
        yield from _function_edits(node, profile)
    elif _is_movable(node, profile):
        for rule in (_rewrites, _moves, _repeats, _additions, _renamings):
            yield from rule(node, profile)


def _is_movable(node: Node, profile: Profile) -> bool:
    fixed = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Global, ast.Nonlocal, ast.Pass)
    return isinstance(node, ast.stmt) and not isinstance(node, fixed) and bool(_function_of(node, profile))


def _function_of(node: Node, profile: Profile) -> Node:
    return next((outer for outer in profile.above(node) if isinstance(outer, ast.FunctionDef)), None)


def _block_of(node: Node, profile: Profile) -> list[Node]:
    return next(block for block in blocks_of(profile.parents[node]) if node in block)


def _around(node: Node, profile: Profile) -> list[Node]:
    """The loops and branches that it is in, from the nearest outwards."""
    above = profile.above(node)
    inside = above[: above.index(_function_of(node, profile))]
    return [outer for outer in inside if isinstance(outer, COMPOUND)]


def _loops_around(node: Node, profile: Profile) -> list[Node]:
    return [outer for outer in _around(node, profile) if isinstance(outer, LOOPS)]


def _loops_below(node: Node, profile: Profile) -> list[Node]:
    block = _block_of(node, profile)
    return [one for later in block[block.index(node) :] for one in walk(later) if isinstance(one, LOOPS)]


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
        case ast.Break() | ast.Continue() | ast.Return() if _loops_around(node, profile):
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
        for loop in _loops_below(node, profile):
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
    for setting in settings:
        for loop in _loops_below(node, profile):
            yield Edit(2.3, "reset", node, (TreeChange(loop.body[0], [setting], "before"),))
            for branch in (inner for inner in walk(loop) if isinstance(inner, ast.If) and not inner.orelse):
                yield Edit(3.8, "reset", node, (TreeChange(branch, but(branch, orelse=[setting])),))
    for loop in _loops_around(node, profile):
        yield Edit(2.6, "stale", node, (TreeChange(loop, [node], "after"),))


def _additions(node: Node, profile: Profile) -> Iterator[Edit]:
    """A statement that is missing from the end of a loop or branch."""
    if not isinstance(node, (*LOOPS, ast.If)):
        return
    last = node.body[-1]
    where = "before" if isinstance(last, ast.Return | ast.Break | ast.Continue) else "after"
    variables = profile.variables(last) | profile.variables(node)
    compared = (part for part in walk(getattr(node, "test", constant(0))) if isinstance(part, ast.Compare))
    for comparison in compared:  # A record that is beaten has to be written down.
        for old, new in permutations([comparison.left, comparison.comparators[0]]):
            if isinstance(old, ast.Name):
                yield _added(2.3, "inside", node, last, where, "A = B", old, new)
    for one, kinds in variables.items():
        if "int" in kinds:
            cost = 2.6 if isinstance(node, ast.While) else 4
            for template in ("A += 1", "A -= 1"):
                yield _added(cost, "inside", node, last, where, template, name(one))
        for template in ("A = True", "A = False") if "bool" in kinds else ():
            yield _added(3.4, "inside", node, last, where, template, name(one))
    for one, other in permutations(variables, 2):
        if variables[one] & variables[other]:
            yield _added(4.1, "inside", node, last, where, "A = B", name(one), name(other))
    if isinstance(node, ast.If) and _loops_around(node, profile):
        for template in ("break", "continue"):
            yield _added(3, "inside", node, last, "after", template)


def _renamings(node: Node, profile: Profile) -> Iterator[Edit]:
    variables = profile.variables(node)
    heading = (child for child in children(node) if not isinstance(child, ast.stmt))
    names = [part for child in heading for part in walk(child) if isinstance(part, ast.Name)]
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
