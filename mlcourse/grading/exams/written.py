"""Reading a typed file of written questions. Where it is not certain which words candidates may see, it is refused."""

import re
from pathlib import Path
from typing import NamedTuple, NoReturn

from mlcourse.errors import UserError
from mlcourse.marking.notebook.markup import MAX_SHOWN

MAX_BYTES = 1_000_000

_MARKS = re.compile(
    r"(?i)[(\[]?\s*(?<![\d.,])(\d{1,3}(?:[.,]\d+)?)\s*(?:marks?|mks?|points?|pts?)\.?\s*(?:[)\]]|$)"
)
# A label is a heading, emphasis that starts a line, or a few words before a colon or dash or on their own.
_LABEL = re.compile(
    r"[\s>+-]*(?:(?P<marked>[#=]+ *|[*_]+(?=\w)|<\w+>)[*_]*(?P<long>.+?)(?:[*_:<]|\.\s|$)"
    r"|(?:\* )?[(\[]?(?P<short>(?:[\w'’]+ ){0,3}[\w'’]+)(?: ?\(.*?\))?(?: ?[:=]|\.\s| [-–—] |\.?$))"
)
_ANSWER = re.compile(
    r"(?:(?:model|sample|suggested|expected|example|correct|worked) )?(?:answers?|solutions?)"
)
_GUIDE = re.compile(r"(?:mark|marking|grading) ?(?:guide|guidance|scheme|notes|criteria)|rubric")
_PRIVATE = re.compile(
    r"\b(?:answers?|ans|solutions?|soln?|mark(?:ing|ers?|scheme)|scheme|rubric|key|examiners?|todo|tas?)\b"
)
_PUBLIC = re.compile(r"(?:(?:part|question|q) ?)?(?:[a-h]|[ivx]+|\d+)|question|hint|data|background")
_INSIDE = re.compile(
    r"(?i)[*_(\[] ?(?:model )?(?:answer|ans|solution|mark\w* scheme) ?[*_]*[:.*]|\S +(?:model )?(?:answer|solution):"
    r"|\banswer (?:is|should be)\b|^\W*(?:award|accept|deduct)\b|<details|<!--|\]: *(?:#|<>)|BEGIN (?:SOLUTION|MARK)"
)
_PART = re.compile(r"(?i)[\s#*_>-]*(?:part )?\(?([a-h]|[iv]+|\d)[).]")


class WrittenQuestion(NamedTuple):
    name: str
    title: str
    marks: float
    wording: str
    model_answer: str


class _Line(NamedTuple):
    number: int
    text: str
    is_code: bool
    comment: str  # the words of an HTML comment that starts here

    @property
    def label(self) -> str:
        found = _LABEL.match(self.text)
        words = re.sub(r"\(.*?\d.*?\)", "", found["long"] or found["short"]) if found else ""
        return " ".join(re.findall(r"[^\W_]+", words.lower()))

    @property
    def role(self) -> str:
        """This is "question" for a question's heading, "answer" or "guide" for their labels, and otherwise empty."""
        if self.is_code or re.fullmatch(r"(?i)\W*answer\W*(?:_{3,}|\.{3,}|…+)[\s_.…]*", self.text):
            return ""  # The second is a space for the candidate to write in.
        if _ANSWER.fullmatch(self.label) or _GUIDE.fullmatch(self.label):
            return "answer" if _ANSWER.fullmatch(self.label) else "guide"
        return (
            "question" if self.text.lstrip().startswith("#") and _MARKS.search(self.text.rstrip("# ")) else ""
        )


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is over 1 MB, which is too long for an exam.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise UserError(f"{path} is not UTF-8 text, so please save it as that.") from None


def read_written(path: Path) -> tuple[list[WrittenQuestion], str]:
    """Return the questions, and the text above the first, which is not printed."""
    sections: list[list[_Line]] = [[]]
    for line in _lines(path):
        if line.role == "question":
            sections.append([])
        sections[-1].append(line)
    if len(sections) == 1:
        raise UserError(f"{path} has no questions. Start each with a heading like: # Why it stops (3 marks)")
    for line in sections[0]:
        if line.role:
            _refuse(
                path,
                line,
                "is an answer with no question. Give the heading above it its marks, as in (3 marks)",
            )
    questions = [_question(path, number, lines) for number, lines in enumerate(sections[1:], 1)]
    return questions, "\n".join(line.text for line in sections[0]).strip()


