"""The buttons and slider that move through an algorithm's steps."""

from collections.abc import Callable
from typing import Any

import ipywidgets as ui

from .controls import SNUG, button


class Player(ui.HBox):
    """While playing, it goes to step `following(index)` every `pace` milliseconds.

    If the steps are the values 1, 2, 3, … of something, such as k, then `counts` names it.
    """

    def __init__(self, pace: int, following: Callable[[int], int], counts: str = "") -> None:
        self._following, self._counts = following, counts
        self.slider = ui.IntSlider(
            0, 0, 0, description=counts, style=SNUG, readout=False, layout={"flex": "1", "width": "auto"}
        )
        self._track = ui.Box([self.slider], layout={"flex": "1"})
        self._count = ui.Label(layout={"min_width": "115px"}).add_class("count")
        # The browser keeps time, so playing needs no thread and never runs ahead of the kernel.
        self.clock = ui.Play(interval=pace, max=10**9, layout={"display": "none"})
        self._play = button("Play", self._play_or_pause, "play", button_style="primary")
        self._playing = "playing"
        if not self.clock.has_trait(
            "playing"
        ):  # Colab has ipywidgets 7, whose clock obeys only its own button.
            self._playing, self.clock.show_repeat = "_playing", False
            self.clock.layout.display, self._play.layout.display = None, "none"
        super().__init__(
            [
                button("Rewind", lambda: self.go(0), "fast-backward"),
                button("Back", lambda: self.go(self.index - 1), "step-backward"),
                ui.Box([self._play, self.clock]),
                button("Step", lambda: self.go(self.index + 1), "step-forward"),
                *(self._track, self._count),
            ]
        )
        self.add_class("player")
        self.clock.observe(self._tick, "value")
        self.slider.observe(self._recount, ["value", "max"])
        self._recount()

    @property
    def index(self) -> int:
        return self.slider.value

    def go(self, index: int) -> None:
        self.pause()
        # The picture goes first, or the browser would spend a frame on these two.
        with self.slider.hold_sync(), self._count.hold_sync():
            self.slider.value = index

    def resize(self, last: int, index: int) -> None:
        """Run from step 0 to `last`, and stand at `index`."""
        resized = last != self.slider.max
        with self.slider.hold_sync():
            self.slider.max = last
            self.slider.value = index
        if resized:  # A slider's End key keeps to the range that it was first drawn with, so draw it afresh.
            self._track.children = []
            self._track.children = [self.slider]

    def pause(self) -> None:
        setattr(self.clock, self._playing, False)
        self._play.description, self._play.icon = "Play", "play"

    def _play_or_pause(self) -> None:
        if self.clock.playing:
            self.pause()
            return
        if self.index == self.slider.max:
            self.slider.value = 0
        self._play.description, self._play.icon = "Pause", "pause"
        self.clock.playing = True

    def _tick(self, _: Any) -> None:
        if getattr(self.clock, self._playing):
            self.slider.value = self._following(self.index)
            if self.index == self.slider.max:
                self.pause()

    def _recount(self, _: Any = None) -> None:
        steps = f"step {self.index:,} of {self.slider.max:,}"
        self._count.value = f"{self.index + 1} of {self.slider.max + 1}" if self._counts else steps
