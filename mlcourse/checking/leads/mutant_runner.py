"""Running edited versions of an answer. Whether a result is right is for the judge to say, who alone knows.

{"ask": "text"}                     -> {"listings": the answer and its helpers, "structure": ...}
{"ask": "edits", "versions": [...]} -> {"tried": for each, its "spots" and its "outcomes" on the "cases"}
{"ask": "edits", "version": ..., "family": ..., "costs": [from, below], "start": ...}
                                    -> {"tried": each further edit that alters a result, "next": where to go on}

A version is a list of edits, such as ["likely 12", "long 40"]. Each case comes with the steps that it may take.
A reply gives the "work" done, which is counted and not timed.
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from types import CodeType
from typing import Any

import numpy as np

from mlcourse.checking.leads import containing, edits
from mlcourse.checking.leads.definitions import Definition, definitions_of, structure, tree_of
from mlcourse.checking.leads.profile import Profile
from mlcourse.checking.leads.trees import NOWHERE, Edit, Node, TreeChange, applied, name, unshared, walk
from mlcourse.checking.plain import decode, encode, snapshot
from mlcourse.checking.reading import names_reached
from mlcourse.checking.watching import OutOfTime, Stopwatch, Watch

FAMILIES = {
    "likely": (edits.expression_edits, edits.statement_edits),
    "long": (edits.long_shots, edits.special_cases),
}
# A unit of work is about four microseconds: one operation on a small array. This is what other things cost.
CALL_WORK, NODE_WORK, PROFILE_WORK, LISTING_WORK, SWITCH_WORK = 5, 0.5, 8, 1, 8
BATCH = 60  # edits compiled together
LEAST_ITEMS = 5000  # that a list or array may grow to
CALL_SECONDS = 0.4  # a backstop, for a loop in code whose steps are not counted
UNFINISHED = {"error": {"kind": "time"}}


def text(answer: Any, request: dict) -> dict:
    definitions = definitions_of(answer, request["leave"])
    tree = tree_of(definitions)
    editable = definitions and containing.stays_inside(tree, answer, request["leave"])
    return {
        "listings": [one.listing() for one in definitions],
        "structure": structure(tree) if editable else "",
    }


def try_edits(answer: Any, request: dict) -> dict:
    stopwatch = Stopwatch()
    if request["search"] not in _latest:
        _latest.clear()
        _latest[request["search"]] = Mutants(definitions_of(answer, request["leave"]), names_reached(answer))
    versions = _latest[request["search"]]
    with containing.copy_of_notebook(answer, versions.names) as variables, Watch("", (), ()) as watch:
        bench = MutantRunner(versions, variables, watch, request)
        reply = bench.run_versions() if "versions" in request else bench.sift()
    return reply | {"work": int(bench.work), "seconds": stopwatch.seconds, "late": bench.late}


class Mutant:
    """The student's code after some edits, with the edits that could come next."""

    def __init__(self, tree: Node) -> None:
        self.tree, self.profile, self.guard = tree, Profile(tree), containing.StepLimiter()
        self._families: dict[str, list[Edit]] = {}

    @cached_property
    def sizes(self) -> list[int]:
        return [sum(1 for _ in walk(definition)) for definition in self.tree.body]

    def edits(self, family: str) -> list[Edit]:
        if family not in self._families:
            self._families[family] = [*self._made(family)]
        return self._families[family]

    def _made(self, family: str) -> Iterator[Edit]:
        for node in self.profile.nodes[1:]:
            for rule in FAMILIES[family]:
                for edit in rule(node, self.profile):
                    yield edit
                    if family == "likely" and len(edit.changes) == 1:
                        yield from edits.everywhere(edit, self.profile)

    def after(self, changes: tuple[TreeChange, ...]) -> Node:
        return applied(self.tree, self.profile.parents, changes)


