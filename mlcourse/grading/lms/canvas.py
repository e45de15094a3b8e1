"""Canvas's download of submissions, its gradebook, and its re-upload of feedback."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.grading.lms.download import Entry, Submission
from mlcourse.grading.lms.system import NUMBER, Found, GradeSheet, Lms, Target, grouped_points
from mlcourse.grading.roster import Roster
from mlcourse.grading.roster.class_list import cell_at, columns_in, person_in
from mlcourse.grading.roster.names import Person, match_key, spellings
from mlcourse.grading.store.students import CANVAS, Origin


class Canvas(Lms):
    name = CANVAS
    # name_[LATE_]user_attachment_file, where a text or link entry has no attachment
    file_name = re.compile(
        r"(?:(?P<late_anon>(?i:late)_)?anon_(?P<anon>[A-Za-z0-9]{5})"
        r"|(?P<name>[^A-Z\s.-]*?)_(?P<late>(?i:late)_)?(?P<user>[1-9]\d*))"
        r"_(?:(?P<attachment>[1-9]\d{0,17})_(?P<file>.+)|(?P<entry>text|link)\.html)"
    )
    mark_column = re.compile(r"(?P<title>.*) \(\d+\)")
    marks_whole_teams = True

    def is_its_download(self, found: Found, strays: list[Entry]) -> bool:
        """Canvas's names are only numbers and underscores, which `lab_3_12345_me.ipynb` imitates."""
        names = {(match["user"], match["name"]) for match, _ in found if match["user"]}
        notebooks = Counter(
            match["user"] for match, entry in found if match["user"] and entry.suffix == ".ipynb"
        )
        one_owner_of_many = len(notebooks) == 1 and notebooks.total() > 1 and len(next(iter(notebooks))) < 3
        return (
            len(found) >= max(1, sum(entry.suffix in (".ipynb", ".zip") for entry in strays))
            and len({user for user, _ in names}) > len(names) / 2 - (not names)
            and not one_owner_of_many
        )

    def submissions(self, found: Found, zone: tzinfo) -> list[Submission]:
        submissions: dict[str, Submission] = {}
        # Feedback goes back under the name of an attachment, and is most at home under a notebook's.
        for match, entry in sorted(
            found, key=lambda pair: (pair[1].suffix != ".ipynb", pair[1].suffix != ".zip")
        ):
            key = match["user"] or f"anon-{match['anon']}"
            person = Person((key,), last_name=match["name"] or "", system=CANVAS, key=key)
            submission = submissions.setdefault(key, Submission(person, anonymous=bool(match["anon"])))
            submission.files.append(entry.at(f"{match['entry']}.html") if match["entry"] else entry)
            submission.late |= bool(match["late"] or match["late_anon"])
            if match["attachment"]:
                submission.address = submission.address or match[0]
                submission.attempt = max(submission.attempt, int(match["attachment"]))
        return list(submissions.values())

    def read_people(self, found: GradeSheet) -> None:
        headings = [match_key(heading) for heading in found.headings]
        has_marks = bool(found.mark_columns)
        if "id" not in headings or not ("sisloginid" in headings or "section" in headings and has_marks):
            return
        columns = columns_in(found.headings)
        for index, row in enumerate(found.sheet.rows):
            key, person = cell_at(row, headings.index("id")).removesuffix(".0"), person_in(row, columns)
            if index > found.header and key.isdecimal() and person.name != "Test Student":
                found.people[index] = replace(person, system=CANVAS, key=key)

    def is_their_row(self, row: Person, person: Person) -> bool:
        return True

    def learn_from(self, sheet: GradeSheet, roster: Roster, holders: dict[int, str]) -> None:
        """Canvas files a group's work under the group's name and one member's number."""
        for row, student in holders.items():
            person = sheet.people[row]
            if (origin := roster.origins.get(student)) and (origin.system, origin.key) == (
                CANVAS,
                person.key,
            ):
                names = spellings(person.first_name, person.last_name)
                origin.is_team = bool(names) and not any(
                    one.startswith(match_key(origin.name)) for one in names
                )

    def target(self, sheet: GradeSheet, choose: Callable[[], int]) -> Target:
        columns, chosen = sheet.mark_columns, choose()
        if "id" not in map(match_key, sheet.headings[: min(columns)]):
            raise UserError(
                f"Canvas needs the columns of {sheet.file_name} in its own order: please export it again."
            )
        shown = {sheet.cell(row, chosen).lower() for row in sheet.people}
        if words := sorted(
            one for one in shown - {"ex", "n/a"} if re.fullmatch(r"(in)?complete|pass|fail|[a-f][+-]?", one)
        ):
            raise UserError(
                f"The column {columns[chosen]['title']!r} holds grades such as {words[0]!r}, and takes no marks: "
                "set it to display points in Canvas, and export it again."
            )
        above = range(sheet.header + 1, min(sheet.people))
        possible = [row for row in above if NUMBER.fullmatch(sheet.cell(row, chosen))]
        points = sheet.cell(possible[0], chosen) if possible else ""
        return Target(
            sheet, chosen, *grouped_points(points), [*range(min(columns)), chosen], [sheet.header, *possible]
        )

    def as_taken(self, target: Target, row: int, mark: float) -> tuple[float | None, str]:
        if (old := target.sheet.cell(row, target.column).upper()) in ("EX", "N/A"):
            return None, f"Canvas has {old} for them, so their mark is not in the upload"
        return mark, ""

    def feedback_file(self, address: str, page: str, notebook: Callable[[], str]) -> tuple[str, str | bytes]:
        """Canvas shows the file under the name of the student's own, so it must be of the same kind."""
        name = re.sub(r"_(link[^_]*)$", r"_my-\1", address)  # or it would be taken for a web link
        match Path(name).suffix.lower():
            case ".ipynb":
                return name, notebook()
            case ".html" | ".htm":
                return name, page
            case ".zip":
                with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
                    archive.writestr("feedback.html", page.encode(errors="replace"))
                return name, content.getvalue()
        raise UserError("Canvas cannot take feedback on this kind of submission, so send their page yourself")

    def why_no_time(self, origin: Origin) -> str:
        late = "Canvas says it was late, but not by how much: put the time in their timestamp.txt"
        return late if origin.late else ""
