"""An exam as a quiz for Moodle or Canvas, with a pool of versions for each question that they can mark."""

import base64
import io
import re
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from mlcourse.files import write_atomic
from mlcourse.grading.exams.plan import ExamPlan
from mlcourse.grading.pages import template
from mlcourse.marking.exam_key import ExamQuestion, ExamVersion
from mlcourse.marking.notebook.markup import PICTURE, rendered

MAX_POOL = 100  # versions of one question


@dataclass
class Box:
    """One number of an answer."""

    label: str
    value: float
    places: int  # that it is given to
    wrong: dict[str, str]  # advice, by the number that a named mistake puts here

    @property
    def tolerance(self) -> float:
        return 0.5 * 10.0**-self.places

    @property
    def rounded(self) -> float:
        return round(self.value, self.places)

    @property
    def spellings(self) -> list[str]:
        """Canvas compares a blank as text, so this lists each way to type the number."""
        exact = [places for places in range(7) if abs(round(self.value, places) - self.rounded) < 1e-9]
        texts = [f"{round(self.value, places) + 0:.{places}f}" for places in (*exact, *range(self.places, 7))]
        texts += [f"{self.rounded + 0:.{places}f}" for places in range(self.places, 7)]
        texts += [re.sub(r"^(-?)0\.", r"\1.", text) for text in texts]
        signed = [text.replace("-", "−") if "-" in text else f"+{text}" for text in texts]
        return list(dict.fromkeys(texts + signed))


@dataclass
class QuizItem:
    """One version of a question. Its texts are HTML."""

    wording: str
    working: str
    boxes: list[list[Box]] = field(default_factory=list)  # in rows
    options: list[tuple[str, bool, str]] = field(default_factory=list)  # text, rightness and advice
    mistakes: list[tuple[str, str]] = field(default_factory=list)  # each one's answer and advice


def write_quizzes(plan: ExamPlan, versions: list[ExamVersion], folder: Path) -> list[str]:
    """Write moodle.xml and canvas.zip, and return a line for each question that they leave out."""
    pools, left_out, pictures = [], [], dict[str, bytes]()
    for index, kind in enumerate(plan.drawn):
        items = list({one.items[index].wording: one.items[index] for one in versions[:MAX_POOL]}.values())
        if items[0].cases or any(item.key["any_order"] for item in items):
            why = "run code" if items[0].cases else "take numbers in any order"
            left_out.append(f"question {index + 1}, {kind.name}, since they cannot {why}")
        else:
            pools.append((index + 1, kind, [_item(item, pictures) for item in items]))
    for number, one in enumerate(plan.written, len(plan.drawn) + 1):
        essay = QuizItem(
            _html(f"**{one.title}**\n\n{one.wording}", pictures), _html(one.model_answer, pictures)
        )
        pools.append((number, one, [essay]))  # type: ignore[arg-type]
    files: Any = template("lms_quiz.xml").make_module(
        {"plan": plan, "pools": pools, "pictures": pictures, "plain": _plain, "base64": base64}
    )
    write_atomic(folder / "moodle.xml", files.moodle())
    content, quiz = io.BytesIO(), f"mlcourse_{plan.name}_{versions[0].code}"
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("imsmanifest.xml", files.manifest(quiz))
        archive.writestr(f"{quiz}/{quiz}.xml", files.canvas(quiz))
        archive.writestr(f"{quiz}/assessment_meta.xml", files.settings(quiz, _html(plan.cover, {})))
        for name, picture in pictures.items():
            archive.writestr(f"images/{name}", picture)
    write_atomic(folder / "canvas.zip", content.getvalue())
    return left_out


def _item(item: ExamQuestion, pictures: dict[str, bytes]) -> QuizItem:
    answer, working = np.array(item.key["answer"], dtype=float), _html(item.working, pictures)
    if item.options and not answer.ndim:
        advice = {wrong: text for _, wrong, text in item.mistakes}
        options = [(text, n == answer, advice.get(n, "")) for n, text in enumerate(item.options, 1)]
        listed = "".join(f"\n{n}. {text}" for n, text in enumerate(item.options, 1))
        wording = item.wording.replace(listed, "").removesuffix(item.form["wanted"])
        return QuizItem(_html(wording, pictures), working, options=options)
    places = 4 if item.key["decimals"] is None else item.key["decimals"]
    form = re.search(r", in the form `([^`]*)`(?=\.$)", item.wording)
    names = re.findall(r"\w+", form[1]) if form and "..." not in form[1] else []
    labels = names if len(names) == answer.size else [""] * answer.size
    boxes = [
        Box(label, value, places, {}) for label, value in zip(labels, answer.ravel().tolist(), strict=True)
    ]
    for _, wrong, text in item.mistakes:
        for box, value in zip(boxes, np.ravel(wrong), strict=False):
            if (
                np.size(wrong) == answer.size
                and abs(round(value, places) - box.rounded) > 2.5 * box.tolerance
            ):
                box.wrong.setdefault(_plain(round(value, places)), text)
    wording = item.wording[: form.start()] + "." if form else item.wording
    wording += " Type one number in each box, in order, with no brackets or fractions."
    width = answer.shape[-1] if answer.ndim else 1
    rows = [boxes[start : start + width] for start in range(0, len(boxes), width)]
    mistakes = [
        (", ".join(map(_plain, np.round(np.ravel(wrong), places))), text) for _, wrong, text in item.mistakes
    ]
    return QuizItem(_html(wording, pictures), working, rows, mistakes=mistakes)


def _html(markdown: str, pictures: dict[str, bytes]) -> str:
    """Render Markdown with its formulae left for MathJax, and its pictures moved to files."""

    def as_a_file(found: re.Match[str]) -> str:
        picture = base64.b64decode(found[0].partition(",")[2])
        name = f"{zlib.crc32(picture):08x}{len(picture)}.{re.split('[/+;]', found[0])[1]}"
        pictures[name] = picture
        return f"@@PLUGINFILE@@/{name}"

    # Moodle would take some text in braces for a gap.
    return PICTURE.sub(as_a_file, str(rendered(markdown, as_tex=True))).replace("{", "&#123;")


def _plain(number: float) -> str:
    return np.format_float_positional(round(number, 9) + 0.0, trim="-")
