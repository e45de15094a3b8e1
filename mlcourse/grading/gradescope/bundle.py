"""Writing a lab's autograder zip: the two scripts, mlcourse itself, and the part of the course that marks the lab."""

import io
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from importlib import metadata
from pathlib import Path

import msgspec

from mlcourse import labs
from mlcourse.errors import UserError
from mlcourse.files import files_by_name, files_in, write_atomic
from mlcourse.grading.autograde.batch import refuse_if_unsound
from mlcourse.grading.autograde.grader import Grader
from mlcourse.grading.gradescope.run import SETTING, Setting
from mlcourse.grading.results.marks import ClassMarks
from mlcourse.grading.store.course import STAMP, Course
from mlcourse.labs import notebooks_in
from mlcourse.marking.runner.sandbox import PACKAGE
from mlcourse.text import number


def write_autograder(course: Course, lab: str) -> str:
    """Write the zip, and return what to tell the instructor."""
    if course.is_exam(lab):
        raise UserError(
            f"{lab} is an exam, and an autograder would tell students which of their answers are right."
        )
    with course.lock():
        refuse_if_unsound(course, course.read_lab(lab))
        grader = Grader(course, course.read_lab(lab))
        if failures := grader.rehearse():
            raise UserError(f"{' '.join(failures)} No autograder was written.")
        marks = ClassMarks(course, lab)
        points = sum(cell.out_of for cell in marks.cells if not cell.by_hand)
        if not points:
            raise UserError(f"{lab} has no automatic marks, so an autograder would have nothing to do.")
        files = dict([*_own_files(), *_course_files(course, lab)])
    files |= {SETTING: msgspec.json.encode(_setting(marks)), **_requirements()}
    path = course.results(lab) / "autograder.zip"
    write_atomic(path, _zipped(files))
    lines = [
        f"Wrote {path}. It holds the answers and the course's secret, so keep it from students.",
        f"Upload it to a Gradescope programming assignment, with {number(points)} autograder points.",
    ]
    if by_hand := [f"{cell.name} ({number(cell.out_of)})" for cell in marks.cells if cell.by_hand]:
        lines.append(f"Turn on manual grading there for the written answers: {', '.join(by_hand)}.")
    lines.append(marks.policy.described())
    if grader.job.conditions.limits.require_sandbox:
        lines.append(
            "c.Limits.require_sandbox is set, so nothing is marked unless a full sandbox works there."
        )
    return "\n".join(
        [*lines, "After any change to the lab, its settings or its extensions, upload a new zip."]
    )


def _course_files(course: Course, lab: str) -> Iterator[tuple[str, bytes]]:
    """Yield the lab and the settings, with the Python files that they may import, and no marks or work."""
    own = [course.root / STAMP, *course.root.glob("*.py"), *files_in(course.source(lab))]
    places = {path: path for path in [*own, *notebooks_in(course.release(lab))]}
    # The other labs, without their answers, let it say which was handed in by mistake.
    for other in set(course.labs()) - {lab}:
        for notebook in notebooks_in(course.source(other)):
            if (released := course.release(other) / notebook.name).is_file():
                places[notebook] = released
    for place, path in sorted(places.items()):
        yield f"course/{place.relative_to(course.root).as_posix()}", path.read_bytes()


def _setting(marks: ClassMarks) -> Setting:
    roster = marks.roster
    namesakes = Counter(map(roster.name, roster.students))
    extensions: dict[str, datetime] = {}
    for who, date in marks.deadlines.later.items():
        row, name = roster.students.get(who), roster.name(who)
        names = [who, *roster.other_ids(who), row and row.email, name if namesakes[name] == 1 else ""]
        extensions |= {name.casefold(): date for name in names if name}
    return Setting(marks.lab, marks.deadlines.due, extensions)


def _zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("setup.sh", "run_autograder"):
            # Read as text, so that a checkout on Windows gives no carriage returns to bash.
            script = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8")
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100755 << 16  # Unix, and executable
            archive.writestr(entry, script.replace("@PYTHON@", f"3.{sys.version_info.minor}"))
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def _requirements() -> dict[str, bytes]:
    """Return two files for pip. Another NumPy might draw other cases, so the second has the versions in use."""
    needed, versions = [one for one in metadata.requires("mlcourse") or () if "extra ==" not in one], []
    for name in (re.split(r"[^\w.-]", one)[0] for one in needed):
        with suppress(metadata.PackageNotFoundError):
            versions.append(f"{name}=={metadata.version(name).partition('+')[0]}")
    return {"requirements.txt": "\n".join(needed).encode(), "versions.txt": "\n".join(versions).encode()}


def _own_files() -> Iterator[tuple[str, bytes]]:
    """Yield the running mlcourse, laid out as it is when installed."""
    folders = {
        "": PACKAGE,
        "notebooks/": labs.folder_of(solutions=False),
        "solutions/": labs.folder_of(solutions=True),
    }
    for place, folder in folders.items():
        for name, path in files_by_name(folder).items():
            yield f"mlcourse/{place}{name}", Path(path).read_bytes()
