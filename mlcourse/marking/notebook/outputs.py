"""The marked copy of a notebook, as formgrader shows it. A student's text and pictures stay; their markup does not."""

import base64
import json
import re
from collections.abc import Mapping, Sequence
from html import escape, unescape
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import Any

from mlcourse.marking.notebook.cells import MAX_PICTURE_BYTES, OURS, Cell, joined, lines_added, pasted
from mlcourse.marking.notebook.markup import addresses_of_pictures, rendered
from mlcourse.marking.notebook.repair import Repaired
from mlcourse.marking.notebook.template import Template

MAX_TEXT = 20_000
MAX_PICTURE = 2_000_000
MAX_OUTPUTS = 120
PICTURES = ("image/png", "image/jpeg")

_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")
KINDS = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}


def error_output(name: str, message: str) -> dict[str, Any]:
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": [f"{name}: {message}"]}


def harmless(outputs: list[Any]) -> list[dict[str, Any]]:
    """Return valid outputs of plain text and pictures alone. Errors are never dropped, because marks depend on them."""
    kept = []
    for output in outputs:
        match output:
            case {"output_type": "error"}:
                lines = output.get("traceback")
                error = error_output(str(output.get("ename"))[:200], str(output.get("evalue"))[:MAX_TEXT])
                if isinstance(lines, list) and lines:
                    error["traceback"] = [str(line)[:MAX_TEXT] for line in lines[-30:]]
                kept.append(error)
            case {"output_type": "stream", "name": "stdout" | "stderr" as name} if len(kept) < MAX_OUTPUTS:
                kept.append(
                    {"output_type": "stream", "name": name, "text": joined(output.get("text"))[:MAX_TEXT]}
                )
            case {"output_type": "display_data" | "execute_result" as kind, "data": dict(data)} if (
                len(kept) < MAX_OUTPUTS
            ):
                shown = {"text/plain": joined(data.get("text/plain"))[:MAX_TEXT] or " ", **_pictures(data)}
                count = {"execution_count": None} if kind == "execute_result" else {}
                kept.append({"output_type": kind, "data": shown, "metadata": {}, **count})
    return kept


def _pictures(bundle: dict[str, Any]) -> dict[str, str]:
    encoded = {kind: joined(bundle[kind]) for kind in PICTURES if kind in bundle}
    return {
        kind: text for kind, text in encoded.items() if len(text) < MAX_PICTURE and _BASE64.fullmatch(text)
    }


def marked_notebook(repaired: Repaired, cards: dict[Cell, str]) -> str:
    """Return the marked copy. `cards` holds our own HTML for the check cells."""
    instructors = {theirs: ours for ours, theirs in repaired.stands_for.items()}
    places = _places(repaired.template.cells)
    cells = []
    for cell in repaired.cells:
        ours = instructors.get(cell)
        if ours and ours.is_prose:
            cells += [_as_set(ours, places[ours]), *_remarks(cell, ours)]
        else:
            cells.append(_stored(cell, ours, cards.get(cell)))
            cells[-1]["metadata"][OURS] |= {"place": places[ours]} if ours else {}
    return _notebook(cells, repaired.template)


def brought_up_to_date(copy: str, template: Template, files: Mapping[str, Path]) -> str:
    """Return a marked copy with the lab's text as it is now, and with the pictures among the student's `files`."""
    places = _places(template.cells)
    prose = [_as_set(cell, places[cell]) for cell in template.cells if cell.is_prose]
    tasks = {cell.grade_id: cell for cell in template.cells if cell.kind != "code" and not cell.is_answer}
    cells = []
    for cell in json.loads(copy)["cells"]:
        ours, name = cell["metadata"].get(OURS, {}), cell["metadata"].get("nbgrader", {}).get("grade_id")
        while prose and prose[0]["metadata"][OURS]["place"] <= ours.get("place", -1):
            cells.append(prose.pop(0))
        if "text" in ours and (beside := saved(text := unescape(ours["text"]), files)):
            ours["pictures"] = beside
            cell["source"] = _as_html(text, pasted(cell["attachments"]) | beside)
        elif name and name in tasks:
            cell |= {"source": tasks[name].source, "attachments": tasks[name].attachments}
        cells += [] if ours.get("prose") else [cell]
    return _notebook(cells + prose, template)


