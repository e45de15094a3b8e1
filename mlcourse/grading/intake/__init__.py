"""From a download of any shape to submitted/STUDENT/LAB/."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.files import any_length, files_in, write_atomic
from mlcourse.grading.intake import filing
from mlcourse.grading.intake.enrol import add_to, enrol, in_order_of_claim
from mlcourse.grading.intake.folders import MACHINE_MADE, PlainLayout
from mlcourse.grading.lms import SYSTEMS, download, recognise
from mlcourse.grading.lms.download import Entry, Submission
from mlcourse.grading.lms.system import GradeSheet
from mlcourse.grading.roster import Roster
from mlcourse.grading.roster.names import Person, match_key, spellings
from mlcourse.grading.roster.teams import ASK, Teams
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.students import BRIGHTSPACE, MOODLE, PLAIN, Origin, load_teams, save_origins
from mlcourse.marking.notebook.cells import Cell, Unreadable, cells_of
from mlcourse.marking.record import TIMESTAMP

SAMPLE = 20  # notebooks that are looked at, to tell which lab a download is of


@dataclass
class Intake:
    system: str
    outcomes: dict[str, str] = field(default_factory=dict)  # student -> new, replaced, unchanged or older
    unplaced: list[str] = field(default_factory=list)
    strangers: list[str] = field(default_factory=list)  # new, with an id made from a file's name


def take_in(
    course: Course,
    lab: str,
    path: Path,
    worksheet: GradeSheet | None = None,
    class_list: Sequence[Person] = (),
    team_names: Iterable[str] = (),
    *,
    force: bool = False,
) -> Intake:
    """File everyone's work, with `force` even in place of later work. An LMS's sheet tells namesakes apart."""
    path = path.resolve()
    if any_length(path) == any_length(course.submitted("", "").resolve()):
        enrol(course, lab, class_list)
        return Intake(PLAIN, dict.fromkeys(course.students(lab), "unchanged"))
    if course.root.is_relative_to(path):
        raise UserError(
            f"{path} holds the course itself, so please name the download or a folder of submissions."
        )
    with download.opened(path) as entries:
        recognised = recognise(entries, course.zone)
        labs = LabRecogniser(course, lab)
        labs.refuse_another(entries, path.name)
        with course.lock():
            roster = Roster(course, lab)
            add_to(roster, class_list, roster.match(class_list))
            name = path.name if path.is_dir() else path.stem
            system, submissions, strays = recognised or (
                PLAIN,
                *PlainLayout(course, lab, roster.knows).sort(entries, name),
            )
            surveys = _survey(submissions, strays, path.name)
            teams = {match_key(team) for team in (*team_names, *(load_teams(course, lab) or {}).values())}
            unnamed = [one.person for one in submissions if match_key(one.person.key) not in teams]
            if system == PLAIN:
                strangers = [person for person in unnamed if not roster.knows(person)]
                _refuse_strangers(strangers, len(submissions), path.name, listed=bool(class_list))
            elif worksheet and worksheet.lms.name == system == BRIGHTSPACE:
                _enrol_first(roster, list(worksheet.people.values()), unnamed)
            known = set(roster.students)
            students = _identify(roster, submissions, worksheet)
            roster.save()
            intake = Intake(system, unplaced=[entry.path for entry in strays])
            if system == PLAIN:
                pairs = zip(students, submissions, strict=True)
                intake.strangers = [
                    s for s, one in pairs if s not in known and match_key(one.person.key) not in teams
                ]
            try:
                for student, submission, survey in zip(students, submissions, surveys, strict=True):
                    intake.outcomes[student] = _file(
                        course, lab, student, submission, survey, roster.origins, labs, force
                    )
                Teams(course, lab, roster).mark_stand_ins()
            finally:
                save_origins(course, lab, roster.origins)
            filing.keep_unplaced(
                course, lab, [entry for entry in strays if entry.size <= download.MAX_BYTES_EACH]
            )
    return intake


class LabRecogniser:
    """Tells when notebooks are those of another lab or exam than the one being graded."""

    def __init__(self, course: Course, lab: str) -> None:
        self.lab = lab
        self.signs = {name: _signs(course.read_lab(name).cells) for name in (lab, *course.labs())}

    def refuse_another(self, entries: list[Entry], name: str) -> None:
        """Taken in by a slip of the finger, such a download would supersede the whole class's real work."""
        notebooks = [
            one for one in entries if one.suffix == ".ipynb" and one.size < 20 * download.MB and not one.link
        ]
        if any(self.lab in one.parts[:-1] for one in notebooks):  # nbgrader's layout holds every lab
            notebooks = [one for one in notebooks if self.lab in one.parts[:-1]]
        sample = notebooks[:: len(notebooks) // SAMPLE + 1]
        for other, count in Counter(self._lab_of(one.read()) for one in sample).most_common(1):
            if other != self.lab and count > max(1, len(sample) / 2):
                raise UserError(
                    f"The notebooks in {name} are {other}, not {self.lab}, so nothing was changed."
                )

    def holds_another(self, folder: Path) -> bool:
        found = {self._lab_of(path.read_bytes()) for path in files_in(folder) if path.suffix == ".ipynb"}
        return bool(found) and self.lab not in found

    def _lab_of(self, notebook: bytes) -> str:
        """Return the lab that it is most like, which in doubt is ours."""
        try:
            found = _signs(cells_of(json.loads(notebook)))
        except (Unreadable, ValueError, RecursionError):
            return self.lab
        likeness = {lab: len(found & signs) / max(len(found | signs), 1) for lab, signs in self.signs.items()}
        return max(likeness, key=lambda lab: likeness[lab] if likeness[lab] > 0.3 else 0)


def _signs(cells: list[Cell]) -> set[str]:
    """Return the cells' names and headings. Unlike the rest, they are the same in every version of an exam."""
    headings = (cell.source.strip().partition("\n")[0] for cell in cells if cell.kind == "markdown")
    return {cell.grade_id for cell in cells if cell.grade_id} | {
        one for one in headings if one.startswith("#")
    }


def _refuse_strangers(strangers: list[Person], out_of: int, name: str, *, listed: bool) -> None:
    """An id never changes, so none is made from the names that some unknown system gives its files."""
    odd = [person.ids[0] for person in strangers if MACHINE_MADE.search(person.ids[0])]
    remedy = "Name each notebook, or a folder around it, with the student's id"
    if 2 * len(odd) > out_of:
        raise UserError(
            f"{name} seems to be the download of a system that mlcourse does not know: {odd[0]!r} is not like a "
            f"student's id. Nothing was changed. {remedy}, or give a --class-list with the ids in these names."
        )
    if listed and len(strangers) == out_of > 1:
        raise UserError(
            f"No name in {name}, such as {strangers[0].ids[0]!r}, is in the class list, so nothing was changed. "
            f"{remedy}. If they are groups, {ASK}."
        )


def _survey(submissions: list[Submission], strays: list[Entry], name: str) -> list[filing.Inventory]:
    if not submissions:
        example = f", such as {strays[0].path}," if strays else ""
        raise UserError(
            f"No file in {name}{example} can be traced to a student. Name each notebook, or a folder around it, "
            "with the student's id."
        )
    surveys, size, files = [], 0, 0
    for submission in submissions:
        found = [filing.survey(attempt) for attempt in (submission, *submission.earlier)]
        surveys.append(found[0])
        size, files = size + sum(each.size for each in found), files + sum(each.files for each in found)
        if size > download.MAX_BYTES or files > download.MAX_FILES:
            limit = f"{download.MAX_BYTES // download.MB:,} MB and {download.MAX_FILES:,} files"
            raise UserError(f"{name} is too large once the zips in it are unpacked: the limit is {limit}.")
    if not files:
        raise UserError(f"Nothing in {name} could be taken in; {surveys[0].notes[-1]}.")
    for entry in strays:
        if not entry.link and entry.size <= download.MAX_BYTES_EACH:
            entry.read()
    return surveys


def _enrol_first(roster: Roster, rows: list[Person], handed_in: list[Person]) -> None:
    """Brightspace's download has only names, so its sheet gives the ids, provided that it is this class's."""
    names = {name for row in rows for name in spellings(row.first_name, row.last_name)}
    ids = {own for row in rows for own in row.ids}
    if any(match_key(person.name) in names or ids.intersection(person.ids) for person in handed_in):
        add_to(roster, rows, roster.match(rows))


def _identify(roster: Roster, submissions: list[Submission], sheet: GradeSheet | None) -> list[str]:
    rows = {(person.system, person.key): person for person in sheet.people.values()} if sheet else {}
    people, listed = [], set()
    for submission in submissions:
        person = submission.person
        row = rows.get((person.system, person.key))
        if sheet and row and sheet.lms.is_their_row(row, person):
            listed.add(person := row)
        people.append(person)
    names, matched = Counter(match_key(person.name) for person in people), roster.match(people)
    students = {}
    for index, person in in_order_of_claim(people):
        submission, student = submissions[index], matched[index]
        by_name_alone = person.system != PLAIN and SYSTEMS[person.system].gives_only_names
        namesake = by_name_alone and (names[match_key(person.name)] > 1 or roster.knows(person))
        if student is None:
            student = roster.add(person, namesake=namesake or submission.anonymous)
            submission.anonymous |= namesake and not (person.ids or person.email)
        roster.describe(student, person, trusted=person in listed)
        students[index] = student
    return [students[index] for index in range(len(people))]


def _file(
    course: Course,
    lab: str,
    student: str,
    submission: Submission,
    survey: filing.Inventory,
    origins: dict[str, Origin],
    labs: "LabRecogniser",
    force: bool,
) -> str:
    before, person = origins.get(student), submission.person
    store = partial(filing.store, course, lab, student, submission, survey.digest, before)
    if (outcome := store(replace=force)) == "older" and labs.holds_another(course.submitted(lab, student)):
        outcome = store(replace=True)
    for attempt in submission.earlier:
        if (digest := filing.survey(attempt).digest) != survey.digest:
            filing.shelve(course, lab, student, attempt, digest)
    if outcome == "older":
        return outcome
    origin = Origin(
        person.system,
        person.key,
        person.name,
        submission.address,
        submission.title,
        submission.attempt,
        submission.time,
        submission.late,
        submission.anonymous or bool(before and before.one_off),
        survey.digest,
        submission.notes + survey.notes,
        (before.time if outcome == "replaced" and not force else before.time_replaced) if before else "",
    )
    if before and (before.key, before.name) == (origin.key, origin.name):
        origin = replace(origin, is_team=before.is_team, number_is_shared=before.number_is_shared)
    if before and outcome == "unchanged":
        # The same work was in on the earlier of its two dates, and a plain copy says less than the LMS did.
        origin = before if person.system == PLAIN != before.system else origin
        origin = replace(origin, time=filing.earliest(course, before.time, origin.time))
        origin = replace(
            origin,
            late=before.late and (origin.late or person.system == MOODLE),
            sheet_note=before.sheet_note,
        )
        if origin.time != before.time:
            write_atomic(course.submitted(lab, student) / TIMESTAMP, origin.time)
    origins[student] = origin
    return outcome
