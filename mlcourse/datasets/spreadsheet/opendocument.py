"""The cells of an .ods file, which is how LibreOffice saves unless told otherwise."""

from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element, fromstring

OFFICE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("office", "table", "text")
)


def read_tabs(
    content: bytes, as_text: Callable[[object], str], most_cells: int
) -> dict[str, list[list[str]]]:
    """Each sheet's rows, from content.xml. More than `most_cells` is an OverflowError."""
    tabs, cells = {}, 0
    for table in fromstring(content).iterfind(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table"):
        rows: list[tuple[list[str], int]] = []
        for row in table.iter(f"{TABLE}table-row"):
            runs = [(as_text(_value(cell)), _repeats(cell, "columns")) for cell in row]
            while runs and not runs[-1][0]:  # the empty cells run on to the edge of the sheet
                runs.pop()
            cells += sum(times for _, times in runs) * _repeats(row, "rows")
            if cells > most_cells:
                raise OverflowError
            rows.append(([text for text, times in runs for _ in range(times)], _repeats(row, "rows")))
        while rows and not rows[-1][0]:
            rows.pop()
        if sum(times for _, times in rows) > most_cells:
            raise OverflowError
        tabs[table.get(f"{TABLE}name", "")] = [list(row) for row, times in rows for _ in range(times)]
    return tabs


def _repeats(element: Element, what: str) -> int:
    return max(int(element.get(f"{TABLE}number-{what}-repeated", 1)), 1)


def _value(cell: Element) -> object:
    """A number or a date as it is stored, and not as it is shown."""
    if (number := cell.get(f"{OFFICE}value")) is not None:
        return float(number)
    if date := cell.get(f"{OFFICE}date-value"):
        return date.replace("T", " ").removesuffix(" 00:00:00")
    return "\n".join("".join(_pieces(paragraph)) for paragraph in cell.iterfind(f"{TEXT}p"))


def _pieces(element: Element) -> Iterator[str]:
    spaces = " " * min(int(element.get(f"{TEXT}c", 1)), 100)
    yield {f"{TEXT}s": spaces, f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}.get(
        element.tag, element.text or ""
    )
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
