"""Whose work is whose in the download of each LMS, going by the names of the files."""

import re
from collections import Counter, defaultdict
from datetime import datetime, tzinfo
from os.path import commonprefix

from mlcourse.errors import UserError
from mlcourse.grading.intake.download import Entry
from mlcourse.grading.intake.submission import Submission
from mlcourse.grading.roster.names import NO_TEAM, Person, split_name
from mlcourse.grading.store.students import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from mlcourse.grading.times import as_written

# name_[LATE_]user_attachment_file, where a text or link entry has no attachment
CANVAS_NAME = re.compile(
    r"(?:(?P<late_anon>(?i:late)_)?anon_(?P<anon>[A-Za-z0-9]{5})"
    r"|(?P<name>[^A-Z\s.-]*?)_(?P<late>(?i:late)_)?(?P<user>[1-9]\d*))"
    r"_(?:(?P<attachment>[1-9]\d{0,17})_(?P<file>.+)|(?P<entry>text|link)\.html)"
)
# name_participant_assignsubmission_file, as a folder or at the start of a file's name; the default group has no number
MOODLE_NAME = re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
# title_username_attempt_time_file, and a receipt with no file
BLACKBOARD_NAME = re.compile(
    r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<receipt>\.txt))"
)
# number-number - name - Nov 26, 2025 933 PM, as a folder or before " - file"; some sites have underscores for spaces
BRIGHTSPACE_NAME = re.compile(
    r"(?P<key>\d+-\d+)[ _]-[ _](?P<name>.+?)[ _]-[ _](?P<date>(?:(?![ _]-[ _]).){0,20}?\d{4}(?:-\d\d-\d\d)?),?"
    r"[ _](?P<hour>\d\d?)(?:[:_.]| ?h ?)?(?P<minute>\d\d)(?:[\s_]?(?P<half>(?i:[ap]\.? ?m\b\.?|[ap]m)))?"
    r"(?: ?\(\d+\))?(?:(?:[ _]-[ _]|[_-])(?P<file>.+))?"
)
RECEIPT = "receipt.txt"
RECEIPT_NAME = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<username>[^()\n]+)\)")

Found = list[tuple[re.Match[str], Entry]]


def recognise(entries: list[Entry], zone: tzinfo) -> tuple[str, list[Submission], list[Entry]] | None:
    """The system, its submissions and the files that are nobody's, if this is an LMS download."""
    patterns = {
        BRIGHTSPACE: BRIGHTSPACE_NAME,
        MOODLE: MOODLE_NAME,
        BLACKBOARD: BLACKBOARD_NAME,
        CANVAS: CANVAS_NAME,
    }
    readings = {system: _matching(pattern, entries) for system, pattern in patterns.items()}
    if not _really_canvas(*readings[CANVAS]):
        del readings[CANVAS]
    # One student's file may be named as another system names them, so the best fit is taken.
    system = max(readings, key=lambda system: len(readings[system][0]))
    found, strays = readings[system]
    if not found:
        return None
    if system == BRIGHTSPACE:  # which adds a page that lists the rest
        return system, _brightspace(found, zone), [one for one in strays if one.parts[-1] != "index.html"]
    if system == BLACKBOARD:
        return system, _blackboard(found, zone), strays
    return system, _moodle(found) if system == MOODLE else _canvas(found), strays


def _matching(pattern: re.Pattern[str], entries: list[Entry]) -> tuple[Found, list[Entry]]:
    """Each entry that the pattern names, moved to its place in the student's folder; and the rest."""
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


