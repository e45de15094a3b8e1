"""Everyone the course knows, and which of them a file name or a row of a table means."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count

from mlcourse.errors import UserError
from mlcourse.grading.roster.names import Person, folded, match_key, safe_id, spellings, split_name
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.database import Database, Student
from mlcourse.grading.store.students import (
    BLACKBOARD,
    CANVAS,
    MOODLE,
    PLAIN,
    load_details,
    load_origins,
    save_details,
    save_origins,
)
from mlcourse.text import one_line

LASTING_KEYS = (CANVAS, BLACKBOARD)  # the systems that call a student the same in every assignment


class Roster:
    """The gradebook's students. An id, once given, never changes. `lab` is None for the course as a whole."""

    def __init__(self, course: Course, lab: str | None = None) -> None:
        self.course, self.lab = course, lab
        with Database(course) as db:
            self.students = db.students()
        self.details = load_details(course)
        self._folders = set(course.students(lab) if lab else ())
        self._by_spelling: dict[str, set[str]] = defaultdict(set)
        self._alike: dict[str, set[str]] = defaultdict(set)
        self._by_id: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._keys = {  # (system, student) -> the system's key for them
            (system, student): key
            for student, known in self.details.items()
            for system, key in known.keys.items()
        }
        self.origins = load_origins(course, lab) if lab else {}
        self.one_offs: set[str] = set()
        for other in course.labs():
            for student, origin in (self.origins if other == lab else load_origins(course, other)).items():
                if origin.one_off:
                    self.one_offs.add(student)
                if other == lab or (origin.system in LASTING_KEYS and not origin.one_off):
                    self._keys[origin.system, student] = origin.key
        self._by_key = {(system, key): student for (system, student), key in self._keys.items()}
        self._taken = {student.casefold() for student in {*self.students, *self._folders}}
        for student in {*self.students, *self._folders}:
            self._index(student)

    def save(self) -> None:
        with Database(self.course) as db:
            db.save_students(self.students.values())
        save_details(self.course, self.details)
        if self.lab and self.origins:
            save_origins(self.course, self.lab, self.origins)

    def find(self, who: str, *, must_be_clear: bool = False) -> str | None:
        """Return the one student who has this id, email address or name, as someone has typed it."""
        person = Person((who.strip(),), *split_name(who), system=PLAIN)
        student = who if who in self.students else self.match([person])[0]
        if student is None and must_be_clear and self.knows(person):
            raise UserError(f"{who!r} could be more than one student, so please give their id.")
        return student

    def knows(self, person: Person) -> bool:
        return any(self._by_id.get(key) for key in _identifiers(person)) or bool(self.called(person))

    def match(self, people: Sequence[Person]) -> list[str | None]:
        """Return who each person is, by the surest sign that leaves no doubt. No two get the same student."""
        found: list[str | None] = [None] * len(people)
        claimed: set[str] = set()
        namesakes = Counter(
            name for person in people for name in spellings(person.first_name, person.last_name)
        )

        def by_name(person: Person) -> Iterator[set[str]]:
            if all(namesakes[name] == 1 for name in spellings(person.first_name, person.last_name)):
                yield {student for student in self.called(person) if self._emails_agree(person, student)}

        def by_name_without_an_id(person: Person) -> Iterator[set[str]]:
            has_id = person.system != PLAIN and set(person.ids) - {
                person.key if person.system == CANVAS else ""
            }
            return (some for some in by_name(person) if not (has_id and any(map(self._has_id, some))))

        def claim(sign: Callable[[Person], Iterable[set[str]]]) -> None:
            for index, person in enumerate(people):
                for students in () if found[index] else sign(person):
                    if (
                        len(students) == 1
                        and (one := min(students)) not in claimed
                        and self._could_be(person, one)
                    ):
                        found[index] = one
                        claimed.add(one)
                        break

        for sign in (
            self._with_key,
            self._with_spelling,
            self._with_id,
            self._with_other_id,
            by_name_without_an_id,
        ):
            claim(sign)
        # Two ids are two people, unless most of these people are known by name under another sort of id.
        known = [one for one, student in zip(people, found, strict=True) if not student and any(by_name(one))]
        if len(known) > max(1, len(people) / 2):
            claim(by_name)
        return found

    def add(self, person: Person, *, namesake: bool = False) -> str:
        """Give a newcomer an id: their own, or else one made from their name."""
        own = safe_id(person.ids[0]) if person.ids else ""
        base = own or safe_id(person.name.lower()) or safe_id(person.email) or "student"
        mark = safe_id(person.email.partition("@")[0]) or safe_id(person.key)
        choices = [] if namesake and not own else [base]
        choices += [f"{base}-{mark}"] if mark and not own else []
        student = next(
            choice
            for attempt in count(2)
            for choice in (*choices, f"{base}-{attempt}")
            if choice.casefold() not in self._taken
        )
        self._taken.add(student.casefold())
        return student

    def describe(self, student: str, person: Person, *, trusted: bool) -> None:
        """Record what is known of a student. A table is trusted to correct a name; a file name is not."""
        if new := student not in self.students:
            self.students[student] = Student(student)
        row = self.students[student]
        only_an_id = person.system == PLAIN and not person.first_name
        same = match_key(person.name) == match_key(f"{row.first_name or ''}{row.last_name or ''}")
        if (
            person.name
            and not only_an_id
            and (trusted and not (same and row.first_name) or not (row.first_name or row.last_name))
        ):
            row.first_name, row.last_name = person.first_name or None, person.last_name or None
        if person.email and (trusted or not row.email) and not self._by_id.get(person.email.casefold()):
            row.email = person.email
        if trusted and not row.lms_user_id:
            row.lms_user_id = next((other for other in person.ids if other != student), None)
        if trusted:
            self._add_details(student, person)
        elif new:  # of a file's name, only the spelling that the id was made from is worth keeping
            self.details[student].ids = [own for own in person.ids[:1] if own != student]
        self._index(student)

    def namesakes(self, student: str) -> list[str]:
        """Return those of the same name who may be the same person, as no one sort of list has had them both."""
        row, sources = self.students.get(student, Student(student)), set(self.details[student].sources)
        others = self.called(Person((), row.first_name or "", row.last_name or "")) - {student}
        return sorted(other for other in others if sources.isdisjoint(self.details[other].sources))

    def look_alikes(self, student: str) -> list[str]:
        """Return those whose id differs from theirs only in case or punctuation, unless a list has both."""
        others = self._alike[folded(safe_id(self._spelling(student)))] - {student}
        return sorted(other for other in others if not (self.is_listed(student) and self.is_listed(other)))

    def name(self, student: str) -> str:
        row = self.students.get(student)
        return f"{row.first_name or ''} {row.last_name or ''}".strip() if row else ""

    def label(self, student: str) -> str:
        return one_line(f"{name} ({student})" if (name := self.name(student)) else student)

    def expected(self) -> set[str]:
        """Return those who ought to hand a lab in. A namesake who has an email address will be known next time."""
        return {key for key, row in self.students.items() if key not in self.one_offs or row.email}

    def is_listed(self, student: str) -> bool:
        """Return whether they are known from a table, and not only from a file's name."""
        row = self.students.get(student)
        return self.details[student].listed or bool(row and (row.email or row.lms_user_id))

    def _add_details(self, student: str, person: Person) -> None:
        known = self.details[student]
        known.ids = [own for own in dict.fromkeys([*known.ids, *person.ids]) if own != student]
        known.listed, known.sources = True, sorted({*known.sources, person.system})
        if person.system in LASTING_KEYS:
            known.keys[person.system] = self._keys[person.system, student] = person.key
            self._by_key[person.system, person.key] = student
        if person.teaching_group is not None:
            known.teaching_group = person.teaching_group
        if person.tutor is not None:
            known.tutor = person.tutor

    def other_ids(self, student: str) -> tuple[str, ...]:
        row = self.students.get(student)
        return tuple(filter(None, [row.lms_user_id if row else None, *self.details[student].ids]))

    def _has_id(self, student: str) -> bool:
        """Return whether they go by an id that is neither made from their name nor Canvas's own number."""
        row = self.students[student]
        ours = spellings(row.first_name or "", row.last_name or "") | {
            match_key((row.email or "").partition("@")[0])
        }
        ids = {student, *self.other_ids(student)} - {self._keys.get((CANVAS, student))}
        return any(not match_key(own).startswith(tuple(ours - {""})) for own in ids)

    def _spelling(self, student: str) -> str:
        """Return their id as it was given: o'neil, where the folder has to be o-neil."""
        return next((own for own in self.other_ids(student) if _is_made_from(student, own)), student)

    def _index(self, student: str) -> None:
        self._by_id[student.casefold()].add(student)
        self._by_spelling[folded(self._spelling(student))].add(student)
        self._alike[folded(safe_id(self._spelling(student)))].add(student)
        if row := self.students.get(student):
            for key in _identifiers(Person(self.other_ids(student), email=row.email or "")):
                self._by_id[key].add(student)
            if student not in self.one_offs or row.email:
                for name in spellings(row.first_name or "", row.last_name or ""):
                    self._by_name[name].add(student)

    def _with_key(self, person: Person) -> Iterable[set[str]]:
        student = self._by_key.get((person.system, person.key))
        # Moodle numbers groups and participants separately, so the same number can be one of each.
        if student and person.system == MOODLE and not self._same_participant(person, student):
            return []
        # A student who goes by Canvas's number keeps it, even if that is somebody else's student number.
        if not student and person.system == CANVAS and person.key in self.called(person):
            student = person.key
        return [{student}] if student else []

    def _same_participant(self, person: Person, student: str) -> bool:
        downloaded = match_key(self.origins[student].name)
        # Older releases put the group's name first. Under blind marking the name is a word for Participant.
        names = spellings(person.first_name, person.last_name)
        return not names or downloaded.endswith(tuple(names)) or downloaded == match_key(person.label)

    def _with_spelling(self, person: Person) -> Iterator[set[str]]:
        for own in person.ids[:1]:
            students = self._by_spelling.get(folded(own), set())
            yield students & {own} or students

    def _with_id(self, person: Person) -> Iterable[set[str]]:
        ids = [safe_id(own).casefold() for own in person.ids[:1]]
        return [{student for student in self._by_id.get(own, ()) if student.casefold() == own} for own in ids]

    def _with_other_id(self, person: Person) -> Iterator[set[str]]:
        for key in _identifiers(person):
            students = self._by_id.get(key, set())
            yield (
                students if "@" in key else {other for other in students if self._emails_agree(person, other)}
            )

    def called(self, person: Person) -> set[str]:
        """Return the students of that name."""
        names = spellings(person.first_name, person.last_name)
        return {student for name in names for student in self._by_name.get(name, ())}

    def _emails_agree(self, person: Person, student: str) -> bool:
        email = self.students[student].email if student in self.students else None
        return not (email and person.email) or email.casefold() == person.email.casefold()

    def _could_be(self, person: Person, student: str) -> bool:
        """Return False if the LMS has already told us that this student is someone else."""
        key = self._keys.get((person.system, student))
        if person.system == MOODLE and key:
            return key == person.key and self._same_participant(person, student)
        return person.system == PLAIN or key in (None, person.key)


def _is_made_from(student: str, spelling: str) -> bool:
    return bool(re.fullmatch(rf"{re.escape(safe_id(spelling))}(-\d)?", student))


def _identifiers(person: Person) -> list[str]:
    whole = [key.casefold() for key in (*person.ids, person.email) if key]
    return [*whole, *(key.partition("@")[0] for key in whole if "@" in key)]
