"""What a student waits for: python benchmarks/student_waits.py [first_cell] [tables] [fits]

A first cell is a lab's imports and its first explorer, in a fresh kernel, from the request until the kernel is idle.
The rest is processor time, at the usual size and at ten times that.
"""

import contextlib
import io
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

import numpy as np
import openpyxl
from jupyter_client.manager import run_kernel
from side_by_side import heading, row

from mlcourse import ahc, datasets, kmeans, perceptron, som

SOLUTIONS = Path(__file__).parents[1] / "solutions"


def timed(work, clock=process_time) -> float:
    began = clock()
    work()
    return clock() - began


def in_a_fresh_kernel(code: str) -> float:
    with run_kernel(stderr=subprocess.DEVNULL) as kernel:
        kernel.execute_interactive("pass")
        began = perf_counter()
        reply = kernel.execute_interactive(code, output_hook=lambda message: None)
        assert reply["content"]["status"] == "ok", reply["content"]
        return perf_counter() - began


def first_cell() -> None:
    numpy = partial(subprocess.run, [sys.executable, "-c", "import numpy"], check=True)
    heading("Lab", "First cell", "`import numpy`", "Ratio")
    for lab in sorted(SOLUTIONS.glob("0*.py")):
        text = lab.read_text(encoding="utf-8")
        if explorer := re.search(r"(?m)^widgets\.\w+_explorer\(.*\)$", text):
            imports = re.findall(r"(?m)^(?:import|from) .*", text[: explorer.start()])
            code = "\n".join([*imports, explorer[0]])
            ours, peer = np.median(
                [(in_a_fresh_kernel(code), timed(numpy, perf_counter)) for _ in range(3)], 0
            )
            row(lab.stem, f"{ours:.2f} s", f"{peer:.3f} s", f"{ours / peer:.1f}×")


def at_two_sizes(label: str, usual: int, prepare) -> None:
    times = [median(timed(work) for _ in range(3)) for work in map(prepare, (usual, 10 * usual))]
    row(label, f"{usual:,}", *(f"{1000 * time:,.0f} ms" for time in times))


def tables() -> None:
    def saved(name: str, n: int):
        numbers = np.random.default_rng(n).normal(500, 90, (n, 8)).round(1).tolist()
        rows = [["name", *"abcdefgh"], *([f"person {i}", *values] for i, values in enumerate(numbers))]
        path = Path(folder, f"{n} {name}")
        if path.suffix == ".xlsx":
            book = openpyxl.Workbook()
            for cells in rows:
                book.active.append(cells)
            book.save(path)
        else:
            text = "\n".join(",".join(map(str, cells)) for cells in rows)
            path.write_text(text.replace(",", ";").replace(".", ",") if "commas" in name else text, "utf-8")
        return partial(datasets.read_table, path)

    heading("`read_table`, nine columns", "Rows", "Time", "Ten times the rows")
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()):
        for name in "plain.csv", "decimal commas.csv", "workbook.xlsx":
            at_two_sizes(name, 1000, partial(saved, name))


def fits() -> None:
    def prepare(fit, n: int):
        rng = np.random.default_rng(n)
        labels = rng.integers(6, size=n)
        return partial(fit, rng.normal(0, 1.5, (6, 4))[labels] + rng.normal(size=(n, 4)), labels % 2)

    work = {
        "`perceptron.fit`, not separable": perceptron.fit,
        "`perceptron.fit`, batch": partial(perceptron.fit, regime="batch"),
        **{
            f"`kmeans.fit`, {m}": lambda X, _, m=m: kmeans.fit(X, 6, method=m, seed=0) for m in kmeans.METHODS
        },
        "`kmeans.elbow`": lambda X, _: kmeans.elbow(X, seed=0),
        **{f"`ahc.fit`, {name}": lambda X, _, name=name: ahc.fit(X, name) for name in ahc.LINKAGES},
        "`som.fit`, online": lambda X, _: som.fit(X, method="online", seed=0),
        "`som.fit`, batch": lambda X, _: som.fit(X),
        "`som.fit(X).clusters()`": lambda X, _: som.fit(X).clusters(),
    }
    heading("Four columns", "Rows", "Time", "Ten times the rows")
    for label, fit in work.items():
        at_two_sizes(label, 300, partial(prepare, fit))


if __name__ == "__main__":
    parts = {"first_cell": first_cell, "tables": tables, "fits": fits}
    for part in sys.argv[1:] or parts:
        parts[part]()
