"""The link between Python and page.js, and what a saved notebook keeps in its place.

The page sends one message at a time, and each is answered with a state: the HTML to show, and an explorer's frames.
"""

import json
import sys
import uuid
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from .controls import Control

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
