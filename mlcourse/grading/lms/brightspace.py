"""Brightspace's download of attempts, and its export of grades."""

import re
from collections import defaultdict
from collections.abc import Callable
from datetime import tzinfo

from mlcourse.errors import UserError
from mlcourse.grading.lms.download import Entry, Submission
from mlcourse.grading.lms.system import Found, GradeSheet, Lms, Target, attempt_to_mark, ungrouped_points
from mlcourse.grading.roster.class_list import columns_in, is_a_remark, person_in
from mlcourse.grading.roster.names import Person, match_key, split_name
from mlcourse.grading.store.students import BRIGHTSPACE
from mlcourse.grading.times import as_written

END_OF_LINE = "endoflineindicator"  # Brightspace's last column


class Brightspace(Lms):
    name = BRIGHTSPACE
    # number-number - name - Nov 26, 2025 933 PM, as a folder or before " - file"; spaces may be underscores
    file_name = re.compile(
        r"(?P<key>\d+-\d+)[ _]-[ _](?P<name>.+?)[ _]-[ _](?P<date>(?:(?![ _]-[ _]).){0,20}?\d{4}(?:-\d\d-\d\d)?),?"
        r"[ _](?P<hour>\d\d?)(?:[:_.]| ?h ?)?(?P<minute>\d\d)(?:[\s_]?(?P<half>(?i:[ap]\.? ?m\b\.?|[ap]m)))?"
        r"(?: ?\(\d+\))?(?:(?:[ _]-[ _]|[_-])(?P<file>.+))?"
    )
    mark_column = re.compile(
        r"(?i)(?P<title>.+) Points Grade(?: *<(?:.*?Max ?Points: ?(?P<points>[\d.,]+))?.*>)?"
    )
    column_advice = ", as a points grade"
    tabbed_suffix = "tsv"
    gives_only_names = True

    def is_its_download(self, found: Found, strays: list[Entry]) -> bool:
        strays[:] = [one for one in strays if one.parts[-1] != "index.html"]  # its own list of the rest
        return bool(found)

    def submissions(self, found: Found, zone: tzinfo) -> list[Submission]:
        """A folder for each attempt. What its two numbers mean is not documented, so they serve for one lab only."""
        attempts: dict[str, dict[str, Submission]] = defaultdict(dict)
        for match, entry in found:
            # A group's name comes before that of the member who handed in. Some sites start with a student number.
            name = match["name"].replace("_", " ").split(" - ")[0]
            own, _, rest = name.partition(" ")
            ids, name = ((own,), rest) if re.search(r"\d{4}", own) else ((), name)
            person = Person(ids, *split_name(name), system=BRIGHTSPACE, key=match["key"])
            written = "{date} {hour}:{minute} {half}".format(**match.groupdict("")).replace("_", " ").strip()
            try:
                time, notes = as_written(written, zone), []
            except UserError:
                time, notes = "", [f"the time on their folder, {written!r}, could not be read with certainty"]
            address = match[0][: match.start("file")].rstrip(" _-") if match["file"] else match[0]
            attempt = Submission(person, address=address, time=time, notes=notes)
            attempt.attempt = int(re.sub(r"\D", "", time[:16]) or 0)
            attempts[match["key"]].setdefault(time, attempt).files.append(entry)
        return [attempt_to_mark(list(by_time.values())) for by_time in attempts.values()]

    def read_people(self, found: GradeSheet) -> None:
        headings = [match_key(heading) for heading in found.headings]
        keys = [headings.index(key) for key in ("orgdefinedid", "username") if key in headings]
        if not keys or not (END_OF_LINE in headings or found.mark_columns):
            return
        columns = columns_in(found.headings)
        for index in range(found.header + 1, len(found.sheet.rows)):
            row = found.sheet.rows[index]
            person = person_in(row, columns)
            if person.ids and row != found.sheet.rows[found.header] and not is_a_remark(row, columns):
                found.people[index] = person  # with no key: nothing ties these ids to its download's numbers

    def target(self, sheet: GradeSheet, choose: Callable[[], int]) -> Target:
        chosen, needed = choose(), ("orgdefinedid", "username", END_OF_LINE)
        kept = [i for i, heading in enumerate(sheet.headings) if i == chosen or match_key(heading) in needed]
        points = sheet.mark_columns[chosen]["points"] or ""
        return Target(sheet, chosen, *ungrouped_points(points), kept, [sheet.header])

    def as_taken(self, target: Target, row: int, mark: float) -> tuple[float | None, str]:
        cut = "Brightspace will cut their mark to its maximum, unless the item is set to Can Exceed"
        return mark, cut if target.maximum and round(mark, 2) > target.maximum else ""
