"""One student's history, in words."""

from contextlib import closing
from itertools import groupby

from mlcourse.errors import UserError
from mlcourse.grading.roster.names import match_key
from mlcourse.grading.store import grants, history
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.grades import paragraphs
from mlcourse.grading.store.history import HistoryEntry
from mlcourse.grading.times import course_zone, shown
from mlcourse.text import listed


def history_in_words(course: Course, who: str, lab: str | None = None) -> str:
    student, name = _find(course, who)
    lab = lab and course.lab(lab)
    decided = [
        one
        for one in grants.decisions(course)
        if one.student == student and (not lab or one.lab in ("", lab))
    ]
    changes = history.history_of(course, student, lab) + [change for _, change in grants.as_changes(decided)]
    changes.sort(key=lambda one: (one.lab, one.time))
    zone, lines = course_zone(course), [f"{name} ({student})" if name else student]
    for title, in_lab in groupby(changes, lambda one: one.lab):
        lines += ["", title]
        for (time, by, why), together in groupby(
            in_lab, lambda one: (shown(one.time, zone), one.who, one.why)
        ):
            lines.append(f"  {time}, {by}: {why}")
            lines += [f"      {f'{one.cell}, ' if one.cell else ''}{movement(one)}" for one in together]
    lines += [] if changes else ["No marks have been recorded."]
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def movement(change: HistoryEntry) -> str:
    if change.what == history.DECIDED:
        return str(change.became)
    if change.what == history.COMMENT:
        was, became = (paragraphs(str(text or "")) for text in (change.was, change.became))
        parts = [f"took out {_value(part)}" for part in was if part and part not in became]
        parts += [f"added {_value(part)}" for part in became if part and part not in was]
        return f"comment: {'; '.join(parts) or 'rearranged'}"
    if change.was == change.became and change.what != history.BY_HAND:
        return f"{change.what}: it stays at {_value(change.was)}"
    return f"{change.what}: from {_value(change.was)} to {_value(change.became)}"


def _value(value: float | str | None) -> str:
    if value is None or value == "":
        return "none"
    return f"“{' '.join(value.split())}”" if isinstance(value, str) else f"{round(value, 4):g}"


def _find(course: Course, who: str) -> tuple[str, str]:
    """By id, or else by email address or name. One who has left the gradebook still has a history."""
    with closing(history.connect(course)) as db:
        everyone = db.execute(
            """SELECT id, coalesce(first_name, ''), coalesce(last_name, ''), coalesce(email, '') FROM student
               UNION SELECT student, '', '', '' FROM mlcourse_history WHERE student NOT IN (SELECT id FROM student)"""
        ).fetchall()
    typed = who.strip().casefold()
    found = (
        [row for row in everyone if row[0] == who]
        or [row for row in everyone if typed and typed in (row[0].casefold(), row[3].casefold())]
        or [
            row
            for row in everyone
            if match_key(who) in {match_key(row[1] + row[2]), match_key(row[2] + row[1])} - {""}
        ]
    )
    if len(found) > 1:
        raise UserError(f"{who!r} could be {listed([row[0] for row in found], 'or')}, so please give the id.")
    if not found:
        raise UserError(f"No student has the id, name or email address {who!r}.")
    return found[0][0], f"{found[0][1]} {found[0][2]}".strip()
