"""The files of Canvas, Moodle, Blackboard and Brightspace: a module for each, and telling which a file is from."""

import re
from datetime import tzinfo
from os.path import commonprefix
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.grading.lms.blackboard import Blackboard
from mlcourse.grading.lms.brightspace import Brightspace
from mlcourse.grading.lms.canvas import Canvas
from mlcourse.grading.lms.download import Entry, Submission
from mlcourse.grading.lms.moodle import Moodle
from mlcourse.grading.lms.system import Found, GradeSheet, Lms
from mlcourse.grading.roster.class_list import open_sheet
from mlcourse.grading.store.students import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from mlcourse.tables import Sheet

SYSTEMS: dict[str, Lms] = {one.name: one for one in (Brightspace(), Moodle(), Blackboard(), Canvas())}


def recognise(entries: list[Entry], zone: tzinfo) -> tuple[str, list[Submission], list[Entry]] | None:
    """Return the system, its submissions and the files that are nobody's, if this is an LMS's download."""
    readings = [(lms, *_matching(lms.file_name, entries)) for lms in SYSTEMS.values()]
    readings = [(lms, found, strays) for lms, found, strays in readings if lms.is_its_download(found, strays)]
    if not readings:
        return None
    # One student's file may be named as another system names them, so the best fit is taken.
    lms, found, strays = max(readings, key=lambda reading: len(reading[1]))
    return lms.name, lms.submissions(found, zone), strays


def _matching(pattern: re.Pattern[str], entries: list[Entry]) -> tuple[Found, list[Entry]]:
    """Return each entry that the pattern names, moved to its place in the student's folder; and the rest."""
    found, strays = [], []
    shared = len(commonprefix([entry.parts[:-1] for entry in entries]))  # type: ignore[type-var]
    for entry in entries:
        # Folders that hold everything are tried last: a name like ml_2026_1_labs is not a student's.
        for depth in [*range(shared, len(entry.parts)), *range(shared)]:
            if (match := pattern.fullmatch(entry.parts[depth])) and (
                depth >= shared or "user" not in match.groupdict()
            ):
                parts = [part for part in (match["file"], *entry.parts[depth + 1 :]) if part]
                found.append((match, entry.at(*parts or [entry.parts[-1]])))
                break
        else:
            strays.append(entry)
    return found, strays


def as_gradesheet(sheet: Sheet, file_name: str) -> GradeSheet | None:
    """Return the sheet with who is in each row, if it is an LMS's sheet of marks."""
    for header in range(min(len(sheet.rows), 30)):
        for name in (CANVAS, BLACKBOARD, BRIGHTSPACE, MOODLE):  # Moodle's is the least distinctive.
            SYSTEMS[name].read_people(found := GradeSheet(SYSTEMS[name], file_name, sheet, header, {}))
            if found.people:
                return found
    return None


def read_gradesheet(path: Path) -> GradeSheet:
    if marks := as_gradesheet(open_sheet(path), path.name):
        return marks
    raise UserError(
        f"{path.name} is not a Canvas gradebook, a Moodle grading worksheet, a Blackboard Grade Center file or "
        "a Brightspace export of grades. If it is a class list, give it with --class-list."
    )
