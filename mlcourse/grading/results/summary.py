"""The few lines that `grade` and `export` print."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from mlcourse.grading.intake import Intake
from mlcourse.grading.lms.upload import Upload
from mlcourse.grading.results.mark_changes import MarkChange
from mlcourse.grading.results.marks import BY_HAND, Result
from mlcourse.grading.store.students import PLAIN
from mlcourse.text import counted, one_line, some

MAX_LINES = 12
MAX_MOVES = 30
STATUSES = {
    "graded": "graded",
    "needs_marking": "not final yet",
    "unreadable": "unreadable",
    "missing": "missing",
    "excused": "excused",
}
OUTCOMES = {"new": "new", "replaced": "replacing earlier work", "unchanged": "already here"}


@dataclass
class Summary:
    lab: str
    folder: Path
    results: list[Result]
    packages: dict[Path, int]
    upload: Upload | None
    loose_ends: list[str]
    deadline: str
    moves: list[MarkChange]
    flagged: int  # students, for copying

    def text(self) -> str:
        deadline = [self.deadline] if self.deadline else []
        if all(result.status == "missing" for result in self.results):
            advice = (
                f"Nobody has handed in {self.lab} yet. Give the download: mlcourse grade {self.lab} FILE.zip"
            )
            return "\n".join([advice, *deadline, *map(one_line, self.loose_ends)])
        statuses: Counter[str] = Counter(result.standing for result in self.results)
        counts = ", ".join(f"{statuses[key]} {words}" for key, words in STATUSES.items() if key in statuses)
        lines = [
            f"{self.lab}: {counts}.",
            *deadline,
            *self._moves(),
            *self._attention(),
            "",
            f"In {self.folder}:",
            *self._files(),
        ]
        if any(BY_HAND in result.doubts for result in self.results):
            sheet = " --gradebook FILE" if self.upload else ""
            lines += [
                "",
                f"Mark the written answers with mlcourse mark {self.lab}, then run mlcourse export {self.lab}{sheet}.",
                "Until then those marks are left out of any upload. To skip them, add --auto-only.",
            ]
        return "\n".join(lines)

    def _moves(self) -> list[str]:
        lines = [f"  {line}" for line in moves_in_words(self.moves)]
        return ["", f"{counted(len(self.moves), 'mark')} moved:", *lines] if lines else []

    def _attention(self) -> list[str]:
        reasons = defaultdict(list)
        for result in sorted(self.results, key=lambda result: result.status != "unreadable"):
            for index, reason in enumerate(result.attention):
                cause = result.status == "unreadable" and index == 0
                reasons[f"unreadable: {reason}" if cause else reason].append(_who(result))
        lines = [f"{some(students)}: {reason}" for reason, students in reasons.items()]
        if len(lines) > MAX_LINES:
            lines[MAX_LINES - 1 :] = [f"and {len(lines) - MAX_LINES + 1} more, in report.html"]
        for words, students in (
            ("late, with a penalty", [_who(r) for r in self.results if r.lateness and r.penalty]),
            ("late, with no penalty", [_who(r) for r in self.results if r.lateness and not r.penalty]),
            ("nothing handed in", [_who(r) for r in self.results if r.standing == "missing"]),
        ):
            lines += [f"{some(students)}: {words}"] if students else []
        lines = [f"  {one_line(line)[:400]}" for line in lines + self.loose_ends]
        return ["", "Needs attention:", *lines] if lines else []

    def _files(self) -> list[str]:
        files = {"marks.csv": "everyone's marks", "report.html": "the class report"}
        files["feedback/"] = "a page for each student"
        files |= {"moved.csv": "whose marks moved, and why"} if self.moves else {}
        if self.flagged:
            files["copying.csv"] = (
                f"{counted(self.flagged, 'student')} flagged: see the evidence in the report"
            )
        files |= {path.name: f"to upload: feedback for {count}" for path, count in self.packages.items()}
        for earlier in self.folder.glob("marks-for-*"):
            files[earlier.name] = "from an earlier run: give --gradebook again before you upload it"
        if upload := self.upload:
            filled = f"to upload: {counted(upload.filled, 'mark')} in {upload.heading!r}"
            files[upload.path.name] = ", ".join([filled, *upload.remarks])
        return [f"  {name:<{max(map(len, files))}}  {what}" for name, what in files.items()]


def moves_in_words(moves: list[MarkChange]) -> list[str]:
    lines = [one_line(f"{_who(move.result)}: {move}")[:400] for move in moves]
    if len(lines) > MAX_MOVES:
        lines[MAX_MOVES - 1 :] = [f"and {len(lines) - MAX_MOVES + 1} more, in moved.csv"]
    return lines


def _who(result: Result) -> str:
    return (
        f"{result.student} ({result.name:.40})" if result.name not in ("", result.student) else result.student
    )


def arrivals(intake: Intake) -> str:
    outcomes = Counter(intake.outcomes.values())
    source = "" if intake.system == PLAIN else f" from {intake.system}"
    counts = ", ".join(f"{outcomes[key]} {words}" for key, words in OUTCOMES.items() if outcomes[key])
    lines = [f"Found {counted(len(intake.outcomes), 'submission')}{source}{': ' if counts else ''}{counts}."]
    if older := [student for student, outcome in intake.outcomes.items() if outcome == "older"]:
        lines.append(f"Later work from {some(older)} is already here, so this went to superseded/.")
        lines.append("To mark this in its place, add --replace.")
    if intake.strangers:
        lines.append(
            "This is no LMS's download that mlcourse knows, so the files' names are the students' ids. "
            f"These are new to the course: {some(intake.strangers)}."
        )
    if intake.unplaced:
        lines.append(f"Could not tell whose these are: {some(intake.unplaced, 10)}.")
    return "\n".join(map(one_line, lines))
