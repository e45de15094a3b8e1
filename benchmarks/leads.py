"""How often a wrong answer gets a lead, whether it is the right one, and how long it takes.

    python benchmarks/leads.py [--tuning] [--show slips|learners|plain|pairs]

The answers in wrong_answers/ are synthetic: a model wrote them without sight of the checker. The search was tuned on
tuning/, and held_out/ is for the figures, so only the first can be shown.
"""

import argparse
import linecache
import runpy
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, count, groupby, islice
from pathlib import Path
from statistics import median
from time import process_time
from typing import Any
from unittest import mock

import numpy as np

import mlcourse
from mlcourse import Exercise, assess, labs
from mlcourse.checking import Report, diagnosing, leads
from mlcourse.content import find
from mlcourse.marking.notebook.cells import read_cells

ANSWERS = Path(__file__).parent / "wrong_answers"
TARGETS = {"slips": 90, "learners": 85, "plain": 65, "pairs": None}
# These names describe a result, and claim no cause.
DESCRIPTIONS = {
    "wrong_shape", "wrong_type", "wrong_order", "nan", "partly_right", "rescaled", "returns_argument",
    "ignores_argument",
}  # fmt: skip
TITLES = (
    "Answers", "A mistake or a line", "Target", "A cause or a line", "A line", "The slip's line", "Median check",
    "Longest search",
)  # fmt: skip
MODULES = ("distances", "perceptron", "kmeans", "ahc", "life", "som", "evaluation")
_cells = count(1)


@dataclass(frozen=True)
class Wrong:
    exercise: Exercise
    source: str
    lines: tuple[int, ...] = ()  # where its slips are, if that is known


def slipped(name: str, source: str, *slips: tuple[str, str]) -> Wrong:
    lines = tuple(source[: source.index(old)].count("\n") + 1 for old, _ in slips)
    for old, new in slips:
        source = source.replace(old, new)
    return Wrong(find(name), source, lines)


def answers(folder: Path, kind: str) -> Iterator[Wrong]:
    data = runpy.run_path(str(folder / f"{'slips' if kind == 'pairs' else kind}.py"))
    if kind == "slips":
        yield from (slipped(name, source, (old, new)) for name, source, old, new in data["SLIPS"])
    elif kind == "pairs":  # two of those slips, on different lines of one function
        for (name, source), group in groupby(data["SLIPS"], key=lambda slip: slip[:2]):
            pairs = (slipped(name, source, first[2:], second[2:]) for first, second in combinations(group, 2))
            yield from islice((pair for pair in pairs if len(set(pair.lines)) == 2), 1)
    elif kind == "learners":
        yield from (Wrong(find(name), source) for name, source in data["LEARNERS"])
    else:
        exercises = {
            name: Exercise(name, reference, examples=examples, random_case=random_case)
            for name, (reference, examples, random_case) in data["EXERCISES"].items()
        }
        yield from (Wrong(exercises[name], source) for name, source in data["WRONG"])


@cache
def worked_answers() -> dict[str, str]:
    cells = (cell for path in labs.notebooks(solutions=True).values() for cell in read_cells(path))
    return {cell.grade_id.removesuffix("_answer"): cell.source for cell in cells if cell.is_answer}


def checked(wrong: Wrong) -> tuple[Report, float, float]:
    """As a first try in a notebook whose earlier answers are right, with its seconds in all and in the search."""
    variables = {"__name__": "__main__", "np": np} | {name: getattr(mlcourse, name) for name in MODULES}
    for source in (*(worked_answers()[one.name] for one in wrong.exercise.builds_on), wrong.source):
        cell = f"<cell {next(_cells)}>"
        linecache.cache[cell] = (0, None, source.splitlines(keepends=True), cell)
        exec(compile(source, cell, "exec"), variables)
    leads.forget()
    searching = 0.0

    def timed(*arguments: Any) -> leads.Lead | None:
        nonlocal searching
        began = process_time()
        lead = leads.find_lead(*arguments)
        searching = process_time() - began
        return lead

    began = process_time()
    with mock.patch.object(diagnosing, "find_lead", timed):
        report = assess(wrong.exercise, variables[wrong.exercise.name])
    return report, process_time() - began, searching


def is_python(source: str) -> bool:
    """Two slips of indentation may not be."""
    try:
        return bool(compile(source, "", "exec"))
    except SyntaxError:
        return False


def share(truths: list[bool]) -> str:
    return f"{sum(truths)} of {len(truths)} ({np.mean(truths):.0%})" if truths else ""


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--show", choices=TARGETS)
    options = parser.parse_args()
    folder = ANSWERS / ("tuning" if options.tuning or options.show else "held_out")
    print(f"| {' | '.join(TITLES)} |\n{'|---' * len(TITLES)}|")
    for kind in [options.show] if options.show else TARGETS:
        results = [(wrong, *checked(wrong)) for wrong in answers(folder, kind) if is_python(wrong.source)]
        results = [result for result in results if result[1].status == "failed"]
        for wrong, report, seconds, _ in results * bool(options.show):
            print(
                f"{wrong.source}# slips {wrong.lines}; line {report.line}; {report.mistake}; {seconds:.2f} s"
            )
            print(*(f"# {finding}" for finding in report.findings), "", sep="\n")
        wrongs, reports, times, searches = zip(*results, strict=True)
        known = [(wrong, report) for wrong, report in zip(wrongs, reports, strict=True) if wrong.lines]
        columns = [
            kind,
            share([bool(report.mistake or report.line) for report in reports]),
            f"{TARGETS[kind]}%" if TARGETS[kind] else "",
            share([bool(report.line) or report.mistake not in (None, *DESCRIPTIONS) for report in reports]),
            share([bool(report.line) for report in reports]),
            share([report.line in wrong.lines for wrong, report in known if report.line]),
            f"{median(times):.2f} s",
            f"{max(searches):.2f} s",
        ]
        print(f"| {' | '.join(columns)} |", flush=True)


if __name__ == "__main__":
    main()
