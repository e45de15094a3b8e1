"""A widget lives in the kernel, so a saved notebook cannot hold it. This one leaves a still in its place."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as ui
from IPython.display import display

LIVE = "application/vnd.jupyter.widget-view+json"
WHILE_LIVE = "<style>.still-ID { display: none; }</style>"
# The still waits a moment for a widget that is loading, and takes the place of JupyterLab's "model not found".
# Each `>` keeps the browser from searching the whole widget again at every step.
STYLE = """<style>
.jp-OutputArea:has(> * > * > .still-ID) .jp-OutputArea-output.lm-Panel.jupyter-widgets { display: none; }
.jp-OutputArea:has(> * > .lm-Panel.jp-OutputArea-output:not(.jupyter-widgets)) .still-ID { animation: not-yet 3s; }
@keyframes not-yet { from, to { visibility: hidden; } }
</style>"""


class Lasting(ui.VBox):
    children: Sequence[ui.Widget]

    def still(self) -> dict[str, str]:
        """What to show without a kernel, by MIME type. It must include text/html."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        live = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {LIVE: live, "text/plain": repr(self), **self.still()}

    def _ipython_display_(self, **_: Any) -> None:
        """Two outputs, because JupyterLab never falls back on the rest of an output that names a widget."""
        still, name = self._repr_mimebundle_(), self.model_id
        live = {kind: still.pop(kind) for kind in (LIVE, "text/plain")}
        page = f'<div class="mlcourse-still still-{name}">{still["text/html"]}</div>'
        self.children = [*self.children, ui.HTML(WHILE_LIVE.replace("ID", name), layout={"display": "none"})]
        display(live, raw=True)
        display(still | {"text/html": STYLE.replace("ID", name) + page}, raw=True)
