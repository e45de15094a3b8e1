"""A picture drawn live with bqplot. It sends the browser only what has changed, and reports clicks and drags."""

from html import escape
from typing import Any, Protocol

import bqplot as bq
import ipywidgets as ui
import numpy as np
from matplotlib.ticker import MaxNLocator

from mlcourse.plots.layers import radius_for
from mlcourse.plots.look import in_thousands
from mlcourse.plots.picture import Frame, Handles, Layer, Picture, Pixels, Words
from mlcourse.widgets import glyphs

CLEAR = glyphs.png(np.zeros((1, 1, 4)))
POINTS = "points"  # the name of the unseen handles that lie over the data's points
BOLDNESS = 1.7  # of lines, handles and margins, in a picture that is shown large
WOBBLE = 3  # pixels that the mouse may move during a click


class Listener(Protocol):
    """Who is told what the mouse does. Places are in the data's units."""

    def on_click(self, picture: int, xy: np.ndarray) -> None: ...
    def on_drag(self, name: str, index: int, xy: np.ndarray) -> None: ...
    def on_drop(self) -> None: ...


def build_of(picture: Picture, large: bool) -> tuple:
    """Pictures of the same build can take turns on one canvas."""
    frame = picture.frame
    return large, frame.size, frame.x_label is None, frame.y_label is None, [*map(type, _layers(picture))]


def _layers(picture: Picture) -> list[Layer]:
    if picture.points is None:
        return [*picture.layers]
    radius = radius_for(len(picture.points)) + 2.5
    return [Handles(POINTS, picture.points, "transparent", "●", radius, outlined=False), *picture.layers]


