"""People's names, ids and file names, made comparable and safe on every system."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import PurePosixPath

NO_TEAM = "0"  # as the key of the one submission that Moodle has for everyone who is in no group

RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # by Windows


@dataclass(frozen=True)
class Person:
    """What one file name, or one row of a table, says about a student."""

    ids: tuple[str, ...] = ()  # the best one first
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    system: str = ""
    key: str = ""  # what that system calls them; in Moodle, and when anonymous, for one assignment only
    label: str = ""  # what the system shows in place of a name under blind marking
    # None where the table has no such column.
    teaching_group: str | None = field(default=None, compare=False)
    tutor: str | None = field(default=None, compare=False)

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


def split_name(name: str) -> tuple[str, str]:
    """First and last names, from `First Last` or `Last, First`."""
    name = " ".join(name.split())
    if name.count(",") == 1:
        last, first = name.split(",")
    else:
        first, _, last = name.rpartition(" ")
    return first.strip(), last.strip()


def match_key(text: str) -> str:
    """Without the case, accents, spaces and punctuation that systems treat differently."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def natural_order(name: str) -> str:
    """Return a key by which Group 2 sorts before Group 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())


def spellings(first_name: str, last_name: str) -> set[str]:
    return {match_key(first_name + last_name), match_key(last_name + first_name)} - {""}


def folded(text: str) -> str:
    """An id without the letter case, or the way of storing accents, that disks treat differently."""
    return unicodedata.normalize("NFC", text).casefold()


def safe_id(text: str) -> str:
    """Usable as a folder name, and by nbgrader, which reads `+`, `*` and `[` as its own."""
    letters = unicodedata.normalize("NFC", text)
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" or c in "_.@-" else " " for c in letters)
    name = _shortened("-".join(kept.split()).lstrip("-.@"), 80).rstrip("-.")
    return f"_{name}" if RESERVED.fullmatch(name) else name


def safe_file_name(text: str) -> str:
    name = "".join(c if c.isprintable() and c not in '<>:"/\\|?*' else "_" for c in text).strip(". ") or "_"
    suffix = PurePosixPath(name).suffix[:12]
    if len(name.encode()) > 120:
        name = _shortened(name, 70).rstrip(". ") + suffix
    return f"_{name}" if RESERVED.fullmatch(name) else name


def _shortened(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")
