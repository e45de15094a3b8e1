"""What `read_table` left out or assumed, in a few lines however large the table."""

from mlcourse.datasets.spreadsheet.layout import Row


class Notes:
    """Remarks in the order made. One that holds for several columns is made once, naming them together."""

    def __init__(self) -> None:
        self._columns: dict[tuple[str, str], list[str]] = {}

    def add(self, remark: str) -> None:
        self._columns.setdefault((remark, ""), [])

    def about(self, before: str, column: str, after: str) -> None:
        """The remark `before`, the column's name, and `after`."""
        self._columns.setdefault((before, after), []).append(repr(column))

    @property
    def lines(self) -> list[str]:
        return [before + some(columns, most=4) + after for (before, after), columns in self._columns.items()]


def row_numbers(rows: list[Row]) -> str:
    return f"row{'s' * (len(rows) > 1)} {some([str(row.number) for row in rows])}"


def some(items: list[str], most: int = 10) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")
