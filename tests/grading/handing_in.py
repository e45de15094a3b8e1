"""Putting synthetic work where `grade` finds it."""

from mlcourse.grading.synthetic import as_bytes
from mlcourse.marking.record import TIMESTAMP


def hand_in(course, lab, student, work, *, name="", time=""):
    """Save a notebook, or any bytes, under submitted/. `time` is in UTC, like `2026-03-02 17:00:00`."""
    path = course.submitted(lab, student) / (name or f"{lab}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(work if isinstance(work, bytes) else as_bytes(work))
    if time:
        (course.submitted(lab, student) / TIMESTAMP).write_text(f"{time} UTC", encoding="utf-8")
    return path
