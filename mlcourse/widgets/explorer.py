"""What all explorers share: controls above, pictures in the middle, a player and a caption below."""

import base64
import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets as ui
import numpy as np

from mlcourse.plots import still
from mlcourse.plots.picture import Picture
from mlcourse.widgets.glyphs import themed

from .canvas import Canvas, build_of
from .controls import button
from .own_code import OwnCode
from .player import Player


@dataclass(frozen=True)
class View:
    """Everything that is shown at one step, as plain text and plain data."""

    pictures: Sequence[Picture]
    headline: str
    detail: str = ""
    notes: Sequence[str] = ()


class Explorer(ui.VBox):
    """An explorer says how to `load` its data, `run` its algorithm and `view` a step. This does the rest."""

    pace = 500  # milliseconds between steps while playing
    counts = ""  # what the player counts, if not steps
    own = OwnCode()

    def load(self) -> None:
        """Take up the data that the Data menu names."""

    def run(self) -> list[Any]:
        """The steps, from the controls as they stand."""
        raise NotImplementedError

    def view(self, index: int) -> View:
        raise NotImplementedError

    def following(self, index: int) -> int:
        """The step that Play goes to next."""
        return index + 1

    def best_step(self) -> int:
        """The step that the still picture shows."""
        return self.own.parting.step if self.own.parting else len(self.steps) - 1

    def clicked(self, picture: int, xy: np.ndarray) -> None:
        """The learner clicked here on one of the pictures."""

    def dragged(self, name: str, index: int, xy: np.ndarray) -> None:
        """The learner moved one of the handles with this name."""

    def __init__(self) -> None:
        super().__init__()
        self._changing = True  # Until `begin`, controls can be set without anything answering.
        self.player = Player(self.pace, self.following, self.counts)
        self.caption = ui.HTML().add_class("caption")
        self.message = ui.HTML(layout={"flex": "1"})
        self._show_me = button("Show me", lambda: self.player.go(self.best_step()))
        self._banner = ui.HBox([self.message, self._show_me]).add_class("banner")
        self._stage = ui.Box().add_class("stage")
        self._key = ui.HTML().add_class("key")

    def begin(self, *rows: Sequence[ui.Widget], at: int = 0) -> None:
        """Lay out these rows of controls, and show step `at`. An error here is the caller's to see."""
        self.rerun(at)
        self._draw()
        self.on(self.player.slider, lambda: None)
        style = files(__package__).joinpath("explorer.css").read_text(encoding="utf-8")
        self.children = [
            ui.HTML(f"<style>{style}</style>", layout={"display": "none"}),
            *(ui.Box(row).add_class("controls") for row in rows),
            *(self._banner, self._stage, self._key),
            self.player,
            self.caption,
        ]
        self.add_class("mlcourse-explorer")
        self._changing = False

    def rerun(self, at: int | None = None) -> None:
        """Run again and go to step `at`. By default keep the place, or stay at the end if that is the place."""
        slider = self.player.slider
        at_end = 0 < slider.value == slider.max
        self.steps = self.run()
        with slider.hold_sync():
            slider.max = len(self.steps) - 1
            slider.value = at if at is not None else slider.max if at_end else slider.value

    def restart(self) -> None:
        self.player.pause()
        self.rerun(0)

    def reload(self) -> None:
        self.load()
        self.restart()

    def on(self, control: ui.Widget, answer: Callable[[], object]) -> ui.Widget:
        """Call `answer` and redraw whenever the learner changes this control."""
        control.observe(lambda _: self.answer(answer), "value")
        return control

    def button(self, label: str, answer: Callable[[], object], icon: str = "") -> ui.Button:
        return button(label, lambda: self.answer(answer), icon)

    def answer(self, answer: Callable[..., object], *arguments: Any) -> None:
        if not self._changing:  # An answer may set other controls, which must not answer in their turn.
            with self._showing_errors():
                answer(*arguments)
                self._draw()

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        self._changing = True
        try:
            yield
        except Exception as error:  # Left to itself, it would go to a log that nobody reads.
            self.player.pause()
            self._say([("problem", f"That did not work. {type(error).__name__}: {error}")])
        finally:
            self._changing = False

    def _draw(self) -> None:
        view = self.shown = self.view(self.player.index)
        old = self._stage.children
        canvases = [
            old[i]
            if i < len(old) and build_of(old[i].picture) == build_of(picture)
            else self._canvas(i, picture)
            for i, picture in enumerate(view.pictures)
        ]
        for canvas, picture in zip(canvases, view.pictures, strict=True):
            canvas.draw(picture)
        self._stage.children = canvases
        for canvas in set(old) - set(canvases):
            canvas.close()
        self._key.value = _key(view)
        self._say(self._messages())
        self.caption.value = f"<b>{escape(view.headline)}</b><br>{escape(view.detail)}"

    def _canvas(self, place: int, picture: Picture) -> Canvas:
        clicked = functools.partial(self.answer, self.clicked, place)
        return Canvas(picture, clicked, functools.partial(self.answer, self.dragged))

    def _messages(self) -> list[tuple[str, str]]:
        own = self.own
        messages = [
            ("problem", f"{text.rstrip('.')}{'' if text[-1] == '?' else '.'} The reference stands in for it.")
            for text in own.problems.values()
        ]
        if own.verdict:
            messages.append(("parts" if own.parting else "agrees", own.verdict.strip()))
        return messages

    def _say(self, messages: list[tuple[str, str]]) -> None:
        self.message.value = "".join(f'<p class="{kind}">{escape(text)}</p>' for kind, text in messages)
        self._banner.layout.display = None if messages else "none"
        parting = self.own.parting
        self._show_me.layout.display = None if parting else "none"
        self._show_me.disabled = parting is not None and parting.step == self.player.index

    def wrong_at(self, index: int, *names: str) -> np.ndarray | None:
        """Which of the values from the learner's function are wrong, if this is the step where it parts."""
        parting = self.own.parting
        return parting.differs if parting and parting.step == index and parting.name in names else None

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live explorer, and a still picture for wherever that cannot run."""
        view = self.view(self.best_step())
        words = [f"{view.headline} {view.detail}", *view.notes, *(text for _, text in self._messages())]
        words.append("This is a still picture. Run the cell to play with it.")
        picture = base64.b64encode(still.png(view.pictures, "\n".join(words))).decode()
        return super()._repr_mimebundle_(**options) | {"image/png": picture}

    def __repr__(self) -> str:
        return "An explorer. Run this cell to play with it."


def _key(view: View) -> str:
    entries = dict.fromkeys(entry for picture in view.pictures for entry in picture.key)
    marks = [
        f'<span><i style="color: {themed(colour)[0]}">{shape}</i>{escape(text)}</span>'
        for shape, colour, text in entries
    ]
    return " ".join(marks) + "".join(f"<div>{escape(note)}</div>" for note in view.notes)
