"""What `mlcourse exam` does. The keys of an exam, once set, are only ever added to."""

import base64
import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from textwrap import indent
from typing import Any

import numpy as np

from mlcourse.bank import Bank, is_beyond, what_it_tests
from mlcourse.checking import Kind
from mlcourse.checking.dice import ExamSeed
from mlcourse.content.twist import Twist
from mlcourse.errors import UserError
from mlcourse.files import load_json, write_atomic
from mlcourse.grading.exams import notebooks
from mlcourse.grading.exams.lms_quiz import write_quizzes
from mlcourse.grading.exams.plan import ExamPlan, Syllabus, new_plan, plan_as_set
from mlcourse.grading.exams.written import read_text, read_written
from mlcourse.grading.pages import template
from mlcourse.grading.progress_bar import with_progress
from mlcourse.grading.store.course import EXAM, Course, Resit
from mlcourse.grading.store.create import refuse_a_bad_name
from mlcourse.marking import part_marks
from mlcourse.marking.exam_key import ExamQuestion, ExamVersion, key_path
from mlcourse.tables import Sheet
from mlcourse.text import counted

MAX_VERSIONS = 3000
NEIGHBOURS = 4  # versions in a row that share no answer, where the kind has enough
REDRAWS = 20
SAMPLE = 30  # draws of a kind, from which to tell what a guess would earn
PAPERS_IN_A_FILE = 100


def set_exam(
    course: Course,
    name: str,
    count: int | None,
    minutes: int | None = None,
    written: Path | None = None,
    cover: Path | None = None,
    *,
    resit: str | None = None,
    cap: float | None = None,
    **coverage: Any,
) -> str:
    """Write the exam and say what it holds. Without a count, a new exam is only shown. `coverage` is a Syllabus."""
    if count is not None and not 1 <= count <= MAX_VERSIONS:
        raise UserError(f"--versions must be from 1 to {MAX_VERSIONS:,}.")
    if minutes is not None and not 1 <= minutes <= 600:
        raise UserError("--minutes must be from 1 to 600.")
    syllabus = Syllabus(Bank(course.taught()), **coverage)
    with course.lock():
        if not course.is_exam(name):
            refuse_a_bad_name(course, name)
        folder, outline = course.exam(name), course.source(name) / f"{name}.ipynb"
        questions, unprinted = read_written(written) if written else ([], "")
        terms, stored = _resit(course, name, resit, cap), _stored(course, name)
        asks_no_more = not any([count, minutes, written, cover, *coverage.values()])
        if course.is_exam(name) and (resit or cap) and asks_no_more:
            write_atomic(folder / EXAM, json.dumps(stored | vars(terms)))
            return terms.described() or f"{name} counts as an exam of its own."
        if course.outside_maximum(name):
            raise UserError(f"{name} was set elsewhere, so it takes only --resit and --cap.")
        if course.is_exam(name):
            plan = plan_as_set(name, stored, syllabus, outline)
            is_reworded = written and [list(one) for one in questions] != stored["written"]
            if not plan or is_reworded or minutes not in (None, plan.minutes):
                raise UserError(
                    f"{name} is already set, with other questions, and nothing was changed. Correct it in {outline}, "
                    f"choose another name or, if nobody has seen it, delete {folder} and {outline.parent}."
                )
        else:
            first = _stored(course, terms.resit_of) if terms.resit_of else {}
            if first.get("drawn") and not (syllabus.labs or syllabus.kinds):
                syllabus = Syllabus(syllabus.bank, kinds=",".join(first["drawn"]))
                minutes = minutes or first["minutes"]
            plan = new_plan(name, syllabus, minutes or 50, questions, _seed(course, name))
            covers = [syllabus.bank.find_labs(syllabus.labs), syllabus.quiz, syllabus.beyond]
            stored = {"minutes": plan.minutes, "drawn": [one.name for one in plan.drawn]}
            stored |= {
                "written": questions,
                "syllabus": None if syllabus.kinds else covers,
                "part_marks": True,
            }
        plan = replace(plan, cover=read_text(cover).strip()) if cover else plan
        versions = list(with_progress(_versions(course, plan, count or 1), "Drawing", count or 1))
        said = [*_described(plan, unprinted), *filter(None, [terms.described()])]
        if count is None and not course.is_exam(name):
            return "\n".join([*said, "", *_preview(plan, versions, folder)])
        files = _write(plan, versions, stored | vars(terms), folder, outline)
        return "\n".join([f"{name} has {counted(len(versions), 'version')}.", *said, "", *files])


