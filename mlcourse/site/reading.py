"""A lab as a page to read, with what its demonstrations show."""

import base64
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

from mlcourse import labs
from mlcourse.errors import UserError
from mlcourse.files import files_by_name, write_atomic
from mlcourse.marking.notebook.cells import pasted
from mlcourse.marking.notebook.outputs import saved

MAX_SECONDS = 120  # for one cell
MAX_INLINE = 30_000  # characters of an output. A longer one is fetched when the reader comes near it.
SETUP = """import os; os.environ.pop("MPLBACKEND", None)
%matplotlib inline
from mlcourse.widgets import Explorer; Explorer.still = Explorer.to_html"""
_OWN_PROGRESS = re.compile(r"(?m)^(check|hint|progress)\(")


@dataclass(frozen=True)
class LabPage:
    path: str  # of its notebook, among the site's files
    cells: list[Any]
    title: str
    question: str  # the first paragraph
    aims: str  # the first list
    length: str  # the first sentence in italics

    @property
    def name(self) -> str:
        return self.path.removesuffix(".ipynb")


def read_lab(contents: Path, path: str) -> LabPage:
    try:
        cells = nbformat.read(contents / path, as_version=4).cells
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise UserError(f"{path} is not a notebook ({error}), so please release it again.") from error
    opening = next((cell.source for cell in cells if cell.cell_type == "markdown"), "")

    def first(pattern: str) -> str:
        return found[1] if (found := re.search(pattern, opening, re.MULTILINE)) else ""

    title = first(r"^#+ +(.+)") or Path(path).stem
    question = first(r"^#.*\n+((?:(?![-#|]|\*[^*]).+\n?)+)")
    return LabPage(path, cells, title, question, first(r"((?:^- .+\n?)+)"), first(r"^\*([^*.:]+)[.:*]"))


def sections(lab: LabPage, contents: Path, folder: Path) -> Iterator[dict[str, Any]]:
    """Yield each cell as the template takes it. Its larger outputs are written into `folder`."""
    home = (contents / lab.path).parent
    files = {name: Path(path) for name, path in files_by_name(home).items()}
    for number, (cell, outputs) in enumerate(zip(lab.cells, _outputs(lab, home), strict=True)):
        if cell.cell_type == "raw" or _is_a_check(cell):
            continue
        yield {
            "is_code": cell.cell_type == "code",
            "is_answer": _role(cell).get("solution", False),
            "source": cell.source,
            "pictures": pasted(cell.get("attachments", {})) | saved(cell.source, files),
            "outputs": [_shown(one, folder / f"{number}-{place}") for place, one in enumerate(outputs)],
        }


def _role(cell: Any) -> dict[str, Any]:
    return dict(cell.metadata.get("nbgrader", {}))


def _is_a_check(cell: Any) -> bool:
    role = _role(cell)
    is_graded = role.get("grade") and not role.get("solution")
    return cell.cell_type == "code" and bool(is_graded or _OWN_PROGRESS.match(cell.source))


def _outputs(lab: LabPage, home: Path) -> list[list[Any]]:
    """Run the lab in a copy of its folder. Many pictures need an answer, so the installed lab's are filled in."""
    stock = labs.notebooks(solutions=True).get(Path(lab.path).stem)
    worked = nbformat.read(stock, as_version=4).cells if stock else []
    answers = {_role(cell)["grade_id"]: cell.source for cell in worked if _role(cell).get("solution")}
    sources = [
        answers.get(_role(cell).get("grade_id"), cell.source)
        if cell.cell_type == "code" and not _is_a_check(cell)
        else ""
        for cell in lab.cells
    ]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, [SETUP, *sources])])
    this_python = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, this_python, timeout=MAX_SECONDS, interrupt_on_timeout=True)
    client.allow_errors = client.coalesce_streams = True
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as copy:
        shutil.copytree(home, copy, dirs_exist_ok=True)
        client.execute(cwd=copy, cleanup_kc=True, stderr=subprocess.DEVNULL)
    return [
        [] if _role(cell).get("solution") else ran.outputs
        for cell, ran in zip(lab.cells, notebook.cells[1:], strict=True)
    ]


def _shown(output: Any, stem: Path) -> dict[str, str]:
    """Return one output. Errors and warnings, which would name this machine's folders, are left out."""
    data, address = output.get("data", {}), f"{stem.parent.name}/{stem.name}"
    if "image/png" in data:
        write_atomic(stem.with_suffix(".png"), base64.b64decode(data["image/png"]))
        return {"picture": f"{address}.png"}
    if len(html := data.get("text/html", "")) > MAX_INLINE:
        write_atomic(stem.with_suffix(".html"), html)
        return {"later": f"{address}.html"}
    text = output.text if output.get("name") == "stdout" else data.get("text/plain", "")
    return {"html": html} if html else {"text": text}
