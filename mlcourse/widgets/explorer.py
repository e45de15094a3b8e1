"""What all explorers share: controls above, pictures in the middle, a player and a caption below."""

import base64
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets as ui
import numpy as np

from mlcourse.errors import InputError
from mlcourse.plots import still
from mlcourse.plots.picture import Picture
from mlcourse.widgets.glyphs import themed

from .controls import button, data_menu
from .history import History, Scene
from .lasting import Lasting
from .own_code import OwnCode
from .player import Player
from .stage import LiveStage, new_stage


@dataclass(frozen=True)
class View:
    """Everything that is shown at one step, as plain text and plain data."""

    pictures: Sequence[Picture]
    headline: str
    detail: str = ""
    notes: Sequence[str] = ()


class Explorer(Lasting):
    """An explorer says how to `load` its data, `run` its algorithm and `view` a step. This does the rest."""

    pace = 500  # milliseconds between steps while playing
    counts = ""  # what the player counts, if not steps
    editable: tuple[str, ...] = ()  # the attributes that the learner changes by hand, and Undo restores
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
        self._stage = new_stage(self)
        self._key = ui.HTML().add_class("key")
        self.tools: list[ui.Widget] = []
        self.undo = self.button("Undo", lambda: self._restore(self.history.undo()), "undo")
        self.redo = self.button("Redo", lambda: self._restore(self.history.redo()), "repeat")
        self.reset = self.button("Reset", self._reset, "refresh")
        self.reset.tooltip = "Bring back the first data, and go to the start"
        self.large = ui.ToggleButton(description="Full window", icon="expand", layout={"width": "auto"})
        self._large_style = ui.HTML(layout={"display": "none"})
        self.on(self.large.add_class("enlarge"), lambda: None)
        self.reached = 0  # the furthest step that the learner has seen
        self.dragging = False

    def begin(self, *rows: Sequence[ui.Widget], at: int = 0) -> None:
        """Lay out these rows of controls, and show step `at`. An error here is the caller's to see."""
        self.rerun(at)
        self.history = History(self._scene())
        self._draw()
        self.on(self.player.slider, lambda: None)
        edits = [*self.tools, self.undo, self.redo] if isinstance(self._stage, LiveStage) else []
        self.children = [
            ui.HTML(_style("explorer.css"), layout={"display": "none"}),
            self._large_style,
            *(ui.Box(row).add_class("controls") for row in rows),
            ui.Box([*edits, self.reset, self.large]).add_class("controls").add_class("toolbar"),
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
        last = len(self.steps) - 1
        self.player.resize(last, at if at is not None else last if at_end else slider.value)

    def restart(self) -> None:
        self.player.pause()
        self.rerun(0)

    def data_menu(self, data: Any, presets: Sequence[str]) -> ui.Dropdown:
        """Other data is a fresh beginning, with nothing to undo and nothing seen."""

        def chosen() -> None:
            self.reached = 0
            self.reload()
            self.history = History(self._scene())

        return self.on(data_menu(data, presets), chosen)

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
                if not self.dragging:  # A whole drag is one edit.
                    self.history.record(self._scene())
                self._draw()

    def on_click(self, picture: int, xy: np.ndarray) -> None:
        self.answer(self.clicked, picture, xy)

    def on_drag(self, name: str, index: int, xy: np.ndarray) -> None:
        self.dragging = True
        self.answer(self.dragged, name, index, xy)

    def on_drop(self) -> None:
        self.dragging = False
        self.answer(lambda: None)

    def _scene(self) -> Scene:
        return Scene({name: getattr(self, name) for name in self.editable}, self.player.index)

    def _restore(self, scene: Scene) -> None:
        for name, thing in scene.things.items():
            setattr(self, name, thing)
        self.player.pause()
        self.rerun(scene.step)

    def _reset(self) -> None:
        self.reached = 0
        self._restore(Scene(self.history.first, 0))

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        self._changing = True
        try:
            yield
        except InputError as refusal:
            self._say([("problem", str(refusal))])
        except Exception as error:  # Left to itself, it would go to a log that nobody reads.
            self.player.pause()
            self._say([("problem", f"That did not work. {type(error).__name__}: {error}")])
        finally:
            self._changing = False

    def _draw(self) -> None:
        self.reached, large = max(self.reached, self.player.index), self.large.value
        view = self.shown = self.view(self.player.index)
        self._stage.show(view.pictures, large=large)
        self._key.value = _key(view)
        self._say(self._messages())
        self.caption.value = f"<b>{escape(view.headline)}</b><br>{escape(view.detail)}"
        self.undo.disabled, self.redo.disabled = not self.history.past, not self.history.future
        self.large.description = "Back to the notebook" if large else "Full window"
        self.large.icon = "compress" if large else "expand"
        self._large_style.value = (
            _style("large.css").replace("PIXEL", self._stage.largest_pixel) if large else ""
        )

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

    def still(self) -> dict[str, str]:
        reached, self.reached = self.reached, len(self.steps) - 1  # Nobody can step through a still.
        view, self.reached = self.view(self.best_step()), reached
        words = [f"{view.headline} {view.detail}", *view.notes, *(text for _, text in self._messages())]
        words.append("This is a still picture. Run the cell to play with it.")
        picture = base64.b64encode(still.png(view.pictures, "\n".join(words))).decode()
        image = f'<img src="data:image/png;base64,{picture}" alt="{escape(" ".join(words))}">'
        return {"image/png": picture, "text/html": image}

    def __repr__(self) -> str:
        return "An explorer. Run this cell to play with it."


@cache
def _style(name: str) -> str:
    return f"<style>{files(__package__).joinpath(name).read_text(encoding='utf-8')}</style>"


def _key(view: View) -> str:
    entries = dict.fromkeys(entry for picture in view.pictures for entry in picture.key)
    marks = [
        f'<span><i style="color: {themed(colour)[0]}">{shape}</i>{escape(text)}</span>'
        for shape, colour, text in entries
    ]
    return " ".join(marks) + "".join(f"<div>{escape(note)}</div>" for note in view.notes)