def _really_canvas(found: Found, strays: list[Entry]) -> bool:
    """Canvas's names are only numbers and underscores, which `lab_3_12345_me.ipynb` imitates."""
    names = {(match["user"], match["name"]) for match, _ in found if match["user"]}
    notebooks = Counter(match["user"] for match, entry in found if match["user"] and entry.suffix == ".ipynb")
    one_owner_of_many = len(notebooks) == 1 and notebooks.total() > 1 and len(next(iter(notebooks))) < 3
    return (
        len(found) >= max(1, sum(entry.suffix in (".ipynb", ".zip") for entry in strays))
        and len({user for user, _ in names}) > len(names) / 2 - (not names)
        and not one_owner_of_many
    )


def _canvas(found: Found) -> list[Submission]:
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


def _moodle(found: Found) -> list[Submission]:
    submissions: dict[str, Submission] = {}
    for match, entry in found:
        name, number = match["name"], match["number"]
        person = Person((), *split_name(name), system=MOODLE, key=number or NO_TEAM)
        address = f"{name}_{number}_assignsubmission_file_" if number else ""
        submission = Submission(person, address=address, anonymous=name == "Participant" or not number)
        submissions.setdefault(address or name, submission).files.append(entry)
    return list(submissions.values())


def _brightspace(found: Found, zone: tzinfo) -> list[Submission]:
    """A folder for each attempt. What its two numbers mean is not documented, so they serve for one lab only."""
    attempts: dict[str, dict[str, Submission]] = defaultdict(dict)
    for match, entry in found:
        # A group's name comes before that of the member who handed in. Some sites start with a student number.
        name = match["name"].replace("_", " ").split(" - ")[0]
        own, _, rest = name.partition(" ")
        ids, name = ((own,), rest) if re.search(r"\d{4}", own) else ((), name)
        person = Person(ids, *split_name(name), system=BRIGHTSPACE, key=match["key"])
        written = f"{match['date']} {match['hour']}:{match['minute']} {match['half'] or ''}".replace(
            "_", " "
        ).strip()
        try:
            time, notes = as_written(written, zone), []
        except UserError:
            time, notes = "", [f"the time on their folder, {written!r}, could not be read with certainty"]
        address = match[0][: match.start("file")].rstrip(" _-") if match["file"] else match[0]
        attempt = Submission(person, address=address, time=time, notes=notes)
        attempt.attempt = int(re.sub(r"\D", "", time[:16]) or 0)
        attempts[match["key"]].setdefault(time, attempt).files.append(entry)
    return [_to_mark(list(by_time.values())) for by_time in attempts.values()]


def _blackboard(found: Found, zone: tzinfo) -> list[Submission]:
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
        username = who.removeprefix(f"{title}_") if who.startswith(f"{title}_") else who.rpartition("_")[2]
        name, username = receipts[who].groups() if who in receipts else ("", username)
        person = Person((username,), *split_name(name), system=BLACKBOARD, key=username)
        submissions.append(_to_mark([_attempt(person, title, *pair) for pair in by_time.items()]))
    return submissions


def _attempt(person: Person, title: str, stamp: str, found: Found) -> Submission:
    files = [entry.at(RECEIPT) if match["receipt"] else entry for match, entry in found]
    try:
        time = str(datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S"))
    except ValueError:
        time = ""
    return Submission(person, files, title=title, attempt=int(stamp.replace("-", "")), time=time)


def _to_mark(attempts: list[Submission]) -> Submission:
    """The latest, except that an attempt does not displace one with more in it that can be marked."""
    *earlier, chosen = sorted(attempts, key=lambda attempt: (_worth(attempt), attempt.attempt))
    chosen.earlier = earlier
    if _worth(max(attempts, key=lambda attempt: attempt.attempt)) == 1 < _worth(chosen):
        chosen.notes.append("marked an earlier attempt: the latest has no notebook, and is in superseded/")
    return chosen


def _worth(attempt: Submission) -> int:
    """2 with a notebook or a zip, 1 with some other file, and 0 with only a comment."""
    names = [entry.parts[-1].lower() for entry in attempt.files if entry.parts != (RECEIPT,)]
    return bool(names) + any("ipynb" in name or name.endswith(".zip") for name in names)
