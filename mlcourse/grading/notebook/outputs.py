"""The marked copy of a notebook, as formgrader shows it. A student's text and pictures stay; their markup does not."""

import json
import re
from typing import Any

from mlcourse.grading.notebook.cells import Cell, joined
from mlcourse.grading.notebook.repair import Repaired

MAX_TEXT = 20_000
MAX_PICTURE = 2_000_000
MAX_OUTPUTS = 120
PICTURES = ("image/png", "image/jpeg")

_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")
_TAG = re.compile(r"<(?=[A-Za-z/!?])")


def error_output(name: str, message: str) -> dict[str, Any]:
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": [f"{name}: {message}"]}


def harmless(outputs: list[Any]) -> list[dict[str, Any]]:
    """Valid outputs of plain text and pictures alone. Errors are never dropped, because marks depend on them."""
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
    """`cards` holds our own HTML for the check cells."""
    instructors = {theirs: ours for ours, theirs in repaired.stands_for.items()}
    cells = [_stored(cell, instructors.get(cell), cards.get(cell)) for cell in repaired.cells]
    for number, cell in enumerate(cells):
        cell["id"] = f"cell-{number}"
    return json.dumps(
        {"cells": cells, "metadata": repaired.template.metadata, "nbformat": 4, "nbformat_minor": 5}
    )


def _stored(cell: Cell, ours: Cell | None, card: str | None) -> dict[str, Any]:
    stored: dict[str, Any] = {
        "cell_type": cell.kind,
        "metadata": ours.metadata if ours else {},
        "source": cell.source,
    }
    if cell.kind == "code":
        shown = [{"output_type": "display_data", "data": {"text/html": card}, "metadata": {}}] if card else []
        return stored | {"execution_count": None, "outputs": shown + harmless(cell.outputs)}
    if ours and ours.is_answer and cell.gist in ("", ours.gist):
        return stored | {"source": ours.source}
    if ours and ours.gist == cell.gist:
        return stored | {"source": ours.source, "attachments": ours.attachments}
    pictures = {
        name: _pictures(bundle) for name, bundle in cell.attachments.items() if isinstance(bundle, dict)
    }
    # Formgrader passes HTML through. After a space a < is no tag, and still reads right in maths and code.
    return stored | {
        "source": _TAG.sub("< ", cell.source),
        "attachments": {n: p for n, p in pictures.items() if p},
    }
