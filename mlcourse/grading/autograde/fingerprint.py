"""Telling, without running anything, whether a submission's marks and marked copy are still current."""

import hashlib
import json
import site
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import mlcourse
from mlcourse.files import files_by_name
from mlcourse.grading.store.course import Course
from mlcourse.labs import notebooks_in
from mlcourse.marking.lab import Lab
from mlcourse.marking.notebook.cells import Cell
from mlcourse.marking.record import RECEIPTS, Record

# What can move a mark, besides the work, the lab and the packages that the work itself imports.
SETTINGS = (
    *("Limits", "Execute", "ExecutePreprocessor", "Autograde", "CourseDirectory", "GenerateAssignment"),
    *("ClearSolutions", "ClearHiddenTests", "ClearMarkScheme", "IncludeHeaderFooter", "InstantiateTests"),
)
PACKAGES = ("numpy", "IPython", "nbgrader")
NOT_OUR_MARKING = ("cli/", "grading/", "site/", "plots/", "widgets/")


class Contents(NamedTuple):
    """The files of a submission, by their paths within it."""

    own: dict[str, str]
    receipts: dict[str, str]


class Fingerprints:
    """Digests of all that one lab's marks depend on. A change to prose alters only that of the marked copy."""

    def __init__(self, course: Course, lab: Lab) -> None:
        self.course, self.lab, self._installed = course, lab, cache(_installed)
        settings = {name: dict(course.config.get(name, {})) for name in SETTINGS}
        settings["CourseDirectory"] = {"ignore": settings["CourseDirectory"].get("ignore")}
        notebooks = {name: _without_prose(cells) for name, cells in lab.notebooks.items()}
        released = {
            name: [one.source for one in cells if one.kind == "code"] for name, cells in lab.released.items()
        }
        files = {
            name: path for name, path in files_by_name(lab.source).items() if Path(path).suffix != ".ipynb"
        }
        files |= {path.name: str(path) for path in notebooks_in(lab.source.parent)}  # a header or footer
        for pattern in ("keys/*.json", "*.*") if lab.is_exam else ():
            found = sorted(course.exam(lab.name).glob(pattern))
            files |= {f"exam/{path.name}": str(path) for path in found if path.suffix != ".html"}
        rest = [course.secret, settings, notebooks, released, sys.version_info[:2], _own_code()]
        self.version = digest(
            files, json.dumps(rest, sort_keys=True, default=lambda value: type(value).__name__)
        )
        self.prose = digest({}, json.dumps([(cell.source, cell.attachments) for cell in lab.cells]))

    def contents(self, student: str) -> Contents:
        own = files_by_name(self.course.submitted(self.lab.name, student))
        return Contents(own, {name: own.pop(name) for name in RECEIPTS if name in own})

    def of_marks(self, work: str, imports: Iterable[str]) -> str:
        """Return what a record holds while its marks are current. `work` is the digest of the student's files."""
        return f"{digest({}, str([self.version, *map(self._installed, (*PACKAGES, *imports))]))}:{work}"

    def of_copy(self, contents: Contents) -> str:
        return digest(contents.receipts, self.prose)

    def are_current(self, student: str, record: Record, contents: Contents) -> bool:
        """Return whether running the work again could change nothing."""
        try:
            is_same = record.fingerprint == self.of_marks(digest(contents.own), record.imports)
        except OSError:
            return False
        return is_same and not record.held_back and bool(record.unreadable or self.has_copies(student))

    def has_copies(self, student: str) -> bool:
        folder = self.course.autograded(self.lab.name, student)
        return all((folder / f"{name}.ipynb").exists() for name in self.lab.notebooks)


def _without_prose(cells: Iterable[Cell]) -> list[object]:
    return [
        (
            cell.kind,
            cell.kind == "code" and cell.source,
            cell.nbgrader | {"checksum": None},
            cell.metadata.get("tags"),
        )
        for cell in cells
        if not cell.is_prose
    ]


def _installed(package: str) -> object:
    """Return something that changes when this package is installed, removed or upgraded."""
    folders = (*site.getsitepackages(), site.getusersitepackages())
    versions = [path.name for one in folders for path in Path(one).glob(f"{package.lower()}-*.dist-info")]
    spec = None if versions or package == "__main__" else find_spec(package)
    return versions or (spec and digest({"": spec.origin} if spec.has_location and spec.origin else {}))


@cache
def _own_code() -> str:
    files = files_by_name(mlcourse.__path__[0])
    return digest(
        {name: files[name] for name in files if name.endswith(".py") and not name.startswith(NOT_OUR_MARKING)}
    )


def digest(files: Mapping[str, str], salt: str = "") -> str:
    """Return a digest of the files' names and contents."""
    total = hashlib.sha256(salt.encode())
    for name, path in files.items():
        total.update(name.encode(errors="replace"))
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123  # a term has 50,000, and a Path is slow to make
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()