def _lines(path: Path) -> list[_Line]:
    lines, fence, rest = [], "", list(enumerate(read_text(path).split("\n"), 1))[::-1]
    while rest:
        (number, text), comments = rest.pop(), []
        while not fence and "<!--" in text:
            text, _, comment = text.partition("<!--")
            while rest and "-->" not in comment:
                comment += f"\n{rest.pop()[1]}"
            comment, closed, after = comment.partition("-->")
            if not closed:
                _refuse(path, _Line(number, f"{text}<!--", False, ""), "starts a comment that never ends")
            text += after
            comments.append(comment.strip())
        lines.append(_Line(number, text.rstrip(), bool(fence), " ".join(comments)))
        if (found := re.match(r" *(`{3,}(?!.*`)|~{3,})", text)) and found[1].startswith(fence):
            fence, opening = "" if fence else found[1], lines[-1]
    if fence:
        _refuse(path, opening, "starts a block of code that never ends")
    return lines


def _question(path: Path, number: int, lines: list[_Line]) -> WrittenQuestion:
    heading, *body = lines
    answers = [line for line in body if line.role == "answer"]
    if not answers:
        _refuse(path, heading, "needs a line that says Model answer, with its answer below")
    if len(answers) > 1:
        remedy = "Keep one Model answer below all the parts, and give each question's heading its marks"
        _refuse(path, answers[1], f"starts a second answer, after that on line {answers[0].number}. {remedy}")
    start = next(index for index, line in enumerate(body) if line.role)
    for line in body[:start]:
        _refuse_a_leak(path, line)
    asked = {found[1].lower() for line in body[:start] if (found := _PART.match(line.text))}
    for line in body[start:]:
        part = _PART.match(line.text)
        is_a_new_part = part and asked and part[1].isalpha() and part[1].lower() not in asked
        is_a_heading = line.text.startswith("#") or (line.text.startswith("**") and _MARKS.search(line.text))
        if not (line.is_code or line.role) and (is_a_new_part or (is_a_heading and not part)):
            _refuse(
                path,
                line,
                "may be more to ask, but is in the answer. Move it up, give it marks, or make it plain text",
            )
    text = heading.text.strip("# \t")
    *_, found = _MARKS.finditer(text)
    title = " ".join((text[: found.start()] + " " + text[found.end() :]).split()).strip(" -–—:,")
    marks = float(found[1].replace(",", "."))
    wording, model = ("\n".join(line.text for line in some).strip() for some in (body[:start], body[start:]))
    if not marks or _INSIDE.search(title) or not (title or wording) or len(wording) > MAX_SHOWN:
        _refuse(
            path,
            heading,
            f"needs marks above 0, no answer in it, and a question of up to {MAX_SHOWN:,} characters",
        )
    notes = [f"**Note.** {line.comment}" for line in lines if line.comment]
    return WrittenQuestion(
        f"written_{number}", title or "Written question", marks, wording, "\n\n".join([model, *notes])
    )


def _refuse_a_leak(path: Path, line: _Line) -> None:
    found, label = _LABEL.match(line.text), line.label
    is_a_blank = re.search(r"(?i)answer\W*(?:_{3,}|\.{3,}|…+)[\s_.…]*$", line.text)
    is_unknown = found and found["marked"] and not line.is_code and not _PUBLIC.fullmatch(label)
    # Emphasis that runs on into its sentence, as in "**k-means** is run twice", is no label.
    runs_on = re.match(r"\W*[*_]+[^*_]*[^\s*_.:][*_]+(?:[,']| +[a-z])", line.text)
    is_private = _PRIVATE.search(label) and not re.match(
        r"\W*Answer (?:all|both|each|in|only|the|with) ", line.text
    )
    if not is_a_blank and (is_private or _INSIDE.search(line.text) or (is_unknown and not runs_on)):
        remedy = (
            "If it is for markers, move it below the Model answer line. If not, write it as a plain sentence"
        )
        _refuse(path, line, f"may not be meant for candidates. {remedy}")
    if not line.is_code and re.search(r"!\[[^]]*\]\((?!data:)|<img", line.text):
        _refuse(path, line, "has a picture in another file, which would not reach the papers")


def _refuse(path: Path, line: _Line, why: str) -> NoReturn:
    raise UserError(f'Line {line.number} of {path}, "{line.text.strip()[:60]}", {why}. Nothing was written.')
