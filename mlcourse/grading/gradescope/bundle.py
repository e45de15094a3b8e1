"""Writing a lab's autograder zip: the two scripts, mlcourse itself, and the part of the course that marks the lab."""

import io
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.autograde.batch import Grader
from mlcourse.grading.deadlines import extended_to
from mlcourse.grading.gradescope import setting
from mlcourse.grading.gradescope.wheel import versions, wheel
from mlcourse.grading.results import late
from mlcourse.grading.results.marks import ClassMarks
from mlcourse.grading.store.course import STAMP, Course
from mlcourse.marking.notebook.choose import files_in
from mlcourse.text import number


def write_autograder(course: Course, lab: str) -> str:
    """Returns what to tell the instructor."""
    if course.is_exam(lab):
        raise UserError(
            f"{lab} is an exam, and an autograder would tell students which of their answers are right."
        )
    with course.lock():
        grader = Grader(course, lab)
        if failures := grader.rehearse():
            raise UserError(f"{' '.join(failures)} No autograder was written.")
        with course.gradebook() as gradebook:
            marks = ClassMarks(course, lab, gradebook)
        points = sum(cell.out_of for cell in marks.cells if not cell.by_hand)
        if not points:
            raise UserError(f"{lab} has no automatic marks, so an autograder would have nothing to do.")
        files = dict([wheel(), *_course_files(course, lab)])
    files |= {"versions.txt": versions().encode(), setting.FILE: _setting(marks).text().encode()}
    path = course.results(lab) / "autograder.zip"
    write_atomic(path, _zipped(files))
    lines = [
        f"Wrote {path}. It holds the answers and the course's secret, so keep it from students.",
        f"Upload it to a Gradescope programming assignment, with {number(points)} autograder points.",
    ]
    if by_hand := [f"{cell.name} ({number(cell.out_of)})" for cell in marks.cells if cell.by_hand]:
        lines.append(f"Turn on manual grading there for the written answers: {', '.join(by_hand)}.")
    lines.append(late.described(marks.policy))
    if grader.lab.conditions.limits.require_sandbox:
        lines.append(
            "c.Limits.require_sandbox is set, so nothing will be marked unless bubblewrap works there."
        )
    return "\n".join(
        [*lines, "After any change to the lab, its settings or its extensions, upload a new zip."]
    )


def _course_files(course: Course, lab: str) -> Iterator[tuple[str, bytes]]:
    """No marks and no student's work. Python files at the top are the settings, and what they may import."""
    own = [course.root / STAMP, *course.root.glob("*.py"), *files_in(course.source(lab))]
    places = {path: path for path in [*own, *course.release(lab).glob("*.ipynb")]}
    # The other labs, without their answers, let it say which was handed in by mistake.
    for other in set(course.labs()) - {lab}:
        for notebook in course.source(other).glob("*.ipynb"):
            if (released := course.release(other) / notebook.name).is_file():
                places[notebook] = released
    for place, path in sorted(places.items()):
        yield f"course/{place.relative_to(course.root).as_posix()}", path.read_bytes()


def _setting(marks: ClassMarks) -> setting.Setting:
    due, roster = marks.ledger.due, marks.roster
    if due is None:
        return setting.Setting(marks.lab)
    namesakes = Counter(map(roster.name, roster.students))
    extensions: dict[str, str] = {}
    for who, date in extended_to(marks.course, marks.lab, due, roster).items():
        row, name = roster.students.get(who), roster.name(who)
        names = [who, *roster.other_ids(who), row and row.email, name if namesakes[name] == 1 else ""]
        extensions |= {name.casefold(): date.isoformat() for name in names if name}
    return setting.Setting(marks.lab, due.isoformat(), extensions)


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