class Mutants:
    """What one search has made so far. It holds text and code, but none of the notebook's values."""

    def __init__(self, definitions: list[Definition], names: set[str]) -> None:
        self.definitions, tree = definitions, tree_of(definitions)
        self.names = names | {node.id for node in walk(tree) if isinstance(node, ast.Name)}
        self.profiled: dict[tuple[str, ...], Mutant] = {(): Mutant(tree)}
        operations = sum(isinstance(node, ast.Call | ast.BinOp | ast.Subscript) for node in walk(tree))
        steps = sum(isinstance(node, ast.stmt | ast.comprehension | ast.Lambda) for node in walk(tree))
        self.step_work = 0.4 + operations / steps
        self.programs: dict[tuple[str, ...], list[CodeType] | None] = {}
        self.compiled: dict[Node, CodeType] = {}


_latest: dict[str, Mutants] = {}  # A search sends many requests, and would otherwise start afresh with each.


class MutantRunner:
    """Carries out one request."""

    def __init__(self, versions: Mutants, variables: dict[str, Any], watch: Watch, request: dict) -> None:
        self.versions, self.variables, self.watch, self.request = versions, variables, watch, request
        self.allowance, self.stopwatch = containing.Allowance(), Stopwatch()
        self.work, self.late = 0.0, False
        # Watching a call halves its speed, and is needless where every step is counted.
        self.is_watched = containing.runs_unseen_code(variables, [one.name for one in versions.definitions])
        variables.update(self.allowance.names)
        variables.setdefault("range", self.allowance.range)
        for helper in request["leave"]:
            if callable(variables.get(helper)):
                variables[helper] = self.allowance.charged(variables[helper])

    def run_versions(self) -> dict:
        tried: list[dict] = []
        for path in map(tuple, self.request["versions"]):
            if self._is_spent():
                break
            function = self._function(self._program(path))
            outcomes: list[dict] = []
            for case in self.request["cases"]:
                has_had_enough = outcomes.count(UNFINISHED) >= self.request["overruns"] or self._is_late()
                outcomes.append(UNFINISHED if has_had_enough else self._call(function, *case))
            tried.append({"spots": self._spots(path), "outcomes": outcomes})
        return {"tried": tried}

    def sift(self) -> dict:
        """Try each edit on the first failing case that reaches it, starting with lines that only those reach."""
        request, path = self.request, tuple(self.request["version"])
        version, family, cases = self._version(path), request["family"], request["cases"]
        before, failing = self._watched(version, cases)
        raising = version.profile.latest if "error" in before[-1] else None
        passing = self._watched(version, request["passing"])[1]
        queue, doubts = [], {}
        for number, edit in enumerate(version.edits(family)):
            if edit.at not in doubts:
                doubts[edit.at] = _doubt(version.profile, edit, failing, passing)
            case, extra = doubts[edit.at]
            if version.tree.body[0] not in (edit.at, *version.profile.above(edit.at)):
                extra += 0.5  # A helper is often an earlier answer, which has been checked already.
            if raising and any(version.profile.statement_of(one.target) is raising for one in edit.changes):
                extra -= 0.7
            if request["costs"][0] <= edit.cost + extra < request["costs"][1]:
                queue.append((edit.cost + extra, number, case))
        self.work += LISTING_WORK * len(version.edits(family))
        tried: list[dict] = []
        queue.sort()
        for start in range(request["start"], len(queue), BATCH):
            if self._is_spent():
                return {"tried": tried, "next": start}
            batch = queue[start : start + BATCH]
            functions = self._each_edited(path, family, [number for _, number, _ in batch])
            for (cost, number, case), function in zip(batch, functions, strict=True):
                outcome = UNFINISHED if self._is_late() else self._call(function, *cases[case])
                if "value" in outcome and outcome != before[case]:
                    tried.append(
                        {"edit": f"{family} {number}", "cost": cost, "case": case, "outcome": outcome}
                    )
        return {"tried": tried, "next": None}

    def _each_edited(
        self, path: tuple[str, ...], family: str, numbers: list[int]
    ) -> Iterator[Callable | None]:
        version = self._version(path)
        chosen = {number: version.edits(family)[number] for number in numbers}
        switched = [number for number in numbers if can_be_switched(chosen[number], version.profile)]
        program = self._made(version, behind_switches([chosen[number] for number in switched]))
        self.work += SWITCH_WORK * len(switched)
        switches = {number: switch(place) for place, number in enumerate(switched)} if program else {}
        self.variables.update(dict.fromkeys(switches.values(), False))
        for number in numbers:
            if number in switches:
                self.variables[switches[number]] = True
                yield self._function(program)
                self.variables[switches[number]] = False
            else:
                yield self._function(self._program((*path, f"{family} {number}")))

    def _is_spent(self) -> bool:
        return self._is_late() or self.work > self.request["work"]

    def _is_late(self) -> bool:
        is_late = self.stopwatch.seconds > self.request["seconds"]
        self.late |= is_late
        return is_late

    # Mutants

    def _version(self, path: tuple[str, ...]) -> Mutant:
        profiled = self.versions.profiled
        if path not in profiled:
            profiled[path] = Mutant(unshared(self._version(path[:-1]).after(self._edit(path).changes)))
        version = profiled[path]
        if version.profile.learning:
            self.work += PROFILE_WORK * sum(version.sizes)
            self._watched(version, self.request["studied"])
            version.profile.learning = False
        return version

    def _edit(self, path: tuple[str, ...]) -> Edit:
        family, number = path[-1].split()
        return self._version(path[:-1]).edits(family)[int(number)]

    def _watched(self, version: Mutant, cases: Sequence[list]) -> tuple[list[dict], list[set[Node]]]:
        """The outcome of each case, and the statements that it ran."""
        profile, outcomes, statements = version.profile, [], []
        self.variables.update(profile.names)
        function = self._function([self._compiled(profile(node), 0) for node in version.tree.body])
        for case in cases:
            profile.ran, before = set(), self.work
            outcomes.append(self._call(function, *case))
            statements.append(profile.ran)
            self.work += 2 * (self.work - before)
        return outcomes, statements

    def _program(self, path: tuple[str, ...]) -> list[CodeType] | None:
        programs = self.versions.programs
        if not path:
            return self._made(self.versions.profiled[()], ())
        if path not in programs:
            programs[path] = self._made(self._version(path[:-1]), self._edit(path).changes)
        return programs[path]

    def _made(self, version: Mutant, changes: tuple[TreeChange, ...]) -> list[CodeType] | None:
        """None if it is not Python."""
        try:
            parts = zip(version.after(changes).body, version.sizes, strict=True)
            return [self._compiled(version.guard(node), size) for node, size in parts]
        except (SyntaxError, ValueError, TypeError, RecursionError):
            return None

    def _compiled(self, definition: Node, size: int) -> CodeType:
        if definition not in self.versions.compiled:
            self.work += NODE_WORK * size
            self.versions.compiled[definition] = compile(ast.Module([definition], []), "<edited>", "exec")
        return self.versions.compiled[definition]

    def _spots(self, path: tuple[str, ...]) -> list[dict]:
        spots = []
        for length in range(1, len(path) + 1):
            edit, version = self._edit(path[:length]), self._version(path[: length - 1])
            which = version.tree.body.index([edit.at, *version.profile.above(edit.at)][-2])
            line = (edit.line or edit.at.lineno) + self.versions.definitions[which].cell.hidden
            spots.append({"listing": which, "line": line, "look": edit.look})
        return spots

    # Running

    def _function(self, program: list[CodeType] | None) -> Callable | None:
        if program is None:
            return None
        self.allowance.renew(1000, LEAST_ITEMS)
        try:
            for code in reversed(program):  # A default argument may name a helper.
                exec(code, self.variables)
        except (Exception, containing.TooMuch):
            return None
        return self.variables[self.versions.definitions[0].name]

    def _call(self, function: Callable | None, case: list, steps: int) -> dict:
        if function is None:
            return {"error": {"kind": "unmade"}}
        arguments = decode(case)
        before = [snapshot(argument) for argument in arguments]
        self.allowance.renew(steps, max(LEAST_ITEMS, 20 * steps))
        outcome: dict[str, Any]
        try:
            call = partial(_result, function, arguments)
            outcome = {"value": self.watch.run(call, CALL_SECONDS) if self.is_watched else call()}
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            if isinstance(error, OutOfTime):
                self.late = self.allowance.spent = True
            outcome = {"error": {"kind": "exception"}}
        taken = steps - self.allowance.steps
        on_arrays = any(isinstance(argument, np.ndarray) for argument in arguments)
        self.work += CALL_WORK + taken * (self.versions.step_work if on_arrays else 0.3)
        if self.allowance.spent:
            return UNFINISHED
        if changed := [i for i, argument in enumerate(arguments) if snapshot(argument) != before[i]]:
            outcome["changed"] = changed
        return outcome | {"steps": taken} if self.request.get("count") else outcome


