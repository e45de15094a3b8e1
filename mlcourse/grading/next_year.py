"""What `mlcourse init NEXT --from LAST` does. It copies what the instructor made, and only reads LAST."""

import json
import shutil
from pathlib import Path
from typing import Any

from nbgrader.converters import NbGraderException

from mlcourse import labs
from mlcourse.errors import UserError
from mlcourse.files import any_length, write_atomic
from mlcourse.grading.desk.rubrics import own_path
from mlcourse.grading.roster.redact import Redactor
from mlcourse.grading.store.course import CONFIG, EXAM, Course
from mlcourse.grading.store.create import create_course, edition, write_stamp
from mlcourse.grading.store.migrate import editions_of
from mlcourse.text import listed

IMPROVED = "improved"  # where the new edition of an edited lab is put, to compare with
SHARED = "nbgrader_config.json"
NEWS = {
    "edited": "Kept with your edits: {}.",
    "own": "Your own labs: {}.",
    "improved": "Improved in this release of mlcourse, and brought up to date as you had not edited them: {}.",
    "both": f"Improved in this release too, but your edits stand. Compare with the copies in {IMPROVED}/: {{}}.",
    "new": "New in this release: {}.",
    "deleted": "Left out, as you had deleted them: {}.",
    "failing": "Not released, as they cannot be marked as they stand: {}. nbgrader generate_assignment says why.",
    "cleaned": 'Students were named in these, so the names now read "student" and any saved outputs are gone: {}.',
    "left": "Left behind, as they name students: {}.",
    "look": "These seem to name a student in their code, which was not changed, so please look: {}.",
}


def carry_over(last: Course, root: Path) -> tuple[Course, list[str]]:
    """The new course, and what the instructor should know of it."""
    if root.resolve().is_relative_to(last.source("")):
        raise UserError(f"The new course cannot be inside {last.source('')}.")
    move = _Handover(last)
    course = create_course(root, move.furnish)
    news = [NEWS[kind].format(listed(names)) for kind, names in move.told.items() if names]
    return course, [*news, *(_to_set_again(last, exam) for exam in last.labs() if last.is_exam(exam))]


