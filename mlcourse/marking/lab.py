"""What a lab asks, in its own order."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlcourse.grading.store.course import Course

# A question is shown apart from what stood beside it.
NEARBY = re.compile(r"\b(explorers?|plots?|pictures?)\s+(?:above|below)\b")


@dataclass(frozen=True)
class Item:
    question: str = ""  # Markdown that the students were given
    model_answer: str = ""
    answer_cells: tuple[str, ...] = ()  # where the marker's comments on it are kept
    is_code: bool = False


def outline(course: Course, lab: str) -> dict[tuple[str, str], Item]:
    """Each graded cell, by notebook and name."""
    items = {}
    for path in sorted(course.source(lab).glob("[!.]*.ipynb")):
        cells, answers = _cells(path), []
        # In source/ a task holds its marking scheme too.
        tasks = [cell for cell in _cells(course.release(lab) / path.name) if cell["role"].get("task")]
        questions = _questions(cells) | {task["role"]["grade_id"]: task["source"] for task in tasks}
        for cell in cells:
            role = cell["role"]
            if role.get("solution") or role.get("task"):
                answers.append(role["grade_id"])
            if role.get("grade") or role.get("task"):
                model = cell["source"] if cell["cell_type"] == "markdown" else f"````\n{cell['source']}\n````"
                by_hand = role.get("solution") or role.get("task")
                question = questions.get(role["grade_id"], "")
                items[path.stem, role["grade_id"]] = Item(
                    question, model if by_hand else "", tuple(answers), cell["cell_type"] == "code"
                )
                answers = []
    return items


def title(course: Course, lab: str) -> str:
    """The heading that a lab of one notebook opens with, or else its name."""
    paths = list(course.source(lab).glob("[!.]*.ipynb"))
    cells = _cells(paths[0]) if len(paths) == 1 else []
    opening = next((cell["source"] for cell in cells if cell["cell_type"] == "markdown"), "")
    return found[1].strip() if (found := re.match(r"\s*# (.+)", opening)) else lab


def _questions(cells: list[dict[str, Any]]) -> dict[str, str]:
    """For whatever is not a function, the last section of the text above it."""
    questions, text = {}, ""
    for cell in cells:
        role = cell["role"]
        if role.get("task"):
            continue
        if role.get("solution"):
            if role.get("grade") or "question" in cell["metadata"].get("tags", []):
                name = role["grade_id"] if role.get("grade") else role["grade_id"].removesuffix("_answer")
                section = re.split(r"(?m)^#+ .*$", text)[-1].strip()
                questions[name] = NEARBY.sub(r"\1 in the notebook", section)
            text = ""
        elif cell["cell_type"] == "markdown" and not role.get("grade"):
            text = cell["source"]
    return questions


def _cells(path: Path) -> list[dict[str, Any]]:
    """None from a notebook that is absent or damaged: the marks can be reported without it."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        roles = [cell["metadata"].get("nbgrader", {}) for cell in cells]
        return [
            cell | {"source": "".join(cell["source"]), "role": role if "grade_id" in role else {}}
            for cell, role in zip(cells, roles, strict=True)
        ]
    except (OSError, ValueError, KeyError, TypeError):
        return []
