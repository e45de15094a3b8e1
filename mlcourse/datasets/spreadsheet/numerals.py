"""Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5, perhaps with a currency or a per cent sign."""

import math
import re
import unicodedata
from typing import NamedTuple

MISSING = {"", "-", "--", "–", "—", ".", "..", "...", "?", "na", "n/a", "n.a.", "nan", "null", "none"}
MISSING |= {"missing", "<na>", ":", "…"}
PLAIN = re.compile(r"-?[0-9]+(?:([.,])(?:[0-9]{1,2}|[0-9]{4,}))?")
UNIT = re.compile(r"(?P<sign>[+-]?)(?P<before>[£$€¥₹]?) ?(?P<digits>.+?) ?(?P<after>[£$€¥₹%]?)")
# Statistical offices mark a figure as provisional, estimated and so on: 98 p, 4.1E, 125 (e), 7 [note 2], 12*.
FLAG = re.compile(
    r"(.*?)( [bcdefnprsuz]{1,3}|(?<=\d) ?[bepruEPR]| ?\([A-Za-z]{1,2}\)| ?\[[\w ,]{1,10}\]| ?[*†‡]{1,3})"
)
# (000) is no number but a heading, which means "in thousands".
IN_BRACKETS = re.compile(r"([£$€¥₹]?) ?\((?!00)([^+-]+)\)( ?[£$€¥₹%]?)")


def _pattern(point: str, comma: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?:[{comma} '’]\d{{3}})+"
    lakhs = rf"[1-9]\d?(?:[{comma}]\d\d)+[{comma}]\d{{3}}"
    return re.compile(rf"[+-]?(?:(?:\d+|{thousands}|{lakhs})(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][+-]?\d+)?")


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


class Numeral(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. NaN where it cannot be."""

    by_point: float
    by_comma: float
    unit: str = ""
    flag: str = ""
    in_brackets: bool = False

    @property
    def ambiguous(self) -> bool:
        return abs(self.by_point - self.by_comma) > 0

    @property
    def mark(self) -> str:
        """The decimal mark that this cell proves to be in use, if it proves one."""
        return "." if math.isnan(self.by_comma) else "," if math.isnan(self.by_point) else ""

    def value(self, decimal: str = ".") -> float:
        first, second = (self.by_comma, self.by_point) if decimal == "," else (self.by_point, self.by_comma)
        return second if math.isnan(first) else first


def as_floats(numerals: list[Numeral | None], decimal: str) -> list[float]:
    """Return a column's values, with NaN for a gap."""
    return [number.value(decimal) if number else math.nan for number in numerals]


def without_flag(cell: str) -> str:
    return flagged[1] if len(cell) <= 40 and (flagged := FLAG.fullmatch(cell)) else cell


def is_missing(cell: str) -> bool:
    cell = without_flag(cell)
    return cell.casefold() in MISSING or bool(re.fullmatch(r"#(N/A|[A-Z/0]+[!?])", cell))


def numeral(cell: str) -> Numeral | None:
    """The readings of a cell, or None if it is not a finite number."""
    if len(cell) > 40:
        return None
    if plain := PLAIN.fullmatch(cell):  # Most cells end here, which keeps a large file quick.
        value = float(cell.replace(",", "."))
        return Numeral(math.nan if plain[1] == "," else value, math.nan if plain[1] == "." else value)
    if re.search("[²³¹⁰-₉]", cell):  # Normalising would turn 10² into 102.
        return None
    parts = UNIT.fullmatch(unicodedata.normalize("NFKC", cell).replace("−", "-"))
    if not parts:
        return None
    by_point, by_comma = (_read(parts["sign"] + parts["digits"], decimal) for decimal in ".,")
    if not (math.isfinite(by_point) or math.isfinite(by_comma)):
        return None
    return Numeral(by_point, by_comma, parts["before"] + parts["after"])


def published_numeral(cell: str) -> Numeral | None:
    """As `numeral`, but the number may have a flag after it, and (184) is −184, as in accounts."""
    if (number := numeral(cell)) or len(cell) > 40:
        return number
    cell, flag = " ".join(cell.split()), ""
    if flagged := FLAG.fullmatch(cell):
        cell, flag = flagged.groups()
    bracketed = IN_BRACKETS.fullmatch(cell)
    number = numeral("-" + "".join(bracketed.groups()) if bracketed else cell)
    return number and number._replace(flag=flag.strip(), in_brackets=bool(bracketed))


def _read(text: str, decimal: str) -> float:
    if not PATTERNS[decimal].fullmatch(text):
        return math.nan
    return float(re.sub(rf"[^\d{decimal}eE+-]", "", text).replace(",", "."))
