"""What a lab asks, in its own order, and the instructor's prose as HTML that needs no script."""

import json
import re
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import mistune
from IPython.core.latex_symbols import latex_symbols
from markupsafe import Markup

from mlcourse.grading.store.course import Course

SYMBOLS = latex_symbols | {
    rf"\{name}": symbol
    for names, symbol in {
        "le leq": "≤", "ge geq": "≥", "ne neq": "≠", "times": "×", "cdot": "·", "sum": "∑", "sqrt": "√",
        "to rightarrow": "→", "leftarrow gets": "←", "approx": "≈", "pm": "±", "infty": "∞", "in": "∈",
        "dots ldots cdots": "…", "lVert rVert |": "‖", "lvert rvert": "|", "partial": "∂", "nabla": "∇",
        ", ; : quad qquad": " ", "left right ! text mathrm mathbf boldsymbol operatorname": "",
    }.items()
    for name in names.split()
}  # fmt: skip


@dataclass(frozen=True)
class Item:
    question: str = ""  # Markdown, from the students' own version, so it gives nothing away
    model_answer: str = ""
    answer_cells: tuple[str, ...] = ()  # where the marker's comments on it are kept


def outline(course: Course, lab: str) -> dict[tuple[str, str], Item]:
    """Each graded cell, by notebook and name."""
    items = {}
    for path in sorted(course.source(lab).glob("[!.]*.ipynb")):
        questions, answers = _questions(_cells(course.release(lab) / path.name)), []
        for cell in _cells(path):
            role = cell["role"]
            if role.get("solution") or role.get("task"):
                answers.append(role["grade_id"])
            if role.get("grade") or role.get("task"):
                model = cell["source"] if cell["cell_type"] == "markdown" else f"````\n{cell['source']}\n````"
                by_hand = role.get("solution") or role.get("task")
                question = questions.get(role["grade_id"], "")
                items[path.stem, role["grade_id"]] = Item(question, model if by_hand else "", tuple(answers))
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
            questions[role["grade_id"]] = cell["source"]
        elif role.get("solution"):
            if role.get("grade") or "question" in cell["metadata"].get("tags", []):
                name = role["grade_id"] if role.get("grade") else role["grade_id"].removesuffix("_answer")
                questions[name] = re.split(r"(?m)^#+ .*$", text)[-1].strip()
            text = ""
        elif cell["cell_type"] == "markdown":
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


def formula(tex: str) -> str:
    """Enough of TeX for a sentence about vectors."""
    text = re.sub(r"\\[td]?frac\s*(\d)\s*(\d)|\\[td]?frac\{(\w+)\}\{(\w+)\}", r"\1\3/\2\4", tex)
    text = re.sub(r"\\[td]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", text)
    text = re.sub(r"\\([A-Za-z]+|[,;:!|])", lambda found: SYMBOLS.get(found[0], found[1]), text)
    text = escape(text.replace("-", "−").replace("\\ ", " "), quote=False)
    for mark, tag in (("_", "sub"), (r"\^", "sup")):
        text = re.sub(mark + r"(?:\{([^{}]*)\}|(\w))", rf"<{tag}>\1\2</{tag}>", text)
    text = re.sub(r"(?<!\\)[{}]|\\(?=[{}%])", "", text)
    return f'<span class="formula">{text}</span>'


class _Renderer(mistune.HTMLRenderer):
    def inline_math(self, text: str) -> str:
        return formula(text)

    def block_math(self, text: str) -> str:
        return f"<p>{formula(text)}</p>"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f"[{text or 'a picture in the lab'}]"


@cache
def prose(markdown: str) -> Markup:
    render = mistune.create_markdown(renderer=_Renderer(escape=True), plugins=["table", "math"])
    return Markup(
        render(re.sub(r"(?s)\$\$(.+?)\$\$", lambda found: f"${' '.join(found[1].split())}$", markdown))
    )
