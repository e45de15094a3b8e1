"""The middle of an explorer, where its pictures stand side by side."""

import sys
from collections.abc import Sequence

import ipywidgets as ui

from mlcourse.plots import still
from mlcourse.plots.picture import Picture

from .canvas import Canvas, Listener, build_of

_pictures_only = False


def pictures_only(only: bool = True) -> None:
    """From here on, draw explorers as plain images, for a notebook service that cannot show them live."""
    global _pictures_only
    _pictures_only = bool(only)


def new_stage(listener: Listener) -> "LiveStage | StillStage":
    if _pictures_only:
        return StillStage()
    if colab := sys.modules.get("google.colab.output"):  # Until it is asked, Colab will not load bqplot.
        colab.enable_custom_widget_manager()
    return LiveStage(listener)


class LiveStage(ui.Box):
    children: Sequence[Canvas]

    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self._listener = listener
        self.add_class("stage")

    def show(self, pictures: Sequence[Picture], *, large: bool) -> None:
        old = self.children
        canvases = [
            old[place]
            if place < len(old) and old[place].build == build_of(picture, large)
            else Canvas(picture, place, self._listener, large=large)
            for place, picture in enumerate(pictures)
        ]
        for canvas, picture in zip(canvases, pictures, strict=True):
            canvas.draw(picture)
        self.children = canvases
        for canvas in set(old) - set(canvases):
            canvas.close()

    @property
    def largest_pixel(self) -> str:
        """In CSS, how long a picture's pixel can be if all the pictures are to fit on the stage."""
        widths, heights = zip(*(canvas.picture.frame.size for canvas in self.children), strict=True)
        beside, above = zip(*(canvas.surround for canvas in self.children), strict=True)
        return (
            f"min((100cqw - {sum(beside) + 2}px) / {sum(widths)}, (100cqh - {max(above)}px) / {max(heights)})"
        )


class StillStage(ui.Box):
    """It needs nothing but ipywidgets' own controls, and takes no notice of the mouse."""

    largest_pixel = "1px"

    def __init__(self) -> None:
        self.image = ui.Image(format="png")
        super().__init__([self.image])
        self.add_class("stage")

    def show(self, pictures: Sequence[Picture], *, large: bool) -> None:
        self.image.value = still.png(pictures, "", sharpness=2 if large else 1)
