"""Dates as people and their systems write them.

A time is stored as it was written, so that one with no zone follows the course's. `read_time` turns it into UTC with
no zone attached, as the gradebook has them.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache

from dateutil import tz

from mlcourse.errors import UserError

# No month's name means two different months in these languages.
LANGUAGES = ["ca", "cy", "da", "de", "es", "fi", "fr", "it", "nb", "nl", "pl", "pt", "ru", "sv", "tr"]
ENGLISH = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
LENGTH = re.compile(r"(?i)\+?(\d{1,4}(?:\.\d+)?) ?(min(?:ute)?s?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)")

Extension = tuple[str, timedelta | str]  # who, and by how much or until when


def stamp(time: datetime) -> str:
    """Return a time as it is stored: in UTC if it has a zone, and otherwise with none."""
    return f"{to_utc(time, UTC).isoformat(' ')} UTC" if time.tzinfo else time.isoformat(" ")


def to_utc(time: datetime, zone: tzinfo) -> datetime:
    return time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def on_the_clock(time: datetime, zone: tzinfo) -> datetime:
    """Return what the course's clocks read. When they change, a day by them is not 24 hours."""
    return time.replace(tzinfo=UTC).astimezone(zone).replace(tzinfo=None)


def later_by(length: timedelta, time: datetime, zone: tzinfo) -> datetime:
    """Return the time that much later. Whole days end at the same time on the clock."""
    return time + length if length.seconds or not length else to_utc(on_the_clock(time, zone) + length, zone)


def seconds_late(time: datetime, due: datetime, zone: tzinfo) -> float:
    """Return how late it is: by the clock, once a change of the clocks could alter the count of days."""
    if time - due > timedelta(hours=22):
        time, due = on_the_clock(time, zone), on_the_clock(due, zone)
    return max(0.0, (time - due).total_seconds())


def shown(time: datetime, zone: tzinfo) -> str:
    local = time.replace(tzinfo=UTC).astimezone(zone)
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"


def read_time(text: str, zone: tzinfo) -> datetime:
    """Return the time in UTC. A date alone means the end of that day, and one that could be two is refused."""
    return to_utc(_parsed(text, zone), zone)


def as_written(text: str, zone: tzinfo) -> str:
    """Return a time that `read_time` accepts, in the form in which it is stored."""
    return stamp(_parsed(text, zone))


def _parsed(text: str, zone: tzinfo) -> datetime:
    if re.fullmatch(r"2\d{3}-\d\d-\d\d \d\d:[\d:.]+( UTC)?", text):  # as stored, and many times quicker
        with suppress(ValueError):
            return datetime.fromisoformat(text.replace(" UTC", "Z"))
    from dateutil import parser

    example = "Write it like 2026-03-02 17:00."
    numbers = re.search(r"(?<![\d:./-])(\d\d?)([/.-])(\d\d?)\2(\d\d)?\d\d\b", text)
    if numbers and (not numbers[4] or _day_and_month_could_swap(int(numbers[1]), int(numbers[3]))):
        raise UserError(f"In {text!r} it is not clear which is the day and which the month. {example}")

    def zone_called(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return tz.tzoffset(name, offset)
        if name and name not in {datetime(2026, month, 1, tzinfo=zone).tzname() for month in (1, 7)}:
            raise UserError(f"{name} is not the course's time zone, which c.Exchange.timezone sets.")
        return zone if name else None

    try:
        # Whatever the text leaves out comes from the default, so two defaults reveal it.
        early, late = (
            parser.parse(_in_english(text), default=default, tzinfos=zone_called)
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 23))
        )
        if early.date() != late.date():
            raise UserError(f"{text!r} needs a day, a month and a year. {example}")
        to_utc(late, zone)  # which overflows for a year such as 9999
        return early if early == late else late.replace(minute=59, second=59)
    except (ValueError, OverflowError) as error:
        raise UserError(f"{text!r} is not a date. {example}") from error


def read_due_date(text: str, zone: tzinfo) -> str:
    """Return the date as it is stored, or nothing for "none"."""
    return "" if text.strip().lower() == "none" else as_written(text, zone)


def read_extension(text: str, zone: tzinfo) -> Extension:
    """Read `WHO=2 days`, `WHO=2026-03-04 17:00` or `WHO=none`."""
    who, _, when = (part.strip() for part in text.rpartition("="))
    if not who or not when or when.isdecimal():
        raise UserError(f'Write the extension {text!r} like "s1234=2 days" or "s1234=2026-03-04 17:00".')
    length = read_length(when)
    return who, (read_due_date(when, zone) or timedelta()) if length is None else length


def read_length(text: str) -> timedelta | None:
    found = LENGTH.fullmatch(text)
    return timedelta(**{UNITS[found[2][0].lower()]: float(found[1])}) if found else None


def _day_and_month_could_swap(first: int, second: int) -> bool:
    return first != second and max(first, second) <= 12


def _in_english(text: str) -> str:
    """Moodle translates its dates: `Montag, 2. März 2026, 14:05`."""
    if found := re.search(r"(\d\d?)\.? (?:de |d['’])?([^\W\d]+) (?:de )?(\d{4}),? (\d\d?)[:.](\d\d)\b", text):
        day, month, year, hour, minute = found.groups()
        if month[:3].title() not in ENGLISH and month.lower() not in _months():
            raise ValueError(month)
        month = _months().get(month.lower(), month)
        return f"{day} {month} {year} {hour}:{minute}{text[found.end() :]}"
    return text


@cache
def _months() -> dict[str, str]:
    from babel.dates import get_month_names

    return {
        name.lower().split()[-1].removeprefix("d’"): ENGLISH[number - 1]
        for language in LANGUAGES
        for context in ("format", "stand-alone")
        for number, name in get_month_names("wide", context, language).items()  # type: ignore[arg-type]
    }
