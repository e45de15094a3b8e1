"""Make one small change at a time to each right answer, and see whether the checker notices.

    python scripts/mutate.py [--seeds 20] [--source FILE] [NAME ...]

It covers the marked exercises, the optional ones, and each twist as drawn under each seed. Only the public cases
count, so a mutant that is caught is caught under every secret. One that passes is compared with the right answer on
further inputs. If it ever differs, it is a survivor, and the exercise needs another case. --source mutates the
answers in a file.
"""

import argparse
import ast
import copy
import inspect
import runpy
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from mlcourse.bank import TWISTS
from mlcourse.checking import Exercise
from mlcourse.checking.calling import perform
from mlcourse.checking.cases import Case, cases_of
from mlcourse.checking.trial import try_cases
from mlcourse.content import EXTRAS, LABS
from tests.labs.reading import cells, worked_answers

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
DROPPED = {"abs", "sqrt", "exp", "sorted", "sort", "unique"}
MEASUREMENTS = ("X", "A", "B", "D", "prices", "heights", "to_all", "centroids", "prototypes", "plans")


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
        case ast.Attribute(attr="inf"):
            yield from (ast.Constant(large) for large in (100, 10_000))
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


def mutants(source: str, variables: dict) -> Iterator[tuple[str, Callable]]:
    """A description of each mutant, and the mutant. The first is the function unchanged."""
    tree = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)][-1]
    parameters = [argument.arg for argument in tree.args.args]

    def built(old: ast.AST | None, new: ast.AST | None) -> Callable:
        source = ast.unparse(copy.deepcopy(tree, {id(old): new}))  # The memo makes the copy use the new node.
        namespace = {**variables, "__name__": "mutant"}
        exec(compile(source, "<mutant>", "exec"), namespace)
        return namespace[tree.name]

    yield "unchanged", built(None, None)
    for node in (node for statement in tree.body for node in ast.walk(statement)):
        for other in changes(node, parameters):
            before, after = (ast.unparse(part).splitlines()[0] for part in (node, other))
            yield f"line {node.lineno}: {before}  ->  {after}", built(node, other)


def other_input(exercise: Exercise, rng: np.random.Generator, features: int = 0) -> tuple:
    """Arguments chosen by their names alone, within what the exercise promises."""
    n, k, d, rows, cols = (int(size) for size in rng.integers(1, [14, 6, 5, 6, 6]))
    d, whole = {"boundary_line": 2}.get(exercise.name, features or d), rng.random() < 0.3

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


def varied_input(exercise: Exercise, rng: np.random.Generator) -> tuple:
    """Arguments from the exercise's own generator under a fresh seed, with the measurements often rescaled."""
    while (arguments := exercise.random_case(rng, int(rng.integers(3, 13)))) is None:
        pass
    scale = 1 if exercise.name == "best_new_size" else rng.choice([1, 1, 1.125, 4096.0])
    named = zip(exercise._parameters, arguments, strict=True)
    return tuple(value * scale if name in MEASUREMENTS and scale != 1 else value for name, value in named)


def twist_input(exercise: Exercise, rng: np.random.Generator) -> tuple:
    if exercise.name in ("allowed_pair", "blended_linkage", "runner_up_error") or rng.random() < 0.5:
        return varied_input(exercise, rng)  # The wording of those three promises more than the names say.
    width = np.shape(exercise.examples[0][0])[-1:]
    return other_input(exercise, rng, 3 if width == (3,) else 0)


def verdicts(exercise: Exercise, source: str, variables: dict, draw: Callable) -> Iterator[tuple[str, str]]:
    """Each mutant's description, and whether it was "caught", is "equivalent" or "survived"."""
    # Only results count here: a mutant is not caught merely for using the course's own code.
    exercise, rng, others = replace(exercise, builds_on=(), forbidden=()), np.random.default_rng(0), []
    public = cases_of(exercise, None)

    def passes(mutant: Callable, cases: tuple | list, seconds: float = 10) -> bool:
        caller = partial(perform, mutant, seconds=seconds)
        batches = (cases[:1], cases[1:6], cases[6:20], cases[20:])  # Most mutants fall at the first.
        return all(try_cases(exercise, batch, caller, {}).passed for batch in batches if batch)

    (_, unchanged), *changed = mutants(source, variables)
    if not passes(unchanged, public):
        raise SystemExit(f"{exercise.name} fails before it is mutated.")
    for description, mutant in changed:
        # Only here do many loop for ever. Elsewhere so short a limit would turn a pause into a difference.
        if not passes(mutant, public, seconds=0.3):
            yield description, "caught"
            continue
        others = others or [Case(exercise, draw(exercise, rng)) for _ in range(300)]
        yield description, "equivalent" if passes(mutant, others) else "survived"


def subjects(seeds: int, answers: dict) -> Iterator[tuple[str, str, Callable[[], Iterator]]]:
    """Each group, name, and way to get its verdicts."""
    for lab, tasks in LABS.items():
        for one in (task for task in tasks if isinstance(task, Exercise)):
            function = answers.get(one.name, one.reference)
            source = textwrap.dedent(inspect.getsource(function))
            yield "marked", one.name, partial(verdicts, one, source, function.__globals__, other_input)
        for one in EXTRAS[lab]:
            source = next(cell.source for cell in cells(lab) if f"def {one.name}(" in cell.source)
            yield "optional", one.name, partial(verdicts, one, source, worked_answers(lab), varied_input)
    for name, twist in TWISTS.items():
        for drawn in map(twist.draw, range(seeds)):
            yield "twists", name, partial(verdicts, drawn.exercise, drawn.solution, {"np": np}, twist_input)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="exercises, twists, marked or optional")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--source", metavar="FILE")
    options = parser.parse_args()
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for group, name, run in subjects(options.seeds, runpy.run_path(options.source) if options.source else {}):
        for description, verdict in run() if not options.names or {group, name} & {*options.names} else ():
            totals[group][verdict] += 1
            if verdict == "survived":
                print(f"{name} survived: {description}", flush=True)
    for group, total in totals.items():
        counts = ", ".join(f"{total[verdict]} {verdict}" for verdict in ("caught", "equivalent", "survived"))
        print(f"{group}: {total.total()} mutants, {counts}")
    sys.exit(any(total["survived"] for total in totals.values()))


if __name__ == "__main__":
    main()
