"""Finding a course's students in text: their ids, email addresses and whole names."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from mlcourse import labs
from mlcourse.grading.roster import Roster
from mlcourse.grading.store.course import Course

WORD = re.compile(r"[^\W_]+")
FEWEST_DIGITS = 5  # a shorter number is more likely a setting than a student

Phrase = tuple[str, ...]


class Redactor:
    def __init__(self, course: Course) -> None:
        roster = Roster(course)
        known = {student for lab in course.labs() for student in course.students(lab)}
        for student, row in roster.students.items():
            first, last = row.first_name or "", row.last_name or ""
            known |= {student, *roster.other_ids(student), row.email or ""}
            known |= {f"{first} {last}", f"{last} {first}"} if first and last else set()
        known = {one for one in known if not (one.isdecimal() and len(one) < FEWEST_DIGITS)}
        self.phrases: set[Phrase] = {tuple(WORD.findall(one.casefold())) for one in known} - {()}
        self.lengths = sorted({len(phrase) for phrase in self.phrases}, reverse=True)
        self.openings = {phrase[0] for phrase in self.phrases}
        # A student called x1, or max, is not meant where our own labs use that word.
        ours = "\n".join(path.read_text(encoding="utf-8") for path in labs.notebooks(solutions=True).values())
        self.phrases -= {phrase for phrase, _, _ in self._find(ours.replace("\\n", " "))}

    def are_in(self, text: str) -> bool:
        return any(self._find(text))

    def are_in_file(self, path: Path) -> bool:
        if zipfile.is_zipfile(path):  # as a workbook is
            with zipfile.ZipFile(path) as archive:
                return any(self._are_in_bytes(archive.read(name)) for name in archive.namelist())
        return self._are_in_bytes(path.read_bytes())

    def removed_from_code(self, code: str) -> str:
        """Return Python or JSON with them taken out of its comments and sentences, and wherever one is a whole value.

        Nothing else is changed, since an id such as grace or s2 may also be part of a setting's or variable's name.
        """

        def cleaned(token: re.Match[str]) -> str:
            words = self.removed_from(token[0])
            is_prose = " " in token[0] and not re.match(r"#\s*c\.\w+\.", token[0])  # or a setting turned off
            return words if is_prose or words.strip("\"'") in ("student", "0") else token[0]

        return re.sub(r"""#.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?<![\w.])\d+\b""", cleaned, code)

    def removed_from(self, text: str) -> str:
        parts, done = [], 0
        for _, start, end in self._find(text):
            if start >= done:
                parts += [text[done:start], "0" if text[start:end].isdecimal() else "student"]
                done = end
        return "".join([*parts, text[done:]])

    def _are_in_bytes(self, content: bytes) -> bool:
        content = content.replace(b"\0", b"")  # half of UTF-16
        text = content.decode(errors="ignore")
        return len(text) > 0.8 * len(content) and self.are_in(text)  # a picture would match by chance

    def _find(self, text: str) -> Iterator[tuple[Phrase, int, int]]:
        for line in re.finditer(r".+", text):
            if self.openings.isdisjoint(WORD.findall(line[0].casefold())):
                continue
            found = list(WORD.finditer(text, *line.span()))
            words = [one[0].casefold() for one in found]
            for at in (at for at, word in enumerate(words) if word in self.openings):
                for phrase in (tuple(words[at : at + length]) for length in self.lengths):
                    if phrase in self.phrases:
                        yield phrase, found[at].start(), found[at + len(phrase) - 1].end()
                        break
