"""What `mlcourse mark` does. Each way loads only its own libraries, and refuses a slip before any slow work."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from mlcourse.files import is_owner_file
from mlcourse.grading.desk.answer_index import catch_up
from mlcourse.grading.desk.desk import Desk
from mlcourse.grading.store.course import Course


def serve(folder: Path, lab: str, marker: str = "", group: str = "", *, launch: bool = True) -> None:
    course = Course(folder)
    desk = Desk(course, course.lab(lab))
    group = group and desk.index.groups().called(group)
    from mlcourse.grading.desk import server

    server.serve(desk, marker, group, launch=launch)


def share(
    folder: Path, lab: str, names: str, overlap: str | None = None, group: str = "", *, by_group: bool = False
) -> str:
    from mlcourse.grading.desk import sheets

    markers = sheets.read_markers(names)
    percent = sheets.read_overlap(overlap, markers)
    with closing(_up_to_date(folder, lab)) as desk:
        group = group and desk.index.groups().called(group)
        return sheets.share(desk, markers, percent, group, by_group=by_group)


def take(folder: Path, lab: str, files: Sequence[Path]) -> str:
    from mlcourse.grading.desk import sheets

    lines = [line for file in files if not is_owner_file(file.name) for line in sheets.read_lines(file)]
    with closing(_up_to_date(folder, lab)) as desk:
        return sheets.take(desk.index, lines)


def _up_to_date(folder: Path, lab: str) -> Desk:
    """Work that has been handed in again must not be dealt, or marked, as it used to be."""
    course = Course(folder)
    catch_up(course, lab := course.lab(lab))
    return Desk(course, lab)
