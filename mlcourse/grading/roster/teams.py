"""Students who hand in one piece of work between them. It is kept and marked once, and each gets the mark.

An LMS calls them a group. Here they are a team, because a class list's group is who is taught together.
"""

import re
from collections import Counter, defaultdict
from pathlib import Path

from mlcourse.errors import UserError
from mlcourse.grading.roster import Roster
from mlcourse.grading.roster.class_list import cell_at, header_of, open_sheet, rows_of_people
from mlcourse.grading.roster.names import NO_TEAM, Person, folded, match_key
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.students import CANVAS, MOODLE, PLAIN, Origin, load_teams
from mlcourse.text import listed

TEAM_WORD = re.compile(r"(?i)^(team|group|grupp|grupo|[eé]quip)|\b(team|group)\b|(team|group)\d*$")
ASK = "say who is in each with --teams FILE"

TeamList = dict[Person, str]  # each member, and the name of their team


def read_teams(path: Path) -> TeamList:
    """A list of students with a column for the team, such as Canvas's export of a group set."""
    if str(path).lower() == "none":
        return {}
    sheet = open_sheet(path)
    column = _team_column(sheet.rows[header_of(sheet, path.name)], path.name)
    teams: TeamList = {}
    spelt: dict[str, str] = {}
    for index, person in rows_of_people(sheet, path.name):
        if written := cell_at(sheet.rows[index], column):
            team = spelt.setdefault(folded(written), written)
            if teams.setdefault(person, team) != team:
                who = person.name or (*person.ids, person.email)[0]
                raise UserError(f"{path.name} puts {who} in two teams, {teams[person]} and {team}.")
    if not teams:
        raise UserError(f"{path.name} puts nobody in a team.")
    return teams


def _team_column(header: list[str], file_name: str) -> int:
    for word in ("team", "group|gruppe|groupe"):
        pattern = re.compile(rf".*({word})s?(name|number|no|code)?")
        columns = [index for index, heading in enumerate(header) if pattern.fullmatch(match_key(heading))]
        if len(columns) == 1:
            return columns[0]
        if columns:
            choices = listed([repr(header[index]) for index in columns], "or")
            raise UserError(f"Which column of {file_name} has the teams, {choices}? Call it Team.")
    raise UserError(f"{file_name} needs a column called Team or Group, beside the students' ids or names.")


class Teams:
    """Whose folder in submitted/ holds each member's work: a team mate's, or one under the team's name."""

    def __init__(self, course: Course, lab: str, roster: Roster) -> None:
        self.roster, self._handed_in = roster, set(course.students(lab))
        self._given = load_teams(course, lab)
        self.team_of = self._given or {}
        self.holders: dict[str, str] = {}
        self._doubts: dict[str, str] = {}
        self._called: dict[str, set[str]] = defaultdict(set)
        for student in self._handed_in:
            for name in self._names(student):
                self._called[match_key(name)].add(student)
        members = self._members = defaultdict[str, list[str]](list)
        for student, team in sorted(self.team_of.items()):
            members[team].append(student)
        work = {team: self._work_of(team, members[team]) for team in members}
        claims = Counter(holder for holders in work.values() for holder in holders)
        for team, holders in work.items():
            self._share(team, members[team], holders, sure=len(holders) == 1 and claims[holders[0]] == 1)
        # These ids are teams' names, and their members stand in their place.
        self.stand_ins = set(self.holders.values()) - self.team_of.keys()
        self._unexplained = sorted(filter(self._is_an_unknown_team, self._handed_in & roster.origins.keys()))
        self._moodle_teams = _are_teams([one for one in roster.origins.values() if one.system == MOODLE])

    def named(self, team: str) -> list[str]:
        """The submissions that came under a team's name. File names lose punctuation, and often case."""
        alike = sorted(self._called.get(match_key(team), ())) if match_key(team) else []
        return [student for student in alike if folded(team) in map(folded, self._names(student))] or alike

    def with_mates(self, student: str) -> set[str]:
        """Return the student, the rest of their team, and the id that the team's work is under."""
        mates = self._members.get(self.team_of.get(student, ""), [])
        mates = mates or [one for one in self.holders if self.holders[one] == student]
        return {student, *mates, *(self.holders[one] for one in mates if one in self.holders)}

    def mark_stand_ins(self) -> None:
        """A team is not a student who is missing from other labs."""
        for student in self.stand_ins:
            self.roster.origins.setdefault(student, Origin(PLAIN, student)).one_off = True

    def doubt(self, student: str) -> str:
        """Why it is not known whether someone with no work of their own has handed in."""
        if student in self._doubts or student in self.team_of or not self._unexplained:
            return self._doubts.get(student, "")
        name = self.roster.origins[self._unexplained[0]].name
        return f"may be in a group, as {name} seems to be one: {ASK}, or give --teams none"

    def feedback_could_stray(self, origin: Origin) -> str:
        """Moodle names a group's download by the group's number, which older releases take for a student's."""
        if origin.system != MOODLE:
            return ""
        if origin.key == NO_TEAM:
            return "Moodle gives everyone in no group one submission, and takes no feedback file for it"
        if origin.number_is_shared:
            return (
                "an older Moodle would give their group's feedback to someone else, so send the page yourself"
            )
        if origin.number_is_shared is None and self._moodle_teams:
            return "seems to be a group: its feedback is packed once you give the worksheet with --gradebook"
        return ""

    def _names(self, student: str) -> list[str]:
        origin = self.roster.origins.get(student)
        return [student, origin.name, origin.key if origin.system != MOODLE else ""] if origin else [student]

    def _work_of(self, team: str, members: list[str]) -> list[str]:
        """Every different piece of work that could be this team's."""
        origins = self.roster.origins
        # A team called 101 is not the student of that number, and Canvas files work under a member.
        named = [one for one in self.named(team) if one in members or not self.roster.is_listed(one)]
        if named and all(one in origins and origins[one].system == CANVAS for one in named):
            return [max(named, key=lambda one: origins[one].attempt)]
        found = named or [one for one in members if one in self._handed_in]
        return sorted({one in origins and origins[one].digest or one: one for one in found[::-1]}.values())

    def _share(self, team: str, members: list[str], holders: list[str], *, sure: bool) -> None:
        for student in members:
            own = student in self._handed_in and student not in self.named(team)
            if holders and not own and sure:
                self.holders[student] = holders[0]
            elif holders and student not in self._handed_in:
                self._doubts[student] = (
                    f"it is not clear that the work under {listed(holders, 'or')} is that of their team, {team}: "
                    "move away what is not, or correct the teams"
                )

    def _is_an_unknown_team(self, student: str) -> bool:
        origin = self.roster.origins[student]
        if origin.system != CANVAS or student in self.team_of or self._given == {}:
            return False
        return bool(TEAM_WORD.search(origin.name)) if origin.is_team is None else origin.is_team


def _are_teams(origins: list[Origin]) -> bool:
    """Going by Moodle's names alone. A student has two, and under blind marking all have the same one."""
    names = Counter(origin.name for origin in origins)
    single = [name for name in names if " " not in name and names[name] == 1 and name != "Participant"]
    like_teams = {*single, *filter(TEAM_WORD.search, names)}
    return 2 * len(like_teams) >= max(1, len(origins)) or any(origin.key == NO_TEAM for origin in origins)
