"""`mlcourse site`: the labs, or an exam, as a static site in which Python runs in the student's browser.

index.html   the front page
labs/        each lab as a page to read
app/         JupyterLite, with the notebooks in app/files/
"""

import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mlcourse import labs, widgets
from mlcourse.errors import UserError
from mlcourse.files import files_by_name, save_json, write_atomic
from mlcourse.grading.pages import template
from mlcourse.grading.store.course import Course
from mlcourse.site import lite
from mlcourse.site.reading import LabPage, read_lab, sections
from mlcourse.text import counted

MARKER = ".mlcourse-site"
PARTS = ("index.html", "labs", "app")  # A new build replaces these, and leaves the rest of the folder alone.


def write_site(
    folder: Path, *, course: Path | None, exam: str | None, solutions: bool, pyodide: Path | None
) -> str:
    """Write the site, and return what to tell its author. An earlier one stays until the new one is whole."""
    lite.refuse_if_not_installed()
    if solutions and (course or exam):
        raise UserError("--solutions is for studying alone. A course's answers are never published.")
    if folder.is_file() or (any(folder.glob("[!.]*")) and not (folder / MARKER).exists()):
        raise UserError(f"{folder} holds other things, so please name a new or empty folder for the site.")
    if exam:
        exam, files = _exam_files(Course(course or Path(), read_only=True), exam)
    elif course:
        files = _released_files(Course(course, read_only=True), folder)
    else:
        files = {path.name: path for path in labs.notebooks().values()}
    notebooks = [name for name in files if name.endswith(".ipynb") and name.count("/") <= 1]
    if solutions:
        files |= {f"solutions/{path.name}": path for path in labs.notebooks(solutions=True).values()}

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        site, contents = Path(scratch, "site"), Path(scratch, "input", "files")
        for name, path in files.items():
            write_atomic(contents / name, path.read_bytes())
        if course and not exam:
            save_json(contents / labs.LISTING, {"labs": sorted({name.split("/")[0] for name in notebooks})})
        pages = [] if exam else [read_lab(contents, name) for name in notebooks]
        lite.build_app(site / "app", contents, pyodide, for_exam=bool(exam))
        if exam:
            write_atomic(
                site / "index.html", template("exam_front.html").render(exam=exam, versions=notebooks)
            )
        else:
            _write_pages(site, contents, pages, solutions)
        _publish(site, folder)

    what = counted(len(notebooks), "version" if exam else "lab")
    said = f"{folder} has {what}. Put it on any HTTPS host, or try it with: python -m http.server -d {folder}"
    if exam and not pyodide:
        said += "\nBrowsers will fetch Python, and any library, from Pyodide's host. For a closed room, add --pyodide."
    return said


def _released_files(course: Course, site: Path) -> dict[str, Path]:
    release, taught = course.release(""), course.taught()
    if site.resolve().is_relative_to(release):
        raise UserError(f"Students are given all of {release}, so please put the site somewhere else.")
    files = {
        name: Path(path)
        for name, path in files_by_name(release).items()
        if "/" in name and name.split("/")[0] in taught
    }
    if not any(name.endswith(".ipynb") for name in files):
        raise UserError(f"{release} has no labs. Release one with: nbgrader generate_assignment LAB")
    return files


def _exam_files(course: Course, typed: str) -> tuple[str, dict[str, Path]]:
    exam = course.lab(typed)
    files = {
        path.name: path for path in sorted(course.exam(exam).glob(f"students/{exam}_v[0-9][0-9][0-9].ipynb"))
    }
    if not files:
        raise UserError(f"{exam} is not an exam with versions. Set one with: mlcourse exam NAME --versions N")
    return exam, files


def _write_pages(site: Path, contents: Path, pages: list[LabPage], solutions: bool) -> None:
    def write(lab: LabPage) -> None:
        folder = site / "labs" / lab.name
        cells = sections(lab, contents, folder)
        page = template("lab.html").render(lab=lab, labs=pages, cells=cells, solutions=solutions)
        write_atomic(folder.with_name(f"{folder.name}.html"), page)

    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:  # Each waits for a kernel of its own.
        list(pool.map(write, pages))
    explorer = widgets.kmeans_explorer("blobs", start="random").to_html()
    write_atomic(
        site / "index.html", template("front.html").render(labs=pages, explorer=explorer, solutions=solutions)
    )


def _publish(site: Path, folder: Path) -> None:
    write_atomic(folder / MARKER, f"mlcourse site replaces {', '.join(PARTS)} here.\n")
    write_atomic(folder / ".nojekyll", "")  # or GitHub Pages would drop the files that start with _
    for name in PARTS:
        if (folder / name).is_dir():
            shutil.rmtree(folder / name)
        if (site / name).exists():
            shutil.move(site / name, folder / name)
