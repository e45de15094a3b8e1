"""Make one small change at a time to each reference, and see whether the checker notices.

    python scripts/mutate.py [--source FILE] [EXERCISE ...]

A mutant that passes is then compared with the reference on inputs made here, apart from the exercise's own cases.
If it ever differs, it is a survivor, and the exercise needs another case. --source mutates the answers in a file.
"""

import argparse
import ast
import copy
import inspect
import runpy
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from mlcourse.checking import Exercise
from mlcourse.checking.calling import perform
from mlcourse.checking.cases import Case, cases_of
from mlcourse.checking.trial import try_cases
from mlcourse.content import LABS, find

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd, ast.BitXor],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
}
CONFUSED = ["min max", "argmin argmax", "sum mean max", "any all", "zeros ones", "float int", "array asarray"]
DROPPED = {"abs", "sqrt", "exp", "sorted"}


def changes(node: ast.AST, parameters: list[str]) -> Iterator[ast.AST]:
    """Each thing that this node might have been instead."""

    def but(**fields: object) -> ast.AST:
        other = copy.copy(node)
        vars(other).update(fields)
        return other

    def confused_with(name: str) -> list[str]:
        return [
            other for group in map(str.split, CONFUSED) if name in group for other in group if other != name
        ]

    match node:
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            yield from (but(op=op()) for op in OPERATORS.get(type(node.op), []))
            if isinstance(node, ast.BinOp):
                yield from (node.left, node.right)
                if isinstance(node.op, ast.Sub | ast.Div | ast.Pow):
                    yield but(left=node.right, right=node.left)
        case ast.Compare(ops=ops):
            for i, old in enumerate(ops):
                yield from (but(ops=[*ops[:i], op(), *ops[i + 1 :]]) for op in OPERATORS.get(type(old), []))
        case ast.UnaryOp():
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield but(value=not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (but(value=other) for other in sorted({value + 1, value - 1, 0} - {value}))
        case ast.Name(id=name, ctx=ast.Load()):
            others = (
                [other for other in parameters if other != name]
                if name in parameters
                else confused_with(name)
            )
            yield from (but(id=other) for other in others)
        case ast.Attribute(attr=name):
            yield from (but(attr=other) for other in confused_with(name))
        case ast.Call(func=function, args=args, keywords=keywords):
            yield from (but(keywords=[k for k in keywords if k is not dropped]) for dropped in keywords)
            if (name := ast.unparse(function).split(".")[-1]) in DROPPED:
                yield args[0]
            if name == "range":
                for step in (1, -1):
                    yield but(args=[*args[:-1], ast.BinOp(args[-1], ast.Add(), ast.Constant(step))])
        case ast.For(iter=items):
            for part in ("1:", ":-1", "::-1"):
                yield but(iter=ast.parse(f"list({ast.unparse(items)})[{part}]", mode="eval").body)
        case ast.If():
            yield from (but(test=ast.Constant(truth)) for truth in (True, False))
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Break | ast.Delete):
        yield ast.Pass()


