"""Counts, lists, marks and lengths of time as they are written for people, and text made safe for a CSV file."""

import csv
import io
import math
from collections.abc import Iterable, Sequence


def counted(count: float, noun: str) -> str:
    return f"{count:,.10g} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str], joiner: str = "and") -> str:
    """a, b and c."""
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def some(names: Sequence[str], most: int = 5) -> str:
    """Return the first few names as a list, and how many more there are."""
    return listed(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"])


def at_most(most: int, lines: Sequence[str], rest_in: str) -> list[str]:
    """Return the lines, each cut short and indented, and where to find the rest if there are too many."""
    kept = (
        lines
        if len(lines) <= most
        else [*lines[: most - 1], f"and {len(lines) - most + 1} more, in {rest_in}"]
    )
    return [f"  {one_line(line)[:400]}" for line in kept]


def number(value: float | None, places: int = 4) -> str:
    """Return a mark with no trailing zeros, or nothing for no mark. A half is rounded up."""
    return "" if value is None else f"{round(value + 1e-9, places) + 0:.10g}"


def duration(seconds: float) -> str:
    """Return a length of time in its two largest units, such as "2 days 16 hours"."""
    minutes = math.ceil(seconds / 60)
    parts = [(minutes // 1440, "day"), (minutes // 60 % 24, "hour"), (minutes % 60, "minute")]
    return " ".join([counted(size, unit) for size, unit in parts if size][:2])


def one_line(text: str) -> str:
    """Return the text on one line, with nothing in it that a terminal would obey."""
    return " ".join("".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text).split())


def is_formula(cell: str) -> bool:
    """Return whether a spreadsheet would run this text."""
    return cell.strip().startswith(("=", "+", "-", "@")) and cell.strip() != "-"


def csv_safe(cell: str) -> str:
    """Return the text in a form that a spreadsheet shows and does not run."""
    cell = one_line(cell)
    return f"'{cell}" if is_formula(cell) else cell


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()
