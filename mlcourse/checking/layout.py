"""A student's own code on a card: with a line marked, or laid out as it ran."""

from dataclasses import dataclass
from html import escape

MONO = "font-family:var(--jp-code-font-family,monospace);font-size:13px;color:inherit"
PANEL = (
    "background:rgba(128,128,128,.1);border-radius:4px;padding:6px 10px;max-width:100%;box-sizing:border-box"
)
HEADING = "font-size:12px;font-weight:600;opacity:.8"
# JupyterLab styles every table in an output, so each cell has to say all that matters.
CELL = "text-align:left;vertical-align:top;padding:2px 12px 2px 0;border:none;max-width:none;background:none"
ROW = "background:none;border:none;border-top:1px solid rgba(128,128,128,.22)"
AROUND = 8  # lines shown on each side of a marked one


@dataclass(frozen=True)
class Listing:
    """A function, numbered as in its cell."""

    name: str
    first: int
    lines: tuple[str, ...]
    marked: tuple[int, ...] = ()
    docstring: range = range(0)  # whose lines are left out

    @property
    def numbers(self) -> range:
        return range(self.first, self.first + len(self.lines))

    @property
    def text(self) -> str:
        return "\n".join(f"{'>' if is_marked else ' '} {line}".rstrip() for line, is_marked in self._shown())

    @property
    def html(self) -> str:
        rows = []
        for line, is_marked in self._shown():
            look = "background:rgba(240,170,30,.3);font-weight:600" if is_marked else "opacity:.85"
            sign = "▶" if is_marked else ""
            rows.append(
                f'<div style="white-space:pre;padding-right:8px;{look}">'
                f'<span style="display:inline-block;width:16px;font-size:10px;padding-left:3px">{sign}</span>'
                f"{escape(line)}</div>"
            )
        return (
            f'<div style="{PANEL};margin:8px 0 4px;overflow-x:auto"><div style="{HEADING}">Your {escape(self.name)}'
            f'</div><div style="{MONO};line-height:1.5;display:inline-block;min-width:100%">{"".join(rows)}</div></div>'
        )

    def _shown(self) -> list[tuple[str, bool]]:
        width, shown = len(str(self.numbers[-1])), []
        gap = (f"{'':>{width}}  ...", False)
        for number, line in zip(self.numbers, self.lines, strict=True):
            is_near = any(abs(number - mark) <= AROUND for mark in self.marked)
            if number == self.first or is_near and number not in self.docstring:
                shown.append((f"{number:>{width}}  {line}", number in self.marked))
            elif shown[-1] != gap:
                shown.append(gap)
        return shown


@dataclass(frozen=True)
class Step:
    depth: int  # 0 in the answer, 1 in a helper that it calls
    line: int
    text: str
    changes: tuple[str, ...]


@dataclass(frozen=True)
class Run:
    """The first steps of a call and, if some are skipped, the last."""

    steps: tuple[Step, ...]
    skipped: int = 0
    last: tuple[Step, ...] = ()
    unfinished: bool = False

    @property
    def html(self) -> str:
        titles = "".join(
            f'<th style="{CELL};{HEADING};white-space:nowrap">{title}</th>'
            for title in ("Line", "Code", "What changed")
        )
        gap = "and so on" if self.unfinished else self.skipped and f"{self.skipped:,} more steps"
        middle = (
            f'<tr style="{ROW}"><td colspan="3" style="{CELL};opacity:.75">… {gap} …</td></tr>' if gap else ""
        )
        margin = min(len(step.text) - len(step.text.lstrip()) for step in self.steps)
        first, last = ("".join(_row(step, margin) for step in steps) for steps in (self.steps, self.last))
        table = "border-collapse:collapse;border:none;margin:0;table-layout:auto;color:inherit;font-size:13px"
        return (
            '<details style="margin-top:6px"><summary style="cursor:pointer;display:list-item">'
            "Follow your function on this input, line by line</summary>"
            f'<div style="{PANEL};margin-top:6px;overflow-x:auto"><table style="{table}">'
            f'<tr style="background:none;border:none">{titles}</tr>{first}{middle}{last}</table></div></details>'
        )


def _row(step: Step, margin: int) -> str:
    text = step.text.lstrip()
    indent = max(len(step.text) - len(text) - margin, 0) / 2 + 3 * step.depth
    code = f"{CELL};{MONO};padding-left:{indent:g}ch;min-width:22ch"
    changes = "<br>".join(map(escape, step.changes))
    return (
        f'<tr style="{ROW}"><td style="{CELL};{MONO};opacity:.7;white-space:nowrap">{step.line}</td>'
        f'<td style="{code}">{"↳ " * bool(step.depth)}{escape(text)}</td>'
        f'<td style="{CELL};{MONO};min-width:22ch">{changes}</td></tr>'
    )