def mutants(function: Callable) -> Iterator[tuple[str, Callable]]:
    """A description of each mutant, and the mutant. The first is the function unchanged."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(tree, ast.FunctionDef)
    parameters = [argument.arg for argument in tree.args.args]

    def built(old: ast.AST | None, new: ast.AST | None) -> Callable:
        source = ast.unparse(copy.deepcopy(tree, {id(old): new}))  # The memo makes the copy use the new node.
        namespace = {**function.__globals__, "__name__": "mutant"}
        exec(compile(source, "<mutant>", "exec"), namespace)
        return namespace[tree.name]

    yield "unchanged", built(None, None)
    for node in (node for statement in tree.body for node in ast.walk(statement)):
        for other in changes(node, parameters):
            before, after = (ast.unparse(part).splitlines()[0] for part in (node, other))
            yield f"line {node.lineno}: {before}  ->  {after}", built(node, other)


def other_input(exercise: Exercise, rng: np.random.Generator) -> tuple:
    """Arguments chosen by their names alone, within what the exercise promises."""
    n, k, d, rows, cols = (int(size) for size in rng.integers(1, [14, 6, 5, 6, 6]))
    d, whole = (2 if exercise.name == "boundary_line" else d), rng.random() < 0.3

    def numbers(*shape: int) -> np.ndarray:
        # Integers are far apart, so that they seldom tie.
        return rng.integers(-500, 500, shape) if whole else rng.normal(size=shape) * scale

    scale, epochs, steps = 10 ** rng.uniform(0, 3), rng.integers(1, 4), int(rng.integers(1, 50))
    n += 2 * (exercise.name in ("closest_pair", "silhouette"))
    X, labels = numbers(n, d), rng.integers(0, k, n)
    if exercise.name == "silhouette":
        labels[:2] = k, k + 1
    one_pattern = "x" in exercise._parameters
    values = {
        **{name: numbers(k, d) for name in ("centroids", "prototypes", "B")},
        **dict.fromkeys(("X", "points", "A"), X),
        **{name: rng.uniform(0.05, 3) for name in ("eta", "sigma", "start", "end")},
        **{name: int(rng.integers(1, 9)) for name in ("max_iter", "max_epochs")},
        "x": numbers(d),
        "y": numbers(d),
        "w": numbers(d + 1) + 1e-3,
        "c": int(rng.choice([-1, 1])) if one_pattern else rng.choice([-1, 1], n),
        "labels": labels,
        "starts": numbers(rows, k, d),
        "image": rng.integers(0, 256, (rows, cols, 3), dtype=np.uint8),
        "palette": rng.integers(0, 256, (k, 3), dtype=np.uint8),
        "D": np.linalg.norm(X[:, np.newaxis] - X, axis=2),
        "linkage": str(rng.choice(["single", "complete", "average"])),
        "threshold": float(rng.random() * 2 * X.std()),
        "board": rng.integers(0, 2, (n, cols)),
        "weights": numbers(rows + (rows == cols == 1), cols, d),
        "shape": (rows, cols),
        "winner": (int(rng.integers(rows)), int(rng.integers(cols))),
        "t": int(rng.integers(steps + 1)),
        "steps": steps,
        "etas": rng.uniform(0.05, 0.8, epochs),
        "sigmas": rng.uniform(0.3, 2, epochs),
    }
    return tuple(values[name] for name in exercise._parameters)


def verdicts(exercise: Exercise, function: Callable, inputs: int = 300) -> Iterator[tuple[str, str]]:
    """Each mutant's description, and whether it was "caught", is "equivalent" or "survived"."""
    # Only results count here: a mutant is not caught merely for using the course's own code.
    exercise, rng, others = replace(exercise, builds_on=(), forbidden=()), np.random.default_rng(0), []
    public = cases_of(exercise, None)

    def passes(mutant: Callable, cases: tuple | list) -> bool:
        caller = partial(perform, mutant, seconds=1)
        batches = (cases[:3], cases[3:12], cases[12:])  # Most mutants fall at the first.
        return all(try_cases(exercise, batch, caller, {}).passed for batch in batches)

    (_, unchanged), *changed = mutants(function)
    if not passes(unchanged, public):
        raise SystemExit(f"{exercise.name} fails before it is mutated.")
    for description, mutant in changed:
        if not passes(mutant, public):
            yield description, "caught"
            continue
        others = others or [Case(exercise, other_input(exercise, rng)) for _ in range(inputs)]
        yield description, "equivalent" if passes(mutant, others) else "survived"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="EXERCISE")
    parser.add_argument("--source", metavar="FILE")
    options = parser.parse_args()
    answers = runpy.run_path(options.source) if options.source else {}
    tasks = map(find, options.names) if options.names else (task for lab in LABS.values() for task in lab)
    total: Counter[str] = Counter()
    for exercise in (task for task in tasks if isinstance(task, Exercise)):
        found = list(verdicts(exercise, answers.get(exercise.name, exercise.reference)))
        total.update(counts := Counter(verdict for _, verdict in found))
        print(f"{exercise.name}: {counts['caught']} of {len(found)} caught", flush=True)
        for description, verdict in found:
            if verdict != "caught":
                print(f"    {verdict}: {description}")
    print(
        f"{total.total()} mutants:",
        ", ".join(f"{total[v]} {v}" for v in ("caught", "equivalent", "survived")),
    )
    sys.exit(total["survived"] > 0)


if __name__ == "__main__":
    main()