def _stored(course: Course, name: str) -> dict[str, Any]:
    return load_json(course.exam(name) / EXAM, dict[str, Any], "restore it") or {}


def _resit(course: Course, name: str, typed: str | None, cap: float | None) -> Resit:
    """Return which exam this one counts in place of, and its cap. What is not given stays as it was."""
    was = Resit() if typed == "none" else course.resit(name)
    exam = course.lab(typed) if typed and typed != "none" else was.resit_of
    if exam and (not course.is_exam(exam) or name in (exam, *course.replaced_by(exam))):
        raise UserError(f"--resit must name an earlier exam, and {exam} is not one.")
    if cap is not None and not (exam and 1 <= cap <= 100):
        raise UserError("--cap goes with --resit, and is a percentage from 1 to 100, as in --cap 40.")
    return Resit(exam, cap or was.cap)


def _seed(course: Course, *place: object) -> int:
    """Hash the secret, so that nobody can work back from one version to it, or on to another."""
    return int.from_bytes(hashlib.sha256(repr((course.secret, *place)).encode()).digest()[:16])


def _versions(course: Course, plan: ExamPlan, count: int) -> Iterator[ExamVersion]:
    folder, latest, paper = course.exam(plan.name), list[ExamVersion](), _seed(course, plan.name)
    stored = [int(path.stem) for path in folder.glob("keys/*.json") if path.stem.isdigit()]
    for number in range(1, max([count, *stored]) + 1):
        if key_path(folder, number).exists():
            version = ExamVersion.load(key_path(folder, number))
        else:
            items, seed = [], ExamSeed(paper, _seed(course, plan.name, number), 0)
            for index, kind in enumerate(plan.drawn):
                try:
                    scheme = latest[0].items[index].scheme if latest else _scheme(plan, kind, paper)
                    items.append(_draw(kind, seed, scheme, {other.items[index].solution for other in latest}))
                except Exception as error:  # An instructor's own generator may do anything.
                    raise UserError(
                        f"{kind.name} could not be drawn, so nothing was written: {error}"
                    ) from error
            code = base64.b32encode(_seed(course, plan.name, number, "code").to_bytes(16))[:8].decode()
            version = ExamVersion(number, code, items)
        latest = [*latest, version][1 - NEIGHBOURS :]
        yield version


def _scheme(plan: ExamPlan, kind: Kind | Twist, paper: int) -> dict[str, Any]:
    """Return what part marks need to know of a kind, which is the same for every version."""
    if not plan.part_marks:
        return {}
    if isinstance(kind, Twist):
        return {"original": "" if kind.exercise else kind.original}
    answers = [kind.draw(ExamSeed(paper, number, 0)).question.answer for number in range(SAMPLE)]
    return part_marks.guessing(answers) | {"credit": dict(kind.credit)}


def _draw(kind: Kind | Twist, seed: ExamSeed, scheme: dict[str, Any], taken: set[str]) -> ExamQuestion:
    for attempt in range(REDRAWS):
        if isinstance(kind, Kind):
            item = ExamQuestion.of_a_question(kind.draw(seed._replace(attempt=attempt)), scheme)
        else:
            item = ExamQuestion.of_a_twist(kind.draw(seed._replace(attempt=attempt)), seed.version, scheme)
        if item.solution not in taken:
            break
    return item


def _printed(plan: ExamPlan, versions: list[ExamVersion], *, with_answers: bool) -> str:
    """Make a page that prints on A4 and fetches nothing. Each version starts on a new sheet."""
    return template("paper.html").render(
        plan=plan,
        versions=versions,
        with_answers=with_answers,
        rule=part_marks,
        typed=lambda wrong: np.round(wrong, 3).tolist(),
    )


