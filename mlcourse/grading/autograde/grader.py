"""Marking many students' work at once, and storing each one's marked copies, marks and record, in that order."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.nbgraderformat import SchemaTooOldError
from nbgrader.preprocessors import SaveCells

from mlcourse.errors import UserError
from mlcourse.files import files_by_name, files_in, write_atomic
from mlcourse.grading.autograde.fingerprint import Contents, Fingerprints, digest
from mlcourse.grading.progress_bar import with_progress
from mlcourse.grading.store.course import QUIET, Course
from mlcourse.grading.store.database import Database
from mlcourse.grading.store.grades import Shown
from mlcourse.grading.store.marked_copies import Work, work_in
from mlcourse.grading.store.writing import MarkWriter, describe
from mlcourse.marking.exam import Exam
from mlcourse.marking.lab import Key, Lab
from mlcourse.marking.notebook.adapting import PRIVATE, load_checks
from mlcourse.marking.notebook.cells import cells_of, landmarks
from mlcourse.marking.notebook.outputs import brought_up_to_date, notice
from mlcourse.marking.notebook.release import ReleaseExporter
from mlcourse.marking.notebook.template import Template, Unloaded, find_checks
from mlcourse.marking.record import Record
from mlcourse.marking.runner import sandbox
from mlcourse.marking.runner.limits import Limits
from mlcourse.marking.runner.process import Conditions, MachineTrouble
from mlcourse.marking.submission import Marked, MarkingJob, failures, mark

_IMPORTS = re.compile(r"(?m)^[ \t]*(?:from +(\w+)|import +([\w., ]+))|No module named '(\w+)")


class Grader:
    """One lab of one course. Making it describes the lab in the gradebook, so hold the course's lock."""

    def __init__(self, course: Course, lab: Lab) -> None:
        self.course, self.lab, self.name = course, lab, lab.name
        self.prints, self.job = Fingerprints(course, lab), load_job(course, lab)
        with Database(course) as db:
            describe(db, lab.name, {one.name: (one.cells, one.metadata) for one in self.job.templates})

    def refusal(self) -> str:
        """Return why no student's code may be run here, if that is so."""
        return "" if self.job.conditions.allow_running() else sandbox.REFUSAL

    def rehearse(self) -> list[str]:
        """Return a warning if the instructor's own notebooks lose marks."""
        try:
            failing = ", ".join(one.name for one in failures(self.job, self.lab.source))
        except MachineTrouble:  # The students' work will say so.
            return []
        advice = "Questions are marked by the keys that were last released with nbgrader generate_assignment."
        return (
            [f"The answers in {self.lab.source} do not themselves pass {failing}. {advice}"]
            if failing
            else []
        )

    def mark_all(self, students: Sequence[str], *, show_progress: bool = False) -> list[str]:
        """Mark and store their work, and return those held back through no fault of their own."""
        held_back = []
        with Database(self.course) as db, ThreadPoolExecutor(_cores()) as pool:
            try:
                writer, finished = MarkWriter(db, self.name), _as_finished(pool, self._mark, students)
                if show_progress:
                    finished = iter(with_progress(finished, "Marking", len(students)))
                for student, marked in finished:
                    if marked.record.held_back:
                        self.course.hold_back(self.name, [student], marked.record.held_back)
                        held_back.append(student)
                    else:
                        self._store(student, marked, writer)
            finally:
                self.job.conditions.cancelled.set()
                pool.shutdown(cancel_futures=True)
        return held_back

    def refresh(self, students: Sequence[str]) -> None:
        """Put the marked copies and the gradebook back in step with work that need not be run again."""
        with Database(self.course) as db:
            writer = MarkWriter(db, self.name)
            for student in students:
                if record := self.course.record(self.name, student):
                    names = [] if record.unreadable else self.lab.notebooks
                    copies = {name: self._copy(student, name).read_text(encoding="utf-8") for name in names}
                    self._store(
                        student,
                        Marked(record, copies),
                        writer,
                        "put back in step with the work as it was marked",
                    )

    def _mark(self, student: str) -> Marked:
        folder = self.course.submitted(self.name, student)
        try:
            work = digest((contents := self.prints.contents(student)).own)
            marked = mark(self.job, folder, files_in(folder))
            marked.record.imports = _imports(marked, contents)
        except UserError:
            raise
        except Exception as error:
            # Whatever it was, it must not stop the class or turn into a mark. It is tried again next time.
            cause = f"marking it failed with {type(error).__name__}: {error}"
            return Marked(Record(held_back=cause[:300].removesuffix(".")))
        marked.record.fingerprint = self.prints.of_marks(work, marked.record.imports)
        marked.record.unconfined = self.job.conditions.policy == "off" and not marked.record.unreadable
        return marked

    def _store(self, student: str, marked: Marked, writer: MarkWriter, why: str = "") -> None:
        """The record goes last, and is spoilt first: until it is there, the next run does this student again."""
        record, before = marked.record, self.course.record(self.name, student)
        contents = self.prints.contents(student)
        if before:
            self.course.hold_back(self.name, [student], "marking it was interrupted")
        is_new = before is None and not self.prints.has_copies(student)
        work = {} if record.unreadable and is_new else self._write_copies(student, marked, contents)
        modules = digest({name: path for name, path in contents.own.items() if name.endswith(".py")})
        shown = {key: Shown(one.basis(modules), one.commented_in) for key, one in work.items()}
        writer.write(student, record, shown, why or _why(record, before))
        record.setting = self.prints.of_copy(contents)
        record.save(self.course.record_path(self.name, student))

    def _write_copies(self, student: str, marked: Marked, contents: Contents) -> dict[Key, Work]:
        files, work = {name: Path(path) for name, path in contents.own.items()}, dict[Key, Work]()
        for template in self.job.templates_for(marked.record):
            if cause := marked.record.unreadable:
                copy = notice(
                    f"The latest submission could not be read, so it has no mark: {cause}.", template
                )
            else:
                copy = brought_up_to_date(marked.notebooks[template.name], template, files)
                work |= work_in(template.name, cells_of(json.loads(copy), any_size=True))
            write_atomic(self._copy(student, template.name), copy)
        for receipt in map(Path, contents.receipts.values()):  # The exchange needs them to return feedback.
            write_atomic(self.course.autograded(self.name, student) / receipt.name, receipt.read_bytes())
        return work

    def _copy(self, student: str, notebook: str) -> Path:
        return self.course.autograded(self.name, student) / f"{notebook}.ipynb"


