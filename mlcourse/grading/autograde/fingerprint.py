"""What a mark depends on, as one value that changes whenever the mark might."""

import hashlib
import json
import site
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from pkgutil import iter_modules

from mlcourse.grading.store.course import Course
from mlcourse.marking.notebook.cells import Cell, read_cells
from mlcourse.marking.notebook.choose import files_by_name
from mlcourse.marking.runner import sandbox
from mlcourse.marking.submission import MarkingJob


def version(course: Course, name: str, lab: MarkingJob) -> str:
    """Changes whenever the same submission might now get other marks, and not for a change to prose."""
    source = course.source(name)
    notebooks = {template.name: source / f"{template.name}.ipynb" for template in lab.templates}
    settings = {
        "secret": lab.secret,
        "limits": {**vars(lab.conditions.limits), "require_sandbox": None},
        "editable": list(lab.editable),
        "keys": lab.keys,
        "given": sorted(lab.files),
        "blank": {
            one.name: [_without_prose(one.cells), one.metadata.get("kernelspec")] for one in lab.templates
        },
        "worked": [
            [cell.source for cell in read_cells(path) if cell.kind == "code"] for path in notebooks.values()
        ],
        "machine": _machine(),
    }
    files = {
        name: path for name, path in files_by_name(source).items() if Path(path) not in notebooks.values()
    }
    return digest(files, json.dumps(settings, sort_keys=True))


def prose(lab: MarkingJob) -> str:
    """Changes whenever the marked copies would read differently."""
    cells = [(cell.source, cell.attachments) for template in lab.templates for cell in template.cells]
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()


def _without_prose(cells: Iterable[Cell]) -> list[object]:
    return [
        (
            cell.kind,
            cell.source if cell.kind == "code" or cell.is_answer else "",
            cell.nbgrader | {"checksum": None},
            cell.metadata.get("tags", []),
        )
        for cell in cells
        if not cell.is_prose
    ]


def _machine() -> list[object]:
    """Python, mlcourse's own code, and the packages with their versions: an answer may need any of them."""
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    modules = sorted(module.name for module in iter_modules(folders))
    versions = sorted(path.name for folder in folders for path in Path(folder).glob("*.dist-info"))
    return [sys.version, modules, versions, _own_code()]


@cache
def _own_code() -> str:
    return digest(
        {name: path for name, path in files_by_name(sandbox.PACKAGE).items() if name.endswith(".py")}
    )


def digest(files: Mapping[str, str], salt: str = "") -> str:
    """Of their names and contents."""
    total = hashlib.sha256(salt.encode())
    for name, path in files.items():
        total.update(name.encode(errors="replace"))
        content = hashlib.sha256()
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123  # a term has 50,000, and a Path is slow to make
            while block := file.read(1 << 16):
                content.update(block)
        total.update(content.digest())
    return total.hexdigest()
