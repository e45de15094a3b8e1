"""What a mark depends on, as one value that changes whenever the mark might."""

import hashlib
import site
from collections.abc import Iterable
from pathlib import Path
from pkgutil import iter_modules

from mlcourse.grading.marking.marking import Lab
from mlcourse.grading.notebook.choose import files_in
from mlcourse.grading.runner import sandbox
from mlcourse.grading.store.course import Course


def version(course: Course, name: str, lab: Lab) -> str:
    """Changes whenever the same submission might now get other marks."""
    parts = ("algorithms", "checking", "exercises", "grading")
    code = [path for part in parts for path in sorted((sandbox.PACKAGE / part).rglob("*.py"))]
    limits = {**vars(lab.conditions.limits), "require_sandbox": None}
    installed = sorted(
        module.name for module in iter_modules(site.getsitepackages())
    )  # an answer may need one
    settings = f"{lab.secret} {limits} {list(lab.editable)} {installed} {digest(sandbox.PACKAGE, code)}"
    return digest(course.source(name), files_in(course.source(name)), settings)


def digest(folder: Path, files: Iterable[Path], salt: str = "") -> str:
    total = hashlib.sha256(salt.encode())
    for path in files:
        total.update(path.relative_to(folder).as_posix().encode(errors="replace"))
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()
