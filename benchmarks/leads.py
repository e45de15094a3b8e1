"""How often a wrong answer gets a lead, whether the marked lines are its bug's own, and how long that takes.

    python benchmarks/leads.py [--tuning] [--show] [slips|pairs|labelled|mixed|learners|plain ...]

The answers in wrong_answers/ are synthetic and model-labelled: a model wrote them without sight of the checker. Tune
on tuning/ alone, for held_out/ gives the figures. `--show` prints each card under its label, to be read for truth.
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

import numpy as np

import mlcourse
from mlcourse import Exercise, assess, labs
from mlcourse.checking import Report, leads
from mlcourse.content import find
from mlcourse.marking.notebook.cells import read_cells

ANSWERS = Path(__file__).parent / "wrong_answers"
KINDS = ("slips", "pairs", "labelled", "mixed", "learners", "plain")
# These names describe a result, and claim no cause.
DESCRIPTIONS = {"wrong_shape", "wrong_type", "wrong_order", "nan", "returns_argument", "ignores_argument"}
TITLES = (
    "Answers", "A lead", "A cause or a line", "A line", "Marked lines that are a bug's", "Median check", "Longest",
)  # fmt: skip
MODULES = ("distances", "perceptron", "kmeans", "ahc", "life", "som", "evaluation")
_cells = count(1)


@dataclass(frozen=True)
class Wrong:
    exercise: Exercise
    source: str
    lines: tuple[int, ...] = ()  # where its bugs are, if that is known
    bug: str = ""


def slipped(name: str, source: str, *slips: tuple[str, str]) -> Wrong:
    lines = tuple(source[: source.index(old)].count("\n") + 1 for old, _ in slips)
    for old, new in slips:
        source = source.replace(old, new)
    return Wrong(find(name), source, lines, "; ".join(f"{new!r} for {old!r}" for old, new in slips))


def answers(folder: Path, kind: str) -> Iterator[Wrong]:
    data = runpy.run_path(str(folder / f"{'slips' if kind == 'pairs' else kind}.py"))
    if kind == "slips":
        yield from (slipped(name, source, (old, new)) for name, source, old, new in data["SLIPS"])
    elif kind == "pairs":  # two of those slips, on different lines of one function
        for (name, source), group in groupby(data["SLIPS"], key=lambda slip: slip[:2]):
            pairs = (slipped(name, source, first[2:], second[2:]) for first, second in combinations(group, 2))
            yield from islice((pair for pair in pairs if len(set(pair.lines)) == 2), 1)
    elif kind in ("labelled", "mixed"):
        yield from (
            Wrong(find(w["exercise"]), w["source"], tuple(w["lines"]), w["bug"]) for w in data["WRONG"]
        )
    elif kind == "learners":
        labels = data.get("LABELS") or [()] * len(data["LEARNERS"])
        for (name, source), label in zip(data["LEARNERS"], labels, strict=True):
            yield Wrong(find(name), source, *label)
    else:
        exercises = {
            name: Exercise(name, reference, examples=examples, random_case=random_case)
            for name, (reference, examples, random_case) in data["EXERCISES"].items()
        }
        yield from (Wrong(exercises[name], source) for name, source in data["WRONG"])


@cache
def earlier_answers() -> dict[str, list[str]]:
    """Return, for each exercise, the worked answers above it in its lab."""
    earlier = {}
    for path in labs.notebooks(solutions=True).values():
        cells = [cell for cell in read_cells(path) if cell.is_answer and "def " in cell.source]
        for place, cell in enumerate(cells):
            earlier[cell.grade_id.removesuffix("_answer")] = [one.source for one in cells[:place]]
    return earlier


def checked(wrong: Wrong) -> tuple[Report, float]:
    """Check it as a first try in a notebook whose earlier answers are right, and count the seconds."""
    variables = {"__name__": "__main__", "np": np} | {name: getattr(mlcourse, name) for name in MODULES}
    for source in (*earlier_answers().get(wrong.exercise.name, ()), wrong.source):
        cell = f"<cell {next(_cells)}>"
        linecache.cache[cell] = (0, None, source.splitlines(keepends=True), cell)
        exec(compile(source, cell, "exec"), variables)
    leads.forget()
    began = process_time()
    return assess(wrong.exercise, variables[wrong.exercise.name]), process_time() - began


def is_python(source: str) -> bool:
    """Say whether it compiles. Two slips of indentation may not."""
    try:
        return bool(compile(source, "", "exec"))
    except SyntaxError:
        return False


def marked_lines(wrong: Wrong, report: Report) -> list[int]:
    """Return the marked lines, with 0 for one in another cell."""
    return [
        line if f"def {listing.name}(" in wrong.source else 0
        for listing in report.listings
        for line in listing.marked
    ]


def share(truths: list[bool]) -> str:
    return f"{sum(truths)} of {len(truths)} ({np.mean(truths):.0%})" if truths else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kinds", nargs="*", default=KINDS)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.kinds) - set(KINDS):
        parser.error(f"There are no answers called {min(unknown)}.")
    folder = ANSWERS / ("tuning" if options.tuning else "held_out")
    print(f"| {' | '.join(TITLES)} |\n{'|---' * len(TITLES)}|")
    for kind in options.kinds:
        if kind == "mixed" and options.tuning:
            continue
        results = [(wrong, *checked(wrong)) for wrong in answers(folder, kind) if is_python(wrong.source)]
        results = [result for result in results if result[1].status == "failed"]
        for wrong, report, _ in results if options.show else ():
            print(f"{wrong.source}# label: lines {wrong.lines}: {wrong.bug}")
            print(f"# card: lines {marked_lines(wrong, report)}: {report.mistake}")
            print(*(f"# {finding}" for finding in report.findings), "", sep="\n")
        _, reports, times = zip(*results, strict=True)
        own = [line in w.lines for w, report, _ in results if w.lines for line in marked_lines(w, report)]
        columns = [
            kind,
            share([bool(report.mistake or report.line) for report in reports]),
            share([bool(report.line) or report.mistake not in (None, *DESCRIPTIONS) for report in reports]),
            share([bool(report.line) for report in reports]),
            share(own),
            f"{median(times):.2f} s",
            f"{max(times):.2f} s",
        ]
        print(f"| {' | '.join(columns)} |", flush=True)


if __name__ == "__main__":
    main()