def _imports(marked: Marked, contents: Contents) -> list[str]:
    """Return the packages that the work asks for, so that it is marked again when one is installed or upgraded."""
    cells = [cell for copy in marked.notebooks.values() for cell in cells_of(json.loads(copy), any_size=True)]
    texts = [cell.source for cell in cells if cell.kind == "code"] + [
        one.message for one in marked.record.answers
    ]
    texts += [
        Path(path).read_text("utf-8", "replace")
        for name, path in contents.own.items()
        if name.endswith(".py")
    ]
    found = (
        part for text in texts for groups in _IMPORTS.findall(text) for part in "".join(groups).split(",")
    )
    names = {re.split(r"\W", part.strip())[0] for part in found} - sys.stdlib_module_names - {"", "mlcourse"}
    return sorted(names)[:100]


def _why(record: Record, before: Record | None) -> str:
    if before is None or not before.fingerprint:
        return "graded"
    if before.fingerprint.partition(":")[2] == record.fingerprint.partition(":")[2]:
        return "graded again: the same work, with the lab, its settings or the software as they now are"
    return "graded again: the work changed" if ":" in before.fingerprint else "graded again"


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(usable + 1, 8)  # one more, to fill the pauses; past eight, the judging cannot keep up


def _as_finished(
    pool: ThreadPoolExecutor, work: Callable[[str], Marked], students: Sequence[str]
) -> Iterator[tuple[str, Marked]]:
    """Only a few results are held at a time, however large the class."""
    waiting = iter(students)
    running: dict[Future[Marked], str] = {}
    while True:
        running |= {
            pool.submit(work, student): student for student in islice(waiting, 2 * _cores() - len(running))
        }
        if not running:
            return
        # The timeout lets Ctrl-C through on Windows.
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()


def load_job(course: Course, lab: Lab) -> MarkingJob:
    """Return all that marking needs. A lab that has been released keeps the keys that its students were given."""
    name, source = lab.name, lab.source
    templates = [_template(course, name, lab.path(notebook)) for notebook in lab.notebooks]
    for template in templates:
        if lab.is_exam:  # Each version has its own tasks under these names.
            template.checks = find_checks(template.cells, lambda name: Unloaded(name, name))
        else:
            load_checks(template, source, lab.released.get(template.name))
    exam = Exam(course.exam(name), templates[0]) if lab.is_exam else None
    limits = Limits.from_config(course.config)
    return MarkingJob(
        templates=templates,
        conditions=Conditions(
            limits, [course.root], policy=sandbox.policy(course.root, course.secret, limits)
        ),
        secret=course.secret,
        files=files_given(source, [PRIVATE, *course.directory.ignore]),
        editable=course.config.Autograde.get("exclude_overwriting", {}).get(name, ()),
        other_labs={
            other: landmarks(course.read_lab(other).cells) for other in course.labs() if other != name
        },
        exam=exam,
    )


def files_given(source: Path, ignored: Sequence[str]) -> dict[str, Path]:
    """Return the files that nbgrader releases beside a lab's notebooks, by their paths within it."""
    return {
        name: Path(path)
        for name, path in files_by_name(source).items()
        if not any(fnmatch(part, pattern) for part in name.split("/") for pattern in ("*.ipynb", *ignored))
    }


def _template(course: Course, lab: str, path: Path) -> Template:
    """Return the notebook as nbgrader would store it in the gradebook: answers blanked, hidden tests still in."""
    generator = GenerateAssignment(course.directory, config=course.config.copy(), log=QUIET)
    exporter = ReleaseExporter(parent=generator, config=generator.config)
    for step in generator.preprocessors:
        if step is SaveCells or str(step).endswith(".SaveCells"):
            break
        exporter.register_preprocessor(step)
    resources = {
        "nbgrader": {"assignment": lab, "notebook": path.stem},
        "metadata": {"path": str(path.parent)},
    }
    try:
        source = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)  # type: ignore[no-untyped-call]
        blank = json.loads(exporter.from_notebook_node(source, resources)[0])
    except Exception as error:
        cause = str(error.__context__ or error).split("\n")[0]
        remedy = (
            f" Run: nbgrader update {path}"
            if isinstance(error.__context__ or error, SchemaTooOldError)
            else ""
        )
        raise UserError(f"nbgrader cannot use {path}: {cause}{remedy}") from error
    return Template(path.stem, cells_of(blank), blank["metadata"], worked=cells_of(source))
