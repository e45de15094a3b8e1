"""What a notebook said when it was last saved, so that `progress()` outlasts a restart."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mlcourse.checking.report import LOOKS

BLANK = "YOURANSWERHERE"  # nbgrader's placeholder, without its spaces


@dataclass(frozen=True)
class Saved:
    checks: set[str] = field(default_factory=set)
    statuses: dict[str, str] = field(default_factory=dict)  # on its cards
    written: dict[str, bool] = field(default_factory=dict)  # whether each has anything in it


def running_notebook() -> Saved:
    return read_saved(Path(os.environ.get("JPY_SESSION_NAME", "")).name)


def read_saved(file: str | Path) -> Saved:
    """Empty if there is no such notebook."""
    try:
        cells = json.loads(Path(file).read_bytes())["cells"]
        roles = [(cell["metadata"].get("nbgrader", {}), cell) for cell in cells]
        graded = [(role["grade_id"], role.get("solution"), cell) for role, cell in roles if role.get("grade")]
        texts = {name: "".join(cell["source"]) for name, is_written, cell in graded if is_written}
        return Saved(
            {name for name, is_written, _ in graded if not is_written},
            dict(card for cell in cells for card in cards_in(cell.get("outputs", []))),
            {name: "".join(text.split()) not in ("", BLANK) for name, text in texts.items()},
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return Saved()


def cards_in(outputs: list[Any]) -> Iterator[tuple[str, str]]:
    """The name and status on each card among a cell's outputs."""
    statuses = {words: status for status, (_, words, _) in LOOKS.items()}
    for output in outputs:
        match output:
            case {"output_type": "display_data", "data": {"text/plain": str(text) | [str(text), *_]}}:
                name, _, words = text[:200].split("\n")[0].partition(": ")
                if words in statuses:
                    yield name, statuses[words]
