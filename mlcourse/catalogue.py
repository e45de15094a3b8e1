"""Which labs a course has, and what each defines in the Python files beside its notebook."""

import json
import re
import runpy
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlcourse import content, labs
from mlcourse.checking import Exercise, Kind, Question
from mlcourse.checking.exercise import as_in_the_notebook
from mlcourse.content.quiz import QuizQuestion, quiz_question
from mlcourse.content.twist import Slip, Twist, Variation
from mlcourse.errors import InputError, UserError

# The sandbox hides the labs' content, so a lab's file gets these names through this module, which is replaced there.
__all__ = ["Slip", "Twist", "Variation", "quiz_question", "vary"]

_DEFINES = re.compile(rb"(?s)mlcourse.*\b(Exercise|Question|Kind|Twist|quiz_question|vary)\(")
_loaded: dict[tuple[Path, bytes], list[Any]] = {}

running: dict[str, Path] = {}  # the lab that called `set_lab`, if it has files of its own


class BrokenLabFile(InputError, UserError):
    """A lab's Python file is missing, or cannot be run."""


def vary(exercise: str | Exercise, **changes: Any) -> Exercise:
    """Return an exercise with the same inputs as one of the course's, whose answer is the notebook's solution.

    What was written for the old answer, such as its mistakes and hints, is dropped. `changes` may give new ones.
    """
    old = content.find(exercise) if isinstance(exercise, str) else exercise
    if not isinstance(old, Exercise):
        raise TypeError(f"{old.name} is a question. To change it, edit its wording and its solution cell.")
    dropped: dict[str, Any] = {"mistakes": (), "hints": (), "cautions": {}, "picture": None}
    return replace(replace(old, reference=as_in_the_notebook), **dropped | changes)


def labs_here() -> dict[str, Path | None]:
    """Return the labs of the course that the current folder is in, with their folders; or else the installed labs."""
    here = Path.cwd()
    if here.parent.name in ("source", "release") and (here.parents[1] / "nbgrader_config.py").is_file():
        return {name: here.parent / name for name in labs.labs_in(here.parent)}
    for folder in (here, here.parent):
        if (listing := folder / labs.LISTING).is_file():
            try:
                return {name: folder / name for name in json.loads(listing.read_bytes())["labs"]}
            except (ValueError, KeyError, TypeError):
                raise InputError(
                    f"{listing} is damaged. Delete it, and run mlcourse start --from again."
                ) from None
    return dict.fromkeys(content.LABS) | running


def installed_labs_in(name: str, folder: Path | None) -> list[str]:
    """Return the installed labs that this one is, or under another name holds most of the checks of."""
    if name in content.LABS or not folder:
        return [name]
    text = b"".join(path.read_bytes() for path in labs.notebooks_in(folder))
    return [
        lab
        for lab, tasks in content.LABS.items()
        if 2 * sum(f'"{task.name}_answer"'.encode() in text for task in tasks) > len(tasks)
    ]


def lab_files(folder: Path | None) -> list[Path]:
    """Return the Python files there that define something to ask."""
    return [
        path
        for path in sorted(folder.glob("[!.]*.py") if folder else ())
        if _DEFINES.search(path.read_bytes())
    ]


def tasks_in(files: Iterable[Path]) -> dict[str, Exercise | Question]:
    return {one.name: one for one in defined_in(files) if isinstance(one, Exercise | Question)}


def defined_in(files: Iterable[Path]) -> list[Any]:
    """Return the exercises, questions, kinds, twists and quiz questions that the files name, alone or in lists."""
    return [one for path in files for one in _load(path.resolve())]


def read_lab_file(path: Path) -> bytes:
    if not path.is_file():
        raise BrokenLabFile(f"This lab needs the file {path.name} beside its notebook. It came with the lab.")
    return path.read_bytes()


def _load(path: Path) -> list[Any]:
    if (key := (path, read_lab_file(path))) not in _loaded:
        _loaded[key] = []  # The file may itself check something by name.
        try:
            with importing_from(path.parent):
                values = runpy.run_path(str(path)).values()
        except Exception as error:
            del _loaded[key]
            raise BrokenLabFile(f"{path} cannot be loaded: {type(error).__name__}: {error}") from None
        things = [one for value in values for one in (value if isinstance(value, list | tuple) else [value])]
        kinds = Exercise | Question | Kind | Twist | QuizQuestion
        _loaded[key] = list(dict.fromkeys(one for one in things if isinstance(one, kinds)))
    return _loaded[key]


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Let a lab's modules be imported, and then forget them, since another lab may have one of the same name."""
    before, bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = bytecode
        own = {path.stem for path in folder.iterdir()} - {"mlcourse"}
        for name in set(sys.modules) - before:
            if name.partition(".")[0] in own:
                del sys.modules[name]