class Canvas(ui.VBox):
    def __init__(self, picture: Picture, place: int, listener: Listener, *, large: bool) -> None:
        self.picture, self.build = picture, build_of(picture, large)
        self._place, self._listener, self._boldness = place, listener, BOLDNESS if large else 1
        self._held: tuple[bq.Mark, int] | None = None  # the handle that the mouse has hold of
        self._moved = self._drawing = False
        self._scales = {name: bq.LinearScale(min=0, max=1, allow_padding=False) for name in "xy"}
        frame, self._layers = picture.frame, _layers(picture)
        self._sent = [glyphs.settings(layer, frame, self._boldness) for layer in self._layers]
        self.marks = [self._mark(*pair) for pair in zip(self._layers, self._sent, strict=True)]
        # Of bqplot's marks, only an image says where it was clicked. This one is clear, and under the handles.
        self.glass = bq.Image(image=ui.Image(value=CLEAR), scales=self._scales)
        self.glass.on_element_click(
            lambda _, event: self._click(event["data"]["click_x"], event["data"]["click_y"])
        )
        self._axes = {
            name: _axis(name, frame, self._boldness)
            for name, label in (("x", frame.x_label), ("y", frame.y_label))
            if label is not None
        }
        margin = {"top": 6, "right": 12, "bottom": 40, "left": 8 if frame.y_label is None else 58}
        margin = {side: round(room * self._boldness) for side, room in margin.items()}
        beside, above = margin["left"] + margin["right"], margin["top"] + margin["bottom"]
        # The room that does not grow with the picture: its margins, title and footer.
        self.surround = beside, above + round(self._boldness * (78 if picture.footer else 22))
        width = f"calc({frame.size[0]} * var(--pixel) + {beside}px)"
        self.figure = bq.Figure(
            marks=sorted([*self.marks, self.glass], key=lambda mark: isinstance(mark, bq.Scatter)),
            axes=list(self._axes.values()),
            fig_margin=margin,
            padding_y=0,
            layout={
                "width": width,
                "height": f"calc({frame.size[1]} * var(--pixel) + {above}px)",
                "margin": "0",
            },
        )
        self.figure.display_toolbar = False
        self._title = ui.HTML(layout={"margin": f"0 0 0 {margin['left']}px"}).add_class("title")
        self._footer = ui.HTML(layout=self._title.layout).add_class("footer")
        super().__init__([self._title, self.figure, self._footer], layout={"width": width, "flex": "none"})

    def draw(self, picture: Picture) -> None:
        reframed, before = picture.frame != self.picture.frame, self._layers
        self.picture, self._layers = picture, _layers(picture)
        self._title.value, self._footer.value = escape(picture.title), escape(picture.footer)
        if reframed:
            for name, axis in self._axes.items():
                _fit_axis(axis, name, picture.frame)
        for mark, layer, old, sent in zip(self.marks, self._layers, before, self._sent, strict=True):
            held = self._held and mark is self._held[0]  # The browser is ahead of us, and would jump back.
            if not held and (reframed or layer is not old or not sent):
                self._send(mark, glyphs.settings(layer, picture.frame, self._boldness), sent)

    def _send(self, mark: bq.Mark, settings: dict[str, Any], sent: dict[str, Any]) -> None:
        self._drawing = True
        with mark.hold_sync():
            for name, value in settings.items():
                if not _same(value, sent.get(name)):
                    sent[name] = value
                    _set(mark, name, value)
        self._drawing = False

    def close(self) -> None:
        """Free every part, here and in the browser."""
        if self.comm is not None:
            super().close()
            figure, scales = self.figure, [axis.scale for axis in self.figure.axes]
            images = [mark.image for mark in figure.marks if isinstance(mark, bq.Image)]
            for part in *self.children, *figure.marks, *figure.axes, *images, *scales:
                part.close()

    def _mark(self, layer: Layer, settings: dict[str, Any]) -> bq.Mark:
        if isinstance(layer, Pixels):
            return bq.Image(scales=self._scales, **settings | {"image": ui.Image(value=settings["image"])})
        if isinstance(layer, Words):
            return bq.Label(scales=self._scales, font_weight="normal", apply_clip=False, **settings)
        if not isinstance(layer, Handles):
            return bq.Lines(scales=self._scales, **settings)
        mark = bq.Scatter(
            scales=self._scales, enable_move=True, update_on_move=True, apply_clip=False, **settings
        )
        mark.on_drag_start(self._take)
        mark.on_drag_end(self._let_go)
        # Changes of x and y wait for the kernel to be free, whereas drag events would pile up.
        mark.observe(self._follow, ["x", "y"])
        return mark

    def _take(self, mark: bq.Scatter, event: dict) -> None:
        self._held, self._moved = (mark, event["index"]), False
        self._last = np.array([event["point"]["x"], event["point"]["y"]])

    def _follow(self, change: Any) -> None:
        if self._held and change.owner is self._held[0]:
            mark, index = self._held
            self._report(mark, index, mark.x[index], mark.y[index])
        elif not self._drawing:  # This comes late, from a drag that is over.
            self._put_back(change.owner)

    def _let_go(self, mark: bq.Scatter, event: dict) -> None:
        self._report(mark, event["index"], event["point"]["x"], event["point"]["y"])
        self._held = None
        self._put_back(mark)
        if self._moved:
            self._listener.on_drop()
        else:
            self._click(*self._last)

    def _put_back(self, mark: bq.Scatter) -> None:
        """Move the handles to where the picture has them, wherever the browser left them."""
        self._sent[self.marks.index(mark)].clear()
        self.draw(self.picture)

    def _report(self, mark: bq.Scatter, index: int, x: float, y: float) -> None:
        layer = self._layers[self.marks.index(mark)]
        pixels = np.abs((self._last - [x, y]) * self.picture.frame.size).max()
        if isinstance(layer, Handles) and pixels > (0.05 if self._moved else WOBBLE):
            self._last, self._moved = np.array([x, y]), True
            self._listener.on_drag(layer.name, index, self._in_units(x, y))

    def _click(self, x: float, y: float) -> None:
        self._listener.on_click(self._place, self._in_units(x, y))

    def _in_units(self, x: float, y: float) -> np.ndarray:
        """In the data's units, and never outside the frame."""
        low, _, high, _ = self.picture.frame.corners
        return low + np.clip([x, y], 0, 1) * (high - low)


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, np.ndarray):
        return b is not None and a.shape == b.shape and a.tobytes() == b.tobytes()
    return a == b


def _set(mark: bq.Mark, name: str, value: Any) -> None:
    if name == "image":  # bqplot notices a new image, but not new bytes in the old one.
        old, mark.image = mark.image, ui.Image(value=value, layout=mark.image.layout)
        old.close()
    else:
        setattr(mark, name, value)


def _axis(name: str, frame: Frame, boldness: float) -> bq.Axis:
    side, offset = ("bottom", 33) if name == "x" else ("left", 44)
    scale = bq.LinearScale(allow_padding=False)
    axis = bq.Axis(scale=scale, side=side, label_offset=f"{offset * boldness:.0f}px", grid_lines="none")
    if name == "y" and axis.has_trait("orientation"):
        axis.orientation = "vertical"
    _fit_axis(axis, name, frame)
    return axis


def _fit_axis(axis: bq.Axis, name: str, frame: Frame) -> None:
    (low, high), label, whole, room = (
        (frame.x, frame.x_label, frame.whole_x, frame.size[0] / 55)
        if name == "x"
        else (frame.y, frame.y_label, frame.whole_y, frame.size[1] / 40)
    )
    ticks = np.array(
        MaxNLocator(max(2, int(room)), steps=[1, 2, 5, 10], integer=whole).tick_values(low, high)
    )
    with axis.scale.hold_sync():
        axis.scale.min, axis.scale.max = low, high
    with axis.hold_sync():
        axis.label, axis.tick_values = label, ticks[(low <= ticks) & (ticks <= high)]
        axis.tick_format = "~s" if in_thousands(low, high) else ".12~g"
