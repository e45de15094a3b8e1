"""A notebook's cells, read as leniently as a person would read them."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, TypeVar

MAX_NOTEBOOK_MB = 100
MAX_CELLS = 5000
MAX_SOURCE_CHARACTERS = 5_000_000

MAX_PICTURE_BYTES = 15 * 2**20
PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+")
OURS = "mlcourse"  # the part of a cell's metadata that a marked copy adds

T = TypeVar("T")
_DEFINITION = re.compile(r"^ ?(?:def\s+(\w+)|class\s+(\w+)|(\w+)\s*(?::[^=\n]*)?=(?!=))", re.MULTILINE)


class Unreadable(Exception):
    """Why a file cannot be marked."""


@dataclass(eq=False)
class Cell:
    kind: str  # code, markdown or raw
    source: str
    id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    outputs: list[Any] = field(default_factory=list)
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def nbgrader(self) -> dict[str, Any]:
        return _part(self.metadata, "nbgrader", dict)

    @property
    def grade_id(self) -> str:
        return _part(self.nbgrader, "grade_id", str)

    @property
    def is_answer(self) -> bool:
        return bool(self.nbgrader.get("solution"))

    @property
    def is_optional(self) -> bool:
        """Practice that no mark depends on, and that a notebook may lack."""
        return "optional" in _part(self.metadata, "tags", list) and not self.is_graded

    @property
    def is_graded(self) -> bool:
        return bool(self.nbgrader.get("grade") or self.nbgrader.get("task"))

    @property
    def is_prose(self) -> bool:
        """Text to read, on which no mark depends."""
        return self.kind != "code" and not (self.is_answer or self.is_graded)

    @property
    def is_fixed(self) -> bool:
        """Whether the instructor's text replaces the student's."""
        return not self.is_answer and bool(self.nbgrader.get("grade") or self.nbgrader.get("locked"))

    @property
    def points(self) -> float:
        return float(self.nbgrader.get("points", 0))

    @property
    def gist(self) -> str:
        """The text without its spacing, which editors change."""
        return "".join(self.source.split())

    @property
    def names(self) -> set[str]:
        """What the cell seems to define. This goes by the text, so it works on code that does not parse."""
        return {"".join(groups) for groups in _DEFINITION.findall(self.source)}


def lines_added(theirs: Cell, ours: Cell) -> list[str]:
    """Return the lines that a student added to our prose. One with a word or two corrected is still ours."""
    if theirs.gist == ours.gist:
        return []
    asked = {line.strip() for line in ours.source.split("\n")}
    lines = [line for line in theirs.source.split("\n") if line.strip() and line.strip() not in asked]
    if len(lines) > 100:  # no correction is so large, and comparing takes time
        return lines
    corrected = asked - {line.strip() for line in theirs.source.split("\n")}
    return [line for line in lines if not any(_is_a_correction(line.strip(), one) for one in corrected)]


def _is_a_correction(theirs: str, ours: str) -> bool:
    if theirs.startswith(ours) and re.search(r"\w", theirs.removeprefix(ours)):
        return False  # an answer may be typed at the end of the question
    return len(theirs) <= len(ours) + 20 and SequenceMatcher(None, theirs, ours, False).ratio() >= 0.8


def _part(holder: Any, key: str, kind: type[T]) -> T:
    """Return `holder[key]` if it has the right type, and otherwise an empty one."""
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else kind()


def joined(lines: Any) -> str:
    """Notebooks store text either whole or as a list of lines."""
    if isinstance(lines, list):
        return "".join(line for line in lines if isinstance(line, str))
    return lines if isinstance(lines, str) else ""


def pasted(attachments: Mapping[str, Any]) -> dict[str, str]:
    """Return a `data:` address for each attachment that is a picture, by its address in the text."""
    pictures = {}
    for name, bundle in attachments.items():
        for kind, lines in bundle.items() if isinstance(bundle, dict) else ():
            data = f"data:{kind};base64,{''.join(joined(lines).split())}"
            if len(data) <= MAX_PICTURE_BYTES * 4 / 3 and PICTURE.fullmatch(data):
                pictures[f"attachment:{name}"] = data
    return pictures


def cells_of(notebook: Any, *, any_size: bool = False) -> list[Cell]:
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise Unreadable("is not a Jupyter notebook")
    if not any_size and len(notebook["cells"]) > MAX_CELLS:
        raise Unreadable(f"has more than {MAX_CELLS:,} cells")
    cells = [_cell(stored) for stored in notebook["cells"] if isinstance(stored, dict)]
    if not any_size and sum(len(cell.source) for cell in cells) > MAX_SOURCE_CHARACTERS:
        raise Unreadable(f"has more than {MAX_SOURCE_CHARACTERS:,} characters in its cells")
    _name_attachments_apart(cells)
    return cells


def _name_attachments_apart(cells: list[Cell]) -> None:
    """Jupyter calls every pasted picture image.png, so cells could not otherwise be joined."""
    seen: set[str] = set()
    for number, cell in enumerate(cells):
        if seen & cell.attachments.keys():
            cell.source = re.sub(r"(?<=[(<\"'=\s])attachment:", f"attachment:{number}-", cell.source)
            cell.attachments = {f"{number}-{name}": bundle for name, bundle in cell.attachments.items()}
        seen |= cell.attachments.keys()


def _cell(stored: dict[str, Any]) -> Cell:
    kind = stored.get("cell_type")
    metadata = _part(stored, "metadata", dict)
    return Cell(
        kind=kind if kind in ("markdown", "raw") else "code",
        source=re.sub(r"\r\n?", "\n", joined(stored.get("source"))).lstrip("\ufeff"),
        id=_part(stored, "id", str) or _part(metadata, "id", str),  # Colab keeps it in the metadata
        metadata=metadata,
        outputs=_part(stored, "outputs", list),
        attachments=_part(stored, "attachments", dict),
    )


def read_cells(path: Path, *, any_size: bool = False) -> list[Cell]:
    if not any_size and path.stat().st_size > MAX_NOTEBOOK_MB * 2**20:
        raise Unreadable(f"is larger than {MAX_NOTEBOOK_MB} MB")
    data = path.read_bytes()
    text = data.decode(json.detect_encoding(data), errors="replace")
    try:
        return cells_of(json.loads(text, strict=False), any_size=any_size)
    except (ValueError, RecursionError):
        raise Unreadable(_what_it_is(text.lstrip(), path)) from None


def _what_it_is(text: str, path: Path) -> str:
    if not text:
        return "is empty"
    if re.search(r"(?m)^<{7} ", text) and re.search(r"(?m)^>{7} ", text):
        return "has git conflict markers (<<<<<<<) in it, from a merge that was not finished"
    if text.startswith("{"):
        return "is cut short or damaged"
    starts = {"%PDF": "a PDF", "PK": "a zip archive or an office document", "<": "a web page"}
    kind = next((kind for start, kind in starts.items() if text.startswith(start)), None)
    kind = kind or ("a Python script" if path.suffix.lower() == ".py" else None)
    return f"is {kind}, not a notebook" if kind else "is not a Jupyter notebook"


def landmarks(cells: Sequence[Cell]) -> set[str]:
    """Return the openings of a notebook's cells, by which it can be recognised."""
    return {cell.gist[:200] for cell in cells if cell.gist and not cell.is_optional}


def resemblance(found: Collection[str], expected: set[str]) -> float:
    """Return the share of the expected landmarks that were found."""
    return len(expected.intersection(found)) / max(len(expected), 1)
