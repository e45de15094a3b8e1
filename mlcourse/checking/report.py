"""The verdict on one answer, as plain text and as a card."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from textwrap import indent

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
class TraceStep:
    depth: int  # 0 in the answer, 1 in a helper that it calls
    line: int
    text: str
    changes: tuple[str, ...]


@dataclass(frozen=True)
class Trace:
    """The first steps of a call and, if some are skipped, the last."""

    steps: tuple[TraceStep, ...]
    skipped: int = 0
    last: tuple[TraceStep, ...] = ()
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
        first, last = (
            "".join(_trace_row(step, margin) for step in steps) for steps in (self.steps, self.last)
        )
        table = "border-collapse:collapse;border:none;margin:0;table-layout:auto;color:inherit;font-size:13px"
        return (
            '<details style="margin-top:6px"><summary style="cursor:pointer;display:list-item">'
            "Follow your function on this input, line by line</summary>"
            f'<div style="{PANEL};margin-top:6px;overflow-x:auto"><table style="{table}">'
            f'<tr style="background:none;border:none">{titles}</tr>{first}{middle}{last}</table></div></details>'
        )


def _trace_row(step: TraceStep, margin: int) -> str:
    text = step.text.lstrip()
    indent = max(len(step.text) - len(text) - margin, 0) / 2 + 3 * step.depth
    code = f"{CELL};{MONO};padding-left:{indent:g}ch;min-width:22ch"
    changes = "<br>".join(map(escape, step.changes))
    return (
        f'<tr style="{ROW}"><td style="{CELL};{MONO};opacity:.7;white-space:nowrap">{step.line}</td>'
        f'<td style="{code}">{"↳ " if step.depth else ""}{escape(text)}</td>'
        f'<td style="{CELL};{MONO};min-width:22ch">{changes}</td></tr>'
    )


# Each status has a sign and words as well as a colour. The colours read on both light and dark pages.
LOOKS = {
    "passed": ("✓", "passed", "#2e9e5b"),
    "failed": ("✗", "not right yet", "#e0603a"),
    "not_attempted": ("○", "not attempted yet", "#8a8f98"),
}
CODE = f"{MONO};background:rgba(128,128,128,.16);padding:1px 4px;border-radius:3px;white-space:pre-wrap"
BLOCK = f"{MONO};background:none;margin:0;padding:0;line-height:1.4;white-space:pre;overflow-x:auto"


@dataclass(frozen=True, repr=False)
class Report:
    """What a check found. `status` is "passed", "failed" or "not_attempted"."""

    name: str
    status: str
    findings: tuple[str, ...] = ()  # paragraphs, with code in backticks
    mistake: str | None = None
    carried: tuple[str, ...] = ()  # the earlier exercises for which the reference stood in
    borrowed: bool = False  # whether it called the reference, or a library's version of it
    place: tuple[str, str] | None = None  # where an error arose, and that line of code
    inputs: tuple[tuple[str, str], ...] = ()  # each argument's name and value
    results: tuple[tuple[str, str, str], ...] = ()  # a title, a value and perhaps a picture
    notes: tuple[str, ...] = ()
    line: int | None = None  # to look at, numbered as in its cell
    listings: tuple[Listing, ...] = ()  # the student's functions in which lines are marked
    run: Trace | None = None  # of their function on `inputs`

    @property
    def message(self) -> str:
        """The report as plain text, but for the run."""
        parts = [f"{self.name}: {LOOKS[self.status][1]}", *self.findings]
        parts += [f"Your {listing.name}:\n{indent(listing.text, '  ')}" for listing in self.listings]
        if place := self._unmarked_place():
            parts.append(f"{place[0]}:\n    {place[1]}".rstrip(" \n:"))
        parts += [f"{title}:\n{indent(text, '    ')}" for title, text, _ in self._panels()]
        return "\n\n".join([*parts, *self.notes])

    @property
    def html(self) -> str:
        """The whole report as a card that needs no style sheet or script."""
        sign, words, colour = LOOKS[self.status]
        body = paragraphs(self.findings) + "".join(listing.html for listing in self.listings)
        if place := self._unmarked_place():
            body += _row([(*place, "")])
        body += _row(self._panels()) + (self.run.html if self.run else "") + paragraphs(self.notes)
        return card(sign, f"`{self.name}`: {words}", body, colour)

    def _unmarked_place(self) -> tuple[str, str] | None:
        marked = [f"Line {line}, in {listing.name}" for listing in self.listings for line in listing.marked]
        if not self.place or self.place[0] in marked:
            return None
        return (f"{self.place[0]}, is where it stopped", self.place[1]) if marked else self.place

    def _panels(self) -> list[tuple[str, str, str]]:
        lines = [
            f"{name} = " + text.replace("\n", "\n" + " " * (len(name) + 3)) for name, text in self.inputs
        ]
        return [("Input", "\n".join(lines), ""), *self.results] if lines else list(self.results)

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        return self.html


def card(sign: str, title: str, body: str, colour: str) -> str:
    """A titled box around some HTML. Its text takes the page's own colour."""
    frame = (
        f"border:1px solid {colour}66;border-left:5px solid {colour};background:{colour}12;border-radius:5px;"
        "padding:8px 14px;margin:4px 0;max-width:860px;line-height:1.5;overflow-wrap:anywhere"
    )
    return (
        f'<div class="mlcourse-card tex2jax_ignore mathjax_ignore" style="{frame}">'
        f'<div style="font-weight:600"><span style="color:{colour};margin-right:8px">{sign}</span>'
        f"{marked_up(title)}</div>{body}</div>"
    )


def paragraphs(texts: Sequence[str]) -> str:
    return "".join(f'<div style="margin-top:6px">{marked_up(text)}</div>' for text in texts)


def marked_up(text: str) -> str:
    """Escaped text, with code where it had backticks."""
    return re.sub("`([^`]+)`", rf'<code style="{CODE}">\1</code>', escape(text))


def _row(panels: Sequence[tuple[str, str, str]]) -> str:
    boxes = "".join(
        f'<div style="{PANEL}"><div style="{HEADING}">{escape(title)}</div>'
        f'{picture}<pre style="{BLOCK}">{escape(text)}</pre></div>'
        for title, text, picture in panels
    )
    return boxes and f'<div style="display:flex;flex-wrap:wrap;gap:8px;margin:8px 0 4px">{boxes}</div>'
