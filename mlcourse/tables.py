"""The one reader of people's tables: a CSV, TSV, xlsx or ods file as rows of untouched text."""

import csv
import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, fromstring

MAX_BYTES = 50_000_000
MAX_CELLS = 5_000_000
MAX_UNZIPPED_BYTES = 300_000_000
# Offered more encodings than these, the detector takes a short Western file for Cyrillic or Korean.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
DELIMITERS = ",;\t|"
PERCENTAGE = re.compile(r'("[^"]*"|\\.|[^"\\])*%')  # a format whose % is not mere text, as it is in 0"%"
SAVE_AGAIN = 'Save it again as "CSV UTF-8" or as an Excel workbook (.xlsx).'


@dataclass(frozen=True)
class Sheet:
    """`rows[i]` is row i + 1 as a spreadsheet shows it. The rest says how the file was saved."""

    rows: list[list[str]]
    encoding: str = "utf_8"
    bom: bool = False
    delimiter: str = ","
    line_end: str = "\r\n"
    quote_all: bool = False
    tabs: tuple[str, ...] = ()  # a workbook's sheets that hold something, starting with the one in `rows`

    def to_bytes(self) -> bytes:
        """The rows as delimited text, saved as the file was. Change them with `dataclasses.replace`."""
        text = io.StringIO()
        quoting: Any = csv.QUOTE_ALL if self.quote_all else csv.QUOTE_MINIMAL
        for row in self.rows:
            # Written with "\r\n", so that a cell holding either character is put in quotes.
            line = io.StringIO()
            csv.writer(line, delimiter=self.delimiter, quoting=quoting).writerow(row)
            text.write(line.getvalue().removesuffix("\r\n") + self.line_end)
        return ("\ufeff" * self.bom + text.getvalue()).encode(self.encoding)


def read_sheet(path: str | PathLike[str], tab: str | None = None) -> Sheet:
    """Read a table, going by what the file holds and not by its name. Any problem is a ValueError."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Give the path of a CSV, TSV or xlsx file.")
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise ValueError(
            f"There is no file {path.name} in {path.parent.resolve()}.{_suggestion(path)}"
        ) from None
    except OSError as error:
        raise ValueError(f"Could not open {path}: {error.strerror}. Is it open in Excel?") from None
    if len(data) > MAX_BYTES:
        raise ValueError(f"{path.name} is too large: the limit is {MAX_BYTES // 10**6} MB.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(f"{path.name} is an old Excel file, or has a password. {SAVE_AGAIN}")
    sheet = _workbook(data, path.name, tab) if data.startswith(b"PK\x03") else _delimited(data, path.name)
    if not any(cell.strip() for row in sheet.rows for cell in row):
        raise ValueError(f"{path.name} is empty.")
    return sheet


def _delimited(data: bytes, name: str) -> Sheet:
    from charset_normalizer import from_bytes

    # A table may be nothing but symbols, so none is too messy. Any bytes pass for cp1252, so it comes last.
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None or str(match).count("\0") > len(data) / 10:
        raise ValueError(f"{name} is not text in an encoding that I know. {SAVE_AGAIN}")
    text = str(match).removeprefix("\ufeff")
    if re.match(r"""\s*(<[!?]|<html|<table|%PDF|\{\s*["\\]|\[\s*[\[{])""", text, re.IGNORECASE):
        raise ValueError(f"{name} holds HTML, XML, JSON, RTF or PDF, not rows of cells. {SAVE_AGAIN}")
    if max(map(text.count, DELIMITERS)) + max(map(text.count, "\r\n")) > MAX_CELLS:
        raise _too_many_cells(name)
    lines = io.StringIO(text, newline="").readlines() or [""]
    sample = "\n".join(line.rstrip("\r\n") for line in lines[:200] if line.strip())[:50_000]
    # People type commas in their cells, but not a tab in every row.
    is_tabbed = all(re.search(r'[^,;|"\s] *\t+\S', line) for line in sample.split("\n"))
    delimiter = _delimiter(sample.replace("\0", ""), "\t" if is_tabbed else DELIMITERS)
    if delimiter is None:
        raise ValueError(f"I cannot tell which mark separates the columns of {name}. Save it as .xlsx.")
    return Sheet(
        rows=_split(lines, delimiter, name, spaced=text.count(delimiter + " ") == text.count(delimiter) > 0),
        encoding={b"\xff\xfe": "utf_16_le", b"\xfe\xff": "utf_16_be"}.get(data[:2], match.encoding),
        bom=match.bom,
        delimiter=delimiter,
        line_end=lines[0][len(lines[0].rstrip("\r\n")) :] or "\r\n",
        quote_all=all(re.fullmatch(r'("[^"]*"[,;\t|]?)+\s*', line) for line in lines[:2]),
    )


def _delimiter(sample: str, marks: str) -> str | None:
    try:
        from clevercsv import Detector
    except ModuleNotFoundError:  # It has no build for the browser.
        # The mark that gives the most rows one width. A comma loses a tie, since it may be a decimal point.
        def evenness(mark: str) -> tuple[int, bool]:
            widths = [len(row) for row in csv.reader(sample.split("\n"), delimiter=mark) if len(row) > 1]
            return max(map(widths.count, widths), default=0), bool(widths) and mark != ","

        return max(marks, key=evenness)
    dialect = Detector().detect(sample, delimiters=list(marks))
    return None if dialect is None else dialect.delimiter or ","


def _split(lines: list[str], delimiter: str, name: str, *, spaced: bool) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))  # A cell may hold a whole essay.
    rows: list[list[str]] = []
    try:
        # Strict, because a quotation mark left open would otherwise swallow the rows below it.
        rows.extend(csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True))
    except csv.Error:
        raise ValueError(f'Row {len(rows) + 1} of {name} has a quotation mark (") out of place.') from None
    return rows