def notice(words: str, template: Template) -> str:
    """Return what formgrader shows in place of work that has no marked copy."""
    source = f'<div class="alert alert-danger tex2jax_ignore">{on_one_line(escape(words))}</div>'
    return _notebook([{"cell_type": "markdown", "metadata": {}, "source": source}], template)


def _notebook(cells: list[dict[str, Any]], template: Template) -> str:
    cells = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    return json.dumps({"cells": cells, "metadata": template.metadata, "nbformat": 4, "nbformat_minor": 5})


def _places(cells: Sequence[Cell]) -> dict[Cell, int]:
    """Number the cells without the prose, so that adding or removing some moves nothing."""
    return dict(zip(cells, accumulate((not cell.is_prose for cell in cells), initial=0), strict=False))


def _as_set(ours: Cell, place: int) -> dict[str, Any]:
    metadata = ours.metadata | {OURS: {"place": place, "prose": True}}
    return {
        "cell_type": ours.kind,
        "metadata": metadata,
        "source": ours.source,
        "attachments": ours.attachments,
    }


def _remarks(cell: Cell, ours: Cell) -> list[dict[str, Any]]:
    """Return what the student's copy of some prose adds: their own words, or a passage since rewritten."""
    if not (added := lines_added(cell, ours)):
        return []
    text = "\n".join(["*The student's copy also says:*\n", *added])
    return [_stored(Cell("markdown", text, attachments=cell.attachments), None, None)]


def _stored(cell: Cell, ours: Cell | None, card: str | None) -> dict[str, Any]:
    metadata: dict[str, Any] = (ours.metadata if ours else {}) | {OURS: {}}
    stored: dict[str, Any] = {"cell_type": cell.kind, "metadata": metadata, "source": cell.source}
    if cell.kind == "code":
        shown = [{"output_type": "display_data", "data": {"text/html": card}, "metadata": {}}] if card else []
        return stored | {"execution_count": None, "outputs": shown + harmless(cell.outputs)}
    if ours and (ours.gist == cell.gist or (ours.is_answer and not cell.gist)):
        return stored | {"source": ours.source, "attachments": ours.attachments}
    pictures = pasted(cell.attachments)
    metadata[OURS]["text"] = escape(cell.source)  # in case some template prints the metadata
    return stored | {
        "cell_type": "markdown",
        "source": _as_html(cell.source, pictures),
        "attachments": _as_attachments(pictures),
    }


def _as_html(text: str, pictures: Mapping[str, str]) -> str:
    """Formgrader would pass a student's HTML and links through, so it is given ours, which MathJax must leave."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{on_one_line(rendered(text, pictures).strip())}</div>'


def on_one_line(html: str) -> str:
    """Markdown starts again after a blank line."""
    return str(html).replace("\n", "&#10;").replace("$", "&#36;")


def _as_attachments(pictures: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """Return a cell's attachments for these `data:` addresses."""
    parts = {address: data.removeprefix("data:").split(";base64,") for address, data in pictures.items()}
    return {address.removeprefix("attachment:"): {kind: text} for address, (kind, text) in parts.items()}


def saved(markdown: str, files: Mapping[str, Path]) -> dict[str, str]:
    """Return a `data:` address for each of the files that the text shows. An LMS may have flattened its folders."""
    pictures, room = {}, 2 * MAX_PICTURE_BYTES
    for address in dict.fromkeys(addresses_of_pictures(markdown)):
        wanted = PurePosixPath(address.replace("\\", "/").casefold())
        named = [name for name in files if PurePosixPath(name.casefold()).name == wanted.name]
        exact = [name for name in named if f"/{name.casefold()}".endswith(f"/{wanted}")]
        if wanted.suffix not in KINDS or not (exact or len(named) == 1):
            continue
        path = files[min(exact or named, key=len)]
        if (size := path.stat().st_size) <= min(room, MAX_PICTURE_BYTES):
            room -= size
            pictures[address] = (
                f"data:{KINDS[wanted.suffix]};base64,{base64.b64encode(path.read_bytes()).decode()}"
            )
    return pictures
