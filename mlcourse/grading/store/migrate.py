"""Bringing a course of format 1 or 2, or one made by nbgrader alone, up to today's format.

Both releases wrote 1 in mlcourse.json, so each step looks for what it mends. Any of them can be run twice.
"""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from mlcourse.files import load_json, save_json, write_atomic
from mlcourse.grading.store import grants
from mlcourse.grading.store.course import FORMAT, STAMP, Course, Stamp
from mlcourse.grading.store.database import Database
from mlcourse.grading.store.grades import Shown
from mlcourse.grading.store.grants import Grant
from mlcourse.grading.store.marked_copies import Work, stored_work
from mlcourse.grading.store.students import PLAIN, load_origins, save_origins
from mlcourse.grading.store.writing import MarkWriter
from mlcourse.grading.times import later_by, on_the_clock, read_time, stamp
from mlcourse.marking.lab import Key
from mlcourse.marking.record import TIMESTAMP, Record

# A course of the first release did not note the editions that it began with.
FIRST_RELEASE = {
    "00_start_here": "898a15724136d9cc",
    "01_perceptron": "f35851360700f658",
    "02_similarity": "ecf20c2a501310c1",
    "03_kmeans": "32dc20d9cc6834f6",
    "04_choosing_k": "cc05d034c8ee5e60",
    "05_hierarchical": "1527f7414cfd398c",
    "06_self_organisation": "ebf345348c574116",
    "07_som": "6ca9c19299c15d0b",
    "08_evaluation": "927518ff62b105fc",
    "09_revision": "e71d65312456311a",
}


EARLIER: dict[str, Any] = {"why": "as an earlier mlcourse had it", "who": "not recorded"}


def migrate(course: Course) -> None:
    with course.lock(), Database(course) as db:
        # Another program may have got here first, and chosen the secret.
        old = load_json(course.root / STAMP, Stamp, "restore it") or course.stamp
        for lab in db.labs() if old.format < FORMAT else ():
            _tie_hand_marks(course, db, lab)
            _log_dates(course, db, lab)
            _keep_times_as_written(course, lab)
            if db.due(lab):
                grants.take_as_on_time(course, lab, **EARLIER)
        for path in course.root.glob("exams/*/keys/*.json"):
            write_atomic(path, path.read_bytes().replace(b'"mlcourse.exercises.', b'"mlcourse.content.'))
        course.stamp = replace(old, format=FORMAT, editions=editions_of(old))
        course.secret = old.secret_seed
        save_json(course.root / STAMP, course.stamp)
        for path in [*course.root.glob("extensions.json"), *course.root.glob("records/*.require-sandbox")]:
            path.unlink()


def editions_of(stamp: Stamp) -> dict[str, str]:
    """Return the editions of the labs that a course of any format began with."""
    return dict(FIRST_RELEASE if stamp.editions is None else stamp.editions)


def _tie_hand_marks(course: Course, db: Database, lab: str) -> None:
    """Format 1 did not note which answer a mark was for. It is the one in the marked copy."""
    writer = MarkWriter(db, lab)
    for student in {grade.student for grade in db.grades(lab) if not grade.basis}:
        written = [one for one in (course.record(lab, student) or Record()).answers if one.kind == "written"]
        work: dict[Key, Work] = {
            (one.notebook, one.name): Work(one.source, False, one.out_of, {}, (one.name,)) for one in written
        }
        shown = {}
        for key, one in (work | stored_work(course, lab, student)).items():
            # It kept pasted pictures, but no files.
            shown[key] = Shown(
                one.basis() if one.pictures else one.basis()._replace(extras=None), one.commented_in
            )
        writer.adopt(student, shown)


def _log_dates(course: Course, db: Database, lab: str) -> None:
    """Dates were kept in four places. An extension was kept in hours, even one that was granted as a date."""

    def stored(name: str) -> dict[str, dict]:
        return load_json(course.root / name, dict[str, dict], "restore it, or delete it") or {}

    zone, due, new = course.zone, db.due(lab), []
    if due and not grants.latest(grants.load(course), lab, "due date"):
        new.append(Grant("", "due date", lab=lab, until=stamp(on_the_clock(due, zone)), utc=due, **EARLIER))
    copied = db.extensions(lab)
    for who, hours in stored("extensions.json").get(lab, {}).items():
        grant, length = Grant(who, "extension", lab=lab, hours=hours, **EARLIER), timedelta(hours=hours)
        if due and (length.seconds or later_by(length, due, zone) != due + length):
            grant = replace(grant, hours=0, until=stamp(on_the_clock(due + length, zone)))
        new.append(grant)
        db.end_extensions(lab, [student for student, old in copied.items() if old == length])
    dates = {who: one.get("due", {}).get(lab) for who, one in stored("records/students.json").items()}
    dates |= {
        who: one.get("due") for who, one in stored(f"records/{lab}.origins.json").items() if one.get("due")
    }
    for who, date in dates.items():
        if date:
            until = stamp(on_the_clock(read_time(date, zone), zone))
            new.append(Grant(who, "date in the LMS", lab=lab, until=until, **EARLIER))
    grants.add(course, new)


def _keep_times_as_written(course: Course, lab: str) -> None:
    """An LMS's times were stored in UTC, and so could not follow a change of the course's time zone."""
    zone, origins = course.zone, load_origins(course, lab)
    for student, origin in origins.items():
        if origin.system != PLAIN and origin.time.endswith("UTC"):
            path, old = course.submitted(lab, student) / TIMESTAMP, origin.time
            origin.time = stamp(on_the_clock(read_time(old, zone), zone))
            if path.is_file() and path.read_bytes() == old.encode():
                write_atomic(path, origin.time)
    if origins:
        save_origins(course, lab, origins)
