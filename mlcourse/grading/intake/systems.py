"""Whose work is whose in the downloads of Canvas, Moodle and Blackboard, going by the names of the files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, tzinfo
from os.path import commonprefix

from mlcourse.grading.intake.download import Entry
from mlcourse.grading.intake.names import BLACKBOARD, CANVAS, MOODLE, Person, split_name
from mlcourse.grading.intake.submission import Submission
from mlcourse.grading.intake.times import to_utc

# name_[LATE_]user_attachment_file, where a text or link entry has no attachment
CANVAS_NAME = re.compile(
    r"(?:(?P<late_anon>(?i:late)_)?anon_(?P<anon>[A-Za-z0-9]{5})"
    r"|(?P<name>[^A-Z\s.-]*?)_(?P<late>(?i:late)_)?(?P<user>[1-9]\d*))"
    r"_(?:(?P<attachment>[1-9]\d{0,17})_(?P<file>.+)|(?P<entry>text|link)\.html)"
)
# name_participant_assignsubmission_file, as a folder or at the start of a file's name
MOODLE_NAME = re.compile(r"(?P<name>.*)_(?P<number>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
# title_username_attempt_time_file, and a receipt with no file
BLACKBOARD_NAME = re.compile(
    r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<receipt>\.txt))"
)
RECEIPT_NAME = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<username>[^()\n]+)\)")

Found = list[tuple[re.Match[str], Entry]]


def recognise(entries: list[Entry], zone: tzinfo) -> tuple[str, list[Submission], list[Entry]] | None:
    """The system, its submissions and the files that are nobody's, if this is an LMS download."""
    found, strays = _matching(MOODLE_NAME, entries)
    if found or any("_assignsubmission_" in entry.path for entry in entries):
        return MOODLE, _moodle(found), strays
    found, strays = _matching(BLACKBOARD_NAME, entries)
    if found:
        return BLACKBOARD, _blackboard(found, zone), strays
    found, strays = _matching(CANVAS_NAME, entries)
    if _really_canvas(found, strays):
        return CANVAS, _canvas(found), strays
    return None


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
        address = f"{match['name']}_{match['number']}_assignsubmission_file_"
        person = Person((), *split_name(match["name"]), system=MOODLE, key=match["number"])
        blind = match["name"] == "Participant"
        submissions.setdefault(address, Submission(person, address=address, anonymous=blind)).files.append(
            entry
        )
    return list(submissions.values())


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
        *earlier, latest = _attempts(person, title, by_time, zone)
        latest.earlier = earlier
        if _worth(by_time[max(by_time)]) == 1 < max(map(_worth, by_time.values())):
            latest.notes.append(
                "marked an earlier attempt: the latest has no notebook, and is in superseded/"
            )
        submissions.append(latest)
    return submissions


def _worth(attempt: Found) -> int:
    """2 with a notebook or a zip, 1 with some other file, and 0 with only a comment."""
    names = [match["file"].lower() for match, _ in attempt if match["file"]]
    return bool(names) + any("ipynb" in name or name.endswith(".zip") for name in names)


def _attempts(person: Person, title: str, by_time: dict[str, Found], zone: tzinfo) -> Iterator[Submission]:
    """In order, except that an attempt does not displace one with more in it that can be marked."""
    for stamp in sorted(by_time, key=lambda stamp: (_worth(by_time[stamp]), stamp)):
        files = [entry.at("receipt.txt") if match["receipt"] else entry for match, entry in by_time[stamp]]
        try:
            time = to_utc(datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S"), zone)
        except (ValueError, OverflowError):
            time = None
        yield Submission(person, files, title=title, attempt=int(stamp.replace("-", "")), time=time)