class _Handover:
    def __init__(self, last: Course) -> None:
        self.last, self.redactor = last, Redactor(last)
        self.told: dict[str, list[str]] = {kind: [] for kind in NEWS}

    def furnish(self, root: Path) -> None:
        self._copy_settings(root)
        course = Course(root)
        _refuse_shared_places(course, self.last)
        kept = [lab for lab in self.last.labs() if not self.last.is_exam(lab)]
        for folder in sorted(self.last.source("").glob("[!.]*")):  # or a header notebook
            if not self.last.is_exam(folder.name):
                self._copy_source(folder, course.source(folder.name))
        write_stamp(root, self._bring_up_to_date(course, kept))
        for lab in self.last.labs():
            if (rubric := own_path(self.last, lab)).exists():
                self._copy_words(rubric, own_path(course, lab))
        for lab in course.labs():
            try:
                course.generate(lab)
            except NbGraderException:
                self.told["failing"].append(lab)

    def _bring_up_to_date(self, course: Course, kept: list[str]) -> dict[str, str]:
        """Returns the edition that each installed lab now rests on."""
        installed, editions = labs.notebooks(solutions=True), editions_of(self.last.stamp)
        self.told["own"] += [lab for lab in kept if lab not in installed]
        for lab, newest in installed.items():
            then, now = editions.get(lab), edition(newest)
            theirs = edition(self.last.source(lab) / newest.name)
            if lab not in kept and then:
                self.told["deleted"].append(lab)
            elif lab not in kept or theirs in (then, now):
                write_atomic(course.source(lab) / newest.name, newest.read_bytes())
                if theirs != now:
                    self.told["improved" if then else "new"].append(lab)
                editions[lab] = now
            else:
                self.told["edited"].append(lab)
                if then != now:
                    write_atomic(course.root / IMPROVED / newest.name, newest.read_bytes())
                    self.told["both"].append(lab)
        return editions

    def _copy_settings(self, root: Path) -> None:
        """With the modules and notes beside them, such as a late policy or an exam's own questions."""
        for path in sorted(path for kind in ("*.py", "*.md", SHARED) for path in self.last.root.glob(kind)):
            self._copy_words(path, root / path.name)
        settings = (root / CONFIG).read_bytes()
        write_atomic(root / CONFIG, settings.replace(bytes(self.last.root), bytes(root.resolve())))

    def _copy_source(self, path: Path, copy: Path) -> None:
        if path.is_dir():
            for inner in sorted(path.glob("[!.]*")):
                if inner.name != "__pycache__":
                    self._copy_source(inner, copy / inner.name)
        elif not path.is_file():
            return
        elif path.suffix == ".ipynb":
            self._copy_notebook(path, copy)
        elif path.suffix != ".py" and (self.redactor.are_in(path.name) or self.redactor.are_in_file(path)):
            self._tell("left", path)
        else:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
            if path.suffix == ".py" and self.redactor.are_in_file(path):
                self._tell("look", path)

    def _copy_notebook(self, path: Path, copy: Path) -> None:
        content = path.read_bytes()
        if self.redactor.are_in(path.stem):
            self._tell("left", path)
            return
        if edition(path):  # or it is damaged, and releasing it will say so
            notebook = json.loads(content)
            if any([self._clean(cell, path) for cell in notebook["cells"]]):  # noqa: C419  # every cell
                content = json.dumps(notebook, indent=1, ensure_ascii=False).encode()
                self._tell("cleaned", path)
        write_atomic(copy, content)

    def _clean(self, cell: dict[str, Any], path: Path) -> bool:
        """Whether it was changed. Code is not, but for its comments: an id such as s2 could be a variable."""
        before, source = dict(cell), "".join(cell["source"])
        if self.redactor.are_in(source):
            lines = source.splitlines(keepends=True)
            is_words = [cell["cell_type"] != "code" or line.lstrip().startswith("#") for line in lines]
            cell["source"] = "".join(
                self.redactor.removed_from(line) if words else line
                for line, words in zip(lines, is_words, strict=True)
            )
            if self.redactor.are_in(cell["source"]):
                self._tell("look", path)
        if any(self.redactor.are_in(_printed(output)) for output in cell.get("outputs", [])):
            cell["outputs"] = []
        return "".join(cell["source"]) != source or cell.get("outputs") != before.get("outputs")

    def _copy_words(self, path: Path, copy: Path) -> None:
        text = path.read_bytes().decode(errors="surrogateescape")
        clean = self.redactor.removed_from if path.suffix == ".md" else self.redactor.removed_from_code
        cleaned = clean(text)
        if self.redactor.are_in(cleaned):
            self._tell("look", path)
        write_atomic(copy, cleaned.encode(errors="surrogateescape"))
        if cleaned != text:
            self._tell("cleaned", path)

    def _tell(self, kind: str, path: Path) -> None:
        root = self.last.root if path.is_relative_to(self.last.root) else path.parent
        name = path.relative_to(root).as_posix()
        self.told[kind] = list(dict.fromkeys([*self.told[kind], name]))


def _printed(output: dict[str, Any]) -> str:
    texts = [text for kind, text in output.get("data", {}).items() if kind.startswith("text/")]
    return "\n".join("".join(text) for text in [*texts, output.get("text", ""), output.get("traceback", "")])


def _refuse_shared_places(course: Course, last: Course) -> None:
    """Or the new course would write over the last one's labs or marks."""
    places = [course.source(""), course.release(""), course.submitted("", ""), course.autograded("", "")]
    url = course.directory.db_url
    places.append(course.root / url.removeprefix("sqlite:///") if url.startswith("sqlite:///") else Path(url))
    if not all(any_length(place).is_relative_to(any_length(course.root)) for place in places):
        raise UserError(
            f"{last.root / CONFIG} keeps the gradebook, or one of nbgrader's folders, outside the course, so the "
            "two years would share it. Put a # before that line while you run this, then give the new course its own."
        )


def _to_set_again(last: Course, exam: str) -> str:
    settings = json.loads((last.exam(exam) / EXAM).read_bytes())
    written = " --written FILE" if settings["written"] else ""
    return (
        f"{exam} came from the old secret. To ask the same with new numbers: mlcourse exam {exam} --versions N "
        f"--minutes {settings['minutes']} --kinds {','.join(settings['drawn'])}{written}"
    )
