"""Generate solutions/*.ipynb and notebooks/*.ipynb from solutions/*.py.

    python scripts/build_labs.py [LAB ...]

A cell's marker says what nbgrader should do with it:

    # %% answer="assign"                        the student writes this function
    # %% question="first_move"                  the student gives this value
    # %% check="assign" points=2                marks the answer of that name
    # %% [markdown] written="why" points=3      marked by hand; holds the model answer
    # %% tags=["demo"]                          a demonstration
    # %% extra="margin"                         the student may write this function, for no marks
    # %% tags=["demo", "optional"]              its check, or a demonstration that uses it
"""

import hashlib
import sys
from collections import Counter
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import IncludeHeaderFooter, SaveCells

from mlcourse.marking.notebook.release import ReleaseExporter

ROOT = Path(__file__).resolve().parent.parent
KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
TAGS = {"question": "question", "extra": "optional"}


def expand_marker(cell: NotebookNode) -> None:
    marker = cell.metadata
    tags = marker.get("tags", []) + [tag for key, tag in TAGS.items() if key in marker]
    cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
    if name := marker.get("answer") or marker.get("question") or marker.get("extra"):
        role = {"grade_id": f"{name}_answer", "grade": False, "solution": True}
    elif name := marker.get("check") or marker.get("written"):
        role = {"grade_id": name, "grade": True, "solution": "written" in marker, "points": marker["points"]}
    else:
        return
    cell.metadata.nbgrader = {**role, "locked": "check" in marker, "task": False, "schema_version": 3}


def give_stable_ids(cells: list[NotebookNode]) -> None:
    """jupytext invents new ids on every read; these change only when the cell does."""
    seen: Counter[str] = Counter()
    for cell in cells:
        digest = hashlib.sha256(cell.source.encode()).hexdigest()[:10]
        name = cell.metadata.get("nbgrader", {}).get("grade_id", digest)
        cell.id = f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


def solution_notebook(source: Path) -> NotebookNode:
    cells = jupytext.read(source, fmt="py:percent").cells
    for cell in cells:
        expand_marker(cell)
    give_stable_ids(cells)
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return nbformat.v4.new_notebook(cells=cells, metadata=nbformat.from_dict(metadata))


def generated(source: Path) -> dict[Path, str]:
    """The text of both notebooks that come from one source."""
    solution = solution_notebook(source)
    exporter = ReleaseExporter(default_preprocessors=[])
    for step in GenerateAssignment(CourseDirectory()).preprocessors:
        if step not in (IncludeHeaderFooter, SaveCells):  # these two need a course
            exporter.register_preprocessor(step)
    name = f"{source.stem}.ipynb"
    return {
        ROOT / "solutions" / name: nbformat.writes(solution) + "\n",
        ROOT / "notebooks" / name: exporter.from_notebook_node(solution)[0],
    }


if __name__ == "__main__":
    for prefix in sys.argv[1:] or [""]:
        for source in sorted((ROOT / "solutions").glob(f"{prefix}*.py")):
            for path, text in generated(source).items():
                path.write_text(text, encoding="utf-8", newline="\n")
            print(source.stem)
