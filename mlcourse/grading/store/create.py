"""Making a course folder. It is built aside and moved in whole, so that a failure leaves nothing in the way."""

import hashlib
import json
import re
import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mlcourse import labs
from mlcourse.errors import UserError
from mlcourse.files import refuse_if_deep, save_json, write_atomic
from mlcourse.grading.store.course import CONFIG, FORMAT, STAMP, Course, Stamp
from mlcourse.grading.store.database import Database
from mlcourse.grading.store.writing import describe
from mlcourse.marking.notebook.cells import cells_of

DRAFT = ".new"


def create_course(root: Path, furnish: Callable[[Path], None] | None = None) -> Course:
    """Make a course with the installed labs and settings, unless `furnish` puts others in its folder."""
    if root.exists() and (root.is_file() or any(not path.name.startswith(".") for path in root.iterdir())):
        raise UserError(f"{root} already exists and is not empty, so nothing was changed.")
    is_new, draft = not root.exists(), (root := root.resolve()) / DRAFT
    if re.search(r"\[.*\]", str(root)):
        raise UserError(f"nbgrader cannot work under a name with square brackets, as in {root}.")
    refuse_if_deep(draft)
    from nbgrader.utils import rmtree  # It can delete read-only files on Windows.

    if (draft / STAMP).exists():  # from a run that was killed
        rmtree(str(draft))
    try:
        write_stamp(draft, {})
        for folder in ("exchange", "submitted"):
            (draft / folder).mkdir()
        shutil.copyfile(Path(__file__).with_name(f"{CONFIG}.txt"), draft / CONFIG)
        (furnish or _add_installed_labs)(draft)
        write_atomic(draft / CONFIG, (draft / CONFIG).read_bytes().replace(bytes(draft), bytes(root)))
        for path in list(draft.glob("[!.]*")):
            path.rename(root / path.name)
        is_new = False
    finally:
        with suppress(OSError):  # which would hide the cause
            rmtree(str(root if is_new else draft))
    return Course(root)


def create_lab(course: Course, name: str) -> tuple[Path, Path]:
    """Write a lab to start from, and return its notebook and its Python file."""
    refuse_a_bad_name(course, name)
    if course.source(name).exists():
        raise UserError(f"{course.source(name)} already exists, so nothing was changed.")
    paths = course.source(name) / f"{name}.ipynb", course.source(name) / f"lab_{name}.py"
    for path, model in zip(paths, ("new_lab.ipynb", "new_lab.py.txt"), strict=True):
        text = (Path(__file__).parents[1] / "templates" / model).read_text(encoding="utf-8")
        write_atomic(path, text.replace("LAB_NAME", name))
    return paths


def refuse_a_bad_name(course: Course, name: str) -> None:
    """Refuse a name that is no good for a new lab or exam."""
    if not re.fullmatch(r"(?!\d+$)[A-Za-z0-9][A-Za-z0-9_-]{0,39}", name) or name.lower() == "term":
        raise UserError(
            "Name it with up to 40 letters, digits, - and _, such as midterm or 10_scaling. It cannot be term."
        )
    for same in (lab for lab in course.assessments() if lab.lower() == name.lower()):
        raise UserError(f"The course already has {same}, so please choose another name.")


def write_stamp(root: Path, editions: dict[str, str]) -> None:
    """Give the course in this folder a new secret, and note the editions of the labs that it begins with."""
    save_json(root / STAMP, Stamp(FORMAT, secrets.randbits(63), editions))


def _add_installed_labs(root: Path) -> None:
    """Copy in both forms of each lab. The students' is just what nbgrader would release, and far quicker."""
    worked = labs.notebooks(solutions=True)
    write_stamp(root, {lab: edition(notebook) for lab, notebook in worked.items()})
    with Database(course := Course(root)) as db:
        for lab, blank in labs.notebooks().items():
            write_atomic(course.source(lab) / blank.name, worked[lab].read_bytes())
            write_atomic(course.release(lab) / blank.name, blank.read_bytes())
            notebook = json.loads(blank.read_bytes())
            describe(db, lab, {lab: (cells_of(notebook), notebook["metadata"])})


def edition(notebook: Path) -> str:
    """Return a digest that tells an edit from a notebook that was only run and saved, or "" if it is damaged."""
    try:
        cells = [
            (
                cell["cell_type"],
                "".join(cell["source"]).strip(),
                {key: value for key, value in cell["metadata"].get("nbgrader", {}).items() if value},
                cell["metadata"].get("tags", []),
                cell.get("attachments") or None,
            )
            for cell in json.loads(notebook.read_bytes())["cells"]
        ]
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return ""
    written = json.dumps([cell for cell in cells if cell[1] or cell[2]], sort_keys=True)
    # JupyterLab saves 2.0 marks as 2.
    return hashlib.sha256(written.replace(".0,", ",").encode()).hexdigest()[:16]
