"""What a class list, a list of teams or an LMS's sheet adds to the course: names, and who to expect."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.grading.lms import as_gradesheet
from mlcourse.grading.lms.system import GradeSheet
from mlcourse.grading.roster import Roster
from mlcourse.grading.roster.class_list import TEACHING, columns_in, listed_in, open_sheet, with_teaching
from mlcourse.grading.roster.names import Person, match_key, safe_id
from mlcourse.grading.roster.teams import ASK, TeamList, Teams
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.students import MOODLE, save_teams


def read_class_list(path: Path) -> list[Person]:
    sheet = open_sheet(path)
    if marks := as_gradesheet(sheet, path.name):
        # Moodle's numbers and groups are for one assignment, and this list is for the whole course.
        teaching = columns_in(marks.headings, TEACHING)
        people = [
            Person(p.ids, p.first_name, p.last_name, p.email)
            if p.system == MOODLE
            else with_teaching(p, sheet.rows[row], teaching)
            for row, p in marks.people.items()
        ]
        return [person for person in people if person != Person()]
    return listed_in(sheet, path.name)


def enrol(course: Course, lab: str | None, people: Sequence[Person]) -> None:
    """Add names to the students we know, and add those we do not. Nobody is removed."""
    with course.lock():
        roster = Roster(course, lab)
        add_to(roster, people, roster.match(people))
        roster.save()


def take_in_teams(course: Course, lab: str, teams: TeamList) -> None:
    """They replace any that the lab had."""
    with course.lock():
        roster = Roster(course, lab)
        _add_teams(course, lab, roster, teams)
        Teams(course, lab, roster).mark_stand_ins()
        roster.save()


def take_in_sheet(
    course: Course, lab: str, sheet: GradeSheet, teams: TeamList | None = None
) -> dict[int, str]:
    """Enrol the sheet's students and note when they handed in. Returns whose mark belongs in each row."""
    with course.lock():
        roster = Roster(course, lab)
        matched = dict(zip(sheet.people, roster.match(list(sheet.people.values())), strict=True))
        in_teams, so_far = sheet.lms.teams_in(sheet, roster), Teams(course, lab, roster)
        named = {row: person for row, person in sheet.people.items() if person.name or person.ids}
        team_work = {student for team in set(in_teams.values()) for student in so_far.named(team)}
        for row in in_teams.keys() - named.keys():
            # Under blind marking there is only their number, which may be another group's too.
            if (work := so_far.named(in_teams[row])) or matched[row] in team_work:
                matched[row] = work[0] if len(work) == 1 else None
        handed_in = set(course.students(lab))
        of_teams = any(map(so_far.named, {*in_teams.values(), *(teams or so_far.team_of).values()}))
        if handed_in and handed_in.isdisjoint(matched.values()) and not of_teams:
            raise UserError(
                f"Nobody in {sheet.file_name} matches a submission of {lab}. Is it from another assignment, or "
                "anonymous, or saved without names? If the submissions' ids are your own, a --class-list can "
                f"give them names. If they are groups, {ASK}."
            )
        students = dict(
            zip(named, add_to(roster, [*named.values()], [matched[row] for row in named]), strict=True)
        )
        owners = {row: student for row, student in matched.items() if student} | students
        if teams is not None:
            _add_teams(course, lab, roster, teams)
        elif members := {students[row]: team for row, team in in_teams.items() if row in students}:
            save_teams(course, lab, so_far.team_of | members)
        settled = Teams(course, lab, roster)
        settled.mark_stand_ins()
        for student in (team_work & roster.origins.keys()) - set(students.values()):
            roster.origins[student].one_off = True
        sheet.lms.learn_from(
            sheet, roster, {row: settled.holders.get(one, one) for row, one in owners.items()}
        )
        roster.save()
    return owners


def add_to(roster: Roster, people: Sequence[Person], matched: list[str | None]) -> list[str]:
    names = Counter(match_key(person.name) for person in people)
    students = {}
    for index, person in in_order_of_claim(people):
        students[index] = matched[index] or roster.add(person, namesake=names[match_key(person.name)] > 1)
        roster.describe(students[index], person, trusted=True)
    return [students[index] for index in range(len(people))]


def in_order_of_claim(people: Sequence[Person]) -> list[tuple[int, Person]]:
    """With their places. The id o-neil goes to whoever is called that, before it can go to o'neil."""
    return sorted(enumerate(people), key=lambda pair: any(own != safe_id(own) for own in pair[1].ids[:1]))


def _add_teams(course: Course, lab: str, roster: Roster, teams: TeamList) -> None:
    people, so_far = list(teams), Teams(course, lab, roster)
    matched, handed_in = roster.match(people), course.students(lab)
    if teams and handed_in and not any(matched) and not any(map(so_far.named, teams.values())):
        raise UserError(f"None of those teams, or their members, matches a submission of {lab}.")
    for person, student in zip(people, matched, strict=True):
        if student is None and not (person.ids or person.email) and roster.knows(person):
            raise UserError(
                f"{person.name} could be more than one student, so please give ids with the teams."
            )
    save_teams(course, lab, dict(zip(add_to(roster, people, matched), teams.values(), strict=True)))
