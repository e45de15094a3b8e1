"""Writing a lab's autograder zip: the two scripts, mlcourse itself, and the part of the course that marks the lab."""

import base64
import hashlib
import io
import json
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from mlcourse import labs
from mlcourse.errors import UserError
from mlcourse.files import files_in, write_atomic
from mlcourse.grading.autograde.batch import refuse_if_unsound
from mlcourse.grading.autograde.grader import Grader
from mlcourse.grading.gradescope.run import SETTING, Setting
from mlcourse.grading.results.marks import ClassMarks
from mlcourse.grading.store.course import STAMP, Course
from mlcourse.labs import notebooks_in
from mlcourse.marking.runner.sandbox import PACKAGE
from mlcourse.text import csv_text, number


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
        files = dict([wheel(), *_course_files(course, lab)])
    files |= {"versions.txt": versions().encode(), SETTING: json.dumps(vars(_setting(marks))).encode()}
    path = course.results(lab) / "autograder.zip"
    write_atomic(path, _zipped(files, "setup.sh", "run_autograder"))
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
    due, roster = marks.deadlines.due, marks.roster
    if due is None:
        return Setting(marks.lab)
    namesakes = Counter(map(roster.name, roster.students))
    extensions: dict[str, str] = {}
    for who, date in marks.deadlines.later.items():
        row, name = roster.students.get(who), roster.name(who)
        names = [who, *roster.other_ids(who), row and row.email, name if namesakes[name] == 1 else ""]
        extensions |= {name.casefold(): date.isoformat() for name in names if name}
    return Setting(marks.lab, due.isoformat(), extensions)


def _zipped(files: dict[str, bytes], *scripts: str) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in scripts:
            # Read as text, so that a checkout on Windows gives no carriage returns to bash.
            script = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8")
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100755 << 16  # Unix, and executable
            archive.writestr(entry, script.replace("@PYTHON@", f"3.{sys.version_info.minor}"))
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def wheel() -> tuple[str, bytes]:
    """Return the name and contents of a wheel made from the running mlcourse's own files."""
    version = metadata.version("mlcourse")
    about = f"mlcourse-{version}.dist-info"
    headers = ["Metadata-Version: 2.1", "Name: mlcourse", f"Version: {version}"]
    headers += [f"Requires-Python: {metadata.metadata('mlcourse')['Requires-Python']}"]
    headers += [f"Requires-Dist: {requirement}" for requirement in _requirements()]
    files = dict(_files()) | {
        f"{about}/METADATA": "\n".join([*headers, ""]).encode(),
        f"{about}/WHEEL": b"Wheel-Version: 1.0\nGenerator: mlcourse\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{about}/entry_points.txt": b"[console_scripts]\nmlcourse = mlcourse.cli:main\n",
    }
    record = [[name, _checksum(data), str(len(data))] for name, data in files.items()]
    files[f"{about}/RECORD"] = csv_text([*record, [f"{about}/RECORD", "", ""]]).encode()
    return f"mlcourse-{version}-py3-none-any.whl", _zipped(files)


def versions() -> str:
    """Return constraints for pip. Another NumPy might draw other cases, or run an answer differently."""
    lines = []
    for requirement in _requirements():
        name = re.split(r"[^\w.-]", requirement)[0]
        with suppress(metadata.PackageNotFoundError):
            lines.append(f"{name}=={metadata.version(name).partition('+')[0]}\n")
    return "".join(lines)


def _requirements() -> list[str]:
    return [
        requirement for requirement in metadata.requires("mlcourse") or () if "extra ==" not in requirement
    ]


def _files() -> Iterator[tuple[str, bytes]]:
    folders = {
        "mlcourse": PACKAGE,
        "mlcourse/notebooks": labs.folder_of(solutions=False),
        "mlcourse/solutions": labs.folder_of(solutions=True),
    }
    for place, folder in folders.items():
        for path in sorted(folder.rglob("*")):
            parts = path.relative_to(folder).parts
            if path.is_file() and not any(part.startswith(".") or part == "__pycache__" for part in parts):
                yield "/".join([place, *parts]), path.read_bytes()


def _checksum(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