def _workbook(data: bytes, name: str, wanted: str | None) -> Sheet:
    from openpyxl import load_workbook

    try:
        parts = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in parts.filelist) > MAX_UNZIPPED_BYTES:
            raise OverflowError
        with warnings.catch_warnings(action="ignore"):  # They are about styles, which we do not read.
            if is_ods := "content.xml" in parts.namelist():
                tops = _ods_tabs(parts.read("content.xml"))
            else:
                book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
                tops = {
                    tab.title: _rows(tab, most=100) for tab in book.worksheets if tab.sheet_state == "visible"
                }
            titles = [title for title, top in tops.items() if top]
            titles.sort(key=lambda title: (title != wanted, _is_cover_page(tops[title])))
            rows = [] if not titles else tops[titles[0]] if is_ods else _rows(book[titles[0]])
    except OverflowError:
        raise _too_many_cells(name) from None
    except Exception as error:  # A damaged workbook can fail in the zip, the XML or openpyxl itself.
        raise ValueError(f"{name} is damaged, or is not an Excel workbook. {SAVE_AGAIN}") from error
    if titles and wanted not in (None, titles[0]):
        raise ValueError(f"{name} has no sheet {wanted!r} to read. Choose from: {', '.join(titles)}.")
    return Sheet(rows, tabs=tuple(titles))


def _is_cover_page(rows: list[list[str]]) -> bool:
    return len(rows) < 10 and all(
        sum(map(bool, row)) < 2 and not re.fullmatch(r"[-.\d]+", "".join(row)) for row in rows
    )


def _rows(tab: Any, most: int | None = None) -> list[list[str]]:
    """A sheet's rows, down to the last that holds anything."""
    tab.reset_dimensions()  # Some programs record the wrong size.
    rows, cells, used = [], 0, 0
    for values in islice(tab.iter_rows(), most):
        cells += len(values) + 1
        if cells > MAX_CELLS:
            raise OverflowError
        rows.append([_as_text(one.value, bool(PERCENTAGE.match(one.number_format or ""))) for one in values])
        used = len(rows) if any(rows[-1]) else used
    return rows[:used]


def _as_text(value: object, is_a_percentage: bool) -> str:
    if is_a_percentage and isinstance(value, int | float):  # 75% is stored as 0.75.
        return _as_text(round(100.0 * value, 10), False) + "%"
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # This is known to be a decimal point, and a fourth place stops 1.234 passing for thousands.
        return text + "0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _too_many_cells(name: str) -> ValueError:
    return ValueError(f"{name} is too large: the limit is {MAX_CELLS:,} cells.")


def _suggestion(missing: Path) -> str:
    """A file with nearly that name beside it, or with that very name in the folder above."""
    files = {other.name.casefold(): other.name for other in missing.parent.glob("*")}
    if (missing.parent / ".." / missing.name).is_file():
        files[missing.name.casefold()] = f"../{missing.name}"
    near = get_close_matches(missing.name.casefold(), files, 1)
    return f' Did you mean "{files[near[0]]}"?' if near else ""


OFFICE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("office", "table", "text")
)


def _ods_tabs(content: bytes) -> dict[str, list[list[str]]]:
    """Return each sheet's rows, from content.xml. Too many cells is an OverflowError."""
    tabs, cells = {}, 0
    for table in fromstring(content).iterfind(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table"):
        rows: list[tuple[list[str], int]] = []
        for row in table.iter(f"{TABLE}table-row"):
            runs = [(_ods_text(cell), _repeats(cell, "columns")) for cell in row]
            while runs and not runs[-1][0]:  # the empty cells run on to the edge of the sheet
                runs.pop()
            cells += sum(times for _, times in runs) * _repeats(row, "rows")
            if cells > MAX_CELLS:
                raise OverflowError
            rows.append(([text for text, times in runs for _ in range(times)], _repeats(row, "rows")))
        while rows and not rows[-1][0]:
            rows.pop()
        if sum(times for _, times in rows) > MAX_CELLS:
            raise OverflowError
        tabs[table.get(f"{TABLE}name", "")] = [list(row) for row, times in rows for _ in range(times)]
    return tabs


def _repeats(element: Element, what: str) -> int:
    return max(int(element.get(f"{TABLE}number-{what}-repeated", 1)), 1)


def _ods_text(cell: Element) -> str:
    """A number or a date as it is stored, and not as it is shown."""
    if (number := cell.get(f"{OFFICE}value")) is not None:
        return _as_text(float(number), cell.get(f"{OFFICE}value-type") == "percentage")
    if date := cell.get(f"{OFFICE}date-value"):
        return date.replace("T", " ").removesuffix(" 00:00:00")
    return "\n".join("".join(_pieces(paragraph)) for paragraph in cell.iterfind(f"{TEXT}p"))


def _pieces(element: Element) -> Iterator[str]:
    spaces = " " * min(int(element.get(f"{TEXT}c", 1)), 100)
    blanks = {f"{TEXT}s": spaces, f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
    yield blanks.get(element.tag, element.text or "")
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
