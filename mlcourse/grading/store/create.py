"""If making a course fails, half of one would stand in the way of the next try. So it is undone, and explained."""

import hashlib
import json
import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from mlcourse.errors import UserError


@contextmanager
def all_or_nothing(root: Path, log: logging.Logger) -> Iterator[None]:
    """Make the folder, and put it back as it was after any failure, Ctrl-C too. nbgrader reports to `log`."""
    from nbgrader.utils import remove, rmtree  # These can delete read-only files on Windows.

    is_new = not root.exists()
    root.mkdir(parents=True, exist_ok=True)
    before = set(root.iterdir())
    try:
        with _naming_the_cause(log), _closing_databases():
            yield
    except BaseException:
        for path in [root] if is_new else set(root.iterdir()) - before:
            with suppress(OSError):  # which would hide the cause
                rmtree(str(path)) if path.is_dir() else remove(str(path))
        raise


@contextmanager
def _closing_databases() -> Iterator[None]:
    """nbgrader leaves a gradebook open if it fails while making it, and Windows cannot delete an open file."""
    from sqlalchemy import Connection, Engine, event

    with ExitStack() as opened:

        def remember(connection: Connection) -> None:
            opened.callback(connection.engine.dispose)
            opened.callback(connection.close)

        event.listen(Engine, "engine_connect", remember)
        opened.callback(event.remove, Engine, "engine_connect", remember)
        yield


@contextmanager
def _naming_the_cause(log: logging.Logger) -> Iterator[None]:
    """nbgrader logs an error as it handles it, and then raises one that only says to read the log."""
    from nbgrader.converters import NbGraderException

    causes: list[BaseException] = []

    def remember(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.ERROR and (cause := sys.exception()):
            causes.append(cause)
        return True

    log.addFilter(remember)
    try:
        yield
    except (
        NbGraderException,
        FileNotFoundError,
    ) as error:  # Windows does not say which program it cannot find.
        cause = causes[-1] if causes else error
        steps = [step for step in traceback.extract_tb(cause.__traceback__) if "nbgrader" in step.filename]
        if not steps:
            raise
        said = str(getattr(cause, "orig", cause)).rstrip(".")  # SQLAlchemy's own message is a page long.
        raise UserError(
            f"The course was not made, as nbgrader failed in {steps[-1].name}: {said}."
        ) from cause
    finally:
        log.removeFilter(remember)


# A course of the first release did not note the editions that it began with.
FIRST_RELEASE = {
    "00_start_here": "898a15724136d9cc",
    "01_perceptron": "f35851360700f658",
    "02_similarity": "ecf20c2a501310c1",
    "03_kmeans": "32dc20d9cc6834f6",
    "04_choosing_k": "cc05d034c8ee5e60",
    "05_hierarchical": "1527f7414cfd398c",
    "06_self_organisation": "ebf345348c574116",
    "07_som": "6ca9c19299c15d0b",
    "08_evaluation": "927518ff62b105fc",
    "09_revision": "e71d65312456311a",
}


def edition(notebook: Path) -> str:
    """Running it and saving it leaves this as it was. A damaged notebook is nobody's edition."""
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
