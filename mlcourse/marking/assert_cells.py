"""Running a whole notebook, for the `assert` cells of an ordinary nbgrader assignment."""

from collections.abc import Sequence
from typing import Any

from mlcourse.checking.judging import Stopped
from mlcourse.marking.notebook.cells import Cell
from mlcourse.marking.notebook.outputs import error_output, harmless
from mlcourse.marking.runner.process import StudentProcess

GRACE_SECONDS = 5  # for an interrupted cell to stop, before its process is killed
MAX_RESTARTS = 10


def run_cells(cells: Sequence[Cell], kernel_name: str, process: StudentProcess) -> list[str]:
    """Give each cell its outputs, and say which were stopped or refused.

    A cell that kills the kernel is left out and the notebook starts again, so it costs only its own marks.
    """
    stopped: dict[Cell, str] = {}
    process.kernel, seconds = kernel_name, process.limits.cell_seconds
    while True:
        for cell in cells:
            if cell in stopped or len(stopped) > MAX_RESTARTS:
                cell.outputs = [error_output("Stopped", stopped.get(cell, "Too many cells were stopped."))]
                continue
            try:
                cell.outputs = harmless(_run(process, cell.source, seconds))
            except Stopped as stop:
                stopped[cell] = stop.args[-1]
                break
        else:
            lines = [f"{cell.grade_id or 'a cell'} was stopped: {reason}" for cell, reason in stopped.items()]
            if any(output.get("ename") == "PermissionError" for cell in cells for output in cell.outputs):
                lines.append("a cell was refused something that is not allowed during marking")
            return lines


def _run(process: StudentProcess, source: str, seconds: float) -> list[Any]:
    order = {"do": "execute", "source": source, "how": "kernel", "seconds": seconds}
    outputs = process.ask(order, seconds + GRACE_SECONDS)
    return outputs if isinstance(outputs, list) else [error_output("Stopped", "Its outputs were garbled.")]
