"""The Python half of page.js: a page's controls, its messages, and what a saved notebook keeps in its place.

The page sends one message at a time, and each is answered with a state: the HTML to show, and an explorer's frames.
Each control writes its own HTML, and takes the value that the page sends back.
"""

import json
import sys
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from mlcourse.algorithms.inputs import as_choice

Answer = Callable[[], object] | None
Message = dict[str, Any]
FULL_WINDOW = """<button class="enlarge" data-does="enlarge">
<span>Full window</span><span>Back to the notebook</span></button>"""
# The still waits a moment for a widget that is loading, and takes the place of JupyterLab's "model not found".
# Each `>` keeps the browser from searching the whole widget again at every step.
STYLE = """<style>
.jp-OutputArea:has(> * > * > .still-ID) .jp-OutputArea-output.lm-Panel.jupyter-widgets { display: none; }
.jp-OutputArea:has(> * > .lm-Panel.jp-OutputArea-output:not(.jupyter-widgets)) .still-ID { animation: not-yet 3s; }
@keyframes not-yet { from, to { visibility: hidden; } }
</style>"""


class Control:
    """A labelled value. When the learner changes it, `answer` is called, or else the explorer runs again."""

    enabled = True

    def __init__(self, label: str, value: Any = None, answer: Answer = None) -> None:
        self.label, self.value, self.answer = label, value, answer

    def take(self, sent: Any) -> None:
        self.value = sent

    def html(self) -> str:
        name = escape(self.label)
        named = f'data-name="{name}" aria-label="{name}"'
        return f"<label><span>{name}</span>{self.field(named)}</label>"

    def field(self, named: str) -> str:
        raise NotImplementedError


class Menu(Control):
    """A choice among `options`, which are values, or map each value to its wording."""

    def __init__(self, label: str, options: Iterable[Any], value: Any, answer: Answer = None) -> None:
        self.options = dict(options) if isinstance(options, Mapping) else {one: str(one) for one in options}
        if value not in [*self.options]:
            value = as_choice(str(value).lower(), label.lower(), [*self.options])
        super().__init__(label, value, answer)

    @property
    def wording(self) -> str:
        return self.options[self.value]

    def take(self, sent: Any) -> None:
        self.value = [*self.options][int(sent)]

    def field(self, named: str) -> str:
        options = (
            f'<option value="{i}"{" selected" if value == self.value else ""}>{escape(text)}</option>'
            for i, (value, text) in enumerate(self.options.items())
        )
        return f"<select {named}>{''.join(options)}</select>"


class Tools(Menu):
    """Buttons of which one is always down. `options` maps each to its tooltip."""

    def html(self) -> str:
        buttons = (
            f'<button data-name="{self.label}" value="{i}" title="{tip}" '
            f'aria-pressed="{str(tool == self.value).lower()}">{tool}</button>'
            for i, (tool, tip) in enumerate(self.options.items())
        )
        return f'<span class="tools" role="group" aria-label="{self.label}">{"".join(buttons)}</span>'


class Slider(Menu):
    """Slides through round `values`, and through the starting `value` wherever that falls."""

    def __init__(self, label: str, values: Iterable[float], value: float, answer: Answer = None) -> None:
        super().__init__(label, {one: f"{one:.3g}" for one in sorted({*values, value})}, value, answer)

    def field(self, named: str) -> str:
        place, text = [*self.options].index(self.value), self.options[self.value]
        scale = f'max="{len(self.options) - 1}" value="{place}" aria-valuetext="{text}"'
        return f'<input type="range" {named} {scale}><b>{text}</b>'


class Switch(Control):
    def field(self, named: str) -> str:
        return f'<input type="checkbox" {named}{" checked" if self.value else ""}>'


class NumberBox(Control):
    def take(self, sent: Any) -> None:
        self.value = float(sent or 0)

    def field(self, named: str) -> str:
        return f'<input type="number" step="0.1" {named} value="{self.value:.12g}">'


class Button(Control):
    def __init__(self, label: str, answer: Answer, *, enabled: bool = True, extra: str = "") -> None:
        super().__init__(label, None, answer)
        self.enabled, self.extra = enabled, extra  # `extra` holds further HTML attributes.

    def html(self, inside: str = "") -> str:
        # A button that is really disabled would drop the keyboard's focus.
        name, off = escape(self.label), str(not self.enabled).lower()
        return f'<button data-name="{name}" aria-disabled="{off}" {self.extra}>{inside or name}</button>'


@cache
def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


class Page:
    """Something that lives in a cell's output. It is a widget only from when it is shown."""

    kind = ""  # which rules of page.css apply

    def offered(self) -> Sequence[Control]:
        """Return the controls that work at the moment."""
        raise NotImplementedError

    def receive(self, message: Message) -> Message:
        """Act on a message from the page, and return the state that answers it."""
        raise NotImplementedError

    def still(self) -> str:
        """Return HTML that needs no kernel."""
        raise NotImplementedError

    def work(self, message: Message) -> Control | None:
        """Work the control that a message names. One that has gone since the learner pressed it does nothing."""
        control = next((one for one in self.offered() if one.enabled and one.label == message["name"]), None)
        if control:
            control.take(message.get("value"))
            if control.answer:
                control.answer()
        return control

    def _ipython_display_(self) -> None:
        """Show two outputs, because JupyterLab never falls back on the rest of an output that names a widget."""
        from IPython.display import display

        name = uuid.uuid4().hex

        def state(message: Message) -> str:
            answered = self.receive(message) | {"kind": self.kind, "still": name, "asked": message.get("id")}
            return json.dumps(answered)

        def saved() -> dict[str, str]:
            html = f'{STYLE.replace("ID", name)}<div class="mlcourse-still still-{name}">{self.still()}</div>'
            return {"text/html": html, "text/plain": repr(self)}

        def hear(_: Any, message: Message, buffers: Any) -> None:
            if message["do"] == "rest":
                display(saved(), raw=True, display_id=name, update=True)
            if message["do"] != "nudge":
                widget.state = state(message)

        widget = _widget_class()(state=state({"do": "seek"}))
        widget.on_msg(hear)
        live = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
        hints = widget._repr_mimebundle_()[1] if "google.colab" in sys.modules else {}
        display({"application/vnd.jupyter.widget-view+json": live}, raw=True, metadata=hints)
        display(saved(), raw=True, display_id=name)


@cache
def _widget_class() -> Any:
    import anywidget
    import traitlets

    class PageWidget(anywidget.AnyWidget):
        _esm = asset("page.js")
        _css = asset("page.css")
        state = traitlets.Unicode().tag(sync=True)

    return PageWidget