def _result(function: Callable, arguments: list) -> Any:
    return encode(function(*arguments))


def _doubt(
    profile: Profile, edit: Edit, failing: list[set[Node]], passing: list[set[Node]]
) -> tuple[int, float]:
    """A case on which to try an edit, and what to add to its cost for how its line's runs go with failure."""
    statement = profile.statement_of(edit.at)
    reached = [statement in ran for ran in failing]
    if not any(reached):  # Moving it, or adding to it, might bring it in.
        return 0, 1.0 if edit.at is statement else float("inf")
    if not all(reached):
        return reached.index(True), 1.0
    return 0, -0.4 if passing and not any(statement in ran for ran in passing) else 0.0


def switch(number: int) -> str:
    """The variable that is True while that edit is in force."""
    return f"__{number}__"


def behind_switches(chosen: Sequence[Edit]) -> tuple[TreeChange, ...]:
    changes = []
    for number, edit in enumerate(chosen):
        on = name(switch(number))
        for target, new, where in edit.changes:
            new = new() if callable(new) else new
            if where == "instead":
                changes.append(TreeChange(target, partial(_either, on, new), "around"))
            else:
                changes.append(TreeChange(target, [ast.If(on, new, [], **NOWHERE)], where))
    return tuple(changes)


def _either(on: Node, new: Node, old: Node) -> Node:
    if isinstance(old, ast.expr):
        return ast.IfExp(on, new, old, **NOWHERE)
    ours, theirs = (part if isinstance(part, list) else [part] for part in (new, old))
    return ast.If(on, ours or [ast.Pass(**NOWHERE)], theirs, **NOWHERE)


def can_be_switched(edit: Edit, profile: Profile) -> bool:
    """Not if it might fail to compile, and so spoil the others, or hide from the guards what is being changed."""
    for target, new, _ in edit.changes:
        if isinstance(target, ast.stmt):
            made = new if isinstance(new, list) else [] if callable(new) else [new]
            if any(isinstance(node, ast.Break | ast.Continue) for part in made for node in walk(part)):
                return False
        elif not isinstance(getattr(target, "ctx", ast.Load()), ast.Load) or _is_altered(target, profile):
            return False
    return True


def _is_altered(node: Node, profile: Profile) -> bool:
    """Whether it is the `a` of `a[i] = b` or of `a.append(b)`, or that whole call."""
    parent = profile.parents[node]
    if isinstance(parent, ast.Expr):
        return True
    leads_to_it = node is getattr(parent, "func", None) or (
        isinstance(parent, ast.Subscript | ast.Attribute) and node is parent.value
    )
    return leads_to_it and (
        isinstance(getattr(parent, "ctx", None), ast.Store) or _is_altered(parent, profile)
    )
