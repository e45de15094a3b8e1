"""Blackboard's download of attempts, and its Grade Center file."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, tzinfo
from os.path import commonprefix

from mlcourse.errors import UserError
from mlcourse.grading.lms import system
from mlcourse.grading.lms.download import Submission
from mlcourse.grading.lms.system import Found, GradeSheet, Lms, Target
from mlcourse.grading.roster.class_list import cell_at, columns_in, person_in
from mlcourse.grading.roster.names import Person, split_name
from mlcourse.grading.store.students import BLACKBOARD

RECEIPT_NAME = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<username>[^()\n]+)\)")


class Blackboard(Lms):
    name = BLACKBOARD
    # title_username_attempt_time_file, and a receipt with no file
    file_name = re.compile(
        r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<receipt>\.txt))"
    )
    mark_column = re.compile(r"(?P<title>.*?) *(?:\[(?P<points>[^\[\]]*)\])? *\|\d+")
    worked_out = ("total", "weightedtotal")
    tabbed_suffix = "xls"
    quotes_every_cell = True

    def submissions(self, found: Found, zone: tzinfo) -> list[Submission]:
        attempts: dict[str, dict[str, Found]] = defaultdict(lambda: defaultdict(list))
        receipts = {}
        for match, entry in found:
            attempts[match["who"]][match["time"]].append((match, entry))
            if match["receipt"] and entry.size < 10**6 and not entry.link:
                named = RECEIPT_NAME.match(entry.read().decode(errors="replace"))
                if named and match["who"].endswith(f"_{named['username']}"):
                    receipts[match["who"]] = named
        # Titles and usernames may both hold underscores, so a receipt is the surest way to part them.
        titles = [who.removesuffix(f"_{named['username']}") for who, named in receipts.items()]
        title = commonprefix(titles) if titles else commonprefix(list(attempts)).rpartition("_")[0]
        submissions = []
        for who, by_time in attempts.items():
            username = (
                who.removeprefix(f"{title}_") if who.startswith(f"{title}_") else who.rpartition("_")[2]
            )
            name, username = receipts[who].groups() if who in receipts else ("", username)
            person = Person((username,), *split_name(name), system=BLACKBOARD, key=username)
            submissions.append(
                system.attempt_to_mark([_attempt(person, title, *pair) for pair in by_time.items()])
            )
        return submissions

    def read_people(self, found: GradeSheet) -> None:
        columns = columns_in(found.headings)
        if "username" not in columns or not found.mark_columns:
            return
        for index, row in enumerate(found.sheet.rows):
            key, person = cell_at(row, columns["username"]), person_in(row, columns)
            if (
                index > found.header
                and key
                and not key.endswith("_previewuser")
                and row != found.sheet.rows[found.header]
            ):
                ids = tuple(dict.fromkeys([key, *person.ids]))
                found.people[index] = replace(person, ids=ids, system=BLACKBOARD, key=key)

    def target(self, sheet: GradeSheet, choose: Callable[[], int]) -> Target:
        columns, chosen = sheet.mark_columns, choose()
        title, points = columns[chosen]["title"], columns[chosen]["points"] or ""
        if re.search(r"Percentage|Letter|Text|Complete", points):
            raise UserError(f"Set the column {title!r} to show a score in Blackboard, and download it again.")
        kept = [index for index in range(len(sheet.headings)) if index not in columns or index == chosen]
        return Target(sheet, chosen, *system.grouped_points(points), kept, [sheet.header])

    def feedback_file(self, address: str, page: str, notebook: Callable[[], str]) -> None:
        """Blackboard takes no zip of feedback."""


def _attempt(person: Person, title: str, stamp: str, found: Found) -> Submission:
    files = [entry.at(system.RECEIPT) if match["receipt"] else entry for match, entry in found]
    try:
        time = str(datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S"))
    except ValueError:
        time = ""
    return Submission(person, files, title=title, attempt=int(stamp.replace("-", "")), time=time)
