"""results/term.html, and a page for each student in results/term/."""

from collections import Counter
from datetime import UTC, datetime
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from statistics import median
from urllib.parse import quote

from mlcourse.files import write_atomic
from mlcourse.grading.pages import template
from mlcourse.grading.results.appeals import histories, movement
from mlcourse.grading.results.report import bands
from mlcourse.grading.roster.names import natural_order
from mlcourse.grading.store.course import Course
from mlcourse.grading.term import at_risk
from mlcourse.grading.term.totals import Term, TermRow, in_words, percentage
from mlcourse.grading.times import shown

MAX_GROUPS = 200  # past this the column holds something else, such as project teams


def write_pages(course: Course, term: Term, folder: Path) -> dict[str, list[at_risk.Concern]]:
    """Write the pages, and return the concerns that the main one leads with."""
    concerns = at_risk.concerns(term)
    groups = sorted({row.group for row in term.rows} - {""}, key=natural_order)
    shared = {
        "waiting": term.waiting,
        "feedback": {column.lab: _pages_in(column.feedback) for column in term.columns},
        "written": shown(datetime.now(UTC), course.zone),
        "links": {
            column.lab: quote(column.feedback.relative_to(folder).as_posix()) for column in term.columns
        },
        "rules": term.described(),
        "remarks": _remarks,
        "in_words": in_words,
        "percentage": percentage,
    }
    totals = [row.total for row in term.rows if row.total is not None]
    page = template("term.html").render(
        shared,
        term=term,
        concerns=concerns,
        groups={group: place for place, group in enumerate(groups if len(groups) <= MAX_GROUPS else [], 1)},
        rows={row.student: row for row in term.rows},
        statuses=Counter(row.status for row in term.rows),
        median=median(totals) if totals else None,
        medians=at_risk.medians(term),
        states={one.lab: Counter(entry.state for entry in one.entries.values()) for one in term.columns},
        spreads={
            one.lab: bands([entry.earned for entry in one.entries.values() if entry.earned is not None], 100)
            for one in term.columns
        },
        reports={one.lab for one in term.columns if (course.results(one.lab) / "report.html").exists()},
        ideas=at_risk.lasting_ideas(term),
    )
    write_atomic(folder / "term.html", page)
    _write_students(course, shared, folder / "term", term.rows)
    for gone in _pages_in(folder / "term") - {row.student for row in term.rows}:
        (folder / "term" / f"{gone}.html").unlink()
    return concerns


def _write_students(course: Course, shared: dict[str, object], folder: Path, rows: list[TermRow]) -> None:
    changes = histories(course, [row.student for row in rows], in_brief=True)
    when = cache(partial(shown, zone=course.zone))
    for row in rows:
        lines = [
            (lab, [(when(one.time), movement(one, named=True), f"{one.who}: {one.why}") for one in in_lab])
            for lab, in_lab in groupby(changes[row.student], lambda one: one.lab)
        ]
        page = template("term_student.html").render(shared, row=row, history=lines, page=quote(row.student))
        write_atomic(folder / f"{row.student}.html", page)


def _remarks(row: TermRow, lab: str) -> str:
    entry = row.entries[lab]
    remarks = [
        "nothing handed in" if entry.state == "missing" and not entry.doubt else entry.doubt,
        entry.lateness,
    ]
    return "; ".join(filter(None, [*remarks, "dropped" if lab in row.dropped else ""]))


def _pages_in(folder: Path) -> set[str]:
    return {path.stem for path in folder.glob("*.html")}
