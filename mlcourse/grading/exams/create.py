"""What `mlcourse exam` does. An exam once set is only ever added to."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path

from mlcourse.checking import Kind
from mlcourse.content.twist import Twist
from mlcourse.errors import UserError
from mlcourse.files import write_atomic
from mlcourse.grading.exams import notebooks
from mlcourse.grading.exams.plan import ExamPlan, plan_for
from mlcourse.grading.exams.printing import printed
from mlcourse.grading.store.course import EXAM, Course
from mlcourse.marking.exam import key_path
from mlcourse.marking.exam_key import ExamQuestion, ExamVersion
from mlcourse.text import counted

MAX_VERSIONS = 3000
NEIGHBOURS = 4  # versions in a row that share no answer, where the kind has enough
REDRAWS = 20
PAPERS_IN_A_FILE = 100


def set_exam(
    course: Course,
    name: str,
    count: int,
    *,
    labs: str | None = None,
    minutes: int = 50,
    kinds: str | None = None,
    written: Path | None = None,
) -> str:
    """Write whatever is not there yet, and say what the exam holds."""
    if not 1 <= count <= MAX_VERSIONS:
        raise UserError(f"--versions must be from 1 to {MAX_VERSIONS:,}.")
    if not 1 <= minutes <= 600:
        raise UserError("--minutes must be from 1 to 600.")
    folder = course.exam(name)
    with course.lock():
        _refuse_a_bad_name(course, name)
        plan = plan_for(name, labs, minutes, kinds, written, _seed(course, name))
        settings = json.dumps(
            {"minutes": minutes, "drawn": [one.name for one in plan.drawn], "written": plan.written}
        )
        if (folder / EXAM).exists() and (folder / EXAM).read_text(encoding="utf-8") != settings:
            raise UserError(
                f"{name} is already set, with other questions, and nothing was changed. Choose another name or, "
                f"if nobody has seen it, delete {folder} and {course.source(name)}."
            )
        versions = list(_versions(course, plan, count))
        write_atomic(folder / EXAM, settings)
        for version in versions:
            _write(folder, plan, version)
        for start in range(0, len(versions), PAPERS_IN_A_FILE):
            some = versions[start : start + PAPERS_IN_A_FILE]
            write_atomic(folder / f"papers-from-{start + 1:03}.html", printed(plan, some, with_answers=False))
        if not (outline := course.source(name) / f"{name}.ipynb").exists():
            write_atomic(outline, notebooks.outline(plan))
    return _summary(plan, len(versions), folder)


def _refuse_a_bad_name(course: Course, name: str) -> None:
    if not re.fullmatch(r"(?!\d+$)[A-Za-z0-9][A-Za-z0-9_-]{0,39}", name) or name.lower() == "term":
        raise UserError(
            "Name the exam with up to 40 letters, digits, - and _, such as midterm. It cannot be term."
        )
    same = [lab for lab in course.labs() if lab.lower() == name.lower()]
    if same and (same != [name] or not course.is_exam(name)):
        raise UserError(f"The course already has {same[0]}, so please choose another name.")


def _seed(course: Course, *place: object) -> int:
    """Hashed, so that nobody can work back from one version to the secret, or on to another."""
    return int.from_bytes(hashlib.sha256(repr((course.secret, *place)).encode()).digest()[:16])


def _versions(course: Course, plan: ExamPlan, count: int) -> Iterator[ExamVersion]:
    folder, latest = course.exam(plan.name), list[ExamVersion]()
    for number in range(1, max(count, len(list(folder.glob("keys/*.json")))) + 1):
        if key_path(folder, number).exists():
            version = ExamVersion.load(key_path(folder, number))
        else:
            taken = {item.solution for other in latest for item in other.items}
            items = [_draw(kind, _seed(course, plan.name, number), taken) for kind in plan.drawn]
            code = base64.b32encode(_seed(course, plan.name, number, "code").to_bytes(16))[:8].decode()
            version = ExamVersion(number, code, items)
        latest = [*latest, version][1 - NEIGHBOURS :]
        yield version


def _draw(kind: Kind | Twist, seed: int, taken: set[str]) -> ExamQuestion:
    for attempt in range(REDRAWS):
        try:
            if isinstance(kind, Kind):
                item = ExamQuestion.of_a_question(kind.draw([seed, attempt]))
            else:
                item = ExamQuestion.of_a_twist(kind.draw([seed, attempt]), seed)
        except Exception as error:  # An instructor's own generator may do anything.
            raise UserError(f"{kind.name} could not be drawn, so nothing was written: {error}") from error
        if item.solution not in taken:
            break
    return item


def _write(folder: Path, plan: ExamPlan, version: ExamVersion) -> None:
    stem = f"{plan.name}_v{version.number:03}"
    makers = {
        key_path(folder, version.number): version.as_json,
        folder / "students" / f"{stem}.ipynb": lambda: notebooks.for_a_student(plan, version),
        folder / "worked" / f"{stem}.ipynb": lambda: notebooks.worked_copy(plan, version),
        folder / "print" / f"{stem}-paper.html": lambda: printed(plan, [version], with_answers=False),
        folder / "print" / f"{stem}-mark-scheme.html": lambda: printed(plan, [version], with_answers=True),
    }
    for path, make in makers.items():
        if not path.exists():
            write_atomic(path, make())


def _summary(plan: ExamPlan, count: int, folder: Path) -> str:
    questions = [
        *((one.name, one.marks) for one in plan.drawn),
        *((one.name, one.marks) for one in plan.written),
    ]
    lines = [
        f"{plan.name}: {counted(count, 'version')}, {notebooks.marks_in_words(plan.marks)}, "
        f"an estimated {plan.minutes_needed:g} of its {plan.minutes} minutes.",
        *(f"  {number:>2}. {name} ({marks:g})" for number, (name, marks) in enumerate(questions, 1)),
        "",
        f"In {folder}:",
        "  students/  a notebook for each version: hand out only these",
        "  worked/    the same, answered",
        "  print/     each paper and mark scheme; papers-from-001.html has the papers together",
        "  keys/      what marks them: keep it",
        f"Afterwards: mlcourse grade {plan.name} DOWNLOAD",
    ]
    return "\n".join(lines)
