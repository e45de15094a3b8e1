"""What all explorers share: controls above, pictures in the middle, a player and a caption below."""

import base64
import json
import time
import uuid
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import islice
from typing import Any

import numpy as np

from mlcourse.errors import InputError
from mlcourse.plots import svg
from mlcourse.plots.picture import Picture

from .own_code import OwnCode
from .page import FULL_WINDOW, Button, Control, Menu, Message, Page, Switch, asset

MAX_STEPS, MAX_UNDOS, MAX_FRAMES = 5000, 200, 400
NEARBY, AHEAD = 12, 160  # The page is sent this many steps to either side, and this many of Play's.
OWN_DATA = "your data"


@dataclass(frozen=True)
class Scene:
    """Everything that is shown at one step, as plain text and plain data."""

    pictures: Sequence[Picture]
    headline: str = ""
    detail: str = ""
    notes: Sequence[str] = ()


def pictures_only(only: bool = True) -> None:
    """From here on, draw explorers as plain images, for a notebook service that cannot show them live."""
    Explorer.as_pictures = bool(only)


class Explorer(Page):
    """A player for an algorithm. A subclass says how to `run` it and `view` a step, and this does the rest."""

    kind, as_pictures = "explorer", False
    pace = 500  # milliseconds between steps while playing
    counts = ""  # what the player counts, if not steps
    leap = ""  # the label of a button that goes to the step that `leap_from` gives
    editable: tuple[str, ...] = ()  # the attributes that the learner changes by hand, and Undo restores
    presets: Mapping[str, Callable[[], Any]] = {}
    seconds_ahead = 0.03  # spent on further frames in one answer, and so the longest that a gesture waits
    own = OwnCode()
    index = reached = 0  # the step on show, and the furthest that the learner has seen
    dragging = False

    def __init__(self, *controls: Control, at: int = 0) -> None:
        """Run, and stand at step `at`. An error here is the caller's to see."""
        self.controls, self.opening, self.problem = controls, at, ""
        self.steps: list[Any] = []
        self._scenes: dict[int, Scene] = {}
        self._frames: dict[int, Message] = {}
        self._run, self._pause = 0, False
        self.rerun(at)
        self.reached = max(self.reached, self.index)
        self._edition = f"0 {self.memory()}"
        self._forget_edits()
        self.frame_at(self.index)

    def run(self) -> Iterable[Any]:
        """Yield the steps, from the controls as they stand."""
        raise NotImplementedError

    def view(self, step: Any, index: int) -> Scene | Picture:
        """Return what to show at a step, which is `self.steps[index]`."""
        raise NotImplementedError

    def following(self, index: int) -> int:
        """Return the step that Play goes to next."""
        return index + 1

    def leap_from(self, index: int) -> int:
        return index

    def next_where(self, index: int, matters: Callable[[Any], object]) -> int:
        """Return the first step after this one that matters, or else one past the last."""
        return next((i for i in range(index + 1, len(self.steps)) if matters(self.steps[i])), len(self.steps))

    def memory(self) -> object:
        """Return whatever `view` depends on that changes when the learner only steps."""

    def clicked(self, picture: int, xy: np.ndarray) -> None:
        """Answer a click on one of the pictures, at a place in the data's units."""

    def dragged(self, name: str, index: int, xy: np.ndarray) -> None:
        """Answer the dragging of a handle. By default, move that row of the attribute that has its name."""
        places = np.array(getattr(self, name), dtype=float)
        places.reshape(-1, 2)[index] = xy
        setattr(self, name, places)
        self.rerun()

    def load(self, data: Any) -> None:
        """Take up the data that the Data menu names."""

    def reloaded(self) -> None:
        """Run on data that has just been chosen from the menu."""
        self.restart(self.index if self.counts else 0)

    def offer(self, data: Any) -> None:
        """Make the Data menu and load `data`: None for the first preset, a preset's name, or the learner's own."""

        def load() -> None:
            self.load(data if self.data.value == OWN_DATA else self.presets[self.data.value]())

        def chosen() -> None:
            self.reached = 0
            load()
            self.reloaded()
            self._forget_edits()

        named = data is None or isinstance(data, str)
        options = [*self.presets] if named else [OWN_DATA, *self.presets]
        self.data = Menu("Data", options, data if isinstance(data, str) else options[0], chosen)
        load()

    def rerun(self, at: int | None = None) -> None:
        """Run again and go to step `at`. By default keep the place, or stay at the end if that is the place."""
        if at is None:
            at = MAX_STEPS if 0 < self.index == len(self.steps) - 1 and not self.counts else self.index
        if not (steps := list(islice(self.run(), MAX_STEPS))):
            raise InputError("An explorer's run must yield at least one step.")
        self.steps, self.index = steps, min(at, len(steps) - 1)

    def restart(self, at: int = 0) -> None:
        self.go(at)
        self.rerun(at)

    def go(self, index: int) -> None:
        """Stop playing, and stand at this step."""
        self.index, self._pause = max(0, min(index, len(self.steps) - 1)), True

    def scene(self, index: int) -> Scene:
        if index not in self._scenes:
            shown = self.view(self.steps[index], index)
            self._scenes[index] = Scene([shown]) if isinstance(shown, Picture) else shown
        return self._scenes[index]

    @property
    def shown(self) -> Scene:
        return self.scene(self.index)

    def tools(self) -> list[Control]:
        """Return the controls that choose what a click does."""
        return []

    def offered(self) -> list[Control]:
        edits = [
            Button("Undo", lambda: self._travel(self._past, self._future), enabled=bool(self._past)),
            Button("Redo", lambda: self._travel(self._future, self._past), enabled=bool(self._future)),
        ]
        reset = Button("Reset", self._reset, extra='title="Bring back the first data, and go to the start"')
        return [*self.controls, *self.tools(), *(edits if self.editable else []), reset]

    def _things(self) -> dict[str, Any]:
        """Return what the learner edits. Each thing is replaced by an edit, and never changed in place."""
        return {name: getattr(self, name) for name in self.editable}

    def _forget_edits(self) -> None:
        self.first, self._now = self._things(), (self._things(), self.index)  # Reset brings back `first`.
        self._past: deque[tuple[dict[str, Any], int]] = deque(maxlen=MAX_UNDOS)
        self._future = self._past.copy()

    def _record(self) -> None:
        if any(thing is not self._now[0][name] for name, thing in self._things().items()):
            self._past.append(self._now)
            self._future.clear()
        self._now = self._things(), self.index

    def _travel(self, source: deque, trail: deque) -> None:
        if source:
            trail.append(self._now)
            self._now = source.pop()
            self._restore(*self._now)

    def _reset(self) -> None:
        self.reached = 0
        self._restore(self.first, self.opening)

    def _restore(self, things: dict[str, Any], index: int) -> None:
        vars(self).update(things)
        self.go(index)
        self.rerun(index)

    def receive(self, message: Message) -> Message:
        frames: dict[int, Message] = {}
        self._pause, more = False, False
        try:
            if message.get("run", self._run) == self._run:
                self.index = min(message.get("at", self.index), len(self.steps) - 1)
                self.reached = max(self.reached, self.index, message.get("reached", 0))
            if not self.dragging:  # A whole drag is one edit.
                self._record()
            if message["do"] not in ("seek", "rest"):
                self._act(message)
            self.reached = max(self.reached, self.index)
            if self._edition != (edition := f"{self._run} {self.memory()}") or len(self._frames) > MAX_FRAMES:
                self._edition, self._scenes, self._frames = edition, {}, {}
            held = set(message.get("held", ()) if message.get("edition") == edition else ())
            wanted = [index for index in self._window() if index not in held or index == self.index]
            frames = dict(self._some(wanted, self.seconds_ahead if message["do"] == "seek" else 0))
            more = len(frames) < len(wanted)
        except InputError as refusal:
            self.problem = str(refusal)
        except Exception as error:  # Left to itself, it would go to a log that nobody reads.
            self.problem, self._pause = f"That did not work. {type(error).__name__}: {error}", True
        return self._state(frames, self.offered()) | {"more": more}

    def _act(self, message: Message) -> None:
        self.problem, self.dragging = "", message["do"] == "drag"
        if message["do"] == "set":
            if (control := self.work(message)) and not control.answer:
                self.rerun()
        else:
            low, _, high, _ = self.shown.pictures[message["picture"]].frame.corners
            xy = low + np.clip(message["place"], 0, 1) * (high - low)
            if message["do"] == "click":
                self.clicked(message["picture"], xy)
            else:
                self.dragged(message["name"], message["index"], xy)
        self._run += 1
        if not self.dragging:
            self._record()

    def _window(self) -> list[int]:
        """Return the steps that the learner may ask for next, the likeliest first."""
        here, last = self.index, len(self.steps) - 1
        wanted, ahead = [here], here
        for gap in range(1, 1 if self.dragging else AHEAD):
            ahead = self.following(ahead) if ahead < last else last
            wanted += [here + gap, here - gap, ahead] if gap <= NEARBY else [ahead]
            if gap == 2:
                wanted += [0, last, self.leap_from(here), self.own.parting.step if self.own.parting else 0]
        return list(dict.fromkeys(max(0, min(index, last)) for index in wanted))

    def _some(self, wanted: Iterable[int], seconds: float) -> Iterator[tuple[int, Message]]:
        """Yield these frames until time is up. There are two at least, so that asking again gets further."""
        deadline = time.perf_counter() + seconds
        for count, index in enumerate(wanted):
            if count > bool(seconds) and time.perf_counter() >= deadline and index not in self._frames:
                return
            yield index, self.frame_at(index)

    def frame_at(self, index: int) -> Message:
        """Return all that the page needs to show one step."""
        if index not in self._frames:
            scene, last = self.scene(index), len(self.steps) - 1
            marks = (
                f'<span><i style="color:{svg.ink(colour)}" aria-hidden="true">{escape(shape)}</i>{escape(text)}</span> '
                for shape, colour, text in dict.fromkeys(entry for one in scene.pictures for entry in one.key)
            )
            self._frames[index] = {
                "pictures": [svg.drawing(picture) for picture in scene.pictures],
                "key": "".join(marks) + "".join(f"<div>{escape(note)}</div>" for note in scene.notes),
                "words": [scene.headline, scene.detail],
                "next": min(self.following(index), last),
                "leap": min(self.leap_from(index), last),
            }
        return self._frames[index]

    def banner(self) -> str:
        """Return the HTML that reports on a problem, or on the learner's own functions."""
        messages = [("problem", self.problem)] if self.problem else self.own.messages()
        html = "".join(f'<p class="{kind}">{escape(text)}</p>' for kind, text in messages)
        if self.own.parting:
            html += f'<button data-does="show" value="{self.own.parting.step}">Show me</button>'
        return html

    def _state(self, frames: dict[int, Message], controls: Sequence[Control]) -> Message:
        parts: dict[str, int] = {}  # Most layers are the same in many frames, and are sent once.

        def packed(one: Message) -> Message:
            return one | {"parts": [parts.setdefault(part, len(parts)) for part in one["parts"]]}

        above = "".join(control.html() for control in controls if control in self.controls)
        below = "".join(control.html() for control in controls if control not in self.controls)
        return {
            "html": f'<div class="row">{above}</div><div class="row toolbar">{below}{FULL_WINDOW}</div>'
            f'<div class="banner" role="status">{self.banner()}</div>',
            "frames": {
                index: frame | {"pictures": [*map(packed, frame["pictures"])]}
                for index, frame in frames.items()
            },
            "parts": [*parts],
            **{"run": self._run, "edition": self._edition, "at": self.index, "last": len(self.steps) - 1},
            **{"pace": self.pace, "counts": self.counts, "leap": self.leap, "pause": self._pause},
        }

    def to_html(self, *, most_bytes: int = 400_000) -> str:
        """Return HTML that steps and plays with no kernel and no network, in about `most_bytes` at most."""
        every = range(0, len(self.steps), 1 + len(self.steps) // MAX_FRAMES)
        frames = dict(self._some(dict.fromkeys([*self._window(), *every]), np.inf))
        return self._html(frames, most_bytes, "To move things or change a setting, run this in a notebook.")

    def still(self) -> str:
        frames = dict(self._some(self._window(), self.seconds_ahead))
        return self._html(frames, 400_000, "This is a saved copy. Run the cell to play with all of it.")

    def _html(self, frames: dict[int, Message], most_bytes: int, note: str) -> str:
        name, script = uuid.uuid4().hex, asset("page.js").replace("export default { render };", "")
        start = (
            f'<div id="saved-{name}">{self._image()}<p><i>{note}</i></p></div><style>{asset("page.css")}</style>'
            f'<script type="module">{script}\nreplay("saved-{name}", '
        )
        while True:
            state = json.dumps(self._state(frames, []) | {"kind": self.kind, "note": note})
            html = f'{start}"{base64.b64encode(zlib.compress(state.encode())).decode()}");</script>'
            if len(html) <= most_bytes or len(frames) <= 2:
                return html
            frames = dict(islice(frames.items(), len(frames) * 3 // 4))

    def _image(self) -> str:
        frame = self.frame_at(self.index)
        headline, detail = frame["words"]
        image = svg.image(frame["pictures"], "; ".join(one["title"] for one in frame["pictures"]))
        return f"{image}<div>{frame['key']}</div><p><b>{escape(headline)}</b> {escape(detail)}</p>"

    def _ipython_display_(self) -> None:
        """After `pictures_only`, use nothing but ipywidgets' own controls."""
        if not self.as_pictures:
            return super()._ipython_display_()
        import ipywidgets as ui
        from IPython.display import display

        def tell(**message: Any) -> None:
            self.receive(message)
            image.value, at = self.banner().partition("<button")[0] + self._image(), self.index
            slider.max = clock.max = len(self.steps) - 1
            slider.value = at

        def twin(control: Control) -> Any:
            if isinstance(control, Menu):
                options = [(text, place) for place, text in enumerate(control.options.values())]
                made = ui.Dropdown(options=options, index=[*control.options].index(control.value))
            else:
                made = (ui.Checkbox if isinstance(control, Switch) else ui.FloatText)(control.value)
            made.description = control.label
            made.observe(lambda change: tell(do="set", name=control.label, value=change.new), "value")
            return made

        image, slider, clock = ui.HTML(), ui.IntSlider(self.index, max=MAX_STEPS), ui.Play(interval=self.pace)
        back, step = ui.Button(description="Back"), ui.Button(description="Step")
        back.on_click(lambda _: setattr(slider, "value", self.index - 1))
        step.on_click(lambda _: setattr(slider, "value", self.index + 1))
        slider.observe(lambda change: tell(do="seek", at=change.new), "value")
        tell(do="seek")
        ui.link((slider, "value"), (clock, "value"))
        twins = [twin(one) for one in self.controls if one.value is not None]
        controls = ui.Box(twins, layout={"flex_flow": "row wrap"})
        return display(ui.VBox([controls, image, ui.HBox([back, clock, step, slider])]))

    def __repr__(self) -> str:
        return f"An explorer. {' '.join(self.frame_at(self.index)['words'])}"