def _preview(plan: ExamPlan, versions: list[ExamVersion], folder: Path) -> Iterator[str]:
    for ending, with_answers in (("paper", False), ("mark-scheme", True)):
        path = folder.with_name(f"{plan.name}-draft-{ending}.html")
        write_atomic(path, _printed(plan, versions, with_answers=with_answers))
        yield f"Read {path}"
    yield "Nothing is set yet. To set it, add --versions N. To change the questions, edit and add this too:"
    yield f"  --kinds {','.join(one.name for one in plan.drawn)}"


def _write(
    plan: ExamPlan, versions: list[ExamVersion], stored: dict[str, Any], folder: Path, outline: Path
) -> Iterator[str]:
    """Write every file. Notebooks that are there already are kept, unless the exam has since been corrected."""
    printed = [plan.cover, plan.written, [(one.title, float(one.marks)) for one in plan.drawn]]
    edition = hashlib.sha256(json.dumps(printed).encode()).hexdigest()[:16]
    is_corrected = stored.get("edition", edition) != edition
    write_atomic(folder / EXAM, json.dumps(stored | {"cover": plan.cover}))
    if not outline.exists():
        write_atomic(outline, notebooks.outline(plan))
    for version in with_progress(versions, "Writing", len(versions)):
        stem = f"{plan.name}_v{version.number:03}"
        if not key_path(folder, version.number).exists():
            write_atomic(key_path(folder, version.number), version.as_json())
        for place, printed_as, worked in (("students", "paper", False), ("worked", "mark-scheme", True)):
            if not (path := folder / place / f"{stem}.ipynb").exists() or is_corrected:
                write_atomic(path, notebooks.notebook(plan, version, worked=worked))
            page = _printed(plan, [version], with_answers=worked)
            write_atomic(folder / "print" / f"{stem}-{printed_as}.html", page)
    for start in range(0, len(versions), PAPERS_IN_A_FILE):
        some = versions[start : start + PAPERS_IN_A_FILE]
        write_atomic(folder / f"papers-from-{start + 1:03}.html", _printed(plan, some, with_answers=False))
    names = [f"{n}. {item.name}" for n, item in enumerate(versions[0].items, 1) if item.key]
    rows = [[str(one.number), one.code, *(item.answer for item in one.items if item.key)] for one in versions]
    write_atomic(folder / "answers.csv", Sheet([["version", "code", *names], *rows], bom=True).to_bytes())
    left_out = write_quizzes(plan, versions, folder / "lms")
    write_atomic(folder / EXAM, json.dumps(stored | {"cover": plan.cover, "edition": edition}))
    yield f"In {folder}:"
    yield "  students/    a notebook for each version: hand out only these"
    yield "  worked/      the same, answered"
    yield "  print/       each paper and mark scheme; papers-from-001.html has the papers together"
    yield "  answers.csv  the answers, a row for each version"
    yield "  lms/         the exam as a quiz, in moodle.xml and canvas.zip"
    yield from (f"               without {line}" for line in left_out)
    yield "  keys/        what marks them: keep it"
    if is_corrected:
        yield "The exam has been corrected, so its notebooks and papers were all written afresh."
    yield f"Afterwards: mlcourse grade {plan.name} DOWNLOAD"


def _described(plan: ExamPlan, unprinted: str) -> Iterator[str]:
    marks = counted(plan.marks, "mark")
    yield f"{marks}, in an estimated {plan.minutes_needed:g} of its {plan.minutes} minutes:"
    for number, one in enumerate(plan.drawn, 1):
        yield f"  {number:>2}. {one.name:<26}{one.marks:>3g}  {what_it_tests(one):<16}{one.title}"
    for number, question in enumerate(plan.written, len(plan.drawn) + 1):
        yield f"  {number:>2}. {question.name:<26}{question.marks:>3g}  written. Candidates see:"
        yield indent(f"{question.title}\n{question.wording}".strip(), "      | ", lambda _: True)
    if unprinted:
        yield f"This is above the first question, and is not printed:\n{indent(unprinted, '      ')}"
    if any(map(is_beyond, plan.drawn)):
        yield "* goes beyond the lectures."
