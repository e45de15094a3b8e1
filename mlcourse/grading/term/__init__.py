"""What `mlcourse term` does."""

from collections import Counter
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.files import refuse_if_open, write_atomic
from mlcourse.grading.deadlines import LatePenalty
from mlcourse.grading.intake.enrol import enrol, read_class_list
from mlcourse.grading.lms import read_gradesheet
from mlcourse.grading.lms.upload import Upload, files_in_words, send_back, take_excusals
from mlcourse.grading.store.course import Course
from mlcourse.grading.term.at_risk import Concern
from mlcourse.grading.term.pages import write_pages
from mlcourse.grading.term.totals import Term
from mlcourse.text import at_most, counted, listed, one_line, some

TITLE = "Term total"  # of the LMS's column, unless another is named
MAX_DOUBTS = 12


def add_up(
    course: Course,
    *,
    gradebook: Path | None = None,
    column: str | None = None,
    class_list: Path | None = None,
    auto_only: bool = False,
) -> str:
    """Write the term's results, and say what they hold."""
    if column and not gradebook:
        raise UserError("--column names a column of the LMS's sheet, so please give --gradebook too.")
    sheet, folder, upload = gradebook and read_gradesheet(gradebook), course.root / "results", None
    LatePenalty(course)
    with course.lock():
        refuse_if_open(folder.glob("[!.]*"))
        if class_list:
            enrol(course, None, read_class_list(class_list))
        said = [line for lab in course.assessments() if sheet for line in take_excusals(course, lab, sheet)]
        term = Term.of(course, auto_only=auto_only)
        write_atomic(folder / "term.csv", term.as_csv())
        concerns = write_pages(course, term, folder)
        if sheet:
            final = {row.student: row.total for row in term.rows if row.total is not None and not row.doubts}
            upload = send_back(course, sheet, final, 100, folder, title=TITLE, column=column)
    files = {"term.csv": "everyone's marks and total, as percentages", "term.html": "the page for the team"}
    written = files_in_words(folder, files, upload, "final total")
    return "".join(said) + "\n".join([*_state(term), *_attention(term, concerns, upload), *written])


def _state(term: Term) -> list[str]:
    statuses = Counter(row.status for row in term.rows)
    counts = ", ".join(
        f"{statuses[one]:,} {one}" for one in ("final", "provisional", "no marks") if statuses[one]
    )
    lines = [
        f"{counted(len(term.rows), 'total')} over {listed([one.lab for one in term.columns])}: {counts}."
    ]
    doubts: dict[str, list[str]] = {}
    for row in term.rows:
        for doubt in row.doubts:
            doubts.setdefault(doubt, []).append(row.student)
    waits = [
        f"{doubt[:300]} ({'everyone' if len(who) == len(term.rows) else some(who, 4)})"
        for doubt, who in sorted(doubts.items(), key=lambda pair: -len(pair[1]))
    ]
    waits = at_most(MAX_DOUBTS, waits, "term.csv")
    return [*lines, term.described(), *(["", "Not final, because:", *waits] if waits else [])]


def _attention(term: Term, concerns: dict[str, list[Concern]], upload: Upload | None) -> list[str]:
    lines = [
        f"{words}: {some([one.row.student for one in concerns[heading]], 8)}"
        for heading, words in (("stopped", "stopped handing in"), ("slipping", "slipping"))
        if concerns[heading]
    ]
    lines += [f"{column.lab}: {line}" for column in term.columns for line in column.news]
    flags = upload.flags if upload else {}
    lines += [
        f"{some([who for who in flags if flags[who] == flag])}: {flag}" for flag in sorted({*flags.values()})
    ]
    return ["", "Needs attention:", *(f"  {one_line(line)[:400]}" for line in lines)] if lines else []
